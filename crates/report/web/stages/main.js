// The frame of the page: the choice of a method, of its stages and of the name to highlight.

/** @type {Column[]} */
let columns = [];
const main = el('main');
const index = el('nav', { id: 'stages', 'aria-label': 'Stages' });
const field = el('input', { id: 'name', type: 'search', placeholder: 'Highlight v7 or b2  ( / )', 'aria-label': 'The value or block to highlight' });

const watcher = new IntersectionObserver(
  (changes) => changes.filter((it) => it.isIntersecting).forEach((it) => columns.find((column) => column.element === it.target)?.fill()),
  { root: main, rootMargin: '0px 100%' },
);

/**
 * @param {string} name
 * @param {Element | null} source The column that it was chosen in, which stays as it is scrolled
 */
function highlight(name, source = null) {
  const names = namesAlong(columns.map((column) => column.stage), name);
  columns.forEach((column, number) => column.choose(names[number], name, column.element !== source));
}

/** @param {Event} event */
function chooseTarget({ target }) {
  const element = target instanceof Element ? target.closest('[data-name]') : null;
  if (!element) return;
  const name = element.getAttribute('data-name') ?? '';
  field.value = field.value === name ? '' : name;
  highlight(field.value, element.matches('.node') ? null : element.closest('.column'));
}

/** @param {Column} column */
function stageControl(column) {
  const { element, stage } = column;
  const shows = el('input', { type: 'checkbox', checked: '', 'aria-label': `Show ${stage.title}`, change: () => (element.hidden = !shows.checked) });
  const go = () => {
    [shows.checked, element.hidden] = [true, false];
    column.fill();
    element.scrollIntoView({ inline: 'start', block: 'nearest' });
  };
  return el('span', { class: stage.level }, shows, el('button', { click: go }, stage.title));
}

/** @param {Method} method */
function showMethod({ name, stages }) {
  document.title = `${visible(name)}: stages`;
  watcher.disconnect();
  columns = stages.map((_, number) => new Column(stages, number));
  main.replaceChildren(...columns.map((column) => column.element));
  index.replaceChildren(withArrowKeys(el('div', {}, columns.map(stageControl)), 'input, button'));
  [field.value, main.scrollLeft] = ['', 0];
  columns.forEach((column) => watcher.observe(column.element));
}

/**
 * A checkbox that sets a class of the body.
 * @param {string} id
 * @param {string} title
 * @param {boolean} isOn
 */
function option(id, title, isOn) {
  const apply = () => document.body.classList.toggle(`with-${id}`, box.checked);
  const box = el('input', { id, type: 'checkbox', change: apply });
  box.checked = isOn;
  apply();
  return el('label', {}, box, ` ${title}`);
}

function methodTitle() {
  if (data.methods.length === 1) return el('h1', {}, data.methods[0].name);
  const change = () => showMethod(data.methods[choice.selectedIndex]);
  const choice = el('select', { id: 'method', 'aria-label': 'Method', change }, data.methods.map((it) => el('option', {}, it.name)));
  return el('h1', {}, choice);
}

main.addEventListener('click', chooseTarget);
main.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' && event.key !== ' ') return;
  event.preventDefault();
  chooseTarget(event);
});
field.addEventListener('input', () => highlight(field.value.trim()));
addEventListener('keydown', (event) => {
  if (event.key === 'Escape') highlight((field.value = ''));
  if (event.key !== '/' || !isShortcut(event)) return;
  event.preventDefault();
  field.select();
});

const legend = el('p', { class: 'quiet legend' }, el('span', { class: 'new' }, 'changed here'), ' ', el('span', { class: 'doomed' }, 'changed next'));
const tools = [option('graphs', 'Graphs', true), option('details', 'Packages, lines and bytes', false), legend, field];
const title = el('div', { class: 'title' }, methodTitle(), el('p', { class: 'quiet' }, `Compiled to ${data.target}`));
document.body.append(el('header', {}, el('div', { class: 'bar' }, title, tools), index), main);
showMethod(data.methods[0]);
