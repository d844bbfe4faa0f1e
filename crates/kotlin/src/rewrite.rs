//! Makes metadata follow the removal and renaming of what it describes.
//!
//! A declaration keeps its Kotlin name, which is what reflection shows, and gets the new names of its members.

use cortado_classfile::{Annotation, ElementValue};
use cortado_model::{Symbol, Type};

use crate::declarations::{Member, signatures};
use crate::is_standard;
use crate::metadata::{Form, Metadata, nested_class, set_element, string_array, write_message};
use crate::schema::{Schema, field};
use crate::strings::{ClassName, class_named};
use crate::wire::{Message, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassFate {
    /// It is no class of the program.
    Foreign,
    Gone,
    Stays {
        renamed: Type,
        /// Whether its `InnerClasses` still say what it is a member of.
        is_nested: bool,
        has_metadata: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberFate {
    /// The class never declared it.
    Unknown,
    /// It was removed, moved, or given another descriptor.
    Gone,
    Named(Symbol),
}

/// What became of the input. Everything is asked about by the name that it had there.
pub trait Fates {
    fn class(&self, class: Type) -> ClassFate;
    fn member(&self, holder: Type, member: Member) -> MemberFate;
}

impl Metadata {
    /// `annotation` is the one that it was read from, on the class `own`. What does not change keeps its bytes.
    pub fn rewrite(&self, own: Type, annotation: &mut Annotation, fates: &dyn Fates) {
        let rewriter = Rewriter { metadata: self, own, holders: self.holders(own), fates };
        let name = |class: Type| Symbol::new(rewriter.renamed(class).name());
        if self.form == Form::Facade {
            let is_usable = |&&part: &&Type| {
                matches!(fates.class(part), ClassFate::Foreign | ClassFate::Stays { has_metadata: true, .. })
            };
            set_element(
                annotation,
                "d1",
                string_array(self.parts.iter().filter(is_usable).map(|&part| name(part))),
            );
        }
        if let Some(facade) = self.facade {
            set_element(annotation, "xs", ElementValue::String(name(facade)));
        }
        if let Some(old) = &self.message {
            let new = rewriter.root(old);
            if new != *old {
                write_message(annotation, &new);
            }
        }
    }
}

struct Rewriter<'r> {
    metadata: &'r Metadata,
    own: Type,
    holders: Vec<Type>,
    fates: &'r dyn Fates,
}

impl Rewriter<'_> {
    fn renamed(&self, class: Type) -> Type {
        match self.fates.class(class) {
            ClassFate::Stays { renamed, .. } => renamed,
            ClassFate::Foreign | ClassFate::Gone => class,
        }
    }

    /// `None` if the class is gone. One of Kotlin's own may mean something by its name alone.
    fn class_name(&self, name: ClassName) -> Option<ClassName> {
        let Some(class) = name.class() else { return Some(name) };
        match self.fates.class(class) {
            ClassFate::Gone if !is_standard(class) => None,
            ClassFate::Stays { renamed, .. } if renamed != class || !is_standard(class) => {
                Some(ClassName { text: Symbol::new(&self.spell(name.text.bytes(), class)), ..name })
            }
            _ => Some(name),
        }
    }

    /// Kotlin finds a member class through the one around it, and any other by its whole name.
    fn spell(&self, text: &[u8], class: Type) -> Vec<u8> {
        let mut segments = Vec::new();
        let (mut text, mut class) = (text, class);
        while let Some(end) = text.iter().rposition(|&byte| byte == b'.')
            && let Some(outer) = class_named(&text[..end])
            && let Some(simple_name) = self.simple_name(outer, class)
        {
            segments.push(simple_name);
            (text, class) = (&text[..end], outer);
        }
        segments.push(self.renamed(class).name());
        segments.reverse();
        segments.join(&b'.')
    }

    /// `None` if it is a member of `outer` no more.
    fn simple_name(&self, outer: Type, class: Type) -> Option<&'static [u8]> {
        let renamed = match self.fates.class(class) {
            ClassFate::Foreign => class,
            ClassFate::Stays { renamed, is_nested: true, .. } => renamed,
            ClassFate::Stays { .. } | ClassFate::Gone => return None,
        };
        renamed.name().strip_prefix(self.renamed(outer).name())?.strip_prefix(b"$")
    }

    fn nested_name(&self, name: Symbol) -> Option<Symbol> {
        self.simple_name(self.own, nested_class(self.own, name)?).map(Symbol::new)
    }

    fn fate(&self, member: Member) -> MemberFate {
        let mut fates = self.holders.iter().map(|&holder| self.fates.member(holder, member));
        fates.find(|&fate| fate != MemberFate::Unknown).unwrap_or(MemberFate::Unknown)
    }

    /// Whether a static field that is found by this name still is.
    fn has_field(&self, name: Symbol, ty: Type) -> bool {
        self.fates.member(self.own, Member::Field(name, ty)) == MemberFate::Named(name)
    }

    fn root(&self, old: &Message) -> Message {
        let mut new = Message::new(old.schema);
        let table = old.messages(field::TYPE_TABLE).next();
        for (number, value) in &old.fields {
            let rewritten = match (self.metadata.declaration_in(*number, value), old.schema) {
                (Some(declaration), _) => self.declaration(declaration, table).map(Value::Message),
                (None, Schema::Class) => self.class_field(*number, value),
                (None, _) => self.value(value),
            };
            new.fields.extend(rewritten.map(|value| (*number, value)));
        }
        // The serialization plugin lists the properties by name.
        let names: Vec<Symbol> = new
            .fields
            .iter()
            .filter_map(|(number, value)| {
                self.metadata.declaration_in(*number, value)?.texts(field::NAME).next()
            })
            .collect();
        new.fields.retain(|field| !matches!(field, (field::CLASS_PROPERTY_ORDER, Value::Text(name)) if !names.contains(name)));
        new
    }

    fn class_field(&self, number: u32, value: &Value) -> Option<Value> {
        match (number, value) {
            // An object that was copied from an inline function has the name of its original, which may be gone.
            (field::CLASS_NAME, _) => self.value(value).or_else(|| Some(value.clone())),
            (field::CLASS_NESTED, &Value::Text(name)) => self.nested_name(name).map(Value::Text),
            (field::CLASS_COMPANION, &Value::Text(name)) => {
                let is_found = self.nested_name(name) == Some(name)
                    && self.has_field(name, nested_class(self.own, name)?);
                is_found.then_some(Value::Text(name))
            }
            (field::CLASS_ENTRY, Value::Message(entry)) => self
                .value(value)
                .filter(|_| entry.texts(field::ENTRY_NAME).all(|name| self.has_field(name, self.own))),
            _ => self.value(value),
        }
    }

    /// `None` if nothing is left of it.
    fn declaration(&self, old: &Message, table: Option<&Message>) -> Option<Message> {
        let mut new = self.message(old)?;
        let members = signatures(old, table);
        let fates: Vec<MemberFate> = members.iter().map(|&(_, member)| self.fate(member)).collect();
        let is_underlying = old.schema == Schema::Property
            && old.texts(field::NAME).next() == self.metadata.underlying_property();
        if !fates.is_empty() && fates.iter().all(|&fate| fate == MemberFate::Gone) && !is_underlying {
            return None;
        }
        let rename = |class: Type| self.renamed(class);
        let has_same_types = new == *old;
        for ((slot, member), fate) in members.into_iter().zip(fates) {
            let name = if let MemberFate::Named(name) = fate { name } else { member.name() };
            let renamed = match member {
                Member::Field(_, ty) => Member::Field(name, ty.map_base(&rename)),
                Member::Method(_, proto) => Member::Method(name, proto.map_bases(&rename)),
            };
            if renamed == member && fate != MemberFate::Gone && has_same_types {
                continue;
            }
            let signature = match slot {
                None => new.message_mut(field::SIGNATURE, Schema::Signature),
                Some(slot) if fate == MemberFate::Gone => {
                    new.message_mut(field::SIGNATURE, Schema::PropertySignature).remove(slot);
                    continue;
                }
                Some(slot) => new
                    .message_mut(field::SIGNATURE, Schema::PropertySignature)
                    .message_mut(slot, Schema::Signature),
            };
            signature.set(field::SIGNATURE_NAME, Value::Text(name));
            signature.set(field::SIGNATURE_DESCRIPTOR, Value::Text(renamed.descriptor()));
        }
        Some(new)
    }

    fn value(&self, value: &Value) -> Option<Value> {
        match value {
            Value::Class(name) => self.class_name(*name).map(Value::Class),
            Value::Message(message) => self.message(message).map(Value::Message),
            other => Some(other.clone()),
        }
    }

    /// `None` for an annotation, or a part of one, that names a class that is gone.
    fn message(&self, old: &Message) -> Option<Message> {
        let is_annotation =
            matches!(old.schema, Schema::Annotation | Schema::AnnotationArgument | Schema::AnnotationValue);
        let mut new = Message::new(old.schema);
        for (number, value) in &old.fields {
            match self.value(value) {
                Some(value) => new.fields.push((*number, value)),
                None if is_annotation => return None,
                None => {}
            }
        }
        // No object is of a class that is gone, so any type will do.
        if old.schema == Schema::Type
            && new.all(field::TYPE_CLASS).count() < old.all(field::TYPE_CLASS).count()
        {
            field::TYPE_PARTS.into_iter().for_each(|number| new.remove(number));
            new.set(
                field::TYPE_CLASS,
                Value::Class(ClassName { text: "kotlin/Any".into(), is_local: false }),
            );
        }
        Some(new)
    }
}
