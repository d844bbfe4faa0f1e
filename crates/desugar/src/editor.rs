//! Rewrites a body one instruction at a time, where each may become several instructions or blocks.

use cortado_ir::{Binary, Block, Body, Catch, Cfg, Condition, Constant, Edge, Op, Position, Value};
use cortado_model::{Kind, Type};

/// Appends in place of one instruction. Whatever it emits that can throw gets that instruction's handlers.
pub struct Editor<'b> {
    pub body: &'b mut Body,
    /// `None` once the code has left the method.
    block: Option<Block>,
    pub position: Position,
    handlers: Vec<Edge>,
}

impl<'b> Editor<'b> {
    /// Appends to a block that has no terminator yet.
    pub fn at_end(body: &'b mut Body, block: Block) -> Self {
        Self { body, block: Some(block), position: Position::UNKNOWN, handlers: Vec::new() }
    }

    /// Where the next instruction goes.
    pub fn block(&self) -> Block {
        self.block.expect("nothing is emitted after the code has left")
    }

    pub fn int(&mut self, value: i32) -> Value {
        self.body.intern(Constant::Int(value))
    }

    pub fn long(&mut self, value: i64) -> Value {
        self.body.intern(Constant::Long(value))
    }

    pub fn null(&mut self) -> Value {
        self.body.intern(Constant::Null)
    }

    pub fn class(&mut self, ty: Type) -> Value {
        self.emit(Op::ClassConstant(ty), Kind::Reference, &[])
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), self.body[left].kind, &[left, right])
    }

    /// With no checks pending.
    pub fn emit(&mut self, op: Op, kind: Kind, operands: &[Value]) -> Value {
        let value = self.body.create(self.block(), op, kind, operands, self.position);
        self.body[value].checks = cortado_ir::Checks::empty();
        self.keep(value);
        value
    }

    pub fn check_not_null(&mut self, object: Value) {
        let check = self.body.create(self.block(), Op::NullCheck, Kind::Void, &[object], self.position);
        self.keep(check);
    }

    /// Appends an instruction that exists.
    #[inline]
    pub fn keep(&mut self, value: Value) {
        let block = self.block();
        self.body[value].block = block;
        self.body[block].instructions.push(value);
        if !self.handlers.is_empty() && self.body.needs_handlers(value) {
            let next = self.body.add_block();
            self.body.terminate(block, Op::Try(value), &[], self.position);
            self.body.add_edge(block, next, &[], Catch::Nothing);
            self.add_handlers(block);
            self.block = Some(next);
        }
    }

    fn add_handlers(&mut self, block: Block) {
        for handler in &self.handlers {
            let arguments = self.body.extend_list(handler.arguments, &[]);
            self.body[block].edges.push(Edge { arguments, ..*handler });
        }
    }

    /// The rest of the block is dropped.
    pub fn throw(&mut self, exception: Value) {
        let block = self.block();
        self.body.terminate(block, Op::Throw, &[exception], self.position);
        self.add_handlers(block);
        self.block = None;
    }

    pub fn finish_with_return(&mut self, result: &[Value]) {
        self.body.terminate(self.block(), Op::Return, result, self.position);
        self.block = None;
    }

    /// A block that [`Editor::skip_if`] and [`Editor::arrive`] lead to.
    pub fn join(&mut self, result: Option<Kind>) -> (Block, Value) {
        let block = self.body.add_block();
        (block, result.map_or(Value::NONE, |kind| self.body.add_param(block, kind, None)))
    }

    pub fn skip_if(&mut self, condition: Condition, compared: [Value; 2], join: Block, result: &[Value]) {
        let (block, next) = (self.block(), self.body.add_block());
        self.body.terminate(block, Op::If(condition), &compared, self.position);
        self.body.add_edge(block, join, result, Catch::Nothing);
        self.body.add_edge(block, next, &[], Catch::Nothing);
        self.block = Some(next);
    }

    /// As [`Editor::skip_if`], where the share of the runs that skip can be guessed.
    pub fn skip_with_odds(&mut self, condition: Condition, compared: [Value; 2], join: Block, odds: f32) {
        let block = self.block();
        self.skip_if(condition, compared, join, &[]);
        self.body.set_odds(block, odds);
    }

    /// Goes on in `join`.
    pub fn arrive(&mut self, join: Block, result: &[Value]) {
        if let Some(block) = self.block {
            self.body.terminate(block, Op::Goto, &[], self.position);
            self.body.add_edge(block, join, result, Catch::Nothing);
        }
        self.resume(join);
    }

    /// Goes on in `join`, after the code has left.
    pub fn resume(&mut self, join: Block) {
        // Blocks are laid out as they are made, and this one belongs after those that lead to it.
        let made = self.body.layout.iter().rposition(|&block| block == join).expect("it was just made");
        self.body.layout[made..].rotate_left(1);
        self.block = Some(join);
    }
}

/// Calls `rewrite` with each block and each of its instructions, whose operands are up to date. It must
/// [`Editor::keep`] the instruction, or replace or remove it, or throw. The body ends swept, with only
/// reachable blocks.
pub fn map_instructions(body: &mut Body, cfg: &mut Cfg, mut rewrite: impl FnMut(&mut Editor, Block, Value)) {
    let (blocks, mut spare) = (std::mem::take(&mut body.layout), Vec::new());
    let mut editor = Editor::at_end(body, Block::ENTRY);
    let mut has_lost_edges = false;
    for &block in &blocks {
        editor.body.layout.push(block);
        let (terminator, guarded) = (editor.body[block].terminator, editor.body.guarded(block));
        let instructions = std::mem::replace(&mut editor.body[block].instructions, spare);
        let mut edges = std::mem::take(&mut editor.body[block].edges);
        editor.block = Some(block);
        for &value in &instructions {
            if guarded == Some(value) {
                editor.handlers.extend(&edges[1..]);
            }
            editor.position = editor.body[value].position;
            editor.body.resolve_list(editor.body[value].operands);
            rewrite(&mut editor, block, value);
            if editor.block.is_none() {
                break;
            }
        }
        editor.handlers.clear();
        spare = instructions;
        spare.clear();
        has_lost_edges |= guarded.is_some() || editor.block.is_none();
        let Some(last) = editor.block else { continue };
        if guarded.is_some() {
            editor.body[terminator].op = Op::Goto;
            edges.truncate(1);
        }
        editor.body[terminator].block = last;
        (editor.body[last].terminator, editor.body[last].edges) = (terminator, edges);
    }
    body.sweep();
    if has_lost_edges {
        cfg.compute(body);
        body.remove_unreachable(cfg);
    }
}
