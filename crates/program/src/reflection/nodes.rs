//! A value together with its body, and a call of the library seen through its declaration.

use cortado_ir::{Body, Op, StaticType, Value};
use cortado_model::{MethodRef, Type};

use super::apis::Api;
use super::index::Place;

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub body: &'a Body,
    pub value: Value,
}

impl<'a> Node<'a> {
    pub fn op(self) -> Op {
        self.body[self.value].op
    }

    pub fn at(self, value: Value) -> Self {
        Self { value, ..self }
    }

    pub fn operand(self, index: usize) -> Option<Self> {
        self.body.operands(self.value).get(index).map(|&value| self.at(value))
    }

    pub fn operands(self) -> impl Iterator<Item = Node<'a>> {
        self.body.operands(self.value).iter().map(move |&value| self.at(value))
    }

    pub fn place(self) -> Place {
        Place { method: self.body.method, value: self.value }
    }

    pub fn static_type(self) -> Type {
        match self.body.static_type(self.value) {
            StaticType::Of(ty) => ty,
            StaticType::Null | StaticType::Unknown => Type::object(),
        }
    }
}

/// A call of the library, or a method reference, whose operands are only those that it captures.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub node: Node<'a>,
    /// As declared.
    pub method: MethodRef,
    pub has_receiver: bool,
    pub api: Option<Api>,
    /// Whether `node` only looks the method up, so that no operand is known.
    pub is_reflected: bool,
}

impl<'a> Call<'a> {
    pub fn name(self) -> &'static [u8] {
        self.method.name.bytes()
    }

    pub fn is_direct(self) -> bool {
        matches!(self.node.op(), Op::Invoke(..)) && !self.is_reflected
    }

    /// `None` if it is not known.
    pub fn operand(self, index: usize) -> Option<Node<'a>> {
        self.node.operand(index).filter(|_| !self.is_reflected)
    }

    /// Whether the table tells all that it does with the class that is this operand.
    pub fn only_inspects(self, index: usize) -> bool {
        let is_core = matches!(self.method.owner.name(), b"java/lang/Class" | b"java/lang/reflect/Array");
        self.types().nth(index).is_some_and(|ty| ty.base() == Type::class())
            && self
                .api
                .is_some_and(|api| is_core || !matches!(api, Api::Harmless | Api::Unlisted | Api::Identifier))
    }

    /// The types of the receiver and the parameters.
    pub fn types(self) -> impl Iterator<Item = Type> {
        let receiver = self.has_receiver.then_some(self.method.owner);
        receiver.into_iter().chain(self.method.proto.parameters().iter().copied())
    }

    /// The first operand that is declared with this type. `None` if there is none, or it is not known.
    pub fn operand_of(self, ty: Type) -> Option<Node<'a>> {
        self.operand(self.types().position(|declared| declared == ty)?)
    }

    pub fn takes(self, ty: Type) -> bool {
        self.types().any(|declared| declared == ty)
    }

    /// The operand that it returns, if that is all it does with it.
    pub fn returned_operand(self) -> Option<usize> {
        match (self.method.owner.name(), self.name()) {
            (b"java/util/Objects", b"requireNonNull") | (b"java/lang/String", b"intern" | b"toString") => {
                Some(0)
            }
            _ => self.is_cast().then_some(1),
        }
    }

    pub fn is_cast(self) -> bool {
        self.method.owner == Type::class() && self.name() == b"cast"
    }
}

/// The instructions that use a value, each with the operand's index, and the block parameters that receive it.
pub(super) fn users(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, Option<usize>)> {
    let (body, mut found) = (node.body, Vec::new());
    // Plain loops: this is the hottest part of the search, and nested adapters cost several times as much.
    for &block in &body.layout {
        let data = &body[block];
        for &user in data.instructions.iter().chain([&data.terminator]) {
            for (index, &operand) in body.operands(user).iter().enumerate() {
                if operand == node.value {
                    found.push((node.at(user), Some(index)));
                }
            }
        }
        for edge in &data.edges {
            for (index, &argument) in body[edge.arguments].iter().enumerate() {
                if argument == node.value {
                    found.push((node.at(body.edge_params(edge)[index]), None));
                }
            }
        }
    }
    found.into_iter()
}
