// Review: moving through a job's queue, and saving what is decided about each segment.

import { JobTab } from "../jobs/job-tab.js";
import { h, typeInto } from "../shared/dom.js";
import { browserStorage } from "../shared/storage.js";
import { button, keyed, quiet, refusal, working } from "../shared/widgets.js";
import { actionFor, boxFor, helpDialog } from "./keys.js";
import { Outbox } from "./outbox.js";
import { overview, queue } from "./overview.js";
import { SegmentPane } from "./segment.js";

const FILTERS = ["search", "band", "severity", "check", "category", "system", "status", "order"];
const WINDOW = { before: 20, after: 50 }; // rows of the queue that are listed around the segment
const NEAR_EDGE = 5; // rows
const PAUSE = 200; // ms after a key, before the counts are fetched again

const filtersIn = (values) =>
  Object.fromEntries(FILTERS.filter((name) => values[name]).map((name) => [name, values[name]]));

export class ReviewTab extends JobTab {
  rater = browserStorage.get("rater") ?? "";
  steps = Promise.resolve();
  typedAhead = null;

  constructor() {
    super();
    document.addEventListener("keydown", (event) => this.press(event));
    addEventListener("beforeunload", (event) => this.outbox?.pending.size && event.preventDefault());
    // A list that was opened by mouse gives the keys back once it has been used.
    this.addEventListener("pointerdown", ({ target }) => {
      if (target.matches("select")) target.addEventListener("change", () => target.blur(), { once: true });
    });
  }

  openJob() {
    const n = Number.parseInt(this.place.n, 10) || null;
    Object.assign(this, { chosen: filtersIn(this.place), counted: null, window: WINDOW, view: null, pane: null });
    // `wanted` is the segment to open as soon as the server answers; with no number, the first to do.
    Object.assign(this, { wanted: { n }, touched: Boolean(n), notice: "" });
    if (this.outbox?.job === this.job) return;
    this.outbox?.close();
    Object.assign(this, { history: [], latest: new Map() }); // `latest` is this tab's last review of each segment
    this.outbox = new Outbox(this.job, () => {
      if (!this.outbox.pending.size && this.status) this.refreshIn(PAUSE);
      this.update();
    });
  }

  // Whether the counts and the list are still those of an earlier filter.
  get isStale() {
    return this.counted !== this.chosen;
  }

  statusQuery() {
    return { chosen: this.chosen, window: { ...this.window, n: this.wanted ? this.wanted.n : this.view?.n } };
  }

  statusArrived({ chosen }) {
    // Until the reviewer starts, the worst one so far is shown.
    const isIdle = !this.touched && !this.querySelector(".qe-segment:is(:hover, :focus-within)");
    const hasNews = this.status.scored !== this.scoredBefore;
    if (!this.wanted && (this.view ? isIdle && hasNews : this.status.queue.entries.length)) this.wanted = {};
    this.update({ counted: chosen, scoredBefore: this.status.scored });
    this.revealCurrent();
    if (this.wanted) this.later(() => this.openWanted());
  }

  // Actions run in the order of their keys, so that none lands on the segment before the one that it was meant for.
  later(action) {
    const { job } = this;
    this.steps = this.steps.then(() => job === this.job && this.attempt(action)).catch(reportError);
    return this.steps;
  }

  act(action) {
    this.touched = true;
    return this.later(action);
  }

  press(event) {
    if (!this.job || !this.status || this.gone || !this.offsetParent || this.querySelector("dialog[open]")) return;
    const isCommand = event.ctrlKey || event.metaKey || event.altKey;
    if (event.target.matches("input, textarea, select")) {
      const leaves = event.key === "Escape" || (event.key === "Enter" && (isCommand || event.target.matches("input")));
      if (!leaves || event.isComposing) return;
      event.target.blur();
    } else if (this.typedAhead !== null) {
      if (event.key.length === 1 && !isCommand) this.typedAhead += event.key;
    } else if (isCommand || (event.target.matches('[role="tab"]') && event.key.startsWith("Arrow"))) {
      return;
    } else if (boxFor(event.key)) {
      this.typedAhead = "";
      this.act(() => this.enter(boxFor(event.key))).then(() => this.update({ typedAhead: null }));
    } else if (actionFor(event.key)) {
      const seen = event.repeat ? null : this.view;
      this.act(() => actionFor(event.key)(this, event, seen));
    } else {
      return;
    }
    event.preventDefault();
  }

  // The box gets the focus only after earlier actions. What was typed until then is text, and no command.
  enter(selector) {
    const box = this.querySelector(selector);
    if (!box) return;
    box.scrollIntoView({ block: "nearest" });
    typeInto(box, box.value.length, box.value.length, this.typedAhead);
  }

