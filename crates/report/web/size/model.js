// The program as a tree of packages, classes and members, and what the page is showing of it.

/**
 * @typedef {object} Change
 * @property {string} advice
 * @property {string} rule
 * @property {number | null} size Of the output with it, if that was built
 * @property {string | null} error
 *
 * @typedef {object} Cause A rule, the unbounded sites of one method, or all sites
 * @property {'rule' | 'site' | 'sites'} kind
 * @property {string} [text]
 * @property {string} [place]
 * @property {{line: number | null, consequence: string, keep: string}[]} [sites]
 * @property {number} reason What the items that it keeps give as theirs
 * @property {number} firstReached
 * @property {number | null} alone What a site costs once all others are bounded
 * @property {Change[]} changes The first takes it away, and the others narrow it
 *
 * @typedef {object} SizeData
 * @property {string} title
 * @property {'classes' | 'dex' | 'executable'} product
 * @property {string[]} texts
 * @property {number[][]} items See `addItem`. Zeros at the end of a row are left out
 * @property {{group: string, name: string, bytes: number[]}[]} extras
 * @property {Cause[]} causes
 *
 * @typedef {object} Entry
 * @property {number} id For an item, its row
 * @property {'all' | 'package' | 'class' | 'field' | 'method' | 'group' | 'data'} kind
 * @property {string} name
 * @property {string} signature
 * @property {Entry | null} parent
 * @property {Entry[]} children
 * @property {number[]} bytes Before and after, with its children's
 * @property {number} reached Of the bytes before, those that are not removed
 * @property {string} fate One of `FATES`, or empty if it is no item
 * @property {number} reason See `decodeReason`, as for the next
 * @property {number} nameReason
 * @property {number} cause The nearest in its chain of reasons, counted from 1
 * @property {string} newName
 */

/** @type {SizeData} */
const data = pageData();
const [BEFORE, AFTER] = [0, 1];
const FATES = ['kept', 'absorbed', 'removed', 'made', 'outside'];
/** @type {Entry[]} */
const entries = [];

/**
 * @param {Entry['kind']} kind
 * @param {string} name
 */
function addEntry(kind, name) {
  /** @type {Entry} */
  const entry = {
    id: entries.length, kind, name, signature: '', parent: null, children: [], bytes: [0, 0], reached: 0,
    fate: '', reason: 0, nameReason: 0, cause: 0, newName: '',
  };
  entries.push(entry);
  return entry;
}

/** @param {number[]} row Its second number is the package's text for a class, and the class's row for a member */
function addItem([kind = 0, , name = 0, signature = 0, fate = 0, before = 0, after = 0, ...rest]) {
  const entry = addEntry(/** @type {const} */ (['class', 'field', 'method'])[kind], data.texts[name]);
  const [reason = 0, cause = 0, nameReason = 0, newName = 0] = rest;
  Object.assign(entry, { reason, cause, nameReason, fate: FATES[fate], bytes: [before, after] });
  Object.assign(entry, { signature: data.texts[signature], newName: data.texts[newName] });
  entry.reached = entry.fate === 'removed' ? 0 : before;
}

/**
 * @param {Entry} parent
 * @param {Entry} child
 */
function adopt(parent, child) {
  child.parent = parent;
  if (child.fate !== 'outside') parent.children.push(child);
  return child;
}

function buildTree() {
  data.items.forEach(addItem);
  const all = addEntry('all', data.title);
  /** @type {Map<string, Entry>} */
  const packages = new Map();
  const packageOf = (/** @type {string} */ name) => {
    const path = name.split('.').filter(Boolean);
    return path.reduce((parent, part) => {
      const key = `${parent.id}.${part}`;
      if (!packages.has(key)) packages.set(key, adopt(parent, addEntry('package', part)));
      return packages.get(key) ?? parent;
    }, all);
  };
  const byText = new Map();
  data.items.forEach(([kind = 0, parent = 0], row) => {
    if (kind === 0 && !byText.has(parent)) byText.set(parent, packageOf(data.texts[parent]));
    adopt(kind === 0 ? byText.get(parent) : entries[parent], entries[row]);
  });
  const ownPart = { classes: 'constant pool and attributes', dex: 'the class itself', executable: 'the class itself' };
  for (const entry of entries.filter((it) => it.kind === 'class' && it.children.length > 0)) {
    const { bytes, reached, cause } = entry;
    Object.assign(adopt(entry, addEntry('data', `(${ownPart[data.product]})`)), { bytes, reached, cause });
    Object.assign(entry, { bytes: [0, 0], reached: 0 });
  }
  const groups = new Map();
  for (const { group, name, bytes } of data.extras) {
    if (!groups.has(group)) groups.set(group, adopt(all, addEntry('group', group)));
    Object.assign(adopt(groups.get(group), addEntry('data', name)), { bytes, reached: bytes[BEFORE] });
  }
  const order = [all];
  for (const entry of order) entry.children.forEach((child) => order.push(child));
  for (const entry of order.reverse()) {
    const { parent, bytes, reached } = entry;
    if (!parent) continue;
    parent.bytes = parent.bytes.map((sum, side) => sum + bytes[side]);
    parent.reached += reached;
  }
  return all;
}

