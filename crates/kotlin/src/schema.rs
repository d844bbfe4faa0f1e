//! The fields of Kotlin's messages that hold strings, or other messages that do. The rest need no understanding.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Schema {
    Annotation,
    AnnotationArgument,
    AnnotationValue,
    Class,
    Constructor,
    Contract,
    Effect,
    EnumEntry,
    Expression,
    Function,
    Package,
    Parameter,
    PluginData,
    Property,
    PropertySignature,
    Requirement,
    Requirements,
    Signature,
    Type,
    TypeAlias,
    TypeArgument,
    TypeParameter,
    TypeTable,
    StringTable,
    StringRecord,
    Module,
    PackageParts,
}

#[derive(Clone, Copy)]
pub(crate) enum Slot {
    /// The index of a string, as is the next.
    Text,
    ClassName,
    /// Numbers that may be packed.
    Numbers,
    Message(Schema),
}

/// The numbers of the fields that are looked at. Those without a prefix are the same in every message that has them.
pub(crate) mod field {
    pub const NAME: u32 = 2;
    pub const RETURN_TYPE: [u32; 2] = [3, 7];
    pub const TYPE_TABLE: u32 = 30;
    pub const SIGNATURE: u32 = 100;

    pub const CLASS_FLAGS: u32 = 1;
    pub const CLASS_NAME: u32 = 3;
    pub const CLASS_COMPANION: u32 = 4;
    pub const CLASS_NESTED: u32 = 7;
    pub const CLASS_ENTRY: u32 = 13;
    pub const CLASS_SEALED: u32 = 16;
    pub const CLASS_UNDERLYING_PROPERTY: u32 = 17;
    pub const CLASS_PROPERTY_ORDER: u32 = 18000;
    pub const ENTRY_NAME: u32 = 1;

    pub const CONSTRUCTOR_PARAMETER: u32 = 2;
    pub const FUNCTION_FLAGS: u32 = 9;
    pub const FUNCTION_RECEIVER: [u32; 2] = [5, 8];
    pub const FUNCTION_PARAMETER: u32 = 6;
    pub const PARAMETER_TYPE: [u32; 2] = [3, 5];
    pub const PROPERTY_FLAGS: u32 = 11;
    pub const PROPERTY_TYPE: [u32; 2] = [3, 9];
    pub const PROPERTY_ACCESSOR_FLAGS: [u32; 2] = [7, 8];
    pub const PROPERTY_SIGNATURE_FIELD: u32 = 1;
    pub const SIGNATURE_NAME: u32 = 1;
    pub const SIGNATURE_DESCRIPTOR: u32 = 2;

    pub const TYPE_CLASS: u32 = 6;
    /// Its arguments, and its outer type in both forms.
    pub const TYPE_PARTS: [u32; 3] = [2, 10, 11];
    pub const TYPE_TABLE_ROW: u32 = 1;
}

impl Schema {
    pub fn slot(self, number: u32) -> Option<Slot> {
        use Schema::*;
        use Slot::{ClassName, Message, Numbers, Text};
        Some(match (self, number) {
            (Annotation, 1) | (AnnotationValue, 6) | (Class, 3 | 16) | (Type, 6) => ClassName,
            (AnnotationArgument | EnumEntry | PluginData, 1)
            | (AnnotationValue, 5 | 7)
            | (Class, 4 | 7 | 17 | 22 | 101 | 103 | 18000)
            | (Function, 2 | 101)
            | (Package, 101)
            | (Parameter | Property | TypeAlias | TypeParameter, 2)
            | (Requirement, 5)
            | (Signature, 1 | 2)
            | (Type, 4 | 9 | 12) => Text,
            (StringTable, 5) | (StringRecord, 4 | 5) | (PackageParts, 3 | 6 | 7) => Numbers,
            (AnnotationValue, 8)
            | (Class, 25)
            | (Constructor, 3)
            | (EnumEntry, 2)
            | (Function, 12 | 34)
            | (Parameter, 7)
            | (Property, 14..=16 | 33..=35)
            | (Type | TypeParameter, 100)
            | (TypeAlias, 8) => Message(Annotation),
            (Class, 6 | 18 | 20 | 23)
            | (Expression, 4)
            | (Function, 3 | 5 | 10)
            | (Parameter, 3 | 4)
            | (Property, 3 | 5 | 12)
            | (Type, 5 | 10 | 13)
            | (TypeAlias, 4 | 6)
            | (TypeArgument, 2)
            | (TypeParameter, 5)
            | (TypeTable, 1) => Message(Type),
            (Annotation, 2) => Message(AnnotationArgument),
            (AnnotationArgument, 2) | (AnnotationValue, 9) | (Parameter, 8) => Message(AnnotationValue),
            (Class, 5) | (Function | Property, 4) | (TypeAlias, 3) => Message(TypeParameter),
            (Class, 8) => Message(Constructor),
            (Class, 9) | (Package, 3) => Message(Function),
            (Class, 10 | 102) | (Package, 4 | 102) => Message(Property),
            (Class, 11) | (Package, 5) => Message(TypeAlias),
            (Class, 13) => Message(EnumEntry),
            (Class | Function | Package, 30) => Message(TypeTable),
            (Class | Package, 32) => Message(Requirements),
            (Class | Function, 33) | (Constructor | Property | TypeAlias, 32) => Message(PluginData),
            (Constructor, 2) | (Function, 6 | 13) | (Property, 6 | 17) => Message(Parameter),
            (Constructor | Function, 100) | (PropertySignature, 1..=5) => Message(Signature),
            (Function, 32) | (Property, 40 | 41) => Message(Contract),
            (Contract, 1) => Message(Effect),
            (Effect, 2 | 3) | (Expression, 6 | 7) => Message(Expression),
            (Property, 100) => Message(PropertySignature),
            (Requirements, 1) => Message(Requirement),
            (Type, 2) => Message(TypeArgument),
            (StringTable, 1) => Message(StringRecord),
            (Module, 1) => Message(PackageParts),
            _ => return None,
        })
    }
}
