//! The string table of one class's metadata: the strings of `d2`, and a record for each that says how to read it.

use cortado_model::{Symbol, Type};
use hashbrown::HashMap;

use crate::schema::Schema;
use crate::wire::{Message, Value};

const RECORD: u32 = 1;
const LOCAL_NAME: u32 = 5;

const RANGE: u32 = 1;
const PREDEFINED_INDEX: u32 = 2;
const OPERATION: u32 = 3;
const SUBSTRING: u32 = 4;
const REPLACEMENT: u32 = 5;
const STRING: u32 = 6;

const FROM_INTERNAL_NAME: u64 = 1;
const FROM_DESCRIPTOR: u64 = 2;

/// Under `kotlin/`, in the order of their indices.
const PREDEFINED: &str = "Any Nothing Unit Throwable Number Byte Double Float Int Long Short Boolean Char \
    CharSequence String Comparable Enum Array ByteArray DoubleArray FloatArray IntArray LongArray ShortArray \
    BooleanArray CharArray Cloneable Annotation collections/Iterable collections/MutableIterable \
    collections/Collection collections/MutableCollection collections/List collections/MutableList collections/Set \
    collections/MutableSet collections/Map collections/MutableMap collections/Map.Entry \
    collections/MutableMap.MutableEntry collections/Iterator collections/MutableIterator collections/ListIterator \
    collections/MutableListIterator";

/// A class as Kotlin names it: `a/b/Outer.Inner`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ClassName {
    pub text: Symbol,
    pub is_local: bool,
}

impl ClassName {
    /// The JVM's class of this name. A built-in one has none.
    pub fn class(self) -> Option<Type> {
        class_named(self.text.bytes())
    }
}

pub(crate) fn class_named(text: &[u8]) -> Option<Type> {
    Type::named(&replaced(text, b'.', b'$')).filter(|ty| ty.element().is_none())
}

pub(crate) fn replaced<T: Copy + PartialEq>(text: &[T], from: T, to: T) -> Vec<T> {
    text.iter().map(|&unit| if unit == from { to } else { unit }).collect()
}

#[derive(Default)]
pub(crate) struct StringReader {
    strings: Vec<ClassName>,
}

impl StringReader {
    pub fn new(records: &[u8], strings: &[Symbol]) -> Option<Self> {
        let table = Message::read(Schema::StringTable, records, &Self::default())?;
        let repeat = |record| {
            std::iter::repeat_n(record, Message::numbers(record, RANGE).next().unwrap_or(1) as usize)
        };
        let read = |(record, &text)| Some(ClassName { text: apply(record, text)?, is_local: false });
        let mut strings: Vec<_> =
            table.messages(RECORD).flat_map(repeat).zip(strings).map(read).collect::<Option<_>>()?;
        for index in table.numbers(LOCAL_NAME) {
            strings.get_mut(index as usize)?.is_local = true;
        }
        Some(Self { strings })
    }

    pub fn class_name(&self, index: u64) -> Option<ClassName> {
        self.strings.get(usize::try_from(index).ok()?).copied()
    }

    pub fn text(&self, index: u64) -> Option<Symbol> {
        Some(self.class_name(index)?.text)
    }
}

fn apply(record: &Message, mut text: Symbol) -> Option<Symbol> {
    if let Some(own) = record.byte_strings(STRING).next() {
        text = str::from_utf8(own).ok()?.into();
    } else if let Some(index) = record.numbers(PREDEFINED_INDEX).next() {
        text = Symbol::new(&[b"kotlin/", PREDEFINED.split(' ').nth(index as usize)?.as_bytes()].concat());
    }
    let pair = |field| record.numbers(field).next().zip(record.numbers(field).nth(1));
    if let Some((start, end)) = pair(SUBSTRING) {
        let units: Vec<u16> = text.utf16().collect();
        text = Symbol::from_utf16(units.get(start as usize..end as usize).unwrap_or(&units).iter().copied());
    }
    if let Some((from, to)) = pair(REPLACEMENT) {
        text = Symbol::from_utf16(replaced(&text.utf16().collect::<Vec<_>>(), from as u16, to as u16));
    }
    Some(match (record.numbers(OPERATION).next(), text.bytes()) {
        (Some(FROM_DESCRIPTOR), [b'L', name @ .., b';']) | (Some(FROM_INTERNAL_NAME), name) => {
            Symbol::new(&replaced(name, b'$', b'.'))
        }
        (None | Some(0), _) => text,
        _ => return None,
    })
}

/// How a string is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Spelling {
    Plain,
    Local,
    /// Tools that relocate packages find a class in this form only.
    Descriptor,
    Predefined(u64),
}

#[derive(Default)]
pub(crate) struct StringWriter {
    indices: HashMap<(Symbol, Spelling), u64>,
    strings: Vec<(Symbol, Spelling)>,
}

impl StringWriter {
    fn add(&mut self, text: Symbol, spelling: Spelling) -> u64 {
        *self.indices.entry((text, spelling)).or_insert_with(|| {
            self.strings.push((text, spelling));
            self.strings.len() as u64 - 1
        })
    }

    pub fn text(&mut self, text: Symbol) -> u64 {
        self.add(text, Spelling::Plain)
    }

    pub fn class_name(&mut self, ClassName { text, is_local }: ClassName) -> u64 {
        let standard = text.bytes().strip_prefix(b"kotlin/");
        match standard.and_then(|name| PREDEFINED.split(' ').position(|known| known.as_bytes() == name)) {
            _ if is_local => self.add(text, Spelling::Local),
            Some(index) => self.add("".into(), Spelling::Predefined(index as u64)),
            None if text.bytes().contains(&b'$') => self.text(text),
            None => {
                let descriptor = [b"L", &replaced(text.bytes(), b'.', b'$')[..], b";"].concat();
                self.add(Symbol::new(&descriptor), Spelling::Descriptor)
            }
        }
    }

    /// The records, and `d2`.
    pub fn finish(self) -> (Vec<u8>, Vec<Symbol>) {
        let mut table = Message::new(Schema::StringTable);
        for run in self.strings.chunk_by(|one, next| one.1 == next.1) {
            let range = (run.len() > 1).then_some((RANGE, run.len() as u64));
            let reading = match run[0].1 {
                Spelling::Plain | Spelling::Local => None,
                Spelling::Descriptor => Some((OPERATION, FROM_DESCRIPTOR)),
                Spelling::Predefined(index) => Some((PREDEFINED_INDEX, index)),
            };
            let fields =
                range.into_iter().chain(reading).map(|(field, number)| (field, Value::Number(number)));
            table.fields.push((
                RECORD,
                Value::Message(Message { schema: Schema::StringRecord, fields: fields.collect() }),
            ));
        }
        let locals = self.strings.iter().zip(0..).filter(|(string, _)| string.1 == Spelling::Local);
        table.fields.extend(locals.map(|(_, index)| (LOCAL_NAME, Value::Number(index))));
        (table.write(&mut Self::default()), self.strings.into_iter().map(|(text, _)| text).collect())
    }
}
