"""Tuning an agent and training a network, into folders."""

from typing import Any

from . import _loa
from ._load import load
from ._settings import Settings, source_of
from ._work import Monitor, Options, StrPath


def tune(
    settings: Settings,
    *,
    seed: int | None = None,
    out: StrPath | None = None,
    threads: int | None = None,
    fresh: bool = False,
    allow_changed_files: bool = False,
    report: bool = True,
    progress: bool = True,
) -> Any:
    """Runs a tuning or training file, as `loa tune` and `loa train` do, or a dict with the same keys.

    The settings say which method it is, so `train` is the same function. In a dict, SPSA's `agent`
    may be a `Player` or an `Mcts`. It returns a `Tune`, or a `Sweep` if the settings have `sweep`.
    """
    options = Options(
        out=out,
        seed=seed,
        threads=threads,
        fresh=fresh,
        allow_changed_files=allow_changed_files,
        report=report,
    )
    # A dict with no `name` is named after this word, as a file is after itself.
    source, code = source_of(settings, "tune")
    with Monitor(progress) as monitor:
        return load(_loa.tune(source, code, options, monitor))


train = tune
