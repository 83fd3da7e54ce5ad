"""Observations as arrays, and the board's symmetries on them."""

import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _loa

ACTIONS = 513


@functools.cache
def _sources(symmetry: int, size: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    squares, actions = _loa.symmetry_tables(symmetry, size)
    return np.argsort(squares), np.argsort(actions)


def board_size(observations: NDArray[Any]) -> int:
    shape = observations.shape
    if len(shape) < 3 or shape[-1] != shape[-2] or not 4 <= shape[-1] <= 8:
        raise ValueError(
            f"observations must have the shape [..., planes, size, size], not {list(shape)}"
        )
    return int(shape[-1])


def bitboards(observations: ArrayLike) -> tuple[NDArray[np.uint64], NDArray[np.uint64], int]:
    """The mover's pieces and the other side's in each observation, and the board's size."""
    planes = np.asarray(observations)
    if planes.ndim != 4 or planes.shape[1] != 2:
        raise ValueError(
            f"observations must have the shape [n, 2, size, size], not {list(planes.shape)}"
        )
    size = board_size(planes)
    squares = np.zeros((len(planes), 2, 8, 8), np.bool_)
    squares[..., :size, :size] = planes != 0
    sides = np.packbits(squares.reshape(-1, 2, 64), axis=2, bitorder="little").view("<u8")
    return sides[:, 0, 0], sides[:, 1, 0], size


def transform(
    symmetry: int, observations: ArrayLike, *by_action: ArrayLike
) -> tuple[NDArray[Any], ...]:
    """Turns observations, and any policies or masks, by one of the eight symmetries, from 0 to 7.

    It returns new arrays in the same order. They are those of `Game.transformed(symmetry)`.
    """
    boards, others = np.asarray(observations), [np.asarray(array) for array in by_action]
    size = board_size(boards)
    for array in others:
        if array.shape[-1:] != (ACTIONS,):
            raise ValueError(
                f"a policy or mask must have the shape [..., 513], not {list(array.shape)}"
            )
    squares, actions = _sources(symmetry, size)
    turned = boards.reshape(*boards.shape[:-2], size * size).take(squares, -1).reshape(boards.shape)
    return turned, *(array.take(actions, -1) for array in others)
