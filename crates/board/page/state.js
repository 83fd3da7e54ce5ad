// All that the page knows. Whatever changes it calls `changed`, and every part then catches up.

export const part = (id) => document.getElementById(id);

export const state = {
  // What the command named: its agents and games, and a new game's start and rules.
  command: null,
  // "play", "analyse" or "setup".
  mode: "play",
  // The tree's `root`, with `rules`, the names `black` and `white`, the plies of its `opening`, and
  // its `key` among the command's games. `listed` is its entry in a list, if it was picked from one.
  // A game played here has a `match`: { opponent, side, seed }, and `playedTo`, its latest node.
  game: null,
  // The position on the board. The server's `facts` of it arrive a moment after it is shown.
  node: null,
  // While a position is being set up: its `ranks` and `turn`, and the `tool` in hand.
  draft: null,
  isFlipped: false,
  showsGroups: true,

  analyst: null,
  isThinking: true,
  keepsOwnLimits: false,

  // These belong to the position, and are dropped on leaving it.
  selected: null,
  hint: null,
  wantsHint: false,
  isSolving: false,
  pointedMove: null,
  // Said in place of the usual advice: { text, tone }, and perhaps a `title`.
  message: null,

  // The square under the keyboard's cursor.
  cursor: null,
};

const listeners = [];

export function onChange(listener) {
  listeners.push(listener);
}

export function changed(changes = {}) {
  Object.assign(state, changes);
  if (state.game) for (const listener of listeners) listener();
}

export function say(text, tone = "") {
  changed({ message: { text, tone } });
}

const drawnFrom = new Map();

// Calls `draw` with these inputs, unless it was last called with the very same.
export function unlessSame(draw, ...inputs) {
  const last = drawnFrom.get(draw);
  drawnFrom.set(draw, inputs);
  if (!last || inputs.some((input, index) => input !== last[index])) draw(...inputs);
}
