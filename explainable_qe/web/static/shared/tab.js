// A tab, and its place in the address's fragment, which browsers send to no server:
// #source=…&translation=… is Inspect, and #review=JOB&… and #compare=JOB are the others.

import { render } from "./dom.js";
import { tellParent } from "./space.js";

const places = { inspect: {}, review: { review: "" }, compare: { compare: "" } };
let current; // the tab that the address names
let opening = false; // whether Gradio has yet to show it

function readAddress() {
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  current = ["review", "compare"].find((name) => name in place) ?? "inspect";
  places[current] = place;
  openCurrent();
}

function openCurrent() {
  opening = !document.querySelector(`qe-${current}`)?.offsetParent;
  if (!opening) return;
  document.getElementById(`qe-${current}-tab-button`)?.click();
  setTimeout(openCurrent, 50);
}

function writeAddress() {
  const hash = `${new URLSearchParams(places[current])}`.replace(/=$/, "");
  if (hash !== location.hash.slice(1)) history.replaceState(history.state, "", `#${hash}`);
  tellParent(hash);
}

readAddress();
addEventListener("hashchange", () => {
  readAddress();
  writeAddress();
  document.querySelector(`qe-${current}`)?.route?.();
});

// A subclass has `route`, which follows its place in the address, and `content`, which describes it from its state.
export class Tab extends HTMLElement {
  connectedCallback() {
    if (this.name) return; // Gradio has only moved it
    this.name = this.localName.slice("qe-".length);
    let wasShown = false;
    new ResizeObserver(() => {
      if (this.offsetParent && !wasShown) this.shown();
      wasShown = Boolean(this.offsetParent);
    }).observe(this);
    this.route();
  }

  shown() {
    if (opening && current !== this.name) return;
    current = this.name;
    writeAddress();
  }

  get place() {
    return places[this.name];
  }

  set place(values) {
    const given = ([name, value]) => name === this.name || (value ?? "") !== "";
    places[this.name] = Object.fromEntries(Object.entries(values).filter(given));
    if (current === this.name) writeAddress();
  }

  // Change the state, and draw it.
  update(changes = {}) {
    Object.assign(this, changes);
    // A field that is removed loses the focus at once, and its handler may ask for another drawing.
    if (this.drawing) return queueMicrotask(() => this.update());
    this.drawing = true;
    try {
      render(this, this.content());
    } finally {
      this.drawing = false;
    }
  }
}
