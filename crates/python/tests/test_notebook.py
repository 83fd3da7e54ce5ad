"""The package in a real Jupyter kernel."""

import importlib.util
import tempfile

import pytest
from jupyter_client import KernelManager


@pytest.fixture(scope="module")
def kernel():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        manager = KernelManager(transport="ipc", ip=f"{folder}/k")
        manager.start_kernel(cwd=folder)
        client = manager.client()
        client.start_channels()
        try:
            client.wait_for_ready(120)
            yield manager, client
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def run_cell(kernel, cell, on_output=lambda content: None):
    """The cell's text on stdout and stderr, its exception, and the forms of its value."""
    shown = {"text": "", "error": None, "data": {}}

    def note(message):
        content = message["content"]
        shown["text"] += content.get("text", "")
        shown["data"] |= content.get("data", {})
        if message["msg_type"] == "error":
            shown["error"] = f"{content['ename']}: {content['evalue']}"
        on_output(content)

    kernel[1].execute_interactive(cell, output_hook=note, timeout=300, stop_on_error=False)
    return shown


@pytest.mark.skipif(importlib.util.find_spec("ipywidgets"), reason="the bar is then a widget")
def test_progress_is_a_text_bar(kernel):
    cell = "import loa; r = loa.match(['greedy', 'random'], games=8, report=False, progress=%s)"
    shown = run_cell(kernel, cell % True)
    assert "/8 [" in shown["text"] and "Tqdm" not in shown["text"] and not shown["error"]
    assert "/8 [" not in run_cell(kernel, cell % False)["text"]


def test_a_cell_that_is_run_again_is_not_answered_in_silence(kernel):
    cell = """
import loa
def mine(game):
    return game.legal_moves()[%d]
r = loa.match([mine, "greedy"], games=2, report=False)
"""
    assert run_cell(kernel, cell % 0)["error"] is None
    for _ in range(2):
        assert "nothing new was played" in run_cell(kernel, cell % 0)["text"]
    assert "fresh=True" in run_cell(kernel, cell % -1)["error"]


def test_the_stop_button_leaves_the_kernel_working(kernel):
    def interrupt(content):
        if "/2 [" in content.get("text", "") and not sent:
            sent.append(kernel[0].interrupt_kernel())

    sent = []
    cell = "import loa; loa.match(['alphabeta:nodes=1000000000000', 'random'], games=2)"
    assert run_cell(kernel, cell, interrupt)["error"].startswith("KeyboardInterrupt")
    assert "<svg" in run_cell(kernel, "loa.Game()")["data"]["image/svg+xml"]


def test_a_run_shows_its_answer_and_its_chart(kernel):
    cell = "import loa; loa.match(['greedy', 'random'], games=20, report=False, out='shown')"
    shown = run_cell(kernel, cell)["data"]["text/html"]
    assert "“greedy”" in shown and "<svg" in shown
