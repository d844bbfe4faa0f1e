//! Evaluates a method that only builds arrays of strings, as those of the JDK's resource bundles do. There are
//! megabytes of them, so nothing is interned and no SSA is built.

use cortado_model::{ClassInfo, Result};

use super::decode::Listing;
use crate::bytes::u16_at;
use crate::class::ClassFile;
use crate::entries::tag;
use crate::opcode::*;
use crate::pool::Pool;

/// Null, a string, or an array among [`Literals::arrays`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal<'a> {
    Null,
    /// In modified UTF-8.
    Text(&'a [u8]),
    Array(usize),
}

#[derive(Default)]
pub struct Literals<'a> {
    pub arrays: Vec<Vec<Literal<'a>>>,
    /// By constant-pool index.
    statics: Vec<(u16, Literal<'a>)>,
}

#[derive(Clone, Copy)]
enum Word<'a> {
    Index(usize),
    Reference(Literal<'a>),
}

impl<'a> ClassFile<'a> {
    /// What the first method of this name returns, after the class's initializer. `None` if either does more.
    pub fn literal_result(&self, name: &str) -> Result<Option<(Literal<'a>, Literals<'a>)>> {
        let mut literals = Literals::default();
        let Some(method) = self.listing_of(name)? else { return Ok(None) };
        let initializer = self.listing_of("<clinit>")?;
        let is_initialized = initializer.is_none_or(|listing| literals.run(self, &listing).is_some());
        Ok(is_initialized.then(|| literals.run(self, &method)).flatten().map(|result| (result, literals)))
    }

    fn listing_of(&self, name: &str) -> Result<Option<Listing>> {
        let is_named = |index: u16| self.entries.utf8(index).is_ok_and(|other| other == name.as_bytes());
        let method = self.methods.iter().position(|member| is_named(member.name));
        let Some(code) = method.map(|index| self.code(index)).transpose()?.flatten() else { return Ok(None) };
        let (mut listing, no_classes) = (Listing::default(), Vec::<ClassInfo>::new());
        listing.decode(&code, &mut Pool::new(&self.entries, self.ty, &no_classes))?;
        Ok(Some(listing))
    }
}

impl<'a> Literals<'a> {
    fn run(&mut self, class: &ClassFile<'a>, listing: &Listing) -> Option<Literal<'a>> {
        let (mut stack, mut locals) = (Vec::new(), vec![None; listing.local_count]);
        let reference = |word: Option<Word<'a>>| match word? {
            Word::Reference(literal) => Some(literal),
            Word::Index(_) => None,
        };
        for instruction in &listing.instructions {
            let (index, slot) = (instruction.index, usize::from(instruction.index));
            let pushed = match instruction.opcode {
                SIPUSH => Word::Index(instruction.operand.try_into().ok()?),
                LDC => {
                    let text = u16_at(class.entries.payload(index, tag::STRING).ok()?, 0);
                    Word::Reference(Literal::Text(class.entries.utf8(text).ok()?))
                }
                DUP => *stack.last()?,
                ALOAD => locals[slot]?,
                GETSTATIC => Word::Reference(self.statics.iter().rfind(|field| field.0 == index)?.1),
                ANEWARRAY => {
                    let Word::Index(length) = stack.pop()? else { return None };
                    self.arrays.push(vec![Literal::Null; length]);
                    Word::Reference(Literal::Array(self.arrays.len() - 1))
                }
                AASTORE => {
                    let (element, place, array) =
                        (reference(stack.pop())?, stack.pop()?, reference(stack.pop())?);
                    let (Literal::Array(array), Word::Index(place)) = (array, place) else { return None };
                    *self.arrays[array].get_mut(place)? = element;
                    continue;
                }
                ASTORE => {
                    locals[slot] = Some(stack.pop()?);
                    continue;
                }
                PUTSTATIC => {
                    self.statics.push((index, reference(stack.pop())?));
                    continue;
                }
                ARETURN => return reference(stack.pop()),
                RETURN => return Some(Literal::Null),
                _ => return None,
            };
            stack.push(pushed);
        }
        None
    }
}
