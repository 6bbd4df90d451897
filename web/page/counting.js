// Practice at counting: deals a hand or a crib, takes a total, and shows what was missed.

import { ask, freshPlace } from "./asking.js";
import { face, headline, said, shown } from "./blocks.js";
import { pointsEntry } from "./hand.js";
import { button, find, make } from "./page.js";
import { amend, stored } from "./record.js";

/** @type {(table: HTMLElement, answer: HTMLElement) => Promise<void>} */
export async function showCounting(table, answer) {
  const wasHere = answer.contains(document.activeElement);
  answer.replaceChildren();
  const place = freshPlace(table);
  const dealt = await ask(place, "practice.to_count", stored().slips ?? {});

  /** @param {string} points */
  async function judge(points) {
    controls.remove();
    const told = freshPlace(answer);
    const slipsSoFar = stored().slips ?? {};
    const { verdict, blocks, slips } = await ask(told, "practice.count", dealt, points, slipsSoFar);
    amend((record) => ({ ...record, slips }));
    const next = button("Next hand", "main", () => showCounting(table, answer));
    told.replaceChildren(headline(verdict), ...blocks.map(shown), next);
    next.focus({ preventScroll: true });
  }

  const laid = (/** @type {string} */ card) => make("span", "laid", face(card));
  const cards = make(
    "div",
    "felt",
    make("h2", "heading", ...said(dealt.question).childNodes),
    make("div"),
    make("div", "pile", ...dealt.hand.map(laid)),
    make("div", "starter", laid(dealt.starter), "starter"),
  );
  const hint = button("Hint", "", () => answer.replaceChildren(said(dealt.hint)));
  const controls = make("div", "controls", ...pointsEntry("Check", judge), hint);
  place.replaceChildren(cards, controls);
  if (wasHere) find("input", HTMLElement, controls).focus();
}
