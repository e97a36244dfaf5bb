// Review: the overview, the queue, and the keys that drive a SegmentPane.

const KEYS = [
  ["j  k", "Next and previous segment", { j: (tab) => tab.move(1), k: (tab) => tab.move(-1) }],
  ["g", "Top of the queue", { g: (tab) => tab.go() }],
  ["d", "Done, and on to the next. It accepts the marks that are left", { d: (tab) => tab.finish() }],
  ["m  M", "Next and previous mark", { m: ({ pane }) => pane.cycle(1), M: ({ pane }) => pane.cycle(-1) }],
  ["a  x", "Accept or dismiss the mark", { a: ({ pane }) => pane.accept(), x: ({ pane }) => pane.dismiss() }],
  ["s", "Switch between major and minor", { s: ({ pane }) => pane.toggleSeverity() }],
  ["←  →", "Select a word; with Shift, more words", {
    ArrowLeft: ({ pane }, event) => pane.selectWords(-1, event.shiftKey),
    ArrowRight: ({ pane }, event) => pane.selectWords(1, event.shiftKey),
  }],
  ["o  t", "Select in the original or in the translation", {
    o: ({ pane }) => pane.selectWords(0, false, "source"),
    t: ({ pane }) => pane.selectWords(0, false, "translation"),
  }],
  ["n  r", "Make the selection a new mark, or this mark's range", { n: ({ pane }) => pane.add(), r: ({ pane }) => pane.moveMark() }],
  ["e", "Edit the translation. Esc leaves the box and scores it", { e: (tab) => tab.enter(tab.pane.editor) }],
  ["u", "Undo", { u: (tab) => tab.undo() }],
  ["/", "Search", { "/": (tab) => tab.enter(tab.search) }],
  ["?", "This list", { "?": (tab) => tab.help.showModal() }],
];
const ACTIONS = Object.assign({}, ...KEYS.map(([, , actions]) => actions));

