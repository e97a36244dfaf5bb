// What Review and Compare share. Users' text only ever becomes a text node or an attribute's value.

function h(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const button = (label, onclick, properties = {}) => h("button", { type: "button", onclick, ...properties }, label);
const quiet = (...children) => h("p", { class: "qe-quiet" }, ...children);
const refusal = (...children) => h("p", { class: "qe-refusal", role: "alert" }, ...children);
const count = (number) => number.toLocaleString("en");

function choice(label, options, value, onchange) {
  const items = options.map(([key, name]) => h("option", { value: key, selected: key === (value ?? "") }, name));
  return h("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, items);
}

// Throws an Error with the server's message. Its `status` is 0 when the server could not be reached.
async function ask(method, path, body, headers = {}) {
  const isFile = body instanceof Blob;
  const response = await fetch(`${location.pathname.replace(/\/$/, "")}/qe/jobs${path}`, {
    method,
    headers: { "X-Explainable-QE": "1", ...(isFile ? {} : { "Content-Type": "application/json" }), ...headers },
    body: isFile || !body ? body : JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value),
  }).catch(() => null);
  if (response?.ok) return response.headers.has("Content-Disposition") ? response : response.json();
  const detail = (await response?.json().catch(() => null))?.detail;
  const fallback = response ? `The server refused that (${response.status}).` : "The server cannot be reached.";
  throw Object.assign(new Error(typeof detail === "string" ? detail : fallback), { status: response?.status ?? 0 });
}

// A job's link is #review=ID or #compare=ID. Browsers send that part to no server.
const linkedJob = (tab) => new URLSearchParams(location.hash.slice(1)).get(tab)?.match(/^[0-9a-f]{32}$/)?.[0];

function openLinkedTab() {
  const tab = ["review", "compare"].find(linkedJob);
  const tabButton = tab && document.getElementById(`qe-${tab}-tab-button`);
  if (tabButton && tabButton.getAttribute("aria-selected") !== "true") tabButton.click();
  if (tab && !document.querySelector(`qe-${tab}`)?.offsetParent) setTimeout(openLinkedTab, 100);
}
openLinkedTab();
addEventListener("hashchange", openLinkedTab);

function keepingNote({ hosted, limits }) {
  const expiry = limits.idle_hours ? `A job is deleted ${limits.idle_hours} hours after it was last opened. ` : "";
  return hosted
    ? `${expiry}A restart may wipe this server's disk sooner, so export your work. Anyone who has a job's link can open it.`
    : `${expiry}Jobs are kept on this computer.`;
}

// A tab shows its start page, or the job that the address names. Subclasses give `tab` and `openJob`.
class JobTab extends HTMLElement {
  connectedCallback() {
    this.listeners = new AbortController();
    addEventListener("hashchange", () => linkedJob(this.tab) !== this.job && this.route(), { signal: this.listeners.signal });
    this.route();
  }

  disconnectedCallback() {
    this.listeners.abort();
    this.leave();
  }

  leave() {
    clearTimeout(this.timer);
    this.job = null;
  }

  async route() {
    this.leave();
    const job = (this.job = linkedJob(this.tab));
    try {
      this.home = await ask("GET", "");
      if (job === this.job) await (job ? this.openJob() : fill(this, startPage(this.tab, this.home)));
    } catch (error) {
      this.fail(error);
    }
  }

  fail(error) {
    this.leave();
    fill(this, refusal(error.message), h("div", { class: "qe-bar" }, button("Try again", () => this.route()), h("a", { href: "#" }, "All jobs")));
  }

  ask(method, path, body) {
    return ask(method, `/${this.job}${path}`, body);
  }

  // Fetch the job's status, and again every second while it is being scored or the server is away.
  async poll(chosen = {}) {
    clearTimeout(this.timer);
    const job = this.job;
    try {
      const status = await this.ask("POST", "/status", chosen);
      if (job !== this.job) return;
      await this.showStatus(status);
      if (status.state !== "scoring") return;
    } catch (error) {
      if (job !== this.job) return;
      if (error.status && error.status < 500) return this.fail(error);
    }
    clearTimeout(this.timer);
    if (job === this.job) this.timer = setTimeout(() => this.poll(), 1000);
  }

  // Kept nodes, so that a button is not replaced between a press and its release.
  progress(status) {
    this.parts ??= {
      bar: h("progress"),
      text: h("span", { class: "qe-quiet" }),
      toggle: button("", () => this.ask("POST", "/scoring", { on: !this.parts.running }).finally(() => this.poll())),
    };
    const { bar, text, toggle } = this.parts;
    const running = (this.parts.running = status.state === "scoring");
    const seconds = status.seconds_left;
    const left = !running || !seconds ? "" : `, about ${seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`} left`;
    Object.assign(bar, { max: status.count, value: status.scored });
    text.textContent = `${running ? "Scoring" : "Stopped"}: ${count(status.scored)} of ${count(status.count)}${left}. ${status.message}`;
    if (toggle.textContent !== (running ? "Cancel" : "Resume")) toggle.textContent = running ? "Cancel" : "Resume";
    this.parts.row ??= h("div", { class: "qe-bar qe-progress" }, bar, text, toggle);
    this.parts.row.hidden = status.state === "scored";
    return this.parts.row;
  }

  async deleteJob() {
    if (!confirm("Delete this job, with its files and all its decisions?")) return;
    await this.ask("DELETE", "").then(() => (location.hash = ""), (error) => alert(error.message));
  }
}
