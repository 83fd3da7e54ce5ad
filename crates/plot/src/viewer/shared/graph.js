// Plots Black's expected result through a game. A click picks a ply.

import { pointIn, shape } from "./dom.js";

const PLOT = { left: 36, right: 394, top: 8, bottom: 102 };
// A click this near to a turning point goes to it, since one ply is too narrow for a finger.
const SNAP = 7;

export class ScoreGraph {
  plies = 1;
  turningPoints = [];

  constructor(svg, onPick) {
    this.svg = svg;
    svg.classList.add("loa-graph");
    svg.setAttribute("viewBox", "0 0 400 110");
    svg.onclick = (event) => onPick(this.plyAt(pointIn(svg, event).x));
  }

  x(ply) {
    return PLOT.left + ((PLOT.right - PLOT.left) * ply) / this.plies;
  }

  y(score) {
    return PLOT.bottom - (PLOT.bottom - PLOT.top) * score;
  }

  plyAt(x) {
    const distance = (ply) => Math.abs(this.x(ply) - x);
    const [nearest] = this.turningPoints.filter((ply) => distance(ply) < SNAP).sort((a, b) => distance(a) - distance(b));
    const ply = Math.round(((x - PLOT.left) * this.plies) / (PLOT.right - PLOT.left));
    return nearest ?? Math.max(0, Math.min(ply, this.plies));
  }

  // Of each node in `line` it draws `recorded`, the score that the player gave with the move that
  // led there, and `analysed`, the score of an analysis. Both run from 0 to 1.
  draw(line, opening, turningPoints = [], losingPly = null) {
    const { svg } = this;
    const { left, right, top, bottom } = PLOT;
    this.plies = Math.max(line.length - 1, 1);
    this.turningPoints = turningPoints;
    const points = (nodes, key) => nodes.filter((node) => node[key] != null).map((node) => [this.x(node.ply), this.y(node[key])]);

    svg.replaceChildren();
    const width = this.x(Math.min(opening, this.plies)) - left;
    shape(svg, "rect", { x: left, y: top, width, height: bottom - top, class: "opening" });
    for (const level of [0, 0.5, 1]) {
      shape(svg, "line", { x1: left, x2: right, y1: this.y(level), y2: this.y(level), class: "level" });
      shape(svg, "text", { x: left - 4, y: this.y(level) }, `${100 * level}%`);
    }
    const analysed = points(line, "analysed");
    if (analysed.length > 0) {
      const ends = [analysed.at(-1), analysed[0]].map(([x]) => [x, this.y(0.5)]);
      shape(svg, "polygon", { points: [...analysed, ...ends].join(" "), class: "analysed" });
      shape(svg, "polyline", { points: analysed.join(" "), class: "analysed" });
    }
    for (const side of ["black", "white"]) {
      const recorded = points(line.filter(({ parent }) => parent?.turn === side), "recorded");
      shape(svg, "polyline", { points: recorded.join(" "), class: side });
      for (const [cx, cy] of recorded) shape(svg, "circle", { cx, cy, r: 2.2, class: side });
    }
    for (const ply of turningPoints) {
      const [r, kind] = ply === losingPly ? [6, "turning-point losing"] : [3.5, "turning-point"];
      shape(svg, "circle", { cx: this.x(ply), cy: this.y(line[ply].analysed), r, class: kind });
    }
    this.cursor = shape(svg, "line", { y1: top, y2: bottom, class: "cursor" });
  }

  mark(ply) {
    for (const end of ["x1", "x2"]) this.cursor?.setAttribute(end, this.x(ply));
  }
}
