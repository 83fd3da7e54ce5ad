// Setting up a position. The draft may be anything, and the server judges it when it is done.

import { ask } from "./api.js";
import { checkedGame, goTo, openGame } from "./game.js";
import { layoutOptions } from "./new-game.js";
import { colorAt, fenOf, rootAt, withPiece } from "./shared/tree.js";
import { changed, onChange, part, say, state } from "./state.js";

const TOOLS = ["black", "white", "empty"];
const edit = (changes) => changed({ draft: { ...state.draft, ...changes }, message: null });

export const draftOf = ({ ranks, turn }) => ({ ranks, turn, quietPlies: 0, number: 1, tool: "black" });

// What a stroke that begins on this square puts down. On a piece of the tool's colour, it erases.
export const strokeFrom = (square) => (colorAt(state.draft, square) === state.draft.tool ? "empty" : state.draft.tool);

export function paint(square, stroke) {
  if ((colorAt(state.draft, square) ?? "empty") !== stroke) edit({ ranks: withPiece(state.draft.ranks, square, stroke) });
}

async function finish() {
  try {
    const game = await checkedGame(fenOf(state.draft), part("setup-rules").value);
    changed({ mode: "analyse", draft: null });
    openGame(game, game.root, "analyse");
  } catch ({ message }) {
    say(message, "bad");
  }
}

onChange(() => {
  if (!state.draft) {
    part("setup-rules").value = state.game.rules;
    return;
  }
  for (const tool of TOOLS) part(`tool-${tool}`).ariaPressed = state.draft.tool === tool;
  part("setup-turn").value = state.draft.turn;
  part("setup-rules").value ||= state.game.rules;
});

for (const tool of TOOLS) part(`tool-${tool}`).onclick = () => edit({ tool });
part("edit").onclick = () => goTo(state.node, { mode: "setup", draft: state.draft ?? { ...draftOf(state.node), modeBefore: state.mode } });
part("setup-turn").onchange = ({ target }) => edit({ turn: target.value });
part("setup-clear").onclick = () => edit({ ranks: state.draft.ranks.map((row) => ".".repeat(row.length)) });
part("setup-cancel").onclick = () => goTo(state.node, { mode: state.draft.modeBefore ?? "analyse", draft: null });
part("setup-done").onclick = finish;
part("setup-layout").replaceChildren(new Option("Choose a layout…", ""), ...layoutOptions());
part("setup-layout").onchange = async ({ target }) => {
  const { start } = await ask("position", { start: target.value, rules: "standard" });
  target.value = "";
  if (state.draft) edit({ ranks: rootAt(start).ranks, turn: "black" });
};
