"""`loa board` in headless Chromium. Set SCREENSHOTS to a folder to see it."""

import csv
import json
import os
import re
import shlex
import signal
import subprocess
import time
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

MARKUP = "</script><img src=x onerror=alert(1)>"
WIN = ["d1-b3", "h5-g4", "b1-b4", "g4xg1", "b4-e7", "a3xc1", "b3-e6", "h3xf1", "e1-e5"]
PLAIN, TREE = "alphabeta:depth=3", "mcts:nodes=200"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def run(loa, tmp_path_factory):
    folder = tmp_path_factory.mktemp("board") / "run"
    match = ["match", "greedy", "alphabeta:depth=2", "--layout", "6x6", "--games", "4"]
    subprocess.run([loa, *match, "--record-moves", "--out", folder], check=True)
    return folder


class Server:
    def __init__(self, loa, *arguments, port=0):
        command = [loa, "board", *arguments, "--port", str(port), "--no-open"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        self.process.communicate()
        assert self.process.returncode == 0


@pytest.fixture(scope="module")
def plain(loa):
    with Server(loa) as server:
        yield server


@pytest.fixture(scope="module")
def of_run(loa, run):
    with Server(loa, run, "--agent", PLAIN, "--agent", TREE) as server:
        yield server


@pytest.fixture
def visit(browser):
    """Opens a tab. At the end it requires no error, and no request to any other place."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], has_touch=True)
    opened, asked, errors = set(), set(), []
    context.on("request", lambda request: asked.add(urlsplit(request.url).netloc))
    context.on("weberror", lambda error: errors.append(error.error))

    def open_tab(server, **address):
        page = context.new_page()
        opened.add(urlsplit(server.address).netloc)
        page.goto(f"{server.address}#{urlencode(address)}")
        expect(page.locator("#near")).to_contain_text("group")
        return page

    yield open_tab
    context.close()
    assert (errors, asked - {""}) == ([], opened)


def middle(page, square):
    box = page.locator(f"[data-square={square}]").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click(page, *squares):
    for square in squares:
        page.mouse.click(*middle(page, square))


def drag(page, origin, target):
    page.mouse.move(*middle(page, origin))
    page.mouse.down()
    page.mouse.move(*middle(page, target), steps=3)
    page.mouse.up()


def type_move(page, move):
    page.keyboard.type(f"{move}\n")


def moves(page):
    return page.locator("#moves button")


def current(page):
    return page.locator("#moves [aria-current]")


def shown(page):
    texts = [page.inner_text(part) for part in ["#headline", "#moves", "#near bdi", "#far bdi"]]
    return [*texts, page.get_attribute("#board", "aria-label")]


def reload(page):
    before = shown(page)
    page.reload()
    expect(page.locator("#headline")).to_have_text(before[0])
    assert shown(page) == before


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+V")


def wait_until(is_true):
    deadline = time.monotonic() + 30
    while not is_true():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_newcomer_wins_a_game_by_following_hints(plain, visit):
    page = visit(plain)
    expect(page.locator("#rule-book")).to_contain_text("Win by joining all your pieces")
    page.click("#new")
    page.select_option("#new-opponent", "loa (beginner)")
    page.select_option("#new-layout", "4x4")
    page.fill("#new-rules", "tournamant")
    page.click("#new-start")
    expect(page.locator("#new-fault")).to_contain_text("tournament")
    page.fill("#new-rules", "tournament")
    page.click("#new-start")
    expect(page.locator("#rule-book")).to_contain_text("connects both sides, it is a draw")
    while page.inner_text("#headline") != "You win!":
        page.click("#hint")
        expect(page.locator("#board .hint")).to_have_count(1)
        played = moves(page).count()
        click(page, *re.findall(r"[a-h]\d", page.inner_text("#detail")))
        expect(moves(page).nth(played)).to_be_visible()
        expect(page.locator("#headline")).to_have_text(re.compile("Your move|You win"))
    winners = page.locator("#board circle.black").count()
    expect(page.locator("#board .winning")).to_have_count(winners)
    reload(page)
    page.click("#look-back")
    expect(page.locator("#graph polyline.analysed")).to_be_attached()


def test_an_opponent_moves_and_undo_takes_back_both_moves(plain, visit):
    page = visit(plain, mode="play", fen="6x6", opponent="loa (easy)", side="white", flipped="yes")
    expect(page.locator("#headline")).to_have_text("Your move, as White")
    expect(page.locator("#undo")).to_be_disabled()
    before = shown(page)
    page.click("#hint")
    expect(page.locator("#board .hint")).to_have_count(1)
    drag(page, *re.findall(r"[a-h]\d", page.inner_text("#detail")))
    expect(moves(page)).to_have_count(3)
    page.click("#resign")
    expect(page.locator("#detail")).to_have_text("Black wins by resignation.")
    reload(page)
    page.click("#undo")
    page.click("#undo")
    assert shown(page) == before


def test_two_people_move_by_click_drag_touch_and_keys(plain, visit):
    page = visit(plain, mode="play", fen="standard")
    click(page, "d1")
    expect(page.locator("#board .count")).to_have_text(["2", "2", "2"])
    expect(page.locator("#detail")).to_contain_text("rank 6, file 2")
    click(page, "d4")
    expect(page.locator("#detail")).to_contain_text("must move 2 squares, not 3")
    click(page, "b3")
    drag(page, "h5", "g4")
    expect(moves(page)).to_have_text(WIN[:2])
    for square in ["b1", "b4"]:
        page.touchscreen.tap(*middle(page, square))
    expect(moves(page)).to_have_text(WIN[:3])
    type_move(page, "G4 g1")
    expect(moves(page)).to_have_text(WIN[:4])
    page.focus("#board")
    for key in ["Right", "Up", "Up", "Up", "Enter", *["Right", "Up"] * 3, "Enter"]:
        page.keyboard.press(key if key == "Enter" else f"Arrow{key}")
    expect(moves(page)).to_have_text(WIN[:5])
    type_move(page, "nonsense")
    expect(page.locator("#detail")).to_contain_text("is not a move")


def test_groups_a_threat_and_a_forced_pass_are_shown(plain, visit):
    page = visit(plain, mode="play", fen="L1L2/5/4l/5/l4 b")
    expect(page.locator("#detail")).to_contain_text("Black threatens to connect")
    expect(page.locator("#board .threat")).to_have_count(1)
    page = visit(plain, fen="L2l/L3/2L1/l2L w", think="off")
    expect(page.locator("#near")).to_contain_text("4 pieces, 2 groups")
    expect(page.locator("#board .bonds-black line")).to_have_count(2)
    page = visit(plain, mode="play", fen="3lL/3ll/5/ll3/Ll3 w")
    expect(page.locator("#detail")).to_have_text("Black has no move, and passes.")
    expect(moves(page)).to_have_text(["pass"])


def test_variations_are_kept_over_a_reload_and_exported(loa, of_run, visit, tmp_path):
    page = visit(of_run, moves=" ".join(WIN), ply=2, limits="own", black=MARKUP)
    for move in ["c1-c3", "a2-c2"]:
        type_move(page, move)
        expect(current(page)).to_contain_text(move)
    page.keyboard.press("ArrowLeft")
    type_move(page, "a7-c7")
    expect(page.locator("#moves .variation .variation")).to_have_text("2… a7-c7")
    reload(page)
    page.click("#return")
    expect(current(page)).to_have_text(WIN[1])
    expect(page.locator("#graph polyline.analysed")).to_be_attached()

    page.click("#export")
    expect(page.locator("#pgn")).to_have_value(re.compile(r"e1-e5\s\{\[%analysis 1.000\]\}"))
    assert "( 2. c1-c3 a2-c2 ( 2... a7-c7 ) )" in page.input_value("#pgn").replace("\n", " ")
    for kind, flags in [("pgn", []), ("svg", ["--ply", "2"]), ("png", ["--ply", "2"])]:
        with page.expect_download() as download:
            page.click(f"#save-{kind}")
        saved, expected = download.value.path(), tmp_path / f"expected.{kind}"
        download.value.save_as(tmp_path / f"saved.{kind}")
        replay = [loa, "replay", tmp_path / "saved.pgn", *flags, "--out", expected]
        subprocess.run(replay, check=True)
        assert kind == "pgn" or saved.read_bytes() == expected.read_bytes()
    replayed = (tmp_path / "expected.pgn").read_text()
    assert MARKUP in replayed and re.findall(r"[a-h]\d[-x][a-h]\d", replayed) == WIN
    page.click("#copy-fen")
    assert page.evaluate("navigator.clipboard.readText()") in shown(page)[-1]


def test_moves_tried_after_a_resignation_leave_the_result(of_run, visit):
    page = visit(of_run, moves=" ".join(WIN[:2]), result="white resignation 2", think="off")
    type_move(page, WIN[2])
    expect(moves(page)).to_have_text(WIN[:3])
    reload(page)
    page.click("#export")
    expect(page.locator("#pgn")).to_have_value(re.compile("resignation"))
    assert "1. d1-b3 h5-g4 ( 1... h5-g4 2. b1-b4 )" in page.input_value("#pgn")


def test_moves_tried_ahead_of_a_game_being_played_leave_it_where_it_is(plain, visit):
    page = visit(plain, mode="play", moves=" ".join(WIN[:2]), think="off")
    page.click("#mode-analyse")
    type_move(page, WIN[2])
    expect(page.locator("#variation")).to_be_visible()
    reload(page)
    page.click("#mode-play")
    expect(current(page)).to_have_text(WIN[1])
    type_move(page, "c1-c3")
    expect(current(page)).to_have_text("c1-c3")
    page.click("#export")
    expect(page.locator("#pgn")).to_have_value(re.compile(r"2\. c1-c3 \( 2\. b1-b4 \)"))


def test_a_pasted_record_has_the_commands_layout_and_rules(loa, visit):
    with Server(loa, "--layout", "6x6", "--rules", "tournament") as server:
        page = visit(server)
        answer = page.request.post(f"{server.address}api/read", data="b6-b4").json()
        assert [(game["moves"], game["rules"]) for game in answer["games"]] == [
            ("b6-b4", "tournament")
        ]


def test_the_graph_is_only_ever_the_chosen_agents(loa, visit):
    with Server(loa, "--agent", PLAIN, "--agent", "random") as server:
        page = visit(server, moves=" ".join(WIN), limits="own")
        expect(page.locator("#graph polyline.analysed")).to_be_attached()
        page.select_option("#analyst", "random")
        expect(page.locator("#review-state")).to_contain_text("gives no scores")
        expect(page.locator("#graph polyline.analysed")).to_have_count(0)
        out_of_time = {"version": 0, "found": None, "done": True, "failure": None}
        page.route("**/api/search", lambda route: route.fulfill(json=out_of_time))
        page.select_option("#analyst", PLAIN)
        expect(page.locator("#review-state")).to_contain_text("ran out of time")


def test_an_agent_thinks_in_arrows_and_a_list(loa, of_run, visit):
    page = visit(of_run, fen="6x6", limits="own")
    expect(page.locator("#analyst option")).to_have_text([PLAIN, TREE])
    analyze = [loa, "analyze", "--layout", "6x6", "--agent", PLAIN, "--json"]
    best = json.loads(subprocess.check_output(analyze))["position"]["moves"]
    expect(page.locator("#candidates td.move")).to_have_text([each["move"] for each in best])
    expect(page.locator("#board .candidate")).to_have_count(3)
    page.select_option("#analyst", TREE)
    headings = ["Black", "Value", "Visits", "Prior", "Then"]
    expect(page.locator("#candidates th")).to_have_text(headings)
    page.uncheck("#own-limits")
    expect(page.locator("#effort")).to_contain_text(re.compile(r"\d,000 nodes"))
    page.click("#candidates td.move >> nth=1")
    expect(moves(page)).to_have_count(1)


def test_a_runs_game_has_a_graph_that_leads_to_the_losing_move(run, of_run, visit):
    with (run / "games.csv").open() as games, (run / "moves.csv").open() as notes:
        game = list(csv.DictReader(games))[2]
        notes = [note for note in csv.DictReader(notes) if note["game"] == "2" and note["score"]]
    page = visit(of_run, game=0, limits="own")
    page.click("#games")
    page.select_option("#run-game", "2")
    page.click("#run-open")
    expect(moves(page)).to_have_text(game["moves"].split())
    reload(page)
    expect(page.locator("#graph :is(circle.black, circle.white)")).to_have_count(len(notes))
    page.click("#losing-move")
    expect(page.locator("#headline")).to_contain_text(f"{game['winner'].title()} to move")
    expect(page.locator("#detail")).to_contain_text("it prefers")
    losing = page.inner_text("#headline")
    page.click("#first")
    page.click("#graph .turning-point.losing", force=True)
    expect(page.locator("#headline")).to_have_text(losing)
    page.click("#detail button")
    expect(page.locator("#moves .variation [aria-current]")).to_have_count(1)


def test_a_position_is_set_up_and_solved(plain, visit):
    page = visit(plain, fen="standard", think="off")
    page.click("#edit")
    page.select_option("#setup-layout", "4x4")
    expect(page.locator("#board .piece")).to_have_count(8)
    page.click("#setup-clear")
    click(page, "a1", "c2")
    page.click("#setup-done")
    expect(page.locator("#detail")).to_have_text("White has no pieces.")
    page.click("#tool-white")
    click(page, "a4", "d4", "d3", "d3")
    reload(page)
    page.click("#setup-done")
    expect(page.locator("#board")).to_have_attribute("aria-label", re.compile("l2l/4/2L1/L3 w"))
    page.click("#solve")
    expect(page.locator("#solver-state")).to_have_text(re.compile(r"(\d+) of \1 moves proved"))
    expect(page.locator("#proved .won")).to_contain_text(["a1-b1 won"])


def test_records_are_pasted_and_dropped_and_their_names_stay_text(plain, visit):
    page = visit(plain)
    paste(page, "1LL1/l2l/l2l/1LL1 b")
    expect(page.locator("#headline")).to_have_text("White to move")
    paste(page, "1. b1-b3 b3-b4")
    expect(page.locator("#open-fault")).to_contain_text("the piece on b3 is Black's")
    games = f'[Black "{MARKUP}"]\n[White "é"]\n\n1. b1-b3 {{{MARKUP}}} h4-f2 *\n\n' * 2
    drop = """bytes => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], "games.pgn"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, list(games.encode("utf-16")))
    page.click("#file-open")
    expect(page.locator(".player bdi")).to_have_text(["é", MARKUP])
    assert page.locator("img").count() == 0
    page.go_back()
    expect(page.locator("#board [data-square]")).to_have_count(16)
    page.reload()
    page.click("#open")
    expect(page.locator("#file-game option")).to_have_count(2)
    page.evaluate("location.hash = 'moves=b1-b4'")
    expect(page.locator("#detail")).to_contain_text("The address cannot be opened")


