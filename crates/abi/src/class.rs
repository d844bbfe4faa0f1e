//! Classes. The `java.lang.Class` object is the class: these fields, then its other Java fields, then one
//! bit for each interface of the program, then its table of virtual methods. It never moves.

/// To Java code these are fields of `java.lang.Class`, under the names in [`ClassHeader::JAVA_NAMES`].
#[repr(C)]
pub struct ClassHeader {
    pub object_header: [u32; 2],
    /// Of [`class_flags`].
    pub flags: u32,
    /// The size of an instance; for an array class, log2 of an element's.
    pub instance_size: u32,
    /// The address of a count, then that many offsets of an instance's references, all `u32`. It leaves out
    /// `Reference.referent`.
    pub reference_map: u32,
    /// A class that is no interface or array has the subtypes whose `type_id` is from its own to
    /// `last_subtype_id`. Interfaces and arrays have `Object`'s id, and primitives one outside its range.
    pub type_id: u32,
    pub last_subtype_id: u32,
    /// For an interface: the bit, counted from the start of a class, that is set in it and its subtypes.
    pub interface_bit: u32,
    /// 0 once initialized. It starts as 1 otherwise, and Java code gives meaning to the rest.
    pub init_state: u32,
    /// Shifted references, or 0.
    pub superclass: u32,
    pub component_type: u32,
    pub array_class: u32,
}

impl ClassHeader {
    /// Of the fields after the object header, in order.
    pub const JAVA_NAMES: [&str; 10] = [
        "flags",
        "instanceSize",
        "referenceMap",
        "typeId",
        "lastSubtypeId",
        "interfaceBit",
        "initState",
        "superclass",
        "componentType",
        "arrayClass",
    ];
}

pub mod class_flags {
    pub const INTERFACE: u32 = 1;
    pub const ARRAY: u32 = 1 << 1;
    /// With `ARRAY`: its elements are references.
    pub const HOLDS_REFERENCES: u32 = 1 << 2;
    pub const PRIMITIVE: u32 = 1 << 3;
    pub const SOFT_REFERENCE: u32 = 1 << 4;
    pub const WEAK_REFERENCE: u32 = 1 << 5;
    pub const FINAL_REFERENCE: u32 = 1 << 6;
    pub const PHANTOM_REFERENCE: u32 = 1 << 7;
    /// It overrides `finalize` with something that is not empty.
    pub const FINALIZABLE: u32 = 1 << 8;
    /// It belongs to the application, not the JDK.
    pub const PROGRAM: u32 = 1 << 9;
    /// Its class file has a `<clinit>`, whether or not that is left to run.
    pub const DECLARES_INITIALIZER: u32 = 1 << 20;
    /// The compiler made it, as for a lambda.
    pub const HIDDEN: u32 = 1 << 10;
    /// The analysis allowed for instances of it. If not, its table of virtual methods is missing.
    pub const INSTANTIATED: u32 = 1 << 11;
    /// The analysis allowed for its initialization. If not, its initializer is missing.
    pub const INITIALIZABLE: u32 = 1 << 12;
    pub const RECORD: u32 = 1 << 13;
}
