// The record of practice, kept on the device. Later builds must go on reading this key's format.

const KEY = "cribstats practice 1";

/** @typedef {{ entries: object[], dealt?: Dealt }} Practice */
/** @type {Practice | undefined} what the device would not keep, so that the visit loses nothing */
let unsaved;

/** @returns {Practice} */
export function stored() {
  try {
    return unsaved ?? JSON.parse(localStorage.getItem(KEY) ?? "") ?? { entries: [] };
  } catch {
    return { entries: [] }; // there is none yet, or the browser keeps nothing
  }
}

export function isKept() {
  return unsaved === undefined;
}

/** It is read afresh each time, since another tab may have added to it. */
export function amend(/** @type {(practice: Practice) => Practice} */ changed) {
  const practice = changed(stored());
  try {
    localStorage.setItem(KEY, JSON.stringify(practice));
    unsaved = undefined;
  } catch {
    unsaved = practice;
  }
}
