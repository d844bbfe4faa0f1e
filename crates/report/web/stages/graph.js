// Draws a control-flow graph in layers. An edge that spans layers has a point of its own in each, so none crosses a block.

/** @typedef {{block?: Block, layer: number, x: number, width: number, above: Point[], below: Point[]}} Point */

const GRAPH = { layer: 40, width: 42, height: 20, gap: 12, margin: 14, sweeps: 6, blockLimit: 600 };

/**
 * Reverse postorder, in which only the edges that close a loop lead backwards.
 * @param {Block[]} blocks
 */
function orderBlocks(blocks) {
  const byLabel = new Map(blocks.map((block) => [block.label, block]));
  const seen = new Set();
  return blocks.flatMap((first) => {
    /** @type {Block[]} */
    const order = [];
    const visit = (/** @type {Block | undefined} */ block) => {
      if (!block || seen.has(block)) return;
      seen.add(block);
      block.successors.toReversed().forEach(([label]) => visit(byLabel.get(label)));
      order.push(block);
    };
    visit(first);
    return order.reverse();
  });
}

/**
 * Moves each point towards its neighbours, downwards and upwards in turn.
 * @param {Point[][]} layers
 */
function arrange(layers) {
  for (let sweep = 0; sweep <= GRAPH.sweeps; sweep++) {
    for (const layer of sweep % 2 ? layers.toReversed() : layers) {
      for (const point of layer) {
        const neighbours = sweep % 2 ? point.below : point.above;
        if (neighbours.length) point.x = neighbours.reduce((sum, it) => sum + it.x, 0) / neighbours.length;
      }
      layer.sort((a, b) => a.x - b.x);
      let [edge, drift] = [-Infinity, 0];
      for (const point of layer) {
        const x = Math.max(point.x, edge + point.width / 2);
        [drift, point.x, edge] = [drift + x - point.x, x, x + point.width / 2 + GRAPH.gap];
      }
      layer.forEach((point) => (point.x -= drift / layer.length));
    }
  }
}

/** @param {Block[]} blocks */
function layOutGraph(blocks) {
  /** @type {Point[][]} */
  const layers = [];
  /** @type {(layer: number, block?: Block) => Point} */
  const newPoint = (layer, block) => ({ block, layer, x: 0, width: block ? GRAPH.width : 0, above: [], below: [] });
  const points = orderBlocks(blocks).map((block) => newPoint(0, block));
  const numbers = new Map(points.map((point, number) => [point.block?.label, number]));
  const edges = points.flatMap((from, number) =>
    [...new Map(from.block?.successors)].map(([label, isCatch]) => {
      const target = numbers.get(label) ?? number;
      const [to, isBack] = [points[target], target <= number];
      if (!isBack) to.layer = Math.max(to.layer, from.layer + 1);
      return { from, to, isCatch, isBack };
    }));
  points.forEach((point) => (layers[point.layer] ??= []).push(point));
  const routes = edges.map(({ from, to, isCatch, isBack }) => {
    const [top, bottom] = from.layer <= to.layer ? [from, to] : [to, from];
    const route = [top];
    for (let layer = top.layer + 1; layer < bottom.layer; layer++) {
      route.push(newPoint(layer));
      layers[layer].push(route[route.length - 1]);
    }
    route.push(bottom);
    for (let index = 1; index < route.length && top !== bottom; index++) {
      route[index].above.push(route[index - 1]);
      route[index - 1].below.push(route[index]);
    }
    return { route, isCatch, isBack };
  });
  arrange(layers);
  return { layers, points, routes };
}

/**
 * A curve from the bottom of the first point to the top of the last, and its arrowhead.
 * @param {{route: Point[], isCatch: boolean, isBack: boolean}} edge
 */
function drawEdge({ route, isCatch, isBack }) {
  const [first, last, half] = [route[0], route[route.length - 1], GRAPH.height / 2];
  const xOf = (/** @type {Point} */ point) => point.x + (isBack ? point.width / 3 : 0);
  const yOf = (/** @type {Point} */ point) => point.layer * GRAPH.layer;
  let path = `M${xOf(first)} ${yOf(first) + half}`;
  route.slice(1).forEach((to, index) => {
    const [from, middle] = [route[index], yOf(to) - GRAPH.layer / 2];
    path += `C${xOf(from)} ${middle} ${xOf(to)} ${middle - 2} ${xOf(to)} ${yOf(to) - half}${to === last ? '' : `v${2 * half}`}`;
  });
  let head = isBack ? `M${xOf(first)} ${yOf(first) + half}l3 5h-6z` : `M${xOf(last)} ${yOf(last) - half}l3 -5h-6z`;
  if (first === last) {
    const side = first.x + first.width / 2;
    [path, head] = [`M${side} ${yOf(first) + 5}c13 4 13 -14 0 -10`, `M${side} ${yOf(first) - 5}l5 -4v6z`];
  }
  const kind = isCatch ? 'edge catch' : isBack ? 'edge back' : 'edge';
  return svg('g', { class: kind }, svg('path', { d: path }), svg('path', { class: 'head', d: head }));
}

/**
 * @param {Block[]} blocks
 * @param {(name: string, element: Element) => Element} link Ties an element to a name
 */
function drawGraph(blocks, link) {
  if (blocks.length > GRAPH.blockLimit) return el('p', { class: 'quiet' }, `${count(blocks.length, 'block')} are too many to draw.`);
  const { layers, points, routes } = layOutGraph(blocks);
  const left = Math.min(...layers.map((layer) => layer[0].x)) - GRAPH.width / 2 - GRAPH.margin;
  const width = Math.max(...layers.map((layer) => layer[layer.length - 1].x)) + GRAPH.width / 2 + GRAPH.margin - left;
  const [top, height] = [-GRAPH.layer / 2, layers.length * GRAPH.layer];
  const nodes = points.map(({ block, x, layer }) => {
    const label = block?.label ?? '';
    const box = svg('rect', { x: -GRAPH.width / 2, y: -GRAPH.height / 2, width: GRAPH.width, height: GRAPH.height, rx: 4 });
    return link(label, svg('g', { class: 'node', transform: `translate(${x} ${layer * GRAPH.layer})` }, box, svg('text', { y: 4 }, label)));
  });
  const attributes = { width, height, viewBox: `${left} ${top} ${width} ${height}`, role: 'group', 'aria-label': 'Control-flow graph' };
  return fill(svg('svg'), attributes, [...routes.map(drawEdge), ...nodes]);
}
