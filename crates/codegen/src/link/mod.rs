//! One ELF object for all compiled code and data, and its link with the runtime by the C compiler.

mod dwarf;
mod elf;
mod islands;
mod veneers;

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use cortado_abi::{DATA_ADDRESS, TEXT_ADDRESS, symbol};
use cortado_model::{Diagnostic, MethodRef, Result, Symbol, Type, bail};
use object::elf::{FileHeader32, FileHeader64};
use object::read::archive::ArchiveFile;

use crate::{MachineCode, Target};
use elf::{DATA_SECTION, TEXT_SYMBOL, swap_text_names, text_section, write_object};
pub use islands::Placement;

pub struct Executable<'a> {
    /// At [`TEXT_ADDRESS`].
    pub text: &'a [u8],
    /// Writable, at [`DATA_ADDRESS`].
    pub data: &'a [u8],
    /// Of [`symbol::IMAGE`], in the data.
    pub image_offset: u32,
    /// The offset of each [`crate::RelocationKind::Branch`] in the text that leads into the runtime.
    pub runtime_calls: &'a [(u32, Symbol)],
    /// With none, the executable is stripped.
    pub symbols: Option<Symbols<'a>>,
}

/// For debuggers and profilers.
pub struct Symbols<'a> {
    /// By offset in the text. The code has its debug information.
    pub methods: &'a [(MethodRef, u32, &'a MachineCode)],
    pub source_file: &'a dyn Fn(Type) -> Option<Symbol>,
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

/// The C compiler that links for a target on this host.
struct Compiler {
    /// The environment variable that names another.
    variable: String,
    default: &'static str,
    /// What installs it, and what installs only the static C library.
    advice: String,
    library_advice: String,
}

impl Compiler {
    fn of(target: Target) -> Self {
        let (architecture, default, gcc, debian) = match target {
            Target::X86_64 => ("x86_64", "x86_64-linux-gnu-gcc", "gcc-x86-64-linux-gnu", "amd64"),
            Target::Aarch64 => ("aarch64", "aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu", "arm64"),
            Target::Armv7 => ("arm", "arm-linux-gnueabihf-gcc", "gcc-arm-linux-gnueabihf", "armhf"),
        };
        if env::consts::OS == "linux" && env::consts::ARCH == architecture {
            return Self {
                variable: "CC".into(),
                default: "cc",
                advice: "gcc or clang (`apt-get install gcc libc6-dev`)".into(),
                library_advice: "`apt-get install libc6-dev`, or `dnf install glibc-static`".into(),
            };
        }
        Self {
            variable: format!("CC_{}", target.name()),
            default,
            advice: format!("the cross compiler (`apt-get install {gcc} libc6-dev-{debian}-cross`)"),
            library_advice: format!("`apt-get install libc6-dev-{debian}-cross`"),
        }
    }
}

/// Makes a static executable. `runtime` is a static library that defines `main`. A failure leaves any old
/// `output` whole.
pub fn link(target: Target, executable: &Executable, runtime: &[u8], output: &Path) -> Result<()> {
    let Compiler { variable, default, .. } = Compiler::of(target);
    let compiler = env::var_os(variable).filter(|name| !name.is_empty()).unwrap_or_else(|| default.into());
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
    // A rename would replace a device or a pipe itself.
    let is_stream = fs::metadata(output).is_ok_and(|existing| !existing.is_file() && !existing.is_dir());
    let parent = if is_stream { env::temp_dir() } else { parent.to_owned() };
    let folder = tempfile::Builder::new().prefix(".cortado").tempdir_in(parent).map_err(unwritable)?;
    let [object, library, linked] = ["java.o", "runtime.a", "linked"].map(|name| folder.path().join(name));
    fs::write(&object, write_object(target, executable)).map_err(unwritable)?;
    fs::write(&library, runtime).map_err(unwritable)?;

    // As in makefiles, the variable may hold arguments too.
    let name = compiler.to_string_lossy().into_owned();
    let mut words = name.split_whitespace();
    let is_one_word = Path::new(&compiler).is_file();
    let Compiler { variable, default, advice, .. } = Compiler::of(target);
    let mut command =
        Command::new(if is_one_word { compiler } else { words.next().unwrap_or(default).into() });
    command.args(words.filter(|_| !is_one_word)).env("LC_ALL", "C");
    command.args(["-static", "-no-pie", "-o"]).args([&linked, &object, &library]);
    command.args(["-lm", "-lpthread", "-ldl"]);
    command.arg("-Wl,--gc-sections,--build-id=none,-z,noseparate-code,-z,norelro");
    // An ARM kernel's pages may have up to 64 KB, for 32-bit programs too.
    command
        .arg(format!("-Wl,-z,max-page-size={}", if target == Target::X86_64 { 4 << 10 } else { 64 << 10 }));
    command.arg(format!("-Wl,--undefined={TEXT_SYMBOL},--undefined={}", symbol::IMAGE));
    command.arg(format!("-Wl,--section-start={}={TEXT_ADDRESS:#x}", text_section(executable)));
    command.arg(format!("-Wl,--section-start={DATA_SECTION}={DATA_ADDRESS:#x}"));
    command.arg(if executable.symbols.is_none() { "-Wl,--strip-all" } else { "-Wl,--eh-frame-hdr" });
    let outcome = match command.output() {
        Ok(outcome) => outcome,
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(
            "the C compiler `{name}`, which links the executable, was not found: install {advice}, or name \
             one in {variable}"
        ),
        Err(error) => bail!("cannot run the C compiler `{name}`: {error}"),
    };
    if !outcome.status.success() {
        return Err(explain_failure(target, &name, &String::from_utf8_lossy(&outcome.stderr)));
    }
    if executable.symbols.is_some() {
        let swap = if target.word_size() == 8 {
            swap_text_names::<FileHeader64<_>>
        } else {
            swap_text_names::<FileHeader32<_>>
        };
        let mut file = fs::read(&linked).map_err(unwritable)?;
        if swap(&mut file).is_none() {
            bail!("`{name}` did not write an ELF executable with a `.text` section");
        }
        fs::write(&linked, file).map_err(unwritable)?;
    }
    let written = if is_stream {
        fs::read(&linked).and_then(|file| fs::write(output, file))
    } else {
        fs::rename(&linked, output)
    };
    written.map_err(unwritable)
}

fn explain_failure(target: Target, compiler: &str, errors: &str) -> Diagnostic {
    let is_missing = |names: &[&str]| {
        let absences =
            ["cannot find", "cannot open", "unable to find", "cannot execute", "unable to execute"];
        errors.lines().any(|line| {
            absences.iter().any(|words| line.contains(words)) && names.iter().any(|name| line.contains(name))
        })
    };
    let advice = if is_missing(&["-lc", "-lm", "-lpthread", "-ldl", "crt1.o", "crti.o"]) {
        &format!(": install the static C library ({})", Compiler::of(target).library_advice)
    } else if is_missing(&["'ld'", "command: Executable"]) {
        ": install a linker (`apt-get install binutils`)"
    } else {
        ""
    };
    Diagnostic::new(format!("`{compiler}` could not link the executable{advice}\n{errors}").trim_end())
}

#[cfg(test)]
mod tests;
