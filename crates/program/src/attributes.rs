//! Which optional attributes the items of a JVM program retain, and the pins that keep what those refer to.
//!
//! What reflection reads is retained whole, with all that it names. What only `-keepattributes` asks for makes
//! no class live by being named in a signature, and an annotation of a class that is not live is dropped.

use cortado_classfile::AttributeKind::{self, *};
use cortado_classfile::{
    Annotation, AttributeKinds, ClassFile, Content, ElementValue, MemberIndex, ParsedAttribute,
    RecordComponent, Scope, visit_signature,
};
use cortado_model::{FieldId, Kind, MethodRef, Primitive, Proto, Symbol, Type};
use hashbrown::HashSet;

use crate::{Analysis, Item, Pin, Reason, Roots};

const OF_DECLARATIONS: AttributeKinds = AttributeKinds::of(&[
    Signature,
    Exceptions,
    MethodParameters,
    Synthetic,
    Record,
    AnnotationDefault,
    RuntimeVisibleAnnotations,
    RuntimeVisibleParameterAnnotations,
    RuntimeVisibleTypeAnnotations,
]);
const OF_NESTING: AttributeKinds = AttributeKinds::of(&[InnerClasses, EnclosingMethod, PermittedSubclasses]);
const INVISIBLE: AttributeKinds = AttributeKinds::of(&[
    RuntimeInvisibleAnnotations,
    RuntimeInvisibleParameterAnnotations,
    RuntimeInvisibleTypeAnnotations,
]);
/// The writer makes these from the program as it is.
const DERIVED: AttributeKinds = AttributeKinds::of(&[ConstantValue, SourceFile, NestHost, NestMembers]);
/// The pins that retain something.
const RETAINING: Pin = Pin::ATTRIBUTES.union(Pin::NESTING).union(Pin::MATCHED);

/// The attributes that pins and rules ask for.
#[derive(Clone, Copy, Default)]
pub struct Retention {
    of_matched: AttributeKinds,
    of_all: AttributeKinds,
    /// Whether an item that a rule matches may be reflected on in ways that no rule tells.
    distrusts_rules: bool,
    pub keeps_source_file: bool,
    /// Of the methods that a rule matches.
    pub keeps_parameter_names: bool,
}

impl Retention {
    pub fn new(roots: &Roots) -> Self {
        let options = &roots.rules.options;
        // ProGuard drops attributes only as a part of obfuscating.
        let keeps_visible = roots.is_compatible && options.dont_obfuscate;
        let is_named = |name: &str| options.keep_attributes.matches(name.as_bytes());
        let is_asked = |kind: &AttributeKind| {
            is_named(kind.name())
                || keeps_visible && !INVISIBLE.contains(*kind)
                || options.keep_kotlin_metadata && *kind == RuntimeVisibleAnnotations
        };
        let mut asked: AttributeKinds = AttributeKind::ALL.iter().copied().filter(is_asked).collect();
        // Either is of no use without the other.
        if asked.contains(InnerClasses) || asked.contains(EnclosingMethod) {
            asked = asked | AttributeKinds::of(&[InnerClasses, EnclosingMethod]);
        }
        Self {
            of_matched: (asked - DERIVED) | AttributeKinds::of(&[Record, ConstantValue]),
            of_all: if roots.is_compatible { asked - DERIVED } else { AttributeKinds::NONE },
            distrusts_rules: !roots.trusts_rules,
            keeps_source_file: asked.contains(SourceFile),
            keeps_parameter_names: options.keep_parameter_names || is_named("LocalVariableTable"),
        }
    }

    /// For an item with these pins.
    pub fn kinds(&self, pin: Pin) -> AttributeKinds {
        let read = self.read(pin);
        let of = |bit: Pin, kinds| if read.contains(bit) { kinds } else { AttributeKinds::NONE };
        self.by_rules(pin) | of(Pin::ATTRIBUTES, OF_DECLARATIONS) | of(Pin::NESTING, OF_NESTING)
    }

