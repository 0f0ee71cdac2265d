// Finds and makes elements. Strings become text nodes, so a chart's text is never markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typed(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * Leaves text that is already right alone, so that a screen reader does not say it again.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * @param {() => void} action
 * @returns {(event: Event) => void}
 */
export const instead = (action) => (event) => {
  event.preventDefault();
  action();
};

/** @param {number} millis */
export const sleep = (millis) => new Promise((wake) => setTimeout(wake, millis));

/**
 * A message, with what it has in backticks as code.
 * @param {string} message
 */
export const prose = (message) =>
  message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? make("code", {}, part) : part));

/**
 * @param {HTMLElement} element
 * @param {string} message
 */
export function setProse(element, message) {
  if (element.dataset.message !== message) element.replaceChildren(...prose(message));
  element.dataset.message = message;
}

/**
 * As `replaceChildren`, but the child that has the focus is never moved, which would take it away.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(/** @type {Element[]} */ (children));
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  /** @type {HTMLElement | null} */
  let next = null;
  for (const child of children.toReversed()) {
    const isPlaced = child.parentNode === parent && child.nextElementSibling === next;
    if (!isPlaced && !child.contains(document.activeElement)) parent.insertBefore(child, next);
    next = child;
  }
}

/**
 * Makes a thing for each key, and keeps it for as long as each round asks for it again.
 * @template T
 */
export class Reused {
  /** @type {Map<string, T>} */
  #made = new Map();

  /**
   * @template Item
   * @param {Item[]} items
   * @param {(item: Item) => unknown} keyOf
   * @param {(item: Item) => T} create
   */
  round(items, keyOf, create) {
    const before = this.#made;
    this.#made = new Map();
    return items.map((item) => {
      let key = JSON.stringify(keyOf(item));
      while (this.#made.has(key)) key += "+";
      const thing = before.get(key) ?? create(item);
      this.#made.set(key, thing);
      return thing;
    });
  }
}

/** A list that keeps its current row in view, until the user scrolls away from it. */
export class Scroller {
  #list;
  #left = 0;
  #isHeld = false;

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#list = list;
  }

  /**
   * @param {HTMLElement[]} rows Those that stay must be the same elements as before.
   * @param {HTMLElement | undefined} current
   * @param {boolean} mustReveal
   * @param {HTMLElement | undefined} nearest The row to keep in view, if none is current.
   */
  show(rows, current, mustReveal, nearest = current) {
    const list = this.#list;
    const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 2;
    const isFollowing = isAtEnd && nearest === rows.at(-1);
    this.#isHeld = !mustReveal && !isFollowing && (this.#isHeld || Math.abs(list.scrollTop - this.#left) > 1);
    const anchor = rows.find((row) => row.isConnected && row.offsetTop >= list.scrollTop);
    const top = anchor?.offsetTop ?? 0;
    arrange(list, rows);
    for (const row of rows) row.ariaCurrent = row === current ? "step" : null;
    if (!this.#isHeld && nearest) list.scrollTop = nearest.offsetTop - list.clientHeight / 2;
    else if (anchor && anchor.offsetTop !== top) list.scrollTop += anchor.offsetTop - top;
    this.#left = list.scrollTop;
  }
}

/**
 * @param {string} name
 * @param {string[]} lines
 */
export function download(name, lines) {
  const parts = lines.map((line) => `${line}\n`);
  const href = URL.createObjectURL(new Blob([parts.join("")], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
