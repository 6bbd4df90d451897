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

/** @type {(label: string, className: string, act: () => void) => HTMLButtonElement} */
export function button(label, className, act) {
  return Object.assign(make("button", className, label), { onclick: act });
}

/** @type {(label: string, address: Record<string, string>) => HTMLAnchorElement} */
export function link(label, address) {
  return Object.assign(make("a", "", label), { href: `#${new URLSearchParams(address)}` });
}

/**
 * As `make`, for a part of a drawing.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** The date where the visitor is, as in "2027-01-31". */
export function today() {
  const now = new Date();
  return new Date(now.getTime() - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

/** @type {{ facts: Facts, build: Build }} */
export const { facts, build } = JSON.parse(find("#written-in", HTMLScriptElement).text);

/** How many cards are dealt, kept and thrown. */
export function sizesIn(/** @type {string | null} */ variant) {
  return Object.hasOwn(facts.sizes, variant ?? "")
    ? facts.sizes[variant ?? ""]
    : facts.sizes.standard;
}
