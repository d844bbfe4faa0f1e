//! Bytecode as text, for people.

use cortado_ir::listing::{Line, Listing};
use cortado_ir::literal_of;
use cortado_model::{Classes, MethodRef, Result};

use crate::bytes::{Cursor, u16_at};
use crate::class::ClassFile;
use crate::opcode::*;
use crate::pool::{Item, Pool};

/// By opcode (JVMS 7).
const MNEMONICS: &str = "nop aconst_null iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5 lconst_0 \
    lconst_1 fconst_0 fconst_1 fconst_2 dconst_0 dconst_1 bipush sipush ldc ldc_w ldc2_w iload lload fload dload aload \
    iload_0 iload_1 iload_2 iload_3 lload_0 lload_1 lload_2 lload_3 fload_0 fload_1 fload_2 fload_3 dload_0 dload_1 \
    dload_2 dload_3 aload_0 aload_1 aload_2 aload_3 iaload laload faload daload aaload baload caload saload istore \
    lstore fstore dstore astore istore_0 istore_1 istore_2 istore_3 lstore_0 lstore_1 lstore_2 lstore_3 fstore_0 \
    fstore_1 fstore_2 fstore_3 dstore_0 dstore_1 dstore_2 dstore_3 astore_0 astore_1 astore_2 astore_3 iastore lastore \
    fastore dastore aastore bastore castore sastore pop pop2 dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap iadd ladd \
    fadd dadd isub lsub fsub dsub imul lmul fmul dmul idiv ldiv fdiv ddiv irem lrem frem drem ineg lneg fneg dneg ishl \
    lshl ishr lshr iushr lushr iand land ior lor ixor lxor iinc i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i d2l d2f i2b \
    i2c i2s lcmp fcmpl fcmpg dcmpl dcmpg ifeq ifne iflt ifge ifgt ifle if_icmpeq if_icmpne if_icmplt if_icmpge \
    if_icmpgt if_icmple if_acmpeq if_acmpne goto jsr ret tableswitch lookupswitch ireturn lreturn freturn dreturn \
    areturn return getstatic putstatic getfield putfield invokevirtual invokespecial invokestatic invokeinterface \
    invokedynamic new newarray anewarray arraylength athrow checkcast instanceof monitorenter monitorexit wide \
    multianewarray ifnull ifnonnull goto_w jsr_w";

/// From [`T_BOOLEAN`] on.
const ELEMENTS: [&str; 8] = ["boolean", "char", "float", "double", "byte", "short", "int", "long"];

fn mnemonic(opcode: u8) -> &'static str {
    MNEMONICS.split(' ').nth(opcode.into()).unwrap_or("?")
}

impl ClassFile<'_> {
    /// `None` if the class has no such method with code. It must have been validated.
    pub fn disassemble(
        &self,
        method: MethodRef,
        title: &str,
        classes: &dyn Classes,
    ) -> Result<Option<Listing>> {
        let index = self.methods.iter().position(|member| self.method(member) == Ok(method));
        let Some(code) = index.map(|index| self.code(index)).transpose()?.flatten() else { return Ok(None) };
        let (mut pool, mut lines) = (Pool::for_reading(self, classes), Vec::new());
        for_each_instruction(code.bytes, |offset, bytes| {
            lines.push(Line {
                margin: offset.to_string(),
                ..Line::new(
                    format!("{} {}", mnemonic(bytes[0]), operands(offset, bytes, &mut pool)?).trim_end(),
                )
            });
            if matches!(bytes[0], TABLESWITCH | LOOKUPSWITCH) {
                lines.extend(cases(offset, bytes)?);
            }
            Ok(())
        })?;
        for row in code.handlers {
            let [start, end, target, class] = [0, 2, 4, 6].map(|offset| u16_at(row, offset));
            let caught = if class == 0 { "all".to_owned() } else { pool.class(class)?.to_string() };
            lines.push(Line::new(format!("from {start} to {end} catch {caught} at {target}")));
        }
        Ok(Some(Listing::encoded(title, format!("{} bytes.", code.bytes.len()), lines)))
    }
}

fn target(offset: usize, distance: i32) -> i64 {
    offset as i64 + i64::from(distance)
}

fn operands(offset: usize, bytes: &[u8], pool: &mut Pool) -> Result<String> {
    let short = |at: usize| u16_at(bytes, at) as i16;
    Ok(match bytes[0] {
        BIPUSH => (bytes[1] as i8).to_string(),
        SIPUSH => short(1).to_string(),
        LDC => entry(pool.item(bytes[1].into())?),
        ILOAD..=ALOAD | ISTORE..=ASTORE | RET => bytes[1].to_string(),
        IINC => format!("{}, {}", bytes[1], bytes[2] as i8),
        IFEQ..=JSR | IFNULL | IFNONNULL => target(offset, short(1).into()).to_string(),
        GOTO_W | JSR_W => target(offset, Cursor::at(bytes, 1).i32()?).to_string(),
        NEWARRAY => ELEMENTS.get(usize::from(bytes[1].wrapping_sub(T_BOOLEAN))).unwrap_or(&"?").to_string(),
        MULTIANEWARRAY => format!("{}, {}", entry(pool.item(u16_at(bytes, 1))?), bytes[3]),
        WIDE if bytes[1] == IINC => format!("iinc {}, {}", u16_at(bytes, 2), short(4)),
        WIDE => format!("{} {}", mnemonic(bytes[1]), u16_at(bytes, 2)),
        opcode if has_pool_index(opcode) => entry(pool.item(u16_at(bytes, 1))?),
        _ => String::new(),
    })
}

fn cases(offset: usize, bytes: &[u8]) -> Result<Vec<Line>> {
    let mut cursor = Cursor::at(bytes, switch_operands(offset) - offset);
    let (default, low, mut lines) = (cursor.i32()?, cursor.i32()?, Vec::new());
    let is_table = bytes[0] == TABLESWITCH;
    if is_table {
        cursor.i32()?;
    }
    while !cursor.is_at_end() {
        let key = if is_table { low + lines.len() as i32 } else { cursor.i32()? };
        lines.push(Line::new(format!("  case {key}: {}", target(offset, cursor.i32()?))));
    }
    lines.push(Line::new(format!("  default: {}", target(offset, default))));
    Ok(lines)
}

fn entry(item: Item) -> String {
    match item {
        Item::Constant(constant) => literal_of(constant),
        Item::Class(ty) => ty.to_string(),
        Item::Field(field) => field.to_string(),
        Item::Method(method) => method.to_string(),
        Item::MethodType(proto) => proto.to_string(),
        Item::MethodHandle(handle) => handle.to_string(),
        Item::Dynamic(constant) => format!("a dynamic constant of type {}", constant.ty),
        Item::CallSite(site) => format!("{}{}", site.name, site.proto),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mnemonics_are_in_the_order_of_opcodes() {
        let named = [
            (ILOAD_0, "iload_0"),
            (SWAP, "swap"),
            (I2S, "i2s"),
            (RET, "ret"),
            (JSR_W, "jsr_w"),
            (JSR_W + 1, "?"),
        ];
        named.into_iter().for_each(|(opcode, name)| assert_eq!(mnemonic(opcode), name));
    }
}
