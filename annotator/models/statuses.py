"""How far an answer has come, and why it may have no value."""

from django.db import models


class Status(models.TextChoices):
    UNREAD = "unread"
    PENDING = "pending"
    UNSURE = "unsure"
    DISPUTED = "disputed"
    FINAL = "final"
    AUTOMATIC = "automatic"  # Left to a rule or a model. A record is automatic if any answer is.
    NOT_ASKED = "not_asked"


WAITING = (Status.UNREAD, Status.PENDING)
# The statuses in which no person has settled the answer, or raised a doubt.
UNANSWERED = (*WAITING, Status.AUTOMATIC)
SETTLED = (Status.FINAL, Status.NOT_ASKED)
UNSETTLED = (Status.UNSURE, Status.DISPUTED)


class Missing(models.TextChoices):
    """Why an answer has no value. People give the first three reasons; the others follow from conditions."""

    NOT_DOCUMENTED = "not_documented"
    UNSURE = "unsure"
    BLANK = "blank", "Left blank"
    NOT_ASKED = "not_asked"
    EXCLUDED = "excluded"
    NOT_ON_FORM = "not_on_form", "Not on this form"

    @classmethod
    def of_automatic(cls, value: object) -> str:
        """The reason that goes with an automatic value, where null is "not documented"."""
        return cls.NOT_DOCUMENTED if value is None else ""


GIVEN_REASONS = (Missing.NOT_DOCUMENTED, Missing.UNSURE, Missing.BLANK)
