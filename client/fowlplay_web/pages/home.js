/** The start page. It is shown before the server has answered. */

import { serverInfo } from "../lib/connection.js";
import { h, redraw, svg } from "../lib/dom.js";
import { joined } from "../lib/narration.js";
import { isNamed, profile } from "../lib/profile.js";
import { followProgress } from "../lib/progress.js";
import { hasWorkshop } from "../lib/sharing.js";
import { gameLinks } from "../parts/seats.js";

/** @import { Progress, ServerInfo } from "../messages.js" */

const DEFAULT_PORT = "8765";
const LINK = /(?:(?:http|ws)s?:\/\/(?:\[[\w:%]+\])?|\b[\w.-]+:\d+\/)[\w.:/#?&=%~+-]+/gi;
const INVITE = /^(?:(\S+?)(?:\/?#|\/)|#)?(\w{4}[- ]?\w{4}|island)(\/(?:watch|replay|screen))?$/i;

/** Outlines in a box of 24 by 24. */
const ICONS = {
  egg: "M12 2C8 2 5 9 5 14a7 7 0 0 0 14 0c0-5-3-12-7-12zM5.5 12l3.5 2 3-3 3 3 3.5-2",
  robot: "M4 8h16v12H4zM12 8V3M9 12v1M15 12v1M9 17h6M1 12v4M23 12v4",
  piece: "M3 8h5c-3-7 9-7 6 0h4v4c6-3 6 8 0 5v4H3v-4c6 3 6-8 0-5z",
  target: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM12 1v7M12 16v7M1 12h7M16 12h7",
  cat: "M4 3l5 4h6l5-4v11c0 9-16 9-16 0zM9 12v1M15 12v1M11 16h2",
  flag: "M2 21c3-8 17-8 20 0zM11 15V2l8 3.5L11 9",
  cup: "M7 3h10v7a5 5 0 0 1-10 0zM7 5H3c0 4 1 6 4 6zM17 5h4c0 4-1 6-4 6zM12 15v3M8 18h8v3H8z",
};

/** @type {ServerInfo | undefined} */
let info;

/** @param {AbortSignal} signal */
export function home(signal) {
  const invite = inviteForm();
  /** @type {Progress | undefined} */
  let progress;
  async function load() {
    info = await serverInfo();
    // Asking would register a visitor who has only looked.
    if (isNamed()) progress = await followProgress(signal);
  }
  load()
    .catch(() => {})
    .then(redraw);
  return () => startPage(invite(), progress);
}

/**
 * Returns the tiles for the player's next rival and today's puzzle, which say where they stand.
 * @param {Progress} [progress]
 */
function leads(progress) {
  const { rivals = [], next_rung = 0, daily } = progress ?? {};
  const stars = rivals.filter(({ star }) => star).length;
  const rival = rivals.find(({ rung }) => rung === next_rung);
  const place = rival?.beaten ? "Top of the ladder" : `Rung ${next_rung} of ${rivals.length}`;
  const standing = rival ? joined(place, stars && `· ★\u00a0${stars}`) : "On the ladder";
  const today = daily?.solved ? "Solved" : `Win in ${daily?.turns ?? "a few turns"}`;
  const streak = daily?.streak && `· streak ${daily.streak}`;
  return [
    isNamed()
      ? tile("#/ladder/next", ICONS.robot, `Play ${rival?.name ?? "a rival"}`, standing, true)
      : tile("#/duel/guide", ICONS.egg, "Learn to play", "A duel with a guide", true),
    tile("#/puzzle", ICONS.piece, "Today's puzzle", joined(today, streak)),
  ];
}

/**
 * @param {HTMLElement} invite
 * @param {Progress} [progress]
 */
function startPage(invite, progress) {
  const yard = h("img", { src: new URL("yard.svg", import.meta.url).href, alt: "" });
  const name = profile().identity?.name;
  const motto = h("p", {}, "Chicken duels and island escapes");
  return h(
    "div",
    { class: "home" },
    h("header", {}, yard, h("h1", { tabindex: -1 }, "Fowlplay"), motto),
    h("div", { class: "unfinished", role: "group", "aria-label": "Your games" }, gameLinks()),
    invite,
    h(
      "section",
      { class: "play", "aria-label": "Play" },
      h("div", { class: "tiles" }, leads(progress)),
      h(
        "div",
        { class: "row" },
        link("#/ladder", "Play the computer"),
        link("#/puzzle/all", "Puzzles"),
        link("#/duel/match", "Quick match"),
        hasWorkshop(info) && link("#/workshop", "Workshop"),
      ),
    ),
    section("Host for friends", [
      tile("#/duel/host", ICONS.target, "Duel", "Send one friend a link"),
      tile("#/party/host", ICONS.cat, "Party", "Dodge the cats, with up to 30"),
      tile("#/island/host", ICONS.flag, "Island", "Everybody brings animals"),
      tile("#/tournament/host", ICONS.cup, "Tournament", "For a class or a club, bots too"),
    ]),
    h(
      "nav",
      {},
      link("#ISLAND", "Public island"),
      link("#/island/samples", "Sample runs"),
      link("#/lobby", "Lobby"),
      link("#/leaderboard", "Leaderboard"),
      link("#/help", "Help"),
      link("#/you", name ? `You: ${name}` : "You"),
    ),
  );
}

/**
 * @param {string} href
 * @param {string} text
 */
function link(href, text) {
  return h("a", { key: href, class: "button", href }, h("span", {}, text));
}

/**
 * @param {string} title
 * @param {(HTMLElement | false)[]} tiles
 */
function section(title, tiles) {
  return h("section", {}, h("h2", {}, title), h("div", { class: "tiles" }, tiles));
}

/**
 * @param {string} href
 * @param {string} outline
 * @param {string} title
 * @param {string} about
 */
function tile(href, outline, title, about, isPrimary = false) {
  return h(
    "a",
    { class: `button tile${isPrimary ? " primary" : ""}`, href },
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: outline })),
    h("span", {}, title),
    h("small", {}, about),
  );
}

