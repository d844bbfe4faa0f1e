//! Untyped SSA: one pass in reverse postorder finds the definition that each operand reads.
//!
//! An edge saves the registers that it carries. Where those differ, and for every register at a loop header,
//! there is a merge, whose arguments stay in the saved registers. Merges that nothing reads cost no more.

use cortado_dexfile::{Class, Code, Opcode};
use cortado_ir::{Catch, Condition, Op, Value, refill};
use cortado_model::{Access, Kind, MethodRef, Result, Type, bail};

use super::at;
use super::flow::{ENTRY, Flow};
use super::steps::{Action, Listing, Operand, Step};
use super::types::{Kinds, Typing};

/// The most registers that the edges of a method may save. Real ones stay a hundred times below it.
const STATE_LIMIT: usize = 1 << 25;
/// Merges grow as registers times loops.
const DEF_LIMIT: usize = 1 << 22;

/// An index into [`Names::defs`].
pub(super) type Def = u32;
/// Where [`Names::saved`] holds the registers of an edge.
pub(super) type State = u32;

pub(super) const UNDEFINED: Def = 0;
/// The second register of any pair. If it and the first are both as they were written, one instruction wrote them.
const UPPER_HALF: Def = 1;

#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// An argument, or a result whose type its instruction states.
    Stated,
    /// A constant of 32 or 64 bits.
    Bits(i64),
    /// An object before its constructor. The next definition is the same object afterwards.
    Fresh {
        is_receiver: bool,
    },
    /// Another definition's value.
    Constructed(Def),
    /// Another definition's value, where it has passed `instance-of`.
    Tested(Def, Type),
    /// An element of the array, loaded by an instruction that serves these kinds.
    Element(Def, Kinds),
    /// What the landing catches.
    Exception(u32),
    Merge {
        node: u32,
        register: u32,
    },
}

#[derive(Clone, Copy)]
pub(super) struct DefData {
    pub origin: Origin,
    pub typing: Typing,
    /// Once it is built. A merge has one for each of its kinds: integer, floating and reference.
    pub values: [Value; 3],
}

#[derive(Clone, Copy, Default)]
struct Target {
    last_arrival: Option<u32>,
    /// Of a loop header that has been entered.
    entered: Option<State>,
    /// The registers on the edge that falls out of the node.
    exit: State,
    /// How many monitors are held on entry.
    locks: Option<u32>,
}

#[derive(Default)]
pub(super) struct Names {
    pub defs: Vec<DefData>,
    /// The definitions of the receiver and the parameters.
    pub arguments: Vec<Def>,
    /// For the variables of a debug build.
    pub saves_each_step: bool,
    /// A constructor has one more, which follows its receiver.
    registers: Vec<Def>,
    saved: Vec<Def>,
    /// Where `saved` holds the present registers, if it does.
    present: Option<State>,
    locks: u32,
    targets: Vec<Target>,
    /// Each with the one before it to the same node.
    arrivals: Vec<(State, Option<u32>)>,
    /// A fresh object passes a loop header without a merge, except in these nodes and registers.
    overwritten: Vec<(usize, usize)>,
}

impl Names {
    pub fn assign(
        &mut self,
        listing: &mut Listing,
        flow: &Flow,
        code: &Code,
        method: (MethodRef, Access),
    ) -> Result<()> {
        self.overwritten.clear();
        loop {
            let known = self.overwritten.len();
            self.start(code, flow, method);
            for &node in &flow.order {
                self.run_node(listing, flow, node)?;
                if self.saved.len() > STATE_LIMIT || self.defs.len() > DEF_LIMIT {
                    bail!("the method is too large to turn into SSA");
                }
            }
            if self.overwritten.len() == known {
                return Ok(());
            }
        }
    }

    /// What the edges into `node` carry in a register.
    pub fn arguments_of(&self, node: u32, register: u32) -> impl Iterator<Item = Def> {
        self.states_into(node as usize).map(move |state| self.saved_def(state, register))
    }

