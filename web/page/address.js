// The address is the one record of what is being asked. Controls write to it, and screens read it.

/** @type {() => void} */
let onChange = () => {};

export function address() {
  return new URLSearchParams(location.hash.slice(1));
}

/** Whether the cards are still being picked, so that it is too soon to find fault with them. */
export function isDraft() {
  return history.state?.draft === true;
}

/**
 * Back passes over drafts, and goes from one question to the one before.
 * @param {Record<string, string | null>} changes null takes a name out
 * @param {string[]} steps as `stepsSoFar` is to give them from now on
 */
export function change(changes, draft = isDraft(), steps = stepsSoFar()) {
  const next = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) next.delete(name);
    else next.set(name, value);
  }
  const isSame = String(next) === String(address());
  history[isDraft() || isSame ? "replaceState" : "pushState"]({ draft, steps }, "", `#${next}`);
  onChange();
}

/**
 * The addresses that taps have led here from, oldest first. A reload keeps them.
 * @returns {string[]}
 */
export function stepsSoFar() {
  return history.state?.steps ?? [];
}

/** Goes to a whole other address, with the `history.state` that it had. */
export function goTo(/** @type {string} */ hash, /** @type {unknown} */ state) {
  history.pushState(state, "", hash);
  onChange();
}

/** @param {() => void} show is called now, and whenever the address changes */
export function follow(show) {
  onChange = show;
  addEventListener("popstate", show);
  show();
}
