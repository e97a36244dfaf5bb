// Compare: a job of several systems, shown once all of it is scored.

import { h } from "../shared/dom.js";
import { counted, working } from "../shared/widgets.js";
import { JobTab } from "./job-tab.js";

const EXPORTS = [
  ["/comparison/html", "This comparison as HTML"],
  ["/comparison/json", "This comparison as JSON"],
];

export class CompareTab extends JobTab {
  openJob() {
    if (this.comparison?.job !== this.job) this.comparison = null;
  }

  statusQuery() {
    return { chosen: {}, window: { after: 0 } };
  }

  async statusArrived() {
    if (this.status.state !== "scored" || this.comparison) return;
    const { job, request } = this;
    this.update({ comparison: { job, ...(await this.ask("GET", "/comparison", null, { signal: request.signal })) } });
  }

  jobContent() {
    const { comparison } = this;
    return this.frame(
      {
        end: h("a", { href: `#review=${this.job}` }, "Review these segments"),
        exports: comparison ? EXPORTS : [],
        onexport: (path) => this.export(path),
      },
      !comparison && this.status.state === "scored" && working("Comparing…"),
      comparison?.failed > 0 && this.leftOut(),
      comparison && h("div", { html: comparison.html }),
    );
  }

  leftOut() {
    const { failed, left_out: lines } = this.comparison;
    const heading = `${counted(failed, "translation")} could not be scored. Such a row is left out for every system.`;
    return h(
      "details",
      { class: "qe-left-out" },
      h("summary", {}, heading),
      h(
        "ul",
        {},
        lines.map((line) => h("li", {}, line)),
      ),
      h("a", { href: `#review=${this.job}&status=failed` }, "See all of them in Review"),
    );
  }
}
