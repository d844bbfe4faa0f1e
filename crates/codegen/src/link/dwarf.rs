//! Lines, inlined calls and frames, as DWARF 4. The code has a fixed address, so only offsets into other sections, and
//! the relative addresses of `.eh_frame`, need the linker.

use std::collections::HashMap;

use cortado_abi::TEXT_ADDRESS;
use cortado_model::{MethodRef, Type};
use gimli::write::{
    Address, AttributeValue, CallFrameInstruction, CommonInformationEntry, Dwarf, EndianVec, FileId,
    FrameDescriptionEntry, FrameTable, LineProgram, LineString, Range, RangeList, RelocateWriter, Relocation,
    Sections, StringTable, Unit, UnitEntryId,
};
use gimli::{Encoding, Format, LineEncoding, LittleEndian, Register};

use super::Symbols;
use crate::source::DebugInfo;
use crate::{MachineCode, Target};

/// A debugger reads a whole unit at once.
const METHODS_IN_A_UNIT: usize = 128;

#[derive(Clone)]
pub struct Section {
    pub bytes: EndianVec<LittleEndian>,
    /// The only symbol that they name is the start of the code.
    pub relocations: Vec<Relocation>,
}

impl RelocateWriter for Section {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

fn info_of(code: &MachineCode) -> &DebugInfo {
    code.debug_info.as_ref().expect("the code was compiled with debug information")
}

fn address(offset: u32) -> Address {
    Address::Constant((TEXT_ADDRESS + offset).into())
}

/// A name from the input may be empty, or hold the byte that ends a string.
fn text(name: &[u8]) -> Vec<u8> {
    if name.is_empty() {
        b"?".into()
    } else {
        name.iter().map(|&byte| if byte == 0 { b'?' } else { byte }).collect()
    }
}

pub fn sections(target: Target, symbols: &Symbols) -> Sections<Section> {
    let encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: target.word_size() as u8 };
    let mut dwarf = Dwarf::new();
    for methods in symbols.methods.chunks(METHODS_IN_A_UNIT) {
        let unit = UnitWriter::write(encoding, symbols, methods, &mut dwarf.strings);
        dwarf.units.add(unit);
    }
    let mut sections =
        Sections::new(Section { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() });
    let frames = frames(target, Encoding { version: 1, ..encoding }, symbols);
    let written = match target {
        Target::Armv7 => frames.write_debug_frame(&mut sections.debug_frame),
        Target::X86_64 | Target::Aarch64 => frames.write_eh_frame(&mut sections.eh_frame),
    };
    written.and_then(|()| dwarf.write(&mut sections)).expect("the entries are well formed");
    sections
}

/// No register is saved for the caller, so a frame is only its size and its return address.
fn frames(target: Target, encoding: Encoding, symbols: &Symbols) -> FrameTable {
    let word = target.word_size() as i32;
    // The numbers are those of each processor's supplement to the ABI.
    let (stack_pointer, link, pushed) = match target {
        Target::X86_64 => (Register(7), Register(16), word),
        Target::Aarch64 => (Register(31), Register(30), 0),
        Target::Armv7 => (Register(13), Register(14), 0),
    };
    let rule = |is_held| {
        if is_held {
            CallFrameInstruction::Offset(link, -word)
        } else {
            CallFrameInstruction::SameValue(link)
        }
    };
    let mut common = CommonInformationEntry::new(encoding, 1, -word as i8, link);
    common.add_instruction(CallFrameInstruction::Cfa(stack_pointer, pushed));
    common.add_instruction(rule(pushed != 0));
    if target != Target::Armv7 {
        common.fde_address_encoding = gimli::DW_EH_PE_pcrel | gimli::DW_EH_PE_sdata4;
    }
    let mut table = FrameTable::default();
    let common = table.add_cie(common);
    for &(_, offset, code) in symbols.methods {
        let start = if target == Target::Armv7 {
            address(offset)
        } else {
            Address::Symbol { symbol: 0, addend: offset.into() }
        };
        let (mut entry, mut is_held) =
            (FrameDescriptionEntry::new(start, code.bytes.len() as u32), pushed != 0);
        for &(offset, state) in &info_of(code).frames {
            entry.add_instruction(offset, CallFrameInstruction::CfaOffset(state.depth as i32));
            if std::mem::replace(&mut is_held, state.holds_return_address) != is_held {
                entry.add_instruction(offset, rule(is_held));
            }
        }
        table.add_fde(common, entry);
    }
    table
}

struct UnitWriter<'a> {
    unit: Unit,
    symbols: &'a Symbols<'a>,
    strings: &'a mut StringTable,
    /// The offset of its first method, from which ranges count.
    base: u32,
    files: HashMap<Type, FileId>,
    /// The entry that names each inlined method.
    origins: HashMap<MethodRef, UnitEntryId>,
}

