// The dialog that gives the position as a FEN or a diagram, and the game as PGN or a link.

import { fetchAnswer } from "./api.js";
import { aboutGame, lineTo, mainEnd } from "./game.js";
import { players } from "./play.js";
import { copyOnClick, element } from "./shared/dom.js";
import { fenOf, lineFrom } from "./shared/tree.js";
import { part, state } from "./state.js";

// The line that begins with this move. Each variation is listed at the move that it replaces.
function annotatedLine(first) {
  return lineFrom(first).map((node) => {
    const [main, ...others] = node.parent.children;
    const { move, recorded, analysed } = node;
    return { move, recorded, analysed, variations: node === main ? others.map(annotatedLine) : [] };
  });
}

function annotatedGame() {
  const { root } = state.game;
  const [moves, end] = [annotatedLine(root.children[0]), mainEnd()];
  // PGN can go on past a game's end only in a variation that repeats the last move.
  const tried = end.parent ? moves.splice(end.ply) : [];
  if (tried.length > 0) moves.at(-1).variations.push([{ move: end.move }, ...tried]);
  return { from: lineTo(root), ...players(), about: aboutGame(), moves };
}

function save(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const showFault = ({ message }) => (part("export-fault").textContent = message);

part("export").onclick = () => {
  part("fen").value = fenOf(state.draft ?? state.node);
  part("pgn").value = "";
  part("export-fault").textContent = "";
  part("export-dialog").showModal();
  fetchAnswer("pgn", annotatedGame()).then(({ bytes }) => (part("pgn").value = new TextDecoder().decode(bytes)), showFault);
};
for (const format of ["svg", "png"]) {
  part(`save-${format}`).onclick = () => {
    const line = state.draft ? { start: fenOf(state.draft), rules: state.game.rules } : lineTo(state.node);
    fetchAnswer(format, line).then(({ type, bytes }) => save(`position.${format}`, new Blob([bytes], { type })), showFault);
  };
}
part("save-pgn").onclick = () => save("game.pgn", new Blob([part("pgn").value], { type: "application/x-chess-pgn" }));
copyOnClick(part("copy-fen"), () => part("fen").value);
copyOnClick(part("copy-pgn"), () => part("pgn").value);
copyOnClick(part("copy-link"), () => location.href);
