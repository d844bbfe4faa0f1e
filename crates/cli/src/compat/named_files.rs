//! `cortado named-files`, by which the Gradle plugin learns what a task touches besides the files that it passes.

use std::path::{Path, PathBuf};

use clap::Args;
use cortado_archive::Bundle;
use cortado_driver::Result;
use cortado_model::bail;
use cortado_rules::Destination;

/// List the files that rules and manifests name: `<` for one that is read or `>` for one that is written, the path, and
/// a zero byte
#[derive(Args)]
pub struct NamedFiles {
    inputs: Vec<PathBuf>,
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
}

impl NamedFiles {
    pub fn list(mut self) -> Result<String> {
        let mut rules = crate::shrink::empty_rules();
        self.rules.iter().try_for_each(|path| rules.add_file(path))?;
        let (options, mut read) = (rules.options, rules.included);
        let added = options.groups.into_iter().flat_map(|group| group.inputs).map(|entry| entry.path);
        let added: Vec<_> = added.collect();
        self.inputs.extend_from_slice(&added);
        read.extend(added);
        read.extend(options.library_jars.into_iter().map(|entry| entry.path));
        let dictionaries = [options.class_dictionary, options.member_dictionary, options.package_dictionary];
        read.extend(dictionaries.into_iter().flatten().chain(options.apply_mapping));
        read.extend(Bundle::open(&self.inputs)?.implied_class_path()?.paths().map(Path::to_owned));

        let reports =
            [options.print_mapping, options.print_seeds, options.print_usage, options.print_configuration];
        let written = reports.into_iter().flatten().filter_map(|destination| match destination {
            Destination::File(path) => Some(('>', path)),
            Destination::StandardOutput => None,
        });
        let record = |(direction, path): (char, PathBuf)| match path.to_str() {
            Some(text) => Ok(format!("{direction}{text}\0")),
            None => bail!("{}: the name is not UTF-8 text", path.display()),
        };
        read.into_iter().map(|path| ('<', path)).chain(written).map(record).collect()
    }
}
