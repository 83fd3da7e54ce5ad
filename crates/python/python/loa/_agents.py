"""Agents: the built-in ones, the user's functions, and our search over the user's network."""

import copy
import inspect
import os
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _evaluation, _loa
from ._choice import Choice, Turn
from ._digest import code_digest
from ._keywords import OwnKeywords, Recorded
from ._loa import Game
from ._work import warn, whole_number

Setting = Any
Policy = Callable[..., str | SupportsIndex | Choice]
Evaluate = Callable[..., tuple[Any, Any]]

MOST_BATCH = 4096
_LIMITS = ("depth", "nodes", "movetime", "tc")


@dataclass
class UserCode:
    """What `UserCode` in src/kinds/user_code.rs reads."""

    kind: str
    name: str
    agent: object
    batch: int | None
    own_params: list[tuple[str, Recorded]]
    digest: tuple[str, str] | None
    has_version: bool


def _table_of(settings: Mapping[str, Setting]) -> dict[str, Any]:
    """Built-in keys as a file would give them. Text stands for any type that it spells."""
    table: dict[str, Any] = {}
    for key, value in settings.items():
        if key == "const" and isinstance(value, Mapping):
            table |= {f"const.{name}": _spelt(number) for name, number in value.items()}
        else:
            table[key] = _spelt(value)
    return table


