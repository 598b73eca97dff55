/** What follows a duel: its rating, the rematch, the review and the replay. */

import { connection, serverInfo } from "../../lib/connection.js";
import { attempt, dialog, h, onKeys } from "../../lib/dom.js";
import { form } from "../../lib/forms.js";
import { joined, names, sentence } from "../../lib/narration.js";
import { review } from "./coach.js";
import { breedPicker } from "./setup.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { DuelState } from "../../messages.js" */

const LATE_PRESS_MS = 600; // these buttons take the pad's place, under a thumb that is still playing

/**
 * Returns a sentence on where the rematch stands, if there is anything to say.
 * @param {Room<DuelState>} room
 */
function rematchNews({ state, seat, rematch, presence }) {
  if (state.tournament) return "";
  const rival = seat === null ? null : names(state)[1 - seat];
  const rival_left = rival && presence.away.some((away) => away.seat !== seat);
  const by = rematch?.offered_by ?? null;
  if (by !== null && by === seat && !rematch?.started)
    return sentence("rematch.waiting", null, { rival, rival_left });
  return sentence("rematch", null, {
    started: rematch?.started,
    offerer: by !== null && names(state)[by],
    withdrawn: rematch && by === null,
    rival,
    rival_left,
  });
}

/**
 * Returns a sentence on the player's new rating, if the duel counted.
 * @param {Room<DuelState>} room
 */
async function newRating({ code, state }) {
  const { games, ratings } = await connection.ask({ type: "record" });
  const change = games.find(({ room }) => room === code)?.rating_change ?? null;
  const now = ratings.find(({ rules }) => rules === state.rules);
  if (change === null || !now) return "";
  return `${sentence("rating", null, { ...now, change: change < 0 ? change : `+${change}` })}.`;
}

/**
 * Returns the view of a finished duel's buttons, and a function that gives the news to go with them.
 * @param {Room<DuelState>} room
 * @param {import("../index.js").ViewOptions} options
 * @param {import("./alone.js").Alone} [alone]
 */
export function ending(room, { path, signal }, alone) {
  const isFromWorkshop = path === "workshop";
  const own = () => (room.state.phase === "over" && room.seat !== null ? alone?.ending() : null);
  let [rating, wasOver, endedAt] = ["", false, Number.NEGATIVE_INFINITY];
  const followsRematch = !room.rematch?.started; // not from an old duel
  const { tournament } = room.state;
  const myOffer = () => {
    const { rematch, seat } = room;
    return seat !== null && rematch?.offered_by === seat && !rematch.started && rematch.next;
  };
  const canOffer = () => room.may("rematch") && !room.rematch?.started && !myOffer();

  /** @param {string} [breed] */
  async function offer(breed) {
    const next = await connection.ask({ type: "rematch", room: room.code, breed });
    if (next.state.phase !== "waiting" && !signal.aborted) location.replace(`#${next.room}`);
  }

  const withdraw = () => connection.ask({ type: "leave", room: myOffer() || "" });

  function playOn() {
    const { run } = own() ?? {};
    if (run) return run();
    if (tournament && room.state.phase === "over") location.replace(`#${tournament}`);
    else if (isFromWorkshop && room.state.phase === "over") location.replace("#/workshop");
    else if (room.rematch?.started) location.hash = room.rematch.next;
    else if (canOffer()) return offer();
  }

  async function changeBreed() {
    if (!canOffer() || alone) return;
    const picker = breedPicker(await serverInfo(), room.state.rules);
    const submit = () => offer(picker.breed()).then(() => box.close());
    const box = dialog("Your breed for the rematch", form("Rematch", [picker.element], submit));
  }

  const hasReview = () => room.state.phase === "over" && room.state.ply > 0 && !room.state.puzzle;
  const openReview = () => hasReview() && review(room);

  /** @param {Event} event */
  function ignoreIfLate(event) {
    if (event.timeStamp - endedAt > LATE_PRESS_MS) return;
    event.preventDefault();
    event.stopPropagation();
  }

  function buttons() {
    const { state, rematch, code } = room;
    if (state.phase !== "over") return null;
    const isOffered = typeof rematch?.offered_by === "number";
    const usual = rematch?.started ? "Next duel" : isOffered ? "Accept rematch" : "Rematch";
    const { label: next = usual, more } = own() ?? {};
    const again = h(
      "button",
      { class: "primary", onclick: playOn },
      tournament ? "Back to the tournament" : isFromWorkshop ? "Back to the workshop" : next,
    );
    const replay = h("a", { class: "button", href: `#${code}/replay` }, "Replay");
    const climb = path === "guide" && h("a", { class: "button", href: "#/ladder" }, "The ladder");
    const onnew = (/** @type {Element} */ element) =>
      element.addEventListener("click", ignoreIfLate, { capture: true });
    return h(
      "div",
      { class: "ending", onnew },
      h(
        "div",
        { class: "row" },
        (tournament || isFromWorkshop || more || canOffer() || rematch?.started) && again,
        myOffer() && h("button", { onclick: withdraw }, "Withdraw the offer"),
        more ?? (canOffer() && h("button", { onclick: changeBreed }, "Change breed")),
      ),
      hasReview()
        ? h("div", { class: "row" }, h("button", { onclick: openReview }, "Review"), replay, climb)
        : !(tournament || alone) && h("a", { class: "button", href: "#" }, "Play something else"),
    );
  }

  onKeys({ enter: playOn, b: changeBreed, v: openReview }, signal);

  room.onChange((events) => {
    const { state, rematch, seat } = room;
    if (followsRematch && rematch?.started && !signal.aborted) location.replace(`#${rematch.next}`);
    if (state.phase !== "over" || wasOver) return;
    wasOver = true;
    if (events.some((event) => "seat" in event)) endedAt = performance.now();
    if (!state.rated || seat === null) return;
    attempt(async () => {
      rating = await newRating(room);
    });
  });
  return { buttons, news: () => own()?.news ?? joined(rating, rematchNews(room)) };
}
