//! What reachability must allow for when a JVM runs the program: a library that calls back, lambdas, missing
//! classes, references that are not linked yet, and code that stays as it is.

use cortado_ir::{Body, Bootstrap, CallEffect, Catch, Checks, Invoke, Loadable, Op};
use cortado_model::{
    Access, FieldId, FieldRef, Kind, MethodHandle, MethodRef, Referent, Result, Shape, Type,
};

use crate::{Analysis, Class, Item, Method, Pin, Reason, Targets, Usage};

/// The instruction that a method handle behaves as (JVMS 5.4.3.5), but for the `new` before a constructor.
pub fn handle_operation(handle: MethodHandle) -> Op {
    match (handle.reference_kind, handle.referent) {
        (1, Referent::Field(field)) => Op::GetField(field),
        (2, Referent::Field(field)) => Op::GetStatic(field),
        (3, Referent::Field(field)) => Op::PutField(field),
        (_, Referent::Field(field)) => Op::PutStatic(field),
        (5, Referent::Method(method)) => Op::Invoke(Invoke::Virtual, CallEffect::Unknown, method),
        (6, Referent::Method(method)) => Op::Invoke(Invoke::Static, CallEffect::Unknown, method),
        (9, Referent::Method(method)) => Op::Invoke(Invoke::Interface, CallEffect::Unknown, method),
        (_, Referent::Method(method)) => Op::Invoke(Invoke::Special, CallEffect::Unknown, method),
    }
}

/// Whether the bootstrap method belongs to this class of `java.lang.invoke`.
pub fn is_linked_by(bootstrap: &Bootstrap, factory: &str) -> bool {
    matches!(bootstrap.method.referent, Referent::Method(method)
        if method.owner.name().strip_prefix(b"java/lang/invoke/") == Some(factory.as_bytes()))
}

/// Whether desugaring knows what the bootstrap method does.
fn is_standard(bootstrap: &Bootstrap) -> bool {
    ["LambdaMetafactory", "StringConcatFactory"].iter().any(|factory| is_linked_by(bootstrap, factory))
        || matches!(bootstrap.method.referent, Referent::Method(it) if it.owner.package() == b"java/lang/runtime")
}

/// What a body names, as operations. Threads gather these, so that the one which follows them
/// need not read the code.
pub(crate) fn references_of(body: &Body) -> Vec<Op> {
    let mut references: Vec<Op> = Vec::with_capacity(body.value_count() / 2);
    let mut add = |op: Op| references.push(op);
    for &block in &body.layout {
        for &value in body[block].params.iter().chain(&body[block].instructions) {
            match body[value].op {
                Op::Invoke(invoke, _, method) => add(Op::Invoke(invoke, CallEffect::Unknown, method)),
                Op::Param(Some(ty)) | Op::NewArray(ty) | Op::ClassConstant(ty) | Op::InstanceOf(ty) => {
                    add(Op::CheckCast(ty))
                }
                op if op.checks(Kind::Void).intersects(Checks::LINK | Checks::INIT) => add(op),
                _ => {}
            }
        }
        for edge in &body[block].edges {
            if let Catch::Class(ty) = edge.catch {
                add(Op::CheckCast(ty));
            }
        }
    }
    references
}

