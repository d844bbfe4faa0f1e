//! Places the code, resolves every address, and writes the tables that the runtime reads.

use cortado_abi::{
    DATA_ADDRESS, Handler, Image, KnownClass, KnownField, SiteData, Span, TEXT_ADDRESS, encode_method,
};
use cortado_codegen::{Global, Placement, RelocationKind};
use cortado_ir::Catch;
use cortado_model::{Access, MethodRef, Result, Symbol, Type, bail};
use cortado_program::Item;
use hashbrown::HashMap;

use super::{ImageBuilder, Owner};
use crate::compile::Compiled;
use crate::roots::entry_points;
use crate::support::PACKAGE;

/// Static data must end well before the C heap can run into the card table.
const DATA_LIMIT: usize = 1 << 29;

#[derive(Default)]
pub(crate) struct Sections {
    pub text: Vec<u8>,
    pub data: Vec<u8>,
    pub image_offset: u32,
    pub runtime_calls: Vec<(u32, Symbol)>,
    /// By method: its offset in the text.
    pub offsets: Vec<u32>,
    pub class_count: usize,
    /// Only after [`ImageBuilder::itemize`].
    pub shares: Vec<(Owner, usize)>,
}

impl ImageBuilder<'_> {
    pub fn need_runtime_roots(&mut self) {
        entry_points().for_each(|method| self.need_method(method));
        KnownClass::ALL.iter().for_each(|name| _ = self.class(Type::known(name)));
    }

    /// Stack traces show only Java code that someone wrote.
    fn is_shown(&self, method: MethodRef) -> bool {
        let universe = self.cx.world.universe;
        let runs_handles = method.owner.package() == b"java/lang/invoke"
            && universe.source.overlay(method.owner.name()).is_some();
        method.owner.package() != PACKAGE
            && !runs_handles
            && universe.get(method.owner).is_some_and(|class| class.file.is_some())
            && universe.method(method).is_some_and(|method| !method.access.contains(Access::NATIVE))
    }

    /// Notes everything that a compiled method refers to.
    pub fn follow(&mut self, compiled: &Compiled) -> Result<()> {
        for relocation in &compiled.code.relocations {
            self.need(relocation.target)?;
        }
        compiled.selectors.iter().for_each(|&selector| self.use_selector(selector));
        for &(catch, _) in compiled.code.handler_lists.iter().flatten() {
            self.caught_class(catch);
        }
        for scope in &compiled.scopes {
            if self.is_shown(scope.method) {
                self.class(scope.method.owner);
            }
        }
        Ok(())
    }

    fn caught_class(&mut self, catch: Catch) -> u32 {
        match catch {
            Catch::Class(ty) if ty != Type::throwable() => self.class(ty),
            _ => 0,
        }
    }

    /// `compiled` has the code of each of [`ImageBuilder::methods`].
    pub fn finish(mut self, compiled: &[Compiled]) -> Result<Sections> {
        self.place_cold_arrays();
        self.pack_jdk_resources()?;
        self.list_strings();
        self.place_records();
        let target = self.cx.platform.target;
        let indices: HashMap<Global, usize> =
            self.methods.iter().map(|&it| Global::Method(it)).zip(0..).collect();
        let codes: Vec<_> = compiled.iter().map(|method| &method.code).collect();
        let Placement { text, offsets, detours, jumps } =
            Placement::new(target, &codes, |callee| indices.get(&callee).copied());
        let mut sections = Sections { text, offsets, ..Sections::default() };
        for (what, size, limit) in
            [("code", sections.text.len(), target.code_limit()), ("data", self.data.len(), DATA_LIMIT)]
        {
            if size > limit {
                bail!(
                    "the executable would have {size} bytes of {what}, and {} allows {limit}",
                    target.name()
                );
            }
        }
        let addresses: HashMap<MethodRef, u32> = self
            .methods
            .iter()
            .zip(&sections.offsets)
            .map(|(&method, offset)| (method, TEXT_ADDRESS + offset))
            .collect();
        let of_methods = codes.iter().zip(&sections.offsets).flat_map(|(code, &start)| {
            code.relocations.iter().map(move |it| (start + it.offset, it.kind, it.target, it.addend))
        });
        let of_islands = jumps.into_iter().map(|(at, callee)| (at, RelocationKind::Branch, callee, 0));
        for (at, kind, global, addend) in of_methods.chain(of_islands) {
            let address = match (detours.get(&at), global) {
                (Some(jump), _) => TEXT_ADDRESS + jump,
                (_, Global::Runtime(symbol)) if kind == RelocationKind::Branch => {
                    sections.runtime_calls.push((at, symbol));
                    continue;
                }
                (_, Global::Method(callee)) => addresses[&callee],
                (_, data) => self.need(data)?.expect("it is data"),
            };
            target.patch(&mut sections.text, at as usize, kind, address.wrapping_add_signed(addend));
        }
        for slot in std::mem::take(&mut self.code_slots) {
            let address = target.code_address(addresses[&slot.method]);
            self.write_u32(slot.address, if slot.is_big_endian { address.swap_bytes() } else { address });
        }
        let (methods, method_names) = self.method_tables(compiled, &sections.offsets);
        let text_end = TEXT_ADDRESS + sections.text.len() as u32;
        sections.image_offset = self.descriptor(methods, method_names, text_end, &addresses) - DATA_ADDRESS;
        assert_eq!(self.filled, self.class_order.len(), "a class was needed too late to be filled");
        Ok(Sections {
            data: self.data,
            class_count: self.filled,
            shares: self.ledger.into_shares(),
            ..sections
        })
    }

    fn method_tables(&mut self, compiled: &[Compiled], offsets: &[u32]) -> (Span, Span) {
        let (mut entries, mut names) = (Vec::new(), Vec::new());
        let (mut numbers, mut texts) = (HashMap::<MethodRef, u32>::new(), HashMap::<Symbol, u32>::new());
        let (mut records, mut record) = (HashMap::<Vec<u8>, u32>::new(), Vec::new());
        for (index, (method, &offset)) in compiled.iter().zip(offsets).enumerate() {
            self.ledger.owner = Owner::Item(Item::Method(self.methods[index]));
            self.ledger.charge(method.code.bytes.len());
            let mut number = |method: MethodRef| {
                *numbers.entry(method).or_insert_with(|| {
                    let name = *texts.entry(method.name).or_insert_with(|| {
                        self.blob(&[&(method.name.len() as u16).to_be_bytes(), method.name.bytes()].concat())
                    });
                    names.extend([if self.is_shown(method) { self.class(method.owner) } else { 0 }, name]);
                    names.len() as u32 / 2 - 1
                })
            };
            let scopes: Vec<_> = method
                .scopes
                .iter()
                .map(|scope| cortado_abi::Scope { method: number(scope.method), caller: scope.caller })
                .collect();
            let mut handlers = |list: &Vec<(Catch, u32)>| {
                list.iter()
                    .map(|&(catch, offset)| Handler { class: self.caught_class(catch), offset })
                    .collect()
            };
            let lists: Vec<Vec<Handler>> = method.code.handler_lists.iter().map(&mut handlers).collect();
            let sites = method.code.sites.iter().zip(&method.places).map(|(site, &(scope, line))| SiteData {
                offset: site.offset,
                scope,
                line,
                handlers: site.handlers,
                references: &site.references,
            });
            record.clear();
            encode_method(&mut record, method.code.frame_size, &scopes, &lists, &method.code.faults, sites);
            entries.extend([
                TEXT_ADDRESS + offset,
                *records.entry_ref(&record[..]).or_insert_with(|| self.blob(&record)),
            ]);
        }
        self.ledger.owner = Owner::TABLES;
        let pairs = |span: Span| Span { count: span.count / 2, ..span };
        (pairs(self.words(&entries)), pairs(self.words(&names)))
    }

    fn blob(&mut self, bytes: &[u8]) -> u32 {
        let address = self.reserve(bytes.len() as u32, 1);
        self.write(address, bytes);
        address
    }

    /// The [`Image`], field by field.
    fn descriptor(
        &mut self,
        methods: Span,
        method_names: Span,
        text_end: u32,
        addresses: &HashMap<MethodRef, u32>,
    ) -> u32 {
        let mutable_objects = self.words(&self.mutable_objects.clone());
        let spans = [self.static_references, mutable_objects, methods, method_names, self.records.span];
        let mut words: Vec<u32> = spans.into_iter().flat_map(|span| [span.start, span.count]).collect();
        words.extend([text_end, self.cx.dispatch.class_size(Type::object())]);
        words.push(self.cx.platform.options.is_x86_64_v3().into());
        words.extend(KnownClass::ALL.iter().map(|name| self.classes[&Type::known(name)]));
        words.extend(
            KnownField::ALL.iter().map(|(class, name)| self.field(0, Type::known(class), name).unwrap_or(0)),
        );
        words.extend(entry_points().map(|method| self.cx.platform.target.code_address(addresses[&method])));
        assert_eq!(size_of_val(&words[..]), size_of::<Image>());
        self.words(&words).start
    }
}
