//! Turns the allocation of an array and the stores that follow into `filled-new-array` or `fill-array-data`, where
//! that is smaller.
//!
//! It looks at straight runs of code, handlers aside. Until an array has a use other than a store into it, nothing
//! can see it, so the stores may happen at any time before.

use cortado_ir::{Block, Body, Cfg, Checks, Constant, Edge, Op, StaticType, Value, refill};
use cortado_model::{Answer, Kind, Primitive, Shape, Type};
use cranelift_entity::EntityRef;

use super::Setting;
use super::forms::{Form, Forms};
use super::guards::{guard, lay_out_rests};

/// The most registers that one `filled-new-array` may add to a frame.
const FILLED_LIMIT: usize = 200;
/// The most operands that need not be in consecutive registers.
const LISTED_OPERANDS: usize = 5;
const NONE: u32 = u32::MAX;

// Sizes in bytes.
const ALLOCATION: usize = 4;
const STORE: usize = 4;
/// With its `move-result-object`.
const FILLED: usize = 8;
/// The instruction, the payload's header and its average padding.
const PAYLOAD: usize = 6 + 8 + 1;
const MOVE: usize = 2;

/// An array of constant length, and the stores into it at rising constant indices before any other use.
struct Candidate {
    array: Value,
    ty: Type,
    length: usize,
    stores: Vec<(usize, Value)>,
    /// How many of its uses are in the run.
    uses: u32,
    is_open: bool,
    /// How many instructions with handlers, and with effects, the run had up to it and up to its last store.
    guards: [u32; 2],
    effects: [u32; 2],
}

#[derive(Default)]
pub(super) struct Fills {
    uses: Vec<u32>,
    /// By value: its place among `candidates`.
    places: Vec<u32>,
    candidates: Vec<Candidate>,
    is_continuation: Vec<bool>,
}

impl Fills {
    pub fn run(&mut self, body: &mut Body, setting: &Setting, forms: &mut Forms, cfg: &mut Cfg) {
        self.find_candidates(body);
        if self.candidates.iter().all(|candidate| candidate.stores.is_empty()) {
            return;
        }
        body.count_uses(&mut self.uses);
        let first = body.layout.len();
        let mut moved = Vec::new();
        for candidate in self.candidates.iter().filter(|candidate| !candidate.stores.is_empty()) {
            // A handler would see the array half filled.
            let is_private = candidate.uses == self.uses[candidate.array.index()];
            if is_private || candidate.guards[0] == candidate.guards[1] {
                moved.extend(candidate.rewrite(body, setting, forms));
            }
        }
        body.sweep();
        moved.into_iter().rev().for_each(|(filled, handlers): (Value, Vec<Edge>)| {
            guard(body, filled, &handlers);
        });
        lay_out_rests(body, first);
        if body.prune_catch_edges() {
            cfg.compute(body);
            body.remove_unreachable(cfg);
        }
    }

    fn find_candidates(&mut self, body: &Body) {
        self.candidates.clear();
        refill(&mut self.places, body.value_count(), NONE);
        refill(&mut self.is_continuation, body.block_count(), false);
        let next = |block: Block| body.guarded(block).map(|_| body[block].edges[0].target);
        body.layout
            .iter()
            .filter_map(|&block| next(block))
            .for_each(|it| self.is_continuation[it.index()] = true);
        for &head in &body.layout {
            if self.is_continuation[head.index()] {
                continue;
            }
            let first = self.candidates.len();
            let (mut since_monitor, mut guards, mut effects) = (first, 0, 0);
            for block in std::iter::successors(Some(head), |&block| next(block)) {
                for &value in body[block].instructions.iter().chain([&body[block].terminator]) {
                    if matches!(body[value].op, Op::MonitorEnter | Op::MonitorExit) {
                        self.candidates[since_monitor..].iter_mut().for_each(|it| it.is_open = false);
                        since_monitor = self.candidates.len();
                    }
                    let is_filling = self.visit(body, value, first, guards, effects);
                    effects += u32::from(!is_filling && has_effects(body, value));
                }
                // The handlers of an allocation cannot see its result.
                let allocation = body
                    .guarded(block)
                    .and_then(|it| self.candidates.last_mut().filter(|last| last.array == it));
                guards += 1;
                allocation.into_iter().for_each(|candidate| candidate.guards = [guards; 2]);
            }
        }
    }

