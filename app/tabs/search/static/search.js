// The server draws each screen from an address. This keeps that address and the browser's history in step.
const screen = () => element.querySelector("[data-address]");
const scrolls = new Map(); // where the visitor was on each screen
let element, trigger;
let shown = null;
let fromHistory = true;
let refocus = null;

function go(query, retype) {
  window.roomlensBusy();
  trigger("submit", { query, retype });
}

function change(changes) {
  const address = new URLSearchParams(screen().dataset.address);
  for (const [key, value] of Object.entries(changes)) {
    address.delete(key);
    for (const one of [value ?? []].flat()) address.append(key, one);
  }
  go(address.toString(), "q" in changes);
}

function showPicture(thumbnail) {
  const stage = element.querySelector(".stage");
  Object.assign(stage.querySelector("img"), { src: thumbnail.dataset.picture, alt: thumbnail.dataset.caption });
  stage.querySelector("figcaption").textContent = thumbnail.dataset.caption;
  for (const other of element.querySelectorAll(".thumbnails button")) {
    other.setAttribute("aria-current", other.dataset.picture === thumbnail.dataset.picture);
  }
  stage.scrollIntoView({ block: "nearest" });
}

function step(by) {
  const thumbnails = [...element.querySelectorAll(".thumbnails button")];
  const current = thumbnails.findIndex((thumbnail) => thumbnail.getAttribute("aria-current") === "true");
  if (thumbnails.length) showPicture(thumbnails.at((current + by) % thumbnails.length));
}

function onClick(event) {
  const control = event.target.closest("[data-change], [data-picture], [data-step]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control.dataset.picture) return showPicture(control);
  if (control.dataset.step) return step(Number(control.dataset.step));
  const changes = JSON.parse(control.dataset.change);
  refocus = control.dataset.key;
  if ("q" in changes) scrolls.clear();
  else scrolls.set(shown, { top: window.scrollY, key: refocus });
  change(changes);
}

function onKey(event) {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !event.altKey) step(by);
  if (event.key === "Escape") element.querySelector(".back")?.click();
}

function onHistory() {
  fromHistory = true;
  go(location.search, true);
}

function onDrawn() {
  element.removeAttribute("aria-busy");
  const { address, screen: name } = screen().dataset;
  const url = new URL(location);
  const theme = url.searchParams.get("__theme");
  url.search = address;
  if (theme) url.searchParams.set("__theme", theme);
  if (url.href !== location.href) history[fromHistory ? "replaceState" : "pushState"](null, "", url);

  const find = (key) => key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const left = name !== "home" && scrolls.get(name);
  if (shown && shown !== name) {
    (element.querySelector(".back") || find(left?.key))?.focus({ preventScroll: true });
    window.scrollTo(0, left?.top || 0);
  } else {
    find(refocus)?.focus({ preventScroll: true });
  }
  if (refocus === "solid") setTimeout(() => document.querySelector("#solid")?.scrollIntoView({ behavior: "smooth" }), 300);
  [shown, fromHistory, refocus] = [name, false, null];
}

export function start(host) {
  ({ element, trigger } = host);
  window.roomlensBusy = () => element.setAttribute("aria-busy", "true");
  element.addEventListener("click", onClick);
  element.addEventListener("keydown", onKey);
  window.addEventListener("popstate", onHistory);
  host.watch("value", onDrawn);
  if (screen()) onDrawn(); // the first screen can arrive before this module
}
