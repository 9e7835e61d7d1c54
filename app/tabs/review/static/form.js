// The form on one photo's card: which questions apply, and what is chosen.

import { all, on, partsOf } from "./dom.js";
import { Extras } from "./extras.js";

const ID_BYTES = 16;
const valueOf = (chip) => JSON.parse(chip.dataset.value);

export class AnswerForm {
  /** Whether the annotator has changed anything. */
  edited = false;

  /** `node` is the card as the server made it. `asked[main][sub]` lists the tasks that apply. */
  constructor(node, asked) {
    const { photo, how, settlement = null, answers, prefill } = node.dataset;
    Object.assign(this, { node, asked, photo, how, settlement, parts: partsOf(node), answers: JSON.parse(answers) });
    this.extras = new Extras(this.parts.extras);
    this.rows = Object.fromEntries(all(node, "[data-question]").map((row) => [row.dataset.question, row]));
    // Prefilled answers look different from chosen ones until the annotator touches or confirms them.
    this.prefilled = new Set(prefill === undefined ? [] : Object.keys(this.answers));
    this.renewId();
    this.activate(this.unanswered() ?? "main");
    node.addEventListener("input", () => (this.edited = true));
    on(node, "click", "[data-question]", (row, { target }) => {
      const chip = target.closest(".rv-chip");
      if (chip) this.choose(row.dataset.question, chip);
      this.activate(row.dataset.question);
    });
  }

  /** Every try at saving the form carries this id, so that the server takes them as one. */
  renewId() {
    // crypto.randomUUID is missing over plain HTTP.
    const bytes = crypto.getRandomValues(new Uint8Array(ID_BYTES));
    this.id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  /** What the server saves. */
  verdict() {
    const asked = this.keys();
    const answers = Object.fromEntries(Object.entries(this.answers).filter(([key]) => asked.includes(key)));
    const { id, how, settlement: replacing } = this;
    return { id, how, replacing, answers, extras: this.extras.read(), note: this.parts.note.value };
  }

  /** Puts back an earlier `verdict`, but no answers that were given in sight of others into a blind form. */
  restore({ how, answers, extras, note }) {
    this.parts.note.value = note;
    this.edited = true;
    if (this.how === "blind" && how !== "blind") return;
    for (const key of this.prefilled) if (this.answers[key] !== answers[key]) this.prefilled.delete(key);
    Object.assign(this.answers, answers);
    this.extras.write(extras);
    this.activate(this.unanswered() ?? "main");
  }

  keys() {
    const bySub = this.asked[this.answers.main] ?? { "": ["main"] };
    const tasks = bySub[this.answers.sub] ?? bySub[""];
    return Object.keys(this.rows).filter((key) => tasks.includes(this.rows[key].dataset.task));
  }

  /** A sub-facility, or its definition, belongs to one facility. */
  applies({ dataset }) {
    return !dataset.main || dataset.main === this.answers.main;
  }

  chips(key) {
    return all(this.rows[key], ".rv-chip").filter((chip) => this.applies(chip));
  }

  unanswered() {
    return this.keys().find((key) => !this.chips(key).some((chip) => valueOf(chip) === this.answers[key]));
  }

  choose(key, chip) {
    this.answers[key] = valueOf(chip);
    this.prefilled.delete(key);
    this.edited = true;
  }

  goTo(key) {
    this.activate(key);
    this.rows[key].scrollIntoView({ block: "nearest" });
  }

  neighbour(step) {
    const keys = this.keys();
    return keys[keys.indexOf(this.active) + step] ?? this.active;
  }

  /** Returns whether the key meant something. */
  press(key) {
    if (this.extras.focused) return this.extras.press(key);
    const chips = this.chips(this.active);
    const typed = chips.find((chip) => chip.dataset.digit === key);
    const sideways = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const step = { ArrowUp: -1, k: -1, ArrowDown: 1, j: 1 }[key];
    if (typed) {
      this.choose(this.active, typed);
      this.goTo((this.how === "settle" && this.unanswered()) || this.neighbour(1));
    } else if (sideways) {
      const at = chips.findIndex((chip) => valueOf(chip) === this.answers[this.active]);
      this.choose(this.active, chips[at + sideways] ?? chips[Math.max(at, 0)]);
      this.goTo(this.active);
    } else if (step) this.goTo(this.neighbour(step));
    return Boolean(typed || sideways || step);
  }

  /** Makes `active` the question that keys answer, and draws the form. */
  activate(active) {
    this.active = active;
    const asked = this.keys();
    for (const node of all(this.node, "[data-main]")) node.hidden = !this.applies(node);
    for (const node of all(this.node, "[data-defines]")) node.hidden = node.dataset.defines !== active;
    for (const [key, row] of Object.entries(this.rows)) {
      row.hidden = !asked.includes(key);
      row.toggleAttribute("data-active", key === active);
      for (const chip of all(row, ".rv-chip")) {
        const chosen = !row.hidden && valueOf(chip) === this.answers[key];
        chip.setAttribute("aria-checked", chosen);
        chip.toggleAttribute("data-prefilled", chosen && this.prefilled.has(key));
      }
    }
  }
}
