//! The attributes of a manifest that name classes.

use cortado_archive::Manifest;
use cortado_program::Pin;

use super::{Fate, Resources, Root, class_named, spelled};

/// When the platform loads a class that a manifest names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Launch {
    /// Whenever `java -jar` runs the archive.
    Always,
    /// When the archive is used as an agent.
    OnRequest,
    /// When a container runs it, and no main class does.
    Hosted,
}

/// Each attribute, with the methods that are called on the class that it names.
const ATTRIBUTES: [(&str, Launch, &[&str]); 8] = [
    ("Main-Class", Launch::Always, &["main"]),
    ("Start-Class", Launch::Always, &["main"]),
    ("Launcher-Agent-Class", Launch::Always, &["agentmain"]),
    ("JavaFX-Application-Class", Launch::Always, &["<init>", "main"]),
    ("JavaFX-Preloader-Class", Launch::Always, &["<init>"]),
    ("Premain-Class", Launch::OnRequest, &["premain"]),
    ("Agent-Class", Launch::OnRequest, &["agentmain"]),
    ("Bundle-Activator", Launch::Hosted, &["<init>"]),
];

pub fn manifest_roots(manifest: &Manifest) -> impl Iterator<Item = (Launch, Root)> {
    ATTRIBUTES.into_iter().filter_map(|(attribute, launch, entries)| {
        let class = class_named(manifest.get(attribute)?.as_bytes())?;
        let reason = format!("the manifest's {attribute}").as_str().into();
        Some((launch, Root { class, pin: Pin::KEPT, entries, reason }))
    })
}

impl Resources<'_> {
    /// With `adapts_all`, a class's name follows renaming in any attribute, even across a line break.
    pub(super) fn follow_manifest(
        &self,
        text: &[u8],
        adapts_all: bool,
        warn: &mut dyn FnMut(&str),
    ) -> Option<Vec<u8>> {
        let mut manifest = Manifest::new(text);
        for attribute in manifest.names() {
            let Some(value) = manifest.get(&attribute) else { continue };
            let known = ATTRIBUTES.iter().find(|(name, ..)| name.eq_ignore_ascii_case(&attribute));
            let followed = match (known, self.fate(value.trim().as_bytes())) {
                (Some(_), Fate::Named(renamed)) if Some(renamed) != class_named(value.as_bytes()) => {
                    Some(spelled(renamed))
                }
                (Some((name, Launch::Always, _)), Fate::Removed) => {
                    warn(&format!("its {name}, {}, is removed, since no rule keeps it", value.trim()));
                    None
                }
                (None, _) if adapts_all => self.adapt_text(value.as_bytes()),
                _ => None,
            };
            if let Some(value) = followed {
                manifest.set(&attribute, &String::from_utf8_lossy(&value));
            }
        }
        Some(manifest.into_bytes()).filter(|followed| followed != text)
    }
}
