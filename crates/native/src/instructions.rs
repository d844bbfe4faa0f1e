//! Arithmetic methods that are one instruction on some processors. On the others their Java code is compiled.

use cortado_codegen::Options;
use cortado_ir::Math;
use cortado_ir::low::Low;
use cortado_model::MethodRef;

pub(crate) fn instruction_for(method: MethodRef, options: &Options) -> Option<Low> {
    let math = match (method.owner.name(), method.name.bytes()) {
        (b"java/lang/Integer" | b"java/lang/Long", name) => match name {
            b"bitCount" => Math::BitCount,
            b"reverseBytes" => Math::ReverseBytes,
            b"reverse" => Math::ReverseBits,
            _ => return None,
        },
        (b"java/lang/Math" | b"java/lang/StrictMath", name) => match name {
            b"floor" => Math::Floor,
            b"ceil" => Math::Ceiling,
            b"rint" => Math::Nearest,
            b"fma" => Math::FusedMultiplyAdd,
            b"min" => Math::Minimum,
            b"max" => Math::Maximum,
            _ => return None,
        },
        _ => return None,
    };
    let suits = math.operand_kinds().contains(&method.proto.parameters().first()?.kind);
    (suits && options.has_instruction(math)).then_some(Low::Math(math))
}
