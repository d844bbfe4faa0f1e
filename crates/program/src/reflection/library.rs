//! What the JDK, when it is compiled in, finds by reflection among its own classes and the program's.

use cortado_ir::{Body, Op, Value};
use cortado_model::{Access, Symbol, Type};

use super::classes::Range;
use super::effects::{Action, Cause, Effect};
use super::members::{Members, Query, Scope};
use crate::{Analysis, Class, Method, Usage};

/// It lists and calls the accessors of whatever class it is given.
const INTROSPECTOR: &[u8] = b"java/beans/Introspector";
const TASK: &[u8] = b"java/util/concurrent/ForkJoinTask";

fn has_plain_constructor(class: &Class) -> bool {
    let is_plain = |method: &Method| {
        method.reference.is_constructor()
            && method.reference.proto.parameters.is_empty()
            && method.access.contains(Access::PUBLIC)
    };
    !class.info.access.contains(Access::ABSTRACT) && class.methods.iter().any(is_plain)
}

impl Analysis<'_> {
    pub(crate) fn follow_library(&mut self) {
        if self.is_for_jvm() {
            return;
        }
        self.provide_from_modules();
        self.allow_rethrowing();
        let watch_count = self.reflection.watches.len();
        if Type::named(INTROSPECTOR).is_some_and(|ty| self.world.is_initializable(ty)) {
            for members in [Members::Methods, Members::Constructors] {
                let action = Action::LookUp(Query::all(members, Scope::Declared));
                let effect = Effect { set: Range::Reached(Type::object()).into(), action };
                self.watch(effect, Cause::outside("java.beans.Introspector"));
            }
        }
        if self.reflection.watches.len() != watch_count {
            self.follow_reflection();
        }
    }

    /// A task that is joined throws a new exception of the class that it failed with in another thread.
    fn allow_rethrowing(&mut self) {
        let universe = self.world.universe;
        let mut methods =
            Type::named(TASK).and_then(|ty| universe.get(ty)).into_iter().flat_map(|it| &it.methods);
        let rethrow = methods.find(|method| method.reference.name.bytes() == b"getThrowableException");
        if rethrow.is_some_and(|method| self.world.method_usage(method.reference).contains(Usage::RUNS)) {
            let thrown = self.world.instances(Type::throwable()).to_vec();
            for class in thrown.into_iter().filter_map(|ty| universe.get(ty)) {
                self.look_up(class, Query::all(Members::Constructors, Scope::Public));
            }
        }
    }

    /// The providers that the JDK's modules declare, for each service that the program loads by its name.
    fn provide_from_modules(&mut self) {
        let universe = self.world.universe;
        let service_of = |effect: Effect| match (effect.action, effect.set.range) {
            (Action::Provide, Range::Exact(ty)) => universe.get(ty)?.module.map(|_| ty),
            _ => None,
        };
        let services: Vec<Type> =
            self.reflection.watches.iter().filter_map(|it| service_of(it.effect)).collect();
        if !services.is_empty() {
            let declared = universe.source.library_providers().iter().filter(|it| services.contains(&it.0));
            declared.filter_map(|it| universe.get(it.1)).for_each(|provider| self.construct(provider));
        }
    }

    /// The top-level classes that have a public constructor without parameters.
    pub(super) fn construct_package(&mut self, package: &str) {
        let universe = self.world.universe;
        let classes = universe.source.library_package(package.replace('.', "/").as_bytes()).into_iter();
        let classes = classes.filter(|ty| !ty.name().contains(&b'$')).filter_map(|ty| universe.get(ty));
        classes.filter(|class| has_plain_constructor(class)).for_each(|class| self.construct(class));
    }

    /// Outside `java.base`, a class constant that an initializer stores or passes on is usually there to make
    /// instances from, as are those in XPath's table of functions.
    pub(super) fn construct_stored_classes(&mut self, body: &Body, module: Symbol) {
        let universe = self.world.universe;
        let hands_on = |value: Value| match body[value].op {
            Op::ArrayStore(_) | Op::PutStatic(_) => true,
            Op::Invoke(_, _, callee) => callee.owner != Type::class(),
            _ => false,
        };
        for &operand in body.instructions().filter(|&it| hands_on(it)).flat_map(|it| body.operands(it)) {
            if let Op::ClassConstant(ty) = body[operand].op
                && let Some(class) = universe.get(ty).filter(|class| class.module == Some(module))
                && has_plain_constructor(class)
            {
                self.construct(class);
            }
        }
    }
}
