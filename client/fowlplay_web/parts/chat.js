/** A room's chat: a button that counts unread lines, and the drawer that it opens. */

import { connection, listen, newKey, persist, Refusal } from "../lib/connection.js";
import { announce, attempt, confirm, dialog, h, once, onKeys, redraw, toast } from "../lib/dom.js";
import { form } from "../lib/forms.js";
import { sentence } from "../lib/narration.js";
import { profile } from "../lib/profile.js";

/** @import { Room } from "../lib/room.js" */
/** @import { ChatLine } from "../messages.js" */

const MOST_LINES = 200;

/** @type {Map<string | null | undefined, Outbox>} by room, so that a draft outlives its page */
const outboxes = new Map();

/**
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function chatButton(room, signal) {
  /** @type {ChatLine[]} each once and in order, however often they arrive */
  let lines = [];
  /** @type {Set<ChatLine["line"]>} */
  let read = new Set();
  let isOpen = false;
  const outbox = outboxes.get(room.code) ?? new Outbox(room.code);
  outboxes.set(room.code, outbox);
  // The page before is still shown, and a tournament or a rematch may be taking the player from it.
  const interrupted = outboxes.get(document.activeElement?.getAttribute("data-room"));

  function toggle() {
    isOpen = !isOpen;
    read = new Set(lines.map(({ line }) => line));
    // Or the space bar, which fires, would open it again.
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  }

  /** @param {ChatLine[]} more */
  function add(more) {
    const byId = new Map([...lines, ...more].map((each) => [each.line, each]));
    lines = [...byId.values()].sort((a, b) => a.at - b.at).slice(-MOST_LINES);
  }

  /** Replaces the lines, since a speaker may have been renamed or removed meanwhile. */
  async function load() {
    const before = new Set(lines);
    const chat = await persist({ type: "chat", room: room.code }, signal);
    const since = lines.filter((line) => !before.has(line));
    lines = chat.lines;
    add(since);
  }

  /**
   * @param {string} player
   * @param {string | null} name their new one, or null to drop their lines
   */
  function nameSpeaker(player, name) {
    lines = lines.flatMap((line) =>
      line.player !== player ? line : name ? { ...line, name } : [],
    );
  }

  /** @param {ChatLine} line */
  async function mute({ player, name }) {
    if (!(await confirm(`You will see nothing that ${name} says, in any room.`, "Mute"))) return;
    await connection.ask({ type: "mute", player });
    nameSpeaker(player, null);
    toast(`${name} is muted. You can undo that under You, on the start page.`);
  }

  /** @param {ChatLine & {kind: string, room?: string}} notice */
  function takeNotice(notice) {
    if (notice.room !== room.code) return;
    if (notice.kind === "resumed") attempt(load);
    if (notice.kind === "speaker") nameSpeaker(notice.player, notice.name);
    redraw();
    if (notice.kind !== "chat") return;
    add([notice]);
    if (!isOwn(notice)) announce(`Chat, ${speaker(notice)}: ${notice.text}`);
  }

  /** @param {ChatLine} line */
  function row(line) {
    const muting = { "aria-label": `Mute ${line.name}`, onclick: () => mute(line) };
    return h(
      "li",
      { key: line.line, class: isOwn(line) && "own" },
      h("p", {}, h("b", {}, speaker(line)), " ", h("span", { dir: "auto" }, line.text)),
      !isOwn(line) && h("button", muting, "Mute"),
    );
  }

  function drawer() {
    const onkeydown = (/** @type {KeyboardEvent} */ { key, isComposing }) =>
      key === "Escape" && !isComposing && toggle();
    const close = h("button", { "aria-label": "Close the chat", onclick: toggle }, "×");
    const onnew = (/** @type {Element} */ box) => box.querySelector("button")?.focus();
    const said = () => h("ol", { "data-empty": "Nothing said yet." }, lines.map(row));
    const isUnheard = room.seat === null && room.state.phase !== "over" && room.code !== "ISLAND";
    return h(
      "dialog",
      { class: "chat", "aria-label": "Chat", open: true, onkeydown, onnew },
      h("div", { class: "bar" }, h("h2", {}, "Chat"), close),
      h(
        "div",
        { class: "lines", role: "group", "aria-label": "What was said", tabindex: 0 },
        h("div", {}, once("said", said, lines), outbox.waiting()),
      ),
      isUnheard && h("p", { class: "soft" }, sentence("chat.unheard")),
      room.may("say") && outbox.entry(),
    );
  }

  let wasOver = room.state.phase === "over";
  room.onChange(() => {
    const isOver = room.state.phase === "over";
    if (isOver && !wasOver && room.seat !== null) attempt(load); // for what spectators said
    wasOver = isOver;
  });
  listen("notice", takeNotice, signal);
  listen("reopen", () => attempt(load), signal);
  onKeys({ t: toggle }, signal);
  attempt(load);
  return () => {
    const unread = !isOpen && lines.filter((each) => !read.has(each.line) && !isOwn(each)).length;
    const badge = !!unread && [unread, h("span", { class: "unseen" }, " unread")];
    const toggling = { "aria-expanded": String(isOpen), onclick: toggle };
    return h(
      "div",
      { class: "chat-button", onnew: () => interrupted?.goOnTyping() },
      h("button", toggling, "Chat", badge && h("span", { class: "badge" }, badge)),
      isOpen && drawer(),
    );
  };
}

