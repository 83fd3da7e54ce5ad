"""The keywords that an agent passes on to the user's code, and how a folder records them."""

import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

Recorded = bool | int | float | str

# An agent's table in a file gives these a meaning of their own.
_RESERVED = ("kind", "name", "version")


class OwnKeywords:
    """A list is a sweep. The code gets each value as it was given, and a folder gets its text."""

    def __init__(self, keywords: Mapping[str, object]) -> None:
        self._originals: dict[str, dict[Recorded, object]] = {}
        self.table: dict[str, Recorded | list[Recorded]] = {}
        for key, given in keywords.items():
            if key.lower() in _RESERVED:
                raise TypeError(f"an agent's own keyword cannot be named {key!r}")
            values = given if isinstance(given, list) else [given]
            if not values:
                raise ValueError(f"{key}: the list is empty")
            recorded = _of_one_type([_recorded(key, value) for value in values])
            self._originals[key] = dict(zip(recorded, values, strict=True))
            self.table[key] = recorded if isinstance(given, list) else recorded[0]

    def examples(self) -> list[tuple[str, Recorded]]:
        """Each key with a value of its type."""
        return [(key, next(iter(values))) for key, values in self._originals.items()]

    def originals(self, recorded: Mapping[str, Recorded]) -> dict[str, Any]:
        """One agent's values, from what its settings hold. A tune may have moved them."""
        return {key: self._originals[key].get(value, value) for key, value in recorded.items()}


def _recorded(key: str, value: object) -> Recorded:
    plain = _plain(key, value)
    if isinstance(plain, str | bool):
        return plain
    if isinstance(plain, int) and abs(plain) < 2**63:
        return plain
    if isinstance(plain, float) and math.isfinite(plain):
        return plain
    return repr(plain)


def _plain(key: str, value: object) -> object:
    """The value in built-in types, whose text is the same in every process."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, tuple | list):
        return tuple(_plain(key, item) for item in value)
    if isinstance(value, dict):
        return {_plain(key, name): _plain(key, item) for name, item in value.items()}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    raise TypeError(
        f"{key}: a folder cannot record a {type(value).__name__}. Give a number, text, or a tuple "
        "or dict of those, and a list of them to sweep; functools.partial can pass anything else"
    )


def _of_one_type(values: list[Recorded]) -> list[Recorded]:
    types = {type(value) for value in values}
    if len(types) == 1:
        return values
    if types == {int, float}:
        return [float(value) for value in values]
    return [str(value) for value in values]
