// One stage as a column: its graph, its intervals and its lines. It is filled when it first comes into view.

class Column {
  /**
   * @param {Stage[]} stages
   * @param {number} index
   */
  constructor(stages, index) {
    this.stage = stages[index];
    /** The texts of another stage's lines, if the two can be compared. */
    const textsOf = (/** @type {Stage | undefined} */ other) =>
      other?.level === 'ssa' && this.stage.level === 'ssa' ? new Set(rowsOf(other).map((row) => row[0])) : null;
    this.earlier = textsOf(stages[index - 1]);
    this.later = textsOf(stages[index + 1]);
    /** @type {Map<string, Element[]>} */
    this.mentions = new Map();
    /** What stands here for the chosen name. */
    this.chosen = '';
    this.isFilled = false;
    this.stand = el('p', { class: 'stand' });
    this.body = el('div', { class: 'body' });
    const { title, idle, note } = this.stage;
    const unchanged = idle.length > 0 && `Then no change by ${[...new Set(idle)].join(', ')}.`;
    const remark = el('p', { class: 'quiet note', title: note || unchanged || '' }, note, unchanged);
    const heading = el('div', { class: 'heading' }, el('div', { class: 'bar' }, el('h2', {}, title), this.tally(), this.stand), remark);
    this.element = el('section', { class: `column ${this.stage.level}`, 'aria-label': title }, heading, this.body);
    // Now, so that the column has its width before it is filled.
    this.intervals = this.stage.intervals.length > 0 && drawIntervals(this.stage, this.link);
    if (this.intervals) this.element.style.setProperty('--lanes', `${this.intervals.laneCount}`);
  }

  /** How many lines the pass has added and removed. */
  tally() {
    const { earlier } = this;
    if (!earlier) return null;
    const own = new Set(rowsOf(this.stage).map((row) => row[0]));
    const added = [...own].filter((text) => !earlier.has(text)).length;
    const removed = earlier.size - (own.size - added);
    return el('p', { class: 'tally' }, el('span', { class: 'added' }, `+${added}`), ' ', el('span', { class: 'removed' }, `−${removed}`));
  }

  /**
   * @param {string} name
   * @param {Element} element
   */
  mention(name, element) {
    const elements = this.mentions.get(keyOf(name)) ?? [];
    this.mentions.set(keyOf(name), elements);
    elements.push(element);
  }

  /** @type {(name: string, element: Element) => Element} */
  link = (name, element) => {
    this.mention(name, element);
    return fill(element, { 'data-name': keyOf(name), role: 'button' }, []);
  };

  /**
   * @param {number[]} row
   * @param {boolean} isHeading
   */
  line(row, isHeading) {
    const { text, detail, margin, names } = decodeLine(row);
    const tokens = tokenize(text, this.stage.level);
    const children = tokens.map(({ kind, text: part }) => {
      if (kind === 'name') return this.link(part, el('span', {}, part));
      return kind === 'package' ? el('span', { class: 'package' }, part) : part;
    });
    const line = el('div', { class: 'line' }, el('span', { class: 'margin' }, margin), el('span', { class: 'text' }, children));
    if (detail) line.append(el('span', { class: 'detail' }, detail));
    line.classList.toggle('start', isHeading || /^L\d+:$/.test(text));
    line.classList.toggle('new', this.earlier?.has(row[0]) === false);
    line.classList.toggle('doomed', this.later?.has(row[0]) === false);
    new Set([...names, ...tokens.filter((it) => it.kind === 'name').map((it) => it.text)]).forEach((name) => this.mention(name, line));
    if (names.length) line.dataset.name = names[0];
    return line;
  }

  fill() {
    if (this.isFilled) return;
    this.isFilled = true;
    const { blocks, level } = this.stage;
    const lines = blocks.flatMap((block) => block.lines.map((row, index) => this.line(row, index === 0 && level !== 'encoded')));
    const code = withArrowKeys(el('div', { class: 'lines' }, lines), '[role=button]');
    const lanes = this.intervals && withArrowKeys(this.intervals.element, '[role=button]');
    const graph = blocks[0]?.label && withArrowKeys(el('div', { class: 'graph' }, drawGraph(blocks, this.link)), '[role=button]');
    fill(this.body, {}, [graph, el('div', { class: 'listing' }, lanes, code)]);
    bringIntoPane(this.body.querySelector('.node'));
    this.reveal(true);
  }

  /**
   * @param {string} name What stands here for `original`
   * @param {string} original
   * @param {boolean} scrolls
   */
  choose(name, original, scrolls) {
    this.mentions.get(this.chosen)?.forEach((element) => element.classList.remove('chosen'));
    this.chosen = name;
    this.stand.textContent = name === original ? '' : visible(`${original} is now ${name}`);
    this.reveal(scrolls);
  }

  /** @param {boolean} scrolls */
  reveal(scrolls) {
    const elements = this.mentions.get(this.chosen) ?? [];
    elements.forEach((element) => element.classList.add('chosen'));
    const lines = elements.filter((element) => element.matches('.line'));
    const definition = lines.find((line) => line.querySelector('[role=button]')?.textContent === this.chosen &&
      line.querySelector('.text')?.textContent?.startsWith(this.chosen));
    if (scrolls) [definition ?? lines[0], elements.find((element) => element.matches('.node'))].forEach(bringIntoPane);
  }
}

/**
 * Scrolls only its own graph or listing, where `scrollIntoView` would move the columns too.
 * @param {Element | null | undefined} target
 */
function bringIntoPane(target) {
  const pane = target?.closest('.listing, .graph');
  if (!target || !pane) return;
  const [box, frame] = [target.getBoundingClientRect(), pane.getBoundingClientRect()];
  const top = box.top - frame.top;
  if (top < 0 || top > pane.clientHeight - 2 * LINE_HEIGHT) pane.scrollTop += top - pane.clientHeight / 3;
  if (pane.matches('.graph')) pane.scrollLeft += box.left - frame.left - (pane.clientWidth - box.width) / 2;
}
