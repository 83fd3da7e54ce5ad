"""report.html and its game viewer, in headless Chromium. Set SCREENSHOTS to a folder to see it."""

import csv
import os
import re
import shutil
import struct
import subprocess
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

MARKUP = "</script><img src=x onerror=alert(1)> & a very long name, as researchers write them"
EXPERIMENT = f"""
name = "viewer"
seed = 3
games = 4
record_moves = true
agents = [
    {{ name = "greedy", kind = "greedy" }},
    {{ name = "ab-2", kind = "alphabeta", depth = 2 }},
    {{ name = "{MARKUP}", kind = "alphabeta", depth = 1 }},
]
"""


@pytest.fixture(scope="module")
def run(loa, tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    (folder / "viewer.toml").write_text(EXPERIMENT)
    subprocess.run([loa, "run", "viewer.toml", "--out", "run"], cwd=folder, check=True)
    return folder / "run"


@pytest.fixture
def visit(browser):
    """Opens a file, and at the end of the test requires that it loaded nothing and had no error."""
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    opened, requests, errors = [], [], []

    def open_page(path, address=""):
        page = context.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        opened.append(path.as_uri())
        page.goto(path.as_uri() + address)
        page.evaluate("document.getElementById('viewer')?.scrollIntoView()")
        return page

    yield open_page
    context.close()
    assert {url.split("#")[0] for url in requests if not url.startswith("data:")} == set(opened)
    assert errors == []


def rows(run, name="games.csv"):
    with (run / name).open() as file:
        return list(csv.DictReader(file))


def fens(loa, moves, start="startpos"):
    """loa's own FEN before each move and after the last."""
    script = f"position {start}\nquery fen\n" + "".join(f"moves {m}\nquery fen\n" for m in moves)
    output = subprocess.check_output([loa, "ugi", "random"], input=script, text=True)
    return [line.removeprefix("response ") for line in output.splitlines()]


def test_every_game_can_be_picked_and_ends_as_recorded(loa, run, visit):
    page, unseen = visit(run / "report.html"), {row["game"]: row for row in rows(run)}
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


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (360, 640), (640, 360)])
def test_the_viewer_fits_the_screen(run, visit, width, height):
    page = visit(run / "report.html")
    page.set_viewport_size({"width": width, "height": height})
    page.select_option("#viewer-agent", MARKUP)
    page.click("#viewer-last")
    if folder := os.environ.get("SCREENSHOTS"):
        page.locator("#viewer").screenshot(path=f"{folder}/viewer-{width}.png")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    board, button = (page.locator(f"#viewer-{name}").bounding_box() for name in ["board", "last"])
    assert board["width"] >= 280
    assert button["y"] + button["height"] - board["y"] <= height


def match(loa, folder, *arguments):
    subprocess.run([loa, "match", *arguments, "--out", "match"], cwd=folder, check=True)
    return folder / "match"


def shown(page):
    """What the lists, the names and the board say."""
    names = ["agent", "opponent", "result", "game"]
    lists = [page.locator(f"#viewer-{name} option:checked") for name in names]
    texts = [part.text_content() for part in [*lists, page.locator("#viewer-black")]]
    return [*texts, page.input_value("#viewer-fen")]


def test_a_match_leads_with_the_whole_gap(loa, tmp_path, visit):
    run = match(loa, tmp_path, "greedy", "alphabeta:depth=2", "--games", "60")
    page, pairing = visit(run / "report.html"), rows(run, "pairings.csv")[0]
    elo, low, high = (round(float(pairing[key])) for key in ["elo", "elo_low", "elo_high"])
    expect(page.locator("h1 + p")).to_contain_text(
        f"“alphabeta:depth=2” is stronger than “greedy” by {elo} Elo (95% interval {low} to {high})"
    )
    expect(page.locator("td[data-heading=Elo]").first).to_have_text(f"+{elo}")


def test_a_decisive_pairing_is_no_tie_where_ratings_overlap(loa, tmp_path, visit):
    results = {("a", "b"): (260, 140), ("b", "zero"): (6, 4)}
    games = [
        f"{first},{second},{winner}" if game % 2 else f"{second},{first},{winner}"
        for (first, second), counts in results.items()
        for winner, count in zip([first, second], counts, strict=True)
        for game in range(count)
    ]
    (tmp_path / "club.csv").write_text("\n".join(["black,white,winner", *games, ""]))
    command = [loa, "report", "club.csv", "--out", "club", "--anchor", "zero"]
    subprocess.run(command, cwd=tmp_path, check=True)
    first, second, _ = rows(tmp_path / "club", "standings.csv")
    assert float(first["elo_low"]) < float(second["elo"])
    page = visit(tmp_path / "club" / "report.html")
    expect(page.locator("h1 + p")).to_contain_text("“a” is stronger than “b” by 108 Elo")
    expect(page.locator("td[data-heading=Verdict]")).to_have_text(["stronger", "undecided"])


