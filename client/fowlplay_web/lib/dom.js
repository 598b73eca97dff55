/**
 * Builds elements, and keeps the page in step with the state. Text is never parsed.
 *
 * A view is a function that returns fresh elements from the state. It is called again after every
 * listener, `attempt` and change of a room, and `patch` copies the differences to the page.
 * So a listener only changes the state. It finds its element in the event, since the one that the
 * view made may never reach the page.
 */

import "./aim.js";

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {{[at: number]: Child, length: number}} Children an array, which JSDoc cannot nest in itself */
/** @typedef {() => Child} View */
/** @typedef {View | HTMLElement} Page an element, if it never changes */

/**
 * A function, such as `onclick`, is a listener, and an attribute that is false or null is left out.
 * Two are special: `key` tells a list's items apart, and `onnew` is called with the element once
 * it is on the page.
 * @typedef {Record<string, string | number | boolean | null | undefined | object | ((event: any) => unknown)>} Attributes
 */

/** @type {WeakMap<object, Record<string, any>>} the attributes that each element was last given */
const given = new WeakMap();
/** @type {WeakMap<Node, unknown>} each node's key, or else its place among its parent's arguments */
const keys = new WeakMap();
/** @type {WeakMap<Element, View>} */
const views = new WeakMap();
/** @type {WeakMap<Node, unknown>} what each element of `once` was last made from */
const versions = new WeakMap();
let isRedrawDue = false;
/** @type {RegExp | undefined} finds a name or a code, and the character before it */
let verbatim;

/**
 * Has these names and codes marked wherever they stand in a text, so that a browser that
 * translates the page leaves them as they are.
 * @param {string[]} words
 */
export function keepAsWritten(words) {
  const longestFirst = [...words].sort((a, b) => b.length - a.length);
  const any = longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  verbatim = new RegExp(`(^|[^\\p{L}\\p{N}])(${any})(?![\\p{L}\\p{N}])`, "u");
}

/**
 * Returns a text with its names marked. It stays one node, so that a layout treats it as before.
 * @param {Child} child
 * @returns {Child}
 */
function marked(child) {
  if (Array.isArray(child)) return child.map(marked);
  if (typeof child !== "string" || !verbatim?.test(child)) return child;
  const parts = child.split(verbatim);
  const nodes = parts.map((part, at) => (at % 3 < 2 ? part : h("data", { translate: "no" }, part)));
  return fill(h("data"), nodes);
}

/**
 * Returns a new element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  if (tag === "bdi") element.translate = false; // it holds a name
  const isPlain = !element.translate || tag === "option" || tag === "textarea";
  return fill(element, ...(isPlain ? children : children.map(marked)));
}

/**
 * Like `h`, for SVG.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(element, attributes), ...children);
}

/**
 * Gives an element these attributes, and leaves alone those that it was given last time. What the
 * player has typed, ticked or unfolded therefore stays until the view asks for something else.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  const before = given.get(element);
  given.set(element, { ...before, ...attributes });
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "key" || value === before?.[name]) continue;
    const text = value === true ? "" : (value ?? false) !== false && String(value);
    if (typeof value === "function") element.addEventListener(name.slice(2), callListener);
    else if (name === "style")
      element.style.cssText = text || ""; // the CSP forbids the attribute
    else if (text === false) element.removeAttribute(name);
    else element.setAttribute(name, text);
    if (!before) continue;
    // Once the player has changed a control, it no longer follows these attributes.
    if (name === "checked" || name === "selected") Reflect.set(element, name, text !== false);
    if (name === "value" && Reflect.get(element, name) !== text)
      Reflect.set(element, name, text || "");
  }
  return element;
}

/** @param {Event} event */
function callListener(event) {
  const listener = given.get(event.currentTarget ?? {})?.[`on${event.type}`];
  if (listener) attempt(() => listener(event));
}

