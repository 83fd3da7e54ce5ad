// Fits tables and charts to the window, and saves a chart from the page itself, which is often
// passed on without its folder.
(() => {
  "use strict";
  const SCALE = 2;

  // Only the browser knows how wide its fonts make a table.
  function fit() {
    const tables = [...document.querySelectorAll(".table")];
    for (const table of tables) table.className = "table";
    const areTooWide = tables.map((table) => table.scrollWidth > table.clientWidth);
    tables.forEach((table, index) => table.classList.add(areTooWide[index] ? "stacked" : "fits"));
    for (const chart of document.querySelectorAll(".chart")) {
      const overflows = [...chart.querySelectorAll("div")].some((box) => box.scrollWidth > box.clientWidth);
      chart.querySelector(".cue").hidden = !overflows;
    }
  }

  // A phone also resizes its window whenever its address bar slides away.
  let fittedWidth = innerWidth;
  addEventListener("resize", () => {
    if (innerWidth !== fittedWidth) fit();
    fittedWidth = innerWidth;
  });
  fit();

  async function asPng(address, svg) {
    const image = new Image();
    image.src = address;
    await image.decode();
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = ["width", "height"].map((side) => SCALE * svg.getAttribute(side));
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL("image/png");
  }

  for (const button of document.querySelectorAll(".chart button")) {
    button.hidden = false;
    button.onclick = async () => {
      const svg = button.closest(".chart").querySelector("svg").cloneNode(true);
      // Its links lead nowhere outside this page.
      svg.querySelector(".links")?.remove();
      const text = new XMLSerializer().serializeToString(svg);
      const address = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
      const download = button.dataset.file;
      const href = download.endsWith(".png") ? await asPng(address, svg) : address;
      Object.assign(document.createElement("a"), { href, download }).click();
    };
  }
})();