def test_an_sprt_is_explained(loa, tmp_path, visit):
    page = visit(match(loa, tmp_path, "greedy", "random", "--sprt", "0,100") / "report.html")
    expect(page.locator("h1 + p")).to_contain_text("“greedy” passes the test")
    expect(page.get_by_text("“H1 accepted” means")).to_contain_text("very likely above 0")


def test_the_address_keeps_the_position(loa, run, visit):
    page = visit(run / "report.html")
    page.select_option("#viewer-agent", MARKUP)
    page.select_option("#viewer-opponent", "greedy")
    page.select_option("#viewer-game", index=1)
    page.click("#viewer-moves button >> nth=6")
    before = shown(page)
    number = re.search(r"#game=(\d+)&ply=7&", page.evaluate("location.href"))[1]
    assert before[-1] == fens(loa, rows(run)[int(number)]["moves"].split())[7]
    assert shown(visit(run / "report.html", f"#game={number}&ply=7"))[-2:] == before[-2:]
    page.reload()
    assert shown(page) == before
    page.goto("data:text/html,elsewhere")
    page.go_back()
    assert shown(page) == before
    page.evaluate("location.hash = 'game=999&ply=x'")
    expect(page.locator("#viewer-note")).to_contain_text("Game 999 is not in this page")


def test_the_address_keeps_the_position_after_a_link_to_a_section(run, visit):
    page = visit(run / "report.html", "#game=9&ply=15")
    before, section = shown(page), page.get_attribute("nav a >> nth=1", "href")
    page.click("nav a >> nth=1")
    page.wait_for_function("location.hash.includes('section=')")
    copy = page.context.new_page()
    copy.goto(page.evaluate("location.href"))
    assert shown(copy) == before
    expect(copy.locator(section)).to_be_in_viewport()

    page.click("#viewer-link")
    expect(page.locator("#viewer-link")).to_have_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == (run / "report.html").as_uri() + "#game=9&ply=15"


def test_a_link_leads_to_an_agents_games_or_a_pairings(run, visit):
    page = visit(run / "report.html")
    for names in [[MARKUP], ["greedy", MARKUP], ["ab-2", "greedy"]]:
        page.evaluate("scrollTo(0, 0)")
        link = urlencode(dict(zip(["agent", "opponent"], names, strict=False)))
        page.evaluate("link => location.hash = link", link)
        games = [row["game"] for row in rows(run) if {row["black"], row["white"]} >= set(names)]
        expect(page.locator("#viewer-game option")).to_contain_text([f"Game {n}." for n in games])
        expect(page.locator("#viewer-game option")).to_have_count(len(games))
        expect(page.locator("#viewer-board")).to_be_in_viewport()
    page.evaluate("location.hash = 'agent=greedy&opponent=nobody'")
    expect(page.locator("#viewer-note")).to_contain_text("no such game of greedy against nobody")


def test_a_long_list_of_games_comes_in_pages(loa, tmp_path, visit):
    (tmp_path / "games.txt").write_text("1. b1-b3 h4-f2 *\n\n" * 450)
    subprocess.run([loa, "replay", "games.txt", "--out", "games.html"], cwd=tmp_path, check=True)
    page = visit(tmp_path / "games.html", "#game=250")
    options = page.locator("#viewer-game option")
    expect(options).to_have_count(202)
    page.select_option("#viewer-game", label="Games 401 to 450…")
    expect(options).to_have_count(52)
    page.select_option("#viewer-game", label="Game 450. Unfinished")
    assert page.evaluate("location.hash") == "#game=450&ply=0"


def test_replay_opens_the_whole_game_at_a_ply(loa, run, visit, tmp_path):
    out, row = tmp_path / "game.html", rows(run)[1]
    subprocess.run([loa, "replay", run, "--game", "1", "--ply", "10", "--out", out], check=True)
    page, positions = visit(out), fens(loa, row["moves"].split())
    assert page.input_value("#viewer-fen") == positions[10]
    expect(page.locator("#viewer-scores")).to_be_visible()
    page.click("#viewer-last")
    assert page.input_value("#viewer-fen") == positions[-1]
    expect(page.locator("#viewer-status")).to_contain_text(f"{row['winner'].title()} wins")


