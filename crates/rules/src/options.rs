//! What rules say besides which items to keep. Relative paths are already resolved, and names of packages
//! have slashes.

use std::path::PathBuf;

use cortado_model::{MethodRef, Proto, Result, Symbol, Type, bail};

use crate::{Filter, Place, Specification};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub dont_shrink: bool,
    pub dont_optimize: bool,
    pub dont_obfuscate: bool,
    /// Ask with [`Options::allows_optimization`].
    pub optimizations: Option<Filter>,
    pub allow_access_modification: bool,

    /// Matches the names of attributes.
    pub keep_attributes: Filter,
    pub keep_parameter_names: bool,
    /// `-renamesourcefileattribute`, which is empty without an argument.
    pub source_file: Option<String>,
    pub keep_kotlin_metadata: bool,
    pub dont_process_kotlin_metadata: bool,

    /// Matches the names of packages.
    pub keep_package_names: Filter,
    pub packaging: Packaging,
    pub dont_use_mixed_case_class_names: bool,
    pub use_unique_class_member_names: bool,
    pub apply_mapping: Option<PathBuf>,
    pub member_dictionary: Option<PathBuf>,
    pub class_dictionary: Option<PathBuf>,
    pub package_dictionary: Option<PathBuf>,

    /// Matches the classes in which strings that name classes follow renaming.
    pub adapt_class_strings: Filter,
    /// These four match the paths of entries. That of a directory has no slash at its end.
    pub adapt_resource_file_names: Filter,
    pub adapt_resource_file_contents: Filter,
    pub keep_directories: Filter,
    pub dont_compress: Filter,

    /// These two match the names of classes.
    pub dont_warn: Filter,
    pub dont_note: Filter,
    pub ignore_warnings: bool,
    pub verbose: bool,

    pub print_mapping: Option<Destination>,
    pub print_seeds: Option<Destination>,
    pub print_usage: Option<Destination>,
    pub print_configuration: Option<Destination>,

    /// `-injars` and `-outjars`, in the order written.
    pub groups: Vec<Group>,
    pub library_jars: Vec<PathEntry>,
    /// `-target`: the highest major version that a class of the output may have.
    pub target: Option<(u16, Place)>,

    /// `None` if no rule says, for which R8 removes the messages.
    pub kotlin_null_checks: Option<NullChecks>,
    pub removed_android_logs: Vec<RemovedLogs>,

    pub assume_no_side_effects: Vec<Specification>,
    pub assume_values: Vec<Specification>,
    pub check_discard: Vec<Specification>,
    pub check_enum_unboxed: Vec<Specification>,
    pub check_kotlin_metadata_discarded: Vec<Specification>,
    pub identifier_name_string: Vec<Specification>,
    pub always_inline: Vec<Specification>,
    pub convert_check_not_null: Vec<Specification>,
    pub why_are_you_keeping: Vec<Specification>,
    pub keep_code: Vec<Specification>,
    /// The reflective sites in these methods reach only what rules keep.
    pub bound_reflection: Vec<Specification>,

    /// These come from R8's flags. Of the scopes that cover a class, the last counts.
    pub assertions: Vec<Assertions>,
    /// With `%MAP_HASH` in it.
    pub map_id_template: Option<String>,
    /// With `%MAP_ID` and `%MAP_HASH` in it. It beats `source_file`.
    pub source_file_template: Option<String>,
}

impl Options {
    /// `name` is one of ProGuard's, such as `class/merging/vertical`.
    pub fn allows_optimization(&self, name: &str) -> bool {
        !self.dont_optimize
            && self.optimizations.as_ref().is_none_or(|filter| filter.matches(name.as_bytes()))
    }
}

/// Where renamed classes go. The unnamed package is the empty string.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Packaging {
    #[default]
    Unspecified,
    /// `-dontrepackage`
    Stay,
    /// `-flattenpackagehierarchy`: each package moves under this one.
    Flatten(String),
    /// `-repackageclasses`: each class moves into this package.
    Repackage(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    StandardOutput,
    File(PathBuf),
}

/// Inputs, and the outputs that follow them. An entry goes to the first output whose filter it passes.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub inputs: Vec<PathEntry>,
    pub outputs: Vec<PathEntry>,
}

