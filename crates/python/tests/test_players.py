"""The user's functions as agents."""

import functools
import warnings
from pathlib import Path

import loa
import pytest
from support import first_move, python, sampler, search

QUICK = {"games": 4, "layout": "5x5", "report": False}


def test_a_function_gets_its_limits_its_keywords_and_a_generator():
    turns = []

    def mine(game, turn):
        turns.append(turn)
        return turn.rng.choice(game.legal_actions())

    keywords = {"C": 0.7, "shape": (1, "a"), "label": "007", "prior": None, "games": 3}
    player = loa.Player(mine, nodes=[100, 400], movetime=50, **keywords)
    run = loa.match(["random", player], gauntlet=True, **QUICK)
    assert set(run.standings["agent"]) == {"random", "mine:nodes=100", "mine:nodes=400"}
    assert {(turn.nodes, turn.movetime, turn.depth) for turn in turns} == {
        (100, 50, None),
        (400, 50, None),
    }
    assert all(turn.params == keywords for turn in turns)
    assert len({id(turn) for turn in turns}) == 8


def test_only_a_parameter_named_turn_gets_one():
    def with_default(game, width=3):
        return game.legal_moves()[width]

    game = loa.Game()
    assert loa.Player(with_default)(game) == game.legal_moves()[3]
    assert loa.Player(lambda turn: first_move(turn))(game) == game.legal_moves()[0]
    for function in (
        lambda game, turn, /: game.legal_moves()[turn.depth],
        lambda game, width=0, *, turn: game.legal_moves()[turn.depth],
    ):
        assert loa.Player(function, depth=2)(game) == game.legal_moves()[2]
    with pytest.warns(UserWarning, match="never told its nodes"):
        loa.Player(with_default, nodes=5)


def test_a_keyword_reaches_the_parameter_of_its_name():
    def nth(game, width=3, *, depth=0):
        seen.add((width, depth))
        return first_move(game)

    seen = set()
    player = loa.Player(nth, width=[1, 9], depth=2)
    loa.match([player], games=2, layout="4x4", plies=0, report=False)
    assert seen == {(1, 2), (9, 2)}
    with pytest.raises(TypeError, match="loa.Player"):
        loa.Agent(nth)


def test_the_seed_decides_the_games_on_any_threads():
    def games(seed, threads):
        player = loa.Player(sampler, nodes=1)
        out = f"{seed}-{threads}"
        return loa.match(
            [player, "greedy"], seed=seed, plies=0, threads=threads, out=out, **QUICK
        ).games

    assert games(1, 1).equals(games(1, 3))
    assert games(2, 1)["moves"].nunique() > 2
    assert not loa.load("1-1").games["moves"].equals(loa.load("2-1").games["moves"])


def test_sweeps_reach_the_tables_and_charts():
    player = loa.Player(sampler, nodes=[1, 4], width=[2, 8])
    run = loa.match([player], games=4, layout="5x5", record_moves=True)
    assert len(run.standings) == 4 and "sampler:nodes=4,width=8" in set(run.standings["agent"])
    charts = {chart.stem for chart in (run.path / "charts").iterdir()}
    assert "scaling" in charts and "width" in (run.path / "charts/sweep.svg").read_text()
    assert run.moves["score"].between(0, 1).all() and run.moves["nodes"].max() == 32
    assert run.timings["nodes"].sum() == run.moves["nodes"].sum()
    with pytest.raises(ValueError, match="a sweep is several agents"):
        player(loa.Game())


def test_swept_values_come_back_as_they_were_given():
    values, seen = [1, 0.5, None, (2, 3), "a,b"], []

    def mine(game, turn):
        seen.append(turn.params["x"])
        return first_move(game)

    loa.match(["random", loa.Player(mine, x=values)], gauntlet=True, threads=1, **QUICK)
    assert list(dict.fromkeys(seen)) == values


def test_a_choice_is_checked_and_kept():
    game = loa.Game()
    given = loa.Choice(
        8, score=0.6, nodes=100, line=["b1-b3", "h2-f2"], visits={"b1-b3": 7, "c1-c3": 0}
    )
    choice = loa.Player(lambda game: given).choose(game)
    assert (choice.move, choice.action, choice.score, choice.nodes) == ("b1-b3", 8, 0.6, 100)
    assert (choice.line, choice.visits) == (["b1-b3", "h2-f2"], {8: 7})
    ours = loa.Agent("mcts", nodes=50).choose(game)
    assert loa.Player(lambda game: ours).choose(game) == ours


