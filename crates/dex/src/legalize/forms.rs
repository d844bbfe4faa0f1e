//! What instruction selection must know beyond an operation and its operands.

use cortado_ir::Value;
use cranelift_entity::EntityRef;

/// What an operation of the IR leaves open about its instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Byte arrays are of bytes, and `invoke_special` is `invoke-direct`.
    #[default]
    Plain,
    /// An access of a byte array is `aget-boolean` or `aput-boolean`.
    Boolean,
    /// An `invoke_special` is `invoke-super`.
    Super,
    /// A `new_array` is `filled-new-array`, and its operands are the elements, at most 255.
    Filled,
    /// A `null_check` is `fill-array-data` on its operand, with [`Forms::payload`].
    Payload,
    /// A `materialize` is emitted at its place although nothing uses it.
    Kept,
    /// A `line` is a `nop`.
    Nop,
}

/// The forms of one body's instructions.
#[derive(Default)]
pub struct Forms {
    /// Indexed by value, and only as long as it must be.
    forms: Vec<Form>,
    /// In the order of their instructions' values: the width of an element, and the range of `bytes`.
    payloads: Vec<(Value, u16, std::ops::Range<usize>)>,
    bytes: Vec<u8>,
}

impl Forms {
    #[inline]
    pub fn of(&self, value: Value) -> Form {
        self.forms.get(value.index()).copied().unwrap_or_default()
    }

    /// The width of an element and all elements, little-endian, of a [`Form::Payload`].
    pub fn payload(&self, value: Value) -> (u16, &[u8]) {
        let (_, width, range) = &self.payloads[self.payloads.partition_point(|entry| entry.0 < value)];
        (*width, &self.bytes[range.clone()])
    }

    pub(super) fn clear(&mut self) {
        self.forms.clear();
        self.payloads.clear();
        self.bytes.clear();
    }

    pub(super) fn set(&mut self, value: Value, form: Form) {
        if self.forms.len() <= value.index() {
            self.forms.resize(value.index() + 1, Form::Plain);
        }
        self.forms[value.index()] = form;
    }

    /// Gives `value` a payload of zeros, and returns it to be filled.
    pub(super) fn add_payload(&mut self, value: Value, width: u16, count: usize) -> &mut [u8] {
        self.set(value, Form::Payload);
        let range = self.bytes.len()..self.bytes.len() + usize::from(width) * count;
        self.bytes.resize(range.end, 0);
        let place = self.payloads.partition_point(|entry| entry.0 < value);
        self.payloads.insert(place, (value, width, range.clone()));
        &mut self.bytes[range]
    }
}
