// Marks search results relevant or not, beside the report on search quality.

import { all, isEnter, on, onSubmit, partsOf } from "./dom.js";

const VERDICTS = { y: true, n: false };
const STEPS = { ArrowUp: -1, k: -1, ArrowDown: 1, j: 1 };
const relevanceOf = (card) => JSON.parse(card.dataset.relevant);

export class SearchView {
  wish = "";
  cards = [];
  /** The card that Y and N mark. */
  active = null;
  /** The card just marked, which W goes to until the annotator moves elsewhere. */
  marked = null;

  constructor(shell, node) {
    Object.assign(this, { shell, node, server: shell.server, parts: partsOf(node) });
    const { form, box, list, report } = this.parts;
    const cardOf = (element) => element.closest(".rv-result");
    onSubmit(form, () => shell.run(() => this.search(box.value.trim())));
    on(report, "click", "[data-wish]", (link) => shell.run(() => this.search(link.dataset.wish)));
    on(list, "click", ".rv-result", (card) => this.select(card));
    on(list, "click", "[data-key]", (button) => {
      const relevant = VERDICTS[button.dataset.key];
      this.save(cardOf(button), relevanceOf(cardOf(button)) === relevant ? null : relevant);
    });
    on(list, "change", ".rv-note", (note) => this.save(cardOf(note)));
    on(list, "keydown", ".rv-note", (_, event) => {
      if (!isEnter(event)) return;
      shell.focus();
      this.reveal();
    });
  }

  async open() {
    this.parts.report.innerHTML = (await this.server.ask("/search-report")).html;
  }

  async search(wish) {
    const { box, list } = this.parts;
    list.innerHTML = (await this.server.ask("/search", { wish })).html;
    for (const picture of all(list, "[data-route]")) picture.src = this.server.address(picture.dataset.route);
    this.wish = box.value = wish;
    this.cards = all(list, ".rv-result");
    this.select(this.cards.find((card) => relevanceOf(card) === null) ?? this.cards[0]);
    this.reveal();
    this.shell.say("");
    this.shell.focus();
  }

  /** Saves the card's note, and `relevant` if given. Saves wait their turn, so a note and the next click both count. */
  save(card, relevant) {
    const { wish } = this;
    this.shell.run(async () => {
      const mark = { relevant: relevant === undefined ? relevanceOf(card) : relevant, note: card.querySelector(".rv-note").value };
      try {
        await this.server.post("/relevance", { wish, home: card.dataset.home, ...mark });
      } catch (error) {
        card.toggleAttribute("data-unsaved", true);
        throw Object.assign(error, { message: `${this.returnToUnsaved()} ${error.message}` });
      }
      card.dataset.relevant = JSON.stringify(mark.relevant);
      // A note that arrives does not make up for a mark that did not.
      if (relevant !== undefined || mark.relevant !== null) card.removeAttribute("data-unsaved");
      if (!this.unsaved().length) this.shell.say("");
      this.draw();
      await this.open();
    });
  }

  unsaved() {
    return this.cards.filter((card) => card.hasAttribute("data-unsaved"));
  }

  /** The cursor runs ahead of the saves, so it comes back to the first that failed. Returns what to say of them. */
  returnToUnsaved() {
    const unsaved = this.unsaved();
    this.select(unsaved[0] ?? this.active);
    this.reveal();
    return `Not saved: ${unsaved.map((card) => `#${this.cards.indexOf(card) + 1}`).join(", ") || "your last mark"}.`;
  }

  press(key) {
    const { active } = this;
    if (!active || !(key in VERDICTS || key in STEPS || key === "w")) return false;
    if (key === "w") {
      const card = this.marked ?? active;
      card.scrollIntoView({ block: "nearest" });
      card.querySelector(".rv-note").focus();
      return true;
    }
    if (key in STEPS) this.move(STEPS[key]);
    else if (this.isInView(active)) {
      this.save(active, VERDICTS[key]);
      this.move(1);
      this.marked = active;
    }
    this.reveal();
    return true;
  }

  move(step) {
    this.select(this.cards[this.cards.indexOf(this.active) + step] ?? this.active);
  }

  select(card) {
    Object.assign(this, { active: card, marked: null });
    this.draw();
  }

  /** Whether its middle is on screen, and below the wish that sticks to the top. */
  isInView(card) {
    const { top, bottom } = card.getBoundingClientRect();
    const middle = (top + bottom) / 2;
    return middle > Math.max(this.parts.form.getBoundingClientRect().bottom, 0) && middle < window.innerHeight;
  }

  reveal() {
    this.active?.scrollIntoView({ block: "nearest" });
  }

  /** The cursor keeps up with the wheel, but not while a note is being written on the card before it. */
  onScroll() {
    if (!this.active || this.isInView(this.active) || document.activeElement.matches(".rv-note")) return;
    const first = this.cards.find((card) => this.isInView(card));
    if (first) this.select(first);
  }

  draw() {
    for (const card of this.cards) {
      card.toggleAttribute("data-active", card === this.active);
      for (const button of all(card, "[data-key]")) {
        button.setAttribute("aria-pressed", relevanceOf(card) === VERDICTS[button.dataset.key]);
      }
    }
  }
}
