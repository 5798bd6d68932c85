"""The one error that `modeling` raises for its callers to show."""


class Refusal(Exception):
    """Input that cannot be used. The message is for the user, and never holds note text."""
