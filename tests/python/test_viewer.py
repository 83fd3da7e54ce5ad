"""The game viewer of report.html, in headless Chromium. Set SCREENSHOTS to a folder to see it."""

import csv
import os
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

MARKUP = "</script><img src=x onerror=alert(1)> & a very long name, as researchers write them"
EXPERIMENT = f"""
name = "viewer"
seed = 3
games = 4
agents = [
    {{ name = "greedy", kind = "greedy" }},
    {{ name = "ab-2", kind = "alphabeta", depth = 2 }},
    {{ name = "{MARKUP}", kind = "alphabeta", depth = 1 }},
]
"""
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


@pytest.fixture(scope="module")
def run(loa, tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    (folder / "viewer.toml").write_text(EXPERIMENT)
    subprocess.run([loa, "run", "viewer.toml", "--out", "run"], cwd=folder, check=True)
    return folder / "run"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def visit(browser):
    """Opens a file, and at the end of the test requires that it loaded nothing and had no error."""
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    opened, requests, errors = [], [], []

    def open_page(path):
        page = context.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        opened.append(path.as_uri())
        page.goto(path.as_uri())
        page.locator("#viewer-board").scroll_into_view_if_needed()
        return page

    yield open_page
    context.close()
    assert [url for url in requests if not url.startswith("data:")] == opened
    assert errors == []


def rows(run):
    with (run / "games.csv").open() as file:
        return list(csv.DictReader(file))


def fens(loa, moves, start="startpos"):
    """loa's own FEN before each move and after the last."""
    script = f"position {start}\nquery fen\n" + "".join(f"moves {m}\nquery fen\n" for m in moves)
    output = subprocess.check_output([loa, "ugi", "random"], input=script, text=True)
    return [line.removeprefix("response ") for line in output.splitlines()]


def test_every_game_can_be_picked_and_ends_as_recorded(loa, run, visit):
    page, unseen = visit(run / "report.html"), {row["game"]: row for row in rows(run)}
    for pairing in range(3):
        page.select_option("#viewer-pairing", index=pairing)
        for index, label in enumerate(page.locator("#viewer-game option").all_text_contents()):
            row = unseen.pop(label.removeprefix("Game ").split(".")[0])
            page.select_option("#viewer-game", index=index)
            expect(page.locator("#viewer-board .winning")).to_have_count(0)
            page.click("#viewer-last")
            expect(page.locator("#viewer-black")).to_have_text(row["black"])
            expect(page.locator("#viewer-fen")).to_have_value(fens(loa, row["moves"].split())[-1])
            winners = page.locator(f"#viewer-board circle.{row['winner']}").count()
            expect(page.locator("#viewer-board .winning")).to_have_count(winners)
    assert not unseen


def test_keys_step_through_a_game_and_mark_moves_and_captures(loa, run, visit):
    page, moves = visit(run / "report.html"), rows(run)[0]["moves"].split()
    assert any("x" in move for move in moves)
    positions = fens(loa, moves)
    for move, fen in zip(moves, positions[1:], strict=True):
        page.keyboard.press("ArrowRight")
        assert page.input_value("#viewer-fen") == fen
        assert page.locator("#viewer-board .last-square").count() == 2
        assert page.locator("#viewer-board .capture").count() == ("x" in move)
    page.focus("#viewer-board")
    for key, ply in [("ArrowRight", -1), ("ArrowLeft", -2), ("Home", 0), ("End", -1)]:
        page.keyboard.press(key)
        assert page.input_value("#viewer-fen") == positions[ply]


def test_buttons_step_and_copy_the_fen(loa, run, visit):
    page, positions = visit(run / "report.html"), fens(loa, rows(run)[0]["moves"].split())
    for button, ply in [("next", 1), ("last", -1), ("first", 0), ("moves button >> nth=4", 5)]:
        page.click(f"#viewer-{button}")
        assert page.input_value("#viewer-fen") == positions[ply]
    page.click("#viewer-back")
    page.click("#viewer-copy")
    expect(page.locator("#viewer-copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == positions[4]


@pytest.mark.parametrize("width", [1280, 360])
def test_the_viewer_fits_the_screen(run, visit, width):
    page = visit(run / "report.html")
    page.set_viewport_size({"width": width, "height": 800})
    page.select_option("#viewer-pairing", index=1)
    page.click("#viewer-last")
    if folder := os.environ.get("SCREENSHOTS"):
        page.locator("#viewer").screenshot(path=f"{folder}/viewer-{width}.png")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#viewer-board").bounding_box()["width"] >= 280
