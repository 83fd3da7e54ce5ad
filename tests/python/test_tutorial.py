"""The tutorial's files and commands, with fewer games."""

import re
import shlex
import subprocess
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs" / "tutorial.md"


def smaller(text):
    return re.sub(r"(games = |--games |pairs = )\d+", r"\g<1>4", text)


def test_the_tutorial_runs(loa, tmp_path):
    commands = []
    for language, block in re.findall(
        r"^```(\w+)\n(.*?)^```", PAGE.read_text(), re.DOTALL | re.MULTILINE
    ):
        if language == "toml":
            name = block.splitlines()[0].removeprefix("# ")
            (tmp_path / name).write_text(smaller(block))
        for line in block.splitlines() if language == "sh" else []:
            _, command, *arguments = shlex.split(smaller(line))
            commands.append(command)
            if command != "board":
                subprocess.run([loa, command, *arguments], cwd=tmp_path, check=True)
                continue
            serving = [loa, command, *arguments, "--no-open", "--port", "0"]
            with subprocess.Popen(serving, cwd=tmp_path, stdout=subprocess.PIPE) as server:
                address = server.stdout.readline()
                server.terminate()
            assert b"http://" in address

    assert {"match", "tune", "run", "board", "report", "reproduce"} <= set(commands)
    paper = tmp_path / "results" / "study" / "paper"
    assert "fading" in (paper / "matched.tex").read_text()
    assert (paper / "matched.pdf").is_file()
