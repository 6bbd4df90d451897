// The controls that the throw and the play share: whose crib, the score and the stakes.
// They also show any setting that a link has brought, and that has no control.

import { address, change } from "./address.js";
import { withCards } from "./blocks.js";
import { find } from "./page.js";

const FROM_LINKS = Object.entries({ variant: "Game", opponent: "Opponent", discard: "Your throw" });
const PAUSE = 700; // milliseconds after a key, before a score that is being typed is used

/**
 * @param {HTMLElement} screen
 * @param {Record<string, null>} withNewScore what else changes in the address with the score
 * @returns {(role?: string | null, score?: number[] | null) => void} what sets them from the
 *   address, and from the role and the present score that Python found
 */
export function scoreControls(screen, withNewScore = {}) {
  const roles = [...screen.querySelectorAll("input")].filter((input) => input.name === "role");
  const [own, theirs] = ["own", "theirs"].map((name) =>
    find(`[name=${name}]`, HTMLInputElement, screen),
  );
  const stakes = find("[name=by]", HTMLSelectElement, screen);
  const fold = find(".score", HTMLDetailsElement, screen);

  const settings = find(".settings", HTMLElement, screen);
  /** @type {ReturnType<typeof setTimeout> | undefined} while a score is being typed */
  let typing;

  // The role is written out, so the score needs no star.
  function write() {
    const isNew = typing !== undefined;
    clearTimeout(typing);
    typing = undefined;
    if (screen.hidden) return;
    const typed = own.value && theirs.value ? `${own.value}-${theirs.value}` : null;
    const score = isNew ? typed : (address().get("score")?.replace("*", "") ?? null);
    const role = roles.find((input) => input.checked)?.value ?? null;
    const by = (score && stakes.value) || null;
    change({ role, score, by, compare: null, ...(isNew && withNewScore) });
  }
  for (const control of [...roles, stakes]) control.onchange = write;
  for (const half of [own, theirs]) {
    half.oninput = () => {
      half.value = half.value.replace(/\D/g, "");
      showHint();
      if (!(address().has("score") || (own.value && theirs.value))) return;
      clearTimeout(typing);
      typing = setTimeout(write, PAUSE);
      screen.classList.add("stale");
    };
    half.onchange = () => typing === undefined || write();
  }
  find("button", HTMLElement, settings).onclick = () =>
    change(Object.fromEntries(FROM_LINKS.map(([name]) => [name, null])));

  function showHint() {
    const isHalf = Boolean(own.value) !== Boolean(theirs.value) || (stakes.value && !own.value);
    find(".half", HTMLElement, screen).textContent = isHalf ? "Enter both scores to use them." : "";
  }

  let scoreShown = "";
  return (role, scoreNow) => {
    const asked = address();
    const score = scoreNow?.join("-") ?? asked.get("score") ?? "";
    for (const input of roles) input.checked = input.value === (asked.get("role") ?? role);
    // Half a score is in the boxes alone, and stays there while its other half is typed.
    const isKnown = scoreNow || !asked.has("played_then") || !own.value;
    if (typing === undefined && isKnown && score !== scoreShown) {
      if (score || (own.value && theirs.value)) {
        [own.value = "", theirs.value = ""] = score.match(/\d+/g) ?? [];
      }
      scoreShown = score;
    }
    screen.classList.toggle("stale", typing !== undefined);
    if (score) stakes.value = asked.get("by")?.replace(/^win$/, "") ?? "";
    fold.open ||= Boolean(score);
    showHint();

    const brought = FROM_LINKS.filter(([name]) => asked.get(name));
    const told = brought.map(([name, label]) => `${label}: ${asked.get(name)}.`).join(" ");
    find("span", HTMLElement, settings).replaceChildren(...withCards(told));
    settings.hidden = !brought.length;
  };
}
