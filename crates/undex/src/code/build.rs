//! Makes the body. A constant, and a merge, become one value for each kind that reads them, when that first
//! happens. Edges get their arguments at the end.

use cortado_dexfile::Code;
use cortado_ir::{Block, Body, Catch, Checks, Condition, Constant, Local, Op, Position, Value, refill};
use cortado_model::{Answer, Kind, Result, Type, bail};
use cranelift_entity::EntityRef;

use super::flow::{ENTRY, Flow};
use super::names::{Def, Names, Origin, State, UNDEFINED};
use super::steps::{Action, Listing, Operand, Source, Step};
use super::types::{Kinds, caught, is_assignable};
use super::variables::Variables;
use super::{Context, Reader, at};

/// The memory that [`Builder`] reuses.
#[derive(Default)]
pub(super) struct Blocks {
    /// By node.
    of_node: Vec<Block>,
    /// By block: twice the index of its first step, plus one unless it is a node without steps.
    places: Vec<usize>,
    /// The edges into nodes: the block, its edge's index, and the registers.
    edges: Vec<(Block, usize, State)>,
    /// The merges that have a parameter, in the order in which they got it.
    parameters: Vec<(Def, Value)>,
    /// By value: the register that a parameter merges.
    registers: Vec<u32>,
    /// Pairs of address and position, in order.
    lines: Vec<(u32, Position)>,
    pub operands: Vec<Value>,
}

pub(super) struct Builder<'b, 'c> {
    pub listing: &'b Listing,
    flow: &'b Flow,
    pub variables: &'b Variables,
    /// Those that the present node has started, with their values.
    pub visible: Vec<(Local, Value)>,
    pub names: &'b mut Names,
    pub blocks: &'b mut Blocks,
    pub code: &'b Code,
    pub context: &'b mut Context<'c>,
    pub body: &'b mut Body,
    pub block: Block,
    /// The step being built, or `None` before the method's own code.
    step: Option<usize>,
    pub position: Position,
}

impl<'b, 'c> Builder<'b, 'c> {
    pub fn new(
        reader: &'b mut Reader,
        code: &'b Code,
        context: &'b mut Context<'c>,
        body: &'b mut Body,
    ) -> Self {
        let Reader { listing, flow, names, blocks, variables, .. } = reader;
        let (block, position) = (Block::ENTRY, Position::UNKNOWN);
        Self {
            listing,
            flow,
            variables,
            visible: Vec::new(),
            names,
            blocks,
            code,
            context,
            body,
            block,
            step: None,
            position,
        }
    }

    pub fn build(mut self) -> Result<()> {
        self.start();
        if self.body.method.is_class_initializer() {
            self.store_initial_values()?;
        }
        let (listing, flow) = (self.listing, self.flow);
        for &node in &flow.order {
            self.block = self.blocks.of_node[node];
            for index in flow.nodes[node].steps.clone() {
                let step = &listing.steps[index];
                (self.step, self.position) = (Some(index), self.position_at(step.address));
                if self.context.is_debug {
                    let has_row = self.blocks.lines.binary_search_by_key(&step.address, |row| row.0).is_ok();
                    self.update_variables(step, has_row || index == flow.nodes[node].steps.start);
                }
                self.run(step, node).map_err(|error| at(step, error))?;
            }
            if self.body[self.block].terminator == Value::NONE {
                self.terminate(Op::Goto, &[]);
                self.fall(node);
            }
        }
        self.pass_arguments()?;
        self.body.layout.sort_unstable_by_key(|&block| (self.blocks.places[block.index()], block));
        Ok(())
    }

    fn start(&mut self) {
        let blocks = &mut *self.blocks;
        blocks.places.clear();
        blocks.edges.clear();
        blocks.parameters.clear();
        blocks.lines.clear();
        refill(&mut blocks.of_node, self.flow.nodes.len(), Block::NONE);
        for &node in &self.flow.order {
            let (data, block) = (&self.flow.nodes[node], self.body.add_block());
            blocks.of_node[node] = block;
            blocks.places.push(2 * data.steps.start + usize::from(node != ENTRY && !data.steps.is_empty()));
            if data.is_landing {
                let ty = caught(self.flow, node, self.context.classes).declared;
                self.body.add_param(block, Kind::Reference, Some(ty));
            }
        }
        for &(address, line) in &self.code.debug.lines {
            let position = u16::try_from(line).map_or(Position::UNKNOWN, |line| self.body.add_line(line));
            blocks.lines.push((address, position));
        }
        let method = self.body.method;
        let receiver = (!self.body.is_static()).then_some(method.owner);
        for (index, ty) in receiver.into_iter().chain(method.proto.parameters().iter().copied()).enumerate() {
            let def = self.names.arguments[index];
            self.names[def].values[0] =
                self.body.add_param(Block::ENTRY, ty.kind, (ty.kind == Kind::Reference).then_some(ty));
        }
        self.body.has_monitors = self.listing.has_monitors;
    }

