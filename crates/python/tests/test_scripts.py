"""`script:` agents, under the wheel's command and in calls."""

import json
import subprocess
import sys
from pathlib import Path

import loa
import pytest
from support import evaluate, sampler

SCRIPT = f"""
import sys
sys.path.append({str(Path(__file__).parent)!r})
import loa
from support import evaluate, sampler

open("was-run", "w").close()
print("loaded")
net = loa.Mcts(evaluate, nodes=7)
tuned = loa.Player(sampler, nodes=2, width=3)

def broken(game):
    return 1 / 0

def typed(game, turn):
    assert turn.params == dict(a=1, b=0.5, c=True, d="word") and type(turn.params["a"]) is int
    return game.legal_moves()[0]

if __name__ == "__main__":
    raise SystemExit("it is no script to run")
"""
MINE = "script:file=mine.py,object="


@pytest.fixture(autouse=True)
def script(scratch):
    Path("mine.py").write_text(SCRIPT)


def test_a_script_plays_as_the_same_function_does_in_python(command):
    command(
        f"match {MINE}sampler,nodes=[1,2],width=4,name=s greedy --games 2 --layout 5x5 --out cli"
    )
    player = loa.Player(sampler, name="s", nodes=[1, 2], width=4)
    run = loa.match([player, "greedy"], games=2, layout="5x5", report=False)
    assert run.games.equals(loa.load("cli").games) and Path("cli/charts/scaling.svg").exists()
    command(f"match {MINE}typed,a=1,b=0.5,c=true,d=word random --games 2 --layout 4x4")


def test_an_object_keeps_its_settings_under_those_that_are_given():
    game = loa.Game("5x5")
    assert loa.Agent(MINE + "net").choose(game) == loa.Mcts(evaluate, nodes=7).choose(game)
    wider = loa.Agent(MINE + "net", nodes=30, exploration=3)
    assert wider.choose(game) == loa.Mcts(evaluate, nodes=30, exploration=3).choose(game)
    assert loa.Agent(MINE + "tuned").choose(game).nodes == 6
    assert loa.Agent(MINE + "tuned,width=5").choose(game).nodes == 10


def test_a_folder_knows_the_script_and_runs_it_only_on_request(command):
    Path("study").mkdir()
    Path("mine.py").rename("study/mine.py")
    Path("study/e.toml").write_text(
        'games = 2\nlayout = "5x5"\n'
        'agents = ["greedy", { kind = "script", file = "mine.py", object = "tuned" }]'
    )
    command("run study/e.toml --out a")
    command("run study/e.toml --out b --seed 1")
    Path("study/mine.py").rename("mine.py")
    Path("was-run").unlink()
    command("report a")
    command("report a b --out both")
    assert "legal" in command("reproduce a") and len(loa.load("a").games) == 2
    assert not Path("was-run").exists()
    assert "all 2 games are identical" in command("reproduce a --allow-external")
    Path("study/mine.py").write_text(SCRIPT + "# changed")
    assert "mine.py: " in command("run study/e.toml --out a", status=2)


def test_other_commands_take_a_script(command):
    analysis = json.loads(command(f"analyze --layout 4x4 --agent {MINE}net --json"))
    assert analysis["position"]["moves"][0]["score"]["win_in"] == 3
    engine = subprocess.run(
        [sys.executable, "-m", "loa", "ugi", MINE + "tuned"],
        input="position startpos\ngo nodes 1\n",
        capture_output=True,
        text=True,
        check=True,
    )
    assert "bestmove" in engine.stdout and "loaded" not in engine.stdout
    env = loa.VectorEnv(4, layout="5x5", opponent=MINE + "tuned")
    env.step(env.reset()[1].argmax(1))
    assert all(len(game.moves) in (2, 3) for game in env.games())


def test_a_scripts_search_is_batched_in_a_call():
    Path("count.py").write_text(
        SCRIPT + "def counted(*batch):\n    print(len(batch[0]), file=open('rows', 'a'))\n"
        "    return evaluate(*batch)\nbatched = loa.Mcts(counted, nodes=2, batch=5)"
    )
    agent = "script:file=count.py,object=batched"
    loa.selfplay(agent, games=10, layout="5x5", threads=1, report=False)
    assert max(map(int, Path("rows").read_text().split())) == 5


@pytest.mark.parametrize(
    ("agent", "status", "cause"),
    [
        ("script:file=none.py,object=a", 2, "there is no file"),
        ("script:file=mine.py", 2, "object is required"),
        (MINE + "nte", 2, "no function or agent named 'nte'; it has evaluate, sampler, net"),
        (MINE + "net,nodse=3", 2, 'did you mean "nodes"'),
        ("script:file=bad.py,object=a", 2, "SyntaxError"),
        (MINE + "broken", 1, "in broken\n    return 1 / 0"),
    ],
)
def test_the_command_says_what_is_wrong(command, agent, status, cause):
    Path("bad.py").write_text("def a(:")
    message = command(f"match {agent} random --games 2", status=status)
    assert cause in message and "_scripts.py" not in message


def test_a_call_raises_the_scripts_own_exception():
    with pytest.raises(ZeroDivisionError):
        loa.match([MINE + "broken", "random"])
