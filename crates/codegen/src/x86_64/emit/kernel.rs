//! Vector loops. The result's register counts the iterations.

use super::{CACHE_LINE, Emitter};
use crate::buffer::Label;
use crate::vector::{Kernel, Lane, Operation, Source, Step, Stream};
use crate::x86_64::convention::{SCRATCH, vector_register};
use crate::x86_64::encode::{self, Alu, Shift};
use crate::x86_64::operand::{Address, Flags, Size};

const LIKELY_ROUNDS: f32 = 16.0;

impl Emitter<'_> {
    pub(super) fn kernel(&mut self, kernel: &Kernel) {
        let (counter, [again, found, done]) = (self.result(), [(); 3].map(|()| self.out.new_label()));
        kernel.before.iter().for_each(|&step| self.step(kernel, step, found));
        self.out.alu(Alu::Xor, Size::Dword, counter, counter);
        self.out.fit(CACHE_LINE, found, LIKELY_ROUNDS);
        self.out.bind(again);
        kernel.each.iter().for_each(|&step| self.step(kernel, step, found));
        self.out.alu(Alu::Add, Size::Qword, counter, i32::from(kernel.lanes));
        self.out.alu(Alu::Cmp, Size::Qword, counter, self.register(0));
        self.out.jump(Flags::Below, again);
        if kernel.only_searches() {
            self.out.jump(None, done);
        }
        self.out.bind(found);
        if kernel.only_searches() {
            self.skip_to_first_found(kernel.lane);
        }
        self.out.bind(done);
        kernel.after.iter().for_each(|&step| self.step(kernel, step, done));
        if kernel.size() == 32 {
            self.out.clear_upper_halves();
        }
    }

    /// Saves the scalar loop a walk of unpredictable length.
    fn skip_to_first_found(&mut self, lane: Lane) {
        self.out.op(encode::TZCNT, Size::Dword, SCRATCH, SCRATCH);
        if lane != Lane::Byte {
            self.out.shift(Shift::Shr, Size::Dword, SCRATCH, Some(lane as u8));
        }
        self.out.alu(Alu::Add, Size::Qword, self.result(), SCRATCH);
    }

    fn elements(&self, Stream { operand, offset, element }: Stream) -> Address {
        Address {
            displacement: offset,
            ..Address::indexed(Some(self.register(operand)), self.result(), element as u8)
        }
    }

    fn step(&mut self, kernel: &Kernel, step: Step, done: Label) {
        let (shape, to, from) =
            ((kernel.lane, kernel.lanes), vector_register(step.to), step.from.map(vector_register));
        match step.operation {
            Operation::Splat(Source::Bits(0)) => self.out.clear_vector(to),
            Operation::Splat(Source::Bits(bits)) => {
                self.out.mov_long(SCRATCH, bits);
                self.out.splat(shape, to, SCRATCH);
            }
            Operation::Splat(Source::Operand(operand)) => self.out.splat(shape, to, self.register(operand)),
            Operation::Count => {
                self.out.mov_long(SCRATCH, i64::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 7]));
                self.out.move_lane(Size::Qword, to, SCRATCH);
                self.out.widen_bytes(to);
            }
            Operation::Load(stream, is_signed) => {
                self.out.load_vector(shape, (stream.element, is_signed), to, self.elements(stream));
            }
            Operation::Store(stream) => {
                self.out.store_vector(kernel.lanes * stream.element.size(), self.elements(stream), from[0]);
            }
            Operation::LeaveIf => {
                self.out.byte_signs(kernel.size(), SCRATCH, from[0]);
                self.out.test(Size::Dword, SCRATCH, SCRATCH);
                self.out.jump(Flags::NotEqual, done);
            }
            Operation::Result => {
                let size = if kernel.lane == Lane::Long { Size::Qword } else { Size::Dword };
                self.out.move_lane(size, self.result(), from[0]);
            }
            operation => self.out.lanewise(operation, shape, to, from),
        }
    }
}
