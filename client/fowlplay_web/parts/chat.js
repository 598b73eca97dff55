/** A room's chat: a button that counts unread lines, and the drawer that it opens. */

import { connection, listen, newKey, persist, Refusal } from "../lib/connection.js";
import { announce, attempt, confirm, fill, h, onKeys, toast } from "../lib/dom.js";
import { form } from "../lib/forms.js";
import { sentence } from "../lib/narration.js";
import { profile } from "../lib/profile.js";

/** @import { Room } from "../lib/room.js" */
/** @import { ChatLine } from "../messages.js" */

const MOST_LINES = 200;

/**
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function chatButton(room, signal) {
  const badge = h("span", { class: "badge" });
  const button = h("button", { "aria-expanded": "false", onclick: toggle }, "Chat", badge);
  const transcript = new Transcript(showUnread);
  const sending = h("ul", { class: "soft" });
  const scroller = h(
    "div",
    { class: "lines", role: "group", "aria-label": "What was said", tabindex: 0 },
    h("div", {}, transcript.element, sending),
  );
  const unheard = h("p", { class: "soft" }, sentence("chat.unheard"));
  const entry = h("div", {}, entryForm(room.code, sending));
  const close = h("button", { "aria-label": "Close the chat", onclick: toggle }, "×");
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && toggle();
  const drawer = h(
    "dialog",
    { class: "chat", "aria-label": "Chat", onkeydown },
    h("div", { class: "bar" }, h("h2", {}, "Chat"), close),
    scroller,
    unheard,
    entry,
  );

  function toggle() {
    if (drawer.open) drawer.close();
    else drawer.show();
    button.ariaExpanded = String(drawer.open);
    if (drawer.open) entry.querySelector("input")?.focus();
    else button.blur(); // or the space bar, which fires, would open it again
    showUnread();
  }

  function showUnread() {
    if (drawer.open) transcript.markRead();
    const count = transcript.unread;
    fill(badge, count ? [count, h("span", { class: "unseen" }, " unread")] : []);
  }

  async function load() {
    const before = new Set(transcript.lines);
    const { lines } = await persist({ type: "chat", room: room.code }, signal);
    // A speaker may have been renamed or removed since the lines that are here were said.
    const present = new Map(lines.map((line) => [line.line, line]));
    transcript.amend((line) => present.get(line.line) ?? (before.has(line) ? null : line));
    transcript.add(lines);
  }

  /** @param {ChatLine & {kind: string, room?: string}} notice */
  function takeNotice(notice) {
    if (notice.room !== room.code) return;
    if (notice.kind === "resumed") attempt(load);
    if (notice.kind === "speaker") transcript.nameSpeaker(notice.player, notice.name);
    if (notice.kind !== "chat") return;
    transcript.add([notice]);
    if (!isOwn(notice)) announce(`Chat, ${speaker(notice)}: ${notice.text}`);
  }

  let wasOver = room.state.phase === "over";
  room.onChange(() => {
    const isOver = room.state.phase === "over";
    unheard.hidden = room.seat !== null || isOver || room.code === "ISLAND";
    entry.hidden = !room.may("say");
    if (isOver && !wasOver && room.seat !== null) attempt(load); // for what spectators said
    wasOver = isOver;
  });
  listen("notice", takeNotice, signal);
  listen("reopen", () => attempt(load), signal);
  onKeys({ t: toggle }, signal);
  attempt(load);
  return h("div", { class: "chat-button" }, button, drawer);
}

/** The lines that have been said, each once and in order, however often they arrive. */
class Transcript {
  element = h("ol", { "data-empty": "Nothing said yet." });
  /** @type {{line: ChatLine, item: HTMLElement, isRead: boolean}[]} */
  #entries = [];
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get lines() {
    return this.#entries.map(({ line }) => line);
  }

  get unread() {
    return this.#entries.filter(({ isRead }) => !isRead).length;
  }

