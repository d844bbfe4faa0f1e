//! String concatenation, as a chain of `StringBuilder` calls.

use std::sync::LazyLock;

use cortado_ir::{Constant, Invoke, Loadable, Value};
use cortado_model::{CallSite, Kind, MethodRef, Primitive, Symbol, Type};

use crate::builder::{Builder, method};
use crate::convert::primitive;

const BUILDER: &str = "java/lang/StringBuilder";
const STRING: &str = "java/lang/String";
/// In a recipe, these stand for the next argument and the next constant.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

pub enum Piece {
    Text(Vec<u16>),
    Value(Value, Type),
}

/// How values of one type are printed.
struct Printer {
    append: MethodRef,
    value_of: MethodRef,
    /// A guess at how much it prints.
    length: usize,
}

struct Methods {
    new_empty: MethodRef,
    new_with_capacity: MethodRef,
    new_with_text: MethodRef,
    to_string: MethodRef,
    concat: MethodRef,
    printers: [Printer; 8],
}

static METHODS: LazyLock<Methods> = LazyLock::new(|| {
    let printer = |(parameter, length): (&str, usize)| Printer {
        append: method(BUILDER, "append", &format!("({parameter})L{BUILDER};")),
        value_of: method(STRING, "valueOf", &format!("({parameter})L{STRING};")),
        length,
    };
    let (string, object) = (("Ljava/lang/String;", 16), ("Ljava/lang/Object;", 16));
    Methods {
        new_empty: method(BUILDER, "<init>", "()V"),
        new_with_capacity: method(BUILDER, "<init>", "(I)V"),
        new_with_text: method(BUILDER, "<init>", "(Ljava/lang/String;)V"),
        to_string: method(BUILDER, "toString", "()Ljava/lang/String;"),
        concat: method(STRING, "concat", "(Ljava/lang/String;)Ljava/lang/String;"),
        printers: [("Z", 5), ("C", 1), ("J", 20), ("F", 15), ("D", 24), ("I", 11), string, object]
            .map(printer),
    }
});

pub fn add_text(pieces: &mut Vec<Piece>, units: impl IntoIterator<Item = u16>) {
    match pieces.last_mut() {
        Some(Piece::Text(text)) => text.extend(units),
        _ => pieces.push(Piece::Text(units.into_iter().collect())),
    }
}

fn printer(ty: Type) -> &'static Printer {
    &METHODS.printers[match primitive(ty) {
        Some(Primitive::Boolean) => 0,
        Some(Primitive::Char) => 1,
        Some(Primitive::Long) => 2,
        Some(Primitive::Float) => 3,
        Some(Primitive::Double) => 4,
        Some(_) => 5,
        None if ty == Type::string() => 6,
        None => 7,
    }]
}

impl Builder {
    /// What a site of `StringConcatFactory` gives, in code without branches. `recipe` is the bootstrap's
    /// arguments, unless it is `makeConcat`. `None` if the factory would refuse the site.
    pub fn concatenation(
        &mut self,
        site: CallSite,
        recipe: Option<&[Loadable]>,
        operands: &[Value],
    ) -> Option<Value> {
        let mut operands =
            operands.iter().zip(site.proto.parameters()).map(|(&value, &ty)| Piece::Value(value, ty));
        let mut pieces = Vec::new();
        match recipe {
            None => pieces.extend(&mut operands),
            Some([Loadable::Constant(Constant::String(recipe)), constants @ ..]) => {
                let mut constants = constants.iter();
                for unit in recipe.utf16() {
                    match unit {
                        ARGUMENT => pieces.push(operands.next()?),
                        CONSTANT => self.add_constant(&mut pieces, *constants.next()?)?,
                        _ => add_text(&mut pieces, [unit]),
                    }
                }
                constants.next().is_none().then_some(())?;
            }
            Some(_) => return None,
        }
        (operands.next().is_none() && site.proto.result.kind == Kind::Reference)
            .then(|| self.concatenate(&pieces))
    }

    fn add_constant(&mut self, pieces: &mut Vec<Piece>, constant: Loadable) -> Option<()> {
        match constant {
            Loadable::Constant(Constant::String(text)) => add_text(pieces, text.utf16()),
            other => pieces.push(self.literal(other).map(|(value, ty)| Piece::Value(value, ty))?),
        }
        Some(())
    }

    pub(crate) fn concatenate(&mut self, pieces: &[Piece]) -> Value {
        if let Some(text) = self.favours_size.then(|| self.without_builder(pieces)).flatten() {
            return text;
        }
        let (builder, rest) = match pieces {
            [Piece::Text(text), rest @ ..] if self.favours_size => {
                let text = self.text(text);
                (self.construct(METHODS.new_with_text, &[text]), rest)
            }
            _ if self.favours_size => (self.construct(METHODS.new_empty, &[]), pieces),
            _ => {
                let length = |piece: &Piece| match piece {
                    Piece::Text(text) => text.len(),
                    Piece::Value(_, ty) => printer(*ty).length,
                };
                let capacity = self.int(pieces.iter().map(length).sum::<usize>().min(1 << 20) as i32);
                (self.construct(METHODS.new_with_capacity, &[capacity]), pieces)
            }
        };
        for piece in rest {
            let (value, ty) = match piece {
                Piece::Text(text) if text.len() == 1 => {
                    (self.int(text[0].into()), Type::primitive(Primitive::Char))
                }
                Piece::Text(text) => (self.text(text), Type::string()),
                Piece::Value(value, ty) => (*value, *ty),
            };
            self.call(Invoke::Virtual, printer(ty).append, &[builder, value]);
        }
        self.call(Invoke::Virtual, METHODS.to_string, &[builder])
    }

    /// A primitive prints as neither null nor nothing, so `concat` gives a new string (JLS 15.18.1).
    fn without_builder(&mut self, pieces: &[Piece]) -> Option<Value> {
        let is_simple = |piece: &Piece| match piece {
            Piece::Text(text) => !text.is_empty(),
            Piece::Value(_, ty) => ty.kind != Kind::Reference,
        };
        let mut print = |piece: &Piece| match piece {
            Piece::Text(text) => self.text(text),
            Piece::Value(value, ty) => self.call(Invoke::Static, printer(*ty).value_of, &[*value]),
        };
        match pieces {
            [only @ Piece::Value(_, ty)] if is_simple(only) && primitive(*ty) != Some(Primitive::Boolean) => {
                Some(print(only))
            }
            [first, second] if is_simple(first) && is_simple(second) => {
                let parts = [print(first), print(second)];
                Some(self.call(Invoke::Virtual, METHODS.concat, &parts))
            }
            _ => None,
        }
    }

    fn text(&mut self, units: &[u16]) -> Value {
        self.string(Symbol::from_utf16(units.iter().copied()))
    }
}
