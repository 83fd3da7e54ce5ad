// Says where the game stands, and what the person at the board most needs to know.

import { endingAt, goTo, isPersonsTurn, mainEnd, playMove } from "./game.js";
import { players } from "./play.js";
import { element } from "./shared/dom.js";
import { childAfter, colorAt, moveNumber, sideName } from "./shared/tree.js";
import { onChange, part, state, unlessSame } from "./state.js";
import { counted, effort, grouped, percent, scoreText } from "./words.js";

const link = (text, onclick) => element("button", { className: "link", onclick }, text);

function headline() {
  const { mode, node, game } = state;
  const ending = endingAt(node);
  if (state.message?.title) return state.message.title;
  if (mode === "setup") return "Set up a position";
  if (mode === "play" && game.match.opponent) {
    if (ending) return ending.winner === "draw" ? "A draw" : ending.winner === game.match.side ? "You win!" : "You lose";
    if (isPersonsTurn()) return `Your move, as ${sideName(node.turn)}`;
    if (node === mainEnd()) return `${game.match.opponent} is thinking…`;
  }
  if (ending) return ending.winner === "draw" ? "A draw" : `${sideName(ending.winner)} wins`;
  const after = mode === "analyse" && node.parent ? `, after ${moveNumber(node)} ${node.move}` : "";
  return `${sideName(node.turn)} to move${after}`;
}

function reachText(node, square) {
  const lines = node.facts.reach[square].filter(({ squares }) => squares.length > 1);
  const counts = lines.map(({ name, pieces }) => `${name} ${pieces}`).join(", ");
  const owner = colorAt(node, square) === node.turn ? "" : ` It is ${sideName(colorAt(node, square))}'s.`;
  return `The piece on ${square} goes as far as each line has pieces: ${counts}.${owner}`;
}

// What the player recorded with the move that led here, and what the analysis makes of that move.
function lastMoveText(node) {
  const { note, review, parent } = node;
  const parts = [];
  if (note?.expected != null) {
    const own = [note.score && `${scoreText(note.score)} for itself`, ...effort(note)].filter(Boolean);
    const visits = note.visits.toSorted((a, b) => b[1] - a[1]).slice(0, 3).map(([move, count]) => `${move} ${grouped(count)}`);
    if (visits.length > 0) own.push(`visits ${visits.join(", ")}`);
    const name = players()[parent.turn] || sideName(parent.turn);
    parts.push(`${name} gave Black ${percent(node.recorded)}${own.length > 0 ? ` (${own.join(", ")})` : ""}. `);
  }
  if (review && !review.opening) {
    const [before, after] = [review.score_before, review.score].map(({ expected }) => percent(expected));
    const better = link(review.best, () => goTo(childAfter(parent, review.best)));
    const reply = node.children[0]?.review;
    const showsLate = reply && reply.best === reply.move && Math.abs(reply.score.expected - review.score.expected) >= 0.1;
    const later = showsLate ? `, and ${percent(reply.score.expected)} after the reply` : "";
    if (review.best === node.move) parts.push(`The analysis agrees with the move, and gives Black ${after}.`);
    else if (before === after && !later) parts.push(`The analysis gives Black ${after}, as it does with `, better, ".");
    else parts.push(`By the analysis Black went from ${before} to ${after}${later}; it prefers `, better, ".");
  }
  return parts;
}

// The tone, and then the text's parts.
function detail() {
  const { mode, node, message, selected } = state;
  const { facts } = node;
  const ending = endingAt(node);
  if (message) return [message.tone ?? "", message.text];
  if (mode === "setup") return ["", "Click or drag over the squares to place pieces. A second click removes one."];
  if (facts && selected) return ["", reachText(node, selected)];
  if (ending) return [mode === "play" && ending.winner === state.game.match.side ? "good" : "", ending.text];
  if (facts?.legal[0] === "pass") return ["", `${sideName(node.turn)} has no move, and must `, link("pass", () => playMove("pass")), "."];
  if (mode === "analyse") {
    const parts = [...lastMoveText(node), facts?.threat ? ` ${facts.threat.text}` : ""];
    return ["", ...(parts.some(Boolean) ? parts : ["Move either side's pieces to try a variation, or click one of the agent's moves."])];
  }
  if (facts?.threat && isPersonsTurn()) return ["bad", facts.threat.text];
  if (node !== mainEnd()) return ["", "This is not the latest position. ", link("Return to the game", () => goTo(mainEnd())), "."];
  const last = node.parent && `${sideName(node.parent.turn)} played ${node.move}${node.captures ? ", a capture" : ""}. `;
  const groups = facts ? ` You have ${counted(facts.groups[node.turn].length, "group")} to join into one.` : "";
  return ["", last ?? "", isPersonsTurn() ? `Pick a piece to see where it can go.${groups}` : ""];
}

// A screen reader speaks each change, so the same words are not written twice.
function draw(_words, title, tone) {
  part("status").className = tone;
  part("headline").textContent = title;
  part("detail").replaceChildren(...detail().slice(1));
}

onChange(() => {
  const [tone, ...parts] = detail();
  unlessSame(draw, parts.map((each) => each.textContent ?? each).join(""), headline(), tone, state.node);
});
