// The answers for one photo: which questions apply, what is chosen, and who else said what.

import { capital, h, percent, plural } from "./dom.js";
import { QUESTIONS, VOCABULARY } from "./vocabulary.js";

export class AnswerForm {
  constructor(card, settling, onchange) {
    Object.assign(this, { card, settling, onchange });
    const earlier = settling ? { answers: { ...this.unanimous(), ...card.standing }, note: card.settlement?.note } : card.mine;
    this.draft = { ...(earlier ?? card.model)?.answers };
    this.note = earlier?.note ?? "";
    // Prefilled answers look different from chosen ones until the annotator touches or confirms them.
    this.prefilled = new Set(earlier ? [] : Object.keys(this.draft));
    this.active = this.unanswered()?.key ?? "main";
  }

  /** What every voter agrees on needs no settling, even within a disputed task. */
  unanimous() {
    const given = (key) => [...new Set(this.card.votes.map((vote) => vote.answers[key]).filter((value) => value != null))];
    return Object.fromEntries(Object.keys(QUESTIONS).flatMap((key) => (given(key).length === 1 ? [[key, ...given(key)]] : [])));
  }

  questions() {
    const bySub = VOCABULARY.asked[this.draft.main] ?? { "": ["main"] };
    const tasks = bySub[this.draft.sub] ?? bySub[""];
    return VOCABULARY.questions.filter((question) => tasks.includes(question.task));
  }

  /** A numeric answer is typed as itself, and any other by its position. */
  options(question) {
    return question.options
      .filter((option) => question.key !== "sub" || option.value in VOCABULARY.asked[this.draft.main])
      .map((option, index) => ({ ...option, digit: typeof option.value === "number" ? option.value : index + 1 }));
  }

  unanswered() {
    return this.questions().find((each) => !this.options(each).some((option) => option.value === this.draft[each.key]));
  }

  answers() {
    return Object.fromEntries(this.questions().map(({ key }) => [key, this.draft[key]]));
  }

  choose(key, value) {
    this.draft[key] = value;
    this.prefilled.delete(key);
    this.active = key;
  }

  move(step) {
    const keys = this.questions().map(({ key }) => key);
    this.active = keys[keys.indexOf(this.active) + step] ?? this.active;
  }

  /** Returns whether the key meant something. */
  press(key) {
    const options = this.options(QUESTIONS[this.active]);
    const typed = options.find((option) => String(option.digit) === key);
    const sideways = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const step = { ArrowUp: -1, k: -1, ArrowDown: 1, j: 1 }[key];
    if (typed) {
      this.choose(this.active, typed.value);
      this.move(1);
      if (this.settling) this.active = this.unanswered()?.key ?? this.active;
    } else if (sideways) {
      const at = options.findIndex((option) => option.value === this.draft[this.active]);
      this.choose(this.active, (options[at + sideways] ?? options[Math.max(at, 0)]).value);
    } else if (step) this.move(step);
    return Boolean(typed || sideways || step);
  }

  rows() {
    return this.questions().map((question) => {
      const { key, task, title } = question;
      const confidence = this.card.model?.confidence[task];
      const disputed = this.card.disputed?.includes(task) && !(key in this.unanimous());
      const activate = () => {
        this.active = key;
        this.onchange();
      };
      return h(
        "div.rv-question",
        { role: "radiogroup", "aria-label": title, "data-active": key === this.active, onclick: activate },
        h(
          "header",
          {},
          h("strong", {}, title),
          disputed && h("span.rv-badge", { "data-status": "disputed" }, "disputed"),
          confidence != null && h("small", { "data-doubtful": confidence < 0.5 }, `model ${percent(confidence)} sure`),
        ),
        h("div.rv-chips", {}, this.options(question).map((option) => this.chip(key, option))),
      );
    });
  }

  chip(key, { value, label, meaning, digit }) {
    const voters = (this.card.votes ?? []).filter((vote) => vote.answers[key] === value).map((vote) => vote.annotator);
    const chosen = this.draft[key] === value;
    return h(
      "button.rv-chip",
      {
        type: "button",
        role: "radio",
        tabindex: -1,
        title: voters.length ? `${meaning} (${voters.join(", ")})` : meaning,
        "aria-checked": chosen,
        "data-prefilled": chosen && this.prefilled.has(key),
        onclick: () => this.choose(key, value),
      },
      String(digit) !== label && h("kbd", { "aria-hidden": true }, digit),
      h("span", {}, capital(label)),
      this.card.model?.answers[key] === value && h("em", {}, "model"),
      voters.length > 0 && h("b", { "aria-label": plural(voters.length, "vote") }, voters.length),
    );
  }

  definition() {
    const question = QUESTIONS[this.active];
    const { title, definition } = VOCABULARY.tasks[question.task];
    const terms =
      question.task === "activity_affordance"
        ? Object.entries(VOCABULARY.components)
        : this.options(question)
            .filter(({ value, label, meaning }) => typeof value === "string" && label !== meaning)
            .map(({ label, meaning }) => [label, meaning]);
    const items = terms.map(([term, meaning]) => h("li", {}, h("b", {}, capital(term)), ` ${meaning}`));
    return [h("p", {}, h("strong", {}, `${title}. `), definition), items.length > 0 && h("ul", {}, items)];
  }
}
