#!/usr/bin/env python3
"""How soon `loa board` shows a legal move while an agent thinks, in headless Chromium."""

import argparse
import random
import shutil
import statistics
import subprocess

from playwright.sync_api import Page, sync_playwright

# Resolves to the milliseconds from the next press until two frames have been painted: the first
# with the move, and the first with the server's word on the new position, such as its groups.
STOPWATCH = """() => {
    const painted = (isReady) => new Promise((resolve) => {
        const look = () => requestAnimationFrame(() => {
            if (isReady()) setTimeout(() => resolve(performance.now()));
            else look();
        });
        look();
    });
    const label = () => document.getElementById("board").ariaLabel;
    const before = label();
    const hasMoved = () => label() !== before;
    const hasFacts = () => hasMoved() && document.querySelector("#board .bonds-black");
    window.lap = new Promise((resolve) => addEventListener("pointerdown", async (press) => {
        const times = await Promise.all([painted(hasMoved), painted(hasFacts)]);
        resolve(times.map((time) => time - press.timeStamp));
    }, { once: true, capture: true }));
}"""
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
PLIES = 12


def press(page: Page, square: str) -> None:
    box = page.locator(f"[data-square={square}]").bounding_box()
    assert box
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def laps(page: Page, address: str, moves: int) -> list[list[float]]:
    """Plays some of the agent's best moves from the start, too few for any search to end."""
    chance = random.Random(1)
    found: list[list[float]] = []
    for count in range(moves):
        if count % PLIES == 0:
            page.goto("about:blank")
            page.goto(f"{address}#fen=standard")
        page.wait_for_selector("#candidates td.move")
        page.wait_for_timeout(chance.uniform(200, 400))
        move = chance.choice(page.locator("#candidates td.move").all_text_contents())
        press(page, move[:2])
        assert page.inner_text("#effort").endswith("…"), "the agent is not thinking"
        page.evaluate(STOPWATCH)
        press(page, move[3:])
        found.append(page.evaluate("lap"))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loa", help="path of a release build of loa")
    parser.add_argument("--moves", type=int, default=120)
    args = parser.parse_args()
    print(f"{'agent':28}{'shown':12}  median  95th percentile     worst")
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS).new_page()
        for agent in ("alphabeta:preset=strongest", "mcts:preset=strongest"):
            command = [args.loa, "board", "--port", "0", "--no-open", "--agent", agent]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                assert server.stdout
                try:
                    found = laps(page, server.stdout.readline().strip(), args.moves)
                finally:
                    server.terminate()
            for what, times in zip(
                ("the move", "its groups"), zip(*found, strict=True), strict=True
            ):
                usual, high = statistics.median(times), sorted(times)[len(times) * 95 // 100]
                print(f"{agent:28}{what:12}{usual:5.0f} ms{high:14.0f} ms{max(times):7.0f} ms")


if __name__ == "__main__":
    main()
