// Review's keys, and the dialog that lists them.

import { h } from "../shared/dom.js";
import { settings } from "../shared/settings.js";

// Each action gets the tab, the event, and the segment that was on the screen when its key was pressed.
const KEYS = [
  ["Next and previous segment", { j: (tab) => tab.move(1), k: (tab) => tab.move(-1) }],
  ["Top of the queue", { g: (tab) => tab.go() }],
  ["Done, and on to the next to do. It accepts the marks that are left", { d: (tab, _, seen) => tab.finish(seen) }],
  ["Reopen a segment that is done", { D: (tab) => tab.pane?.change({ done: false }) }],
  ["Next and previous mark", { m: (tab) => tab.pane?.cycle(1), M: (tab) => tab.pane?.cycle(-1) }],
  ["Accept or dismiss the mark", { a: (tab) => tab.pane?.accept(), x: (tab) => tab.pane?.dismiss() }],
  ["Switch between major and minor", { s: (tab) => tab.pane?.toggleSeverity("minor") }],
  ["Switch between critical and major", { S: (tab) => tab.pane?.toggleSeverity("critical") }],
  [
    "Select a word; with Shift, more words",
    {
      ArrowLeft: (tab, event) => tab.pane?.selection.step(-1, event.shiftKey),
      ArrowRight: (tab, event) => tab.pane?.selection.step(1, event.shiftKey),
    },
  ],
  [
    "Select in the original or in the translation",
    {
      o: (tab) => tab.pane?.selection.step(0, false, "source"),
      t: (tab) => tab.pane?.selection.step(0, false, "translation"),
    },
  ],
  [
    "Make the selection a new mark, or this mark's range",
    { n: (tab) => tab.pane?.add(), r: (tab) => tab.pane?.moveMark() },
  ],
  ["Mark that something is missing after the selection", { i: (tab) => tab.pane?.addOmission() }],
  ["Undo", { u: (tab) => tab.undo() }],
  ["This list", { "?": (tab) => tab.querySelector("dialog").showModal() }],
];
// These go to a box. What is typed before it has the focus belongs in it.
const BOXES = [
  ["e", "Edit the translation. Esc leaves the box and scores it", "#qe-post-edit"],
  ["c", "Comment on the mark", "[aria-current] .qe-comment"],
  ["C", "Comment on the segment", "#qe-comment"],
  ["v", "Give your own score", "#qe-own-score"],
  ["/", "Search", "#qe-search"],
];
const ACTIONS = Object.assign({}, ...KEYS.map(([, actions]) => actions));
const ARROWS = { ArrowLeft: "←", ArrowRight: "→" };

const categoryKeys = () =>
  settings()
    .categories.slice(0, 10)
    .map((name, index) => [`${(index + 1) % 10}`, name]);

export const boxFor = (key) => BOXES.find(([each]) => each === key)?.[2];

export function actionFor(key) {
  const category = categoryKeys().find(([digit]) => digit === key)?.[1];
  return category ? (tab) => tab.pane?.decide({ category }) : ACTIONS[key];
}

export function helpDialog() {
  const rows = [
    ...KEYS.map(([text, actions]) => [Object.keys(actions), text]),
    ...[...BOXES, ...categoryKeys()].map(([key, text]) => [[key], text]),
  ];
  const row = ([keys, text]) => [
    h(
      "dt",
      {},
      keys.map((key) => [h("kbd", {}, ARROWS[key] ?? key), " "]),
    ),
    h("dd", {}, text),
  ];
  return h(
    "dialog",
    { class: "qe-help", "aria-label": "Keys", onclick: (event) => event.currentTarget.close() },
    h("h2", {}, "Keys"),
    h("dl", {}, rows.map(row)),
  );
}
