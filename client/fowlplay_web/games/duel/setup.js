/** The ways into a duel: the breed picker, the forms, and the wait for a quick match. */

import { connection, listen, Refusal, serverInfo } from "../../lib/connection.js";
import { fill, h, reroute } from "../../lib/dom.js";
import { choices, createRoom, form, page } from "../../lib/forms.js";
import { names, sentence } from "../../lib/narration.js";
import { profile, rememberChoice } from "../../lib/profile.js";
import { portrait } from "./art.js";
import { breedNumbers, breedsUnder, capitalised, joined, minutes } from "./words.js";

/** @import { DuelState, Previewed, ServerInfo } from "../../messages.js" */

const RECOMMENDED = "fuse";
const RETRY_MS = 3000;

/** @type {[{initial: number, increment: number} | null, string][]} */
const CLOCKS = [
  [{ initial: 300, increment: 3 }, "5 min + 3 s"],
  [{ initial: 60, increment: 1 }, "1 min + 1 s"],
  [{ initial: 900, increment: 10 }, "15 min + 10 s"],
  [null, "None"],
];

/**
 * Returns the breeds to choose from, above the chosen one's numbers under some rules.
 * @param {ServerInfo} info
 * @param {string} rules
 */
export function breedPicker(info, rules) {
  const about = h("p", { class: "breed-about", "aria-live": "polite" });

  /** @param {string} name */
  function describe(name) {
    const breed = breedsUnder(info, rules).find((each) => each.name === name);
    if (breed) fill(about, h("b", {}, breedNumbers(breed)), breed.description);
  }

  const field = choices(
    "Breed",
    info.breeds.map(({ name }) => [name, [portrait(name), name]]),
    describe,
  );
  return {
    element: h("div", { class: "breeds" }, field.element, about),
    breed: () => field.value,
    /** @param {string} chosen */
    showRules(chosen) {
      rules = chosen;
      describe(field.value);
    },
  };
}

/**
 * Returns the fields for the rules and the breed, which every new duel needs.
 * @param {ServerInfo} info
 */
export function rulesAndBreed(info) {
  const [picker, line] = [breedPicker(info, RECOMMENDED), h("p", { class: "soft note" })];
  const sets = [...info.rules].sort(
    (a, b) => +(b.name === RECOMMENDED) - +(a.name === RECOMMENDED),
  );
  const rules = choices(
    "Rules",
    sets.map(({ name }) => [name, capitalised(name)]),
    (name) => {
      const about = sentence(
        "rule_set",
        null,
        sets.find((each) => each.name === name),
      );
      fill(line, capitalised(joined(name === RECOMMENDED && "Recommended:", `${about}.`)));
      picker.showRules(name);
    },
  );
  return {
    fields: [h("div", {}, rules.element, line), picker.element],
    rules,
    breed: picker.breed,
  };
}

/** @param {ServerInfo} info */
export function levelChoice(info) {
  return choices(
    "Level",
    info.choices.duel.level.map((name) => [name, capitalised(name)]),
  );
}

/** @param {Previewed} preview */
export function joinForm(preview) {
  const state = /** @type {DuelState} */ (preview.state);
  const picker = breedPicker(preview.info, state.rules);
  const clock = state.clocks ? `${minutes(state.clocks[0])} on each clock` : "no clock";
  const terms = `${names(state).find(Boolean) ?? "Nobody"} is waiting: ${sentence("rules_name", state)}, ${clock}.`;
  const intro = h(
    "p",
    { class: "note" },
    h("b", {}, terms),
    ` ${sentence(`intro.${state.rules}`)}`,
  );
  return { fields: [picker.element, intro], breed: picker.breed };
}

/**
 * @param {string} title
 * @param {Parameters<typeof form>} parts
 */
export function formPage(title, ...parts) {
  const element = page(title, form(...parts));
  element.classList.add("duel-form");
  return element;
}

