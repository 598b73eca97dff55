/** Builds elements, and talks to the player. Text is always set as text, and never parsed. */

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Returns a new element. An attribute whose value is a function, such as `onclick`, is a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * Like `h`, for SVG.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(element, attributes), ...children);
}

/**
 * Sets attributes, and removes those that are false or null.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), (event) => attempt(() => value(event)));
    } else if (value === false || value === null || value === undefined) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  return element;
}

/**
 * Replaces an element's children, leaving out those that are false or null.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const kept = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...kept.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/**
 * Like `fill`, for what is redrawn while it is in use. Children that have not changed stay, so a
 * tap on one is not lost, and the focus stays with the control of the same name.
 * @param {Element} element
 * @param {(Element | false)[]} children
 */
export function refill(element, children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  const [old, kept] = [[...element.children], children.filter((child) => child !== false)];
  for (const [at, child] of kept.entries()) {
    if (!old[at]) element.append(child);
    else if (!old[at].isEqualNode(child)) old[at].replaceWith(child);
  }
  for (const child of old.slice(kept.length)) child.remove();
  if (!focused || focused.isConnected) return;
  const name = (/** @type {Element} */ control) =>
    control.getAttribute("href") ?? control.ariaLabel ?? control.textContent;
  const controls = /** @type {HTMLElement[]} */ ([...element.querySelectorAll("a, button")]);
  controls.find((control) => name(control) === name(focused))?.focus({ preventScroll: true });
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
 * Adds a style sheet, and resolves once it applies.
 * @param {string} path
 * @param {string} moduleUrl the caller's `import.meta.url`
 */
export function loadStyle(path, moduleUrl) {
  const href = new URL(path, moduleUrl).href;
  return new Promise((onload, onerror) => {
    document.head.append(h("link", { rel: "stylesheet", href, onload, onerror }));
  });
}

/**
 * Runs what the player asked for, and tells them if it is refused.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Error) || error.name !== "Refusal") throw error;
    toast(error.message);
  }
}

let toastTimer = 0;

/**
 * Shows a sentence for a few seconds.
 * @param {string} text
 */
export function toast(text) {
  fill(byId("toast"), text);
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
 * @param {(Child | Child[])[]} children
 */
export function dialog(title, ...children) {
  const close = h("button", { "aria-label": "Close", onclick: () => element.close() }, "×");
  const bar = h("div", { class: "bar" }, h("h1", {}, title), close);
  const attributes = { "aria-label": title, onclose: () => element.remove() };
  /** @type {HTMLDialogElement} */
  const element = h("dialog", attributes, h("div", { class: "column" }, bar, ...children));
  byId("page").append(element);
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
 * Calls the function for a key, by its lower-case name, unless the player is typing or in a dialog.
 * @param {Record<string, (event: KeyboardEvent) => unknown>} keys
 * @param {AbortSignal} signal
 */
export function onKeys(keys, signal) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const key = event.key?.toLowerCase();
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
