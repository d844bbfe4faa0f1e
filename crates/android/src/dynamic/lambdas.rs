//! The classes of a host's lambdas and method references.
//!
//! A class has a constructor and the interface's method, and nothing else unless it captures nothing: then it
//! holds one object for each site, as the JVM keeps one for each. A serializable lambda is written field by
//! field, like any other object.

use cortado_classfile::Definition;
use cortado_desugar::{Builder, Lambda, Target};
use cortado_ir::{Catch, Op, Value};
use cortado_model::{Access, CallSite, FieldInfo, FieldRef, Kind, MethodRef, Primitive, Proto, Symbol, Type};
use hashbrown::HashMap;

use super::targets::Targets;
use crate::code::{begin, begin_initializer, finish};
use crate::hierarchy::Hierarchy;
use crate::host::Host;
use crate::synthetic::{add_field, empty_class, suffixed};

/// How many lambdas share a class at most, so that its method stays cheap to compile.
const CASE_LIMIT: usize = 16;
/// How many sites share a class at most, so that its initializer does.
const SITE_LIMIT: usize = 256;

/// How a site gets its object.
#[derive(Clone, Copy)]
pub(super) enum Creation {
    Constant(FieldRef),
    /// With the number of its case as a last argument, if the class has several.
    New(MethodRef, Option<i32>),
}

impl Creation {
    pub fn write(self, code: &mut Builder, captured: &[Value]) -> Value {
        match self {
            Self::Constant(field) => code.get_static(field),
            Self::New(constructor, case) => {
                let arguments: Vec<Value> =
                    captured.iter().copied().chain(case.map(|it| code.int(it))).collect();
                code.construct(constructor, &arguments)
            }
        }
    }
}

/// What sites must agree on to share a class.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    name: Symbol,
    captures: Proto,
    interfaces: Vec<Type>,
    protos: Vec<Proto>,
    /// For a lambda that shares its class only with its equals.
    behaviour: Option<(Target, Proto)>,
}

/// One class to be.
struct Group {
    site: CallSite,
    cases: Vec<Lambda>,
    /// The number of each site, and of its case.
    sites: Vec<(usize, usize)>,
}

#[derive(Default)]
pub(super) struct Lambdas {
    sites: Vec<(CallSite, Lambda)>,
}

impl Lambdas {
    pub fn add(&mut self, site: CallSite, lambda: Lambda) -> usize {
        self.sites.push((site, lambda));
        self.sites.len() - 1
    }

    /// Adds the classes to the host, and returns how each site uses them.
    pub fn define(mut self, host: &mut Host, may_rename: bool) -> Vec<Creation> {
        if self.sites.is_empty() {
            return Vec::new();
        }
        let mut targets = Targets::new(host, may_rename);
        for (site, lambda) in &mut self.sites {
            lambda.target = targets.accessible(host, *site, lambda);
        }
        let mut creations = Vec::with_capacity(self.sites.len());
        let infix = if host.options.has_long_names { "$$ExternalSyntheticLambda" } else { "$-L" };
        for (number, group) in self.groups(host.options.merges_lambdas).iter().enumerate() {
            let mut class = empty_class(suffixed(host.class.ty, &format!("{infix}{number}")));
            group.define(&mut class, host.hierarchy, &mut creations);
            host.add_class(class);
        }
        creations.sort_unstable_by_key(|&(site, _)| site);
        creations.into_iter().map(|(_, creation)| creation).collect()
    }

