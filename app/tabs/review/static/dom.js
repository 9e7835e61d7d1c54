// Finding elements, and listening to them.

export const all = (root, selector) => [...root.querySelectorAll(selector)];

/** The elements under `root` that its template marks with data-part, by that name. */
export const partsOf = (root) => Object.fromEntries(all(root, "[data-part]").map((node) => [node.dataset.part, node]));

/** Calls `handle(element, event)` for whatever matches `selector` under `root`, now or later. */
export function on(root, type, selector, handle) {
  root.addEventListener(type, (event) => {
    const element = event.target.closest(selector);
    if (element) handle(element, event);
  });
}

export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle(Object.fromEntries(new FormData(form)));
  });
}

export const isEnter = (event) => event.key === "Enter" && !event.isComposing;