    /// Only the candidates from `first` on are of this run. Returns whether `value` is a store of one.
    fn visit(&mut self, body: &Body, value: Value, first: usize, guards: u32, effects: u32) -> bool {
        let (operands, mut is_filling) = (body.operands(value), false);
        for (position, operand) in operands.iter().enumerate() {
            let place = self.places[operand.index()] as usize;
            let Some(candidate) = self.candidates.get_mut(place).filter(|_| place >= first) else { continue };
            candidate.uses += 1;
            let is_store =
                position == 0 && matches!(body[value].op, Op::ArrayStore(_)) && operands[2] != *operand;
            let next = candidate.stores.last().map_or(0, |store| store.0 + 1);
            match is_store.then(|| natural(body, operands[1])).flatten() {
                Some(index) if candidate.is_open && (next..candidate.length).contains(&index) => {
                    candidate.stores.push((index, value));
                    is_filling = true;
                    let is_guarded = body.guarded(body[value].block) == Some(value);
                    (candidate.guards[1], candidate.effects[1]) = (guards + u32::from(is_guarded), effects);
                }
                _ => candidate.is_open = false,
            }
        }
        if let Op::NewArray(ty) = body[value].op
            && let Some(length @ 1..) = natural(body, operands[0])
        {
            self.places[value.index()] = self.candidates.len() as u32;
            let (stores, guards, effects) = (Vec::new(), [guards; 2], [effects; 2]);
            self.candidates.push(Candidate {
                array: value,
                ty,
                length,
                stores,
                uses: 0,
                is_open: true,
                guards,
                effects,
            });
        }
        is_filling
    }
}

/// Whether it matters that this runs before a failed allocation would have prevented it.
fn has_effects(body: &Body, value: Value) -> bool {
    !matches!(body[value].op, Op::NewArray(_) | Op::Line) && !body.effects(value).is_removable()
}

fn natural(body: &Body, value: Value) -> Option<usize> {
    match body.constant(value)? {
        Constant::Int(value) => usize::try_from(value).ok(),
        _ => None,
    }
}

/// The bits of a primitive constant.
fn bits(body: &Body, value: Value) -> Option<u64> {
    match body.constant(value)? {
        Constant::Int(value) => Some(i64::from(value) as u64),
        Constant::Long(value) => Some(value as u64),
        Constant::Float(bits) => Some(i64::from(bits as i32) as u64),
        Constant::Double(bits) => Some(bits),
        Constant::Null | Constant::String(_) => None,
    }
}

/// About the size of the instruction that loads a number.
fn load_size(bits: u64, is_wide: bool) -> usize {
    let high = if is_wide { 48 } else { 16 };
    match bits as i64 {
        -8..=7 if !is_wide => 2,
        value if i16::try_from(value).is_ok() || bits.trailing_zeros() >= high => 4,
        value if i32::try_from(value).is_ok() => 6,
        _ => 10,
    }
}

fn width(element: Type) -> u16 {
    match element.shape {
        Shape::Primitive(Primitive::Boolean | Primitive::Byte) => 1,
        Shape::Primitive(Primitive::Char | Primitive::Short) => 2,
        _ => 4 * element.kind.width(),
    }
}

fn stored(body: &Body, store: Value) -> Value {
    body.resolve(body.operands(store)[2])
}

impl Candidate {
    fn element(&self) -> Type {
        self.ty.element().expect("an array type")
    }

    /// Returns a `filled-new-array` that must get these handlers.
    fn rewrite(&self, body: &mut Body, setting: &Setting, forms: &mut Forms) -> Option<(Value, Vec<Edge>)> {
        let is_wide = self.element().kind.width() == 2;
        let allocation = ALLOCATION + load_size(self.length as u64, false);
        let (mut plain, mut payload, mut payload_length) = (allocation, allocation + PAYLOAD, 0);
        let mut filled = FILLED + (self.length - self.stores.len()) * load_size(0, false);
        for &(index, store) in &self.stores {
            let (number, size) = (bits(body, stored(body, store)), STORE + load_size(index as u64, false));
            let load = number.map_or(0, |bits| load_size(bits, is_wide));
            let is_in_register = body.constant(stored(body, store)).is_none();
            filled += if is_in_register && self.length > LISTED_OPERANDS { MOVE } else { load };
            match number {
                Some(0) => {}
                Some(_) => (plain, payload_length) = (plain + size + load, index + 1),
                None => (plain, payload) = (plain + size, payload + size),
            }
        }
        payload += payload_length * usize::from(width(self.element()));
        if filled <= plain.min(payload) && self.may_fill(body, setting) {
            return self.fill(body, forms);
        }
        // Under a lock the payload needs handlers, which it gets by taking the place of the first store.
        let first_kept =
            self.stores.iter().map(|store| bits(body, stored(body, store.1))).find(|&it| it != Some(0));
        let uses_payload = payload < plain && !(body.has_monitors && first_kept == Some(None));
        let mut fill = None;
        for &(index, store) in &self.stores {
            let number = bits(body, stored(body, store));
            if number == Some(0) || body.constant(stored(body, store)) == Some(Constant::Null) {
                body.remove(store);
            } else if uses_payload {
                fill.get_or_insert_with(Vec::new).push((index, store, number));
            }
        }
        fill.into_iter().for_each(|stores| self.copy_payload(body, forms, &stores, payload_length));
        None
    }

