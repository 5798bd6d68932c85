"""chartlight reset"""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from annotator.actions.signing_in import reset_path
from annotator.errors import Refusal
from annotator.management.base import PlainCommand
from annotator.management.database import require_schema
from annotator.models import User


class Command(PlainCommand):
    help = "Print a one-time link that sets someone's password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **_: Any) -> None:
        require_schema()
        user = User.objects.filter(username__iexact=username).first()
        if user is None:
            known = ", ".join(User.objects.accounts().values_list("username", flat=True))
            raise Refusal(f"There is no account “{username}”. Accounts: {known or 'none'}.")
        if not settings.PUBLIC_URL:
            self.say("CHARTLIGHT_URL is not set, so the link assumes port 8000.")
        self.stdout.write((settings.PUBLIC_URL or "http://127.0.0.1:8000") + reset_path(None, user))
