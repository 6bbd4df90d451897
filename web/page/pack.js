// The 52 cards to tap. They are one stop for the Tab key, and the arrow keys move among them.

import { facts, find } from "./page.js";

/**
 * The words of a text of cards, with each that is plainly a card under its own name.
 * It is only for marking the pack: Python reads the text itself.
 */
export function wordsOf(/** @type {string} */ text) {
  const pieces =
    text
      .toUpperCase()
      .replaceAll("10", "T")
      .match(/GO|[^\s,;-][CDHS]?/g) ?? [];
  return pieces.map((piece) => (piece === "GO" ? "go" : piece));
}

export function isCard(/** @type {string} */ word) {
  return Object.hasOwn(facts.cards, word);
}

/** The cards with this one added, or taken out if it was there. */
export function toggled(/** @type {string[]} */ cards, /** @type {string} */ card) {
  return cards.includes(card) ? cards.filter((other) => other !== card) : [...cards, card];
}

/**
 * @param {HTMLElement} screen
 * @param {(card: string) => void} onTap
 * @returns {(chosen: string[], mine?: string[]) => void} what marks some of the cards
 */
export function pack(screen, onTap) {
  const grid = find(".pack", HTMLElement, screen);
  const buttons = [...grid.querySelectorAll("button")];
  for (const button of buttons) {
    button.onclick = () => onTap(button.value);
    button.onfocus = () => {
      for (const other of buttons) other.tabIndex = other === button ? 0 : -1;
    };
    button.onkeydown = (event) => {
      const next = beside(buttons, button, event.key);
      if (next) event.preventDefault();
      next?.focus();
    };
  }
  return (chosen, mine = []) => {
    for (const button of buttons) {
      button.ariaPressed = String(chosen.includes(button.value));
      button.classList.toggle("mine", mine.includes(button.value));
      button.ariaDescription = mine.includes(button.value) ? "in my hand" : null;
    }
  };
}

/** @type {(buttons: HTMLElement[], from: HTMLElement, key: string) => HTMLElement | undefined} */
function beside(buttons, from, key) {
  const column = buttons.filter((button) => button.offsetLeft === from.offsetLeft);
  const line = key === "ArrowUp" || key === "ArrowDown" ? column : buttons;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[key];
  return step ? line[line.indexOf(from) + step] : undefined;
}
