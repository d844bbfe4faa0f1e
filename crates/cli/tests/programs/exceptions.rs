//! What Android cannot express, or does otherwise than HotSpot, and what enjarify cannot translate.
//!
//! An exception that is no longer needed fails its test.

use crate::modes::{Mode, Tool};

/// The program needs this level, or one that there is not. Below it, cortado must refuse with this text.
const INEXPRESSIBLE: &[(&str, u32, &str)] = &[];

/// The program's lines that hold one of the texts, and nothing else, may differ. The empty text is in every line.
pub struct Exception {
    program: &'static str,
    applies: fn(&Mode) -> bool,
    texts: &'static [&'static str],
    pub reason: &'static str,
}

/// Differences in what a program prints.
const DIFFERENCES: &[Exception] = &[];

/// Complaints of ART's verifier.
const COMPLAINTS: &[Exception] = &[];

/// Programs whose translation by enjarify cannot run, by reason.
const UNTRANSLATABLE: &[(&str, &[&str])] = &[];

pub fn refusal(mode: &Mode, program: &str) -> Option<&'static str> {
    let api = mode.api?;
    INEXPRESSIBLE.iter().find(|entry| entry.0 == program && api < entry.1).map(|entry| entry.2)
}

pub fn is_untranslatable(mode: &Mode, program: &str) -> bool {
    mode.tool == Tool::DexForEnjarify && UNTRANSLATABLE.iter().any(|entry| entry.1.contains(&program))
}

pub fn differences(mode: &Mode, program: &str) -> Vec<&'static Exception> {
    select(DIFFERENCES, mode, program)
}

pub fn complaints(mode: &Mode, program: &str) -> Vec<&'static Exception> {
    select(COMPLAINTS, mode, program)
}

fn select(table: &'static [Exception], mode: &Mode, program: &str) -> Vec<&'static Exception> {
    let applies =
        |entry: &&Exception| mode.api.is_some() && entry.program == program && (entry.applies)(mode);
    table.iter().filter(applies).collect()
}

impl Exception {
    fn covers(&self, line: &str) -> bool {
        self.texts.iter().any(|text| line.contains(text))
    }
}

/// Returns both texts without the lines that the exceptions cover. Each exception must cover a difference.
pub fn excuse(exceptions: &[&Exception], want: &str, got: &str) -> Result<[String; 2], String> {
    let lines = |keeps: &dyn Fn(&str) -> bool| {
        [want, got].map(|text| text.split_inclusive('\n').filter(|line| keeps(line)).collect::<String>())
    };
    for exception in exceptions {
        let [want, got] = lines(&|line| exception.covers(line));
        if want == got {
            return Err(format!("this exception is no longer needed: {}", exception.reason));
        }
    }
    Ok(lines(&|line| !exceptions.iter().any(|exception| exception.covers(line))))
}
