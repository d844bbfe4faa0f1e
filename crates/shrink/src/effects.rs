//! Which methods do nothing that can be observed, and which classes may be initialized at any time, or never.

use cortado_ir::{Block, Body, CallEffect, Checks, Constant, Invoke, Memory, Op, StaticType, Value};
use cortado_model::{Access, Answer, Classes, MethodRef, Type};
use cortado_opt::Program as _;
use cortado_program::{Item, Pin};
use hashbrown::HashMap;

use crate::Program;

/// How many calls and initializers deep the analysis looks.
const DEPTH_LIMIT: u32 = 24;
/// A program that catches `OutOfMemoryError` may count on a longer array to throw it.
const SHORT_ARRAY: i32 = 1 << 16;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Effect: u8 {
        const ALLOCATES = 1;
        /// Of static finals, which change only while their class is initialized.
        const READS_CONSTANTS = 2;
        const READS = 4;
        /// It may throw, never return, or write what existed before. A constructor may write its own object.
        const HARM = 8;
    }
}

impl Effect {
    pub fn of_call(self) -> CallEffect {
        match self {
            _ if self.intersects(Self::HARM | Self::ALLOCATES) => CallEffect::Unknown,
            _ if self.is_empty() => CallEffect::Pure,
            _ => CallEffect::ReadOnly,
        }
    }
}

pub(crate) struct Effects {
    /// By the index of the body, as the program had them.
    by_body: Vec<Option<Effect>>,
    is_quiet: HashMap<Type, bool>,
}

impl Effects {
    pub fn compute(program: &Program) -> Self {
        let mut effects = Self::of_initializers(program);
        let mut search = Search { program, effects: &mut effects, depth: 0 };
        program.bodies.all.iter().for_each(|body| _ = search.of_method(body.method));
        effects
    }

    /// Enough for [`Effects::is_quiet`]. A method that no initializer calls may do anything.
    pub fn of_initializers(program: &Program) -> Self {
        let mut effects = Self { by_body: vec![None; program.bodies.all.len()], is_quiet: HashMap::new() };
        let mut search = Search { program, effects: &mut effects, depth: 0 };
        program.classes.iter().for_each(|&ty| _ = search.is_quiet(ty));
        effects
    }

    /// Whether nothing can tell when the class is initialized, or whether it is, short of using its fields.
    #[inline]
    pub fn is_quiet(&self, ty: Type) -> bool {
        self.is_quiet.get(&ty).copied().unwrap_or_else(|| is_quiet_in_platform(ty))
    }

    /// `method` names the class that declares it.
    #[inline]
    pub fn of(&self, program: &Program, method: MethodRef) -> Effect {
        match program.bodies.index_of(method) {
            Some(index) => self.by_body[index].unwrap_or(Effect::all()),
            None => of_platform_method(method),
        }
    }
}

const PLAIN_CLASSES: [&[u8]; 16] = [
    b"java/lang/Object",
    b"java/lang/Enum",
    b"java/lang/Number",
    b"java/lang/Record",
    b"java/lang/StringBuilder",
    b"java/lang/StringBuffer",
    b"java/util/AbstractCollection",
    b"java/util/AbstractList",
    b"java/util/AbstractMap",
    b"java/util/AbstractSet",
    b"java/util/ArrayList",
    b"java/util/HashMap",
    b"java/util/HashSet",
    b"java/util/LinkedHashMap",
    b"java/util/LinkedHashSet",
    b"java/util/LinkedList",
];

/// When the classes of these packages are initialized is the platform's own business.
fn is_quiet_in_platform(ty: Type) -> bool {
    matches!(ty.package(), b"java/lang" | b"java/util" | b"java/io" | b"java/util/function" | b"java/math")
        && !matches!(ty.name(), b"java/util/Locale" | b"java/util/TimeZone" | b"java/util/Currency")
}

