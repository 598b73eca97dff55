/** The ways into a duel: the breed picker, the forms, and the wait for a quick match. */

import { RECOMMENDED } from "../../forms.js";
import { connection, listen, Refusal, serverInfo } from "../../lib/connection.js";
import { h, live, once, redraw, reroute } from "../../lib/dom.js";
import { createRoom, form, page, radios, remembered } from "../../lib/forms.js";
import { capitalised, joined, names, sentence } from "../../lib/narration.js";
import { profile, replaceAddress } from "../../lib/profile.js";
import { setupPage } from "../../lib/setup.js";
import { minutes } from "../../lib/timers.js";
import { portrait } from "./art.js";
import { breedNumbers, breedsUnder, daysATurn } from "./words.js";

/** @import { Kind } from "../../lib/setup.js" */
/** @import { DuelState, Previewed, ServerInfo } from "../../messages.js" */

const RETRY_MS = 3000;

/**
 * Returns the two kinds of field whose choices the server lists.
 * @param {ServerInfo} info
 * @returns {{rules: Kind, breed: Kind}}
 */
export function duelKinds(info) {
  const [sets, breeds] = [info.rules, info.breeds].map((list) => list.map(({ name }) => name));
  return {
    rules: {
      first: ({ label }) => remembered(label, sets, RECOMMENDED),
      draw({ label }, answers) {
        const about = sentence("rule_set", null, info.rules[sets.indexOf(answers.rules)]);
        const line = joined(answers.rules === RECOMMENDED && "Recommended:", `${about}.`);
        const field = radios(
          label,
          sets.map((name) => [name, capitalised(name)]),
          answers.rules,
          (name) => (answers.rules = name),
        );
        return h("div", {}, field, h("p", { class: "soft note" }, capitalised(line)));
      },
    },
    breed: {
      first: ({ label }) => remembered(label, breeds),
      draw({ label }, answers) {
        const breed = breedsUnder(info, answers.rules).find(({ name }) => name === answers.breed);
        const field = radios(
          label,
          breeds.map((name) => [name, [once(name, () => portrait(name)), name]]),
          answers.breed,
          (name) => (answers.breed = name),
        );
        const about = breed && [h("b", {}, breedNumbers(breed)), breed.description];
        return h(
          "div",
          { class: "breeds" },
          field,
          h("p", { class: "breed-about", "aria-live": "polite" }, about),
        );
      },
    },
  };
}

/**
 * Returns the field for the breed alone, for a game whose rules are settled.
 * @param {ServerInfo} info
 * @param {string} rules
 */
export function breedPicker(info, rules) {
  const [{ first, draw }, field] = [duelKinds(info).breed, { name: "breed", label: "Breed" }];
  const answers = { rules, breed: String(first(field)) };
  return { element: live(h("div"), () => draw(field, answers)), breed: () => answers.breed };
}

/** @param {Previewed} preview */
export function joinForm(preview) {
  const state = /** @type {DuelState} */ (preview.state);
  const picker = breedPicker(preview.info, state.rules);
  const clock = state.clocks
    ? `${minutes(state.clocks[0])} on each clock`
    : daysATurn(state) || "no clock";
  const terms = `${names(state).find(Boolean) ?? "Nobody"} is waiting: ${sentence("rules_name", state)}, ${clock}.`;
  const intro = h(
    "p",
    { class: "note" },
    h("b", {}, terms),
    ` ${sentence(`intro.${state.rules}`)}`,
  );
  return { fields: [picker.element, intro], breed: picker.breed };
}

/** The guided duel is a real one, against the easy computer. */
function guidePage() {
  const about = h("p", {}, "A real duel against the computer, with a coach to show you each turn.");
  const options = {
    opponent: "computer",
    computer_breed: "plain",
    level: "easy",
    rules: RECOMMENDED,
  };
  const start = () => createRoom("duel", { ...options, breed: "plain" }, "/guide");
  return page(
    "Learn to play",
    form("Start", h("div", { class: "about" }, portrait("plain"), about), start),
  );
}

/**
 * The search is kept in the history entry, so that a reload goes on with it.
 * @param {object | null} search
 */
function setSearch(search) {
  replaceAddress("", { search });
  reroute();
}

/**
 * Keeps the player in the queue while it is shown. A place ends with its socket, so each new one asks again.
 * @param {{rules: string, breed: string}} search
 * @param {AbortSignal} signal
 */
function queuePage({ rules, breed }, signal) {
  const since = performance.now();
  let [status, isStopped] = ["", false];
  /** @type {string[]} the other rule sets under which somebody waits */
  let others = [];
  const enter = (/** @type {string} */ room) => signal.aborted || location.replace(`#${room}`);
  const timer = setInterval(redraw, 250);

  async function queue() {
    if (signal.aborted) return;
    others = [];
    try {
      const { room } = await connection.ask({ type: "queue", rules, breed });
      [status, isStopped] = ["Looking for a rival…", false];
      if (room) enter(room);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      [status, isStopped] = [error.message, true];
      if (error.isPassing) setTimeout(queue, RETRY_MS);
    }
  }

  /** @param {{kind: string, room: string, message: string, rules: string[]}} notice */
  function takeNotice({ kind, room, message, rules }) {
    if (kind === "matched") enter(room);
    else if (kind === "unqueued") [status, isStopped] = [message, true];
    else if (kind === "others_waiting") others = rules;
  }

  /** @param {string} rules */
  function offer(rules) {
    const onclick = () => setSearch({ rules, breed });
    const words = `${sentence("others_waiting", null, { rules })} Play them`;
    return h("button", { key: rules, class: "primary", onclick }, words);
  }

  listen("notice", takeNotice, signal);
  listen("reopen", queue, signal);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    connection.ask({ type: "unqueue" }).catch(() => {});
  });
  queue();
  const playComputer = () => createRoom("duel", { opponent: "computer", rules, breed });
  return () =>
    page(
      "Quick match",
      h(
        "div",
        { class: "card column searching" },
        once(breed, () => portrait(breed)),
        h("p", { role: "status" }, status),
        !isStopped && h("b", { role: "timer" }, minutes(performance.now() - since - 999)),
        `${capitalised(sentence("rules_name", null, { rules }))}, ${breed} chicken`,
      ),
      h(
        "p",
        { class: "soft" },
        "The closest rating is matched first, and the search widens as you wait.",
      ),
      h("button", { onclick: playComputer }, "Play the computer instead"),
      h("button", { onclick: () => setSearch(null) }, "Leave the queue"),
      h("div", { class: "column", "aria-live": "polite" }, !isStopped && others.map(offer)),
    );
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 */
export async function duelPage(name, signal) {
  if (name === "guide") return guidePage();
  const search = name === "match" && profile().identity && history.state?.search;
  if (search) return queuePage(search, signal);
  const kinds = duelKinds(await serverInfo());
  if (name === "match") return setupPage("match", setSearch, kinds);
  return setupPage(
    name === "host" ? "duel" : "computer",
    (options) => createRoom("duel", options),
    kinds,
  );
}
