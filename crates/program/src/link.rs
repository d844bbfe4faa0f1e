//! Links one body as the JVM would at run time (JVMS 5.4.3). Afterwards no instruction has a pending
//! [`Checks::LINK`]: one that would fail is a throw of that error. A call that selects no method is
//! `Static` or `Special` and names the class that declares its target.
//!
//! Constant fields and the library's constant methods are folded here, before the analysis looks at what
//! the body reaches.

use cortado_classfile::CodeShape;
use cortado_ir::{Body, Catch, Cfg, Checks, Condition, Constant, Invoke, Op, StaticType, Value};
use cortado_model::{Access, Answer, Classes, FieldRef, Kind, MethodRef, Shape, Symbol, Type};

use crate::{Editor, Failure, Method, Platform, Universe, map_instructions};

/// Something that a body can only fail to do.
#[derive(Clone)]
pub(crate) struct Problem {
    pub failure: Failure,
    pub message: String,
    /// The class that is missing.
    pub missing: Option<Type>,
}

pub(crate) struct Linker<'l, 'a> {
    pub universe: &'l Universe<'a>,
    pub platform: &'l dyn Platform,
    /// Whether the code is the program's own. The library and synthetic classes are trusted.
    pub checks_access: bool,
    /// What desugaring had to leave.
    pub unsupported: Vec<(Value, String)>,
    /// Each with the instruction that makes its error.
    pub problems: Vec<(Value, Problem)>,
}

type Linked = Result<(), Problem>;

fn problem(failure: Failure, message: impl ToString) -> Problem {
    Problem { failure, message: message.to_string(), missing: None }
}

/// Returns the instruction that makes the error.
pub(crate) fn throw_failure(
    editor: &mut Editor,
    platform: &dyn Platform,
    failure: Failure,
    message: &str,
) -> Value {
    let operands = [editor.int(failure as i32), editor.body.intern(Constant::String(Symbol::from(message)))];
    let factory = Op::Invoke(Invoke::Static, cortado_ir::CallEffect::Unknown, platform.error_factory());
    let error = editor.emit(factory, Kind::Reference, &operands);
    editor.throw(error);
    error
}

impl Linker<'_, '_> {
    pub fn link(&mut self, body: &mut Body, cfg: &mut Cfg) {
        body.has_monitors = false;
        self.drop_missing_handlers(body, cfg);
        map_instructions(body, cfg, |editor, _, value| {
            editor.body[value].checks.remove(Checks::LINK);
            if let Err(problem) = self.instruction(editor, value) {
                self.fail(editor, problem);
            }
        });
        body.has_monitors = false;
    }

    pub fn fail(&mut self, editor: &mut Editor, problem: Problem) {
        let error = throw_failure(editor, self.platform, problem.failure, &problem.message);
        self.problems.push((error, problem));
    }

    /// Nothing of a missing class can be thrown.
    fn drop_missing_handlers(&self, body: &mut Body, cfg: &mut Cfg) {
        let mut has_dropped = false;
        for place in 0..body.layout.len() {
            let (block, count) = (body.layout[place], body[body.layout[place]].edges.len());
            body[block]
                .edges
                .retain(|edge| !matches!(edge.catch, Catch::Class(ty) if self.universe.get(ty).is_none()));
            has_dropped |= body[block].edges.len() != count;
        }
        if has_dropped {
            cfg.compute(body);
            body.remove_unreachable(cfg);
        }
    }