def _spelt(value: Setting) -> Any:
    if isinstance(value, list):
        return [_spelt(item) for item in value]
    if isinstance(value, Mapping):
        return {key: _spelt(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return "[" + ",".join(f'"{_spelt(item)}"' for item in value) + "]"
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def _check_callable(function: object, what: str) -> None:
    if not callable(function):
        raise TypeError(f"{what} must be callable, not {function!r}")


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        # Compiled code may not say.
        return []


class BaseAgent:
    """An agent is its settings, which is all that a copy or a pickle holds."""

    # These hold the state of `choose`, and are made again when they are next needed.
    _STATE = ("_chooser", "_turn")

    def __init__(self, seed: int, settings: Mapping[str, Setting]) -> None:
        self._seed = whole_number("seed", seed, 0, 2**64 - 1)
        self._configure(settings)

    def _configure(self, settings: Mapping[str, Setting]) -> None:
        self._settings = dict(settings)
        # This checks the settings.
        self._name: str = self._chooser.name

    def _table(self, code: list[UserCode]) -> dict[str, Any]:
        """Its table in an experiment. Any code that it plays by is added to `code`."""
        raise NotImplementedError

    def _with(self, keys: Mapping[str, Setting]) -> Self:
        """A copy with these keys on top. A limit replaces all of its own, as in an agent's file."""
        replaced = {*keys, *(_LIMITS if keys.keys() & _LIMITS else ())}
        spelling = {key.lower(): key for key in self._settings}
        kept = {key: value for key, value in self._settings.items() if key.lower() not in replaced}
        agent = copy.copy(self)
        agent._configure(kept | {spelling.get(key, key): value for key, value in keys.items()})
        return agent

    @cached_property
    def _chooser(self) -> _loa.Chooser:
        code: list[UserCode] = []
        table = self._table(code)
        # The collector cannot see into Rust, so a strong reference from there would be a leak.
        for each in code:
            each.agent = weakref.proxy(self)
        return _loa.Chooser((f"loa.{type(self).__name__}", table), code, self._seed)

    @property
    def name(self) -> str:
        """What a run calls it. The agents of a sweep add their values to this."""
        return self._name

    def choose(self, game: Game, *, tree: int = 1) -> Choice:
        """Chooses a move, and does not play it. Its table, tree and generator last from call to call.

        A tree search also gives its tree, down to `tree` plies.
        """
        return Choice._of(self._chooser.choose(game, whole_number("tree", tree, 0, 10_000)))

    def __call__(self, game: Game) -> str:
        """The move that `choose` gives."""
        return self.choose(game, tree=0).move

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in self._STATE}

    def __repr__(self) -> str:
        return f"<loa.{type(self).__name__} {self.name!r}>"


class Agent(BaseAgent):
    """A built-in agent, written as on the command line: `Agent("alphabeta:depth=3")`.

    Keywords set more keys: `Agent("mcts", nodes=200)`, and a list is a sweep. `seed` is for
    `choose`; a run seeds each game.
    """

    def __init__(
        self, spec: str, *, name: str | None = None, seed: int = 0, **settings: Setting
    ) -> None:
        if callable(spec):
            raise TypeError(
                "loa.Agent takes a built-in agent as text; for a function use loa.Player"
            )
        self._kind, keys = _loa.parse_agent(spec)
        table = _table_of(settings)
        self._own_name = keys.pop("name", None) if name is None else name
        keys.pop("name", None)
        # The name seeds the games, so it stays as it was typed. A sweep's are the library's own.
        if self._own_name is None and all(isinstance(value, str) for value in table.values()):
            typed = ",".join(f"{key}={value}" for key, value in table.items())
            self._own_name = f"{spec}{',' if ':' in spec else ':'}{typed}" if typed else spec
        super().__init__(seed, keys | table)

    def _table(self, code: list[UserCode]) -> dict[str, Any]:
        source = "file" if self._kind.lower().endswith(".toml") else "kind"
        name = {} if self._own_name is None else {"name": self._own_name}
        return {source: self._kind, **name, **_table_of(self._settings)}


class _UserAgent(BaseAgent):
    """An agent that plays by the user's code."""

    _batch: int | None = None

    def __init__(
        self,
        function: Callable[..., Any],
        name: str,
        version: str,
        seed: int,
        settings: Mapping[str, Setting],
    ) -> None:
        self._function, self._name, self._version = function, name, str(version)
        super().__init__(seed, settings)

    def _is_own(self, key: str) -> bool:
        """Whether a keyword is for the user's code."""
        raise NotImplementedError

    def _configure(self, settings: Mapping[str, Setting]) -> None:
        self._own = OwnKeywords({key: it for key, it in settings.items() if self._is_own(key)})
        super()._configure(settings)

    def _table(self, code: list[UserCode]) -> dict[str, Any]:
        # Errors name the kind, and no two in a call may share a name.
        kind = f"`{self._name}`" + (f" ({len(code) + 1})" if code else "")
        user_code = UserCode(
            kind=kind,
            name=self._name,
            agent=self,
            batch=self._batch,
            own_params=self._own.examples(),
            digest=code_digest(self._function),
            has_version=bool(self._version),
        )
        code.append(user_code)
        built_in = {key: it for key, it in self._settings.items() if key not in self._own.table}
        identity = {"kind": kind, "name": self._name, "version": self._version}
        return _table_of(built_in) | self._own.table | identity


class Player(_UserAgent):
    """A function from a `Game` to a move, an action or a `Choice`, as an agent.

    A keyword that names a further parameter of the function is passed to it. A parameter named
    `turn` gets a `Turn`: the limits `nodes`, `depth`, `movetime` and `tc`, every other keyword, and
    a generator. A list is a sweep, and a tuple is one value.

    A run resumes only with the same `name` and `version`. With no version it also refuses a function
    that has been redefined. `seed` is for `choose`; a run seeds each game.
    """

    def __init__(
        self,
        function: Policy,
        *,
        name: str | None = None,
        version: str = "",
        seed: int = 0,
        **settings: Setting,
    ) -> None:
        _check_callable(function, "an agent that is not text")
        if name is None:
            name = getattr(function, "__name__", type(function).__name__).strip("<>")
        turns = [it for it in _parameters(function)[1:] if it.name == "turn"]
        self._takes_turn = bool(turns)
        self._takes_turn_by_position = any(it.kind is it.POSITIONAL_ONLY for it in turns)
        super().__init__(function, name, version, seed, settings)

    def _is_own(self, key: str) -> bool:
        return key not in _LIMITS

    def _configure(self, settings: Mapping[str, Setting]) -> None:
        super()._configure({key: it for key, it in settings.items() if self._is_set(key, it)})
        further = _parameters(self._function)[1:]
        names = {
            it.name for it in further if it.kind in (it.POSITIONAL_OR_KEYWORD, it.KEYWORD_ONLY)
        }
        # A time control reaches the function only as the turn's clock.
        self._passed = [key for key in self._settings if key in names - {"turn", "tc"}]
        untold = ", ".join(key for key in self._settings if key not in self._passed)
        if untold and not self._takes_turn:
            warn(f"{self._name} has no parameter named `turn`, so it is never told its {untold}")

    def _is_set(self, key: str, value: Setting) -> bool:
        return value is not None or self._is_own(key)

    def _new_turn(self, recorded: Mapping[str, Recorded], seed: int) -> Turn | None:
        if not (self._takes_turn or self._passed):
            return None
        return Turn(self._own.originals(recorded), np.random.default_rng(seed))

    def _answer(self, game: Game, turn: Turn | None, limits: Mapping[str, Any]) -> object:
        if turn is None:
            return self._function(game)
        vars(turn).update(limits)
        known = {**turn.params, **{key: limits[key] for key in _LIMITS if key in limits}}
        keywords = {key: known[key] for key in self._passed}
        if self._takes_turn_by_position:
            return self._function(game, turn, **keywords)
        if self._takes_turn:
            keywords["turn"] = turn
        return self._function(game, **keywords)

    @cached_property
    def _turn(self) -> Turn | None:
        return self._new_turn(dict(self._own.examples()), self._seed)

    def choose(self, game: Game, *, tree: int = 1) -> Choice:
        """Asks the function for a move, checks it, and does not play it."""
        limits = self._chooser.limits(game)
        answer = self._answer(game.copy(), self._turn, limits)
        choice = Choice._of(_loa.check_answer(self._name, game, answer))
        if isinstance(answer, Choice):
            # A folder keeps the score to the nearest point and no tree, but here nothing need be lost.
            choice.score, choice._nodes = answer.score, answer._nodes
        return choice


class Mcts(_UserAgent):
    """loa's tree search over `evaluate(observations, masks) -> (values, logits)`.

    It gets float32 [n, 2, size, size] and bool [n, 513]. It returns floats: [n] values from 0 to 1
    for the side to move, and [n, 513] logits, of which only the legal ones are read.

    `batch` is the most rows in a call. To fill it, each thread of a run keeps up to twice as many
    games in hand. A run resumes only with the same `name` and `version`, so change one when the
    network changes.

    Keywords are the keys of `mcts`, such as `nodes`, `leaves`, `temperature` and `noise`, and any
    further parameters of `evaluate`, such as a checkpoint's `step`. A list is a sweep.
    """

    def __init__(
        self,
        evaluate: Evaluate,
        *,
        name: str = "mcts-python",
        version: str = "",
        batch: int = 128,
        seed: int = 0,
        **settings: Setting,
    ) -> None:
        _check_callable(evaluate, "evaluate")
        self._batch = whole_number("batch", batch, 1, MOST_BATCH)
        super().__init__(evaluate, name, version, seed, settings)

    def _is_own(self, key: str) -> bool:
        further = [parameter.name for parameter in _parameters(self._function)[2:]]
        return key in further and key not in _loa.search_keys()

    def _evaluate(
        self,
        observations: NDArray[np.float32],
        masks: NDArray[np.bool_],
        recorded: Mapping[str, Recorded],
    ) -> tuple[_evaluation.Floats, _evaluation.Floats]:
        rows = len(masks)
        answer = self._function(observations, masks, **self._own.originals(recorded))
        return _evaluation.checked(self._name, answer, rows)


AnyAgent = str | Agent | Player | Mcts | Policy


def as_agent(agent: object) -> BaseAgent:
    """An agent as it is, or a function as a `Player`."""
    return agent if isinstance(agent, BaseAgent) else Player(agent)  # type: ignore[arg-type]
