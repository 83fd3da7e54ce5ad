"""Our search over the user's evaluator."""

import sys
import threading
import time

import loa
import numpy as np
import pytest
from support import evaluate, flat, python, search

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def counting(sizes, function=evaluate):
    def counted(observations, masks):
        sizes.append(len(masks))
        return function(observations, masks)

    return counted


def test_games_depend_on_neither_the_batch_nor_the_threads():
    files = set()
    for batch, threads in [(1, 1), (7, 3), (64, 1)]:
        sizes = []

        def counted(observations, masks, sizes=sizes):
            assert threading.current_thread() is threading.main_thread()
            sizes.append(len(masks))
            return evaluate(observations, masks)

        agent = search(counted, batch=batch, noise=0.25, temperature=1)
        data = loa.selfplay(
            agent, games=70, layout="6x6", threads=threads, out=f"{batch}", report=False
        )
        files.add(
            (
                (data.path / "games.csv").read_bytes(),
                (data.path / "positions/00000.npz").read_bytes(),
            )
        )
        assert max(sizes) == batch
    assert len(files) == 1


def test_a_slow_pair_holds_no_thread_up_for_ever():
    # Random agents never wait, so one lane fills the window of results behind the other's search.
    agents = [search(batch=2, nodes=2), *["random"] * 30]
    assert len(loa.match(agents, games=2, layout="4x4", threads=1).games) == 31 * 30


@pytest.mark.parametrize("keys", [{"policy": False}, {"policy": True}, {"leaves": 4}])
def test_a_call_never_has_more_rows_than_the_batch(keys):
    games = []
    for batch in (3, 20):
        sizes = []
        agent = search(counting(sizes), batch=batch, nodes=5, **keys)
        data = loa.selfplay(agent, games=40, layout="5x5", threads=1, out=f"{batch}", report=False)
        games.append(data.games)
        assert max(sizes) == batch
    assert games[0].equals(games[1])


def test_a_book_may_mix_boards():
    with open("book.txt", "w") as book:
        book.write(f"{loa.Game('5x5').fen}\n{loa.Game('6x6').fen}\n")
    sizes = set()

    def noting(observations, masks):
        sizes.add(observations.shape[-1])
        return evaluate(observations, masks)

    loa.match([search(noting), "random"], games=4, book="book.txt", threads=1, report=False)
    assert sizes == {5, 6}


def test_the_search_goes_on_while_a_batch_is_evaluated():
    """Eight games and calls of four rows: the second call holds the other four games' first boards."""
    calls = []

    def noting(observations, masks):
        calls.append(observations.copy())
        return evaluate(observations, masks)

    data = loa.selfplay(search(noting, batch=4), games=8, threads=1, report=False)
    openings = [loa.Game(moves=data.game(number).moves[:8]).observation() for number in range(8)]
    assert np.array_equal(np.concatenate(calls[:2]), openings)


def test_each_game_is_charged_its_share_of_a_call():
    def slow(observations, masks):
        time.sleep(0.002)
        return flat(observations, masks)

    for threads in (1, 4):
        start = time.perf_counter()
        data = loa.selfplay(
            search(slow, nodes=4, batch=16),
            games=64,
            rules="standard:max_plies=14",
            threads=threads,
            out=f"{threads}",
            report=False,
        )
        # Shares cannot add up to more than the time of the workers and of this thread.
        assert 0.002 < data.timings["seconds"].sum() < (threads + 1) * (time.perf_counter() - start)


def test_a_search_by_the_clock_has_the_only_game_in_hand():
    sizes = []
    agents = [
        search(counting(sizes), name="timed", nodes=10**6, movetime=2),
        search(counting(sizes)),
    ]
    loa.match(agents, games=6, rules="standard:max_plies=8", threads=2, report=False)
    assert set(sizes) == {1}


def test_a_checkpoints_step_is_swept_and_searches_share_their_batches():
    calls = []

    def checkpoint(observations, masks, step):
        calls.append((step, len(masks)))
        return (flat if step == 0 else evaluate)(observations, masks)

    agent = search(checkpoint, step=[0, 1000], nodes=[4, 8])
    run = loa.match(["random", agent], games=2, layout="5x5", gauntlet=True, threads=1)
    assert "mine:nodes=8,step=1000" in set(run.standings["agent"])
    assert {(0, 2), (1000, 2)} <= set(calls) and max(rows for _, rows in calls) == 2
    assert "step" in (run.path / "charts/sweep.svg").read_text()


