// The first view: a treemap with a table of the same entries, or a list of those that were searched for.

const PAGE_LENGTH = 100;

/**
 * @param {Entry[]} listed
 * @param {State} state
 * @param {(entry: Entry) => HTMLElement} linkTo
 */
function entryTable(listed, { entry: chosen, side }, linkTo) {
  const largest = listed.reduce((most, entry) => Math.max(most, entry.bytes[side]), 1);
  const row = (/** @type {Entry} */ entry) => {
    const [link, meter] = [linkTo(entry), el('div', { class: 'meter' })];
    if (entry === chosen) link.setAttribute('aria-current', 'true');
    meter.style.width = `${(100 * entry.bytes[side]) / largest}%`;
    const sizes = entry.bytes.map((bytes) => el('td', { class: 'number', title: count(bytes, 'byte') }, bytes ? size(bytes) : '–'));
    return el('tr', {}, el('td', {}, link, ' ', entry.fate !== 'kept' && fateBadge(entry)), sizes, el('td', { class: 'share' }, meter));
  };
  const numeric = ['Before', 'After'].map((title) => el('th', { class: 'number' }, title));
  const head = el('thead', {}, el('tr', {}, el('th', {}, 'Name'), numeric, el('td', { class: 'share' })));
  const table = el('table', {}, head);
  let shown = 0;
  const extend = () => {
    const rows = withArrowKeys(el('tbody', {}, listed.slice(shown, (shown += PAGE_LENGTH)).map(row)), 'a');
    table.append(rows);
    more.textContent = `Show more of the other ${NUMBERS.format(listed.length - shown)}`;
    more.hidden = shown >= listed.length;
    return rows;
  };
  const more = el('button', { class: 'more', click: () => extend().querySelector('a')?.focus() });
  extend();
  return el('div', { id: 'entries', class: 'panel' }, table, more);
}

/** @param {Entry} holder */
function breadcrumbs(holder) {
  const links = [];
  for (let entry = /** @type {Entry | null} */ (holder); entry; entry = parentOf(entry)) {
    links.unshift(el('li', {}, el('a', { href: addressOf(entry) }, shortName(entry))));
  }
  return el('nav', { id: 'path', 'aria-label': 'Path' }, el('ol', {}, links));
}

/**
 * The entry whose children are shown.
 * @param {Entry} entry
 */
function holderOf(entry) {
  return entry.children.length > 0 ? entry : (parentOf(entry) ?? entry);
}

/** @param {State} state */
function matches({ query, cause, side }) {
  if (query.trim()) return { title: 'match', listed: search(query, side) };
  const listed = entries.filter((entry) => entry.cause === cause && !entry.children.length && entry.bytes[AFTER] > 0);
  return { title: `first reached through ${causeTitle(data.causes[cause - 1])}`, listed: listed.sort((a, b) => b.bytes[side] - a.bytes[side]) };
}

/**
 * @param {HTMLElement} main
 * @param {State} state
 */
function showContents(main, state) {
  if (state.query.trim() || state.cause) {
    const { title, listed } = matches(state);
    const heading = state.query.trim() ? count(listed.length, title, 'matches') : `${count(listed.length, 'item')} ${title}`;
    const linkTo = (/** @type {Entry} */ entry) => el('a', { href: addressOf(entry) }, shortName(entry, root));
    const status = el('h2', { id: 'found', role: 'status' }, heading);
    return main.replaceChildren(el('div', { class: 'stack' }, status, listed.length > 0 && entryTable(listed, state, linkTo)));
  }
  const holder = holderOf(state.entry);
  const sides = ['Before', 'After'].map((title, side) =>
    el('a', { id: title.toLowerCase(), href: address({ side }), 'aria-current': side === state.side }, title));
  const legend = state.side === BEFORE
    ? 'Areas are bytes of the input. The grey part of each is never reached.'
    : 'Areas are bytes of the output, under the names of the input.';
  const frame = el('div', { id: 'treemap', role: 'group', 'aria-label': 'Treemap' });
  const tools = el('div', { class: 'bar' }, breadcrumbs(holder), el('div', { class: 'switch' }, sides));
  const map = el('section', { id: 'map', class: 'stack' }, tools, frame, el('p', { class: 'quiet' }, legend));
  const linkTo = (/** @type {Entry} */ entry) => el('a', { href: addressOf(entry), title: fullName(entry) }, shortName(entry));
  const table = entryTable(childrenOf(holder, state.side), state, linkTo);
  main.replaceChildren(el('div', { class: 'contents' }, map, detailsOf(state.entry), table));
  drawTreemap(frame, holder, state);
}
