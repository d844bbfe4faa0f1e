//! The paths that a program asks its loader for, and the strings that it reads from its own resources.

use cortado_ir::Op;
use cortado_model::{Symbol, Type};

use super::apis::Api;
use super::classes::{ClassSet, Range};
use super::flow::{Source, Tracer, Use};
use super::nodes::{Call, Node};
use super::texts::Text;

/// The library's classes whose constructors wrap a stream, and pass on its text as it is.
const READERS: [&[u8]; 3] =
    [b"java/io/InputStreamReader", b"java/io/BufferedReader", b"java/io/BufferedInputStream"];

/// The lines of a file, if it is plain ASCII.
fn lines(file: &[u8]) -> Option<impl Iterator<Item = &[u8]>> {
    let is_plain = file.iter().all(|&byte| matches!(byte, 1..0x80));
    is_plain.then(|| file.split(|byte| matches!(byte, b'\n' | b'\r')))
}

/// The values of these keys, in a file that uses no escapes.
fn property_values(file: &[u8], keys: &[Text]) -> Option<Vec<Text>> {
    let mut values = Vec::new();
    for line in lines(file).filter(|_| !file.contains(&b'\\'))?.map(<[u8]>::trim_ascii_start) {
        let end = line.iter().position(|byte| b"=: \t\x0c".contains(byte)).unwrap_or(line.len());
        let rest = line[end..].trim_ascii_start();
        let value = if matches!(rest, [b'=' | b':', ..]) { rest[1..].trim_ascii_start() } else { rest };
        if !matches!(line, [] | [b'#' | b'!', ..]) && keys.iter().any(|key| key.matches(&line[..end])) {
            values.push(Text::exact(value));
        }
    }
    Some(values)
}

impl<'a> Tracer<'a> {
    /// The classes to whose packages a look-up's name may be relative, and the paths from the root.
    pub fn resource_paths(&mut self, call: Call<'a>) -> (Vec<ClassSet>, Vec<Text>) {
        let names = self.texts(call.operand_of(Type::string()));
        let is_relative =
            |name: &Text| call.method.owner == Type::class() && !name.prefix().starts_with(b"/");
        let bases = if names.iter().any(is_relative) { self.classes(call.operand(0)) } else { Vec::new() };
        let folder = |base: &ClassSet| match base.range {
            Range::Exact(ty) if !base.has_supertypes && ty.package().is_empty() => Text::exact(b""),
            Range::Exact(ty) if !base.has_supertypes => Text::exact(&[ty.package(), b"/"].concat()),
            _ => Text::unknown(),
        };
        let mut paths = Vec::new();
        for name in names {
            match (name.prefix().strip_prefix(b"/"), name) {
                _ if is_relative(&name) => paths.extend(bases.iter().map(|base| folder(base).then(name))),
                (Some(path), Text::Exact(_)) => paths.push(Text::exact(path)),
                (Some(path), Text::Pattern(..)) => paths.push(Text::between(path, name.suffix())),
                (None, _) => paths.push(name),
            }
        }
        (bases, paths)
    }

    /// What `Properties.getProperty` returns, if the object was filled from resources alone.
    pub fn properties(&mut self, call: Call<'a>) -> Option<Vec<Text>> {
        let mut files = Vec::new();
        for source in self.sources(call.operand(0)) {
            let Source::Made(object) = source else { return None };
            for stream in self.inputs(object, &[b"getProperty", b"containsKey", b"isEmpty", b"size"])? {
                files.extend(self.files(stream)?);
            }
        }
        self.values(&files, call)
    }

