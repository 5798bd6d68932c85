"""A file as a stream of text."""

import codecs
import io
import math
import re
from collections.abc import Generator, Iterable, Iterator
from itertools import chain

import charset_normalizer

from annotator.formats import limits
from annotator.formats.reading.files import File, Unreadable
from modeling.errors import Refusal

_ENCODINGS = ["utf_8", "cp1252", "utf_16"]
_UNMARKED_UTF16 = ["utf_16_le", "utf_16_be"]
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_UTF8_READ_AS_CP1252 = re.compile("[ÂÃÎ][\\xa0-\\xbf]|â[€‰†]|ðŸ|ï»¿")
SAVE_AS = "Save the notes as CSV or JSON Lines, in UTF-8."


def read_text(file: File) -> Generator[str, None, None]:
    """Yield the file's text in blocks, with its line ends untouched."""
    encoding, decoder, line = "ascii", codecs.getincrementaldecoder("ascii")(), 1
    for number, block in enumerate(chain(file.blocks(), [b""])):
        # ASCII says nothing of the encoding, so the choice waits for a block that does.
        wide = number == 0 and b"\0" in block[:2]
        if encoding == "ascii" and (wide or not block.isascii()):
            encoding = _encoding(block, _UNMARKED_UTF16 if wide else _ENCODINGS)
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


def _encoding(block: bytes, candidates: list[str]) -> str:
    matches = charset_normalizer.from_bytes(
        block, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise Unreadable(f"This is not text in UTF-8, UTF-16 or Windows-1252. {SAVE_AS}")
    # The library's own best is the most like prose, which misreads symbols in valid UTF-8.
    return max(matches, key=lambda match: _ascii_share(str(match))).encoding


def _ascii_share(text: str) -> float:
    return len(text.encode("ascii", "ignore")) / (len(text) or 1)


def _mixed_encodings(line: int) -> Refusal:
    return Refusal(f"Line {line}: the file mixes encodings, or is damaged. {SAVE_AS}")
