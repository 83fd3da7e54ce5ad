// Steps through games that loa has already checked, so it needs none of the rules.
(() => {
  "use strict";
  const part = (name) => document.getElementById(`viewer-${name}`);
  const { note, pairings } = JSON.parse(part("data").textContent);
  const CELL = 100;
  const MARGIN = 40;
  const PIECES = { L: "black", l: "white" };
  let game, frames, ply;

  const coordinates = (square) => [square.charCodeAt(0) - 97, Number(square[1]) - 1];

  // A frame is the game after a ply. Its `ranks` start from the first; "." is an empty square.
  function replay({ start, moves }) {
    const [placement, turn] = start.split(" ");
    const ranks = placement.replace(/\d/g, (gap) => ".".repeat(gap)).split("/").reverse();
    const all = [{ ranks, blackToMove: turn === "w", quietPlies: 0, number: 1 }];
    for (const move of moves.match(/\S+/g) ?? []) {
      const before = all.at(-1);
      const board = before.ranks.map((rank) => [...rank]);
      const captures = move[2] === "x";
      const [from, to] = move === "pass" ? [] : move.split(/[-x]/).map(coordinates);
      if (from) {
        board[to[1]][to[0]] = board[from[1]][from[0]];
        board[from[1]][from[0]] = ".";
      }
      all.push({
        move, from, to, captures,
        ranks: board.map((rank) => rank.join("")),
        blackToMove: !before.blackToMove,
        quietPlies: captures ? 0 : before.quietPlies + 1,
        number: before.number + (before.blackToMove ? 0 : 1),
      });
    }
    return all;
  }

  function fen({ ranks, blackToMove, quietPlies, number }) {
    const placement = [...ranks].reverse().join("/").replace(/\.+/g, (gap) => gap.length);
    return `${placement} ${blackToMove ? "w" : "b"} - - ${quietPlies} ${number}`;
  }

  function shape(tag, attributes, text = "") {
    const element = document.createElementNS(part("board").namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    part("board").append(element);
  }

  function drawBoard({ ranks, from, to, captures }, connected) {
    const size = ranks.length;
    const centre = ([file, rank]) => [MARGIN + (file + 0.5) * CELL, (size - rank - 0.5) * CELL];
    const tile = (square, kind) => {
      const [x, y] = centre(square).map((middle) => middle - CELL / 2);
      shape("rect", { x, y, width: CELL, height: CELL, class: kind });
    };
    const disc = (square, r, kind) => {
      const [cx, cy] = centre(square);
      shape("circle", { cx, cy, r, class: kind });
    };
    const squares = ranks.flatMap((row, rank) => [...row].map((_, file) => [file, rank]));

    part("board").replaceChildren();
    part("board").setAttribute("viewBox", `0 0 ${size * CELL + MARGIN} ${size * CELL + MARGIN}`);
    for (let index = 0; index < size; index++) {
      const [x, y] = centre([index, index]);
      shape("text", { x, y: size * CELL + MARGIN / 2 }, "abcdefgh"[index]);
      shape("text", { x: MARGIN / 2, y }, index + 1);
    }
    for (const [file, rank] of squares) tile([file, rank], (file + rank) % 2 ? "light" : "dark");
    if (from) for (const square of [from, to]) tile(square, "last-square");
    for (const square of squares) {
      const color = PIECES[ranks[square[1]][square[0]]];
      if (color) disc(square, 36, color);
      if (connected.includes(color)) disc(square, 42, "winning");
    }
    if (captures) disc(to, 43, "capture");
    if (from) drawArrow(centre(from), centre(to));
  }

  function drawArrow([x, y], [endX, endY]) {
    const tip = Math.hypot(endX - x, endY - y) - 30;
    const neck = tip - 30;
    const degrees = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
    shape("path", {
      d: `M0 -5H${neck}V-17L${tip} 0L${neck} 17V5H0Z`,
      transform: `translate(${x} ${y}) rotate(${degrees})`,
      class: "last-move",
    });
  }

  function showPly(wanted) {
    const last = frames.length - 1;
    ply = Math.max(0, Math.min(wanted, last));
    const frame = frames[ply];
    drawBoard(frame, ply === last ? game.connected : []);
    const state = ply === last ? game.result : `${frame.blackToMove ? "Black" : "White"} to move`;
    part("status").textContent = `Ply ${ply} of ${last}${ply ? `: ${frame.move}` : ""}. ${state}`;
    part("fen").value = fen(frame);
    part("copy").textContent = "Copy FEN";
    part("board").setAttribute("aria-label", `Board: ${fen(frame)}`);
    // A button that is really disabled would lose the focus, and the arrow keys with it.
    for (const name of ["first", "back"]) part(name).setAttribute("aria-disabled", ply === 0);
    for (const name of ["next", "last"]) part(name).setAttribute("aria-disabled", ply === last);

    const list = part("moves");
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = list.querySelectorAll("button")[ply - 1];
    current?.setAttribute("aria-current", "step");
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  }

  function showGame() {
    game = pairings[part("pairing").selectedIndex].games[part("game").selectedIndex];
    frames = replay(game);
    part("black").textContent = game.black;
    part("white").textContent = game.white;
    part("moves").replaceChildren();
    frames.slice(1).forEach(({ move }, index) => {
      if (index === 0 || frames[index].blackToMove) {
        part("moves").append(document.createElement("li"));
      }
      const button = document.createElement("button");
      Object.assign(button, { type: "button", textContent: move, tabIndex: -1 });
      button.onclick = () => showPly(index + 1);
      if (index === 0 && !frames[0].blackToMove) button.style.marginLeft = "5.5em";
      part("moves").lastChild.append(button);
    });
    showPly(0);
  }

  function showPairing() {
    part("game").replaceChildren();
    for (const { label, black, result } of pairings[part("pairing").selectedIndex].games) {
      part("game").add(new Option(`${label}. ${result} (Black: ${black})`));
    }
    showGame();
  }

  async function copyFen() {
    part("fen").select();
    try {
      await navigator.clipboard.writeText(part("fen").value);
      part("copy").textContent = "Copied";
    } catch {
      // The clipboard API is refused on pages that are served without TLS.
      part("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
    }
    part("copy").focus();
  }

  function onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
    // Home and End belong to the page, or to a list, unless the focus is on the viewer itself.
    const ownsEnds = part("board").closest(".viewer-columns").contains(event.target);
    const ends = ownsEnds ? { Home: 0, End: Infinity } : {};
    const wanted = { ArrowLeft: ply - 1, ArrowRight: ply + 1, ...ends }[event.key];
    const { top, bottom } = document.getElementById("viewer").getBoundingClientRect();
    if (wanted === undefined || bottom < 0 || top > innerHeight) return;
    event.preventDefault();
    showPly(wanted);
  }

  part("note").textContent = note;
  for (const { name } of pairings) part("pairing").add(new Option(name));
  part("pairing").onchange = showPairing;
  part("game").onchange = showGame;
  part("first").onclick = () => showPly(0);
  part("back").onclick = () => showPly(ply - 1);
  part("next").onclick = () => showPly(ply + 1);
  part("last").onclick = () => showPly(Infinity);
  part("copy").onclick = copyFen;
  document.addEventListener("keydown", onKey);
  showPairing();
})();
