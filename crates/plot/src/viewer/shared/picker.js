// Finds a game among many, by its agents and its result.

import { element } from "./dom.js";
import { otherSide } from "./tree.js";

// A list of thousands would take seconds to fill, so it holds one page, and leads to the others.
const PAGE = 200;
const byName = new Intl.Collator("en", { numeric: true }).compare;
const namesIn = (games) => [...new Set(games.flatMap(({ black, white }) => [black, white]))].sort(byName);
const winnerOf = (game) => (["black", "white"].includes(game.winner) ? game[game.winner] : null);
const loserOf = (game) => (winnerOf(game) === null ? null : game[otherSide(game.winner)]);
const opponentOf = (agent, { black, white }) => (black === agent ? white : black);

// Gives each game a `key` for the address: its number, with a count where a file repeats it.
export function keyedGames(games) {
  const repeats = new Map();
  for (const game of games) {
    const count = (repeats.get(game.number) ?? 0) + 1;
    repeats.set(game.number, count);
    game.key = count > 1 ? `${game.number}.${count}` : `${game.number}`;
  }
  return games.sort((a, b) => a.number - b.number);
}

function gameLabel(game, namesBoth) {
  const winner = winnerOf(game);
  const isNamed = winner !== null && winner.toLowerCase() !== game.winner;
  const result = isNamed ? game.result.replace(/^\w+/, (side) => `${winner} (${side})`) : game.result;
  const rest = winner === null ? `, ${game.black} against ${game.white}` : `, against ${loserOf(game)}`;
  return `Game ${game.number}. ${result}${namesBoth ? rest : ""}`;
}

// The results that these games have, each with its key in the address and its games.
function resultsOf(games, agent) {
  const names = namesIn(games);
  const isPair = names.length === 2 && names.join() !== "Black,White";
  const subject = agent || (isPair ? names[0] : null);
  const lost = isPair ? `Won by ${names.find((name) => name !== subject)}` : `Lost by ${subject}`;
  const own = [
    ["win", `Won by ${subject}`, (game) => winnerOf(game) === subject],
    ["loss", lost, (game) => loserOf(game) === subject],
  ];
  const others = { black: "Won by Black", white: "Won by White", draw: "Drawn", unfinished: "Unfinished" };
  return [
    ["", "Any", () => true],
    ...(subject !== null && names.length > 1 ? own : []),
    ...Object.entries(others).map(([key, label]) => [key, label, (game) => (game.winner ?? "unfinished") === key]),
  ]
    .map(([key, label, has]) => ({ key, label, games: games.filter(has) }))
    .filter((result) => result.games.length > 0);
}

// An option for the first game of each page between these places in the list.
function pageLinks(games, from, to) {
  const links = [];
  for (let first = from; first < to; first += PAGE) {
    const last = Math.min(first + PAGE, to) - 1;
    links.push([games[first].key, `Games ${games[first].number} to ${games[last].number}…`]);
  }
  return links;
}

function fill(select, options, value) {
  const list = document.createDocumentFragment();
  for (const [key, label] of options) list.append(new Option(label, key));
  select.replaceChildren(list);
  select.value = value;
}

export class GamePicker {
  lists = {};

  // The lists' ids start with `prefix`. `onPick` is called when the user picks a game.
  constructor(box, prefix, games, onPick) {
    this.games = games;
    this.names = namesIn(games);
    box.classList.add("loa-picker");
    box.replaceChildren();
    for (const title of ["Agent", "Opponent", "Result", "Game"]) {
      const name = title.toLowerCase();
      this.lists[name] = element("select", { id: `${prefix}-${name}`, autocomplete: "off" });
      const hidden = games.length < 2 || (["agent", "opponent"].includes(name) && this.names.length < 3);
      box.append(element("label", { className: name, hidden }, title, this.lists[name]));
    }
    const narrow = (change) => () => onPick(this.show({ ...this.filter, ...change() }) ?? this.show(change()));
    this.lists.agent.onchange = narrow(() => ({ agent: this.lists.agent.value, opponent: "" }));
    this.lists.opponent.onchange = narrow(() => ({ agent: this.filter.agent, opponent: this.lists.opponent.value }));
    this.lists.result.onchange = narrow(() => ({ result: this.lists.result.value }));
    this.lists.game.onchange = () => {
      const game = games.find(({ key }) => key === this.lists.game.value);
      if (!this.page.includes(game)) this.show(this.filter, game);
      onPick(game);
    };
  }

  // Sets all the lists together, so that they cannot disagree, and returns the game that they show:
  // `wanted`, or else the first. If the filter leaves no such game, it changes nothing.
  show({ agent = "", opponent = "", result = "" }, wanted) {
    const ofAgent = this.games.filter(({ black, white }) => !agent || black === agent || white === agent);
    const ofPairing = ofAgent.filter((game) => !opponent || opponentOf(agent, game) === opponent);
    const results = resultsOf(ofPairing, agent);
    const listed = results.find(({ key }) => key === result)?.games ?? [];
    const game = wanted ? listed.find((each) => each === wanted) : listed[0];
    if (!game) return null;
    this.filter = { agent, opponent, result };
    const first = PAGE * Math.floor(listed.indexOf(game) / PAGE);
    this.page = listed.slice(first, first + PAGE);

    const named = (names) => [["", "Any"], ...names.map((name) => [name, name])];
    const opponents = agent ? [...new Set(ofAgent.map((each) => opponentOf(agent, each)))].sort(byName) : [];
    const namesBoth = namesIn(ofPairing).length > 2;
    fill(this.lists.agent, named(this.names), agent);
    fill(this.lists.opponent, named(opponents), opponent);
    this.lists.opponent.disabled = !agent;
    fill(this.lists.result, results.map(({ key, label, games }) => [key, `${label} (${games.length})`]), result);
    const labels = this.page.map((each) => [each.key, gameLabel(each, namesBoth)]);
    fill(this.lists.game, [...pageLinks(listed, 0, first), ...labels, ...pageLinks(listed, first + PAGE, listed.length)], game.key);
    return game;
  }
}
