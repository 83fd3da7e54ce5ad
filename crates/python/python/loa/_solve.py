"""Proving who wins a position."""

import json
import time
from dataclasses import dataclass, fields
from typing import Literal

from . import _loa
from ._loa import Game
from ._work import Monitor, Options, StrPath, whole_number


@dataclass(frozen=True)
class Solution:
    """What `loa solve --json` says of a position."""

    fen: str
    played: int
    """The plies that led to it, which count toward repetitions and the move limit."""
    rules: str
    value: Literal["win", "loss", "draw", "unknown"]
    """For the side to move."""
    move: str | None
    """A move that secures a win or a draw."""
    plies: int | None
    """The most plies that the proof's winner needs."""
    nodes: int
    reason: str | None
    """Why the value is unknown."""
    sha256: str | None
    """Of the proof's file, if one was written."""
    seconds: float


@dataclass
class _Request:
    """What `Request` in src/solve.rs reads."""

    game: Game
    keys: list[tuple[str, str]]
    seconds: float | None
    nodes: int | None
    megabytes: int
    threads: int | None
    out: StrPath | None
    fresh: bool


def solve(
    game: Game,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    memory: int = 2048,
    threads: int | None = None,
    out: StrPath | None = None,
    fresh: bool = False,
    progress: bool = True,
    **settings: object,
) -> Solution:
    """Proves who wins from the game's current position, as `loa solve` does.

    It gives up after `seconds` or `nodes`, and takes at most `memory` MB. With `out` it writes the
    proof there, and resumes from a checkpoint. Other keywords are the keys of `solver`.
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must be a loa.Game, not {game!r}; loa.Game(fen) makes one")
    if seconds is not None and not 0.001 <= seconds <= 1e9:
        raise ValueError(f"seconds must be from 0.001 to 1000000000, not {seconds!r}")
    options = Options(out=out, threads=threads, fresh=fresh)
    request = _Request(
        game=game,
        keys=[(key, str(value)) for key, value in settings.items()],
        seconds=seconds,
        nodes=None if nodes is None else whole_number("nodes", nodes, 1, 2**64 - 1),
        megabytes=whole_number("memory", memory, 1, 2**24),
        threads=options.threads,
        out=options.out,
        fresh=options.fresh,
    )
    began = time.perf_counter()
    with Monitor(progress, unit="node") as monitor:
        row = json.loads(_loa.solve(request, monitor))
    row["seconds"] = time.perf_counter() - began
    return Solution(**{field.name: row[field.name] for field in fields(Solution)})
