//! Writes a class afresh, from a description and SSA bodies. All of it has the names of the input, and a
//! [`Naming`] translates each item once, as it enters the constant pool.

mod attributes;
mod definition;

use std::cmp::Reverse;

use cortado_ir::{Body, Bootstrap, Op, Position};
use cortado_model::{Access, CallSite, Classes, DynamicConstant, FieldRef, MethodRef, Symbol, Type};
use hashbrown::HashMap;

pub use self::definition::{Bootstraps, Encoding};
use crate::class::MAGIC;
use crate::narrow::{NarrowConstants, PLACES};
use crate::output::Output;
use crate::parsed::{ParameterName, ParsedAttribute};
use crate::pool::{Item, Pool};
use crate::write::{Assembler, Unfit, Writer};

/// What the output calls the things of the input.
pub trait Naming {
    /// `ty` is neither an array nor a primitive.
    fn class(&self, ty: Type) -> Type;

    /// The reference's owner may only inherit the field.
    fn field(&self, field: FieldRef) -> Symbol;

    /// The reference's owner may only inherit the method.
    fn method(&self, method: MethodRef) -> Symbol;

    /// Its new name, and how it is linked.
    fn call_site(&self, site: CallSite) -> (Symbol, &Bootstrap);

    fn dynamic_constant(&self, constant: DynamicConstant) -> (Symbol, &Bootstrap);
}

/// Numbers the lines of the output.
pub trait LineNumbers {
    /// Asked for each instruction that can throw, in the order of the code, and again if jumps must widen.
    fn line(&mut self, body: &Body, position: Position) -> Option<u16>;
}

impl<F: FnMut(&Body, Position) -> Option<u16>> LineNumbers for F {
    fn line(&mut self, body: &Body, position: Position) -> Option<u16> {
        self(body, position)
    }
}

#[derive(Clone, Copy)]
pub struct ClassHeader<'h> {
    pub major_version: u16,
    pub minor_version: u16,
    /// Version 50 may do without frames. A class that did may need the old verifier's leniency.
    pub had_frames: bool,
    pub access: Access,
    pub ty: Type,
    pub superclass: Option<Type>,
    pub interfaces: &'h [Type],
}

pub struct NewCode<'n> {
    /// It is used up.
    pub body: &'n mut Body,
    pub writer: &'n mut Writer,
    pub lines: &'n mut dyn LineNumbers,
    /// For the table of local variables.
    pub parameters: &'n [ParameterName],
}

/// Takes the fields, then the methods, then [`ClassBuilder::finish`]. After an error it is of no more use.
pub struct ClassBuilder<'c> {
    header: ClassHeader<'c>,
    naming: &'c dyn Naming,
    pool: Pool<'c, 'static>,
    narrow: NarrowConstants,
    out: Output,
    /// Where the count of the members being written is, and how many there are.
    members: (usize, usize),
    has_methods: bool,
    /// Whether the size of frames is worth time.
    shortens_frames: bool,
}

impl<'c> ClassBuilder<'c> {
    /// `size_hint` is about how many bytes the class will have.
    pub fn new(
        header: ClassHeader<'c>,
        classes: &'c dyn Classes,
        naming: &'c dyn Naming,
        size_hint: usize,
    ) -> Result<Self, Unfit> {
        let mut pool = Pool::empty(header.ty, classes, naming, size_hint / 24);
        let mut out = Output::with_capacity(size_hint / 2);
        out.u16(header.access.bits());
        out.index(pool.index_of(Item::Class(header.ty))?);
        out.optional_index(header.superclass.map(|ty| pool.index_of(Item::Class(ty))).transpose()?);
        let mut builder = Self {
            header,
            naming,
            pool,
            narrow: NarrowConstants::unclaimed(),
            out,
            members: (0, 0),
            has_methods: false,
            shortens_frames: true,
        };
        builder.class_list(header.interfaces)?;
        builder.members.0 = builder.out.reserve_u16();
        Ok(builder)
    }

