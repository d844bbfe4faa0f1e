//! What serialization needs of an executable. A stream may be given any object, and may hold any class, so once one
//! can be made, all serializable classes in use get their members, fields and hooks.

use cortado_model::{Access, Answer, Classes, MethodRef, Type};
use hashbrown::HashSet;

use crate::reflection::members::describe;
use crate::{Analysis, Class, Item, Pin};

/// The library's classes that a stream can hold though the program never makes one. Those that their serial forms
/// lead to, such as the rest of `java.time`, follow by themselves.
const USUAL_CLASSES: [(&str, &str); 6] = [
    ("java/lang/", "Boolean Byte Character Short Integer Long Float Double StringBuilder StringBuffer"),
    ("java/lang/", "StackTraceElement Exception RuntimeException invoke/SerializedLambda"),
    ("java/math/", "BigInteger BigDecimal"),
    ("java/time/", "Ser"),
    (
        "java/util/",
        "ArrayList LinkedList ArrayDeque Vector HashMap LinkedHashMap TreeMap Hashtable Properties",
    ),
    (
        "java/util/",
        "HashSet LinkedHashSet TreeSet EnumMap EnumSet$SerializationProxy BitSet Date UUID Locale CollSer \
         Arrays$ArrayList Collections$EmptyList Collections$EmptySet Collections$EmptyMap Collections$SingletonList \
         Collections$UnmodifiableRandomAccessList Collections$UnmodifiableSet Collections$UnmodifiableMap \
         concurrent/ConcurrentHashMap",
    ),
];

const WRITING_HOOKS: [&[u8]; 4] =
    [b"serialVersionUID", b"serialPersistentFields", b"writeObject", b"writeReplace"];
const READING_HOOKS: [&[u8]; 4] =
    [b"readObject", b"readObjectNoData", b"readResolve", b"$deserializeLambda$"];

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Need {
    #[default]
    Nothing,
    Writing,
    Reading,
    /// `ReflectionFactory` makes objects of classes that are not serializable too.
    Making,
}

#[derive(Default)]
pub(super) struct SerialForms {
    asked: Need,
    served: Need,
    /// The classes that the program casts to, tests for or names, or that its serial fields have.
    named: Vec<Type>,
    /// How many of those, of the reached classes and of the serializable instances have been served.
    seen: [usize; 3],
    described: HashSet<Type>,
}

impl SerialForms {
    pub fn see_call(&mut self, call: MethodRef) {
        self.asked = self.asked.max(match call.owner.name() {
            b"java/io/ObjectStreamClass" if call.name.bytes().starts_with(b"lookup") => Need::Writing,
            b"sun/reflect/ReflectionFactory" if call.name.bytes().ends_with(b"ization") => Need::Making,
            _ => Need::Nothing,
        });
    }

    pub fn see_type(&mut self, ty: Type) {
        self.named.push(ty.base());
    }

    pub fn follow(&mut self, analysis: &mut Analysis) {
        let universe = analysis.world.universe;
        let need =
            [("java/io/ObjectInputStream", Need::Reading), ("java/io/ObjectOutputStream", Need::Writing)]
                .into_iter()
                .filter(|(stream, _)| !analysis.world.instances(Type::known(stream)).is_empty())
                .fold(self.asked, |most, (_, need)| most.max(need));
        if need == Need::Nothing {
            return;
        }
        if std::mem::replace(&mut self.served, need) != need {
            (self.seen, self.described) = Default::default();
            if need >= Need::Reading {
                self.named.extend(USUAL_CLASSES.iter().flat_map(|(package, names)| {
                    names.split_whitespace().map(move |name| Type::known(&format!("{package}{name}")))
                }));
                self.named.extend(universe.source.program_classes());
            }
        }
        // Describing a class may name or instantiate more, and need not change anything else.
        while self.serve_new_classes(analysis) {}
    }