/** What the player is typing, and their lines until the server has them. */
class Outbox {
  #code;
  #draft = "";
  #problem = "";
  /** @type {Map<string, string>} by the key that makes each safe to repeat */
  #unsent = new Map();
  #earlier = Promise.resolve();
  #naming = form("Join the chat", [], redraw);

  /** @param {string} code */
  constructor(code) {
    this.#code = code;
  }

  waiting() {
    const onnew = (/** @type {Element} */ item) => item.scrollIntoView({ block: "nearest" });
    const rows = [...this.#unsent].map(([key, text]) =>
      h("li", { key, class: "own", onnew }, h("p", {}, h("b", {}, "Sending..."), " ", text)),
    );
    return h("ul", { class: "soft" }, rows);
  }

  /** Holds the keyboard until the player turns to the new page, so that no letter is a turn. */
  goOnTyping() {
    const box = dialog(
      "Your game is ready",
      h("p", {}, "What you were typing is kept, for the chat that you were in."),
      () => [this.entry(), this.waiting()],
      h("button", { class: "primary", onclick: () => box.close() }, "To the game"),
    );
  }

  /** Returns the form for saying a line. A guest is asked for a name first. */
  entry() {
    const focus = (/** @type {Element} */ parent) => {
      const field = parent.querySelector("input");
      field?.focus();
      field?.setSelectionRange(field.value.length, field.value.length);
    };
    const naming = once("naming", () => this.#naming);
    if (!profile().identity) return h("div", { onnew: focus }, naming);
    const onsubmit = (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      focus(/** @type {Element} */ (event.target));
      return this.#submit();
    };
    const input = h("input", {
      "aria-label": "Message",
      "data-room": this.#code,
      placeholder: "Say something",
      autocomplete: "off",
      enterkeyhint: "send",
      value: this.#draft,
      oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => {
        this.#draft = target.value;
      },
    });
    const problem = h("p", { class: "problem", role: "alert" }, this.#problem);
    return h(
      "form",
      { class: "row say", onsubmit, onnew: focus },
      problem,
      input,
      h("button", {}, "Send"),
    );
  }

  #submit() {
    const [key, text] = [newKey(), this.#draft.trim()];
    if (!text) return;
    this.#draft = "";
    this.#unsent.set(key, text);
    this.#earlier = this.#earlier.then(() => this.#send(key, text));
    return this.#earlier;
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  async #send(key, text) {
    const explain = (/** @type {Refusal} */ refusal) => {
      this.#problem = refusal.message;
      redraw();
    };
    try {
      await persist({ type: "say", room: this.#code, text, key }, undefined, explain);
      this.#problem = "";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      explain(error);
      this.#draft = `${text} ${this.#draft}`.trim();
    }
    this.#unsent.delete(key);
  }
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
