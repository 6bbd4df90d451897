// The record of games and practice, kept on the device. Later builds must go on reading this key's
// format, which is `Stored` in records.d.ts. They may add fields to it.

import { link, make } from "./page.js";

const KEY = "cribstats practice 1";
const SET_ASIDE = `${KEY} unread`;

/** @type {Stored | undefined} what the device would not keep, so that the visit loses nothing */
let unsaved;
/** The browser keeps nothing, or has no room to set a record aside. Then nothing is written. */
let isBarred = false;

/** @returns {Stored} */
export function stored() {
  if (unsaved) return unsaved;
  try {
    const text = localStorage.getItem(KEY);
    if (text === null) return { entries: [] };
    const record = parsed(text);
    if (record) return record;
    putAside(text);
    localStorage.removeItem(KEY);
    return { entries: [] };
  } catch {
    isBarred = true;
    return { entries: [] };
  }
}

/** @type {(text: string) => Stored | undefined} */
function parsed(text) {
  try {
    const record = JSON.parse(text);
    return record.entries.every((/** @type {any} */ entry) => entry.row) ? record : undefined;
  } catch {
    return undefined;
  }
}

/** Somebody may yet be able to read it, so it is moved out of the way. */
export function putAside(/** @type {string} */ text) {
  localStorage.setItem(`${SET_ASIDE} ${Date.now()}`, text);
}

/** The text of each record that could not be read. */
export function setAside() {
  if (isBarred) return [];
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(SET_ASIDE));
  return keys.map((key) => localStorage.getItem(key) ?? "");
}

/** Asks the browser to keep the record for good. The note says so if it will not. */
export function safekeeping(/** @type {boolean} */ withLink) {
  const note = make("p", "note");
  const download = withLink ? link("Download it", { progress: "" }) : "Download it";
  if (unsaved) {
    note.className = "trouble";
    note.append("This browser will not keep your record. ", download, " before you leave.");
    return note;
  }
  Promise.resolve(navigator.storage?.persist?.()).then((isGranted) => {
    const risk = "This browser may clear your record, as Safari does after a week without a visit.";
    if (!isGranted) note.append(`${risk} `, download, " to be safe.");
  });
  return note;
}

/** @type {(row: Row, grades: Grade[]) => void} */
export function keepGrades(row, grades) {
  const text = JSON.stringify(row);
  /** @param {Entry} entry */
  const lacksThem = (entry) => !entry.grades && JSON.stringify(entry.row) === text;
  const { entries } = stored();
  if (!entries.some(lacksThem)) return;
  amend((record) => ({
    ...record,
    entries: record.entries.map((entry) => (lacksThem(entry) ? { ...entry, grades } : entry)),
  }));
}

/** It is read afresh each time, since another tab may have added to it. */
export function amend(/** @type {(record: Stored) => Stored} */ changed) {
  const record = changed(stored());
  unsaved = record;
  if (isBarred) return;
  try {
    localStorage.setItem(KEY, JSON.stringify(record));
    unsaved = undefined;
  } catch (error) {
    console.warn(error); // `safekeeping` now says so
  }
}