/// Whether a constructor of the platform only fills its own object, and shows it to no one.
pub(crate) fn is_plain_constructor(method: MethodRef) -> bool {
    method.is_constructor()
        && (method.proto.parameters.is_empty() || method.owner.name() == b"java/lang/Enum")
        && PLAIN_CLASSES.contains(&method.owner.name())
}

fn of_platform_method(method: MethodRef) -> Effect {
    let Some(class) = method.owner.name().strip_prefix(b"java/") else { return Effect::all() };
    let takes_primitive = || matches!(method.proto.parameters(), [only] if only.name().len() == 1);
    match (class, method.name.bytes()) {
        _ if is_plain_constructor(method) => Effect::ALLOCATES,
        (b"lang/Enum", b"ordinal" | b"name") => Effect::READS,
        (b"lang/Class", b"desiredAssertionStatus" | b"getName") => Effect::ALLOCATES,
        (b"lang/String", b"toCharArray") => Effect::ALLOCATES,
        (b"lang/Integer" | b"lang/Long" | b"lang/Short" | b"lang/Byte", b"valueOf")
        | (b"lang/Character" | b"lang/Boolean" | b"lang/Float" | b"lang/Double", b"valueOf")
            if takes_primitive() =>
        {
            Effect::ALLOCATES
        }
        _ => Effect::all(),
    }
}

/// Whether the call of `body` has initialized `class`. An instance method or a subclass proves nothing: the initializer
/// may have made the object or initialized the subclass, and then failed, or still run in another thread (JVMS 5.5).
pub(crate) fn has_checked(body: &Body, class: Type) -> bool {
    body.is_static() && class == body.method.owner
}

