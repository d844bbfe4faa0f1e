//! Which classes a body's code may be moved to.

use cortado_ir::{Body, Catch, Checks, Invoke, Op, Value};
use cortado_model::{Access, Classes, MethodRef, Type};
use cortado_program::is_linked_by;

use crate::Program;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Anywhere,
    Package,
    Class,
}

#[derive(Clone, Copy)]
pub(super) struct Scope {
    reach: Reach,
    /// The oldest class-file version that can hold the code.
    version: u16,
}

const CLASS_LITERALS: u16 = 49;
const FRAMES: u16 = 50;
const INVOKEDYNAMIC: u16 = 51;
const INTERFACE_CODE: u16 = 52;

fn version_of(program: &Program, ty: Type) -> u16 {
    if program.is_for_dex() {
        return u16::MAX;
    }
    let class = program.class(ty);
    let file = class.file.as_ref().or_else(|| program.class(class.host?).file.as_ref());
    file.map_or(INTERFACE_CODE, |file| file.major_version)
}

impl Scope {
    /// Of the instructions that `counts` accepts.
    pub fn of(program: &Program, body: &Body, counts: impl Fn(Value) -> bool) -> Self {
        let (home, scope) = (body.method.owner, Self { reach: Reach::Anywhere, version: 0 });
        let mut survey = Survey { program, home, scope };
        body.method.proto.types().for_each(|ty| survey.load(ty));
        for &block in &body.layout {
            body[block]
                .instructions
                .iter()
                .filter(|&&it| counts(it))
                .for_each(|&it| survey.instruction(body, it));
            for edge in &body[block].edges {
                if let Catch::Class(ty) = edge.catch {
                    survey.name(ty);
                }
            }
            for &param in &body[block].params {
                match body[param].op {
                    Op::Param(Some(ty)) => survey.load(ty),
                    // The verifier of old classes accepts merges that no frame can describe.
                    _ if body[param].kind == cortado_model::Kind::Reference => survey.narrow(Reach::Class),
                    _ => {}
                }
            }
        }
        survey.scope
    }

    /// Whether code of `home` may run as part of `class`.
    pub fn admits(self, program: &Program, home: Type, class: Type, has_merges: bool) -> bool {
        let is_near = match self.reach {
            Reach::Anywhere => true,
            Reach::Package => home.package() == class.package(),
            Reach::Class => false,
        };
        let fits = || {
            let version = version_of(program, class);
            version >= self.version
                && (version != FRAMES || !has_merges || version_of(program, home) >= FRAMES)
        };
        home == class || is_near && fits()
    }
}

struct Survey<'s, 'a> {
    program: &'s Program<'a>,
    home: Type,
    scope: Scope,
}

impl Survey<'_, '_> {
    fn narrow(&mut self, reach: Reach) {
        self.scope.reach = self.scope.reach.max(reach);
    }

    fn need(&mut self, version: u16) {
        self.scope.version = self.scope.version.max(version);
    }

    /// The verifier may load it, and if it is absent another class would fail than did.
    fn load(&mut self, ty: Type) {
        if !self.program.is_sure(ty, self.home) {
            self.narrow(Reach::Class);
        }
    }

    fn name(&mut self, ty: Type) {
        self.load(ty);
        if self.program.universe.class(ty.base()).is_some_and(|class| !class.access.contains(Access::PUBLIC))
        {
            self.narrow(Reach::Package);
        }
    }

    fn member(&mut self, holder: Type, access: Access, from: Type) {
        self.narrow(match () {
            _ if access.contains(Access::PUBLIC) => Reach::Anywhere,
            _ if access.contains(Access::PRIVATE) || holder.package() != from.package() => Reach::Class,
            _ => Reach::Package,
        });
    }

    fn instruction(&mut self, body: &Body, value: Value) {
        let (op, from) = (body[value].op, body.method.owner);
        if body[value].checks.contains(Checks::LINK) && !matches!(op, Op::InvokeDynamic(_)) {
            return self.narrow(Reach::Class);
        }
        match op {
            Op::New(ty) | Op::NewArray(ty) | Op::CheckCast(ty) | Op::InstanceOf(ty) => self.name(ty),
            Op::Initialize(_) => self.narrow(Reach::Class),
            Op::ClassConstant(ty) => {
                self.name(ty);
                self.need(CLASS_LITERALS);
            }
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                self.name(field.owner);
                self.load(field.ty);
                let is_write = matches!(op, Op::PutField(_) | Op::PutStatic(_));
                match field.declaration.filter(|it| !is_write || !it.access.contains(Access::FINAL)) {
                    Some(declared) => self.member(declared.holder, declared.access, from),
                    None => self.narrow(Reach::Class),
                }
            }
            Op::Invoke(invoke, _, call) => self.call(from, invoke, call),
            Op::InvokeDynamic(site)
                if is_linked_by(self.program.bodies.bootstrap(site), "StringConcatFactory") =>
            {
                site.proto.types().for_each(|ty| self.name(ty));
                self.need(INVOKEDYNAMIC);
            }
            Op::InvokeDynamic(_)
            | Op::DynamicConstant(_)
            | Op::MethodHandleConstant(_)
            | Op::MethodTypeConstant(_) => self.narrow(Reach::Class),
            _ => {}
        }
    }

    fn call(&mut self, from: Type, invoke: Invoke, call: MethodRef) {
        self.name(call.owner);
        call.proto.types().for_each(|ty| self.load(ty));
        if call.owner_is_interface && invoke != Invoke::Interface {
            self.need(INTERFACE_CODE);
        }
        match self.program.universe.resolve(call) {
            _ if invoke == Invoke::Special && !call.is_constructor() || asks_for_caller(call) => {
                self.narrow(Reach::Class)
            }
            Ok(_) if call.owner.element().is_some() => {}
            Ok(method) => self.member(method.reference.owner, method.access, from),
            Err(_) => self.narrow(Reach::Class),
        }
    }
}

/// Whether the platform may check access, or find a loader or module, by the class that makes the call.
fn asks_for_caller(call: MethodRef) -> bool {
    let Some(class) = call.owner.name().strip_prefix(b"java/") else { return false };
    match class {
        b"lang/Class" => {
            matches!(call.name.bytes(), b"newInstance" | b"forName" | b"getResource" | b"getResourceAsStream")
        }
        b"lang/StackWalker"
        | b"lang/Module"
        | b"lang/invoke/MethodHandles"
        | b"security/AccessController" => true,
        b"util/ResourceBundle" | b"util/ServiceLoader" | b"sql/DriverManager" => true,
        _ => {
            class.starts_with(b"lang/reflect/") && class != b"lang/reflect/Array"
                || class.ends_with(b"FieldUpdater")
        }
    }
}
