// The small parts that every tab uses.

import { h } from "./dom.js";

export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const button = (label, onclick, properties = {}) =>
  h("button", { type: "button", onclick, ...properties }, label);
export const keyed = (label, key) => [`${label} `, h("kbd", { "aria-hidden": "true" }, key)];
export const bar = (...children) => h("div", { class: "qe-row" }, ...children);
export const quiet = (...children) => h("p", { class: "qe-quiet" }, ...children);
export const working = (text) => h("p", { class: "qe-quiet qe-working", role: "status" }, text);
export const refusal = (...children) => h("p", { class: "qe-refusal", role: "alert" }, ...children);
export const labelled = (label, control) =>
  h("label", { class: "qe-field" }, h("span", { class: "qe-quiet" }, label), control);

// `options` are pairs of a value and its name.
export function choice(label, options, value, onchange, properties = {}) {
  return h(
    "select",
    { "aria-label": label, value: value ?? "", onchange: (event) => onchange(event.target.value), ...properties },
    options.map(([key, name]) => h("option", { value: key }, name)),
  );
}

export function checkbox(label, checked, onchange) {
  return h(
    "label",
    {},
    h("input", { type: "checkbox", checked, onchange: (event) => onchange(event.target.checked) }),
    label,
  );
}

export function table(header, rows) {
  const line = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, { dir: "auto" }, cell)),
    );
  return h(
    "div",
    { class: "qe-table" },
    h(
      "table",
      {},
      line("th", header),
      rows.map((cells) => line("td", cells)),
    ),
  );
}

export function copyLink() {
  return button("Copy link", async ({ currentTarget }) => {
    try {
      await navigator.clipboard.writeText(location.href);
      currentTarget.dataset.note = "Copied";
      setTimeout(() => delete currentTarget.dataset.note, 2000);
    } catch {
      prompt("The link", location.href); // a page that is served without HTTPS has no clipboard
    }
  });
}
