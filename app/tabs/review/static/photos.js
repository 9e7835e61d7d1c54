// The queue of photos. It is fetched whole, so moving on costs the same however long it is.

import { fill, h, partsOf } from "./dom.js";
import { AnswerForm } from "./form.js";
import { address, api } from "./server.js";
import { VOCABULARY } from "./vocabulary.js";

const PREFETCHED = 2;
export const NO_FILTERS = { status: "todo", facility: null, axis: null, disagreement: null };
const pictureOf = (photo) => address(`/photos/${photo}/picture`);

export class PhotosView {
  constructor(shell, node, blind) {
    Object.assign(this, { shell, node, parts: partsOf(node), selection: { ...NO_FILTERS, blind } });
    Object.assign(this, { photos: [], position: 0, done: [], form: null, cell: null });
    const { filters, back, again, note } = this.parts;
    const load = (changes) => shell.run(() => this.load(changes));
    filters.addEventListener("change", ({ target }) => load({ [target.name]: target.value || null }));
    back.addEventListener("click", () => load(NO_FILTERS));
    again.addEventListener("click", () => load(this.cell ? NO_FILTERS : {}));
    note.addEventListener("input", () => (this.form.note = note.value));
    note.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && this.press("Enter"));
    for (const button of node.querySelectorAll("[data-key]")) {
      button.addEventListener("click", () => this.press(button.dataset.key));
    }
  }

  /** Coming back to the view finds new photos, but keeps the one in hand and any half-made answers. */
  async open() {
    if (!this.form) return this.load({});
    if (this.cell) return;
    const { photos } = await api("/queue", this.selection);
    this.photos = [...new Set([...this.photos.slice(0, this.position + 1), ...photos])];
    this.drawFilters();
  }

  async load(changes) {
    const selection = { ...this.selection, ...changes };
    if (selection.blind && !VOCABULARY.blindStatuses.includes(selection.status)) selection.status = "todo";
    const { photos, stored } = await api("/queue", selection);
    Object.assign(this, { selection, photos, stored, cell: null });
    this.shell.remember("blind", selection.blind);
    await this.show(0);
  }

  async loadCell(title, photos) {
    this.selection = { ...NO_FILTERS, status: "all", blind: false };
    Object.assign(this, { photos, stored: photos.length, cell: title });
    await this.show(0);
  }

  async show(position) {
    const photo = this.photos[position];
    let form = null;
    if (photo) {
      const picture = h("img", { src: pictureOf(photo), alt: "The photo to judge" });
      const asked = api(`/photos/${photo}/card`, { blind: this.selection.blind });
      const [card] = await Promise.all([asked, picture.decode().catch(() => (picture.alt = "This picture did not load"))]);
      const settling = card.status === "settled" || (card.status === "disputed" && this.selection.status === "disputed");
      form = new AnswerForm(card, settling, () => this.drawForm());
      this.picture = picture;
      this.ahead = this.photos.slice(position + 1, position + 1 + PREFETCHED).map((id) => h("img", { src: pictureOf(id) }));
    }
    Object.assign(this, { position, form });
    this.drawFilters();
    this.parts.workspace.hidden = !form;
    this.parts.ending.hidden = Boolean(form);
    if (form) this.drawWorkspace();
    else this.drawEnding();
    this.shell.focus();
  }

  async confirm() {
    const { form } = this;
    const missing = form.unanswered();
    if (missing) {
      form.active = missing.key;
      this.drawForm();
      throw new Error(`${missing.title} needs an answer.`);
    }
    const how = form.settling ? "settle" : form.card.blind ? "blind" : "open";
    await this.save("judge", { answers: form.answers(), note: form.note, how }, form.settling ? "Settled." : "Saved.");
  }

  async save(action, body, message) {
    const photo = this.form.card.id;
    const { id } = await api(`/photos/${photo}/${action}`, body);
    this.done.push({ photo, target: id });
    await this.show(this.position + 1);
    this.shell.say(message);
  }

  async undo() {
    if (!this.done.length) throw new Error("There is nothing to undo.");
    const { photo, target } = this.done.at(-1);
    await api(`/photos/${photo}/undo`, { target });
    this.done.pop();
    if (!this.photos.includes(photo)) this.photos.splice(this.position, 0, photo);
    await this.show(this.photos.indexOf(photo));
    this.shell.say("Undone.");
  }

  actions() {
    const always = {
      u: () => this.undo(),
      b: () => this.load({ blind: !this.selection.blind }),
      "[": () => this.show(Math.max(this.position - 1, 0)),
    };
    const onPhoto = {
      Enter: () => this.confirm(),
      s: () => this.save("skip", {}, "Skipped."),
      "]": () => this.show(this.position + 1),
    };
    return this.form ? { ...always, ...onPhoto } : always;
  }

  press(key) {
    if (this.shell.waiting) return false; // a second Enter or click must not land on the next photo
    const action = this.actions()[key];
    if (action) this.shell.run(action);
    else if (this.form && key === "n") this.parts.note.focus();
    else if (this.form?.press(key)) this.drawForm();
    else return false;
    return true;
  }

  drawFilters() {
    const { selection } = this;
    const { menus, blind, cell, back, progress } = this.parts;
    for (const menu of menus.querySelectorAll("select")) menu.value = selection[menu.name] ?? "";
    for (const filter of menus.querySelectorAll("[data-telling]")) filter.hidden = selection.blind;
    blind.setAttribute("aria-pressed", selection.blind);
    menus.hidden = Boolean(this.cell);
    cell.hidden = back.hidden = !this.cell;
    cell.textContent = this.cell;
    progress.textContent = this.form && `${this.position + 1} of ${this.photos.length.toLocaleString("en")}`;
  }

  drawWorkspace() {
    const { form } = this;
    const { workspace, stage, confirm, note } = this.parts;
    workspace.dataset.photo = form.card.id;
    fill(stage, this.picture, this.caption(form.card));
    confirm.textContent = form.settling ? "Settle" : "Confirm";
    note.value = form.note;
    this.drawForm();
  }

  caption(card) {
    if (card.blind) {
      const seen = "You have seen other answers for this photo, so yours will not count as blind.";
      return h("figcaption", {}, card.seen ? seen : "Blind: the model, other people and the file's name are hidden.");
    }
    const names = card.votes.map((vote) => vote.annotator).join(", ");
    const notes = [...card.votes, card.settlement].filter((each) => each?.note);
    return h(
      "figcaption",
      {},
      h("span.rv-badge", { "data-status": card.status }, card.status),
      h("strong", {}, card.name),
      names && h("span", {}, `judged by ${names}`),
      card.settlement && h("span", {}, `settled by ${card.settlement.annotator}`),
      notes.map(({ annotator, note }) => h("q", {}, h("b", {}, `${annotator}: `), note)),
    );
  }

  drawForm() {
    const { questions, definition } = this.parts;
    const hadFocus = questions.contains(document.activeElement);
    fill(questions, this.form.rows());
    fill(definition, this.form.definition());
    if (hadFocus) this.shell.focus();
  }

  drawEnding() {
    const { emptyStore, emptyQueue, endingTitle, undoLast } = this.parts;
    emptyStore.hidden = this.stored > 0;
    emptyQueue.hidden = !this.stored;
    endingTitle.textContent = this.photos.length ? "That was the last one" : "No photos here";
    undoLast.hidden = !this.done.length;
  }
}
