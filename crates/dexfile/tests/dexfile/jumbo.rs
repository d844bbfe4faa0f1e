//! Methods keep their meaning when `const-string` is widened.

use cortado_dexfile::{
    Class, Code, Instruction, Opcode, Reference, Try, WriteOptions, instructions, write_single,
};

use crate::fixture::{add_method, at_level, class, code, read, smali, verify};

/// A class whose strings sort before the lower-case ones, and take all the narrow indices.
fn filler() -> Class {
    let mut class = class("Filler");
    let strings = (0..0x1_0000).map(|number| Reference::String(format!("S{number}").as_str().into()));
    add_method(&mut class, "fill", strings);
    class
}

/// Every place that something leads to loads a string of its own. Each branch only just reaches.
fn source() -> String {
    let strings = |count| "const-string v0, \"pad\"\n".repeat(count);
    let (short, long) = (strings(60), strings(16_000));
    format!(
        ".class LJumbo;\n.super Ljava/lang/Object;\n.method static run(I[I)V\n.registers 3
        :top\nconst-string v0, \"top\"\nif-gtz p0, :far\n{long}if-eq p0, p0, :top\n:far
        .line 5\nconst-string v0, \"far\"\nif-nez p0, :pad\ngoto :near\n:pad\n{short}:near
        const-string v0, \"near\"\n:start\nconst-string v0, \"start\"\nfill-array-data p1, :array
        :end\nconst-string v0, \"end\"\n.catchall {{:start .. :end}} :handler
        sparse-switch p0, :cases\nif-ltz p0, :last\ngoto/16 :last
        :array\n.array-data 4\n1 2 3\n.end array-data
        :handler\nconst-string v0, \"handler\"\n{long}:last\nconst-string v0, \"last\"\nreturn-void
        :cases\n.sparse-switch\n1 -> :top\n9 -> :last\n.end sparse-switch\n.end method\n"
    )
}

fn string_at(code: &Code, address: u32) -> String {
    match code.references.iter().find(|reference| reference.0 == address) {
        Some((_, Reference::String(text))) => text.to_string(),
        _ => "next".to_owned(),
    }
}

#[test]
fn branches_tables_tries_and_lines_follow_their_instructions() {
    let mut classes = read(&smali(&source()));
    assert_eq!(read(&write_single(&classes, &at_level(21)).unwrap()), classes);
    classes.push(filler());
    let file = write_single(&classes, &at_level(21)).unwrap();
    verify(&file);
    let classes = read(&file);
    let run = code(&classes[1], "run");
    let describe = |branch: Instruction| {
        let targets = match branch.table(&run.units) {
            Ok(table) => {
                let cases =
                    table.cases(branch.address).map(|(key, to)| format!("{key}:{}", string_at(run, to)));
                cases.chain(table.elements().map(|element| element.to_string())).collect()
            }
            Err(_) => vec![string_at(run, branch.target()?)],
        };
        Some(format!("{} {}", branch.opcode.name(), targets.join(" ")))
    };
    let branches: Vec<_> = instructions(&run.units).map(Result::unwrap).filter_map(describe).collect();
    let expected = "if-lez pad, goto/32 far, if-ne far, goto/32 top, if-nez pad, goto/16 near, \
        fill-array-data 1 2 3, sparse-switch 1:top 9:last, if-gez next, goto/32 last, goto/32 last";
    assert_eq!(branches.join(", "), expected);
    let (range, handler) = (run.tries[0], run.handlers[0].catch_all.unwrap());
    let places = [range.start, range.end, handler, run.debug.lines[0].0];
    assert_eq!(places.map(|address| string_at(run, address)), ["start", "end", "handler", "far"]);
}

#[test]
fn a_long_try_is_split_and_moved_addresses_become_lines() {
    let mut class = filler();
    add_method(&mut class, "narrow", [Reference::String("S0".into())]);
    let long = add_method(&mut class, "long", vec![Reference::String("wide".into()); 30_000]);
    long.tries = [Try { start: 0, end: 60_000, handler: 0 }].into();
    long.handlers = [cortado_dexfile::Handler { catches: Vec::new(), catch_all: Some(60_000) }].into();
    let file = write_single(&[class], &WriteOptions { addresses_are_lines: true, ..at_level(21) }).unwrap();
    let classes = read(&file);
    let (long, narrow) = (code(&classes[0], "long"), code(&classes[0], "narrow"));
    let ranges: Vec<_> = long.tries.iter().map(|range| (range.start, range.end)).collect();
    assert_eq!(ranges, [(0, 65_535), (65_535, 90_000)]);
    assert!(long.debug.lines.contains(&(300, 200)));
    assert!(narrow.debug.is_empty() && narrow.units[0] == Opcode::ConstString as u16);
}
