"""What report.html opens with, leads to and shows, in headless Chromium."""

import shlex
import subprocess

import pytest
from conftest import ROOT
from playwright.sync_api import expect

REFERENCE = ROOT / "results" / "reference"
COMPARISON = """
games = 20
matched = true
format = "gauntlet"
layout = ["4x4", "5x5"]
agents = ["mcts:name=uct,preset=textbook,nodes=[4,16]", "mcts:name=new,nodes=[4,16]"]
"""
WINDOWS = [(1280, 800), (390, 844), (844, 390)]


@pytest.fixture(scope="module")
def folder(loa, tmp_path_factory):
    """A scaling study of 18 agents, a matched comparison, a joint report and a file's."""
    folder = tmp_path_factory.mktemp("pages")
    (folder / "study.toml").write_text(COMPARISON)
    (folder / "our club.csv").write_text("black,white,winner\nAda,Al's,black\nAl's,Ada,draw\n")
    for command in [
        ["report", REFERENCE / "scaling", "--out", "scaling"],
        ["run", "study.toml", "--out", "study"],
        ["report", "study/4x4", "study/5x5", "--out", "joint"],
        ["report", "our club.csv", "--anchor", "Al's", "--out", "club"],
    ]:
        subprocess.run([loa, *command], cwd=folder, check=True)
    return folder


@pytest.fixture
def visit(browser, folder):
    context, errors = browser.new_context(offline=True), []

    def open_page(name, window=WINDOWS[0]):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.set_viewport_size({"width": window[0], "height": window[1]})
        page.goto((folder / name / "report.html").as_uri())
        return page

    yield open_page
    context.close()
    assert errors == []


def players(page):
    expect(page.locator("#viewer-board")).to_be_in_viewport()
    return {page.text_content(f"#viewer-{side}") for side in ["black", "white"]}


def test_a_scaling_study_opens_with_what_a_doubling_buys(visit):
    answer = visit("scaling").locator("h1 + p")
    expect(answer).to_contain_text("for each doubling of nodes")
    expect(answer.locator("b")).to_have_text("“alphabeta”")


def test_a_row_and_a_cell_lead_to_their_games(visit):
    page = visit("scaling")
    names = page.locator(".table").first.locator("td[data-heading=Agent]").all_text_contents()
    page.get_by_role("link", name=names[7], exact=True).click()
    assert names[7] in players(page)

    row = page.locator("tr:has(td[data-heading=LOS])").nth(100)
    row.get_by_role("link").click()
    assert players(page) == set(row.locator(".text").all_text_contents())

    # The second row of the grid has no cell for itself, so this is its third column.
    page.locator(".wide .links rect").nth(len(names)).click()
    assert players(page) == {names[1], names[2]}


def test_a_comparison_leads_to_its_variants_and_their_games(visit):
    page = visit("study")
    page.locator("td[data-heading=Variant]").get_by_text("5x5").first.click()
    expect(page.locator("h1")).to_have_text("study (5x5)")
    page.go_back()
    page.locator("td[data-heading='16 simulations'] a").last.click()
    page.wait_for_url("**/5x5/report.html#*")
    assert players(page) == {"new:nodes=16", "uct:nodes=16"}


@pytest.mark.parametrize(("name", "place"), [("study", "study"), ("joint", "."), ("club", ".")])
def test_a_page_shows_its_settings_and_commands_that_work(loa, folder, visit, name, place):
    page = visit(name)
    assert " = " in page.text_content("#settings + pre")
    commands = page.text_content("#reproduce + p + pre").splitlines()
    assert commands
    for command in commands:
        subprocess.run([loa, *shlex.split(command)[1:]], cwd=folder / place, check=True)
    if "--out" in commands[-1]:
        again = folder / shlex.split(commands[-1])[-1]
        assert (again / "standings.csv").read_text() == (
            folder / name / "standings.csv"
        ).read_text()


FAULTS = """() => {
    const faults = [];
    const shown = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
    for (const box of shown(".table, .code, .chart div")) {
        if (box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1) {
            faults.push(`scrolls: ${box.textContent.slice(0, 40)}`);
        }
    }
    for (const cell of shown("td")) {
        if (cell.getBoundingClientRect().right > innerWidth) faults.push(`cut: ${cell.textContent}`);
    }
    for (const part of shown("h1, .answer, td")) {
        const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
            for (const { 0: number, index } of texts.currentNode.data.matchAll(/\\d{2,}/g)) {
                const range = new Range();
                range.setStart(texts.currentNode, index);
                range.setEnd(texts.currentNode, index + number.length);
                if (range.getClientRects().length > 1) faults.push(`broken: ${number}`);
            }
        }
    }
    for (const text of shown(".chart text")) {
        const { a, b } = text.getScreenCTM();
        const pixels = Math.hypot(a, b) * text.getAttribute("font-size");
        if (pixels < 9) faults.push(`${pixels} px: ${text.textContent}`);
    }
    return faults;
}"""


@pytest.mark.parametrize("name", ["scaling", "study"])
def test_nothing_is_hidden_broken_or_too_small_as_a_window_turns(visit, name):
    page = visit(name)
    for width, height in WINDOWS:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert page.evaluate(FAULTS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        expect(page.locator(".cue:visible")).to_have_count(0)


def test_a_chart_that_cannot_shrink_says_that_it_scrolls(visit):
    page = visit("scaling", (330, 700))
    expect(page.locator(".chart:has(.cue:visible) figcaption")).to_contain_text(["head-to-head"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 330
