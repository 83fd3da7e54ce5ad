import threading

import loa
import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from support import BLOCKED


def random_actions(masks, rng):
    return (masks * (1 + rng.random(masks.shape))).argmax(1)


def test_each_step_is_what_a_game_would_give():
    env, rng = (
        loa.VectorEnv(16, layout="5x5", rules="standard:max_plies=30", plies=1),
        np.random.default_rng(0),
    )
    observations, masks = env.reset()
    seen = set()
    for _ in range(100):
        games, actions = env.games(), random_actions(masks, rng)
        assert all(
            (g.observation() == o).all() and (g.mask() == m).all()
            for g, o, m in zip(games, observations, masks, strict=True)
        )
        assert list(env.turns) == [game.turn == "white" for game in games]
        observations, masks, rewards, done = env.step(actions)
        for game, action, reward, ended, after in zip(
            games, actions, rewards, done, env.games(), strict=True
        ):
            mover = game.turn
            game.play(action)
            assert reward == {None: 0, "draw": 0, mover: 1}.get(game.winner, -1)
            assert ended == bool(game.winner)
            assert len(after.moves) == 1 if ended else after == game
            seen.add((float(reward), bool(ended)))
    assert seen == {(0, False), (0, True), (1, True), (-1, True)}
    assert (observations.dtype, observations.shape, masks.dtype) == (
        np.float32,
        (16, 2, 5, 5),
        bool,
    )


def test_a_game_that_is_cut_off_is_told_from_one_that_ended():
    env = loa.VectorEnv(64, layout="4x4", rules="standard:max_plies=6")
    rng, masks, endings = np.random.default_rng(0), env.reset()[1], set()
    for _ in range(20):
        observations, masks, _, done = env.step(random_actions(masks, rng))
        last, truncated = env.final_observations, env.truncated
        for row, game in enumerate(env.final_games()):
            assert done[row] == (game is not None)
            assert truncated[row] == (game is not None and game.termination == "move-limit")
            assert (last[row] == (game.observation() if game else observations[row])).all()
            endings.add(game and game.termination)
    assert {None, "connection", "move-limit"} <= endings
    env.reset()
    assert not env.truncated.any() and not any(env.final_games())


def rollout(env, seed=None):
    rng, masks, steps = np.random.default_rng(0), env.reset(seed)[1], []
    for _ in range(40):
        _, masks, rewards, _ = env.step(random_actions(masks, rng))
        steps.append((masks.tobytes(), rewards.sum()))
    return steps


def test_an_opponent_plays_by_the_seed_on_any_threads():
    def make(seed, threads):
        return loa.VectorEnv(20, seed=seed, layout="6x6", opponent="greedy", threads=threads)

    env = make(1, 1)
    steps = rollout(env)
    assert steps == rollout(make(1, 3)) == rollout(make(2, 2), seed=1) != rollout(make(2, 2))
    assert sum(reward for _, reward in steps) < -40
    assert set(env.turns) == {0, 1}


def test_other_threads_run_during_a_step():
    env, started, ticks = (
        loa.VectorEnv(4, opponent="alphabeta:nodes=200000", threads=1),
        threading.Event(),
        [],
    )
    actions = env.reset()[1].argmax(1)
    stepper = threading.Thread(target=lambda: (started.set(), env.step(actions)))
    stepper.start()
    started.wait()
    while stepper.is_alive():
        # The environment is borrowed only while the step is under way.
        try:
            len(env)
        except RuntimeError as error:
            ticks.append(str(error))
        stepper.join(0.001)
    assert ticks and "give each thread its own" in ticks[0]


def test_bad_actions_are_named_and_change_nothing():
    env = loa.VectorEnv(3)
    with pytest.raises(RuntimeError, match="reset"):
        env.step([8, 8, 8])
    env.reset()
    for actions, error, cause in [
        ([8, 8], ValueError, r"shape \[3\], not \[2\]"),
        ([[8, 8, 8]], ValueError, "shape"),
        ([8.0, 8, 8], TypeError, "integers, not float64"),
        ([8, 0, 8], ValueError, "game 1: action 0"),
        ([8, 8, 513], ValueError, "game 2: an action is from 0 to 512"),
    ]:
        with pytest.raises(error, match=cause):
            env.step(actions)
    assert all(game.moves == [] for game in env.games())
    env.step(np.full(6, 8, np.uint8)[::2])
    with pytest.raises(ValueError, match="count must be"):
        loa.VectorEnv(0)
    with pytest.raises(ValueError, match="every game is over"):
        loa.VectorEnv(1, layout=BLOCKED, rules="openspiel").reset()


# PettingZoo warns of any observation with an action mask, but for those of its own games.
@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize("layout", ["standard", "4x4"])
def test_pettingzoo_accepts_it(layout):
    api_test(loa.pettingzoo.env(layout), num_cycles=1000)
    seed_test(lambda: loa.pettingzoo.env(layout))


def test_pettingzoo_rewards_the_winner():
    env, rewards = loa.pettingzoo.env(), {}
    env.reset()
    moves = iter(["d1-b3", "h5-g4", "b1-b4", "g4xg1", "b4-e7", "a3xc1", "b3-e6", "h3xf1", "e1-e5"])
    for agent in env.agent_iter():
        _, rewards[agent], ended, _, _ = env.last()
        env.step(None if ended else env.unwrapped.game.to_action(next(moves)))
    assert rewards == {"player_0": 1, "player_1": -1}


def test_pettingzoo_truncates_at_the_move_limit_and_under_a_wrapper():
    cut, wrapped = loa.pettingzoo.env(rules="standard:max_plies=1"), loa.pettingzoo.env()
    for env in cut, wrapped:
        env.reset()
        env.step(8)
    assert cut.last()[1:] == (0, False, True, {"termination": "move-limit"})
    wrapped.unwrapped.truncations = dict.fromkeys(wrapped.agents, True)
    for env in cut, wrapped:
        for _ in env.agent_iter():
            env.step(None)
        assert not env.agents


def test_arrays_that_are_kept_are_never_written_again():
    env, rng, kept = loa.VectorEnv(256), np.random.default_rng(0), []
    masks = env.reset()[1]
    for step in range(30):
        observations, masks, _, _ = env.step(random_actions(masks, rng))
        if step % 3 == 0:
            parts = (observations[1:].T[0], memoryview(masks))
            kept += [(part, np.array(part)) for part in parts]
    assert all((np.asarray(part) == copy).all() for part, copy in kept)
