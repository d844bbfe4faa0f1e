// The stages of a method, and the names that tie them together.

/**
 * @typedef {object} Block
 * @property {string} label Empty if it is no node of the graph
 * @property {[string, boolean][]} successors Each label with whether an exception leads there
 * @property {number[][]} lines See `decodeLine`. Zeros at the end of a row are left out
 *
 * @typedef {object} Interval
 * @property {string} name
 * @property {string} place
 * @property {[number, number][]} ranges Of positions, in order, without their ends
 *
 * @typedef {object} Stage
 * @property {string} title
 * @property {'ssa' | 'selected' | 'encoded'} level
 * @property {string} note
 * @property {string[]} idle The passes that followed, and changed nothing
 * @property {Block[]} blocks
 * @property {Interval[]} intervals
 * @property {[number, number][]} replacements Each value that is gone, with the text of what stands for it
 *
 * @typedef {{name: string, stages: Stage[]}} Method
 */

/** @type {{target: string, methods: Method[], texts: string[]}} */
const data = pageData();

/** @param {number[]} row */
function decodeLine([text = 0, detail = 0, margin = 0, position = 0, ...values]) {
  const { texts } = data;
  return { text: texts[text], detail: texts[detail], margin: texts[margin], position, names: values.map((it) => `v${it}`) };
}

/** @param {Stage} stage */
function rowsOf(stage) {
  return stage.blocks.flatMap((block) => block.lines);
}

/** A string, which is passed over; the name of a value, a temporary or a block; or the package of a class. */
const TOKEN = /"(?:[^"\\]|\\.)*"|(?<![^\s(,[])([vtbL]\d+(?:\.hi)?)(?=$|[\s,()\]]|:(?:\s|$))|((?<![a-z\d_])(?:[a-z][a-z\d_]*\/)+(?=[A-Z]))/g;

/**
 * @param {string} line
 * @param {Stage['level']} level
 * @returns {{kind: 'plain' | 'name' | 'package', text: string}[]}
 */
function tokenize(line, level) {
  /** @type {ReturnType<typeof tokenize>} */
  const tokens = [];
  let end = 0;
  for (const { 0: text, 1: name, 2: path, index } of line.matchAll(TOKEN)) {
    // In machine code, `v0` and `b0` are registers.
    if (!path && (!name || (level === 'encoded' && name[0] !== 'L'))) continue;
    tokens.push({ kind: 'plain', text: line.slice(end, index) }, { kind: path ? 'package' : 'name', text });
    end = index + text.length;
  }
  return [...tokens, { kind: 'plain', text: line.slice(end) }];
}

/**
 * Both halves of a long go by one name.
 * @param {string} name
 */
function keyOf(name) {
  return name.replace(/\.hi$/, '');
}

/**
 * By stage: what stands there for a value that has been replaced, and otherwise the name itself.
 * @param {Stage[]} stages
 * @param {string} name
 */
function namesAlong(stages, name) {
  return stages.map((stage) => {
    const replacement = stage.replacements.find(([value]) => `v${value}` === name);
    return replacement ? (name = data.texts[replacement[1]]) : name;
  });
}
