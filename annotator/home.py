"""The folder that holds the SQLite database and the secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

HOME = Path(os.environ.get("CHARTLIGHT_HOME") or "~/.chartlight").expanduser().resolve()


def make_home() -> None:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)


def secret_key() -> str:
    """The key that signs cookies, made on first use."""
    path = HOME / "secret-key"
    if not path.exists():
        make_home()
        # A link appears whole or not at all, so processes that start together end up with one key.
        with tempfile.NamedTemporaryFile("w", dir=HOME) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            path.hardlink_to(draft.name)
    return path.read_text().strip()
