//! What every executable needs besides the program and the JDK: the runtime, as a static library, and the
//! overlay, the classes in `jdk17/` that adapt the JDK to it. The build script makes both.
//!
//! `CORTADO_RUNTIME` names a library, and `CORTADO_OVERLAY` a folder of class files, to use in their place.
//! One that is set while this crate is built becomes the default, and that part is not built at all. The library
//! is the host's, and another target's is `runtime-TARGET.a` beside it.

mod pack;
#[expect(dead_code, reason = "only the build script runs a compiler")]
mod targets;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{env, fs};

use targets::{TARGETS, Target};

/// The name of each target whose runtime was built, and its library.
static RUNTIMES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/runtimes.rs"));
/// Empty if it was not built.
static OVERLAY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/overlay.pack"));

fn replacement(variable: &str, when_built: Option<&str>) -> Option<PathBuf> {
    let path = env::var_os(variable).or(when_built.map(Into::into))?;
    (!path.is_empty()).then(|| path.into())
}

/// The runtime for a target such as `x86_64`, as an `ar` archive.
pub fn runtime(target_name: &str) -> Result<Cow<'static, [u8]>, String> {
    let target = TARGETS.iter().find(|target| target.name == target_name).expect("every target is listed");
    let Some(named) = replacement("CORTADO_RUNTIME", option_env!("CORTADO_RUNTIME")) else {
        let built = RUNTIMES.iter().find(|(name, _)| *name == target_name);
        return built.map(|(_, library)| Cow::Borrowed(*library)).ok_or_else(|| {
            format!("this cortado was built without a runtime for {target_name}: {}", advice(target))
        });
    };
    let path = if is_host(target) { named } else { named.with_file_name(format!("runtime-{target_name}.a")) };
    fs::read(&path).map(Cow::Owned).map_err(|error| {
        format!(
            "cannot read {}, which CORTADO_RUNTIME leads to: {error}. To use a built-in runtime, unset it, {}",
            path.display(),
            advice(target)
        )
    })
}

fn is_host(target: &Target) -> bool {
    env::consts::OS == "linux" && target.triple.starts_with(env::consts::ARCH)
}

fn advice(target: &Target) -> String {
    let Target { triple, cross_packages, .. } = target;
    let compiler =
        if is_host(target) { String::new() } else { format!(" and `apt-get install {cross_packages}`") };
    format!("run `rustup target add {triple}`{compiler}, then build cortado again")
}

pub fn overlay() -> Result<Overlay, String> {
    if let Some(path) = replacement("CORTADO_OVERLAY", option_env!("CORTADO_OVERLAY")) {
        let unreadable =
            |error| format!("cannot read {}, which CORTADO_OVERLAY names: {error}", path.display());
        return Overlay::from_folder(&path).map_err(unreadable);
    }
    if OVERLAY.is_empty() {
        return Err(
            "this cortado was built without JDK 17, which `cortado native` needs: install it (on Debian, \
                    openjdk-17-jdk-headless) or set JAVA_HOME to it, and build cortado again"
                .into(),
        );
    }
    Ok(Overlay(Cow::Borrowed(OVERLAY)))
}

/// The class files that are added to `java.base`, or merged into its classes.
pub struct Overlay(Cow<'static, [u8]>);

impl Overlay {
    fn from_folder(folder: &Path) -> std::io::Result<Self> {
        // A link is followed once, so that pointing it elsewhere meanwhile cannot mix two versions.
        Ok(Self(Cow::Owned(pack::pack_folder(&folder.canonicalize()?)?)))
    }

    /// The class file for a name such as `java/lang/Class$Patch`.
    pub fn find(&self, internal_name: &[u8]) -> Option<&[u8]> {
        pack::find(&self.0, internal_name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_searched_by_internal_name() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(Overlay::from_folder(folder.path()).unwrap().find(b"Top"), None);

        fs::create_dir_all(folder.path().join("a/b")).unwrap();
        let names = ["Top", "a/A", "a/A$Patch", "a/b/B", "a/c"];
        for name in names {
            fs::write(folder.path().join(format!("{name}.class")), name.repeat(2)).unwrap();
        }
        fs::write(folder.path().join("a/notes.txt"), "").unwrap();
        let overlay = Overlay::from_folder(folder.path()).unwrap();
        for name in names {
            assert_eq!(overlay.find(name.as_bytes()), Some(name.repeat(2).as_bytes()));
        }
        for name in ["", "A", "a/b", "a/notes.txt", "z"] {
            assert_eq!(overlay.find(name.as_bytes()), None);
        }
    }

    #[test]
    fn both_parts_were_built() {
        let host = TARGETS.iter().find(|target| is_host(target)).unwrap();
        assert!(runtime(host.name).unwrap().starts_with(b"!<arch>\n"));
        let overlay = overlay().unwrap();
        assert!(
            overlay.find(b"jdk/internal/cortado/Support").unwrap().starts_with(&[0xca, 0xfe, 0xba, 0xbe])
        );
    }
}
