//! Finds a JDK, and the files in it that hold its class library.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use cortado_model::{Diagnostic, Result};

/// `JAVA_HOME`, or else the home of the first `java` on `PATH`, through any symbolic links.
pub fn default_jdk() -> Option<PathBuf> {
    if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        return Some(home.into());
    }
    // A version manager's shim is a `java` that lives in no JDK.
    env::split_paths(&env::var_os("PATH")?).find_map(|folder| {
        let home = folder.join("java").canonicalize().ok()?.parent()?.parent()?.to_owned();
        Library::of(&home).map(|_| home)
    })
}

pub(crate) enum Library {
    /// The `lib/modules` file.
    Image(PathBuf),
    /// The `jmods` folder.
    Jmods(PathBuf),
    /// The folder of `rt.jar`, in Java 8 and earlier.
    Jars(PathBuf),
}

impl Library {
    /// Returns `None` for a folder that is no JDK home.
    pub fn of(home: &Path) -> Option<Self> {
        // The image comes first because it has an index, and is what the JVM runs.
        if home.join("lib/modules").is_file() && home.join("lib/jrt-fs.jar").is_file() {
            return Some(Self::Image(home.join("lib/modules")));
        }
        if home.join("jmods/java.base.jmod").is_file() {
            return Some(Self::Jmods(home.join("jmods")));
        }
        let folders = ["jre/lib", "lib"].map(|folder| home.join(folder));
        folders.into_iter().find(|folder| folder.join("rt.jar").is_file()).map(Self::Jars)
    }

    /// All files with classes, in the order to search them.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let (mut files, first) = match self {
            Self::Image(file) => return Ok(vec![file.clone()]),
            Self::Jmods(folder) => (list(folder, "jmod")?, "java.base.jmod"),
            Self::Jars(folder) => {
                ([list(folder, "jar")?, list(&folder.join("ext"), "jar")?].concat(), "rt.jar")
            }
        };
        files.sort_by_key(|file| !file.ends_with(first));
        Ok(files)
    }
}

fn list(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).and_then(|files| files.map(|file| Ok(file?.path())).collect());
    let mut files: Vec<PathBuf> = match listing {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        listing => listing.map_err(|error| Diagnostic::new(error).within(folder.display()))?,
    };
    files.retain(|file| file.extension().is_some_and(|found| found == extension) && file.is_file());
    files.sort();
    Ok(files)
}
