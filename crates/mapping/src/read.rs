//! Reads the mapping files of ProGuard, R8 and cortado. Names stay slices of the text, in source form.

use std::borrow::Cow;

use cortado_model::{Diagnostic, Result};

use crate::information::{self, Information, Rewrite};
use crate::{Lines, REMOVED_CLASS_PREFIX, VERSION};

#[derive(Debug, Default)]
pub struct Mapping<'a> {
    pub classes: Vec<ClassMapping<'a>>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Default)]
pub struct ClassMapping<'a> {
    pub original: &'a str,
    pub name: &'a str,
    pub source_file: Option<Cow<'a, str>>,
    pub members: Vec<MemberMapping<'a>>,
}

/// One line: a field, a method, or a frame of some lines of a method.
#[derive(Debug, Default)]
pub struct MemberMapping<'a> {
    /// The class that declared it, if that was another.
    pub holder: Option<&'a str>,
    pub original: &'a str,
    pub name: &'a str,
    /// A field's type, or a method's result.
    pub ty: &'a str,
    /// Joined by commas. `None` for a field.
    pub parameters: Option<&'a str>,
    pub lines: Option<Lines>,
    pub original_lines: Option<Lines>,
    /// Whether the next entry is the method that this one was inlined into.
    pub is_inlined: bool,
    pub is_synthesized: bool,
    /// The descriptor in the output, if more than the names of its classes changed.
    pub residual_signature: Option<Cow<'a, str>>,
    pub(crate) is_outline: bool,
    pub(crate) outline_positions: Vec<(u32, u32)>,
    pub(crate) rewrites: Vec<Rewrite>,
}

impl ClassMapping<'_> {
    /// Whether it is listed only for the sake of its frames.
    pub fn is_removed(&self) -> bool {
        self.name.starts_with(REMOVED_CLASS_PREFIX)
    }
}

impl<'a> Mapping<'a> {
    /// An error names the line; the caller adds the file.
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut mapping = Self::default();
        let mut is_versioned = false;
        for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
            let line = line.trim();
            let error = |message: &str| Diagnostic::new(message).within(format_args!("line {}", index + 1));
            if let Some(comment) = line.strip_prefix('#') {
                if let Some(information) = information::parse(comment) {
                    mapping.attach(information, &mut is_versioned);
                }
            } else if let Some(header) = line.strip_suffix(':') {
                let (original, name) = arrow(header).ok_or_else(|| error("expected `CLASS -> NAME:`"))?;
                mapping.classes.push(ClassMapping { original, name, ..ClassMapping::default() });
            } else if !line.is_empty() {
                let class = mapping.classes.last_mut().ok_or_else(|| error("expected `CLASS -> NAME:`"))?;
                let member = member(line).ok_or_else(|| error("expected `TYPE MEMBER -> NAME`"))?;
                if let Some(previous) = class.members.last_mut() {
                    // Overloads on one source line repeat a range too, but give no original lines.
                    previous.is_inlined = member.lines.is_some()
                        && (previous.lines, previous.name) == (member.lines, member.name)
                        && member.original_lines.is_some_and(|lines| lines.first == lines.last);
                }
                class.members.push(member);
            }
        }
        Ok(mapping)
    }

    /// A comment is about the line above it. Without a version, only source files count.
    fn attach(&mut self, information: Information<'a>, is_versioned: &mut bool) {
        let class = self.classes.last_mut();
        match (information, class) {
            (Information::Version(version), _) => {
                *is_versioned = version != "none";
                let number =
                    |text: &str| text.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>().ok();
                if number(&version) > number(VERSION) {
                    let message = format!("version {version} of the format is newer than {VERSION}");
                    self.warnings.push(Diagnostic::new(message));
                }
            }
            (Information::SourceFile(file), Some(class)) => class.source_file = Some(file),
            (information, Some(class)) if *is_versioned => {
                let Some(member) = class.members.last_mut() else { return };
                match information {
                    Information::Synthesized => member.is_synthesized = true,
                    Information::ResidualSignature(descriptor) => {
                        member.residual_signature = Some(descriptor)
                    }
                    Information::Outline => member.is_outline = true,
                    Information::OutlineCallsite(positions) => member.outline_positions = positions,
                    Information::Rewrite(rewrite) => member.rewrites.push(rewrite),
                    Information::Version(_) | Information::SourceFile(_) => {}
                }
            }
            _ => {}
        }
    }
}

fn arrow(text: &str) -> Option<(&str, &str)> {
    let (left, right) = text.rsplit_once(" -> ").or_else(|| text.rsplit_once("->"))?;
    Some((left.trim(), right.trim())).filter(|(left, right)| !left.is_empty() && !right.is_empty())
}

/// `[first:last:]type [class.]name[(parameters)[:first[:last]]] -> name`
fn member(line: &str) -> Option<MemberMapping<'_>> {
    let (left, name) = arrow(line)?;
    let before_type = left.find(|c: char| !c.is_ascii_digit() && c != ':' && !c.is_whitespace())?;
    let (numbers, signature) = left.split_at(left[..before_type].rfind(':').map_or(0, |colon| colon + 1));
    let (ty, rest) = signature.trim_start().split_once(char::is_whitespace)?;
    let (qualified, parameters, original_numbers) = match rest.rsplit_once(')') {
        Some((head, tail)) => {
            head.rsplit_once('(').map(|(name, parameters)| (name, Some(parameters), tail))?
        }
        None if rest.contains('(') => return None,
        None => (rest, None, ""),
    };
    let (holder, original) = match qualified.trim().rsplit_once('.') {
        Some((holder, original)) => (Some(holder), original),
        None => (None, qualified.trim()),
    };
    let (lines, original_lines) = (lines(numbers)?, lines(original_numbers)?);
    Some(MemberMapping {
        holder,
        original,
        name,
        ty,
        parameters,
        lines,
        original_lines,
        ..Default::default()
    })
}

/// One number, two or none, with colons around them.
fn lines(text: &str) -> Option<Option<Lines>> {
    let text = text.trim().trim_matches(':');
    if text.is_empty() {
        return Some(None);
    }
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    let (first, last): (u32, u32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    Some(Some(Lines { first: first.min(last), last: first.max(last) }))
}
