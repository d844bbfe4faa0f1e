//! `META-INF/*.kotlin_module`, in which the compiler looks for the classes that hold a package's top-level code.

use cortado_model::{Diagnostic, Result, Symbol, Type};

use crate::schema::Schema;
use crate::strings::{StringReader, StringWriter, replaced};
use crate::wire::{Message, Value};

const PACKAGE_PARTS: u32 = 1;
const JVM_PACKAGE: u32 = 3;

const PACKAGE_NAME: u32 = 1;
const FACADE_NAME: u32 = 4;
/// For the parts in the package itself, and for those that `@JvmPackageName` moved: the fields of their names, and
/// of their facades' indices plus one.
const LISTS: [(u32, u32); 2] = [(2, 3), (5, 7)];
const MOVED_TO: u32 = 6;

/// `follow` gives the new name of a class that still has its metadata and its package. Returns `None` if no class
/// is left, where there were some.
pub fn rewrite_module(bytes: &[u8], follow: &dyn Fn(Type) -> Option<Type>) -> Result<Option<Vec<u8>>> {
    let (header, old) =
        read(bytes).ok_or_else(|| Diagnostic::new("it is no Kotlin module file that cortado can read"))?;
    let packages: Vec<&[u8]> = old.byte_strings(JVM_PACKAGE).collect();
    let (mut new, mut has_changed) = (Message::new(Schema::Module), false);
    for (number, value) in &old.fields {
        let Value::Message(parts) = value else {
            new.fields.push((*number, value.clone()));
            continue;
        };
        let parts = rewrite_parts(parts, &packages, &mut |class| {
            let renamed = follow(class);
            has_changed |= renamed != Some(class);
            renamed
        });
        new.fields.extend(parts.map(|parts| (PACKAGE_PARTS, Value::Message(parts))));
    }
    if !has_changed {
        return Ok(Some(bytes.to_vec()));
    }
    Ok(new
        .messages(PACKAGE_PARTS)
        .next()
        .map(|_| [header, &new.write(&mut StringWriter::default())].concat()))
}

/// The header is a count, that many parts of a version, and from 1.4 on some flags, all as ints.
fn read(bytes: &[u8]) -> Option<(&[u8], Message)> {
    let int = |index: usize| Some(u32::from_be_bytes(*bytes.get(index * 4..)?.first_chunk()?));
    let count = int(0).filter(|count| (2..8).contains(count))? as usize;
    let has_flags = [int(1)?, int(2)?] >= [1, 4];
    let (header, rest) = bytes.split_at_checked((1 + count + usize::from(has_flags)) * 4)?;
    Some((header, Message::read(Schema::Module, rest, &StringReader::default())?))
}

fn rewrite_parts(
    old: &Message,
    jvm_packages: &[&[u8]],
    follow: &mut dyn FnMut(Type) -> Option<Type>,
) -> Option<Message> {
    let own_package = old.byte_strings(PACKAGE_NAME).next()?;
    let mut follow = |package: &[u8], name: &[u8]| {
        let separator: &[u8] = if package.is_empty() { b"" } else { b"/" };
        let path = [&replaced(package, b'.', b'/'), separator, name].concat();
        let renamed = follow(Type::named(Symbol::from(str::from_utf8(&path).ok()?).bytes())?)?.to_string();
        Some(renamed.rsplit('/').next()?.as_bytes().to_vec())
    };
    let mut fields = vec![(PACKAGE_NAME, Value::Bytes(own_package.to_vec()))];
    let (old_facades, mut facades): (Vec<_>, Vec<Vec<u8>>) =
        (old.byte_strings(FACADE_NAME).collect(), Vec::new());
    let moves: Vec<u64> = old.numbers(MOVED_TO).collect();
    for (is_moved, (names, facade_indices)) in [false, true].into_iter().zip(LISTS) {
        let indices = old.numbers(facade_indices).chain(std::iter::repeat(0));
        for (place, (name, facade)) in old.byte_strings(names).zip(indices).enumerate() {
            // The last package that is listed holds for the rest.
            let target = moves.get(place).or(moves.last()).copied().filter(|_| is_moved);
            let package = target.and_then(|it| jvm_packages.get(it as usize).copied()).unwrap_or(own_package);
            let facade = facade
                .checked_sub(1)
                .and_then(|it| old_facades.get(it as usize))
                .map(|it| follow(package, it));
            let Some(name) = follow(package, name).filter(|_| facade != Some(None)) else { continue };
            let index = facade.flatten().map_or(0, |facade| {
                1 + facades.iter().position(|other| *other == facade).unwrap_or_else(|| {
                    facades.push(facade);
                    facades.len() - 1
                })
            });
            fields.extend([(names, Value::Bytes(name)), (facade_indices, Value::Number(index as u64))]);
            fields.extend(target.map(|target| (MOVED_TO, Value::Number(target))));
        }
    }
    fields.extend(facades.into_iter().map(|facade| (FACADE_NAME, Value::Bytes(facade))));
    (fields.len() > 1).then_some(Message { schema: Schema::PackageParts, fields })
}