    /// Gives the short `ldc` to the constants that these bodies load most often. Otherwise the first get it.
    pub fn favour_frequent_constants<'b>(
        &mut self,
        bodies: impl Iterator<Item = &'b Body> + Clone,
    ) -> Result<(), Unfit> {
        if bodies.clone().map(Body::value_count).sum::<usize>() <= 2 * PLACES {
            return Ok(());
        }
        let mut loads: HashMap<Item, (Reverse<u32>, usize)> = HashMap::new();
        for body in bodies {
            for_each_narrow_load(body, |item| {
                let rank = loads.len();
                loads.entry(item).or_insert((Reverse(0), rank)).0.0 += 1;
            });
        }
        if loads.len() > PLACES {
            let mut repeated: Vec<_> = loads.into_iter().filter(|(_, (count, _))| count.0 > 1).collect();
            repeated.sort_unstable_by_key(|&(_, key)| key);
            for (item, _) in repeated.into_iter().take(PLACES) {
                self.narrow.admits(self.pool.index_of(item)?);
            }
        }
        Ok(())
    }

    pub fn field(
        &mut self,
        field: FieldRef,
        access: Access,
        attributes: &[ParsedAttribute],
    ) -> Result<(), Unfit> {
        assert!(!self.has_methods, "fields come before methods");
        let descriptor = self.pool.field_descriptor(field.ty)?;
        self.member(access, self.naming.field(field), descriptor)?;
        self.attributes(attributes)
    }

    pub fn method(
        &mut self,
        method: MethodRef,
        access: Access,
        code: Option<NewCode>,
        attributes: &[ParsedAttribute],
    ) -> Result<(), Unfit> {
        self.end_fields()?;
        let descriptor = self.pool.method_descriptor(method.proto)?;
        self.member(access, self.naming.method(method), descriptor)?;
        self.count(attributes.len() + usize::from(code.is_some()))?;
        if let Some(NewCode { body, writer, lines, parameters }) = code {
            let Self { out, pool, narrow, header, .. } = self;
            writer.write_afresh(
                body,
                (header, self.shortens_frames),
                parameters,
                &mut Assembler { out, pool, narrow, lines: Some(lines) },
            )?;
        }
        attributes.iter().try_for_each(|attribute| self.attribute(attribute))
    }

    pub fn finish(mut self, attributes: &[ParsedAttribute]) -> Result<Vec<u8>, Unfit> {
        self.end_fields()?;
        self.end_members()?;
        let count_at = self.out.reserve_u16();
        attributes.iter().try_for_each(|attribute| self.attribute(attribute))?;
        let count = attributes.len() + usize::from(self.pool.write_bootstrap_methods(&mut self.out)?);
        self.out.set_u16(count_at, fit(count)?);
        let version = u32::from(self.header.minor_version) << 16 | u32::from(self.header.major_version);
        let prefix = [MAGIC, version].map(u32::to_be_bytes);
        let size = prefix.as_flattened().len() + 2 + self.pool.appended_bytes() + self.out.len();
        Ok(self.out.link(prefix.as_flattened(), &self.pool, false, size))
    }

    fn member(&mut self, access: Access, name: Symbol, descriptor: u16) -> Result<(), Unfit> {
        self.members.1 += 1;
        self.out.u16(access.bits());
        self.text(name)?;
        self.out.index(descriptor);
        Ok(())
    }

    fn end_fields(&mut self) -> Result<(), Unfit> {
        if !std::mem::replace(&mut self.has_methods, true) {
            self.end_members()?;
            self.members = (self.out.reserve_u16(), 0);
        }
        Ok(())
    }

    fn end_members(&mut self) -> Result<(), Unfit> {
        self.out.set_u16(self.members.0, fit(self.members.1)?);
        Ok(())
    }
}

fn fit<T: TryFrom<usize>>(count: usize) -> Result<T, Unfit> {
    T::try_from(count).map_err(|_| Unfit::TooLarge)
}

/// Strings, numbers of one word and classes, as often as instructions use them.
fn for_each_narrow_load(body: &Body, mut visit: impl FnMut(Item)) {
    for value in body.instructions().chain(body.layout.iter().map(|&block| body[block].terminator)) {
        if let Op::ClassConstant(ty) = body[value].op {
            visit(Item::Class(ty));
        }
        let constants = body.operands(value).iter().filter_map(|&operand| body.constant(operand));
        let loaded =
            constants.filter(|constant| constant.immediate_size().is_none() && constant.kind().width() == 1);
        loaded.for_each(|constant| visit(Item::Constant(constant)));
    }
}
