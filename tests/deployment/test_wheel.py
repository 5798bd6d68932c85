import re
import shutil
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.support.install import ROOT, wait_for


def test_the_wheel_serves_the_demo_outside_the_checkout(install):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(install.folder), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(install.folder / "site")
    # Compiling the kernels again would take minutes. numba uses these only where the source is the same.
    for kernel in ROOT.glob("modeling/**/__pycache__/*.nb[ic]"):
        copy = install.folder / "site" / kernel.relative_to(ROOT)
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(kernel, copy)
    install.env["PYTHONPATH"] = str(install.folder / "site")
    where = install.run("shell", "-v", "0", "-c", "from django.conf import settings; print(settings.ASSETS)")
    assert where.stdout.startswith(str(install.folder.resolve()))

    server = install.serve("--demo")
    admin = install.first_admin()
    project, radiology = admin.get("projects/")
    question, *_ = admin.get(f"projects/{project['id']}/questions/")
    assert "synthetic" in project["name"]
    (coding,) = admin.get(f"projects/{radiology['id']}/questions/")
    form = admin.get(f"projects/{project['id']}/forms/")[-1]
    reading = admin.post(f"forms/{form['id']}/next/", task="review")["reading"]
    admin.post(f"readings/{reading['id']}/answers/", answers={"woman": {"value": True}})
    assert b"data-job=" in admin.open(f"/projects/{project['id']}/").read()

    wait_for(lambda: admin.get(f"questions/{question['id']}/progress/")["unsettled"], 600, every=1)
    wait_for(lambda: b"data-job=" not in admin.open(f"/projects/{radiology['id']}/").read(), 600, every=1)
    for task in ("underline", "review", "adjudicate"):
        assert b"reader/main.js" in admin.open(f"/questions/{question['id']}/{task}/").read()
        chart = admin.post(f"questions/{question['id']}/next/", task=task)["assignment"]["chart"]
        assert len(chart["notes"]) > 5
        assert bool(chart["passages"]) == (task != "underline")
    assert admin.post(f"questions/{coding['id']}/next/", task="review")["assignment"]["chart"]["codes"]
    assert admin.open("/static/frontend/reader/main.js").headers.get_content_type() == "text/javascript"
    fonts = re.findall(r'url\("(.+)/(.+)"\)', admin.open("/static/fonts.css").read().decode())
    assert fonts
    for folder, name in fonts:
        assert "immutable" in admin.open(f"/static/{folder}/{name}").headers["Cache-Control"]
        assert b"SIL Open Font License" in admin.open(f"/static/{folder}/LICENSE.md").read()
    # Only the worker may load numba's compiler, or a request would wait for it.
    assert "llvmlite" not in Path(f"/proc/{server.pid}/maps").read_text()
