// A squarified treemap (Bruls, Huizing and van Wijk). Only tiles that can be seen are made, so its cost does not grow
// with the program.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const HEADING_HEIGHT = 20;
const INSET = 3;
const LEAST_AREA = 150;
const NESTING_LIMIT = 2;
/** A tile with this much of its holder hardly divides it, and so takes no colour and no level of its own. */
const DOMINANT_SHARE = 0.75;
const HUES = [212, 28, 150, 275, 350, 185, 52, 100, 315, 240];
/** @type {Record<string, number>} */
const MEMBER_HUES = { method: 212, field: 150, data: 28 };

/**
 * Cuts a box into parts that are nearly square.
 * @param {number[]} weights Positive
 * @param {Box} box
 * @returns {Box[]}
 */
function squarify(weights, { x, y, width, height }) {
  const scale = (width * height) / weights.reduce((sum, weight) => sum + weight, 0);
  const areas = weights.map((weight) => weight * scale);
  const boxes = [];
  for (let first = 0, end = 0; first < areas.length; first = end) {
    const edge = Math.max(Math.min(width, height), 1e-6);
    let [sum, least, most, worst] = [0, Infinity, 0, Infinity];
    for (; end < areas.length; end++) {
      [least, most] = [Math.min(least, areas[end]), Math.max(most, areas[end])];
      const square = ((sum + areas[end]) / edge) ** 2;
      const ratio = Math.max(most / square, square / least);
      if (ratio > worst) break;
      [sum, worst] = [sum + areas[end], ratio];
    }
    const [depth, isColumn] = [sum / edge, width >= height];
    let offset = 0;
    for (const length of areas.slice(first, end).map((area) => area / depth)) {
      boxes.push(isColumn ? { x, y: y + offset, width: depth, height: length } : { x: x + offset, y, width: length, height: depth });
      offset += length;
    }
    if (isColumn) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
  }
  return boxes;
}

/**
 * @param {Entry} holder
 * @param {Box} box
 * @param {State} state
 * @param {number} depth
 * @returns {HTMLElement[]}
 */
function tilesOf(holder, box, state, depth) {
  const { side } = state;
  const least = (holder.bytes[side] * LEAST_AREA) / (box.width * box.height);
  const children = childrenOf(holder, side).filter((child) => child.bytes[side] > 0);
  const shown = children.filter((child) => child.bytes[side] >= least);
  const rest = children.slice(shown.length).reduce((sum, child) => sum + child.bytes[side], 0);
  const boxes = squarify([...shown.map((child) => child.bytes[side]), ...(rest ? [rest] : [])], box);
  return boxes.map((part, index) => {
    const [entry, others] = [shown[index], `${count(children.length - shown.length, 'smaller item')}, ${size(rest)}`];
    const level = entry?.kind === 'package' && entry.bytes[side] >= DOMINANT_SHARE * holder.bytes[side] ? depth : depth + 1;
    const tile = entry
      ? tileOf(entry, part, state, level)
      : el('div', { class: 'tile others', title: others }, part.width > 90 && part.height > 54 && el('span', {}, others));
    const hue = holder.kind === 'class' ? MEMBER_HUES[entry?.kind ?? 'method'] : HUES[index % HUES.length];
    if (depth === 0) tile.style.setProperty('--hue', `${hue}`);
    place(tile, part);
    return tile;
  });
}

/**
 * @param {Entry} entry
 * @param {Box} box
 * @param {State} state
 * @param {number} depth How many levels the map has, down to this one
 */
function tileOf(entry, { width, height }, state, depth) {
  const [before, after] = entry.bytes;
  const title = `${fullName(entry)}\n${size(before)} before, ${size(after)} after`;
  const hasLabel = width > 34 && height > 17;
  const label = hasLabel && [el('b', {}, shortName(entry)), ' ', el('span', {}, size(entry.bytes[state.side]))];
  const link = el('a', { href: addressOf(entry), title, 'aria-label': title, tabindex: -1 }, label);
  if (entry === state.entry) link.setAttribute('aria-current', 'true');
  const inner = { x: INSET, y: HEADING_HEIGHT, width: width - 2 * INSET - 2, height: height - HEADING_HEIGHT - INSET - 2 };
  // Members are shown once their package is open, or the map would be too fine to read.
  const limit = entry.kind === 'class' ? 1 : NESTING_LIMIT;
  const isOpen = entry.children.length > 0 && depth <= limit && inner.width > 70 && inner.height > 40;
  const hasSize = isOpen ? width > 150 : width > 66 && height > 36;
  const shape = `tile${isOpen ? ' open' : ''}${hasSize ? '' : ' small'}`;
  const tile = el('div', { class: shape }, link, isOpen && tilesOf(entry, inner, state, depth));
  if (state.side === BEFORE && !isOpen) tile.style.setProperty('--reached', `${(100 * entry.reached) / before}%`);
  return tile;
}

/**
 * Fills an element that is in the document.
 * @param {HTMLElement} frame
 * @param {Entry} holder
 * @param {State} state
 */
function drawTreemap(frame, holder, state) {
  const box = { x: 0, y: 0, width: frame.clientWidth, height: frame.clientHeight };
  const tiles = holder.bytes[state.side] > 0
    ? tilesOf(holder, box, state, 0)
    : el('p', { class: 'quiet' }, `Nothing of this is in the ${state.side === AFTER ? 'output' : 'input'}.`);
  frame.replaceChildren(withArrowKeys(el('div', {}, tiles), ':scope > .tile > a'));
}
