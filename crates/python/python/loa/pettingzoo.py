"""Lines of Action as a PettingZoo AEC environment."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("loa.pettingzoo needs PettingZoo: pip install pettingzoo") from error

from ._loa import Game
from ._symmetry import ACTIONS

__all__ = ["env", "raw_env"]

_Observation = dict[str, NDArray[np.int8]]
_AGENTS = {"black": "player_0", "white": "player_1"}


class raw_env(AECEnv[str, _Observation, int]):
    """The environment without PettingZoo's check of the order of calls. `game` is its `Game`."""

    metadata = {  # noqa: RUF012
        "name": "lines_of_action_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, layout: str = "standard", rules: str = "standard", *, render_mode: str | None = None
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'render_mode must be None, "ansi" or "human", not {render_mode!r}')
        self.render_mode = render_mode
        self.game = Game(layout, rules)
        if self.game.winner:
            raise ValueError("the game is over before its first move")
        self.possible_agents = list(_AGENTS.values())
        board = (self.game.size, self.game.size, 2)
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, board, np.int8),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts again. The game has no chance in it, so the seed changes nothing."""
        self.game = Game(self.game.layout, self.game.rules)
        self.agents = list(self.possible_agents)
        self.agent_selection = _AGENTS[self.game.turn]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> _Observation:
        """The agent's pieces and the other's, channels last as in PettingZoo's own board games."""
        is_mover = agent == _AGENTS[self.game.turn]
        planes = self.game.observation()[:: 1 if is_mover else -1].transpose(1, 2, 0)
        mask = self.game.mask() & is_mover
        return {
            "observation": planes.astype(np.int8, order="C"),
            "action_mask": mask.astype(np.int8),
        }

    def step(self, action: int | None) -> None:
        """Plays an action. An illegal one raises ValueError, and changes nothing.

        A game that `max_plies` cuts off is truncated, and any other ending terminates it. Each
        agent's info then says how, under "termination".
        """
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.game.play(action)  # type: ignore[arg-type]
        self.agent_selection = _AGENTS[self.game.turn]
        if winner := self.game.winner:
            is_cut_off = self.game.termination == "move-limit"
            for color, agent in _AGENTS.items():
                self.rewards[agent] = 0.0 if winner == "draw" else 1.0 if winner == color else -1.0
                self.terminations[agent], self.truncations[agent] = not is_cut_off, is_cut_off
                self.infos[agent]["termination"] = self.game.termination
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The board as text: returned under "ansi", and printed under "human"."""
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing to release."""


def env(
    layout: str = "standard", rules: str = "standard", *, render_mode: str | None = None
) -> AECEnv[str, _Observation, int]:
    """An environment in which "player_0" is Black and "player_1" is White."""
    return OrderEnforcingWrapper(raw_env(layout, rules, render_mode=render_mode))
