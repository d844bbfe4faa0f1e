//! Takes a class to SSA and back with no pass between. Every output passes the JVM's verifier before a
//! test sees it.

use std::collections::HashMap;
use std::fs;
use std::sync::LazyLock;

use cortado_classfile::{ClassFile, ClassRewriter, Code, Reader, Unfit, Writer};
use cortado_ir::Body;
use cortado_model::{ClassInfo, Classes, Origin, Type};
use tempfile::TempDir;

use crate::inputs::{COMPILED, run};
use crate::listing::{Listing, Method};

/// The compiled classes, and nothing of the platform.
pub struct Known(HashMap<Type, ClassInfo>);

impl Known {
    pub fn without(missing: &[&str]) -> Self {
        let present = COMPILED.iter().filter(|(name, _)| !missing.contains(&name.as_str()));
        let infos = present.map(|(_, bytes)| ClassFile::parse(bytes).unwrap().info(Origin::Program).unwrap());
        Self(infos.map(|info| (info.ty, info)).collect())
    }
}

impl Classes for Known {
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.0.get(&ty)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Rewrite<'r> {
    pub is_debug: bool,
    /// Classes that the compiler cannot see, though the JVM can.
    pub missing: &'r [&'r str],
    /// Runs on each body between reading and writing.
    pub edit: Option<&'r dyn Fn(&mut Body)>,
}

pub struct Rewritten {
    pub listing: Listing,
    /// The methods that kept their input, and why.
    pub unfit: Vec<(String, Unfit)>,
}

fn name_of(code: &Code) -> String {
    code.method.name.to_string()
}

impl Rewrite<'_> {
    pub fn bytes(self, input: &[u8]) -> (Vec<u8>, Vec<(String, Unfit)>) {
        let (class, known) = (ClassFile::parse(input).unwrap(), Known::without(self.missing));
        let (mut rewriter, codes) = ClassRewriter::new(&class, &known).unwrap();
        let (mut reader, mut writer, mut body) = (Reader::default(), Writer::default(), Body::default());
        let mut unfit = Vec::new();
        for code in &codes {
            assert!(rewriter.read(code, self.is_debug, &mut reader, &mut body).unwrap());
            self.edit.into_iter().for_each(|edit| edit(&mut body));
            match rewriter.write(code, &mut body, &reader, &mut writer) {
                Ok(_) => writer.check_allocation().unwrap(),
                Err(reason) => {
                    rewriter.keep(code, self.is_debug).unwrap();
                    unfit.push((name_of(code), reason));
                }
            }
        }
        (rewriter.finish(), unfit)
    }

    pub fn apply(self, input: &[u8]) -> Rewritten {
        let (output, unfit) = self.bytes(input);
        Rewritten { listing: verified_listing(&output), unfit }
    }

    /// As [`Rewrite::apply`], for a class in which every method must be written.
    pub fn listing(self, input: &[u8]) -> Listing {
        let Rewritten { listing, unfit } = self.apply(input);
        assert_eq!(unfit, []);
        listing
    }
}

/// Returns a folder that holds the class, and the name of its file.
pub fn verify(class: &[u8]) -> (TempDir, String) {
    let (folder, name) = (tempfile::tempdir().unwrap(), ClassFile::parse(class).unwrap().ty);
    let name = std::str::from_utf8(name.name()).unwrap();
    for (name, bytes) in COMPILED.iter().map(|(name, bytes)| (&name[..], &bytes[..])).chain([(name, class)]) {
        fs::write(folder.path().join(format!("{name}.class")), bytes).unwrap();
    }
    run("java", &["-Xverify:all", "-cp", ".", "Verify", name], folder.path());
    (folder, format!("{name}.class"))
}

pub fn verified_listing(class: &[u8]) -> Listing {
    let (folder, file) = verify(class);
    Listing(run("javap", &["-v", "-p", &file], folder.path()))
}

pub fn rewritten(input: &[u8]) -> Listing {
    Rewrite::default().listing(input)
}

/// The names of the methods that must keep their instructions.
pub fn relied_on(input: &[u8]) -> Vec<String> {
    let (class, known) = (ClassFile::parse(input).unwrap(), Known::without(&[]));
    let (rewriter, codes) = ClassRewriter::new(&class, &known).unwrap();
    codes.iter().filter(|code| rewriter.is_relied_on(code)).map(name_of).collect()
}

pub static ORIGINAL: LazyLock<Listing> = LazyLock::new(|| verified_listing(&COMPILED["Fixture"]));
pub static RELEASE: LazyLock<Listing> = LazyLock::new(|| rewritten(&COMPILED["Fixture"]));
pub static DEBUG: LazyLock<Listing> =
    LazyLock::new(|| Rewrite { is_debug: true, ..Rewrite::default() }.listing(&COMPILED["Fixture"]));

/// A method of `Fixture`, as a release build writes it.
pub fn method(name: &str) -> Method {
    RELEASE.method(name)
}
