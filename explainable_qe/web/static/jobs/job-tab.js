// What Review and Compare share: the start page, and following the status of the job that the address names.

import { ask, download } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { Tab } from "../shared/tab.js";
import { bar, button, choice, copyLink, count, quiet, refusal, table, working } from "../shared/widgets.js";
import { keepingNote, Upload } from "./upload.js";

const POLL = 1000; // ms
const IDLE_POLL = 15_000; // ms. It notices a server that is down, and another tab's work

// A subclass has `openJob`, `statusQuery`, `statusArrived` and `jobContent`.
export class JobTab extends Tab {
  recent = [];

  route() {
    clearTimeout(this.timer);
    this.request?.abort();
    this.visit?.abort();
    this.visit = new AbortController(); // for requests that mean nothing once the address has changed
    this.upload ??= new Upload(this.name, () => this.update());
    const job = this.place[this.name] && encodeURIComponent(this.place[this.name]);
    Object.assign(this, { job, status: null, away: "", gone: "", problem: "", exporting: false });
    if (job) this.openJob();
    this.update();
    this.refresh();
  }

  shown() {
    super.shown();
    if (!this.job) this.refresh();
  }

  ask(method, path, body, options) {
    return ask(method, `/jobs/${this.job}${path}`, body, options);
  }

  // Fetch the status, or the list of jobs. Only the newest request draws, and it is repeated until it gets through.
  async refresh() {
    clearTimeout(this.timer);
    this.request?.abort();
    this.request = new AbortController();
    const { signal } = this.request;
    try {
      if (this.job) {
        const query = this.statusQuery();
        this.status = await this.ask("POST", "/status", query, { signal });
        this.update({ away: "", gone: "" });
        await this.statusArrived(query);
      } else {
        this.update({ recent: await ask("GET", "/jobs", null, { signal }), away: "" });
      }
    } catch (error) {
      if (signal.aborted) return;
      if (error.status && error.status < 500) return this.update({ gone: error.message });
      this.update({ away: error.message });
    }
    if (this.away || this.status?.changing) this.refreshIn(POLL, signal);
    else if (this.job) this.refreshIn(IDLE_POLL, signal);
  }

  refreshIn(delay, signal) {
    if (signal?.aborted) return;
    clearTimeout(this.timer);
    // A job that nobody looks at is not asked about, since each question puts off its expiry.
    const isWatched = () => delay < IDLE_POLL || (this.offsetParent && document.hasFocus());
    this.timer = setTimeout(() => (isWatched() ? this.refresh() : this.refreshIn(delay)), delay);
  }

  // Run something that the user asked for, and show why if it fails.
  async attempt(action) {
    const { signal } = this.visit;
    try {
      if (this.problem) this.update({ problem: "" });
      await action();
    } catch (error) {
      if (error.status === undefined) throw error;
      if (signal.aborted) return;
      this.update(error.status ? { problem: error.message } : { away: error.message });
      if (!error.status) this.refreshIn(POLL);
    }
  }

  export(path) {
    return this.attempt(async () => {
      this.update({ exporting: true });
      await download(`/jobs/${this.job}${path}`).finally(() => this.update({ exporting: false }));
    });
  }

  async delete() {
    if (!confirm("Delete this job, with its files and all its decisions?")) return;
    await this.ask("DELETE", "");
    location.hash = this.name;
  }

  content() {
    const away = this.away && refusal(`${this.away} Trying again…`);
    if (this.gone) {
      return [
        refusal(this.gone),
        bar(
          button("Try again", () => this.route()),
          this.allJobs(),
        ),
      ];
    }
    if (!this.job) return [away, this.upload.content(), this.recentJobs()];
    return this.status ? this.jobContent() : away || working("Opening the job…");
  }

  allJobs() {
    return h("a", { href: `#${this.name}` }, "All jobs");
  }

  recentJobs() {
    const rows = this.recent
      .filter((job) => this.name === "review" || job.comparable)
      .map((job) => [
        h("a", { href: `#${this.name}=${job.id}` }, job.name),
        count(job.count),
        new Date(job.created * 1000).toLocaleString(),
      ]);
    return rows.length > 0 && table(["Recent jobs", "Segments", "Started"], rows);
  }

  // `exports` are pairs of a path and its name. `start` and `end` are the subclass's own parts of the header.
  frame({ start, end, exports, onexport, alert }, ...body) {
    const formats = this.status.formats.map(({ name, title, keeps_review }) => [
      `/export/${name}`,
      keeps_review ? title : `${title} (cannot be reopened)`,
    ]);
    const menu = [["", this.exporting ? "Exporting…" : "Export…"], ...exports, ...formats];
    const onchoose = (path) => {
      this.update();
      if (path) onexport(path);
    };
    const problem = this.away ? `${this.away} Trying again…` : this.problem;
    return [
      h(
        "header",
        { class: "qe-row" },
        this.allJobs(),
        h("h2", {}, this.status.name),
        bar(start),
        h(
          "div",
          { class: "qe-row qe-end" },
          end,
          choice("Export", menu, "", onchoose, { class: "qe-menu" }),
          copyLink(),
          button("Delete", () => this.attempt(() => this.delete())),
        ),
      ),
      h("div", { class: "qe-alerts" }, alert || (problem && refusal(problem))),
      this.progress(),
      ...body,
      quiet([...this.status.guesses, keepingNote()].join(" ")),
    ];
  }

  progress() {
    const { state, scored, count: total, seconds_left: seconds, message } = this.status;
    if (state === "scored") return null;
    const isRunning = state === "scoring";
    const time = seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
    const left = isRunning && seconds && !this.away ? `, about ${time} left` : "";
    const toggle = () =>
      this.attempt(() => this.ask("POST", "/scoring", { on: !isRunning }).then(() => this.refresh()));
    return h(
      "div",
      { class: "qe-row qe-progress" },
      h("progress", { max: total, value: scored, "aria-label": "Scoring" }),
      quiet(`${isRunning ? "Scoring" : "Stopped"}: ${count(scored)} of ${count(total)}${left}. ${message}`),
      button(isRunning ? "Cancel" : "Resume", toggle),
    );
  }
}
