//! The JVM's opcodes (JVMS 6.5, 7). Where a family is regular, only its first member is named.

use cortado_ir::Conversion;
use cortado_model::{Kind, Result, bail};

use crate::bytes::Cursor;

macro_rules! opcodes {
    ($($name:ident = $code:literal),* $(,)?) => { $(pub const $name: u8 = $code;)* };
}

opcodes! {
    NOP = 0, ACONST_NULL = 1, ICONST_M1 = 2, ICONST_0 = 3, ICONST_5 = 8, LCONST_0 = 9, LCONST_1 = 10,
    FCONST_0 = 11, FCONST_2 = 13, DCONST_0 = 14, DCONST_1 = 15, BIPUSH = 16, SIPUSH = 17,
    LDC = 18, LDC_W = 19, LDC2_W = 20,
    ILOAD = 21, ALOAD = 25, ILOAD_0 = 26, ALOAD_3 = 45, IALOAD = 46, SALOAD = 53,
    ISTORE = 54, ASTORE = 58, ISTORE_0 = 59, ASTORE_3 = 78, IASTORE = 79, AASTORE = 83, SASTORE = 86,
    POP = 87, POP2 = 88, DUP = 89, DUP2 = 92, SWAP = 95,
    IADD = 96, DREM = 115, INEG = 116, DNEG = 119, ISHL = 120, LXOR = 131, IINC = 132, I2L = 133, I2S = 147,
    LCMP = 148, FCMPL = 149, DCMPL = 151, DCMPG = 152,
    IFEQ = 153, IFLE = 158, IF_ICMPEQ = 159, IF_ICMPLE = 164, IF_ACMPEQ = 165, IF_ACMPNE = 166,
    GOTO = 167, JSR = 168, RET = 169, TABLESWITCH = 170, LOOKUPSWITCH = 171, IRETURN = 172, ARETURN = 176, RETURN = 177,
    GETSTATIC = 178, PUTSTATIC = 179, GETFIELD = 180, PUTFIELD = 181,
    INVOKEVIRTUAL = 182, INVOKESPECIAL = 183, INVOKESTATIC = 184, INVOKEINTERFACE = 185, INVOKEDYNAMIC = 186,
    NEW = 187, NEWARRAY = 188, ANEWARRAY = 189, ARRAYLENGTH = 190, ATHROW = 191, CHECKCAST = 192,
    INSTANCEOF = 193, MONITORENTER = 194, MONITOREXIT = 195, WIDE = 196, MULTIANEWARRAY = 197,
    IFNULL = 198, IFNONNULL = 199, GOTO_W = 200, JSR_W = 201,
}

pub const IDIV: u8 = IADD + 12;
pub const IREM: u8 = IADD + 16;

/// `newarray`'s operand for booleans; the other element types follow it.
pub const T_BOOLEAN: u8 = 4;

/// The order of kinds within a family of opcodes, which is also that of [`Kind`].
pub const KINDS: [Kind; 6] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference, Kind::Void];

/// From `i2l` to `i2s`.
pub const CONVERSIONS: [(Kind, Conversion); 15] = {
    use Conversion::{ToByte, ToChar, ToDouble, ToFloat, ToInt, ToLong, ToShort};
    use Kind::{Double, Float, Int, Long};
    [
        (Int, ToLong),
        (Int, ToFloat),
        (Int, ToDouble),
        (Long, ToInt),
        (Long, ToFloat),
        (Long, ToDouble),
        (Float, ToInt),
        (Float, ToLong),
        (Float, ToDouble),
        (Double, ToInt),
        (Double, ToLong),
        (Double, ToFloat),
        (Int, ToByte),
        (Int, ToChar),
        (Int, ToShort),
    ]
};

/// Whether a two-byte constant-pool index follows the opcode.
#[inline]
pub fn has_pool_index(opcode: u8) -> bool {
    matches!(opcode, LDC_W | LDC2_W | GETSTATIC..=NEW | ANEWARRAY | CHECKCAST | INSTANCEOF | MULTIANEWARRAY)
}

/// The length of each instruction, or 0 where it varies or the opcode is undefined.
const LENGTHS: [u8; 256] = {
    let mut lengths = [0; 256];
    let mut opcode = 0;
    while opcode <= JSR_W {
        lengths[opcode as usize] = match opcode {
            TABLESWITCH | LOOKUPSWITCH | WIDE => 0,
            BIPUSH | LDC | ILOAD..=ALOAD | ISTORE..=ASTORE | RET | NEWARRAY => 2,
            INVOKEINTERFACE | INVOKEDYNAMIC | GOTO_W | JSR_W => 5,
            MULTIANEWARRAY => 4,
            SIPUSH | LDC_W | LDC2_W | IINC | IFEQ..=JSR | GETSTATIC..=INVOKESTATIC | NEW | ANEWARRAY => 3,
            CHECKCAST | INSTANCEOF | IFNULL | IFNONNULL => 3,
            _ => 1,
        };
        opcode += 1;
    }
    lengths
};

/// Where the operands of a switch at `offset` begin.
#[inline]
pub fn switch_operands(offset: usize) -> usize {
    (offset + 1).next_multiple_of(4)
}

/// Calls `visit` with the offset and the bytes of each instruction.
#[inline]
pub fn for_each_instruction(code: &[u8], mut visit: impl FnMut(usize, &[u8]) -> Result<()>) -> Result<()> {
    let mut cursor = Cursor::new(code);
    while let Some(&opcode) = code.get(cursor.offset) {
        let offset = cursor.offset;
        let length = match LENGTHS[usize::from(opcode)] {
            0 => varying_length(code, offset)?,
            length => length.into(),
        };
        visit(offset, cursor.take(length)?)?;
    }
    Ok(())
}

fn varying_length(code: &[u8], offset: usize) -> Result<usize> {
    let mut operands = Cursor::at(code, switch_operands(offset) + 4);
    let (count, row) = match code[offset] {
        WIDE => return Ok(if code.get(offset + 1) == Some(&IINC) { 6 } else { 4 }),
        TABLESWITCH => {
            let (low, high) = (i64::from(operands.i32()?), i64::from(operands.i32()?));
            (if low <= high { high - low + 1 } else { -1 }, 4)
        }
        LOOKUPSWITCH => (i64::from(operands.i32()?), 8),
        opcode => bail!("undefined opcode {opcode} at offset {offset}"),
    };
    if !(0..=0xffff).contains(&count) {
        bail!("the switch at offset {offset} has an impossible number of cases");
    }
    Ok(operands.offset + count as usize * row - offset)
}
