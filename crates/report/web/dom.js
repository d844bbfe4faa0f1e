// What both pages share. All text reaches the document through `el` and `svg`, as text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/** @returns {any} */
function pageData() {
  return JSON.parse(document.getElementById('data')?.textContent ?? '');
}

/**
 * Spells out the characters that would hide, or reorder the text around them.
 * @param {string} text
 */
function visible(text) {
  const escape = (/** @type {string} */ c) => `\\u{${c.codePointAt(0)?.toString(16)}}`;
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\u2028\u2029]/gu, escape);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number | boolean | EventListener>} attributes A function listens to the event of that name
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else element.setAttribute(name, name === 'href' ? String(value) : visible(String(value)));
  }
  for (const child of children) {
    if (child) element.append(typeof child === 'string' ? visible(child) : child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Parameters<typeof fill>[1]} attributes
 * @param {...(Child | Child[])} children
 */
function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children.flat());
}

/**
 * @param {string} tag
 * @param {Parameters<typeof fill>[1]} attributes
 * @param {...Child} children
 */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {HTMLElement} element
 * @param {{x: number, y: number, width: number, height: number}} box In pixels
 */
function place(element, { x, y, width, height }) {
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
}

/**
 * Makes many controls one stop of the Tab key, within which the arrow keys move.
 * @template {Element} E
 * @param {E} container
 * @param {string} selector
 */
function withArrowKeys(container, selector) {
  const controls = /** @type {HTMLElement[]} */ ([...container.querySelectorAll(selector)]);
  controls.forEach((control, index) => control.setAttribute('tabindex', index === 0 ? '0' : '-1'));
  let current = 0;
  container.addEventListener('focusin', (event) => {
    const index = controls.indexOf(/** @type {HTMLElement} */ (event.target));
    if (index < 0) return;
    controls[current].tabIndex = -1;
    controls[(current = index)].tabIndex = 0;
  });
  container.addEventListener('keydown', (event) => {
    const { key, altKey, target } = /** @type {KeyboardEvent} */ (event);
    if (altKey || target !== controls[current]) return;
    /** @type {Record<string, number>} */
    const moves = { ArrowRight: current + 1, ArrowDown: current + 1, ArrowLeft: current - 1, ArrowUp: current - 1 };
    const next = { ...moves, Home: 0, End: controls.length - 1 }[key];
    if (next === undefined) return;
    event.preventDefault();
    controls[next]?.focus();
  });
  return container;
}

/**
 * Whether a key is meant for the page, and not for a field or the browser.
 * @param {KeyboardEvent} event
 */
function isShortcut(event) {
  const isTyping = event.target instanceof Element && event.target.matches('input[type=search], select');
  return !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey;
}

const NUMBERS = new Intl.NumberFormat('en');

/**
 * @param {number} number
 * @param {string} one
 */
function count(number, one, many = `${one}s`) {
  return `${NUMBERS.format(number)} ${number === 1 ? one : many}`;
}