    fn instruction(&mut self, editor: &mut Editor, value: Value) -> Linked {
        if let Some((_, what)) = self.unsupported.iter().find(|(left, _)| *left == value) {
            return Err(problem(Failure::Unsupported, what));
        }
        match editor.body[value].op {
            Op::Materialize => editor.body.replace(value, editor.body.operands(value)[0]),
            Op::Forget => editor.body.remove(value),
            Op::Invoke(invoke, _, method) => self.call(editor, value, invoke, method)?,
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                self.field(editor, value, field)?
            }
            Op::New(ty) => {
                self.require(ty, editor.body.method.owner)?;
                if self
                    .universe
                    .class(ty)
                    .is_some_and(|class| class.access.intersects(Access::ABSTRACT | Access::INTERFACE))
                {
                    return Err(problem(Failure::Instantiation, ty.to_string().replace('/', ".")));
                }
                editor.keep(value);
            }
            Op::NewArray(ty) | Op::ClassConstant(ty) => {
                self.require(ty, editor.body.method.owner)?;
                editor.keep(value);
            }
            Op::CheckCast(ty) | Op::InstanceOf(ty) => self.type_test(editor, value, ty),
            _ => editor.keep(value),
        }
        Ok(())
    }

    /// The class is resolved only if the operand is not null. One that a JVM would find in a module that
    /// executables leave out just has no instances.
    fn type_test(&mut self, editor: &mut Editor, value: Value, ty: Type) {
        let packages: [&[u8]; 5] = [b"java/", b"javax/", b"jdk/", b"sun/", b"com/sun/"];
        let is_left_out = |class: Type| packages.iter().any(|package| class.name().starts_with(package));
        let problem = match self.require(ty, editor.body.method.owner) {
            Err(problem) if self.checks_access && !problem.missing.is_some_and(is_left_out) => problem,
            _ => return editor.keep(value),
        };
        let (object, null, (done, _)) = (editor.body.operands(value)[0], editor.null(), editor.join(None));
        editor.skip_if(cortado_ir::Condition::Eq, [object, null], done, &[]);
        self.fail(editor, problem);
        editor.arrive(done, &[]);
        let result = if editor.body[value].kind == Kind::Int { editor.int(0) } else { null };
        editor.body.replace(value, result);
    }

    fn require(&self, ty: Type, from: Type) -> Linked {
        let base = ty.base();
        if !self.universe.exists(ty) {
            if let Some((class, parent)) = self.universe.incompatible_supertype(base) {
                return Err(problem(
                    Failure::IncompatibleChange,
                    format!("{class} cannot inherit from {parent}"),
                ));
            }
            return Err(Problem { missing: Some(base), ..problem(Failure::NoClass, base) });
        }
        if self.checks_access && !self.universe.is_class_accessible(ty, from) {
            return Err(problem(
                Failure::IllegalAccess,
                format!("failed to access class {base} from class {from}"),
            ));
        }
        Ok(())
    }

    /// JVMS 5.4.4.
    fn check_access(
        &self,
        holder: Type,
        access: Access,
        from: Type,
        member: impl std::fmt::Display,
    ) -> Linked {
        let is_allowed = !self.checks_access
            || self.universe.is_member_accessible(holder, access, from)
            || self.universe.get(holder).is_some_and(|class| class.file.is_none());
        is_allowed
            .then_some(())
            .ok_or_else(|| problem(Failure::IllegalAccess, format!("class {from} tried to access {member}")))
    }

    fn field(&self, editor: &mut Editor, value: Value, written: FieldRef) -> Linked {
        let (op, from) = (editor.body[value].op, editor.body.method.owner);
        self.require(written.owner, from)?;
        let resolve = || self.universe.resolve_field(written.owner, written.name, written.ty);
        let declared =
            written.declaration.or_else(resolve).ok_or_else(|| problem(Failure::NoField, written.name))?;
        let is_static = matches!(op, Op::GetStatic(_) | Op::PutStatic(_));
        if declared.access.contains(Access::STATIC) != is_static {
            let expected = if is_static { "static" } else { "non-static" };
            return Err(problem(Failure::IncompatibleChange, format!("Expected {expected} field {written}")));
        }
        self.check_access(declared.holder, declared.access, from, written)?;
        let is_write = matches!(op, Op::PutField(_) | Op::PutStatic(_));
        if self.checks_access
            && is_write
            && declared.access.contains(Access::FINAL)
            && declared.holder != from
        {
            return Err(problem(
                Failure::IllegalAccess,
                format!("Update to final field {written} attempted from {from}"),
            ));
        }
        let holder = self.universe.get(declared.holder).expect("it declares the field");
        let constant = match written.name.bytes() {
            _ if !is_static => None,
            b"$assertionsDisabled" => Some(Constant::Int(1)),
            // Reading the program's may run an initializer.
            _ => holder.constant(written.name, written.ty).filter(|_| !holder.is_program()),
        };
        let field = FieldRef::new(declared.holder, written.name, written.ty, Some(declared));
        editor.body[value].op = match (op, constant) {
            (Op::GetStatic(_), Some(constant)) => Op::Alias(editor.body.intern(constant)),
            (_, Some(_)) => Op::Removed,
            (Op::GetField(_), _) => Op::GetField(field),
            (Op::PutField(_), _) => Op::PutField(field),
            (Op::GetStatic(_), _) => Op::GetStatic(field),
            _ => Op::PutStatic(field),
        };
        match editor.body[value].op {
            Op::Alias(constant) => editor.body.replace(value, constant),
            Op::Removed => editor.body.remove(value),
            _ => editor.keep(value),
        }
        Ok(())
    }

    /// The verifier lets any object pass for an interface, and a class may have lost one since its caller
    /// was compiled. The check is made here so that it outlives devirtualization.
    fn check_receiver(&self, editor: &mut Editor, receiver: Value, interface: Type) {
        editor.check_not_null(receiver);
        let compared = [editor.emit(Op::InstanceOf(interface), Kind::Int, &[receiver]), editor.int(0)];
        let (implements, _) = editor.join(None);
        editor.skip_if(Condition::Ne, compared, implements, &[]);
        let name = interface.to_string().replace('/', ".");
        throw_failure(
            editor,
            self.platform,
            Failure::IncompatibleChange,
            &format!("The receiver does not implement the requested interface {name}"),
        );
        editor.resume(implements);
    }

    fn call(&self, editor: &mut Editor, value: Value, invoke: Invoke, written: MethodRef) -> Linked {
        let from = editor.body.method.owner;
        self.require(written.owner, from)?;
        let describe = |failure: Failure| problem(failure, written.to_string().replace('/', "."));
        let is_interface = self.universe.class(written.owner).is_some_and(|class| class.is_interface());
        if self.checks_access && is_interface != written.owner_is_interface {
            return Err(describe(Failure::IncompatibleChange));
        }
        let mut method = self.universe.resolve(written).map_err(describe)?;
        if method.is_static() != (invoke == Invoke::Static) {
            return Err(describe(Failure::IncompatibleChange));
        }
        if written.owner.shape == Shape::Class {
            self.check_access(method.reference.owner, method.access, from, written)?;
        }
        if self.checks_access && invoke == Invoke::Interface {
            self.check_receiver(editor, editor.body.operands(value)[0], written.owner);
        }
        let is_final =
            |ty: Type| self.universe.class(ty).is_none_or(|class| class.access.contains(Access::FINAL));
        if invoke == Invoke::Special && !method.is_direct() {
            method = self.universe.super_target(from, written, method).map_err(describe)?;
        } else if !method.is_direct() && !method.access.contains(Access::FINAL) {
            let owner = self.narrowest_owner(editor.body, value, written, method);
            if !is_final(owner) {
                let narrowed = MethodRef::new(
                    owner,
                    written.name,
                    written.proto,
                    is_interface && owner == written.owner,
                );
                let invoke = if narrowed.owner_is_interface { invoke } else { Invoke::Virtual };
                editor.body[value].op = Op::Invoke(invoke, cortado_ir::CallEffect::Unknown, narrowed);
                editor.keep(value);
                return Ok(());
            }
            method = self.universe.select(owner, method).map_err(describe)?;
        }
        self.direct_call(editor, value, method);
        Ok(())
    }

    /// javac names `Object` for its methods whatever the receiver, which would reach every overrider.
    fn narrowest_owner(&self, body: &Body, call: Value, written: MethodRef, resolved: &Method) -> Type {
        let is_narrower_class = |ty: Type| {
            self.universe.class(ty).is_some_and(|class| !class.is_interface())
                && self.universe.is_subtype(ty, written.owner) == Answer::Yes
        };
        let finds_same = |ty: Type| {
            let found = self.universe.resolve(MethodRef::new(ty, written.name, written.proto, false));
            found.is_ok_and(|found| !found.is_direct() && !found.is_package_private())
        };
        match body.static_type(body.operands(call)[0]) {
            StaticType::Of(ty)
                if ty != written.owner
                    && !resolved.is_package_private()
                    && is_narrower_class(ty)
                    && finds_same(ty) =>
            {
                ty
            }
            _ => written.owner,
        }
    }

    fn direct_call(&self, editor: &mut Editor, value: Value, method: &Method) {
        let arguments = editor.body.operands(value).to_vec();
        let is_library = self.universe.get(method.reference.owner).is_some_and(|class| !class.is_program());
        let is_set_up = method.access.contains(Access::NATIVE)
            && matches!(method.reference.name.bytes(), b"registerNatives" | b"initIDs" | b"initNative");
        let result = match method.code {
            _ if !is_library => None,
            _ if is_set_up => Some(Value::NONE),
            _ if self.platform.directive(method.reference).is_some() => None,
            // Its body is empty, but the call keeps its argument alive.
            CodeShape::Trivial(result)
                if !method.access.contains(Access::SYNCHRONIZED)
                    && method.reference.name.bytes() != b"reachabilityFence" =>
            {
                if !method.is_static() && !method.reference.is_constructor() {
                    editor.check_not_null(arguments[0]);
                }
                Some(result.map_or(Value::NONE, |constant| editor.body.intern(constant)))
            }
            _ => self.platform.intrinsic(self.universe, editor, method.reference, &arguments),
        };
        match result {
            Some(Value::NONE) => editor.body.remove(value),
            Some(result) => editor.body.replace(value, result),
            None => {
                let invoke = if method.is_static() { Invoke::Static } else { Invoke::Special };
                editor.body[value].op = Op::Invoke(invoke, cortado_ir::CallEffect::Unknown, method.reference);
                editor.keep(value);
            }
        }
    }
}
