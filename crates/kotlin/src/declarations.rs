//! Kotlin's constructors, functions and properties, and the members that the JVM has for each.
//!
//! Metadata leaves out a member's name where that is the declaration's own, and its descriptor where that follows
//! from the declared types by a fixed table.

use cortado_model::{FieldId, MethodRef, Proto, Symbol, Type};

use crate::metadata::{Form, Metadata, nested_class};
use crate::schema::{Schema, field};
use crate::strings::replaced;
use crate::wire::{Message, Value};

/// Of the properties that are local to a function. They have no members, and are found by index.
const LOCAL_PROPERTY: u32 = 102;
const DEFAULT_FLAGS: u64 = 6;
const INLINE_FUNCTION: u64 = 1 << 10;
const INLINE_ACCESSOR: u64 = 1 << 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Member {
    Field(Symbol, Type),
    Method(Symbol, Proto),
}

impl Member {
    pub fn name(self) -> Symbol {
        let (Self::Field(name, _) | Self::Method(name, _)) = self;
        name
    }

    pub fn types(self) -> Vec<Type> {
        match self {
            Self::Field(_, ty) => vec![ty],
            Self::Method(_, proto) => proto.types().collect(),
        }
    }

    pub(crate) fn descriptor(self) -> Symbol {
        match self {
            Self::Field(_, ty) => Symbol::new(&ty.descriptor()),
            Self::Method(_, proto) => Symbol::new(&proto.descriptor),
        }
    }
}

impl From<FieldId> for Member {
    fn from(field: FieldId) -> Self {
        Self::Field(field.name, field.ty)
    }
}

impl From<MethodRef> for Member {
    fn from(method: MethodRef) -> Self {
        Self::Method(method.name, method.proto)
    }
}

pub struct Declaration {
    /// As in the source, or `<init>`.
    pub name: Symbol,
    pub members: Vec<Member>,
    /// Those in its Kotlin types, which say more than descriptors do.
    pub classes: Vec<Type>,
    /// Whether the compiler may copy its code into other modules.
    pub is_inline: bool,
}

impl Metadata {
    pub(crate) fn declaration_in<'m>(&self, number: u32, value: &'m Value) -> Option<&'m Message> {
        let Value::Message(message) = value else { return None };
        let is_member = matches!(message.schema, Schema::Constructor | Schema::Function | Schema::Property);
        (is_member && number != LOCAL_PROPERTY).then_some(message)
    }

    pub fn declarations(&self) -> Vec<Declaration> {
        let Some(root) = &self.message else { return Vec::new() };
        let table = root.messages(field::TYPE_TABLE).next();
        let describe = |message: &Message| {
            let mut classes = Vec::new();
            message.visit_classes(&mut |name| classes.extend(name.class()));
            let members = signatures(message, table).into_iter().map(|(_, member)| member).collect();
            Declaration { name: name_of(message), members, classes, is_inline: is_inline(message) }
        };
        root.fields
            .iter()
            .filter_map(|(number, value)| self.declaration_in(*number, value))
            .map(describe)
            .collect()
    }

    /// The classes that may declare the members of `own`'s declarations, in the order of the search.
    pub fn holders(&self, own: Type) -> Vec<Type> {
        let name = own.name();
        let other = if self.is_companion() {
            name.iter().rposition(|&byte| byte == b'$').and_then(|end| Type::named(&name[..end]))
        } else {
            nested_class(own, "DefaultImpls".into()).filter(|_| self.form == Form::Class)
        };
        self.facade.into_iter().chain([own]).chain(other).collect()
    }
}

fn name_of(declaration: &Message) -> Symbol {
    declaration.texts(field::NAME).next().unwrap_or_else(|| "<init>".into())
}

fn is_inline(declaration: &Message) -> bool {
    let flags = |number| declaration.numbers(number).next().unwrap_or(DEFAULT_FLAGS);
    let is_private = |flags: u64| matches!(flags >> 1 & 7, 1 | 4);
    match declaration.schema {
        Schema::Function => {
            flags(field::FUNCTION_FLAGS) & INLINE_FUNCTION != 0 && !is_private(flags(field::FUNCTION_FLAGS))
        }
        Schema::Property => {
            field::PROPERTY_ACCESSOR_FLAGS.iter().any(|&number| flags(number) & INLINE_ACCESSOR != 0)
                && !is_private(flags(field::PROPERTY_FLAGS))
        }
        _ => false,
    }
}

