// Inspect: two boxes, and the result of the newest check.

import { stream } from "../shared/api.js";
import { h, typeInto } from "../shared/dom.js";
import { settings } from "../shared/settings.js";
import { tabStorage } from "../shared/storage.js";
import { Tab } from "../shared/tab.js";
import { bar, button, choice, copyLink, quiet, refusal, working } from "../shared/widgets.js";
import { placeEdit } from "./edits.js";
import { matrix } from "./matrix.js";
import { watchResult } from "./result.js";

const BLANK = { source: "", translation: "", source_language: "", target_language: "" };
const FIELDS = Object.keys(BLANK);
const pairOf = (values) => Object.fromEntries(FIELDS.map((name) => [name, values?.[name] ?? ""]));
const same = (one, other) => FIELDS.every((name) => (one?.[name] ?? "") === (other?.[name] ?? ""));

export class InspectTab extends Tab {
  // `pair` is what the boxes hold, and `asked` what was last checked. `setAside` is typing that an example replaced.
  form = { pair: BLANK, typed: false, asked: null, setAside: null, ...tabStorage.get("inspect") };
  result = null; // the frames of one check so far, with its `pair` and `request`
  request = null; // the AbortController of the check that is running
  problem = "";

  constructor() {
    super();
    watchResult(this, (edit) => this.apply(edit));
    document.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !this.offsetParent) return;
      event.preventDefault();
      this.check();
    });
  }

  route() {
    const linked = pairOf(this.place);
    if (!linked.source) this.update();
    else if (!this.result && same(linked, this.form.asked))
      this.check(linked); // a reload keeps what was typed since
    else this.load(linked);
  }

  change(changes) {
    this.update({ form: { ...this.form, ...changes } });
    tabStorage.set("inspect", this.form);
  }

  load(pair) {
    const { typed, pair: old, setAside } = this.form;
    const isLost = typed && (old.source || old.translation) && !same(old, pair);
    this.result = null;
    this.change({ pair, typed: false, setAside: isLost ? old : setAside });
    this.check();
  }

  bringBack() {
    const { typed, pair, setAside } = this.form;
    this.change({ pair: setAside, typed: true, setAside: typed ? pair : null });
    this.querySelector("textarea").focus();
    this.check();
  }

  async check(pair = this.form.pair) {
    this.request?.abort();
    const request = new AbortController();
    const last = this.result;
    const isEdit = last?.pair.source === pair.source && last.pair.translation !== pair.translation;
    Object.assign(this, { request, problem: "", place: pair });
    this.change({ asked: pair });
    let result = { pair, request };
    try {
      await stream("/check", { ...pair, previous_score: isEdit ? last.score : null }, request.signal, (frame) => {
        result = { ...result, ...frame };
        this.update({ result, problem: frame.problem ?? this.problem });
      });
    } catch (error) {
      if (request.signal.aborted) return;
      const advice = error.status ? "" : " Your text is kept. Check again when it is back.";
      Object.assign(this, { result: result.verdict ? result : null, problem: error.message + advice });
    }
    if (request === this.request) this.update({ request: null });
  }

  apply(edit) {
    if (this.request && this.request !== this.result.request) return; // as for the second click of a double one
    const box = this.querySelector("#qe-translation");
    const placed = placeEdit(this.result.pair.translation, box.value, edit);
    if (!placed)
      return this.update({ problem: "You have changed these words since the check. Check again for a new fix." });
    typeInto(box, placed.start, placed.end, placed.text);
    this.check();
  }

  content() {
    const { result, request, form } = this;
    const example = ([name, [source, translation]]) =>
      button(name, () => this.load({ ...BLANK, source, translation }), { class: "qe-example" });
    const isWaiting = request && result?.request !== request;
    return [
      h(
        "div",
        { class: "qe-inputs" },
        this.side("Source", "source", "source_language", "The original text"),
        this.side("Translation", "translation", "target_language", "Its translation"),
      ),
      bar(
        button("Check the translation", () => this.check(), { id: "qe-check", class: "qe-primary" }),
        h("p", { class: "qe-quiet qe-wide" }, h("kbd", {}, "Ctrl"), " + ", h("kbd", {}, "Enter")),
        h("p", { class: "qe-quiet qe-wide qe-end" }, "Or try:"),
        Object.entries(settings().examples).map(example),
      ),
      h(
        "div",
        { class: "qe-row qe-notes" },
        isWaiting && working("Checking…"),
        !isWaiting && result && !same(result.pair, form.pair) && quiet("You have changed the text since this check."),
        h("span", { class: "qe-end" }),
        form.setAside && button("Bring back my text", () => this.bringBack()),
        result && copyLink(),
      ),
      this.problem && refusal(this.problem),
      result &&
        h(
          "div",
          { class: "qe-result", "aria-busy": isWaiting ? "true" : null },
          h("div", { html: result.verdict }),
          this.fix(),
          h("div", { html: result.components, "data-stopped": !request }),
          matrix(result.matrix),
        ),
    ];
  }

  side(label, name, languageName, placeholder) {
    const { pair } = this.form;
    const set = (field, value) => this.change({ pair: { ...this.form.pair, [field]: value }, typed: true });
    const languages = [["", "Detect the language"], ...settings().languages];
    return h(
      "div",
      {},
      h("label", { for: `qe-${name}` }, label),
      h("textarea", {
        id: `qe-${name}`,
        placeholder,
        rows: 2,
        dir: (pair[name] && this.result?.pair.source === pair.source && this.result.directions[name]) || "auto",
        lang: pair[languageName],
        value: pair[name],
        oninput: (event) => set(name, event.target.value),
      }),
      choice(`${label} language`, languages, pair[languageName], (value) => set(languageName, value)),
    );
  }

  fix() {
    const { seeks_fix, fix } = this.result;
    if (fix) return h("div", { html: fix });
    if (seeks_fix && fix === "") return quiet("No fix was found that raises the score.");
    return seeks_fix && this.request && working("Looking for a fix…");
  }
}