def test_a_choice_has_the_tree():
    game = loa.Game("6x6")
    choice = search(nodes=200).choose(game, tree=2)
    children, tree = choice.children, choice.tree
    assert list(children.columns) == ["move", "visits", "q", "prior"]
    assert sorted(children["move"]) == sorted(game.legal_moves())
    assert children["move"][0] == choice.move and children["prior"].sum() == pytest.approx(1)
    visited = children[children["visits"] > 0]
    assert (
        dict(zip(map(game.to_action, visited["move"]), visited["visits"], strict=True))
        == choice.visits
    )
    replies = tree[tree["path"].str.startswith(choice.move + " ")]
    assert set(tree["depth"]) == {1, 2} and replies["visits"].sum() == children["visits"][0] - 1
    assert loa.Agent("greedy").choose(game).children.empty


def test_one_search_fills_a_batch_with_its_own_leaves():
    sizes = []
    choice = search(counting(sizes), nodes=800, leaves=32).choose(loa.Game())
    assert choice.nodes == 800 and max(sizes) == 32 and np.mean(sizes) >= 24


def test_presets_and_formulas_work_over_an_evaluator():
    game = loa.Game("6x6")
    assert search(preset="textbook").choose(game).nodes == 20
    assert sum(search(preset="gumbel").choose(game).policy.values()) == pytest.approx(1)
    agent = search(nodes=4, select="q + c * prior * sqrt(parent_n) / (1 + n)", const={"c": [1, 2]})
    for games in (2, 4):
        run = loa.match([agent], games=games, layout="5x5", report=False)
    assert set(run.standings["agent"]) == {"mine:const.c=1", "mine:const.c=2"}
    assert loa.reproduce(run, [agent]).is_complete


def test_answers_are_taken_as_frameworks_give_them():
    def as_column(observations, masks):
        values, logits = evaluate(observations, masks)
        return values[:, None], logits.astype(np.float64)

    assert search(as_column).choose(loa.Game()) == search().choose(loa.Game())


def test_bfloat16_tensors_with_gradients_are_taken():
    torch = pytest.importorskip("torch")

    def tensors(observations, masks):
        return [torch.tensor(x, requires_grad=True).bfloat16() for x in flat(observations, masks)]

    assert search(tensors).choose(loa.Game()) == search(flat).choose(loa.Game())


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        (lambda v, p: v, TypeError, r"must return \(values, logits\)"),
        (
            lambda v, p: (p[:, :2], p),
            ValueError,
            r"values must have the shape \[\d+\], not \[\d+, 2\]",
        ),
        (lambda v, p: (v, p[:, :512]), ValueError, "logits must have the shape"),
        (lambda v, p: (v, p.astype(int)), TypeError, "logits must be floats, not int64"),
        (lambda v, p: (v * np.nan, p), ValueError, "value in row 0 is nan"),
        (lambda v, p: (v - 2, p), ValueError, "must be from 0 to 1"),
        (lambda v, p: (v, p + np.nan), ValueError, r"logit in row 0 of legal action \d+ is nan"),
    ],
)
def test_a_bad_evaluation_says_what_is_wrong(answer, error, cause):
    with pytest.raises(error, match=cause):
        loa.match([search(lambda *batch: answer(*evaluate(*batch))), "random"], games=20)


def test_illegal_logits_are_not_read_and_an_agent_cannot_wait_for_itself():
    def masked(observations, masks):
        values, logits = evaluate(observations, masks)
        return values, np.asfortranarray(np.where(masks, logits, np.nan))

    assert search(masked).choose(loa.Game()).visits == search().choose(loa.Game()).visits
    agent = search(lambda *batch: agent(loa.Game()))
    with pytest.raises(RuntimeError, match="already choosing"):
        agent(loa.Game())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit")
@pytest.mark.parametrize(
    ("limit", "batch", "threads", "games"), [(2 << 30, 128, 4, 512), (None, 4096, 16, 40_000)]
)
def test_stacks_leave_room_for_the_rest(limit, batch, threads, games):
    script = f"""
        import os, resource
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        if {limit}:
            resource.setrlimit(resource.RLIMIT_AS, ({limit}, {limit}))
        import loa
        from support import flat
        agent = loa.Mcts(flat, nodes=2, batch={batch})
        rules = "standard:max_plies=9"
        print(len(loa.selfplay(agent, games={games}, threads={threads}, rules=rules, report=False).games))
    """
    assert int(python(script)) == games
