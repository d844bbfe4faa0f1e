//! The ELF object. Both of its sections have fixed addresses and are already patched, so their only
//! relocations lead into the runtime.

use std::borrow::Cow;
use std::collections::HashMap;

use cortado_abi::{TEXT_ADDRESS, symbol};
use cortado_model::Symbol;
use gimli::write::{RelocationTarget, Sections};
use object::read::elf::FileHeader;
use object::write::{self, Object, SectionId, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, FileFlags, RelocationFlags, SectionKind, elf};
use object::{RelocationEncoding, SymbolFlags, SymbolKind, SymbolScope};

use super::{Executable, dwarf, veneers};
use crate::{RelocationKind, Target};

pub const DATA_SECTION: &str = ".java_data";
/// No relocation leads to the code, so the linker is told to keep this symbol. It is at the end, where it
/// hides no method from a profiler.
pub const TEXT_SYMBOL: &str = "cortado_text";

/// perf and valgrind find lines only in the section that is called `.text`. So where there are any, the compiled code
/// is linked under the name that [`swap_text_names`] then gives to the runtime's.
pub fn text_section(executable: &Executable) -> &'static str {
    if executable.symbols.is_some() { RUNTIME_SECTION } else { ".java_text" }
}

const RUNTIME_SECTION: &str = ".runtime_text";

/// Of a linked file. `None` if it lacks either section.
pub fn swap_text_names<Header: FileHeader<Endian = Endianness>>(file: &mut [u8]) -> Option<()> {
    let (header, endian) = (Header::parse(&*file).ok()?, Endianness::Little);
    let (sections, start) = (header.sections(endian, &*file).ok()?, header.e_shoff(endian).into() as usize);
    // A section's header begins with four bytes that name it.
    let field = |name: &str| {
        let at = start
            + sections.section_by_name(endian, name.as_bytes())?.0.0 * size_of::<Header::SectionHeader>();
        Some(at..at + 4)
    };
    let fields = [field(".text")?, field(RUNTIME_SECTION)?];
    let [first, second] = file.get_disjoint_mut(fields).ok()?;
    first.swap_with_slice(second);
    Some(())
}

/// Tags and values, from the addenda to the ABI for the Arm architecture.
const ARMV7_ATTRIBUTES: [[u8; 2]; 8] = [
    [6, 10],   // CPU_arch: v7
    [7, b'A'], // CPU_arch_profile: application
    [9, 2],    // THUMB_ISA_use: Thumb-2
    [10, 4],   // FP_arch: VFPv3-D16
    [23, 3],   // ABI_FP_number_model: IEEE 754
    [24, 1],   // ABI_align_needed: 8 bytes
    [25, 1],   // ABI_align_preserved: 8 bytes
    [28, 1],   // ABI_VFP_args: in VFP registers
];

fn armv7_attributes() -> Vec<u8> {
    const WHOLE_FILE: u8 = 1;
    let (vendor, attributes) = (b"aeabi\0", ARMV7_ATTRIBUTES.as_flattened());
    let length = 5 + attributes.len() as u32;
    let vendor_length = 4 + vendor.len() as u32 + length;
    [&b"A"[..], &vendor_length.to_le_bytes(), vendor, &[WHOLE_FILE], &length.to_le_bytes(), attributes]
        .concat()
}

/// The code with its veneers, and the fields in it that the linker fills.
struct Text<'a> {
    bytes: Cow<'a, [u8]>,
    imports: Vec<(u32, Symbol)>,
    /// Of one veneer's instructions, which end at its field. None if there are no veneers.
    veneer_size: Option<u32>,
}

impl<'a> Text<'a> {
    fn new(target: Target, executable: &Executable<'a>) -> Self {
        let Some(veneer) = veneers::code(target) else {
            let imports = executable.runtime_calls.to_vec();
            return Self { bytes: executable.text.into(), imports, veneer_size: None };
        };
        let (mut bytes, mut imports, mut starts) = (executable.text.to_vec(), Vec::new(), HashMap::new());
        bytes.resize(bytes.len().next_multiple_of(veneers::ALIGNMENT), 0);
        for &(offset, name) in executable.runtime_calls {
            let start = *starts.entry(name).or_insert_with(|| {
                let start = bytes.len() as u32;
                bytes.extend(veneer.iter().chain(&[0; 4]));
                imports.push((start + veneer.len() as u32, name));
                start
            });
            target.patch(&mut bytes, offset as usize, RelocationKind::Branch, TEXT_ADDRESS + start);
        }
        Self { bytes: bytes.into(), imports, veneer_size: Some(veneer.len() as u32) }
    }
}

fn new_object<'a>(target: Target) -> Object<'a> {
    let architecture = match target {
        Target::X86_64 => Architecture::X86_64,
        Target::Aarch64 => Architecture::Aarch64,
        Target::Armv7 => Architecture::Arm,
    };
    let mut object = Object::new(BinaryFormat::Elf, architecture, Endianness::Little);
    // Without this note the stack would be executable.
    object.add_section(Vec::new(), ".note.GNU-stack".into(), SectionKind::Other);
    if target == Target::Armv7 {
        let e_flags = elf::EF_ARM_EABI_VER5 | elf::EF_ARM_VFP_FLOAT;
        object.flags = FileFlags::Elf { os_abi: elf::ELFOSABI_NONE, abi_version: 0, e_flags };
        let kind = SectionKind::Elf(elf::SHT_ARM_ATTRIBUTES);
        let attributes = object.add_section(Vec::new(), ".ARM.attributes".into(), kind);
        object.set_section_data(attributes, armv7_attributes(), 1);
    }
    object
}

