//! What an array or one of the JDK's collections may hold. A container, its views and its iterators count
//! as one thing, and a map as its values.

use cortado_ir::Op;
use cortado_model::{Kind, Type};

use super::flow::{Source, Tracer, Use};
use super::nodes::{Call, Node};

/// How deeply one evaluation may call for another.
const NESTING_LIMIT: usize = 8;

/// What a method of the collections does with its first operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Returns an element.
    Reads,
    /// Adds its last operand.
    Adds,
    /// Returns the same elements in another container.
    Views,
    /// Returns a container of its operands.
    Gathers,
    Inspects,
}

fn is_collection(ty: Type) -> bool {
    let endings =
        ["List", "Set", "Map", "Collection", "Collections", "Arrays", "Iterator", "Deque", "Vector"];
    ty.name() == b"java/lang/Iterable"
        || ty.name().starts_with(b"java/util/")
            && endings.iter().any(|ending| ty.name().ends_with(ending.as_bytes()))
}

impl Call<'_> {
    fn role(self) -> Option<Role> {
        let is_varargs = matches!(self.method.proto.parameters(), [only] if only.element().is_some());
        Some(match self.name() {
            _ if !is_collection(self.method.owner) => return None,
            b"get" | b"next" | b"getFirst" | b"getLast" | b"peek" | b"poll" | b"pop" | b"remove" => {
                Role::Reads
            }
            b"add" | b"addFirst" | b"addLast" | b"offer" | b"push" | b"put" | b"putIfAbsent" => Role::Adds,
            b"iterator" | b"values" | b"asList" | b"unmodifiableList" | b"unmodifiableSet"
            | b"unmodifiableMap" => Role::Views,
            b"of" if is_varargs => Role::Views,
            b"of" | b"singleton" | b"singletonList" | b"emptyList" | b"emptySet" => Role::Gathers,
            b"size" | b"isEmpty" | b"hasNext" | b"contains" | b"containsKey" | b"keySet" | b"clear" => {
                Role::Inspects
            }
            b"<init>" if self.method.proto.parameters().iter().all(|ty| ty.kind != Kind::Reference) => {
                Role::Inspects
            }
            _ => return None,
        })
    }

    pub fn reads_element(self) -> bool {
        self.role() == Some(Role::Reads)
    }
}

impl<'a> Tracer<'a> {
    /// `None` if the instruction is already under evaluation, or too many are.
    pub fn evaluating<T>(&mut self, node: Node, evaluate: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.pending.len() >= NESTING_LIMIT || self.pending.contains(&node.place()) {
            return None;
        }
        self.pending.push(node.place());
        let result = evaluate(self);
        self.pending.pop();
        Some(result)
    }

    /// Adds the sources of a container's elements. An array that the library made stands for its elements.
    pub fn add_contents(&mut self, container: Option<Node<'a>>, found: &mut Vec<Source<'a>>) {
        let add = |tracer: &mut Self| {
            for source in tracer.sources(container) {
                match source {
                    Source::Made(node) => match node.op() {
                        // With more lengths it makes the inner arrays too.
                        Op::NewArray(_) if node.operand(1).is_none() => tracer.add_stored(node, found),
                        Op::New(ty) if is_collection(ty) => tracer.add_stored(node, found),
                        _ => found.push(Source::Unknown),
                    },
                    Source::Library(call) => match call.role() {
                        Some(Role::Views) => tracer.add_contents(call.operand(0), found),
                        Some(Role::Gathers) => {
                            call.node
                                .operands()
                                .for_each(|element| found.extend(tracer.sources(Some(element))));
                        }
                        _ if call.method.proto.result.element().is_some() => {
                            found.push(source);
                            tracer.add_stored(call.node, found);
                        }
                        _ => found.push(Source::Unknown),
                    },
                    Source::Unknown | Source::Text(_) => found.push(Source::Unknown),
                }
            }
        };
        if container.and_then(|node| self.evaluating(node, add)).is_none() {
            found.push(Source::Unknown);
        }
    }

    fn add_stored(&mut self, container: Node<'a>, found: &mut Vec<Source<'a>>) {
        let mut stored = Vec::new();
        self.follow(container, &mut |_, usage| {
            match usage {
                Use::Dropped => {}
                Use::Operand(user, index) => match user.op() {
                    Op::CheckCast(_) => return Some(user),
                    Op::ArrayStore(_) if index == 0 => stored.push(user.operand(2)),
                    Op::ArrayLoad(_) | Op::ArrayLength | Op::If(_) | Op::Test(_) | Op::InstanceOf(_) => {}
                    _ => stored.push(None),
                },
                Use::Argument(call, index) => match call.role().filter(|_| index == 0) {
                    Some(Role::Views) => return Some(call.node),
                    Some(Role::Adds) => stored.push(call.node.operands().last()),
                    Some(Role::Reads | Role::Inspects) => {}
                    // Reflection only reads the arrays of classes that it is given.
                    None if call.only_inspects(index) => {}
                    Some(Role::Gathers) | None => stored.push(None),
                },
                Use::Escape => stored.push(None),
            }
            None
        });
        stored.into_iter().for_each(|element| found.extend(self.sources(element)));
    }
}
