/** The workshop, where a player writes a bot and a breed, runs them, and enters them. */

import { connection, listen, persist } from "../lib/connection.js";
import { attempt, confirm, h, once, reroute } from "../lib/dom.js";
import { bar, form, isSame, page } from "../lib/forms.js";
import { capitalised } from "../lib/narration.js";
import { profile } from "../lib/profile.js";
import { workshopKey } from "../lib/sharing.js";
import { everyMoment } from "../lib/timers.js";
import { Bench, TRYING } from "./bench.js";
import { breedCard } from "./breed-card.js";
import { Draft } from "./draft.js";
import { Entry } from "./entry.js";
import { faultCard } from "./prints.js";
import { reference } from "./reference.js";

/** @import { Run } from "../messages.js" */

const KINDS = /** @type {const} */ (["bot", "breed"]);
const LEVELS = /** @type {const} */ (["easy", "normal", "hard"]);
const BUILD_POLL_MS = 1500;
const BUILDING = "The server is getting Python ready. That takes about half a minute, once.";
const WELCOME = "A bot chooses your chicken's turns, and a breed is what kind of chicken it is.";

/** @type {Map<string | undefined, Bench>} by player. It outlives the page, and so goes on saving */
const benches = new Map();

/**
 * @param {AbortSignal} signal
 * @param {string} code a tournament's, or empty
 */
export async function show(signal, code) {
  if (!profile().identity) return page("Workshop", form("Start", h("p", {}, WELCOME), reroute));
  const ask = () => persist({ type: "workshop", key: workshopKey() }, signal);
  let [workshop, entry] = await Promise.all([ask(), Entry.find(code, signal)]);
  const player = connection.welcome?.player;
  const bench =
    benches.get(player) ??
    new Bench({ bot: new Draft("bot", workshop), breed: new Draft("breed", workshop) });
  benches.set(player, bench);
  const takeDrafts = () => KINDS.map((kind) => bench.drafts[kind].take(workshop[kind]));
  takeDrafts();
  bench.open(entry, signal);

  const refresh = () =>
    attempt(async () => {
      workshop = await ask();
      takeDrafts();
    });
  listen("reopen", refresh, signal);
  addEventListener("focus", refresh, { signal });
  everyMoment(() => workshop.ready || connection.lostAt || refresh(), signal, BUILD_POLL_MS);

  /** @param {KeyboardEvent} event */
  function takeKey(event) {
    if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault(); // and Ctrl-S has nothing left to do
    if (event.key === "Enter") attempt(() => bench.run());
  }
  addEventListener("keydown", takeKey, { signal });

  return () => {
    const top = bar(
      "Workshop",
      entry && h("a", { class: "button", href: `#${entry.code}` }, "Tournament"),
    );
    const work = h(
      "div",
      { class: "bench" },
      writing(bench, workshop.starters[bench.kind]),
      running(bench, entry, workshop.ready),
    );
    const entering = entry?.card(bench.drafts, (request) => bench.enter(request));
    return h("div", { class: "workshop" }, top, work, entering);
  };
}

/**
 * Returns the half of the page that has the editor.
 * @param {Bench} bench
 * @param {string} starter
 */
