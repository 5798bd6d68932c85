"""chartlight prepare"""

from typing import Any

from django.conf import settings

from annotator.management.base import PlainCommand
from annotator.management.database import first_admin_notice, migrate


class Command(PlainCommand):
    help = "Create or upgrade the database, and print the link for the first admin if there is none yet."

    def handle(self, **_: Any) -> None:
        migrate()
        if notice := first_admin_notice(settings.PUBLIC_URL or "http://127.0.0.1:8000"):
            self.say(notice)
