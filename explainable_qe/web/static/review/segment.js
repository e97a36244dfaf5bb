// One segment under review: its two texts, its marks, its post-edit and the reviewer's notes.

import { h } from "../shared/dom.js";
import { settings } from "../shared/settings.js";
import { bar, button, choice, keyed, labelled, quiet, refusal, working } from "../shared/widgets.js";
import { editor } from "./editor.js";
import { markedText } from "./marked-text.js";
import { WordSelection } from "./selection.js";

const STATES = { open: "", accepted: "accepted", dismissed: "dismissed", added: "yours" };
const SEVERITIES = ["minor", "major", "critical"].map((name) => [name, name]);
const OMISSION = "Accuracy/Omission";
const LONGEST_COMMENT = 10_000;

const isOmission = (mark) => !mark.translation || mark.translation[0] === mark.translation[1];
const ranges = (markup) => markup.map(({ start, end }) => [start, end]);

export class SegmentPane {
  constructor(tab, view) {
    Object.assign(this, { tab, view, selection: new WordSelection(tab, view.record), hint: "" });
    this.current = Math.max(
      view.review.marks.findIndex((mark) => mark.state === "open"),
      0,
    ); // the mark that keys act on
  }

  get marks() {
    return this.view.review.marks;
  }

  // One undo takes back all that was typed into one `field` in a row.
  change(changes, field = null) {
    const isSameStep = field !== null && field === this.typingIn;
    Object.assign(this, { typingIn: field, hint: "" });
    this.tab.save(this.view, { ...this.view.review, ...changes }, isSameStep);
  }

  changeMark(changes, field) {
    this.change({ marks: this.marks.with(this.current, { ...this.marks[this.current], ...changes }) }, field);
  }

  // To correct a machine's mark is to accept it. A dismissed one stays so, until it is accepted.
  decide(changes) {
    const state = this.marks[this.current]?.state;
    if (state && state !== "dismissed") this.changeMark({ state: state === "open" ? "accepted" : state, ...changes });
  }

  accept() {
    if (["open", "dismissed"].includes(this.marks[this.current]?.state)) this.changeMark({ state: "accepted" });
  }

  dismiss() {
    if (this.marks[this.current]?.state !== "added") return this.decide({ state: "dismissed" });
    const marks = this.marks.toSpliced(this.current, 1);
    this.current = Math.max(this.current - 1, 0);
    this.change({ marks });
  }

  toggleSeverity(severity) {
    this.decide({ severity: this.marks[this.current]?.severity === severity ? "major" : severity });
  }

  cycle(step) {
    if (this.marks.length) this.pick((this.current + step + this.marks.length) % this.marks.length);
  }

  pick(index) {
    this.current = index;
    this.tab.update();
  }

  advise(hint) {
    this.hint = hint;
    this.tab.update();
  }

  add(found = this.selection.get()) {
    if (!found) return this.advise("Select some words first.");
    const mark = { translation: null, source: null, [found.side]: found.range, severity: "minor", state: "added" };
    this.current = this.marks.length;
    this.change({ marks: [...this.marks, { ...mark, category: isOmission(mark) ? OMISSION : "" }] });
    getSelection().removeAllRanges();
  }

  addOmission() {
    const found = this.selection.get();
    if (!found) return this.advise("Select the words that were left out, or the word before the place.");
    this.add(found.side === "source" ? found : { side: "translation", range: [found.range[1], found.range[1]] });
  }

  // The machine's reason and suggestion were about the old words.
  moveMark() {
    const found = this.selection.get();
    if (!found) return this.advise("Select the mark's new words first.");
    this.decide({ [found.side]: found.range, reason: "", replacement: null });
  }

  async scoreEdit() {
    const { view, tab } = this;
    const text = view.review.post_edit;
    if (tab.pane !== this || !tab.status || tab.status.blind) return; // the box was left with its segment
    if (text === null || [view.rescored?.text, this.scoring].includes(text)) return;
    Object.assign(this, { scoring: text, scoringProblem: "" });
    tab.update();
    const outcome = await tab.rescore(view).then(
      (rescored) => ({ rescored }),
      (error) => ({ error }),
    );
    if (this.scoring !== text) return;
    Object.assign(this, { scoring: null, scoringProblem: outcome.error?.message });
    view.rescored = outcome.rescored ?? view.rescored;
    tab.update();
  }

  content() {
    const { record } = this.view;
    const current = this.marks[this.current];
    const text = (side, lang) =>
      markedText(
        record[side],
        { side, marks: this.marks, markup: ranges(this.view.markup[side]), current },
        { lang, dir: this.view.directions[side], "data-side": side, onclick: (event) => this.click(event) },
      );
    const tool = (label, key, action) =>
      button(keyed(label, key), action, { onmousedown: (event) => event.preventDefault() });
    // A rule that made a mark is that mark's reason already.
    const checks = (record.checks ?? []).filter((check) => !this.marks.some((mark) => mark.reason === check.message));
    return [
      quiet("Source"),
      text("source", record.source_language),
      quiet("Translation"),
      text("translation", record.target_language),
      h(
        "ul",
        { class: "qe-cells qe-quiet" },
        this.view.notes.map(([name, value]) => h("li", {}, `${name}: `, h("bdi", {}, value))),
      ),
      checks.length > 0 &&
        h(
          "ul",
          { class: "qe-checks" },
          checks.map((check) => h("li", {}, check.message)),
        ),
      h(
        "ul",
        { class: "qe-marks", "aria-label": "Marks" },
        this.marks.map((mark, index) => this.markRow(mark, index)),
      ),
      bar(
        tool("Mark the selection", "n", () => this.add()),
        tool("Mark an omission", "i", () => this.addOmission()),
        current && tool("Move this mark there", "r", () => this.moveMark()),
        h("span", { class: "qe-quiet", role: "status" }, this.hint),
      ),
      h("div", { class: "qe-editing" }, this.editor(), h("div", { "aria-live": "polite" }, this.outcome())),
      this.notes(),
    ];
  }

