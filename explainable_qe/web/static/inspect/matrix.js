// The Plotly matrix. It shows as many words as fit beside the rows' names, and a slider moves along a longer text.

import { address } from "../shared/api.js";
import { h, render } from "../shared/dom.js";
import { quiet } from "../shared/widgets.js";

const NAMES_WIDTH = 90; // px
const WORD_WIDTH = 30; // px, at the least
let loading;

// Plotly is large, so it is fetched only when a matrix comes into view.
function loadPlotly() {
  loading ??= new Promise((onload, onerror) => {
    document.head.append(
      Object.assign(document.createElement("script"), { src: address("/plotly.js"), onload, onerror }),
    );
  });
  return loading;
}

class Matrix extends HTMLElement {
  static observedAttributes = ["figure"];
  first = 0; // the first word in view

  connectedCallback() {
    this.observers = [
      new ResizeObserver(() => this.draw()),
      new IntersectionObserver((entries) => {
        this.isInView = entries.at(-1).isIntersecting;
        this.draw();
      }),
    ];
    for (const observer of this.observers) observer.observe(this);
  }

  disconnectedCallback() {
    for (const observer of this.observers) observer.disconnect();
    if (this.firstChild) window.Plotly?.purge(this.firstChild);
  }

  attributeChangedCallback() {
    this.draw();
  }

  async draw() {
    if (!this.isInView) return;
    try {
      await loadPlotly();
    } catch {
      loading = null;
      return render(this, quiet("The chart could not be loaded. Check again when the server is back."));
    }
    if (!this.offsetParent) return;
    const { data, layout } = JSON.parse(this.getAttribute("figure"));
    const isReversed = layout.xaxis.range[0] > 0;
    const length = Math.max(...layout.xaxis.range);
    const hidden = Math.max(0, Math.ceil(length - (this.offsetWidth - NAMES_WIDTH) / WORD_WIDTH));
    this.first = Math.min(this.first, hidden);
    const range = [this.first, length - hidden + this.first];
    const slider = h("input", {
      type: "range",
      "aria-label": "Move along the text",
      dir: isReversed ? "rtl" : "ltr",
      max: hidden,
      value: this.first,
      oninput: (event) => {
        this.first = +event.target.value;
        this.draw();
      },
    });
    render(this, h("div", { html: "" }), hidden > 0 && slider);
    layout.xaxis.range = isReversed ? range.reverse() : range;
    window.Plotly.react(this.firstChild, data, { ...layout, width: this.offsetWidth }, { displayModeBar: false });
  }
}
customElements.define("qe-matrix", Matrix);

const serialized = new WeakMap(); // the tab is drawn again at each key, and a figure can be large

export function matrix(figure) {
  if (!serialized.has(figure)) serialized.set(figure, JSON.stringify(figure));
  return h(
    "section",
    {},
    h("h2", {}, "Word by word"),
    quiet("Wide cells are words and narrow ones are gaps. Point at a cell for its exact value."),
    h("qe-matrix", { figure: serialized.get(figure), html: "" }),
  );
}
