//! The metadata that libraries ship for GraalVM under `META-INF/native-image`, as keep rules.
//!
//! Entries for resources need no rule, since all resources are embedded. Those for JNI and foreign calls name what an
//! executable cannot use.

use std::fmt::Write;

use cortado_archive::Bundle;
use cortado_model::{Diagnostic, Result, bail};
use cortado_rules::Rules;
use serde_json::Value;

const FOLDER: &str = "META-INF/native-image/";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    /// All of the others in one object.
    Reachability,
    Reflection,
    Proxies,
    Serialization,
    Resources,
}

/// Each format's usual file, and the option of `native-image.properties` that names others.
const FORMATS: [(Format, &str, &str); 5] = [
    (Format::Reachability, "reachability-metadata.json", "-H:ReachabilityMetadataResources="),
    (Format::Reflection, "reflect-config.json", "-H:ReflectionConfigurationResources="),
    (Format::Proxies, "proxy-config.json", "-H:DynamicProxyConfigurationResources="),
    (Format::Serialization, "serialization-config.json", "-H:SerializationConfigurationResources="),
    (Format::Resources, "resource-config.json", "-H:ResourceConfigurationResources="),
];

/// What Java serialization reads of a class.
const SERIAL_MEMBERS: &str = "<fields>; <init>(...); *** writeObject(...); *** readObject(...); \
    *** readObjectNoData(); *** writeReplace(); *** readResolve();";

const MEMBER_FLAGS: [(&str, &str); 7] = [
    ("allDeclaredConstructors", "<init>(...);"),
    ("allPublicConstructors", "public <init>(...);"),
    ("allDeclaredMethods", "*** *(...);"),
    ("allPublicMethods", "public *** *(...);"),
    ("allDeclaredFields", "<fields>;"),
    ("allPublicFields", "public <fields>;"),
    ("serializable", SERIAL_MEMBERS),
];

pub(crate) fn add_metadata(bundle: &Bundle, rules: &mut Rules) -> Result<()> {
    let names = || bundle.entries().iter().map(|entry| String::from_utf8_lossy(entry.name())).enumerate();
    let mut files = Vec::new();
    for (index, name) in names().filter(|(_, name)| name.starts_with(FOLDER)) {
        let (folder, file) = name.rsplit_once('/').expect("it is in a folder");
        files.extend(FORMATS.iter().find(|format| format.1 == file).map(|format| (index, format.0)));
        if file == "native-image.properties" {
            for (named, format) in named_files(&String::from_utf8_lossy(&bundle.read(index)?), folder) {
                files.extend(names().find(|(_, name)| *name == named).map(|(index, _)| (index, format)));
            }
        }
    }
    files.sort_by_key(|&(index, _)| index);
    files.dedup();
    for (index, format) in files {
        let place = bundle.place(index);
        let text = translate(&bundle.read(index)?, format).map_err(|error| error.within(&place))?;
        rules.add_embedded(&place, "rules", text.as_bytes())?;
    }
    Ok(())
}

/// The resources that the options in a `native-image.properties` name. `${.}` is its own folder.
fn named_files(properties: &str, folder: &str) -> Vec<(String, Format)> {
    let lines = properties.lines().map(str::trim).filter(|line| !line.starts_with(['#', '!']));
    let mut files = Vec::new();
    for word in lines.flat_map(|line| line.trim_end_matches('\\').split_whitespace()) {
        for (format, _, option) in FORMATS {
            let listed = word.split_once(option).into_iter().flat_map(|(_, list)| list.split(','));
            files.extend(
                listed.map(|file| (file.replace("${.}", folder).trim_start_matches('/').to_owned(), format)),
            );
        }
    }
    files
}

fn translate(bytes: &[u8], format: Format) -> Result<String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let json: Value = serde_json::from_slice(bytes).map_err(Diagnostic::new)?;
    let (mut rules, none) = (Translation::default(), &Value::Null);
    let (reflection, serialization, resources) = match format {
        Format::Reachability if !json.is_object() => bail!("expected an object at the top"),
        Format::Reachability => (&json["reflection"], &json["serialization"], &json),
        Format::Reflection | Format::Proxies => (&json, none, none),
        Format::Serialization if json.is_object() => (none, &json["types"], none),
        Format::Serialization => (none, &json, none),
        Format::Resources => (none, none, &json),
    };
    list(reflection)?.iter().try_for_each(|entry| rules.add_type(entry, ""))?;
    list(serialization)?.iter().try_for_each(|entry| rules.add_type(entry, SERIAL_MEMBERS))?;
    if format == Format::Serialization {
        list(&json["proxies"])?.iter().try_for_each(|entry| rules.add_type(entry, ""))?;
        for entry in list(&json["lambdaCapturingTypes"])? {
            rules.add_type(entry, "*** $deserializeLambda$(...);")?;
        }
    }
    for entry in list(&resources["bundles"])? {
        rules.add_bundle(entry, text(&entry["name"])?)?;
    }
    for entry in resources["resources"].as_array().into_iter().flatten() {
        entry["bundle"].as_str().into_iter().try_for_each(|name| rules.add_bundle(entry, name))?;
    }
    Ok(rules.0)
}

/// One that is absent is empty.
fn list(value: &Value) -> Result<&[Value]> {
    match value {
        Value::Null => Ok(&[]),
        Value::Array(items) => Ok(items),
        _ => bail!("expected a list, found {value:.60}"),
    }
}

fn text(value: &Value) -> Result<&str> {
    match value.as_str() {
        Some(text) if !text.is_empty() => Ok(text),
        _ => bail!("expected a name, found {value:.60}"),
    }
}

/// Whatever the rule language could take for syntax becomes the wildcard for one character.
fn pattern(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$' | '.');
    name.chars().map(|letter| if is_plain(letter) { letter } else { '?' }).collect()
}

