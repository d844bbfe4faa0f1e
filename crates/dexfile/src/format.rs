//! The numbers of the file format, which reading and writing share.

pub(crate) const HEADER_SIZE: usize = 0x70;
pub(crate) const ENDIAN_TAG: u32 = 0x1234_5678;
pub(crate) const NO_INDEX: u32 = u32::MAX;

/// Positions in the header.
pub(crate) mod header {
    pub const CHECKSUM: usize = 8;
    pub const SIGNATURE: usize = 12;
    pub const FILE_SIZE: usize = 32;
    pub const MAP: usize = 52;
    /// The count and the offset of each table from strings to classes, and then of the data.
    pub const TABLES: usize = 56;
}

/// The type codes of the map.
pub(crate) mod section {
    pub const HEADER: u16 = 0;
    pub const STRINGS: u16 = 1;
    pub const TYPES: u16 = 2;
    pub const PROTOS: u16 = 3;
    pub const FIELDS: u16 = 4;
    pub const METHODS: u16 = 5;
    pub const CLASSES: u16 = 6;
    pub const CALL_SITES: u16 = 7;
    pub const METHOD_HANDLES: u16 = 8;
    pub const MAP: u16 = 0x1000;
    pub const TYPE_LISTS: u16 = 0x1001;
    pub const ANNOTATION_SET_LISTS: u16 = 0x1002;
    pub const ANNOTATION_SETS: u16 = 0x1003;
    pub const CLASS_DATA: u16 = 0x2000;
    pub const CODE: u16 = 0x2001;
    pub const STRING_DATA: u16 = 0x2002;
    pub const DEBUG_INFO: u16 = 0x2003;
    pub const ANNOTATIONS: u16 = 0x2004;
    pub const ENCODED_ARRAYS: u16 = 0x2005;
    pub const ANNOTATION_DIRECTORIES: u16 = 0x2006;
    pub const HIDDEN_API: u16 = 0xf000;

    /// The bytes in a row of each table, by its type code.
    pub const ROW_SIZES: [usize; 9] = [super::HEADER_SIZE, 4, 4, 12, 8, 8, 32, 4, 8];
}

/// The types of `encoded_value`.
pub(crate) mod value {
    pub const BYTE: u8 = 0x00;
    pub const SHORT: u8 = 0x02;
    pub const CHAR: u8 = 0x03;
    pub const INT: u8 = 0x04;
    pub const LONG: u8 = 0x06;
    pub const FLOAT: u8 = 0x10;
    pub const DOUBLE: u8 = 0x11;
    pub const METHOD_TYPE: u8 = 0x15;
    pub const METHOD_HANDLE: u8 = 0x16;
    pub const STRING: u8 = 0x17;
    pub const TYPE: u8 = 0x18;
    pub const FIELD: u8 = 0x19;
    pub const METHOD: u8 = 0x1a;
    pub const ENUM: u8 = 0x1b;
    pub const ARRAY: u8 = 0x1c;
    pub const ANNOTATION: u8 = 0x1d;
    pub const NULL: u8 = 0x1e;
    pub const BOOLEAN: u8 = 0x1f;
}

/// The opcodes of `debug_info_item`.
pub(crate) mod debug {
    pub const END: u8 = 0;
    pub const ADVANCE_ADDRESS: u8 = 1;
    pub const ADVANCE_LINE: u8 = 2;
    pub const START_LOCAL: u8 = 3;
    pub const START_GENERIC_LOCAL: u8 = 4;
    pub const END_LOCAL: u8 = 5;
    pub const RESTART_LOCAL: u8 = 6;
    pub const PROLOGUE_END: u8 = 7;
    pub const EPILOGUE_BEGIN: u8 = 8;
    pub const SOURCE_FILE: u8 = 9;
    pub const FIRST_SPECIAL: u8 = 10;
    pub const LINE_BASE: i32 = -4;
    pub const LINE_RANGE: u8 = 15;
}

/// The JVM's reference kind for each `method_handle_type`. The first four name fields.
pub(crate) const REFERENCE_KINDS: [u8; 9] = [4, 2, 3, 1, 6, 5, 8, 7, 9];
