"""What every Chartlight command shares."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError

from modeling.errors import Refusal


class PlainCommand(BaseCommand):
    """Ends a refusal with a plain line and exit status 1."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (Refusal, OSError) as error:
            raise CommandError(error) from error

    def say(self, message: str) -> None:
        """Tell the user, on standard error. Standard output is for results."""
        self.stderr.write(message, style_func=str)
        self.stderr.flush()