    /// What `ResourceBundle.getString` returns, if the bundle is made of resources alone.
    pub fn bundle_strings(&mut self, call: Call<'a>) -> Option<Vec<Text>> {
        let (source, mut files) = (self.universe.source, Vec::new());
        for origin in self.sources(call.operand(0)) {
            let Source::Library(load) = origin else { return None };
            let has_control = load.types().any(|ty| ty.name() == b"java/util/ResourceBundle$Control");
            if load.api != Some(Api::Bundle) || has_control {
                return None;
            }
            for name in self.texts(load.operand_of(Type::string())) {
                let base = name.replacing(b'.', b'/').prefix();
                if !name.is_exact()
                    || source.program_classes().iter().any(|class| class.name().starts_with(base))
                {
                    return None;
                }
                let variants = Text::between(base, b".properties");
                files.extend(
                    source.resource_names().into_iter().filter(|file| variants.matches(file.bytes())),
                );
            }
        }
        self.values(&files, call)
    }

    /// What `BufferedReader.readLine` returns, if it reads a resource and nothing else takes from it.
    pub fn read_lines(&mut self, call: Call<'a>) -> Option<Vec<Text>> {
        let mut texts = Vec::new();
        for file in self.files(call.operand(0)?)? {
            texts.extend(lines(&self.universe.source.resource(file).ok()??)?.map(Text::exact));
        }
        Some(texts)
    }

    fn values(&mut self, files: &[Symbol], call: Call<'a>) -> Option<Vec<Text>> {
        let (keys, mut values) = (self.texts(call.operand(1)), Vec::new());
        for &file in files {
            values.extend(property_values(&self.universe.source.resource(file).ok()??, &keys)?);
        }
        (!files.is_empty()).then_some(values)
    }

    /// The resources that a stream or a reader may read.
    fn files(&mut self, stream: Node<'a>) -> Option<Vec<Symbol>> {
        let mut files = Vec::new();
        for source in self.sources(Some(stream)) {
            match source {
                Source::Library(call)
                    if call.api == Some(Api::Resource) && call.name().ends_with(b"AsStream") =>
                {
                    for path in self.resource_paths(call).1 {
                        let Text::Exact(path) = path else { return None };
                        files.push(path);
                    }
                }
                Source::Made(reader) if READERS.contains(&reader.static_type().name()) => {
                    for inner in self.inputs(reader, &[b"readLine", b"close", b"ready"])? {
                        files.extend(self.evaluating(reader, |tracer| tracer.files(inner))??);
                    }
                }
                _ => return None,
            }
        }
        Some(files)
    }

    /// What a new object of the library is made or loaded from, if `queries` are its only other uses.
    fn inputs(&mut self, object: Node<'a>, queries: &[&[u8]]) -> Option<Vec<Node<'a>>> {
        let mut inputs = Vec::new();
        let mut is_known = matches!(object.op(), Op::New(ty) if !self.is_program(ty));
        let is_input = |call: Call| matches!(call.name(), b"<init>" | b"load");
        self.follow(object, &mut |_, usage| {
            match usage {
                Use::Argument(call, 0) if is_input(call) => inputs.extend(call.operand(1)),
                Use::Argument(call, 0) => is_known &= queries.contains(&call.name()),
                Use::Argument(call, _) => {
                    is_known &= is_input(call) && READERS.contains(&object.static_type().name())
                }
                Use::Operand(user, _) => is_known &= matches!(user.op(), Op::If(_) | Op::Test(_)),
                Use::Escape => is_known = false,
                Use::Dropped => {}
            }
            None
        });
        is_known.then_some(inputs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn properties_give_the_values_of_matching_keys_unless_they_have_escapes() {
        let file = b"# a=comment\r\n a = x.A\nab:x.B\nb x.C\n";
        let values = |key| {
            property_values(file, &[key]).map(|all| all.iter().map(|it| it.prefix()).collect::<Vec<_>>())
        };
        assert_eq!(values(Text::exact(b"b")).unwrap(), [b"x.C"]);
        assert_eq!(values(Text::between(b"a", b"")).unwrap(), [b"x.A", b"x.B"]);
        assert!(property_values(b"a=x.\\\n A", &[Text::unknown()]).is_none());
    }
}
