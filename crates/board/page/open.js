// Opening one of the command's games, or a record that is pasted, dropped or chosen.

import { ask } from "./api.js";
import { addNotes, listedGame, openGame } from "./game.js";
import { element } from "./shared/dom.js";
import { GamePicker, keyedGames } from "./shared/picker.js";
import { lineFrom } from "./shared/tree.js";
import { onChange, part, say, state } from "./state.js";
import { counted, sentence } from "./words.js";

const dialog = part("open-dialog");
// The name under which the tab keeps a pasted file's games over a reload.
const PASTED = "file";

export function openListed(listed, ply = 0) {
  const isCommands = state.command.library.games.includes(listed);
  const game = { ...listedGame(listed), listed, key: isCommands ? listed.key : undefined };
  const line = lineFrom(game.root);
  openGame(game, line[ply] ?? line.at(-1), "analyse");
  if (isCommands) addNotes(game, listed);
  dialog.close();
}

function offer(prefix, title, { games, warnings }) {
  part(`${prefix}-library`)?.remove();
  if (games.length === 0) return;
  const lists = element("div");
  const picker = new GamePicker(lists, prefix, games, (game) => (picked = game));
  let picked = picker.show({});
  // The lists open at the game that is on the board, so that the next one is close by.
  dialog.addEventListener("show", () => {
    const current = games.find((game) => game === state.game.listed);
    if (current) picked = picker.show(picker.filter, current) ?? picker.show({}, current);
  });
  const open = element("button", { id: `${prefix}-open`, className: "primary", onclick: () => openListed(picked) }, "Open this game");
  const notes = warnings.map((warning) => element("p", { className: "small fault" }, sentence(warning)));
  const heading = element("h3", {}, `${title}: ${counted(games.length, "game")}`);
  part("libraries").append(element("div", { id: `${prefix}-library` }, heading, lists, ...notes, element("div", { className: "row end" }, open)));
}

export function offerLibraries() {
  offer("run", "From the command", state.command.library);
  const pasted = JSON.parse(sessionStorage.getItem(PASTED));
  if (pasted) offer(PASTED, "Pasted or dropped", pasted);
}

function showDialog() {
  part("open-fault").textContent = "";
  dialog.dispatchEvent(new Event("show"));
  if (!dialog.open) dialog.showModal();
}

// One byte over the limit is enough for the server to refuse a file.
async function read(blob) {
  let library;
  try {
    const bytes = await blob.slice(0, state.command.mostBytes + 1).arrayBuffer();
    library = await ask("read", new Blob([bytes]));
  } catch ({ message }) {
    showDialog();
    part("open-fault").textContent = message;
    return;
  }
  const { games, warnings } = library;
  if (games.length === 1) {
    openListed(games[0], Infinity);
    if (warnings.length > 0) say(warnings.map(sentence).join(" "), "bad");
    return;
  }
  keyedGames(games);
  offer(PASTED, "Pasted or dropped", library);
  try {
    sessionStorage.setItem(PASTED, JSON.stringify(library));
  } catch {
    // The list is too long to keep. The game on the board is still in the address.
    sessionStorage.removeItem(PASTED);
  }
  showDialog();
}

onChange(() => {
  const { games } = state.command.library;
  part("games").hidden = games.length < 2;
  part("games").textContent = state.game.key ? `Game ${state.game.key} ▾` : "Games ▾";
});

part("open").onclick = showDialog;
part("games").onclick = showDialog;
part("open-pasted").onclick = () => read(new Blob([part("pasted").value]));
part("choose-file").onclick = () => part("file").click();
part("file").onchange = async ({ target }) => {
  if (target.files[0]) await read(target.files[0]);
  target.value = "";
};

const contentOf = (transfer) => transfer.files[0] ?? new Blob([transfer.getData("text")]);
document.onpaste = (event) => {
  const { target, clipboardData } = event;
  // The box for moves keeps the focus after a typed move, so it takes no more than one word.
  const isWriting = target === part("typed") ? /^\S+$/.test(clipboardData.getData("text").trim()) : target.matches("textarea, input:not([type=checkbox])");
  if (isWriting) return;
  event.preventDefault();
  read(contentOf(clipboardData));
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("is-drop-target");
};
document.ondragleave = () => document.body.classList.remove("is-drop-target");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("is-drop-target");
  read(contentOf(event.dataTransfer));
};
