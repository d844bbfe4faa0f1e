//! Locks as ART wants them: taken and released by instructions, visibly on one value, and with a catch-all for every
//! opcode that can throw in between.

use cortado_desugar::{expand_synchronized, map_instructions};
use cortado_ir::{Block, Body, Catch, Cfg, Checks, Constant, Op, Value, ValueList};
use cortado_model::{Access, Kind};
use cranelift_entity::EntityRef;

use super::guards::add_rethrow;

pub(super) fn legalize(body: &mut Body, cfg: &mut Cfg) {
    if body.access.contains(Access::SYNCHRONIZED) {
        body.has_monitors = true;
        place_strings(body, cfg);
        expand_synchronized(body);
    }
    name_locks_once(body);
    cfg.compute(body);
    let locking = Locking::of(body, cfg);
    if locking.is_structured {
        for &release in &locking.releases {
            drop_handlers(body, release);
        }
    }
    let mut rethrow = None;
    for index in 0..body.layout.len() {
        let block = body.layout[index];
        let is_partly_covered =
            matches!(body[block].edges.last(), Some(last) if matches!(last.catch, Catch::Class(_)));
        // The verifier refuses such a method. The exception still leaves it with the lock held.
        if is_partly_covered
            && (!locking.is_structured || locking.held_at_throw[block.index()] != Value::NONE)
        {
            let edge = *rethrow.get_or_insert_with(|| add_rethrow(body));
            body[block].edges.push(edge);
        }
    }
    cfg.compute(body);
    body.remove_unreachable(cfg);
}

fn is_string(body: &Body, value: Value) -> bool {
    matches!(body.constant(value), Some(Constant::String(_)))
}

/// Makes an instruction of each use of a string, since loading one can throw. One for an instruction shares its
/// handlers, so as not to break their range. A result is loaded when the lock is released.
fn place_strings(body: &mut Body, cfg: &mut Cfg) {
    for place in 0..body.layout.len() {
        let block = body.layout[place];
        let exit = body[block].terminator;
        let own = (body[exit].op != Op::Return).then_some(body[exit].operands);
        let lists: Vec<ValueList> = body[block].edges.iter().map(|edge| edge.arguments).chain(own).collect();
        for (list, index) in lists.into_iter().flat_map(|list| (0..list.len()).map(move |at| (list, at))) {
            if is_string(body, body[list][index]) {
                let (string, at) = (body[list][index], body[exit].position);
                let load = body.create(block, Op::Materialize, Kind::Reference, &[string], at);
                let end = body[block].instructions.len() - usize::from(body.guarded(block).is_some());
                body[block].instructions.insert(end, load);
                body[list][index] = load;
            }
        }
    }
    map_instructions(body, cfg, |editor, _, value| {
        let (op, list) = (editor.body[value].op, editor.body[value].operands);
        for index in (0..list.len()).filter(|_| op != Op::Materialize) {
            let operand = editor.body[list][index];
            if is_string(editor.body, operand) {
                editor.body[list][index] = editor.emit(Op::Materialize, Kind::Reference, &[operand]);
            }
        }
        editor.keep(value);
    });
}

/// The verifier does not know that a copy made before the lock was taken, or a string loaded twice, is one object.
fn name_locks_once(body: &mut Body) {
    let is_lock = |&value: &Value| matches!(body[value].op, Op::MonitorEnter | Op::MonitorExit);
    let mut strings: Vec<(Value, Value)> = Vec::new();
    for user in body.instructions().filter(is_lock).collect::<Vec<_>>() {
        let mut lock = body.original(body.operands(user)[0]);
        if is_string(body, lock) {
            lock = strings.iter().find(|known| known.0 == lock).map(|known| known.1).unwrap_or_else(|| {
                let at = body[user].position;
                let load = body.create(Block::ENTRY, Op::Materialize, Kind::Reference, &[lock], at);
                body[Block::ENTRY].instructions.insert(0, load);
                strings.push((lock, load));
                load
            });
        }
        let list = body[user].operands;
        body[list][0] = lock;
    }
}

/// Releasing a lock that is held cannot fail, and the verifier follows no handler from there.
fn drop_handlers(body: &mut Body, release: Value) {
    let block = body[release].block;
    body[release].checks = Checks::empty();
    if body.guarded(block) == Some(release) {
        let exit = body[block].terminator;
        body[exit].op = Op::Goto;
        body[block].edges.truncate(1);
    }
}

struct Locking {
    /// Whether every path brings the same locks, and releases the latest first.
    is_structured: bool,
    /// By block: the instruction that took the latest lock that is held when its handlers are entered.
    held_at_throw: Vec<Value>,
    releases: Vec<Value>,
}

impl Locking {
    fn of(body: &Body, cfg: &Cfg) -> Self {
        let held_at_throw = vec![Value::NONE; body.block_count()];
        let mut locking = Self { is_structured: true, held_at_throw, releases: Vec::new() };
        let mut held_on_entry = vec![None; body.block_count()];
        let mut outer = vec![Value::NONE; body.value_count()];
        for &block in cfg.reverse_postorder() {
            let mut held = *held_on_entry[block.index()].get_or_insert(Value::NONE);
            let mut before = held;
            for &value in &body[block].instructions {
                before = held;
                match body[value].op {
                    Op::MonitorEnter => outer[value.index()] = std::mem::replace(&mut held, value),
                    Op::MonitorExit if held != Value::NONE && body.operands(held) == body.operands(value) => {
                        held = outer[held.index()];
                        locking.releases.push(value);
                    }
                    Op::MonitorExit => locking.is_structured = false,
                    _ => {}
                }
            }
            let at_throw = if body.guarded(block).is_some() { before } else { held };
            locking.held_at_throw[block.index()] = at_throw;
            for edge in &body[block].edges {
                let held = if edge.is_catch() { at_throw } else { held };
                locking.is_structured &= *held_on_entry[edge.target.index()].get_or_insert(held) == held;
            }
        }
        locking
    }
}
