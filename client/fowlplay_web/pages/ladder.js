/** The ladder of rivals. `#/ladder/next` goes straight to the duel with the player's next one. */

import { playRung } from "../games/duel/alone.js";
import { portrait } from "../games/duel/art.js";
import { breedPicker } from "../games/duel/setup.js";
import { connection, serverInfo } from "../lib/connection.js";
import { h, once } from "../lib/dom.js";
import { form, page, radios } from "../lib/forms.js";
import { isNamed } from "../lib/profile.js";

/** @import { Rung } from "../messages.js" */

/**
 * @param {AbortSignal} signal
 * @param {string} part
 */
export async function show(signal, part) {
  const [{ rivals, next_rung }, info, unfinished] = await Promise.all([
    connection.ask({ type: "progress" }),
    serverInfo(),
    part === "next" && isNamed() && connection.ask({ type: "games" }),
  ]);
  if (unfinished && !signal.aborted) {
    const begun = unfinished.games.find(({ about }) => about.endsWith(`, rung ${next_rung}, fuse`));
    if (begun) location.replace(`#${begun.room}`);
    else await playRung(next_rung);
    return page(`Rung ${next_rung}`);
  }
  const picker = breedPicker(info, "fuse");
  let chosen = next_rung;
  const list = () =>
    radios(
      "Your rival. A win without hints earns a star.",
      rivals.map((rival) => [rival.rung, rivalLabel(rival)]),
      chosen,
      (rung) => (chosen = rung),
    );
  const onnew = (/** @type {Element} */ element) =>
    element.querySelector(":checked")?.scrollIntoView({ block: "center" });
  const fields = () => [
    h(
      "details",
      { class: "card own-breed" },
      h("summary", {}, `Your breed: ${picker.breed()}`),
      once("breed", () => picker.element),
    ),
    h("div", { class: "ladder", onnew: isNamed() && onnew }, list()),
  ];
  return page(
    "The ladder",
    form("Play", fields, () => playRung(chosen)),
    h(
      "div",
      { class: "line" },
      h("a", { class: "button", href: "#/duel/guide" }, "Learn to play"),
      h("a", { class: "button", href: "#/duel/computer" }, "Free play"),
    ),
  );
}

/** @param {Rung} rival */
function rivalLabel({ rung, name, breed, line, beaten, star }) {
  const [sign, words] = star ? ["★", "beaten, with a star"] : ["✓", "beaten"];
  return [
    once(breed, () => portrait(breed)),
    h("span", {}, h("b", {}, `${rung}. ${name}`), ` · ${breed}`, h("small", {}, line)),
    beaten && h("b", { class: "earned", role: "img", "aria-label": words }, sign),
  ];
}
