//! Callable references, such as `Type::member`, and the properties that delegates are given.
//!
//! Each holds a class, a Kotlin name and a JVM signature, the last two as strings. Without kotlin-reflect those
//! are only compared and printed. With it they are looked up in metadata, so all that they spell keeps its name.

use cortado_ir::{Body, Constant, Op};
use cortado_kotlin::{Member, is_part_of_reflection};
use cortado_model::{Proto, Symbol, Type};

use super::{Needs, readable_metadata};
use crate::{Analysis, ClosedWorld, Item, Pin, Reason};

struct Reference {
    owner: Type,
    name: Symbol,
    signature: Symbol,
}

impl Analysis<'_> {
    pub(super) fn follow_callable_references(&mut self) {
        let world = &self.world;
        let first = std::mem::replace(&mut self.kotlin.bodies_seen, world.bodies.all.len());
        let mut found = Vec::new();
        for body in world.bodies.all[first..].iter().filter(|body| !is_part_of_reflection(body.method.owner))
        {
            let mut needs = Needs { world, is_library: false, pins: Vec::new() };
            passed_to_constructors(body)
                .chain(returned_by_methods(world, body))
                .for_each(|it| needs.resolve(&it));
            found.extend(needs.pins.into_iter().map(|(item, pin)| (item, pin, body.method)));
        }
        for (item, pin, method) in found {
            self.pin(item, pin, Reason::Reflection(method));
        }
    }
}

fn passed_to_constructors(body: &Body) -> impl Iterator<Item = Reference> {
    let takes_reference = |op: Op| {
        matches!(op, Op::Invoke(_, _, method)
            if method.is_constructor() && method.owner.package() == b"kotlin/jvm/internal"
                && method.owner.name().ends_with(b"Impl"))
    };
    body.instructions().filter(move |&value| takes_reference(body[value].op)).filter_map(|value| {
        body.operands(value).windows(3).find_map(|three| {
            // Before Kotlin 1.4, a call first wraps the class.
            let owner = std::iter::once(three[0]).chain(body.operands(three[0]).first().copied());
            let owner = { owner }
                .find_map(|it| if let Op::ClassConstant(ty) = body[it].op { Some(ty) } else { None })?;
            match (body.constant(three[1])?, body.constant(three[2])?) {
                (Constant::String(name), Constant::String(signature)) => {
                    Some(Reference { owner, name, signature })
                }
                _ => None,
            }
        })
    })
}

/// Before Kotlin 1.4, the class of each reference has three methods that return constants. Whichever is scanned
/// last finds the others.
fn returned_by_methods(world: &ClosedWorld, body: &Body) -> Option<Reference> {
    const NAMES: [&[u8]; 3] = [b"getOwner", b"getName", b"getSignature"];
    let class =
        NAMES.contains(&body.method.name.bytes()).then(|| world.universe.get(body.method.owner))??;
    class.info.superclass.filter(|parent| parent.package() == b"kotlin/jvm/internal")?;
    let [owner, name, signature] = NAMES.map(|name| {
        world.bodies.get(class.methods.iter().find(|it| it.reference.name.bytes() == name)?.reference)
    });
    let text =
        |body: &Body| match body.constant(*body.operands(body[*body.layout.last()?].terminator).first()?)? {
            Constant::String(text) => Some(text),
            _ => None,
        };
    let owner = owner?
        .instructions()
        .find_map(|it| if let Op::ClassConstant(ty) = owner?[it].op { Some(ty) } else { None })?;
    Some(Reference { owner, name: text(name?)?, signature: text(signature?)? })
}

impl Needs<'_> {
    fn resolve(&mut self, &Reference { owner, name, signature }: &Reference) {
        let (universe, text) = (self.world.universe, signature.bytes());
        let (method, descriptor) = text.split_at(text.iter().position(|&byte| byte == b'(').unwrap_or(0));
        let proto = Proto::parse(descriptor);
        // Its metadata is read whatever `-keepattributes` says.
        self.pin(Item::Class(owner), super::DESCRIBED | Pin::ATTRIBUTES);
        for ty in proto.iter().flat_map(|proto| proto.types()) {
            self.pin(Item::Class(ty.base()), Pin::LIVE | Pin::NAME);
        }
        for class in universe.supertypes(owner).into_iter().filter(|class| class.is_output()) {
            let (ty, metadata) = (class.info.ty, readable_metadata(class));
            let Some(metadata) = metadata else {
                // To Kotlin a Java field is a property.
                class
                    .field_ids()
                    .filter(|field| field.name == name)
                    .for_each(|it| self.pin(Item::Field(it), Pin::KEPT));
                proto.into_iter().for_each(|proto| self.keep(ty, Member::Method(Symbol::new(method), proto)));
                continue;
            };
            let parts = metadata
                .parts
                .iter()
                .filter_map(|&part| Some((part, readable_metadata(universe.get(part)?)?)));
            for (holder, metadata) in parts.collect::<Vec<_>>().into_iter().chain([(ty, metadata)]) {
                for declaration in metadata.declarations().iter().filter(|it| it.name == name) {
                    let items = self.items(&metadata.holders(holder), declaration);
                    items.into_iter().for_each(|item| self.pin(item, Pin::KEPT | Pin::ATTRIBUTES));
                }
            }
        }
    }
}