    /// Returns whether there were any.
    fn serve_new_classes(&mut self, analysis: &mut Analysis) -> bool {
        let (universe, need, before) = (analysis.world.universe, self.served, self.seen);
        let mut rest = |index: usize, all: &[Type]| {
            let new = all[std::mem::replace(&mut self.seen[index], all.len())..].iter();
            new.filter_map(|&ty| universe.get(ty)).collect::<Vec<_>>()
        };
        let named = rest(0, &self.named);
        let reached = rest(1, &analysis.world.classes);
        let instances = rest(2, analysis.world.instances(Type::serializable()));
        for class in reached.into_iter().filter(|class| class.is_program()) {
            if need == Need::Making {
                analysis.keep_quietly(Item::Class(class.info.ty), Pin::INSTANTIATED);
                universe.superclasses(class.info.ty).for_each(|it| keep_plain_constructor(analysis, it));
            }
            self.describe(analysis, class);
        }
        for class in named.into_iter().chain(instances) {
            // A lambda is read by the class that made it.
            let maker = class.host.and_then(|host| universe.get(host)).unwrap_or(class);
            if need >= Need::Reading
                && maker.methods.iter().any(|it| it.reference.name.bytes() == READING_HOOKS[3])
            {
                self.keep_members(analysis, maker, false);
            }
            self.describe(analysis, class);
        }
        self.seen != before
    }

    /// With its superclasses, which give it fields, hooks and its constructor.
    fn describe(&mut self, analysis: &mut Analysis, class: &Class) {
        let (universe, ty) = (analysis.world.universe, class.info.ty);
        let is_serializable =
            |class: &Class| universe.is_subtype(class.info.ty, Type::serializable()) == Answer::Yes;
        if !is_serializable(class) || !self.described.insert(ty) {
            return;
        }
        let is_read = self.served >= Need::Reading;
        analysis
            .keep_quietly(Item::Class(ty), if is_read { Pin::LIVE | Pin::INSTANTIATED } else { Pin::LIVE });
        // The stream has only the name of an enum's constant.
        if class.info.access.contains(Access::ENUM) {
            return;
        }
        for holder in universe.superclasses(ty) {
            self.keep_members(analysis, holder, is_serializable(holder));
        }
        if is_read {
            let is_external = universe.is_subtype(ty, Type::known("java/io/Externalizable")) == Answer::Yes;
            let first = universe.superclasses(ty).find(|holder| is_external || !is_serializable(holder));
            first.into_iter().for_each(|holder| keep_plain_constructor(analysis, holder));
        }
    }

    fn keep_members(&mut self, analysis: &mut Analysis, class: &Class, has_serial_fields: bool) {
        analysis.show_members(class);
        let is_read = self.served >= Need::Reading;
        let is_hook = |name: &[u8]| WRITING_HOOKS.contains(&name) || is_read && READING_HOOKS.contains(&name);
        let is_record = class.info.superclass.is_some_and(|parent| parent.name() == b"java/lang/Record");
        let lists_fields = class.info.fields.iter().any(|field| field.name.bytes() == WRITING_HOOKS[1]);
        let left_out = if lists_fields { Access::STATIC } else { Access::STATIC | Access::TRANSIENT };
        for (item, access) in class.members().map(|member| describe(class, member)) {
            let is_kept = match item {
                Item::Field(field) if has_serial_fields && !access.intersects(left_out) => {
                    self.named.extend(class.is_program().then(|| field.ty.base()));
                    true
                }
                Item::Field(field) => is_hook(field.name.bytes()),
                Item::Method(method) if method.is_constructor() => is_read && is_record,
                Item::Method(method) => is_hook(method.name.bytes()),
                Item::Class(_) => false,
            };
            if is_kept {
                analysis.keep_quietly(item, Pin::KEPT);
            }
        }
    }
}

/// It runs on a new object of a subclass.
fn keep_plain_constructor(analysis: &mut Analysis, class: &Class) {
    analysis.show_members(class);
    let plain = class.methods.iter().map(|method| method.reference);
    for method in plain.filter(|method| method.is_constructor() && method.proto.parameters.is_empty()) {
        analysis.keep_quietly(Item::Method(method), Pin::KEPT);
    }
}
