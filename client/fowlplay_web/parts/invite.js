/** The panel that tells friends how to get into a room. */

import { attempt, dialog, h, live, once, redraw, svg, toast } from "../lib/dom.js";
import { askInvite, isHosted } from "../lib/sharing.js";

/** @import { Room } from "../lib/room.js" */
/** @import { Invitation } from "../messages.js" */

const MARGIN = 4; // the light squares that a scanner needs around a code
const LOOPBACK = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;

/**
 * Returns the panel at once, and fills in the link when the server has given it.
 * @param {Room<any>} room
 * @param {{large?: boolean}} [options] `large` is for a big screen, and has no buttons
 */
export function invitePanel(room, { large = false } = {}) {
  const { code } = room;
  return once("invite", () => {
    /** @type {Invitation | undefined} */
    let invitation;
    let problem = "";
    let progress = "";
    /** @param {Error} why */
    const onWait = ({ message }) => {
      progress = message;
      redraw();
    };
    /** @type {(internet?: boolean) => unknown} A failed tunnel leaves the network's link. */
    const ask = (internet) =>
      attempt(
        async () => {
          invitation = await askInvite(code, { internet, onWait }).finally(() => (progress = ""));
          if (internet) problem = "";
        },
        (message) => {
          problem = message;
          if (internet) ask();
        },
      );
    ask();
    const widen = () => h("button", { onclick: () => ask(true) }, "Invite from anywhere");
    const kind = large ? "card invite large" : "card invite";
    return live(h("section", { class: kind, "aria-label": "Invite friends" }), () => {
      const link = invitation?.links[0] ?? "";
      return [
        h("div", { class: "invite-qr" }, invitation && picture(invitation, large)),
        h(
          "div",
          { class: "invite-words" },
          h("h2", {}, "Scan to join"),
          h("p", { class: "invite-code" }, code.replace(/^(.{4})(.{4})$/, "$1-$2")),
          h(
            "div",
            { class: "invite-details" },
            problem && h("p", { class: "problem" }, problem),
            link && linkText(link),
            LOOPBACK.test(link) &&
              h("p", { class: "soft" }, "This link works on this machine only."),
            progress && h("p", { class: "soft", role: "status" }, progress),
            !large && invitation?.notes?.map((note) => h("p", { class: "soft" }, note)),
            link && !large && buttons(code, link),
            link.startsWith("http:") && !large && !progress && isHosted(code) && widen(),
          ),
        ),
      ];
    });
  });
}

/**
 * @param {Invitation} invitation
 * @param {boolean} isLarge
 */
function picture({ links, qr }, isLarge) {
  const onclick = () => dialog("Scan to join", qrCode(qr), otherLinks(links.slice(1)));
  const code = once("qr", () => qrCode(qr));
  return isLarge ? code : h("button", { "aria-label": "Enlarge the QR code", onclick }, code);
}

/**
 * @param {string} code
 * @param {string} link
 */
function buttons(code, link) {
  /** @param {{target: Element}} event */
  function copy({ target }) {
    const address = target.closest(".invite")?.querySelector(".invite-link");
    if (address) getSelection()?.selectAllChildren(address);
    // `navigator.clipboard` needs https, and this does not.
    toast(document.execCommand("copy") ? "The link is copied." : "The link is selected: copy it.");
  }
  const share = () => navigator.share({ title: "Fowlplay", url: link }).catch(() => {}); // cancelled
  return h(
    "div",
    { class: "row" },
    h("button", { class: "primary", onclick: copy }, "Copy link"),
    "share" in navigator && h("button", { onclick: share }, "Share"),
    h("a", { href: `#${code}/screen`, target: "_blank" }, "Big screen"),
  );
}

/**
 * Returns a link as text that wraps before its code, and not inside it.
 * @param {string} link
 */
function linkText(link) {
  const [page, code] = link.split("#");
  return h("p", { class: "invite-link" }, page, h("wbr"), `#${code}`);
}

/** @param {string[]} links */
function otherLinks(links) {
  return links.length > 0 && [h("p", {}, "If that does not open, try:"), ...links.map(linkText)];
}

/**
 * Draws a QR code, black on white in either theme.
 * @param {string[]} rows
 */
export function qrCode(rows) {
  const side = rows.length + 2 * MARGIN;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(
      ({ index, 0: { length } }) => `M${index} ${y}h${length}v1h-${length}z`,
    ),
  );
  const viewBox = `${-MARGIN} ${-MARGIN} ${side} ${side}`;
  return svg(
    "svg",
    { class: "qr", viewBox, role: "img", "aria-label": "QR code of the link" },
    svg("path", { d: runs.join("") }),
  );
}
