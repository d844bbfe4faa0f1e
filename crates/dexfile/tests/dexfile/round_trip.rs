//! What is read is what smali was given, and writing it changes nothing.

use cortado_dexfile::{
    DebugEvent, DebugInfo, DexFile, EncodedValue, Instruction, Opcode, WriteOptions, instructions, write,
    write_single,
};

use crate::fixture::{
    EVERYTHING, add_method, at_level, class, code, dexdump, named, read, repair_checksum, set_word, word,
};

fn first(units: &[u16], opcode: Opcode) -> Instruction<'_> {
    instructions(units).map(Result::unwrap).find(|instruction| instruction.opcode == opcode).unwrap()
}

#[test]
fn operands_and_payloads_are_decoded() {
    let classes = read(&EVERYTHING);
    let wide = &code(&classes[0], "wide").units;
    assert_eq!(first(wide, Opcode::ConstWide).literal(), 0x123_4567_89ab_cdef);
    assert_eq!(first(wide, Opcode::ConstWideHigh16).literal(), -0x4000_0000_0000_0000);
    assert_eq!(first(wide, Opcode::Const4).literal(), -8);
    assert_eq!(first(wide, Opcode::ShlLong).registers(), [0, 0, 2]);
    let run = &code(&classes[0], "run").units;
    assert!(first(run, Opcode::InvokePolymorphic).arguments().eq([1, 0]));
    assert!(first(run, Opcode::FillArrayData).table(run).unwrap().elements().eq([-1, 2, 0x7fff]));
    let (done, third) = (first(run, Opcode::ReturnVoid).address, first(run, Opcode::IfEqz).address);
    let cases = |switch: Instruction| switch.table(run).unwrap().cases(switch.address).collect::<Vec<_>>();
    assert_eq!(cases(first(run, Opcode::PackedSwitch)), [(-1, done), (0, third)]);
    assert_eq!(cases(first(run, Opcode::SparseSwitch)), [(-100, third), (0x1_0000, done)]);
}

#[test]
fn values_and_debug_information_are_read() {
    let class = &read(&EVERYTHING)[0];
    let values: Vec<_> = class.fields.iter().map(|field| field.value.clone()).collect();
    let text = EncodedValue::String("text".into());
    assert_eq!(values, [None, Some(EncodedValue::Boolean(true)), Some(text), None, None]);
    let element = |name: &str| {
        let elements = &class.annotations[0].annotation.elements;
        elements.iter().find(|element| element.0 == name.into()).unwrap().1.clone()
    };
    let ints = [0, -1, 127, 128, -128, -129, i32::MAX, i32::MIN].map(EncodedValue::Int);
    assert_eq!(element("ints"), EncodedValue::Array(ints.into()));
    let doubles = [0.0, -0.0, 1.5, 0.1].map(|number: f64| EncodedValue::Double(number.to_bits()));
    assert_eq!(element("doubles"), EncodedValue::Array(doubles.into()));
    let debug = &code(class, "wide").debug;
    assert_eq!(*debug.lines, [(0, 1000), (5, 3), (8, 73), (9, 69)]);
    assert_eq!(*debug.parameter_names, [Some("first".into())]);
    assert!(debug.events.contains(&(7, DebugEvent::EndLocal(0))));
}

#[test]
fn writing_gives_equal_classes_in_no_more_bytes() {
    let classes = read(&EVERYTHING);
    let file = write_single(&classes, &at_level(28)).unwrap();
    dexdump(&file);
    assert_eq!(read(&file), classes);
    assert!(file.len() <= EVERYTHING.len(), "{} > {}", file.len(), EVERYTHING.len());
}

