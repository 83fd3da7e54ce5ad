// Moving a piece by click, by drag, with the cursor keys, or by typing.

import { goTo, tryMove } from "./game.js";
import { paint, strokeFrom } from "./setup.js";
import { pointIn } from "./shared/dom.js";
import { colorAt, squareName } from "./shared/tree.js";
import { changed, part, state } from "./state.js";
import { board, skipSlide } from "./view.js";

// A press that strays less than this, in hundredths of a square, is a click.
const SLACK = 12;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const BUTTONS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };
const svg = part("board");
let drag = null;
let stroke = null;

const select = (selected) => changed({ selected, message: null });

// Picks up the piece on the square, or moves the chosen piece there. Returns whether it picked up.
function pick(square) {
  const { node, selected } = state;
  const [color, chosen] = [colorAt(node, square), selected && colorAt(node, selected)];
  if (chosen === node.turn && color !== chosen) {
    tryMove(`${selected}-${square}`);
    return false;
  }
  select(color ? square : null);
  return Boolean(color);
}

svg.onpointerdown = (event) => {
  const square = board.squareAt(event);
  if (event.button !== 0 || !event.isPrimary || !square || !state.game) return;
  svg.setPointerCapture(event.pointerId);
  state.cursor = null;
  if (state.draft) {
    stroke = strokeFrom(square);
    return paint(square, stroke);
  }
  const wasSelected = state.selected === square;
  if (pick(square)) drag = { square, wasSelected, node: state.node, origin: pointIn(svg, event), hasMoved: false };
};

svg.onpointermove = (event) => {
  if (stroke && board.squareAt(event)) paint(board.squareAt(event), stroke);
  if (drag?.node !== state.node) return;
  const { x, y } = pointIn(svg, event);
  drag.hasMoved ||= Math.hypot(x - drag.origin.x, y - drag.origin.y) > SLACK;
  if (!drag.hasMoved) return;
  const [homeX, homeY] = board.centre(drag.square);
  const piece = board.pieceOn(drag.square);
  if (piece.nextSibling) board.pieces.append(piece);
  piece.setAttribute("transform", `translate(${x - homeX} ${y - homeY})`);
};

function endDrag() {
  const ended = drag?.node === state.node ? drag : null;
  if (drag) board.pieceOn(drag.square)?.removeAttribute("transform");
  drag = stroke = null;
  return ended;
}

svg.onpointercancel = endDrag;
svg.onpointerup = (event) => {
  const ended = endDrag();
  if (!ended) return;
  const target = board.squareAt(event);
  if (target && target !== ended.square) {
    skipSlide();
    tryMove(`${ended.square}-${target}`);
  } else if (ended.wasSelected && !ended.hasMoved) {
    select(null);
  }
};

// A click must not focus the board, or the arrow keys would stop stepping through the game.
svg.onmousedown = (event) => {
  event.preventDefault();
  document.activeElement.blur();
};
svg.onfocus = () => changed({ cursor: state.selected ?? squareName(0, 0) });
svg.onblur = () => changed({ cursor: null });
svg.onkeydown = (event) => {
  const cursor = state.cursor ?? squareName(0, 0);
  if (STEPS[event.key]) changed({ cursor: board.squareBeside(cursor, ...STEPS[event.key]) ?? cursor });
  else if (!["Enter", " "].includes(event.key)) return;
  else if (state.draft) paint(cursor, strokeFrom(cursor));
  else if (cursor === state.selected) select(null);
  else pick(cursor);
  event.preventDefault();
  event.stopPropagation();
};

const typed = part("typed");
typed.oninput = () => {
  const start = typed.value.trim().toLowerCase().slice(0, 2);
  select(state.node.facts?.reach[start] ? start : null);
};
typed.onkeydown = ({ key }) => {
  const text = typed.value.trim().toLowerCase();
  if (key === "Escape" || (key === "Enter" && text)) typed.value = "";
  if (key === "Enter" && text && text !== state.selected) tryMove(text);
};

function otherVariation(step) {
  const siblings = state.node.parent?.children ?? [];
  return siblings[siblings.indexOf(state.node) + step];
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isWriting = target.matches("select, textarea, input:not([type=checkbox])") && (target !== typed || typed.value !== "");
  if (event.altKey || event.ctrlKey || event.metaKey || isWriting || !state.game || state.draft || target.closest("dialog")) return;
  if (key === "Escape") return select(null);
  if (/^[a-hp]$/i.test(key)) return typed.focus();
  const sibling = STEPS[key]?.[1] && otherVariation(STEPS[key][1]);
  if (sibling) goTo(sibling);
  else if (BUTTONS[key]) part(BUTTONS[key]).click();
  else return;
  event.preventDefault();
});
