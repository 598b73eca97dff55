/** The parts of which pages and their forms are made. */

import { connection, newKey, Refusal } from "./connection.js";
import { fill, h } from "./dom.js";
import { profile, rememberChoice } from "./profile.js";
import { markHosted } from "./sharing.js";

/** @import { Child } from "./dom.js" */

/**
 * Returns a page's top bar, with the way home.
 * @param {Child} title
 * @param {(Child | Child[])[]} more
 */
export function bar(title, ...more) {
  const home = h("a", { class: "button", href: "#", "aria-label": "Home" }, "‹");
  return h("header", { class: "bar" }, home, h("h1", { tabindex: -1 }, title), ...more);
}

/**
 * Returns an ordinary page: a bar and a column.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function page(title, ...children) {
  return h("div", { class: "narrow column" }, bar(title), ...children);
}

/**
 * Returns a set of radio buttons that remembers its answer.
 * @template T
 * @param {string} legend also the name under which it is remembered
 * @param {[T, Child | Child[]][]} options each value with its label, the default first
 * @param {(value: T) => void} [onChoose] is called now, and for each change
 * @param {T} [usual] the default, if it is not the first
 */
export function choices(legend, options, onChoose = () => {}, usual = undefined) {
  const last = JSON.stringify({ [legend]: usual, ...profile().choices }[legend]);
  const [first] = options.find(([value]) => JSON.stringify(value) === last) ?? options[0];
  const labels = options.map(([value, label]) => {
    const onchange = () => {
      field.value = value;
      rememberChoice(legend, value);
      onChoose(value);
    };
    const radio = h("input", { type: "radio", name: legend, checked: value === first, onchange });
    return h("label", {}, radio, label);
  });
  const element = h("fieldset", { class: "choices" }, h("legend", {}, legend), labels);
  const field = { element, value: first };
  onChoose(first);
  return field;
}

/**
 * Returns a form that shows its refusals. Without an identity, it also asks for a name.
 * @param {string} button
 * @param {(Child | Child[])[]} fields
 * @param {() => Promise<unknown> | unknown} submit
 */
export function form(button, fields, submit) {
  const name = h("input", { required: true, autocomplete: "nickname", enterkeyhint: "go" });
  const nameField = !profile().identity && h("label", { class: "field" }, "Your name", name);
  const problem = h("p", { class: "problem", role: "alert" });
  const go = h("button", { class: "primary" }, button);

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (go.ariaDisabled) return;
    go.ariaDisabled = "true";
    try {
      if (!profile().identity) await connection.register(name.value);
      await submit();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(problem, error.message);
    } finally {
      go.ariaDisabled = null;
    }
  }

  return h("form", { class: "column", onsubmit }, nameField, ...fields, problem, go);
}

/**
 * Opens a room and goes there. Back then skips the form.
 * @param {string} game
 * @param {Record<string, unknown>} options
 * @param {{breed?: string, path?: string}} [more] `path` follows the code in the room's address
 */
export async function createRoom(game, options, { breed, path = "" } = {}) {
  const { room } = await connection.ask({ type: "create", game, options, breed, key: newKey() });
  if (options.opponent !== "computer") markHosted(room);
  location.replace(`#${room}${path}`);
  return room;
}
