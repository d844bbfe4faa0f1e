//! The rules of ordering, on a machine with one instruction for each value.

mod composites;

use std::collections::BTreeSet;

use cortado_ir::low::Low;
use cortado_ir::{Binary, Op};
use cortado_regalloc::linear_scan::{Constraint, Reg, RegSet, Role, Safepoint};

use super::graph::MAX_NODES;
use super::{Behaviour, Effect, Scheduled, Work};
use crate::layout::Layout;
use crate::machine::Builder;
use crate::{Options, Schedule, Target};

/// With its place in its block before scheduling.
struct Plain(usize, Behaviour);

impl std::fmt::Debug for Plain {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "#{}", self.0)
    }
}

impl Scheduled for Plain {
    fn behaviour(&self) -> Behaviour {
        self.1
    }
}

/// It claims as little as it can: safepoints and clobbers must speak for themselves.
fn select(op: Op) -> (Behaviour, RegSet, Safepoint) {
    let plain = Behaviour::pure(Work::Integer);
    let behaviour = match op {
        Op::Low(Low::Call(_)) => return (plain, RegSet::ALL, Safepoint::Call),
        Op::Low(Low::CallRuntime(_)) => return (plain, RegSet::ALL, Safepoint::None),
        Op::Low(Low::Poll) => return (plain, RegSet::EMPTY, Safepoint::SlowPath),
        Op::Low(Low::Trap(..)) => return (plain, RegSet::EMPTY, Safepoint::Trap),
        Op::Low(Low::Load(at)) => Behaviour::load(at),
        Op::Low(Low::Store(at)) => Behaviour::store(at),
        Op::Low(Low::Fence(_)) => Behaviour::BARRIER,
        Op::Binary(Binary::Mul) => Behaviour::pure(Work::Multiply),
        Op::Negate => plain.with(Effect::ReadsFlags),
        _ => plain,
    };
    (behaviour, RegSet::EMPTY, Safepoint::None)
}

fn options(target: Target, schedule: Schedule) -> Options {
    Options { check: true, schedule, hardware_division: true, ..Options::new(target) }
}

/// The order of the longest block without its terminator, and the description.
fn schedule(code: &str, schedule: Schedule) -> (Vec<usize>, String) {
    let text = format!("method static T.f(LA;LA;IIJ)V {{\nentry(a, b, i, j, p):\n{code}\n}}");
    let (body, mut layout) = (&cortado_ir::parse(&text).unwrap().bodies.remove(0), Layout::default());
    let (mut builder, mut description) = (Builder::default(), crate::Description::default());
    layout.compute(body);
    builder.reset(body, &layout, 4);
    for &block in layout.order.iter().rev() {
        for &argument in body[block].edges.iter().flat_map(|edge| &body[edge.arguments]) {
            builder.var(body, argument);
        }
        let values = [&body[block].instructions[..], &[body[block].terminator]].concat();
        for (place, &value) in values.iter().enumerate().rev() {
            builder.begin(body, value, body.guarded(block) == Some(value));
            let uses = body.operands(value).iter().map(|&operand| (operand, Role::Use));
            let defines = body[value].kind != cortado_model::Kind::Void
                && !matches!(body[value].op, Op::Low(Low::StaticAddress(_)));
            for (operand, role) in uses.chain(defines.then_some((value, Role::Def))) {
                let var = builder.var(body, operand);
                builder.operand(var, role, Constraint::Register);
            }
            let (behaviour, clobbers, safepoint) = select(body[value].op);
            builder.push_with(Plain(place, behaviour), clobbers, safepoint);
        }
        builder.end_block();
    }
    builder.schedule(body, &layout, &options(Target::Armv7, schedule), Some(&mut description));
    builder.finish(body, &layout, Reg::integer(0));
    let blocks = (0..layout.order.len()).map(|block| builder.ir.function.insts(block));
    let longest = &builder.ir.instructions[blocks.max_by_key(|range| range.len()).unwrap()];
    let mut order: Vec<usize> = longest.iter().map(|instruction| instruction.op.0).collect();
    assert_eq!(order.pop(), Some(order.len()), "the terminator stays last");
    (order, description.text)
}

fn random_orders(code: &str) -> BTreeSet<Vec<usize>> {
    (0..64).map(|seed| schedule(code, Schedule::Random(seed)).0).collect()
}

fn may_move(code: &str) -> bool {
    random_orders(&format!("{code}\nreturn")).len() > 1
}

fn in_loop(code: &str) -> String {
    format!("goto head\nhead:\nif eq i, j then done else body\nbody:\n{code}\ngoto head\ndone:\nreturn")
}

fn best_in_loop(code: &str) -> Vec<usize> {
    schedule(&in_loop(code), Schedule::CriticalPath).0
}

const TWO_CHAINS: &str = "x = load(int object 8) a\nu = add x, 1\ny = load(int object 12) a\nv = add y, u";
const TRAP: &str = "trap eq T.g()V a, null";

