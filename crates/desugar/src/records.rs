//! The `equals`, `hashCode` and `toString` that `ObjectMethods` gives a record.

use cortado_ir::{Binary, Condition, Constant, Invoke, Loadable, NanBias, Op, Value};
use cortado_model::{CallSite, FieldRef, Kind, MethodRef, Primitive, Referent, Symbol, Type};

use crate::builder::{Builder, proto};
use crate::concat::{Piece, add_text};
use crate::convert::{primitive, wrapper};

const REF_GET_FIELD: u8 = 1;

impl Builder {
    /// Writes a whole method, which returns what the site gives for the `values`.
    pub fn record_method(&mut self, site: CallSite, arguments: &[Loadable], values: &[Value]) -> Option<()> {
        let [Loadable::Class(record), Loadable::Constant(Constant::String(names)), getters @ ..] = arguments
        else {
            return None;
        };
        let field = |getter: &Loadable| match getter {
            Loadable::MethodHandle(handle) => match handle.referent {
                Referent::Field(field) if handle.reference_kind == REF_GET_FIELD => Some(field),
                _ => None,
            },
            _ => None,
        };
        let fields: Vec<FieldRef> = getters.iter().map(field).collect::<Option<_>>()?;
        match (site.name.bytes(), site.proto.parameters(), site.proto.result.kind) {
            (b"equals", [this, other], Kind::Int) if this == record && *other == Type::object() => {
                equals(self, *record, &fields, values[0], values[1]);
            }
            (b"hashCode", [this], Kind::Int) if this == record => hash_code(self, &fields, values[0]),
            (b"toString", [this], Kind::Reference) if this == record => {
                to_string(self, *record, *names, &fields, values[0])?;
            }
            _ => return None,
        }
        Some(())
    }
}

/// Calls a static method of the wrapper that takes values of the primitive and gives an int.
fn ask_wrapper(code: &mut Builder, primitive: Primitive, name: &str, values: &[Value]) -> Value {
    let proto = proto(&vec![Type::primitive(primitive); values.len()], Type::primitive(Primitive::Int));
    code.call(Invoke::Static, MethodRef::new(wrapper(primitive), name.into(), proto, false), values)
}

fn equals(code: &mut Builder, record: Type, fields: &[FieldRef], this: Value, other: Value) {
    code.when(Condition::Eq, this, other, |code| code.give_int(1));
    let (differs, zero) = (code.body.add_block(), code.int(0));
    let is_record = code.instance_of(other, record);
    code.leave_unless(is_record, differs);
    let other = code.cast(other, Type::object(), record);
    // The order is unspecified. JDK 17 starts from the last component.
    for &field in fields.iter().rev() {
        let pair = [this, other].map(|object| code.get(field, object));
        let (condition, lhs, rhs) = match primitive(field.ty) {
            None => {
                let descriptor = "(Ljava/lang/Object;Ljava/lang/Object;)Z";
                (Condition::Eq, code.call_static("java/util/Objects", "equals", descriptor, &pair), zero)
            }
            Some(real @ (Primitive::Float | Primitive::Double)) => {
                (Condition::Ne, ask_wrapper(code, real, "compare", &pair), zero)
            }
            Some(Primitive::Long) => {
                (Condition::Ne, code.emit(Op::Compare(NanBias::Less), Kind::Int, &pair), zero)
            }
            Some(_) => (Condition::Ne, pair[0], pair[1]),
        };
        code.leave_if(condition, lhs, rhs, differs);
    }
    code.give_int(1);
    code.block = differs;
    code.give_int(0);
}

fn hash_code(code: &mut Builder, fields: &[FieldRef], this: Value) {
    let (mut hash, factor) = (code.int(0), code.int(31));
    for &field in fields {
        let value = code.get(field, this);
        let part = match primitive(field.ty) {
            None => code.call_static("java/util/Objects", "hashCode", "(Ljava/lang/Object;)I", &[value]),
            Some(Primitive::Byte | Primitive::Short | Primitive::Char | Primitive::Int) => value,
            Some(other) => ask_wrapper(code, other, "hashCode", &[value]),
        };
        let scaled = code.binary(Binary::Mul, hash, factor);
        hash = code.binary(Binary::Add, scaled, part);
    }
    code.give(hash);
}

fn to_string(
    code: &mut Builder,
    record: Type,
    names: Symbol,
    fields: &[FieldRef],
    this: Value,
) -> Option<()> {
    let names: Vec<u16> = names.utf16().collect();
    let mut names = names.split(|&unit| unit == u16::from(b';'));
    // A simple name may contain `$`, so the binary name does not give it.
    let class = code.class(record);
    let name = code.call_virtual("java/lang/Class", "getSimpleName", "()Ljava/lang/String;", &[class]);
    let mut pieces = vec![Piece::Value(name, Type::string())];
    add_text(&mut pieces, "[".encode_utf16());
    for (index, &field) in fields.iter().enumerate() {
        let separator = if index == 0 { "" } else { ", " };
        add_text(&mut pieces, separator.encode_utf16().chain(names.next()?.iter().copied()));
        add_text(&mut pieces, "=".encode_utf16());
        pieces.push(Piece::Value(code.get(field, this), field.ty));
    }
    add_text(&mut pieces, "]".encode_utf16());
    let text = code.concatenate(&pieces);
    code.give(text);
    Some(())
}
