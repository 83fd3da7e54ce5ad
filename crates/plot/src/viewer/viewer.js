// Steps through games that loa has already checked, so it needs none of the rules.
(() => {
  "use strict";
  const part = (name) => document.getElementById(`viewer-${name}`);
  const { note, opensAt, pairings } = JSON.parse(part("data").textContent);
  const CELL = 100;
  const MARGIN = 40;
  const PIECES = { L: "black", l: "white" };
  const PLOT = { left: 36, right: 394, top: 8, bottom: 102 };
  let game, frames, ply, listed, addressTimer;

  // A game's key in the address is its number, with a count where a file repeats the number.
  const games = new Map();
  const repeats = new Map();
  pairings.forEach((pairing, place) => {
    for (const each of pairing.games) {
      const count = (repeats.get(each.number) ?? 0) + 1;
      repeats.set(each.number, count);
      Object.assign(each, { place, key: count > 1 ? `${each.number}.${count}` : `${each.number}` });
      games.set(each.key, each);
    }
  });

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

  const drawIn = (svg) => (tag, attributes, text = "") => {
    const element = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    svg.append(element);
  };
  const shape = drawIn(part("board"));
  const plotted = drawIn(part("plot"));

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

  const plotX = (plies) => PLOT.left + ((PLOT.right - PLOT.left) * plies) / (frames.length - 1);
  const plotY = (thousandths) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * thousandths) / 1000;

  // A move's score is drawn at the ply that the move leads to.
  function drawScores({ scores = [], opening }) {
    part("scores").hidden = scores.length === 0;
    part("plot").replaceChildren();
    if (scores.length === 0) return;
    const { left, right, top, bottom } = PLOT;
    const width = plotX(Math.min(opening, frames.length - 1)) - left;
    plotted("rect", { x: left, y: top, width, height: bottom - top, class: "opening" });
    for (const level of [0, 500, 1000]) {
      plotted("line", { x1: left, x2: right, y1: plotY(level), y2: plotY(level), class: "level" });
      plotted("text", { x: left - 4, y: plotY(level) }, `${level / 10}%`);
    }
    for (const side of ["black", "white"]) {
      const isOwn = (index) => scores[index] !== null && frames[index].blackToMove === (side === "black");
      const points = [...scores.keys()].filter(isOwn).map((index) => [plotX(index + 1), plotY(scores[index])]);
      plotted("polyline", { points: points.join(" "), class: side });
      for (const [cx, cy] of points) plotted("circle", { cx, cy, r: 2.2, class: side });
    }
    plotted("line", { y1: top, y2: bottom, class: "cursor" });
  }

  function markScore() {
    const score = game.scores?.[ply - 1] ?? null;
    part("score").textContent = score === null ? "" : `At this move: ${(score / 10).toFixed(1)}%.`;
    for (const end of ["x1", "x2"]) part("plot").querySelector(".cursor")?.setAttribute(end, plotX(ply));
  }

  function showPly(wanted) {
    const last = frames.length - 1;
    ply = Math.max(0, Math.min(wanted, last));
    const frame = frames[ply];
    drawBoard(frame, ply === last ? game.connected : []);
    const state = ply === last ? game.result : `${frame.blackToMove ? "Black" : "White"} to move`;
    const stage = ply > 0 && ply <= game.opening ? " (opening)" : "";
    part("status").textContent = `Ply ${ply} of ${last}${ply ? `: ${frame.move}` : ""}${stage}. ${state}`;
    markScore();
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

  function showGame(wanted) {
    game = wanted;
    part("game").selectedIndex = listed.indexOf(game);
    frames = replay(game);
    drawScores(game);
    part("black").textContent = game.black;
    part("white").textContent = game.white;
    part("moves").replaceChildren();
    frames.slice(1).forEach(({ move }, index) => {
      if (index === 0 || frames[index].blackToMove) {
        part("moves").append(document.createElement("li"));
      }
      const button = document.createElement("button");
      Object.assign(button, { type: "button", textContent: move, tabIndex: -1 });
      if (index < game.opening) Object.assign(button, { className: "opening", title: "Opening" });
      button.onclick = () => step(index + 1);
      if (index === 0 && !frames[0].blackToMove) button.style.marginLeft = "5.5em";
      part("moves").lastChild.append(button);
    });
    showPly(0);
  }

  function outcome({ winner, result, ...players }) {
    const name = winner === "black" || winner === "white" ? players[winner] : null;
    return name === null || name.toLowerCase() === winner ? result : result.replace(/^\w+/, (side) => `${name} (${side})`);
  }

  // The results that a pairing's games have, each with its key in the address and its games.
  function results({ games: all }) {
    const names = [...new Set([all[0].black, all[0].white])].sort();
    const byName = names.map((name, index) => [`agent${index + 1}`, `Won by ${name}`, (g) => g[g.winner] === name]);
    const others = { black: "Won by Black", white: "Won by White", draw: "Drawn", unfinished: "Unfinished" };
    return [
      ["", "Any", () => true],
      ...(names.length === 2 && names.join() !== "Black,White" ? byName : []),
      ...Object.entries(others).map(([key, label]) => [key, label, (g) => (g.winner ?? "unfinished") === key]),
    ]
      .map(([key, label, has]) => ({ key, label, games: all.filter(has) }))
      .filter((result) => result.games.length > 0);
  }

  // Sets all three lists and the board together, so that they cannot disagree.
  function show(place, resultKey, wanted) {
    const offered = results(pairings[place]);
    const fits = ({ key, games: its }) => key === resultKey && (!wanted || its.includes(wanted));
    const result = offered.find(fits) ?? offered[0];
    part("pairing").selectedIndex = place;
    const option = ({ key, label, games: its }) => new Option(`${label} (${its.length})`, key);
    part("result").replaceChildren(...offered.map(option));
    part("result").value = result.key;
    listed = result.games;
    part("game").replaceChildren();
    for (const each of listed) part("game").add(new Option(`Game ${each.number}. ${outcome(each)}`));
    showGame(wanted ?? listed[0]);
  }

  function position() {
    const result = part("result").value;
    return `#${new URLSearchParams({ game: game.key, ply, ...(result && { result }) })}`;
  }

  // Browsers refuse a page that rewrites its address many times a second, so this tries again.
  function remember() {
    clearTimeout(addressTimer);
    const address = position();
    try {
      history.replaceState(address, "", address);
    } catch {
      // The check below notices.
    }
    if (location.hash !== address) addressTimer = setTimeout(remember, 1000);
  }

  function step(wanted) {
    showPly(wanted);
    remember();
  }

  // A link to a section takes over the address, so the history's entry keeps the position too.
  function followAddress() {
    clearTimeout(addressTimer);
    const isLink = new URLSearchParams(location.hash.slice(1)).has("game");
    const address = new URLSearchParams((isLink ? location.hash : (history.state ?? "")).slice(1));
    const wanted = games.get(address.get("game"));
    const isMissing = isLink && !wanted;
    part("note").textContent = isMissing ? `Game ${address.get("game")} is not in this page. ${note}` : note;
    if (wanted) {
      show(wanted.place, address.get("result") ?? "", wanted);
      showPly(Number.parseInt(address.get("ply"), 10) || 0);
    } else if (!isLink) {
      history.replaceState(position(), "");
    }
    if (isLink) document.getElementById("viewer").scrollIntoView();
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
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // Home and End belong to the page unless the focus is in the viewer.
    const ownsEnds = document.getElementById("viewer").contains(event.target);
    const ends = ownsEnds ? { Home: 0, End: Infinity } : {};
    const wanted = { ArrowLeft: ply - 1, ArrowRight: ply + 1, ...ends }[event.key];
    const { top, bottom } = document.getElementById("viewer").getBoundingClientRect();
    if (wanted === undefined || bottom < 0 || top > innerHeight) return;
    event.preventDefault();
    step(wanted);
  }

  const onPick = (pick) => () => {
    pick();
    remember();
  };
  for (const { name } of pairings) part("pairing").add(new Option(name));
  part("pairing").onchange = onPick(() => show(part("pairing").selectedIndex, ""));
  part("result").onchange = onPick(() => show(game.place, part("result").value));
  part("game").onchange = onPick(() => showGame(listed[part("game").selectedIndex]));
  part("first").onclick = () => step(0);
  part("back").onclick = () => step(ply - 1);
  part("next").onclick = () => step(ply + 1);
  part("last").onclick = () => step(Infinity);
  part("plot").onclick = ({ clientX, clientY }) => {
    const { x } = new DOMPoint(clientX, clientY).matrixTransform(part("plot").getScreenCTM().inverse());
    step(Math.round(((x - PLOT.left) * (frames.length - 1)) / (PLOT.right - PLOT.left)));
  };
  part("copy").onclick = copyFen;
  document.addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  show(0, "");
  showPly(opensAt);
  followAddress();
})();