    #[inline]
    pub fn saved_def(&self, state: State, register: u32) -> Def {
        self.saved[(state + register) as usize]
    }

    pub fn exit_state(&self, node: usize) -> State {
        self.targets[node].exit
    }

    /// The class of which a JVM lets code in `class` call a constructor on the fresh `receiver`.
    pub fn demanded_class(&self, receiver: Def, constructor: MethodRef, class: &Class) -> Type {
        match self[receiver].origin {
            Origin::Fresh { is_receiver: true } if constructor.owner == class.ty => class.ty,
            Origin::Fresh { is_receiver: true } => class.superclass.unwrap_or(class.ty),
            _ => self[receiver + 1].typing.reference.expect("it has a class").declared,
        }
    }

    fn states_into(&self, node: usize) -> impl Iterator<Item = State> {
        let first = self.targets[node].last_arrival.map(|index| self.arrivals[index as usize]);
        std::iter::successors(first, |arrival| Some(self.arrivals[arrival.1? as usize]))
            .map(|arrival| arrival.0)
    }

    fn start(&mut self, code: &Code, flow: &Flow, (method, access): (MethodRef, Access)) {
        self.defs.clear();
        self.arguments.clear();
        self.saved.clear();
        self.arrivals.clear();
        (self.present, self.locks) = (None, 0);
        refill(&mut self.targets, flow.nodes.len(), Target::default());
        refill(
            &mut self.registers,
            usize::from(code.registers) + usize::from(method.is_constructor()),
            UNDEFINED,
        );
        self.add(Origin::Stated, Typing::of_kinds(Kinds::empty()));
        self.add(Origin::Stated, Typing::of_kinds(Kinds::UPPER_HALF));
        let has_receiver = !access.contains(Access::STATIC);
        let mut register = usize::from(code.registers - code.ins);
        for ty in
            has_receiver.then_some(method.owner).into_iter().chain(method.proto.parameters().iter().copied())
        {
            let is_constructed = self.arguments.is_empty() && method.is_constructor();
            let def = match is_constructed && ty != Type::object() {
                true => self.add_fresh(ty, true),
                false => self.add(Origin::Stated, Typing::of(ty)),
            };
            if is_constructed {
                self.registers[usize::from(code.registers)] = def;
            }
            self.arguments.push(def);
            self.write(register, def, ty.kind.width() == 2);
            register += usize::from(ty.kind.width());
        }
    }

    #[inline]
    fn add(&mut self, origin: Origin, typing: Typing) -> Def {
        self.defs.push(DefData { origin, typing, values: [Value::NONE; 3] });
        self.defs.len() as Def - 1
    }

    fn add_fresh(&mut self, ty: Type, is_receiver: bool) -> Def {
        let fresh = self.add(Origin::Fresh { is_receiver }, Typing::of_kinds(Kinds::FRESH));
        self.add(Origin::Constructed(fresh), Typing::of(ty));
        fresh
    }

    fn is_fresh(&self, def: Def) -> bool {
        matches!(self[def].origin, Origin::Fresh { .. })
    }

    #[inline]
    fn write(&mut self, register: usize, def: Def, is_wide: bool) {
        (self.registers[register], self.present) = (def, None);
        if is_wide {
            self.registers[register + 1] = UPPER_HALF;
        }
    }

    fn save(&mut self) -> State {
        *self.present.get_or_insert_with(|| {
            self.saved.extend_from_slice(&self.registers);
            (self.saved.len() - self.registers.len()) as State
        })
    }

    fn arrive(&mut self, node: usize, state: State) {
        let target = &mut self.targets[node];
        target.locks = Some(target.locks.map_or(self.locks, |locks| locks.min(self.locks)));
        if target.last_arrival.is_some_and(|last| self.arrivals[last as usize].0 == state) {
            return;
        }
        self.arrivals.push((state, target.last_arrival.replace(self.arrivals.len() as u32)));
        let Some(entered) = target.entered else { return };
        for register in 0..self.registers.len() as u32 {
            let def = self.saved_def(entered, register);
            if self.is_fresh(def) && self.saved_def(state, register) != def {
                self.overwritten.push((node, register as usize));
            }
        }
    }

