//! What the link says when a tool is missing, and its veneers under qemu.

use super::*;

const EMPTY: Executable =
    Executable { text: &[0xc3], data: &[0], image_offset: 0, runtime_calls: &[], symbols: None };

#[test]
fn a_missing_compiler_says_what_to_install_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out");
    fs::write(&output, "old").unwrap();
    for target in Target::ALL {
        let error = link_with("no-such-cc -O".into(), target, &EMPTY, b"", &output).unwrap_err();
        assert!(error.to_string().contains("`apt-get install gcc"), "{error}");
    }
    assert_eq!(fs::read(&output).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_missing_static_library_says_what_to_install() {
    let advice = |errors| explain_failure(Target::X86_64, "cc", errors).to_string();
    assert!(advice("/usr/bin/ld: cannot find -lc: No such file").contains("install libc6-dev"));
    assert!(advice("collect2: fatal error: cannot find 'ld'").contains("binutils"));
    assert!(!advice("undefined reference to `main'").contains("install"));
}

#[test]
fn a_runtime_must_be_an_archive() {
    assert!(runtime_symbols(b"\x7fELF").unwrap_err().to_string().contains("not a static library"));
}

/// Calls the code at the start of the text with a thread in its register. `probe` checks what the veneer stored.
const PROBE: &str = r#"
#include <stdlib.h>
#ifdef __aarch64__
register unsigned long *thread asm("x28");
#define THUMB 0
#else
register unsigned long *thread asm("r10");
#define THUMB 1
#endif
static unsigned long header[8];
void probe(void) {
    exit(header[JAVA_SP] == (unsigned long) __builtin_dwarf_cfa() && header[JAVA_PC] == TEXT + 4 + THUMB ? 42 : 1);
}
int main(void) { thread = header; ((void (*)(void)) (TEXT + THUMB))(); return 2; }
"#;

fn run(command: &mut Command) -> Option<i32> {
    command.status().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program())).code()
}

#[test]
fn a_veneer_records_the_call_and_reaches_the_runtime() {
    use cortado_abi::ThreadHeader;
    use std::mem::offset_of;

    let calls =
        [(Target::Aarch64, "qemu-aarch64", [0, 0, 0, 0x94]), (Target::Armv7, "qemu-arm", [0, 0xf0, 0, 0xf8])];
    for (target, emulator, text) in calls {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("probe.c"), PROBE).unwrap();
        let mut compile = Command::new(Compiler::of(target).default);
        compile.current_dir(folder.path()).args(["-c", "-fno-pie", "probe.c"]);
        compile.arg(format!("-DTEXT={TEXT_ADDRESS}ul"));
        compile.arg(format!("-DJAVA_SP={}", offset_of!(ThreadHeader<u8>, java_sp)));
        compile.arg(format!("-DJAVA_PC={}", offset_of!(ThreadHeader<u8>, java_pc)));
        assert_eq!(run(&mut compile), Some(0));
        let executable = Executable { text: &text, runtime_calls: &[(0, "probe".into())], ..EMPTY };
        // A linker goes by what a file holds, so an object serves as the library.
        link(target, &executable, &fs::read(path("probe.o")).unwrap(), &path("out")).unwrap();
        assert_eq!(run(Command::new(emulator).arg(path("out"))), Some(42), "{target:?}");
    }
}
