//! Small pieces of code, and ways to put them into bodies that exist.

use cortado_classfile::MethodDefinition;
use cortado_desugar::{Builder, Editor, map_instructions, method, proto};
use cortado_ir::{Block, Body, Cfg, Constant, Invoke, Op, Value};
use cortado_model::{Access, Kind, MethodRef, Primitive, Proto, Symbol, Type};

pub(crate) fn void() -> Type {
    Type::primitive(Primitive::Void)
}

pub(crate) fn prefixed(prefix: &str, name: Symbol) -> Symbol {
    Symbol::new(&[prefix.as_bytes(), name.bytes()].concat())
}

/// The descriptor of a static method that stands for an instance method. `None` if it has too many words.
pub(crate) fn with_receiver(method: MethodRef) -> Option<Proto> {
    Proto::new(
        [method.owner].into_iter().chain(method.proto.parameters().iter().copied()),
        method.proto.result,
    )
}

pub(crate) fn begin(method: MethodRef, access: Access) -> (Builder, Vec<Value>) {
    let (code, arguments) = Builder::begin(method, access);
    (Builder { favours_size: true, ..code }, arguments)
}

/// An empty `<clinit>`, not yet ended.
pub(crate) fn begin_initializer(class: Type) -> Builder {
    begin(MethodRef::new(class, "<clinit>".into(), proto(&[], void()), false), Access::STATIC).0
}

pub(crate) fn finish(code: Builder) -> MethodDefinition {
    Box::new(code.body).into()
}

/// A method that returns what `write` makes of its arguments.
pub(crate) fn function(
    method: MethodRef,
    access: Access,
    write: impl FnOnce(&mut Builder, &[Value]) -> Value,
) -> MethodDefinition {
    let (mut code, arguments) = begin(method, access);
    let result = write(&mut code, &arguments);
    code.give(result);
    finish(code)
}

/// `visit` may change instructions, but not add or remove any.
#[inline]
pub(crate) fn for_each_instruction(body: &mut Body, mut visit: impl FnMut(&mut Body, Value)) {
    for place in 0..body.layout.len() {
        let block = body.layout[place];
        for index in 0..body[block].instructions.len() {
            visit(body, body[block].instructions[index]);
        }
    }
}

/// Gives an instruction another operation on the same operands, with all its checks pending.
pub(crate) fn set_op(body: &mut Body, value: Value, op: Op) {
    (body[value].op, body[value].checks) = (op, op.checks(body[value].kind));
}

/// Puts an instruction without operands before all others.
pub(crate) fn prepend(body: &mut Body, op: Op, kind: Kind) {
    let entry = &body[Block::ENTRY];
    let start = body[entry.instructions.first().copied().unwrap_or(entry.terminator)].position;
    let value = body.create(Block::ENTRY, op, kind, &[], start);
    body[Block::ENTRY].instructions.insert(0, value);
}

/// Makes the body that of another method, which takes the same values.
pub(crate) fn rehome(method: &mut MethodDefinition, to: MethodRef, access: Access, keeps_origins: bool) {
    (method.reference, method.access) = (to, access);
    let Some(body) = &mut method.body else { return };
    (body.method, body.access) = (to, access);
    if !keeps_origins {
        body.positions.values_mut().filter(|it| it.caller.is_none()).for_each(|it| it.method = to);
    }
}

/// Writes in place of one instruction, at its position and with its handlers.
pub(crate) struct Splice<'s, 'b> {
    editor: &'s mut Editor<'b>,
    value: Value,
}

/// Calls `rewrite` for each of the planned instructions.
pub(crate) fn splice<P>(body: &mut Body, plans: Vec<(Value, P)>, mut rewrite: impl FnMut(Splice, P)) {
    if plans.is_empty() {
        return;
    }
    let mut plans: hashbrown::HashMap<Value, P> = plans.into_iter().collect();
    map_instructions(body, &mut Cfg::default(), |editor, _, value| match plans.remove(&value) {
        Some(plan) => rewrite(Splice { editor, value }, plan),
        None => editor.keep(value),
    });
}

impl Splice<'_, '_> {
    pub fn op(&self) -> Op {
        self.editor.body[self.value].op
    }

    /// `write` gets the operands, must not branch, and gives the result. If it gives none, nothing has changed.
    pub fn replace(&mut self, write: impl FnOnce(&mut Builder, &[Value]) -> Option<Value>) -> bool {
        let Some(result) = self.insert(write) else { return false };
        match self.editor.body[self.value].kind {
            Kind::Void => self.editor.body.remove(self.value),
            _ => self.editor.body.replace(self.value, result),
        }
        true
    }

    pub fn throw(&mut self, message: &str) {
        let constructor = method("java/lang/RuntimeException", "<init>", "(Ljava/lang/String;)V");
        let exception = self.insert(|code, _| {
            let message = code.string(message);
            Some(code.construct(constructor, &[message]))
        });
        self.editor.throw(exception.expect("it was just made"));
    }

    /// Calls a method with the operands, and casts its result to the type that the instruction had.
    pub fn call(&mut self, invoke: Invoke, callee: MethodRef, result: Type) {
        self.replace(|code, operands| {
            let value = code.call(invoke, callee, operands);
            Some(if result.kind == Kind::Reference {
                code.cast(value, callee.proto.result, result)
            } else {
                value
            })
        });
    }

    fn insert(&mut self, write: impl FnOnce(&mut Builder, &[Value]) -> Option<Value>) -> Option<Value> {
        let (block, body) = (self.editor.block(), &mut *self.editor.body);
        let (operands, start) = (body.operands(self.value).to_vec(), body[block].instructions.len());
        let mut code = Builder { body: std::mem::take(body), block, favours_size: true };
        let result = write(&mut code, &operands);
        *body = code.body;
        let written = body[block].instructions.split_off(start);
        result?;
        for value in written {
            self.load_strings(value);
            self.keep(value);
        }
        result
    }

    /// Under a monitor, loading a string must have the handlers of its use.
    fn load_strings(&mut self, user: Value) {
        let (list, has_monitors) = (self.editor.body[user].operands, self.editor.body.has_monitors);
        for index in (0..list.len()).filter(|_| has_monitors) {
            let (block, at, body) = (self.editor.block(), self.editor.position, &mut *self.editor.body);
            if let Some(Constant::String(_)) = body.constant(body[list][index]) {
                let load = body.create(block, Op::Materialize, Kind::Reference, &[body[list][index]], at);
                body[list][index] = load;
                self.keep(load);
            }
        }
    }

    fn keep(&mut self, value: Value) {
        self.editor.body[value].position = self.editor.position;
        self.editor.keep(value);
    }
}
