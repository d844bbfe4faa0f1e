//! SSA to Dalvik bytecode.

use cortado_dexfile::Code;
use cortado_ir::Body;
use cortado_model::Result;

use crate::Request;

#[derive(Default)]
pub(crate) struct Generator {}

impl Generator {
    pub fn run(&mut self, _body: &mut Body, _request: &mut Request) -> Result<Code> {
        todo!()
    }
}
