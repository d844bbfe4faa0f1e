//! Copies sets of blocks, and puts the body back into SSA form afterwards.
//!
//! A region is a set of blocks, all of which its first dominates and leads to within it. It may hold loops, handlers and `try` edges.
//! Between [`Regions::start`] and [`Regions::finish`] any number of disjoint regions can be copied, each any number
//! of times, for the price of one walk of the body. A new copy is unreachable and shares the original's ways out.
//! The caller may then lead any edge to the first block of the original or of a copy, and take edges away.

use cortado_ir::{Block, Body, Cfg, Edge, Op, StaticType, Value, ValueList, refill};
use cortado_model::Kind;
use cranelift_entity::EntityRef;

use crate::context::Graph;
use crate::variables::Variables;

/// One copy of a region. Its blocks and values are numbered in a row, in the order of their originals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Replica {
    /// The first block of the original.
    region: Block,
    pub entry: Block,
    first_value: u32,
}

#[derive(Clone, Copy)]
struct Member {
    region: Block,
    /// `None` in the original.
    replica: Option<Replica>,
    ordinal: u32,
}

#[derive(Default)]
pub(crate) struct Regions {
    /// Indexed by block.
    members: Vec<Option<Member>>,
    /// For each value of an original: its region, and its place among the region's values.
    ordinals: Vec<(Block, u32)>,
    /// The uses of an original's values outside their blocks: the value, the block, and the place in a list.
    escapes: Vec<(Value, Block, ValueList, usize)>,
    variables: Variables,
}

impl Regions {
    pub fn start(&mut self, body: &Body) {
        refill(&mut self.members, body.block_count(), None);
        refill(&mut self.ordinals, body.value_count(), (Block::NONE, 0));
    }

    /// `blocks` must be swept, and must not change between two copies of them.
    pub fn copy(&mut self, body: &mut Body, blocks: &[Block]) -> Replica {
        let region = blocks[0];
        let replica =
            Replica { region, entry: Block::new(body.block_count()), first_value: body.value_count() as u32 };
        self.members.resize(body.block_count() + blocks.len(), None);
        self.ordinals.resize(body.value_count(), (Block::NONE, 0));
        let mut count = 0;
        for (&block, ordinal) in blocks.iter().zip(0..) {
            self.members[block.index()] = Some(Member { region, replica: None, ordinal });
            self.members[body.add_block().index()] = Some(Member { region, replica: Some(replica), ordinal });
            let data = &body[block];
            for value in data.params.iter().chain(&data.instructions).chain([&data.terminator]) {
                self.ordinals[value.index()] = (region, count);
                count += 1;
            }
        }
        for &block in blocks {
            let (data, copy) = (body[block].clone(), self.block(replica, block));
            body[copy].params = data.params.iter().map(|&it| self.copy_value(body, replica, it)).collect();
            body[copy].instructions =
                data.instructions.iter().map(|&it| self.copy_value(body, replica, it)).collect();
            body[copy].terminator = self.copy_value(body, replica, data.terminator);
            for edge in data.edges {
                let arguments = self.copy_list(body, replica, edge.arguments);
                body[copy].edges.push(Edge { target: self.block(replica, edge.target), arguments, ..edge });
            }
        }
        replica
    }

    /// The copy of a block of the region. Any other block is its own copy.
    pub fn block(&self, replica: Replica, block: Block) -> Block {
        match self.member(block) {
            Some(Member { region, replica: None, ordinal }) if region == replica.region => {
                Block::new(replica.entry.index() + ordinal as usize)
            }
            _ => block,
        }
    }

    /// The copy of a value of the region. Any other value is its own copy.
    pub fn value(&self, replica: Replica, value: Value) -> Value {
        match self.ordinals.get(value.index()) {
            Some(&(region, ordinal)) if region == replica.region => {
                Value::from_u32(replica.first_value + ordinal)
            }
            _ => value,
        }
    }

    fn member(&self, block: Block) -> Option<Member> {
        self.members.get(block.index()).copied().flatten()
    }