    fn groups(self, merges: bool) -> Vec<Group> {
        let (mut groups, mut open) = (Vec::<Group>::new(), HashMap::new());
        for (number, (site, lambda)) in self.sites.into_iter().enumerate() {
            // The number of a case takes a word, and would be part of a serialized form.
            let may_merge = merges
                && site.proto.parameter_words < 254
                && !lambda.interfaces.contains(&Type::serializable());
            let shape = Shape {
                name: site.name,
                captures: site.proto,
                interfaces: lambda.interfaces.clone(),
                protos: lambda.protos.clone(),
                behaviour: (!may_merge).then(|| (lambda.target.clone(), lambda.instantiated)),
            };
            let index = open.entry(shape).or_insert(groups.len());
            if groups
                .get(*index)
                .is_none_or(|it| it.cases.len() == CASE_LIMIT || it.sites.len() == SITE_LIMIT)
            {
                *index = groups.len();
                groups.push(Group { site, cases: Vec::new(), sites: Vec::new() });
            }
            let Group { cases, sites, .. } = &mut groups[*index];
            let is_equal = |it: &Lambda| it.target == lambda.target && it.instantiated == lambda.instantiated;
            let case = cases.iter().position(is_equal).unwrap_or(cases.len());
            cases.extend((case == cases.len()).then_some(lambda));
            sites.push((number, case));
        }
        groups
    }
}

impl Group {
    fn define(&self, class: &mut Definition, hierarchy: Hierarchy, creations: &mut Vec<(usize, Creation)>) {
        let (captured, has_cases) = (self.site.proto.parameters(), self.cases.len() > 1);
        class.interfaces.clone_from(&self.cases[0].interfaces);
        let types = captured.iter().copied().chain(has_cases.then(|| Type::primitive(Primitive::Int)));
        let fields: Vec<FieldRef> = types.map(|ty| next_field(class, ty, Access::PRIVATE)).collect();
        let constructor = Builder::storing_constructor(class.ty, &fields, Access::PUBLIC);
        let creation = {
            let constructor = constructor.body.method;
            move |case: usize| Creation::New(constructor, has_cases.then_some(case as i32))
        };
        class.methods.push(finish(constructor));
        for &proto in &self.cases[0].protos {
            let method = MethodRef::new(class.ty, self.site.name, proto, false);
            class.methods.push(finish(self.method(method, &fields)));
        }
        if !captured.is_empty() || may_reenter(&class.interfaces, hierarchy) {
            return creations.extend(self.sites.iter().map(|&(site, case)| (site, creation(case))));
        }
        let mut code = begin_initializer(class.ty);
        for &(site, case) in &self.sites {
            let field = next_field(class, class.ty, Access::PUBLIC | Access::STATIC);
            let object = creation(case).write(&mut code, &[]);
            code.emit(Op::PutStatic(field), Kind::Void, &[object]);
            creations.push((site, Creation::Constant(field)));
        }
        code.exit(Op::Return, &[]);
        class.methods.push(finish(code));
    }

    fn method(&self, method: MethodRef, fields: &[FieldRef]) -> Builder {
        let (mut code, arguments) = begin(method, Access::PUBLIC | Access::FINAL);
        let mut captured: Vec<Value> = fields.iter().map(|&field| code.get(field, arguments[0])).collect();
        if let [only] = &self.cases[..] {
            only.forward(&mut code, &captured, &arguments[1..]);
            return code;
        }
        let (entry, case) = (code.block, captured.pop().expect("the last field numbers the case"));
        let keys = code.body.add_switch_keys(1..self.cases.len() as i32);
        code.exit(Op::Switch(keys), &[case]);
        for lambda in &self.cases {
            code.block = code.body.add_block();
            code.body.add_edge(entry, code.block, &[], Catch::Nothing);
            lambda.forward(&mut code, &captured, &arguments[1..]);
        }
        code
    }
}

/// All classes use the same few names, which a DEX file holds once.
fn next_field(class: &mut Definition, ty: Type, access: Access) -> FieldRef {
    let name = format!("f${}", class.fields.len()).as_str().into();
    add_field(class, FieldInfo { name, ty, access: access | Access::FINAL | Access::SYNTHETIC })
}

/// Whether initializing the class may run an interface's initializer. That could reach the site again, and
/// would find null in its field. The platform's interfaces never do, and may be missing.
fn may_reenter(interfaces: &[Type], hierarchy: Hierarchy) -> bool {
    hierarchy.closure(interfaces.iter().copied()).into_iter().any(|ty| match hierarchy.info(ty) {
        None => !ty.name().starts_with(b"java/"),
        Some(_) => {
            hierarchy.is_lowered(ty)
                && hierarchy.outline(ty).is_none_or(|it| it.is_initialized_by_implementers())
        }
    })
}
