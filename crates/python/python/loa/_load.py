"""Opening any folder of results."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import _loa
from ._folders import Comparison, JointRuns, Problems, Run, SelfPlay, Solve, Sweep, Tune
from ._work import StrPath


def load(path: StrPath | Iterable[StrPath], *, anchor: str | None = None) -> Any:
    """Reads a folder, made here or by the command line, and writes nothing.

    It gives a `Run`, `SelfPlay`, `Comparison`, `Tune`, `Sweep`, `Solve` or `Problems`. A list of
    runs, or of their folders, gives `JointRuns`. `anchor` is the agent whose rating is zero.
    """
    if not isinstance(path, str | os.PathLike):
        paths = [Path(each) for each in path]
        if not paths:
            raise ValueError("name at least one run to rate")
        return JointRuns(paths, anchor)
    folder = Path(path)
    kind, members = _loa.contents(folder)
    if kind in ("run", "selfplay"):
        ratings = _loa.FolderReport([folder], anchor).ratings()
        return (Run if kind == "run" else SelfPlay)(folder, **ratings, anchor=anchor)
    loaded = {member.name: load(member, anchor=anchor) for member in members}
    if kind == "comparison":
        return Comparison(folder, loaded)
    if anchor is not None:
        raise ValueError(f"{folder} rates no agents, so it takes no anchor")
    if kind == "sweep":
        return Sweep(folder, loaded)
    return {"tune": Tune, "solve": Solve, "problems": Problems}[kind](folder)
