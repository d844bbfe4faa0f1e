// The second view: what each rule and each unbounded reflective site costs, and what would narrow it.

/** @param {Cause} cause */
function causeTitle({ kind, place, reason }) {
  const { entry } = decodeReason(reason);
  if (entry) return `reflection in ${shortName(entry, root)}`;
  return kind === 'rule' ? `the rule at ${place}` : 'all unbounded reflection together';
}

/**
 * The bytes that a change takes off the output, if it was built.
 * @param {Change} change
 */
function savingOf(change) {
  return change.size === null ? null : root.bytes[AFTER] - change.size;
}

/**
 * What it costs as things are, or on its own if that is more.
 * @param {Cause} cause
 */
function costOf({ changes, alone }) {
  return Math.max(savingOf(changes[0]) ?? 0, alone ?? 0, 0);
}

/** @param {Change} change */
function outcomeOf(change) {
  const saving = savingOf(change);
  if (change.error !== null) return el('span', { class: 'outcome fails' }, `the build fails: ${change.error}`);
  if (saving === null) return el('span', { class: 'outcome quiet' }, 'not measured');
  if (saving === 0) return el('span', { class: 'outcome quiet' }, 'saves nothing');
  const words = `${saving > 0 ? 'saves' : 'adds'} ${count(Math.abs(saving), 'byte')}`;
  return el('span', { class: saving > 0 ? 'outcome saves' : 'outcome quiet' }, words);
}

/**
 * @param {Cause} cause
 * @param {number} number
 */
function causeCard(cause, number) {
  const [saving, total, { entry }] = [savingOf(cause.changes[0]), root.bytes[AFTER], decodeReason(cause.reason)];
  const gain = costOf(cause);
  const meter = el('div', { class: 'meter' });
  meter.style.width = `${(100 * gain) / total}%`;
  const figure = saving === null
    ? el('p', { class: 'quiet' }, cause.changes[0].error === null ? 'not measured' : 'needed')
    : [el('b', {}, size(gain)), el('span', { class: 'quiet' }, percent(gain, total), gain > Math.max(saving, 0) && ' on its own'), el('div', { class: 'track' }, meter)];
  const distinct = (/** @type {string[]} */ texts) => [...new Set(texts)];
  const sites = cause.sites ?? [];
  const consequences = distinct(sites.map(({ line, consequence }) => `${line === null ? 'In it' : `Line ${line}`}: ${consequence}.`));
  const change = (/** @type {Change} */ it) =>
    el('li', { class: 'change' }, `${it.advice}: `, outcomeOf(it), it.rule !== '' && el('pre', { class: 'suggestion' }, it.rule));
  const reached = cause.firstReached > 0 &&
    el('a', { class: 'reached', href: address({ view: 'contents', cause: number, query: '' }) }, `${size(cause.firstReached)} is first reached through it`);
  const title = causeTitle(cause);
  return el(
    'article',
    { id: `cause-${number}`, class: `panel cause ${cause.kind}`, tabindex: -1 },
    el('div', { class: 'figure' }, figure),
    el(
      'div',
      { class: 'stack' },
      el('h3', {}, entry ? ['Reflection in ', entryLink(entry)] : title[0].toUpperCase() + title.slice(1)),
      cause.text && el('pre', { class: 'written' }, cause.text),
      consequences.map((text) => el('p', {}, text)),
      el('ul', {}, cause.changes.filter((it, index) => index === 0 || (savingOf(it) ?? 1) > 0).map(change)),
      cause.alone !== null && el('p', { class: 'alone' }, `Once all other reflection is bounded, it costs ${count(cause.alone, 'byte')}.`),
      sites.length > 0 && el('div', {}, 'Then keep each thing that it really uses, which takes some of that back:',
        el('pre', { class: 'template' }, distinct(sites.map((site) => site.keep)).join('\n'))),
      reached && el('p', {}, reached),
    ),
  );
}

/**
 * @param {HTMLElement} main
 * @param {State} state
 */
function showCosts(main, state) {
  const numbered = data.causes.map((cause, index) => ({ cause, number: index + 1 }));
  const isTried = (/** @type {Cause} */ { changes: [first] }) => first.size !== null || first.error !== null;
  numbered.sort((a, b) => costOf(b.cause) - costOf(a.cause));
  const untried = numbered.filter((it) => !isTried(it.cause));
  const groups = /** @type {const} */ ([
    ['These cost bytes', numbered.filter((it) => costOf(it.cause) > 0)],
    ['Not measured', untried],
    ['No gain from removing just one of these', numbered.filter((it) => isTried(it.cause) && costOf(it.cause) === 0)],
  ]);
  const section = (/** @type {typeof groups[number]} */ [title, members], /** @type {number} */ index) => {
    const note = members === untried && el('p', { class: 'quiet' }, 'The likeliest to matter come first. A larger --report-trials measures more.');
    const group = el('details', { class: 'causes' }, el('summary', {}, `${title} (${members.length})`), note);
    // There may be thousands, so they are made when they are asked for.
    const open = () => {
      if (!group.querySelector('article')) members.forEach((it) => group.append(causeCard(it.cause, it.number)));
    };
    group.addEventListener('toggle', open);
    group.open = index === 0 && members.length <= PAGE_LENGTH || members.length <= 10 || members.some((it) => it.number === state.cause);
    if (group.open) open();
    return group;
  };
  const explanation = data.causes.length === 0
    ? 'This build has no keep rules, and all its reflection is bounded.'
    : 'Each figure is measured: the program was built again with that one change, and the sizes were compared. ' +
      'What two causes both keep counts for neither, so the figures do not add up. ' +
      'A change is safe only if the program does not need what it drops.';
  main.replaceChildren(el('div', { class: 'costs stack' }, el('p', {}, explanation), groups.filter((it) => it[1].length > 0).map(section)));
  document.getElementById(`cause-${state.cause}`)?.focus();
}