    fn enter(&mut self, node: usize, is_header: bool) {
        let (state, mut earlier) =
            self.arrivals[self.targets[node].last_arrival.expect("an edge led here") as usize];
        let count = self.registers.len();
        self.registers.copy_from_slice(&self.saved[state as usize..][..count]);
        (self.present, self.locks) = (Some(state), self.targets[node].locks.unwrap_or(0));
        let first_merge = self.defs.len() as Def;
        let merge = |names: &mut Self, register: usize| {
            if names.registers[register] < first_merge {
                let def =
                    names.add(Origin::Merge { node: node as u32, register: register as u32 }, Typing::ANY);
                names.write(register, def, false);
            }
        };
        while let Some((other, previous)) = earlier.map(|index| self.arrivals[index as usize]) {
            for register in 0..count {
                if self.registers[register] != self.saved_def(other, register as u32) {
                    merge(self, register);
                }
            }
            earlier = previous;
        }
        if is_header {
            for register in 0..count {
                if !self.is_fresh(self.registers[register]) || self.overwritten.contains(&(node, register)) {
                    merge(self, register);
                }
            }
            self.targets[node].entered = Some(self.save());
        }
    }

    fn run_node(&mut self, listing: &mut Listing, flow: &Flow, node: usize) -> Result<()> {
        let data = &flow.nodes[node];
        if node != ENTRY {
            self.enter(node, data.is_header);
        }
        for index in data.steps.clone() {
            let landing = Some(node).filter(|_| data.is_landing && index == data.steps.start);
            self.run(listing, flow, index, landing).map_err(|error| at(&listing.steps[index], error))?;
        }
        if let Some(next) = flow.next(listing, node) {
            self.targets[node].exit = self.save();
            self.arrive(next, self.targets[node].exit);
        }
        Ok(())
    }

    #[inline]
    fn run(
        &mut self,
        listing: &mut Listing,
        flow: &Flow,
        index: usize,
        landing: Option<usize>,
    ) -> Result<()> {
        let Listing { steps, sources, .. } = listing;
        let step = &mut steps[index];
        if self.saves_each_step {
            step.before = self.save();
        }
        let sources = &mut sources[step.sources()];
        for source in sources.iter_mut() {
            (source.def, source.upper) = match source.operand {
                Operand::Literal(bits) => {
                    let kinds = Typing::of_constant(bits).kinds | Kinds::of(source.needed.kind);
                    (self.add(Origin::Bits(bits.into()), Typing::of_kinds(kinds)), UPPER_HALF)
                }
                Operand::Narrow(register) => (self.registers[register as usize], UPPER_HALF),
                Operand::Wide(register) => {
                    (self.registers[register as usize], self.registers[register as usize + 1])
                }
            };
        }
        if step.handlers.is_some() {
            self.leave_for_handlers(step, flow)?;
        }
        step.def =
            self.define(step.action, sources.first().map_or(UNDEFINED, |source| source.def), landing)?;
        if let Some(Operand::Narrow(register) | Operand::Wide(register)) = step.result {
            self.write(register as usize, step.def, matches!(step.result, Some(Operand::Wide(_))));
        }
        if !step.targets.is_empty() {
            listing.steps[index].state = self.branch(listing, flow, index);
        }
        Ok(())
    }

    fn leave_for_handlers(&mut self, step: &mut Step, flow: &Flow) -> Result<()> {
        let catches = &flow.catches[flow.handlers(step)];
        let catches_all =
            || catches.iter().any(|row| [Catch::All, Catch::Class(Type::throwable())].contains(&row.0));
        if self.locks > 0 && step.opcode != Opcode::MonitorExit && !catches_all() {
            bail!("it can throw while a monitor is held, and has no catch-all");
        }
        step.state = self.save();
        catches.iter().for_each(|&(_, landing)| self.arrive(landing, step.state));
        Ok(())
    }

