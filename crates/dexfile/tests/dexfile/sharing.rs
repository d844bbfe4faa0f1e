//! Equal items are written once, where ART allows that.

use cortado_dexfile::{Class, DebugInfo, Opcode, Reference, write_single};

use crate::fixture::{EVERYTHING, add_method, at_level, class, dexdump, method_of, named, read, section};

const CODE: usize = 0x2001;
const DEBUG_INFO: usize = 0x2003;

#[test]
fn code_is_shared_only_from_level_31() {
    let mut class = class("A");
    for name in ["a", "b"] {
        add_method(&mut class, name, []).debug.lines = [(0, 7)].into();
    }
    let classes = [class];
    for (api, items) in [(30, 2), (31, 1)] {
        let file = write_single(&classes, &at_level(api)).unwrap();
        dexdump(&file);
        assert_eq!((section(&file, CODE).0, section(&file, DEBUG_INFO).0), (items, 1));
        assert_eq!(read(&file), classes);
    }
}

#[test]
fn code_that_calls_super_is_never_shared() {
    for (opcode, items) in [(Opcode::InvokeVirtual, 1), (Opcode::InvokeSuper, 2)] {
        let mut classes = ["A", "B"].map(class);
        for class in &mut classes {
            add_method(class, "run", [Reference::Method(method_of(named("C"), "run"))]).units[0] =
                opcode as u16;
        }
        assert_eq!(section(&write_single(&classes, &at_level(31)).unwrap(), CODE).0, items);
    }
}

#[test]
fn methods_whose_lines_count_addresses_share_the_longest_program() {
    let mut class = class("A");
    for (name, strings, first_line) in [("a", 1, 1), ("b", 9, 1), ("c", 4, 1), ("d", 4, 2)] {
        let code = add_method(&mut class, name, vec![Reference::String("s".into()); strings]);
        code.debug = DebugInfo::by_address(first_line, code.units.len());
    }
    let classes = [class];
    let file = write_single(&classes, &at_level(21)).unwrap();
    assert_eq!(section(&file, DEBUG_INFO).0, 2);
    assert_eq!(read(&file), classes);
}

#[test]
fn classes_share_annotations_and_their_directory() {
    let annotations = read(&EVERYTHING).remove(0).annotations;
    let classes = ["A", "B"].map(|name| Class { annotations: annotations.clone(), ..class(name) });
    let file = write_single(&classes, &at_level(28)).unwrap();
    dexdump(&file);
    assert_eq!([0x2004, 0x1003, 0x2006].map(|kind| section(&file, kind).0), [1; 3]);
    assert_eq!(read(&file), classes);
}
