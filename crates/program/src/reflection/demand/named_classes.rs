//! The library's methods that name classes which other code of the library instantiates by reflection.

use cortado_ir::{Body, Constant, Op};
use cortado_model::Type;

/// Each is a class and a method.
const NAMERS: [(&[u8], &[u8]); 4] = [
    (b"jdk/internal/net/http/HttpClientImpl", b"initFilters"),
    (b"sun/security/pkcs12/PKCS12KeyStore$DualFormatPKCS12", b"<init>"),
    (b"sun/security/provider/JavaKeyStore$DualFormatJKS", b"<init>"),
    (b"sun/security/x509/OIDMap", b"<clinit>"),
];

pub(super) fn is_namer(body: &Body) -> bool {
    NAMERS.contains(&(body.method.owner.name(), body.method.name.bytes()))
}

/// By literals of classes and of strings. Some of these may not exist.
pub(super) fn named_by(body: &Body) -> impl Iterator<Item = Type> {
    let operands = body.instructions().flat_map(|value| body.operands(value));
    operands.filter_map(|&operand| match body[operand].op {
        Op::ClassConstant(ty) => Some(ty),
        Op::Const(Constant::String(text)) if text.bytes().contains(&b'.') => {
            Type::from_binary_name(text.bytes())
        }
        _ => None,
    })
}
