// Shared by the Review tab's views. review.py joins the scripts, and defines API_PATH and VOCABULARY.

/** h("button.rv-chip", {onclick}, ...children). Strings become text nodes, so nothing here is ever parsed as HTML. */
function h(selector, attributes = {}, ...children) {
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

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

function button(kind, label, onclick, key) {
  return h(`button.rv-button${kind}`, { type: "button", onclick }, label, key && h("kbd", { "aria-hidden": true }, key));
}

/** `options` are [value, label] pairs. */
function select(label, options, value, onchange) {
  const choices = options.map(([option, text]) => h("option", { value: option, selected: option === value }, text));
  const menu = h("select", { "aria-label": label, onchange: () => onchange(menu.value) }, choices);
  return h("label.rv-field", {}, h("span", {}, label), menu);
}

function notice(title, ...children) {
  return h("div.rv-notice", {}, h("h3", {}, title), children);
}

function figure(value, label) {
  return h("div.rv-figure", {}, h("strong", {}, value), h("span", {}, label));
}

const plural = (count, noun, nouns = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
const percent = (share) => `${Math.round(share * 100)}%`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const QUESTIONS = Object.fromEntries(VOCABULARY.questions.map((question) => [question.key, question]));
const labelOf = (key, value) => QUESTIONS[key].options.find((option) => option.value === value)?.label ?? "not asked";
const address = (path) => `${(window.gradio_config?.root ?? "").replace(/\/$/, "")}${API_PATH}${path}`;

async function post(path, body = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address(path), request).catch(() => {
    throw new Error("The server did not answer, so this may not have been saved. Try again.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : `The server refused that (${response.status}).`;
  throw Object.assign(new Error(message), { status: response.status });
}

const api = async (path, body) => (await post(path, body)).json();
