//! Kotlin's compiler inlines a library's `inline` functions by editing their bytecode. It expects its own
//! shapes there: marker calls next to what they mark, marker variables, and parameters that are never
//! assigned. So that code is not ours to rewrite.

use crate::class::ClassFile;
use crate::code::{Code, Detail};
use crate::entries::tag;

/// In `@Metadata`'s `xi`: the class is an object inside an inline function, copied to each call.
const IN_INLINE_SCOPE: i32 = 1 << 7;

/// What marks inline code in one class.
#[derive(Default)]
pub(crate) struct InlineMarks {
    is_all_inline: bool,
    has_inline_variables: bool,
    /// The constant that names `@InlineOnly`, whose functions have no marker variable.
    inline_only: Option<u16>,
}

impl InlineMarks {
    pub fn find(class: &ClassFile) -> Self {
        let (mut marks, mut extra_int) = (Self::default(), None);
        for index in 1..class.entries.count() as u16 {
            match class.entries.get(index) {
                [tag::UTF8, _, _, b'$', b'i', b'$', b'f', b'$', ..] => marks.has_inline_variables = true,
                [tag::UTF8, 0, 2, b'x', b'i'] => extra_int = Some(index),
                [tag::UTF8, 0, 28, name @ ..] if name == b"Lkotlin/internal/InlineOnly;" => {
                    marks.inline_only = Some(index)
                }
                _ => {}
            }
        }
        marks.is_all_inline = extra_int.is_some_and(|name| is_in_inline_scope(class, name));
        marks
    }

    pub fn is_inline(&self, class: &ClassFile, code: &Code) -> bool {
        let names_this_method = |name: &[u8]| {
            let suffix = name
                .strip_prefix(b"$i$f$")
                .and_then(|function| code.method.name.bytes().strip_prefix(function));
            matches!(suffix, Some([] | [b'$' | b'-', ..]))
        };
        let mut names = code.variables(Detail::Variables).filter_map(|row| class.entries.utf8(row.name).ok());
        self.is_all_inline
            || self.has_inline_variables && names.any(names_this_method)
            || self.inline_only.is_some_and(|annotation| {
                let [high, low] = annotation.to_be_bytes();
                annotation_bytes(class, code.method_attributes)
                    .any(|bytes| bytes.windows(4).any(|at| at == [high, low, 0, 0]))
            })
    }
}

// Annotations are searched as bytes, since a false match only keeps code as it was.
fn annotation_bytes<'a>(class: &ClassFile<'a>, attributes: usize) -> impl Iterator<Item = &'a [u8]> {
    let annotations =
        class.attributes_at(attributes).flatten().filter(|attribute| attribute.name.starts_with(b"Runtime"));
    annotations.map(|attribute| attribute.body.rest())
}

fn is_in_inline_scope(class: &ClassFile, element_name: u16) -> bool {
    let [high, low] = element_name.to_be_bytes();
    let mut pairs = annotation_bytes(class, class.attributes).flat_map(|bytes| bytes.windows(5));
    pairs.any(|pair| {
        pair[..3] == [high, low, b'I']
            && matches!(class.entries.get(u16::from_be_bytes([pair[3], pair[4]])),
                &[tag::INTEGER, a, b, c, d] if i32::from_be_bytes([a, b, c, d]) & IN_INLINE_SCOPE != 0)
    })
}
