// Cards that are held, large enough for a thumb, and a box for what they count.

import { face } from "./blocks.js";
import { button, make } from "./page.js";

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
    for (const card of buttonsOf(hand)) {
      const isPicked = picked.includes(card);
      card.disabled = Boolean(legal && !legal.includes(card.value));
      card.ariaPressed = String(isPicked);
      card.onclick = () =>
        mark(isPicked ? picked.filter((one) => one !== card) : [...picked, card].slice(-wanted));
    }
    confirm.disabled = picked.length < wanted;
    confirm.value = picked.map((card) => card.value).join(" ");
  }
  mark([]);
}

/** @type {(label: string, onClaim: (points: string) => void) => HTMLElement[]} */
export function pointsEntry(label, onClaim) {
  const points = Object.assign(make("input"), { inputMode: "numeric", maxLength: 2 });
  const claim = button(label, "main", () => onClaim(points.value));
  points.ariaLabel = "Points";
  points.placeholder = "points";
  points.oninput = () => {
    points.value = points.value.replace(/\D/g, "");
    claim.disabled = !points.value;
  };
  points.onkeyup = ({ key }) => key !== "Enter" || claim.click();
  claim.disabled = true;
  return [points, claim];
}