    /// The definition of a step's result. `first` is that of its first operand.
    #[inline]
    fn define(&mut self, action: Action, first: Def, landing: Option<usize>) -> Result<Def> {
        Ok(match action {
            Action::Invalid(problem) => bail!("{problem}"),
            Action::Move(_) => first,
            Action::Narrow(bits) => self.add(Origin::Bits(bits.into()), Typing::of_constant(bits)),
            Action::Wide(bits) => self.add(Origin::Bits(bits), Typing::of_kinds(Kinds::WIDE)),
            Action::Load(kinds, _) => self.add(Origin::Element(first, kinds), Typing::ANY),
            Action::Compute(Op::New(ty), _) => self.add_fresh(ty, false),
            Action::Exception => match landing {
                Some(node) => self.add(Origin::Exception(node as u32), Typing::ANY),
                None => bail!("it is not the start of a handler"),
            },
            Action::Construct(_) if !self.is_fresh(first) => {
                bail!("the receiver is not an uninitialized object")
            }
            Action::Construct(_) => {
                self.registers.iter_mut().filter(|def| **def == first).for_each(|def| *def = first + 1);
                self.present = None;
                UNDEFINED
            }
            Action::Monitor(op) => {
                self.locks = self.locks.saturating_add_signed(if op == Op::MonitorEnter { 1 } else { -1 });
                UNDEFINED
            }
            action => match action.result_type().filter(|ty| ty.kind != Kind::Void) {
                Some(ty) => self.add(Origin::Stated, Typing::of(ty)),
                None => UNDEFINED,
            },
        })
    }

    /// Returns the registers that the targets get. Those for the next step are the present ones.
    fn branch(&mut self, listing: &Listing, flow: &Flow, index: usize) -> State {
        let (step, before) = (&listing.steps[index], self.save());
        let mut taken = before;
        if self.narrow_tested_registers(listing, flow, index)
            && matches!(step.action, Action::If(Condition::Ne))
        {
            taken = self.save();
            let count = self.registers.len();
            self.registers.copy_from_slice(&self.saved[before as usize..][..count]);
            self.present = Some(before);
        }
        listing.targets_of(step).iter().for_each(|&(_, target)| self.arrive(flow.node_at(target), taken));
        taken
    }

    /// Where a branch directly follows an `instance-of`, ART's verifier gives the tested register that class, and
    /// also the register that it was just copied from. Returns whether this is such a branch.
    fn narrow_tested_registers(&mut self, listing: &Listing, flow: &Flow, index: usize) -> bool {
        let before = |index: usize| index.checked_sub(1).filter(|_| !flow.is_target(index));
        let first = |step: &Step| listing.sources_of(step)[0];
        let (branch, Some(test)) = (&listing.steps[index], before(index).map(|index| &listing.steps[index]))
        else {
            return false;
        };
        let Action::Compute(Op::InstanceOf(ty), _) = test.action else { return false };
        let (tested, is_zero_test) = (first(test), matches!(branch.opcode, Opcode::IfEqz | Opcode::IfNez));
        if !is_zero_test || test.result != Some(first(branch).operand) || test.result == Some(tested.operand)
        {
            return false;
        }
        let is_copy =
            |step: &&Step| matches!(step.action, Action::Move(_)) && step.result == Some(tested.operand);
        let copy = before(index - 1).map(|index| &listing.steps[index]).filter(is_copy);
        let def = self.add(Origin::Tested(tested.def, ty), Typing::ANY);
        for source in [tested].into_iter().chain(copy.map(first)) {
            if let (Operand::Narrow(register), false) = (source.operand, test.result == Some(source.operand))
            {
                self.write(register as usize, def, false);
            }
        }
        true
    }
}

impl std::ops::Index<Def> for Names {
    type Output = DefData;

    #[inline]
    fn index(&self, def: Def) -> &DefData {
        &self.defs[def as usize]
    }
}

impl std::ops::IndexMut<Def> for Names {
    #[inline]
    fn index_mut(&mut self, def: Def) -> &mut DefData {
        &mut self.defs[def as usize]
    }
}