const root = buildTree();

/**
 * A package that holds nothing but one other is shown as one with it.
 * @param {Entry} entry
 */
function isFolded(entry) {
  return entry.kind === 'package' && entry.children.length === 1 && entry.children[0].kind === 'package';
}

/**
 * The largest first.
 * @param {Entry} entry
 * @param {number} side
 */
function childrenOf(entry, side) {
  const unfolded = entry.children.map((child) => {
    while (isFolded(child)) child = child.children[0];
    return child;
  });
  return unfolded.sort((a, b) => b.bytes[side] - a.bytes[side] || b.bytes[1 - side] - a.bytes[1 - side]);
}

/** @param {Entry} entry */
function parentOf({ parent }) {
  while (parent && isFolded(parent)) parent = parent.parent;
  return parent;
}

/**
 * Its name below an ancestor, without any signature.
 * @param {Entry} entry
 * @param {Entry | null} ancestor
 */
function nameBelow(entry, ancestor) {
  let name = entry.name;
  for (let outer = entry.parent; outer && outer !== ancestor && outer !== root; outer = outer.parent) {
    name = outer.name + (entry.kind === 'data' && outer === entry.parent ? ' ' : '.') + name;
  }
  return name;
}

/** @param {Entry} entry */
function fullName(entry) {
  return nameBelow(entry, root) + entry.signature;
}

/**
 * With no packages in its signature.
 * @param {Entry} entry
 * @param {Entry | null} ancestor
 */
function shortName(entry, ancestor = parentOf(entry)) {
  const signature = entry.kind === 'method' ? entry.signature.replace(/: [^:]*$/, '') : entry.signature;
  return nameBelow(entry, ancestor) + signature.replace(/[^ (,]*\./g, '');
}

/**
 * @param {number} reason 0, or four times a row or the number of a text, plus its kind
 * @returns {{entry?: Entry, isReflective?: boolean, words?: string}}
 */
function decodeReason(reason) {
  const [kind, number] = [reason % 4, Math.floor(reason / 4)];
  if (kind === 3) return { words: data.texts[number] };
  return kind === 0 ? {} : { entry: entries[number], isReflective: kind === 2 };
}

/** @type {[Entry, string][] | undefined} */
let searchable;

/**
 * Those whose full names hold every word, the best matches and the largest first.
 * @param {string} query
 * @param {number} side
 */
function search(query, side) {
  const plain = (/** @type {string} */ text) => text.toLowerCase().replace(/[/$#]/g, '.');
  const isListed = (/** @type {Entry} */ it) => it !== root && (it.kind !== 'data' || it.parent?.kind === 'group');
  searchable ??= entries.filter(isListed).map((entry) => [entry, plain(fullName(entry))]);
  const words = plain(query).split(/\s+/).filter(Boolean);
  const last = words.at(-1)?.split('(')[0].split('.').at(-1) ?? '';
  const ranked = searchable.filter(([, name]) => words.every((word) => name.includes(word))).map(([entry]) => {
    const name = entry.name.toLowerCase();
    return { entry, rank: name === last ? 2 : Number(name.includes(last)) };
  });
  return ranked.sort((a, b) => b.rank - a.rank || b.entry.bytes[side] - a.entry.bytes[side]).map((it) => it.entry);
}

/**
 * The state is in the address, so that links and the browser's history work.
 * @typedef {{view: string, entry: Entry, side: number, query: string, cause: number}} State
 * @returns {State}
 */
function currentState() {
  const given = new URLSearchParams(location.hash.slice(1));
  const cause = Number(given.get('cause'));
  return {
    view: given.get('view') === 'costs' ? 'costs' : 'contents',
    entry: entries[Number(given.get('entry') ?? root.id)] ?? root,
    side: given.get('side') === String(BEFORE) ? BEFORE : AFTER,
    query: given.get('query') ?? '',
    cause: data.causes[cause - 1] ? cause : 0,
  };
}

/** @param {Partial<State>} changes */
function address(changes) {
  const { view, entry, side, query, cause } = { ...currentState(), ...changes };
  return `#${new URLSearchParams({ view, entry: `${entry.id}`, side: `${side}`, query, cause: `${cause}` })}`;
}

/** @param {Entry} entry */
function addressOf(entry) {
  return address({ view: 'contents', entry, query: '', cause: 0 });
}

/** @param {number} bytes */
function size(bytes) {
  if (bytes < 10_000) return `${NUMBERS.format(bytes)} B`;
  return bytes < 999_950 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(2)} MB`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
function percent(part, whole) {
  const share = (100 * part) / Math.max(whole, 1);
  return share > 0 && share < 0.05 ? 'under 0.1%' : `${share.toFixed(1)}%`;
}
