// Marks search results relevant or not, and reports search quality over the marked wishes.

import { button, figure, fill, h, notice, partsOf, plural } from "./dom.js";
import { address, api } from "./server.js";
import { VOCABULARY } from "./vocabulary.js";

const WISHES_SHOWN = 12;

export class SearchView {
  constructor(shell, node) {
    Object.assign(this, { shell, node, wish: "", results: [], cards: [], active: 0 }, partsOf(node));
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      shell.run(() => this.search(this.box.value.trim()));
    });
  }

  async open() {
    const report = await api("/search-report");
    const heading = h("h3", {}, "Search quality");
    if (!report.wishes.length) return fill(this.report, heading, h("p", {}, "No wish has been judged yet."));
    fill(
      this.report,
      heading,
      h(
        "div.rv-figures",
        {},
        figure(report.precision.toFixed(2), `precision at ${report.depth}`),
        figure(report.ndcg.toFixed(2), `nDCG at ${report.depth}`),
      ),
      h("p", {}, `Over ${plural(report.wishes.length, "judged wish", "judged wishes")}. Unjudged results are left out.`),
      h("h3", {}, "Worst first"),
      h("ol", {}, report.wishes.slice(0, WISHES_SHOWN).map((each) => this.failure(each))),
    );
  }

  failure({ wish, precision, ndcg, judged, results, wrong }) {
    return h(
      "li",
      {},
      h("button.rv-link", { type: "button", onclick: () => this.shell.run(() => this.search(wish)) }, wish),
      h("small", {}, `precision ${precision.toFixed(2)} · nDCG ${ndcg.toFixed(2)} · ${judged} of ${results} judged`),
      wrong.length > 0 && h("small", {}, `Not relevant: ${wrong.map(({ rank }) => `#${rank}`).join(", ")}`),
      wrong.flatMap(({ rank, notes }) => notes.map((note) => h("q", {}, `#${rank} ${note}`))),
    );
  }

  async search(wish) {
    const { results } = await api("/search", { wish });
    Object.assign(this, { wish, results, active: Math.max(results.findIndex((each) => each.relevant === null), 0) });
    this.box.value = wish;
    this.cards = results.map((result, index) => this.card(wish, result, index));
    fill(this.list, results.length ? this.cards : notice("No results", h("p", {}, "Name a room, some furniture or a look.")));
    this.draw();
    this.shell.focus();
  }

  card(wish, result, index) {
    const pictures = Array.from({ length: result.views }, (_, view) => {
      const src = address(`/home-picture?${new URLSearchParams({ home: result.id, view })}`);
      return h("img", { loading: "lazy", src, alt: `Picture ${view + 1}` });
    });
    const note = h("input.rv-note", {
      value: result.note,
      maxlength: VOCABULARY.limits.note,
      placeholder: "Why? (W)",
      "aria-label": `Note on result ${index + 1}`,
      onchange: () => this.save(wish, result, { note: note.value }),
      onkeydown: (event) => event.key === "Enter" && !event.isComposing && this.shell.focus(),
    });
    const verdict = (relevant, label, key) =>
      button(relevant ? ".rv-yes" : ".rv-no", label, () => this.save(wish, result, { relevant: result.relevant === relevant ? null : relevant }), key);
    const activate = () => {
      this.active = index;
      this.draw();
    };
    return h(
      "article.rv-result",
      { onclick: activate },
      h("header", {}, h("b", {}, `#${index + 1}`), h("strong", {}, result.title)),
      pictures.length > 0 && h("div.rv-strip", {}, pictures),
      h("p", {}, result.description),
      h("div.rv-actions", {}, verdict(true, "Relevant", "Y"), verdict(false, "Not relevant", "N"), note),
    );
  }

  /** Saves wait their turn, so that a note and the click that follows it both count. */
  save(wish, result, changes) {
    this.shell.run(async () => {
      const { relevant, note } = { ...result, ...changes };
      await api("/relevance", { wish, home: result.id, relevant, note });
      Object.assign(result, changes);
      this.draw();
      await this.open();
    });
  }

  press(key) {
    const result = this.results[this.active];
    const step = { ArrowUp: -1, k: -1, ArrowDown: 1, j: 1, y: 1, n: 1 }[key];
    if (!result || !(step || key === "w")) return false;
    if (key === "w") this.cards[this.active].querySelector("input").focus();
    if (key === "y" || key === "n") this.save(this.wish, result, { relevant: key === "y" });
    if (this.results[this.active + step]) this.active += step;
    this.draw();
    this.cards[this.active].scrollIntoView({ block: "nearest" });
    return true;
  }

  draw() {
    this.cards.forEach((card, index) => {
      card.toggleAttribute("data-active", index === this.active);
      card.querySelector(".rv-yes").setAttribute("aria-pressed", this.results[index].relevant === true);
      card.querySelector(".rv-no").setAttribute("aria-pressed", this.results[index].relevant === false);
    });
  }
}