def test_the_box_for_moves_takes_a_pasted_move_and_opens_a_pasted_position(plain, visit):
    page = visit(plain, fen="standard", think="off")
    type_move(page, WIN[0])
    paste(page, WIN[1])
    page.keyboard.press("Enter")
    expect(moves(page)).to_have_text(WIN[:2])
    paste(page, "1LL1/l2l/l2l/1LL1 b")
    expect(page.locator("#board [data-square]")).to_have_count(16)
    expect(page.locator("#typed")).to_have_value("")


def test_each_tab_has_its_own_search_which_stops_when_it_is_left(loa, visit, tmp_path):
    log, engine = tmp_path / "commands", tmp_path / "engine"
    engine.write_text(f"#!/bin/sh\ntee -a {shlex.quote(str(log))} | {shlex.quote(loa)} ugi mcts\n")
    engine.chmod(0o755)

    def counts():
        words = [line.split()[0] for line in log.read_text().splitlines()]
        return words.count("go"), words.count("stop")

    with Server(loa, "--agent", f"ugi:command={engine},movetime=600000") as server:
        first, second = visit(server, fen="standard"), visit(server, fen="7x7")
        wait_until(lambda: counts() == (2, 0))
        before = shown(second)
        click(first, "b1", "b3")
        expect(moves(first)).to_have_text(["b1-b3"])
        wait_until(lambda: counts() == (3, 1))
        assert shown(second) == before
        second.close()
        first.uncheck("#thinking")
        wait_until(lambda: counts() == (3, 3))


def test_the_page_outlives_its_server(loa, visit):
    with Server(loa) as server:
        page = visit(server)
    click(page, "b1", "b3")
    expect(page.locator("#offline")).to_contain_text("server has stopped")
    expect(moves(page)).to_have_text(["b1-b3"])
    assert "moves=b1-b3" in page.evaluate("location.hash")
    with Server(loa, port=urlsplit(server.address).port):
        expect(moves(page)).to_have_count(2)
        expect(page.locator("#offline")).to_be_hidden()


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (360, 640), (640, 360)])
def test_the_board_fits_the_screen(of_run, visit, width, height):
    page = visit(of_run, game=1, ply=8, limits="own", agent=TREE)
    page.set_viewport_size({"width": width, "height": height})
    expect(page.locator("#candidates td.move")).to_have_count(5)
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/board-{width}.png", full_page=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#board").bounding_box()["width"] >= 300
    for part in ["#board", "#next"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
