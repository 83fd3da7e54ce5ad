"""Checking the types and shapes of what the user's evaluator returns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._symmetry import ACTIONS

Floats = NDArray[np.float32]


def checked(name: str, answer: object, rows: int) -> tuple[Floats, Floats]:
    """Values of the shape [rows] and logits of [rows, 513]. Rust checks the numbers that it reads."""
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        found = type(answer).__name__
        raise TypeError(f"{name}: evaluate must return (values, logits), not {found}")
    values, logits = _floats(name, "values", answer[0]), _floats(name, "logits", answer[1])
    # A last layer with one output leaves this shape.
    if values.shape == (rows, 1):
        values = values[:, 0]
    for what, array, shape in ("values", values, (rows,)), ("logits", logits, (rows, ACTIONS)):
        if array.shape != shape:
            raise ValueError(
                f"{name}: the {what} must have the shape {list(shape)}, not {list(array.shape)}"
            )
    return values, logits


def _floats(name: str, what: str, given: Any) -> Floats:
    # numpy takes no PyTorch tensor that is on a device, has a gradient or holds bfloat16.
    if hasattr(given, "detach") and given.is_floating_point():
        given = given.detach().float().cpu()
    array = np.asarray(given)
    # JAX's bfloat16 is of no kind that numpy knows.
    if array.dtype.kind != "f" and array.dtype.name != "bfloat16":
        raise TypeError(f"{name}: the {what} must be floats, not {array.dtype}")
    return array.astype(np.float32, copy=not array.flags.aligned)
