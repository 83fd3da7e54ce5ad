"""Lines of Action for game-AI research: rules, environments, tree search and tournaments."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from . import network
from ._agents import Agent, Mcts, Player
from ._folders import Run, SelfPlay, load
from ._loa import VERSION as _VERSION
from ._loa import Choice, Game, VectorEnv
from ._runs import match, selfplay
from ._symmetry import ACTIONS, transform

if TYPE_CHECKING:
    from . import pettingzoo as pettingzoo
else:

    def __getattr__(name: str) -> ModuleType:
        # PettingZoo is optional, so it is imported when it is first asked for.
        if name == "pettingzoo":
            return importlib.import_module("loa.pettingzoo")
        raise AttributeError(f"module 'loa' has no attribute {name!r}")


__version__: str = _VERSION
__all__ = [
    "ACTIONS",
    "Agent",
    "Choice",
    "Game",
    "Mcts",
    "Player",
    "Run",
    "SelfPlay",
    "VectorEnv",
    "load",
    "match",
    "network",
    "selfplay",
    "transform",
]
