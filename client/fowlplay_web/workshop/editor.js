/**
 * A plain editor for Python: a textarea with line numbers and indentation.
 *
 * It owns its element, which no redraw touches. Its edits go through `execCommand`, the only way to
 * change a textarea that the browser's own undo can take back.
 */

import { h } from "../lib/dom.js";

const WIDTH = 4;
const INDENT = " ".repeat(WIDTH);
const OPENS_BLOCK = /^[^#]*:\s*(#.*)?$/;
const MOST_TYPED_LINES = 20;
const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

export class Editor {
  #numbers = h("pre", { "aria-hidden": "true", translate: "no" });
  #area;
  #letsTabOut = false;

  /**
   * @param {string} label
   * @param {string} code
   * @param {(code: string) => void} onChange
   */
  constructor(label, code, onChange) {
    const area = h("textarea", {
      "aria-label": label,
      "aria-describedby": "editor-keys",
      wrap: "off",
      dir: "ltr",
      translate: "no",
      spellcheck: "false", // which also turns off an iPhone's smart quotes
      autocorrect: "off",
      autocapitalize: "off",
      autocomplete: "off",
      writingsuggestions: "false",
    });
    this.#area = area;
    this.element = h("div", { class: "editor" }, this.#numbers, area);
    this.load(code);
    area.setSelectionRange(0, 0);
    area.onkeydown = (event) => this.#takeKey(event);
    area.onpaste = (event) => this.#paste(event);
    area.onscroll = () => this.#number();
    area.oninput = () => {
      this.#number();
      onChange(area.value);
    };
    // A phone's keyboard names no keys, but it does say what it is about to do.
    area.addEventListener("beforeinput", (event) => this.#takeInput(event));
  }

  get code() {
    return this.#area.value;
  }

  /** @param {string} code takes the place of all the text, as one step that can be undone */
  replace(code) {
    this.#write(code, 0, this.code.length);
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
  }

  /** @param {string} code takes the place of all the text, and leaves the focus where it is */
  load(code) {
    this.#area.value = code;
    this.#number();
  }

  undo() {
    this.#area.focus();
    document.execCommand("undo");
  }

  /** @param {number | null | undefined} line to mark as faulty, counted from 1 */
  mark(line) {
    this.element.style.setProperty("--marked", String(line ?? -9));
  }

  /** @param {number} line to put the caret on and bring into view, counted from 1 */
  goTo(line) {
    const area = this.#area;
    const end = this.code.split("\n", line).join("\n").length;
    const height = Number.parseFloat(getComputedStyle(area).lineHeight);
    area.setSelectionRange(end, end);
    area.focus();
    area.scrollTo(0, line * height - area.clientHeight / 2);
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {1 | -1} way moves the selected lines to the next level of indentation, or the one before */
  shift(way) {
    const { selectionStart: start, selectionEnd: end, value } = this.#area;
    const from = this.#lineStart(start);
    const to = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
    const lines = value.slice(from, to);
    const shifted = lines.replace(way > 0 ? /^/gm : /^( {1,4}|\t)/gm, way > 0 ? INDENT : "");
    if (shifted !== lines) this.#write(shifted, from, to);
    const caret = Math.max(from, start + shifted.length - lines.length);
    if (start === end) this.#area.setSelectionRange(caret, caret);
    else this.#area.setSelectionRange(from, from + shifted.length);
  }

  /** @param {number} at */
  #lineStart(at) {
    return this.code.slice(0, at).lastIndexOf("\n") + 1;
  }

  /** Returns the caret's line as far as the caret. */
  #beforeCaret() {
    const at = this.#area.selectionStart;
    return this.code.slice(this.#lineStart(at), at);
  }

  /** @param {string} text */
  #write(text, from = this.#area.selectionStart, to = this.#area.selectionEnd) {
    const area = this.#area;
    area.focus();
    area.setSelectionRange(from, to);
    // Chromium takes seconds over a long `insertText`. A textarea keeps HTML as text.
    const isLong = text.split("\n").length > MOST_TYPED_LINES;
    const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    if (isLong && document.execCommand("insertHTML", false, escaped)) return;
    if (document.execCommand("insertText", false, text)) return;
    area.setRangeText(text, from, to, "end");
    area.dispatchEvent(new Event("input"));
  }

  #number() {
    const count = this.code.split("\n").length;
    const numbers = Array.from({ length: count }, (_, at) => at + 1).join("\n");
    if (this.#numbers.textContent !== numbers) this.#numbers.textContent = numbers;
    this.#numbers.scrollTop = this.#area.scrollTop;
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    if (MODIFIERS.includes(event.key)) return;
    const letsTabOut = this.#letsTabOut;
    this.#letsTabOut = event.key === "Escape";
    if (event.key !== "Tab" || letsTabOut || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [before, { selectionStart, selectionEnd }] = [this.#beforeCaret(), this.#area];
    if (event.shiftKey || selectionStart !== selectionEnd) this.shift(event.shiftKey ? -1 : 1);
    else this.#write(INDENT.slice(before.length % WIDTH));
  }

  /** @param {InputEvent} event */
  #takeInput(event) {
    const [before, { selectionStart: start, selectionEnd: end }] = [
      this.#beforeCaret(),
      this.#area,
    ];
    const { inputType, cancelable } = event;
    if (!cancelable) return;
    if (!this.#area.offsetParent) {
      event.preventDefault(); // a page has one history, and so an undo can reach a hidden editor
    } else if (inputType === "insertLineBreak" || inputType === "insertParagraph") {
      const indent = before.replace(/\S.*/, "") + (OPENS_BLOCK.test(before) ? INDENT : "");
      if (!indent) return;
      event.preventDefault();
      this.#write(`\n${indent}`);
    } else if (inputType === "deleteContentBackward" && start === end && /^ +$/.test(before)) {
      this.#area.setSelectionRange(start - (before.length % WIDTH || WIDTH), end);
    }
  }

  /**
   * Pastes with plain spaces for an indent, since nobody can see a tab among spaces.
   * @param {ClipboardEvent} event
   */
  #paste(event) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const plain = text.replace(/^[ \t\u00a0]+/gm, (indent) =>
      indent.replaceAll("\u00a0", " ").replace(/ {4}| {0,3}\t/g, INDENT),
    );
    if (plain === text) return;
    event.preventDefault();
    this.#write(plain.replace(/\r\n?/g, "\n"));
  }
}
