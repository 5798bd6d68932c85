"""The optional sentence encoder. Its libraries, the `encoder` extra, are imported only when it is used."""

import hashlib
import os
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modeling.errors import Refusal

VARIABLE = "CHARTLIGHT_ENCODER"
WEIGHTS, TOKENIZER = "model.onnx", "tokenizer.json"
MAX_TOKENS = 128
# Far more than that many tokens take, so that a line of any length is cut before it is tokenized.
_MAX_CHARACTERS = 16 * MAX_TOKENS
_TOKENS_AT_ONCE = 512
_THREADS = 4


class Encoder:
    """A folder's transformer, whose token vectors are averaged into one for the sentence."""

    name: str
    """Differs between any two sets of weights, wherever their folders are."""
    dimensions: int

    def __init__(self, folder: Path) -> None:
        require_extra()
        if not holds_encoder(folder):
            raise Refusal(
                f"{folder} holds no sentence encoder ({WEIGHTS} and {TOKENIZER}). "
                f"Run `chartlight encoder fetch {folder}`, or unset {VARIABLE}."
            )
        self.name = fingerprint(folder)
        try:
            self._tokenizer = _tokenizer(folder / TOKENIZER)
            self._session = _session(folder / WEIGHTS)
            self.dimensions = self._run([self._tokens("")]).shape[1]
        except Exception as error:  # Both libraries raise direct subclasses of Exception.
            raise Refusal(f"The sentence encoder in {folder} cannot be used: {error}") from error

    def encode(self, sentences: Sequence[str]) -> NDArray[np.float32]:
        """A row of unit length for each sentence, from its first `MAX_TOKENS` tokens.

        With 8-bit weights, a vector varies slightly with the other sentences in its batch.
        """
        tokens = [self._tokens(sentence) for sentence in sentences]
        vectors = np.empty((len(tokens), self.dimensions), np.float32)
        # A batch holds sentences of one length, so nothing is spent on padding.
        by_length = sorted(range(len(tokens)), key=lambda row: len(tokens[row]))
        for length, group in groupby(by_length, key=lambda row: len(tokens[row])):
            rows, size = list(group), _TOKENS_AT_ONCE // length
            for start in range(0, len(rows), size):
                batch = rows[start : start + size]
                vectors[batch] = self._run([tokens[row] for row in batch])
        return vectors

    def _tokens(self, sentence: str) -> list[int]:
        # A lone surrogate, which JSON allows, is not text to the tokenizer.
        return self._tokenizer.encode(sentence[:_MAX_CHARACTERS].encode(errors="replace").decode()).ids

    def _run(self, tokens: list[list[int]]) -> NDArray[np.float32]:
        ids = np.array(tokens, np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        wanted = {each.name: inputs[each.name] for each in self._session.get_inputs()}
        means = self._session.run(None, wanted)[0].mean(axis=1)
        return means / np.linalg.norm(means, axis=1, keepdims=True)


def from_environment() -> Encoder | None:
    """The encoder in the folder that CHARTLIGHT_ENCODER names, or None if it names none."""
    folder = os.environ.get(VARIABLE)
    return _load(Path(folder).expanduser().absolute()) if folder else None


def require_extra() -> None:
    if not all(map(find_spec, ["onnxruntime", "tokenizers", "huggingface_hub"])):
        raise Refusal(
            "The sentence encoder's libraries are not installed. "
            "Install Chartlight again with [encoder] after its file, folder or name."
        )


def holds_encoder(folder: Path) -> bool:
    return (folder / WEIGHTS).is_file() and (folder / TOKENIZER).is_file()


def fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for name in (WEIGHTS, TOKENIZER):
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


@cache
def _load(folder: Path) -> Encoder:
    return Encoder(folder)


def _tokenizer(path: Path) -> Any:
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(path)
    tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
    return tokenizer.compile()


def _session(path: Path) -> Any:
    # ONNX Runtime reports to Microsoft unless this is set before it is loaded.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = min(_THREADS, os.cpu_count() or 1)
    # Threads that spin while they wait would take the cores from the server.
    settings.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(path), settings, providers=["CPUExecutionProvider"])
