//! Turns a body that a JVM verifies into one that has a DEX instruction for each operation, that ART's verifier
//! accepts, and that avoids the defects of the devices from the lowest level on.
//!
//! The result is swept and has only reachable blocks. It has no `Test`, `Select`, `Initialize`, `Forget` or array
//! allocation of several dimensions, and a `NullCheck` only as [`Form::Payload`]. An instruction with handlers
//! has an opcode that can throw, and a `Materialize` is of a string unless it is [`Form::Kept`].

mod calls;
mod defects;
mod fills;
mod fixes;
mod forms;
mod guards;
mod monitors;
mod statics;
mod survey;
mod typing;

use cortado_classfile::Definition;
use cortado_dexfile::Api;
use cortado_ir::{Body, Cfg, check};
use cortado_model::{Access, Classes, Proto, Result, Symbol, Type};

use calls::Caller;
use fills::Fills;
pub use forms::{Form, Forms};
use survey::Survey;

/// The flags of the method that a class itself declares with a name and prototype. `None` if it declares none,
/// or is missing.
pub type DeclaredMethod<'a> = dyn Fn(Type, Symbol, Proto) -> Option<Access> + 'a;

/// What the code is made legal for.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub api: Api,
    pub is_debug: bool,
    /// Whether to run the IR's checker on the result.
    pub check: bool,
    pub classes: &'a dyn Classes,
    /// Asked only about the superclasses of a class that calls their methods, and only below level 22.
    pub declared_method: &'a DeclaredMethod<'a>,
}

/// One thread's scratch memory, and what it knows of the current class.
#[derive(Default)]
pub struct Legalizer {
    pub forms: Forms,
    caller: Caller,
    survey: Survey,
    fills: Fills,
    cfg: Cfg,
}

impl Legalizer {
    /// Comes first for each class. It may add methods, and give fields the constants that its initializer stored.
    pub fn start_class(&mut self, class: &mut Definition, setting: &Setting) {
        self.caller.start_class(class);
        if !setting.is_debug {
            statics::hoist_constants(class, setting.classes);
        }
    }

    /// For a body of the current class. Fills [`Legalizer::forms`].
    pub fn run(&mut self, body: &mut Body, setting: &Setting) -> Result<()> {
        self.forms.clear();
        // Code that is cut off no longer widens the types at merges, so they are looked at again.
        while self.survey.run(body, &self.caller, setting, &mut self.forms, &mut self.cfg) {
            if !fixes::apply(body, &mut self.survey.fixes, setting, &mut self.forms, &mut self.cfg) {
                break;
            }
        }
        defects::avoid(body, setting.api, self.survey.recursive_calls, &mut self.forms, &mut self.cfg);
        if body.has_monitors || body.access.contains(Access::SYNCHRONIZED) {
            monitors::legalize(body, &mut self.cfg);
        }
        if setting.check {
            check_moved(body);
        }
        if self.survey.has_allocated_arrays {
            self.fills.run(body, setting, &mut self.forms, &mut self.cfg);
        }
        Ok(())
    }
}

/// Positions go on naming the method that the code came from.
fn check_moved(body: &Body) {
    let mut moved = body.clone();
    moved.positions.values_mut().filter(|at| at.caller.is_none()).for_each(|at| at.method = body.method);
    check(&moved).unwrap_or_else(|violations| panic!("after legalizing {}: {violations}", body.method));
}
