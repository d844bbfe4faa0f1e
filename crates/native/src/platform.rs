//! What the analysis is told about native executables: which calls the compiler implements, and which
//! native methods the runtime has.

use std::collections::HashSet;

use cortado_codegen::{Options, Target};
use cortado_ir::low::{Low, Order};
use cortado_ir::{Block, Body, Op, Position, Value};
use cortado_model::{Access, FieldRef, Kind, MethodRef, Symbol};
use cortado_program::{Directive, Editor, Method, Platform, Universe};

use crate::intrinsics;
use crate::layout::Layouts;
use crate::support::{Helper, PACKAGE};

pub struct NativePlatform {
    pub(crate) target: Target,
    pub(crate) options: Options,
    pub(crate) layouts: Layouts,
    runtime_symbols: HashSet<String>,
}

impl NativePlatform {
    pub fn new(options: Options, runtime: &[u8]) -> cortado_model::Result<Self> {
        let runtime_symbols = cortado_codegen::runtime_symbols(runtime)?.into_iter().collect();
        Ok(Self { target: options.target, options, layouts: Layouts::default(), runtime_symbols })
    }

    pub(crate) fn word(&self) -> Kind {
        if self.target.word_size() == 8 { Kind::Long } else { Kind::Int }
    }

    fn symbol_of(&self, method: MethodRef) -> Option<String> {
        let plain = cortado_abi::native_symbol(&method.owner.to_string(), &method.name.to_string());
        let letter = |ty: &cortado_model::Type| {
            if ty.kind == Kind::Reference { 'L' } else { char::from(ty.name()[0]) }
        };
        let overloaded =
            format!("{plain}__{}", method.proto.parameters.iter().map(letter).collect::<String>());
        [overloaded, plain].into_iter().find(|symbol| self.runtime_symbols.contains(symbol))
    }
}

impl Platform for NativePlatform {
    fn intrinsic(
        &self,
        universe: &Universe,
        editor: &mut Editor,
        method: MethodRef,
        arguments: &[Value],
    ) -> Option<Value> {
        intrinsics::emit(self, universe, editor, method, arguments)
    }

    fn native_code(&self, universe: &Universe, method: &Method, body: &mut Body) -> bool {
        let (arguments, kind) = (body[Block::ENTRY].params.clone(), method.reference.proto.result.kind);
        let mut editor = Editor::at_end(body, Block::ENTRY);
        let result = match (
            self.intrinsic(universe, &mut editor, method.reference, &arguments),
            self.symbol_of(method.reference),
        ) {
            (Some(result), _) => result,
            (None, Some(symbol)) => {
                editor.emit(Op::Low(Low::CallRuntime(symbol.as_str().into())), kind, &arguments)
            }
            (None, None) => return false,
        };
        editor.finish_with_return(&[result][..usize::from(kind != Kind::Void)]);
        true
    }

    /// A constructor's final fields must be visible before any store that publishes the object (JLS 17.5).
    fn finish(&self, body: &mut Body) {
        let is_final = |field: FieldRef| {
            field.declaration.is_some_and(|declared| declared.access.contains(Access::FINAL))
        };
        let writes_final = |&value: &Value| matches!(body[value].op, Op::PutField(field) if is_final(field));
        if !self.target.is_weakly_ordered()
            || !body.layout.iter().flat_map(|&block| &body[block].instructions).any(writes_final)
        {
            return;
        }
        for block in body.layout.clone() {
            if matches!(body.exit(block), Op::Return) {
                body.append(block, Op::Low(Low::Fence(Order::Release)), Kind::Void, &[], Position::UNKNOWN);
            }
        }
    }

    fn error_factory(&self) -> MethodRef {
        Helper::LinkageError.method()
    }

    fn gates(&self) -> &'static [cortado_program::Gate] {
        crate::gates::GATES
    }

    fn directive(&self, method: MethodRef) -> Option<fn(Symbol) -> Directive> {
        match method.name.bytes() {
            b"keep" if method.owner.package() == PACKAGE => Some(Directive::KeepClass),
            b"unsupported" if method.owner.package() == PACKAGE => Some(Directive::Unsupported),
            _ => None,
        }
    }
}
