/**
 * A bot or a breed that is being written. Each key press is kept in this browser at once, and stays
 * there until the server has it.
 */

import { connection, persist, Refusal, serverInfo } from "../lib/connection.js";
import { redraw } from "../lib/dom.js";
import { profile, remember } from "../lib/profile.js";
import { workshopKey } from "../lib/sharing.js";
import { Editor } from "./editor.js";

/** @import { Draft as Stored, Workshop } from "../messages.js" */
/** @typedef {"bot" | "breed"} Kind */

const SAVE_AFTER_MS = 1000;
const ENVELOPE_BYTES = 256;
const MOST_JSON_BYTES = 6; // that one character can take

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

export class Draft {
  /** @type {Stored | undefined} what another tab or device has saved, while this has changes too */
  other;
  /** Why it could not be saved. */
  problem = "";

  #name;
  /** @type {string | undefined} the text of `revision`, if that is known */
  #stored;
  /** @type {string | undefined} the last text sent, which the server may have without having said so */
  #sent;
  /** @type {Promise<void> | undefined} */
  #saving;
  #timer = 0;

  /**
   * @param {Kind} kind
   * @param {Workshop} workshop
   */
  constructor(kind, workshop) {
    this.#name = `${connection.welcome?.player} ${kind}`;
    const unsaved = profile().drafts?.[this.#name];
    const { text, revision } = unsaved ?? workshop[kind];
    this.kind = kind;
    this.revision = revision;
    this.mostBytes = workshop.most_bytes;
    this.#sent = unsaved?.sent;
    this.editor = new Editor(`${kind}.py`, text, () => this.#change());
    this.take(workshop[kind]);
  }

  get isSaved() {
    return this.editor.code === this.#stored && !this.#saving;
  }

  get bytes() {
    return utf8(this.editor.code).length;
  }

  /** @param {Stored} stored what the server has now */
  take(stored) {
    if (!this.#saving) this.#compare(stored);
  }

  /** @param {boolean} keepsOwn or else takes the `other` text, which an undo takes back */
  settle(keepsOwn) {
    if (!this.other) return;
    const { text, revision } = this.other;
    [this.#stored, this.revision, this.other] = [text, revision, undefined];
    if (!keepsOwn) this.editor.replace(text);
    this.#change();
  }

  /** Resolves once the server has the text as it stands, or rejects with the reason. */
  save() {
    clearTimeout(this.#timer);
    this.#saving ??= this.#sendUntilSaved().finally(() => {
      this.#saving = undefined;
      redraw();
    });
    return this.#saving;
  }

  /** @param {Stored} stored */
  #compare(stored) {
    const { text, revision } = stored;
    const isOwn = revision === this.revision || text === this.#sent || text === this.editor.code;
    if (!isOwn && this.editor.code !== this.#stored) {
      this.other = stored;
      return;
    }
    [this.#stored, this.revision, this.other] = [text, revision, undefined];
    if (!isOwn) this.editor.load(text);
    this.#change();
  }

  #change() {
    this.#keep();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save().catch(() => {}), SAVE_AFTER_MS);
    redraw();
  }

  #keep() {
    const [text, { drafts }] = [this.editor.code, profile()];
    const isNeeded = text !== this.#stored || this.#sent !== undefined;
    const unsaved = isNeeded ? { text, revision: this.revision, sent: this.#sent } : undefined;
    if (unsaved || drafts?.[this.#name]) remember({ drafts: { ...drafts, [this.#name]: unsaved } });
  }

  async #sendUntilSaved() {
    try {
      while (this.editor.code !== this.#stored) await this.#send(this.editor.code);
      this.problem = "";
    } catch (error) {
      if (error instanceof Refusal) this.problem = error.message;
      throw error;
    }
  }

  /** @param {string} text */
  async #send(text) {
    const refuse = (/** @type {string} */ why) =>
      new Refusal({ code: "invalid", message: `Your ${this.kind} ${why}` });
    if (this.other) throw refuse("has two versions. Choose one.");
    if (this.bytes > this.mostBytes)
      throw refuse(`is over ${this.mostBytes / 1024} KB, and is not saved until it is shorter.`);
    const { kind, revision } = this;
    const key = workshopKey();
    const pieces = await piecesOf(text);
    const last = { text: pieces.pop() ?? "", parts: pieces.length };
    this.#sent = text;
    this.#keep();
    try {
      for (const [part, text] of pieces.entries())
        connection.ask({ type: "upload", text, part, key }).catch(() => {}); // then the rest is stale
      const saved = await persist({ type: "save_draft", kind, revision, key, ...last });
      [this.#stored, this.revision] = [text, saved.revision];
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "stale")) throw error;
      await new Promise((resolve) => setTimeout(resolve, SAVE_AFTER_MS));
      this.#compare((await persist({ type: "workshop", key }))[kind]);
    }
    this.#sent = undefined;
    this.#keep();
  }
}

/**
 * Returns a text in pieces that each fit a message, without any half of a character.
 * @param {string} text
 */
async function piecesOf(text) {
  const room = (await serverInfo()).limits.message_bytes - ENVELOPE_BYTES;
  const piece = new RegExp(`.{1,${Math.floor(room / MOST_JSON_BYTES)}}`, "gsu");
  return [...(text.replace(/\p{Surrogate}/gu, "\ufffd").match(piece) ?? [])];
}
