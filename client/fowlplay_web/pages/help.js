/** The rules and the keys. It needs nothing from the server. */

import { h } from "../lib/dom.js";
import { page } from "../lib/forms.js";
import { sentence } from "../lib/narration.js";

/** @type {{title: string, text: string, keys?: Record<string, string>}[]} */
const TOPICS = [
  {
    title: "Duels",
    text: sentence("rules.duel"),
    keys: {
      "← ↑ ↓ →": "The way you face moves, and another way turns. So do W A S D and H J K L",
      Space: "Fire",
      E: "Use your breed's special",
      "R O X": "Resign; offer or accept a draw; call it off at the start",
      C: "Claim the win, once a friend has been away for a minute",
      "I V": "A hint, against the computer; the coach's review, at the end",
      Enter: "At the end, offer or accept a rematch",
      "?": "The rules and breeds of this duel",
      P: "Have a screen reader describe the board",
    },
  },
  {
    title: "Islands",
    text: sentence("rules.island"),
    keys: {
      "← ↑ ↓ →": "Draw an animal's route",
      Backspace: "Take back a step",
      "A Enter": "Name the animal; add it",
      "S X": "Start the walk; remove a member, if you are the host",
    },
  },
  {
    title: "The public island",
    text: sentence("rules.public"),
    keys: {
      "← ↑ ↓ →": "Draw your route",
      Space: "Start at another flag",
      Enter: "Send your animal",
    },
  },
  {
    title: "Island parties",
    text: sentence("rules.party"),
    keys: {
      "S X": "Start the party; remove a member, if you are the host",
      "← ↑ ↓ →": "Draw your route, or move the keeper's cursor",
      Space: "As the keeper, hide a cat",
      Backspace: "Take back a step or a cat",
      Enter: "Lock your choice in",
    },
  },
  {
    title: "Tournaments",
    text: sentence("rules.tournament"),
    keys: { "S X": "Start it; admit or remove entrants, if you are the host" },
  },
  {
    title: "Chat",
    text:
      "Players see the lines marked (watching) only once the game is over, so that nobody is" +
      " coached. Muting somebody applies in every room, until you undo it under You.",
    keys: { T: "Open the chat, in any room", Esc: "Close it, and keep what you have typed" },
  },
  {
    title: "Replays",
    text: "Every finished game has a replay, with a link that you can send. Yours are under You.",
    keys: {
      "← →": "Step back or on",
      "PgUp PgDn": "Ten steps",
      "Home End": "The first step; the last",
      Space: "Play or pause",
      E: "Save it as a file, which the terminal can show with no server",
    },
  },
  {
    title: "Ratings and your name",
    text:
      "Only quick matches are rated, and each rule set has its own ratings.\n" +
      "There is no password: this browser remembers who you are. Clearing its data forgets you," +
      " so save your key, under You. The key also takes you to another device.",
  },
];

export async function show() {
  const learn = h("a", { class: "button primary", href: "#/duel/guide" }, "Learn by playing");
  return page("Help", learn, TOPICS.map(topic));
}

/** @param {(typeof TOPICS)[number]} topic */
function topic({ title, text, keys }) {
  const paragraphs = text.split("\n").map((paragraph) => h("p", {}, paragraph));
  const rows = Object.entries(keys ?? {}).flatMap(([names, meaning]) => [
    h("dt", {}, ...names.split(" ").map((name) => h("kbd", {}, name))),
    h("dd", {}, meaning),
  ]);
  const body = h("div", { class: "column" }, paragraphs, keys && h("dl", { class: "keys" }, rows));
  return h("details", { class: "card" }, h("summary", {}, title), body);
}