    /// `fill-array-data` writes every element up to its length, so it comes before the stores that stay.
    fn copy_payload(
        &self,
        body: &mut Body,
        forms: &mut Forms,
        stores: &[(usize, Value, Option<u64>)],
        length: usize,
    ) {
        let (_, first, first_number) = stores[0];
        let (block, at) = (body[first].block, body[first].position);
        let fill = if first_number.is_some() {
            first
        } else {
            body.create(block, Op::NullCheck, Kind::Void, &[self.array], at)
        };
        if fill != first {
            let place =
                body[block].instructions.iter().position(|&it| it == first).expect("it is in its block");
            body[block].instructions.insert(place, fill);
        }
        (body[fill].op, body[fill].checks) = (Op::NullCheck, body[fill].checks & Checks::NULL);
        body[fill].operands.truncate(1);
        let width = width(self.element());
        let (bytes, width) = (forms.add_payload(fill, width, length), usize::from(width));
        for &(index, store, number) in stores {
            let Some(number) = number else { continue };
            bytes[index * width..][..width].copy_from_slice(&number.to_le_bytes()[..width]);
            if store != fill {
                body.remove(store);
            }
        }
    }

    /// `filled-new-array` checks no element, and allocates when all are computed.
    fn may_fill(&self, body: &Body, setting: &Setting) -> bool {
        let (element, from) = (self.element(), body.method.owner);
        let is_basic = |ty: Type| ty.shape != Shape::Class || ty == Type::object() || ty == Type::string();
        let links = is_basic(element.base())
            || !body[self.array].checks.contains(Checks::LINK)
            || self.effects[0] == self.effects[1]
            || setting.classes.is_resolvable(element, from);
        let fits = |&(_, store): &(usize, Value)| match body.static_type(stored(body, store)) {
            _ if element == Type::object() => true,
            StaticType::Null => true,
            StaticType::Of(ty) if is_certain(body, stored(body, store), ty, setting) => {
                // ART may know a merge by a subtype.
                ty == element && (ty == Type::string() || !is_merge(body, stored(body, store)))
                    || !setting.api.mishandles_subtypes_in_filled_arrays()
                        && setting.classes.is_loadable(ty)
                        && setting.classes.is_subtype(ty, element) == Answer::Yes
            }
            _ => false,
        };
        self.length <= FILLED_LIMIT
            && links
            && match element.shape {
                Shape::Primitive(primitive) => primitive == Primitive::Int,
                _ => {
                    (element == Type::string() || !setting.api.mishandles_filled_object_arrays())
                        && self.stores.iter().all(fits)
                }
            }
    }

    /// The last store becomes the array.
    fn fill(&self, body: &mut Body, forms: &mut Forms) -> Option<(Value, Vec<Edge>)> {
        let mut elements = vec![body.intern(cortado_opt::zero(self.element().kind)); self.length];
        for &(index, store) in &self.stores {
            elements[index] = stored(body, store);
            body.remove(store);
        }
        let (filled, allocation) = (self.stores[self.stores.len() - 1].1, body[self.array]);
        let operands = body.add_list(&elements);
        let data = &mut body[filled];
        (data.op, data.operands, data.kind, data.checks) =
            (allocation.op, operands, Kind::Reference, allocation.checks);
        forms.set(filled, Form::Filled);
        body.replace(self.array, filled);
        let is_guarded = body.guarded(allocation.block) == Some(self.array);
        is_guarded.then(|| (filled, body[allocation.block].edges[1..].to_vec()))
    }
}

fn is_merge(body: &Body, value: Value) -> bool {
    let data = &body[body.original(value)];
    matches!(data.op, Op::Param(_)) && data.block != Block::ENTRY
}

/// Whether `value` is sure to be of its static type `ty`. The verifier lets anything pass for an interface.
fn is_certain(body: &Body, value: Value, ty: Type, setting: &Setting) -> bool {
    let base = ty.base();
    base.shape != Shape::Class
        || base == Type::string()
        || matches!(body[value].op, Op::CheckCast(_) | Op::New(_) | Op::NewArray(_) | Op::ClassConstant(_))
        || setting.classes.class(base).is_some_and(|class| !class.is_interface())
}
