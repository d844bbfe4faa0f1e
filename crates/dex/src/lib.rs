//! The DEX back end: a class in SSA becomes a [`cortado_dexfile::Class`].

mod annotations;
mod class;
mod code;
mod legalize;
mod listing;

use cortado_classfile::LineNumbers;
use cortado_dexfile::{Api, Code};
use cortado_ir::listing::Listing;
use cortado_ir::{Body, Bootstrap};
use cortado_model::{CallSite, Classes, MethodRef, Result};

pub use legalize::{DeclaredMethod, Form, Forms, Legalizer, Setting};

/// How a class is to be compiled, and what surrounds it.
pub struct Request<'r> {
    pub api: Api,
    /// Whether a debugger must find every line and variable. Bodies must have been read for that.
    pub is_debug: bool,
    /// Whether to replay each allocation of registers symbolically.
    pub check: bool,
    pub classes: &'r dyn Classes,
    pub declared_method: &'r DeclaredMethod<'r>,
    /// Asked once for each instruction that needs a line, in the order of the code. A method that gets no
    /// line and has no variables has no debug information.
    pub lines: &'r mut dyn LineNumbers,
    /// How a call site that was not desugared is linked.
    pub bootstraps: &'r dyn Fn(CallSite) -> Result<Bootstrap>,
}

impl<'r> Request<'r> {
    fn setting(&self) -> Setting<'r> {
        let Self { api, is_debug, check, classes, declared_method, .. } = *self;
        Setting { api, is_debug, check, classes, declared_method }
    }
}

/// Memory that one thread reuses for every class that it compiles.
#[derive(Default)]
pub struct Compiler {
    legalizer: Legalizer,
    generator: code::Generator,
    /// The method that it was last given, for the report of a panic.
    pub current_method: Option<MethodRef>,
    /// If this is set, each method adds its stages to it.
    pub listings: Option<Vec<(MethodRef, Listing)>>,
}

impl Compiler {
    /// The body is used up.
    pub fn code(&mut self, body: &mut Body, request: &mut Request) -> Result<Code> {
        self.current_method = Some(body.method);
        self.legalizer.run(body, &request.setting())?;
        let Some(listings) = &mut self.listings else {
            return self.generator.run(body, &self.legalizer.forms, request);
        };
        let legal = Listing::of_body("legalize", body);
        let code = self.generator.run(body, &self.legalizer.forms, request)?;
        let stages = [legal, self.generator.listing(body), listing::disassemble(&code)?];
        listings.extend(stages.map(|listing| (body.method, listing)));
        Ok(code)
    }
}
