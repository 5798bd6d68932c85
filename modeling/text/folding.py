"""Case folding that keeps every offset."""

# "İ" is the only character that grows when lower-cased; final sigma depends on its neighbours.
_SAME_LETTER = (("ς", "σ"), ("’", "'"), ("‘", "'"), ("µ", "μ"))


def fold(text: str) -> str:
    """The text in lower case with plain apostrophes, one character for one."""
    if text.isascii():
        return text.lower()
    folded = text.replace("İ", "i").lower()
    for variant, plain in _SAME_LETTER:
        folded = folded.replace(variant, plain)
    return folded