#[test]
fn s1_only_loops_are_scheduled_by_default() {
    assert_eq!(best_in_loop(TWO_CHAINS), [0, 2, 1, 3]);
    assert_eq!(schedule(&in_loop(TWO_CHAINS), Schedule::Off).0, [0, 1, 2, 3]);
    let before_loop = format!("{TWO_CHAINS}\n{}", in_loop(""));
    assert_eq!(schedule(&before_loop, Schedule::CriticalPath).0, [0, 1, 2, 3]);
}

#[test]
fn s1_a_block_with_a_barrier_is_scheduled_on_each_side_of_it() {
    let second = "s = load(int object 8) b\nt = add s, 1\nq = load(int object 12) b\nr = add q, t";
    assert_eq!(best_in_loop(&format!("{TWO_CHAINS}\nfence volatile\n{second}")), [0, 2, 1, 3, 4, 5, 7, 6, 8]);
}

#[test]
fn s1_what_a_handler_needs_stays_before_the_instruction_that_goes_there() {
    let rest = "try next catch all handler(x)\nnext:\nreturn\nhandler(e: ref, y: int):\nreturn";
    assert_eq!(random_orders(&format!("x = add i, 1\n{TRAP}\n{rest}")).len(), 1);
    assert!(may_move(&format!("x = add i, 1\n{TRAP}")));
}

#[test]
fn s2_nothing_crosses_a_barrier() {
    for barrier in [
        "poll",
        "call T.g()V",
        "call_runtime \"g\"",
        "fence release",
        "z = load(int object acquire 8) a",
        "z = load(int object volatile 8) a",
        "store(int object release 8) a, i",
    ] {
        assert!(!may_move(&format!("x = add i, 1\n{barrier}\ny = add j, 1")), "{barrier}");
    }
}

#[test]
fn s3_a_definition_precedes_its_uses() {
    let orders = random_orders("x = add i, 1\ny = add j, 1\nz = add x, y\nreturn");
    assert_eq!(Vec::from_iter(orders), [[0, 1, 2], [1, 0, 2]]);
}

#[test]
fn s3_accesses_keep_their_order_if_they_may_alias() {
    for (first, second, aliases) in [
        ("(int object 12) a", "(int object 12) b", true),
        ("(int object 12) a", "(int object 16) b", false),
        ("(int object 12) a", "(float object 12) b", false),
        ("(int object 12) a", "(int object element 16) b, i", false),
        // A constant index, folded.
        ("(int object 20) a", "(int object element 16) b, i", true),
        ("(int object 16) a", "(int object element 20) b, i", true),
        ("(int object element 16) a, i", "(int object element 16) b, i", true),
        ("(int object element 16) a, i", "(int object element 20) b, i", false),
        ("(int object element 16) a, i", "(int object element 20) b, j", true),
        ("(int object element 16) a, i", "(short object element 16) b, i", false),
        ("(int object 12) a", "(byte object bytes 0) b, p", true),
        ("(int thread 8)", "(byte object bytes 0) b, p", true),
        ("(int object 12) a", "(long address 0) p", true),
        ("(int object 8) a", "(int thread 8)", false),
    ] {
        let separator = if first.ends_with(')') { "" } else { "," };
        let (store, load) = (format!("store{first}{separator} j"), format!("x = load{second}"));
        assert_eq!(may_move(&format!("{store}\n{load}")), !aliases, "{first} {second}");
        assert_eq!(may_move(&format!("{load}\n{store}")), !aliases, "{first} {second}");
        assert!(may_move(&format!("y = load{first}\n{load}")));
    }
    assert!(!may_move("store(int object 12) a, i\nstore(int object 12) b, j"));
    assert!(may_move("store(int object 12) a, i\nstore(int object 16) b, j"));
    assert!(may_move("store(int object bytes 0) a, p, i\nx = load(int object immutable 8) a"));
}

#[test]
fn s3_static_fields_alias_only_by_name() {
    let addresses = "f: int = static_address T.f:I {}\ng: int = static_address T.g:I {}\nh: int = static_address U.f:I {}";
    let passes = |load| {
        let code = format!("{addresses}\nstore(int address 0) f, i\nx = load{load}\nreturn");
        random_orders(&code).iter().any(|order| order.iter().find(|&&place| place >= 3) == Some(&4))
    };
    let loads = ["(int address 0) f", "(int address 0) g", "(int address 0) h", "(int object 12) a"];
    assert_eq!(loads.map(passes), [false, true, false, true]);
}

#[test]
fn s3_a_trap_holds_back_stores_traps_and_later_loads() {
    for other in ["store(int object 12) b, i", "trap eq T.g()V b, null"] {
        assert!(!may_move(&format!("{TRAP}\n{other}")) && !may_move(&format!("{other}\n{TRAP}")), "{other}");
    }
    for load in ["x = load(int object 12) a", "x = load(int object immutable 8) a"] {
        assert!(!may_move(&format!("{TRAP}\n{load}")) && may_move(&format!("{load}\n{TRAP}")), "{load}");
    }
}

