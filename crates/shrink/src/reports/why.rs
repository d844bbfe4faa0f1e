//! Why an item is in the output, and why it keeps its name: the chain of what first reached what, back to a root.

use std::fmt::Write;

use cortado_model::{Result, bail};
use cortado_program::{ClosedWorld, Item, Pin, Reason};
use hashbrown::HashSet;

use super::items_of;

/// The program's items that `name` stands for: `a.B`, `a.B.member` or `a.B.method(int,long)`. The package may be left
/// out, and a dot may stand for `$`, `/` or `#`.
pub fn items_named(world: &ClosedWorld, name: &str) -> Result<Vec<Item>> {
    let plain = |name: &str| name.replace(['$', '/', '#'], ".").replace(' ', "");
    let wanted = plain(name);
    let (path, parameters) = wanted.split_at(wanted.find('(').unwrap_or(wanted.len()));
    let classes = world.universe.source.program_classes();
    for is_qualified in [true, false] {
        let mut items = Vec::new();
        for &ty in &classes {
            let class = plain(&ty.source_name());
            let starts = class.match_indices('.').map(|(dot, _)| dot + 1).filter(|_| !is_qualified);
            for rest in [0].into_iter().chain(starts).filter_map(|start| path.strip_prefix(&class[start..])) {
                let is_named = |item: &Item| match *item {
                    Item::Class(_) => rest.is_empty() && parameters.is_empty(),
                    Item::Field(field) => rest == plain(&format!(".{}", field.name)) && parameters.is_empty(),
                    Item::Method(method) => {
                        rest == plain(&format!(".{}", method.name))
                            && plain(&item.to_string()).ends_with(parameters)
                    }
                };
                items.extend(items_of(world.universe, ty).map(|(item, _)| item).filter(is_named));
            }
        }
        if !items.is_empty() {
            return Ok(items);
        }
    }
    bail!("the inputs have no class or member `{name}`; write `a.B`, `a.B.member` or `a.B.method(int,long)`")
}

pub fn explain(world: &ClosedWorld, items: &[Item]) -> String {
    let name_pins = world.pins.log().iter().filter(|(_, pin, _)| pin.contains(Pin::NAME));
    let name_reasons: hashbrown::HashMap<Item, Reason> =
        name_pins.map(|&(item, _, reason)| (item, reason)).collect();
    let mut text = String::new();
    for &item in items {
        if !world.is_live(item) {
            _ = writeln!(text, "{item} is removed: nothing reaches it");
            continue;
        }
        _ = writeln!(text, "{item} is kept");
        let reason = world.reason(item);
        write_chain(&mut text, world, item, reason);
        match name_reasons.get(&item) {
            Some(&same) if Some(same) == reason => text += "  and so is its name\n",
            Some(&other) => {
                text += "  its name is kept\n";
                write_chain(&mut text, world, item, Some(other));
            }
            None => {}
        }
    }
    text
}

fn write_chain(text: &mut String, world: &ClosedWorld, item: Item, mut reason: Option<Reason>) {
    // What keeps a name may itself have been reached from the item, so the item can come up once more.
    let mut seen = HashSet::new();
    if reason == world.reason(item) {
        seen.insert(item);
    }
    while let Some(cause) = reason {
        let (how, next) = match cause {
            Reason::Root(root) => return text.push_str(&format!("    by {root}\n")),
            Reason::Item(next) => ("", next),
            Reason::Reflection(method) => ("reflection in ", Item::Method(method)),
        };
        _ = writeln!(text, "    by {how}{next}");
        reason = world.reason(next).filter(|_| seen.insert(next));
    }
}
