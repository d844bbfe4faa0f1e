//! Reads the options of a text, and of the files that it includes.

use std::ffi::OsString;
use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cortado_model::Result;

use crate::filter::name_list;
use crate::pattern::{Syntax, Wildcards};
use crate::restrictions::Written;
use crate::source::{Source, Text};
use crate::specification::Parser;
use crate::table::{self, Arguments, Form};
use crate::{
    Destination, Dialect, Filter, Group, Keep, Modifiers, NullChecks, Packaging, PathEntry, RemovedLogs,
    Rules, Scope, Specification,
};

/// Files that include each other this deeply are taken to form a cycle.
const INCLUDE_LIMIT: usize = 32;
/// A few files that each include the next twice would otherwise be read billions of times.
const INCLUSION_LIMIT: usize = 10_000;

const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

const LOG_LEVELS: [&str; 7] = ["NONE", "VERBOSE", "DEBUG", "INFO", "WARN", "ERROR", "ASSERT"];

/// `base` is where relative file names start. An embedded text has none, and may name no files.
pub(crate) fn read(text: &Arc<Text>, base: Option<&Path>, depth: usize, rules: &mut Rules) -> Result<()> {
    let mut reader = Reader {
        source: Source::new(text),
        rules,
        base: base.map(Path::to_owned),
        depth,
        start: 0,
        name: "",
        name_end: 0,
    };
    let mut has_heading = false;
    while reader.source.peek().is_some() {
        let (start, form) = (reader.source.offset(), reader.form()?);
        reader.start = start;
        if !reader.option(form)? {
            has_heading &= !matches!(form, Form::Include);
            continue;
        }
        reader.rules.written.push(Written {
            name: reader.name,
            place: reader.source.place(start),
            name_end: reader.name_end - start,
            length: reader.source.since(start).len(),
            keep: matches!(form, Form::Keep(..) | Form::If).then(|| reader.rules.keeps.len() - 1),
        });
        let configuration = &mut reader.rules.configuration;
        if !std::mem::replace(&mut has_heading, true) {
            _ = writeln!(configuration, "# From {}", text.name.replace(['\n', '\r'], " "));
        }
        _ = writeln!(configuration, "{}", reader.source.since(start));
    }
    Ok(())
}

struct Reader<'a> {
    source: Source<'a>,
    rules: &'a mut Rules,
    base: Option<PathBuf>,
    depth: usize,
    /// Where the current option starts, and its full name.
    start: usize,
    name: &'static str,
    /// Where that name ends. After an `-if`, both are those of its keep option.
    name_end: usize,
}

impl<'a> Reader<'a> {
    fn is_embedded(&self) -> bool {
        self.base.is_none()
    }

    fn form(&mut self) -> Result<Form> {
        let (start, source) = (self.source.offset(), &mut self.source);
        let word = if source.eat('@') { Some("include") } else { source.take(|word| word.strip_prefix('-')) };
        let Some(word) = word else { return source.expected("an option such as `-keep`") };
        let longer = || table::find(|name| !word.is_empty() && name.starts_with(word));
        let found = table::find(|name| name == word)
            .or_else(|| longer().filter(|_| self.rules.dialect == Dialect::ProGuard));
        let Some((name, form)) = found else {
            let hint = longer().map(|(name, _)| format!(": write `-{name}` in full")).unwrap_or_default();
            return source.error_at(start, format_args!("`-{word}` is not an option{hint}"));
        };
        (self.name, self.name_end) = (name, start + source.since(start).len());
        Ok(form)
    }

    fn warn(&mut self, message: impl Display) {
        let warning = self.source.place(self.start).diagnostic(format_args!("`-{}` {message}", self.name));
        self.rules.warnings.push(warning);
    }

    fn refuse<T>(&self, message: impl Display) -> Result<T> {
        self.source.error_at(self.start, format_args!("`-{}` {message}", self.name))
    }

