// The job at a glance, and the queue with its filters. Every number here comes from one answer of the server.

import { h } from "../shared/dom.js";
import { settings } from "../shared/settings.js";
import { bar, button, choice, count, counted, quiet } from "../shared/widgets.js";

const BANDS = [...Array(10).keys()];
const MORE = 100; // rows
const STATUSES = { open: "To do", done: "Done", failed: "Not scored" };

// The values of a filter with their counts. The chosen one stays even when it has no segment left.
function countsOf({ status, chosen }, name) {
  const counts = status.counts[name];
  return Object.entries(chosen[name] == null ? counts : { ...counts, [chosen[name]]: counts[chosen[name]] ?? 0 });
}

function toggle(tab, name, value, label, properties = {}) {
  const isOn = tab.chosen[name] === `${value}`;
  const onclick = () => tab.filter({ [name]: isOn ? null : `${value}` });
  return button(label, onclick, { key: `${name} ${value}`, "aria-pressed": `${isOn}`, ...properties });
}

function histogram(tab) {
  const totals = BANDS.map((band) => tab.status.counts.band[band] ?? 0);
  const column = (total, band) => [
    h("small", {}, count(total)),
    h("i", { style: `height: ${(36 * total) / Math.max(...totals, 1)}px` }),
    h("small", {}, `${band * 10}+`),
  ];
  const name = (total, band) =>
    `Scores from ${band * 10} to ${band === 9 ? 100 : band * 10 + 9}: ${counted(total, "segment")}`;
  const bars = totals.map((total, band) =>
    toggle(tab, "band", band, column(total, band), { "aria-label": name(total, band) }),
  );
  return h("div", { class: "qe-histogram" }, bars);
}

function forecast({ forecast: { unread, expected, found, accepted, dismissed, added }, done, scored, count: total }) {
  const about = (number) => (number < 10 ? number.toFixed(1) : count(Math.round(number)));
  const rest = scored < total ? "the unread segments that are scored so far" : "the unread segments";
  return h(
    "div",
    { class: "qe-forecast" },
    h("p", {}, h("b", {}, "When can I stop? "), `The models expect about ${about(unread)} major errors in ${rest}.`),
    done > 0 &&
      quiet(
        `In the ${count(done)} done, they expected ${about(expected)} and you found ${count(found)}. `,
        `You kept ${count(accepted)} of ${counted(accepted + dismissed, "mark")} there, and added ${count(added)}.`,
      ),
  );
}

export function overview(tab) {
  const { status } = tab;
  const chips = (name, label) =>
    countsOf(tab, name).map(([value, total]) => toggle(tab, name, value, `${label(value)} ${count(total)}`));
  return h(
    "div",
    { class: "qe-overview", "aria-busy": tab.isStale && "true" },
    h(
      "div",
      {},
      h(
        "p",
        {},
        `${count(status.done)} of ${count(status.count)} done`,
        status.mean !== null && ` · mean score ${status.mean.toFixed(1)}`,
      ),
      status.forecast && status.scored > 0 && forecast(status),
      h(
        "div",
        { class: "qe-row qe-chips" },
        chips("severity", (name) => `With a ${name} error`),
        chips("check", (name) => `Check: ${name.replaceAll("_", " ")}`),
      ),
    ),
    !status.blind && histogram(tab),
  );
}

function filters(tab) {
  const { chosen, status } = tab;
  const list = (label, name, all, names = {}) => {
    const options = countsOf(tab, name).map(([value, total]) => [value, `${names[value] ?? value} (${count(total)})`]);
    return (
      options.length > 0 &&
      choice(label, [["", all], ...options], chosen[name], (value) => tab.filter({ [name]: value }))
    );
  };
  const orders = [
    ["", "Worst first"],
    ["file", "File order"],
  ];
  return bar(
    h("input", {
      id: "qe-search",
      type: "search",
      placeholder: "Search",
      "aria-label": "Search",
      maxlength: 200,
      value: chosen.search ?? "",
      oninput: (event) => tab.filter({ search: event.target.value }),
    }),
    list("Show", "status", "All", STATUSES),
    !status.blind && choice("Order", orders, chosen.order, (order) => tab.filter({ order })),
    list("Filter by system", "system", "Every system"),
    list("Filter by category", "category", "Every category"),
  );
}

function row(tab, { n, score, translation, system, done }) {
  const label = [
    !tab.status.blind && h("b", {}, score === null ? "–" : Math.round(score)),
    h("span", { dir: translation.direction }, translation.text || "(empty)"),
    system && h("small", {}, system),
    done && h("i", { role: "img", "aria-label": "done" }, "✓"),
  ];
  const open = button(label, () => tab.act(() => tab.go(n)), { tabindex: -1 });
  return h("li", { key: n, "aria-current": n === tab.view?.n && "true" }, open);
}

export function queue(tab) {
  const { entries, earlier, later } = tab.status.queue;
  const more = (total, side, word) => {
    const grow = () => tab.listMore(side, MORE);
    const disabled = tab.window[side] + MORE > settings().limits.listed;
    return (
      total > 0 && h("li", { key: side, class: "qe-more" }, button(`${count(total)} more ${word}`, grow, { disabled }))
    );
  };
  const isFiltered = Object.keys(tab.chosen).some((name) => name !== "order");
  return h(
    "nav",
    { "aria-label": "Queue" },
    filters(tab),
    h(
      "div",
      { class: "qe-row" },
      h(
        "p",
        { class: "qe-quiet qe-matching" },
        tab.isStale ? "Filtering…" : `${count(earlier + entries.length + later)} in the queue`,
      ),
      isFiltered && button("Clear the filters", () => tab.clearFilters(), { class: "qe-end qe-link" }),
    ),
    h(
      "ol",
      { class: "qe-queue", "aria-busy": tab.isStale && "true" },
      more(earlier, "before", "above"),
      entries.map((entry) => row(tab, entry)),
      more(later, "after", "below"),
    ),
  );
}
