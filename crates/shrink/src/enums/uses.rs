//! What each body does with the candidates.
//!
//! The verifier's types suffice. A value of a candidate's type must go only where that very type is wanted, and
//! nothing but such a value or null may go there. Otherwise it escapes, or may have come from anywhere.

use cortado_ir::{Body, Checks, Condition, Constant, Invoke, Loadable, Op, StaticType, Value, ValueList};
use cortado_model::{Access, Answer, CallSite, Classes, FieldId, FieldRef, Kind, MethodRef, Referent, Type};
use cortado_program::is_linked_by;
use cranelift_entity::EntityRef;

use super::candidates::{Candidates, Held};
use super::{callee, is_enum_root};
use crate::Program;

/// What becomes of an instruction when its candidate is unboxed, besides its types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// The candidate is seen as an object.
    Escape,
    /// It is not, but cannot be unboxed.
    Obstacle,
    /// The result, or the parameter, is an int.
    Narrow,
    /// The array's elements are ints.
    Element,
    Remove,
    /// The result is the first operand.
    Forward,
    NullCheck,
    /// A call that only throws if its first argument is null, and may return that.
    Guard,
    /// With whether nothing but a clone is made of the result.
    ReadStatic(FieldId, bool),
    WriteStatic(FieldId),
    Clone,
    Field(FieldId),
    /// Of a method that the candidate declares, for at least one constant.
    Call(MethodRef),
    Ordinal,
    HashCode,
    Name,
    Equals,
    CompareTo,
    /// `Enum.valueOf`.
    ValueOf,
    /// A call of the enum's own `valueOf`, which stays.
    LookUp,
    /// This operand is only turned into text.
    Text(usize),
}

#[derive(Default)]
pub(super) struct Uses {
    /// In the order of the instructions, each with its candidate.
    pub actions: Vec<(Value, usize, Action)>,
    /// Where null stands for a constant: a list, an index in it, and the candidate.
    pub nulls: Vec<(ValueList, usize, usize)>,
    /// Whether it has anything to do with any candidate.
    pub is_affected: bool,
}

pub(super) fn scan(program: &Program, candidates: &Candidates, body: &Body) -> Uses {
    let mut scan =
        Scan { program, candidates, body, uses: Uses::default(), wanted: Vec::new(), counts: Vec::new() };
    let method = body.method;
    let owner = candidates.of_class(method.owner);
    let is_evaluated = (method.is_constructor() || method.is_class_initializer())
        && owner.is_some_and(|owner| candidates.all[owner].constants.is_some());
    if is_evaluated {
        // It either goes, or stays as it is.
        mentions(body, |ty| {
            scan.escape(candidates.held(ty).filter(|other| Some(other.candidate) != owner));
            false
        });
    }
    if is_evaluated || owner.is_none() && !mentions(body, |ty| candidates.of_class(ty.base()).is_some()) {
        return scan.uses;
    }
    scan.uses.is_affected = true;
    body.count_uses(&mut scan.counts);
    if let Some(owner) = owner.filter(|_| !body.is_static() && body.access.contains(Access::SYNCHRONIZED)) {
        scan.note(Value::NONE, owner, Action::Obstacle);
    }
    for &block in &body.layout {
        let data = &body[block];
        data.params.iter().chain(&data.instructions).chain([&data.terminator]).for_each(|&it| scan.visit(it));
        for edge in &data.edges {
            for (index, &param) in body.edge_params(edge).iter().enumerate() {
                scan.flow(edge.arguments, index, scan.held(param));
            }
        }
    }
    scan.uses
}

/// Whether the body names a class that `is_wanted` accepts. A call site may name any.
fn mentions(body: &Body, mut is_wanted: impl FnMut(Type) -> bool) -> bool {
    let mut values =
        body.layout.iter().flat_map(|&block| body[block].params.iter().chain(&body[block].instructions));
    body.method.proto.types().any(&mut is_wanted)
        || values.any(|&value| match body[value].op {
            Op::Param(Some(ty)) | Op::Select(Some(ty)) | Op::ClassConstant(ty) | Op::New(ty) => is_wanted(ty),
            Op::NewArray(ty) | Op::CheckCast(ty) | Op::InstanceOf(ty) | Op::Initialize(ty) => is_wanted(ty),
            Op::GetField(it) | Op::PutField(it) | Op::GetStatic(it) | Op::PutStatic(it) => {
                is_wanted(it.owner) || is_wanted(it.ty)
            }
            Op::Invoke(_, _, method) => is_wanted(method.owner) || method.proto.types().any(&mut is_wanted),
            Op::InvokeDynamic(_) => true,
            _ => false,
        })
}

