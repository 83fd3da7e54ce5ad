// What an agent thinks of the position, and what the solver proves of its moves.

import { SearchSlot } from "./api.js";
import { forgetReview, lineTo, playMove } from "./game.js";
import { element } from "./shared/dom.js";
import { sideName } from "./shared/tree.js";
import { changed, onChange, part, state, unlessSame } from "./state.js";
import { effort, grouped, percent, scoreText, sentence } from "./words.js";

const FEW = 5;
const VALUES = ["won", "drawn", undefined, "lost"];
const thinker = new SearchSlot(40);
const solver = new SearchSlot();
let showsAll = false;

const COLUMNS = [
  { title: "Score", key: "score", text: scoreText, about: "In evaluation points, or a proven result within so many plies" },
  { title: "Value", key: "expected", text: percent, about: "The expected result for the side to move" },
  { title: "Visits", key: "visits", text: grouped, about: "The simulations that went through the move" },
  { title: "Prior", key: "prior", text: percent, about: "Its probability before any search" },
];

// The finding that belongs to this position and the chosen agent, if there is one yet.
export function thought() {
  const { mode, node, isThinking, analyst, keepsOwnLimits } = state;
  const isCurrent = node.thought?.analyst === analyst && node.thought.keepsOwnLimits === keepsOwnLimits;
  return mode === "analyse" && isThinking && isCurrent ? node.thought : null;
}

function candidateRow(candidate, columns) {
  const [move, ...rest] = candidate.line;
  const row = element(
    "tr",
    {},
    element("td", { className: "move" }, element("button", { className: "link" }, move)),
    ...columns.map(({ key, text }) => element("td", {}, candidate[key] == null ? "" : text(candidate[key]))),
    element("td", { className: "line", title: rest.join(" ") }, rest.join(" ")),
  );
  row.dataset.move = move;
  return row;
}

// The table keeps its height while it is empty, so that nothing below it jumps.
function drawTable(found) {
  const moves = found?.moves ?? [];
  const columns = COLUMNS.filter(({ key }) => moves.some((candidate) => candidate[key] != null));
  const headings = columns.map(({ title, about }) => element("th", { title: about }, title));
  const rows = moves.slice(0, showsAll ? Infinity : FEW).map((candidate) => candidateRow(candidate, columns));
  while (rows.length < FEW) rows.push(element("tr", {}, element("td", { colSpan: columns.length + 2 })));
  const focused = document.activeElement.closest("#candidates tr")?.dataset.move;
  const [first, last] = [element("th", { className: "move" }, sideName(state.node.turn)), element("th", { className: "line" }, "Then")];
  part("candidates").replaceChildren(element("tr", {}, first, ...headings, last), ...rows);
  rows.find((row) => focused && row.dataset.move === focused)?.querySelector("button").focus();
  part("more").hidden = moves.length <= FEW;
  part("more").textContent = showsAll ? "Fewer" : `All ${moves.length}`;
}

function effortText(isOver) {
  const current = thought();
  if (isOver) return "The game is over.";
  if (!state.isThinking) return "Not thinking.";
  if (current?.failure) return current.failure;
  if (!current?.found) return "Thinking…";
  const { score, isForEachMove } = current.found;
  const proven = score && !("points" in score) ? [scoreText(score)] : [];
  // An agent of the user's own may report neither its nodes nor its depth.
  const spent = effort(current.found).join(", ");
  const amount = [...proven, spent && isForEachMove ? `${spent} each` : spent].filter(Boolean).join(", ");
  return current.done ? sentence(amount || "done") : `${sentence(amount || "thinking").slice(0, -1)}…`;
}

function drawProved({ facts, proved = {}, isSolved }) {
  const legal = facts?.legal ?? [];
  const count = Object.keys(proved).length;
  const isAsked = state.isSolving || count > 0;
  const rank = (move) => VALUES.indexOf(proved[move]?.value);
  const chip = (move) => {
    const { value, plies } = proved[move] ?? {};
    const title = plies ? `Proved ${value}, within ${plies} plies` : value ? `Proved ${value}` : "Not proved";
    return element("button", { className: value ?? "", title, onclick: () => playMove(move) }, `${move} ${value ?? "?"}`);
  };
  part("proved").replaceChildren(...(isAsked ? legal.toSorted((a, b) => rank(a) - rank(b)).map(chip) : []));
  part("solve").textContent = state.isSolving ? "Stop the solver" : "Ask the solver";
  part("solve").disabled = legal.length === 0 || count === legal.length;
  const progress = `${count} of ${legal.length} moves proved${isSolved && count < legal.length ? "; the rest are beyond its limits" : ""}.`;
  part("solver-state").textContent = isAsked || isSolved ? progress : "It proves moves won, drawn or lost. Try it near a game's end.";
}

onChange(() => {
  const { mode, node, analyst, isThinking, keepsOwnLimits, isSolving } = state;
  const isOver = Boolean(node.facts?.ending);
  const isOpen = mode === "analyse" && Boolean(node.facts) && !isOver;
  const line = lineTo(node);
  const wantsThought = isOpen && isThinking && !(thought()?.done && !thought().failure);
  thinker.want(wantsThought && { kind: "think", line, agent: analyst, ownLimits: keepsOwnLimits }, node, (news) => {
    node.thought = { ...news, analyst, keepsOwnLimits };
    changed();
  });
  solver.want(isOpen && isSolving && { kind: "solve", line }, node, ({ found, done, failure }) => {
    node.proved = { ...node.proved, ...found };
    node.isSolved = done && !failure;
    changed({ isSolving: !done, ...(failure && { message: { text: failure, tone: "bad" } }) });
  });
  if (mode !== "analyse") return;

  const found = thought()?.found;
  unlessSame(drawTable, found, node, showsAll);
  unlessSame(drawProved, node, node.facts, node.proved, isSolving);
  part("candidates").hidden = !isThinking;
  part("effort").textContent = effortText(isOver);
  part("effort").className = thought()?.failure ? "fault" : "muted";
  part("analyst").value = analyst;
  part("thinking").checked = isThinking;
  part("own-limits").checked = keepsOwnLimits;
  part("own-limits").parentNode.hidden = !state.command.agents.analysts.find(({ name }) => name === analyst).takesNodes;
});

// A row that is redrawn between a press and its release gets no click, so `onclick` serves only keys.
const moveUnder = ({ target }) => target.closest("tr")?.dataset.move ?? null;
part("candidates").onpointerover = (event) => {
  if (event.pointerType === "mouse" && moveUnder(event) !== state.pointedMove) changed({ pointedMove: moveUnder(event) });
};
part("candidates").onpointerleave = () => changed({ pointedMove: null });
part("candidates").onpointerup = (event) => event.button === 0 && moveUnder(event) && playMove(moveUnder(event));
part("candidates").onclick = (event) => event.detail === 0 && moveUnder(event) && playMove(moveUnder(event));
part("more").onclick = () => {
  showsAll = !showsAll;
  changed();
};
part("thinking").onchange = ({ target }) => changed({ isThinking: target.checked });
part("own-limits").onchange = ({ target }) => changed({ keepsOwnLimits: target.checked });
part("analyst").onchange = ({ target }) => {
  forgetReview();
  changed({ analyst: target.value });
};
part("solve").onclick = () => changed({ isSolving: !state.isSolving });
