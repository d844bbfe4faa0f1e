//! Enough of liveness to estimate register pressure in a loop, in one pass over the method.

use cortado_ir::{Block, Loop, refill};
use cortado_regalloc::linear_scan::Var;
use cranelift_entity::EntityRef;

use super::Method;
use crate::machine::Selected;

#[derive(Clone, Copy, Default)]
pub struct Variable {
    /// The innermost loop around its definition.
    home: Option<Loop>,
    is_param: bool,
    /// The last instruction to use it. An edge uses its arguments just past the end of its block.
    pub last_use: usize,
    /// The last loop that counted it among its invariants.
    counted_in: Option<Loop>,
}

#[derive(Default)]
pub struct Variables {
    all: Vec<Variable>,
    /// By loop and register class: how many variables it uses and does not define.
    invariants: Vec<[u32; 2]>,
}

impl Variables {
    pub fn compute<I>(&mut self, method: Method, code: &[Selected<I>]) {
        let Method { body, layout, operands, .. } = method;
        refill(&mut self.all, method.function.vars.len(), Variable::default());
        refill(&mut self.invariants, layout.loops.iter().count(), [0; 2]);
        for (block, range) in method.blocks() {
            let home = layout.loops.innermost(block);
            for var in body[block].params.iter().flat_map(|&param| method.vars_of(param)).flatten() {
                self.all[var.index()] = Variable { home, is_param: true, ..self.all[var.index()] };
            }
            for index in range.clone() {
                for operand in &operands[code[index].operands.clone()] {
                    match operand.is_use() {
                        true => self.add_use(method, operand.var, block, index),
                        false => self.all[operand.var.index()].home = home,
                    }
                }
            }
            let arguments = body[block].edges.iter().flat_map(|edge| &body[edge.arguments]);
            for var in arguments.flat_map(|&argument| method.vars_of(argument)).flatten() {
                // A constant is made on the edge, and takes no register before.
                if !method.function.vars[var].is_constant {
                    self.add_use(method, var, block, range.end);
                }
            }
        }
    }

    fn add_use(&mut self, method: Method, var: Var, block: Block, index: usize) {
        let (loops, is_invariant) = (&method.layout.loops, self.is_invariant(method, var, block));
        let variable = &mut self.all[var.index()];
        // What a loop's parameter holds on the way out needs no register on the way round.
        if !variable.is_param || variable.home.is_none_or(|home| loops.contains(home, block)) {
            variable.last_use = index;
        }
        if let Some(around) = loops.innermost(block)
            && is_invariant
            && variable.counted_in.replace(around) != Some(around)
        {
            self.invariants[around.index()][method.function.vars[var].class as usize] += 1;
        }
    }

    #[inline]
    pub fn get(&self, var: Var) -> Variable {
        self.all[var.index()]
    }

    /// Whether it comes from outside the innermost loop around `block`, and so is live all through that.
    #[inline]
    pub fn is_invariant(&self, method: Method, var: Var, block: Block) -> bool {
        let (loops, home) = (&method.layout.loops, self.all[var.index()].home);
        loops.innermost(block).is_some_and(|around| {
            home != Some(around) && home.is_none_or(|home| !loops.contains(around, loops[home].header))
        })
    }

    pub fn invariants(&self, method: Method, block: Block) -> [u32; 2] {
        method.layout.loops.innermost(block).map_or([0; 2], |around| self.invariants[around.index()])
    }
}