    /// Reads what follows the option's name. Returns whether the option is part of the configuration.
    fn option(&mut self, form: Form) -> Result<bool> {
        match form {
            Form::Include | Form::BaseDirectory | Form::Inputs | Form::Outputs | Form::Libraries
                if self.is_embedded() =>
            {
                return self.refuse("is not allowed here: the rules in a library cannot name files");
            }
            // Libraries do ship these by mistake, and their users cannot take them out.
            Form::File(_) | Form::Report(_) if self.is_embedded() => {
                self.skip(Arguments::Optional)?;
                self.warn("is ignored: the rules in a library cannot name files or ask for reports");
            }
            Form::Question(_) if self.is_embedded() => self.skip(Arguments::Classes)?,
            Form::Include => self.include()?,
            Form::BaseDirectory => self.base = Some(self.path("")?),
            Form::Refused(advice) => return self.refuse(format_args!("is not supported: {advice}")),
            _ => return self.setting(form).map(|()| true),
        }
        Ok(false)
    }

    fn setting(&mut self, form: Form) -> Result<()> {
        match form {
            Form::Keep(scope, modifiers) => self.keep(None, Wildcards::default(), scope, modifiers)?,
            Form::If => self.conditional_keep()?,
            Form::Inputs | Form::Outputs | Form::Libraries => self.class_path(form)?,
            Form::Flag(field) => *field(&mut self.rules.options) = true,
            Form::Phase(field) => {
                *field(&mut self.rules.options) = true;
                if self.is_embedded() {
                    self.warn("in this library's rules applies to the whole program");
                }
            }
            Form::Filter(syntax, field) => field(&mut self.rules.options).read(&mut self.source, syntax)?,
            Form::File(field) => *field(&mut self.rules.options) = Some(self.path("")?),
            Form::Report(field) if self.source.at_option() => {
                *field(&mut self.rules.options) = Some(Destination::StandardOutput);
            }
            Form::Report(field) => *field(&mut self.rules.options) = Some(Destination::File(self.path("")?)),
            Form::Classes(field) | Form::Question(field) | Form::Assumption(field) => {
                let classes = self.parser(matches!(form, Form::Assumption(_))).specification()?;
                field(&mut self.rules.options).push(classes);
            }
            Form::Optimizations => {
                // Several make one list, so that each can turn more off.
                let list = name_list(
                    &mut self.source,
                    Syntax::Plain,
                    "the name of an optimization",
                    &mut Wildcards::default(),
                )?;
                match &mut self.rules.options.optimizations {
                    Some(filter) => filter.0[0].0.extend(list.0),
                    none => *none = Some(Filter(vec![list])),
                }
            }
            Form::Repackage | Form::Flatten | Form::DontRepackage => self.packaging(form)?,
            Form::SourceFile => self.rules.options.source_file = Some(self.optional_text()?.into()),
            Form::Target => self.target()?,
            Form::NullChecks => self.null_checks()?,
            Form::LogLevel => self.log_level()?,
            Form::Ignored(arguments) => self.skip(arguments)?,
            Form::Lacking(arguments, loss) => {
                self.skip(arguments)?;
                if !self.is_embedded() {
                    self.warn(format_args!("is ignored: {loss}"));
                }
            }
            Form::Include | Form::BaseDirectory | Form::Refused(_) => unreachable!("it sets nothing"),
        }
        Ok(())
    }

    fn parser(&mut self, takes_values: bool) -> Parser<'a, '_> {
        let (place, is_embedded) = (self.source.place(self.start), self.is_embedded());
        Parser { source: &mut self.source, wildcards: Wildcards::default(), place, is_embedded, takes_values }
    }

    fn conditional_keep(&mut self) -> Result<()> {
        let mut parser = self.parser(false);
        let (condition, wildcards) = (parser.specification()?, parser.wildcards);
        let before = self.source.clone();
        match self.form() {
            Ok(Form::Keep(scope, modifiers)) => self.keep(Some(condition), wildcards, scope, modifiers),
            _ => before.expected("a `-keep` option after the condition"),
        }
    }

