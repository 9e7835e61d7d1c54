// Agreement between annotators, the model against their consensus, and one adapter against another.

import { button, capital, figure, fill, h, percent, plural, select } from "./dom.js";
import { NO_FILTERS } from "./photos.js";
import { api } from "./server.js";
import { labelOf, QUESTIONS, VOCABULARY } from "./vocabulary.js";

const RELIABLE = 0.8; // Krippendorff's own thresholds
const TENTATIVE = 0.667;

function table(headings, rows) {
  const head = h("thead", {}, h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading))));
  return h("div.rv-scroll", {}, h("table", {}, head, h("tbody", {}, rows)));
}

export class AgreementView {
  constructor(shell, node) {
    Object.assign(this, { shell, node, key: "main", choice: {}, scoring: false });
  }

  async open() {
    this.data = await api("/overview", this.choice);
    this.draw();
  }

  press() {
    return false;
  }

  draw() {
    const { photos, statuses, annotators, damaged } = this.data;
    const { agreed = 0, settled = 0, disputed = 0, untouched = 0, incomplete = 0 } = statuses;
    const settle = () => this.shell.go("photos", (view) => view.load({ ...NO_FILTERS, status: "disputed", blind: false }));
    const counts = [[photos, "photos"], [agreed + settled, "ready to export"], [disputed, "disputed"], [untouched + incomplete, "still open"], [annotators, "annotators"]];
    fill(
      this.node,
      damaged.length > 0 && h("p.rv-warning", {}, `Damaged files in the store were left out: ${damaged.join(", ")}`),
      h(
        "div.rv-figures",
        {},
        counts.map(([count, label]) => figure(count.toLocaleString("en"), label)),
        disputed > 0 && button(".rv-primary", `Settle ${plural(disputed, "dispute")}`, settle),
      ),
      h("div.rv-columns", {}, this.reliability(), h("div", {}, this.matrix(), this.comparison())),
    );
  }

  reliability() {
    const rows = VOCABULARY.questions.map(({ key, title }) => {
      const { alpha, photos, disputed } = this.data.questions[key];
      const grade = alpha >= RELIABLE ? "agreed" : alpha >= TENTATIVE ? "tentative" : "disputed";
      const pick = () => {
        this.key = key;
        this.draw();
        this.node.querySelector("[data-active] button").focus();
      };
      return h(
        "tr",
        { "data-active": key === this.key },
        h("th", { scope: "row" }, h("button.rv-link", { type: "button", onclick: pick }, title)),
        h("td", {}, alpha === null ? "–" : h("span.rv-badge", { "data-status": grade }, alpha.toFixed(2))),
        h("td", {}, photos),
        h("td", {}, disputed),
      );
    });
    return h(
      "div.rv-card.rv-alpha",
      {},
      h("h3", {}, "Between annotators"),
      h("p", {}, `Krippendorff's alpha, over photos that two or more people judged blind. From ${RELIABLE} up, an axis is reliable.`),
      table(["Axis", "Alpha", "Blind photos", "Disputed"], rows),
    );
  }

  matrix() {
    const { key } = this;
    const { cells } = this.data.questions[key];
    const heading = h("h3", {}, `Model against consensus: ${QUESTIONS[key].title.toLowerCase()}`);
    if (!cells.length) return h("div.rv-card", {}, heading, h("p", {}, "No photo has both a standing label and the model's answer here."));
    const values = [...QUESTIONS[key].options.map(({ value }) => value), null];
    const columns = values.filter((value) => cells.some(([truth, answer]) => truth === value || answer === value));
    const sum = (some) => some.reduce((total, [, , count]) => total + count, 0);
    const rows = columns.filter((truth) => truth !== null).map((truth) => {
      const row = cells.filter((cell) => cell[0] === truth);
      const boxes = columns.map((answer) => this.cell(truth, answer, sum(row.filter((cell) => cell[1] === answer)), sum(row)));
      return h("tr", {}, h("th", { scope: "row" }, capital(labelOf(key, truth))), boxes);
    });
    const right = sum(cells.filter(([truth, answer]) => truth === answer));
    const headings = columns.map((value) => h("span", {}, capital(labelOf(key, value))));
    return h(
      "div.rv-card.rv-matrix",
      { "data-dense": columns.length > 7 },
      heading,
      h("p", {}, `${this.data.compared[0]} agrees on ${right} of ${plural(sum(cells), "photo")}. Choose a cell to open its photos.`),
      table([h("small", {}, "people ↓ model →"), ...headings], rows),
    );
  }

  cell(truth, answer, count, rowTotal) {
    if (!count) return h("td");
    const { key } = this;
    const title = `${QUESTIONS[key].title}: people say ${labelOf(key, truth)}, the model ${labelOf(key, answer)}`;
    const asked = { key, truth, answer, model: this.data.compared[0] };
    const onclick = () => this.shell.go("photos", async (view) => view.loadCell(title, (await api("/cell", asked)).photos));
    const attributes = { type: "button", title, "aria-label": title, "data-right": truth === answer, onclick };
    return h("td", {}, h("button", { ...attributes, style: `--share: ${percent(0.12 + (0.43 * count) / rowTotal)}` }, count));
  }

  comparison() {
    const { accuracy, compared, models, unscored } = this.data;
    const rows = Object.entries(accuracy)
      .filter(([, { photos }]) => photos)
      .map(([task, { photos, right }]) => {
        const best = (count) => count > Math.min(...right);
        const shares = right.map((count) => h("td", {}, h(best(count) ? "strong" : "span", {}, `${((100 * count) / photos).toFixed(1)}%`)));
        return h("tr", {}, h("th", { scope: "row" }, VOCABULARY.tasks[task].title), h("td", {}, photos), shares);
      });
    const menu = (label, field, index) =>
      select(label, models.map((name) => [name, name]), compared[index], (name) => {
        this.choice[field] = name;
        this.shell.run(() => this.open());
      });
    const label = this.scoring ? `Stop scoring (${unscored} left)` : `Score ${plural(unscored, "photo")} with the served model`;
    return h(
      "div.rv-card.rv-models",
      {},
      h("h3", {}, "Model accuracy"),
      h("p", {}, "Exact match with the standing labels, outside the training split. Serve a retrained adapter to see it beside the old one."),
      models.length > 1 && h("div.rv-filters", {}, menu("Model", "model", 0), menu("Against", "against", 1)),
      rows.length > 0 && table(["Task", "Photos", ...compared], rows),
      unscored > 0 && button("", label, () => this.score().catch((error) => this.shell.fail(error))),
    );
  }

  /** Runs beside the annotator's other work, since it can take minutes. */
  async score() {
    this.scoring = !this.scoring;
    this.draw();
    if (!this.scoring) return;
    try {
      while (this.scoring && this.data.unscored) {
        const { left } = await api("/score");
        this.data.unscored = left;
        this.draw();
      }
    } finally {
      this.scoring = false;
      await this.open();
    }
  }
}
