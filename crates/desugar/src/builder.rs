//! Writes synthetic classes and their methods, an instruction at a time.

use cortado_ir::{Binary, Block, Body, CallEffect, Catch, Condition, Constant, Invoke, Op, Position, Value};
use cortado_model::{
    Access, CallSite, ClassInfo, Declaration, FieldInfo, FieldRef, Kind, MethodRef, Origin, Proto, Symbol,
    Type,
};

use crate::SyntheticClass;

pub const PUBLIC_STATIC: Access = Access::PUBLIC.union(Access::STATIC);

/// A method of a class.
pub fn method(owner: &str, name: &str, descriptor: &str) -> MethodRef {
    let proto = Proto::parse(descriptor.as_bytes()).expect("a valid descriptor");
    MethodRef::new(Type::known(owner), name.into(), proto, false)
}

pub fn proto(parameters: &[Type], result: Type) -> Proto {
    let parameters = parameters.iter().flat_map(|ty| ty.descriptor());
    let descriptor: Vec<u8> =
        [b'('].into_iter().chain(parameters).chain([b')']).chain(result.descriptor()).collect();
    Proto::parse(&descriptor).expect("no more parameters than a descriptor that was read")
}

/// FNV-1a, which is the same in every run.
pub fn digest(parts: &[&[u8]]) -> u64 {
    let bytes = parts.iter().flat_map(|part| part.iter().chain(&[0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

impl SyntheticClass {
    /// An empty class named `HOST$$SUFFIX`.
    pub(crate) fn new(host: Type, suffix: &str) -> Self {
        let ty = Type::named(&[host.name(), b"$$", suffix.as_bytes()].concat()).expect("a valid class name");
        let info = ClassInfo {
            ty,
            access: Access::PUBLIC | Access::FINAL,
            superclass: Some(Type::object()),
            interfaces: [].into(),
            fields: [].into(),
            has_strict_finals: true,
            origin: Origin::Program,
        };
        Self { info, host, methods: Vec::new() }
    }

    /// Sites that share a bootstrap entry may differ in name or descriptor, so those count too.
    pub(crate) fn for_site(site: CallSite, purpose: &str) -> Self {
        let hash = digest(&[site.name.bytes(), &site.proto.descriptor]) >> 32;
        Self::new(site.holder, &format!("{purpose}${}${hash:x}", site.bootstrap))
    }

    pub(crate) fn add_field(&mut self, name: &str, ty: Type, access: Access) -> FieldRef {
        let (holder, name) = (self.info.ty, Symbol::from(name));
        self.info.fields = self.info.fields.iter().copied().chain([FieldInfo { name, ty, access }]).collect();
        FieldRef::new(holder, name, ty, Some(Declaration { holder, access }))
    }

    pub(crate) fn begin(&self, name: Symbol, proto: Proto, access: Access) -> (Builder, Vec<Value>) {
        Builder::begin(MethodRef::new(self.info.ty, name, proto, false), access)
    }

    #[must_use]
    pub(crate) fn with(mut self, code: Builder) -> Self {
        self.methods.push(code.body);
        self
    }
}

pub struct Builder {
    pub body: Body,
    /// Where instructions go.
    pub block: Block,
    /// Whether short code counts for more than fast code.
    pub favours_size: bool,
}

impl Builder {
    /// Starts a method, and returns its arguments too, the receiver first.
    pub fn begin(method: MethodRef, access: Access) -> (Self, Vec<Value>) {
        let mut body = Body::new(method, access);
        let block = body.add_block();
        let receiver = (!body.is_static()).then_some(method.owner);
        let types = receiver.into_iter().chain(method.proto.parameters().iter().copied());
        let arguments = types
            .map(|ty| body.add_param(block, ty.kind, (ty.kind == Kind::Reference).then_some(ty)))
            .collect();
        (Self { body, block, favours_size: false }, arguments)
    }

    pub fn emit(&mut self, op: Op, kind: Kind, operands: &[Value]) -> Value {
        self.body.append(self.block, op, kind, operands, Position::UNKNOWN)
    }

    pub fn int(&mut self, value: i32) -> Value {
        self.body.intern(Constant::Int(value))
    }

    pub fn null(&mut self) -> Value {
        self.body.intern(Constant::Null)
    }

    pub fn string(&mut self, text: impl Into<Symbol>) -> Value {
        self.body.intern(Constant::String(text.into()))
    }

    pub fn class(&mut self, ty: Type) -> Value {
        self.emit(Op::ClassConstant(ty), Kind::Reference, &[])
    }

    pub fn binary(&mut self, op: Binary, lhs: Value, rhs: Value) -> Value {
        self.emit(Op::Binary(op), self.body[lhs].kind, &[lhs, rhs])
    }

    pub fn instance_of(&mut self, value: Value, ty: Type) -> Value {
        self.emit(Op::InstanceOf(ty), Kind::Int, &[value])
    }

    pub fn get(&mut self, field: FieldRef, object: Value) -> Value {
        self.emit(Op::GetField(field), field.ty.kind, &[object])
    }

    pub fn get_static(&mut self, field: FieldRef) -> Value {
        self.emit(Op::GetStatic(field), field.ty.kind, &[])
    }

    pub fn call(&mut self, invoke: Invoke, method: MethodRef, arguments: &[Value]) -> Value {
        self.emit(Op::Invoke(invoke, CallEffect::Unknown, method), method.proto.result.kind, arguments)
    }

    pub fn call_static(&mut self, owner: &str, name: &str, descriptor: &str, arguments: &[Value]) -> Value {
        self.call(Invoke::Static, method(owner, name, descriptor), arguments)
    }

    pub fn call_virtual(&mut self, owner: &str, name: &str, descriptor: &str, arguments: &[Value]) -> Value {
        self.call(Invoke::Virtual, method(owner, name, descriptor), arguments)
    }

    pub fn construct(&mut self, constructor: MethodRef, arguments: &[Value]) -> Value {
        let object = self.emit(Op::New(constructor.owner), Kind::Reference, &[]);
        self.call(Invoke::Special, constructor, &[&[object], arguments].concat());
        object
    }

    pub fn exit(&mut self, op: Op, operands: &[Value]) {
        self.body.terminate(self.block, op, operands, Position::UNKNOWN);
    }

    /// Returns the value, unless the method is void.
    pub fn give(&mut self, value: Value) {
        let count = usize::from(self.body.method.proto.result.kind != Kind::Void);
        self.exit(Op::Return, &[value][..count]);
    }

    pub fn give_int(&mut self, value: i32) {
        let value = self.int(value);
        self.give(value);
    }

    pub fn throw_new(&mut self, class: &str, message: Option<&str>) {
        let exception = match message {
            Some(message) => {
                let message = self.string(message);
                self.construct(method(class, "<init>", "(Ljava/lang/String;)V"), &[message])
            }
            None => self.construct(method(class, "<init>", "()V"), &[]),
        };
        self.exit(Op::Throw, &[exception]);
    }

    pub fn goto(&mut self, target: Block, arguments: &[Value]) {
        self.exit(Op::Goto, &[]);
        self.body.add_edge(self.block, target, arguments, Catch::Nothing);
    }

    /// Leaves for `target` when the condition holds, and otherwise goes on in a new block.
    pub fn leave_if(&mut self, condition: Condition, lhs: Value, rhs: Value, target: Block) {
        let next = self.body.add_block();
        self.exit(Op::If(condition), &[lhs, rhs]);
        self.body.add_edge(self.block, target, &[], Catch::Nothing);
        self.body.add_edge(self.block, next, &[], Catch::Nothing);
        self.block = next;
    }

    pub fn leave_unless(&mut self, flag: Value, target: Block) {
        let zero = self.int(0);
        self.leave_if(Condition::Eq, flag, zero, target);
    }

    /// `then` writes what happens when the condition holds, and must end its last block.
    pub fn when(&mut self, condition: Condition, lhs: Value, rhs: Value, then: impl FnOnce(&mut Self)) {
        let otherwise = self.body.add_block();
        self.leave_if(condition.negated(), lhs, rhs, otherwise);
        then(self);
        self.block = otherwise;
    }

    pub fn when_set(&mut self, flag: Value, then: impl FnOnce(&mut Self)) {
        let zero = self.int(0);
        self.when(Condition::Ne, flag, zero, then);
    }
}
