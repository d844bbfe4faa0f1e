//! One ELF object for all compiled code and data, and its link with the runtime by the C compiler.
//!
//! Both sections have fixed addresses and are already patched, so the linker resolves only the calls into
//! the runtime.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use cortado_abi::{DATA_ADDRESS, TEXT_ADDRESS, symbol};
use cortado_model::{Diagnostic, Result, Symbol, bail};
use object::read::archive::ArchiveFile;
use object::write::{self, Object, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, RelocationFlags, SectionKind, elf};
use object::{SymbolFlags, SymbolKind, SymbolScope};

use crate::Target;

const TEXT_SECTION: &str = ".java_text";
const DATA_SECTION: &str = ".java_data";
/// No relocation leads to the code, so the linker is told to keep this symbol.
const TEXT_SYMBOL: &str = "cortado_text";

pub struct Executable<'a> {
    /// At [`TEXT_ADDRESS`].
    pub text: &'a [u8],
    /// Writable, at [`DATA_ADDRESS`].
    pub data: &'a [u8],
    /// Of [`symbol::IMAGE`], in the data.
    pub image_offset: u32,
    /// The offset of each [`crate::RelocationKind::Branch`] in the text that leads into the runtime.
    pub runtime_calls: &'a [(u32, Symbol)],
    /// The name, offset and size of each method, for debuggers. With none, the executable is stripped.
    pub symbols: &'a [(String, u32, u32)],
}

/// The names that a static library defines, from its index.
pub fn runtime_symbols(runtime: &[u8]) -> Result<HashSet<String>> {
    let malformed = |error| Diagnostic::new(format_args!("the runtime is not a static library: {error}"));
    let Some(symbols) = ArchiveFile::parse(runtime).and_then(|file| file.symbols()).map_err(malformed)?
    else {
        bail!("the runtime library has no index: run `ranlib` on it")
    };
    symbols.map(|symbol| Ok(String::from_utf8_lossy(symbol.map_err(malformed)?.name()).into())).collect()
}

/// Makes a static executable. `runtime` is a static library that defines `main`. A failure leaves any old
/// `output` whole.
pub fn link(target: Target, executable: &Executable, runtime: &[u8], output: &Path) -> Result<()> {
    let compiler = env::var_os("CC").filter(|name| !name.is_empty()).unwrap_or_else(|| "cc".into());
    link_with(compiler, target, executable, runtime, output)
}

fn link_with(
    compiler: OsString,
    target: Target,
    executable: &Executable,
    runtime: &[u8],
    output: &Path,
) -> Result<()> {
    let unwritable = |error: std::io::Error| Diagnostic::new(error.kind()).within(output.display());
    // Beside the output, since a rename cannot cross file systems.
    let parent = output.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = tempfile::Builder::new().prefix(".cortado").tempdir_in(parent).map_err(unwritable)?;
    let [object, library, linked] = ["java.o", "runtime.a", "linked"].map(|name| folder.path().join(name));
    fs::write(&object, write_object(target, executable)).map_err(unwritable)?;
    fs::write(&library, runtime).map_err(unwritable)?;

    // As in makefiles, the variable may hold arguments too.
    let name = compiler.to_string_lossy().into_owned();
    let mut words = name.split_whitespace();
    let is_one_word = Path::new(&compiler).is_file();
    let mut command = Command::new(if is_one_word { compiler } else { words.next().unwrap_or("cc").into() });
    command.args(words.filter(|_| !is_one_word)).env("LC_ALL", "C");
    command.args(["-static", "-no-pie", "-o"]).args([&linked, &object, &library]);
    command.args(["-lm", "-lpthread", "-ldl"]);
    command.arg("-Wl,--gc-sections,--build-id=none,-z,noseparate-code,-z,norelro,-z,max-page-size=4096");
    command.arg(format!("-Wl,--undefined={TEXT_SYMBOL},--undefined={}", symbol::IMAGE));
    command.arg(format!("-Wl,--section-start={TEXT_SECTION}={TEXT_ADDRESS:#x}"));
    command.arg(format!("-Wl,--section-start={DATA_SECTION}={DATA_ADDRESS:#x}"));
    command.arg(if executable.symbols.is_empty() { "-Wl,--strip-all" } else { "-Wl,--strip-debug" });
    let outcome = match command.output() {
        Ok(outcome) => outcome,
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(
            "the C compiler `{name}`, which links the executable, was not found: install gcc or clang \
             (`apt install gcc libc6-dev`), or name one in CC"
        ),
        Err(error) => bail!("cannot run the C compiler `{name}`: {error}"),
    };
    if !outcome.status.success() {
        return Err(explain_failure(&name, &String::from_utf8_lossy(&outcome.stderr)));
    }
    fs::rename(&linked, output).map_err(unwritable)
}

