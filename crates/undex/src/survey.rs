//! What a class file must say that DEX leaves to other classes: which classes are nested in it, which
//! constructors it must pass on, and which missing classes are interfaces.

use cortado_classfile::InnerClass;
use cortado_dexfile::{Class, Code, Opcode, Reference};
use cortado_model::{MethodRef, Proto, Type};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use crate::attributes::{self, Nesting};
use crate::code::Reader;

/// Corrupt classes may enclose or extend each other.
const DEPTH_LIMIT: usize = 1000;

#[derive(Default)]
pub struct Survey {
    nestings: HashMap<Type, Nesting>,
    /// The classes that are declared in each.
    enclosed: HashMap<Type, Vec<Type>>,
    interfaces: HashSet<Type>,
    /// By class: what it gains.
    forwarders: HashMap<Type, Vec<Forwarder>>,
}

/// ART lets code call the constructor of any superclass on a new object, and R8 leaves out those between.
/// For a JVM, each class on the way gains one that only passes its arguments on.
#[derive(Clone, Copy)]
pub(crate) struct Forwarder {
    /// It has more parameters than its target, which set it apart and are always null.
    pub own: MethodRef,
    /// That of the superclass.
    pub next: MethodRef,
    target: MethodRef,
}

/// What the code of one class shows.
#[derive(Default)]
struct Findings {
    interfaces: Vec<Type>,
    /// Pairs of a class and a constructor of another.
    constructions: Vec<(Type, MethodRef)>,
}

impl Survey {
    /// `classes` have distinct names. This uses rayon's pool.
    pub fn of(classes: &[&Class]) -> Self {
        let mut survey = Self::default();
        for class in classes {
            survey.interfaces.extend(&class.interfaces);
            if let Some(nesting) = attributes::nesting(class) {
                survey.nestings.insert(class.ty, nesting);
                nesting
                    .around
                    .into_iter()
                    .for_each(|around| survey.enclosed.entry(around).or_default().push(class.ty));
            }
        }
        let findings: Vec<Findings> =
            classes.par_iter().map_init(Reader::default, |reader, class| scan(class, reader)).collect();
        survey.interfaces.extend(findings.iter().flat_map(|it| &it.interfaces));
        let constructions: Vec<_> = findings.into_iter().flat_map(|it| it.constructions).collect();
        if !constructions.is_empty() {
            survey.add_forwarders(classes, &constructions);
        }
        survey
    }

    fn add_forwarders(&mut self, classes: &[&Class], constructions: &[(Type, MethodRef)]) {
        let superclasses: HashMap<Type, Option<Type>> =
            classes.iter().map(|class| (class.ty, class.superclass)).collect();
        let methods = classes.iter().flat_map(|class| &class.methods).map(|method| method.reference);
        let mut taken: HashSet<Proto> = methods.filter(|it| it.is_constructor()).map(|it| it.proto).collect();
        let mut protos: HashMap<MethodRef, Option<Proto>> = HashMap::new();
        for &(class, target) in constructions {
            let chain = std::iter::successors(Some(class), |ty| *superclasses.get(ty)?).take(DEPTH_LIMIT);
            let Some(distance) = chain.clone().position(|ty| ty == target.owner) else { continue };
            let Some(proto) = *protos.entry(target).or_insert_with(|| unused_proto(target, &mut taken))
            else {
                continue;
            };
            let constructor =
                |ty| if ty == target.owner { target } else { MethodRef::new(ty, target.name, proto, false) };
            for (ty, superclass) in chain.clone().zip(chain.skip(1)).take(distance) {
                if self.forwarder(ty, target).is_none() {
                    let forwarder = Forwarder { own: constructor(ty), next: constructor(superclass), target };
                    self.forwarders.entry(ty).or_default().push(forwarder);
                }
            }
        }
    }

    pub(crate) fn forwarders(&self, class: Type) -> &[Forwarder] {
        self.forwarders.get(&class).map_or(&[], Vec::as_slice)
    }

    /// The constructor of `class` that leads to `target`.
    pub(crate) fn forwarder(&self, class: Type, target: MethodRef) -> Option<MethodRef> {
        self.forwarders(class).iter().find(|it| it.target == target).map(|it| it.own)
    }

    pub(crate) fn is_used_as_interface(&self, ty: Type) -> bool {
        self.interfaces.contains(&ty)
    }

    /// The rows of the class, of those around it and of those in it. A JVM compares them between classes.
    pub(crate) fn inner_classes(&self, class: &Class) -> Vec<InnerClass> {
        let outward =
            std::iter::successors(Some(class.ty), |ty| self.nestings.get(ty)?.around).take(DEPTH_LIMIT);
        let mut types: Vec<Type> = outward.collect();
        types.reverse();
        types.extend(attributes::member_classes(class));
        types.extend(self.enclosed.get(&class.ty).into_iter().flatten());
        let mut seen = HashSet::new();
        let nestings = types.iter().filter_map(|ty| self.nestings.get(ty));
        nestings.map(|nesting| nesting.row).filter(|row| seen.insert(row.inner)).collect()
    }
}

fn unused_proto(target: MethodRef, taken: &mut HashSet<Proto>) -> Option<Proto> {
    let mut proto = target.proto;
    loop {
        let parameters = proto.parameters().iter().copied().chain([Type::known("java/lang/Void")]);
        proto = Proto::new(parameters, proto.result).filter(|it| it.parameter_words < u8::MAX.into())?;
        if taken.insert(proto) {
            return Some(proto);
        }
    }
}

/// The opcode and the operand of each instruction that has an index.
pub(crate) fn references(code: &Code) -> impl Iterator<Item = (Opcode, Reference)> {
    code.references.iter().filter_map(|&(address, reference)| {
        Some((Opcode::from_byte(*code.units.get(address as usize)? as u8)?, reference))
    })
}

fn scan(class: &Class, reader: &mut Reader) -> Findings {
    let (mut findings, mut allocated, mut constructed) = (Findings::default(), Vec::new(), Vec::new());
    for (method, code) in class.methods.iter().filter_map(|method| Some((method, method.code.as_ref()?))) {
        allocated.clear();
        constructed.clear();
        for instruction in references(code) {
            match instruction {
                (Opcode::NewInstance, Reference::Type(ty)) => allocated.push(ty.index),
                (Opcode::InvokeInterface | Opcode::InvokeInterfaceRange, Reference::Method(called)) => {
                    findings.interfaces.push(called.owner);
                }
                (_, Reference::Method(called)) if called.is_constructor() => {
                    constructed.push(called.owner.index)
                }
                _ => {}
            }
        }
        if method.reference.is_constructor() {
            let calls_own = constructed.iter().filter(|&&it| it == class.ty.index).count()
                > allocated.iter().filter(|&&it| it == class.ty.index).count();
            allocated.push(class.superclass.filter(|_| !calls_own).unwrap_or(class.ty).index);
        }
        allocated.sort_unstable();
        constructed.sort_unstable();
        // Nearly always the classes match up, and the code need not be followed. Translating it reports an error.
        if allocated != constructed {
            let constructions = reader.constructions(class, method, code).unwrap_or_default();
            findings
                .constructions
                .extend(constructions.into_iter().filter(|(ty, called)| *ty != called.owner));
        }
    }
    findings.interfaces.sort_unstable_by_key(|ty| ty.index);
    findings.interfaces.dedup();
    findings
}
