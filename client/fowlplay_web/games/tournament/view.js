/** A tournament for its host, an entrant or a spectator, and its replay. */

import { dialog, h, once } from "../../lib/dom.js";
import { describePairing, joined, sentence } from "../../lib/narration.js";
import { downloadRow } from "../../parts/downloads.js";
import {
  isHost,
  pauseAndFinish,
  playersButton,
  startButton,
  tellOfLastRound,
} from "../../parts/hosted.js";
import { invitePanel } from "../../parts/invite.js";
import { goToOwnDuel } from "./escort.js";
import { entrantName, pairingLine, stage, standingsTable } from "./parts.js";
import { showScorecard } from "./scorecard.js";
import { workshopButtons } from "./workshop.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Room } from "../../lib/room.js" */
/** @import { Entrant, TournamentState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */

/**
 * @param {Room<TournamentState>} room
 * @param {ViewOptions} options
 */
export function view(room, { mode, signal }) {
  const isLive = mode === "live";
  const start = isLive ? startButton(room, signal) : undefined;
  const workshop = isLive ? workshopButtons(room) : undefined;
  if (isLive) goToOwnDuel(room, signal);
  if (isLive) tellOfLastRound(room);
  const body = () =>
    h(
      "div",
      { class: "game tournament", tabindex: 0, role: "group", "aria-label": "The tournament" },
      h(
        "div",
        { class: "column" },
        stage(room, isLive),
        isLive && [ownCard(room), controls(room, start?.()), workshop?.()],
        room.state.pairings.length > 0 && once("boards", () => boards(room.state), room.state),
      ),
      h(
        "div",
        { class: "column" },
        once("standings", () => standings(room, isLive), room.state),
        isLive && extras(room),
      ),
    );
  return { body, tools: isLive ? playersButton(room, signal) : undefined };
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
  const own = ownEntry(room);
  if (!own || room.state.called_off) return null;
  const onclick = () => room.act({ kind: "sit_out", on: !own.sits_out });
  const button = h(
    "button",
    { class: own.sits_out && "primary", onclick },
    own.sits_out ? "Come back" : "Sit out",
  );
  const news = h("p", {}, ownNews(room, own));
  return h("div", { class: "card own-card" }, news, room.may("sit_out") && button);
}

/**
 * @param {Room<TournamentState>} room
 * @param {Entrant} own
 */
function ownNews({ state, seat }, { name, sits_out, entered }) {
  const { phase, pairings, round, rounds } = state;
  if (phase === "waiting" && entered)
    return "Your bot is in. It plays whether you are here or not.";
  if (phase === "waiting") return "You are in. Stay on this page: it takes you to each duel.";
  const standing = sentence("place", state, { viewer: seat });
  if (phase === "over") return standing;
  const pairing = pairings.find(({ players }) => players.includes(name));
  const next = round < rounds && !entered && "Your next duel opens by itself.";
  const outlook = sits_out ? sentence("tournament.sits_out") : next;
  return joined(pairing?.result && describePairing(pairing), standing, outlook);
}

/**
 * Returns the host's buttons, and the invitation.
 * @param {Room<TournamentState>} room
 * @param {Child} start
 */
function controls(room, start) {
  const { phase, takes_entrants, entry } = room.state;
  const [href, isOpen] = [`#${room.code}`, takes_entrants && entry !== "closed"];
  const mayEnter = isOpen && room.seat === null && location.hash !== href;
  const invite = h("button", { onclick: () => dialog("Invite", invitePanel(room)) }, "Invite");
  const screen = h(
    "a",
    { class: "button", href: `${href}/screen`, target: "_blank" },
    "Big screen",
  );
  return [
    mayEnter && h("a", { class: "button primary", href }, "Enter the tournament"),
    isOpen && phase === "waiting" && invitePanel(room),
    start,
    pauseAndFinish(room),
    phase !== "waiting" && isHost(room) && h("div", { class: "line" }, isOpen && invite, screen),
  ];
}

/** @param {TournamentState} state */
function boards(state) {
  const rows = state.pairings.map((pairing) => {
    const verb = pairing.result ? "See" : "Watch";
    const label = `${verb}: ${describePairing(pairing)}`;
    const link = { class: "button", href: `#${pairing.room}/watch`, "aria-label": label };
    return h(
      "li",
      { key: pairing.room },
      pairingLine(state, pairing),
      pairing.room && h("a", link, verb),
    );
  });
  const heading = h("h2", {}, `Duels of round ${state.round}`);
  return h("section", {}, heading, h("ul", { class: "list boards" }, rows));
}

/**
 * @param {Room<TournamentState>} room
 * @param {boolean} isLive
 */
function standings(room, isLive) {
  const { state } = room;
  const [count, hasCards] = [state.standings.length, isLive && state.round > 0];

  /** @param {Entrant} entrant */
  function label({ name }) {
    const shown = entrantName(state, name);
    return hasCards ? h("button", { onclick: () => showScorecard(room.code, name) }, shown) : shown;
  }

  return h(
    "section",
    { class: !state.round && "unplayed" },
    h("h2", {}, state.round ? "Standings" : `${count} entered`),
    hasCards && h("p", { class: "soft note" }, "Pick a name to follow its tie-breaks."),
    count > 0 && standingsTable(state, label, ownEntry(room)?.name),
  );
}

/**
 * Returns the downloads and the rules.
 * @param {Room<TournamentState>} room
 */
function extras({ code, state }) {
  const downloads = /** @type {const} */ (["standings", "games"]).map((table) =>
    downloadRow(table, { table, room: code }),
  );
  const entry = state.takes_entrants && sentence("entry", state);
  const rules = sentence("rules.tournament").split("\n");
  const text = h("div", { class: "column" }, ...rules.map((each) => h("p", {}, each)));
  return [
    state.round > 0 && h("ul", { class: "list" }, downloads),
    h("p", { class: "soft note" }, joined(sentence("tournament.terms", state), entry)),
    h("details", { class: "card" }, h("summary", {}, "How it works"), text),
  ];
}