/// Whether the method only throws if its first argument is null, and otherwise returns that or nothing.
fn is_guard(method: MethodRef) -> bool {
    method.owner.name() == b"java/util/Objects" && method.name.bytes() == b"requireNonNull"
        || crate::kotlin::null_check(method).is_some()
}

fn is_value_of(method: MethodRef) -> bool {
    method.name.bytes() == b"valueOf" && is_enum_root(method.owner)
}

fn is_clone(method: MethodRef) -> bool {
    method.name.bytes() == b"clone" && (method.owner.element().is_some() || method.owner == Type::object())
}

/// Whether the method does nothing with its last argument, an `Object`, but to turn it into text.
fn takes_text(method: MethodRef) -> bool {
    *method.proto.parameters == [Type::object()]
        && matches!(
            (method.owner.name(), method.name.bytes()),
            (b"java/lang/StringBuilder" | b"java/lang/StringBuffer", b"append")
                | (b"java/lang/String", b"valueOf")
        )
}

pub(super) fn to_string() -> MethodRef {
    let proto = cortado_model::Proto::new([], Type::string()).expect("it has no parameters");
    MethodRef::new(Type::object(), "toString".into(), proto, false)
}

/// The method that an instance of `class` runs for a virtual call.
pub(super) fn select(program: &Program, class: Type, call: MethodRef) -> Option<MethodRef> {
    let resolved = program.universe.resolve(call).ok()?;
    let selected =
        if resolved.is_direct() { resolved } else { program.universe.select(class, resolved).ok()? };
    (!selected.is_abstract()).then_some(selected.reference)
}

struct Scan<'s> {
    program: &'s Program<'s>,
    candidates: &'s Candidates,
    body: &'s Body,
    uses: Uses,
    /// For each operand of the current instruction.
    wanted: Vec<Option<Held>>,
    counts: Vec<u32>,
}