def test_the_list_names_the_winner_and_filters_by_result(run, visit):
    page = visit(run / "report.html", "#agent=ab-2&opponent=greedy")
    pairing = [row for row in rows(run) if {row["black"], row["white"]} == {"greedy", "ab-2"}]
    options = page.locator("#viewer-game option")
    labels = [f"Game {r['game']}. {r[r['winner']]} ({r['winner'].title()}) wins" for r in pairing]
    expect(options).to_contain_text(labels)
    for key, is_kept in [
        ("win", lambda row: row[row["winner"]] == "ab-2"),
        ("white", lambda row: row["winner"] == "white"),
    ]:
        page.select_option("#viewer-result", key)
        page.reload()
        kept = [f"Game {row['game']}" for row in pairing if is_kept(row)]
        assert [label.split(".")[0] for label in options.all_text_contents()] == kept
    assert 0 < len(kept) < len(pairing)


def test_the_opening_is_marked_and_recorded_scores_are_plotted(loa, run, visit, tmp_path):
    page = visit(run / "report.html")
    expect(page.locator("#viewer-moves .opening")).to_have_count(int(rows(run)[0]["opening_plies"]))
    notes = [note for note in rows(run, "moves.csv") if note["game"] == "0" and note["score"]]
    assert {note["side"] for note in notes} == {"black", "white"}
    expect(page.locator("#viewer-plot circle")).to_have_count(len(notes))
    for note in notes[:4]:
        page.click(f"#viewer-moves button >> nth={note['ply']}")
        own = float(note["score"])
        printed = float(re.search(r"([\d.]+)%", page.text_content("#viewer-score"))[1])
        assert printed == pytest.approx(
            100 * (own if note["side"] == "black" else 1 - own), abs=0.1
        )
    unscored = match(loa, tmp_path, "greedy", "random", "--games", "2")
    expect(visit(unscored / "report.html").locator("#viewer-scores")).to_be_hidden()


@pytest.mark.parametrize("control", ["agent", "game", "fen"])
def test_keys_keep_stepping_after_a_pick_or_a_click(loa, run, visit, control):
    page = visit(run / "report.html")
    page.select_option("#viewer-game", index=1)
    page.focus(f"#viewer-{control}")
    lists, positions = shown(page)[:-1], fens(loa, rows(run)[1]["moves"].split())
    for key, ply in [("ArrowRight", 1), ("End", -1), ("ArrowLeft", -2), ("Home", 0)]:
        page.keyboard.press(key)
        assert shown(page) == [*lists, positions[ply]]


def test_every_chart_can_be_saved(run, visit, tmp_path):
    alone = shutil.copy(run / "report.html", tmp_path / "alone.html")
    page, saved = visit(alone), set()
    for button in page.locator(".chart button").all():
        with page.expect_download() as download:
            button.click()
        name, content = download.value.suggested_filename, download.value.path().read_bytes()
        original = (run / "charts" / name).read_bytes()
        if name.endswith(".png"):
            assert struct.unpack("!16xII", content[:24]) == struct.unpack("!16xII", original[:24])
        else:
            texts = [list(ElementTree.fromstring(svg).itertext()) for svg in [content, original]]
            assert texts[0] == texts[1]
        saved.add(name)
        # Chromium drops downloads that come faster than ten a second.
        page.wait_for_timeout(120)
    assert saved == {path.name for path in (run / "charts").iterdir()}


CUT_OFF = """() => [...document.querySelectorAll(".table td, .table .figure, .chart text")]
    .filter((part) => {
        const own = part.getBoundingClientRect();
        const box = part.closest(".table, svg").getBoundingClientRect();
        return own.width && (own.left < box.left - 1 || own.right > Math.min(box.right, innerWidth) + 1);
    })
    .map((part) => part.textContent)"""


@pytest.mark.parametrize(
    ("media", "width"), [("screen", 1280), ("screen", 850), ("screen", 360), ("print", 680)]
)
def test_no_figure_is_cut_off(run, visit, media, width):
    page = visit(run / "report.html")
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    # The page fits its tables to a new width in the next frame.
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/report-{media}-{width}.png", full_page=True)
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
