//! Allocation.

use cortado_abi::{ARRAY_DATA_OFFSET, OBJECT_ALIGNMENT, SMALL_HEAP_LIMIT, symbol};
use cortado_ir::low::{Low, Order, Scalar};
use cortado_ir::{Binary, Checks, Condition, Constant, Op, Value};
use cortado_model::{Kind, Primitive, Type};

use super::{Lowering, in_array, signed};
use crate::layout::size_of_type;
use crate::support::Helper;

impl Lowering<'_, '_> {
    fn word(&mut self, value: i64) -> Value {
        if self.cx.platform.word() == Kind::Long { self.e.long(value) } else { self.e.int(value as i32) }
    }

    fn allocate(&mut self, ty: Type, size: Value, length: Option<Value>) -> Value {
        let (class, zero) = (self.e.class(ty), self.e.int(0));
        let object = match self.is_cold {
            true => {
                self.call_runtime(symbol::ALLOCATE, Kind::Reference, &[class, size, length.unwrap_or(zero)])
            }
            false => self.low(Low::Allocate, Kind::Reference, &[&[class, size], length.as_slice()].concat()),
        };
        // Another thread that races to the object must find its header there.
        if self.cx.platform.target.is_weakly_ordered() && !self.is_cold {
            self.low(Low::Fence(Order::Release), Kind::Void, &[]);
        }
        object
    }

    pub(super) fn new_object(&mut self, ty: Type) -> Value {
        let universe = self.cx.world.universe;
        let size = self.word(self.cx.platform.layouts.of(universe, ty).size().into());
        let object = self.allocate(ty, size, None);
        if universe.is_finalizable(ty) {
            self.call_helper(Helper::RegisterFinalizer, &[object]);
        }
        object
    }

    pub(super) fn new_array(&mut self, ty: Type, checks: Checks, lengths: &[Value]) -> Value {
        let &[length] = lengths else { return self.new_arrays(ty, lengths) };
        let element_size = size_of_type(ty.element().expect("an array type"));
        let (padded_header, alignment) =
            (i64::from(ARRAY_DATA_OFFSET + OBJECT_ALIGNMENT - 1), i64::from(OBJECT_ALIGNMENT));
        let is_wide = self.cx.platform.word() == Kind::Long;
        // With small words, an array that is too large asks for just more than any heap has.
        let most = if is_wide { i32::MAX } else { (SMALL_HEAP_LIMIT / element_size) as i32 };
        if let Some(Constant::Int(count @ 0..)) = self.e.body.constant(length) {
            let size = self
                .word((i64::from(count.min(most)) * i64::from(element_size) + padded_header) & -alignment);
            return self.allocate(ty, size, Some(length));
        }
        if checks.contains(Checks::SIZE) {
            let zero = self.e.int(0);
            self.trap(signed(Condition::Lt), Helper::NegativeSize, &[length, zero, length]);
        }
        let count = if is_wide {
            self.low(Low::ZeroExtend, Kind::Long, &[length])
        } else {
            let most = self.e.int(most);
            let fits = self.e.emit(Op::Test(Condition::Le), Kind::Int, &[length, most]);
            self.e.emit(Op::Select(None), Kind::Int, &[fits, length, most])
        };
        let (shift, padded_header, mask) =
            (self.e.int(element_size.ilog2() as i32), self.word(padded_header), self.word(-alignment));
        let bytes = self.e.binary(Binary::Shl, count, shift);
        let padded = self.e.binary(Binary::Add, bytes, padded_header);
        let size = self.e.binary(Binary::And, padded, mask);
        self.allocate(ty, size, Some(length))
    }

    fn new_arrays(&mut self, ty: Type, lengths: &[Value]) -> Value {
        let (ints, count) = (
            Type::primitive(Primitive::Int).array_of().expect("one dimension"),
            self.e.int(lengths.len() as i32),
        );
        let list = self.new_array(ints, Checks::empty(), &[count]);
        for (index, &length) in lengths.iter().enumerate() {
            let index = self.e.int(index as i32);
            self.access(in_array(Scalar::Int), &[list, index, length]);
        }
        let class = self.e.class(ty);
        self.call_helper(Helper::NewMultiArray, &[class, list])
    }
}
