// The queue of photos. It is fetched whole, so moving on costs the same however long it is.

import { all, isEnter, on, partsOf } from "./dom.js";
import { AnswerForm } from "./form.js";
import { isRefusal, STATUS } from "./server.js";

const PREFETCHED = 2;

export class PhotosView {
  selection = { status: "todo", facility: null, axis: null, disagreement: null, blind: null };
  /** `{title, settling}` while the photos come from Agreement. They are shown openly, and `selection` waits. */
  detour = null;
  photos = [];
  position = 0;
  form = null;
  /** What Undo takes back, last first: `{photo, verdict}` for each save that may have arrived. */
  done = [];
  /** By photo, the verdicts that were typed but are not saved. */
  drafts = new Map();

  constructor(shell, node) {
    Object.assign(this, { shell, node, server: shell.server, parts: partsOf(node) });
    const actions = { reload: () => this.load(), overrule: () => this.confirm(), remove: () => this.remove() };
    on(node, "change", "select", (menu) => shell.run(() => this.load({ [menu.name]: menu.value || null })));
    on(node, "click", "[data-action]", (button) => shell.waiting || shell.run(actions[button.dataset.action]));
    on(node, "click", "[data-key]", (button) => this.press(button.dataset.key));
    on(node, "keydown", ".rv-note", (_, event) => isEnter(event) && this.press("Enter"));
    // After a click, Enter should still confirm the photo, and not press the same thing again.
    on(node, "click", ".rv-chip, .rv-extras summary", (_, { detail: clicks }) => clicks && shell.focus());
  }

  /** Coming back to the view finds new photos, but keeps the one in hand and any half-made answers. */
  async open() {
    const { blind } = this.shell;
    if (!this.form || blind !== this.selection.blind) return this.load({ blind });
    if (this.detour) return;
    const { photos } = await this.server.ask("/queue", this.selection);
    this.photos = [...new Set([...this.photos.slice(0, this.position + 1), ...photos])];
    this.drawFilters();
  }

  async load(changes) {
    const selection = { ...this.selection, ...changes };
    const telling = this.parts.menus.querySelector(`option[value=${selection.status}][data-telling]`);
    if (selection.blind && telling) selection.status = "todo";
    try {
      const { photos, stored } = await this.server.ask("/queue", selection);
      await this.show(0, { selection, photos, stored, detour: null });
      this.shell.blind = selection.blind;
    } finally {
      this.drawFilters();
    }
  }

  async makeDetour(detour, photos) {
    await this.show(0, { photos, detour });
  }

  /** Goes to a photo of the queue, with `changes` to the view. Nothing changes unless its card arrives. */
  async show(position, changes = {}, settling = false) {
    const { photos, selection, detour } = { ...this, ...changes };
    const blind = selection.blind && !detour;
    settling ||= detour ? detour.settling : selection.status === "disputed";
    let form = null;
    try {
      if (photos[position]) form = await this.fetchForm(photos[position], { blind, settling });
    } catch (error) {
      if (error.status !== STATUS.removed) throw error;
      return this.show(position, { ...changes, photos: photos.filter((photo) => photo !== photos[position]) });
    }
    if (this.form?.edited) this.drafts.set(this.form.photo, this.form.verdict());
    if (form && this.form) form.extras.node.open = this.form.extras.node.open;
    if (form && this.drafts.has(form.photo)) form.restore(this.drafts.get(form.photo));
    Object.assign(this, changes, { position, form });
    this.ahead = photos.slice(position + 1, position + 1 + PREFETCHED).map((photo) => this.loadPicture(new Image(), photo));
    this.draw();
  }

  async fetchForm(photo, how) {
    const holder = document.createElement("div");
    holder.innerHTML = (await this.server.ask(`/photos/${photo}/card`, how)).html;
    const form = new AnswerForm(holder.firstElementChild, this.shell.asked);
    const picture = this.loadPicture(form.parts.picture, photo);
    await picture.decode().catch(() => (picture.alt = "This picture did not load"));
    return form;
  }

  loadPicture(image, photo) {
    return Object.assign(image, { src: this.server.address(`/photos/${photo}/picture`) });
  }

  async confirm() {
    const { form } = this;
    const missing = form.unanswered();
    if (missing) {
      form.goTo(missing);
      throw new Error(`${form.rows[missing].getAttribute("aria-label")} needs an answer.`);
    }
    await this.save("judge", form.how === "settle" ? "Settled." : "Saved.");
  }

