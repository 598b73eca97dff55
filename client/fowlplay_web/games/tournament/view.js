/** A tournament for its host, an entrant or a spectator, and its replay. */

import { dialog, fill, h, refill } from "../../lib/dom.js";
import { describePairing, sentence } from "../../lib/narration.js";
import { downloadRow } from "../../parts/downloads.js";
import { addPlayersButton, isHost, pauseAndFinish, startButton } from "../../parts/hosted.js";
import { invitePanel } from "../../parts/invite.js";
import { joined } from "../duel/words.js";
import { goToOwnDuel } from "./escort.js";
import { entrantName, pairingLine, podium, stageLine, standingsTable } from "./parts.js";
import { showScorecard } from "./scorecard.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { Entrant, Pairing, TournamentState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */

/**
 * @param {Room<TournamentState>} room
 * @param {ViewOptions} options
 */
export function view(room, options) {
  const { mode, signal } = options;
  const isLive = mode === "live";
  if (isLive) {
    goToOwnDuel(room, signal);
    addPlayersButton(room, options);
  }
  return h(
    "div",
    { class: "tournament", tabindex: 0, role: "group", "aria-label": "The tournament" },
    h(
      "div",
      { class: "column" },
      stageLine(room, isLive ? signal : undefined),
      podium(room),
      isLive && [ownCard(room), ...controls(room, signal)],
      boards(room),
    ),
    h("div", { class: "column" }, standings(room, isLive), isLive && extras(room)),
  );
}

/** @param {Room<TournamentState>} room */
function ownEntry({ state, seat }) {
  return state.standings.find(({ name }) => seat !== null && name === state.members[seat]);
}

/**
 * Returns the card that tells an entrant where they stand, and lets them sit out.
 * @param {Room<TournamentState>} room
 */
function ownCard(room) {
  const words = h("p");
  const onclick = () => room.act({ kind: "sit_out", on: !ownEntry(room)?.sits_out });
  const button = h("button", { onclick });
  const element = h("div", { class: "card own-card" }, words, button);
  room.onChange(() => {
    const own = ownEntry(room);
    element.hidden = !own || Boolean(room.state.called_off);
    if (!own) return;
    fill(words, ownNews(room, own));
    fill(button, own.sits_out ? "Come back" : "Sit out").classList.toggle("primary", own.sits_out);
    button.hidden = !room.may("sit_out");
  });
  return element;
}

/**
 * @param {Room<TournamentState>} room
 * @param {Entrant} own
 */
function ownNews({ state, seat }, { name, sits_out }) {
  const { phase, pairings, round, rounds } = state;
  if (phase === "waiting") return "You are in. Stay on this page: it takes you to each duel.";
  const standing = sentence("place", state, { viewer: seat });
  if (phase === "over") return standing;
  const pairing = pairings.find(({ players }) => players.includes(name));
  const next = round < rounds && "Your next duel opens by itself.";
  const outlook = sits_out ? sentence("tournament.sits_out") : next;
  return joined(pairing?.result && describePairing(pairing), standing, outlook);
}

/**
 * Returns the host's buttons, and the invitation.
 * @param {Room<TournamentState>} room
 * @param {AbortSignal} signal
 */
function controls(room, signal) {
  const invite = room.state.phase === "waiting" ? invitePanel(room) : h("div");
  const enter = h("a", { class: "button primary", href: `#${room.code}` }, "Enter the tournament");
  const onclick = () => dialog("Invite", invitePanel(room));
  const late = h("button", { onclick }, "Invite");
  const screen = { class: "button", href: `#${room.code}/screen`, target: "_blank" };
  const links = h("div", { class: "line" }, late, h("a", screen, "Big screen"));
  room.onChange(() => {
    const { phase, takes_entrants, entry } = room.state;
    late.hidden = !takes_entrants || entry === "closed";
    enter.hidden = late.hidden || room.seat !== null || location.hash === enter.hash;
    invite.hidden = late.hidden || phase !== "waiting";
    links.hidden = phase === "waiting" || !isHost(room);
  });
  return [enter, invite, startButton(room, signal), pauseAndFinish(room), links];
}

/** @param {Room<TournamentState>} room */
function boards(room) {
  const [heading, list] = [h("h2"), h("ul", { class: "list boards" })];
  const element = h("section", {}, heading, list);

  /** @param {Pairing} pairing */
  function row(pairing) {
    const verb = pairing.result ? "See" : "Watch";
    const link = {
      class: "button",
      href: `#${pairing.room}/watch`,
      "aria-label": `${verb}: ${describePairing(pairing)}`,
    };
    return h("li", {}, pairingLine(room.state, pairing), pairing.room && h("a", link, verb));
  }

  room.onChange(() => {
    const { pairings, round } = room.state;
    element.hidden = !pairings.length;
    fill(heading, `Duels of round ${round}`);
    refill(list, pairings.map(row));
  });
  return element;
}

/**
 * @param {Room<TournamentState>} room
 * @param {boolean} isLive
 */
function standings(room, isLive) {
  const element = h("section");

  /** @param {Entrant} entrant */
  function label({ name }) {
    const shown = entrantName(room.state, name);
    const onclick = () => showScorecard(room.code, name);
    return isLive && room.state.round ? h("button", { onclick }, shown) : shown;
  }

  room.onChange(() => {
    const { round, standings } = room.state;
    element.className = round ? "" : "unplayed";
    refill(element, [
      h("h2", {}, round ? "Standings" : `${standings.length} entered`),
      isLive &&
        round > 0 &&
        h("p", { class: "soft note" }, "Pick a name to follow its tie-breaks."),
      standings.length > 0 && standingsTable(room.state, label, ownEntry(room)?.name),
    ]);
  });
  return element;
}

/**
 * Returns the downloads and the rules.
 * @param {Room<TournamentState>} room
 */
function extras(room) {
  const rows = /** @type {const} */ (["standings", "games"]).map((table) =>
    downloadRow(table, () => ({ table, room: room.code })),
  );
  const [downloads, about] = [h("ul", { class: "list" }, rows), h("p", { class: "soft note" })];
  const rules = sentence("rules.tournament").split("\n");
  room.onChange(() => {
    const { state } = room;
    downloads.hidden = !state.round;
    const entry = state.takes_entrants && sentence("entry", state);
    fill(about, joined(sentence("tournament.terms", state), entry));
  });
  const text = h("div", { class: "column" }, ...rules.map((each) => h("p", {}, each)));
  return [
    downloads,
    about,
    h("details", { class: "card" }, h("summary", {}, "How it works"), text),
  ];
}
