//! Reads the options of a file, and of the files that it includes. One table says what each option takes.

use std::path::{Path, PathBuf};

use cortado_model::{Diagnostic, Result};

use crate::Rules;
use crate::source::Source;
use crate::specification::{self, Specification};

/// Files that include each other this deeply are taken to form a cycle.
const INCLUDE_LIMIT: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Keep {
    pub scope: Scope,
    pub allows_shrinking: bool,
    pub classes: Specification,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    ClassAndMembers,
    Members,
    /// Only where every member specification finds a match.
    ClassWithMembers,
}

#[derive(Clone, Copy)]
enum Form {
    Keep(Scope),
    KeepNames(Scope),
    Include,
    BaseDirectory,
    /// Ignoring it could remove something that the program needs.
    Unsupported(&'static str),
    Ignored(Arguments),
}

#[derive(Clone, Copy)]
enum Arguments {
    None,
    One,
    /// File names, filters or nothing, up to the next option.
    Any,
    Classes,
    /// A word, and perhaps a class specification.
    LevelAndClasses,
}

/// Each form, with the names of its options between spaces.
const OPTIONS: &[(Form, &str)] = &[
    (Form::Keep(Scope::ClassAndMembers), "keep"),
    (Form::Keep(Scope::Members), "keepclassmembers"),
    (Form::Keep(Scope::ClassWithMembers), "keepclasseswithmembers"),
    (Form::KeepNames(Scope::ClassAndMembers), "keepnames"),
    (Form::KeepNames(Scope::Members), "keepclassmembernames"),
    (Form::KeepNames(Scope::ClassWithMembers), "keepclasseswithmembernames"),
    (Form::Include, "include"),
    (Form::BaseDirectory, "basedirectory"),
    (Form::Unsupported("write the `-keep` rule that follows it without the condition"), "if"),
    (
        Form::Unsupported("keep what is needed with `-keep`, or all with `-keep class ** { *; }`"),
        "dontshrink",
    ),
    (
        Form::Ignored(Arguments::None),
        "dontoptimize dontobfuscate keepparameternames allowaccessmodification ignorewarnings \
         keepkotlinmetadata forceprocessing dontpreverify android microedition verbose overloadaggressively \
         mergeinterfacesaggressively dontusemixedcaseclassnames dontskipnonpubliclibraryclasses \
         dontskipnonpubliclibraryclassmembers skipnonpubliclibraryclasses addconfigurationdebugging \
         useuniqueclassmembernames optimizeaggressively dontprocesskotlinmetadata shrinkunusedprotofields \
         dontrepackage adaptkotlinmetadata invokebasemethod dontshrinkduringoptimization \
         convert_proto_enum_to_string experimentalshrinkunusedprotofields \
         filterlibraryjarswithorginalprogramjars allowruntypeandignoreoptimizationpasses",
    ),
    (
        Form::Ignored(Arguments::One),
        "applymapping obfuscationdictionary classobfuscationdictionary packageobfuscationdictionary target \
         optimizationpasses zipalign keystore keystorepassword keyalias keypassword protomapping \
         maximuminlinedcodelength",
    ),
    (
        Form::Ignored(Arguments::Any),
        "injars outjars libraryjars keepattributes renamesourcefileattribute keeppackagenames \
         repackageclasses defaultpackage flattenpackagehierarchy adaptclassstrings adaptresourcefilenames \
         adaptresourcefilecontents keepdirectories dontwarn dontnote printmapping printseeds printusage \
         printconfiguration dump optimizations dontcompress processkotlinnullchecks runtype laststageoutput",
    ),
    (
        Form::Ignored(Arguments::Classes),
        "assumenosideeffects assumevalues assumenoexternalsideeffects assumenoescapingparameters \
         assumenoexternalreturnvalues whyareyoukeeping keepcode checkdiscard checkenumunboxed \
         checkkotlinmetadatadiscarded identifiernamestring alwaysinline whyareyounotinlining \
         whyareyounotobfuscating convertchecknotnull checkenumstringsdiscarded isclassnamestring \
         whyarenotsimple",
    ),
    (Form::Ignored(Arguments::LevelAndClasses), "maximumremovedandroidloglevel"),
];

/// Those besides `allowshrinking`. They bear on renaming and on what may be rewritten, and not on what exists.
const MODIFIERS: &str = "allowoptimization allowobfuscation includedescriptorclasses includecode \
    allowaccessmodification allowrepackage allowfinalmodification allowpermittedsubclassesremoval \
    disallowaccessmodification disallowfinalmodification disallowcodereplacement";

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

pub(crate) fn read(path: &Path, rules: &mut Rules) -> Result<()> {
    let text = load(path).map_err(|problem| Diagnostic::new(problem).within(path.display()))?;
    Reader { source: Source::new(path, &text), rules, base: None, depth: 0 }.options()
}

fn load(path: &Path) -> Result<String, String> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    String::from_utf8(bytes).map_err(|_| "it is not UTF-8 text".into())
}

