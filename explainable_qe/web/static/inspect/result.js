// Pointing at, and moving through, the words and marks of a result, whose HTML comes from the server.

import { focus } from "../shared/dom.js";

const FAR = 220; // px between a mark and its evidence

// Light a word in every panel, with the words that it is aligned to.
function light(root, target) {
  for (const lit of root.querySelectorAll(".qe-lit")) lit.classList.remove("qe-lit");
  if (!target) return;
  const tied = target.closest(".qe-mark")?.dataset.links;
  for (const name of [target.dataset.word, target.dataset.links, tied].join(" ").split(" ").filter(Boolean)) {
    for (const word of root.querySelectorAll(`[data-word="${name}"]`)) word.classList.add("qe-lit");
  }
}

const evidenceOf = (mark) => document.getElementById(mark.getAttribute("aria-controls"));

// Open a mark's evidence, and close any other. It stands under the texts, or in a long one floats under the mark.
function select(root, mark) {
  const opening = mark?.getAttribute("aria-expanded") === "false";
  for (const other of root.querySelectorAll(".qe-mark")) {
    other.setAttribute("aria-expanded", opening && other === mark);
    evidenceOf(other).hidden = true;
  }
  if (!opening) return;
  const evidence = Object.assign(evidenceOf(mark), { hidden: false });
  evidence.classList.remove("qe-floating");
  const place = mark.getBoundingClientRect();
  if (evidence.getBoundingClientRect().top - place.bottom > FAR) {
    evidence.classList.add("qe-floating");
    const card = evidence.offsetParent.getBoundingClientRect();
    const left = Math.max(0, Math.min(place.left - card.left, card.width - evidence.offsetWidth));
    Object.assign(evidence.style, { top: `${place.bottom - card.top}px`, left: `${left}px` });
  }
  evidence.scrollIntoView({ block: "nearest" });
}

// A text is one tab stop; arrow keys move along it, in its own direction.
function step(text, from, key) {
  const words = [...text.querySelectorAll("[data-word]:not(.qe-gap), .qe-gap.qe-bad")];
  const forward = (key === "ArrowRight") === (getComputedStyle(text).direction === "ltr");
  const here = words.findIndex((word) => word === from || (from !== text && from.contains(word)));
  focus(words[here < 0 ? 0 : here + (forward ? 1 : -1)]);
}

// Whether the key did something.
function press(root, { key, target }) {
  const [mark, text] = [target.closest(".qe-mark"), target.closest(".qe-text")];
  const open = root.querySelector('.qe-mark[aria-expanded="true"]');
  if ((key === "Enter" || key === " ") && mark) {
    select(root, mark);
    if (mark !== open) focus(evidenceOf(mark));
  } else if (key === "Escape" && open) {
    select(root, null);
    open.focus();
  } else if ((key === "ArrowLeft" || key === "ArrowRight") && text) {
    step(text, target, key);
  } else {
    return false;
  }
  return true;
}

// `apply` gets the edit of an Apply button.
export function watchResult(root, apply) {
  for (const type of ["mouseover", "focusin"]) {
    root.addEventListener(type, ({ target }) => light(root, target.closest("[data-word], .qe-mark")));
  }
  root.addEventListener("click", ({ target }) => {
    const edit = target.closest(".qe-apply")?.dataset;
    if (edit) apply({ start: +edit.start, end: +edit.end, text: edit.text });
    else if (target.closest(".qe-mark")) select(root, target.closest(".qe-mark"));
    else if (root.querySelector(".qe-floating:not([hidden])") && !target.closest(".qe-evidence")) select(root, null);
  });
  root.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && press(root, event)) event.preventDefault();
  });
}

// A fix arrives after the verdict. Each part is copied into its mark's evidence, which may be open already.
customElements.define(
  "qe-suggestion",
  class extends HTMLElement {
    connectedCallback() {
      const evidence = document.getElementById(this.dataset.evidence);
      if (!evidence || this.parentElement === evidence) return;
      evidence.querySelector("qe-suggestion")?.remove();
      evidence.append(this.cloneNode(true));
    }
  },
);
