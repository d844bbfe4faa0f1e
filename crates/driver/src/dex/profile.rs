//! ART's profiles in text: the classes and methods that an application uses often, or while it starts.

use std::path::Path;

use cortado_archive::{to_modified_utf8, to_utf8};
use cortado_model::{Diagnostic, MethodRef, Proto, Result, Symbol, Type};
use hashbrown::HashMap;

use crate::text::read_text;

/// Hot, startup and post-startup. A rule has one bit for each.
const FLAGS: [u8; 3] = *b"HSP";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Profiled {
    Class(Type),
    /// The owner, the name and the prototype.
    Method(Type, Symbol, Proto),
}

impl From<MethodRef> for Profiled {
    fn from(method: MethodRef) -> Self {
        Self::Method(method.owner, method.name, method.proto)
    }
}

impl Profiled {
    pub fn class(self) -> Type {
        let (Self::Class(class) | Self::Method(class, ..)) = self;
        class
    }
}

/// Each item once, in the order of first mention, with its flags.
#[derive(Debug, Default)]
pub(crate) struct Profile {
    rules: Vec<(Profiled, u8)>,
    positions: HashMap<Profiled, usize>,
}

impl FromIterator<(Profiled, u8)> for Profile {
    fn from_iter<I: IntoIterator<Item = (Profiled, u8)>>(rules: I) -> Self {
        let mut profile = Self::default();
        rules.into_iter().for_each(|(item, flags)| _ = profile.add(item, flags));
        profile
    }
}

impl Profile {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim()).zip(1..);
        let rule = |(line, number): (&str, u32)| {
            parse_rule(&to_modified_utf8(line.as_bytes())).ok_or_else(|| {
                let message = format!("expected a rule such as `La/B;` or `HSPLa/B;->m(I)V`, not `{line}`");
                Diagnostic::new(message).within(format_args!("{}:{number}:1", path.display()))
            })
        };
        lines.filter(|(line, _)| !line.is_empty()).map(rule).collect()
    }

    pub fn rules(&self) -> impl Iterator<Item = (Profiled, u8)> {
        self.rules.iter().copied()
    }

    pub fn flags(&self, item: Profiled) -> Option<u8> {
        self.positions.get(&item).map(|&position| self.rules[position].1)
    }

    /// Returns whether the item, or one of the flags, is new.
    pub fn add(&mut self, item: Profiled, flags: u8) -> bool {
        let flags = if matches!(item, Profiled::Class(_)) { 0 } else { flags };
        let position = *self.positions.entry(item).or_insert(self.rules.len());
        let Some((_, old)) = self.rules.get_mut(position) else {
            self.rules.push((item, flags));
            return true;
        };
        std::mem::replace(old, *old | flags) & flags != flags
    }

    pub fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for (item, flags) in self.rules() {
            text.extend((0..FLAGS.len()).filter(|bit| flags >> bit & 1 != 0).map(|bit| FLAGS[bit]));
            item.class().append_descriptor(&mut text);
            if let Profiled::Method(_, name, proto) = item {
                text.extend([b"->", name.bytes(), &proto.descriptor].concat());
            }
            text.push(b'\n');
        }
        to_utf8(&text).into_owned()
    }
}

fn parse_rule(line: &[u8]) -> Option<(Profiled, u8)> {
    let (letters, rest) = line.split_at(line.iter().position(|letter| !FLAGS.contains(letter))?);
    let flags = (0..FLAGS.len()).filter(|&bit| letters.contains(&FLAGS[bit])).map(|bit| 1 << bit).sum();
    let Some(arrow) = rest.windows(3).position(|window| window == b";->") else {
        return Some((Profiled::Class(Type::parse(rest)?), 0));
    };
    let (name, descriptor) = rest[arrow + 3..].split_at(rest[arrow + 3..].iter().position(|&it| it == b'(')?);
    // The receivers that a call has seen may follow a `+`.
    let proto =
        Proto::parse(descriptor).or_else(|| Proto::parse(descriptor.split(|&it| it == b'+').next()?))?;
    (!name.is_empty())
        .then_some((Profiled::Method(Type::parse(&rest[..=arrow])?, Symbol::new(name), proto), flags))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_of_one_item_join() {
        let lines = ["PHLa/B;->m(I)V", "La/B;", "SLa/B;->m(I)V+La/C;,La/D;", "[La/B;", "La/B;-><init>()V"];
        let profile: Profile = lines.iter().map(|line| parse_rule(line.as_bytes()).unwrap()).collect();
        assert_eq!(profile.text(), b"HSPLa/B;->m(I)V\nLa/B;\n[La/B;\nLa/B;-><init>()V\n");
    }

    #[test]
    fn malformed_rules_are_refused() {
        for line in ["HSP", "a.B", "La/B;->m", "La/B;->(I)V", "HLa/**->**(**)**", "XLa/B;->m()V"] {
            assert_eq!(parse_rule(line.as_bytes()), None, "{line}");
        }
    }
}
