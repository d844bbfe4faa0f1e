//! Puts a variable that has several definitions into SSA form. Every merge where it is live gets a parameter, and
//! settling the graph removes those that turn out to have one source.

use cortado_ir::{Block, Body, Cfg, Incoming, Value, refill};
use cortado_model::{Kind, Type};
use cranelift_entity::EntityRef;

#[derive(Default)]
pub(crate) struct Variables {
    /// What the latest variable is at the start of each block in `live`. `NONE` for the other blocks.
    names: Vec<Value>,
    live: Vec<Block>,
    /// Growing a list moves it, so arguments wait until the caller has no more use for the old lists.
    arguments: Vec<(Incoming, Value)>,
}

impl Variables {
    pub fn start(&mut self, body: &Body) {
        refill(&mut self.names, body.block_count(), Value::NONE);
        self.live.clear();
    }

    /// Names a variable at the start of each block of `uses`. `at_end` gives the last definition in a block, and
    /// every path to a use must have one.
    pub fn join(
        &mut self,
        body: &mut Body,
        cfg: &Cfg,
        (kind, ty): (Kind, Option<Type>),
        uses: impl Iterator<Item = Block>,
        at_end: impl Fn(Block) -> Option<Value>,
    ) {
        self.live.drain(..).for_each(|block| self.names[block.index()] = Value::NONE);
        // Until it has its name, any value marks a block as live.
        let mark = body[Block::ENTRY].terminator;
        let mut pending: Vec<Block> = uses.collect();
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut self.names[block.index()], mark) == Value::NONE {
                self.live.push(block);
                let sources = cfg.incoming(block).iter().map(|edge| edge.from);
                pending.extend(sources.filter(|&from| at_end(from).is_none()));
            }
        }
        self.live.sort_unstable_by_key(|&block| cfg.rank(block));
        for &block in &self.live {
            self.names[block.index()] = match cfg.incoming(block) {
                [only] => at_end(only.from).unwrap_or(self.names[only.from.index()]),
                _ => body.add_param(block, kind, ty),
            };
        }
        for incoming in self.live.iter().map(|&block| cfg.incoming(block)).filter(|edges| edges.len() > 1) {
            let passed = |from: Block| at_end(from).unwrap_or(self.names[from.index()]);
            self.arguments.extend(incoming.iter().map(|&edge| (edge, passed(edge.from))));
        }
    }

    /// For a block of the latest `uses`.
    pub fn at_start(&self, block: Block) -> Value {
        self.names[block.index()]
    }

    /// Passes the arguments of all the new parameters.
    pub fn finish(&mut self, body: &mut Body) {
        self.arguments.sort_by_key(|(edge, _)| (edge.from, edge.edge));
        for passed in self.arguments.chunk_by(|a, b| a.0 == b.0) {
            let (edge, values) = (passed[0].0, passed.iter().map(|&(_, value)| value).collect::<Vec<_>>());
            let list = body.extend_list(edge.of(body).arguments, &values);
            body[edge.from].edges[edge.edge as usize].arguments = list;
        }
        self.arguments.clear();
    }
}
