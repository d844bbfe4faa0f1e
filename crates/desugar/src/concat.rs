//! String concatenation, as a chain of `StringBuilder` calls.

use cortado_ir::{Constant, Invoke, Loadable, Value};
use cortado_model::{CallSite, Kind, Primitive, Symbol, Type};

use crate::SyntheticClass;
use crate::builder::{Builder, PUBLIC_STATIC, method};
use crate::convert::primitive;

const BUILDER: &str = "java/lang/StringBuilder";
/// In a recipe, these stand for the next argument and the next constant.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

pub enum Piece {
    Text(Vec<u16>),
    Value(Value, Type),
}

pub fn of_arguments(site: CallSite) -> Option<SyntheticClass> {
    class(site, site.proto.parameters.iter().map(|_| ARGUMENT), &[])
}

pub fn with_recipe(site: CallSite, arguments: &[Loadable]) -> Option<SyntheticClass> {
    let [Loadable::Constant(Constant::String(recipe)), constants @ ..] = arguments else { return None };
    class(site, recipe.utf16(), constants)
}

fn class(
    site: CallSite,
    recipe: impl Iterator<Item = u16>,
    constants: &[Loadable],
) -> Option<SyntheticClass> {
    let class = SyntheticClass::for_site(site, "Concat");
    let (mut code, arguments) = class.begin("concat".into(), site.proto, PUBLIC_STATIC);
    let (mut arguments, mut constants) =
        (arguments.into_iter().zip(site.proto.parameters()), constants.iter());
    let mut pieces = Vec::new();
    for unit in recipe {
        match unit {
            ARGUMENT => pieces.push(arguments.next().map(|(value, &ty)| Piece::Value(value, ty))?),
            CONSTANT => match *constants.next()? {
                Loadable::Constant(Constant::String(text)) => add_text(&mut pieces, text.utf16()),
                other => pieces.push(code.literal(other).map(|(value, ty)| Piece::Value(value, ty))?),
            },
            _ => add_text(&mut pieces, [unit]),
        }
    }
    if arguments.next().is_some() || constants.next().is_some() || site.proto.result.kind != Kind::Reference {
        return None;
    }
    let text = code.concatenate(&pieces);
    code.give(text);
    Some(class.with(code))
}

pub fn add_text(pieces: &mut Vec<Piece>, units: impl IntoIterator<Item = u16>) {
    match pieces.last_mut() {
        Some(Piece::Text(text)) => text.extend(units),
        _ => pieces.push(Piece::Text(units.into_iter().collect())),
    }
}

/// The parameter of the `append` that prints the type, and a guess at how much it prints.
fn appender(ty: Type) -> (&'static str, usize) {
    match primitive(ty) {
        Some(Primitive::Boolean) => ("Z", 5),
        Some(Primitive::Char) => ("C", 1),
        Some(Primitive::Long) => ("J", 20),
        Some(Primitive::Float) => ("F", 15),
        Some(Primitive::Double) => ("D", 24),
        Some(_) => ("I", 11),
        None if ty == Type::string() => ("Ljava/lang/String;", 16),
        None => ("Ljava/lang/Object;", 16),
    }
}

impl Builder {
    pub fn concatenate(&mut self, pieces: &[Piece]) -> Value {
        let length = |piece: &Piece| match piece {
            Piece::Text(text) => text.len(),
            Piece::Value(_, ty) => appender(*ty).1,
        };
        let capacity = self.int(pieces.iter().map(length).sum::<usize>().min(1 << 20) as i32);
        let builder = self.construct(method(BUILDER, "<init>", "(I)V"), &[capacity]);
        for piece in pieces {
            let (value, ty) = match piece {
                Piece::Text(text) if text.len() == 1 => {
                    (self.int(text[0].into()), Type::primitive(Primitive::Char))
                }
                Piece::Text(text) => (self.string(Symbol::from_utf16(text.iter().copied())), Type::string()),
                Piece::Value(value, ty) => (*value, *ty),
            };
            let append = method(BUILDER, "append", &format!("({})L{BUILDER};", appender(ty).0));
            self.call(Invoke::Virtual, append, &[builder, value]);
        }
        self.call_virtual(BUILDER, "toString", "()Ljava/lang/String;", &[builder])
    }
}
