//! Writes mapping files. Each class is written on its own, and the header goes on last, since it holds a
//! hash of the rest.

use std::io::Write;
use std::sync::LazyLock;

use cortado_model::{FieldId, MethodRef, Result, Shape, Symbol, Type, TypeTable, bail};
use sha2::{Digest, Sha256};

use crate::information::PREFIX;
use crate::{Lines, VERSION};

const HASH_LINE: &str = "# pg_map_hash: SHA-256 ";
/// How many digits of the hash make the id.
const ID_LENGTH: usize = 7;

pub struct MappingFile {
    pub text: String,
    /// What crash reporters tell builds apart by.
    pub id: String,
    pub hash: String,
}

impl MappingFile {
    /// In `id_template`, `%MAP_HASH` stands for the hash.
    pub fn new(classes: &[ClassWriter], id_template: Option<&str>) -> Self {
        let hash = hash(classes.iter().map(|class| &class.text[..]));
        let id = id_template.map_or(hash[..ID_LENGTH].to_owned(), |id| id.replace("%MAP_HASH", &hash));
        let header = format!(
            "# compiler: cortado\n# compiler_version: {}\n# common_typos_disable\n\
             # {{\"id\":\"{PREFIX}mapping\",\"version\":\"{VERSION}\"}}\n# pg_map_id: {id}\n{HASH_LINE}{hash}\n",
            env!("CARGO_PKG_VERSION")
        );
        let mut bytes = header.into_bytes();
        bytes.reserve_exact(classes.iter().map(|class| class.text.len()).sum());
        classes.iter().for_each(|class| bytes.extend_from_slice(&class.text));
        Self { text: String::from_utf8(bytes).expect("names were converted"), id, hash }
    }
}

fn hash<'a>(parts: impl Iterator<Item = &'a [u8]>) -> String {
    let mut hasher = Sha256::new();
    parts.for_each(|part| hasher.update(part));
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Checks that what follows the header's hash has that hash, whatever its line ends have become.
pub fn verify_hash(text: &str) -> Result<()> {
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    let mut header = lines.by_ref().take_while(|line| line.trim().is_empty() || line.starts_with('#'));
    let Some(stated) = header.find_map(|line| line.strip_prefix(HASH_LINE)) else {
        bail!("the header has no `pg_map_hash`")
    };
    let actual = hash(lines.flat_map(|line| [line.as_bytes(), b"\n"]));
    if actual != stated.trim() {
        bail!("the header gives the hash {stated}, but the contents have {actual}");
    }
    Ok(())
}

/// A method of the input, and its lines. Line 0 stands for none.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub method: MethodRef,
    pub lines: Lines,
}

/// One class's part of the file. A comment is about whatever was written just before it.
pub struct ClassWriter {
    original: Type,
    text: Vec<u8>,
}

impl ClassWriter {
    pub fn new(original: Type, name: Type) -> Self {
        let mut writer = Self { original, text: Vec::new() };
        writer.ty(original).raw(" -> ").ty(name).raw(":\n");
        writer
    }

    pub fn source_file(&mut self, file: Symbol) {
        self.raw("# {\"id\":\"sourceFile\",\"fileName\":").string(file).raw("}\n");
    }

    pub fn field(&mut self, original: FieldId, name: Symbol) {
        self.raw("    ").ty(original.ty).raw(" ").qualified(original.holder, original.name).renamed(name);
    }

    /// A method whose lines, if it has any, are unchanged.
    pub fn method(&mut self, original: MethodRef, name: Symbol) {
        self.raw("    ").signature(original).renamed(name);
    }

    /// What `lines` of the methods called `name` stand for. Frames go from the innermost outwards, and only
    /// the innermost has more than one line.
    pub fn range(&mut self, lines: Lines, frames: &[Frame], name: Symbol) {
        for (depth, frame) in frames.iter().enumerate() {
            self.raw("    ").number(lines.first).raw(":").number(lines.last).raw(":");
            self.signature(frame.method).raw(":").number(frame.lines.first);
            if depth == 0 {
                self.raw(":").number(frame.lines.last);
            }
            self.renamed(name);
        }
    }

    /// The member is the compiler's own, so that retracing drops its frame.
    pub fn synthesized(&mut self) {
        self.raw("      # {\"id\":\"").raw(PREFIX).raw("synthesized\"}\n");
    }

    /// The member's descriptor in the output.
    pub fn residual_signature(&mut self, descriptor: Symbol) {
        self.raw("      # {\"id\":\"").raw(PREFIX).raw("residualsignature\",\"signature\":");
        self.string(descriptor).raw("}\n");
    }

    fn signature(&mut self, method: MethodRef) -> &mut Self {
        self.ty(method.proto.result).raw(" ").qualified(method.owner, method.name).raw("(");
        for (index, &parameter) in method.proto.parameters().iter().enumerate() {
            self.raw(if index == 0 { "" } else { "," }).ty(parameter);
        }
        self.raw(")")
    }

    fn qualified(&mut self, holder: Type, name: Symbol) -> &mut Self {
        if holder != self.original {
            self.ty(holder).raw(".");
        }
        self.name(name.bytes())
    }

    fn renamed(&mut self, name: Symbol) {
        self.raw(" -> ").name(name.bytes()).raw("\n");
    }

    fn ty(&mut self, ty: Type) -> &mut Self {
        match (ty.shape, ty.element()) {
            (_, Some(element)) => self.ty(element).raw("[]"),
            (Shape::Class, _) => self.name(ty.name()),
            _ => self.raw(primitive_name(ty)),
        }
    }

    /// From modified UTF-8, with dots for slashes. A control character could start a line of its own.
    fn name(&mut self, name: &[u8]) -> &mut Self {
        if name.iter().all(|byte| (b' '..=b'~').contains(byte)) {
            self.text.extend(name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }));
            return self;
        }
        self.raw(&Symbol::new(name).to_string().replace('/', ".").replace(char::is_control, "?"))
    }

    fn string(&mut self, text: Symbol) -> &mut Self {
        self.raw("\"");
        for unit in text.utf16() {
            match u8::try_from(unit) {
                Ok(byte @ (b'"' | b'\\')) => self.text.extend([b'\\', byte]),
                Ok(byte @ b' '..=b'~') => self.text.push(byte),
                _ => write!(self.text, "\\u{unit:04x}").expect("a vector takes every write"),
            }
        }
        self.raw("\"")
    }

    fn number(&mut self, number: u32) -> &mut Self {
        if number >= 10 {
            self.number(number / 10);
        }
        self.text.push(b'0' + (number % 10) as u8);
        self
    }

    fn raw(&mut self, text: &str) -> &mut Self {
        self.text.extend_from_slice(text.as_bytes());
        self
    }
}

/// [`Type::source_name`] allocates, and most lines name a primitive.
fn primitive_name(ty: Type) -> &'static str {
    static NAMES: LazyLock<TypeTable<String>> = LazyLock::new(TypeTable::default);
    NAMES[ty].get_or_init(|| ty.source_name())
}