#[derive(Clone, Debug, Default)]
pub struct PathEntry {
    pub path: PathBuf,
    /// Matches the paths of classes and resources. `None` lets all pass.
    pub files: Option<Filter>,
    /// For archives inside this one, by their extension.
    pub archives: Vec<(&'static str, Filter)>,
}

impl PathEntry {
    /// What its filters apply to, from the last but one back to the first.
    pub const ARCHIVES: [&str; 7] = ["jar", "war", "ear", "zip", "apk", "aar", "jmod"];

    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// One of [`Self::ARCHIVES`], by the extension of a file's name.
    pub fn archive_kind(name: &[u8]) -> Option<&'static str> {
        let extension = &name[name.iter().rposition(|&byte| byte == b'.')? + 1..];
        Self::ARCHIVES.into_iter().find(|kind| extension.eq_ignore_ascii_case(kind.as_bytes()))
    }

    /// What the filter for its kind says of a nested archive, if there is one.
    pub fn archive_filter(&self, entry: &[u8]) -> Option<bool> {
        let mut filters = self.archives.iter().filter(|(kind, _)| Self::archive_kind(entry) == Some(kind));
        filters.next().map(|(_, filter)| filter.matches(entry))
    }

    pub fn accepts(&self, entry: &[u8]) -> bool {
        self.archive_filter(entry)
            .unwrap_or_else(|| self.files.as_ref().is_none_or(|filter| filter.matches(entry)))
    }
}

/// Whether `assert` is checked in some classes.
#[derive(Clone, Debug)]
pub struct Assertions {
    /// `None` leaves it to the JVM.
    pub are_enabled: Option<bool>,
    /// Takes the error of a failed assertion, which is then not thrown.
    pub handler: Option<MethodRef>,
    scope: AssertionScope,
}

#[derive(Clone, Debug)]
enum AssertionScope {
    All,
    /// With those nested in it.
    Class(Symbol),
    /// With those under it, unless it is the unnamed package.
    Package(Symbol),
}

impl Assertions {
    pub const OFF: Self = Self { are_enabled: Some(false), handler: None, scope: AssertionScope::All };

    /// From `a.B.method`, perhaps with a colon and a scope after it.
    pub fn with_handler(text: &str) -> Result<Self> {
        let (name, scope) = text.split_once(':').map_or((text, None), |(name, scope)| (name, Some(scope)));
        let method = name.rsplit_once('.').filter(|(_, method)| !method.is_empty());
        let handler = method.and_then(|(class, method)| {
            let proto = Proto::parse(b"(Ljava/lang/Throwable;)V")?;
            Some(MethodRef::new(Type::from_binary_name(class.as_bytes())?, method.into(), proto, false))
        });
        if handler.is_none() {
            bail!("Illegal assertion handler: `{name}` is not a class and a method, as in a.B.handle");
        }
        Ok(Self { handler, ..Self::new(scope, Some(true))? })
    }

    /// The scope is written as for `java -ea`: `a.B`, `a...` or `...`.
    pub fn new(scope: Option<&str>, are_enabled: Option<bool>) -> Result<Self> {
        let name = |text: &str| Symbol::from(&*text.replace('.', "/"));
        let scope = match scope {
            None => AssertionScope::All,
            Some(text) if text.is_empty() || text.contains([';', '[', '/']) => {
                bail!("Illegal assertion scope: {text}")
            }
            Some(text) => text
                .strip_suffix("...")
                .map_or_else(|| AssertionScope::Class(name(text)), |it| AssertionScope::Package(name(it))),
        };
        Ok(Self { are_enabled, handler: None, scope })
    }

    pub fn covers(&self, class: Type) -> bool {
        let is_within = |name: &[u8], outer: Symbol, separator: u8| {
            name.strip_prefix(outer.bytes())
                .is_some_and(|rest| rest.first().is_none_or(|&next| next == separator))
        };
        match self.scope {
            AssertionScope::All => true,
            AssertionScope::Class(outer) => is_within(class.name(), outer, b'$'),
            AssertionScope::Package(outer) => is_within(class.package(), outer, b'/'),
        }
    }
}

/// `-processkotlinnullchecks`, from the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NullChecks {
    Keep,
    RemoveMessage,
    Remove,
}

/// `-maximumremovedandroidloglevel`
#[derive(Clone, Debug)]
pub struct RemovedLogs {
    /// From 1, which removes nothing, through the priorities of `android.util.Log` to 7.
    pub level: u8,
    /// The methods whose calls go. `None` is all.
    pub within: Option<Specification>,
}

/// What an assumption says that a method returns, a field holds or an argument is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Boolean(bool),
    /// Both ends are included, and are equal for one number.
    Range(i64, i64),
    Null,
    NonNull,
    String(Symbol),
    /// That of a static field.
    Field {
        holder: Type,
        name: Symbol,
        is_non_null: bool,
    },
}