    fn position_at(&self, address: u32) -> Position {
        let lines = &self.blocks.lines;
        lines[..lines.partition_point(|row| row.0 <= address)].last().map_or(Position::UNKNOWN, |row| row.1)
    }

    #[inline]
    fn run(&mut self, step: &Step, node: usize) -> Result<()> {
        let sources = self.listing.sources_of(step);
        let value = match step.action {
            Action::Nop | Action::MovedResult | Action::Narrow(_) | Action::Wide(_) | Action::Invalid(_) => {
                return Ok(());
            }
            Action::Move(kinds) => return self.check_move(&sources[0], kinds),
            Action::If(_) | Action::Goto | Action::Switch | Action::Return | Action::Throw => {
                return self.transfer(step, sources, node);
            }
            Action::Exception => self.body[self.block].params[0],
            Action::Compute(op, result) => self.compute(op, result, sources)?,
            Action::Monitor(op) => {
                let object = self.read_as(&sources[0], Kinds::ANY_OBJECT)?;
                self.emit(op, Kind::Void, &[object])
            }
            Action::Length => self.array_length(&sources[0])?,
            Action::Load(kinds, element) => self.load(sources, kinds, element)?,
            Action::Store(kinds, element) => self.store(sources, kinds, element)?,
            Action::Filled(ty) => self.filled_array(ty, sources)?,
            Action::Fill => return self.fill_array(&sources[0], step.address),
            Action::Construct(constructor) => self.construct(constructor, sources)?,
            Action::Call(call, method) => self.call(call, method, sources)?,
            Action::Custom(site, _) => self.call_custom(site, sources)?,
        };
        if step.def != UNDEFINED {
            self.names[step.def].values[0] = value;
        }
        Ok(())
    }

    fn compute(&mut self, op: Op, result: Type, sources: &[Source]) -> Result<Value> {
        match op {
            Op::Const(Constant::String(text)) => return Ok(self.string(text)),
            Op::ClassConstant(ty) => return Ok(self.class_constant(ty)),
            Op::MethodHandleConstant(handle) => return Ok(self.handle_constant(handle)),
            // A constructor may set its own fields before it calls the superclass's.
            Op::PutField(field)
                if field.owner == self.body.method.owner
                    && matches!(self.names[sources[0].def].origin, Origin::Fresh { is_receiver: true }) =>
            {
                let operands = [self.value(sources[0].def, Kind::Reference), self.read(&sources[1])?];
                return Ok(self.emit(op, Kind::Void, &operands));
            }
            _ => {}
        }
        self.with_operands(sources, |builder, operands| builder.emit(op, result.kind, operands))
    }

    #[inline]
    pub fn with_operands(
        &mut self,
        sources: &[Source],
        build: impl FnOnce(&mut Self, &mut Vec<Value>) -> Value,
    ) -> Result<Value> {
        let mut operands = std::mem::take(&mut self.blocks.operands);
        operands.clear();
        for source in sources {
            operands.push(self.read(source)?);
        }
        let value = build(self, &mut operands);
        self.blocks.operands = operands;
        Ok(value)
    }

    fn transfer(&mut self, step: &Step, sources: &[Source], node: usize) -> Result<()> {
        let targets = self.listing.targets_of(step);
        let op = match step.action {
            Action::If(condition) => Op::If(condition),
            Action::Switch => Op::Switch(self.body.add_switch_keys(targets.iter().map(|case| case.0))),
            Action::Return => Op::Return,
            Action::Throw => Op::Throw,
            _ => Op::Goto,
        };
        match (op, sources) {
            (Op::If(Condition::Eq | Condition::Ne), [left, right]) => {
                let (held, other) = (self.kinds(left)?, self.kinds(right)?);
                let are_numbers = (held & other).contains(Kinds::INT) || !held.intersects(Kinds::ANY_OBJECT);
                let kinds = if are_numbers { Kinds::INT } else { Kinds::ANY_OBJECT };
                let operands = [self.read_as(left, kinds)?, self.read_as(right, kinds)?];
                self.terminate(op, &operands)
            }
            (Op::Return, [receiver]) if self.body.method.is_constructor() => {
                if !self.kinds(receiver)?.contains(Kinds::REFERENCE) {
                    bail!("the constructor returns before it has called another");
                }
                self.terminate(op, &[])
            }
            _ => self.with_operands(sources, |this, operands| this.terminate(op, operands))?,
        };
        if step.action == Action::Switch {
            self.fall(node);
        }
        for &(_, target) in targets {
            self.add_edge(self.flow.node_at(target), Catch::Nothing, step.state);
        }
        match op {
            Op::If(_) => self.fall(node),
            Op::Throw => self.add_catch_edges(step),
            _ => {}
        }
        Ok(())
    }

