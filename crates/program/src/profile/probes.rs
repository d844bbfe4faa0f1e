//! The code that counts. A record is a static field that spells the record's first words in its name, so
//! only code that is compiled gets any, and all inlined copies of a branch share one.

use cortado_abi::profile::{CONTEXT_DEPTH, Receivers, RecordKind};
use cortado_ir::low::{Base, Index, Location, Low, Order, Scalar};
use cortado_ir::{Binary, Block, Body, Op, Value};
use cortado_model::{Access, Declaration, FieldRef, Kind, Primitive, Symbol, Type};

use super::Origin;
use crate::Editor;

/// No field's name has a semicolon.
const PREFIX: &[u8] = b"probe;";

fn record_address(editor: &mut Editor, word: Kind, kind: RecordKind, keys: &[u64], counts: usize) -> Value {
    let head = kind as u64 | ((keys.len() + counts) as u64) << 32;
    let words: String = [head].iter().chain(keys).map(|word| format!("{word:016x}")).collect();
    let (owner, name) = (Type::object(), Symbol::new(&[PREFIX, words.as_bytes()].concat()));
    let declaration = Declaration { holder: owner, access: Access::STATIC };
    let field = FieldRef::new(owner, name, Type::primitive(Primitive::Long), Some(declaration));
    editor.emit(Op::Low(Low::StaticAddress(field)), word, &[])
}

/// If the field is a record: its words, and the place of its first count, which is what the field's address is.
pub fn probe_record(field: FieldRef) -> Option<(Vec<u64>, usize)> {
    let word = |digits: &[u8]| u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    let mut words: Vec<u64> =
        field.name.bytes().strip_prefix(PREFIX)?.chunks(16).map(word).collect::<Option<_>>()?;
    let first_count = words.len();
    words.resize(1 + (words.first()? >> 32) as usize, 0);
    Some((words, first_count))
}

/// Adds one to a count at the start of a block.
fn count(body: &mut Body, block: Block, word: Kind, kind: RecordKind, key: u64, [index, counts]: [usize; 2]) {
    let rest = std::mem::take(&mut body[block].instructions);
    let mut editor = Editor::at_end(body, block);
    let (address, one) = (record_address(&mut editor, word, kind, &[key], counts), editor.long(1));
    let (scalar, offset) = (Scalar::Long, (index * size_of::<u64>()) as i32);
    let at = Location { base: Base::Address, index: Index::None, scalar, order: Order::Plain, offset };
    let old = editor.emit(Op::Low(Low::Load(at)), Kind::Long, &[address]);
    let new = editor.binary(Binary::Add, old, one);
    editor.emit(Op::Low(Low::Store(at)), Kind::Void, &[address, new]);
    body[block].instructions.extend(rest);
}

/// Counts the method's calls too. `word` is the kind of an address.
pub(crate) fn count_branches(body: &mut Body, origin: Origin, word: Kind) {
    for (block, key) in origin.branches(body) {
        let edges = body[block].edges.len();
        for index in 0..edges {
            let middle = body.split_edge(block, index);
            count(body, middle, word, RecordKind::Branch, key, [index, edges]);
        }
    }
    count(body, Block::ENTRY, word, RecordKind::Entry, origin.key, [0, 1]);
}

pub(crate) fn count_receiver(
    editor: &mut Editor,
    word: Kind,
    contexts: [u64; CONTEXT_DEPTH],
    receiver: Value,
) {
    let counts = size_of::<Receivers>() / size_of::<u64>();
    let address = record_address(editor, word, RecordKind::Receivers, &contexts, counts);
    let count = Low::CallRuntime(cortado_abi::symbol::COUNT_RECEIVER.into());
    editor.emit(Op::Low(count), Kind::Void, &[address, receiver]);
}
