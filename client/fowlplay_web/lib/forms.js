/** The parts of which pages and their forms are made. */

import { connection, newKey, Refusal } from "./connection.js";
import { h, live } from "./dom.js";
import { canStore, isNamed, profile, rememberChoice } from "./profile.js";
import { markHosted } from "./sharing.js";

/** @import { Child, View } from "./dom.js" */

const KEEP_THE_TAB = "This browser blocks site data. If you close this tab, you lose your seat.";

let typedName = ""; // for the next form, if they leave this one by a link

/**
 * Returns a page's top bar, with the way home.
 * @param {Child} title
 * @param {Child[]} more
 */
export function bar(title, ...more) {
  const home = h("a", { class: "button", href: "#", "aria-label": "Home" }, "‹");
  return h("header", { class: "bar" }, home, h("h1", { tabindex: -1 }, title), ...more);
}

/**
 * Returns an ordinary page: a bar and a column.
 * @param {string} title
 * @param {Child[]} children
 */
export function page(title, ...children) {
  return h("div", { class: "narrow column" }, bar(title), ...children);
}

/** @type {(one: unknown, other: unknown) => boolean} */
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * Returns the last answer under a legend, or else the usual one, or else the first of `values`.
 * @template T
 * @param {string} legend
 * @param {T[]} values
 * @param {T} [usual]
 */
export function remembered(legend, values, usual) {
  const candidates = /** @type {T[]} */ ([profile().choices?.[legend], usual, values[0]]);
  return /** @type {T} */ (candidates.find((each) => values.some((value) => isSame(value, each))));
}

/**
 * Returns a set of radio buttons, whose answer is remembered under its legend.
 * @template T
 * @param {string} legend
 * @param {[T, Child][]} options each value with its label
 * @param {T} chosen
 * @param {(value: T) => unknown} onChoose
 */
export function radios(legend, options, chosen, onChoose) {
  const labels = options.map(([value, label]) => {
    const onchange = () => {
      rememberChoice(legend, value);
      return onChoose(value);
    };
    const checked = isSame(value, chosen);
    return h("label", {}, h("input", { type: "radio", name: legend, checked, onchange }), label);
  });
  return h("fieldset", { class: "choices" }, h("legend", {}, legend), labels);
}

/**
 * Returns a form that shows its refusals beside its button, and keeps itself up to date. Without
 * an identity, it also asks for a name.
 * @param {string} button
 * @param {Child | View} fields
 * @param {() => unknown} submit
 */
export function form(button, fields, submit) {
  const name = h("input", { required: true, autocomplete: "nickname", enterkeyhint: "go" });
  name.value = typedName;
  name.addEventListener("input", () => (typedName = name.value));
  const nameField = !isNamed() && h("label", { class: "field" }, "Your name", name);
  const warning = !canStore() && h("p", { class: "problem" }, KEEP_THE_TAB);
  let [problem, isBusy] = ["", false];

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    [problem, isBusy] = ["", true];
    try {
      if (!isNamed()) await connection.register(name.value);
      await submit();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = error.message;
      if (!isNamed()) name.focus();
    } finally {
      isBusy = false;
    }
  }

  const onnew = (/** @type {Element} */ alert) => alert.scrollIntoView({ block: "nearest" });
  const asked = () => [nameField, warning, typeof fields === "function" ? fields() : fields];
  const list = live(h("div", { class: "column fields" }), asked);
  return live(h("form", { class: "column", onsubmit }), () => [
    list,
    problem && h("p", { class: "problem", role: "alert", onnew }, problem),
    h("button", { class: "primary", "aria-disabled": isBusy && "true" }, button),
  ]);
}

/** @type {{request: object, key: string} | undefined} the room that is being opened */
let opening;

/**
 * Opens a room, and returns its code. Both halves of a double tap get the same one.
 * @param {import("../messages.js").Create | import("../messages.js").Retry} request
 */
export async function openRoom(request) {
  if (!opening || !isSame(opening.request, request)) opening = { request, key: newKey() };
  try {
    return (await connection.ask({ ...request, key: opening.key })).room;
  } finally {
    opening = undefined;
  }
}

/**
 * Opens a room and goes there. Back then skips the form.
 * @param {string} game
 * @param {{breed?: string} & Record<string, unknown>} answers the breed, and the room's options
 * @param {string} [path] follows the code in the room's address
 */
export async function createRoom(game, { breed, ...options }, path = "") {
  const room = await openRoom({ type: "create", game, options, breed });
  if (options.opponent !== "computer") markHosted(room);
  location.replace(`#${room}${path}`);
}
