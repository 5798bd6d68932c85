import re

_INDENT_INSIDE_A_TAG = re.compile(r"(<\w[^<>]*>)\n\s*|\n\s*(?=</|<dd)")


def markup(response):
    """A page on one line, however the formatter has wrapped its template."""
    return " ".join(_INDENT_INSIDE_A_TAG.sub(r"\1", response.text).split())