/// The length of an array that is sure to be allocated.
pub(crate) fn short_length(body: &Body, array: Value) -> Option<i32> {
    match (body[array].op, body.operands(array)) {
        (Op::NewArray(_), &[length]) if !body[array].checks.contains(Checks::LINK) => {
            match body.constant(length)? {
                Constant::Int(length @ 0..SHORT_ARRAY) => Some(length),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Whether a store fills an array that the body made, and cannot fail.
pub(crate) fn fills_new_array(body: &Body, store: Value, classes: &dyn Classes) -> bool {
    let (Op::ArrayStore(_), &[array, index, stored]) = (body[store].op, body.operands(store)) else {
        return false;
    };
    let (Some(length), Op::NewArray(ty)) = (short_length(body, array), body[array].op) else { return false };
    let fits = || match (body.static_type(stored), ty.element()) {
        (StaticType::Null, _) => true,
        (StaticType::Of(stored), Some(element)) => {
            classes
                .class(stored.base())
                .is_none_or(|class| !class.is_interface() || element == Type::object())
                && classes.is_subtype(stored, element) == Answer::Yes
        }
        _ => false,
    };
    matches!(body.constant(index), Some(Constant::Int(index)) if (0..length).contains(&index))
        && (!body[store].checks.contains(Checks::STORE) || fits())
}

struct Search<'s, 'a> {
    program: &'s Program<'a>,
    effects: &'s mut Effects,
    depth: u32,
}

impl Search<'_, '_> {
    /// What is being asked about counts as harmful meanwhile, so no cycle is quiet or harmless.
    fn is_quiet(&mut self, ty: Type) -> bool {
        let program = self.program;
        let Some(class) = program.universe.get(ty).filter(|class| class.is_output()) else {
            return is_quiet_in_platform(ty);
        };
        if let Err(known) = self.effects.is_quiet.try_insert(ty, false) {
            return *known.entry.get();
        }
        let is_quiet = program.universe.is_complete(ty)
            && program.universe.initialized_first(class).into_iter().all(|earlier| self.is_quiet(earlier))
            && class.initializer().is_none_or(|initializer| {
                !self.of_method(initializer.reference).intersects(Effect::HARM | Effect::READS)
            });
        self.effects.is_quiet.insert(ty, is_quiet);
        is_quiet
    }

    fn of_method(&mut self, method: MethodRef) -> Effect {
        let Some(index) = self.program.bodies.index_of(method) else { return of_platform_method(method) };
        if let Some(known) = self.effects.by_body[index] {
            return known;
        }
        self.effects.by_body[index] = Some(Effect::all());
        let body = &self.program.bodies.all[index];
        let is_replaceable = !method.is_class_initializer()
            && !method.is_constructor()
            && self.program.pins.has(Item::Method(method), Pin::SHAPE);
        if self.depth >= DEPTH_LIMIT || body.access.contains(Access::SYNCHRONIZED) || is_replaceable {
            return Effect::all();
        }
        self.depth += 1;
        let effect = self.of_body(body).unwrap_or(Effect::all());
        self.depth -= 1;
        self.effects.by_body[index] = Some(effect);
        effect
    }

    fn of_body(&mut self, body: &Body) -> Option<Effect> {
        let mut effect = Effect::empty();
        let mut seen: Vec<Block> = Vec::new();
        for &block in &body.layout {
            for &value in &body[block].instructions {
                effect |= self.of_instruction(body, value).filter(|it| !it.contains(Effect::HARM))?;
            }
            // A loop may not end, and it has an edge that goes back in any order of its blocks.
            seen.push(block);
            let goes_back = body[block].edges.iter().any(|edge| seen.contains(&edge.target));
            if body.exit(block) == Op::Throw || goes_back || seen.len() > DEPTH_LIMIT as usize {
                return None;
            }
        }
        Some(effect)
    }

    fn of_instruction(&mut self, body: &Body, value: Value) -> Option<Effect> {
        let (program, universe, own) = (self.program, &self.program.universe, body.method.owner);
        let (op, checks) = (body[value].op, body[value].checks);
        if matches!(op, Op::ArrayStore(_)) {
            return fills_new_array(body, value, universe).then_some(Effect::empty());
        } else if matches!(op, Op::NewArray(_)) {
            return short_length(body, value).map(|_| Effect::ALLOCATES);
        } else if !checks.difference(Checks::INIT).is_empty() {
            return None;
        }
        let is_new = |object: Value| {
            matches!(body[object].op, Op::New(_))
                || body.method.is_constructor() && body.receiver() == Some(object)
        };
        // A cleared check may rest on an earlier instruction, so the class is asked about either way.
        let mut is_ready = |class: Type| has_checked(body, class) || self.is_quiet(class);
        match op {
            Op::New(ty) => (is_ready(ty) && !universe.has_finalizer(ty)).then_some(Effect::ALLOCATES),
            Op::PutField(_) => is_new(body.operands(value)[0]).then_some(Effect::empty()),
            Op::PutStatic(field) => {
                (body.method.is_class_initializer() && field.id()?.holder == own).then_some(Effect::empty())
            }
            Op::GetStatic(field) => {
                let declared = field.declaration.filter(|it| !it.access.contains(Access::VOLATILE))?;
                let is_constant = declared.access.contains(Access::FINAL)
                    && declared.holder.name() != b"java/lang/System"
                    || declared.holder == own && body.method.is_class_initializer();
                is_ready(declared.holder).then_some(if is_constant {
                    Effect::READS_CONSTANTS
                } else {
                    Effect::READS
                })
            }
            Op::Invoke(invoke, known, call) => {
                let target = program.only_target(own, invoke, call);
                if invoke == Invoke::Static && !is_ready(target?.owner) {
                    return None;
                }
                match known {
                    CallEffect::Pure => Some(Effect::empty()),
                    CallEffect::ReadOnly if !self.program.universe.is_output(call.owner) => {
                        Some(Effect::READS)
                    }
                    _ => Some(self.of_method(target?)),
                }
            }
            _ => match body.effects(value) {
                effects if effects.may_throw => None,
                effects if effects.memory == Memory::None => Some(Effect::empty()),
                effects => matches!(effects.memory, Memory::Read(_)).then_some(Effect::READS),
            },
        }
    }
}
