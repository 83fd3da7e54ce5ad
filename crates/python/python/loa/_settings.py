"""An experiment or a tune as Rust reads it: a file's path, or a dict of plain data."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._agents import AnyAgent, UserCode, as_agent

Settings = str | os.PathLike[str] | Mapping[str, Any]
Source = Path | tuple[str, dict[str, Any]]


def entrants(agents: Iterable[AnyAgent]) -> list[object]:
    if isinstance(agents, str) or not isinstance(agents, Iterable):
        raise TypeError("agents must be a list, not one agent")
    return [agent if isinstance(agent, str) else as_agent(agent) for agent in agents]


def source_of(settings: Settings, call: str) -> tuple[Source, list[UserCode]]:
    """The settings, and the code of any agents among them. Errors in a dict are blamed on `call`."""
    if isinstance(settings, str | os.PathLike):
        return Path(settings), []
    if not isinstance(settings, Mapping):
        raise TypeError(f"{call} takes a file's path or a dict of its keys, not {settings!r}")
    code: list[UserCode] = []
    return (call, _plain(settings, code)), code


def _plain(value: Any, code: list[UserCode]) -> Any:
    if isinstance(value, Mapping):
        # TOML has no None, which is therefore a key that is left out.
        return {key: _plain(item, code) for key, item in value.items() if item is not None}
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item, code) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if callable(value):
        return as_agent(value)._table(code)
    return value