impl Scan<'_> {
    fn note(&mut self, value: Value, candidate: usize, action: Action) {
        self.uses.actions.push((value, candidate, action));
    }

    fn escape(&mut self, held: Option<Held>) {
        held.into_iter().for_each(|held| self.note(Value::NONE, held.candidate, Action::Escape));
    }

    fn declared(&self, value: Value) -> Option<Held> {
        match (self.body[value].kind == Kind::Reference).then(|| self.body.static_type(value))? {
            StaticType::Of(ty) => self.candidates.held(ty),
            StaticType::Null | StaticType::Unknown => None,
        }
    }

    /// It also sees through the calls whose results compilers cast back at once.
    fn held(&self, value: Value) -> Option<Held> {
        let class = |value: Value| match self.body[value].op {
            Op::ClassConstant(ty) => self.candidates.of_class(ty),
            _ => None,
        };
        let first = || self.body.operands(value)[0];
        match self.body[value].op {
            _ if self.body[value].kind != Kind::Reference => None,
            Op::ClassConstant(_) => Some(Held { candidate: class(value)?, depth: Held::CLASS }),
            Op::Invoke(_, _, method) if is_clone(method) => self.declared(first()).filter(|it| it.depth > 0),
            Op::Invoke(_, _, method) if is_guard(method) => self.declared(first()).filter(|it| it.depth == 0),
            Op::Invoke(_, _, method) if is_value_of(method) => {
                Some(Held { candidate: class(first())?, depth: 0 })
            }
            _ => self.declared(value),
        }
    }

    fn flow(&mut self, list: ValueList, index: usize, wanted: Option<Held>) {
        let value = self.body[list][index];
        if self.body.constant(value) == Some(Constant::Null) {
            self.uses.nulls.extend(wanted.filter(|it| it.depth == 0).map(|it| (list, index, it.candidate)));
        } else if self.held(value) != wanted {
            self.escape(self.held(value));
            self.escape(wanted);
        }
    }

    fn visit(&mut self, value: Value) {
        let (body, result) = (self.body, self.held(value));
        self.wanted.clear();
        self.wanted.resize(body.operands(value).len(), None);
        if let Some(Held { candidate, depth: 0 }) = result {
            self.note(value, candidate, Action::Narrow);
        }
        match body[value].op {
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                self.field(value, field)
            }
            Op::Invoke(invoke, _, method) => self.call(value, invoke, method),
            Op::InvokeDynamic(site) => self.call_site(value, site),
            _ => self.other(value, result),
        }
        (0..self.wanted.len()).for_each(|index| self.flow(body[value].operands, index, self.wanted[index]));
    }

    /// What an operand holds, unless that is the class.
    fn operand(&self, value: Value, index: usize) -> Option<Held> {
        self.held(*self.body.operands(value).get(index)?).filter(|held| held.depth != Held::CLASS)
    }

    fn other(&mut self, value: Value, result: Option<Held>) {
        let first = self.operand(value, 0);
        let (mut subject, mut action) = (first.filter(|it| it.depth == 0), None);
        match self.body[value].op {
            Op::Return => self.wanted.fill(self.candidates.held(self.body.method.proto.result)),
            Op::If(Condition::Eq | Condition::Ne) | Op::Test(_) => {
                let either = first.or(self.operand(value, 1));
                self.wanted.fill(either);
            }
            Op::Select(_) => self.wanted[1..].fill(result),
            Op::Copy => self.wanted[0] = result,
            Op::ArrayLength => self.wanted[0] = first,
            Op::ArrayLoad(_) | Op::ArrayStore(_) => {
                subject = first.and_then(|it| Some(Held { depth: it.depth.checked_sub(1)?, ..it }));
                self.wanted[0] = first;
                self.wanted.get_mut(2).into_iter().for_each(|stored| *stored = subject);
                action = subject.filter(|it| it.depth == 0).map(|_| Action::Element);
            }
            Op::CheckCast(ty) => {
                (self.wanted[0], subject) = (result, result);
                let is_root = result.is_some_and(|it| self.candidates.all[it.candidate].ty == ty.base());
                action = match result.map(|it| it.depth) {
                    _ if !is_root && self.body[value].checks.contains(Checks::CAST) => Some(Action::Obstacle),
                    Some(0) => Some(Action::Forward),
                    _ => None,
                };
            }
            Op::NullCheck => (self.wanted[0], action) = (first, Some(Action::NullCheck)),
            Op::Forget => (self.wanted[0], action) = (first, Some(Action::Remove)),
            Op::MonitorEnter | Op::MonitorExit => {
                (self.wanted[0], subject, action) = (first, first, Some(Action::Obstacle))
            }
            Op::ClassConstant(_) if result.is_some() => (subject, action) = (result, Some(Action::Remove)),
            Op::ClassConstant(ty) => (subject, action) = (self.candidates.held(ty), Some(Action::Escape)),
            Op::New(ty) | Op::InstanceOf(ty) => {
                (subject, action) = (self.candidates.held(ty), Some(Action::Obstacle))
            }
            Op::NewArray(ty)
                if result.is_some_and(|it| self.candidates.all[it.candidate].ty != ty.base()) =>
            {
                (subject, action) = (result, Some(Action::Obstacle));
            }
            Op::Initialize(ty) => (subject, action) = (self.candidates.held(ty), Some(Action::Remove)),
            _ => {}
        }
        if let Some((subject, action)) = subject.zip(action) {
            self.note(value, subject.candidate, action);
        }
        if self.body[value].checks.contains(Checks::LINK) {
            self.escape(result);
        }
    }

    fn field(&mut self, value: Value, field: FieldRef) {
        let (op, owner, held) =
            (self.body[value].op, self.candidates.held(field.owner), self.candidates.held(field.ty));
        if matches!(op, Op::GetField(_) | Op::PutField(_)) {
            self.wanted[0] = owner;
        }
        if matches!(op, Op::PutField(_) | Op::PutStatic(_)) {
            *self.wanted.last_mut().expect("a store has a value") = held;
        }
        let id = field.id().filter(|_| !self.body[value].checks.contains(Checks::LINK));
        if id.is_none() {
            self.escape(held);
        }
        let Some(Held { candidate, .. }) = owner else { return };
        let action = match (op, id.filter(|id| self.candidates.of_class(id.holder).is_some())) {
            (Op::GetField(_), Some(id)) => Action::Field(id),
            (Op::GetStatic(_), Some(id)) => {
                Action::ReadStatic(id, held.is_some_and(|it| it.depth == 1) && self.is_only_cloned(value))
            }
            (Op::PutStatic(_), Some(id)) => Action::WriteStatic(id),
            _ => Action::Obstacle,
        };
        self.note(value, candidate, action);
    }

    fn is_only_cloned(&self, array: Value) -> bool {
        let body = self.body;
        let mut later = body[body[array].block].instructions.iter().skip_while(|&&it| it != array).skip(1);
        let next =
            later.next().or_else(|| body[body[body[array].block].edges.first()?.target].instructions.first());
        self.counts[array.index()] == 1
            && next.is_some_and(|&it| callee(body, it).is_some_and(is_clone) && body.operands(it)[0] == array)
    }

    fn want_parameters(&mut self, types: &[Type]) {
        let skipped = self.wanted.len() - types.len();
        for (wanted, &ty) in self.wanted[skipped..].iter_mut().zip(types) {
            *wanted = self.candidates.held(ty);
        }
    }

    fn call(&mut self, value: Value, invoke: Invoke, method: MethodRef) {
        self.want_parameters(method.proto.parameters());
        let (owner, first) = (self.candidates.held(method.owner), self.operand(value, 0));
        if self.body[value].checks.contains(Checks::LINK) {
            method.proto.types().chain([method.owner]).for_each(|ty| self.escape(self.candidates.held(ty)));
        }
        if takes_text(method) {
            return self.text(value, self.wanted.len() - 1);
        }
        match (invoke, owner.or(first)) {
            (Invoke::Static, _) => self.static_call(value, method, first),
            (_, Some(array @ Held { depth: 1.., .. })) if is_clone(method) => {
                self.wanted[0] = Some(array);
                self.note(value, array.candidate, Action::Clone);
            }
            (_, Some(receiver @ Held { depth: 0, .. })) => {
                self.wanted[0] = Some(receiver);
                let action = self.instance_call(value, invoke, method, receiver);
                self.note(value, receiver.candidate, action.unwrap_or(Action::Escape));
            }
            _ => self.escape(owner),
        }
    }

    fn static_call(&mut self, value: Value, method: MethodRef, first: Option<Held>) {
        if let Some(owner) = self.candidates.of_class(method.owner) {
            if self.program.universe.method(method).is_none() {
                self.note(value, owner, Action::Escape);
            } else if self.candidates.is_standard(method) && method.name.bytes() == b"valueOf" {
                self.note(value, owner, Action::LookUp);
            }
        }
        if is_value_of(method) {
            self.wanted[0] = self.held(self.body.operands(value)[0]).filter(|it| it.depth == Held::CLASS);
            self.wanted[0].into_iter().for_each(|class| self.note(value, class.candidate, Action::ValueOf));
        } else if let Some(checked) = self.body.operands(value).first().filter(|_| is_guard(method)) {
            self.wanted[0] = self.declared(*checked).filter(|it| it.depth == 0);
            self.wanted[0].into_iter().for_each(|checked| self.note(value, checked.candidate, Action::Guard));
        } else if method.name.bytes() == b"arraycopy" && method.owner.name() == b"java/lang/System" {
            let arrays = first.filter(|it| it.depth > 0 && self.operand(value, 2) == first);
            (self.wanted[0], self.wanted[2]) = (arrays, arrays);
        }
    }

    /// `None` if the receiver escapes.
    fn instance_call(
        &mut self,
        value: Value,
        invoke: Invoke,
        call: MethodRef,
        receiver: Held,
    ) -> Option<Action> {
        if call.is_constructor() {
            return Some(Action::Obstacle);
        }
        let targets = match invoke {
            Invoke::Special => vec![special_target(self.program, self.body.method.owner, call)?],
            _ => self.targets(receiver.candidate, call)?,
        };
        let is_own = |target: &MethodRef| self.candidates.of_class(target.owner).is_some();
        let is_root = |target: &MethodRef| is_enum_root(target.owner) || target.owner == Type::object();
        if !targets.iter().all(|it| is_own(it) || is_root(it)) {
            return None;
        } else if targets.iter().any(is_own) || targets.is_empty() {
            // `toString` is the only method of `Enum` that can be overridden.
            return Some(Action::Call(if invoke == Invoke::Special { targets[0] } else { call }));
        }
        Some(match call.name.bytes() {
            b"ordinal" => Action::Ordinal,
            b"hashCode" => Action::HashCode,
            b"name" | b"toString" => Action::Name,
            b"getClass" if self.counts[value.index()] == 0 => Action::NullCheck,
            name @ (b"equals" | b"compareTo") => {
                self.wanted[1] = Some(receiver);
                if name == b"equals" { Action::Equals } else { Action::CompareTo }
            }
            _ => return None,
        })
    }

    /// For each class of the candidate that has instances and can receive the call.
    fn targets(&self, candidate: usize, call: MethodRef) -> Option<Vec<MethodRef>> {
        let (program, classes) = (self.program, &self.candidates.all[candidate].classes);
        let receives = |&&ty: &&Type| {
            program.reached.is_instantiated(ty) && program.universe.is_subtype(ty, call.owner) == Answer::Yes
        };
        let targets: Option<Vec<_>> =
            classes.iter().filter(receives).map(|&ty| select(program, ty, call)).collect();
        let is_inherited = || {
            program
                .universe
                .resolve(call)
                .is_ok_and(|it| self.candidates.of_class(it.reference.owner).is_none())
        };
        // With no instances the call only fails, but it must not name a method that is not there.
        targets.filter(|targets| !targets.is_empty() || !is_inherited())
    }

    /// `toString` then runs earlier, and not beneath the platform's frames, so it must do nothing that shows.
    fn text(&mut self, value: Value, index: usize) {
        let Some(held) = self.operand(value, index).filter(|it| it.depth == 0) else { return };
        let is_plain = |target: &MethodRef| match self.program.bodies.get(*target) {
            Some(body) => {
                let is_safe = |value: Value| {
                    body.effects(value).is_removable()
                        && body
                            .operands(value)
                            .iter()
                            .all(|&it| Some(it) == body.receiver() || body.constant(it).is_some())
                };
                body.instructions().all(is_safe)
                    && body.layout.iter().all(|&block| body.exit(block) == Op::Return)
            }
            None => is_enum_root(target.owner),
        };
        if self.targets(held.candidate, to_string()).is_some_and(|targets| targets.iter().all(is_plain)) {
            self.wanted[index] = Some(held);
            self.note(value, held.candidate, Action::Text(index));
        }
    }

    fn call_site(&mut self, value: Value, site: CallSite) {
        let bootstrap = self.program.bodies.bootstrap(site);
        let is_text = is_linked_by(bootstrap, "StringConcatFactory");
        for (index, ty) in site.proto.types().enumerate() {
            if is_text && index < self.wanted.len() {
                self.text(value, index);
            }
            if self.wanted.get(index).is_none_or(Option::is_none) {
                self.escape(self.candidates.held(ty));
            }
        }
        for argument in &bootstrap.arguments {
            let (proto, receiver) = match *argument {
                Loadable::MethodType(proto) => (proto, None),
                Loadable::MethodHandle(handle) => match handle.referent {
                    Referent::Method(method) => {
                        (method.proto, Some(method.owner).filter(|_| handle.reference_kind != 6))
                    }
                    Referent::Field(_) => continue,
                },
                _ => continue,
            };
            proto.types().chain(receiver).for_each(|ty| self.escape(self.candidates.held(ty)));
        }
    }
}

fn special_target(program: &Program, from: Type, call: MethodRef) -> Option<MethodRef> {
    let resolved = program.universe.resolve(call).ok()?;
    let target = if resolved.is_direct() {
        resolved
    } else {
        program.universe.super_target(from, call, resolved).ok()?
    };
    (!target.is_abstract()).then_some(target.reference)
}

impl Action {
    /// Whether the first operand is a constant that must not be null.
    pub fn takes_receiver(self) -> bool {
        matches!(self, Self::NullCheck | Self::Field(_) | Self::Call(_) | Self::Ordinal | Self::HashCode)
            || matches!(self, Self::Name | Self::Equals | Self::CompareTo)
    }
}
