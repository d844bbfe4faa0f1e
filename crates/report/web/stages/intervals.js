// Draws live intervals as bars beside the lines that they span. Those that do not overlap share a lane.

/** As `--line` and `--lane` in the style. */
const LINE_HEIGHT = 18;
const LANE_WIDTH = 42;

/**
 * The index of the first number that is at least `bound`.
 * @param {number[]} sorted
 * @param {number} bound
 */
function firstFrom(sorted, bound) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {Stage} stage
 * @param {(name: string, element: Element) => Element} link Ties an element to a name
 */
function drawIntervals(stage, link) {
  const positions = rowsOf(stage).map((row) => decodeLine(row).position);
  const linesOf = (/** @type {[number, number]} */ [start, end]) => {
    const first = firstFrom(positions, start);
    // A line may have several positions, of which only the first is listed.
    return [positions[first] === start ? first : Math.max(first - 1, 0), firstFrom(positions, end)];
  };
  const spans = stage.intervals.map((interval) => ({ ...interval, parts: interval.ranges.map(linesOf) }));
  /** @type {number[]} */
  const laneEnds = [];
  const bars = spans.sort((a, b) => a.parts[0][0] - b.parts[0][0]).map(({ name, place: where, parts }) => {
    const [first, end] = [parts[0][0], parts[parts.length - 1][1]];
    const free = laneEnds.findIndex((it) => it <= first);
    const lane = free < 0 ? laneEnds.length : free;
    laneEnds[lane] = end;
    const pieces = parts.map(([from, to], index) => {
      const words = index === 0 || to - from > 2 ? [name, ...where.replace('local ', '#').split(' ')].slice(0, to - from) : [];
      const piece = el('div', {}, el('div', { class: 'label' }, words.map((word) => el('div', {}, word))));
      place(piece, { x: 0, y: (from - first) * LINE_HEIGHT + 1, width: LANE_WIDTH - 3, height: (to - from) * LINE_HEIGHT - 2 });
      return piece;
    });
    const title = where ? `${name} in ${where}` : name;
    const bar = el('div', { class: 'interval', title, 'aria-label': title }, pieces);
    place(bar, { x: lane * LANE_WIDTH, y: first * LINE_HEIGHT, width: LANE_WIDTH - 3, height: (end - first) * LINE_HEIGHT });
    return link(name, bar);
  });
  const element = el('div', { class: 'intervals', role: 'group', 'aria-label': 'Live intervals' }, bars);
  return { element, laneCount: laneEnds.length };
}