function writing(bench, starter) {
  const { drafts, kind, checked, fault, doing } = bench;
  const { editor } = drafts[kind];
  const tabs = KINDS.map((each) => {
    const onclick = () => bench.turnTo(each);
    return h("button", { "aria-pressed": String(each === kind), onclick }, capitalised(each));
  });
  const editors = KINDS.map((each) => {
    const { element } = drafts[each].editor;
    drafts[each].editor.mark(bench.faultyLine(each));
    element.hidden = each !== kind;
    return once(element, () => element);
  });

  /** @type {(label: string, text: string, onclick: () => unknown) => HTMLElement} */
  const tool = (label, text, onclick) => {
    const onmousedown = (/** @type {Event} */ event) => event.preventDefault(); // keeps a phone's keyboard up
    return h("button", { "aria-label": label, title: label, onclick, onmousedown }, text);
  };
  async function startAgain() {
    const question = `The example takes the place of your ${kind}. Undo brings yours back, until you leave this page.`;
    if (await confirm(question, "Start again")) editor.replace(starter);
  }
  const own = KINDS.find((each) => fault?.file === `${each}.py`);
  const toLine = () => own && bench.turnTo(own, fault?.line);
  const way =
    own &&
    fault?.line &&
    h("button", { onclick: toLine }, `Go to line ${fault.line} of your ${own}`);

  return h(
    "section",
    { "aria-label": "Your code" },
    h(
      "div",
      { class: "row", "data-rapid": true },
      tabs,
      h("span", { class: "gap" }),
      tool("Indent less", "⇤", () => editor.shift(-1)),
      tool("Indent more", "⇥", () => editor.shift(1)),
      tool("Undo", "Undo", () => editor.undo()),
    ),
    editors,
    fault && faultCard(fault, way),
    h(
      "div",
      { class: "row" },
      saving(drafts[kind]),
      h("p", { id: "editor-keys", class: "note soft" }, "Ctrl-Enter runs. Esc, then Tab, leaves."),
      h("button", { class: "small", onclick: startAgain }, "Start again"),
    ),
    drafts[kind].other && twoVersions(drafts[kind]),
    doing === TRYING
      ? progress(bench.soFar || doing)
      : checked &&
          kind === "breed" &&
          breedCard(checked.found, checked.code !== editor.code, bench.isLifted),
  );
}

/** @param {string} what */
function progress(what) {
  return h(
    "p",
    { class: "row note waiting", role: "status" },
    h("progress", { "aria-label": what }),
    what,
  );
}

/** @param {Draft} draft */
function saving({ problem, isSaved, bytes, mostBytes }) {
  if (problem && !isSaved) return h("p", { class: "note problem", role: "alert" }, problem);
  const news = isSaved ? "Saved" : connection.lostAt ? "Kept on this device" : "Saving…";
  const size = `${Math.ceil(bytes / 1024)} of ${mostBytes / 1024} KB`;
  return h("p", { class: "note soft saving" }, `${news} · ${size}`);
}

/** @param {Draft} draft */
function twoVersions(draft) {
  return h(
    "div",
    { class: "card row", role: "alert" },
    h("p", {}, `Your ${draft.kind} has also been changed in another tab, or on another device.`),
    h("button", { onclick: () => draft.settle(true) }, "Keep this one"),
    h("button", { onclick: () => draft.settle(false) }, "Take the other"),
  );
}

/**
 * Returns the half of the page that has Run, and what has come of it.
 * @param {Bench} bench
 * @param {Entry | undefined} entry
 * @param {boolean} isReady
 */
function running(bench, entry, isReady) {
  const { replay, kind, doing, problem } = bench;
  /** @type {[string, Pick<Run, "level" | "rival">][]} */
  const rivals = [];
  for (const level of LEVELS) rivals.push([`v ${level}`, { level }]);
  rivals.push(["v my own bot", {}]);
  for (const rival of entry?.rivals ?? []) rivals.push([`v ${rival}'s entry`, { rival }]);
  rivals.splice(4, 0, ...rivals.splice(4).sort()); // or they would move with the standings
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    bench.against = rivals[target.selectedIndex][1];
  };
  const options = rivals.map(([text, against]) =>
    h("option", { key: text, selected: isSame(against, bench.against) }, text),
  );
  const showsReference = bench.wantsReference || !replay;
  const onclick = () => (bench.wantsReference = !bench.wantsReference);
  const waiting = isReady ? doing && doing !== TRYING && (bench.soFar || doing) : BUILDING;
  return h(
    "section",
    { "aria-label": "Running it", id: "running" },
    h(
      "div",
      { class: "row" },
      h("button", { class: "primary", onclick: () => bench.run() }, "Run"),
      h("select", { "aria-label": "Against", onchange }, options),
      h("button", { onclick: () => bench.run(true) }, "Play it myself"),
      replay && h("button", { "aria-pressed": String(showsReference), onclick }, "Reference"),
    ),
    waiting && progress(waiting),
    problem && h("p", { class: "problem", role: "alert" }, problem),
    showsReference ? once(kind, () => reference(kind)) : replay(),
  );
}
