// Compare: a job of several systems, shown once all of it is scored.

customElements.define("qe-compare", class extends JobTab {
  tab = "compare";

  async openJob() {
    this.parts = this.result = null;
    await this.poll();
  }

  async showStatus(status) {
    const progress = this.progress(status);
    if (!this.result) {
      this.result = h("div");
      const review = h("a", { href: `#review=${this.job}`, class: "qe-end" }, "Review these segments");
      const header = h("header", { class: "qe-bar" }, h("a", { href: "#" }, "All jobs"), h("h2", {}, status.name), review, button("Delete", () => this.deleteJob()));
      fill(this, header, progress, this.result, quiet(keepingNote(this.home)));
    }
    // The server escapes users' text in it, as it does for the HTML report.
    if (status.state === "scored") this.result.innerHTML = (await this.ask("GET", "/comparison")).html;
  }
});