struct Reader<'a> {
    source: Source<'a>,
    rules: &'a mut Rules,
    /// Set by `-basedirectory`, for the rest of the file.
    base: Option<PathBuf>,
    depth: usize,
}

impl Reader<'_> {
    fn options(&mut self) -> Result<()> {
        while self.source.peek().is_some() {
            match self.form()? {
                Form::Keep(scope) => self.keep(scope, false)?,
                Form::KeepNames(scope) => self.keep(scope, true)?,
                Form::Include => self.include()?,
                Form::BaseDirectory => self.base = Some(self.path()?),
                Form::Ignored(arguments) => self.skip(arguments)?,
                Form::Unsupported(_) => unreachable!("it is refused where its name is read"),
            }
        }
        Ok(())
    }

    fn form(&mut self) -> Result<Form> {
        let (start, source) = (self.source.offset(), &mut self.source);
        if source.eat('@') {
            return Ok(Form::Include);
        }
        let Some(name) = source.take(|word| word.strip_prefix('-')) else {
            return source.expected("an option such as `-keep`");
        };
        match OPTIONS.iter().find(|(_, names)| lists(names, name)) {
            None => source.error_at(start, format_args!("`-{name}` is not an option")),
            Some((Form::Unsupported(advice), _)) => {
                source.error_at(start, format_args!("`-{name}` is not supported: {advice}"))
            }
            Some(&(form, _)) => Ok(form),
        }
    }

    fn keep(&mut self, scope: Scope, mut allows_shrinking: bool) -> Result<()> {
        let source = &mut self.source;
        while source.eat(',') {
            if source.eat_word("allowshrinking") {
                allows_shrinking = true;
            } else if source.take(|word| lists(MODIFIERS, word).then_some(())).is_none() {
                return source.expected("a modifier such as `allowobfuscation`");
            }
        }
        let classes = specification::parse(source, false)?;
        self.rules.keeps.push(Keep { scope, allows_shrinking, classes });
        Ok(())
    }

    fn skip(&mut self, arguments: Arguments) -> Result<()> {
        let source = &mut self.source;
        match arguments {
            Arguments::None => {}
            Arguments::One => _ = source.text("an argument")?,
            Arguments::Any => {
                while !source.at_option() {
                    source.text("an argument")?;
                }
            }
            Arguments::Classes => _ = specification::parse(source, true)?,
            Arguments::LevelAndClasses => {
                source.word("a level")?;
                if !source.at_option() {
                    specification::parse(source, true)?;
                }
            }
        }
        Ok(())
    }

    /// A file name, with its properties expanded, from where the rules say that relative names start.
    fn path(&mut self) -> Result<PathBuf> {
        let start = self.source.offset();
        let mut rest = self.source.text("a file name")?;
        let mut expanded = std::ffi::OsString::new();
        while let Some((before, (name, after))) =
            rest.split_once('<').and_then(|(before, tail)| Some((before, tail.split_once('>')?)))
        {
            let Some(value) = property(name) else {
                return self.source.error_at(start, format_args!("the property `<{name}>` has no value"));
            };
            expanded.push(before);
            expanded.push(value);
            rest = after;
        }
        expanded.push(rest);
        Ok(self.base.as_deref().or(self.source.path.parent()).unwrap_or(Path::new("")).join(expanded))
    }

    fn include(&mut self) -> Result<()> {
        let (start, path) = (self.source.offset(), self.path()?);
        if self.depth == INCLUDE_LIMIT {
            return self.source.error_at(start, "these files include each other without end");
        }
        let text = load(&path).or_else(|problem| {
            self.source.error_at(start, format_args!("cannot include {}: {problem}", path.display()))
        })?;
        Reader { source: Source::new(&path, &text), rules: self.rules, base: None, depth: self.depth + 1 }
            .options()
    }
}

fn property(name: &str) -> Option<std::ffi::OsString> {
    match name {
        "user.dir" => std::env::current_dir().ok().map(Into::into),
        "user.home" => std::env::home_dir().map(Into::into),
        "java.home" => std::env::var_os("JAVA_HOME"),
        _ => None,
    }
}