fn explain_failure(compiler: &str, errors: &str) -> Diagnostic {
    let is_missing = |names: &[&str]| {
        let absences =
            ["cannot find", "cannot open", "unable to find", "cannot execute", "unable to execute"];
        errors.lines().any(|line| {
            absences.iter().any(|words| line.contains(words)) && names.iter().any(|name| line.contains(name))
        })
    };
    let advice = if is_missing(&["-lc", "-lm", "-lpthread", "-ldl", "crt1.o", "crti.o"]) {
        ": install the static C library (`apt install libc6-dev`, or `dnf install glibc-static`)"
    } else if is_missing(&["'ld'", "command: Executable"]) {
        ": install a linker (`apt install binutils`)"
    } else {
        ""
    };
    Diagnostic::new(format!("`{compiler}` could not link the executable{advice}\n{errors}").trim_end())
}

fn write_object(target: Target, executable: &Executable) -> Vec<u8> {
    let (architecture, r_type, addend) = match target {
        Target::X86_64 => (Architecture::X86_64, elf::R_X86_64_PLT32, -4),
    };
    let mut object = Object::new(BinaryFormat::Elf, architecture, Endianness::Little);
    let text = object.add_section(Vec::new(), TEXT_SECTION.into(), SectionKind::Text);
    let data = object.add_section(Vec::new(), DATA_SECTION.into(), SectionKind::Data);
    object.set_section_data(text, executable.text, 64);
    object.set_section_data(data, executable.data, 64);
    // Without this note the stack would be executable.
    object.add_section(Vec::new(), ".note.GNU-stack".into(), SectionKind::Other);

    let define = |name: &[u8], section, value: u32, size: u32, scope| write::Symbol {
        name: name.to_vec(),
        value: value.into(),
        size: size.into(),
        kind: if section == SymbolSection::Section(data) { SymbolKind::Data } else { SymbolKind::Text },
        scope,
        weak: false,
        section,
        flags: SymbolFlags::None,
    };
    let (in_text, in_data) = (SymbolSection::Section(text), SymbolSection::Section(data));
    object.add_symbol(define(TEXT_SYMBOL.as_bytes(), in_text, 0, 0, SymbolScope::Linkage));
    let image = symbol::IMAGE.as_bytes();
    object.add_symbol(define(image, in_data, executable.image_offset, 0, SymbolScope::Linkage));
    for (name, offset, size) in executable.symbols {
        let name = name.replace('\0', "?");
        object.add_symbol(define(name.as_bytes(), in_text, *offset, *size, SymbolScope::Compilation));
    }
    let mut imports = HashMap::new();
    for &(offset, name) in executable.runtime_calls {
        let symbol = *imports.entry(name).or_insert_with(|| {
            object.add_symbol(define(name.bytes(), SymbolSection::Undefined, 0, 0, SymbolScope::Dynamic))
        });
        let flags = RelocationFlags::Elf { r_type };
        let relocation = write::Relocation { offset: offset.into(), symbol, addend, flags };
        object.add_relocation(text, relocation).expect("the relocation type is the architecture's own");
    }
    object.write().expect("the object is well formed")
}

#[cfg(test)]
mod tests {
    use super::*;

    const EMPTY: Executable =
        Executable { text: &[0xc3], data: &[0], image_offset: 0, runtime_calls: &[], symbols: &[] };

    #[test]
    fn a_missing_compiler_says_what_to_install_and_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("out");
        fs::write(&output, "old").unwrap();
        let error = link_with("no-such-cc -O".into(), Target::X86_64, &EMPTY, b"", &output).unwrap_err();
        assert!(error.to_string().contains("install gcc or clang"), "{error}");
        assert_eq!(fs::read(&output).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_missing_static_library_says_what_to_install() {
        let advice = |errors| explain_failure("cc", errors).to_string();
        assert!(advice("/usr/bin/ld: cannot find -lc: No such file").contains("glibc-static"));
        assert!(advice("collect2: fatal error: cannot find 'ld'").contains("binutils"));
        assert!(!advice("undefined reference to `main'").contains("install"));
    }

    #[test]
    fn a_runtime_must_be_an_archive() {
        assert!(runtime_symbols(b"\x7fELF").unwrap_err().to_string().contains("not a static library"));
    }
}
