/** What rooms with a host share: who may come in, who is in, and starting, pausing and ending. */

import { connection } from "../lib/connection.js";
import { announce, confirm, dialog, h, onKeys, toast } from "../lib/dom.js";
import { sentence } from "../lib/narration.js";
import { followStanding } from "./applicants.js";
import { listRow } from "./lists.js";

/** @import { Room } from "../lib/room.js" */
/** @import { IslandState, PartyState, SetEntry, Standing, TournamentState } from "../messages.js" */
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
 * Returns the view of the Start button, which only the host sees.
 * @param {HostedRoom} room
 * @param {AbortSignal} signal
 * @param {{hasDraft: () => boolean, add: () => Promise<boolean>}} [form] whose draft goes in first
 */
export function startButton(room, signal, form) {
  const mayStart = () => room.may("start") || (room.may("abort") && form?.hasDraft());
  async function onclick() {
    if (!mayStart() || (form?.hasDraft() && !(await form.add()))) return;
    const { state } = room;
    const takesLatecomers = "format" in state && state.format === "swiss" && state.rounds > 2;
    const shutsOut = state.applicants && !takesLatecomers;
    if (shutsOut && !(await confirm(sentence("ask.entry", state), "Start anyway"))) return;
    await room.act({ kind: "start" });
  }
  onKeys({ s: onclick }, signal);
  return () => mayStart() && h("button", { type: "button", class: "primary", onclick }, "Start");
}

/**
 * Tells a player when the host makes this round the last.
 * @param {Room<PartyState | TournamentState>} room
 */
export function tellOfLastRound(room) {
  room.onChange((events) => {
    const isNews =
      room.state.phase === "playing" && events.some(({ kind }) => kind === "shortened");
    if (isNews) toast(sentence("event.shortened"));
  });
}

/**
 * Returns the host's Pause and Finish buttons, which show while the game is played.
 * @param {Room<PartyState | TournamentState>} room
 */
export function pauseAndFinish(room) {
  const { paused, round, rounds, game } = room.state;
  const isLast = round === rounds;
  function askWhen() {
    /** @type {(label: string, at_once: boolean) => HTMLElement} */
    const when = (label, at_once) => {
      const onclick = () => room.act({ kind: "finish", at_once }).finally(() => box.close());
      return h("button", { onclick }, label);
    };
    const box = dialog(
      "Finish early",
      h("p", {}, "The points stand as they are then. This cannot be undone."),
      !isLast && when("After this round", false),
      when("At once, in the middle of play", true),
    );
  }
  const onclick = () => room.act({ kind: "pause", on: !paused });
  const pause = h("button", { class: paused && "primary", onclick }, paused ? "Go on" : "Pause");
  const finish = h("button", { onclick: askWhen }, "Finish");
  const holdsNothing = isLast && game === "tournament"; // whose pause comes between rounds
  return room.may("pause") && h("div", { class: "line" }, !holdsNothing && pause, finish);
}

/**
 * Returns the view of the Players button. Applicants are named only behind it, since a host's page
 * may be on a projector.
 * @param {HostedRoom} room
 * @param {AbortSignal} signal
 */
export function playersButton(room, signal) {
  /** @type {Record<"applicants" | "declined", string[]>} */
  let lists = { applicants: [], declined: [] };
  function onclick() {
    // A name keeps its row while the dialog is open, so that no button moves under a finger.
    let names = lists.applicants;
    dialog("Players", () => {
      names = room.may("admit")
        ? [...new Set([...names, ...lists.applicants, ...lists.declined])]
        : [];
      return [
        room.may("admit") && entryField(room),
        h(
          "ul",
          { class: "list" },
          names.map((name) => applicantRow(room, name, lists)),
        ),
        h("ul", { class: "list" }, memberRows(room)),
        h("div", { class: "column" }, waysOut(room)),
      ];
    }).classList.add("growing");
  }
  /** @param {Standing} standing */
  function takeNames({ mine }) {
    const { applicants = [], declined = [] } = mine ?? {};
    if (applicants.length > lists.applicants.length)
      announce(`${applicants.length} waiting to be let in.`);
    lists = { applicants, declined };
  }
  followStanding(room, signal, takeNames, isHost);
  onKeys({ x: onclick }, signal);
  return () => {
    const count = isHost(room) ? room.state.applicants : 0;
    return h(
      "button",
      { class: count > 0 && "primary", onclick },
      count ? `Let in ${count}` : "Players",
    );
  };
}

/** @param {HostedRoom} room */
function entryField(room) {
  /** @param {{target: HTMLSelectElement}} event */
  async function onchange({ target }) {
    const [entry] = ENTRIES[target.selectedIndex];
    target.value = room.state.entry; // until the server has changed it
    const question = sentence("ask.entry", room.state, { entry });
    const yes = entry === "open" ? "Admit them all" : "Turn them away";
    if (!room.state.applicants || (await confirm(question, yes)))
      await room.act({ kind: "set_entry", entry });
  }
  const options = ENTRIES.map(([value, label]) =>
    h("option", { value, selected: value === room.state.entry }, label),
  );
  return h("label", { class: "field" }, "Newcomers", h("select", { onchange }, options));
}

/**
 * @param {HostedRoom} room
 * @param {string} name
 * @param {Record<"applicants" | "declined", string[]>} lists
 */
function applicantRow(room, name, { applicants, declined }) {
  const [waits, isDeclined] = [applicants.includes(name), declined.includes(name)];
  /** @type {(label: string, kind: "admit" | "remove") => HTMLElement} */
  const button = (label, kind) => {
    const attributes = { class: kind === "admit" && "primary", "aria-label": `${label} ${name}` };
    const disabled = !waits && !(isDeclined && kind === "admit");
    return h("button", { ...attributes, disabled, onclick: () => room.act({ kind, name }) }, label);
  };
  const buttons = [button("Admit", "admit"), button("Decline", "remove")];
  const outcome = room.state.members.includes(name) ? "admitted" : isDeclined ? "declined" : "gone";
  return listRow(name, name, waits ? "waits" : outcome, ...buttons);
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
    const showCode = async () => (await import("./device-code.js")).showCode(room.code, name);
    const code = h("button", { "aria-label": `A code for ${name}`, onclick: showCode }, "Code");
    const hasCode = room.seat === CREATOR_SEAT && state.phase !== "over" && note !== "computer";
    return listRow(name, name, note, hasCode && code, room.may("remove") && !stays && remove);
  });
}

/**
 * Returns the buttons that give up a seat, or the whole room if it is the host's.
 * @param {HostedRoom} room
 */
function waysOut(room) {
  const quit = async () => {
    if (!(await confirm("The computer takes your seat, and you cannot rejoin.", "Quit"))) return;
    await room.act({ kind: "resign" });
    location.hash = "";
  };
  if (room.may("resign")) return [h("button", { onclick: quit }, "Quit the party")];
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