  markRead() {
    for (const entry of this.#entries) entry.isRead = true;
  }

  /** @param {ChatLine[]} lines */
  add(lines) {
    for (const line of lines) {
      if (this.#entries.some((entry) => entry.line.line === line.line)) continue;
      const at = this.#entries.findLastIndex((entry) => entry.line.at <= line.at) + 1;
      const item = this.#item(line);
      this.#entries.splice(at, 0, { line, item, isRead: isOwn(line) });
      this.element.insertBefore(item, this.element.children[at] ?? null);
    }
    for (const { item } of this.#entries.splice(0, this.#entries.length - MOST_LINES))
      item.remove();
    this.#onChange();
  }

  /** @param {(line: ChatLine) => ChatLine | null} corrected gives null for a line that is to go */
  amend(corrected) {
    this.#entries = this.#entries.flatMap((entry) => {
      const line = corrected(entry.line);
      if (line?.name === entry.line.name) return [entry];
      const entries = line ? [{ ...entry, line, item: this.#item(line) }] : [];
      entry.item.replaceWith(...entries.map(({ item }) => item));
      return entries;
    });
    this.#onChange();
  }

  /**
   * @param {string} player
   * @param {string | null} name their new one, or null to drop their lines
   */
  nameSpeaker(player, name) {
    this.amend((line) => (line.player !== player ? line : name ? { ...line, name } : null));
  }

  /** @param {ChatLine} line */
  #item(line) {
    const mute = { "aria-label": `Mute ${line.name}`, onclick: () => this.#mute(line) };
    const words = h("p", {}, h("b", {}, speaker(line)), " ", h("span", { dir: "auto" }, line.text));
    return h(
      "li",
      { class: isOwn(line) && "own" },
      words,
      !isOwn(line) && h("button", mute, "Mute"),
    );
  }

  /** @param {ChatLine} line */
  async #mute({ player, name }) {
    if (!(await confirm(`You will see nothing that ${name} says, in any room.`, "Mute"))) return;
    await connection.ask({ type: "mute", player });
    this.nameSpeaker(player, null);
    toast(`${name} is muted. You can undo that under You, on the start page.`);
  }
}

/**
 * Returns the form for saying a line. A guest is asked for a name first.
 * @param {string} code
 * @param {HTMLElement} sending the list in which a line waits until the server has it
 * @returns {HTMLElement}
 */
function entryForm(code, sending) {
  if (!profile().identity) {
    const naming = form("Join the chat", [], () => {
      const next = entryForm(code, sending);
      naming.replaceWith(next);
      next.querySelector("input")?.focus();
    });
    return naming;
  }
  const input = h("input", {
    "aria-label": "Message",
    placeholder: "Say something",
    autocomplete: "off",
    enterkeyhint: "send",
  });
  const problem = h("p", { class: "problem", role: "alert" });
  let earlier = Promise.resolve();

  /**
   * @param {string} text
   * @param {HTMLElement} item
   */
  async function send(text, item) {
    const onWait = (/** @type {Refusal} */ refusal) => fill(problem, refusal.message);
    try {
      await persist({ type: "say", room: code, text, key: newKey() }, undefined, onWait);
      fill(problem);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(problem, error.message);
      input.value = `${text} ${input.value}`.trim();
    }
    item.remove();
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    const item = h("li", { class: "own" }, h("p", {}, h("b", {}, "Sending..."), " ", text));
    sending.append(item);
    item.scrollIntoView({ block: "nearest" });
    input.value = "";
    input.focus();
    earlier = earlier.then(() => send(text, item));
  }

  return h("form", { class: "row", onsubmit }, problem, input, h("button", {}, "Send"));
}

/** @param {ChatLine} line */
function isOwn(line) {
  return line.player === connection.welcome?.player;
}

/**
 * Returns who said a line. "(watching)" comes first, where no name can forge or hide it.
 * @param {ChatLine} line
 */
function speaker({ seat, name }) {
  return seat === null ? `(watching) ${name}` : name;
}
