"""A file, perhaps gzipped, as a stream of text."""

import codecs
import gzip
import io
import math
import re
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path

import charset_normalizer

from annotator.formats import limits
from modeling.errors import Refusal

Progress = Callable[[int, int], None]

BLOCK_BYTES = 1 << 18
_ENCODINGS = ["utf_8", "cp1252", "utf_16"]
_UNMARKED_UTF16 = ["utf_16_le", "utf_16_be"]
_SIGNATURES = {
    b"PK\x03\x04": "an Excel workbook or another zip archive",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file",
    b"PAR1\x15": "a Parquet file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
}
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_UTF8_READ_AS_CP1252 = re.compile("[ÂÃÎ][\\xa0-\\xbf]|â[€‰†]|ðŸ|ï»¿")
_SAVE_AS = "Save the notes as CSV or JSON Lines, in UTF-8."


def read_text(path: Path, progress: Progress) -> Generator[str, None, None]:
    """Yield the file's text in blocks, with its line ends untouched."""
    encoding, decoder, line = "ascii", codecs.getincrementaldecoder("ascii")(), 1
    for number, block in enumerate(_read_bytes(path, progress)):
        if number == 0:
            _refuse_known_binary(block)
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
                raise Refusal(f"This is not a text file. {_SAVE_AS}")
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


def _read_bytes(path: Path, progress: Progress) -> Iterator[bytes]:
    """Yield unpacked blocks, and last an empty one."""
    try:
        total = path.stat().st_size
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            while block := stream.read(BLOCK_BYTES):
                # End on a whole character, in UTF-8 and UTF-16 alike, so a block can be judged alone.
                tail = block[-2:]
                while not tail.isascii() and len(block) < BLOCK_BYTES + 4096:
                    block += (tail := stream.read(2))
                _check_size(packed=file.tell(), unpacked=stream.tell())
                progress(file.tell(), total)
                yield block
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Refusal("The gzip file is damaged or cut short. Copy or pack it again.") from None
    except OSError as error:
        raise Refusal(f"The file cannot be read: {error.strerror}.") from None
    yield b""


def _check_size(*, packed: int, unpacked: int) -> None:
    if unpacked > limits.UNPACKED_BYTES:
        raise Refusal(f"The file is over the limit of {limits.UNPACKED_BYTES // 10**9} GB. Split it.")
    if unpacked > max(limits.PACKING_RATIO_FROM_BYTES, packed * limits.PACKING_RATIO):
        raise Refusal(f"The file unpacks to over {limits.PACKING_RATIO} times its size. Unpack it first.")


def _refuse_known_binary(start: bytes) -> None:
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise Refusal(f"This is {kind}, which cannot be imported. {_SAVE_AS}")


def _encoding(block: bytes, candidates: list[str]) -> str:
    # The library ranks readings by how much they look like prose, which lab values and symbols do not.
    # In a table of notes, the right reading is the one richest in ASCII.
    matches = charset_normalizer.from_bytes(
        block, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise Refusal(f"This is not text in UTF-8, UTF-16 or Windows-1252. {_SAVE_AS}")
    return max(matches, key=lambda match: _ascii_share(str(match))).encoding


def _ascii_share(text: str) -> float:
    return len(text.encode("ascii", "ignore")) / (len(text) or 1)


def _mixed_encodings(line: int) -> Refusal:
    return Refusal(f"Line {line}: the file mixes encodings, or is damaged. {_SAVE_AS}")
