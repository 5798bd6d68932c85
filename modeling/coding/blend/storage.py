"""Nested dataclasses of arrays as one flat mapping, with names such as "phrases.stems", and back."""

from collections.abc import Mapping
from typing import Any, get_type_hints

import numpy as np
from scipy import sparse

_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def flattened(value: Any, path: str) -> dict[str, np.ndarray]:
    if isinstance(value, np.ndarray):
        return {path: value}
    if isinstance(value, sparse.csr_array):
        return {f"{path}.{part}": np.asarray(getattr(value, part)) for part in _SPARSE_PARTS}
    parts = (flattened(getattr(value, name), f"{path}.{name}") for name in get_type_hints(type(value)))
    return {name: array for part in parts for name, array in part.items()}


def rebuilt(kind: Any, path: str, arrays: Mapping[str, np.ndarray]) -> Any:
    if kind is np.ndarray:
        return arrays[path]
    if kind is sparse.csr_array:
        *cells, shape = (arrays[f"{path}.{part}"] for part in _SPARSE_PARTS)
        matrix = sparse.csr_array(tuple(cells), tuple(shape))
        matrix.check_format()
        return matrix
    return kind(
        **{name: rebuilt(part, f"{path}.{name}", arrays) for name, part in get_type_hints(kind).items()}
    )
