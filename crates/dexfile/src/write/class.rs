//! Encodes those items of one class that hold only indices. The items that hold offsets wait for the layout.

use std::borrow::Cow;
use std::ops::Range;

use cortado_model::{Access, Result, bail};

use super::output::Put;
use super::pools::Indices;
use super::{WriteOptions, debug, jumbo};
use crate::format::NO_INDEX;
use crate::{AnnotationItem, Class, Code, DebugInfo, EncodedValue, Field, Flags, Method, Opcode, Reference};

pub(super) type Span = Range<usize>;

#[derive(Default)]
pub(super) struct Member {
    /// Static field, instance field, direct method or virtual method, from 0 to 3.
    pub list: u8,
    pub index: u32,
    pub flags: u32,
    pub code: Span,
    pub may_share_code: bool,
    pub debug: Span,
    /// If its lines count its addresses: the first line and the number of parameters.
    pub debug_family: Option<(u32, u8)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Class,
    Field,
    Method,
    Parameters,
}

#[derive(Default)]
pub(super) struct EncodedClass {
    /// Every span is of these, unless it says otherwise.
    pub bytes: Vec<u8>,
    pub ty: u32,
    pub flags: u32,
    pub superclass: u32,
    pub source_file: u32,
    pub interfaces: Vec<u32>,
    /// In the order of the class data.
    pub members: Vec<Member>,
    pub static_values: Span,
    pub call_sites: Vec<Span>,
    pub annotations: Vec<Span>,
    /// Spans of `annotations`.
    pub sets: Vec<Span>,
    /// In the order of the directory, each with a member's index and a span of `sets`.
    pub annotated: Vec<(Target, u32, Span)>,
}

struct Encoder<'e> {
    indices: &'e Indices,
    options: &'e WriteOptions,
    first_call_site: u32,
    out: EncodedClass,
}

impl EncodedClass {
    pub fn new(
        class: &Class,
        first_call_site: u32,
        indices: &Indices,
        options: &WriteOptions,
    ) -> Result<Self> {
        let units: usize =
            class.methods.iter().flat_map(|method| &method.code).map(|code| code.units.len()).sum();
        let out = Self {
            bytes: Vec::with_capacity(units * 5 / 2 + 32 * class.methods.len() + 64),
            ty: indices.ty(class.ty),
            flags: class.flags.0,
            superclass: class.superclass.map_or(NO_INDEX, |ty| indices.ty(ty)),
            source_file: class.source_file.map_or(NO_INDEX, |name| indices.string(name)),
            interfaces: class.interfaces.iter().map(|&ty| indices.ty(ty)).collect(),
            members: Vec::with_capacity(class.fields.len() + class.methods.len()),
            ..Self::default()
        };
        let mut encoder = Encoder { indices, options, first_call_site, out };
        encoder.annotate(Target::Class, 0, std::slice::from_ref(&class.annotations));
        encoder.fields(class)?;
        encoder.methods(class)?;
        encoder.out.members.sort_by_key(|member| member.list);
        encoder.out.annotated.sort_by_key(|&(target, ..)| target);
        Ok(encoder.out)
    }

    pub fn item(&self, span: &Span) -> &[u8] {
        &self.bytes[span.clone()]
    }
}

/// Members with their indices, in that order.
fn sorted<T>(members: &[T], index: impl Fn(&T) -> u32) -> std::result::Result<Vec<(u32, &T)>, &T> {
    let mut sorted: Vec<_> = members.iter().map(|member| (index(member), member)).collect();
    sorted.sort_unstable_by_key(|&(index, _)| index);
    match sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(pair[0].1),
        None => Ok(sorted),
    }
}

/// ART's interpreter caches the target of a call by its address, and that of `invoke-super` depends on the class.
fn calls_super(code: &Code) -> bool {
    let opcodes = [Opcode::InvokeSuper as u8, Opcode::InvokeSuperRange as u8];
    code.references.iter().any(|&(address, _)| opcodes.contains(&(code.units[address as usize] as u8)))
}

