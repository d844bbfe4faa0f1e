// The panel about one entry: its sizes, what became of it, and why it is kept.

/** How many steps of a long chain are shown at each end, until all are asked for. */
const CHAIN_END = 8;

/** @type {Record<string, [string, string]>} */
const FATE_WORDS = {
  kept: ['kept', 'It is in the output.'],
  absorbed: ['optimized away', 'It is reached, but was inlined, merged or found to do nothing.'],
  removed: ['removed', 'Nothing reaches it.'],
  made: ['made', 'The compiler made it.'],
  outside: ['outside', 'It is analysed, and is no part of the output.'],
};

/** @param {Entry} entry */
function fateBadge({ fate }) {
  return fate !== '' && el('span', { class: `badge ${fate}` }, FATE_WORDS[fate][0]);
}

/** @param {Entry} entry */
function entryLink(entry) {
  const owner = entry.kind === 'class' ? entry.parent : (entry.parent?.parent ?? null);
  return el('a', { href: addressOf(entry), title: fullName(entry) }, shortName(entry, owner));
}

/** By the reason that each gives, counted from 1. */
const causeNumbers = new Map(data.causes.map((cause, index) => [cause.reason, index + 1]));

/** @param {number} reason */
function chainStep(reason) {
  const { entry, isReflective, words } = decodeReason(reason);
  const cause = causeNumbers.get(reason) ?? 0;
  const rule = data.causes[cause - 1]?.text;
  const cost = cause > 0 && el('a', { class: 'cost', href: address({ view: 'costs', cause, query: '' }) }, 'what it costs');
  const subject = entry ? [isReflective && 'reflection in ', entryLink(entry)] : el('b', {}, words);
  return el('li', {}, subject, ' ', cost, rule && el('pre', {}, rule));
}

/**
 * @param {number} reason
 * @param {string} id
 */
function chainList(reason, id) {
  const reasons = new Set();
  for (; reason !== 0 && !reasons.has(reason); reason = decodeReason(reason).entry?.reason ?? 0) reasons.add(reason);
  const [all, list] = [[...reasons], el('ol', { class: 'chain', id })];
  if (all.length <= 2 * CHAIN_END + 1) return fill(list, {}, all.map(chainStep));
  const middle = all.slice(CHAIN_END, -CHAIN_END);
  const expand = () => {
    const steps = middle.map(chainStep);
    steps.forEach((step) => gap.before(step));
    gap.remove();
    steps[0].querySelector('a')?.focus();
  };
  const gap = el('li', {}, el('button', { click: expand }, `Show ${count(middle.length, 'more step')}`));
  return fill(list, {}, [...all.slice(0, CHAIN_END).map(chainStep), gap, ...all.slice(-CHAIN_END).map(chainStep)]);
}

/**
 * How many of the classes and members within it are in the output.
 * @param {Entry} entry
 * @returns {[string, string][]}
 */
function census(entry) {
  const tally = new Map(['class', 'method', 'field'].map((kind) => [kind, [0, 0]]));
  const pending = [...entry.children];
  for (const inner of pending) {
    inner.children.forEach((child) => pending.push(child));
    const counts = tally.get(inner.kind) ?? [];
    counts[BEFORE] += Number(inner.fate !== 'made');
    counts[AFTER] += Number(inner.fate === 'kept');
  }
  /** @type {Record<string, string>} */
  const titles = { class: 'Classes', method: 'Methods', field: 'Fields' };
  const present = [...tally].filter(([, counts]) => counts[BEFORE] > 0);
  return present.map(([kind, [all, kept]]) => [titles[kind], `${NUMBERS.format(kept)} of ${NUMBERS.format(all)} kept`]);
}

/** @param {Entry} entry */
function detailsOf(entry) {
  const [before, after] = entry.bytes;
  const facts = [
    ['Before', count(before, 'byte')],
    ['After', count(after, 'byte') + (entry === root ? '' : `, ${percent(after, root.bytes[AFTER])} of the output`)],
    ...census(entry),
    ...(entry.newName ? [['Now', entry.newName]] : []),
  ];
  const item = entry.kind === 'data' && entry.parent?.kind === 'class' ? entry.parent : entry;
  const isNameApart = item.nameReason !== 0 && item.nameReason !== item.reason;
  return el(
    'aside',
    { id: 'details', class: 'panel', 'aria-label': 'Details' },
    el('h2', {}, fullName(entry)),
    entry.fate !== '' && el('p', {}, fateBadge(entry), ` ${FATE_WORDS[entry.fate][1]}`),
    el('dl', {}, facts.flatMap(([term, value]) => [el('dt', {}, term), el('dd', {}, value)])),
    item.reason !== 0 && [el('h3', {}, 'First reached by'), chainList(item.reason, 'why')],
    isNameApart && [el('h3', {}, 'Its name is kept by'), chainList(item.nameReason, 'why-name')],
    item.nameReason !== 0 && !isNameApart && el('p', { class: 'quiet' }, 'That keeps its name too.'),
    item.fate === '' && entry.kind !== 'data' && el('p', { class: 'quiet' }, 'Choose a class or a member to see why it is kept.'),
  );
}
