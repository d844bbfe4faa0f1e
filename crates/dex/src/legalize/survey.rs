//! The one walk that every body gets. It settles forms, edits what can be edited in place, and lists the rest.

use cortado_ir::{Block, Body, Catch, Cfg, Constant, Element, Invoke, Op, Value};
use cortado_model::{Answer, Classes, Kind, MethodRef, Primitive, Shape, Type};

use super::Setting;
use super::calls::Caller;
use super::fixes::Fix;
use super::forms::{Form, Forms};
use super::typing::{Fits, Inferred, Typing, is_derived};

#[derive(Default)]
pub(super) struct Survey {
    pub fixes: Vec<(Value, Fix)>,
    pub has_allocated_arrays: bool,
    pub recursive_calls: u32,
    typing: Typing,
}

struct Walk<'a> {
    body: &'a mut Body,
    survey: &'a mut Survey,
    setting: &'a Setting<'a>,
    forms: &'a mut Forms,
    cfg: &'a mut Cfg,
}

impl Survey {
    /// Returns whether there is something to fix.
    pub fn run(
        &mut self,
        body: &mut Body,
        caller: &Caller,
        setting: &Setting,
        forms: &mut Forms,
        cfg: &mut Cfg,
    ) -> bool {
        self.fixes.clear();
        self.typing.reset();
        (self.has_allocated_arrays, self.recursive_calls) = (false, 0);
        if body.layout.len() > 1 && tidy_handlers(body) {
            cfg.compute(body);
            body.remove_unreachable(cfg);
        }
        let mut walk = Walk { body, survey: self, setting, forms, cfg };
        for place in 0..walk.body.layout.len() {
            let block = walk.body.layout[place];
            for index in 0..walk.body[block].instructions.len() {
                walk.visit(walk.body[block].instructions[index], caller);
            }
            walk.visit_return(block);
        }
        !self.fixes.is_empty()
    }
}

/// Drops the handlers that nothing can reach, and spares `Throwable` its name. Returns whether an edge went.
fn tidy_handlers(body: &mut Body) -> bool {
    let mut has_lost_edges = body.prune_catch_edges();
    for place in 0..body.layout.len() {
        let block = body.layout[place];
        let edges = &mut body[block].edges;
        if edges.last().is_some_and(|last| last.is_catch())
            && let Some(index) = edges.iter().position(|edge| edge.catch == Catch::Class(Type::throwable()))
        {
            edges[index].catch = Catch::All;
            has_lost_edges |= index + 1 < edges.len();
            edges.truncate(index + 1);
        }
    }
    has_lost_edges
}

