// Making elements, and copying to the clipboard. Text always goes in as text, never as markup.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Adds a shape to an SVG element, and returns the shape.
export function shape(parent, tag, attributes = {}, text = "") {
  const made = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  parent.append(made);
  return made;
}

// Where a pointer's event happened, in the units of the SVG's viewBox.
export function pointIn(svg, { clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
}

// Makes a button copy what `text` returns, and say for a moment that it has.
export function copyOnClick(button, text) {
  const label = button.textContent;
  let timer;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from a page that is served without TLS.
      prompt("Copy this:", text());
    }
    clearTimeout(timer);
    timer = setTimeout(() => (button.textContent = label), 2000);
  };
}

let addressTimer;

// Browsers refuse a page that rewrites its address many times a second, so this tries again.
export function setAddress(hash) {
  cancelAddress();
  try {
    if (location.hash !== hash) history.replaceState(null, "", hash);
  } catch {
    // The check below notices.
  }
  if (location.hash !== hash) addressTimer = setTimeout(setAddress, 1000, hash);
}

export function cancelAddress() {
  clearTimeout(addressTimer);
}
