//! `-printseeds` and `-printusage`, in ProGuard's formats and sorted by class.

use std::fmt::Write;

use cortado_model::{Access, Type};
use cortado_program::{ClosedWorld, Item, Pin, Reason};
use hashbrown::HashSet;

use super::items_of;

const VISIBILITY: [(Access, &str); 5] = [
    (Access::PUBLIC, "public"),
    (Access::PRIVATE, "private"),
    (Access::PROTECTED, "protected"),
    (Access::STATIC, "static"),
    (Access::FINAL, "final"),
];
const FIELD_FLAGS: [(Access, &str); 2] = [(Access::VOLATILE, "volatile"), (Access::TRANSIENT, "transient")];
const METHOD_FLAGS: [(Access, &str); 3] =
    [(Access::SYNCHRONIZED, "synchronized"), (Access::NATIVE, "native"), (Access::ABSTRACT, "abstract")];

fn sorted(mut classes: Vec<Type>) -> Vec<Type> {
    classes.sort_unstable_by_key(|class| class.name());
    classes
}

/// `int size`, `void add(int,long)`, or a constructor under its class's simple name.
fn signature(member: Item) -> String {
    match member {
        Item::Class(_) => member.to_string(),
        Item::Field(field) => format!("{} {}", field.ty.source_name(), field.name),
        Item::Method(method) => {
            let parameters: Vec<_> = method.proto.parameters.iter().map(|ty| ty.source_name()).collect();
            let head = match method.is_constructor() {
                true => method.owner.source_name().rsplit('.').next().unwrap_or_default().to_owned(),
                false => format!("{} {}", method.proto.result.source_name(), method.name),
            };
            format!("{head}({})", parameters.join(","))
        }
    }
}

/// The live items that a rule, an entry point or a file keeps.
pub fn seeds(world: &ClosedWorld) -> String {
    let is_seed = |&&(item, pin, reason): &&(Item, Pin, Reason)| {
        matches!(reason, Reason::Root(_)) && pin.intersects(Pin::NAME | Pin::SHAPE) && world.is_live(item)
    };
    let mut seeds: HashSet<Item> = world.pins.log().iter().filter(is_seed).map(|&(item, ..)| item).collect();
    seeds.extend(&world.rules.seeds);
    let mut text = String::new();
    for ty in sorted(world.classes.iter().copied().filter(|&ty| world.universe.is_output(ty)).collect()) {
        for (item, _) in items_of(world.universe, ty).filter(|(item, _)| seeds.contains(item)) {
            _ = match item {
                Item::Class(_) => writeln!(text, "{item}"),
                _ => writeln!(text, "{}: {}", ty.source_name(), signature(item)),
            };
        }
    }
    text
}

/// What nothing reaches: a class alone, or a class that stays and then its members that do not.
pub fn usage(world: &ClosedWorld) -> String {
    let mut text = String::new();
    for ty in sorted(world.universe.source.program_classes()) {
        if !world.is_reached(ty) {
            _ = writeln!(text, "{}", ty.source_name());
            continue;
        }
        let removed = items_of(world.universe, ty).filter(|&(item, _)| !world.is_live(item));
        for (position, (member, access)) in removed.enumerate() {
            if position == 0 {
                _ = writeln!(text, "{}:", ty.source_name());
            }
            let own = if matches!(member, Item::Field(_)) { &FIELD_FLAGS[..] } else { &METHOD_FLAGS };
            let flags = VISIBILITY.iter().chain(own).filter(|(flag, _)| access.contains(*flag));
            let flags: String = flags.flat_map(|(_, word)| [word, " "]).collect();
            _ = writeln!(text, "    {flags}{}", signature(member));
        }
    }
    text
}
