/**
 * Makes a click act only on what it was aimed at.
 *
 * A control that comes under the pointer, or changes its words there, ignores it for as long as a
 * person takes to notice. Otherwise the second half of a double tap on Start would land on Pause.
 * Controls inside `data-rapid` are meant to be tapped in a row, and may change their words.
 */

const NOTICE_MS = 500;
const FINGER_PX = 20;

/** Where the mouse is, or where the last finger came down. */
let spot = { x: -1, y: -1 };
/** @type {{control?: Element, words?: string}} what was last seen there */
let aimed = {};
/** @type {{x: number, y: number} | undefined} the spot, while clicks there are ignored */
let unsettled;

/** Looks at the spot, and returns the control there if that is news. */
function look() {
  const control = document.elementFromPoint(spot.x, spot.y)?.closest("button, a");
  if (!control) return undefined;
  const words = control.closest("[data-rapid]") ? "" : control.textContent?.replace(/\d/g, "");
  const isNews = control !== aimed.control || words !== aimed.words;
  aimed = { control, words };
  return isNews ? control : undefined;
}

function settle() {
  const control = look();
  if (!control) return;
  const at = { ...spot };
  unsettled = at;
  control.setAttribute("data-unsettled", "");
  setTimeout(() => {
    control.removeAttribute("data-unsettled");
    if (unsettled === at) unsettled = undefined;
  }, NOTICE_MS);
}

/** @param {{x: number, y: number}} point */
const isUnsettled = ({ x, y }) =>
  unsettled && Math.hypot(x - unsettled.x, y - unsettled.y) <= FINGER_PX;

/**
 * A pointer that goes elsewhere is being aimed anew, so its next click counts wherever it is.
 * @param {PointerEvent} event
 */
function follow({ x, y }) {
  spot = { x, y };
  if (!isUnsettled(spot)) unsettled = undefined;
  look();
}

/**
 * Drops a click beside an unsettled control too, since a phone gives a tap to the nearest button.
 * @param {MouseEvent} event
 */
function dropStray(event) {
  const isByKey = !event.detail;
  if (isByKey || !isUnsettled(event)) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("pointermove", follow, true);
addEventListener("pointerdown", follow, true);
addEventListener("scroll", look, true);
addEventListener("click", dropStray, true);
new MutationObserver(settle).observe(document.body, {
  subtree: true,
  childList: true,
  characterData: true,
});
