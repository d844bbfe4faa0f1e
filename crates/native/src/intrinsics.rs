//! Library methods that the compiler implements itself. They become low-level operations as soon as a
//! body is linked, so nothing that their Java code mentions is reached.

use cortado_abi::ThreadHeader;
use cortado_ir::low::{Base, CLASS_OF_OBJECT, Index, Location, Low, Order, Scalar};
use cortado_ir::{Condition, Constant, NanBias, Op, Value};
use cortado_model::{Access, Declaration, FieldRef, Kind, MethodRef, Symbol, Type};
use cortado_program::{Editor, Universe};

use crate::NativePlatform;
use crate::layout::scalar_of;

/// `Intrinsics.jdkFile(name)` reads a static field of its class with this before the name.
pub(crate) const FILE_FIELD_PREFIX: &[u8] = b"file:";

const _: () = assert!(CLASS_OF_OBJECT.offset as u32 == cortado_abi::CLASS_OFFSET);

fn low(editor: &mut Editor, low: Low, kind: Kind, operands: &[Value]) -> Value {
    let value = editor.emit(Op::Low(low), kind, operands);
    if kind == Kind::Void { Value::NONE } else { value }
}

pub(crate) fn emit(
    platform: &NativePlatform,
    universe: &Universe,
    editor: &mut Editor,
    method: MethodRef,
    arguments: &[Value],
) -> Option<Value> {
    let kind = method.proto.result.kind;
    let operation = match (method.owner.name(), method.name.bytes()) {
        (b"jdk/internal/misc/Unsafe", b"objectFieldOffset") => {
            return field_offset(platform, universe, editor, arguments);
        }
        (b"jdk/internal/misc/Unsafe", _) => return memory_access(editor, method, arguments.get(1..)?),
        (b"java/lang/Object", b"getClass") => {
            editor.check_not_null(arguments[0]);
            Low::Load(CLASS_OF_OBJECT)
        }
        (b"java/lang/Thread", b"currentThread") => {
            let words = std::mem::offset_of!(ThreadHeader<u8>, java_thread) as u32;
            let offset = (words * platform.target.word_size()) as i32;
            Low::Load(Location {
                base: Base::Thread,
                index: Index::None,
                scalar: Scalar::WordReference,
                order: Order::Plain,
                offset,
            })
        }
        (b"java/lang/ref/Reference", b"reachabilityFence") => Low::KeepAlive,
        (b"java/lang/Float", b"floatToRawIntBits" | b"intBitsToFloat") => Low::Reinterpret,
        (b"java/lang/Double", b"doubleToRawLongBits" | b"longBitsToDouble") => Low::Reinterpret,
        (b"java/lang/Math" | b"java/lang/StrictMath", b"sqrt") => Low::SquareRoot,
        (b"java/lang/Math", b"abs") if kind.is_float() => Low::Abs,
        (b"java/lang/Math", b"multiplyHigh") => Low::MultiplyHigh,
        (b"java/lang/Integer" | b"java/lang/Long", b"numberOfLeadingZeros") => Low::LeadingZeros,
        (b"java/lang/Integer" | b"java/lang/Long", b"numberOfTrailingZeros") => Low::TrailingZeros,
        (b"jdk/internal/cortado/Bytes", name) => element_access(method, name)?,
        (b"jdk/internal/cortado/Intrinsics", name) => return own_intrinsic(editor, method, name, arguments),
        _ => crate::instructions::instruction_for(method, &platform.options)?,
    };
    Some(low(editor, operation, kind, arguments))
}

fn element_access(method: MethodRef, name: &[u8]) -> Option<Low> {
    let in_array = |ty: Type| crate::lower::in_array(scalar_of(ty));
    match name {
        b"longAt" | b"intAt" | b"charAt" => Some(Low::Load(in_array(method.proto.result))),
        b"setCharAt" => Some(Low::Store(in_array(method.proto.parameters()[2]))),
        _ => None,
    }
}

fn own_intrinsic(editor: &mut Editor, method: MethodRef, name: &[u8], arguments: &[Value]) -> Option<Value> {
    let kind = method.proto.result.kind;
    Some(match name {
        b"image" => low(editor, Low::ImageRoot, kind, &[]),
        b"call" | b"callForObject" | b"callWith" | b"callThunk" => {
            low(editor, Low::CallIndirect, kind, arguments)
        }
        // A class holds its own address, since no instruction turns a reference into a number.
        b"addressOf" | b"classAt" => {
            let (base, scalar) = if name == b"addressOf" {
                (Base::Object, Scalar::Int)
            } else {
                (Base::Address, Scalar::StaticReference)
            };
            let location =
                Location { base, scalar, offset: crate::image::OWN_ADDRESS_OFFSET, ..CLASS_OF_OBJECT };
            low(editor, Low::Load(location), kind, arguments)
        }
        // Only its own body asks: calls of it stay, for the analysis to see.
        b"keep" => Value::NONE,
        b"jdkFile" => {
            let Constant::String(file) = editor.body.constant(arguments[0])? else { return None };
            let declaration = Declaration { holder: method.owner, access: Access::STATIC };
            let name = Symbol::new(&[FILE_FIELD_PREFIX, file.bytes()].concat());
            editor.emit(
                Op::GetStatic(FieldRef::new(method.owner, name, method.proto.result, Some(declaration))),
                kind,
                &[],
            )
        }
        _ => return None,
    })
}

