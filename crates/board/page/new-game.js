// The dialog that starts a game, and the switch between playing and analysing.

import { goTo, lineTo, mainEnd } from "./game.js";
import { listOpponents, newMatch, startMatch } from "./play.js";
import { fenOf } from "./shared/tree.js";
import { part, state } from "./state.js";

const HERE = "here";

export function layoutOptions() {
  const sizes = [7, 6, 5, 4].map((size) => new Option(`${size}×${size}`, `${size}x${size}`));
  return [new Option("Standard, 8×8", "standard"), new Option("Scrambled Eggs, 8×8", "scrambled-eggs"), ...sizes];
}

function showDialog(startsHere) {
  const { game, node, command } = state;
  const starts = [new Option("As the last game began", fenOf(game.root)), new Option("From this position", HERE)];
  part("new-layout").replaceChildren(...layoutOptions(), ...starts);
  const usual = game.match ? fenOf(game.root) : "standard";
  part("new-layout").value = startsHere ? HERE : usual;
  listOpponents(part("new-opponent"));
  part("new-opponent").value = game.match?.opponent ?? command.agents.opponent;
  part("new-side").value = startsHere ? node.turn : (game.match?.side ?? "black");
  part("new-rules").value = game.rules;
  part("new-fault").textContent = "";
  part("new-dialog").showModal();
  part("new-start").focus();
}

async function start() {
  const [layout, rules, opponent, side] = ["layout", "rules", "opponent", "side"].map((name) => part(`new-${name}`).value);
  const line = layout === HERE ? { ...lineTo(state.node), rules } : { start: layout, rules };
  try {
    await startMatch(line, newMatch(opponent, side === "random" ? ["black", "white"][Math.round(Math.random())] : side));
    part("new-dialog").close();
  } catch ({ message }) {
    part("new-fault").textContent = message;
  }
}

part("new").onclick = () => showDialog(false);
part("new-start").onclick = start;
part("mode-play").onclick = () => (state.game.match ? goTo(mainEnd(), { mode: "play", draft: null }) : showDialog(true));
part("mode-analyse").onclick = () => goTo(state.node, { mode: "analyse", draft: null });
