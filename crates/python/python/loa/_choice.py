"""What an agent is told, and what it answers."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, SupportsFloat, SupportsIndex

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

Move = str | SupportsIndex

_TREE_COLUMNS = ["path", "depth", "move", "visits", "q", "prior"]


@dataclass
class Turn:
    """What a function agent gets in a parameter named `turn`. A limit that is not set is None.

    It is the same object throughout a game, so the function may keep a table or a tree on it.
    """

    params: dict[str, Any]
    """The agent's own keywords, with one value each."""
    rng: np.random.Generator
    """Seeded for this game and side. A function that draws only on this can be reproduced."""
    nodes: int | None = None
    """The nodes or simulations for this move."""
    depth: int | None = None
    """The plies to search."""
    movetime: int | None = None
    """The milliseconds for this move."""
    clock: float | None = None
    """Under `tc`, the seconds left for the game. The agent loses if it takes longer."""
    increment: float | None = None
    """Under `tc`, the seconds that each move adds."""


def _count(name: str, value: SupportsIndex | None, bits: int = 32) -> int | None:
    if value is None:
        return None
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    count = operator.index(value)
    if not 0 <= count < 2**bits:
        raise ValueError(f"{name} must be from 0 to {2**bits - 1}, not {count}")
    return count


def _share(name: str, value: SupportsFloat) -> float:
    if not isinstance(value, SupportsFloat):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not 0 <= float(value) <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value}")
    return float(value)


class Choice:
    """A move, with whatever the agent knows about it.

    `choose` gives one, and a function agent may return one. There a move is text or an action, in
    `line`, `visits` and `policy` too. Only `win_in` and `loss_in` claim a proof: a score of 1 does not.
    """

    score: float | None
    """The result that the mover expects, from 0 to 1, or None."""
    depth: int | None
    """The plies searched, or None."""
    nodes: int | None
    """The nodes searched or simulations run, or None."""
    line: list[str]
    """The expected continuation, starting with the move. It may be empty."""
    visits: dict[int, int]
    """A tree search's visits, by action."""
    policy: dict[int, float]
    """Each action's probability, from a search whose policy is not its visits."""
    win_in: int | None
    """The plies within which the mover is proven to win, or None."""
    loss_in: int | None
    """The plies within which the mover is proven to lose, or None."""

    def __init__(
        self,
        move: Move,
        score: SupportsFloat | None = None,
        *,
        depth: SupportsIndex | None = None,
        nodes: SupportsIndex | None = None,
        line: Iterable[Move] = (),
        visits: Mapping[Any, SupportsIndex] | None = None,
        policy: Mapping[Any, SupportsFloat] | None = None,
        win_in: SupportsIndex | None = None,
        loss_in: SupportsIndex | None = None,
    ) -> None:
        if not isinstance(move, str | SupportsIndex):
            raise TypeError(f'a move is text such as "b1-b3" or an action, not {move!r}')
        if win_in is not None and loss_in is not None:
            raise ValueError("give win_in or loss_in, not both")
        if win_in is not None or loss_in is not None:
            score = 1 if win_in is not None else 0
        moves: list[Any] = line.split() if isinstance(line, str) else list(line)
        self._given: Any = move
        self._action = None if isinstance(move, str) else operator.index(move)
        self._nodes: list[dict[str, Any]] = []
        self.score = None if score is None else _share("score", score)
        self.depth = _count("depth", depth)
        self.nodes = _count("nodes", nodes, bits=64)
        self.line = moves
        self.visits = {key: _count("visits", count) or 0 for key, count in (visits or {}).items()}
        self.policy = {key: _share("policy", share) for key, share in (policy or {}).items()}
        self.win_in = _count("win_in", win_in)
        self.loss_in = _count("loss_in", loss_in)

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> Self:
        """From `ChoiceFields` in src/choice.rs."""
        action, tree = fields.pop("action"), fields.pop("tree")
        choice = cls(**fields)
        choice._action, choice._nodes = action, tree
        return choice

    @property
    def move(self) -> str:
        """The move, as text. A Choice that you made from an action gives that action back."""
        move: str = self._given
        return move

    @property
    def action(self) -> int:
        """The same as an action."""
        if self._action is None:
            raise AttributeError("this Choice was made from text; use game.to_action(choice.move)")
        return self._action

    @property
    def tree(self) -> pd.DataFrame:
        """A row for each node of a tree search, down to the depth that `choose` was given as `tree`.

        It has the columns of `children`, and each node's `depth` and its `path` of moves from the
        root. A node's children follow it, the most visited first.
        """
        import pandas as pd

        return pd.DataFrame(self._nodes, columns=_TREE_COLUMNS)

    @property
    def children(self) -> pd.DataFrame:
        """A row for each move at the root of a tree search, the most visited first.

        The columns are `move`, `visits`, `q` and `prior`. `q` is the mean result for the side that
        plays the move, or a first estimate if it has no visits.
        """
        tree = self.tree
        return tree[tree["depth"] == 1].drop(columns=["path", "depth"]).reset_index(drop=True)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Choice) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._given)

    def __repr__(self) -> str:
        move = f'"{self._given}"' if isinstance(self._given, str) else self._given
        score = "None" if self.score is None else f"{self.score:.3f}"
        return f"Choice(move={move}, action={self._action}, score={score})"
