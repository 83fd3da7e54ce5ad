// Lists a game's moves in two columns, with each variation below the move that it replaces.

import { element } from "./dom.js";
import { lineFrom, moveNumber } from "./tree.js";

export class MoveList {
  buttons = new Map();

  constructor(box, onPick) {
    this.box = box;
    this.onPick = onPick;
    box.classList.add("loa-moves");
  }

  draw(root, opening) {
    this.buttons.clear();
    const rows = document.createDocumentFragment();
    let row = null;
    for (const node of lineFrom(root).slice(1)) {
      const { turn, number, children } = node.parent;
      if (turn === "black" || !row) {
        row = element("div", { className: "row" }, element("span", {}, `${number}.`));
        if (turn === "white") row.append(element("span", {}, "…"));
        rows.append(row);
      }
      row.append(this.button(node, node.move));
      if (node.ply <= opening) Object.assign(row.lastChild, { className: "opening", title: "Opening" });
      if (children.length > 1) {
        rows.append(...this.variations(node));
        row = null;
      }
    }
    this.box.replaceChildren(rows);
  }

  variations({ parent }) {
    return parent.children.slice(1).map((first) => {
      const variation = element("div", { className: "variation" });
      for (const node of lineFrom(first)) {
        const isNumbered = node === first || node.parent.turn === "black";
        variation.append(this.button(node, isNumbered ? `${moveNumber(node)} ${node.move}` : node.move));
        if (node !== first) variation.append(...this.variations(node));
      }
      return variation;
    });
  }

  button(node, text) {
    const button = element("button", { type: "button", tabIndex: -1, onclick: () => this.onPick(node) }, text);
    this.buttons.set(node, button);
    return button;
  }

  // Scrolls the list alone, which `scrollIntoView` would not.
  mark(node) {
    this.box.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.buttons.get(node);
    current?.setAttribute("aria-current", "step");
    this.box.scrollTop = current ? current.offsetTop - this.box.clientHeight / 2 : 0;
  }
}
