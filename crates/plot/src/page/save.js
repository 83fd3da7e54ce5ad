// Saves a chart from the page itself, which is often passed on without its folder.
(() => {
  "use strict";
  const SCALE = 2;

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
      const svg = button.closest(".chart").querySelector("svg");
      const text = new XMLSerializer().serializeToString(svg);
      const address = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
      const download = button.dataset.file;
      const href = download.endsWith(".png") ? await asPng(address, svg) : address;
      Object.assign(document.createElement("a"), { href, download }).click();
    };
  }
})();
