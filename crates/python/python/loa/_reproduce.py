"""Doing a folder's work again, and comparing."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from . import _loa
from ._agents import AnyAgent
from ._settings import entrants, source_of
from ._work import Monitor, Options, StrPath, whole_number


@dataclass(frozen=True)
class Reproduced:
    """What a check that found no difference came to."""

    verdict: str
    """Such as "all 100 games are identical when played again"."""
    is_complete: bool
    """Whether all of it could be done again, and none was checked for legality only."""


@dataclass
class _Request:
    """What `Request` in src/reproduce.rs reads."""

    dir: Path
    game: int | None
    steps: int | None
    allow_external: bool
    options: Options


def reproduce(
    path: StrPath,
    agents: Iterable[AnyAgent] = (),
    *,
    game: int | None = None,
    steps: int | None = None,
    allow_external: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Reproduced:
    """Checks any folder again, as `loa reproduce` does, and raises RuntimeError at the first difference.

    Each of `agents` plays in place of the folder's agent of that name. The games of an agent whose
    code is missing are checked for legality only, with a warning. `allow_external` starts the
    programs and scripts that the folder names, so use it only on a folder that you trust.
    """
    request = _Request(
        dir=Path(path),
        game=None if game is None else whole_number("game", game, 0, 2**63 - 1),
        steps=None if steps is None else whole_number("steps", steps, 0, 2**31),
        allow_external=bool(allow_external),
        options=Options(threads=threads),
    )
    source, code = source_of({"agents": entrants(agents)}, "loa.reproduce")
    with Monitor(progress, unit="it") as monitor:
        return Reproduced(**_loa.reproduce(request, source, code, monitor))
