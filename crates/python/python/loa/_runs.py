"""Playing experiments, matches and self-play into folders."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from . import _loa
from ._agents import AnyAgent
from ._folders import Run, SelfPlay
from ._load import load
from ._settings import Settings, entrants, source_of
from ._work import Monitor, Options, StrPath

# As for `loa match`.
_GAMES = 100


def _play(
    settings: Settings, call: str, options: Options, anchor: str | None, progress: bool
) -> Any:
    source, code = source_of(settings, call)
    with Monitor(progress) as monitor:
        folder = _loa.play(source, code, anchor, options, monitor)
    return load(folder, anchor=anchor)


def _openings(plies: int | None, book: StrPath | None, shuffle: bool) -> dict[str, Any] | None:
    if plies is None and book is None:
        return None
    return {"plies": plies, "file": book, "order": "shuffled" if shuffle else None}


def _sprt(bounds: Iterable[float] | None, model: str | None) -> dict[str, Any] | None:
    if bounds is None:
        return None
    if not isinstance(bounds, Iterable) or len(elos := list(bounds)) != 2:
        raise ValueError(f"sprt must be two numbers, such as (0, 10), not {bounds!r}")
    return {"elo0": elos[0], "elo1": elos[1], "model": model}


def run(
    experiment: Settings,
    *,
    seed: int | None = None,
    out: StrPath | None = None,
    anchor: str | None = None,
    threads: int | None = None,
    fresh: bool = False,
    allow_changed_files: bool = False,
    report: bool = True,
    progress: bool = True,
) -> Any:
    """Plays an experiment file, as `loa run` does, or a dict with the same keys.

    In a dict, an entry of `agents` may also be any agent that `match` takes. It returns what `load`
    does: a `Run`, a `SelfPlay`, or a `Comparison` if `rules` or `layout` is a list.
    """
    options = Options(
        out=out,
        seed=seed,
        threads=threads,
        fresh=fresh,
        allow_changed_files=allow_changed_files,
        report=report,
    )
    return _play(experiment, "loa.run", options, anchor, progress)


def match(
    agents: Iterable[AnyAgent],
    *,
    games: int | None = None,
    seed: int = 0,
    out: StrPath | None = None,
    layout: str | Sequence[str] = "standard",
    rules: str | Sequence[str] = "standard",
    plies: int | None = None,
    book: StrPath | None = None,
    shuffle: bool = False,
    gauntlet: bool = False,
    adaptive: bool = False,
    matched: bool = False,
    time_margin: int = 0,
    sprt: tuple[float, float] | None = None,
    sprt_model: str | None = None,
    anchor: str | None = None,
    record_moves: bool = False,
    threads: int | None = None,
    fresh: bool = False,
    allow_changed_files: bool = False,
    report: bool = True,
    progress: bool = True,
) -> Run:
    """Plays every two agents `games` times, as `loa match` does, into a folder that resumes.

    An agent is text such as "alphabeta:depth=2", an `Agent`, `Mcts` or `Player`, or a function from
    a `Game` to a move. The keywords are the command's flags, and `sprt` is (elo0, elo1).
    With `report=False` it writes the tables, and no charts and no page.

    With a list of layouts or of rules it plays each, and returns a `Comparison`.
    """
    if gauntlet and adaptive:
        raise ValueError("a run is a gauntlet or adaptive, not both")
    experiment = {
        "agents": entrants(agents),
        "format": "gauntlet" if gauntlet else "adaptive" if adaptive else "round-robin",
        "games": _GAMES if games is None and sprt is None else games,
        "layout": layout,
        "rules": rules,
        "openings": _openings(plies, book, shuffle),
        "matched": matched or None,
        "time_margin": time_margin,
        "sprt": _sprt(sprt, sprt_model),
        "record_moves": record_moves,
    }
    options = Options(
        out=out,
        seed=seed,
        threads=threads,
        fresh=fresh,
        allow_changed_files=allow_changed_files,
        report=report,
    )
    return cast(Run, _play(experiment, "loa.match", options, anchor, progress))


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
    report: bool = True,
    progress: bool = True,
) -> SelfPlay:
    """Has one agent play both sides, as `loa selfplay` does, into a folder that resumes."""
    experiment = {
        "agents": entrants([agent]),
        "format": "selfplay",
        "games": games,
        "layout": layout,
        "rules": rules,
        "openings": _openings(plies, book, shuffle),
        "random_moves": random_moves,
        "time_margin": time_margin,
        "record_moves": record_moves,
    }
    options = Options(
        out=out,
        seed=seed,
        threads=threads,
        fresh=fresh,
        allow_changed_files=allow_changed_files,
        report=report,
    )
    return cast(SelfPlay, _play(experiment, "loa.selfplay", options, None, progress))
