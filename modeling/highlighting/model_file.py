"""A model as bytes: a zip of `model.json` and one `.npy` file for each array. Never a pickle."""

import io
import json
import zipfile
import zlib
from tokenize import TokenError

from modeling.errors import Refusal
from modeling.highlighting.interface import Model, Parameters
from modeling.highlighting.methods import METHODS

FORMAT = "chartlight-highlighter"
VERSION = 1
LARGEST_UNPACKED = 2**30

_HEADER = "model.json"
# What zipfile, json, numpy and a method's own checks raise at bytes that are not what they expect.
_DAMAGE = (zipfile.BadZipFile, zlib.error, TokenError, EOFError, OSError, RuntimeError, MemoryError)
_WRONG_CONTENT = (LookupError, TypeError, ValueError, OverflowError)


def dumps(model: Model) -> bytes:
    """The same model always gives the same bytes."""
    import numpy as np

    parameters = model.highlighter.parameters()
    header = {
        "format": FORMAT,
        "version": VERSION,
        "method": model.method,
        "seed": model.seed,
        "settings": model.settings,
        "summary": model.summary,
        "parameters": parameters.values,
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # A bare ZipInfo carries a fixed date.
        text = json.dumps(header, sort_keys=True, allow_nan=False)
        archive.writestr(zipfile.ZipInfo(_HEADER), text, zipfile.ZIP_DEFLATED)
        for name, array in sorted(parameters.arrays.items()):
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def loads(data: bytes) -> Model:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive)
    except (*_DAMAGE, *_WRONG_CONTENT) as error:
        raise Refusal("This is not a Chartlight highlighting model, or it is damaged.") from error


def _read(archive: zipfile.ZipFile) -> Model:
    import numpy as np

    if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
        raise Refusal(f"This file unpacks to over {LARGEST_UNPACKED // 2**20:,} MB, more than any model.")
    header = json.loads(archive.read(_HEADER))
    if header["format"] != FORMAT:
        raise ValueError("another kind of file")
    if header["version"] > VERSION or header["method"] not in METHODS:
        raise Refusal("This model was made by a newer Chartlight. Upgrade, or train it again.")
    arrays = {
        name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
        for name in archive.namelist()
        if name != _HEADER
    }
    highlighter = METHODS[header["method"]].implementation().restore(Parameters(header["parameters"], arrays))
    return Model(header["method"], header["seed"], header["settings"], header["summary"], highlighter)