customElements.define("qe-review", class extends JobTab {
  tab = "review";

  connectedCallback() {
    super.connectedCallback();
    document.addEventListener("keydown", (event) => this.press(event), { signal: this.listeners.signal });
    addEventListener("beforeunload", (event) => this.outbox?.pending.size && event.preventDefault(), { signal: this.listeners.signal });
  }

  leave() {
    super.leave();
    this.outbox?.close();
    this.outbox = this.view = this.parts = this.status = null;
  }

  async openJob() {
    const { categories, limits } = this.home;
    Object.assign(this, { chosen: {}, history: [], steps: Promise.resolve(), touched: false, trouble: null, typed: null, latest: new Map() });
    this.pane = new SegmentPane({
      categories,
      longest: limits.characters,
      save: (...change) => this.save(...change),
      rescore: (view) => this.outbox.flush().then(() => this.ask("POST", `/segments/${view.n}/rescore`)),
      finish: () => this.later(() => this.finish()),
    });
    const filter = (name) => (value) => this.filter({ [name]: value || null });
    this.search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search", maxlength: 200, oninput: () => {
      clearTimeout(this.typing);
      this.typing = setTimeout(() => this.filter({ search: this.search.value }), 200);
    } });
    const keys = [...KEYS, ...categories.map((name, index) => [`${(index + 1) % 10}`, name])];
    this.help = h("dialog", { class: "qe-help", "aria-label": "Keys", onclick: () => this.help.close() }, h("h2", {}, "Keys"),
      h("dl", {}, keys.map(([key, text]) => [h("dt", {}, key.split("  ").map((each) => [h("kbd", {}, each), " "])), h("dd", {}, text)])));
    this.nodes = {
      name: h("h2"),
      saved: h("span", { class: "qe-quiet qe-saved", role: "status" }),
      exports: h("span"),
      alert: h("div"),
      error: h("div"),
      progress: h("div"),
      overview: h("div", { class: "qe-overview" }),
      matching: quiet(),
      queue: h("ol", { class: "qe-queue", "aria-label": "Queue" }),
      empty: quiet(),
    };
    const { nodes } = this;
    fill(
      this,
      h("header", { class: "qe-bar" }, h("a", { href: "#" }, "All jobs"), nodes.name, nodes.saved, h("span", { class: "qe-end" }), nodes.exports,
        button("Undo", () => this.later(() => this.undo())), button("Keys", () => this.help.showModal()),
        button("Copy link", () => navigator.clipboard?.writeText(location.href) ?? prompt("The job's link", location.href)), button("Delete", () => this.deleteJob())),
      nodes.alert, nodes.error, nodes.progress, nodes.overview,
      h("div", { class: "qe-desk" },
        h("div", {}, nodes.empty, this.pane.node),
        h("nav", {}, h("div", { class: "qe-bar" }, this.search,
          (this.shown = choice("Show", [["", "All"], ["open", "To do"], ["done", "Done"], ["failed", "Not scored"]], "", filter("status"))),
          choice("Order", [["worst", "Worst first"], ["file", "File order"]], "worst", filter("order"))), nodes.matching, nodes.queue)),
      quiet(keepingNote(this.home)), this.help,
    );
    this.pane.node.hidden = true;
    this.outbox = new Outbox(this.job, () => this.showSaving());
    await this.poll();
  }

  poll() {
    return super.poll(this.chosen);
  }

  // Actions run in the order of their keys, so that none lands on the segment before the one that it was meant for.
  later(action) {
    return (this.steps = this.steps.then(action).catch((error) => fill(this.nodes.error, refusal(error.message))));
  }

  press(event) {
    if (!this.job || !this.outbox || !this.offsetParent || this.help.open) return;
    if (event.target.matches("input, textarea, select")) {
      const leaves = event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target === this.search));
      if (leaves && !event.isComposing) {
        event.preventDefault();
        event.target.blur();
      }
      return;
    }
    if (this.typed !== null) {
      if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) this.typed += event.key;
      return event.preventDefault();
    }
    const category = /^\d$/.test(event.key) && this.home.categories[(+event.key + 9) % 10];
    const action = category ? ({ pane }) => pane.decide({ category }) : ACTIONS[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.touched = true;
    const needsSegment = !"jkgu/?".includes(event.key);
    this.later(() => (!needsSegment || (this.view && !this.view.record.error)) && action(this, event));
    // The box gets the focus only after earlier actions. What is typed until then is text, and no command.
    if ("e/".includes(event.key)) {
      this.typed = "";
      this.later(() => (this.typed = null));
    }
  }

  enter(box) {
    box.focus();
    box.setSelectionRange(box.value.length, box.value.length);
    if (this.typed) document.execCommand("insertText", false, this.typed);
  }

  async showStatus(status) {
    const { nodes, chosen } = this;
    if (!this.status) {
      nodes.name.textContent = status.name;
      const formats = choice("Export", [["", "Export…"], ...Object.entries(status.formats)], "", (kind) => {
        formats.value = "";
        formats.blur();
        this.later(() => this.export(kind));
      });
      fill(nodes.exports, formats);
      fill(nodes.progress, this.progress(status));
    }
    const arrived = status.scored !== this.status?.scored;
    this.status = status;
    this.progress(status);
    const toggle = (name, value, label, properties = {}) =>
      button(label, () => this.filter({ [name]: chosen[name] === value ? null : value }), { "aria-pressed": `${chosen[name] === value}`, ...properties });
    const tallest = Math.max(...status.histogram, 1);
    fill(
      nodes.overview,
      h("div", {},
        h("p", {}, `${count(status.done)} of ${count(status.count)} done`, status.mean !== null && ` · mean score ${status.mean.toFixed(1)}`),
        h("div", { class: "qe-bar qe-chips" },
          Object.entries(status.severities).map(([name, total]) => toggle("severity", name, `With a ${name} error ${count(total)}`)),
          Object.entries(status.checks).map(([name, total]) => toggle("check", name, `Check: ${name.replaceAll("_", " ")} ${count(total)}`)),
          status.failed > 0 && toggle("status", "failed", `Could not be scored ${count(status.failed)}`))),
      h("div", { class: "qe-histogram" }, status.histogram.map((total, band) =>
        toggle("band", band, [h("small", {}, count(total)), h("i", { style: `height: ${(36 * total) / tallest}px` }), h("small", {}, `${band * 10}+`)],
          { "aria-label": `${total} segments score from ${band * 10}` }))),
    );
    nodes.matching.textContent = `${count(status.matching)} in the queue`;
    if (!arrived) return;
    // Until the reviewer starts, the worst one so far is shown. After that, only the queue around theirs changes.
    const idle = !this.touched && !this.pane.node.matches(":hover, :focus-within");
    await this.later(() => (this.view && !idle ? this.refreshQueue() : this.resume()));
  }

  async filter(changes) {
    Object.assign(this.chosen, changes);
    this.shown.value = this.chosen.status ?? "";
    if (document.activeElement.matches("select")) document.activeElement.blur();
    await this.later(() => this.go());
    this.poll();
  }

  fetchView(n = null, step = 0, chosen = this.chosen) {
    return this.ask("POST", "/view", { chosen, n, step });
  }

  async resume() {
    const open = this.chosen.status ? null : await this.fetchView(null, 0, { ...this.chosen, status: "open" });
    await this.go(open?.n);
  }

  async go(n) {
    this.show(await this.fetchView(n));
  }

  async move(step) {
    const view = this.view && (await this.fetchView(this.view.n, step));
    if (view) this.show(view);
    return view;
  }

  async refreshQueue() {
    this.view.queue = (await this.fetchView(this.view.n)).queue;
    this.drawQueue();
  }

  show(view) {
    this.pane.editor.blur();
    this.view = view;
    this.pane.node.hidden = !view;
    this.nodes.empty.textContent = view ? "" : this.status?.scored ? "No segment matches." : "The first segments are being scored…";
    fill(this.nodes.error);
    if (view) {
      // What the server has not confirmed yet, or confirmed after it answered, is still the reviewer's latest.
      const overtaken = (this.outbox.versions.get(view.n) ?? 0) > view.version;
      view.review = this.outbox.pending.get(view.n)?.review ?? (overtaken ? this.latest.get(view.n) : null) ?? view.review;
      this.pane.show(view);
    }
    this.drawQueue();
  }

  drawQueue() {
    const entries = (this.view?.queue ?? []).map((entry) => {
      const done = this.outbox.pending.get(entry.n)?.review.done ?? (entry.n === this.view.n ? this.view.review.done : entry.done);
      const label = [h("b", {}, entry.score === null ? "–" : `${Math.round(entry.score)}`), h("span", { dir: "auto" }, entry.translation || "(empty)"), done && h("i", { "aria-label": "done" }, "✓")];
      const open = () => ((this.touched = true), this.later(() => this.go(entry.n)));
      return h("li", { "aria-current": entry.n === this.view.n && "true" }, button(label, open, { tabindex: -1 }));
    });
    const { queue } = this.nodes;
    fill(queue, entries);
    queue.scrollTop = (queue.querySelector("[aria-current]")?.offsetTop ?? 0) - 110;
  }

  save(view, review, sameStep = false) {
    if (!sameStep) this.history.push({ n: view.n, review: view.review });
    this.touched = true;
    view.review = review;
    this.latest.set(view.n, review); // this tab's last review of each segment
    view.seen ??= view.version;
    this.outbox.put(view.n, review, view.seen);
  }

  async finish() {
    const { marks, done } = this.view.review;
    const accepted = marks.map((mark) => (mark.state === "open" ? { ...mark, state: "accepted" } : mark));
    this.pane.change(done ? { done: false } : { done: true, marks: accepted });
    this.outbox.flush().then(() => this.job && this.recount());
    if (done || !(await this.move(1))) this.drawQueue();
  }

  recount() {
    clearTimeout(this.counting);
    this.counting = setTimeout(() => this.job && this.poll(), 300);
  }

  // It is made against the version that this tab left, so that it cannot take back another tab's work unasked.
  async undo() {
    const last = this.history.at(-1);
    if (!last) return;
    if (last.n !== this.view?.n) await this.go(last.n);
    this.history.pop();
    this.view.seen = 0;
    this.save(this.view, last.review, true);
    this.pane.show(this.view);
    this.drawQueue();
    this.outbox.flush().then(() => this.job && this.recount());
  }

  showSaving() {
    const { pending, away, conflict, versions } = this.outbox;
    const { saved, alert } = this.nodes;
    saved.textContent = !pending.size ? (versions.size ? "Saved" : "") : away || conflict ? "Not saved" : "Saving…";
    // Redrawn only when it changes, so that a button is not replaced between a press and its release.
    const trouble = conflict ? conflict[1].fault : pending.size > 0 && away;
    if (trouble === this.trouble || !(trouble || this.trouble)) return;
    this.trouble = trouble;
    if (conflict) {
      const [n, { fault }] = conflict;
      const settle = (mine) => () => this.later(async () => {
        await this.outbox.settle(n, mine ? (await this.fetchView(n)).version : null);
        await this.go(n);
      });
      fill(alert, refusal(`${fault.message} Your change to it is not saved. `, button("Keep mine", settle(true)), " ", button("Take the other", settle(false))));
    } else if (trouble) {
      fill(alert, refusal(`${away} Your changes are kept in this browser, and will be saved as soon as they can be.`));
    } else {
      fill(alert);
    }
  }

  async export(kind) {
    await this.outbox.flush();
    if (this.outbox.pending.size && !confirm("Some changes are not saved yet. Export without them?")) return;
    const response = await this.ask("GET", `/export/${kind}`);
    const address = URL.createObjectURL(await response.blob());
    h("a", { href: address, download: decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]) }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
  }
});
