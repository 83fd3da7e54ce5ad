"""The positions of a folder of self-play, as arrays."""

from __future__ import annotations

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _loa

Arrays = dict[str, NDArray[Any]]


def read_arrays(folder: Path) -> Arrays:
    """Joins the arrays that all of the folder's files have."""
    parts = [_read_part(file) for file in _loa.position_files(folder)]
    if not parts:
        raise ValueError(f"{folder} holds no positions yet")
    if any("probabilities" in part for part in parts):
        parts = [_no_probabilities(len(part["action"])) | part for part in parts]
    arrays = {}
    for name in parts[0]:
        if not all(name in part for part in parts):
            continue
        pieces = [part[name] for part in parts]
        is_offsets = name.endswith("_offsets")
        arrays[name] = _join_offsets(pieces) if is_offsets else np.concatenate(pieces)
    return arrays


def _read_part(file: Path) -> Arrays:
    try:
        with file.open("rb") as source, np.load(source) as part:
            return dict(part)
    except (zipfile.BadZipFile, EOFError, ValueError) as error:
        raise ValueError(
            f"{file} is damaged or cut short ({error}); "
            "delete it and run the same self-play again, which writes it anew"
        ) from error


def _no_probabilities(rows: int) -> Arrays:
    """A file has these arrays only if one of its rows needs them."""
    return {
        "probability_offsets": np.zeros(rows + 1, np.uint64),
        "probability_actions": np.zeros(0, np.uint16),
        "probabilities": np.zeros(0, np.float32),
    }


def _join_offsets(pieces: list[NDArray[Any]]) -> NDArray[Any]:
    lengths = [np.diff(offsets) for offsets in pieces]
    return np.cumsum(np.concatenate([np.zeros(1, np.uint64), *lengths]))