    fn keep(
        &mut self,
        mut condition: Option<Specification>,
        wildcards: Wildcards,
        scope: Scope,
        mut modifiers: Modifiers,
    ) -> Result<()> {
        while self.source.eat(',') {
            let modifier = self.source.choose(table::MODIFIERS);
            modifiers |=
                modifier.map_or_else(|| self.source.expected("a modifier such as `allowobfuscation`"), Ok)?;
        }
        let classes = Parser { wildcards, ..self.parser(false) }.specification()?;
        if let Some(condition) = &mut condition {
            condition.unbound = classes.unbound.clone();
        }
        self.rules.keeps.push(Keep { scope, modifiers, condition, classes });
        Ok(())
    }

    fn optional_text(&mut self) -> Result<&'a str> {
        if self.source.at_option() { Ok("") } else { self.source.text("an argument", "") }
    }

    fn skip(&mut self, arguments: Arguments) -> Result<()> {
        match arguments {
            Arguments::None => Ok(()),
            Arguments::One => self.source.text("an argument", "").map(drop),
            Arguments::Optional => self.optional_text().map(drop),
            Arguments::Classes => self.parser(true).specification().map(drop),
        }
    }

    /// In whatever order they come, repackaging beats flattening, and both beat leaving classes where they are.
    fn packaging(&mut self, form: Form) -> Result<()> {
        let start = self.source.offset();
        let package = if matches!(form, Form::DontRepackage) { "" } else { self.optional_text()? };
        let name = package.trim_end_matches('.').replace('.', "/");
        if !name.is_empty() && name.split('/').any(|part| part.is_empty() || part.contains([';', '[', '*'])) {
            return self.source.error_at(start, format_args!("`{package}` is not the name of a package"));
        }
        let packaging = &mut self.rules.options.packaging;
        match (form, &*packaging) {
            (Form::Repackage, _) => *packaging = Packaging::Repackage(name),
            (Form::Flatten, Packaging::Repackage(_)) => {}
            (Form::Flatten, _) => *packaging = Packaging::Flatten(name),
            (_, Packaging::Unspecified) => *packaging = Packaging::Stay,
            _ => {}
        }
        Ok(())
    }

    fn target(&mut self) -> Result<()> {
        let release = self.source.take(|word| word.strip_prefix("1.").unwrap_or(word).parse::<u8>().ok());
        let Some(release) = release else {
            return self.source.expected("a Java version such as `1.8` or `11`");
        };
        self.rules.options.target = Some((44 + u16::from(release.max(1)), self.source.place(self.start)));
        Ok(())
    }

    fn null_checks(&mut self) -> Result<()> {
        let choices = [
            ("keep", NullChecks::Keep),
            ("remove_message", NullChecks::RemoveMessage),
            ("remove", NullChecks::Remove),
        ];
        let choice = if self.source.at_option() {
            Some(NullChecks::RemoveMessage)
        } else {
            self.source.choose(&choices)
        };
        if choice.is_none() {
            return self.source.expected("`keep`, `remove_message` or `remove`");
        }
        self.rules.options.kotlin_null_checks = self.rules.options.kotlin_null_checks.max(choice);
        Ok(())
    }

    fn log_level(&mut self) -> Result<()> {
        let level = self.source.take(|word| {
            (1..).zip(LOG_LEVELS).find(|&(level, name)| word == name || word.parse() == Ok(level))
        });
        let Some((level, _)) = level else { return self.source.expected("a level from 1 to 7, or its name") };
        // `@` starts an annotation if a specification follows, and else names a file.
        let before = self.source.clone();
        let within = match self.parser(false).specification() {
            Err(_) if before.at_option() => {
                self.source = before;
                None
            }
            classes => Some(classes?),
        };
        self.rules.options.removed_android_logs.push(RemovedLogs { level, within });
        Ok(())
    }

    fn class_path(&mut self, form: Form) -> Result<()> {
        let mut entries = Vec::new();
        while entries.is_empty() || self.source.eat(PATH_SEPARATOR) {
            entries.push(self.path_entry()?);
        }
        let options = &mut self.rules.options;
        match (form, options.groups.last_mut()) {
            (Form::Libraries, _) => options.library_jars.extend(entries),
            (Form::Outputs, Some(group)) => group.outputs.extend(entries),
            (Form::Outputs, None) => options.groups.push(Group { inputs: Vec::new(), outputs: entries }),
            (_, Some(group)) if group.outputs.is_empty() => group.inputs.extend(entries),
            _ => options.groups.push(Group { inputs: entries, outputs: Vec::new() }),
        }
        Ok(())
    }

    fn path_entry(&mut self) -> Result<PathEntry> {
        let mut entry = PathEntry::new(self.path(&format!("({PATH_SEPARATOR}"))?);
        let (start, source) = (self.source.offset(), &mut self.source);
        if !source.eat('(') {
            return Ok(entry);
        }
        let mut filters = Vec::new();
        while filters.is_empty() || source.eat(';') {
            let is_given = !matches!(source.peek(), Some(';' | ')'));
            let list =
                is_given.then(|| name_list(source, Syntax::File, "a file filter", &mut Wildcards::default()));
            filters.push(list.transpose()?.map(|list| Filter(vec![list])));
        }
        source.expect(')')?;
        entry.files = filters.pop().flatten();
        if filters.len() > PathEntry::ARCHIVES.len() {
            return source.error_at(start, "an entry takes at most eight filters");
        }
        let nested = PathEntry::ARCHIVES.into_iter().zip(filters.into_iter().rev());
        entry.archives = nested.filter_map(|(extension, filter)| Some((extension, filter?))).collect();
        Ok(entry)
    }

    /// A file name, with its properties expanded, from where the rules say that relative names start.
    fn path(&mut self, ends: &str) -> Result<PathBuf> {
        let start = self.source.offset();
        let mut rest = self.source.text("a file name", ends)?;
        let mut expanded = OsString::new();
        while let Some((before, (name, after))) =
            rest.split_once('<').and_then(|(before, tail)| Some((before, tail.split_once('>')?)))
        {
            let Some(value) = self.property(name) else {
                return self.source.error_at(start, format_args!("the property `<{name}>` has no value"));
            };
            expanded.push(before);
            expanded.push(value);
            rest = after;
        }
        expanded.push(rest);
        Ok(self.base.clone().unwrap_or_default().join(expanded))
    }

    fn property(&self, name: &str) -> Option<OsString> {
        match (self.rules.properties.iter().rfind(|(key, _)| key == name), name) {
            (Some((_, value)), _) => Some(value.clone()),
            (_, "user.dir") => std::env::current_dir().ok().map(Into::into),
            (_, "user.home") => std::env::home_dir().map(Into::into),
            (_, "java.home") => std::env::var_os("JAVA_HOME"),
            (_, "java.io.tmpdir") => Some(std::env::temp_dir().into()),
            (_, "file.separator") => Some(std::path::MAIN_SEPARATOR_STR.into()),
            _ => None,
        }
    }

    fn include(&mut self) -> Result<()> {
        let (start, path) = (self.source.offset(), self.path("")?);
        if self.depth == INCLUDE_LIMIT {
            return self.source.error_at(start, "these files include each other without end");
        }
        self.rules.inclusions += 1;
        if self.rules.inclusions > INCLUSION_LIMIT {
            return self
                .source
                .error_at(start, format_args!("files are included more than {INCLUSION_LIMIT} times"));
        }
        let text = Text::load(&path).or_else(|problem| {
            self.source.error_at(start, format_args!("cannot include {}: {problem}", path.display()))
        })?;
        self.rules.included.push(path.clone());
        read(&text, path.parent(), self.depth + 1, self.rules)
    }
}
