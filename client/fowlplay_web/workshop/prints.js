/** What a duel's bots and breeds printed, turn by turn, and why they crashed. */

import { h, once } from "../lib/dom.js";
import { joined, names, narrate } from "../lib/narration.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { DuelState, Fault, Output } from "../messages.js" */
/** @import { Replay } from "../pages/replay.js" */

/**
 * Returns the card that says what went wrong, in the server's words.
 * @param {Fault} fault
 * @param {Child} [way] leads to the line
 */
export function faultCard({ text, file, line, traceback }, way) {
  const place = way || (line && h("b", {}, `${file}, line ${line}`));
  const calls = h("pre", { translate: "no", tabindex: 0 }, traceback);
  return h(
    "div",
    { class: "card fault", role: "alert" },
    place,
    h("p", {}, text),
    traceback && h("details", {}, h("summary", {}, "Python's own words"), calls),
  );
}

/**
 * Returns the view of the list, which follows the replay. A row leads to what its code was shown.
 * @param {Output[]} outputs
 * @param {Replay} replay
 * @param {(fault: Fault) => Child} [showFault]
 */
export function prints(outputs, { room, recording: { frames }, goTo }, showFault = faultCard) {
  const isMixed = outputs.some(({ seat }) => seat !== outputs[0].seat);

  /** @param {Output} output */
  function row({ ply, seat, text, fault }) {
    const next = frames.find(({ state }) => "ply" in state && state.ply === ply + 1);
    const then = next?.events.map((event) => narrate(event, next.state)) ?? [];
    const onclick = () => goTo(frames.findIndex(({ state }) => "ply" in state && state.ply >= ply));
    return h(
      "li",
      { "data-ply": ply },
      h(
        "button",
        { onclick },
        joined(`Turn ${ply + 1}`, isMixed && `· ${names(room.state)[seat]}`),
      ),
      text && h("pre", { translate: "no" }, text),
      fault ? showFault(fault) : h("p", { class: "soft" }, joined(...then)),
    );
  }

  /** @param {Element} cue is new whenever the replay has come to another row */
  function follow({ parentElement: box }) {
    const rows = [...(box?.querySelectorAll("li") ?? [])];
    const ply = String(shownPly());
    for (const each of rows) each.classList.toggle("now", each.dataset.ply === ply);
    box?.scrollTo(0, rows.slice(1).find(({ dataset }) => dataset.ply === ply)?.offsetTop ?? 0);
  }

  const shownPly = () => outputs.filter(({ ply }) => ply <= room.state.ply).at(-1)?.ply;

  const opening = /** @type {DuelState | undefined} */ (frames[0]?.state)?.ply;
  const start = opening ? `The first ${opening} turns were random, so that each duel differs.` : "";

  // A long duel has hundreds of rows, so they are not made again at every step.
  return () =>
    h(
      "div",
      { class: "prints", role: "group", "aria-label": "What was printed", tabindex: 0 },
      start && h("p", {}, start),
      once(outputs, () => h("ol", {}, outputs.map(row)), frames.length),
      h("span", { key: `${shownPly()} ${frames.length}`, onnew: follow }),
    );
}
