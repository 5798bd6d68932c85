"""chartlight serve"""

import signal
import socket
import sys
from argparse import ArgumentParser
from typing import Any

import waitress
from django.conf import settings

from annotator.actions.importing.uploads import MAX_BYTES
from annotator.demo.install import add_adjudication_cases, install_demo
from annotator.errors import Refusal
from annotator.jobs.periodic import repeat_until_done
from annotator.jobs.supervisor import supervised_worker
from annotator.management.base import PlainCommand
from annotator.management.database import first_admin_notice, migrate


class Command(PlainCommand):
    help = "Migrate, then run the web server and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--demo", action="store_true", help="add two synthetic projects, and train their models"
        )
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    def handle(self, *, demo: bool, host: str, port: int, **_: Any) -> None:
        from annotator.wsgi import application

        listener = _listen(host, port)
        host = f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS += [host, socket.gethostname()]
        address = settings.PUBLIC_URL or f"http://{host}:{listener.getsockname()[1]}"
        migrate()
        if demo:
            install_demo(self.say)
            repeat_until_done(add_adjudication_cases)
        server = waitress.create_server(
            application,
            sockets=[listener],
            threads=8,
            max_request_body_size=MAX_BYTES + 2**20,
            ident="",
            # Django reads X-Forwarded-Proto, and only where CHARTLIGHT_URL says that there is a TLS proxy.
            clear_untrusted_proxy_headers=False,
        )
        self.say(f"Chartlight is running at {address}/ (Ctrl-C stops it).")
        if notice := first_admin_notice(address):
            self.say(notice)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with supervised_worker():
            server.run()


def _listen(host: str, port: int) -> socket.socket:
    """Open the port before anything slow, so that a taken one is reported at once."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on {host}, port {port}: {error}. Try another --port.") from error
