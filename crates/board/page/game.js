// Opening a game, moving about in its tree, and adding moves to it.

import { ask } from "./api.js";
import { childAfter, fenOf, lineFrom, movesTo, nodeAfter, pathTo, rootAt, splitMoves, squaresOf } from "./shared/tree.js";
import { changed, say, state } from "./state.js";
import { statedText } from "./words.js";

// A node's game, as the server takes it.
export const lineTo = (node) => ({ start: fenOf(state.game.root), rules: state.game.rules, moves: movesTo(node) });
export const aboutGame = () => ({ opening: state.game.opening, stated: mainEnd().stated });
export const startsVariation = (node) => Boolean(node.parent) && (node.parent.children[0] !== node || node.parent === state.game.playedTo);
export const isInVariation = (node) => pathTo(node).some(startsVariation);

// Moves that are tried after a resignation, or ahead of a game being played, are no part of the game.
export function mainEnd() {
  const line = lineFrom(state.game.root);
  return line.findLast((node) => node.stated && node.parent) ?? state.game.playedTo ?? line.at(-1);
}

// The `winner` and a `text`, if the game ends at this node.
export function endingAt({ facts, stated }) {
  return facts?.ending ?? (stated ? { winner: stated.winner, text: statedText(stated) } : null);
}

export function factsOf(node) {
  const receive = (facts) => {
    node.facts = facts;
    if (node === state.node) changed();
    return facts;
  };
  node.factsPromise ??= ask("position", lineTo(node)).then(receive);
  return node.factsPromise;
}

export function goTo(node, changes = {}) {
  if (!node) return;
  const left = { selected: null, hint: null, wantsHint: false, isSolving: false, pointedMove: null, message: null };
  changed({ ...left, node, ...changes });
  factsOf(node).catch(({ message }) => say(message, "bad"));
}

// A game whose lines the server has checked. `ends` holds the last node of each.
export async function checkedGame(start, rules, lines = [[]]) {
  const checked = await Promise.all(lines.map((moves) => ask("position", { start, rules, moves })));
  const root = rootAt(checked[0].start);
  const ends = checked.map((facts) => Object.assign(nodeAfter(root, facts.moves), { facts }));
  return { root, rules: checked[0].rules, black: "", white: "", opening: 0, ends };
}

// A game from a list that the server has read.
export function listedGame({ start, rules = "standard", moves, black, white, opening, winner, stated }) {
  const root = rootAt(start);
  const end = nodeAfter(root, splitMoves(moves));
  if (stated) end.stated = { winner, termination: stated };
  return { root, rules, black: black === "Black" ? "" : black, white: white === "White" ? "" : white, opening };
}

// The game that was on the board keeps its place in the browser's history.
export function openGame(game, node, mode, changes = {}) {
  if (state.game) history.pushState(null, "");
  goTo(node, { game, mode, draft: null, cursor: null, ...changes });
}

// Adds what a run's agents recorded to those nodes that are still its game's.
export async function addNotes(game, listed) {
  const played = [game.root];
  for (const move of splitMoves(listed.moves)) played.push(played.at(-1)?.children.find((child) => child.move === move));
  try {
    for (const note of await ask("notes", listed.number)) {
      const node = played[note.ply + 1];
      if (!node) continue;
      node.note = note;
      if (note.expected !== null) node.recorded = node.parent.turn === "black" ? note.expected : 1 - note.expected;
    }
    changed();
  } catch ({ message }) {
    say(message, "bad");
  }
}

// One agent's scores must not pass for another's, which may be slow to come or never come.
export function forgetReview() {
  const nodes = [state.game.root];
  for (const node of nodes) {
    node.review = node.analysed = undefined;
    nodes.push(...node.children);
  }
  state.game.review = undefined;
}

// Puts the node on the main line. A game being played then goes on from it.
export function promote(node) {
  for (const each of pathTo(node).slice(1)) {
    each.parent.children = [each, ...each.parent.children.filter((other) => other !== each)];
  }
  if (state.game.match) state.game.playedTo = node;
}

export function remove(node) {
  node.parent.children = node.parent.children.filter((other) => other !== node);
}

// Plays a legal move. In a game being played it becomes the main line.
export function playMove(move, changes) {
  const child = childAfter(state.node, move);
  if (state.mode === "play") promote(child);
  goTo(child, changes);
}

export function isPersonsTurn(node = state.node) {
  const { match } = state.game;
  return state.mode !== "play" || !match.opponent || match.side === node.turn;
}

// Plays the move that `text` spells, or says why not. A legal one needs no word from the server.
export async function tryMove(text) {
  const { node } = state;
  const facts = node.facts ?? (await factsOf(node));
  if (node !== state.node) return;
  if (state.mode === "play" && endingAt(node)) return say("The game is over. Play again, or undo.", "bad");
  if (!isPersonsTurn()) return say("It is not your turn.", "bad");
  const legal = facts.legal.find((move) => squaresOf(move).join("") === text.replace(/[-x]/, ""));
  if (legal) return playMove(legal);
  const line = lineTo(node);
  try {
    const { moves } = await ask("position", { ...line, moves: [...line.moves, text] });
    if (node === state.node) playMove(moves.at(-1));
  } catch ({ message }) {
    if (node === state.node) say(message.replaceAll("`", ""), "bad");
  }
}