/**
 * Returns the children as nodes with keys. One that is false or null is left out, but it keeps its
 * place, so that those after it are not mistaken for it.
 * @param {Child} child
 * @returns {Node[]}
 */
function nodesOf(child, place = "\n") {
  if (Array.isArray(child)) return child.flatMap((each, at) => nodesOf(each, `${place}.${at}`));
  if (!child && child !== 0) return [];
  const node = child instanceof Node ? child : new Text(String(child));
  keys.set(node, given.get(node)?.key ?? place);
  return [node];
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  if (children.length || element.firstChild) element.replaceChildren(...nodesOf(children));
  return element;
}

/**
 * Stands in a view for an element that is made when its key first appears, and then left alone:
 * a costly drawing, or a part that is `live` by itself.
 * @param {unknown} key
 * @param {() => Element} make
 * @param {unknown} [version] has it made again, and patched, whenever this has changed
 */
export function once(key, make, version) {
  const standIn = document.createElement("template");
  given.set(standIn, { key, make, version });
  return standIn;
}

/**
 * Makes a parent's children like the wanted ones. A node with the same key and tag stays and is
 * brought up to date, and so keeps its focus, caret, scroll position and animations.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
function patch(parent, wanted) {
  const present = childrenOf(parent);
  const byKey = new Map(present.map((node) => [keys.get(node), node]));
  const nodes = wanted.map((fresh) => {
    const old = fresh.parentNode === parent ? fresh : byKey.get(keys.get(fresh));
    byKey.delete(keys.get(fresh));
    const isAlike = old?.nodeName === fresh.nodeName || given.get(fresh)?.make;
    return old && isAlike ? update(old, fresh) : complete(fresh);
  });
  const kept = new Set(nodes);
  for (const node of present) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    // A move would take the focus away, so the others move around the node that has it.
    const stays = node === next || node.contains(document.activeElement);
    if (stays) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  const { make, version } = given.get(fresh) ?? {};
  if (old === fresh || (make && version === versions.get(old))) return old;
  if (make) {
    versions.set(old, version);
    update(old, make());
  } else if (old instanceof HTMLElement || old instanceof SVGElement) {
    const dropped = Object.keys(given.get(old) ?? {}).map((name) => [name, undefined]);
    patch(old, childrenOf(fresh));
    set(old, { ...Object.fromEntries(dropped), ...given.get(fresh) });
  } else if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  return old;
}

/**
 * Readies a node for the page: makes what `once` has put off, and has each `onnew` called.
 * @param {Node} node
 * @returns {Node}
 */
function complete(node) {
  const { make, version, onnew, key } = given.get(node) ?? {};
  if (make) {
    const made = complete(make());
    keys.set(made, key);
    versions.set(made, version);
    node.parentNode?.replaceChild(made, node);
    return made;
  }
  if (onnew) queueMicrotask(() => onnew(node));
  if (!views.has(/** @type {Element} */ (node))) childrenOf(node).forEach(complete);
  return node;
}

/**
 * Returns a node's children, several times as fast as a copy of `childNodes`.
 * @param {Node} parent
 */
function childrenOf(parent) {
  const children = [];
  for (let node = parent.firstChild; node; node = node.nextSibling) children.push(node);
  return children;
}

/**
 * Fills an element from a view, now and at every redraw for as long as it is on the page.
 * @template {Element} E
 * @param {E} element
 * @param {View} view
 */
export function live(element, view) {
  views.set(element, view);
  element.setAttribute("data-live", "");
  patch(element, nodesOf(view()));
  return element;
}

/** Brings the page up to date with the state, as soon as the running code has finished. */
export function redraw() {
  if (isRedrawDue) return;
  isRedrawDue = true;
  queueMicrotask(() => {
    isRedrawDue = false;
    for (const element of document.querySelectorAll("[data-live]"))
      if (element.isConnected) patch(element, nodesOf(views.get(element)?.()));
  });
}

