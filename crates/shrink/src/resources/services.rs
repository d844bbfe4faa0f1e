//! The files in `META-INF/services`: each is named after a service, and has a provider's name on each line.

use cortado_archive::{Edit, SERVICES};
use cortado_program::{Item, Pin};

use super::{Fate, Resources, class_named, spelled};

/// The binary names in a service file.
pub fn providers(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(text).map(|[_, name, _]| name).filter(|name| !name.is_empty())
}

/// Each line as its indent, its name, and the rest with the line break. A line ends at LF, CR or both.
fn lines(mut text: &[u8]) -> impl Iterator<Item = [&[u8]; 3]> {
    std::iter::from_fn(move || {
        let length = text.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(text.len());
        let end = text.len().min(length + if text[length..].starts_with(b"\r\n") { 2 } else { 1 });
        let line = text.split_off(..end).filter(|line| !line.is_empty())?;
        let code = line[..length].split(|&byte| byte == b'#').next()?.trim_ascii_end();
        let (indent, name) = code.split_at(code.len() - code.trim_ascii_start().len());
        Some([indent, name, &line[code.len()..]])
    })
}

impl Resources<'_> {
    /// Comments, order and the names of other programs' classes stay. The file goes with its last provider.
    pub(super) fn follow_service(&self, service: &[u8], text: &[u8], mut edit: Edit) -> Option<Edit> {
        let mut followed = Vec::with_capacity(text.len());
        for [indent, name, rest] in lines(text) {
            match self.fate(name) {
                Fate::Named(renamed) if !self.lost_its_constructor(name) => {
                    followed.extend([indent, &spelled(renamed), rest].concat());
                }
                Fate::Foreign => followed.extend([indent, name, rest].concat()),
                // Whatever could load it would have kept it.
                Fate::Named(_) | Fate::Removed => {}
            }
        }
        if followed != text && providers(&followed).next().is_none() {
            return None;
        }
        if let Fate::Named(renamed) = self.fate(service) {
            edit.name = Some([SERVICES, &spelled(renamed)].concat());
        }
        edit.content = Some(followed).filter(|followed| followed != text);
        Some(edit)
    }

    /// Whether a class that is in the output is there for other reasons than to be loaded by name.
    fn lost_its_constructor(&self, provider: &[u8]) -> bool {
        let Some(class) = class_named(provider).map(|ty| self.program.class(ty)) else { return false };
        let is_default =
            |method: cortado_model::MethodRef| method.is_constructor() && method.proto.parameters.is_empty();
        let mut declared = class.file.iter().filter_map(|file| file.method_outlines().ok()).flatten();
        !self.program.pins.has(Item::Class(class.info.ty), Pin::NAME)
            && !class.methods.iter().any(|method| is_default(method.reference))
            && declared.any(|outline| is_default(outline.method))
    }
}
