"""The one error that means "this cannot be done, and here is why"."""


class Refusal(Exception):
    """Input that cannot be used. The message is for the user, and never holds note text."""


class Conflict(Refusal):
    """What the person was looking at is out of date."""
