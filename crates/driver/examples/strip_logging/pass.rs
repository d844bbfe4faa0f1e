//! A pass that removes the calls which log below the level `CONFIG`.

use cortado_driver::ir::{Body, Op};
use cortado_driver::model::{Answer, Classes, Kind, MethodRef, Type};
use cortado_driver::{Pass, Result};

pub struct StripLogging;

impl Pass for StripLogging {
    fn name(&self) -> &str {
        "strip-logging"
    }

    fn run(&self, body: &mut Body, classes: &dyn Classes) -> Result<()> {
        let is_stripped = |op| matches!(op, Op::Invoke(_, _, callee) if is_tracing(callee, classes));
        let calls: Vec<_> = body.instructions().filter(|&value| is_stripped(body[value].op)).collect();
        // The optimizer then removes whatever only made their arguments.
        calls.into_iter().for_each(|call| body.remove(call));
        Ok(())
    }
}

fn is_tracing(callee: MethodRef, classes: &dyn Classes) -> bool {
    let logger = || Type::named(b"java/util/logging/Logger").expect("a valid name");
    matches!(callee.name.bytes(), b"fine" | b"finer" | b"finest")
        // Only an instruction that nothing uses may be removed.
        && callee.proto.result.kind == Kind::Void
        && classes.is_subtype(callee.owner, logger()) == Answer::Yes
}
