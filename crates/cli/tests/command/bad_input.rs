//! Bad input gets status 1 and a message that says where it is, and leaves an existing output untouched.

use crate::fixtures::{Entry, SAMPLE, Scratch, checked, classes, find, zip};
use crate::toolchain::files;

const EARLIER_OUTPUT: &[u8] = b"the output of an earlier run";

#[track_caller]
fn assert_rejected(archive: &[u8], mentions: &[&str]) {
    let scratch = Scratch::new();
    scratch.write("in.jar", archive);
    scratch.write("out.jar", EARLIER_OUTPUT);
    let outcome = scratch.try_cortado("opt in.jar -o out.jar");
    assert_eq!(outcome.status, Some(1), "{outcome}");
    assert!(!outcome.stderr.contains("panicked") && outcome.stdout.is_empty(), "{outcome}");
    for word in ["in.jar"].iter().chain(mentions) {
        assert!(outcome.stderr.contains(word), "the message does not mention {word}: {outcome}");
    }
    assert_eq!(scratch.read("out.jar"), EARLIER_OUTPUT);
    assert_eq!(checked(files(&scratch.path(""))).len(), 2, "a temporary file was left behind");
}

fn sample_class() -> Vec<u8> {
    find(&classes("Sample"), SAMPLE).bytes.clone()
}

/// Builds class `Broken` with `static int faulty(int)`, at a version that needs no frames.
/// It has two stack words and two locals, and pool entry 2 is the class.
fn class_with_code(code: &[u8], handlers: &[[u16; 4]]) -> Vec<u8> {
    let words = |values: &[u16]| -> Vec<u8> { values.iter().flat_map(|value| value.to_be_bytes()).collect() };
    let sized = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let text = |text: &str| [&[1], &words(&[text.len() as u16])[..], text.as_bytes()].concat();
    let table = [words(&[handlers.len() as u16]), words(handlers.as_flattened())].concat();
    let body = [words(&[2, 2]), sized(code), table, words(&[0])].concat();
    let pool = [text("Broken"), vec![7, 0, 1], text("java/lang/Object"), vec![7, 0, 3]].concat();
    let names = [text("faulty"), text("(I)I"), text("Code")].concat();
    let header = words(&[0xcafe, 0xbabe, 0, 49, 8]);
    let (class, method) = (words(&[0x21, 2, 4, 0, 0, 1]), words(&[0x9, 5, 6, 1, 7]));
    [header, pool, names, class, method, sized(&body), words(&[0])].concat()
}

#[track_caller]
fn assert_code_rejected(code: &[u8], handlers: &[[u16; 4]]) {
    let mut entries = classes("Sample");
    entries.push(Entry::new("Broken.class", class_with_code(code, handlers)));
    assert_rejected(&zip(&entries), &["Broken", "faulty"]);
}

// Opcodes, JVMS 6.5.
const ACONST_NULL: u8 = 0x01;
const ICONST_0: u8 = 0x03;
const LCONST_0: u8 = 0x09;
const FCONST_0: u8 = 0x0b;
const SIPUSH: u8 = 0x11;
const ILOAD_0: u8 = 0x1a;
const ILOAD_1: u8 = 0x1b;
const FSTORE_0: u8 = 0x43;
const POP: u8 = 0x57;
const IADD: u8 = 0x60;
const IFEQ: u8 = 0x99;
const GOTO: u8 = 0xa7;
const RET: u8 = 0xa9;
const IRETURN: u8 = 0xac;
const ARETURN: u8 = 0xb0;
const GETSTATIC: u8 = 0xb2;
const UNASSIGNED: u8 = 0xe0;

#[test]
fn the_class_that_the_other_tests_break_is_sound() {
    let class = class_with_code(&[ILOAD_0, IFEQ, 0, 3, ILOAD_0, IRETURN], &[]);
    let scratch = Scratch::with_jar(&[Entry::new("Broken.class", class)]);
    scratch.optimize("--reemit --check");
    assert!(scratch.jdk("javap", "-cp out.jar Broken").contains("static int faulty(int)"));
}

#[test]
fn stack_heights_differ_at_a_merge() {
    assert_code_rejected(&[ILOAD_0, IFEQ, 0, 4, ICONST_0, ILOAD_0, IRETURN], &[]);
}

#[test]
fn stack_grows_in_a_loop() {
    assert_code_rejected(&[ICONST_0, GOTO, 0xff, 0xff], &[]);
}

#[test]
fn stack_kinds_differ_at_a_merge() {
    assert_code_rejected(&[ILOAD_0, IFEQ, 0, 7, ICONST_0, GOTO, 0, 4, FCONST_0, IRETURN], &[]);
}

#[test]
fn local_kinds_differ_at_a_merge() {
    assert_code_rejected(&[ILOAD_0, IFEQ, 0, 5, FCONST_0, FSTORE_0, ILOAD_0, IRETURN], &[]);
}

#[test]
fn stack_underflows() {
    assert_code_rejected(&[ILOAD_0, IADD, IRETURN], &[]);
}

#[test]
fn operand_has_the_wrong_kind() {
    assert_code_rejected(&[ILOAD_0, FCONST_0, IADD, IRETURN], &[]);
    assert_code_rejected(&[ACONST_NULL, ARETURN], &[]);
    assert_code_rejected(&[LCONST_0, POP, IRETURN], &[]);
    assert_code_rejected(&[RET, 0], &[]);
}

