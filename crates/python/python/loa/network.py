"""loa's own network, for those who train it with other tools."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _loa
from ._loa import Network

__all__ = ["INPUTS", "MOVE_INPUTS", "Inputs", "Network", "inputs"]

INPUTS: int = _loa.network_shape()[0]
"""The rows of `input.weight`."""
MOVE_INPUTS: int = _loa.network_shape()[1]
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


def inputs(observations: ArrayLike) -> Inputs:
    """The network's inputs for observations of the shape [n, 2, size, size]."""
    return Inputs(**_loa.network_inputs(observations))
