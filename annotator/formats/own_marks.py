"""What Chartlight adds to its Label Studio and brat exports, so that they can be read back."""

# The key under a task's "meta", and the ending of the file beside a brat text.
META = "chartlight"
SIDECAR = ".chartlight.json"

# Label Studio accepts only its own users as authors, so the name is one of the annotation's answers.
AUTHOR = "author"
STATE = "state"
UNFINISHED = "Unfinished"

# The label of an underlining that has no code.
EVIDENCE = "Evidence"


def code_of(label: str) -> str:
    return "" if label == EVIDENCE else label
