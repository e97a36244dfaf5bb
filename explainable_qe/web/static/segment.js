// One segment under review: its two texts, its marks and its post-edit. Offsets count code points.

const STATES = { open: "machine", accepted: "accepted", dismissed: "dismissed", added: "yours" };

function markedText(text, marks, side, language, current) {
  const characters = [...text];
  const placed = marks.filter((mark) => mark[side] && mark.state !== "dismissed");
  const edges = [...new Set([0, characters.length, ...placed.flatMap((mark) => mark[side])])].sort((a, b) => a - b);
  const flag = (over, content) => {
    const severity = over.some((mark) => mark.severity === "major") ? "major" : "minor";
    const classes = `qe-flag qe-${severity}${content ? "" : " qe-caret"}${over.includes(current) ? " qe-current" : ""}`;
    return h("span", { class: classes, "data-mark": marks.indexOf(over[0]) }, content);
  };
  const parts = edges.map((edge, index) => {
    const carets = placed.filter((mark) => mark[side][0] === edge && mark[side][1] === edge);
    const over = placed.filter((mark) => mark[side][0] <= edge && edge < mark[side][1]);
    const content = characters.slice(edge, edges[index + 1] ?? edge).join("");
    return [carets.length > 0 && flag(carets, ""), over.length ? flag(over, content) : content];
  });
  return h("p", { class: `qe-text qe-${side}`, dir: "auto", lang: language, "data-side": side }, parts);
}

class SegmentPane {
  // `save(view, review)` stores a changed review, and `rescore(view)` gives a promise of its post-edit's score.
  constructor({ categories, longest, save, rescore, finish }) {
    Object.assign(this, { categories, save, rescore, finish });
    this.body = h("div");
    this.outcome = h("div", { "aria-live": "polite" });
    this.editor = h("textarea", {
      id: "qe-post-edit",
      dir: "auto",
      rows: 2,
      maxlength: longest,
      onfocus: () => (this.typing = false),
      oninput: () => this.type(),
      onblur: () => this.scoreEdit(),
    });
    this.editing = h("div", { class: "qe-editing" }, h("label", { class: "qe-quiet", for: "qe-post-edit" }, "Post-edit ", h("kbd", {}, "e")), this.editor, this.outcome);
    this.footer = h("div");
    this.node = h("article", { class: "qe-segment", tabindex: -1, onclick: (event) => this.click(event) }, this.body, this.editing, this.footer);
  }

  show(view) {
    Object.assign(this, { view, cursor: null, typing: false });
    this.current = Math.max(view.review.marks.findIndex((mark) => mark.state === "open"), 0);
    this.editor.value = view.review.post_edit ?? view.record.translation ?? "";
    this.editor.lang = view.record.target_language ?? "";
    this.draw();
  }

  draw() {
    const { record, review, system, context } = this.view;
    const current = review.marks[this.current];
    const label = [system, `id ${record.id}`].filter(Boolean).join(" · ");
    const neighbour = (entry, name) =>
      entry && h("div", { class: "qe-context" }, quiet(name), h("p", { dir: "auto" }, entry.source), h("p", { dir: "auto" }, entry.translation));
    const hadFocus = this.body.contains(document.activeElement);
    this.editing.hidden = Boolean(record.error);
    fill(this.footer, neighbour(context[0], "Before"), neighbour(context[1], "After"));
    if (record.error) return fill(this.body, quiet(label), refusal(`Line ${record.line}: ${record.error}`));
    fill(
      this.body,
      h("header", { class: "qe-bar" }, h("p", { class: "qe-score" }, h("b", {}, `${Math.round(record.score)}`), " / 100"), quiet(label),
        button([review.done ? "✓ Done. Reopen " : "Done, and next ", h("kbd", {}, "d")], () => this.finish(), { class: review.done ? "qe-end" : "qe-end qe-primary" })),
      quiet("Source"),
      markedText(record.source, review.marks, "source", record.source_language, current),
      quiet("Translation"),
      markedText(record.translation, review.marks, "translation", record.target_language, current),
      record.checks.length > 0 && h("ul", { class: "qe-checks" }, record.checks.map((check) => h("li", {}, check.message))),
      h("ul", { class: "qe-marks", "aria-label": "Marks" }, review.marks.map((mark, index) => this.markRow(mark, index))),
      h("div", { class: "qe-bar" },
        button(["Mark the selection ", h("kbd", {}, "n")], () => this.add(), { onmousedown: (event) => event.preventDefault() }),
        h("span", { class: "qe-quiet" }, "Select words in the translation, or in the source for an omission.")),
    );
    if (hadFocus) this.node.focus({ preventScroll: true });
    this.drawOutcome();
  }

  markRow(mark, index) {
    const { source, translation } = this.view.record;
    const omission = !mark.translation || mark.translation[0] === mark.translation[1];
    const words = [...(omission ? source : translation)].slice(...((omission ? mark.source : mark.translation) ?? [0, 0])).join("");
    const act = (action) => (value) => ((this.current = index), action(value));
    const categories = [...new Set(["", ...this.categories, mark.category])].map((name) => [name, name || "No category"]);
    return h(
      "li",
      { class: `qe-bar qe-${mark.state}`, "aria-current": index === this.current && "true", "data-mark": index },
      button(mark.severity, act(() => this.toggleSeverity()), { class: `qe-key qe-${mark.severity}`, "aria-label": `Severity: ${mark.severity}. Change it` }),
      h("span", { class: "qe-words" }, omission && h("span", { class: "qe-quiet" }, "left out: "), h("bdi", {}, words)),
      h("span", { class: "qe-quiet qe-state" }, STATES[mark.state]),
      choice("Category", categories, mark.category, act((category) => this.decide({ category }))),
      button("Accept", act(() => this.accept())),
      button("Dismiss", act(() => this.dismiss())),
    );
  }

