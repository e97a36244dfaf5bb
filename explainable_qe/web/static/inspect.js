// Listeners sit on the document, since Gradio replaces the results' HTML at each update.
(() => {
  const near = (event, selector) => event.target.closest?.(selector);

  // Light a word in every panel, with the words that it is aligned to.
  function light(target) {
    for (const lit of document.querySelectorAll(".qe-lit")) lit.classList.remove("qe-lit");
    if (!target) return;
    const tied = target.closest(".qe-mark")?.dataset.links;
    const names = [target.dataset.word, target.dataset.links, tied].join(" ").split(" ").filter(Boolean);
    for (const name of names) {
      for (const word of document.querySelectorAll(`[data-word="${name}"]`)) word.classList.add("qe-lit");
    }
  }

  function select(mark) {
    const opening = mark?.getAttribute("aria-expanded") === "false";
    for (const other of document.querySelectorAll(".qe-mark")) {
      const open = opening && other === mark;
      other.setAttribute("aria-expanded", open);
      const evidence = document.getElementById(other.getAttribute("aria-controls"));
      evidence.hidden = !open;
      if (open) evidence.scrollIntoView({ block: "nearest" });
    }
  }

  // A text is one tab stop; arrow keys move along it, in its own direction.
  function step(text, from, key) {
    const words = [...text.querySelectorAll("[data-word]:not(.qe-gap), .qe-gap.qe-bad")];
    const forward = (key === "ArrowRight") === (getComputedStyle(text).direction === "ltr");
    const here = words.findIndex((word) => word === from || (from !== text && from.contains(word)));
    const next = words[here < 0 ? 0 : here + (forward ? 1 : -1)];
    if (!next) return;
    if (!next.hasAttribute("tabindex")) next.tabIndex = -1;
    next.focus();
  }

  // Offsets count code points of the translation that was checked, whatever has been typed since.
  function apply({ start, end, text }) {
    const checked = [...document.querySelector(".qe-verdict .qe-translation").textContent];
    const box = document.querySelector("#qe-translation textarea");
    box.value = [...checked.slice(0, +start), text, ...checked.slice(+end)].join("");
    box.dispatchEvent(new Event("input", { bubbles: true }));
    setTimeout(() => document.getElementById("qe-check").click());
  }

  // A fix arrives after the verdict. Each part moves into its mark's evidence, which may be open already.
  customElements.define("qe-suggestion", class extends HTMLElement {
    connectedCallback() {
      const evidence = document.getElementById(this.dataset.evidence);
      if (!evidence || this.parentElement === evidence) return;
      evidence.querySelector("qe-suggestion")?.remove();
      evidence.append(this.cloneNode(true));
    }
  });

  for (const type of ["mouseover", "focusin"]) {
    document.addEventListener(type, (event) => light(near(event, "[data-word], .qe-mark")));
  }
  document.addEventListener("click", (event) => {
    if (near(event, ".qe-mark")) select(near(event, ".qe-mark"));
    if (near(event, ".qe-apply")) apply(near(event, ".qe-apply").dataset);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && document.getElementById("qe-check")?.offsetParent) {
      document.getElementById("qe-check").click();
    } else if ((event.key === "Enter" || event.key === " ") && near(event, ".qe-mark")) {
      select(near(event, ".qe-mark"));
    } else if (event.key === "Escape" && near(event, ".qe-verdict")) {
      select(null);
    } else if ((event.key === "ArrowLeft" || event.key === "ArrowRight") && near(event, "#qe-inspect .qe-text")) {
      step(near(event, ".qe-text"), event.target, event.key);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }, true);
})();
