import dataclasses
import json

import loa
import pytest


def test_a_solution_is_the_commands(command):
    solution = loa.solve(loa.Game("4x4"), threads=1, threats=False, out="py")
    line = "solve --layout 4x4 --threads 1 --set threats=false --json --out cli"
    expected = json.loads(command(line)) | {"seconds": solution.seconds}
    assert {"position": 1, **dataclasses.asdict(solution)} == expected
    assert solution.value == "win"
    command("verify py")


def test_a_limit_leaves_it_unknown():
    solution = loa.solve(loa.Game(), nodes=100)
    assert (solution.value, solution.move) == ("unknown", None) and solution.reason
    with pytest.raises(ValueError, match='did you mean "threats"'):
        loa.solve(loa.Game(), threat=False)