    fn terminate(&mut self, op: Op, operands: &[Value]) -> Value {
        self.suspend_variables();
        self.body.terminate(self.block, op, operands, self.position)
    }

    fn fall(&mut self, node: usize) {
        let next = self.flow.next(self.listing, node).expect("its last step does not stop");
        self.add_edge(next, Catch::Nothing, self.names.exit_state(node));
    }

    fn add_edge(&mut self, node: usize, catch: Catch, state: State) {
        self.blocks.edges.push((self.block, self.body[self.block].edges.len(), state));
        self.body.add_edge(self.block, self.blocks.of_node[node], &[], catch);
    }

    fn add_catch_edges(&mut self, step: &Step) {
        for &(catch, landing) in &self.flow.catches[self.flow.handlers(step)] {
            self.add_edge(landing, catch, step.state);
        }
    }

    /// A block that belongs to the present step.
    pub fn add_block(&mut self) -> Block {
        self.blocks.places.push(self.step.map_or(0, |index| 2 * index + 1));
        self.body.add_block()
    }

    /// Appends an instruction, which gets the handlers of the present step.
    #[inline]
    pub fn emit(&mut self, op: Op, kind: Kind, operands: &[Value]) -> Value {
        let value = self.body.append(self.block, op, kind, operands, self.position);
        self.guard(value);
        value
    }

    /// As [`Builder::emit`], for an instruction whose checks are known to pass.
    pub fn emit_safe(&mut self, op: Op, kind: Kind, operands: &[Value]) -> Value {
        let value = self.body.append(self.block, op, kind, operands, self.position);
        self.body[value].checks = Checks::empty();
        self.guard(value);
        value
    }

    #[inline]
    fn guard(&mut self, value: Value) {
        let step = self.step.map(|index| &self.listing.steps[index]);
        if let Some(step) =
            step.filter(|step| !self.flow.handlers(step).is_empty() && self.body.needs_handlers(value))
        {
            let next = self.add_block();
            self.body.terminate(self.block, Op::Try(value), &[], self.position);
            self.body.add_edge(self.block, next, &[], Catch::Nothing);
            self.add_catch_edges(step);
            self.block = next;
        }
    }

    /// What the operand may be read as.
    #[inline]
    pub fn kinds(&self, source: &Source) -> Result<Kinds> {
        if !self.names[source.upper].typing.kinds.contains(Kinds::UPPER_HALF) {
            bail!("{} does not start a whole pair on every path", source.operand);
        }
        Ok(self.names[source.def].typing.kinds)
    }

    /// A narrow register of no use may be copied, as long as something was written to it.
    fn check_move(&self, source: &Source, kinds: Kinds) -> Result<()> {
        let is_conflict = self.kinds(source)?.is_empty() && source.def != UNDEFINED;
        if is_conflict && matches!(source.operand, Operand::Narrow(_)) {
            Ok(())
        } else {
            self.common_kind(source, kinds).map(drop)
        }
    }

    #[inline]
    fn common_kind(&self, source: &Source, wanted: Kinds) -> Result<Kind> {
        let held = self.kinds(source)?;
        if !held.intersects(wanted) {
            bail!("{} holds {}, where {} is needed", source.operand, held.describe(), wanted.describe());
        }
        Ok((held & wanted).first())
    }

    /// The operand as one of the `wanted` kinds, whatever its class.
    #[inline]
    pub fn read_as(&mut self, source: &Source, wanted: Kinds) -> Result<Value> {
        let kind = self.common_kind(source, wanted)?;
        Ok(self.value(source.def, kind))
    }