  drawOutcome(message) {
    const { record, review, rescored } = this.view;
    if (message || review.post_edit === null || rescored?.text !== review.post_edit) return fill(this.outcome, message && quiet(message));
    const change = Math.round(rescored.score) - Math.round(record.score);
    const words = `The post-edit scores ${Math.round(rescored.score)} (${change < 0 ? "" : "+"}${change}).`;
    fill(this.outcome, quiet(words), rescored.marks.some((mark) => mark.translation) && markedText(rescored.text, rescored.marks, "translation", record.target_language));
  }

  click(event) {
    const index = event.target.closest("[data-mark]")?.dataset.mark;
    if (!index || this.outcome.contains(event.target) || event.target.closest("button, select") || !getSelection().isCollapsed) return;
    this.current = +index;
    this.draw();
  }

  change(changes) {
    this.save(this.view, { ...this.view.review, ...changes });
    this.draw();
  }

  // Any decision about a machine's mark accepts it, unless it says otherwise.
  decide(changes, moveOn = false) {
    const marks = [...this.view.review.marks];
    const mark = marks[this.current];
    if (!mark) return;
    marks[this.current] = { ...mark, state: mark.state === "added" ? "added" : "accepted", ...changes };
    if (moveOn) this.current = Math.min(this.current + 1, marks.length - 1);
    this.change({ marks });
  }

  accept() {
    this.decide({}, true);
  }

  dismiss() {
    const { marks } = this.view.review;
    if (marks[this.current]?.state !== "added") return this.decide({ state: "dismissed" }, true);
    const gone = this.current;
    this.current = Math.max(gone - 1, 0);
    this.change({ marks: marks.filter((_, index) => index !== gone) });
  }

  toggleSeverity() {
    this.decide({ severity: this.view.review.marks[this.current]?.severity === "major" ? "minor" : "major" });
  }

  cycle(step) {
    const total = this.view.review.marks.length;
    if (total) this.current = (this.current + step + total) % total;
    this.draw();
  }

  // The selected characters of one text, without the spaces around them.
  selected() {
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
    const text = range && [...this.body.querySelectorAll("[data-side]")].find((each) => each.contains(range.startContainer));
    if (!text) return null;
    const upTo = (node, offset) => {
      const before = new Range();
      before.selectNodeContents(text);
      if (text.contains(node)) before.setEnd(node, offset);
      return [...before.toString()].length;
    };
    let [start, end] = [upTo(range.startContainer, range.startOffset), upTo(range.endContainer, range.endOffset)];
    const characters = [...text.textContent];
    while (start < end && /\s/.test(characters[end - 1])) end--;
    while (start < end && /\s/.test(characters[start])) start++;
    return start < end || text.dataset.side === "translation" ? { [text.dataset.side]: [start, end] } : null;
  }

  add() {
    const place = this.selected();
    if (!place) return;
    const omission = !place.translation || place.translation[0] === place.translation[1];
    const mark = { translation: null, source: null, ...place, severity: "minor", category: omission ? "Accuracy/Omission" : "", confidence: null, state: "added" };
    this.current = this.view.review.marks.length;
    this.change({ marks: [...this.view.review.marks, mark] });
  }

  moveMark() {
    const place = this.selected();
    if (place) this.decide(place);
  }

  // Select words by keyboard. `step` is to the right; `side` jumps to that text.
  selectWords(step, extend, side = this.cursor?.side ?? "translation") {
    const text = this.body.querySelector(`[data-side="${side}"]`);
    const words = this.view.record[side === "source" ? "source_words" : "words"];
    if (!words?.length) return;
    const forward = getComputedStyle(text).direction === "rtl" ? -step : step;
    const head = this.cursor?.side === side ? Math.min(Math.max(this.cursor.head + forward, 0), words.length - 1) : 0;
    const anchor = extend && this.cursor?.side === side ? this.cursor.anchor : head;
    this.cursor = { side, head, anchor };
    const locate = (codePoints) => {
      let units = [...text.textContent].slice(0, codePoints).join("").length;
      const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
      while (walker.nextNode() && units > walker.currentNode.length) units -= walker.currentNode.length;
      return [walker.currentNode, units];
    };
    getSelection().setBaseAndExtent(...locate(words[Math.min(head, anchor)][0]), ...locate(words[Math.max(head, anchor)][1]));
  }

  // One undo takes back all that was typed since the box was entered.
  type() {
    const unchanged = this.editor.value === this.view.record.translation.replace(/\r\n?/g, "\n");
    this.save(this.view, { ...this.view.review, post_edit: unchanged ? null : this.editor.value }, this.typing);
    this.typing = true;
    this.drawOutcome();
  }

  async scoreEdit() {
    const { view } = this;
    if (view.review.post_edit === null || view.rescored?.text === view.review.post_edit) return;
    this.drawOutcome("Scoring the post-edit…");
    const message = await this.rescore(view).then((rescored) => void (view.rescored = rescored), (error) => error.message);
    if (view === this.view) this.drawOutcome(message);
  }
}
