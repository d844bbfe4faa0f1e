//! The string in each DEX file that says how it was built. Other tools parse it, so it has the keys of D8 and R8.

use cortado_model::Symbol;
use cortado_rules::R8_VERSION;

use crate::DexOptions;

#[derive(Clone, Copy)]
pub(crate) enum Tool {
    D8,
    R8 { is_compatible: bool },
}

/// The release of D8 and R8 that we stand for.
pub fn r8_version() -> String {
    R8_VERSION.map(|part| part.to_string()).join(".")
}

pub(crate) fn marker(tool: Tool, options: &DexOptions, map_id: Option<&str>) -> Symbol {
    let mode = if options.is_debug { "debug" } else { "release" };
    let mut text = format!(
        "~~{}{{\"backend\":\"dex\",\"compilation-mode\":\"{mode}\",\"compiler\":\"cortado\",\
         \"has-checksums\":false,\"min-api\":{},",
        if matches!(tool, Tool::D8) { "D8" } else { "R8" },
        options.api.0
    );
    if let Some(id) = map_id {
        let escaped = id.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, "?");
        text += &format!("\"pg-map-id\":\"{escaped}\",");
    }
    if let Tool::R8 { is_compatible } = tool {
        text += &format!("\"r8-mode\":\"{}\",", if is_compatible { "compatibility" } else { "full" });
    }
    Symbol::from(&*format!("{text}\"version\":\"{}\"}}", r8_version()))
}