    /// The operand as the type that its instruction needs.
    #[inline]
    pub fn read(&mut self, source: &Source) -> Result<Value> {
        let (value, needed) = (self.read_as(source, Kinds::of(source.needed.kind))?, source.needed);
        let Some(known) = self.names[source.def].typing.reference.filter(|known| known.declared != needed)
        else {
            return Ok(value);
        };
        let classes = self.context.classes;
        match is_assignable(known.declared, needed, classes) {
            Answer::Yes => return Ok(value),
            Answer::Unknown if !known.is_vague && known.proved == known.declared => return Ok(value),
            Answer::No if !known.is_vague && is_assignable(known.proved, needed, classes) == Answer::No => {
                bail!(
                    "{} holds a {}, where a {} is needed",
                    source.operand,
                    known.proved.source_name(),
                    needed.source_name()
                );
            }
            Answer::No | Answer::Unknown => {}
        }
        // A protected member needs a receiver of this very class.
        let holder = self.body.method.owner;
        let suits = |sub, sup| classes.is_subtype(sub, sup) == Answer::Yes;
        let ty = if suits(known.proved, holder) && suits(holder, needed) { holder } else { needed };
        Ok(self.emit(Op::CheckCast(ty), Kind::Reference, &[value]))
    }

    /// `def` must suit `kind`.
    pub fn value(&mut self, mut def: Def, kind: Kind) -> Value {
        loop {
            let data = self.names[def];
            let is_null = kind == Kind::Reference
                && data.typing.reference.is_none()
                && data.typing.kinds != Kinds::FRESH;
            match data.origin {
                _ if is_null => return self.body.intern(Constant::Null),
                Origin::Constructed(source) | Origin::Tested(source, _) => def = source,
                Origin::Bits(bits) => return self.body.intern(from_bits(bits, kind)),
                Origin::Element(array, _) if self.names[array].typing.reference.is_none() => {
                    return self.body.intern(from_bits(0, kind));
                }
                Origin::Merge { node, .. } => {
                    let (slot, block) = (kind as usize / 2, self.blocks.of_node[node as usize]);
                    if data.values[slot] == Value::NONE {
                        let ty = data
                            .typing
                            .reference
                            .filter(|_| kind == Kind::Reference)
                            .map(|known| known.declared);
                        self.names[def].values[slot] = self.body.add_param(block, kind, ty);
                        self.blocks.parameters.push((def, self.names[def].values[slot]));
                    }
                    return self.names[def].values[slot];
                }
                Origin::Stated | Origin::Fresh { .. } | Origin::Element(..) | Origin::Exception(_) => {
                    return data.values[0];
                }
            }
        }
    }

    fn pass_arguments(&mut self) -> Result<()> {
        let (mut done, mut arguments) = (0, Vec::new());
        // The argument of a parameter may be a merge that nothing else reads.
        while let Some(&(def, param)) = self.blocks.parameters.get(done) {
            let Origin::Merge { node, register } = self.names[def].origin else {
                unreachable!("it has a parameter")
            };
            arguments.extend(self.names.arguments_of(node, register));
            for argument in arguments.drain(..) {
                self.value(argument, self.body[param].kind);
            }
            self.blocks.registers.resize(self.blocks.registers.len().max(param.index() + 1), 0);
            self.blocks.registers[param.index()] = register;
            done += 1;
        }
        let mut values = std::mem::take(&mut self.blocks.operands);
        for index in 0..if done == 0 { 0 } else { self.blocks.edges.len() } {
            let (from, edge, state) = self.blocks.edges[index];
            values.clear();
            values.extend_from_slice(self.body.edge_params(&self.body[from].edges[edge]));
            if values.len() >= usize::from(u16::MAX) {
                bail!("the method is too large to turn into SSA");
            }
            for value in &mut values {
                let def = self.names.saved_def(state, self.blocks.registers[value.index()]);
                *value = self.value(def, self.body[*value].kind);
            }
            self.body[from].edges[edge].arguments = self.body.add_list(&values);
        }
        self.blocks.operands = values;
        Ok(())
    }
}

/// The number with the low bits of `bits`.
pub(super) fn from_bits(bits: i64, kind: Kind) -> Constant {
    match kind {
        Kind::Int => Constant::Int(bits as i32),
        Kind::Float => Constant::Float(bits as u32),
        Kind::Long => Constant::Long(bits),
        Kind::Double => Constant::Double(bits as u64),
        Kind::Reference | Kind::Void => Constant::Null,
    }
}
