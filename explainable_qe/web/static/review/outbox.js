// Reviews on their way to the server. Until it has one on disk, it also waits in the browser's storage.

import { ask } from "../shared/api.js";
import { browserStorage } from "../shared/storage.js";

export class Outbox {
  // `onchange` is called whenever `pending`, `away` or `conflict` may have changed.
  constructor(job, onchange) {
    this.job = job;
    this.onchange = onchange;
    this.versions = new Map(); // the last that this tab saved, by segment
    this.pending = new Map();
    for (const n of browserStorage.keysUnder(`${job}/`)) this.pending.set(+n, browserStorage.get(`${job}/${n}`));
    this.flush();
  }

  // `version` is that of the review that the reviewer saw.
  put(n, review, version) {
    version = this.pending.get(n)?.version ?? Math.max(version, this.versions.get(n) ?? 0);
    this.keep(n, { review, version, unanswered: this.pending.get(n)?.unanswered });
    this.flush();
  }

  keep(n, item) {
    if (item) this.pending.set(n, item);
    else this.pending.delete(n);
    browserStorage.set(`${this.job}/${n}`, item);
  }

  flush() {
    this.sending ??= this.send().finally(() => {
      this.sending = null;
      this.onchange();
    });
    return this.sending;
  }

  async send() {
    clearTimeout(this.timer);
    await null;
    this.onchange();
    // One that was refused stays, with its message, and does not hold up the rest.
    const refused = new Set();
    for (;;) {
      const [n, item] = [...this.pending].find(([n, item]) => !item.fault && !refused.has(n)) ?? [];
      if (!item) break;
      // A save whose answer was lost may have been stored. Asking again tells its version.
      const review = item.unanswered ?? item.review;
      try {
        const { version } = await ask("PUT", `/jobs/${this.job}/segments/${n}`, { review, version: item.version });
        const latest = this.pending.get(n)?.review ?? review;
        this.versions.set(n, version);
        this.keep(n, latest === review ? null : { review: latest, version });
      } catch (error) {
        const latest = this.pending.get(n);
        if (error.status === 409 || error.status === 404) {
          latest.fault = error;
          continue;
        }
        refused.add(n);
        this.keep(n, { ...latest, unanswered: error.status ? null : review });
        this.away = error.message;
        if (!error.status) break;
      }
    }
    if (!refused.size) this.away = null;
    else if (!this.closed) this.timer = setTimeout(() => this.flush(), 1000);
  }

  get conflict() {
    return [...this.pending].find(([, item]) => item.fault);
  }

  // End a conflict: save ours over the given version, or with none, drop ours.
  resolve(n, version) {
    this.keep(n, version == null ? null : { review: this.pending.get(n).review, version });
    return this.flush();
  }

  close() {
    this.closed = true;
    this.onchange = () => {};
    clearTimeout(this.timer);
  }
}
