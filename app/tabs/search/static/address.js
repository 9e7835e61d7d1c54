// An address is the part of the page's query that belongs to Search, as a string. The rest is left alone.

/** In `changes`, null removes a key and a list repeats it. */
export function changed(address, changes) {
  const query = new URLSearchParams(address);
  for (const [key, value] of Object.entries(changes)) {
    query.delete(key);
    for (const one of [value ?? []].flat()) query.append(key, one);
  }
  return query.toString();
}

export const valuesOf = (address, key) => new URLSearchParams(address).getAll(key);

/** `edit` is a control's dataset: `change` holds changes as JSON, and `add` and `remove` one value of a list. */
export function edited(address, { change = "{}", add = "{}", remove = "{}" }) {
  const without = (key, value) => valuesOf(address, key).filter((other) => other !== String(value));
  const changes = JSON.parse(change);
  for (const [key, value] of Object.entries(JSON.parse(add))) changes[key] = [...without(key, value), value];
  for (const [key, value] of Object.entries(JSON.parse(remove))) changes[key] = without(key, value);
  return changed(address, changes);
}

/** A link for another window or another person, neither of which has the visitor's photo. */
export const linkTo = (address) => new URL(`?${changed(address, { photo: null })}`, location).href;

export class AddressBar {
  constructor(keys) {
    this.keys = keys;
  }

  /** A place is an address and the photo that it ranks by. History keeps the photo, through reloads too. */
  read() {
    return { address: this.part(true), photo: history.state?.photo };
  }

  write({ address, photo }, replace) {
    const url = new URL(location);
    url.search = [address, this.part(false)].filter(Boolean).join("&");
    history[replace ? "replaceState" : "pushState"]({ photo }, "", url);
  }

  part(own) {
    const entries = [...new URLSearchParams(location.search)];
    return new URLSearchParams(entries.filter(([key]) => this.keys.includes(key) === own)).toString();
  }
}
