"""Games from any record."""

from pathlib import Path

from . import _loa
from ._loa import Game
from ._work import StrPath, warn


def read(path: StrPath, *, layout: str | None = None, rules: str | None = None) -> list[Game]:
    """Every game of a PGN, SGF, CSV or move-list file, or of a run's folder, as `loa replay` reads it.

    `layout` is where a game starts if it does not say, and `rules` replace the record's own. A game
    that was resigned or adjudicated stops at its last move, so its `winner` is None.
    """
    games, warnings = _loa.read(Path(path), layout, rules)
    for text in warnings:
        warn(text)
    return games
