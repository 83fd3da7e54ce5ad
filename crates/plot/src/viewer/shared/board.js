// Draws a position in an SVG element, and lets its user add marks under and over the pieces.

import { pointIn, shape } from "./dom.js";
import { colorAt, coordinates, fenOf, squareName } from "./tree.js";

const CELL = 100;
const SHADING = { black: ["#5a5a5e", "#141416"], white: ["#ffffff", "#dcd8cf"] };

export class BoardView {
  isFlipped = false;
  size = 8;

  constructor(svg) {
    this.svg = svg;
    svg.classList.add("loa-board");
    const definitions = shape(svg, "defs");
    for (const [color, [lit, shaded]] of Object.entries(SHADING)) {
      const gradient = shape(definitions, "radialGradient", { id: `piece-${color}`, cx: 0.38, cy: 0.3, r: 0.75 });
      shape(gradient, "stop", { offset: 0, "stop-color": lit });
      shape(gradient, "stop", { offset: 1, "stop-color": shaded });
    }
    for (const layer of ["squares", "lastMove", "under", "pieces", "over"]) this[layer] = shape(svg, "g");
  }

  centre(square) {
    const [file, rank] = coordinates(square);
    const [column, row] = this.isFlipped ? [this.size - 1 - file, rank] : [file, this.size - 1 - rank];
    return [(column + 0.5) * CELL, (row + 0.5) * CELL];
  }

  // The square in this column and row of the screen, or null off the board.
  squareIn(column, row) {
    if (Math.min(column, row) < 0 || Math.max(column, row) >= this.size) return null;
    return this.isFlipped ? squareName(this.size - 1 - column, row) : squareName(column, this.size - 1 - row);
  }

  squareAt(event) {
    const { x, y } = pointIn(this.svg, event);
    return this.squareIn(Math.floor(x / CELL), Math.floor(y / CELL));
  }

  // The square that lies so many steps right and down on the screen, or null.
  squareBeside(square, right, down) {
    const [column, row] = this.centre(square).map((middle) => Math.floor(middle / CELL));
    return this.squareIn(column + right, row + down);
  }

  // Draws the node's position and last move, and rings the pieces of the sides in `connected`.
  // Whatever has not changed is kept, which makes a move quicker to show.
  draw(node, connected = []) {
    this.size = node.ranks.length;
    const grid = `${this.size} ${this.isFlipped}`;
    if (grid !== this.grid) this.drawGrid();
    this.grid = grid;
    this.svg.setAttribute("aria-label", `Board: ${fenOf(node)}`);
    this.clearMarks();
    this.lastMove.replaceChildren();
    if (node.from) for (const square of [node.from, node.to]) this.tile(this.lastMove, square, "last-square");
    if (node.captures) this.disc(this.lastMove, node.to, 44, "capture");
    for (const [square, drawn] of this.looks) {
      const color = colorAt(node, square);
      const look = color && `${color} ${connected.includes(color)}`;
      if (look === drawn) continue;
      this.looks.set(square, look);
      this.pieceOn(square)?.remove();
      if (color) this.drawPiece(square, color, connected.includes(color));
    }
  }

  drawGrid() {
    this.svg.setAttribute("viewBox", `0 0 ${this.size * CELL} ${this.size * CELL}`);
    this.squares.replaceChildren();
    this.pieces.replaceChildren();
    // What is drawn on each square.
    this.looks = new Map();
    for (let row = 0; row < this.size; row++) {
      for (let column = 0; column < this.size; column++) {
        const square = this.squareIn(column, row);
        const [[file, rank], [x, y]] = [coordinates(square), this.centre(square)];
        this.looks.set(square, undefined);
        this.tile(this.squares, square, (file + rank) % 2 ? "light" : "dark").dataset.square = square;
        if (column === 0) shape(this.squares, "text", { x: x - 40, y: y - 37, class: "coordinate" }, square[1]);
        if (row === this.size - 1) shape(this.squares, "text", { x: x + 40, y: y + 36, class: "coordinate" }, square[0]);
      }
    }
  }

  drawPiece(square, color, isConnected) {
    const [cx, cy] = this.centre(square);
    const piece = shape(this.pieces, "g", { class: "piece", "data-piece": square });
    shape(piece, "circle", { cx: cx + 1, cy: cy + 4, r: 37, class: "shadow" });
    shape(piece, "circle", { cx, cy, r: 36, class: color });
    shape(piece, "circle", { cx, cy, r: 24, class: "groove" });
    if (isConnected) shape(piece, "circle", { cx, cy, r: 41, class: "winning" });
  }

  pieceOn(square) {
    return this.pieces.querySelector(`[data-piece="${square}"]`);
  }

  clearMarks() {
    this.under.replaceChildren();
    this.over.replaceChildren();
  }

  tile(layer, square, kind) {
    const [x, y] = this.centre(square).map((middle) => middle - CELL / 2);
    return shape(layer, "rect", { x, y, width: CELL, height: CELL, class: kind });
  }

  disc(layer, square, r, kind) {
    const [cx, cy] = this.centre(square);
    return shape(layer, "circle", { cx, cy, r, class: kind });
  }

  arrow(from, to, kind, width = 10) {
    const [[x, y], [endX, endY]] = [this.centre(from), this.centre(to)];
    const [shaft, barb] = [width / 2, width / 2 + 12];
    const tip = Math.hypot(endX - x, endY - y) - 14;
    const neck = tip - 1.7 * barb;
    const degrees = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
    return shape(this.over, "path", {
      d: `M18 ${-shaft}H${neck}V${-barb}L${tip} 0L${neck} ${barb}V${shaft}H18Z`,
      transform: `translate(${x} ${y}) rotate(${degrees})`,
      class: `arrow ${kind}`,
    });
  }
}
