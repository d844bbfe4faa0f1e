//! The methods through which reflection calls compiled code: one for each list of argument kinds.

use cortado_ir::low::Low;
use cortado_ir::{Body, Conversion, Element, Op, Value};
use cortado_model::{Access, Kind, MethodRef, Proto, Symbol, Type};
use cortado_program::Editor;

const PREFIX: &[u8] = b"thunk:";
const KINDS: [Kind; 6] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference, Kind::Void];
const LETTERS: &[u8; 6] = b"IJFDLV";

/// Its name spells the kinds of the arguments and then of the result.
pub(crate) fn thunk_for(method: MethodRef, is_static: bool) -> MethodRef {
    let receiver = (!is_static).then_some(Kind::Reference);
    let kinds = receiver
        .into_iter()
        .chain(method.proto.parameters.iter().chain([&method.proto.result]).map(|ty| ty.kind));
    let name: Vec<u8> = PREFIX.iter().copied().chain(kinds.map(|kind| LETTERS[kind as usize])).collect();
    let proto = Proto::parse(b"(I[J[Ljava/lang/Object;)V").expect("a valid descriptor");
    MethodRef::new(Type::known("jdk/internal/cortado/Intrinsics"), Symbol::new(&name), proto, false)
}

pub(crate) fn thunk_body(thunk: MethodRef) -> Option<Body> {
    let kind_of = |letter: &u8| LETTERS.iter().position(|other| other == letter).map(|index| KINDS[index]);
    let mut kinds =
        thunk.name.bytes().strip_prefix(PREFIX)?.iter().map(kind_of).collect::<Option<Vec<Kind>>>()?;
    let result_kind = kinds.pop()?;
    let mut body = Body::new(thunk, Access::STATIC);
    let entry = body.add_block();
    let [code, primitives, references] = [0, 1, 2].map(|index| {
        let ty = thunk.proto.parameters[index];
        body.add_param(entry, ty.kind, Some(ty).filter(|ty| ty.kind == Kind::Reference))
    });
    let editor = &mut Editor::at_end(&mut body, entry);
    let mut operands = vec![code];
    for (index, kind) in kinds.into_iter().enumerate() {
        let index = editor.int(index as i32);
        operands.push(if kind == Kind::Reference {
            editor.emit(Op::ArrayLoad(Element::Reference), kind, &[references, index])
        } else {
            let bits = editor.emit(Op::ArrayLoad(Element::Long), Kind::Long, &[primitives, index]);
            from_bits(editor, bits, kind)
        });
    }
    let (result, first) = (editor.emit(Op::Low(Low::CallIndirect), result_kind, &operands), editor.int(0));
    match result_kind {
        Kind::Void => {}
        Kind::Reference => {
            _ = editor.emit(Op::ArrayStore(Element::Reference), Kind::Void, &[references, first, result])
        }
        _ => {
            let bits = to_bits(editor, result);
            editor.emit(Op::ArrayStore(Element::Long), Kind::Void, &[primitives, first, bits]);
        }
    }
    editor.finish_with_return(&[]);
    Some(body)
}

fn from_bits(editor: &mut Editor, bits: Value, kind: Kind) -> Value {
    let sized = if kind.width() == 1 {
        editor.emit(Op::Convert(Conversion::ToInt), Kind::Int, &[bits])
    } else {
        bits
    };
    if kind.is_float() { editor.emit(Op::Low(Low::Reinterpret), kind, &[sized]) } else { sized }
}

fn to_bits(editor: &mut Editor, value: Value) -> Value {
    let integer = match editor.body[value].kind {
        Kind::Float => editor.emit(Op::Low(Low::Reinterpret), Kind::Int, &[value]),
        Kind::Double => editor.emit(Op::Low(Low::Reinterpret), Kind::Long, &[value]),
        _ => value,
    };
    if editor.body[integer].kind == Kind::Int {
        editor.emit(Op::Convert(Conversion::ToLong), Kind::Long, &[integer])
    } else {
        integer
    }
}