fn field_offset(
    platform: &NativePlatform,
    universe: &Universe,
    editor: &mut Editor,
    arguments: &[Value],
) -> Option<Value> {
    let &[_, class, name] = arguments else { return None };
    let (Op::ClassConstant(holder), Op::Const(Constant::String(name))) =
        (editor.body[class].op, editor.body[name].op)
    else {
        return None;
    };
    let field = universe.get(holder)?.info.fields.iter().find(|field| field.name == name)?;
    let reference = FieldRef::new(holder, name, field.ty, Some(Declaration { holder, access: field.access }));
    if !field.access.contains(Access::STATIC) {
        return Some(editor.long(platform.layouts.offset(universe, reference).into()));
    }
    let address = low(editor, Low::StaticAddress(reference), platform.word(), &[]);
    Some(if platform.word() == Kind::Long {
        address
    } else {
        low(editor, Low::ZeroExtend, Kind::Long, &[address])
    })
}

/// `arguments` are those after the receiver.
fn memory_access(editor: &mut Editor, method: MethodRef, arguments: &[Value]) -> Option<Value> {
    let name = std::str::from_utf8(method.name.bytes()).ok()?;
    let fence = match name {
        "loadFence" => Some(Order::Acquire),
        "storeFence" | "storeStoreFence" => Some(Order::Release),
        "fullFence" => Some(Order::Volatile),
        _ => None,
    };
    if let Some(order) = fence {
        return Some(low(editor, Low::Fence(order), Kind::Void, &[]));
    }
    let (result, parameters) = (method.proto.result, method.proto.parameters());
    let is_addressed =
        matches!(parameters, [base, offset, ..] if *base == Type::object() && offset.kind == Kind::Long);
    let verbs =
        ["compareAndSet", "weakCompareAndSet", "compareAndExchange", "getAndAdd", "getAndSet", "get", "put"];
    let (verb, rest) =
        verbs.into_iter().find_map(|verb| Some((verb, name.strip_prefix(verb)?))).filter(|_| is_addressed)?;
    let types = ["Int", "Long", "Reference", "Boolean", "Byte", "Short", "Char", "Float", "Double"];
    let (rank, mode) =
        types.into_iter().enumerate().find_map(|(rank, ty)| Some((rank, rest.strip_prefix(ty)?)))?;
    let order = match (verb, mode) {
        ("get" | "put", "" | "Unaligned") => Order::Plain,
        ("get", "Acquire" | "Opaque") => Order::Acquire,
        ("put", "Release" | "Opaque") => Order::Release,
        (_, "" | "Volatile" | "Acquire" | "Release" | "Plain") => Order::Volatile,
        _ => return None,
    };
    let scalar = scalar_of(parameters.get(2).copied().unwrap_or(result));
    let location = Location { base: Base::Object, index: Index::Bytes, scalar, order, offset: 0 };
    // The library builds the atomic operations on other types from these.
    let is_atomic_type = rank < 3;
    Some(match (verb, arguments.len()) {
        ("get", 2) if result.name() == b"Z" => {
            let operands = [low(editor, Low::Load(location), Kind::Int, arguments), editor.int(0)];
            editor.emit(Op::Test(Condition::Ne), Kind::Int, &operands)
        }
        ("get", 2) => low(editor, Low::Load(location), result.kind, arguments),
        ("put", 3) => low(editor, Low::Store(location), Kind::Void, arguments),
        ("getAndAdd", 3) if is_atomic_type => low(editor, Low::FetchAdd(location), result.kind, arguments),
        ("getAndSet", 3) if is_atomic_type => low(editor, Low::Exchange(location), result.kind, arguments),
        ("compareAndExchange", 4) if is_atomic_type => {
            low(editor, Low::CompareExchange(location), result.kind, arguments)
        }
        ("compareAndSet" | "weakCompareAndSet", 4) if is_atomic_type => {
            let mut compared =
                [low(editor, Low::CompareExchange(location), scalar.kind(), arguments), arguments[2]];
            if scalar == Scalar::Long {
                compared = [editor.emit(Op::Compare(NanBias::Less), Kind::Int, &compared), editor.int(0)];
            }
            editor.emit(Op::Test(Condition::Eq), Kind::Int, &compared)
        }
        _ => return None,
    })
}