fn define(
    name: &[u8],
    section: SymbolSection,
    value: u32,
    kind: SymbolKind,
    scope: SymbolScope,
) -> write::Symbol {
    let (name, value) = (name.to_vec(), value.into());
    write::Symbol { name, value, size: 0, kind, scope, weak: false, section, flags: SymbolFlags::None }
}

fn add_dwarf(object: &mut Object, text: SectionId, mut sections: Sections<dwarf::Section>) {
    let mut added = Vec::new();
    let Ok(()) = sections.for_each_mut(|id, section| {
        let kind =
            if id == gimli::SectionId::EhFrame { SectionKind::ReadOnlyData } else { SectionKind::Debug };
        let bytes = section.bytes.take();
        if !bytes.is_empty() {
            let own = object.add_section(Vec::new(), id.name().into(), kind);
            object.set_section_data(own, bytes, if kind == SectionKind::Debug { 1 } else { 8 });
            added.push((id, own, std::mem::take(&mut section.relocations)));
        }
        Ok::<_, std::convert::Infallible>(())
    });
    for (_, section, relocations) in &added {
        for &gimli::write::Relocation { offset, size, target, addend, .. } in relocations {
            let (target, kind) = match target {
                RelocationTarget::Symbol(_) => (text, object::RelocationKind::Relative),
                RelocationTarget::Section(id) => {
                    let named = added.iter().find(|other| other.0 == id).expect("the section has contents");
                    (named.1, object::RelocationKind::Absolute)
                }
            };
            let flags =
                RelocationFlags::Generic { kind, encoding: RelocationEncoding::Generic, size: 8 * size };
            let relocation = write::Relocation {
                offset: offset as u64,
                symbol: object.section_symbol(target),
                addend,
                flags,
            };
            object.add_relocation(*section, relocation).expect("every architecture has these two kinds");
        }
    }
}

pub fn write_object(target: Target, executable: &Executable) -> Vec<u8> {
    let Text { bytes, imports, veneer_size } = Text::new(target, executable);
    let (mut object, length) = (new_object(target), bytes.len() as u32);
    let text = object.add_section(Vec::new(), text_section(executable).into(), SectionKind::Text);
    let data = object.add_section(Vec::new(), DATA_SECTION.into(), SectionKind::Data);
    object.set_section_data(text, bytes, 64);
    object.set_section_data(data, executable.data, 64);

    let (in_text, in_data) = (SymbolSection::Section(text), SymbolSection::Section(data));
    let function = |name: &[u8], offset, scope| {
        define(name, in_text, target.code_address(offset), SymbolKind::Text, scope)
    };
    object.add_symbol(function(TEXT_SYMBOL.as_bytes(), length, SymbolScope::Linkage));
    let image = symbol::IMAGE.as_bytes();
    object.add_symbol(define(
        image,
        in_data,
        executable.image_offset,
        SymbolKind::Data,
        SymbolScope::Linkage,
    ));
    if let Some(symbols) = &executable.symbols {
        for &(method, offset, code) in symbols.methods {
            let method =
                function(method.to_string().replace('\0', "?").as_bytes(), offset, SymbolScope::Compilation);
            object.add_symbol(write::Symbol { size: code.bytes.len() as u64, ..method });
        }
        add_dwarf(&mut object, text, dwarf::sections(target, symbols));
    }
    if let Some(size) = veneer_size {
        // Mapping symbols tell a disassembler which bytes are instructions, and of which set.
        let code = if target == Target::Armv7 { b"$t" } else { b"$x" };
        let label =
            |name: &[u8], offset| define(name, in_text, offset, SymbolKind::Label, SymbolScope::Compilation);
        object.add_symbol(label(code, 0));
        for &(field, name) in &imports {
            let name = [name.bytes(), b".veneer"].concat();
            object.add_symbol(function(&name, field - size, SymbolScope::Compilation));
            object.add_symbol(label(code, field - size));
            object.add_symbol(label(b"$d", field));
        }
    }

    let (r_type, addend) = match target {
        Target::X86_64 => (elf::R_X86_64_PLT32, -4),
        Target::Aarch64 => (elf::R_AARCH64_ABS32, 0),
        Target::Armv7 => (elf::R_ARM_ABS32, 0),
    };
    let mut undefined = HashMap::new();
    for (offset, name) in imports {
        let symbol = *undefined.entry(name).or_insert_with(|| {
            let section = SymbolSection::Undefined;
            object.add_symbol(define(name.bytes(), section, 0, SymbolKind::Text, SymbolScope::Dynamic))
        });
        let flags = RelocationFlags::Elf { r_type };
        let relocation = write::Relocation { offset: offset.into(), symbol, addend, flags };
        object.add_relocation(text, relocation).expect("the relocation type is the architecture's own");
    }
    object.write().expect("the object is well formed")
}
