"""A file as a stream of text."""

import codecs
import io
import math
import re
from collections.abc import Generator, Iterable, Iterator
from itertools import chain

import charset_normalizer

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.cells import BadRow
from annotator.formats.reading.files import File, Unreadable

_UNICODE = ["utf_16", "utf_8"]
# By the place of a NUL in the first two bytes. No library tells these from padded 8-bit text.
_UNMARKED_UTF16 = {0: ["utf_16_be"], 1: ["utf_16_le"]}
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_UTF8_READ_AS_CP1252 = re.compile("[ÂÃÎ][\\xa0-\\xbf]|â[€‰†]|ðŸ|ï»¿")
SAVE_AS = "Save the notes as CSV or JSON Lines, in UTF-8."


def decoded(content: bytes, legacy: str = "cp1252") -> str:
    """The text of one message, attachment or cell."""
    if (encoding := "ascii" if content.isascii() else _encoding(content, [*_UNICODE, legacy])) is None:
        raise BadRow("The text is in neither UTF-8 nor a stated character set that can be read.")
    text = content.decode(encoding).removeprefix("\ufeff")
    if encoding == "cp1252" and _UTF8_READ_AS_CP1252.search(text):
        raise BadRow("The text mixes encodings, or is damaged.")
    return text


def read_text(file: File) -> Generator[str, None, None]:
    """Yield the file's text in blocks, with its line ends untouched."""
    encoding, decoder, line = None, codecs.getincrementaldecoder("ascii")(), 1
    for number, block in enumerate(chain(file.blocks(), [b""])):
        wide = _UNMARKED_UTF16.get(block.find(b"\0", 0, 2)) if number == 0 else None
        # ASCII says nothing of the encoding, so the choice waits for a block that does.
        if encoding is None and (wide or not block.isascii()):
            if (encoding := _encoding(block, wide or [*_UNICODE, "cp1252"])) is None:
                raise Unreadable(f"This is not text in UTF-8, UTF-16 or Windows-1252. {SAVE_AS}")
            decoder = codecs.getincrementaldecoder(encoding)("surrogatepass")
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            raise _mixed_encodings(line + block.count(b"\n", 0, error.start)) from None
        if number == 0:
            text = text.lstrip("\ufeff")
            if len(_CONTROLS.findall(text)) > 5 + len(text) // 4:
                raise Unreadable(f"This is not a text file. {SAVE_AS}")
        if encoding == "cp1252" and (garbled := _UTF8_READ_AS_CP1252.search(text)):
            raise _mixed_encodings(line + text.count("\n", 0, garbled.start()))
        line += text.count("\n")
        yield text


def split_lines(blocks: Iterable[str]) -> Iterator[str]:
    """Yield lines with their ends, which are LF, CRLF or CR and nothing else."""
    unfinished: list[str] = []
    count = 0
    for block in blocks:
        unfinished.append(block)
        if "\n" in block or "\r" in block:
            # The last line is held back even after a CR, since an LF may follow.
            *lines, last = io.StringIO("".join(unfinished), newline="")
            unfinished = [last]
            count += len(lines)
            yield from lines
        if sum(map(len, unfinished)) > limits.ROW_CHARACTERS:
            raise row_too_long(count + 1)
    yield from io.StringIO("".join(unfinished), newline="")


def row_too_long(line: int) -> Refusal:
    return Refusal(f"Line {line}: the row is over the limit of {limits.ROW_CHARACTERS:,} characters.")


def _encoding(content: bytes, candidates: list[str]) -> str | None:
    """That of a byte-order mark, or else UTF-8 if the bytes are valid in it, or else the last candidate."""
    # A sample of one byte leaves validity to decide. By likeness to prose, symbols in UTF-8 are misread.
    match = charset_normalizer.from_bytes(
        content,
        cp_isolation=candidates,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    return match.encoding if match else None


def _mixed_encodings(line: int) -> Refusal:
    return Refusal(f"Line {line}: the file mixes encodings, or is damaged. {SAVE_AS}")
