/** The pages that say why there is nothing to show, and what to do about it. */

import { h } from "../lib/dom.js";
import { page } from "../lib/forms.js";
import { profile, replaceIdentity } from "../lib/profile.js";
import { everyMoment } from "../lib/timers.js";

/** @import { Refusal } from "../lib/connection.js" */
/** @import { Profile } from "../lib/profile.js" */

const RETRY_MS = 3000;

/** @param {Refusal} refusal */
export function problemPage({ code, message, isPassing }) {
  const home = h("a", { class: "button primary", href: "#" }, "Go to the start");
  if (code === "no_such_room") {
    const advice = "Check the code with whoever sent it. You can type it on the start page.";
    return page("No such room", h("p", {}, message), h("p", {}, advice), home);
  }
  const become = (/** @type {Profile["identity"]} */ identity) => () => {
    replaceIdentity(identity);
    location.reload();
  };
  const anew = h(
    "button",
    { class: "primary", onclick: become(undefined) },
    "Play as a new player",
  );
  if (code === "bad_token") {
    const { identity, earlier = [] } = profile();
    const again = h("button", { onclick: become(identity) }, "Try again");
    const back = earlier.map((one) =>
      h("button", { onclick: become(one) }, `Switch to ${one.name}`),
    );
    const why =
      "This server does not know you. Its operator may have issued you a new key, or it may be another server at the same address.";
    const askForKey = async () => (await import("../parts/identity.js")).askForKey();
    const key = h("button", { onclick: askForKey }, "Use a code or key");
    return page(
      "Not known here",
      h("p", {}, why),
      h("p", {}, "Your old identity is kept."),
      again,
      ...back,
      key,
      anew,
    );
  }
  return page(
    "That did not work",
    h("p", {}, message),
    isPassing && h("p", {}, "Trying again..."),
    code === "not_allowed" && profile().identity?.room && anew,
    home,
  );
}

/**
 * Returns the page for an error of the script's own, or for a module that did not load. Then it
 * reloads once the server answers, because a browser never fetches a failed module again.
 * @param {unknown} error
 * @param {AbortSignal} signal
 */
export function errorPage(error, signal) {
  // Only their words tell the two apart: those of Chrome and Firefox, and then Safari's.
  if (!/dynamically imported module|importing a module script failed/i.test(String(error))) {
    return page(
      "This page has gone wrong",
      h("p", {}, "The fault is in the page, and your games are safe on the server."),
      h("code", {}, String(error)),
      h("button", { class: "primary", onclick: () => location.reload() }, "Reload"),
    );
  }
  const reload = () =>
    fetch(".", { signal }).then(
      ({ ok }) => ok && location.reload(),
      () => {},
    );
  everyMoment(reload, signal, RETRY_MS);
  return page("No answer", h("p", {}, "The server is not answering. This page keeps trying."));
}
