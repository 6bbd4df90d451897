// What every screen uses: the page's elements, and the facts that the build wrote into it.

/**
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @param {ParentNode} within
 * @returns {Kind}
 */
export function find(selector, kind, within = document) {
  const found = within.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`The page has no ${selector}.`);
}

/**
 * A text among the `children` is only ever text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @type {{ facts: Facts, build: Build }} */
export const { facts, build } = JSON.parse(find("#written-in", HTMLScriptElement).text);

/** How many cards are dealt, kept and thrown. */
export function sizesIn(/** @type {string | null} */ variant) {
  return Object.hasOwn(facts.sizes, variant ?? "")
    ? facts.sizes[variant ?? ""]
    : facts.sizes.standard;
}
