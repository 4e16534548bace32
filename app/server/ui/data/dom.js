// Builds elements. Strings become text nodes, and nothing here or elsewhere parses HTML.

export const $ = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

/** Holds any number of nodes, which a call's arguments do not. */
export function fragment(nodes) {
  const all = document.createDocumentFragment();
  for (const node of nodes) all.append(node);
  return all;
}

/** Replace only the children that have changed. The focus returns to the control that has the same `data-key`. */
export function redraw(container, nodes) {
  const focused = container.contains(document.activeElement) && document.activeElement;
  const old = [...container.children];
  for (const [index, node] of nodes.entries()) {
    if (!old[index]) container.append(node);
    else if (!old[index].isEqualNode(node)) old[index].replaceWith(node);
  }
  for (const node of old.slice(nodes.length)) node.remove();
  if (!focused || focused.isConnected) return;
  const twin = [...container.querySelectorAll("[data-key]")].find((it) => it.dataset.key === focused.dataset.key);
  (twin ?? container).focus({ preventScroll: true });
}

export function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

/** The item that an arrow key leads to from `current`, if any. */
export function stepped(items, current, key) {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
  const at = items.indexOf(current);
  return step && items.at(at < 0 ? Math.min(step, 0) : (at + step) % items.length);
}

/** The modules tell each other of changes, such as a new `language` or `session`, by events. */
const events = new EventTarget();
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

/** `names` are separated by spaces. */
export function on(names, act) {
  for (const name of names.split(" ")) events.addEventListener(name, (event) => act(event.detail));
}