  filter(changes) {
    this.request?.abort();
    this.update({ chosen: filtersIn({ ...this.chosen, ...changes }), window: WINDOW, wanted: {} });
    this.remember();
    this.refreshIn("search" in changes ? PAUSE : 0);
  }

  clearFilters() {
    this.filter(Object.fromEntries(FILTERS.filter((name) => name !== "order").map((name) => [name, null])));
  }

  listMore(side, rows) {
    this.window = { ...this.window, [side]: this.window[side] + rows };
    this.refresh();
  }

  remember() {
    this.place = { review: this.job, ...this.chosen, n: this.touched ? this.view?.n : null };
  }

  // It fails if the job is left meanwhile, so that no segment of one job is shown in another.
  fetchView(n = null, step = 0, chosen = this.chosen) {
    return this.ask("POST", "/view", { chosen, n, step }, { signal: this.visit.signal });
  }

  fetchNextToDo(n) {
    const { status = "open" } = this.chosen;
    return status === "open" ? this.fetchView(n, 1, { ...this.chosen, status }) : null;
  }

  async openWanted() {
    const { wanted } = this;
    if (!wanted) return;
    const view = (!wanted.n && (await this.fetchNextToDo())) || (await this.fetchView(wanted.n));
    if (wanted === this.wanted) this.show(view);
  }

  async go(n) {
    this.show(await this.fetchView(n));
  }

  async move(step) {
    const view = this.view && (await this.fetchView(this.view.n, step));
    if (view) this.show(view);
    else this.update({ notice: `This is the ${step > 0 ? "last" : "first"} segment of the queue.` });
  }

  show(view) {
    if (view) {
      // What the server has not confirmed yet, or confirmed after it answered, is still the reviewer's latest.
      const overtaken = (this.outbox.versions.get(view.n) ?? 0) > view.version;
      view.review =
        this.outbox.pending.get(view.n)?.review ?? (overtaken ? this.latest.get(view.n) : null) ?? view.review;
    }
    if (this.querySelector("[data-side]")?.parentNode.contains(getSelection().anchorNode))
      getSelection().removeAllRanges();
    const pane = view && !view.record.error ? new SegmentPane(this, view) : null;
    this.update({ view, pane, wanted: null, notice: "" });
    this.remember();
    this.revealCurrent();
    if (!view || !this.status) return;
    const { entries, earlier, later } = this.status.queue;
    const index = entries.findIndex((entry) => entry.n === view.n);
    if (index < 0 || (earlier && index < NEAR_EDGE) || (later && entries.length - index <= NEAR_EDGE))
      this.refreshIn(0);
  }

