// The frame of the page, and its keys.

const PRODUCT_WORDS = { classes: '', dex: ' of DEX', executable: ' of executable' };

const field = el('input', { id: 'search', type: 'search', placeholder: 'Search classes and members  ( / )', 'aria-label': 'Search' });
const tabs = el('nav', { class: 'switch', 'aria-label': 'Views' });
const main = el('main', { tabindex: -1 });

function summary() {
  const [before, after] = root.bytes;
  const input = data.product === 'executable' ? 'of class files, with those that it uses of the JDK,' : 'of class files';
  const figure = (/** @type {number} */ bytes) => el('b', { title: count(bytes, 'byte') }, size(bytes));
  return el('p', { id: 'summary' }, figure(before), ` ${input} became `, figure(after), `${PRODUCT_WORDS[data.product]} (${percent(after, before)})`);
}

function render() {
  const state = currentState();
  const focused = document.activeElement;
  const [hadFocus, region] = [main.contains(focused) || tabs.contains(focused), focused?.closest('[id]')?.id];
  if (field.value !== state.query) field.value = state.query;
  tabs.replaceChildren(...[['contents', 'Contents'], ['costs', 'Rules and reflection']].map(([view, title]) =>
    el('a', { id: view, href: address({ view, query: '', cause: 0 }), 'aria-current': view === state.view }, title)));
  (state.view === 'costs' ? showCosts : showContents)(main, state);
  // What had the focus is gone. It goes to the same place in the new view.
  if (hadFocus && document.activeElement === document.body) {
    const same = document.getElementById(region ?? '') ?? main;
    const target = same.querySelector('a[aria-current=true]') ?? same.querySelector('a') ?? same;
    /** @type {HTMLElement} */ (target).focus({ preventScroll: true });
  }
}

field.addEventListener('input', () => {
  const next = address({ view: 'contents', query: field.value, cause: 0 });
  // A search is one step of the history.
  if (currentState().query) history.replaceState(null, '', next);
  else history.pushState(null, '', next);
  render();
});
field.addEventListener('keydown', (event) => {
  const first = /** @type {HTMLElement | null} */ (main.querySelector('#entries a'));
  if (event.key === 'Enter' && field.value) first?.click();
  if (event.key !== 'ArrowDown') return;
  event.preventDefault();
  first?.focus();
});
addEventListener('keydown', (event) => {
  if (!isShortcut(event)) return;
  if (event.key === '/') {
    event.preventDefault();
    field.select();
  } else if (event.key === 'Escape') {
    const { entry, query, cause, view } = currentState();
    if (view === 'contents') location.hash = addressOf(query || cause ? entry : (parentOf(holderOf(entry)) ?? root));
  }
});
addEventListener('hashchange', () => {
  render();
  const map = document.getElementById('map');
  if (map && map.getBoundingClientRect().bottom < 0) map.scrollIntoView();
});
addEventListener('resize', () => {
  const [frame, state] = [document.getElementById('treemap'), currentState()];
  if (frame) drawTreemap(frame, holderOf(state.entry), state);
});

document.title = `${visible(data.title)}: size report`;
document.body.append(el('header', { class: 'bar' }, el('div', { class: 'title' }, el('h1', {}, data.title), summary()), tabs, field), main);
render();
