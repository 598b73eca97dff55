/** What rooms with a host share: who may come in, who is in, and starting, pausing and ending. */

import { connection } from "../lib/connection.js";
import { announce, confirm, dialog, fill, h, onKeys, refill } from "../lib/dom.js";
import { followApplicants } from "./applicants.js";
import { listRow } from "./lists.js";

/** @import { ViewOptions } from "../games/index.js" */
/** @import { Room } from "../lib/room.js" */
/** @import { IslandState, PartyState, SetEntry, TournamentState } from "../messages.js" */
/** @typedef {Room<IslandState | PartyState | TournamentState>} HostedRoom */

const CREATOR_SEAT = 0;

/** @type {[SetEntry["entry"], string][]} */
const ENTRIES = [
  ["open", "Come straight in"],
  ["approve", "I approve each name"],
  ["closed", "Are kept out"],
];

/**
 * Whether a seat is the creator's, or stands in for the creator.
 * @param {HostedRoom} room
 */
export function isHost(room, seat = room.seat) {
  return seat === CREATOR_SEAT || seat === room.state.host;
}

/**
 * Returns the Start button, which only the host sees.
 * @param {HostedRoom} room
 * @param {AbortSignal} signal
 */
export function startButton(room, signal) {
  const onclick = () => room.act({ kind: "start" });
  const start = h("button", { type: "button", class: "primary", onclick }, "Start");
  onKeys({ s: () => start.hidden || onclick() }, signal);
  room.onChange(() => {
    start.hidden = !room.may("start");
  });
  return start;
}

/**
 * Returns the host's Pause and Finish buttons, which show while the game is played.
 * @param {Room<PartyState | TournamentState>} room
 */
export function pauseAndFinish(room) {
  function askWhen() {
    /** @type {(label: string, at_once: boolean) => HTMLElement} */
    const when = (label, at_once) => {
      const onclick = () => room.act({ kind: "finish", at_once }).finally(() => box.close());
      return h("button", { onclick }, label);
    };
    const box = dialog(
      "Finish early",
      h("p", {}, "The points stand as they are then. This cannot be undone."),
      when("After this round", false),
      when("At once, in the middle of play", true),
    );
  }
  const pause = h("button", { onclick: () => room.act({ kind: "pause", on: !room.state.paused }) });
  const element = h("div", { class: "line" }, pause, h("button", { onclick: askWhen }, "Finish"));
  room.onChange(() => {
    const { paused } = room.state;
    element.hidden = !room.may("pause");
    fill(pause, paused ? "Go on" : "Pause").classList.toggle("primary", paused);
  });
  return element;
}

/**
 * Puts the Players button in the bar. Applicants are named only behind it, since a host's page may
 * be on a projector.
 * @param {HostedRoom} room
 * @param {ViewOptions} options
 */
export function addPlayersButton(room, { tools, signal }) {
  const [applicants, members] = [h("ul", { class: "list" }), h("ul", { class: "list" })];
  const [entry, ways] = [entryField(room), h("div", { class: "column" })];
  const onclick = () => dialog("Players", entry, applicants, members, ways);
  const button = h("button", { onclick });
  tools.append(button);
  onKeys({ x: onclick }, signal);
  let waiting = 0;
  room.onChange(() => {
    const count = isHost(room) ? room.state.applicants : 0;
    if (count > waiting) announce(`${count} waiting to be let in.`);
    waiting = count;
    fill(button, count ? `Let in ${count}` : "Players").classList.toggle("primary", count > 0);
    refill(members, memberRows(room));
    refill(ways, waysOut(room));
  });
  const show = (/** @type {string[]} */ names) => names.map((name) => applicantRow(room, name));
  followApplicants(room, signal, (names) => refill(applicants, show(names)), isHost);
}

/** @param {HostedRoom} room */
function entryField(room) {
  async function onchange() {
    try {
      await room.act({ kind: "set_entry", entry: ENTRIES[select.selectedIndex][0] });
    } catch (error) {
      select.value = room.state.entry;
      throw error;
    }
  }
  const options = ENTRIES.map(([value, label]) => h("option", { value }, label));
  /** @type {HTMLSelectElement} */
  const select = h("select", { onchange }, options);
  const element = h("label", { class: "field" }, "Newcomers", select);
  room.onChange(() => {
    element.hidden = !room.may("admit");
    select.value = room.state.entry;
  });
  return element;
}

/**
 * @param {HostedRoom} room
 * @param {string} name
 */
function applicantRow(room, name) {
  /** @type {(label: string, kind: "admit" | "remove") => HTMLElement} */
  const button = (label, kind) => {
    const attributes = { class: kind === "admit" && "primary", "aria-label": `${label} ${name}` };
    return h("button", { ...attributes, onclick: () => room.act({ kind, name }) }, label);
  };
  const buttons = [button("Admit", "admit"), button("Decline", "remove")];
  return listRow(h("bdi", {}, name), "wants to come in", ...buttons);
}

/** @param {HostedRoom} room */
function memberRows(room) {
  const { state } = room;
  const seated = state.members.flatMap((name, seat) => {
    const notes = {
      host: isHost(room, seat),
      computer: "scores" in state && state.scores.some((one) => one.seat === seat && one.computer),
      bot: "standings" in state && state.standings.some((one) => one.name === name && one.bot),
      you: seat === room.seat,
      away: room.presence.away.some((one) => one.seat === seat),
    };
    const words = Object.entries(notes).flatMap(([word, holds]) => (holds ? [word] : []));
    return name ? [{ name, note: words.join(", ") }] : [];
  });
  const gone = "gone" in state ? state.gone.map((name) => ({ name, note: "left" })) : [];
  return [...seated, ...gone].map(({ name, note }) => {
    const onclick = async () => {
      if (await confirm(`${name} will not be able to rejoin.`, "Remove"))
        await room.act({ kind: "remove", name });
    };
    const stays = [room.seat, ...state.unremovable].includes(state.members.indexOf(name));
    const remove = h("button", { "aria-label": `Remove ${name}`, onclick }, "Remove");
    return listRow(h("bdi", {}, name), note, room.may("remove") && !stays && remove);
  });
}

/**
 * Returns the buttons that give up a seat before the start, or the whole room if it is the host's.
 * @param {HostedRoom} room
 */
function waysOut(room) {
  if (room.seat === null || room.state.phase !== "waiting") return [];
  /** @param {{target: Element}} event */
  const callOff = async ({ target }) => {
    if (!(await confirm("This ends it for everybody.", "Call it off"))) return;
    target.closest("dialog")?.close();
    await room.act({ kind: "abort" });
  };
  const leave = async () => {
    await connection.ask({ type: "leave", room: room.code });
    location.hash = "";
  };
  return [
    room.may("abort") && h("button", { onclick: callOff }, "Call it off"),
    room.seat !== CREATOR_SEAT && h("button", { onclick: leave }, "Give up my seat"),
  ];
}
