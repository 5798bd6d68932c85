"""What every Chartlight command shares."""

import os
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from annotator.errors import Refusal
from annotator.queries.disk import full_disk_behind


class chartlight(CommandError):
    """Django prints the class's name before the message."""


class PlainCommand(BaseCommand):
    """Ends a refusal with a plain line and exit status 1."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            super().execute(*args, **options)
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python would flush again on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except (Refusal, OSError) as error:
            raise chartlight(error) from error
        except OperationalError as error:
            if full_disk := full_disk_behind(error):
                raise chartlight(full_disk) from error
            raise
        except KeyboardInterrupt:
            raise chartlight("Stopped.") from None

    def say(self, message: str) -> None:
        """Tell the user, on standard error. Standard output is for results."""
        self.stderr.write(message, style_func=str)
        self.stderr.flush()