impl Analysis<'_> {
    pub(crate) fn scan_references(&mut self, method: MethodRef, references: &[Op]) -> Result<()> {
        self.current = Some(Reason::Item(Item::Method(method)));
        let is_foreign = !self.world.universe.is_output(method.owner);
        for &op in references {
            let depends_on_caller =
                matches!(op, Op::Invoke(Invoke::Special, _, call) if !call.is_constructor());
            if is_foreign || depends_on_caller || self.followed.insert(op) {
                self.scan_unlinked(method.owner, op, is_foreign)?;
            }
        }
        Ok(())
    }

    fn reason(&self) -> Reason {
        self.current.unwrap_or_else(|| Reason::Root("the program".into()))
    }

    pub(crate) fn pin_output(&mut self, item: Item, pin: Pin) {
        if self.world.universe.is_output(item.class()) {
            self.pin(item, pin, self.reason());
        }
    }

    /// `is_foreign` is whether the code that names the type stays as it is.
    #[inline]
    pub(crate) fn mention(&mut self, ty: Type, is_foreign: bool) {
        self.reach(ty);
        if is_foreign {
            self.pin_output(Item::Class(ty.base()), Pin::KEPT);
        }
    }

    pub(crate) fn note_missing(&mut self, ty: Type) {
        if self.is_for_jvm() && self.world.universe.note_missing(ty) {
            let (universe, reason) = (self.world.universe, self.current);
            match universe.unloadable(ty) {
                // It is copied, and must go on failing in the same way.
                Some(class) => class.info.supertypes().for_each(|parent| self.mention(parent, true)),
                None => self.world.missing.push((ty, reason)),
            }
        }
    }

    /// One instruction of code in `from`.
    #[inline]
    pub(crate) fn scan_unlinked(&mut self, from: Type, op: Op, is_foreign: bool) -> Result<()> {
        match op {
            Op::New(ty) => {
                self.mention(ty, is_foreign);
                self.instantiate(ty);
            }
            Op::NewArray(ty) | Op::ClassConstant(ty) | Op::CheckCast(ty) | Op::InstanceOf(ty) => {
                self.mention(ty, is_foreign)
            }
            Op::Initialize(ty) => self.initialize(ty),
            Op::GetField(field) => self.scan_field(field, Usage::READ, is_foreign),
            Op::PutField(field) => self.scan_field(field, Usage::WRITTEN, is_foreign),
            Op::GetStatic(field) | Op::PutStatic(field) => {
                let usage = if matches!(op, Op::GetStatic(_)) { Usage::READ } else { Usage::WRITTEN };
                self.scan_field(field, usage, is_foreign);
                field.declaration.into_iter().for_each(|declared| self.initialize(declared.holder));
            }
            Op::Invoke(invoke, _, method) => self.scan_call(from, invoke, method, is_foreign),
            Op::InvokeDynamic(site) => {
                let key = (site.holder, site.bootstrap);
                if !self.world.bodies.bootstraps.contains_key(&key) {
                    let bootstrap = cortado_desugar::Source::bootstrap(self.world.universe, key.0, key.1)?;
                    self.world.bodies.bootstraps.insert(key, bootstrap);
                }
                let bootstrap = self.world.bodies.bootstrap(site).clone();
                site.proto.types().for_each(|ty| self.mention(ty, is_foreign));
                if is_linked_by(&bootstrap, "LambdaMetafactory") {
                    self.scan_lambda(site, &bootstrap, is_foreign);
                }
                self.scan_bootstrap(from, &bootstrap, is_foreign, 0)?;
            }
            Op::MethodTypeConstant(proto) => {
                self.scan_loadable(from, Loadable::MethodType(proto), is_foreign, 0)?
            }
            Op::MethodHandleConstant(it) => {
                self.scan_loadable(from, Loadable::MethodHandle(it), is_foreign, 0)?
            }
            Op::DynamicConstant(it) => self.scan_loadable(from, Loadable::Dynamic(it), is_foreign, 0)?,
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn scan_field(&mut self, field: FieldRef, usage: Usage, is_foreign: bool) {
        let Some(id) = field.id() else {
            // Look-up passes a missing class, and may end at a field of the program after all.
            [field.owner, field.ty].into_iter().for_each(|ty| self.mention(ty, true));
            for class in self.world.universe.supertypes(field.owner) {
                let id = FieldId { holder: class.info.ty, name: field.name, ty: field.ty };
                if self.world.universe.field(id).is_some() {
                    self.pin_output(Item::Field(id), Pin::KEPT);
                }
            }
            return;
        };
        self.use_field(id, usage);
        if is_foreign || id.holder != field.owner {
            self.mention(field.owner, is_foreign);
        }
        if is_foreign {
            self.pin_output(Item::Field(id), Pin::KEPT);
        }
    }

    fn scan_call(&mut self, from: Type, invoke: Invoke, call: MethodRef, is_foreign: bool) {
        let universe = self.world.universe;
        let is_virtual = matches!(invoke, Invoke::Virtual | Invoke::Interface);
        if is_virtual && !is_foreign && self.world.targets(call).is_some() {
            return;
        }
        self.mention(call.owner, is_foreign);
        if call.owner.shape != Shape::Class {
            return;
        }
        let Ok(resolved) = universe.resolve(call) else {
            // A missing class may declare it. A signature-polymorphic method takes any descriptor.
            let is_polymorphic = call.owner.name().starts_with(b"java/lang/invoke/");
            let pin = if is_polymorphic { Pin::SHAPE } else { Pin::KEPT };
            for ty in call.proto.types().chain([call.owner]) {
                self.reach(ty);
                self.pin_output(Item::Class(ty.base()), pin);
            }
            return;
        };
        if is_foreign {
            self.pin_output(Item::Method(resolved.reference), Pin::KEPT);
        }
        if is_virtual {
            if self.has_known_code(call.owner) {
                self.call_virtually(call);
            }
        } else if resolved.is_direct() {
            self.call(resolved.reference);
        } else {
            self.use_method(resolved.reference, Usage::empty());
            if let Ok(target) = universe.super_target(from, call, resolved) {
                self.call(target.reference);
                if is_foreign {
                    self.pin_output(Item::Method(target.reference), Pin::KEPT);
                }
            }
        }
    }

    /// A lambda is a class of the JDK's making, which implements the site's result and any markers.
    fn scan_lambda(&mut self, site: cortado_model::CallSite, bootstrap: &Bootstrap, is_foreign: bool) {
        let markers = bootstrap.arguments.iter().filter_map(|argument| match argument {
            Loadable::Class(marker) => Some(*marker),
            _ => None,
        });
        for interface in markers.chain([site.proto.result]) {
            self.implement_outside(interface);
            if is_foreign {
                self.pin_output(Item::Class(interface), Pin::SUBCLASSED);
            }
            for argument in &bootstrap.arguments {
                let Loadable::MethodType(proto) = *argument else { continue };
                if let Ok(method) =
                    self.world.universe.resolve(MethodRef::new(interface, site.name, proto, true))
                {
                    self.use_method(method.reference, Usage::empty());
                    if is_foreign {
                        self.pin_output(Item::Method(method.reference), Pin::KEPT);
                    }
                }
            }
        }
    }

    fn scan_bootstrap(
        &mut self,
        from: Type,
        bootstrap: &Bootstrap,
        is_foreign: bool,
        depth: u32,
    ) -> Result<()> {
        // A site that is still there in a repeat was not desugared after all.
        let will_go = !self.is_repeat
            && self.world.universe.dex.is_some_and(|dex| dex.desugars)
            && is_standard(bootstrap);
        if !will_go {
            self.scan_handle(from, bootstrap.method, is_foreign)?;
        }
        // Whether no code of the program gets to see the arguments.
        let are_hidden = will_go || is_linked_by(bootstrap, "LambdaMetafactory");
        bootstrap.arguments.iter().try_for_each(|&argument| match argument {
            Loadable::MethodHandle(handle) if are_hidden => {
                self.scan_handle(from, handle, is_foreign).map(drop)
            }
            Loadable::Class(ty) if will_go => {
                self.mention(ty, is_foreign);
                Ok(())
            }
            Loadable::MethodType(proto) if are_hidden => {
                proto.types().for_each(|ty| self.mention(ty, is_foreign));
                Ok(())
            }
            _ => self.scan_loadable(from, argument, is_foreign, depth),
        })
    }

    /// Whoever gets the constant can inspect its types.
    fn scan_loadable(&mut self, from: Type, constant: Loadable, is_foreign: bool, depth: u32) -> Result<()> {
        /// Far deeper than compilers nest them, and a cycle is deeper still.
        const NESTING_LIMIT: u32 = 64;
        let mut expose = |ty: Type| {
            self.mention(ty, is_foreign);
            self.pin_output(Item::Class(ty.base()), Pin::SHAPE);
        };
        match constant {
            Loadable::Constant(_) => {}
            Loadable::Class(ty) => expose(ty),
            Loadable::MethodType(proto) => proto.types().for_each(expose),
            Loadable::MethodHandle(handle) => {
                let target = self.scan_handle(from, handle, is_foreign)?;
                target.into_iter().for_each(|target| self.pin_output(target, Pin::SHAPE));
            }
            Loadable::Dynamic(_) if depth > NESTING_LIMIT => {}
            Loadable::Dynamic(constant) => {
                expose(constant.ty);
                if !self.world.bodies.dynamic_constants.contains_key(&constant) {
                    let parts = cortado_desugar::Source::dynamic_constant(self.world.universe, constant)?;
                    self.world.bodies.dynamic_constants.insert(constant, parts);
                } else if depth > 0 && !self.is_repeat {
                    return Ok(());
                }
                let bootstrap = self.world.bodies.dynamic_constants[&constant].1.clone();
                self.scan_bootstrap(from, &bootstrap, is_foreign, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Returns the member that it resolves to.
    fn scan_handle(&mut self, from: Type, handle: MethodHandle, is_foreign: bool) -> Result<Option<Item>> {
        self.scan_unlinked(from, handle_operation(handle), is_foreign)?;
        Ok(match handle.referent {
            Referent::Field(field) => field.id().map(|id| {
                self.use_field(id, Usage::HANDLE);
                Item::Field(id)
            }),
            Referent::Method(method) => self.world.universe.resolve(method).ok().map(|resolved| {
                if method.is_constructor() {
                    self.instantiate(method.owner);
                }
                self.use_method(resolved.reference, Usage::HANDLE);
                Item::Method(resolved.reference)
            }),
        })
    }

    /// Some class that we do not see extends or implements `ty`, and inherits what it does not override.
    pub(crate) fn implement_outside(&mut self, ty: Type) {
        let universe = self.world.universe;
        let Some(class) = universe.get(ty).filter(|class| class.is_program()) else { return };
        if class.info.access.contains(Access::FINAL) {
            return;
        }
        self.reach(ty);
        for parent in universe.supertypes(ty) {
            self.state(parent.info.ty).has_foreign_instances = true;
            if !parent.info.is_interface() || parent.has_default_methods() {
                self.initialize(parent.info.ty);
            }
        }
        self.add_instances(ty);
    }

    pub(crate) fn allow_for_foreign_overriders(&mut self) {
        let universe = self.world.universe;
        for index in 0..self.world.virtual_calls.len() {
            let call = self.world.virtual_calls[index];
            let may_be_overridden =
                || !universe.resolve(call).is_ok_and(|it| it.access.contains(Access::FINAL));
            if !universe.is_output(call.owner) {
                self.world.targets.remove(&call);
            } else if self.world.has_foreign_instances(call.owner)
                && may_be_overridden()
                && let Some(Targets::One(target)) = self.world.targets.insert(call, Targets::Many)
            {
                self.use_method(target, Usage::DISPATCHED);
            }
        }
    }

    /// The code of a class outside the output may call any of its methods on an instance of ours.
    pub(crate) fn allow_callbacks(&mut self, class: &Class) {
        if std::mem::replace(&mut self.state(class.info.ty).calls_back, true) {
            return;
        }
        let can_be_overridden =
            |method: &&Method| !method.is_direct() && !method.access.contains(Access::FINAL);
        class
            .methods
            .iter()
            .filter(can_be_overridden)
            .for_each(|method| self.call_virtually(method.reference));
    }

    /// Methods that never run can still decide a selection: by making it fail, or by passing on an override
    /// from one package to another (JVMS 5.4.5).
    #[inline]
    pub(crate) fn keep_selection(&mut self, receiver: Type, resolved: MethodRef, target: Option<MethodRef>) {
        let universe = self.world.universe;
        let crosses = |target: MethodRef| {
            target.owner.package() != resolved.owner.package()
                && universe.method(resolved).is_some_and(Method::is_package_private)
        };
        if target.is_some_and(|target| !universe.is_output(target.owner)) {
            self.use_method(resolved, Usage::CALLBACK);
        }
        if target.is_none_or(crosses) {
            for class in universe.supertypes(receiver) {
                if let Some(method) = class.method(resolved.name, resolved.proto) {
                    self.use_method(method.reference, Usage::empty());
                    // Made abstract, one of two conflicting defaults would let the other win.
                    if target.is_none() && class.info.is_interface() && !method.is_abstract() {
                        self.keep_code(method);
                    }
                }
            }
        }
    }

    /// An interface is initialized with its implementers only if it has a default method (JVMS 5.5, step 7).
    pub(crate) fn keep_initializing_default(&mut self, class: &Class) {
        if class.is_output() && class.info.is_interface() && class.initializer().is_some() {
            let default = class.methods.iter().find(|method| !method.is_static() && !method.is_abstract());
            default.into_iter().for_each(|method| self.keep_code(method));
        }
    }

    fn keep_code(&mut self, method: &Method) {
        self.call(method.reference);
        if !self.is_repeat {
            self.pin_output(Item::Method(method.reference), Pin::SHAPE);
        }
    }
}