impl Walk<'_> {
    fn fix(&mut self, value: Value, fix: Fix) {
        self.survey.fixes.push((value, fix));
    }

    fn operand_type(&mut self, user: Value, index: usize) -> Inferred {
        self.survey.typing.of(self.body, self.cfg, self.body.operands(user)[index])
    }

    #[inline]
    fn visit(&mut self, value: Value, caller: &Caller) {
        match self.body[value].op {
            Op::Invoke(invoke, _, method) => {
                self.visit_arguments(value, invoke, method);
                self.survey.recursive_calls += u32::from(method == self.body.method);
                if let Some(fix) = caller.visit(self.body, value, self.setting, self.forms) {
                    self.fix(value, fix);
                }
            }
            Op::InvokeDynamic(site) => {
                site.proto.parameters().iter().enumerate().for_each(|(at, &ty)| self.pass(value, at, ty));
            }
            Op::PutField(field) => self.store(value, 1, field.ty),
            Op::PutStatic(field) => self.store(value, 0, field.ty),
            Op::ArrayLoad(element) | Op::ArrayStore(element) => self.visit_access(value, element),
            Op::InstanceOf(ty) => self.visit_type_test(value, ty),
            Op::NewArray(_) => {
                self.survey.has_allocated_arrays = true;
                if self.body.operands(value).len() > 1 {
                    self.fix(value, Fix::Expand);
                }
            }
            Op::Materialize
                if !matches!(self.body.constant(self.body.operands(value)[0]), Some(Constant::String(_))) =>
            {
                self.fix(value, Fix::Expand);
            }
            Op::Test(_) | Op::Select(_) | Op::NullCheck | Op::Initialize(_) | Op::Forget => {
                self.fix(value, Fix::Expand);
            }
            _ => {}
        }
    }

    fn visit_arguments(&mut self, call: Value, invoke: Invoke, method: MethodRef) {
        let first = usize::from(invoke != Invoke::Static);
        method.proto.parameters().iter().enumerate().for_each(|(at, &ty)| self.pass(call, first + at, ty));
    }

    /// ART merges `A[]` and `B[]` to an array of their superclass, and forgets the interfaces that they share.
    #[inline]
    fn pass(&mut self, user: Value, index: usize, ty: Type) {
        if matches!(ty.shape, Shape::Array(_))
            && ty.base().shape == Shape::Class
            && ty.base() != Type::object()
            && self.setting.api.forgets_interfaces_of_merged_arrays()
            && self.operand_type(user, index) == Inferred::Mixed
            && self.setting.classes.class(ty.base()).is_none_or(|class| class.is_interface())
        {
            self.fix(user, Fix::Cast(index, ty));
        }
    }

    /// Both machines drop the high bits of a byte, char or short, but only the JVM those of a boolean.
    fn store(&mut self, store: Value, index: usize, ty: Type) {
        if ty.shape == Shape::Primitive(Primitive::Boolean) {
            self.narrow(store, index, ty);
        }
        self.pass(store, index, ty);
    }

    fn narrow(&mut self, user: Value, index: usize, ty: Type) {
        let needed = Fits::needed_for(ty);
        if !needed.is_empty() && !self.operand_type(user, index).fits().contains(needed) {
            self.fix(user, Fix::Narrow(index, ty));
        }
    }

    /// The JVM narrows a result (JVMS 6.5, `ireturn`). ART does not, and rejects one of another narrow type.
    fn visit_return(&mut self, block: Block) {
        let (exit, ty) = (self.body[block].terminator, self.body.method.proto.result);
        match ty.kind {
            _ if self.body[exit].op != Op::Return => {}
            Kind::Int => self.narrow(exit, 0, ty),
            Kind::Reference => self.pass(exit, 0, ty),
            _ => {}
        }
    }

    /// The verifier gives the elements of null a type that some uses refuse, and is stricter about what is stored.
    /// It may also come to a merge with null before it has seen the other arrays.
    fn visit_access(&mut self, access: Value, element: Element) {
        let primitive = match (self.operand_type(access, 0), element) {
            (Inferred::Null, _) => return self.fix(access, Fix::ThrowNull),
            (Inferred::Reference(array), Element::Byte)
                if array.element() == Some(Type::primitive(Primitive::Boolean)) =>
            {
                self.forms.set(access, Form::Boolean);
                Primitive::Boolean
            }
            (_, Element::Byte) => Primitive::Byte,
            (_, Element::Char) => Primitive::Char,
            (_, Element::Short) => Primitive::Short,
            _ => return,
        };
        let is_strict =
            primitive == Primitive::Boolean || is_derived(self.body, self.body.operands(access)[0]);
        if is_strict && self.body[access].kind == Kind::Void {
            self.narrow(access, 2, Type::primitive(primitive));
        }
    }

    /// After a test and its branch the verifier gives the operand's register the tested type, even if that makes
    /// no sense. A register that holds null may also serve as a zero.
    fn visit_type_test(&mut self, test: Value, tested: Type) {
        match self.operand_type(test, 0) {
            Inferred::Null => self.fix(test, Fix::False),
            Inferred::Reference(known)
                if self.setting.api.retypes_after_impossible_type_tests()
                    && are_disjoint(self.setting.classes, known, tested) =>
            {
                self.fix(test, Fix::Isolate);
            }
            _ => {}
        }
    }
}

/// Whether neither type is an interface or includes the other.
fn are_disjoint(classes: &dyn Classes, a: Type, b: Type) -> bool {
    let is_class = |ty: Type| classes.class(ty.base()).is_none_or(|class| !class.is_interface());
    a != Type::object()
        && is_class(a)
        && is_class(b)
        && classes.is_subtype(b, a) == Answer::No
        && classes.is_subtype(a, b) == Answer::No
}
