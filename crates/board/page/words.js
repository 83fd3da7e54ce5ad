// Numbers and results, in words.

import { sideName } from "./shared/tree.js";

export const percent = (share) => `${Math.round(100 * share)}%`;
export const grouped = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
export const sentence = (clause) => `${clause.replace(/^[a-z](?![a-z]*[\d_:])/, (first) => first.toUpperCase())}.`;

export function scoreText(score) {
  if ("win_in" in score) return `win in ${score.win_in}`;
  if ("loss_in" in score) return `loss in ${score.loss_in}`;
  return `${score.points < 0 ? "−" : "+"}${Math.abs(score.points)}`;
}

// How much was searched, as a list of phrases.
export function effort({ depth, nodes }) {
  return [depth != null && `depth ${depth}`, nodes != null && counted(nodes, "node")].filter(Boolean);
}

// A result that the board does not show.
export function statedText({ winner, termination }) {
  const result = winner === "draw" ? "Drawn" : `${sideName(winner)} wins`;
  if (["resignation", "adjudication"].includes(termination)) return `${result} by ${termination}.`;
  return termination === "stated-result" ? `${result}, as the record states.` : `${result} (${termination}).`;
}
