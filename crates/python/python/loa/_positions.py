"""The positions of a folder of self-play, as arrays."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._symmetry import ACTIONS


def read_arrays(folder: Path) -> dict[str, NDArray[Any]]:
    parts = []
    for file in sorted((folder / "positions").glob("[0-9]*.npz")):
        with np.load(file) as part:
            parts.append(dict(part))
    if not parts:
        raise ValueError(f"{folder} holds no positions yet")
    arrays = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    lengths = [np.diff(part["policy_offsets"]) for part in parts]
    arrays["policy_offsets"] = np.cumsum(np.concatenate([np.zeros(1, np.uint64), *lengths]))
    return arrays


def policy_targets(arrays: dict[str, NDArray[Any]]) -> NDArray[np.float32]:
    count = len(arrays["action"])
    policies = np.zeros((count, ACTIONS), np.float32)
    rows = np.repeat(np.arange(count), np.diff(arrays["policy_offsets"]).astype(np.intp))
    policies[rows, arrays["policy_actions"]] = arrays["policy_visits"]
    is_played = ~policies.any(axis=1) | np.isin(arrays["score"], (0, 1))
    policies[is_played] = 0
    policies[is_played, arrays["action"][is_played]] = 1
    policies /= policies.sum(axis=1, keepdims=True)
    return policies