impl Encoder<'_> {
    fn span(&mut self, write: impl FnOnce(&Indices, &mut Vec<u8>)) -> Span {
        let start = self.out.bytes.len();
        write(self.indices, &mut self.out.bytes);
        start..self.out.bytes.len()
    }

    fn fields(&mut self, class: &Class) -> Result<()> {
        let fields = match sorted(&class.fields, |field| self.indices.of(Reference::Field(field.reference))) {
            Ok(fields) => fields,
            Err(field) => bail!("field {} is defined twice", field.reference.name),
        };
        let is_static = |field: &Field| field.flags.access().contains(Access::STATIC);
        for &(index, field) in &fields {
            assert_eq!(field.reference.owner, class.ty, "a field belongs to its class");
            let list = u8::from(!is_static(field));
            self.out.members.push(Member { list, index, flags: field.flags.0, ..Member::default() });
            self.annotate(Target::Field, index, std::slice::from_ref(&field.annotations));
        }
        let statics = || fields.iter().map(|&(_, field)| field).filter(|field| is_static(field));
        let zero = |field: &Field| EncodedValue::zero(field.reference.ty);
        let is_set = |field: &Field| field.value.as_ref().is_some_and(|value| *value != zero(field));
        if let Some((last, _)) = statics().enumerate().filter(|(_, field)| is_set(field)).last() {
            self.out.static_values = self.span(|indices, out| {
                out.uleb(last as u32 + 1);
                for field in statics().take(last + 1) {
                    indices.put_value(out, field.value.as_ref().unwrap_or(&zero(field)));
                }
            });
        }
        Ok(())
    }

    fn methods(&mut self, class: &Class) -> Result<()> {
        let methods =
            match sorted(&class.methods, |method| self.indices.of(Reference::Method(method.reference))) {
                Ok(methods) => methods,
                Err(Method { reference, .. }) => {
                    bail!("method {}{} is defined twice", reference.name, reference.proto)
                }
            };
        for (index, Method { reference, flags, code, annotations, parameter_annotations }) in methods {
            assert_eq!(reference.owner, class.ty, "a method belongs to its class");
            let is_direct = flags.access().intersects(Access::STATIC | Access::PRIVATE)
                || flags.0 & Flags::CONSTRUCTOR != 0
                || reference.is_constructor();
            let mut member =
                Member { list: if is_direct { 2 } else { 3 }, index, flags: flags.0, ..Member::default() };
            if let Some(code) = code {
                self.code(&mut member, code, reference.proto.parameters.len())
                    .map_err(|error| error.within_method(*reference))?;
            }
            self.out.members.push(member);
            self.annotate(Target::Method, index, std::slice::from_ref(annotations));
            self.annotate(Target::Parameters, index, parameter_annotations);
        }
        Ok(())
    }

    fn code(&mut self, member: &mut Member, code: &Code, parameters: usize) -> Result<()> {
        let (indices, start) = (self.indices, self.out.bytes.len());
        let first_call_site = self.first_call_site + self.out.call_sites.len() as u32;
        let mut code = Cow::Borrowed(code);
        if !indices.put_code(&mut self.out.bytes, &code, first_call_site, self.options.api)? {
            if self.options.addresses_are_lines && code.debug.is_empty() {
                code.to_mut().debug = DebugInfo::by_address(0, code.units.len());
            }
            code = Cow::Owned(jumbo::widen(&code, |reference| indices.of(reference) > 0xffff)?);
            let fits = indices.put_code(&mut self.out.bytes, &code, first_call_site, self.options.api)?;
            assert!(fits, "only strings have wide indices");
        }
        member.code = start..self.out.bytes.len();
        member.may_share_code = !self.options.api.mishandles_shared_code() && !calls_super(&code);
        if !code.debug.is_empty() {
            member.debug = self.span(|indices, out| indices.put_debug_info(out, &code.debug, parameters));
            member.debug_family = debug::first_line_by_address(&code).map(|line| (line, parameters as u8));
        }
        for site in &code.call_sites {
            let span = self.span(|indices, out| {
                use EncodedValue::{MethodHandle, MethodType, String};
                let head = [MethodHandle(site.bootstrap), String(site.name), MethodType(site.proto)];
                out.uleb((head.len() + site.arguments.len()) as u32);
                head.iter().chain(&site.arguments).for_each(|value| indices.put_value(out, value));
            });
            self.out.call_sites.push(span);
        }
        Ok(())
    }

    /// A set can hold a type only once, so the first of each is kept.
    fn annotate(&mut self, target: Target, index: u32, sets: &[Vec<AnnotationItem>]) {
        if sets.iter().all(Vec::is_empty) {
            return;
        }
        let first_set = self.out.sets.len();
        for set in sets {
            let mut items: Vec<_> =
                set.iter().map(|item| (self.indices.ty(item.annotation.ty), item)).collect();
            items.sort_by_key(|&(ty, _)| ty);
            items.dedup_by_key(|&mut (ty, _)| ty);
            let first = self.out.annotations.len();
            for (_, item) in items {
                let span = self.span(|indices, out| {
                    out.push(item.visibility as u8);
                    indices.put_annotation(out, &item.annotation);
                });
                self.out.annotations.push(span);
            }
            self.out.sets.push(first..self.out.annotations.len());
        }
        self.out.annotated.push((target, index, first_set..self.out.sets.len()));
    }
}
