// A game against an agent or between two people: the opponent's moves, hints, undo and resigning.

import { SearchSlot } from "./api.js";
import { checkedGame, endingAt, goTo, isPersonsTurn, lineTo, mainEnd, openGame, playMove, promote, remove } from "./game.js";
import { element } from "./shared/dom.js";
import { fenOf, otherSide, pathTo, sideName } from "./shared/tree.js";
import { changed, onChange, part, say, state } from "./state.js";

// An instant reply would hide the person's own move.
const opponent = new SearchSlot(300);
const adviser = new SearchSlot();
const mustPass = ({ facts }) => facts?.legal[0] === "pass";

// An empty `opponent` is another person. `side` is the person's.
export function newMatch(opponent, side, seed = Math.ceil(Math.random() * 1e6)) {
  return { opponent, side, seed };
}

// Who plays Black and who White, as a record would name them.
export function players() {
  const { match, black, white } = state.game;
  if (!match) return { black, white };
  return match.opponent ? { [match.side]: "Player", [otherSide(match.side)]: match.opponent } : { black: "", white: "" };
}

export async function startMatch({ start, rules, moves = [] }, match) {
  const game = { ...(await checkedGame(start, rules, [moves])), match };
  game.playedTo = game.ends[0];
  openGame(game, game.playedTo, "play", { isFlipped: Boolean(match.opponent) && match.side === "white" });
}

export function listOpponents(select) {
  const { levels, analysts } = state.command.agents;
  const option = ({ name, about }) => new Option(about ? `${name}: ${about}` : name, name);
  select.replaceChildren(
    element("optgroup", { label: "Levels" }, ...levels.map(option)),
    element("optgroup", { label: "Agents" }, ...analysts.map(option)),
    element("optgroup", { label: "Two people" }, new Option("Another person, at this screen", "")),
  );
}

// The last position before this one in which a person had a choice.
function lastChoice() {
  return pathTo(state.node).findLast((node) => node !== state.node && isPersonsTurn(node) && !mustPass(node));
}

function undo() {
  const { node } = state;
  if (node.stated) {
    delete node.stated;
    return say("The game goes on.");
  }
  const choice = lastChoice();
  const move = pathTo(node)[choice.ply + 1];
  remove(move);
  promote(choice);
  goTo(choice, { message: { text: `Took back ${move.move}.` } });
}

function resign() {
  const { match } = state.game;
  const end = mainEnd();
  end.stated = { winner: otherSide(match.opponent ? match.side : end.turn), termination: "resignation" };
  goTo(end);
}

function onOpponentsMove({ found, failure }) {
  if (found) playMove(found.move);
  else changed({ message: { title: "The opponent cannot move", text: failure, tone: "bad" } });
}

function onHint({ found, failure }) {
  if (failure) changed({ wantsHint: false, message: { text: failure, tone: "bad" } });
  else changed({ wantsHint: false, selected: null, hint: found.move, message: { text: found.text, tone: "good" } });
}

onChange(() => {
  const { mode, node, game } = state;
  const isOpen = mode === "play" && Boolean(node.facts) && !endingAt(node);
  const isLatest = isOpen && node === mainEnd();
  const line = lineTo(node);
  if (isLatest && mustPass(node)) {
    const message = { text: `${sideName(node.turn)} has no move, and passes.` };
    queueMicrotask(() => node === state.node && playMove("pass", { message }));
  }
  const awaitsOpponent = isLatest && !isPersonsTurn() && !mustPass(node);
  opponent.want(awaitsOpponent && { kind: "move", line, agent: game.match.opponent, seed: game.match.seed + node.ply }, node, onOpponentsMove);
  adviser.want(isOpen && state.wantsHint && { kind: "hint", line }, node, onHint);
  if (mode !== "play") return;

  const isOver = Boolean(endingAt(mainEnd()));
  part("hint").hidden = isOver && !isOpen;
  part("resign").hidden = isOver;
  for (const id of ["again", "look-back"]) part(id).hidden = !isOver;
  part("hint").disabled = !isPersonsTurn();
  part("undo").disabled = !node.stated && !lastChoice();
  part("opponent").value = game.match.opponent;
});

part("hint").onclick = () => changed({ wantsHint: true, message: { text: "Looking for a good move…" } });
part("undo").onclick = undo;
part("resign").onclick = resign;
part("look-back").onclick = () => goTo(state.node, { mode: "analyse" });
part("again").onclick = () => {
  const { root, rules, match } = state.game;
  startMatch({ start: fenOf(root), rules }, newMatch(match.opponent, match.side));
};
part("opponent").onchange = ({ target }) => {
  state.game.match.opponent = target.value;
  changed({ message: null });
};
