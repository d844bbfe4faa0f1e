//! The instructions on arrays, whose opcodes do not tell integers from floats.

use cortado_desugar::method;
use cortado_dexfile::Instruction;
use cortado_ir::{Binary, CallEffect, Catch, Condition, Constant, Conversion, Element, Invoke, Op, Value};
use cortado_model::{Kind, Primitive, Result, Shape, Symbol, Type, bail};

use super::build::{Builder, from_bits};
use super::decode::serves;
use super::steps::Source;
use super::types::Kinds;

/// A store takes up to eight bytes of code, so more than this many come close to a method's limit.
const MOST_STORES: usize = 8000;
/// For fewer, the loop that unpacks them is no shorter.
const FEWEST_PACKED: usize = 16;
/// A character takes up to three of the 65,535 bytes of a string.
pub(super) const STRING_LIMIT: usize = 21_840;

fn element_of(ty: Type) -> Element {
    match ty.shape {
        Shape::Primitive(Primitive::Boolean | Primitive::Byte) => Element::Byte,
        Shape::Primitive(Primitive::Char) => Element::Char,
        Shape::Primitive(Primitive::Short) => Element::Short,
        _ => Element::ALL[ty.kind as usize],
    }
}

fn width_of(element: Element) -> usize {
    match element {
        Element::Byte => 1,
        Element::Char | Element::Short => 2,
        _ => 4 * usize::from(element.kind().width()),
    }
}

impl Builder<'_, '_> {
    /// With the type of its elements, unless it can only be null.
    fn array(&mut self, source: &Source) -> Result<(Value, Option<Type>)> {
        let array = self.read_as(source, Kinds::REFERENCE)?;
        let Some(known) = self.names[source.def].typing.reference else { return Ok((array, None)) };
        match (known.declared.element(), known.proved.element()) {
            (Some(element), _) => Ok((array, Some(element))),
            (None, Some(element)) => {
                Ok((self.emit(Op::CheckCast(known.proved), Kind::Reference, &[array]), Some(element)))
            }
            (None, None) => {
                bail!("{} holds a {}, where an array is needed", source.operand, known.proved.source_name())
            }
        }
    }

    /// The array of an instruction that serves `kinds`. `named` is the element type that its opcode names.
    fn accessed(&mut self, source: &Source, kinds: Kinds, named: Type) -> Result<(Value, Option<Element>)> {
        let (array, ty) = self.array(source)?;
        if let Some(ty) = ty.filter(|&ty| !serves(kinds, named, ty)) {
            bail!("{} holds an array of {}", source.operand, ty.source_name());
        }
        Ok((array, ty.map(element_of)))
    }

    pub fn array_length(&mut self, source: &Source) -> Result<Value> {
        let (array, _) = self.array(source)?;
        Ok(self.emit(Op::ArrayLength, Kind::Int, &[array]))
    }

    pub fn load(&mut self, sources: &[Source], kinds: Kinds, named: Type) -> Result<Value> {
        let (array, element) = self.accessed(&sources[0], kinds, named)?;
        let (index, element) = (self.read(&sources[1])?, element.unwrap_or(element_of(named)));
        Ok(self.emit(Op::ArrayLoad(element), element.kind(), &[array, index]))
    }

    pub fn store(&mut self, sources: &[Source], kinds: Kinds, named: Type) -> Result<Value> {
        let (array, element) = self.accessed(&sources[0], kinds, named)?;
        let index = self.read(&sources[1])?;
        let value = self.read_as(&sources[2], element.map_or(kinds, |element| Kinds::of(element.kind())))?;
        let element = element.unwrap_or(Element::ALL[self.body[value].kind as usize]);
        Ok(self.emit(Op::ArrayStore(element), Kind::Void, &[array, index, value]))
    }

    pub fn filled_array(&mut self, ty: Type, sources: &[Source]) -> Result<Value> {
        let store = Op::ArrayStore(element_of(ty.element().expect("decoding checked it")));
        self.with_operands(sources, |this, elements| {
            let length = this.int(elements.len());
            let array = this.emit(Op::NewArray(ty), Kind::Reference, &[length]);
            for (index, &element) in elements.iter().enumerate() {
                let index = this.int(index);
                this.emit(store, Kind::Void, &[array, index, element]);
            }
            array
        })
    }

