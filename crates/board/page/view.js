// Draws the board, the players and the moves, and offers the buttons that move through a game.

import { thought } from "./analysis.js";
import { endingAt, goTo, isInVariation, isPersonsTurn, promote, remove, startsVariation } from "./game.js";
import { drawMarks } from "./marks.js";
import { players } from "./play.js";
import { BoardView } from "./shared/board.js";
import { element } from "./shared/dom.js";
import { MoveList } from "./shared/moves.js";
import { lineFrom, otherSide, pathTo, sideName } from "./shared/tree.js";
import { changed, onChange, part, state, unlessSame } from "./state.js";
import { counted } from "./words.js";

const SLIDE = { duration: 130, easing: "ease-out" };
export const board = new BoardView(part("board"));
const moveList = new MoveList(part("moves"), (node) => goTo(node));
// The position on the screen. A piece slides only when a move leads on from it.
let drawn = null;

// A dragged piece is where it belongs already.
export function skipSlide() {
  drawn = null;
}

function drawPosition(position, isFlipped, connected) {
  board.isFlipped = isFlipped;
  board.draw(position, connected);
  if (position.from && position.parent === drawn && !matchMedia("(prefers-reduced-motion)").matches) {
    const [[fromX, fromY], [toX, toY]] = [board.centre(position.from), board.centre(position.to)];
    const piece = board.pieces.appendChild(board.pieceOn(position.to));
    piece.animate({ transform: [`translate(${fromX - toX}px, ${fromY - toY}px)`, "none"] }, SLIDE);
  }
  drawn = position;
}

function drawPlayer(box, side) {
  const { mode, node, game } = state;
  const isPerson = game.match?.opponent && game.match.side === side;
  const name = mode === "setup" ? "" : isPerson ? "You" : players()[side];
  const groups = mode === "setup" ? null : node.facts?.groups[side];
  box.replaceChildren(
    element("i", { className: `loa-disc ${side}`, title: sideName(side) }),
    element("bdi", { title: name }, name || sideName(side)),
    element("span", { className: "turn", hidden: (state.draft ?? node).turn !== side || Boolean(endingAt(node)) }, "to move"),
    element("span", { className: "small muted" }, groups ? `${counted(groups.flat().length, "piece")}, ${counted(groups.length, "group")}` : ""),
  );
}

// While a new position has no score yet, the bar stays where it was.
function drawBalance({ turn, facts, analysed }) {
  const own = thought()?.found?.score?.expected;
  const result = { black: 1, white: 0, draw: 0.5 }[facts?.ending?.winner];
  const share = result ?? (own === undefined ? analysed : turn === "black" ? own : 1 - own);
  if (share !== undefined) part("balance").firstChild.style.height = `${100 * share}%`;
  part("balance").classList.toggle("flipped", state.isFlipped);
}

// Every change to the tree is made at the node on the board, or moves the board to another.
function drawMoves(node) {
  moveList.draw(state.game.root, state.game.opening);
  for (const [each, button] of moveList.buttons) button.classList.toggle("turning-point", state.mode === "analyse" && Boolean(each.review?.turning_point));
  moveList.mark(node);
}

function drawRules(...rules) {
  part("rule-book").replaceChildren(...rules.map((rule) => element("li", {}, rule)));
}

onChange(() => {
  const { mode, node, draft, game, isFlipped } = state;
  for (const each of document.querySelectorAll("[data-modes]:not(#review)")) each.hidden = !each.dataset.modes.includes(mode);
  document.body.dataset.mode = mode;
  for (const each of ["play", "analyse"]) part(`mode-${each}`).ariaPressed = mode === each;

  const connected = !draft && node.facts?.connected.length > 0 ? node.facts.connected : undefined;
  unlessSame(drawPosition, draft ?? node, isFlipped, connected);
  drawMarks(board);
  part("board").classList.toggle("can-move", mode === "setup" || (isPersonsTurn() && !node.facts?.ending));
  const near = isFlipped ? "white" : "black";
  drawPlayer(part("near"), near);
  drawPlayer(part("far"), otherSide(near));
  drawBalance(node);

  part("variation").hidden = !isInVariation(node);
  unlessSame(drawMoves, node, isInVariation(node), mode, game.review);
  if (node.facts) unlessSame(drawRules, ...node.facts.ruleBook);
  // A button that is really disabled would lose the focus.
  for (const id of ["first", "back"]) part(id).ariaDisabled = !node.parent;
  for (const id of ["next", "last"]) part(id).ariaDisabled = node.children.length === 0;
  part("groups").checked = state.showsGroups;
});

part("first").onclick = () => goTo(state.game.root);
part("back").onclick = () => goTo(state.node.parent);
part("next").onclick = () => goTo(state.node.children[0]);
part("last").onclick = () => goTo(lineFrom(state.node).at(-1));
part("flip").onclick = () => changed({ isFlipped: !state.isFlipped });
part("groups").onchange = ({ target }) => changed({ showsGroups: target.checked });
part("return").onclick = () => goTo(pathTo(state.node).find(startsVariation).parent);
part("promote").onclick = () => {
  promote(lineFrom(state.node).at(-1));
  changed();
};
part("delete").onclick = () => {
  const first = pathTo(state.node).findLast(startsVariation);
  remove(first);
  goTo(first.parent);
};