def test_a_function_may_pass_on_another_agents_choice():
    def relay(game):
        return loa.Agent("alphabeta:depth=2").choose(game)

    moves = loa.selfplay(relay, record_moves=True, **QUICK).moves
    assert set(moves["depth"]) <= {1, 2} and moves["win_in"].notna().any()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: loa.Choice("b1-b3", score=35), ValueError, "score must be from 0 to 1"),
        (lambda: loa.Choice("b1-b3", score=float("nan")), ValueError, "score must be"),
        (lambda: loa.Choice("b1-b3", nodes=1.5), TypeError, "nodes must be a whole number"),
        (lambda: loa.Choice(None), TypeError, "a move is text"),
        (lambda: answer(loa.Choice("b1-b4")), ValueError, 'mine, in .*"b1-b4" is illegal'),
        (lambda: answer(loa.Choice("b1-b3", line=["c1-c3"])), ValueError, "must start with"),
        (lambda: answer(loa.Choice(8, line=[8, 8])), ValueError, "its line: action 8"),
        (lambda: answer(loa.Choice(8, visits={8: 1, "b1-b3": 2})), ValueError, "given twice"),
        (lambda: loa.Player(sampler, nodes=0), ValueError, "nodes must be a whole number"),
        (lambda: loa.Player(sampler, c=[]), ValueError, "the list is empty"),
        (lambda: loa.Player(sampler, net=object()), TypeError, "cannot record a"),
        (lambda: loa.Player(sampler, c=1, C=2), ValueError, "given twice"),
    ],
)
def test_what_is_wrong_is_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def answer(choice):
    return loa.Player(lambda game: choice, name="mine").choose(loa.Game())


def define(source):
    """As a notebook's cell does, with no file behind it."""
    names = {"__name__": "cell", "functools": functools}
    exec(source, names)  # noqa: S102
    return names["mine"]


CELL = """
def pick(moves, place):
    return moves[place]

class Policy:
    def __call__(self, game, place=0):
        return pick(game.legal_moves(), place)

def function(game, place=0):
    return pick(game.legal_moves(), place)

mine = {}
"""


@pytest.mark.parametrize(
    ("agent", "old", "new"),
    [
        ("function", "moves[place]", "moves[place - 1]"),
        ("function", "(game, place=0)", "(game, place=-1)"),
        ("Policy()", "moves[place]", "moves[~place]"),
        ("Policy().__call__", "game, place=0", "game, place=-1"),
        ("functools.partial(function, place=0)", "function, place=0", "function, place=-1"),
    ],
)
def test_a_redefined_function_does_not_get_its_predecessors_results(agent, old, new):
    cell = CELL.format(agent)
    loa.match([define(cell), "greedy"], **QUICK)
    with pytest.warns(UserWarning, match="nothing new was played") as caught:
        loa.match([define("# A comment.\n\n" + cell), "greedy"], **QUICK)
    assert caught[0].filename == __file__
    with pytest.raises(ValueError, match=r"its code under Python.*\nPass fresh=True"):
        loa.match([define(cell.replace(old, new)), "greedy"], **QUICK)


def test_a_version_vouches_for_changed_code_with_a_warning():
    def play(function, games):
        player = loa.Player(function, name="mine", version="1")
        return loa.match([player, "greedy"], **{**QUICK, "games": games})

    play(first_move, 2)
    with pytest.warns(UserWarning) as caught:
        assert len(play(lambda game: game.legal_moves()[-1], 4).games) == 4
    assert any("the code of mine has changed" in str(it.message) for it in caught)


def test_the_same_code_resumes_in_another_process(monkeypatch):
    script = """
        import loa, sys
        def mine(game):
            return [move for move in game.legal_moves() if move not in {"a", "b", "c"}][0]
        print(len(loa.match([mine, "greedy"], games=%d, layout="4x4", report=False).games))
    """
    for games in (2, 4):
        monkeypatch.setenv("PYTHONHASHSEED", str(games))
        assert int(python(script % games)) == games


def test_only_the_users_code_is_warned_of_when_nothing_is_played():
    for agent, count in ("random", 0), (search(), 1):
        for _ in range(2):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                loa.match([agent, "greedy"], **QUICK)
        assert sum("nothing new" in str(it.message) for it in caught) == count


def test_without_a_report_there_are_only_tables():
    run = loa.match([first_move, "greedy"], out="quiet", **QUICK)
    files = {path.name for path in Path("quiet").iterdir()}
    assert {"games.csv", "standings.csv"} <= files and not files & {"charts", "report.html"}
    assert len(run.standings) == 2


def test_a_folder_is_played_again_with_the_users_own_agents():
    agents = [loa.Player(sampler, nodes=[1, 2], width=4), search(nodes=5, noise=0.5)]
    run = loa.match([*agents, "greedy"], record_moves=True, **QUICK)
    again = loa.reproduce(run.path, agents=agents, threads=3)
    assert again.is_complete and "all 24 games are identical" in again.verdict
    with pytest.warns(UserWarning, match="mine plays by code that the folder does not hold"):
        again = loa.reproduce(run.path, agents=agents[:1])
    assert not again.is_complete and "12 games are identical" in again.verdict
    other = loa.Player(lambda game, turn: first_move(game), name="sampler", nodes=[1, 2], width=4)
    with (
        pytest.raises(RuntimeError, match=r"game \d+.* differs: ply \d+ is recorded as"),
        pytest.warns(UserWarning, match="its code"),
    ):
        loa.reproduce(run.path, agents=[other, agents[1]])
    with pytest.raises(ValueError, match='no agent named "first_move"'):
        loa.reproduce(run.path, agents=[first_move])
