// What is drawn on the board beside the pieces: groups, a chosen piece's moves, and arrows.

import { thought } from "./analysis.js";
import { shape } from "./shared/dom.js";
import { coordinates, squaresOf } from "./shared/tree.js";
import { state } from "./state.js";
import { percent } from "./words.js";

const ARROW_WIDTHS = [16, 11, 8];

function segment(board, layer, from, to, kind) {
  const [[x1, y1], [x2, y2]] = [board.centre(from), board.centre(to)];
  shape(layer, "line", { x1, y1, x2, y2, class: kind });
}

function drawGroups(board, groups) {
  for (const [color, own] of Object.entries(groups)) {
    const layer = shape(board.under, "g", { class: `bonds-${color}` });
    for (const group of own) {
      for (const [a, b] of group.flatMap((first, index) => group.slice(index + 1).map((second) => [first, second]))) {
        const touches = coordinates(a).every((place, axis) => Math.abs(place - coordinates(b)[axis]) <= 1);
        if (touches) segment(board, layer, a, b, "bond");
      }
    }
  }
}

// Each landing shows its line's count, which is how far the piece goes.
function drawReach(board, square, lines, proved) {
  board.tile(board.under, square, "selected");
  for (const { squares, pieces, landings } of lines) {
    if (squares.length > 1) segment(board, board.under, squares[0], squares.at(-1), "line");
    for (const { square: target, move } of landings) {
      const [x, y] = board.centre(target);
      board.disc(board.over, target, move ? 22 : 16, `landing ${move ? (proved?.[move]?.value ?? "") : "blocked"}`);
      if (move) shape(board.over, "text", { x, y, class: "count" }, pieces);
      else shape(board.over, "path", { d: `M${x - 6} ${y - 6}l12 12m0 -12l-12 12`, class: "cross" });
    }
  }
}

function arrow(board, move, kind, width) {
  if (move && move !== "pass") board.arrow(...squaresOf(move), kind, width);
}

// Two arrows may end on one square, where only the better one gets a tag.
function drawCandidates(board, candidates, proved) {
  const best = candidates.slice(0, ARROW_WIDTHS.length).filter(({ visits }, rank) => rank === 0 || visits !== 0);
  const shown = state.pointedMove ? candidates.filter(({ line }) => line[0] === state.pointedMove) : best;
  const tags = new Map();
  for (const [rank, { line: [move], expected }] of [...shown.entries()].reverse()) {
    arrow(board, move, `candidate ${rank === 0 ? "best" : ""} ${proved?.[move]?.value ?? ""}`, ARROW_WIDTHS[rank]);
    if (move !== "pass" && expected != null) tags.set(squaresOf(move)[1], [squaresOf(move)[0], percent(expected)]);
  }
  for (const [square, [origin, text]] of tags) {
    const [[x, y], [, originY]] = [board.centre(square), board.centre(origin)];
    // An arrow from above would end under a tag at the top.
    const top = originY < y ? y + 16 : y - 48;
    const corner = shape(board.over, "g", { transform: `translate(${x + 48} ${top})` });
    const tag = shape(corner, "g", { class: "tag" });
    shape(tag, "rect", { x: -57, width: 57, height: 25, rx: 12 });
    shape(tag, "text", { x: -28.5, y: 13 }, text);
  }
}

export function drawMarks(board) {
  const { mode, node, selected, cursor } = state;
  const facts = mode === "setup" ? null : node.facts;
  board.clearMarks();
  if (facts && state.showsGroups) drawGroups(board, facts.groups);
  if (facts && selected) {
    drawReach(board, selected, facts.reach[selected], mode === "analyse" ? node.proved : null);
  } else if (facts) {
    arrow(board, facts.threat?.move, "threat", 9);
    drawCandidates(board, thought()?.found?.moves ?? [], node.proved);
    arrow(board, state.hint, "hint", 16);
  }
  if (cursor) board.tile(board.over, cursor, "cursor");
}
