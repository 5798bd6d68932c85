"""A file, perhaps gzipped, as a stream of text."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path

import charset_normalizer

from annotator.formats import limits
from modeling.errors import Refusal

Progress = Callable[[int, int], None]

BLOCK_BYTES = 1 << 18
_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be"]
_SIGNATURES = {
    b"PK\x03\x04": "an Excel workbook or another zip archive",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file",
    b"PAR1\x15": "a Parquet file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
    b"<?xml": "an XML file",
}
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_SAVE_AS = "Save the notes as CSV or JSON Lines, in UTF-8."


def read_text(path: Path, progress: Progress) -> Generator[str, None, None]:
    """Yield the file's text in blocks, with its line ends untouched."""
    decoder = None
    for number, block in enumerate(_read_bytes(path, progress)):
        if number == 0:
            _refuse_known_binary(block)
        # ASCII says nothing of the encoding, so the choice waits for a block that does.
        if decoder is None and (not block.isascii() or (number == 0 and b"\0" in block)):
            decoder = codecs.getincrementaldecoder(_encoding(block))("surrogatepass")
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode("ascii")
        except UnicodeDecodeError:
            raise Refusal(
                f"The file changes its encoding, or is damaged, after byte {number * BLOCK_BYTES:,}. "
                + _SAVE_AS
            ) from None
        if number == 0:
            text = text.lstrip("\ufeff")
            if len(_CONTROLS.findall(text)) > 5 + len(text) // 20:
                raise Refusal(f"This is not a text file. {_SAVE_AS}")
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


def _encoding(block: bytes) -> str:
    match = charset_normalizer.from_bytes(block, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise Refusal(f"This is not text in UTF-8, UTF-16 or Windows-1252. {_SAVE_AS}")
    return match.encoding
