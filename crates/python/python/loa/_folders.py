"""Folders of results as DataFrames and arrays."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _loa, _positions
from ._loa import Game
from ._reports import Reported
from ._tables import frame, read_table

if TYPE_CHECKING:
    import pandas as pd


class Folder:
    """A folder of results, finished or not. Each table is read when it is first asked for.

    `load` and the calls that play give one; the constructors may change in any release.
    """

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()

    @property
    def path(self) -> Path:
        """The folder."""
        return self._path

    def table(self, name: str) -> pd.DataFrame:
        """Any of its CSV files, named without the ending. It is empty if there is no such file."""
        return read_table(self.path / f"{name}.csv")

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<loa.{type(self).__name__} {str(self.path)!r}>"


class _ReportedFolder(Folder, Reported):
    def __init__(self, path: Path, anchor: str | None = None) -> None:
        Folder.__init__(self, path)
        Reported.__init__(self, [path], anchor)


class _Rated(Reported):
    # As CSV.
    _standings: bytes
    _pairings: bytes

    @cached_property
    def standings(self) -> pd.DataFrame:
        """A row for each agent, the strongest first, with its score and Elo and their intervals."""
        return frame(self._standings)

    @cached_property
    def pairings(self) -> pd.DataFrame:
        """A row for each agent against each opponent."""
        return frame(self._pairings)

    @cached_property
    def matched(self) -> pd.DataFrame:
        """The rows of matched.csv; empty unless the agents met only at equal limits."""
        return self._worked_out("matched.csv")


@dataclass(frozen=True)
class Sprt:
    """Where a run's sequential test stands."""

    agent: str
    """The agent that is tested."""
    model: str
    """The scale of `elo0` and `elo1`: "normalized" or "logistic"."""
    elo0: float
    elo1: float
    games: int
    llr: float
    """The log-likelihood ratio of H1, a lead of `elo1`, against H0, a lead of `elo0`."""
    lower: float
    """The ratio at which H0 is accepted."""
    upper: float
    """The ratio at which H1 is accepted."""
    verdict: str
    """One of "H1 accepted", "H0 accepted", "inconclusive" and "undecided so far"."""

    @property
    def bounds(self) -> tuple[float, float]:
        """`lower` and `upper`."""
        return self.lower, self.upper


class Run(_ReportedFolder, _Rated):
    """The games of one experiment. In a notebook it shows its answer and its main chart."""

    def __init__(
        self,
        path: Path,
        standings: bytes,
        pairings: bytes,
        sprt: dict[str, Any] | None = None,
        anchor: str | None = None,
    ) -> None:
        super().__init__(path, anchor)
        self._standings, self._pairings, self._sprt = standings, pairings, sprt

    @property
    def sprt(self) -> Sprt | None:
        """Where its test stands, or None if it is no SPRT."""
        return None if self._sprt is None else Sprt(**self._sprt)

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game, with the columns of games.csv."""
        return self.table("games")

    @cached_property
    def timings(self) -> pd.DataFrame:
        """The moves, seconds and nodes of each side of each game."""
        return self.table("timings")

    @cached_property
    def moves(self) -> pd.DataFrame:
        """Each move's score, depth, nodes and time; empty unless the run had `record_moves`."""
        return self.table("moves")

    def game(self, number: int) -> Game:
        """The game with this number in `games`, played to its end."""
        rows = self.games[self.games["game"] == number] if len(self.games) else self.games
        if rows.empty:
            raise IndexError(f"{self.path} holds no game {number}")
        row = rows.iloc[0]
        return Game(row["fen"] or "standard", row["rules"], row["moves"].split())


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


class JointRuns(_Rated):
    """Several runs, rated together. A name must mean the same agent in all of them."""

    def __init__(self, paths: list[Path], anchor: str | None = None) -> None:
        super().__init__(paths, anchor)
        ratings = self._report().ratings()
        self._standings, self._pairings = ratings["standings"], ratings["pairings"]

    def __repr__(self) -> str:
        return f"<loa.JointRuns {[str(folder) for folder in self._folders]}>"


class Comparison(_ReportedFolder):
    """The same experiment under several rules or layouts."""

    runs: dict[str, Run]
    """Each variant that has begun, by the name of its subfolder."""

    def __init__(self, path: Path, runs: dict[str, Run]) -> None:
        super().__init__(path)
        self.runs = runs

    def _members(self) -> dict[str, Reported]:
        return dict(self.runs)

    @cached_property
    def variants(self) -> pd.DataFrame:
        """A row for each variant, with the columns of comparison.csv."""
        return self._worked_out("comparison.csv")

    @cached_property
    def differences(self) -> pd.DataFrame:
        """What each variant changes, with the columns of differences.csv."""
        return self._worked_out("differences.csv")


class Tune(_ReportedFolder):
    """A fit of weights, an SPSA or a network's training."""

    @cached_property
    def history(self) -> pd.DataFrame:
        """A row for each round or iteration, with the columns of history.csv."""
        return self.table("history")

    @cached_property
    def result(self) -> Path:
        """The file of its result so far: weights.toml, agent.toml or network.safetensors."""
        return _loa.result_file(self.path)


class Sweep(_ReportedFolder):
    """Every combination of a tune's or a training's settings."""

    tunes: dict[str, Tune]
    """Each combination that has begun, by the name of its subfolder."""

    def __init__(self, path: Path, tunes: dict[str, Tune]) -> None:
        super().__init__(path)
        self.tunes = tunes

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row for each combination, with the columns of sweep.csv."""
        return self._worked_out("sweep.csv")

    @cached_property
    def recipes(self) -> pd.DataFrame:
        """A row for each combination apart from the seed, with the columns of recipes.csv."""
        return self._worked_out("recipes.csv")


class Solve(Folder):
    """Solved positions and their proofs."""

    @cached_property
    def solutions(self) -> pd.DataFrame:
        """A row for each position, with the columns of solutions.csv."""
        return self.table("solutions")


class Problems(_ReportedFolder):
    """Agents' answers to a problem set."""

    @cached_property
    def answers(self) -> pd.DataFrame:
        """A row for each agent and problem, with the columns of answers.csv."""
        return self.table("answers")

    @cached_property
    def standings(self) -> pd.DataFrame:
        """A row for each agent, with the share that it solved."""
        return self.table("standings")