#[test]
fn local_is_never_written() {
    assert_code_rejected(&[ILOAD_1, IRETURN], &[]);
}

#[test]
fn control_leaves_the_instructions() {
    assert_code_rejected(&[ILOAD_0, POP], &[]);
    assert_code_rejected(&[GOTO, 0, 100], &[]);
    assert_code_rejected(&[GOTO, 0, 5, SIPUSH, 0, ILOAD_0, IRETURN], &[]);
    assert_code_rejected(&[ILOAD_0, IRETURN], &[[0, 2, 40, 0]]);
}

#[test]
fn instruction_is_malformed() {
    assert_code_rejected(&[UNASSIGNED, ILOAD_0, IRETURN], &[]);
    assert_code_rejected(&[SIPUSH, 0], &[]);
    assert_code_rejected(&[GETSTATIC, 0, 99, IRETURN], &[]);
    assert_code_rejected(&[GETSTATIC, 0, 2, IRETURN], &[]);
}

#[test]
fn class_is_truncated() {
    let class = sample_class();
    for length in [0, 3, 9, 40, class.len() / 2, class.len() * 3 / 4, class.len() - 1] {
        assert_rejected(&zip(&[Entry::new(SAMPLE, &class[..length])]), &["Sample"]);
    }
}

#[test]
fn class_has_a_bad_magic_number_or_pool_tag() {
    for offset in [0, 10] {
        let mut class = sample_class();
        class[offset] = 99;
        assert_rejected(&zip(&[Entry::new(SAMPLE, class)]), &["Sample"]);
    }
}

#[test]
fn archive_is_truncated_or_no_archive() {
    let archive = zip(&classes("Sample"));
    for length in [0, 2, 40, archive.len() / 2, archive.len() - 30] {
        assert_rejected(&archive[..length], &[]);
    }
    assert_rejected(b"This text is long enough to hold the end record of an archive.", &[]);
}

#[test]
fn compressed_data_is_corrupt() {
    let mut archive = zip(&[Entry::new(SAMPLE, sample_class())]);
    archive[200..260].fill(0xff);
    assert_rejected(&archive, &["Sample"]);
}

#[test]
fn checksum_is_wrong() {
    let mut archive = zip(&[Entry::new(SAMPLE, sample_class()).stored()]);
    let text = archive.windows(12).position(|window| window == b"on the field").unwrap();
    archive[text] = b'O';
    assert_rejected(&archive, &["Sample"]);
}

#[test]
fn input_does_not_exist() {
    let scratch = Scratch::new();
    let outcome = scratch.try_cortado("opt nowhere.jar -o out.jar");
    assert!(outcome.status == Some(1) && outcome.stderr.contains("nowhere.jar"), "{outcome}");
    assert!(!scratch.path("out.jar").exists());
}

#[test]
fn failure_leaves_an_output_folder_untouched() {
    let scratch =
        Scratch::with_jar(&[Entry::new("first.txt", "text"), Entry::new(SAMPLE, &sample_class()[..50])]);
    scratch.write("out/earlier.txt", EARLIER_OUTPUT);
    assert_eq!(scratch.try_cortado("opt in.jar -o out").status, Some(1));
    assert_eq!(scratch.read("out/earlier.txt"), EARLIER_OUTPUT);
    assert_eq!(checked(files(&scratch.path(""))).len(), 2);
}

/// Changes a few bytes of `original` for each seed, and lets cortado accept or reject the result.
fn assert_mutations_are_survived(original: &[u8], rounds: u64, package: impl Fn(Vec<u8>) -> Vec<u8>) {
    let scale = std::env::var("CORTADO_MUTATION_SCALE").map_or(1, |text| text.parse().unwrap());
    let scratch = Scratch::new();
    let mut failures = Vec::new();
    for seed in 0..rounds * scale {
        let mut state = seed;
        let mut below = |limit: usize| {
            // Knuth's 64-bit linear congruential generator; only its high bits are good.
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % limit
        };
        let mut bytes = original.to_vec();
        for _ in 0..=below(2) {
            let offset = below(bytes.len());
            let old = bytes[offset];
            bytes[offset] = [old.wrapping_add(1), old.wrapping_sub(1), 0, 0xff, below(256) as u8][below(5)];
        }
        scratch.write("in.jar", &package(bytes));
        let flags = ["", "--reemit", "--reemit --debug"][below(3)];
        let outcome = scratch.try_cortado(&format!("opt in.jar -o out.jar --threads 1 {flags}"));
        if !matches!(outcome.status, Some(0 | 1)) || outcome.stderr.contains("panicked") {
            failures.push(format!("seed {seed}: {outcome}"));
        }
    }
    assert!(
        failures.is_empty(),
        "{} failures:\n{}",
        failures.len(),
        failures[..failures.len().min(5)].join("\n")
    );
}

#[test]
fn mutated_classes_never_crash() {
    assert_mutations_are_survived(&sample_class(), 300, |class| zip(&[Entry::new(SAMPLE, class).stored()]));
}

#[test]
fn mutated_archives_never_crash() {
    // Small entries, so that most mutations hit the archive's own records.
    let class = Entry::new("Broken.class", class_with_code(&[ILOAD_0, IRETURN], &[]));
    assert_mutations_are_survived(&zip(&[class, Entry::new("a.txt", "text").stored()]), 100, |archive| {
        archive
    });
}
