//! `ir`: the text of chosen methods at a chosen stage, or a page with all their stages.

use cortado_classfile::{ClassFile, ClassRewriter};
use cortado_ir::Body;
use cortado_model::{Diagnostic, MethodRef, Result, bail};
use cortado_opt::Program;
use cortado_report::MethodStages;
use rayon::prelude::*;

use crate::job::{OpenClass, optimize_class};
use crate::method::{Compiler, READ};
use crate::report::page_of_classes;
use crate::{Job, Options};

/// `name`, `Class.name` or `package.Class.name`, perhaps with a descriptor. `*` matches any text, and `/`
/// is as good as `.`.
#[derive(Clone, Debug)]
pub struct MethodPattern(String);

impl From<&str> for MethodPattern {
    fn from(pattern: &str) -> Self {
        Self(pattern.trim().replace('/', "."))
    }
}

impl std::fmt::Display for MethodPattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl MethodPattern {
    pub(crate) fn no_match(&self, what: &str) -> Diagnostic {
        Diagnostic::new(format_args!("no {what} matches `{}`", self.0))
    }

    pub fn matches(&self, method: MethodRef) -> bool {
        let name = format!("{}.{}", method.owner, method.name).replace('/', ".");
        let descriptor =
            if self.0.contains('(') { method.proto.to_string().replace('/', ".") } else { String::new() };
        let starts = name.match_indices('.').map(|(dot, _)| dot + 1);
        [0].into_iter()
            .chain(starts)
            .any(|start| matches_wildcards(&self.0, &[&name[start..], &descriptor].concat()))
    }
}

