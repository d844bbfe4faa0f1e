//! What `Throwable.printStackTrace` derives from one exception for another, derived again after retracing:
//! the count of frames shared with the enclosing trace, and a message that is the cause's own first line.

use super::{Kind, Line};

const CAUSE: &str = "Caused by: ";
const SUPPRESSED: &str = "Suppressed: ";

/// One exception, as indices of lines.
struct Trace {
    header: usize,
    /// How deep it is in suppressed exceptions.
    depth: usize,
    /// With those that it shares with the enclosing trace.
    frames: Vec<usize>,
}

pub(super) fn restore(lines: &mut [Line]) {
    let mut open: Vec<Trace> = Vec::new();
    let (mut causes, mut edits, mut start) = (Vec::new(), Vec::new(), 0);
    for header in (0..lines.len()).filter(|&index| lines[index].kind == Kind::Header) {
        if header < start {
            // A later line of a message.
            continue;
        }
        let text = lines[header].input;
        let introduced = |words: &str| Some(text.split_once(words)?.0.matches('\t').count());
        let (depth, enclosing_depth) = match (introduced(CAUSE), introduced(SUPPRESSED)) {
            (Some(depth), _) => (depth, Some(depth)),
            (None, Some(depth)) => (depth, depth.checked_sub(1)),
            (None, None) => (0, None),
        };
        start = header + 1 + lines[header + 1..].iter().take_while(|line| is_message(line)).count();
        let end = start + lines[start..].iter().take_while(|line| line.kind == Kind::Frame).count();
        let mut trace = Trace { header, depth, frames: (start..end).collect() };
        if let Some(enclosing) = open.iter().rfind(|trace| Some(trace.depth) == enclosing_depth) {
            causes.extend((enclosing.depth == depth).then_some((enclosing.header, header)));
            edits.extend(elide(lines, &mut trace, enclosing, end));
        }
        open.retain(|trace| trace.depth < depth);
        open.push(trace);
    }
    for (index, output) in edits {
        lines[index].output = output;
    }
    // Backwards, since a message may hold a whole chain of causes.
    for (wrapper, cause) in causes.into_iter().rev() {
        let described = |text: &str| Some(format!(": {}", text.split_once(CAUSE)?.1));
        let new = lines[cause].output.first().and_then(|text| described(text));
        if let (Some(old), Some(new), [text]) =
            (described(lines[cause].input), new, &mut lines[wrapper].output[..])
            && let Some(head) = text.strip_suffix(&old)
        {
            *text = format!("{head}{new}");
        }
    }
}

/// Whether the line could go on with an exception's message.
fn is_message(line: &Line) -> bool {
    line.kind != Kind::Frame
        && count(line).is_none()
        && ![CAUSE, SUPPRESSED].iter().any(|words| line.input.contains(words))
}

/// What comes before `... N more`, and the number.
fn count<'a>(line: &Line<'a>) -> Option<(&'a str, usize)> {
    let (prefix, rest) = line.input.rsplit_once("... ")?;
    Some((prefix, rest.strip_suffix(" more")?.parse().ok()?))
}

/// A frame without the indentation or the log's prefix.
fn bare(text: &str) -> &str {
    text.split_once("at ").map_or(text, |(_, frame)| frame)
}

/// Completes the trace's frames, which end before line `end`, and returns new texts for lines.
fn elide(lines: &[Line], trace: &mut Trace, enclosing: &Trace, end: usize) -> Vec<(usize, Vec<String>)> {
    let stated = lines.get(end).and_then(count);
    let Some(split) = enclosing.frames.len().checked_sub(stated.map_or(0, |stated| stated.1)) else {
        return Vec::new();
    };
    let (unshared, shared) = enclosing.frames.split_at(split);
    let own = trace.frames.clone();
    trace.frames.extend(shared);
    // If the last frames are equal, something other than the JVM printed this.
    let is_unelided =
        own.last().zip(unshared.last()).is_some_and(|(&a, &b)| bare(lines[a].input) == bare(lines[b].input));
    if is_unelided || trace.frames.iter().chain(unshared).any(|&index| lines[index].is_ambiguous) {
        return Vec::new();
    }
    let upwards = |frames: &[usize]| -> Vec<&str> {
        frames.iter().flat_map(|&index| &lines[index].output).map(|text| bare(text)).rev().collect()
    };
    // Frames that differ in the output may have been inlined into the same call.
    let mut extra = upwards(&own).into_iter().zip(upwards(unshared)).take_while(|(a, b)| a == b).count();
    let total = extra + upwards(shared).len();
    let mut edits = Vec::new();
    for &index in own.iter().rev() {
        let output = &lines[index].output;
        let dropped = extra.min(output.len());
        edits.push((index, output[..output.len() - dropped].to_vec()));
        extra -= dropped;
    }
    let more = |prefix: &str| (total > 0).then(|| format!("{prefix}... {total} more"));
    match (stated, edits.first_mut()) {
        (Some((prefix, _)), _) => edits.push((end, Vec::from_iter(more(prefix)))),
        (None, Some((last, output))) => {
            output.extend(more(lines[*last].input.split("at ").next().unwrap_or("")))
        }
        (None, None) => {}
    }
    edits
}
