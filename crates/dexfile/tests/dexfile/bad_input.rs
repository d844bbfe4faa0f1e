//! A corrupt file gets a diagnostic, and whatever the reader accepts can be written.

use cortado_dexfile::{Class, DexFile, EncodedValue, Opcode, Reference, write_single};
use cortado_model::Result;

use crate::fixture::{EVERYTHING, add_method, at_level, class, read, repair_checksum, section, set_word};

fn try_read(file: &[u8]) -> Result<Vec<Class>> {
    DexFile::parse(file)?.classes()
}

#[track_caller]
fn assert_refused(file: &[u8], reason: &str) {
    let error = try_read(file).expect_err(reason).to_string();
    assert!(error.contains(reason), "{error}");
}

#[test]
fn a_wrong_header_is_refused() {
    (0..EVERYTHING.len()).for_each(|len| assert!(try_read(&EVERYTHING[..len]).is_err()));
    let cases: [(usize, &[u8], &str); 6] = [
        (0, b"PK", "magic number"),
        (0, b"cdex", "compact DEX"),
        (4, b"042", "version 042"),
        (40, &[0x12, 0x34, 0x56, 0x78], "byte order"),
        (52, &[0, 0, 0, 1], "outside the file"),
        (56, &[0xff; 4], "disagree"),
    ];
    for (at, bytes, reason) in cases {
        let mut file = EVERYTHING.clone();
        file[at..at + bytes.len()].copy_from_slice(bytes);
        repair_checksum(&mut file);
        assert_refused(&file, reason);
    }
    let mut file = EVERYTHING.clone();
    file[200] ^= 1;
    assert_refused(&file, "checksum");
}

#[test]
fn wrong_code_is_refused() {
    let cases: [(&[u16], &str); 8] = [
        (&[0x00e3, 0], "unknown opcode 0xe3"),
        (&[Opcode::Const as u16, 0], "runs past the end"),
        (&[Opcode::ReturnWide as u16], "uses v1, and there are 1"),
        (&[0x0200 | Opcode::InvokeStaticRange as u16, 0, 0], "uses v1"),
        (&[Opcode::Goto16 as u16, 1], "no instruction starts at 0x1"),
        (&[Opcode::PackedSwitch as u16, 4, 0, 0, 0x200, 0], "has no payload"),
        (&[Opcode::PackedSwitch as u16, 4, 0, 0, 0x100, 1, 0, 0, 4, 0], "no instruction starts at 0x4"),
        (&[Opcode::ConstString as u16, 999], "A: run()V: string index 999 is out of range"),
    ];
    for (units, reason) in cases {
        let mut class = class("A");
        add_method(&mut class, "run", []).units = units.into();
        assert_refused(&write_single(&[class], &at_level(21)).unwrap(), reason);
    }
}

#[test]
fn deep_values_are_refused() {
    let mut classes = read(&EVERYTHING);
    let deep = (0..300).fold(EncodedValue::Null, |inner, _| EncodedValue::Array(vec![inner]));
    classes[0].annotations[0].annotation.elements[0].1 = deep;
    assert_refused(&write_single(&classes, &at_level(28)).unwrap(), "nested more than");
}

#[test]
fn a_small_file_cannot_stand_for_a_vast_program() {
    let mut large = read(&EVERYTHING).remove(0).annotations;
    large[0].annotation.elements =
        vec![("value".into(), EncodedValue::Array(vec![EncodedValue::Null; 50_000]))];
    let mut classes: Vec<Class> = (0..200).map(|number| class(&format!("C{number:03}"))).collect();
    classes[0].annotations = large;
    add_method(&mut classes[1], "run", [Reference::String("s".into())]);
    let mut file = write_single(&classes, &at_level(21)).unwrap();
    let honest = DexFile::parse(file.clone()).unwrap();
    assert!((0..200).all(|_| honest.class(0).is_ok()), "reading a class again is free");
    let (definitions, directory) = (section(&file, 6).1, section(&file, 0x2006).1);
    (0..200).for_each(|row| set_word(&mut file, definitions + 32 * row + 20, directory));
    repair_checksum(&mut file);
    assert_refused(&file, "shares its items");
}

#[test]
fn mutations_never_panic() {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut random = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let (rounds, mut accepted) = (30_000, 0);
    for _ in 0..rounds {
        let mut file = EVERYTHING.clone();
        for _ in 0..=random(3) {
            let at = random(file.len());
            file[at] = [0, 1, 0x7f, 0x80, 0xff, file[at] ^ 1 << random(8), random(256) as u8][random(7)];
        }
        repair_checksum(&mut file);
        let Ok(classes) = try_read(&file) else { continue };
        accepted += 1;
        // The first writing may merge equal handlers and annotations.
        let written = write_single(&classes, &at_level(30)).unwrap();
        let again = read(&written);
        assert_eq!(read(&write_single(&again, &at_level(30)).unwrap()), again);
    }
    assert!((rounds / 50..rounds / 2).contains(&accepted), "{accepted} were accepted");
}
