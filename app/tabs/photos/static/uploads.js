// Sends files one at a time, in the order given, and says what became of any that were not added.

import { memory } from "./server.js";

const UNSENT = "roomlens-unsent";
const NAMES_SHOWN = 5;

export class Uploads {
  #files = []; // the first is being sent
  #stop = new AbortController();

  constructor(server, settings, { notify, onChange }) {
    Object.assign(this, { server, settings, notify, onChange });
    if (Number(memory[UNSENT])) notify(`The page was left before ${photos(memory[UNSENT])} had been sent. Add them again.`);
    delete memory[UNSENT];
  }

  get left() {
    return this.#files.length;
  }

  /** Files that were chosen one by one, and files that came in a folder, where only photos count. */
  add(chosen, inFolders = []) {
    const visible = inFolders.filter((file) => !file.name.startsWith("."));
    const isPhoto = (file) => this.settings.suffixes.some((suffix) => file.name.toLowerCase().endsWith(suffix));
    const files = [...chosen, ...visible.filter(isPhoto).sort(byName)];
    this.#report("Skipped, as not photos", visible.filter((file) => !isPhoto(file)));
    if (!files.length) return this.notify("That folder has no photos.");
    const idle = !this.left;
    this.#files.push(...files);
    this.#changed();
    if (idle) this.#sendAll(this.#stop.signal);
  }

  /** Returns how many were not sent. */
  cancel() {
    this.#stop.abort();
    this.#stop = new AbortController();
    const count = this.#files.splice(0).length;
    this.#changed();
    return count;
  }

  async #sendAll(signal) {
    const notAdded = new Map(); // reason: files
    while (this.left) {
      const [file] = this.#files;
      const reason = await this.#send(file, signal);
      if (signal.aborted) break;
      if (reason) notAdded.set(reason, [...(notAdded.get(reason) ?? []), file]);
      this.#files.shift();
      this.#changed();
    }
    for (const [reason, files] of notAdded) this.#report(reason, files);
  }

  /** Returns why the file was not added, if it was not. */
  async #send(file, signal) {
    if (file.size > this.settings.maxBytes) return `Not added, as over the limit of ${this.settings.maxBytes / 1e6} MB`;
    try {
      return (await this.server.upload(file, signal)) ? null : "Already in the listing";
    } catch (error) {
      return error.gone ? this.#send(file, signal) : `${error.message} Not added`;
    }
  }

  #changed() {
    memory[UNSENT] = this.left;
    this.onChange();
  }

  #report(reason, files) {
    const names = files.slice(0, NAMES_SHOWN).map((file) => file.name);
    const more = files.length > NAMES_SHOWN ? ` and ${files.length - NAMES_SHOWN} more` : "";
    if (files.length) this.notify(`${reason}: ${names.join(", ")}${more}.`);
  }
}

/** What was dropped, as the two arguments of `Uploads.add`. */
export async function dropped(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const folders = items.map((item) => item.webkitGetAsEntry()).filter((entry) => entry?.isDirectory);
  const files = items.filter((item) => !item.webkitGetAsEntry()?.isDirectory).map((item) => item.getAsFile());
  return [files, (await Promise.all(folders.map(filesBelow))).flat()];
}

async function filesBelow(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject)); // a hundred at a time
    if (!some.length) return files;
    files.push(...(await Promise.all(some.map(filesBelow))).flat());
  }
}

const byName = (one, other) => one.name.localeCompare(other.name, "en", { numeric: true });

export const photos = (count) => `${count} ${Number(count) === 1 ? "photo" : "photos"}`;
