//! Which protocols of URLs may be opened. Many programs open only the URLs of their resources and files.

use cortado_ir::{Body, Op, Value};
use cortado_model::MethodRef;

use super::Author;
use crate::Analysis;

#[derive(Clone, Copy)]
pub enum UrlUse {
    /// Code outside `java.base` parses a URL that may not be a file's, and such code opens one.
    Opened,
    /// The same, where the program itself parses it.
    OpenedForProgram,
}

/// Of the code that does each, the nearest to the program.
#[derive(Default)]
pub(super) struct Protocols {
    parser: Option<(Author, MethodRef)>,
    is_opened: bool,
}

impl Protocols {
    pub fn see_call(&mut self, body: &Body, value: Value, call: MethodRef, author: Author) {
        let is_of_file = || match body[body.operands(value)[0]].op {
            Op::Invoke(_, _, source) => {
                source.owner.name() == b"java/io/File" || source.name.bytes() == b"toUri"
            }
            _ => false,
        };
        match (call.owner.name(), call.name.bytes()) {
            (b"java/net/URI", b"toURL") if is_of_file() => {}
            (b"java/net/URL", b"<init>") | (b"java/net/URI", b"toURL")
                if self.parser.is_none_or(|(known, _)| known < author) =>
            {
                self.parser = Some((author, body.method));
            }
            (b"java/net/URL", b"openConnection" | b"openStream" | b"getContent") => self.is_opened = true,
            _ => {}
        }
    }
}

impl Analysis<'_> {
    /// The method that parses such a URL.
    pub(crate) fn source_of_urls(&self, wanted: UrlUse) -> Option<MethodRef> {
        let protocols = &self.reflection.demand.protocols;
        let (author, parser) = protocols.parser.filter(|_| protocols.is_opened)?;
        (matches!(wanted, UrlUse::Opened) || author == Author::Program).then_some(parser)
    }
}
