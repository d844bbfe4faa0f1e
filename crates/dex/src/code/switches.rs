//! Splits a switch into the shortest series of tables, range tests and single tests.

use std::ops::Range;

use cortado_ir::{Block, Body, Condition, Constant, Edge, Op, Value, ValueList};

use super::select::opcodes::constant_units;

/// The most tests that one switch may become: beyond that, a table is worth its bytes.
const MOST_TESTS: usize = 12;
/// The units of a table besides its entries: the instruction, the header, and half the time a `nop`, rounded up.
const PACKED_UNITS: i64 = 8;
const SPARSE_UNITS: i64 = 6;
const PACKED_ENTRY_UNITS: i64 = 2;
const SPARSE_ENTRY_UNITS: i64 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Test {
    Single,
    /// Consecutive keys with one target.
    Between,
    Table,
}

type Case = (i32, Edge);

/// Whether a table of `count` keys over this `span` is no longer with holes than with keys.
pub(super) fn is_packed(count: usize, span: i64) -> bool {
    span <= u16::MAX.into()
        && PACKED_UNITS + PACKED_ENTRY_UNITS * span <= SPARSE_UNITS + SPARSE_ENTRY_UNITS * count as i64
}

fn test_units(key: i32) -> i64 {
    2 + if key == 0 { 0 } else { i64::from(constant_units(Constant::Int(key))) }
}

pub(super) fn split(body: &mut Body) {
    let mut has_new_blocks = Vec::new();
    for place in 0..body.layout.len() {
        let block = body.layout[place];
        if let Op::Switch(keys) = body.exit(block) {
            let (default, edges) = body[block].edges.split_first().expect("a switch has a default");
            let cases = body[keys].iter().copied().zip(edges.iter().copied());
            let cases: Vec<Case> = cases.filter(|(_, edge)| !is_same(body, edge, default)).collect();
            let first_new = body.layout.len();
            if let Some(tests) = choose_tests(body, &cases) {
                rewrite(body, block, &tests);
                has_new_blocks.push((place, first_new..body.layout.len()));
            }
        }
    }
    if let Some((_, first)) = has_new_blocks.first() {
        let (old, mut next) = (std::mem::take(&mut body.layout), 0);
        for (place, added) in &has_new_blocks {
            body.layout.extend(old[next..=*place].iter().chain(&old[added.clone()]));
            next = place + 1;
        }
        body.layout.extend(&old[next..first.start]);
    }
}

fn is_same(body: &Body, a: &Edge, b: &Edge) -> bool {
    a.target == b.target && body[a.arguments] == body[b.arguments]
}

/// The cheapest division of the cases into runs, by dynamic programming.
fn divide(body: &Body, cases: &[Case]) -> Vec<(Test, Range<usize>)> {
    // By number of cases done: the units, and the last run's test and start.
    let mut best = vec![(0, Test::Single, 0)];
    let (mut run_start, mut table_start) = (0, (i64::MAX, 0));
    for (index, (key, edge)) in cases.iter().enumerate() {
        let done = best[index].0;
        let continues = |(before, other): &Case| *before == key - 1 && is_same(body, edge, other);
        if index == 0 || !continues(&cases[index - 1]) {
            run_start = index;
        }
        table_start = table_start.min((done - PACKED_ENTRY_UNITS * i64::from(*key), index));
        let options = [
            (done + test_units(*key).min(SPARSE_ENTRY_UNITS), Test::Single, index),
            (best[run_start].0 + test_units(cases[run_start].0) + test_units(*key), Test::Between, run_start),
            (
                table_start.0 + PACKED_UNITS + PACKED_ENTRY_UNITS * (i64::from(*key) + 1),
                Test::Table,
                table_start.1,
            ),
        ];
        best.extend(options.into_iter().min_by_key(|option| option.0));
    }
    let (mut runs, mut end) = (Vec::new(), cases.len());
    while end > 0 {
        let (_, test, start) = best[end];
        runs.push((test, start..end));
        end = start;
    }
    runs.reverse();
    runs
}

/// `None` if the switch is best left whole.
fn choose_tests(body: &Body, cases: &[Case]) -> Option<Vec<(Test, Vec<Case>)>> {
    let (singles, runs): (Vec<_>, Vec<_>) =
        divide(body, cases).into_iter().partition(|run| run.0 == Test::Single);
    let singles: Vec<Case> = singles.into_iter().map(|(_, run)| cases[run.start]).collect();
    let mut tests: Vec<_> = runs.into_iter().map(|(test, run)| (test, cases[run].to_vec())).collect();
    let units: i64 = singles.iter().map(|case| test_units(case.0)).sum();
    if tests.len() + singles.len() <= MOST_TESTS
        && units < SPARSE_UNITS + SPARSE_ENTRY_UNITS * singles.len() as i64
    {
        tests.extend(singles.into_iter().map(|case| (Test::Single, vec![case])));
    } else if !singles.is_empty() {
        tests.push((Test::Table, singles));
    }
    (tests.len() <= MOST_TESTS && !matches!(tests[..], [(Test::Table, _)])).then_some(tests)
}

fn rewrite(body: &mut Body, mut block: Block, tests: &[(Test, Vec<Case>)]) {
    let (terminator, default) = (body[block].terminator, body[block].edges[0]);
    let (selector, at) = (body.operands(terminator)[0], body[terminator].position);
    let end = |body: &mut Body, block: Block, op: Op, operands: &[Value], edges: &[Edge]| {
        body.terminate(block, op, operands, at);
        for edge in edges {
            let arguments = body.extend_list(edge.arguments, &[]);
            body[block].edges.push(Edge { arguments, ..*edge });
        }
    };
    let branch = |body: &mut Body, block: Block, condition: Condition, key: i32, edges: [Edge; 2]| {
        let operands = [selector, body.intern(Constant::Int(key))];
        end(body, block, Op::If(condition), &operands, &edges);
    };
    let new_block = |body: &mut Body| Edge::normal(body.add_block(), ValueList::default());
    if tests.is_empty() {
        end(body, block, Op::Goto, &[], &[default]);
    }
    for (index, (test, cases)) in tests.iter().enumerate() {
        let inner = (*test == Test::Between).then(|| new_block(body));
        let otherwise = if index + 1 == tests.len() { default } else { new_block(body) };
        let ((first, edge), (last, _)) = (cases[0], cases[cases.len() - 1]);
        if let Some(inner) = inner {
            branch(body, block, Condition::Lt, first, [otherwise, inner]);
            branch(body, inner.target, Condition::Le, last, [edge, otherwise]);
        } else if *test == Test::Single {
            branch(body, block, Condition::Eq, first, [edge, otherwise]);
        } else {
            let keys = body.add_switch_keys(cases.iter().map(|case| case.0));
            let edges: Vec<Edge> = [otherwise].into_iter().chain(cases.iter().map(|case| case.1)).collect();
            end(body, block, Op::Switch(keys), &[selector], &edges);
        }
        block = otherwise.target;
    }
}
