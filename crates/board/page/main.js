// Starts the page. Each module hooks itself to its part of index.html and to the state.

import { followAddress } from "./address.js";
import { ask } from "./api.js";
import "./export.js";
import "./input.js";
import { offerLibraries, openListed } from "./open.js";
import { listOpponents, newMatch, startMatch } from "./play.js";
import "./review.js";
import { keyedGames } from "./shared/picker.js";
import { part, say, state } from "./state.js";
import "./status.js";
import { sentence } from "./words.js";

async function openDefault() {
  const { library, opensAt, start, rules, agents } = state.command;
  if (library.games.length === 0) return startMatch({ start, rules }, newMatch(agents.opponent, "black"));
  openListed(library.games[0], opensAt);
  if (library.warnings.length > 0) say(library.warnings.map(sentence).join(" "), "bad");
}

state.command = await ask("setup");
const { library, agents } = state.command;
keyedGames(library.games);
state.analyst = agents.analysts[0].name;
part("analyst").replaceChildren(...agents.analysts.map(({ name }) => new Option(name, name)));
listOpponents(part("opponent"));
offerLibraries();
for (const button of document.querySelectorAll("[data-closes]")) button.onclick = () => button.closest("dialog").close();

addEventListener("popstate", () => followAddress(openDefault));
await followAddress(openDefault);
