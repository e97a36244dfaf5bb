// Reviews on their way to the server. Until it has one on disk, it also waits in the browser's storage.

class Outbox {
  // `onchange` is called whenever `pending`, `away` or `conflict` may have changed.
  constructor(job, onchange) {
    this.job = job;
    this.onchange = onchange;
    this.versions = new Map(); // the last that this tab saved, by segment
    this.pending = new Map();
    this.prefix = `explainable-qe/${job}/`;
    for (const key of this.stored((storage) => Object.keys(storage)) ?? []) {
      if (key.startsWith(this.prefix)) this.pending.set(+key.slice(this.prefix.length), JSON.parse(localStorage[key]));
    }
    this.flush();
  }

  // A frame on another site, or a full browser, may have no storage.
  stored(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  // `version` is that of the review that the reviewer saw.
  put(n, review, version) {
    version = this.pending.get(n)?.version ?? Math.max(version, this.versions.get(n) ?? 0);
    this.keep(n, { review, version });
    this.flush();
  }

  keep(n, item) {
    if (item) this.pending.set(n, item);
    else this.pending.delete(n);
    this.stored((storage) => (item ? storage.setItem(this.prefix + n, JSON.stringify(item)) : storage.removeItem(this.prefix + n)));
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
    for (let next; (next = [...this.pending].find(([, item]) => !item.fault)); ) {
      const [n, item] = next;
      try {
        const { version } = await ask("PUT", `/${this.job}/segments/${n}`, item);
        const latest = this.pending.get(n);
        this.versions.set(n, version);
        this.keep(n, latest === item || !latest ? null : { review: latest.review, version });
        this.away = null;
      } catch (error) {
        if (error.status === 409 || error.status === 404) {
          this.pending.get(n).fault = error;
        } else {
          this.away = error.message;
          if (!this.closed) this.timer = setTimeout(() => this.flush(), 1000);
          return;
        }
      }
    }
  }

  get conflict() {
    return [...this.pending].find(([, item]) => item.fault);
  }

  // Settle a conflict: save ours over the given version, or with none, drop ours.
  settle(n, version) {
    this.keep(n, version == null ? null : { review: this.pending.get(n).review, version });
    return this.flush();
  }

  close() {
    this.closed = true;
    this.onchange = () => {};
    clearTimeout(this.timer);
  }
}
