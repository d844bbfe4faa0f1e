//! Turns a body that a JVM verifies into one that has a DEX instruction for each operation, that ART's verifier
//! accepts, and that avoids the defects of the devices from the lowest level on.
//!
//! The result is swept and has only reachable blocks. It has no `Test`, `Select`, `Initialize`, `Forget` or array
//! allocation of several dimensions, and a `NullCheck` only as [`Form::Payload`]. An instruction with handlers
//! has an opcode that can throw, and a `Materialize` is of a string unless it is [`Form::Kept`].

use cortado_classfile::Definition;
use cortado_dexfile::Api;
use cortado_ir::{Body, Value};
use cortado_model::{Access, Classes, Proto, Result, Symbol, Type};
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
}

/// The flags of the method that a class itself declares with a name and prototype. `None` if it declares none,
/// or is missing.
pub type DeclaredMethod<'a> = dyn Fn(Type, Symbol, Proto) -> Option<Access> + 'a;

/// What the code is made legal for.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub api: Api,
    pub is_debug: bool,
    /// Whether to run the IR's checker on the result.
    pub check: bool,
    pub classes: &'a dyn Classes,
    /// Asked only about the superclasses of a class that calls their methods, and only below level 22.
    pub declared_method: &'a DeclaredMethod<'a>,
}

/// One thread's scratch memory, and what it knows of the current class.
#[derive(Default)]
pub struct Legalizer {
    pub forms: Forms,
}

impl Legalizer {
    /// Comes first for each class. It may add methods, remove an initializer and give fields constants.
    pub fn start_class(&mut self, _class: &mut Definition, _setting: &Setting) {}

    /// For a body of the current class. Fills [`Legalizer::forms`].
    pub fn run(&mut self, _body: &mut Body, _setting: &Setting) -> Result<()> {
        Ok(())
    }
}
