//! Looks up what a class, a field or a frame of the output was in the input.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use crate::{ClassMapping, Lines, Mapping, MemberMapping};

/// A frame of the input, or a field.
#[derive(Clone, Copy)]
pub(super) struct Original<'a> {
    pub class: &'a str,
    pub member: Option<&'a MemberMapping<'a>>,
    pub line: Option<u32>,
}

/// What a frame needs to know about the lines above it.
#[derive(Default)]
pub(super) struct Context<'a> {
    /// The exception's class, for the top frame only.
    pub thrown: Option<&'a str>,
    /// The line in the outline that the frame called.
    pub outline_line: Option<u32>,
}

/// A method's entry, after those of the methods that were inlined at that place.
type Stack<'a> = &'a [MemberMapping<'a>];

pub(super) struct Index<'a> {
    by_name: HashMap<&'a str, &'a ClassMapping<'a>>,
    source_files: HashMap<&'a str, &'a str>,
}

impl<'a> Index<'a> {
    pub fn new(mapping: &'a Mapping<'a>) -> Self {
        let source_file = |class: &'a ClassMapping| Some((class.original, class.source_file.as_deref()?));
        Self {
            by_name: mapping.classes.iter().map(|class| (class.name, class)).collect(),
            source_files: mapping.classes.iter().filter_map(source_file).collect(),
        }
    }

    pub fn class(&self, name: &str) -> Option<&'a ClassMapping<'a>> {
        self.by_name.get(name).copied()
    }

    /// A class's file, or else a guess from its name and from the file that the trace `shows`.
    pub fn source_file(&self, class: &str, shows: &str) -> Cow<'a, str> {
        if let Some(&file) = self.source_files.get(class) {
            return file.into();
        }
        let simple = class.rsplit('.').next().unwrap_or(class);
        let outermost = simple.split('$').next().filter(|name| !name.is_empty()).unwrap_or(simple);
        match outermost.strip_suffix("Kt") {
            Some(file) => format!("{file}.kt").into(),
            None => format!("{outermost}.{}", if shows.ends_with(".kt") { "kt" } else { "java" }).into(),
        }
    }
}

pub(super) fn fields<'a>(class: &'a ClassMapping<'a>, name: &str) -> Vec<Vec<Original<'a>>> {
    let fields = class.members.iter().filter(|member| member.name == name && member.parameters.is_none());
    fields.map(|field| vec![original(class, field, None)]).collect()
}

/// Each alternative lists its frames from the innermost outwards, and may have none.
pub(super) fn frames<'a>(
    class: &'a ClassMapping<'a>,
    name: &str,
    line: Option<u32>,
    context: &mut Context,
) -> Vec<Vec<Original<'a>>> {
    let stacks = class.members.split_inclusive(|member| !member.is_inlined);
    let named: Vec<Stack> =
        stacks.filter(|stack| stack[0].name == name && stack[0].parameters.is_some()).collect();
    let mut line = line;
    if let Some(carried) = context.outline_line.take() {
        let mut positions = at(&named, line).into_iter().flatten().flat_map(|entry| &entry.outline_positions);
        line = positions.find(|position| position.0 == carried).map(|position| position.1).or(line);
    }
    // These are stated once for a method, not at each of its ranges.
    let marked = |mark: fn(&MemberMapping) -> bool| -> HashSet<_> {
        named.iter().filter_map(|stack| stack.last()).filter(|method| mark(method)).map(signature).collect()
    };
    let (outlines, synthesized) =
        (marked(|method| method.is_outline), marked(|method| method.is_synthesized));
    let (thrown, found) = (context.thrown.take(), at(&named, line));
    // With no line to go by, only the method is known, and not what was inlined into it.
    let is_exact = |stack: Stack| stack[0].lines.is_some_and(|lines| covers(lines, line));
    let expand = |stack: Stack<'a>| {
        let method = signature(&stack[stack.len() - 1]);
        if outlines.contains(&method) {
            context.outline_line = line;
            return Vec::new();
        }
        let hidden = if is_exact(stack) { hidden_frames(stack, thrown) } else { stack.len() - 1 };
        let shown = &stack[..stack.len() - usize::from(synthesized.contains(&method))];
        shown.iter().skip(hidden).map(|entry| original(class, entry, original_line(entry, line))).collect()
    };
    found.into_iter().map(expand).collect()
}

fn signature<'a>(method: &MemberMapping<'a>) -> (Option<&'a str>, &'a str, Option<&'a str>, &'a str) {
    (method.holder, method.original, method.parameters, method.ty)
}

fn covers(lines: Lines, line: Option<u32>) -> bool {
    line.map_or(lines == Lines::ALL, |line| lines.contains(line))
}

/// Those whose range has the line; or else those without a range; or else all.
fn at<'a>(named: &[Stack<'a>], line: Option<u32>) -> Vec<Stack<'a>> {
    let select = |test: &dyn Fn(Option<Lines>) -> bool| {
        let found: Vec<Stack> = named.iter().copied().filter(|stack| test(stack[0].lines)).collect();
        Some(found).filter(|found| !found.is_empty())
    };
    select(&|lines| lines.is_some_and(|lines| covers(lines, line)))
        .or_else(|| select(&|lines| lines.is_none() && line.is_some()))
        .unwrap_or_else(|| named.to_vec())
}

fn hidden_frames(stack: Stack, thrown: Option<&str>) -> usize {
    let Some(thrown) = thrown else { return 0 };
    let rewrites = stack.iter().flat_map(|entry| &entry.rewrites);
    let applied = rewrites.filter(|rewrite| rewrite.thrown.iter().all(|class| class == thrown));
    applied.map(|rewrite| rewrite.inner_frames).fold(0, usize::saturating_add).min(stack.len() - 1)
}

fn original_line(entry: &MemberMapping, line: Option<u32>) -> Option<u32> {
    let line = match (entry.lines, entry.original_lines) {
        (Some(lines), _) if !covers(lines, line) => None,
        (_, None) => line,
        (_, Some(original)) if original.first == original.last => Some(original.first),
        (Some(lines), Some(original)) => {
            Some(original.first.saturating_add(line? - lines.first).min(original.last))
        }
        (None, Some(_)) => None,
    };
    line.filter(|&line| line != 0)
}

fn original<'a>(class: &'a ClassMapping, member: &'a MemberMapping<'a>, line: Option<u32>) -> Original<'a> {
    Original { class: member.holder.unwrap_or(class.original), member: Some(member), line }
}
