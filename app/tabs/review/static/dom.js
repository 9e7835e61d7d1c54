// Finding and building elements.

/** The elements under `root` that its template marks with data-part, by that name. */
export function partsOf(root) {
  return Object.fromEntries([...root.querySelectorAll("[data-part]")].map((node) => [node.dataset.part, node]));
}

/** h("button.rv-chip", {onclick}, ...children). Strings become text nodes, so nothing here is ever parsed as HTML. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-")) node.setAttribute(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

export function button(kind, label, onclick, key) {
  return h(`button.rv-button${kind}`, { type: "button", onclick }, label, key && h("kbd", { "aria-hidden": true }, key));
}

/** `options` are [value, label] pairs. */
export function select(label, options, value, onchange) {
  const choices = options.map(([option, text]) => h("option", { value: option, selected: option === value }, text));
  const menu = h("select", { "aria-label": label, onchange: () => onchange(menu.value) }, choices);
  return h("label.rv-field", {}, h("span", {}, label), menu);
}

export function notice(title, ...children) {
  return h("div.rv-notice", {}, h("h3", {}, title), children);
}

export function figure(value, label) {
  return h("div.rv-figure", {}, h("strong", {}, value), h("span", {}, label));
}

export const plural = (count, noun, nouns = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