    pub fn by_rules(&self, pin: Pin) -> AttributeKinds {
        if pin.contains(Pin::MATCHED) { self.of_matched } else { self.of_all }
    }

    /// Which of [`Pin::ATTRIBUTES`] and [`Pin::NESTING`] hold.
    fn read(&self, pin: Pin) -> Pin {
        let both = Pin::ATTRIBUTES | Pin::NESTING;
        if self.distrusts_rules && pin.contains(Pin::MATCHED) { both } else { pin & both }
    }
}

/// The class that a member, local or anonymous class is declared in.
pub fn surrounding_class(file: &ClassFile) -> Option<Type> {
    let row = file.inner_classes().ok()?.into_iter().find(|row| row.inner == file.ty)?;
    row.outer.or_else(|| Some(file.enclosing_method().ok()??.0))
}

/// How far [`Analysis::follow_attributes`] has come.
#[derive(Default)]
pub(crate) struct FollowedAttributes {
    pins_seen: usize,
    classes_seen: usize,
    /// Items that retain attributes, should they become live.
    waiting: Vec<Item>,
    /// Annotations that are retained if their class becomes live, each with the item that has it.
    deferred: Vec<(Item, Annotation)>,
    annotation_types: HashSet<Type>,
}

impl Analysis<'_> {
    pub(crate) fn follow_attributes(&mut self) {
        if !self.is_for_jvm() {
            return;
        }
        let retention = Retention::new(&self.roots);
        // Attributes lead to more attributes, and those are cheaper to follow here than in another round.
        loop {
            self.note_retaining_items(&retention);
            let (world, state) = (&self.world, &mut self.attributes);
            let items: Vec<_> = state.waiting.extract_if(.., |item| world.is_live(*item)).collect();
            let annotations: Vec<_> =
                state.deferred.extract_if(.., |(_, it)| world.is_reached(it.ty)).collect();
            if items.is_empty() && annotations.is_empty() {
                return;
            }
            items.into_iter().for_each(|item| self.follow_item(item, &retention));
            for (item, annotation) in annotations {
                self.current = Some(Reason::Item(item));
                self.keep_annotation(&annotation);
            }
        }
    }

    fn note_retaining_items(&mut self, retention: &Retention) {
        let (world, state) = (&self.world, &mut self.attributes);
        let pins = &world.pins.log()[std::mem::replace(&mut state.pins_seen, world.pins.log().len())..];
        let pinned = pins
            .iter()
            .filter(|(item, pin, _)| pin.intersects(RETAINING) && world.universe.is_output(item.class()));
        state.waiting.extend(pinned.map(|&(item, ..)| item));
        if retention.of_all != AttributeKinds::NONE {
            let classes = &world.classes[std::mem::replace(&mut state.classes_seen, world.classes.len())..];
            for class in classes.iter().filter_map(|&ty| world.universe.get(ty)).filter(|it| it.is_output()) {
                let methods = class.methods.iter().map(|method| Item::Method(method.reference));
                state.waiting.extend(
                    class.field_ids().map(Item::Field).chain(methods).chain([Item::Class(class.info.ty)]),
                );
            }
        }
    }

    fn follow_item(&mut self, item: Item, retention: &Retention) {
        let Some(class) = self.world.universe.get(item.class()) else { return };
        let Some(file) = &class.file else { return };
        let member = match item {
            Item::Class(_) => None,
            Item::Field(field) => file.field_index(field.name, field.ty).map(MemberIndex::Field),
            Item::Method(it) => {
                class.method(it.name, it.proto).and_then(|it| it.declared).map(MemberIndex::Method)
            }
        };
        if member.is_none() && !matches!(item, Item::Class(_)) {
            return;
        }
        self.current = Some(Reason::Item(item));
        let pin = self.world.pins.of(item);
        let read = retention.read(pin);
        // What the item's attributes need of other items is as firm as its own reason to have them.
        let level = if read.contains(Pin::ATTRIBUTES) { Pin::ATTRIBUTES } else { pin & Pin::MATCHED };
        if member.is_none() && read.contains(Pin::ATTRIBUTES) {
            // Annotations are inherited, and type arguments are resolved through supertypes.
            self.pin_output(item, Pin::SHAPE);
            class.info.supertypes().for_each(|parent| self.pin_output(Item::Class(parent), level));
        }
        if member.is_none() && read.contains(Pin::NESTING) {
            self.keep_nesting(file, level);
        }
        for attribute in file.parsed_attributes(member, retention.kinds(pin) - OF_NESTING) {
            self.follow_attribute(item, attribute, level);
        }
    }

    /// `level` is [`Pin::ATTRIBUTES`], [`Pin::MATCHED`] or nothing.
    fn follow_attribute(&mut self, item: Item, attribute: ParsedAttribute, level: Pin) {
        let is_read = level == Pin::ATTRIBUTES;
        let annotations: Vec<Annotation> = match attribute.content {
            Content::Signature(signature) => return self.follow_signature(item, signature, level),
            Content::Classes(thrown) if !level.is_empty() => {
                return thrown.into_iter().for_each(|ty| self.pin_output(Item::Class(ty), Pin::LIVE));
            }
            Content::Record(components) => return self.keep_record(item, components, level),
            Content::Value(value) => return self.keep_value(&value),
            Content::Annotations(annotations) => annotations,
            Content::ParameterAnnotations(parameters) => parameters.into_iter().flatten().collect(),
            Content::TypeAnnotations(annotations) => {
                annotations.into_iter().map(|it| it.annotation).collect()
            }
            _ => return,
        };
        if is_read && attribute.kind != RuntimeVisibleAnnotations && !INVISIBLE.contains(attribute.kind) {
            // Reflection tells from the nesting which parameters, and which parts of a type, are implicit.
            self.pin_output(Item::Class(item.class()), Pin::NESTING);
        }
        for annotation in annotations {
            // Kotlin's is large and on every class, so trusted rules or the code must ask for it.
            let is_optional = self.roots.trusts_rules && cortado_kotlin::is_metadata(annotation.ty);
            if is_read && !is_optional || !self.world.universe.is_output(annotation.ty) {
                self.keep_annotation(&annotation);
            } else {
                self.attributes.deferred.push((item, annotation));
            }
        }
    }

    /// Reflection counts a type's arguments against the parameters in its class's own signature, and looks for
    /// a type variable in the declarations around it.
    fn follow_signature(&mut self, item: Item, signature: Symbol, level: Pin) {
        let pin = if level == Pin::ATTRIBUTES { level | Pin::LIVE | Pin::NESTING } else { level };
        let scope = visit_signature(signature.bytes(), |ty| self.pin_output(Item::Class(ty), pin));
        if scope != Some(Scope::Enclosing) {
            return;
        }
        let (universe, mut seen) = (self.world.universe, Vec::new());
        let mut next = Some(item.class());
        while let Some(ty) = next.filter(|ty| !seen.contains(ty)) {
            seen.push(ty);
            self.pin_output(Item::Class(ty), pin);
            next = universe.get(ty).and_then(|class| surrounding_class(class.file.as_ref()?));
        }
    }

    /// `level` is as for [`Analysis::follow_attribute`].
    fn keep_nesting(&mut self, file: &ClassFile, level: Pin) {
        let is_exact = !self.roots.trusts_rules;
        let host = file.nest_host().ok().flatten().filter(|_| is_exact);
        for around in surrounding_class(file).into_iter().chain(host) {
            self.pin_output(Item::Class(around), Pin::LIVE | Pin::NESTING);
        }
        for attribute in
            file.parsed_attributes(None, AttributeKinds::of(&[EnclosingMethod, PermittedSubclasses]))
        {
            match attribute.content {
                Content::Enclosing(_, Some(method)) if is_exact || level == Pin::ATTRIBUTES => {
                    self.pin_declared(method, Pin::LIVE | level);
                }
                Content::Classes(permitted) if is_exact => {
                    permitted
                        .into_iter()
                        .for_each(|ty| self.pin_output(Item::Class(ty), Pin::LIVE | Pin::SHAPE));
                }
                _ => {}
            }
        }
    }

    /// Reflection finds a component's field and accessor by its name, and the constructor by all their types.
    fn keep_record(&mut self, record: Item, components: Vec<RecordComponent>, level: Pin) {
        let (holder, pin) = (record.class(), Pin::KEPT | level);
        let constructor = Proto::new(components.iter().map(|it| it.ty), Type::primitive(Primitive::Void));
        let mut methods = vec![("<init>".into(), constructor)];
        for RecordComponent { name, ty, attributes } in
            components.into_iter().filter(|it| it.ty.kind != Kind::Void)
        {
            let field = FieldId { holder, name, ty };
            if self.world.universe.field(field).is_some() {
                self.pin_output(Item::Field(field), pin);
            }
            methods.push((name, Proto::new([], ty)));
            attributes.into_iter().for_each(|attribute| self.follow_attribute(record, attribute, level));
        }
        for (name, proto) in methods {
            proto
                .into_iter()
                .for_each(|proto| self.pin_declared(MethodRef::new(holder, name, proto, false), pin));
        }
    }

    fn keep_annotation(&mut self, annotation: &Annotation) {
        annotation.elements.iter().for_each(|(_, value)| self.keep_value(value));
        let Some(class) = self.world.universe.get(annotation.ty).filter(|class| class.is_output()) else {
            return;
        };
        if !self.attributes.annotation_types.insert(annotation.ty) {
            return;
        }
        // Its instances are proxies, which print its name, and its own annotations say how long it is retained.
        let name = if self.roots.trusts_rules { Pin::empty() } else { Pin::NAME };
        self.pin_output(
            Item::Class(annotation.ty),
            Pin::LIVE | Pin::SHAPE | Pin::SUBCLASSED | Pin::ATTRIBUTES | name,
        );
        for element in class.methods.iter().filter(|method| method.is_abstract()) {
            self.pin_output(Item::Method(element.reference), Pin::KEPT | Pin::ATTRIBUTES);
        }
    }

    fn keep_value(&mut self, value: &ElementValue) {
        let name = if self.roots.trusts_rules { Pin::empty() } else { Pin::NAME };
        match value {
            ElementValue::Number(..) | ElementValue::String(_) => {}
            ElementValue::Class(ty) => self.pin_output(Item::Class(ty.base()), Pin::LIVE | Pin::SHAPE | name),
            ElementValue::Enum(ty, constant) => {
                self.pin_output(Item::Class(*ty), Pin::LIVE | Pin::SHAPE);
                // In DEX the value is a reference to the constant's field.
                let (universe, field) =
                    (self.world.universe, FieldId { holder: *ty, name: *constant, ty: *ty });
                if universe.dex.is_some() && universe.field(field).is_some() {
                    self.pin_output(Item::Field(field), Pin::KEPT);
                }
                // `Enum.valueOf` finds the constant through it.
                if let Some(proto) = ty.array_of().and_then(|array| Proto::new([], array)) {
                    self.pin_declared(MethodRef::new(*ty, "values".into(), proto, false), Pin::KEPT);
                }
            }
            ElementValue::Annotation(annotation) => self.keep_annotation(annotation),
            ElementValue::Array(values) => values.iter().for_each(|value| self.keep_value(value)),
        }
    }

    /// If its class declares it.
    fn pin_declared(&mut self, method: MethodRef, pin: Pin) {
        if let Some(declared) = self.world.universe.method(method) {
            self.pin_output(Item::Method(declared.reference), pin);
        }
    }
}