#[test]
fn every_step_of_line_and_address_comes_back() {
    let mut class = class("A");
    let code = add_method(&mut class, "m", []);
    let (mut lines, mut address, mut line) = (Vec::new(), 0, 1u32);
    for address_step in [0, 1, 15, 16, 17, 143, 145] {
        for line_step in (-80..80).chain([i32::MAX, i32::MIN]) {
            (address, line) = (address + address_step, line.wrapping_add_signed(line_step));
            lines.push((address, line));
        }
    }
    code.units = vec![Opcode::ReturnVoid as u16; address as usize + 1].into();
    code.debug = DebugInfo { lines: lines.into(), ..DebugInfo::default() };
    let classes = [class];
    assert!(read(&write_single(&classes, &at_level(21)).unwrap()) == classes);
}

#[test]
fn the_order_of_the_input_does_not_show_and_supertypes_come_first() {
    let mut classes = read(&EVERYTHING);
    classes.extend(["a", "b", "c"].map(class));
    classes[1].superclass = Some(named("c"));
    let file = write(classes.clone(), &at_level(28)).unwrap();
    classes[0].methods.reverse();
    classes[0].fields.reverse();
    classes.reverse();
    assert_eq!(write(classes, &at_level(28)).unwrap(), file);
    let order: Vec<_> = DexFile::parse(&file[0]).unwrap().class_types().collect();
    assert_eq!(order, ["c", "a", "b", "p/Everything"].map(named));
}

#[test]
fn the_level_gives_the_version_and_markers_are_found() {
    for (api, version) in [(21, 35), (24, 37), (26, 38), (28, 39)] {
        let options = WriteOptions { markers: vec!["~~D8{}".into(), "~~R8{}".into()], ..at_level(api) };
        let file = DexFile::parse(write_single(&[class("é")], &options).unwrap()).unwrap();
        assert_eq!((file.version(), file.markers()), (version, options.markers));
    }
}

#[test]
fn only_annotations_for_tools_are_dropped() {
    let mut class = read(&EVERYTHING).remove(0);
    class.drop_build_annotations();
    let method = |name: &str| class.methods.iter().find(|it| it.reference.name == name.into()).unwrap();
    assert!(class.fields.iter().all(|field| field.annotations.is_empty()));
    assert_eq!((method("fast").annotations.len(), method("fast").parameter_annotations.len()), (1, 0));
    assert_eq!((class.annotations.len(), method("wide").parameter_annotations.len()), (1, 2));
}

/// Two headers with their maps, the second of which has only its own class.
#[test]
fn a_container_gives_the_classes_of_all_its_parts() {
    const HEADER: usize = 0x78;
    const PART: usize = HEADER + 96;
    let mut bytes = vec![0; 2 * PART + 28];
    let (whole, text) = (bytes.len(), 2 * PART);
    bytes[text..text + 28].copy_from_slice(b"\x03LA;\0\x03LB;\0\x0fLjava/lang/Obj;\0\0");
    for (part, start) in [0, PART].into_iter().enumerate() {
        let (strings, types, definition, map) = (start + HEADER, start + 128, start + 136, start + 168);
        let size = if part == 0 { PART } else { whole - PART };
        let rows: [(usize, &[usize]); 4] = [
            (start + 32, &[size, HEADER, 0x1234_5678, 0, 0, map, 2, strings, 2, types]),
            (start + 96, &[1, definition, 0, 0, whole, start]),
            (strings, &[text + 5 * part, text + 10, 0, 1, 0, 1, 1, 0, 0xffff_ffff]),
            (map, &[3, 1, 2, strings, 2, 2, types, 6, 1, definition]),
        ];
        for (at, words) in rows {
            words.iter().enumerate().for_each(|(i, &value)| set_word(&mut bytes, at + 4 * i, value));
        }
        bytes[start..start + 8].copy_from_slice(b"dex\n041\0");
        let end = start + word(&bytes, start + 32);
        repair_checksum(&mut bytes[start..end]);
    }
    assert_eq!(read(&bytes).iter().map(|class| class.ty).collect::<Vec<_>>(), ["A", "B"].map(named));
}
