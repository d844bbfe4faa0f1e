//! Vector loops. The result's register counts the iterations.

use super::Emitter;
use crate::aarch64::convention::{FLOAT_SCRATCH, SCRATCH, vector_register};
use crate::aarch64::encode::{Alu, Convert};
use crate::aarch64::jump::When;
use crate::aarch64::operand::{Flags, Register, Second, Shift, Size, ZERO};
use crate::buffer::Label;
use crate::vector::{Kernel, Lane, Operation, Source, Step, Stream};

impl Emitter<'_> {
    pub(super) fn kernel(&mut self, kernel: &Kernel) {
        let (counter, again, done) = (self.result(), self.out.new_label(), self.out.new_label());
        kernel.before.iter().for_each(|&step| self.step(kernel, step, done));
        self.out.move_immediate(Size::Word, counter, 0);
        self.out.bind(again);
        kernel.each.iter().for_each(|&step| self.step(kernel, step, done));
        self.out.add_immediate(Size::Double, counter, counter, kernel.lanes.into());
        self.out.alu(Alu::Cmp, Size::Double, ZERO, counter, self.register(0).into());
        self.out.jump(Flags::Lo, again);
        self.out.bind(done);
        kernel.after.iter().for_each(|&step| self.step(kernel, step, done));
    }

    fn transfer_elements(&mut self, is_load: bool, lanes: u8, register: Register, stream: Stream) {
        let (base, index) = (self.register(stream.operand.into()), self.result());
        self.out.alu(
            Alu::Add,
            Size::Double,
            SCRATCH,
            base,
            Second::Shifted(index, Shift::Lsl, stream.element as u8),
        );
        self.out.transfer_vector(is_load, lanes * stream.element.size(), register, SCRATCH, stream.offset);
    }

    fn step(&mut self, &Kernel { lane, lanes, .. }: &Kernel, step: Step, done: Label) {
        let (to, from) = (vector_register(step.to), step.from.map(vector_register));
        let size = if lane == Lane::Long { Size::Double } else { Size::Word };
        match step.operation {
            Operation::Splat(Source::Bits(bits)) => {
                self.out.move_immediate(Size::Double, SCRATCH, bits);
                self.out.splat(lane, to, SCRATCH);
            }
            Operation::Splat(Source::Operand(operand)) => {
                self.out.splat(lane, to, self.register(operand.into()))
            }
            Operation::Count => {
                self.out.move_immediate(size, SCRATCH, i32::from_le_bytes([0, 1, 2, 3]).into());
                self.out.convert(Convert::Fmov, (size, to), (size, SCRATCH));
                self.out.widen(to, Lane::Byte, lane, false);
            }
            Operation::Load(stream, is_signed) => {
                self.transfer_elements(true, lanes, to, stream);
                self.out.widen(to, stream.element, lane, is_signed);
            }
            Operation::Store(stream) => self.transfer_elements(false, lanes, from[0], stream),
            Operation::LeaveIf => {
                self.out.greatest_byte(FLOAT_SCRATCH, from[0]);
                self.out.convert(Convert::Fmov, (Size::Word, SCRATCH), (Size::Word, FLOAT_SCRATCH));
                self.out.jump(When::Register(Size::Word, SCRATCH, true), done);
            }
            Operation::Result => self.out.convert(Convert::Fmov, (size, self.result()), (size, from[0])),
            operation => self.out.lanewise(operation, lane, to, from),
        }
    }
}