/** Builds the page at this address again. */
export function reroute() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Runs what the player asked for, and tells them if it is refused. It redraws when the work has
 * begun, and when it has ended.
 * @param {() => unknown} work
 * @param {(message: string) => unknown} [explain]
 */
export async function attempt(work, explain = toast) {
  try {
    redraw();
    await work();
  } catch (error) {
    if (!(error instanceof Error) || error.name !== "Refusal") throw error;
    explain(error.message);
  } finally {
    redraw();
  }
}

let toastTimer = 0;

/**
 * Shows a sentence for a few seconds.
 * @param {string} text
 */
export function toast(text) {
  fill(byId("toast"), marked(text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), 4000);
}

/**
 * Has a screen reader say it. Each is a new element, so that a repeat is read again.
 * @param {string} text
 */
export function announce(text) {
  const log = byId("announcements");
  if (text) log.append(h("p", {}, text));
  if (log.childElementCount > 20) log.firstElementChild?.remove();
}

/** Drops what has been announced, which a screen reader could otherwise go back over. */
export function forgetAnnouncements() {
  fill(byId("announcements"));
}

/**
 * Opens a dialog, which is removed when it closes or the page changes.
 * @param {string} title
 * @param {(Child | View)[]} children
 */
export function dialog(title, ...children) {
  const close = h("button", { "aria-label": "Close", onclick: () => element.close() }, "×");
  const bar = h("div", { class: "bar" }, h("h1", {}, title), close);
  const attributes = { "aria-label": title, onclose: () => element.remove() };
  const view = () => [bar, children.map((each) => (typeof each === "function" ? each() : each))];
  /** @type {HTMLDialogElement} */
  const element = h("dialog", attributes, live(h("div", { class: "column" }), view));
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * Asks before something that cannot be undone. The safe answer has the focus.
 * @param {string} question
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function confirm(question, yes) {
  const element = dialog(
    yes,
    h("p", {}, question),
    h(
      "div",
      { class: "row" },
      h("button", { class: "primary", onclick: () => element.close("yes") }, yes),
      h("button", { autofocus: true, onclick: () => element.close() }, "Not now"),
    ),
  );
  return new Promise((resolve) => {
    element.addEventListener("close", () => resolve(element.returnValue === "yes"));
  });
}

/**
 * Returns a key's lower-case name. Where it has no Latin letter or digit, as with Cyrillic, an input
 * method or AZERTY's top row, its place decides. So it does for AZERTY's Z and Q, which are W and A.
 * @param {KeyboardEvent} event
 */
function keyOf({ key = "", code = "" }) {
  const name = key.toLowerCase();
  const place = code
    .replace(/^(Key|Digit)/, "")
    .replace("Space", " ")
    .toLowerCase();
  const isForeign = /^(process|dead|unidentified)$|[^ -~]/.test(name);
  const isDigit = code.startsWith("Digit") && name !== "?";
  return isForeign || isDigit || ["zw", "qa"].includes(name + place) ? place : name;
}

/**
 * Calls the function for a key, by its lower-case name, unless the player is typing or in a dialog.
 * @param {Record<string, (event: KeyboardEvent) => unknown>} keys
 * @param {AbortSignal} signal
 */
export function onKeys(keys, signal) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const key = keyOf(event);
    const target = /** @type {Element} */ (event.target);
    const pressesButton = (key === " " || key === "enter") && target.matches("button, a");
    const isTaken = pressesButton || target.closest("input, select, textarea, dialog");
    if (Object.hasOwn(keys, key) && !(isTaken || event.ctrlKey || event.metaKey || event.altKey)) {
      event.preventDefault();
      attempt(() => keys[key](event));
    }
  }
  document.addEventListener("keydown", press, { signal });
}

/**
 * Animates an element, unless the player prefers no motion. Nothing should wait for it.
 * @param {Element} element
 * @param {Keyframe[]} frames
 * @param {KeyframeAnimationOptions} options
 */
export function animate(element, frames, options) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  return element.animate(frames, still ? { duration: 0 } : options);
}