    fn region_of(&self, block: Block) -> Block {
        self.member(block).map_or(Block::NONE, |member| member.region)
    }

    fn copy_list(&self, body: &mut Body, replica: Replica, list: ValueList) -> ValueList {
        let copy = body.extend_list(list, &[]);
        body[copy].iter_mut().for_each(|value| *value = self.value(replica, *value));
        copy
    }

    fn copy_value(&self, body: &mut Body, replica: Replica, value: Value) -> Value {
        let data = body[value];
        let op = if let Op::Try(guarded) = data.op { Op::Try(self.value(replica, guarded)) } else { data.op };
        let copy = body.create(self.block(replica, data.block), op, data.kind, &[], data.position);
        (body[copy].operands, body[copy].checks) =
            (self.copy_list(body, replica, data.operands), data.checks);
        copy
    }

    /// Makes each use of an original's value mean the value of whichever copy ran last, lays
    /// the copies out before their originals, and settles the graph. Nothing may be replaced or removed before.
    pub fn finish(&mut self, body: &mut Body, graph: &mut Graph) {
        self.lay_out(body);
        graph.settle_blocks(body);
        self.find_escapes(body);
        self.join_escapes(body, &graph.cfg);
        graph.settle(body);
    }

    fn lay_out(&self, body: &mut Body) {
        let mut places: Vec<_> = (0..body.block_count()).map(|_| 0).collect();
        body.layout.iter().enumerate().for_each(|(place, block)| places[block.index()] = place);
        let mut keyed = Vec::with_capacity(body.layout.len());
        for place in 0..body.layout.len() {
            let block = body.layout[place];
            let copied = self.member(block).and_then(|member| member.replica);
            let key = copied.map_or((place, true), |replica| (places[replica.region.index()], false));
            keyed.push((key, block));
            // The normal edge of a `try` must stay its target's only way in.
            let region = self.region_of(block);
            if region != Block::NONE
                && body.guarded(block).is_some()
                && self.region_of(body[block].edges[0].target) != region
            {
                keyed.push((key, body.split_edge(block, 0)));
            }
        }
        keyed.sort_by_key(|&(key, _)| key);
        body.layout.clear();
        body.layout.extend(keyed.iter().map(|&(_, block)| block));
    }

    fn find_escapes(&mut self, body: &Body) {
        self.escapes.clear();
        for &block in &body.layout {
            let data = &body[block];
            let operands =
                data.instructions.iter().chain([&data.terminator]).map(|&user| body[user].operands);
            for list in operands.chain(data.edges.iter().map(|edge| edge.arguments)) {
                for (index, &used) in body[list].iter().enumerate() {
                    let is_copied =
                        self.ordinals.get(used.index()).is_some_and(|&(region, _)| region != Block::NONE);
                    if is_copied && body[used].block != block {
                        self.escapes.push((used, block, list, index));
                    }
                }
            }
        }
        self.escapes.sort_by_key(|&(value, ..)| value);
    }

    fn join_escapes(&mut self, body: &mut Body, cfg: &Cfg) {
        let mut variables = std::mem::take(&mut self.variables);
        variables.start(body);
        for uses in self.escapes.chunk_by(|a, b| a.0 == b.0) {
            let (value, kind) = (uses[0].0, body[uses[0].0].kind);
            let home = self.member(body[value].block).expect("it was copied");
            let at_end = |block: Block| {
                let member =
                    self.member(block).filter(|it| (it.region, it.ordinal) == (home.region, home.ordinal))?;
                Some(member.replica.map_or(value, |replica| self.value(replica, value)))
            };
            let ty = match (kind == Kind::Reference).then(|| body.static_type(value)) {
                Some(StaticType::Of(ty)) => Some(ty),
                _ => None,
            };
            variables.join(body, cfg, (kind, ty), uses.iter().map(|&(_, block, ..)| block), at_end);
            for &(_, block, list, index) in uses {
                body[list][index] = variables.at_start(block);
            }
        }
        variables.finish(body);
        self.variables = variables;
    }
}