    pub fn fill_array(&mut self, source: &Source, address: u32) -> Result<()> {
        let data = Instruction::at(&self.code.units, address)?.table(&self.code.units)?;
        let (array, ty) = self.array(source)?;
        let element = ty.map(element_of);
        if element
            .is_some_and(|element| element == Element::Reference || width_of(element) != data.element_width())
        {
            bail!("elements of {} bytes do not suit the array in {}", data.element_width(), source.operand);
        }
        let count = data.elements().len();
        let Some(element) = element.filter(|_| count > 0) else {
            self.emit(Op::ArrayLength, Kind::Int, &[array]);
            return Ok(());
        };
        let length = matches!(self.body[array].op, Op::NewArray(_)).then(|| self.body.operands(array)[0]);
        let surely_fits = matches!(length.and_then(|it| self.body.constant(it)), Some(Constant::Int(length)) if i64::from(length) >= count as i64);
        if !surely_fits {
            // Nothing may be stored in an array that is too short.
            let last = self.int(count - 1);
            self.emit(Op::ArrayLoad(element), element.kind(), &[array, last]);
        }
        if count > MOST_STORES || self.context.packs_arrays && count >= FEWEST_PACKED {
            let per_string = STRING_LIMIT / width_of(element).div_ceil(2);
            for (index, chunk) in Vec::from_iter(data.elements()).chunks(per_string).enumerate() {
                self.unpack(array, element, index * per_string, chunk);
            }
            return Ok(());
        }
        for (index, bits) in data.elements().enumerate() {
            let bits = if element == Element::Char { bits & 0xffff } else { bits };
            let operands = [array, self.int(index), self.body.intern(from_bits(bits, element.kind()))];
            self.emit_safe(Op::ArrayStore(element), Kind::Void, &operands);
        }
        Ok(())
    }

    /// A loop that stores some of the elements, which a string holds in characters of 16 bits, lowest first.
    fn unpack(&mut self, array: Value, element: Element, start: usize, chunk: &[i64]) {
        let parts = width_of(element).div_ceil(2);
        let mask = if element == Element::Byte { 0xff } else { 0xffff };
        let text = Symbol::from_utf16(
            chunk.iter().flat_map(|bits| (0..parts).map(move |part| (bits >> (16 * part) & mask) as u16)),
        );
        let (text, header) = (self.string(text), self.add_block());
        let first = [self.int(start), self.int(0)];
        self.body.terminate(self.block, Op::Goto, &[], self.position);
        self.body.add_edge(self.block, header, &first, Catch::Nothing);
        self.block = header;
        let [index, mut offset] = [(); 2].map(|()| self.body.add_param(header, Kind::Int, None));
        let (one, mut value) = (self.int(1), None);
        for part in 0..parts {
            let char_at = Op::Invoke(
                Invoke::Virtual,
                CallEffect::Unknown,
                method("java/lang/String", "charAt", "(I)C"),
            );
            let mut piece = self.emit(char_at, Kind::Int, &[text, offset]);
            offset = self.binary(Binary::Add, offset, one);
            if parts == 4 {
                piece = self.emit(Op::Convert(Conversion::ToLong), Kind::Long, &[piece]);
            }
            if let Some(lower) = value {
                let distance = self.int(16 * part);
                piece = self.binary(Binary::Shl, piece, distance);
                piece = self.binary(Binary::Or, lower, piece);
            }
            value = Some(piece);
        }
        let value = self.reinterpret(value.expect("an element has a part"), element.kind());
        self.emit_safe(Op::ArrayStore(element), Kind::Void, &[array, index, value]);
        let (next, end, after) =
            (self.binary(Binary::Add, index, one), self.int(start + chunk.len()), self.add_block());
        self.body.terminate(self.block, Op::If(Condition::Lt), &[next, end], self.position);
        self.body.add_edge(self.block, header, &[next, offset], Catch::Nothing);
        self.body.add_edge(self.block, after, &[], Catch::Nothing);
        self.block = after;
    }

    fn reinterpret(&mut self, bits: Value, kind: Kind) -> Value {
        let convert = match kind {
            Kind::Float => method("java/lang/Float", "intBitsToFloat", "(I)F"),
            Kind::Double => method("java/lang/Double", "longBitsToDouble", "(J)D"),
            _ => return bits,
        };
        self.emit(Op::Invoke(Invoke::Static, CallEffect::Unknown, convert), kind, &[bits])
    }

    fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), self.body[left].kind, &[left, right])
    }

    fn int(&mut self, value: usize) -> Value {
        self.body.intern(Constant::Int(value as i32))
    }
}
