/** Calls a player who is looking elsewhere, and keeps their screen from going to sleep. */

import { radios, remembered } from "../lib/forms.js";

const SWITCH = "Sound and vibration when it is your turn";
const CHIME_SECONDS = 0.3;

/** @type {AudioContext | undefined} */
let audio;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let wakeLock;

const isOn = () => remembered(SWITCH, [true, false]);

/** Returns the field that turns `chime` on and off. */
export function alertSwitch() {
  /** @type {[boolean, string][]} */
  const options = [
    [true, "On"],
    [false, "Off"],
  ];
  return radios(SWITCH, options, isOn(), chime);
}

/** Plays two rising notes, and vibrates. */
export function chime() {
  if (!(audio && isOn())) return;
  navigator.vibrate?.(120);
  if (audio.state !== "running") return; // or it would sound at the next tap
  const [tone, volume, now] = [audio.createOscillator(), audio.createGain(), audio.currentTime];
  tone.frequency.setValueAtTime(660, now).setValueAtTime(880, now + CHIME_SECONDS / 3);
  volume.gain.setValueAtTime(0.2, now).linearRampToValueAtTime(0, now + CHIME_SECONDS);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + CHIME_SECONDS);
}

/**
 * Holds or releases the screen. A browser allows that only under https, and may still refuse.
 * @param {boolean} isWanted
 */
export function keepAwake(isWanted) {
  if (isWanted && !document.hidden) {
    wakeLock ??= navigator.wakeLock?.request("screen").catch(() => undefined);
  } else {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = undefined;
  }
}

/** A browser lets a page start its sound, or vibrate, only once the player has pressed something. */
function allowSound() {
  audio ??= new AudioContext();
  audio.resume().catch(() => {});
}

addEventListener("click", allowSound);
addEventListener("keydown", allowSound);