  async save(action, message) {
    const { form } = this;
    const [photo, verdict] = [form.photo, form.verdict()];
    const before = this.done;
    this.done = [...before.filter((each) => each.verdict.id !== verdict.id), { photo, verdict }];
    try {
      await this.server.post(`/photos/${photo}/${action}`, verdict);
    } catch (error) {
      if (isRefusal(error)) this.done = before;
      if (error.status === STATUS.settled || error.status === STATUS.removed) await this.show(this.position);
      throw error;
    }
    if (action === "judge") this.forgetDraft();
    await this.show(this.position + 1);
    this.shell.say(message);
  }

  forgetDraft() {
    this.drafts.delete(this.form.photo);
    this.form.edited = false;
  }

  async undo() {
    if (!this.done.length) throw new Error("There is nothing to undo.");
    const { photo, verdict } = this.done.at(-1);
    if (this.form?.id === verdict.id) this.form.renewId();
    try {
      await this.server.post(`/photos/${photo}/undo`, { target: verdict.id });
    } catch (error) {
      if (error.status === STATUS.removed) this.done.pop();
      throw error;
    }
    this.drafts.set(photo, verdict);
    if (!this.photos.includes(photo)) this.photos.splice(this.position, 0, photo);
    await this.show(this.photos.indexOf(photo), {}, verdict.how === "settle");
    this.done.pop();
    this.shell.say("Undone.");
  }

  async remove() {
    const { photo } = this.form;
    await this.server.post(`/photos/${photo}/remove`);
    this.forgetDraft();
    this.done = this.done.filter((each) => each.photo !== photo);
    await this.show(this.position, { photos: this.photos.filter((each) => each !== photo) });
    this.shell.say("Removed.");
  }

  actions() {
    const always = {
      u: () => this.undo(),
      b: () => this.load({ blind: Boolean(this.detour) || !this.selection.blind }),
      "[": () => this.show(Math.max(this.position - 1, 0)),
    };
    const onPhoto = {
      Enter: () => (this.form.parts.settled ? this.tellOfSettlement() : this.confirm()),
      s: () => this.save("skip", "Skipped."),
      "]": () => this.show(this.position + 1),
    };
    return this.form ? { ...always, ...onPhoto } : always;
  }

  tellOfSettlement() {
    throw new Error(`${this.form.parts.settled.textContent} Nothing was saved: go on to the next, or replace the settlement.`);
  }

  press(key) {
    if (this.shell.waiting) return false; // a second Enter or click must not land on the next photo
    const action = this.actions()[key];
    if (action) this.shell.run(action);
    else if (this.form && key === "n") this.form.parts.note.focus();
    else if (this.form && key === "e") this.form.extras.enter();
    else return Boolean(this.form?.press(key));
    return true;
  }

  draw() {
    const { card, ending, emptyStore, emptyQueue, endingTitle, undoLast } = this.parts;
    card.replaceChildren(this.form?.node ?? "");
    ending.hidden = Boolean(this.form);
    emptyQueue.hidden = !this.stored && !this.detour;
    emptyStore.hidden = !emptyQueue.hidden;
    endingTitle.textContent = this.photos.length ? "That was the last one" : "No photos here";
    undoLast.hidden = !this.done.length;
    this.drawFilters();
    this.reveal();
    this.shell.say("");
    this.shell.focus();
  }

  /** On a small screen, the buttons are far below the photo. */
  reveal() {
    const top = this.form?.node ?? this.parts.ending;
    if (top.getBoundingClientRect().top < 0) top.scrollIntoView();
    this.form?.parts.picture.scrollIntoView({ block: "nearest" });
  }

  drawFilters() {
    const { selection } = this;
    const { menus, blind, detour, detourTitle, progress } = this.parts;
    for (const menu of all(menus, "select")) menu.value = selection[menu.name] ?? "";
    for (const filter of all(menus, "[data-telling]")) filter.hidden = filter.disabled = selection.blind;
    blind.setAttribute("aria-pressed", selection.blind);
    menus.hidden = Boolean(this.detour);
    detour.hidden = !this.detour;
    detourTitle.textContent = this.detour?.title ?? "";
    progress.textContent = this.form && `${this.position + 1} of ${this.photos.length.toLocaleString("en")}`;
  }
}
