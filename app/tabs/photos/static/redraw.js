// Brings a part of the page up to date, touching only what changed, so that focus and open details survive.

const sources = new WeakMap(); // element: the HTML that it was made from

/** `html` is a list of elements with a data-key each. Returns those that are new. */
export function redraw(parent, html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  const old = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const fresh = [];
  const children = [...template.content.children].map((child) => {
    const earlier = old.get(child.dataset.key);
    if (sources.get(earlier) === child.outerHTML) return earlier;
    sources.set(child, child.outerHTML);
    if (earlier?.open) child.open = true;
    fresh.push(child);
    return child;
  });
  const wanted = new Set(children);
  for (const child of old.values()) if (!wanted.has(child)) child.remove();
  children.forEach((child, index) => parent.children[index] === child || parent.insertBefore(child, parent.children[index]));
  if (focused && focused !== document.activeElement) refocus(focused, children);
  return fresh;
}

/** On the same control of the element that has replaced the one in focus, or else on that element. */
function refocus(lost, children) {
  const home = children.find((child) => child.dataset.key === lost.closest("[data-key]").dataset.key);
  const name = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const twin = [...(home?.querySelectorAll("button:enabled, summary") ?? [])].find((each) => name(each) === name(lost));
  (twin ?? home)?.focus({ preventScroll: true });
}
