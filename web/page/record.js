// The record of practice, kept on the device. Later builds must go on reading this key's format.

const KEY = "cribstats practice 1";
const SET_ASIDE = `${KEY} unread`;

/** @typedef {{ entries: object[], dealt?: Dealt }} Practice */
/** @type {Practice | undefined} what the device would not keep, so that the visit loses nothing */
let unsaved;
/** The browser keeps nothing, or has no room to set a record aside. Then nothing is written. */
let isBarred = false;

/** @returns {Practice} */
export function stored() {
  if (unsaved) return unsaved;
  try {
    const text = localStorage.getItem(KEY);
    if (text === null) return { entries: [] };
    const practice = parsed(text);
    if (practice) return practice;
    // Somebody may yet be able to read it, so it is moved out of the way.
    localStorage.setItem(`${SET_ASIDE} ${Date.now()}`, text);
    localStorage.removeItem(KEY);
    return { entries: [] };
  } catch {
    isBarred = true;
    return { entries: [] };
  }
}

/** @type {(text: string) => Practice | undefined} */
function parsed(text) {
  try {
    const practice = JSON.parse(text);
    return practice.entries.every((/** @type {any} */ entry) => entry.row) ? practice : undefined;
  } catch {
    return undefined;
  }
}

/** The text of each record that could not be read. */
export function setAside() {
  if (isBarred) return [];
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(SET_ASIDE));
  return keys.map((key) => localStorage.getItem(key) ?? "");
}

/** Asks the browser never to clear the record of its own accord, and says whether it agrees. */
export async function isKeptForGood() {
  return Boolean(await navigator.storage?.persist?.());
}

export function isKept() {
  return unsaved === undefined;
}

/** It is read afresh each time, since another tab may have added to it. */
export function amend(/** @type {(practice: Practice) => Practice} */ changed) {
  const practice = changed(stored());
  unsaved = practice;
  if (isBarred) return;
  try {
    localStorage.setItem(KEY, JSON.stringify(practice));
    unsaved = undefined;
  } catch (error) {
    console.warn(error); // `isKept` now says so
  }
}