/// The members of a declaration. A property's each come with the number of their field in its signature.
pub(crate) fn signatures(declaration: &Message, table: Option<&Message>) -> Vec<(Option<u32>, Member)> {
    let table = declaration.messages(field::TYPE_TABLE).next().or(table);
    let written = declaration.messages(field::SIGNATURE).next();
    let name = |written: Option<&Message>| {
        written.and_then(|it| it.texts(field::SIGNATURE_NAME).next()).unwrap_or_else(|| name_of(declaration))
    };
    let descriptor =
        |written: Option<&Message>| Some(written?.texts(field::SIGNATURE_DESCRIPTOR).next()?.bytes());
    if declaration.schema != Schema::Property {
        let proto = descriptor(written).map_or_else(|| implied_proto(declaration, table), Proto::parse);
        return proto.map(|proto| (None, Member::Method(name(written), proto))).into_iter().collect();
    }
    let member = |(number, value): &(u32, Value)| {
        let Value::Message(written) = value else { return None };
        let (name, descriptor) = (name(Some(written)), descriptor(Some(written)));
        let implied = || implied_type(type_in(declaration, field::PROPERTY_TYPE, table)?);
        Some((
            Some(*number),
            match *number {
                field::PROPERTY_SIGNATURE_FIELD => {
                    Member::Field(name, descriptor.map_or_else(implied, Type::parse)?)
                }
                _ => Member::Method(name, Proto::parse(descriptor?)?),
            },
        ))
    };
    written.iter().flat_map(|written| &written.fields).filter_map(member).collect()
}

/// A type is in the first field, or in the row of the table that the second gives.
fn type_in<'m>(
    message: &'m Message,
    [own, row]: [u32; 2],
    table: Option<&'m Message>,
) -> Option<&'m Message> {
    let listed = || table?.messages(field::TYPE_TABLE_ROW).nth(message.numbers(row).next()? as usize);
    message.messages(own).next().or_else(listed)
}

fn implied_proto(declaration: &Message, table: Option<&Message>) -> Option<Proto> {
    let (receiver, parameter, result) = match declaration.schema {
        Schema::Constructor => (None, field::CONSTRUCTOR_PARAMETER, Type::parse(b"V")?),
        _ => {
            let result = implied_type(type_in(declaration, field::RETURN_TYPE, table)?)?;
            (type_in(declaration, field::FUNCTION_RECEIVER, table), field::FUNCTION_PARAMETER, result)
        }
    };
    let parameters = declaration.messages(parameter).map(|it| type_in(it, field::PARAMETER_TYPE, table));
    let types = receiver.map(Some).into_iter().chain(parameters).map(|ty| implied_type(ty?));
    Proto::new(types.collect::<Option<Vec<_>>>()?, result)
}

fn implied_type(ty: &Message) -> Option<Type> {
    let name = ty.class_names(field::TYPE_CLASS).next()?;
    let built_in =
        name.text.bytes().strip_prefix(b"kotlin/").and_then(|rest| built_in(str::from_utf8(rest).ok()?));
    built_in
        .map_or_else(|| name.class(), |descriptor| Type::parse(&replaced(descriptor.as_bytes(), b'.', b'$')))
}

/// The descriptor of a class under `kotlin/` that the JVM knows by another name. Compilers agree on this table.
fn built_in(name: &str) -> Option<String> {
    const PRIMITIVES: [(&str, char); 8] = [
        ("Boolean", 'Z'),
        ("Char", 'C'),
        ("Byte", 'B'),
        ("Short", 'S'),
        ("Int", 'I'),
        ("Float", 'F'),
        ("Long", 'J'),
        ("Double", 'D'),
    ];
    let primitive = |name: &str| PRIMITIVES.iter().find(|it| it.0 == name).map(|it| it.1);
    let has_arity = |prefix: &str| {
        name.strip_prefix(prefix).is_some_and(|rest| rest.parse().is_ok_and(|arity: u8| arity <= 22))
    };
    let companion = name.strip_suffix(".Companion");
    if let Some(letter) = primitive(name) {
        return Some(letter.into());
    } else if let Some(letter) = name.strip_suffix("Array").and_then(primitive) {
        return Some(format!("[{letter}"));
    } else if let Some(outer) =
        companion.filter(|&it| matches!(it, "String" | "Enum") || primitive(it).is_some_and(|it| it != 'Z'))
    {
        return Some(format!("Lkotlin/jvm/internal/{outer}CompanionObject;"));
    }
    Some(match name {
        "Unit" => "V".into(),
        "Any" => "Ljava/lang/Object;".into(),
        "Nothing" => "Ljava/lang/Void;".into(),
        "Annotation" => "Ljava/lang/annotation/Annotation;".into(),
        "String" | "CharSequence" | "Throwable" | "Cloneable" | "Number" | "Comparable" | "Enum" => {
            format!("Ljava/lang/{name};")
        }
        _ if has_arity("Function") => format!("Lkotlin/jvm/functions/{name};"),
        _ if has_arity("reflect/KFunction") => "Lkotlin/reflect/KFunction;".into(),
        _ => match &*name.strip_prefix("collections/")?.replace("Mutable", "") {
            "Iterable" => "Ljava/lang/Iterable;".into(),
            plain @ ("Iterator" | "Collection" | "List" | "Set" | "Map" | "ListIterator" | "Map.Entry") => {
                format!("Ljava/util/{plain};")
            }
            _ => return None,
        },
    })
}
