// Steps through games that loa has already checked, and keeps the position in the address.

import { BoardView } from "./shared/board.js";
import { cancelAddress, copyOnClick, setAddress } from "./shared/dom.js";
import { ScoreGraph } from "./shared/graph.js";
import { MoveList } from "./shared/moves.js";
import { GamePicker, keyedGames } from "./shared/picker.js";
import { fenOf, lineFrom, nodeAfter, rootAt, sideName, splitMoves } from "./shared/tree.js";

const viewer = document.getElementById("viewer");
const part = (name) => document.getElementById(`viewer-${name}`);
const { note, opensAt, pairings } = JSON.parse(part("data").textContent);
const games = keyedGames(pairings.flatMap((pairing) => pairing.games));
const board = new BoardView(part("board"));
const graph = new ScoreGraph(part("plot"), step);
const moveList = new MoveList(part("moves"), (node) => step(node.ply));
const picker = new GamePicker(part("picker"), "viewer", games, (picked) => {
  showGame(picked);
  step(0);
});
let game, line, ply;
// Until the reader has chosen a position, the address is left to the rest of the page.
let isChosen = false;

function showGame(wanted) {
  game = wanted;
  const root = rootAt(game.start);
  nodeAfter(root, splitMoves(game.moves));
  line = lineFrom(root);
  game.scores?.forEach((score, index) => (line[index + 1].recorded = score === null ? null : score / 1000));
  part("scores").hidden = !game.scores;
  graph.draw(line, game.opening);
  moveList.draw(root, game.opening);
  part("black").textContent = game.black;
  part("white").textContent = game.white;
}

function showPly(wanted) {
  const last = line.length - 1;
  ply = Math.max(0, Math.min(wanted, last));
  const node = line[ply];
  board.draw(node, ply === last ? game.connected : []);
  if (node.from) board.arrow(node.from, node.to, "last-move");
  const state = ply === last ? game.result : `${sideName(node.turn)} to move`;
  const stage = ply > 0 && ply <= game.opening ? " (opening)" : "";
  part("status").textContent = `Ply ${ply} of ${last}${ply ? `: ${node.move}` : ""}${stage}. ${state}`;
  part("score").textContent = node.recorded == null ? "" : `At this move: ${(100 * node.recorded).toFixed(1)}%.`;
  part("fen").value = fenOf(node);
  graph.mark(ply);
  moveList.mark(node);
  // A button that is really disabled would lose the focus, and the arrow keys with it.
  for (const name of ["first", "back"]) part(name).setAttribute("aria-disabled", ply === 0);
  for (const name of ["next", "last"]) part(name).setAttribute("aria-disabled", ply === last);
}

function address(section) {
  const keys = Object.entries({ game: game.key, ply, ...picker.filter, section });
  return `#${new URLSearchParams(keys.filter(([, value]) => value || value === 0))}`;
}

function step(wanted) {
  showPly(wanted);
  isChosen = true;
  setAddress(address());
}

// Shows the game that a link asks for, or returns a sentence on why it cannot.
function follow(link) {
  const filter = Object.fromEntries(link);
  const wanted = games.find(({ key }) => key === link.get("game"));
  if (link.has("game") && !wanted) return `Game ${link.get("game")} is not in this page.`;
  const found = picker.show(filter, wanted) ?? (wanted && picker.show({}, wanted));
  if (!found) return `This page has no such game of ${[filter.agent, filter.opponent].filter(Boolean).join(" against ")}.`;
  showGame(found);
  showPly(Number.parseInt(link.get("ply"), 10) || 0);
  isChosen = true;
  setAddress(address(link.get("section")));
  return null;
}

function onAddress() {
  cancelAddress();
  const target = location.hash.slice(1);
  const link = new URLSearchParams(target);
  if (!link.has("game") && !link.has("agent")) {
    // A link to a section has replaced the position, so the address now names both.
    if (isChosen && document.getElementById(target)) setAddress(address(target));
    return;
  }
  const fault = follow(link);
  part("note").textContent = fault ? `${fault} ${note}` : note;
  const isLow = viewer.offsetHeight > innerHeight && link.has("game") && !fault;
  (document.getElementById(link.get("section")) ?? (isLow ? part("columns") : viewer)).scrollIntoView();
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // Home and End belong to the page unless the focus is in the viewer.
  const ends = viewer.contains(event.target) ? { Home: 0, End: Infinity } : {};
  const wanted = { ArrowLeft: ply - 1, ArrowRight: ply + 1, ...ends }[event.key];
  const { top, bottom } = viewer.getBoundingClientRect();
  if (wanted === undefined || bottom < 0 || top > innerHeight) return;
  event.preventDefault();
  step(wanted);
}

part("first").onclick = () => step(0);
part("back").onclick = () => step(ply - 1);
part("next").onclick = () => step(ply + 1);
part("last").onclick = () => step(Infinity);
copyOnClick(part("copy"), () => part("fen").value);
copyOnClick(part("link"), () => new URL(address(), location.href).href);
document.addEventListener("keydown", onKey);
addEventListener("hashchange", onAddress);
part("note").textContent = note;
showGame(picker.show({}));
showPly(opensAt);
onAddress();
