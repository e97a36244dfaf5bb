// A line under the masthead while the server downloads and loads its models.

import { ask } from "./shared/api.js";
import { h, render } from "./shared/dom.js";
import { count, working } from "./shared/widgets.js";

const POLL = 1000; // ms
const megabytes = (bytes) => count(Math.round(bytes / 1e6));

export class Loading extends HTMLElement {
  async connectedCallback() {
    const state = await ask("GET", "/loading").catch(() => null);
    if (state?.details) return render(this);
    setTimeout(() => this.connectedCallback(), POLL);
    if (!state) return render(this, working("The server cannot be reached. If it has stopped, its terminal says why."));
    const [name, [received, total] = []] = Object.entries(state.downloads)[0] ?? [];
    const work = name
      ? `Downloading ${name}, this once: ${megabytes(received)} of ${megabytes(total)} MB.`
      : "Loading the models.";
    const effect = state.verdicts
      ? "Checks work already; fixes and LIME come next."
      : "A check will run as soon as they are ready.";
    render(
      this,
      working(`${work} ${effect}`),
      name && h("progress", { max: total, value: received, "aria-label": "Download" }),
    );
  }
}
