// A tab's start page: drop files, see how they will be read, start the job.

import { ask } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { settings } from "../shared/settings.js";
import { tabStorage } from "../shared/storage.js";
import {
  bar,
  button,
  checkbox,
  choice,
  count,
  counted,
  labelled,
  quiet,
  refusal,
  table,
  working,
} from "../shared/widgets.js";

const TYPING_PAUSE = 500; // ms
const ENCODINGS =
  "utf-8 utf-16 windows-1250 windows-1251 windows-1252 windows-1256 shift_jis gb18030 big5 euc-kr".split(" ");

export function keepingNote() {
  const { hosted, limits } = settings();
  const expiry = limits.idle_hours ? `A job is deleted ${limits.idle_hours} hours after it was last opened. ` : "";
  return hosted
    ? `${expiry}A restart may wipe this server's disk sooner, so export your work. Anyone who has a job's link can open it.`
    : `${expiry}Jobs are kept on this computer.`;
}

// The fields always show `choices`, which are the user's. `found` is the server's last word on them.
export class Upload {
  constructor(tab, redraw) {
    Object.assign(this, { tab, redraw, steps: Promise.resolve(), waiting: 0 });
    this.reset();
    Object.assign(this, tabStorage.get(tab));
    if (this.id) this.preview();
  }

  reset() {
    const choices = { options: {}, sources: null, compare: this.tab === "compare", blind: false };
    Object.assign(this, { id: null, choices, found: null, problem: "", refusal: "", starting: false, wanted: null });
  }

  // Requests go one after another, so that Start comes after the files and a preview cannot overtake a later one.
  enqueue(request) {
    this.waiting++;
    this.steps = this.steps
      .then(request)
      .catch((error) => {
        if (error.status === 404) this.reset();
        this.problem = error.message;
      })
      .then(() => {
        this.waiting--;
        tabStorage.set(this.tab, this.id && { id: this.id, choices: this.choices });
        this.redraw();
      });
    queueMicrotask(this.redraw);
  }

  preview() {
    clearTimeout(this.timer);
    this.refusal = "";
    const wanted = {};
    this.wanted = wanted;
    this.enqueue(async () => {
      if (wanted !== this.wanted || !this.id) return;
      const found = await ask("POST", `/jobs/${this.id}/preview`, this.choices);
      // After a refusal, the columns and sheets are still there to choose from.
      const { columns, sheets, source_column, id_column } = this.found ?? {};
      const known = found.error ? { columns, source_column, id_column } : {};
      if (wanted === this.wanted) this.found = { ...known, sheets, ...found };
    });
  }

  add(files, isGlossary = false) {
    const { upload_mb: most } = settings().limits;
    this.problem = "";
    for (const file of files) {
      this.enqueue(async () => {
        if (file.size > most * 1e6) throw new Error(`${file.name} is larger than ${most} MB. Split it up.`);
        this.id ??= (await ask("POST", "/jobs")).id;
        const headers = { "X-File-Name": encodeURIComponent(file.name) };
        const stored = await ask("PUT", `/jobs/${this.id}/files`, file, { headers });
        if (isGlossary) this.choices = { ...this.choices, glossary: stored.file };
      });
    }
    this.preview();
  }

  // What was chosen about columns and sheets may have been about this file.
  remove(file) {
    const { source_language, target_language } = this.choices.options;
    const changes =
      file === this.choices.glossary ? { glossary: null } : { options: { source_language, target_language } };
    this.choices = { ...this.choices, ...changes };
    const { [file]: _, ...files } = this.found.files;
    Object.assign(this, { found: { files }, problem: "" });
    this.enqueue(() => ask("DELETE", `/jobs/${this.id}/files/${encodeURIComponent(file)}`));
    this.preview();
  }

