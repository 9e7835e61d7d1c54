// The Photos tab: sends what the visitor does to the server, and shows the listing as the server has it.

import { Pictures } from "./pictures.js";
import { redraw } from "./redraw.js";
import { Server } from "./server.js";
import { dropped, photos, Uploads } from "./uploads.js";

const POLL_MS = 400;
const NOTHING = { edition: "", scoring: false, photos: 0, status: "", report: "" };

export function start({ element, root, settings }) {
  new PhotosTab(element.querySelector(".photo-tab"), root + settings.routes, settings);
}

class PhotosTab {
  #state = NOTHING;
  #refreshed = Promise.resolve();
  #timer = null;
  #uploading = false; // until the server has been asked about the last file

  constructor(tab, routes, settings) {
    this.tab = tab;
    this.server = new Server(routes, {
      onConnection: (online) => (this.find(".photo-offline").hidden = online),
      onGone: () => this.#forget(),
    });
    this.uploads = new Uploads(this.server, settings, {
      notify: (text) => this.notify(text),
      onChange: () => this.#uploadsChanged(),
    });
    this.pictures = new Pictures(this.server, this.find(".photo-report"));
    this.#listenForFiles();
    this.#listenForDrags();
    tab.addEventListener("click", ({ target }) => this.#press(target.closest("[data-action]")));
    this.find("select").addEventListener("change", ({ target }) => {
      this.#do(() => this.server.post("/model", { model: target.value }));
    });
    tab.inert = false;
    this.#refresh();
  }

  find(selector) {
    return this.tab.querySelector(selector);
  }

  notify(text) {
    const notices = this.find(".photo-notices");
    if ([...notices.children].some((notice) => notice.textContent === text)) return;
    notices.append(Object.assign(document.createElement("p"), { className: "photo-notice", textContent: text }));
  }

  #listenForFiles() {
    const add = (chosen, inFolders) => {
      if (!this.uploads.left) this.find(".photo-notices").replaceChildren();
      this.uploads.add(chosen, inFolders);
    };
    for (const input of this.tab.querySelectorAll("input[type=file]")) {
      const take = () => {
        const files = [...input.files];
        input.value = ""; // or choosing the same files again would go unnoticed
        if (files.length) add(...(input.webkitdirectory ? [[], files] : [files]));
      };
      input.addEventListener("change", take);
      take(); // any that were chosen before this script had loaded
    }
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    this.tab.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    this.tab.addEventListener("drop", async (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      add(...(await dropped(event.dataTransfer)));
    });
  }

  #listenForDrags() {
    let dragged = null;
    const place = (event) => event.target.closest?.("[data-position]");
    this.tab.addEventListener("dragstart", (event) => (dragged = place(event)));
    this.tab.addEventListener("dragend", () => (dragged = null));
    this.tab.addEventListener("dragover", (event) => dragged && place(event) && event.preventDefault());
    this.tab.addEventListener("drop", (event) => {
      if (!dragged || !place(event)) return;
      const { photo } = dragged.dataset;
      this.#do(() => this.server.post(`/photos/${photo}/move`, { position: place(event).dataset.position }));
    });
  }

  #press(button) {
    if (!button) return;
    const { action, to, file } = button.dataset;
    const photo = button.closest("[data-photo]")?.dataset.photo;
    switch (action) {
      case "folder":
        return this.find("#photo-folder").click();
      case "show":
        return this.find(`.photo-card[data-photo="${photo}"]`).focus();
      case "download":
        return this.#do(() => this.#download(file, button));
      case "review":
        return this.#do(async () => this.notify(await this.server.post("/review")));
      case "cancel":
        return this.#do(() => this.#cancel());
      case "clear":
        this.uploads.cancel();
    }
    this.#do(() => this.server.post(photo ? `/photos/${photo}/${action}` : `/${action}`, { position: to }));
  }

  async #do(work) {
    this.find(".photo-notices").replaceChildren();
    await work().catch((error) => error.gone || this.notify(error.message));
    this.#refresh();
  }

  async #cancel() {
    const count = this.uploads.cancel() + (await this.server.post("/cancel"));
    this.notify(count ? `Cancelled: ${photos(count)} not added.` : "Cancelled.");
  }

  async #download(file, button) {
    button.ariaBusy = button.disabled = true;
    const href = await this.server.objectUrl(`/${file}`).finally(() => (button.ariaBusy = button.disabled = false));
    Object.assign(document.createElement("a"), { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000); // Safari reads it only once the visitor has agreed
  }

  #uploadsChanged() {
    this.#uploading = true;
    this.#showProgress();
    if (this.uploads.left) this.#refreshSoon();
    else this.#refresh();
  }

  /** One at a time, so that an older answer never overwrites a newer one. */
  #refresh() {
    this.#refreshed = this.#refreshed.then(async () => {
      const asked = { seen: this.#state.edition, uploading: this.uploads.left > 0 };
      try {
        const state = this.server.hasListing ? await this.server.post("/state", asked) : NOTHING;
        this.#uploading = asked.uploading || this.uploads.left > 0;
        this.#show(state);
        if (this.#uploading || state.scoring) this.#refreshSoon();
      } catch (error) {
        if (error instanceof TypeError) this.#refreshSoon(); // the connection broke within the answer
        else if (!error.gone) this.notify(error.message);
      }
    });
  }

  #refreshSoon() {
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      this.#refresh();
    }, POLL_MS);
  }

  #show(state) {
    this.#state = state;
    redraw(this.find(".photo-status"), state.status);
    if (state.report !== null) this.pictures.update(redraw(this.find(".photo-report"), state.report));
    this.find("select").value = state.model ?? this.find("option").value;
    this.#showProgress();
  }

  #showProgress() {
    const { left } = this.uploads;
    const busy = this.#uploading || this.find(".photo-status").childElementCount > 0;
    this.find(".photo-sending").textContent = left ? `Sending: ${photos(left)} to go…` : "";
    this.find(".photo-progress").hidden = !busy;
    this.tab.classList.toggle("photo-empty", !busy && !this.#state.photos);
  }

  #forget() {
    if (this.#state === NOTHING || this.#state.photos) {
      this.notify("Your listing has expired, or the server has restarted. Add its photos again.");
    }
    this.#show(NOTHING);
  }
}