/// The class under the dimensions of `a.B[]` or `[La.B;`.
fn class_pattern(name: &str) -> String {
    let described = name.trim_start_matches('[').strip_prefix('L').and_then(|rest| rest.strip_suffix(';'));
    pattern(described.unwrap_or(name).trim_end_matches("[]"))
}

#[derive(Default)]
struct Translation(String);

impl Translation {
    fn keep(&mut self, entry: &Value, class: &str, members: &str) -> Result<()> {
        let condition = &entry["condition"];
        if let Some(reached) = condition.get("typeReached").or(condition.get("typeReachable")) {
            _ = write!(self.0, "-if class {} ", class_pattern(text(reached)?));
        }
        _ = writeln!(self.0, "-keep class {class} {{ {members} }}");
        Ok(())
    }

    /// An entry for a class, or for the interfaces of a proxy.
    fn add_type(&mut self, entry: &Value, members: &str) -> Result<()> {
        let subject =
            ["type", "name", "interfaces"].into_iter().find_map(|key| entry.get(key)).unwrap_or(entry);
        if subject.get("lambda").is_some() {
            return Ok(());
        }
        if let Some(interfaces) = subject.get("proxy").unwrap_or(subject).as_array() {
            return interfaces.iter().try_for_each(|name| self.keep(entry, &pattern(text(name)?), ""));
        }
        let flagged = MEMBER_FLAGS.iter().filter(|flag| entry[flag.0] == true).map(|flag| flag.1);
        let mut members: String = flagged.chain([members]).collect();
        for field in list(&entry["fields"])? {
            _ = write!(members, " *** {};", pattern(text(&field["name"])?));
        }
        for method in list(&entry["methods"])? {
            let parameters = parameters(&method["parameterTypes"])?;
            _ = match text(&method["name"])? {
                "<init>" => write!(members, " <init>({parameters});"),
                name => write!(members, " *** {}({parameters});", pattern(name)),
            };
        }
        self.keep(entry, &class_pattern(text(subject)?), &members)
    }

    fn add_bundle(&mut self, entry: &Value, name: &str) -> Result<()> {
        // It may start with its module.
        let base = pattern(&name.rsplit(':').next().unwrap_or(name).replace('/', "."));
        self.keep(entry, &format!("{base},{base}_*"), "<init>();")?;
        list(&entry["classNames"])?
            .iter()
            .try_for_each(|name| self.keep(entry, &pattern(text(name)?), "<init>();"))
    }
}

fn parameters(types: &Value) -> Result<String> {
    if types.is_null() {
        return Ok("...".to_owned());
    }
    let parameter = |ty: &Value| {
        let (name, element) = text(ty).map(|name| (name, name.trim_end_matches("[]")))?;
        Ok(if name.starts_with('[') { "***".to_owned() } else { pattern(element) + &name[element.len()..] })
    };
    Ok(list(types)?.iter().map(parameter).collect::<Result<Vec<_>>>()?.join(","))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks too that the rule language accepts the result.
    fn translated(format: Format, json: &str) -> String {
        let text = translate(json.as_bytes(), format).unwrap();
        Rules::default().add_embedded("a.jar", "rules", text.as_bytes()).unwrap();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn members_and_conditions_become_rules() {
        let json = r#"[{"name": "[La.B;", "condition": {"typeReachable": "a.C"}, "allPublicFields": true,
            "allDeclaredMethods": false, "fields": [{"name": "f"}],
            "methods": [{"name": "<init>", "parameterTypes": ["int[]", "[B"]}, {"name": "m"}]}]"#;
        assert_eq!(
            translated(Format::Reflection, &format!("\u{feff}{json}")),
            "-if class a.C -keep class a.B { public <fields>; *** f; <init>(int[],***); *** m(...); }"
        );
    }

    #[test]
    fn both_generations_name_proxies_and_bundles() {
        let proxies = "-keep class a.I { } -keep class a.J { }";
        let bundle = "-keep class a.Words,a.Words_* { <init>(); }";
        assert_eq!(translated(Format::Proxies, r#"[["a.I"], {"interfaces": ["a.J"]}]"#), proxies);
        assert_eq!(
            translated(Format::Resources, r#"{"resources": {}, "bundles": [{"name": "a.Words"}]}"#),
            bundle
        );
        let json = r#"{"reflection": [{"type": {"proxy": ["a.I", "a.J"]}}, {"type": {"lambda": {}}}],
            "resources": [{"glob": "*.txt"}, {"bundle": "m:a.Words"}]}"#;
        assert_eq!(translated(Format::Reachability, json), format!("{proxies} {bundle}"));
    }

    #[test]
    fn a_name_is_never_syntax() {
        let json = r#"[{"name": "a.B {}\n-include x", "methods": [{"name": "*(); }"}]}]"#;
        assert_eq!(
            translated(Format::Reflection, json),
            "-keep class a.B?????include?x { *** ??????(...); }"
        );
    }

    #[test]
    fn what_is_malformed_is_an_error() {
        for json in ["[{", "{}", "[7]", r#"[{"name": ""}]"#, r#"[{"name": "A", "methods": [{}]}]"#] {
            assert!(translate(json.as_bytes(), Format::Reflection).is_err(), "{json}");
        }
    }

    #[test]
    fn properties_name_more_files() {
        let properties = "# -H:ReflectionConfigurationResources=no\r\nArgs = --no-fallback \\\r\n \
            -H:ReflectionConfigurationResources=${.}/a.json,b.json\r\n";
        let expected = ["f/a.json", "b.json"].map(|name| (name.to_owned(), Format::Reflection));
        assert_eq!(named_files(properties, "f"), expected);
    }
}