#[test]
fn s3_the_description_leaves_out_implied_edges() {
    let code = format!("{TRAP}\nstore(int object 12) a, i\nx = load(int object 12) b\ny = add x, 1\nreturn");
    let graph = "; schedule in L0
  n0 0+3  ; #0
  n1 0+4 after n0  ; #1
  n2 0+4 after n1  ; #2
  n3 0+3 uses n2  ; #3
  n4 0+3 after n3  ; #4
  order n0 n1 n2 n3 n4\n";
    let description = schedule(&code, Schedule::Random(0)).1;
    assert!(description.starts_with(graph), "{description}");
}

#[test]
fn s4_a_parameter_is_read_before_its_next_value_is_made() {
    let orders = |code: &str| {
        let head = "goto head(0)\nhead(k: int):\nif eq k, j then done else body";
        Vec::from_iter(random_orders(&format!("{head}\nbody:\n{code}\ngoto head(next)\ndone:\nreturn")))
    };
    assert_eq!(orders("store(int object 12) a, k\nnext = add k, 1"), [[0, 1]]);
    assert_eq!(orders("next = add k, 1\nstore(int object 12) a, k"), [[1, 0]]);
    assert_eq!(orders("store(int object 12) a, i\nnext = add k, 1"), [[0, 1], [1, 0]]);
    assert_eq!(orders("next = add k, 1\nx = add next, k"), [[0, 1]]);
    // Each reads the other's parameter, so only one can wait.
    let crossed = "goto head(0, 1)\nhead(k: int, m: int):\nif eq k, j then done else body\nbody:\nx = add k, m\ny = sub k, m\ngoto head(x, y)\ndone:\nreturn";
    assert_eq!(Vec::from_iter(random_orders(crossed)), [[0, 1]]);
}

#[test]
fn s5_the_longest_path_starts_first() {
    let code =
        "u = add i, 1\nv = add j, 2\nx = load(int object 8) a\ny = mul x, x\nz = add y, u\nw = add z, v";
    assert_eq!(best_in_loop(code)[0], 2);
}

#[test]
fn s5_a_reader_of_flags_stays_behind_their_writer() {
    let orders = random_orders("x = add i, 1\ny = add j, 1\nz = negate j\nreturn");
    assert_eq!(Vec::from_iter(orders), [[0, 1, 2], [1, 2, 0]]);
    assert!(!may_move("poll\nz = negate j\nx = add i, 1"));
}

#[test]
fn s5_a_seed_gives_any_legal_order_and_always_the_same() {
    let code = "x = add i, 1\ny = add i, 2\nz = add i, 3\nreturn";
    assert_eq!(random_orders(code).len(), 6);
    assert_eq!(schedule(code, Schedule::Random(7)), schedule(code, Schedule::Random(7)));
}

/// Each load is added to a running sum.
fn sum_of_loads(count: usize) -> String {
    let step = |n| format!("x{n} = load(int object {}) a\ns{} = mul s{n}, x{n}\n", 16 + 4 * n, n + 1);
    format!("s0 = add i, j\n{}", (0..count).map(step).collect::<String>())
}

#[test]
fn waiting_is_not_avoided_at_the_price_of_spills() {
    // Each chain keeps its loaded value to the end, and only many at once would fill the pipeline.
    let chain = |n| {
        let load = format!("x{n} = load(int object {}) a\ny{n} = mul x{n}, x{n}\n", 16 + 4 * n);
        format!(
            "{load}z{n} = mul y{n}, y{n}\nw{n} = mul z{n}, x{n}\nstore(int object {}) a, w{n}\n",
            16 + 4 * n
        )
    };
    let most_at_once = |invariants: usize| {
        let before: String = (0..invariants).map(|n| format!("k{n} = add i, {n}\n")).collect();
        let uses: String =
            (0..invariants).map(|n| format!("store(byte object {}) a, k{n}\n", 8 + n)).collect();
        let code = in_loop(&((0..12).map(chain).collect::<String>() + &uses));
        let order = schedule(&(before + &code), Schedule::CriticalPath).0;
        let open = order.iter().filter(|&&place| place < 60).scan(0, |open, place| {
            *open += i32::from(place % 5 == 0) - i32::from(place % 5 == 4);
            Some(*open)
        });
        open.max().unwrap()
    };
    let (free, crowded) = (most_at_once(0), most_at_once(5));
    assert!(free > 3 && (1..=3).contains(&crowded), "{free} {crowded}");
}

#[test]
fn a_huge_block_is_scheduled_in_pieces() {
    let order = schedule(&format!("{}return", sum_of_loads(5000)), Schedule::Random(1)).0;
    assert!(!order.is_sorted());
    assert!(order.iter().enumerate().all(|(now, before)| now / MAX_NODES == before / MAX_NODES));
    assert_eq!(BTreeSet::from_iter(&order).len(), 10_001);
}
