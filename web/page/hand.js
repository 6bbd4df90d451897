// Cards that are held, large enough for a thumb.

import { face } from "./blocks.js";
import { make } from "./page.js";

/** A button for each card, and a gap for each null. They are of no use until `offer` is called. */
export function handOf(/** @type {(string | null)[]} */ cards) {
  const held = cards.map((card) => {
    if (card === null) return make("span");
    return Object.assign(make("button", "card", face(card)), { value: card, disabled: true });
  });
  return make("div", "hand", ...held);
}

/** @param {HTMLElement} hand */
export function buttonsOf(hand) {
  return [...hand.querySelectorAll("button")];
}

/**
 * Lets the player pick so many cards of a hand, and then confirm them.
 * @param {HTMLElement} hand
 * @param {number} wanted
 * @param {HTMLButtonElement} confirm is disabled until there are enough. Its value is their names
 * @param {string[]} [legal] all of them, unless this is given
 */
export function offer(hand, wanted, confirm, legal) {
  /** @param {HTMLButtonElement[]} picked */
  function mark(picked) {
    for (const button of buttonsOf(hand)) {
      const isPicked = picked.includes(button);
      button.disabled = Boolean(legal && !legal.includes(button.value));
      button.ariaPressed = String(isPicked);
      button.onclick = () =>
        mark(
          isPicked ? picked.filter((one) => one !== button) : [...picked, button].slice(-wanted),
        );
    }
    confirm.disabled = picked.length < wanted;
    confirm.value = picked.map((button) => button.value).join(" ");
  }
  mark([]);
}