function inviteForm() {
  let problem = "";
  const input = {
    "aria-label": "Room code or invite",
    placeholder: "Got a code or a link?",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    enterkeyhint: "go",
  };
  const onsubmit = (/** @type {SubmitEvent & {target: HTMLFormElement}} */ event) => {
    event.preventDefault();
    const text = event.target.querySelector("input")?.value ?? "";
    const address = [text, ...(text.match(LINK) ?? [])].map(readInvite).find(Boolean);
    if (address) location.assign(address);
    else problem = "That is not an invite. A room's code has 8 letters and digits.";
  };
  return () =>
    h(
      "form",
      { class: "row", onsubmit },
      h("input", input),
      h("button", {}, "Go"),
      h("p", { class: "problem", role: "alert" }, problem),
    );
}

/**
 * Returns the address of the page for a code, a link or a terminal's join line, if it is one.
 * @param {string} text
 */
function readInvite(text) {
  const bare = text
    .replace(/.*\bfowlplay\s+(join|watch)\s+/, "")
    .replace("%23", "#")
    .replace(/\?[^#]*/g, "");
  const [, server, code, path = ""] = INVITE.exec(bare.replace(/^[\s"']+|[\W_]+$/g, "")) ?? [];
  if (!code) return undefined;
  const hash = `#${code.replace(/[- ]/, "").toUpperCase()}${path.toLowerCase()}`;
  if (!server) return hash;
  const hasScheme = /^(ws|http)s?:\/\//i.test(server);
  try {
    const url = new URL(
      `${hasScheme ? server.replace(/^ws/i, "http") : `http://${server}`}/${hash}`,
    );
    if (!hasScheme && !/:\d+(\/|$)/.test(server)) url.port = DEFAULT_PORT;
    return url.href;
  } catch {
    return undefined;
  }
}
