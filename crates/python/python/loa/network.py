"""loa's own network, for those who train it with other tools."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _loa
from ._loa import Network

__all__ = ["INPUTS", "MOVE_INPUTS", "Inputs", "Network", "input_count", "inputs"]

INPUTS: int = _loa.network_shape("loa-1")[0]
"""The rows of `input.weight` in the architecture loa-1; `input_count` knows them all."""
MOVE_INPUTS: int = _loa.network_shape("loa-1")[1]
"""The rows of `policy.weight`."""


class Inputs(NamedTuple):
    """The inputs that are on in a batch of positions, as PyTorch's `EmbeddingBag` takes them."""

    active: NDArray[np.int64]
    """Rows of `input.weight`, for one position after another."""
    offsets: NDArray[np.int64]
    """[n]: where each position's begin."""
    moves: NDArray[np.int64]
    """[legal moves, 7]: rows of `policy.weight`, for each move of each position."""
    places: NDArray[np.int64]
    """[legal moves]: 513 times the position's row, plus the move's action."""


def input_count(architecture: str) -> int:
    """The rows of `input.weight` in an architecture, such as "loa-2"."""
    return _loa.network_shape(architecture)[0]


def inputs(observations: ArrayLike, architecture: str = "loa-1") -> Inputs:
    """An architecture's inputs for observations of the shape [n, 2, size, size]."""
    return Inputs(**_loa.network_inputs(observations, architecture))
