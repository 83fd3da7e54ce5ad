"""Loading every kind of folder, and writing reports."""

import pickle
import xml.etree.ElementTree as ET
from pathlib import Path

import loa
import pandas as pd
import pytest
from support import first_move, sampler

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
QUICK = {"games": 4, "layout": "5x5", "report": False}


def test_a_report_is_written_when_it_is_asked_for(command):
    run = loa.match([first_move, "greedy"], out="r", **QUICK)
    assert run.report(paper=True, outline=True) == Path("r/report.html").absolute()
    command("report r --out cli --paper --outline")
    for file in ("standings.csv", "charts/ratings.svg", "paper/ratings.pdf"):
        assert Path("r", file).read_bytes() == Path("cli", file).read_bytes()
    other = loa.match(["random", "greedy"], **QUICK)
    with pytest.raises(ValueError, match="another run's folder"):
        other.report("r")
    with pytest.raises(ValueError, match="from 2 to 20"):
        other.report(paper=True, width=100)


def test_runs_are_rated_together(command):
    first = loa.match([first_move, "greedy"], out="a", **QUICK)
    loa.match([first_move, "random"], out="b", **QUICK)
    joint = loa.load([first, "b"], anchor="random")
    command("report a b --anchor random --out cli")
    joint.report("py")
    assert Path("py/standings.csv").read_bytes() == Path("cli/standings.csv").read_bytes()
    assert list(joint.standings["agent"]) == list(pd.read_csv("cli/standings.csv")["agent"])
    impostor = loa.Player(lambda game: game.legal_moves()[-1], name="first_move")
    with pytest.raises(ValueError, match="is not the same"):
        loa.load([first, loa.match([impostor, "random"], out="c", **QUICK)])


def test_lists_of_layouts_and_rules_give_a_comparison():
    agents = [first_move, "greedy"]
    alone = loa.match(agents, **QUICK)
    comparison = loa.match(agents, **QUICK | {"layout": ["5x5", "6x6"]})
    assert list(comparison.runs) == list(comparison.variants["layout"]) == ["5x5", "6x6"]
    assert comparison.runs["5x5"].games.equals(alone.games) and len(comparison.differences)
    assert loa.reproduce(comparison, [first_move]).verdict.count("all 4 games are identical") == 2
    assert pickle.loads(pickle.dumps(comparison)).answer == loa.load(comparison.path).answer
    comparison.report()
    assert (comparison.path / "6x6/report.html").exists()


def test_matched_agents_meet_at_equal_limits():
    agents = [loa.Player(sampler, nodes=[1, 2], width=3), "mcts:nodes=[1,2]"]
    run = loa.match(agents, matched=True, **QUICK)
    assert len(run.games) == 8 and len(run.matched)
    assert loa.match(["greedy", "random"], **QUICK).matched.empty


def test_solves_and_problem_sets_load(command):
    solution = loa.solve(loa.Game("4x4"), out="s")
    assert list(loa.load("s").solutions["value"]) == [solution.value]
    board, turn = solution.fen.split()[:2]
    Path("p.epd").write_text(f'{board} {turn} - - bm {solution.move}; id "007";\n')
    command("problems p.epd greedy random --out p")
    problems = loa.load("p")
    assert isinstance(problems, loa.Problems) and set(problems.answers["problem"]) == {"007"}
    assert len(problems.standings) and loa.reproduce("p").is_complete
    assert loa.reproduce("s").verdict == "1 proof verified"
    assert "<svg" in problems._repr_html_()


def test_a_notebook_gets_the_answer_with_names_as_text():
    run = loa.match([loa.Agent("greedy", name="<i>&"), "random"], **QUICK)
    shown = ET.fromstring(f"<div>{run._repr_html_()}</div>")
    assert "<i>&" in run.answer and run.answer.split("\n")[0] in "".join(shown.itertext())
    assert shown.find(".//{http://www.w3.org/2000/svg}svg") is not None


def test_a_table_is_drawn_as_a_chart():
    table = pd.DataFrame({"step": [1, 2, 1, 2], "score": [0.1, 0.5, 0.2, 0.9], "foe": list("aabb")})
    plain = loa.LineChart(table, "step", "score", by="foe", title="Mine", percent=True)
    assert {"Mine", "step", "a", "b"} <= {
        text.strip() for text in ET.fromstring(plain.svg()).itertext()
    }
    table = table.assign(score_low=table["score"] - 0.1, score_high=[0.2, 0.6, 0.3, None])
    barred = loa.LineChart(table, "step", "score", by="foe", title="Mine", percent=True)
    assert len(barred.svg()) > len(plain.svg())
    barred.save("c.png")
    assert Path("c.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="no column 'elo'"):
        loa.LineChart(table, "step", "elo")
