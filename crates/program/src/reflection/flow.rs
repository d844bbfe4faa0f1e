//! Follows a value backwards to what made it, and forwards to what uses it, through block parameters,
//! calls, results and fields of the program. The library's code is never entered.
//!
//! A search that meets something unknown, or a cap, says so. It never leaves a possibility out.

use cortado_ir::{Block, Body, Constant, Invoke, Op};
use cortado_model::{Access, Answer, Classes, FieldId, FieldRef, MethodRef, Symbol, Type};
use hashbrown::{HashMap, HashSet};

use super::index::{Callee, Index, Place, target_of};
use super::nodes::{Call, Node, users};
use crate::{Class, ClosedWorld, Item, Pin, Targets, Universe, Usage};

/// How many values are visited for one operand of one site.
const STEP_LIMIT: u32 = 1500;
/// The same, where giving up only keeps a name.
const BRIEF_STEP_LIMIT: u32 = 200;
/// Looking through this many classes, calls or accesses counts as a step too.
const ITEMS_PER_STEP: usize = 16;
/// How many classes are searched for the targets of one virtual call.
const RECEIVER_LIMIT: usize = 400;

/// What made a value.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Unknown,
    Text(Symbol),
    /// An instruction of the program that does more than pass a value on.
    Made(Node<'a>),
    Library(Call<'a>),
}

#[derive(Clone, Copy)]
pub(super) enum Use<'a> {
    /// It goes where the search cannot follow.
    Escape,
    /// It is the result of a call, and nothing uses that.
    Dropped,
    /// An operand of the library's method, with its index.
    Argument(Call<'a>, usize),
    /// An operand of any other instruction that does more than pass it on.
    Operand(Node<'a>, usize),
}

/// A value to visit, and the call by which the search entered its method.
type Step<'a> = (Node<'a>, Option<Node<'a>>);

/// Answers that hold for as long as nothing more is reached or pinned.
#[derive(Default)]
pub(super) struct Memo<'a> {
    /// By the call, and whether it is direct.
    callees: HashMap<(MethodRef, bool), (Vec<&'a Body>, bool)>,
    callers: HashMap<MethodRef, (Vec<Node<'a>>, bool)>,
    /// With whether each is provisional.
    few_classes: HashMap<Place, (bool, bool)>,
}

pub(super) struct Tracer<'a> {
    pub world: &'a ClosedWorld<'a>,
    pub universe: &'a Universe<'a>,
    pub index: &'a Index,
    /// Whether a search depended on which code is reached, so that it must be made again.
    pub is_provisional: bool,
    /// The classes from whose names texts were made.
    pub named: Vec<Type>,
    /// The instructions under evaluation, to cut cycles.
    pub pending: Vec<Place>,
    pub memo: Memo<'a>,
    steps: u32,
}

impl<'a> Tracer<'a> {
    pub fn new(world: &'a ClosedWorld<'a>, index: &'a Index, memo: Memo<'a>) -> Self {
        let (named, pending) = Default::default();
        Self { world, universe: world.universe, index, is_provisional: false, named, pending, memo, steps: 0 }
    }

    /// Gives the next search the whole of [`STEP_LIMIT`].
    pub fn afresh(&mut self) -> &mut Self {
        self.steps = 0;
        self
    }

    pub fn briefly(&mut self) -> &mut Self {
        self.steps = STEP_LIMIT - BRIEF_STEP_LIMIT;
        self
    }

    /// Ends a search whose answer cannot get worse, once it has seen the other uses of the same value.
    pub fn give_up(&mut self) {
        self.steps = self.steps.max(STEP_LIMIT);
    }

    /// Whether a `Class` object is one of a narrow set. Many searches ask this of the same value, so it gets a search of
    /// its own, whose answer does not depend on who asked first.
    pub fn holds_few_classes(&mut self, class: Node<'a>) -> bool {
        if !self.memo.few_classes.contains_key(&class.place()) {
            let mut apart = Self::new(self.world, self.index, std::mem::take(&mut self.memo));
            let is_narrow =
                apart.briefly().classes(Some(class)).iter().all(|set| set.is_narrow(self.universe));
            self.memo = apart.memo;
            self.memo.few_classes.insert(class.place(), (is_narrow, apart.is_provisional));
        }
        let (is_narrow, is_provisional) = self.memo.few_classes[&class.place()];
        self.is_provisional |= is_provisional && is_narrow;
        is_narrow
    }

    fn is_exhausted(&mut self) -> bool {
        self.steps += 1;
        self.steps > STEP_LIMIT
    }

    fn charge(&mut self, items: usize) {
        self.steps += (items / ITEMS_PER_STEP) as u32;
    }

    pub fn node(&self, place: Place) -> Option<Node<'a>> {
        Some(Node { body: self.world.body(place.method)?, value: place.value })
    }

    pub fn is_program(&self, ty: Type) -> bool {
        self.universe.get(ty).is_some_and(Class::is_program)
    }

    pub fn is_subtype(&self, sub: Type, sup: Type) -> bool {
        self.universe.is_subtype(sub, sup) == Answer::Yes
    }

    /// Whether code that is not seen may use it.
    fn is_root(&self, item: Item) -> bool {
        self.world.pins.has(item, Pin::LIVE | Pin::SHAPE)
    }

    pub fn library_call(&self, node: Node<'a>) -> Option<Call<'a>> {
        self.call_if(node, |callee| callee.is_library)
    }

    pub fn call(&self, node: Node<'a>) -> Option<Call<'a>> {
        self.call_if(node, |callee| callee.api.is_some())
    }

    fn call_if(&self, node: Node<'a>, is_wanted: fn(&Callee) -> bool) -> Option<Call<'a>> {
        let (written, has_receiver) = target_of(self.world, node.op())?;
        let callee = self.index.callee(written).filter(|callee| is_wanted(callee))?;
        let method = callee.declaration.unwrap_or(written);
        Some(Call { node, method, has_receiver, api: callee.api, is_reflected: false })
    }

    /// The bodies that a call of the program's own method may run, and whether those are all.
    fn callees(&mut self, invoke: Invoke, written: MethodRef) -> (Vec<&'a Body>, bool) {
        self.is_provisional = true;
        let key = (written, matches!(invoke, Invoke::Static | Invoke::Special));
        if !self.memo.callees.contains_key(&key) {
            let found = self.find_callees(key);
            self.memo.callees.insert(key, found);
        }
        self.charge(self.memo.callees[&key].0.len());
        self.memo.callees[&key].clone()
    }

    fn find_callees(&self, (written, is_direct): (MethodRef, bool)) -> (Vec<&'a Body>, bool) {
        let (world, universe) = (self.world, self.universe);
        let Ok(resolved) = universe.resolve(written) else { return (Vec::new(), false) };
        let (mut targets, mut is_complete) = (Vec::new(), true);
        if is_direct || resolved.is_direct() {
            targets.push(resolved.reference);
        } else {
            let receivers = world.instances(written.owner);
            is_complete = !(written.owner_is_interface && self.index.lambda_methods.contains(&written.name)
                || world.pins.has(Item::Class(written.owner), Pin::SUBCLASSED));
            match world.targets(written) {
                Some(Targets::One(target)) => targets.push(target),
                _ if receivers.len() > RECEIVER_LIMIT => is_complete = false,
                _ => {
                    for selected in receivers.iter().filter_map(|&ty| universe.select(ty, resolved).ok()) {
                        if !targets.contains(&selected.reference) {
                            targets.push(selected.reference);
                        }
                    }
                }
            }
        }
        let own = targets.iter().filter(|target| self.is_program(target.owner));
        let bodies: Vec<&Body> = own.filter_map(|&target| world.body(target)).collect();
        is_complete &= bodies.len() == targets.len();
        (bodies, is_complete)
    }

    /// The calls and lambdas that may run a method, and whether those are all.
    pub fn callers(&mut self, body: &Body) -> (Vec<Node<'a>>, bool) {
        let method = body.method;
        if !self.is_program(method.owner) {
            return (Vec::new(), false);
        }
        self.is_provisional = true;
        if !self.memo.callers.contains_key(&method) {
            let found = self.find_callers(body);
            self.memo.callers.insert(method, found);
        }
        self.charge(self.memo.callers[&method].0.len());
        self.memo.callers[&method].clone()
    }

    fn find_callers(&self, body: &Body) -> (Vec<Node<'a>>, bool) {
        let method = body.method;
        let is_virtual =
            !body.access.intersects(Access::STATIC | Access::PRIVATE) && !method.is_constructor();
        let receivers = if is_virtual { self.world.instances(method.owner) } else { &[] };

        let may_receive = |owner: Type| {
            is_virtual
                && (self.is_subtype(method.owner, owner)
                    || receivers.iter().any(|&ty| self.is_subtype(ty, owner)))
        };
        let declares = |owner: Type| {
            self.universe.get(owner).is_some_and(|class| class.method(method.name, method.proto).is_some())
        };
        let is_called_unseen = |&owner: &Type| {
            let namesake = || MethodRef::new(owner, method.name, method.proto, self.is_interface(owner));
            declares(owner) && (!self.is_program(owner) || self.is_root(Item::Method(namesake())))
        };
        let is_complete = !self.is_root(Item::Method(method))
            && !(is_virtual
                && (receivers.len() > RECEIVER_LIMIT
                    || receivers.iter().chain([&method.owner]).any(|&receiver| {
                        self.universe
                            .supertypes(receiver)
                            .iter()
                            .any(|class| is_called_unseen(&class.info.ty))
                    })));
        let namesakes = self.index.namesakes(method);
        let callees = namesakes
            .filter(|(written, callee)| callee.declaration == Some(method) || may_receive(written.owner));
        let places = callees.flat_map(|(_, callee)| &callee.callers).take(STEP_LIMIT as usize);
        let callers: Vec<Node> = places.filter_map(|&place| self.node(place)).collect();

        // The handle of a bootstrap method is not among the callers.
        let is_bootstrap = self.world.method_usage(method).contains(Usage::HANDLE)
            && callers.iter().all(|caller| matches!(caller.op(), Op::Invoke(..)));
        let is_complete = is_complete && !is_bootstrap && callers.len() < STEP_LIMIT as usize;
        (callers, is_complete)
    }

    fn is_interface(&self, ty: Type) -> bool {
        self.universe.class(ty).is_some_and(|class| class.is_interface())
    }

    /// The reads or the writes of a field, and whether those are all.
    fn accesses(&mut self, field: FieldRef, wants_reads: bool) -> (Vec<Node<'a>>, bool) {
        let Some(id) = field.id().filter(|id| self.is_program(id.holder)) else { return (Vec::new(), false) };
        self.is_provisional = true;
        let is_fixed =
            field.declaration.is_some_and(|found| found.access.contains(Access::STATIC | Access::FINAL));
        self.charge(self.index.accesses(id).len());
        let nodes = self.index.accesses(id).iter().filter_map(|&place| self.node(place));
        let wanted =
            nodes.filter(|node| matches!(node.op(), Op::GetField(_) | Op::GetStatic(_)) == wants_reads);
        (wanted.collect(), is_fixed && !wants_reads || !self.is_root(Item::Field(id)))
    }

    /// All that may have made a value, apart from `null`. `None` stands for a value that is not known.
    pub fn sources(&mut self, start: Option<Node<'a>>) -> Vec<Source<'a>> {
        self.sources_within(start, |_, _| false)
    }

    /// As [`Self::sources`], but a value whose static type says enough counts as made where it is.
    pub fn sources_within(
        &mut self,
        start: Option<Node<'a>>,
        is_enough: fn(&Self, Type) -> bool,
    ) -> Vec<Source<'a>> {
        let Some(start) = start else { return vec![Source::Unknown] };
        let (mut found, mut steps, mut seen) = (Vec::new(), vec![(start, None)], HashSet::new());
        let mut is_complete = true;
        while let Some((node, entry)) = steps.pop() {
            if !seen.insert((node.place(), entry.map(Node::place))) {
                continue;
            }
            if self.is_exhausted() {
                is_complete = false;
                break;
            }
            if is_enough(self, node.static_type()) {
                found.push(Source::Made(node));
            } else {
                is_complete &= self.step_back((node, entry), &mut steps, &mut found);
            }
        }
        found.extend((!is_complete).then_some(Source::Unknown));
        found
    }

    /// Returns whether all the ways back are known.
    fn step_back(
        &mut self,
        (node, entry): Step<'a>,
        steps: &mut Vec<Step<'a>>,
        found: &mut Vec<Source<'a>>,
    ) -> bool {
        match node.op() {
            Op::Const(Constant::String(text)) => found.push(Source::Text(text)),
            Op::Const(_) => {}
            Op::Alias(value) => steps.push((node.at(value), entry)),
            Op::Copy | Op::Materialize | Op::CheckCast(_) => {
                steps.extend(node.operands().map(|next| (next, entry)))
            }
            Op::Select(_) => steps.extend(node.operands().skip(1).map(|next| (next, entry))),
            Op::Param(_) => return self.step_to_arguments((node, entry), steps),
            Op::GetStatic(field) if holds_primitive_class(field) => found.push(Source::Made(node)),
            Op::GetField(field) | Op::GetStatic(field) => {
                found.extend(field.id().and_then(|id| initial_text(self.universe, id)).map(Source::Text));
                let (writes, is_complete) = self.accesses(field, false);
                steps.extend(writes.into_iter().filter_map(|write| Some((write.operands().last()?, None))));
                return is_complete;
            }
            Op::Invoke(invoke, _, written) => match self.library_call(node) {
                Some(call) => match call.returned_operand() {
                    Some(index) => steps.extend(node.operand(index).map(|next| (next, entry))),
                    None if call.reads_element() => self.add_contents(node.operand(0), found),
                    None => found.push(Source::Library(call)),
                },
                None => {
                    let (bodies, is_complete) = self.callees(invoke, written);
                    for body in bodies {
                        let exits = body.layout.iter().filter(|&&block| body.exit(block) == Op::Return);
                        let results = exits.flat_map(|&block| body.operands(body[block].terminator));
                        steps.extend(results.map(|&value| (Node { body, value }, Some(node))));
                    }
                    return is_complete;
                }
            },
            Op::ArrayLoad(_) => self.add_contents(node.operand(0), found),
            _ => found.push(Source::Made(node)),
        }
        true
    }

    fn step_to_arguments(&mut self, (node, entry): Step<'a>, steps: &mut Vec<Step<'a>>) -> bool {
        let (body, block) = (node.body, node.body[node.value].block);
        let Some(position) = body[block].params.iter().position(|&param| param == node.value) else {
            return false;
        };
        if block != Block::ENTRY {
            let edges = body.layout.iter().flat_map(|&from| &body[from].edges);
            for edge in edges.filter(|edge| edge.target == block) {
                let Some(index) = position.checked_sub(usize::from(edge.is_catch())) else { return false };
                steps.push((node.at(body[edge.arguments][index]), entry));
            }
            return true;
        }
        let (callers, mut is_complete) = entry.map_or_else(|| self.callers(body), |call| (vec![call], true));
        for caller in callers {
            // A reference to a constructor captures no receiver.
            let skipped = usize::from(body.method.is_constructor() && !matches!(caller.op(), Op::Invoke(..)));
            match position.checked_sub(skipped).and_then(|index| caller.operand(index)) {
                Some(argument) => steps.push((argument, None)),
                None => is_complete = false,
            }
        }
        is_complete
    }

    /// Shows `visit` each use of a value. It may return another value to follow in the same way.
    pub fn follow(&mut self, start: Node<'a>, visit: &mut dyn FnMut(&mut Self, Use<'a>) -> Option<Node<'a>>) {
        let (mut steps, mut seen) = (vec![(start, None)], HashSet::new());
        while let Some((node, entry)) = steps.pop() {
            if !seen.insert((node.place(), entry.map(Node::place))) {
                continue;
            }
            if self.is_exhausted() {
                visit(self, Use::Escape);
                return;
            }
            self.charge(node.body.value_count() / ITEMS_PER_STEP);
            let mut is_used = false;
            for (user, index) in users(node) {
                is_used = true;
                let Some(index) = index else {
                    steps.push((user, entry));
                    continue;
                };
                if let Some(found) = self.step_forward((user, entry), index, &mut steps) {
                    steps.extend(visit(self, found).map(|next| (next, entry)));
                }
            }
            if !is_used && matches!(node.op(), Op::Invoke(..)) {
                visit(self, Use::Dropped);
            }
        }
    }

    fn step_forward(
        &mut self,
        (user, entry): Step<'a>,
        index: usize,
        steps: &mut Vec<Step<'a>>,
    ) -> Option<Use<'a>> {
        let is_complete = match user.op() {
            Op::Copy | Op::Materialize | Op::Select(_) => {
                steps.push((user, entry));
                true
            }
            Op::PutField(field) | Op::PutStatic(field) if user.operand(index + 1).is_none() => {
                let (reads, is_complete) = self.accesses(field, true);
                steps.extend(reads.into_iter().map(|read| (read, None)));
                is_complete
            }
            Op::Return => {
                let (callers, is_complete) =
                    entry.map_or_else(|| self.callers(user.body), |call| (vec![call], true));
                let is_call = |caller: &Node| matches!(caller.op(), Op::Invoke(..));
                steps.extend(callers.iter().filter(|caller| is_call(caller)).map(|&call| (call, None)));
                is_complete && callers.iter().all(is_call)
            }
            Op::Invoke(invoke, _, written) => match self.library_call(user) {
                Some(call) if call.returned_operand() != Some(index) || call.is_cast() => {
                    return Some(Use::Argument(call, index));
                }
                Some(_) => {
                    steps.push((user, entry));
                    true
                }
                None => {
                    let (bodies, is_complete) = self.callees(invoke, written);
                    steps.extend(
                        bodies.into_iter().filter_map(|body| Some((parameter(body, index)?, Some(user)))),
                    );
                    is_complete
                }
            },
            Op::InvokeDynamic(_) => match target_of(self.world, user.op()) {
                Some((written, has_receiver))
                    if self.library_call(user).is_none() && !written.is_constructor() =>
                {
                    let invoke = if has_receiver { Invoke::Virtual } else { Invoke::Static };
                    let (bodies, is_complete) = self.callees(invoke, written);
                    steps.extend(bodies.into_iter().filter_map(|body| Some((parameter(body, index)?, None))));
                    is_complete
                }
                Some(_) => false,
                None => return Some(Use::Operand(user, index)),
            },
            Op::NullCheck | Op::MonitorEnter | Op::MonitorExit => true,
            op if op.is_marker() => true,
            _ => return Some(Use::Operand(user, index)),
        };
        (!is_complete).then_some(Use::Escape)
    }
}

pub(super) fn holds_primitive_class(field: FieldRef) -> bool {
    field.name.bytes() == b"TYPE" && field.owner.package() == b"java/lang"
}

fn parameter(body: &Body, index: usize) -> Option<Node<'_>> {
    body[Block::ENTRY].params.get(index).map(|&value| Node { body, value })
}

/// The string that a static field holds before its class is initialized.
pub(super) fn initial_text(universe: &Universe, field: FieldId) -> Option<Symbol> {
    let class = universe.get(field.holder)?;
    match class.constants[class.field_ids().position(|other| other == field)?]? {
        Constant::String(text) => Some(text),
        _ => None,
    }
}