fn matches_wildcards(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.rsplit_once('*') else { return pattern == text };
    let mut parts = head.split('*');
    let middle = parts.next().and_then(|first| text.strip_prefix(first)?.strip_suffix(tail));
    middle.and_then(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum After {
    /// The last run of a pass, or [`After::BUILD`].
    Pass(String),
    /// The fresh body, and again after each pass that changed it.
    EveryPass,
    LastPass,
}

impl After {
    /// The name of the stage before all passes.
    pub const BUILD: &str = READ;
}

impl Job {
    /// The methods that match, in the order of the input.
    pub fn dump(&self, pattern: &MethodPattern, after: &After, options: &Options) -> Result<String> {
        let (world, entries) = (self.world(), self.bundle.entries());
        let classes = (0..entries.len()).into_par_iter().filter(|&entry| entries[entry].is_class());
        let texts: Vec<Result<String>> = classes
            .map(|entry| {
                self.with_class(&world, entry, options, |compiler, class| {
                    dump_class(compiler, class, pattern, after, options)
                })
            })
            .collect();
        let text: String = texts.into_iter().collect::<Result<_>>()?;
        if text.is_empty() {
            return Err(pattern.no_match("method with code"));
        }
        Ok(text)
    }

    /// A page that shows the methods that match at every stage. Nothing is written.
    pub fn dump_html(&self, pattern: &MethodPattern, options: &Options) -> Result<String> {
        let world = self.world();
        page_of_classes(&self.bundle, pattern, "a class file", |entry, methods| {
            let bytes = world.take_bytes(entry)?;
            let stages = ClassFile::parse(&bytes)
                .and_then(|file| class_stages(&file, methods, &world.view(entry, &file)?, options));
            stages.map_err(|error| error.within(self.bundle.place(entry)))
        })
    }
}

fn class_stages(
    file: &ClassFile,
    methods: &[MethodRef],
    view: &dyn Program,
    options: &Options,
) -> Result<Vec<MethodStages>> {
    let rewrite = |reemit| optimize_class(file.bytes(), view, &Options { reemit, ..*options });
    let outputs = [rewrite(true)?, rewrite(false)?];
    let [reemitted, chosen] =
        outputs.each_ref().map(|bytes| ClassFile::parse(bytes.as_deref().unwrap_or(file.bytes())));
    let (reemitted, chosen, mut all) = (reemitted?, chosen?, Vec::new());
    let ((mut rewriter, codes), mut compiler) = (ClassRewriter::new(file, view)?, Compiler::default());
    for code in codes.iter().filter(|code| methods.contains(&code.method)) {
        let mut stages = MethodStages::new(code.method);
        file.disassemble(code.method, "input", view)?.into_iter().for_each(|listing| stages.add(listing));
        let written = compiler.guard(code, |compiler| {
            if !compiler
                .optimize(&mut rewriter, code, view, options, |pass, body| stages.add_body(pass, body))?
            {
                bail!("the method is too large to turn into SSA");
            }
            let Compiler { body, reader, writer, .. } = compiler;
            Ok(rewriter.write(code, body, reader, writer).map(|_| writer.listing(body)))
        })?;
        let [new, real] = [&reemitted, &chosen].map(|file| file.disassemble(code.method, "bytecode", view));
        let (Some(mut new), Some(real)) = (new?, real?) else { unreachable!("every method stays") };
        match written {
            Err(unfit) => new.note += &format!(" This is the input's code, since {unfit}."),
            Ok(schedule) => stages.add(schedule),
        }
        if new.blocks != real.blocks {
            new.note += " Without --reemit, opt keeps the input's code.";
        }
        stages.add(new);
        all.push(stages);
    }
    Ok(all)
}

fn dump_class(
    compiler: &mut Compiler,
    class: OpenClass,
    pattern: &MethodPattern,
    after: &After,
    options: &Options,
) -> Result<String> {
    let OpenClass { mut rewriter, codes, view, .. } = class;
    let order: Vec<&str> = [READ].into_iter().chain(options.pass_names()).collect();
    let mut text = String::new();
    for code in codes.iter().filter(|code| pattern.matches(code.method)) {
        let mut stages: Vec<(&str, String)> = Vec::new();
        compiler.guard(code, |compiler| {
            let observe = |pass, body: &Body| stages.push((pass, body.to_string()));
            match compiler.optimize(&mut rewriter, code, view, options, observe)? {
                true => Ok(()),
                false => bail!("the method is too large to turn into SSA"),
            }
        })?;
        text += &select_stages(stages, after, &order);
    }
    Ok(text)
}

/// `stages` has a method's text after each pass that ran. `order` has all the passes that could have.
pub(crate) fn select_stages(mut stages: Vec<(&str, String)>, after: &After, order: &[&str]) -> String {
    let shown = match after {
        After::EveryPass => {
            stages.dedup_by(|later, earlier| later.1 == earlier.1);
            return stages.iter().map(|(pass, body)| format!("// after {pass}\n{body}\n")).collect();
        }
        After::LastPass => stages.last(),
        // A pass that the body did not need left it as the earlier ones had.
        After::Pass(name) => stages.iter().rfind(|(pass, _)| pass == name).or_else(|| {
            let is_earlier =
                |pass: &str| order.iter().take_while(|other| *other != name).any(|other| *other == pass);
            stages.iter().take_while(|(pass, _)| is_earlier(pass)).last()
        }),
    };
    shown.map_or(String::new(), |(_, body)| format!("{body}\n"))
}

#[cfg(test)]
mod tests {
    use cortado_model::{Proto, Type};

    use super::*;

    #[test]
    fn patterns_match_whole_parts_of_a_name() {
        let method = MethodRef::new(Type::string(), "indexOf".into(), Proto::parse(b"(I)I").unwrap(), false);
        for pattern in
            ["indexOf", "String.indexOf", "java/lang/String.index*", "*", "*.in*x*(I)*", "indexOf(I)I"]
        {
            assert!(MethodPattern::from(pattern).matches(method), "{pattern}");
        }
        for pattern in ["index", "ring.indexOf", "indexOf(J)I", "indexOf*f", ""] {
            assert!(!MethodPattern::from(pattern).matches(method), "{pattern}");
        }
    }
}
