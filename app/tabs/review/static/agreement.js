// Agreement between annotators, the model against their consensus, and one model against another.

import { all, on } from "./dom.js";

export class AgreementView {
  /** The question whose matrix is shown. */
  key = "main";
  /** The models to compare, as far as the reviewer has chosen them. */
  choice = {};
  /** While scoring, how many photos are left. */
  left = null;
  stopping = false;

  constructor(shell, node) {
    Object.assign(this, { shell, node, server: shell.server });
    const detour = (title, settling, route, body) =>
      shell.go("photos", async (view) => view.makeDetour({ title, settling }, (await this.server.ask(route, body)).photos));
    on(node, "click", "[data-settle]", () => detour("Disputed photos", true, "/queue", { status: "disputed" }));
    on(node, "click", "[data-cell]", (cell) => detour(cell.title, false, "/cell", JSON.parse(cell.dataset.cell)));
    on(node, "click", "[data-score]", (button) => this.toggleScoring(Number(button.dataset.score)));
    on(node, "click", "[data-pick]", (link) => {
      this.key = link.dataset.pick;
      this.draw();
    });
    on(node, "change", "select", (menu) => {
      this.choice[menu.name] = menu.value;
      shell.run(() => this.open());
    });
  }

  async open() {
    this.node.innerHTML = (await this.server.ask("/overview", this.choice)).html;
    this.draw();
  }

  draw() {
    for (const matrix of all(this.node, "[data-matrix]")) matrix.hidden = matrix.dataset.matrix !== this.key;
    for (const link of all(this.node, "[data-pick]")) link.closest("tr").toggleAttribute("data-active", link.dataset.pick === this.key);
    const button = this.node.querySelector("[data-score]");
    if (button && this.left !== null) button.textContent = this.stopping ? "Stopping…" : `Stop scoring (${this.left} left)`;
  }

  /** Runs beside the annotator's other work, since it can take minutes. */
  async toggleScoring(unscored) {
    this.stopping = this.left !== null;
    if (this.stopping) return this.draw();
    this.left = unscored;
    try {
      while (this.left && !this.stopping) {
        this.draw();
        this.left = (await this.server.ask("/score")).left;
      }
    } catch (error) {
      this.shell.fail(error);
    }
    this.left = null;
    this.shell.run(() => this.open());
  }
}
