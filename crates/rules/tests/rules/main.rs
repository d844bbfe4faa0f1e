//! Reads rules, and applies them to a few classes.

mod matching;
mod reading;

use cortado_model::Type;
use cortado_rules::Rules;

fn ty(name: &str) -> Type {
    Type::named(name.as_bytes()).unwrap()
}

/// The first file is the one that is read. An error loses the folder's name.
fn read_files(files: &[(&str, &[u8])]) -> Result<Rules, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let prefix = format!("{}/", folder.path().display());
    Rules::read(&[folder.path().join(files[0].0)]).map_err(|error| error.to_string().replace(&prefix, ""))
}

fn read(text: &str) -> Result<Rules, String> {
    read_files(&[("keep.pro", text.as_bytes())])
}
