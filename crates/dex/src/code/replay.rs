//! Records every read and write of the emitted code, moves and temporaries included, for the symbolic checker. To
//! that, a value in two registers is two variables, and a move reads one and writes the other.

use cortado_ir::{Body, Value};
use cortado_regalloc::{Access, Function, Var, VarData};
use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use super::select::opcodes;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    Value(Value),
    /// With the width.
    Bits(i64, u16),
}

#[derive(Default)]
struct Node {
    accesses: Vec<Access>,
    /// Each with its pairs of parameter and argument.
    edges: Vec<(Target, Vec<(Var, Var)>)>,
}

#[derive(Clone, Copy)]
enum Target {
    Node(usize),
    Place(usize),
}

#[derive(Default)]
pub(super) struct Replay {
    function: Function,
    vars: HashMap<(Content, u16), Var>,
    /// By variable.
    registers: Vec<u16>,
    nodes: Vec<Node>,
    /// By place: its first node.
    blocks: Vec<usize>,
}

impl Replay {
    fn var(&mut self, body: &Body, value: Value, register: u16) -> Var {
        let width = body[value].kind.width();
        let bits = body.constant(value).and_then(opcodes::bits);
        let content = bits.map_or(Content::Value(value), |bits| Content::Bits(bits, width));
        *self.vars.entry((content, register)).or_insert_with(|| {
            self.registers.push(register);
            self.function.vars.push(VarData { width, ..VarData::default() })
        })
    }

    fn last(&mut self) -> &mut Node {
        self.nodes.last_mut().expect("a block was begun")
    }

    pub fn access(&mut self, body: &Body, access: fn(Var) -> Access, value: Value, register: u16) {
        let var = self.var(body, value, register);
        self.last().accesses.push(access(var));
    }

    /// Blocks come in the order of their places.
    pub fn begin_block(&mut self) {
        self.blocks.push(self.nodes.len());
        self.nodes.push(Node::default());
    }

    /// The present point, from which [`Replay::resume`] can go on along another way.
    pub fn fork(&mut self) -> usize {
        let point = self.nodes.len() - 1;
        self.resume(point);
        point
    }

    pub fn resume(&mut self, point: usize) {
        let next = Target::Node(self.nodes.len());
        self.nodes[point].edges.push((next, Vec::new()));
        self.nodes.push(Node::default());
    }

    /// `passed` has each parameter with its argument and the register that must hold that.
    pub fn jump(&mut self, body: &Body, place: usize, passed: impl Iterator<Item = (Value, Value, u16)>) {
        let pair = |(param, argument, register)| {
            (self.var(body, param, register), self.var(body, argument, register))
        };
        let moves = passed.map(pair).collect();
        self.last().edges.push((Target::Place(place), moves));
    }

    pub fn check(mut self) -> Result<(), Vec<String>> {
        for node in &self.nodes {
            self.function.add_block();
            node.accesses.iter().for_each(|&access| self.function.add_access(access));
            for (target, moves) in &node.edges {
                self.function.add_edge(match *target {
                    Target::Node(node) => node,
                    Target::Place(place) => self.blocks[place],
                });
                moves.iter().for_each(|&(to, from)| self.function.add_move(to, Some(from)));
            }
        }
        cortado_regalloc::check(&self.function, |var| Some(self.registers[var.index()]))
    }
}
