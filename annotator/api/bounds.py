"""Bounds on what a request may hold and on what an error says back, so that neither can grow large."""

import re
from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import Any

from rest_framework import serializers

MAX_VALUES = 1_000_000
MAX_ITEMS = 1_000
"""The most items in a mapping, or in a list whose field states no `max_length`."""
MAX_FAULTS = 10
MAX_MESSAGE = 1_000

# Outside a string, a comma or an opening bracket announces one more value.
_UP_TO_NEXT_VALUE = rb'(?>[^",\[{]++|"(?>[^"\\]++|\\.)*+")*+[,\[{]'
_TOO_MANY_VALUES = re.compile(rb"(?:%s){%d}+" % (_UP_TO_NEXT_VALUE, MAX_VALUES))


def has_too_many_values(json: bytes) -> bool:
    """Asked before parsing, which turns the three bytes of `{},` into some seventy."""
    return len(json) > MAX_VALUES and bool(_TOO_MANY_VALUES.match(json))


def bound_collections(field: serializers.Field) -> None:
    """Have every list and mapping within `field` check its length first, and stop at its first bad item.

    Left alone, DRF validates every item, keeps every error, and only then looks at `max_length`.
    """
    if isinstance(field, serializers.Serializer):
        for inner in field.fields.values():
            bound_collections(inner)
    elif isinstance(field, serializers.ListSerializer) and field.child:
        field.max_length = field.max_length or MAX_ITEMS  # type: ignore[attr-defined]
        bound_collections(field.child)
    elif isinstance(field, (serializers.ListField, serializers.DictField)):
        field.run_child_validation = partial(_valid_items, field)  # type: ignore[method-assign]
        bound_collections(field.child)


def abridged(detail: Any) -> Any:
    """An error's first few faults. A long message loses its middle, which is where it quotes the request."""
    if isinstance(detail, dict):
        return {abridged(key): abridged(inner) for key, inner in islice(detail.items(), MAX_FAULTS)}
    if isinstance(detail, list):
        return [abridged(inner) for inner in islice(filter(None, detail), MAX_FAULTS)]
    if isinstance(detail, str) and len(detail) > MAX_MESSAGE:
        return f"{detail[: MAX_MESSAGE // 2]}…{detail[-MAX_MESSAGE // 2 :]}"
    return detail


def _valid_items(field: serializers.ListField | serializers.DictField, data: Any) -> Any:
    most = getattr(field, "max_length", None) or MAX_ITEMS
    if len(data) > most:
        raise serializers.ValidationError(f"There are {len(data):,} items, and the limit is {most:,}.")
    is_mapping, items = isinstance(data, Mapping), {}
    for key, item in data.items() if is_mapping else enumerate(data):
        try:
            items[key] = field.child.run_validation(item)
        except serializers.ValidationError as error:
            raise serializers.ValidationError({key: error.detail}) from None
    return items if is_mapping else list(items.values())
