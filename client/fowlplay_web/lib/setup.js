/** Shows the forms that set a game up, which the protocol package's `forms.py` describes. */

import forms from "../forms.js";
import { h } from "./dom.js";
import { form, isSame, page, radios, remembered } from "./forms.js";
import { capitalised } from "./narration.js";

/** @import { Field } from "../forms.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {Record<string, any>} Answers by the name of the field */

/**
 * How one kind of field is asked. `first` gives the answer with which it starts.
 * @typedef {object} Kind
 * @property {(field: Field) => unknown} first
 * @property {(field: Field, answers: Answers) => Child} draw
 */

/** @type {Record<string, Kind>} */
const KINDS = {
  choice: {
    first: ({ label, choices = [], default: usual = null }) =>
      remembered(
        label,
        choices.map(([value]) => value),
        usual,
      ),
    draw: ({ name, label, choices = [] }, answers) =>
      radios(
        label,
        choices.map(([value, text, about]) => [
          value,
          [capitalised(text), about && h("small", {}, about)],
        ]),
        answers[name],
        (value) => (answers[name] = value),
      ),
  },
  number: {
    first: (field) => field.default,
    draw({ name, label, bounds, default: usual }, answers) {
      const [min, max] = bounds ?? [];
      const oninput = (/** @type {any} */ { target }) => (answers[name] = target.valueAsNumber);
      const input = h("input", {
        type: "number",
        value: String(usual),
        min,
        max,
        required: true,
        oninput,
      });
      return h("label", { class: "field" }, label, input);
    },
  },
};

/**
 * Returns the page for a form.
 * @param {string} name
 * @param {(options: Answers) => unknown} submit gets the room's options, and the breed if it applies
 * @param {Record<string, Kind>} [ownKinds] those that only this game can draw
 * @param {Child} [below]
 */
export function setupPage(name, submit, ownKinds = {}, below = null) {
  const { title, button, fixed, note } = forms[name];
  const fields = forms[name].fields.filter(
    ({ name, kind }) => kind !== "folder" && name !== "internet",
  );
  const kindOf = (/** @type {Field} */ { kind = "choice" }) => ownKinds[kind] ?? KINDS[kind];
  const answers = Object.fromEntries(fields.map((each) => [each.name, kindOf(each).first(each)]));

  /** @type {(field: Field) => boolean} a hidden field hides those that need it */
  const applies = ({ unless, only }) =>
    (!only || isSame(answers[only[0]], only[1])) &&
    (!unless ||
      fields.some(
        (by) => by.name === unless[0] && applies(by) && !isSame(answers[by.name], unless[1]),
      ));

  function options() {
    const kept = Object.fromEntries(
      fields.filter(applies).map(({ name }) => [name, answers[name]]),
    );
    for (const { name, each } of fields) {
      if (!each || !(name in kept)) continue;
      kept[name] = Array(kept[name]).fill(kept[each]);
      delete kept[each];
    }
    return { ...fixed, ...kept };
  }

  const view = () => [
    fields.map((field) => applies(field) && kindOf(field).draw(field, answers)),
    note && h("p", { class: "soft note" }, note),
  ];
  return page(
    title,
    form(button, view, () => submit(options())),
    below,
  );
}
