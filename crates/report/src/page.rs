//! The file around a report's data.
//!
//! Nothing from the input is ever markup: it is all in one block of JSON, which has no `<`, and scripts make text
//! nodes of it. The policy allows only this very script and style, no request, and no assignment of markup.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hashbrown::HashMap;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// Joins files of `web`. The scripts share one scope.
macro_rules! web {
    ($($file:literal),*) => { concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $file))),*) };
}
pub(crate) use web;

pub(crate) struct Page {
    pub style: &'static str,
    pub script: &'static str,
}

impl Page {
    pub fn with(&self, data: &Value) -> String {
        // A browser hashes the text after it has made all line ends alike, and a checkout may have changed them.
        let [style, script] = [self.style, self.script].map(|text| text.replace("\r\n", "\n"));
        let [style_hash, script_hash] =
            [&style, &script].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
        let data = data.to_string().replace('<', "\\u003c");
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
            <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'sha256-{style_hash}'; \
            script-src 'sha256-{script_hash}'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'\">\n\
            <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
            <title>cortado</title>\n<style>{style}</style>\n<body>\n<noscript>This report needs JavaScript.</noscript>\n\
            <script type=\"application/json\" id=\"data\">{data}</script>\n<script type=\"module\">{script}</script>\n</html>\n"
        )
    }
}

/// Texts that the data names by number, since most come up many times. Number 0 is the empty one.
pub(crate) struct Texts {
    pub all: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Default for Texts {
    fn default() -> Self {
        Self { all: vec![String::new()], numbers: [(String::new(), 0)].into() }
    }
}

impl Texts {
    pub fn number(&mut self, text: &str) -> usize {
        *self.numbers.entry_ref(text).or_insert_with(|| {
            self.all.push(text.to_owned());
            self.all.len() - 1
        })
    }
}
