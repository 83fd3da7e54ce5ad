// Keeps the game, its variations and the page's settings in the address, and reads them back.
//
// `moves` is the main line. Each `line` is a variation: how many plies it shares with the line
// before it, and then its own moves. The board shows ply `ply` of line `at`, where 0 is the main one.

import { addNotes, checkedGame, goTo, listedGame } from "./game.js";
import { newMatch } from "./play.js";
import { draftOf } from "./setup.js";
import { cancelAddress, setAddress } from "./shared/dom.js";
import { fenOf, lineFrom, movesTo, pathTo, rootAt, splitMoves } from "./shared/tree.js";
import { onChange, say, state } from "./state.js";

const shortFen = (node) => fenOf(node).split(" ").slice(0, 2).join(" ");
const whole = (text) => Math.max(Number.parseInt(text, 10) || 0, 0);
let isReading = false;

// The last node of every line, in the order in which the tree is read.
function endsOf(root) {
  const [ends, waiting] = [[], [root]];
  while (waiting.length > 0) {
    const node = waiting.pop();
    if (node.children.length === 0) ends.push(node);
    waiting.push(...node.children.toReversed());
  }
  return ends;
}

function address() {
  const { game, node, draft } = state;
  const ends = endsOf(game.root);
  const lines = ends.map(movesTo);
  const variations = lines.slice(1).map((moves, index) => {
    const shared = moves.findIndex((move, ply) => move !== lines[index][ply]);
    return ["line", [shared, ...moves.slice(shared)].join(" ")];
  });
  const stated = lineFrom(game.root).findLast((each) => each.stated);
  const keys = [
    ["mode", state.mode === "play" && "play"],
    ["game", game.key],
    ["fen", shortFen(game.root)],
    ["rules", game.rules !== "standard" && game.rules],
    ["moves", lines[0].join(" ")],
    ...variations,
    ["at", ends.indexOf(lineFrom(node).at(-1))],
    ["ply", `${node.ply}`],
    ["played", game.playedTo?.children.length > 0 && `${game.playedTo.ply}`],
    ["opening", game.opening],
    ["result", stated && [stated.stated.winner, stated.stated.termination, stated.ply].join(" ")],
    ...Object.entries(game.match ?? { black: game.black, white: game.white }),
    ["agent", state.analyst !== state.command.agents.analysts[0].name && state.analyst],
    ["think", !state.isThinking && "off"],
    ["limits", state.keepsOwnLimits && "own"],
    ["groups", !state.showsGroups && "off"],
    ["flipped", state.isFlipped && "yes"],
    ["setup", draft && shortFen(draft)],
  ];
  return `#${new URLSearchParams(keys.filter(([, value]) => value))}`.replaceAll("%2F", "/");
}

async function spelledGame(link) {
  const lines = [splitMoves(link.get("moves") ?? "")];
  for (const [shared, ...moves] of link.getAll("line").map(splitMoves)) {
    lines.push([...lines.at(-1).slice(0, whole(shared)), ...moves]);
  }
  const game = await checkedGame(link.get("fen") ?? "standard", link.get("rules") ?? "standard", lines);
  const [winner, termination, ply] = splitMoves(link.get("result") ?? "");
  const ended = lineFrom(game.root)[whole(ply)];
  if (termination && ended) ended.stated = { winner, termination };
  return { ...game, black: link.get("black") ?? "", white: link.get("white") ?? "", opening: whole(link.get("opening")) };
}

// Any board may be a draft, even one that is no position yet.
function draftIn(fen) {
  const { ranks, turn } = rootAt(fen);
  const isBoard = ranks.length >= 4 && ranks.length <= 8 && ranks.every((row) => /^[Ll.]+$/.test(row) && row.length === ranks.length);
  return isBoard ? draftOf({ ranks, turn }) : null;
}

async function show(link) {
  const { library, agents } = state.command;
  const isSpelled = link.has("fen") || link.has("moves");
  let listed = library.games.find(({ key }) => key === link.get("game"));
  if (!isSpelled && !listed) throw new Error(`This board has no game ${link.get("game")}.`);
  const game = isSpelled ? await spelledGame(link) : listedGame(listed);
  // The server may have been started again with other games.
  const isSameGame = listed?.start === shortFen(game.root) && listed.black === (game.black || "Black") && listed.white === (game.white || "White");
  if (!isSameGame) listed = null;
  Object.assign(game, { listed, key: listed?.key });
  if (link.has("side") || link.get("mode") === "play") {
    game.match = newMatch(link.get("opponent") ?? "", link.get("side") === "white" ? "white" : "black", whole(link.get("seed")));
    const line = lineFrom(game.root);
    game.playedTo = (link.has("played") && line[whole(link.get("played"))]) || line.at(-1);
  }
  const path = pathTo(game.ends?.[whole(link.get("at"))] ?? lineFrom(game.root).at(-1));
  const draft = link.has("setup") ? draftIn(link.get("setup")) : null;
  isReading = false;
  goTo((link.has("ply") && path[whole(link.get("ply"))]) || path.at(-1), {
    game,
    draft,
    mode: draft ? "setup" : link.get("mode") === "play" ? "play" : "analyse",
    analyst: (agents.analysts.find(({ name }) => name === link.get("agent")) ?? agents.analysts[0]).name,
    isThinking: link.get("think") !== "off",
    keepsOwnLimits: link.get("limits") === "own",
    showsGroups: link.get("groups") !== "off",
    isFlipped: link.has("flipped"),
  });
  if (listed) addNotes(game, listed);
}

// Shows what the address holds. If that is nothing, or is wrong, `openDefault` fills an empty board.
export async function followAddress(openDefault) {
  cancelAddress();
  const link = new URLSearchParams(location.hash.slice(1));
  let fault = null;
  if (["fen", "moves", "game"].some((key) => link.has(key))) {
    isReading = true;
    await show(link).catch(({ message }) => (fault = message));
  }
  // The faulty address stays in the history, to be mended.
  if (fault) history.pushState(null, "");
  if (!state.game) await openDefault();
  isReading = false;
  if (fault) say(`The address cannot be opened. ${fault}`, "bad");
}

onChange(() => {
  if (!isReading) setAddress(address());
});
