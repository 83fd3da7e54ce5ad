"""A run's folder as DataFrames and arrays."""

from __future__ import annotations

import gzip
import io
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _loa, _positions
from ._loa import Game

if TYPE_CHECKING:
    import pandas as pd

_TEXT_COLUMNS = ["black", "white", "agent", "opponent", "sweep", "moves", "fen"]


def _frame(content: bytes, numeric: tuple[str, ...] = ()) -> pd.DataFrame:
    # It takes longer to import than all the rest, and the command line needs none of it.
    import pandas as pd

    if not content:
        return pd.DataFrame()
    # A name such as "None" or "007" stays text.
    columns = pd.read_csv(io.BytesIO(content), nrows=0).columns
    texts = [name for name in columns if name in _TEXT_COLUMNS and name not in numeric]
    frame = pd.read_csv(
        io.BytesIO(content),
        dtype=dict.fromkeys(texts, str),
        keep_default_na=False,
        na_values={name: [""] for name in columns if name not in texts},
    )
    for name in texts:
        frame[name] = frame[name].map(_loa.unguard)
    return frame


class Run:
    """A run's folder, finished or not. Each table is read when it is first asked for.

    `load`, `match` and `selfplay` give one; its constructor may change in any release.
    """

    def __init__(self, path: Path, standings: bytes, pairings: bytes) -> None:
        self._path, self._standings, self._pairings = path.absolute(), standings, pairings

    @property
    def path(self) -> Path:
        """The folder."""
        return self._path

    def _read(self, name: str) -> bytes:
        plain, packed = self.path / name, self.path / f"{name}.gz"
        if not plain.exists():
            return gzip.decompress(packed.read_bytes()) if packed.exists() else b""
        content = plain.read_bytes()
        # A kill may have torn the last row.
        return content[: content.rfind(b"\n") + 1]

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game, with the columns of games.csv."""
        return _frame(self._read("games.csv"))

    @cached_property
    def standings(self) -> pd.DataFrame:
        """A row for each agent, the strongest first, with its score and Elo and their intervals."""
        return _frame(self._standings)

    @cached_property
    def pairings(self) -> pd.DataFrame:
        """A row for each agent against each opponent."""
        return _frame(self._pairings)

    @cached_property
    def timings(self) -> pd.DataFrame:
        """The moves, seconds and nodes of each side of each game."""
        return _frame(self._read("timings.csv"), numeric=("moves",))

    @cached_property
    def moves(self) -> pd.DataFrame:
        """Each move's score, depth, nodes and time; empty unless the run had `record_moves`."""
        return _frame(self._read("moves.csv"))

    def game(self, number: int) -> Game:
        """The game with this number in `games`, played to its end."""
        rows = self.games[self.games["game"] == number] if len(self.games) else self.games
        if rows.empty:
            raise IndexError(f"{self.path} holds no game {number}")
        row = rows.iloc[0]
        return Game(row["fen"] or "standard", row["rules"], row["moves"].split())

    def __repr__(self) -> str:
        return f"<loa.{type(self).__name__} {str(self.path)!r}>"


class SelfPlay(Run):
    """A folder of self-play. Its arrays have a row for each position in which the agent moved."""

    @cached_property
    def arrays(self) -> dict[str, NDArray[Any]]:
        """The arrays of all its `.npz` files, joined."""
        return _positions.read_arrays(self.path)

    @cached_property
    def _encoded(self) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        black, white, turn, sizes = (
            self.arrays[name] for name in ("black", "white", "turn", "size")
        )
        if len(np.unique(sizes)) != 1:
            raise ValueError("the positions are not on one board, so they make no one array")
        return _loa.encode(
            np.where(turn, white, black), np.where(turn, black, white), int(sizes[0])
        )

    @property
    def observations(self) -> NDArray[np.float32]:
        """[n, 2, size, size], as the search's `evaluate` gets them."""
        return self._encoded[0]

    @property
    def masks(self) -> NDArray[np.bool_]:
        """[n, 513]: the legal actions."""
        return self._encoded[1]

    @cached_property
    def policies(self) -> NDArray[np.float32]:
        """[n, 513]: the search's probabilities, or else each action's share of the root's visits.

        It is all on the agent's own choice, `best`, where there are neither, and where the search
        proved the result, since it then stops before its visits favour that move.
        """
        return _loa.policy_targets(self.path, len(self.arrays["action"]))

    @property
    def results(self) -> NDArray[np.float32]:
        """[n]: how the game ended for the side to move, from 0 to 1."""
        return self.arrays["result"]


def load(path: str | os.PathLike[str], *, anchor: str | None = None) -> Run:
    """Reads a run's folder, made here or by the command line, and writes nothing.

    A folder of self-play gives a `SelfPlay`. `anchor` is the agent whose rating is zero.
    """
    is_self_play, standings, pairings = _loa.tables(Path(path), anchor)
    return (SelfPlay if is_self_play else Run)(Path(path), standings, pairings)
