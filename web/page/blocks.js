// Sets Python's sentences and tables on the page.

import { facts, find, make } from "./page.js";

/** A card's face, which a screen reader says in words. */
export function face(/** @type {string} */ name) {
  const card = facts.cards[name];
  if (!card) return make("span", "face", name); // a rank alone
  const shown = make("span", card.red ? "face red" : "face", card.face);
  shown.role = "img";
  shown.ariaLabel = card.spoken;
  return shown;
}

/** A text, with each card in it as a face. */
export function withCards(/** @type {string} */ text) {
  return text.split(new RegExp(facts.cardPattern)).map((part, at) => (at % 2 ? face(part) : part));
}

/** @param {Block} block */
export function shown(block) {
  if ("text" in block) return make("p", "", ...withCards(block.text));
  if ("header" in block) return table(block);
  const remarks = block.remarks.map((remark) => make("li", "", ...withCards(remark)));
  return make("div", "", make("h3", "", ...withCards(block.heading)), make("ul", "", ...remarks));
}

/** Blocks that are out of sight until they are asked for. */
export function folded(/** @type {string} */ title, /** @type {Block[]} */ blocks) {
  if (!blocks.length) return "";
  return make("details", "", make("summary", "", title), ...blocks.map(shown));
}

/** A paragraph that a screen reader says at once. */
export function said(/** @type {string} */ text) {
  find("#said", HTMLElement).append(make("p", "", ...withCards(text)));
  return make("p", "", ...withCards(text));
}

/** The same, as a heading. */
export function headline(/** @type {string} */ text) {
  return make("h2", "headline", ...said(text).childNodes);
}

/** @param {TableBlock} block */
function table({ header, rows, left, footnote }) {
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (tag, cells) =>
    make(
      "tr",
      "",
      ...cells.map((cell, at) => make(tag, left.includes(at) ? "left" : "", ...withCards(cell))),
    );
  const body = make("tbody", "", ...rows.map((cells) => row("td", cells)));
  const wide = make("div", "wide", make("table", "", make("thead", "", row("th", header)), body));
  return make("div", "", wide, footnote && make("p", "note", footnote));
}
