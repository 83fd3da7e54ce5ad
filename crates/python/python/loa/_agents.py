"""Agents: the built-in ones, the user's functions, and our search over the user's network."""

import os
from collections.abc import Callable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _loa
from ._loa import Choice, Game
from ._symmetry import ACTIONS

Setting = bool | int | float | str | os.PathLike[str]
Policy = Callable[[Game], str | SupportsIndex]
Evaluate = Callable[[NDArray[np.float32], NDArray[np.bool_]], tuple[Any, Any]]

MOST_BATCH = 4096


def _texts(settings: dict[str, Setting]) -> list[tuple[str, str]]:
    return [
        (key, os.fspath(value) if isinstance(value, os.PathLike) else str(value))
        for key, value in settings.items()
    ]


def _callable(function: object, what: str) -> None:
    if not callable(function):
        raise TypeError(f"{what} must be callable, not {function!r}")


class _Base:
    def __init__(self, entrant: _loa.Entrant, name: str, seed: int) -> None:
        self._entrant = entrant
        self._chooser = _loa.Chooser(entrant, seed)
        self._name = name

    @property
    def name(self) -> str:
        """What a run calls it."""
        return self._name

    def choose(self, game: Game) -> Choice:
        """Chooses a move, and does not play it. Its table, tree and generator last from call to call."""
        return self._chooser.choose(game)

    def __call__(self, game: Game) -> str:
        """The move that `choose` gives."""
        return self.choose(game).move

    def __repr__(self) -> str:
        return f"<loa.{type(self).__name__} {self.name!r}>"


class Agent(_Base):
    """A built-in agent, written as on the command line: `Agent("alphabeta:depth=3")`.

    Keywords set more keys: `Agent("mcts", nodes=200)`. `seed` is for `choose`; a run seeds each game.
    """

    def __init__(
        self, spec: str, *, name: str | None = None, seed: int = 0, **settings: Setting
    ) -> None:
        texts = _texts(settings)
        keys = ",".join(f"{key}={value}" for key, value in texts)
        if name is None:
            name = f"{spec}{',' if ':' in spec else ':'}{keys}" if keys else spec
        super().__init__(_loa.Entrant(spec, name, None, texts), name, seed)


class Player(_Base):
    """A function from a `Game` to a move or an action, with the identity that a folder knows it by.

    A run resumes only with the same `name` and `version`, so change one when the function changes.
    """

    def __init__(self, function: Policy, *, name: str | None = None, version: str = "") -> None:
        _callable(function, "an agent that is not text")
        if name is None:
            name = getattr(function, "__name__", type(function).__name__).strip("<>")
        super().__init__(
            _loa.Entrant("python", name, function, [("version", str(version))]), name, 0
        )


class Mcts(_Base):
    """loa's tree search over `evaluate(observations, masks) -> (values, logits)`.

    It gets float32 [n, 2, size, size] and bool [n, 513]. It returns floats: [n] values from 0 to 1
    for the side to move, and [n, 513] logits, of which only the legal ones are read.

    In a run each thread keeps up to `batch` games in hand, and evaluates a leaf of each at once.
    A run resumes only with the same `name` and `version`, so change one when the network changes.
    Keywords are the keys of `mcts`, such as `nodes`, `exploration`, `temperature` and `noise`.
    """

    def __init__(
        self,
        evaluate: Evaluate,
        *,
        name: str = "mcts-python",
        version: str = "",
        batch: int = 128,
        seed: int = 0,
        **settings: Setting,
    ) -> None:
        _callable(evaluate, "evaluate")
        if not isinstance(batch, int) or not 1 <= batch <= MOST_BATCH:
            raise ValueError(f"batch must be a whole number from 1 to {MOST_BATCH}, not {batch!r}")
        if settings.keys() & {"movetime", "tc"} and batch > 1:
            raise ValueError(
                "with movetime or tc, set batch=1: a game's clock would run while others search"
            )
        self._batch = batch
        texts = _texts({"version": version, **settings})
        super().__init__(
            _loa.Entrant("python-mcts", name, _checked(evaluate, name), texts), name, seed
        )


def _checked(evaluate: Evaluate, name: str) -> Evaluate:
    def floats(array: object, what: str, shape: tuple[int, ...]) -> NDArray[np.float32]:
        found = np.asarray(array)
        if found.dtype.kind != "f":
            raise TypeError(f"{name}: the {what} must be floats, not {found.dtype}")
        if found.shape != shape:
            raise ValueError(
                f"{name}: the {what} must have the shape {list(shape)}, not {list(found.shape)}"
            )
        return found.astype(np.float32, copy=not found.flags.aligned)

    def checked(observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> tuple[Any, Any]:
        rows = len(masks)
        answer = evaluate(observations, masks)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise TypeError(
                f"{name}: evaluate must return (values, logits), not {type(answer).__name__}"
            )
        values, logits = (
            floats(answer[0], "values", (rows,)),
            floats(answer[1], "logits", (rows, ACTIONS)),
        )
        if not (values.min() >= 0 and values.max() <= 1):
            row = np.argmin((values >= 0) & (values <= 1))
            raise ValueError(
                f"{name}: the value in row {row} is {values[row]}, and must be from 0 to 1"
            )
        # The maximum is NaN if any is, so the usual batch needs one pass.
        if not logits.max() < np.inf and (bad := np.argwhere(masks & ~(logits < np.inf))).size:
            row, action = bad[0]
            raise ValueError(
                f"{name}: the logit in row {row} of legal action {action} is {logits[row, action]}"
            )
        return values, logits

    return checked


AnyAgent = str | Agent | Player | Mcts | Policy


def entrant(agent: AnyAgent) -> _loa.Entrant:
    if isinstance(agent, str):
        return _loa.Entrant(agent, None, None, [])
    return (agent if isinstance(agent, _Base) else Player(agent))._entrant


def games_in_hand(agent: AnyAgent) -> int:
    return agent._batch if isinstance(agent, Mcts) else 1
