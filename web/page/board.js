// The controls that the throw and the play share: whose crib, the score and the stakes.

import { address, change } from "./address.js";
import { find } from "./page.js";

/**
 * @param {HTMLElement} screen
 * @returns {(role?: string | null) => void} what sets them from the address, and from the role
 *   that Python found if the address has none
 */
export function board(screen) {
  const roles = [...screen.querySelectorAll("input")].filter((input) => input.name === "role");
  const [own, theirs] = ["own", "theirs"].map((name) =>
    find(`[name=${name}]`, HTMLInputElement, screen),
  );
  const stakes = find("[name=by]", HTMLSelectElement, screen);
  const fold = find(".score", HTMLDetailsElement, screen);

  // The role is written out, so the score needs no star.
  function write() {
    const score = own.value && theirs.value ? `${own.value}-${theirs.value}` : null;
    const role = roles.find((input) => input.checked)?.value ?? null;
    change({ role, score, by: (score && stakes.value) || null, compare: null });
  }
  for (const control of [...roles, stakes]) control.onchange = write;
  for (const half of [own, theirs]) {
    half.oninput = () => {
      half.value = half.value.replace(/\D/g, "");
      showHint();
    };
    half.onchange = () => {
      if (address().has("score") || (own.value && theirs.value)) write();
    };
  }

  function showHint() {
    const isHalf = Boolean(own.value) !== Boolean(theirs.value) || (stakes.value && !own.value);
    find(".half", HTMLElement, screen).textContent = isHalf ? "Enter both scores to use them." : "";
  }

  let scoreShown = "";
  return (role) => {
    const asked = address();
    const score = asked.get("score") ?? "";
    for (const input of roles) input.checked = input.value === (asked.get("role") ?? role);
    // Half a score is in the boxes alone, and stays there while its other half is typed.
    if (score !== scoreShown && (score || (own.value && theirs.value))) {
      [own.value = "", theirs.value = ""] = score.match(/\d+/g) ?? [];
    }
    scoreShown = score;
    if (score) stakes.value = asked.get("by")?.replace(/^win$/, "") ?? "";
    fold.open ||= Boolean(score);
    showHint();
  };
}
