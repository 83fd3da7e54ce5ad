"""Lines of Action for game-AI research: rules, environments, tree search and tournaments."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from . import network
from ._agents import Agent, Mcts, Player
from ._charts import LineChart
from ._choice import Choice, Turn
from ._folders import Comparison, JointRuns, Problems, Run, SelfPlay, Solve, Sprt, Sweep, Tune
from ._loa import VERSION as _VERSION
from ._loa import Game, VectorEnv, evaluate
from ._load import load
from ._records import read
from ._reproduce import Reproduced, reproduce
from ._runs import match, run, selfplay
from ._solve import Solution, solve
from ._symmetry import ACTIONS, transform
from ._tunes import train, tune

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
    "Comparison",
    "Game",
    "JointRuns",
    "LineChart",
    "Mcts",
    "Player",
    "Problems",
    "Reproduced",
    "Run",
    "SelfPlay",
    "Solution",
    "Solve",
    "Sprt",
    "Sweep",
    "Tune",
    "Turn",
    "VectorEnv",
    "evaluate",
    "load",
    "match",
    "network",
    "read",
    "reproduce",
    "run",
    "selfplay",
    "solve",
    "train",
    "transform",
    "tune",
]