  choose(changes, pause = 0) {
    Object.assign(this, { choices: { ...this.choices, ...changes }, problem: "", wanted: null });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.preview(), pause);
    this.redraw();
  }

  setOption(name, value, pause) {
    this.choose({ options: { ...this.choices.options, [name]: value || null } }, pause);
  }

  start() {
    if (this.starting) return;
    if (!this.wanted) this.preview();
    Object.assign(this, { starting: true, problem: "" });
    this.enqueue(async () => {
      const { id } = this;
      try {
        await ask("POST", `/jobs/${id}/start`, this.choices);
        this.reset();
        location.hash = `${this.tab}=${id}`;
      } catch (error) {
        if (error.status !== 400) throw error;
        this.refusal = error.message; // unless the preview has a question to ask instead
      } finally {
        this.starting = false;
      }
    });
  }

  content() {
    const hasFiles = Object.keys(this.found?.files ?? {}).length > 0;
    return h(
      "div",
      { class: "qe-upload" },
      this.dropZone(hasFiles),
      hasFiles ? this.form() : this.waiting > 0 && working("Reading…"),
      !hasFiles && this.problem && refusal(this.problem),
    );
  }

  dropZone(hasFiles) {
    const { limits, input_formats: formats } = settings();
    const invitation =
      this.tab === "review" ? "Drop a file here, or choose one" : "Drop the systems' files here, or choose them";
    return h(
      "label",
      {
        class: "qe-drop",
        ondragover: (event) => event.preventDefault(),
        ondrop: (event) => {
          event.preventDefault();
          this.add([...event.dataTransfer.files]);
        },
      },
      h("input", {
        type: "file",
        multiple: true,
        onchange: ({ target }) => {
          this.add([...target.files]);
          target.value = "";
        },
      }),
      h("b", {}, hasFiles ? "Add another file" : invitation),
      !hasFiles && [
        quiet(`${formats[0].toUpperCase()}${formats.slice(1)}.`),
        quiet(
          this.tab === "review"
            ? "For parallel text, give a file of sources together with one of translations."
            : "Give a file of sources with one for each system, a table with a column for each, or a file for each.",
        ),
        quiet(`Up to ${count(limits.upload_mb)} MB and ${count(limits.rows)} rows. ${keepingNote()}`),
      ],
    );
  }

  form() {
    const { found, choices } = this;
    const error = this.problem || (!found.question && this.refusal) || found.error;
    const file = ([name, label]) =>
      h(
        "li",
        { key: name },
        name === choices.glossary && "Glossary: ",
        h("bdi", {}, label),
        button("×", () => this.remove(name), { "aria-label": `Remove ${label}` }),
      );
    const blind = "Blind review: hide the scores, the marks and the systems' names, and shuffle the segments";
    return h(
      "div",
      { class: "qe-preview" },
      h("ul", { class: "qe-row qe-files", "aria-label": "Files" }, Object.entries(found.files).map(file)),
      this.fields(),
      this.tab === "review" && checkbox(blind, choices.blind, (on) => this.choose({ blind: on })),
      // Above all that an answer can add or remove, so that the button stays under the pointer.
      bar(
        button(this.tab === "review" ? "Score and review" : "Score and compare", () => this.start(), {
          class: "qe-primary",
        }),
        this.waiting > 0 && working(this.starting ? "Starting…" : "Reading…"),
      ),
      error && refusal(error),
      h(
        "div",
        { "aria-live": "polite" },
        found.question && h("p", { class: "qe-question" }, found.question),
        found.kind && this.summary(),
      ),
      found.rows && table(["Id", "Source", "Translation"], found.rows),
    );
  }

  summary() {
    const { kind, count: total, systems, guesses, unreadable } = this.found;
    const size =
      systems.length > 1
        ? `${counted(total, "segment")} from ${systems.length} systems: ${systems.join(", ")}`
        : counted(total, "segment");
    return [
      quiet([`Read as ${kind}: ${size}.`, ...guesses].join(" ")),
      unreadable.count > 0 &&
        quiet(`${counted(unreadable.count, "row")} will be left out. ${unreadable.first.join(" ")}`),
    ];
  }

  fields() {
    const { found, choices } = this;
    const list = (label, name, names, none = "Choose…") => {
      const items = [["", none], ...names.map((each) => [each, each])];
      return labelled(
        label,
        choice(label, items, choices.options[name] ?? found[name], (value) => this.setOption(name, value)),
      );
    };
    const typed = (label, name, suggestions) => {
      const id = `qe-${this.tab}-${name}`;
      const oninput = (event) => this.setOption(name, event.target.value, TYPING_PAUSE);
      return labelled(label, [
        h("input", {
          type: "text",
          size: 12,
          placeholder: "Detect",
          list: id,
          "aria-label": label,
          value: choices.options[name] ?? "",
          oninput,
        }),
        h(
          "datalist",
          { id },
          suggestions.map((value) => h("option", { value })),
        ),
      ]);
    };
    const languages = settings().languages.map(([, name]) => name);
    const files = [["", "Choose…"], ...Object.entries(found.files).filter(([name]) => name !== choices.glossary)];
    const hasColumns = found.columns?.length > 0;
    return h(
      "div",
      { class: "qe-row qe-fields" },
      found.parallel &&
        labelled(
          "Sources",
          choice("Sources", files, choices.sources ?? found.sources, (sources) => this.choose({ sources })),
        ),
      found.sheets?.length > 0 && list("Sheet", "sheet", found.sheets),
      hasColumns && list("Source column", "source_column", found.columns),
      hasColumns && list("Id column", "id_column", found.columns, "Detect"),
      typed("Source language", "source_language", languages),
      typed("Target language", "target_language", languages),
      typed("Encoding", "encoding", ENCODINGS),
      !choices.glossary &&
        labelled(
          "Glossary (CSV, XLSX or TBX)",
          h("input", {
            type: "file",
            "aria-label": "Glossary",
            onchange: ({ target }) => this.add([...target.files], true),
          }),
        ),
      hasColumns && this.translationColumns(),
    );
  }

  translationColumns() {
    const { found, choices } = this;
    const ticked = choices.options.translation_columns ?? found.translation_columns ?? [];
    const taken = ["source_column", "id_column"].map((name) => choices.options[name] ?? found[name]);
    const offered = found.columns.filter((name) => ticked.includes(name) || !taken.includes(name));
    const tick = (name) => (on) =>
      this.setOption(
        "translation_columns",
        offered.filter((each) => (each === name ? on : ticked.includes(each))),
      );
    return h(
      "div",
      { class: "qe-ticks", role: "group", "aria-label": "Translation columns" },
      quiet("Translation columns"),
      bar(offered.map((name) => checkbox(name, ticked.includes(name), tick(name)))),
    );
  }
}
