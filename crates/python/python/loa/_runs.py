"""Playing matches and self-play into folders."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from . import _loa
from ._agents import AnyAgent, entrant, games_in_hand
from ._folders import Run, SelfPlay, load

StrPath = str | os.PathLike[str]

_LIMITS = {
    "games": (1, 10**8),
    "seed": (0, 2**63 - 1),
    "plies": (0, 100),
    "threads": (1, 4096),
    "time_margin": (0, 86_400_000),
}


@dataclass(kw_only=True)
class _Request:
    """What `Request` in src/run.rs reads."""

    agents: list[_loa.Entrant]
    lanes: int
    format: str
    games: int | None
    seed: int
    layout: str
    rules: str
    plies: int | None
    book: StrPath | None
    shuffle: bool
    record_moves: bool
    out: StrPath | None
    fresh: bool
    allow_changed_files: bool
    threads: int | None
    time_margin: int
    sprt: tuple[float, float] | None = None
    sprt_model: str | None = None
    random_moves: float = 0
    anchor: str | None = None

    def play(self, progress: bool) -> Run:
        for name, (least, most) in _LIMITS.items():
            value = getattr(self, name)
            if value is not None and not (hasattr(value, "__index__") and least <= value <= most):
                raise ValueError(
                    f"{name} must be a whole number from {least} to {most}, not {value!r}"
                )
        bar: Any = None

        def show(games: int, total: int) -> None:
            nonlocal bar
            if progress:
                from tqdm.auto import tqdm

                # Made at the first report, so that resumed games do not count toward the speed.
                bar = (
                    bar
                    if bar is not None
                    else tqdm(total=total, initial=games, unit="game", leave=False, disable=None)
                )
                bar.update(games - bar.n)

        def warn(text: str) -> None:
            warnings.warn(text, stacklevel=4)

        try:
            folder: Path = _loa.play(self, show, warn)
        finally:
            if bar is not None:
                bar.close()
        return load(folder, anchor=self.anchor)


def match(
    agents: Iterable[AnyAgent],
    *,
    games: int | None = None,
    seed: int = 0,
    out: StrPath | None = None,
    layout: str = "standard",
    rules: str = "standard",
    plies: int | None = None,
    book: StrPath | None = None,
    shuffle: bool = False,
    gauntlet: bool = False,
    adaptive: bool = False,
    time_margin: int = 0,
    sprt: tuple[float, float] | None = None,
    sprt_model: str | None = None,
    anchor: str | None = None,
    record_moves: bool = False,
    threads: int | None = None,
    fresh: bool = False,
    allow_changed_files: bool = False,
    progress: bool = True,
) -> Run:
    """Plays every two agents `games` times, as `loa match` does, into a folder that resumes.

    An agent is text such as "alphabeta:depth=2", an `Agent`, `Mcts` or `Player`, or a function from
    a `Game` to a move. The keywords are the command's flags, and `sprt` is (elo0, elo1).
    """
    if isinstance(agents, str):
        raise TypeError("agents must be a list, not one text")
    if gauntlet and adaptive:
        raise ValueError("a run is a gauntlet or adaptive, not both")
    agents = list(agents)
    return _Request(
        agents=[entrant(agent) for agent in agents],
        lanes=max(map(games_in_hand, agents), default=1),
        format="gauntlet" if gauntlet else "adaptive" if adaptive else "round-robin",
        time_margin=time_margin,
        games=games,
        seed=seed,
        out=out,
        layout=layout,
        rules=rules,
        plies=plies,
        book=book,
        shuffle=shuffle,
        sprt=None if sprt is None else cast(tuple[float, float], tuple(sprt)),
        sprt_model=sprt_model,
        anchor=anchor,
        record_moves=record_moves,
        threads=threads,
        fresh=fresh,
        allow_changed_files=allow_changed_files,
    ).play(progress)


def selfplay(
    agent: AnyAgent,
    *,
    games: int,
    seed: int = 0,
    out: StrPath | None = None,
    layout: str = "standard",
    rules: str = "standard",
    plies: int | None = None,
    book: StrPath | None = None,
    shuffle: bool = False,
    random_moves: float = 0,
    time_margin: int = 0,
    record_moves: bool = False,
    threads: int | None = None,
    fresh: bool = False,
    allow_changed_files: bool = False,
    progress: bool = True,
) -> SelfPlay:
    """Has one agent play both sides, as `loa selfplay` does, into a folder that resumes."""
    request = _Request(
        agents=[entrant(agent)],
        lanes=games_in_hand(agent),
        format="selfplay",
        games=games,
        seed=seed,
        out=out,
        layout=layout,
        rules=rules,
        plies=plies,
        book=book,
        shuffle=shuffle,
        random_moves=random_moves,
        time_margin=time_margin,
        record_moves=record_moves,
        threads=threads,
        fresh=fresh,
        allow_changed_files=allow_changed_files,
    )
    return cast(SelfPlay, request.play(progress))
