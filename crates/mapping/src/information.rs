//! The JSON comments of a mapping file. R8 reads them with single quotes and bare words, which JSON parsers
//! refuse, and no key is used at two depths: so a comment is read as a flat list of words.

use std::borrow::Cow;

/// What all ids but `sourceFile` start with.
pub(crate) const PREFIX: &str = "com.android.tools.r8.";

pub(crate) enum Information<'a> {
    Version(Cow<'a, str>),
    SourceFile(Cow<'a, str>),
    Synthesized,
    /// The descriptor in the output.
    ResidualSignature(Cow<'a, str>),
    Outline,
    /// Lines of an outline, each with the line of the caller that it stands for.
    OutlineCallsite(Vec<(u32, u32)>),
    Rewrite(Rewrite),
}

/// Inlined frames that a top frame hides.
#[derive(Debug)]
pub(crate) struct Rewrite {
    /// The exception's class must be each of these, as a trace writes them.
    pub thrown: Vec<String>,
    pub inner_frames: usize,
}

/// `None` for a plain comment and for an unknown id.
pub(crate) fn parse(comment: &str) -> Option<Information<'_>> {
    let words = words(comment.trim_start().strip_prefix('{')?);
    let after = |key: &str| Some(&words[words.iter().position(|word| word == key)? + 1..]);
    let value = |key: &str| after(key)?.first().cloned();
    let id = value("id")?;
    if id == "sourceFile" {
        return value("fileName").map(Information::SourceFile);
    }
    Some(match id.strip_prefix(PREFIX)? {
        "mapping" => Information::Version(value("version")?),
        "synthesized" | "synthesizedV2" => Information::Synthesized,
        "residualsignature" => Information::ResidualSignature(value("signature")?),
        "outline" => Information::Outline,
        "outlineCallsite" => {
            let pair = |pair: &[Cow<str>]| Some((pair[0].parse().ok()?, pair[1].parse().ok()?));
            Information::OutlineCallsite(after("positions")?.chunks_exact(2).map_while(pair).collect())
        }
        "rewriteFrame" => {
            let arguments = |open: &'static str, close: &'static str| {
                words.iter().filter_map(move |word| word.strip_prefix(open)?.strip_suffix(close))
            };
            Information::Rewrite(Rewrite {
                thrown: arguments("throws(L", ";)").map(|name| name.replace('/', ".")).collect(),
                inner_frames: arguments("removeInnerFrames(", ")").find_map(|count| count.parse().ok())?,
            })
        }
        _ => return None,
    })
}

fn words(mut text: &str) -> Vec<Cow<'_, str>> {
    let is_separator = |c: char| c.is_whitespace() || "{}[]:,".contains(c);
    let mut words = Vec::new();
    loop {
        text = text.trim_start_matches(is_separator);
        let (word, rest) = match text.chars().next() {
            None => return words,
            Some(quote @ ('"' | '\'')) => quoted(&text[1..], quote),
            Some(_) => {
                let (word, rest) = text.split_at(text.find(is_separator).unwrap_or(text.len()));
                (word.into(), rest)
            }
        };
        words.push(word);
        text = rest;
    }
}

/// The string up to the closing quote, and the text after that.
fn quoted(text: &str, quote: char) -> (Cow<'_, str>, &str) {
    if let Some((word, rest)) = text.split_once(quote).filter(|(word, _)| !word.contains('\\')) {
        return (word.into(), rest);
    }
    let (mut units, mut chars) = (Vec::new(), text.chars());
    while let Some(c) = chars.next().filter(|&c| c != quote) {
        match if c == '\\' { (chars.next().unwrap_or(c), true) } else { (c, false) } {
            ('u', true) => {
                units.extend(u16::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16));
            }
            (c, _) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
        }
    }
    (String::from_utf16_lossy(&units).into(), chars.as_str())
}
