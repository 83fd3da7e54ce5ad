// A game as a tree of positions. It moves pieces as it is told, and knows none of the rules.
//
// A node's `ranks` start from the first, with "L" for Black, "l" for White and "." for an empty
// square. Its first child is on the main line, and the others are variations.

const COLORS = { L: "black", l: "white" };

export const coordinates = (square) => [square.charCodeAt(0) - 97, Number(square[1]) - 1];
export const squareName = (file, rank) => `${"abcdefgh"[file]}${rank + 1}`;
export const squaresOf = (move) => (move === "pass" ? [] : move.split(/[-x]/));
export const otherSide = (side) => (side === "black" ? "white" : "black");
export const sideName = (side) => (side === "black" ? "Black" : "White");

export function rootAt(fen) {
  const [placement, turn] = fen.split(" ");
  const ranks = placement.replace(/\d/g, (gap) => ".".repeat(gap)).split("/").reverse();
  return { ranks, turn: turn === "w" ? "black" : "white", ply: 0, quietPlies: 0, number: 1, children: [] };
}

export function colorAt({ ranks }, square) {
  const [file, rank] = coordinates(square);
  return COLORS[ranks[rank][file]];
}

// The ranks, with a piece of this colour on the square, or with none.
export function withPiece(ranks, square, color) {
  const [file, rank] = coordinates(square);
  const letter = Object.keys(COLORS).find((key) => COLORS[key] === color) ?? ".";
  return ranks.map((row, index) => (index === rank ? row.slice(0, file) + letter + row.slice(file + 1) : row));
}

// The node after a move, which is added to the tree if it is new.
export function childAfter(parent, move) {
  const known = parent.children.find((child) => child.move === move);
  if (known) return known;
  const [from, to] = squaresOf(move);
  const captures = move[2] === "x";
  const child = {
    parent, move, from, to, captures,
    ranks: from ? withPiece(withPiece(parent.ranks, from), to, parent.turn) : parent.ranks,
    turn: otherSide(parent.turn),
    ply: parent.ply + 1,
    quietPlies: captures ? 0 : parent.quietPlies + 1,
    number: parent.number + (parent.turn === "black" ? 0 : 1),
    children: [],
  };
  parent.children.push(child);
  return child;
}

export const nodeAfter = (node, moves) => moves.reduce(childAfter, node);
export const splitMoves = (text) => text.match(/\S+/g) ?? [];

// The node and all that follow it by first children.
export function lineFrom(node) {
  const line = [];
  for (let next = node; next; next = next.children[0]) line.push(next);
  return line;
}

// The nodes from the root to this one.
export function pathTo(node) {
  const path = [];
  for (let next = node; next; next = next.parent) path.push(next);
  return path.reverse();
}

export const movesTo = (node) => pathTo(node).slice(1).map(({ move }) => move);

// How a score sheet numbers the move that led to the node.
export const moveNumber = ({ parent }) => `${parent.number}${parent.turn === "black" ? "." : "…"}`;

export function fenOf({ ranks, turn, quietPlies, number }) {
  const placement = [...ranks].reverse().join("/").replace(/\.+/g, (gap) => gap.length);
  return `${placement} ${turn === "black" ? "w" : "b"} - - ${quietPlies} ${number}`;
}
