//! Turns a stack trace of the output into the one that the input would have printed. Lines that name
//! nothing in the mapping pass unchanged.

mod causes;
mod frames;
mod pattern;

use std::ops::Range;

use cortado_model::Result;
use hashbrown::HashSet;

use self::frames::{Context, Index, Original};
use self::pattern::{Part, Pattern};
use crate::{Mapping, UNKNOWN_SOURCE};

const NATIVE_METHOD: &str = "Native Method";

#[derive(Default)]
pub struct RetraceOptions {
    /// What lines look like, with `%c`, `%m` and so on where the names are.
    pub regex: Option<String>,
    /// Whether members are shown with their types.
    pub is_verbose: bool,
    /// Whether every word that is a class's new name is replaced, wherever it is.
    pub all_class_names: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// It names an exception.
    Header,
    Frame,
    Other,
}

struct Line<'a> {
    input: &'a str,
    /// What ended it.
    ending: &'a str,
    kind: Kind,
    output: Vec<String>,
    is_ambiguous: bool,
}

type Parts = [(Part, Range<usize>)];

/// It fails only on a bad regular expression.
pub fn retrace(mapping: &Mapping, trace: &str, options: &RetraceOptions) -> Result<String> {
    let pattern = Pattern::new(options.regex.as_deref())?;
    let (retracer, mut context) = (Retracer { index: Index::new(mapping), options }, Context::default());
    let texts = trace.trim_start_matches('\u{feff}').split_inclusive('\n');
    let mut lines: Vec<Line> = texts.map(|text| retracer.line(text, &pattern, &mut context)).collect();
    causes::restore(&mut lines);
    let (mut result, unknown_file) = (String::with_capacity(trace.len()), format!("({UNKNOWN_SOURCE}:"));
    for line in &lines {
        for text in &line.output {
            // The JVM shows no line without a file, though it compares lines to find shared frames.
            match text.split_once(&unknown_file).filter(|_| text != line.input) {
                Some((head, tail)) => {
                    result.extend([head, "(", UNKNOWN_SOURCE, tail.trim_start_matches(char::is_numeric)])
                }
                None => result += text,
            }
            result += line.ending;
        }
    }
    Ok(result)
}

struct Retracer<'a> {
    index: Index<'a>,
    options: &'a RetraceOptions,
}

impl<'a> Retracer<'a> {
    fn line(&self, text: &'a str, pattern: &Pattern, context: &mut Context<'a>) -> Line<'a> {
        let input = text.trim_end_matches(['\r', '\n']);
        let ending = if text.ends_with("\r\n") { "\r\n" } else { "\n" };
        let parts = pattern.parts(input);
        let part =
            |wanted| parts.iter().find(|(part, _)| *part == wanted).map(|(_, range)| &input[range.clone()]);
        let name = part(Part::Class)
            .map(str::to_owned)
            .or(part(Part::InternalClass).map(|name| name.replace('/', ".")));
        let class = name.as_deref().and_then(|name| self.index.class(name));
        let number = part(Part::Line)
            .or_else(|| split_source(part(Part::Source)?).1)
            .and_then(|line| line.parse().ok());
        let kind = match (&name, part(Part::Method)) {
            (Some(_), Some(_)) => Kind::Frame,
            (Some(_), None) => Kind::Header,
            (None, _) => Kind::Other,
        };
        let mut alternatives = match (class, part(Part::Method), part(Part::Field)) {
            (Some(class), Some(method), _) => frames::frames(class, method, number, context),
            (Some(class), None, Some(field)) => frames::fields(class, field),
            _ => Vec::new(),
        };
        if kind != Kind::Other && (kind == Kind::Header || alternatives.is_empty()) {
            let thrown =
                class.map(|class| class.original).or(part(Part::Class)).filter(|_| kind == Kind::Header);
            *context = Context { thrown, outline_line: None };
        }
        if let Some(class) = class.filter(|_| alternatives.is_empty()) {
            alternatives.push(vec![Original { class: class.original, member: None, line: number }]);
        }
        let render = |original: &Original| self.render(input, &parts, Some(original));
        let mut texts: Vec<Vec<String>> =
            alternatives.iter().map(|stack| stack.iter().map(render).collect()).collect();
        if texts.is_empty() {
            texts.push(vec![self.render(input, &parts, None)]);
        }
        let mut seen = HashSet::new();
        texts.retain(|stack| !stack.is_empty() && seen.insert(stack.clone()));
        for stack in texts.iter_mut().skip(1) {
            let indentation = stack[0].len() - stack[0].trim_start().len();
            stack[0].insert_str(indentation, "<OR> ");
        }
        Line { input, ending, kind, is_ambiguous: texts.len() > 1, output: texts.concat() }
    }

    /// The line with its parts replaced. The first class is the one that `original` is about.
    fn render(&self, line: &str, parts: &Parts, original: Option<&Original>) -> String {
        let (mut text, mut done) = (String::new(), 0);
        let mut holder = original.map(|original| original.class);
        for (part, range) in parts {
            text += &self.between(&line[done..range.start]);
            let (old, member) = (&line[range.clone()], original.and_then(|original| original.member));
            match (part, original) {
                (Part::Class, _) => {
                    text += &holder.take().map_or_else(|| self.classes_in(old), str::to_owned)
                }
                (Part::InternalClass, _) => {
                    let name =
                        holder.take().map_or_else(|| self.classes_in(&old.replace('/', ".")), str::to_owned);
                    text += &name.replace('.', "/");
                }
                (Part::Type | Part::Arguments, _) => text += &self.classes_in(old),
                (Part::Method | Part::Field, _) => match member {
                    Some(member) if self.options.is_verbose => {
                        text.extend([member.ty, " ", member.original]);
                        text.extend(member.parameters.iter().flat_map(|list| ["(", list, ")"]));
                    }
                    _ => text += member.map_or(old, |member| member.original),
                },
                (Part::File | Part::Source, Some(_)) if old == NATIVE_METHOD => text += old,
                (Part::File, Some(original)) => text += &self.index.source_file(original.class, old),
                (Part::Source, Some(original)) => {
                    text += &self.index.source_file(original.class, split_source(old).0);
                    text.extend(original.line.map(|line| format!(":{line}")));
                }
                (Part::Line, Some(Original { line: Some(line), .. })) => text += &line.to_string(),
                (Part::Line, Some(_)) => text.truncate(text.strip_suffix(':').unwrap_or(&text).len()),
                (Part::File | Part::Source | Part::Line, None) => text += old,
            }
            done = range.end;
        }
        text + &self.between(&line[done..])
    }

    fn between(&self, text: &str) -> String {
        if self.options.all_class_names { self.classes_in(text) } else { text.to_owned() }
    }

    /// Replaces each word that is a class's new name.
    fn classes_in(&self, text: &str) -> String {
        let is_separator = |c: char| !c.is_alphanumeric() && !"._$".contains(c);
        let mut result = String::new();
        for piece in text.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator).trim_end_matches('.');
            result += self.index.class(word).map_or(word, |class| class.original);
            result += &piece[word.len()..];
        }
        result
    }
}

/// The file and the line of `File.java:12`.
fn split_source(source: &str) -> (&str, Option<&str>) {
    match source.rsplit_once(':') {
        Some((file, line)) if line.parse::<i64>().is_ok() => (file, Some(line)),
        _ => (source, None),
    }
}