impl<'a> UnitWriter<'a> {
    fn write(
        encoding: Encoding,
        symbols: &'a Symbols,
        methods: &[(MethodRef, u32, &MachineCode)],
        strings: &'a mut StringTable,
    ) -> Unit {
        let ((_, base, _), (_, last, last_code)) = (methods[0], methods[methods.len() - 1]);
        let [folder, name] = [".".into(), format!("java-{base:x}")].map(String::into_bytes);
        let lines = LineProgram::new(
            encoding,
            LineEncoding::default(),
            LineString::String(folder.clone()),
            None,
            LineString::String(name.clone()),
            None,
        );
        let (files, origins) = Default::default();
        let mut writer = Self { unit: Unit::new(encoding, lines), symbols, strings, base, files, origins };
        let root = writer.unit.root();
        let entry = writer.unit.get_mut(root);
        entry.set(gimli::DW_AT_producer, AttributeValue::String(b"cortado".into()));
        entry.set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_Java));
        entry.set(gimli::DW_AT_name, AttributeValue::String(name));
        entry.set(gimli::DW_AT_comp_dir, AttributeValue::String(folder));
        writer.set_span(root, base, last - base + last_code.bytes.len() as u32);
        methods.iter().for_each(|&(_, offset, code)| writer.method(offset, code));
        writer.unit
    }

    fn set_span(&mut self, entry: UnitEntryId, offset: u32, length: u32) {
        self.unit.get_mut(entry).set(gimli::DW_AT_low_pc, AttributeValue::Address(address(offset)));
        self.unit.get_mut(entry).set(gimli::DW_AT_high_pc, AttributeValue::Data4(length));
    }

    /// In the folder of its package.
    fn file(&mut self, class: Type) -> FileId {
        *self.files.entry(class).or_insert_with(|| {
            let (lines, package) = (&mut self.unit.line_program, class.package());
            let folder = if package.is_empty() {
                lines.default_directory()
            } else {
                lines.add_directory(LineString::String(text(package)))
            };
            let name = match (self.symbols.source_file)(class) {
                Some(name) => text(name.bytes()),
                None => text(class.name().rsplit(|&byte| byte == b'/').next().unwrap_or_default()),
            };
            lines.add_file(LineString::String(name), folder, None)
        })
    }

    fn subprogram(&mut self, method: MethodRef) -> UnitEntryId {
        let name =
            self.strings.add(text(&[method.owner.binary_name().bytes(), b".", method.name.bytes()].concat()));
        let (file, id) = (self.file(method.owner), self.unit.add(self.unit.root(), gimli::DW_TAG_subprogram));
        let entry = self.unit.get_mut(id);
        entry.set(gimli::DW_AT_name, AttributeValue::StringRef(name));
        // Without this, gdb makes up a list of parameters.
        entry.set(gimli::DW_AT_linkage_name, AttributeValue::StringRef(name));
        entry.set(gimli::DW_AT_external, AttributeValue::FlagPresent);
        entry.set(gimli::DW_AT_decl_file, AttributeValue::FileIndex(Some(file)));
        id
    }

    fn origin(&mut self, method: MethodRef) -> UnitEntryId {
        self.origins.get(&method).copied().unwrap_or_else(|| {
            let id = self.subprogram(method);
            self.unit.get_mut(id).set(gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
            self.origins.insert(method, id);
            id
        })
    }

    fn method(&mut self, offset: u32, code: &MachineCode) {
        let (DebugInfo { scopes, places, .. }, length) = (info_of(code), code.bytes.len() as u32);
        let files: Vec<FileId> = scopes.iter().map(|scope| self.file(scope.method.owner)).collect();
        // By scope: its code, with that of the calls inlined into it.
        let mut spans: Vec<Vec<[u32; 2]>> = vec![Vec::new(); scopes.len()];
        let lines = &mut self.unit.line_program;
        lines.begin_sequence(Some(address(offset)));
        for (&(start, (scope, line)), end) in
            places.iter().zip(places.iter().skip(1).map(|next| next.0).chain([length]))
        {
            let row = lines.row();
            (row.address_offset, row.file, row.line) =
                (start.into(), files[scope as usize], line.unwrap_or(0).into());
            lines.generate_row();
            for scope in std::iter::successors(Some(scope), |&scope| Some(scopes[scope as usize].caller?.0)) {
                match spans[scope as usize].last_mut() {
                    Some([_, last_end]) if *last_end == start => *last_end = end,
                    _ => spans[scope as usize].push([start, end]),
                }
            }
        }
        lines.end_sequence(length.into());
        let mut entries = vec![self.subprogram(scopes[0].method); scopes.len()];
        self.set_span(entries[0], offset, length);
        for (index, (scope, spans)) in
            scopes.iter().zip(&spans).enumerate().filter(|(_, (_, spans))| !spans.is_empty())
        {
            let Some((caller, line)) = scope.caller else { continue };
            let origin = self.origin(scope.method);
            entries[index] = self.unit.add(entries[caller as usize], gimli::DW_TAG_inlined_subroutine);
            let within = |distance: u32| u64::from(offset - self.base + distance);
            let ranges = spans
                .iter()
                .map(|&[start, end]| Range::OffsetPair { begin: within(start), end: within(end) });
            let ranges = self.unit.ranges.add(RangeList(ranges.collect()));
            let entry = self.unit.get_mut(entries[index]);
            entry.set(gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(origin));
            entry.set(gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
            entry.set(gimli::DW_AT_call_file, AttributeValue::FileIndex(Some(files[caller as usize])));
            entry.set(gimli::DW_AT_call_line, AttributeValue::Udata(line.unwrap_or(0).into()));
        }
    }
}