  click({ target }) {
    const index = target.closest("[data-mark]")?.dataset.mark;
    if (index && getSelection().isCollapsed) this.pick(+index);
    else this.selection.snap();
  }

  markRow(mark, index) {
    const { source, translation } = this.view.record;
    const [text, range] = isOmission(mark) ? [source, mark.source] : [translation, mark.translation];
    const words = range ? [...text].slice(...range).join("") : "";
    const act = (action) => (value) => {
      this.current = index;
      action(value);
    };
    const disabled = mark.state === "dismissed";
    const categories = [...new Set(["", ...settings().categories, mark.category])].map((name) => [
      name,
      name || "No category",
    ]);
    const isCurrent = index === this.current;
    return h(
      "li",
      {
        class: `qe-${mark.state}`,
        "aria-current": isCurrent && "true",
        onclick: () => this.marks[index] && this.pick(index),
      },
      h(
        "p",
        {},
        h(
          "span",
          { class: "qe-words" },
          isOmission(mark) && (words ? "Left out: " : "Something is missing"),
          h("bdi", {}, words),
        ),
        h("span", { class: "qe-reason" }, mark.reason),
      ),
      bar(
        choice(
          "Severity",
          SEVERITIES,
          mark.severity,
          act((severity) => this.decide({ severity })),
          { class: `qe-key qe-${mark.severity}`, disabled },
        ),
        choice(
          "Category",
          categories,
          mark.category,
          act((category) => this.decide({ category })),
          { disabled },
        ),
        mark.state !== "added" &&
          button(
            "Accept",
            act(() => this.accept()),
            { "aria-pressed": `${mark.state === "accepted"}` },
          ),
        button(
          mark.state === "added" ? "Remove" : "Dismiss",
          act(() => this.dismiss()),
          { "aria-pressed": mark.state !== "added" && `${disabled}` },
        ),
        h("span", { class: "qe-quiet" }, STATES[mark.state]),
      ),
      h("input", {
        type: "text",
        class: "qe-comment",
        "aria-label": "Comment on this mark",
        placeholder: "Comment on this mark",
        dir: "auto",
        maxlength: LONGEST_COMMENT,
        value: mark.comment ?? "",
        oninput: act((event) => this.changeMark({ comment: event.target.value }, `comment ${index}`)),
      }),
    );
  }

  editor() {
    const original = this.view.record.translation.replace(/\r\n?/g, "\n");
    return editor(this.view, {
      oninput: ({ target: { value } }) => this.change({ post_edit: value === original ? null : value }, "post-edit"),
      onblur: () => {
        this.typingIn = null;
        this.scoreEdit();
      },
    });
  }

  outcome() {
    const { record, review, rescored, directions } = this.view;
    if (review.post_edit === null) return null;
    if (this.scoring === review.post_edit) return working("Scoring the post-edit…");
    if (rescored?.text !== review.post_edit) return this.scoringProblem && refusal(this.scoringProblem);
    const change = Math.round(rescored.score) - Math.round(record.score);
    return [
      quiet(`The post-edit scores ${Math.round(rescored.score)} (${change < 0 ? "" : "+"}${change}).`),
      rescored.marks.some((mark) => mark.translation) &&
        markedText(
          rescored.text,
          { side: "translation", marks: rescored.marks, markup: [] },
          { lang: record.target_language, dir: directions.translation },
        ),
    ];
  }

  notes() {
    const { comment, score } = this.view.review;
    // What is in the box is kept apart from the score, since "7." or "170" is none.
    const typed = this.typedScore?.score === score ? this.typedScore.text : `${score ?? ""}`;
    const scoreOf = (text) =>
      /^\d+([.,]\d*)?$/.test(text.trim()) && parseFloat(text.replace(",", ".")) <= 100
        ? parseFloat(text.replace(",", "."))
        : null;
    const isWrong = typed.trim() !== "" && scoreOf(typed) === null;
    const onscore = ({ target: { value: text } }) => {
      this.typedScore = { text, score: scoreOf(text) };
      this.change({ score: this.typedScore.score }, "score");
    };
    return h(
      "div",
      { class: "qe-own-notes" },
      labelled(
        keyed("Comment", "C"),
        h("textarea", {
          id: "qe-comment",
          rows: 1,
          dir: "auto",
          maxlength: LONGEST_COMMENT,
          value: comment ?? "",
          oninput: (event) => this.change({ comment: event.target.value }, "comment"),
        }),
      ),
      labelled(
        keyed("Your score", "v"),
        h("input", {
          id: "qe-own-score",
          type: "text",
          inputmode: "decimal",
          placeholder: "0 to 100",
          value: typed,
          "aria-invalid": `${isWrong}`,
          oninput: onscore,
        }),
      ),
      isWrong && refusal("A score is a number from 0 to 100. This one is not saved."),
    );
  }
}
