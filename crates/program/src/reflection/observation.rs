//! What a program can tell of a class from what it does with the `Class` object, and with the class's name.

use cortado_ir::Op;
use cortado_model::Type;

use super::apis::{self, Api};
use super::classes::{ClassSet, Range};
use super::effects::Action;
use super::flow::{Tracer, Use};
use super::nodes::{Node, users};
use super::sites::Evaluation;
use crate::Pin;

/// How the names of the library's classes begin that only print or compare a string.
const TEXT_CONSUMERS: [&str; 8] = [
    "java/io/",
    "java/lang/Class",
    "java/lang/Object",
    "java/lang/String",
    "java/text/",
    "java/util/Objects",
    "java/util/ResourceBundle",
    "java/util/logging/Logger",
];

/// The methods that take a class, and whose answers do not change when it is merged with another.
const INDIFFERENT: [&[u8]; 6] = [
    b"desiredAssertionStatus",
    b"getClassLoader",
    b"getModule",
    b"getProtectionDomain",
    b"isArray",
    b"isPrimitive",
];

impl<'a> Evaluation<'a> {
    /// What the uses of a `Class` object can tell of the classes that it may be. With `is_reference`, the
    /// instruction only stands for the call that gives it.
    pub fn class_object(&mut self, object: Node<'a>, sets: &[ClassSet], is_reference: bool) {
        let is_foreign =
            |set: &ClassSet| matches!(set.range, Range::Exact(ty) if !self.tracer.is_program(ty));
        if sets.iter().all(is_foreign) {
            // A service of the library may have providers in the program.
            return self.add(sets.iter().copied(), Action::Obtain);
        }
        let stays = |(user, index): (Node<'a>, Option<usize>)| match (self.tracer.library_call(user), index) {
            (Some(call), Some(index)) => call.is_direct() && call.only_inspects(index),
            _ => index.is_some() && matches!(user.op(), Op::If(_) | Op::Test(_) | Op::NullCheck),
        };
        if is_reference || !users(object).all(stays) {
            self.add(sets.iter().copied(), Action::Obtain);
        }
        let (mut pin, mut is_lost, mut names) = (Pin::empty(), is_reference, Vec::new());
        if !is_reference {
            let is_narrow = sets.iter().all(|set| set.is_narrow(self.tracer.universe));
            let visit = &mut |tracer: &mut Tracer<'a>, usage| {
                let (needs, next) =
                    class_use(tracer, usage, is_narrow || pin.contains(Pin::IDENTITY), &mut names);
                if needs.is_none() {
                    is_lost = true;
                    tracer.give_up();
                }
                pin |= needs.unwrap_or_default();
                next
            };
            let was_provisional = self.tracer.is_provisional;
            self.tracer.briefly().follow(object, visit);
            self.tracer.is_provisional &= was_provisional || !is_lost;
        }
        pin |= if is_lost { Pin::NAME | Pin::IDENTITY } else { Pin::empty() };
        if self.is_trusted {
            pin &= Pin::IDENTITY;
        }
        if pin.contains(Pin::IDENTITY) {
            self.add(sets.iter().copied(), Action::Pin(Pin::IDENTITY));
        }
        if pin.intersects(Pin::NAME | Pin::PACKAGE) {
            self.add(sets.iter().copied(), Action::Pin(pin.intersection(Pin::NAME | Pin::PACKAGE)));
        }
        if matches!(object.op(), Op::ClassConstant(_)) {
            names.into_iter().for_each(|name| self.class_name(name, sets));
        }
    }

    /// The library may make a class whose name it is handed. A name that is compared must stay.
    pub fn class_name(&mut self, name: Node<'a>, sets: &[ClassSet]) {
        let (mut is_handed, mut is_compared) = (false, false);
        self.tracer.briefly().follow(name, &mut |tracer, usage| {
            match usage {
                Use::Argument(call, _) if call.name() == b"equals" => is_compared = true,
                Use::Argument(call, _) => {
                    let owner = call.method.owner;
                    is_handed |= !apis::begins_with_any(owner, &TEXT_CONSUMERS)
                        && !tracer.is_subtype(owner, Type::throwable());
                }
                Use::Operand(user, _) if matches!(user.op(), Op::CheckCast(_)) => return Some(user),
                Use::Operand(user, _) => is_handed |= matches!(user.op(), Op::ArrayStore(_)),
                Use::Escape => is_handed = true,
                Use::Dropped => {}
            }
            None
        });
        if is_handed && !self.is_trusted {
            self.add(sets.iter().copied(), Action::Construct);
        } else if is_compared {
            self.add(sets.iter().copied(), Action::Pin(Pin::NAME));
        }
    }
}

/// The pins that one use of a `Class` object needs, or `None` if the object is lost from sight; and a value
/// that carries it on. The calls that read its name are added to `names`. `is_cheap_to_pin` says that the object's
/// classes are few, or are told apart already.
fn class_use<'a>(
    tracer: &mut Tracer<'a>,
    usage: Use<'a>,
    is_cheap_to_pin: bool,
    names: &mut Vec<Node<'a>>,
) -> (Option<Pin>, Option<Node<'a>>) {
    // A class that is pinned is told from all others, so of two that are compared the narrower is enough.
    let mut compared = |user: Node<'a>, index: usize| {
        let needs_none = !is_cheap_to_pin
            && user.operand(1 - index.min(1)).is_some_and(|other| tracer.holds_few_classes(other));
        Some(if needs_none { Pin::empty() } else { Pin::IDENTITY })
    };
    match usage {
        Use::Escape => (None, None),
        Use::Dropped => (Some(Pin::empty()), None),
        Use::Argument(call, index) if call.only_inspects(index) => {
            let pin = match call.api {
                Some(Api::Name(pin)) => {
                    names.push(call.node);
                    pin
                }
                Some(Api::SameClass | Api::Supertypes | Api::Resource) => Pin::empty(),
                // The exception for a missing member names the class.
                Some(Api::LookUp(..)) => Pin::IDENTITY | Pin::NAME,
                _ if INDIFFERENT.contains(&call.name()) => Pin::empty(),
                _ if call.method.owner.name() == b"java/lang/reflect/Array" => Pin::empty(),
                _ => Pin::IDENTITY,
            };
            (Some(pin), None)
        }
        Use::Argument(call, index) => match call.name() {
            b"equals" => (compared(call.node, index), None),
            b"hashCode" | b"containsKey" | b"contains" => (Some(Pin::IDENTITY), None),
            b"get" if call.api.is_none() => (Some(Pin::IDENTITY), None),
            _ => (None, None),
        },
        Use::Operand(user, index) => match user.op() {
            Op::CheckCast(_) | Op::ArrayLoad(_) => (Some(Pin::empty()), Some(user)),
            Op::If(_) | Op::Test(_) => (compared(user, index), None),
            Op::ArrayStore(_) if index > 0 => {
                let array = user.operand(0).filter(|array| matches!(array.op(), Op::NewArray(_)));
                (array.map(|_| Pin::empty()), array)
            }
            Op::ArrayStore(_) | Op::ArrayLength | Op::InstanceOf(_) => (Some(Pin::empty()), None),
            _ => (None, None),
        },
    }
}