  // Scroll the list, and not the page, to the segment's row, once for each segment.
  revealCurrent() {
    const row = this.querySelector(".qe-queue [aria-current]");
    if (!row || row === this.revealed) return;
    this.revealed = row;
    const list = row.parentElement;
    const [least, most] = [
      row.offsetTop + 3 * row.offsetHeight - list.clientHeight,
      row.offsetTop - 2 * row.offsetHeight,
    ];
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), most);
  }

  save(view, review, isSameStep = false) {
    if (!isSameStep) this.history.push({ n: view.n, review: view.review });
    view.review = { ...review, rater: this.rater.trim() || review.rater };
    this.latest.set(view.n, view.review);
    view.seen ??= view.version;
    this.outbox.put(view.n, view.review, view.seen);
    this.update({ touched: true, wanted: null });
    this.remember();
  }

  async rescore(view) {
    await this.outbox.flush();
    return this.ask("POST", `/segments/${view.n}/rescore`);
  }

  // `seen` was on the screen at the press. A second press that came before the next segment did finishes nothing.
  async finish(seen) {
    if (!seen || seen !== this.view) return;
    const { marks, done } = seen.review;
    const accepted = marks.map((mark) => (mark.state === "open" ? { ...mark, state: "accepted" } : mark));
    if (!done) this.pane?.change({ done: true, marks: accepted });
    if (["done", "failed"].includes(this.chosen.status)) return this.move(1);
    // Those that were passed over come after the last.
    const next = (await this.fetchNextToDo(seen.n)) ?? (await this.outbox.flush().then(() => this.fetchNextToDo()));
    if (next) this.show(next);
  }

  // It is made against the version that this tab left, so that it cannot take back another tab's work unasked.
  async undo() {
    const last = this.history.at(-1);
    if (!last) return this.update({ notice: "There is nothing to undo." });
    if (last.n !== this.view?.n) await this.go(last.n);
    this.history.pop();
    this.view.seen = 0;
    this.save(this.view, last.review, true);
    this.show(this.view);
  }

  async resolveConflict(n, keepsOwn) {
    await this.outbox.resolve(n, keepsOwn ? (await this.fetchView(n)).version : null);
    await this.go(n);
  }

  async exportReview(path) {
    await this.outbox.flush();
    if (this.outbox.pending.size && !confirm("Some changes are not saved yet. Export without them?")) return;
    await this.export(`${path}?${new URLSearchParams({ rater: this.rater.trim() })}`);
  }

  jobContent() {
    const { pending, away, conflict, versions } = this.outbox;
    const saved = !pending.size ? versions.size > 0 && "Saved" : away || conflict ? "Not saved" : "Saving…";
    const name = h("input", {
      type: "text",
      size: 12,
      maxlength: 200,
      placeholder: "Your name",
      "aria-label": "Your name",
      value: this.rater,
      oninput: (event) => {
        this.update({ rater: event.target.value });
        browserStorage.set("rater", this.rater);
      },
    });
    return this.frame(
      {
        start: [
          this.status.comparable && h("a", { href: `#compare=${this.job}` }, "Back to the comparison"),
          h("span", { class: "qe-quiet qe-saved", role: "status" }, saved),
        ],
        end: [
          name,
          button("Undo", () => this.act(() => this.undo())),
          button("Keys", () => this.querySelector("dialog").showModal()),
        ],
        exports: [],
        onexport: (path) => this.later(() => void this.exportReview(path)),
        alert: this.savingAlert(),
      },
      overview(this),
      h("div", { class: "qe-desk" }, h("div", {}, this.queueNote(), this.view && this.segment()), queue(this)),
      helpDialog(),
    );
  }

  savingAlert() {
    const { pending, away, conflict } = this.outbox;
    if (conflict) {
      const [n, { fault }] = conflict;
      const answer = (label, keepsOwn) => button(label, () => this.act(() => this.resolveConflict(n, keepsOwn)));
      return refusal(
        `${fault.message} Your change to it is not saved. `,
        answer("Keep mine", true),
        " ",
        answer("Take the other", false),
      );
    }
    const advice = "Your changes are kept in this browser, and will be saved as soon as they can be.";
    return pending.size > 0 && away && refusal(`${away} ${advice}`);
  }

  queueNote() {
    const { state, scored, done, count, counts, queue: listed } = this.status;
    if (this.isStale || this.wanted) return !this.view && working("Opening a segment…");
    if (!counts.status.open && counts.status.done && this.chosen.status !== "done") {
      const next =
        state !== "scored"
          ? "Not every segment is scored yet."
          : done < count && Object.keys(this.chosen).length
            ? "Clear the filters for the rest."
            : "You can export your work.";
      return h("p", { class: "qe-finished", role: "status" }, `✓ Every segment of this queue is done. ${next}`);
    }
    if (this.view || listed.entries.length) return null;
    return scored || state !== "scoring"
      ? quiet("No segment matches.")
      : working("The first segments are being scored…");
  }

  segment() {
    const { view, pane } = this;
    const { record, review, system, context } = view;
    // The second click of a double click is no wish to finish the next segment too.
    const finish = (event) => event.detail < 2 && this.act(() => this.finish(view));
    const neighbour = (entry, name) =>
      entry &&
      h(
        "div",
        { class: "qe-context" },
        quiet(name),
        [entry.source, entry.translation].map(({ text, direction }) => h("p", { dir: direction }, text)),
      );
    return h(
      "article",
      { class: "qe-segment" },
      h(
        "header",
        { class: "qe-row" },
        record.score !== null && h("p", { class: "qe-score" }, h("b", {}, Math.round(record.score)), " / 100"),
        quiet([system, `id ${record.id}`].filter(Boolean).join(" · ")),
        h(
          "div",
          { class: "qe-row qe-end" },
          review.done && button("✓ Done. Reopen", () => pane.change({ done: false })),
          button(keyed("Previous", "k"), () => this.act(() => this.move(-1))),
          button(keyed("Next", "j"), () => this.act(() => this.move(1))),
          pane && button(keyed(review.done ? "Next to do" : "Done, and next", "d"), finish, { class: "qe-primary" }),
        ),
      ),
      h("p", { class: "qe-quiet", role: "status" }, this.notice),
      h("div", { key: view.n }, pane ? pane.content() : refusal(`Line ${record.line}: ${record.error}`)),
      neighbour(context[0], "Before"),
      neighbour(context[1], "After"),
    );
  }
}
