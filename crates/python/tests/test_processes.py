"""Copies, pickles, other processes and threads, and the collector."""

import copy
import gc
import multiprocessing
import pickle
import sys
import weakref

import loa
import numpy as np
import pytest
from support import evaluate, random_game, sampler, search

COPIES = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]
ENGINE = f"ugi:command={sys.executable},args=[-m,loa,ugi,greedy],nodes=1"


def steps(env, count=12):
    """Plays each game's last legal action, and returns all that the steps gave."""
    given = []
    for _ in range(count):
        actions = [game.legal_actions()[-1] for game in env.games()]
        given.append([array.tolist() for array in (*env.step(actions), env.final_observations)])
    return given


def under_way(opponent, count=6):
    env = loa.VectorEnv(count, seed=1, layout="5x5", plies=2, opponent=opponent, threads=2)
    env.reset()
    steps(env, 3)
    return env


@pytest.mark.parametrize("duplicate", COPIES)
@pytest.mark.parametrize("opponent", [None, "random", "mcts:nodes=30,temperature=1"])
def test_a_copy_of_an_environment_goes_on_as_the_original_does(duplicate, opponent):
    env = under_way(opponent)
    other = duplicate(env)
    assert other.final_games() == env.final_games()
    assert steps(other) == steps(env)


@pytest.mark.parametrize("duplicate", COPIES)
def test_agents_choices_and_networks_are_copied(duplicate):
    game = random_game("6x6", 4, seed=1)
    for agent in loa.Agent("mcts", nodes=20), search(), loa.Player(sampler, nodes=2, seed=5):
        choice = agent.choose(game)
        other = duplicate(agent)
        assert other.name == agent.name and other.choose(game) == choice == duplicate(choice)
    network = loa.network.Network("default")
    assert duplicate(network).policy(game) == network.policy(game)


def in_child(method, function, *arguments):
    """With fork the arguments are inherited, and with spawn they are pickled."""
    context = multiprocessing.get_context(method)
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=send, args=(sender, function, *arguments))
    child.start()
    sender.close()
    try:
        assert receiver.poll(120), "the child hangs"
        return receiver.recv()
    finally:
        child.kill()
        child.join()


def send(sender, function, *arguments):
    sender.send(function(*arguments))


def play(agents, out):
    choices = [agent.choose(loa.Game("5x5")).move for agent in agents]
    run = loa.match(agents, games=2, layout="5x5", out=out, report=False)
    return choices, run.games["moves"].tolist()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
class TestAChild:
    @pytest.mark.parametrize("opponent", ["greedy", ENGINE])
    def test_steps_an_environment(self, method, opponent):
        env = under_way(opponent, count=2)
        assert in_child(method, steps, env) == steps(env)

    def test_plays_with_agents_that_the_parent_has_used(self, method):
        agents = [search(reuse=False), loa.Agent(ENGINE, name="engine")]
        before = play(agents, "before")
        choices, games = in_child(method, play, agents, "child")
        assert (choices[0], games) == (before[0][0], before[1])
        assert play(agents, "after")[1] == games


@pytest.mark.parametrize("make", [search, lambda method: loa.Player(method, nodes=1)])
def test_an_object_that_holds_its_own_agent_is_collected(make):
    class Owner:
        def __init__(self):
            self.agent = make(self.evaluate if make is search else self.choose)

        def evaluate(self, observations, masks):
            return evaluate(observations, masks)

        def choose(self, game, turn):
            turn.owner = self
            return sampler(game, turn)

    owner = Owner()
    owner.agent(loa.Game("4x4"))
    loa.match([owner.agent, "random"], games=2, layout="4x4", report=False)
    watcher = weakref.ref(owner)
    del owner
    gc.collect()
    assert watcher() is None


def test_arrays_that_an_evaluator_keeps_are_never_written_again():
    kept = []

    def hoarder(observations, masks):
        if len(kept) < 20:
            kept.append((masks[1:], masks[1:].copy()))
        return evaluate(observations, masks)

    loa.selfplay(search(hoarder, nodes=3), games=256, layout="5x5", threads=1, report=False)
    assert all(np.array_equal(view, copied) for view, copied in kept)