/** @param {ServerInfo} info */
function computerPage(info) {
  const { fields, rules, breed } = rulesAndBreed(info);
  const level = levelChoice(info);
  return formPage("Play the computer", "Play", [...fields, level.element], () =>
    createRoom(
      "duel",
      { opponent: "computer", level: level.value, rules: rules.value },
      { breed: breed() },
    ),
  );
}

/** @param {ServerInfo} info */
function hostPage(info) {
  const { fields, rules, breed } = rulesAndBreed(info);
  const clock = choices("Clock", CLOCKS);
  const open = choices("Open to", [
    [false, "Friends with the link"],
    [true, "Anyone in the lobby"],
  ]);
  return formPage("Host a duel", "Host", [...fields, clock.element, open.element], () =>
    createRoom(
      "duel",
      { rules: rules.value, clock: clock.value, public: open.value },
      { breed: breed() },
    ),
  );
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
  return formPage(
    "Learn to play",
    "Start",
    [h("div", { class: "about" }, portrait("plain"), about)],
    async () => {
      await createRoom("duel", options, { breed: "plain", path: "/guide" });
      rememberChoice("guided", true);
    },
  );
}

/**
 * The search is kept in the history entry, so that a reload goes on with it.
 * @param {ServerInfo} info
 * @param {AbortSignal} signal
 */
function matchPage(info, signal) {
  if (history.state?.search && profile().identity) return queuePage(history.state.search, signal);
  const { fields, rules, breed } = rulesAndBreed(info);
  const about = h(
    "p",
    { class: "soft note" },
    "A rated duel with a person, who does not see your pick.",
  );
  return formPage("Quick match", "Find a rival", [...fields, about], () =>
    setSearch({ rules: rules.value, breed: breed() }),
  );
}

/** @param {{rules: string, breed: string} | null} search */
function setSearch(search) {
  history.replaceState({ search }, "");
  reroute();
}

/**
 * Keeps the player in the queue while it is shown. A place ends with its socket, so each new one asks again.
 * @param {{rules: string, breed: string}} search
 * @param {AbortSignal} signal
 */
function queuePage({ rules, breed }, signal) {
  const [since, waited] = [performance.now(), h("b", { role: "timer" }, "0:00")];
  const status = h("p", { role: "status" });
  const enter = (/** @type {string} */ room) => signal.aborted || location.replace(`#${room}`);
  const timer = setInterval(() => fill(waited, minutes(performance.now() - since - 999)), 250);

  /** @param {string} reason */
  function stop(reason) {
    fill(status, reason);
    waited.hidden = true;
  }

  async function queue() {
    if (signal.aborted) return;
    try {
      const { room } = await connection.ask({ type: "queue", rules, breed });
      fill(status, "Looking for a rival…");
      waited.hidden = false;
      if (room) enter(room);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      stop(error.message);
      if (error.isPassing) setTimeout(queue, RETRY_MS);
    }
  }

  /** @param {{kind: string, room: string, message: string}} notice */
  function takeNotice({ kind, room, message }) {
    if (kind === "matched") enter(room);
    else if (kind === "unqueued") stop(message);
  }

  listen("notice", takeNotice, signal);
  listen("reopen", queue, signal);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    connection.ask({ type: "unqueue" }).catch(() => {});
  });
  queue();
  const playComputer = () => createRoom("duel", { opponent: "computer", rules }, { breed });
  return page(
    "Quick match",
    h(
      "div",
      { class: "card column searching" },
      portrait(breed),
      status,
      waited,
      `${capitalised(sentence("rules_name", null, { rules }))}, ${breed} chicken`,
    ),
    h(
      "p",
      { class: "soft" },
      "The closest rating is matched first, and the search widens as you wait.",
    ),
    h("button", { onclick: playComputer }, "Play the computer instead"),
    h("button", { onclick: () => setSearch(null) }, "Leave the queue"),
  );
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 */
export async function setupPage(name, signal) {
  if (name === "guide") return guidePage();
  const info = await serverInfo();
  if (name === "match") return matchPage(info, signal);
  return name === "host" ? hostPage(info) : computerPage(info);
}
