//! The storage of one method's code. A body is reused from method to method, so that building one
//! allocates nothing once a thread has warmed up.

use std::ops::{Index, IndexMut};

use cortado_model::{Access, Kind, MethodRef, Proto, Symbol, Type};
use cranelift_entity::packed_option::ReservedValue;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use hashbrown::HashMap;

use crate::{Checks, Constant, Heat, Op};

macro_rules! index_type {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

index_type! {
    /// An instruction and its result, a block parameter or a constant.
    Value "v";
    Block "b";
    Position "p";
    /// A variable of the source program.
    Local "local";
    SwitchKeys "keys";
}

impl Value {
    /// Stands for "no value" in side tables.
    pub const NONE: Self = Self(u32::MAX);
}

impl Block {
    /// No edge leads here.
    pub const ENTRY: Self = Self(0);
    /// The block of a constant.
    pub const NONE: Self = Self(u32::MAX);
}

impl Position {
    /// In the body's own method, at no known line.
    pub const UNKNOWN: Self = Self(0);
}

/// A run of the body's operand pool, owned by one instruction or edge.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed(2))]
pub struct ValueList {
    start: u32,
    len: u16,
}

impl ValueList {
    #[inline]
    pub fn len(self) -> usize {
        usize::from(self.len)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len().min(len) as u16;
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ValueData {
    pub op: Op,
    pub operands: ValueList,
    pub kind: Kind,
    pub checks: Checks,
    pub block: Block,
    pub position: Position,
}

/// Which exceptions take an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Catch {
    /// None: it is a normal edge.
    Nothing,
    Class(Type),
    All,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub target: Block,
    /// One for each parameter of the target, except a handler's exception.
    pub arguments: ValueList,
    pub catch: Catch,
    /// How often it is taken beside its block's other normal edges, or 0 if that is not known. Only a hint.
    pub weight: u16,
}

impl Edge {
    #[inline]
    pub fn normal(target: Block, arguments: ValueList) -> Self {
        Self { target, arguments, catch: Catch::Nothing, weight: 0 }
    }

    #[inline]
    pub fn is_catch(&self) -> bool {
        !matches!(self.catch, Catch::Nothing)
    }
}

#[derive(Clone, Debug)]
pub struct BlockData {
    pub params: Vec<Value>,
    /// Without the terminator.
    pub instructions: Vec<Value>,
    pub terminator: Value,
    /// In the order that the terminator's [`Op`] describes. Catch edges are tried first to last.
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PositionData {
    pub method: MethodRef,
    pub line: Option<u16>,
    /// The call that `method` was inlined into.
    pub caller: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalData {
    pub name: Symbol,
    pub ty: Type,
    /// The generic type (JVMS 4.7.9.1).
    pub signature: Option<Symbol>,
}

#[derive(Debug)]
pub struct Body {
    pub method: MethodRef,
    pub access: Access,
    /// The blocks that exist, entry first, in the order of the source. Back ends keep close to it.
    pub layout: Vec<Block>,
    pub positions: PrimaryMap<Position, PositionData>,
    pub locals: PrimaryMap<Local, LocalData>,
    /// Whether it was built with a monitor instruction. Instructions that [`Op::can_trap`] then keep
    /// their handlers, since VMs verify locking without our proofs.
    pub has_monitors: bool,
    pub heat: Heat,
    pub(crate) values: Vec<ValueData>,
    pub(crate) operands: Vec<Value>,
    /// Those past `block_count` are spare, and lend their memory to new blocks.
    blocks: Vec<BlockData>,
    block_count: usize,
    switch_tables: PrimaryMap<SwitchKeys, (u32, u32)>,
    switch_keys: Vec<i32>,
    constants: HashMap<Constant, Value>,
    pub(crate) needs_sweep: bool,
}

impl Clone for Body {
    /// With no room to spare, since a whole program's bodies are kept.
    fn clone(&self) -> Self {
        Self {
            layout: self.layout.clone(),
            positions: self.positions.clone(),
            locals: self.locals.clone(),
            values: self.values.clone(),
            operands: self.operands.clone(),
            blocks: self.blocks[..self.block_count].to_vec(),
            switch_tables: self.switch_tables.clone(),
            switch_keys: self.switch_keys.clone(),
            constants: self.constants.iter().map(|(&constant, &value)| (constant, value)).collect(),
            ..*self
        }
    }

    /// Keeps the memory.
    fn clone_from(&mut self, source: &Self) {
        self.reset(source.method, source.access);
        for data in &source.blocks[..source.block_count] {
            let block = self.add_block();
            self[block].params.clone_from(&data.params);
            self[block].instructions.clone_from(&data.instructions);
            self[block].edges.clone_from(&data.edges);
            self[block].terminator = data.terminator;
        }
        (self.has_monitors, self.needs_sweep, self.heat) =
            (source.has_monitors, source.needs_sweep, source.heat);
        self.layout.clone_from(&source.layout);
        self.positions.clone_from(&source.positions);
        self.locals.clone_from(&source.locals);
        self.values.clone_from(&source.values);
        self.operands.clone_from(&source.operands);
        self.switch_tables.clone_from(&source.switch_tables);
        self.switch_keys.clone_from(&source.switch_keys);
        self.constants.extend(&source.constants);
    }
}

impl Default for Body {
    /// Memory to [`Body::reset`] later.
    fn default() -> Self {
        let proto = Proto::parse(b"()V").expect("a valid descriptor");
        Self::new(MethodRef::new(Type::object(), "<init>".into(), proto, false), Access::PUBLIC)
    }
}

impl Body {
    /// A body with no blocks yet.
    pub fn new(method: MethodRef, access: Access) -> Self {
        let mut body = Self {
            method,
            access,
            layout: Vec::new(),
            positions: PrimaryMap::new(),
            locals: PrimaryMap::new(),
            has_monitors: false,
            heat: Heat::Warm,
            values: Vec::new(),
            operands: Vec::new(),
            blocks: Vec::new(),
            block_count: 0,
            switch_tables: PrimaryMap::new(),
            switch_keys: Vec::new(),
            constants: HashMap::new(),
            needs_sweep: false,
        };
        body.reset(method, access);
        body
    }

    /// As [`Body::new`], keeping the memory.
    pub fn reset(&mut self, method: MethodRef, access: Access) {
        (self.method, self.access, self.heat) = (method, access, Heat::Warm);
        (self.has_monitors, self.needs_sweep, self.block_count) = (false, false, 0);
        self.layout.clear();
        self.positions.clear();
        self.positions.push(PositionData { method, line: None, caller: None });
        self.locals.clear();
        self.values.clear();
        self.operands.clear();
        self.switch_tables.clear();
        self.switch_keys.clear();
        self.constants.clear();
        // Clearing costs the capacity, which one huge method must not leave to all that follow.
        self.constants.shrink_to(256);
    }

    /// An upper bound on value indices, for side tables.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// An upper bound on block indices, for side tables.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.block_count
    }

    #[inline]
    pub fn is_static(&self) -> bool {
        self.access.contains(Access::STATIC)
    }

    /// `this`, in an instance method.
    #[inline]
    pub fn receiver(&self) -> Option<Value> {
        self[Block::ENTRY].params.first().copied().filter(|_| !self.is_static())
    }

    /// Adds an empty block at the end of the layout.
    pub fn add_block(&mut self) -> Block {
        match self.blocks.get_mut(self.block_count) {
            Some(spare) => {
                spare.params.clear();
                spare.instructions.clear();
                spare.edges.clear();
                spare.terminator = Value::NONE;
            }
            None => self.blocks.push(BlockData {
                params: Vec::new(),
                instructions: Vec::new(),
                terminator: Value::NONE,
                edges: Vec::new(),
            }),
        }
        let block = Block::new(self.block_count);
        self.block_count += 1;
        self.layout.push(block);
        block
    }

    pub fn add_param(&mut self, block: Block, kind: Kind, ty: Option<Type>) -> Value {
        let param = self.create(block, Op::Param(ty), kind, &[], Position::UNKNOWN);
        self[block].params.push(param);
        param
    }

    /// Makes an instruction with all its checks pending. The caller puts it in the block's list.
    #[inline]
    pub fn create(&mut self, block: Block, op: Op, kind: Kind, operands: &[Value], at: Position) -> Value {
        self.has_monitors |= matches!(op, Op::MonitorEnter | Op::MonitorExit);
        let operands = self.add_list(operands);
        self.values.push(ValueData { op, operands, kind, checks: op.checks(kind), block, position: at });
        Value::new(self.values.len() - 1)
    }

    #[inline]
    pub fn append(&mut self, block: Block, op: Op, kind: Kind, operands: &[Value], at: Position) -> Value {
        let value = self.create(block, op, kind, operands, at);
        self[block].instructions.push(value);
        value
    }

    /// Gives the block a terminator, in place of any that it had, and no edges.
    #[inline]
    pub fn terminate(&mut self, block: Block, op: Op, operands: &[Value], at: Position) -> Value {
        let terminator = self.create(block, op, Kind::Void, operands, at);
        self[block].terminator = terminator;
        self[block].edges.clear();
        terminator
    }

    #[inline]
    pub fn add_edge(&mut self, from: Block, target: Block, arguments: &[Value], catch: Catch) {
        let arguments = self.add_list(arguments);
        self[from].edges.push(Edge { target, arguments, catch, weight: 0 });
    }

    #[inline]
    pub fn add_list(&mut self, values: &[Value]) -> ValueList {
        let len = u16::try_from(values.len()).expect("a method has fewer than 65,536 live values");
        let start = self.operands.len() as u32;
        // Most lists have one or two values, for which a loop beats `memcpy`.
        values.iter().for_each(|&value| self.operands.push(value));
        ValueList { start, len }
    }

    /// A copy of `list` that can be changed on its own, with `extra` appended.
    pub fn extend_list(&mut self, list: ValueList, extra: &[Value]) -> ValueList {
        let start = self.operands.len() as u32;
        self.operands.extend_from_within(list.range());
        ValueList { start, len: list.len + self.add_list(extra).len }
    }

    /// The one value of this constant.
    #[inline]
    pub fn intern(&mut self, constant: Constant) -> Value {
        *self.constants.entry(constant).or_insert_with(|| {
            self.values.push(ValueData {
                op: Op::Const(constant),
                operands: ValueList::default(),
                kind: constant.kind(),
                checks: Checks::empty(),
                block: Block::reserved_value(),
                position: Position::UNKNOWN,
            });
            Value::new(self.values.len() - 1)
        })
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<Constant> {
        match self[value].op {
            Op::Const(constant) => Some(constant),
            _ => None,
        }
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        &self[self[value].operands]
    }

    /// In the order of the layout, without terminators.
    #[inline]
    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.layout.iter().flat_map(|&block| self[block].instructions.iter().copied())
    }

    /// The operation of the block's terminator.
    #[inline]
    pub fn exit(&self, block: Block) -> Op {
        self[self[block].terminator].op
    }

    /// The instruction that the block's [`Op::Try`] names, if it ends in one.
    #[inline]
    pub fn guarded(&self, block: Block) -> Option<Value> {
        match self.exit(block) {
            Op::Try(value) => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub fn ends_in_goto(&self, block: Block) -> bool {
        matches!(self.exit(block), Op::Goto)
    }

    /// What `value` is a copy of, through any number of [`Op::Copy`].
    #[inline]
    pub fn original(&self, mut value: Value) -> Value {
        while matches!(self[value].op, Op::Copy) {
            value = self.operands(value)[0];
        }
        value
    }

    /// The parameters that `edge` passes arguments to.
    #[inline]
    pub fn edge_params(&self, edge: &Edge) -> &[Value] {
        &self[edge.target].params[usize::from(edge.is_catch())..]
    }

    /// Keys must be strictly increasing.
    pub fn add_switch_keys(&mut self, keys: impl IntoIterator<Item = i32>) -> SwitchKeys {
        let start = self.switch_keys.len() as u32;
        self.switch_keys.extend(keys);
        self.switch_tables.push((start, self.switch_keys.len() as u32))
    }

    /// Indexing for the printer and the checker, which may meet a list of another body.
    pub(crate) fn get_list(&self, list: ValueList) -> Option<&[Value]> {
        self.operands.get(list.range())
    }

    pub(crate) fn get_switch_keys(&self, keys: SwitchKeys) -> Option<&[i32]> {
        self.switch_tables.is_valid(keys).then(|| &self[keys])
    }

    /// The position of a line of the body's own method.
    #[inline]
    pub fn add_line(&mut self, line: u16) -> Position {
        self.positions.push(PositionData { method: self.method, line: Some(line), caller: None })
    }
}

macro_rules! index_body {
    ($($key:ty => $output:ty, |$body:ident, $index:ident| $place:expr;)*) => {$(
        impl Index<$key> for Body {
            type Output = $output;

            #[inline]
            fn index(&self, $index: $key) -> &$output {
                let $body = self;
                &$place
            }
        }

        impl IndexMut<$key> for Body {
            #[inline]
            fn index_mut(&mut self, $index: $key) -> &mut $output {
                let $body = self;
                &mut $place
            }
        }
    )*};
}

index_body! {
    Value => ValueData, |body, value| body.values[value.index()];
    Block => BlockData, |body, block| body.blocks[block.index()];
    ValueList => [Value], |body, list| body.operands[list.range()];
}

impl Index<SwitchKeys> for Body {
    type Output = [i32];

    #[inline]
    fn index(&self, keys: SwitchKeys) -> &[i32] {
        let (start, end) = self.switch_tables[keys];
        &self.switch_keys[start as usize..end as usize]
    }
}
