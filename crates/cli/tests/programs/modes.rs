//! The ways in which a program goes alone through `cortado shrink` or `cortado dex`.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::corpus::write;
use crate::subjects::{Kind, Subject};
use crate::toolchain::cortado;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Shrink,
    ShrinkWithMapping,
    ShrinkTrusted,
    Dex,
    DexDebug,
    /// As `Dex`, but it is enjarify that turns the output back into classes.
    DexForEnjarify,
}

/// Its name is also the folder for its output.
pub struct Mode {
    pub name: &'static str,
    pub tool: Tool,
    /// The `--min-api` of a mode that writes DEX.
    pub api: Option<u32>,
}

pub const MODES: [Mode; 10] = [
    Mode { name: "shrink", tool: Tool::Shrink, api: None },
    Mode { name: "shrink_mapping", tool: Tool::ShrinkWithMapping, api: None },
    Mode { name: "shrink_trusted", tool: Tool::ShrinkTrusted, api: None },
    Mode { name: "dex", tool: Tool::Dex, api: Some(21) },
    Mode { name: "dex_26", tool: Tool::Dex, api: Some(26) },
    Mode { name: "dex_35", tool: Tool::Dex, api: Some(35) },
    Mode { name: "dex_debug", tool: Tool::DexDebug, api: Some(21) },
    Mode { name: "dex_enjarify", tool: Tool::DexForEnjarify, api: Some(21) },
    Mode { name: "dex_shrink_trusted", tool: Tool::ShrinkTrusted, api: Some(21) },
    Mode { name: "dex_shrink_mapping", tool: Tool::ShrinkWithMapping, api: Some(26) },
];

/// Programs that print a message in which the JVM names one of their classes.
const NAMED_BY_THE_JVM: &[&str] = &["InitializationRaces"];

impl Mode {
    pub fn index_of(tool: Tool) -> usize {
        MODES.iter().position(|mode| mode.tool == tool).expect("each tool has a mode")
    }

    pub fn shrinks(&self) -> bool {
        matches!(self.tool, Tool::Shrink | Tool::ShrinkWithMapping | Tool::ShrinkTrusted)
    }

    pub fn suits(&self, subject: &Subject) -> bool {
        let is_first_level = self.api == Some(21);
        let survives_renaming = !NAMED_BY_THE_JVM.contains(&&*subject.name);
        match (self.tool, subject.kind) {
            (Tool::Dex | Tool::DexForEnjarify, Kind::Large) => is_first_level,
            (_, Kind::Large) => false,
            (Tool::Shrink, _) => true,
            (Tool::ShrinkWithMapping, _) => survives_renaming,
            (Tool::ShrinkTrusted, _) => survives_renaming && !subject.is_reflective,
            // The written whole programs are slow, so they get the levels that rewrite the most and the least.
            (Tool::Dex, kind) => self.api != Some(26) || kind != Kind::Written,
            (Tool::DexDebug, kind) => kind == Kind::Corpus,
            (Tool::DexForEnjarify, kind) => kind != Kind::Written,
        }
    }

    /// Returns the command without its `-o`. Its rules and its mapping go beside `output`.
    pub fn command(&self, subject: &Subject, input: &Path, output: &Path) -> Result<Command, String> {
        let mut command = cortado();
        command.arg(if self.shrinks() { "shrink" } else { "dex" }).arg(input).args(&subject.jars);
        command.arg("--check").args(class_path(subject)?);
        if let Some(api) = self.api {
            command.args(self.shrinks().then_some("--dex")).args(["--min-api", &api.to_string()]);
        }
        let mut rules = subject.rules.clone();
        match self.tool {
            Tool::Shrink | Tool::Dex | Tool::DexForEnjarify => {}
            Tool::DexDebug => _ = command.arg("--debug"),
            Tool::ShrinkWithMapping => _ = command.arg("--mapping").arg(output.with_extension("map")),
            Tool::ShrinkTrusted => {
                command.arg("--trust-rules");
                rules.extend_from_slice(&subject.trusted_rules);
                rules.push("-allowaccessmodification".to_owned());
            }
        }
        if self.shrinks() {
            command.args(["--main", &subject.name]);
            if !rules.is_empty() {
                write(&output.with_extension("pro"), rules.join("\n").as_bytes())?;
                command.arg("--rules").arg(output.with_extension("pro"));
            }
        }
        Ok(command)
    }
}

/// Returns the arguments that give cortado the program's class path.
pub fn class_path(subject: &Subject) -> Result<Vec<std::ffi::OsString>, String> {
    let path = env::join_paths(&subject.class_path).map_err(|error| error.to_string())?;
    Ok(if path.is_empty() { Vec::new() } else { vec!["--classpath".into(), path] })
}
