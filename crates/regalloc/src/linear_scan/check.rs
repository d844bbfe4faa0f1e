//! Replays an allocation symbolically. It shares nothing with liveness or the scan: it tracks which
//! variables each location holds along every path, and demands that each read finds its own.
//!
//! A safepoint plays a moving collector. Every word of its map must hold a reference, and every copy of a
//! reference outside the map is lost, so that a later read of it fails.

use std::collections::BTreeSet;

use super::function::Edge;
use super::{
    Allocation, Constraint, Function, Incoming, Location, Machine, Move, Operand, RegSet, Role, Safepoint,
    Var,
};

/// Returns everything that is wrong with the allocation.
pub fn check(function: &Function, machine: &Machine, allocation: &Allocation) -> Result<(), Vec<String>> {
    let (entries, pending) = (vec![None; function.block_count()], BTreeSet::from([0]));
    let mut replay = Replay { function, machine, allocation, entries, pending, inst: 0, errors: Vec::new() };
    replay.entries[0] = Some(Contents::default());
    // Contents only ever lose variables, so an early complaint still holds at the end.
    while let Some(block) = replay.pending.pop_first() {
        replay.block(block);
    }
    replay.frame();
    replay.errors.sort();
    replay.errors.dedup();
    if replay.errors.is_empty() { Ok(()) } else { Err(replay.errors) }
}

/// Sorted. A location may hold several variables, such as an argument and its parameter.
#[derive(Clone, Default)]
struct Contents(Vec<(Location, Var)>);

impl Contents {
    fn at(&self, location: Location) -> impl Iterator<Item = Var> {
        let rest = &self.0[self.0.partition_point(|&(other, _)| other < location)..];
        let constant = if let Location::Constant(var) = location { Some(var) } else { None };
        rest.iter().take_while(move |&&(other, _)| other == location).map(|&(_, var)| var).chain(constant)
    }

    fn insert(&mut self, location: Location, var: Var) {
        if let Err(index) = self.0.binary_search(&(location, var)) {
            self.0.insert(index, (location, var));
        }
    }

    fn clobber(&mut self, regs: RegSet) {
        self.0.retain(|&(location, _)| !matches!(location, Location::Register(reg) if regs.contains(reg)));
    }
}

struct Replay<'a> {
    function: &'a Function,
    machine: &'a Machine,
    allocation: &'a Allocation,
    entries: Vec<Option<Contents>>,
    pending: BTreeSet<usize>,
    inst: usize,
    errors: Vec<String>,
}

impl Replay<'_> {
    fn require(&mut self, holds: bool, complaint: impl FnOnce() -> String) {
        if !holds {
            self.errors.push(format!("instruction {}: {}", self.inst, complaint()));
        }
    }

    fn size(&self, var: Var) -> u32 {
        self.function.vars[var].size.into()
    }

    fn frame(&mut self) {
        let (frame, machine) = (&self.allocation.frame, self.machine);
        let calls = self
            .function
            .insts
            .iter()
            .any(|inst| inst.safepoint != Safepoint::None || inst.clobbers == RegSet::ALL);
        if frame.has_calls != calls || calls && !frame.size.is_multiple_of(machine.stack_alignment) {
            self.errors.push(format!("{frame:?} does not suit the function's calls"));
        }
    }

    fn block(&mut self, block: usize) {
        let mut contents = self.entries[block].clone().expect("a pending block was reached");
        self.receive(&mut contents, block);
        for inst in self.function.insts(block) {
            self.inst = inst;
            self.moves(&mut contents, self.allocation.moves_before(inst));
            self.instruction(&mut contents, block);
        }
        for edge in self.function.edges_from(block).iter().filter(|edge| !edge.is_catch) {
            self.follow(contents.clone(), edge);
        }
    }

    fn receive(&mut self, contents: &mut Contents, block: usize) {
        for &(var, place) in self.function.incoming(block) {
            let location = match place {
                Incoming::Register(reg) => Location::Register(reg),
                Incoming::Stack(offset) => Location::Stack(self.allocation.frame.size + offset),
            };
            self.write(contents, var, location);
        }
    }

    /// Each parameter becomes another name for whatever holds its argument.
    fn follow(&mut self, mut contents: Contents, edge: &Edge) {
        let target = edge.target as usize;
        let params = self.function.params(target);
        let mut renamed = Vec::new();
        for (&arg, &param) in self.function.args(edge).iter().zip(params) {
            renamed.extend(
                contents.0.iter().filter(|&&(_, held)| held == arg).map(|&(location, _)| (location, param)),
            );
            if self.function.vars[arg].is_constant {
                renamed.push((Location::Constant(arg), param));
            }
        }
        contents.0.retain(|(_, held)| !params.contains(held));
        renamed.into_iter().for_each(|(location, param)| contents.insert(location, param));
        match &mut self.entries[target] {
            Some(entry) => {
                let before = entry.0.len();
                entry.0.retain(|fact| contents.0.binary_search(fact).is_ok());
                if entry.0.len() == before {
                    return;
                }
            }
            unreached => *unreached = Some(contents),
        }
        self.pending.insert(target);
    }

    fn overwrite(&mut self, contents: &mut Contents, location: Location, size: u32) {
        let Location::Stack(start) = location else {
            return contents.0.retain(|&(other, _)| other != location);
        };
        let fits = start + size + self.machine.return_address_size <= self.allocation.frame.size;
        self.require(fits && start.is_multiple_of(size), || format!("{location:?} is no slot of the frame"));
        contents.0.retain(|&(other, var)| match other {
            Location::Stack(offset) => start + size <= offset || offset + self.size(var) <= start,
            _ => true,
        });
    }

    fn moves(&mut self, contents: &mut Contents, moves: &[Move]) {
        for &step in moves {
            let is_possible = match (step.from, step.to) {
                (_, Location::Constant(_)) | (Location::Stack(_), Location::Stack(_)) => false,
                (Location::Register(from), Location::Register(to)) => {
                    from != to && from.class() == to.class()
                }
                (Location::Constant(var), _) => self.function.vars[var].is_constant,
                _ => true,
            };
            self.require(is_possible, || format!("{step:?} cannot be made"));
            let moved: Vec<Var> =
                contents.at(step.from).filter(|&var| self.size(var) <= step.size.into()).collect();
            self.overwrite(contents, step.to, step.size.into());
            if let Location::Constant(_) = step.from {
                contents.clobber(RegSet::of(&self.machine.scratch));
            }
            moved.into_iter().for_each(|var| contents.insert(step.to, var));
        }
    }

    fn read(&mut self, contents: &Contents, var: Var, location: Location) {
        let is_there = contents.at(location).any(|held| held == var);
        self.require(is_there, || format!("{location:?} may not hold {var}"));
    }

    fn write(&mut self, contents: &mut Contents, var: Var, location: Location) {
        contents.0.retain(|&(other, held)| other != location && held != var);
        contents.insert(location, var);
    }

    fn instruction(&mut self, contents: &mut Contents, block: usize) {
        let (inst, data) = (self.inst, &self.function.insts[self.inst]);
        let (operands, locations) = (self.function.operands(inst), self.allocation.locations(inst));
        self.require(operands.len() == locations.len(), || "it has the wrong number of locations".into());
        let with_role = |roles: &'static [Role]| {
            let all = operands.iter().zip(locations).filter(|(operand, _)| roles.contains(&operand.role));
            all.map(|(operand, &location)| (operand.var, location))
        };
        (0..locations.len()).for_each(|index| self.constraint(operands, locations, index));
        contents.clobber(RegSet::of(&self.machine.scratch));
        for (operand, &location) in operands.iter().zip(locations) {
            let is_tied = matches!(operand.constraint, Constraint::SameAs(_) | Constraint::SameAsEither(_));
            if matches!(operand.role, Role::EarlyDef | Role::Temporary) && !is_tied {
                self.overwrite(contents, location, 0);
            }
        }
        with_role(&[Role::Use, Role::LateUse]).for_each(|(var, location)| self.read(contents, var, location));
        match data.safepoint {
            Safepoint::None => {}
            Safepoint::Call => self.call(contents, block),
            Safepoint::SlowPath | Safepoint::Trap => {
                let slow = self.slow_path(contents.clone(), block);
                if data.safepoint == Safepoint::SlowPath {
                    contents.0.retain(|fact| slow.0.binary_search(fact).is_ok());
                }
            }
        }
        if data.clobbers == RegSet::ALL {
            self.lose_outgoing(contents);
        }
        contents.clobber(data.clobbers);
        for (var, location) in with_role(&[Role::Def, Role::EarlyDef, Role::Temporary]) {
            self.write(contents, var, location);
        }
        with_role(&[Role::LateUse, Role::Def, Role::EarlyDef])
            .for_each(|(var, at)| self.read(contents, var, at));
    }

    fn constraint(&mut self, operands: &[Operand], locations: &[Location], index: usize) {
        let (operand, location) = (operands[index], locations[index]);
        let clobbers = self.function.insts[self.inst].clobbers;
        let is_register = matches!(location, Location::Register(reg)
            if reg.class() == self.function.vars[operand.var].class && !self.machine.scratch.contains(&reg));
        let is_tied_to = |input: u8| {
            let (tied, mut others) =
                (operands[usize::from(input)], operands.iter().zip(locations).enumerate());
            locations[usize::from(input)] == location
                && others.all(|(number, (other, &at))| {
                    at != location || number == index || other.role == Role::Use && other.var == tied.var
                })
        };
        let is_met = match operand.constraint {
            Constraint::Register => is_register,
            Constraint::RegisterOrSlot => is_register || matches!(location, Location::Stack(_)),
            Constraint::Anywhere | Constraint::SlowPathRegister(_) | Constraint::SlowPathStack(_) => {
                is_register || !matches!(location, Location::Register(_))
            }
            Constraint::Fixed(reg) => location == Location::Register(reg),
            Constraint::SameAs(input) => is_register && is_tied_to(input),
            Constraint::SameAsEither(input) => is_register && (is_tied_to(input) || is_tied_to(input + 1)),
            Constraint::Stack(offset) => location == Location::Stack(offset),
        };
        let is_free =
            operand.is_use() || clobbers == RegSet::ALL || matches!(operand.constraint, Constraint::Fixed(_));
        let is_clobbered = !is_free && matches!(location, Location::Register(reg) if clobbers.contains(reg));
        let mut results = operands.iter().zip(locations).take(index).filter(|(other, _)| !other.is_use());
        let is_shared = !operand.is_use() && results.any(|(_, &at)| at == location);
        self.require(is_met && !is_clobbered && !is_shared, || {
            format!("{operand:?} may not be in {location:?}")
        });
    }

    /// Returns the contents when the slow path comes back.
    fn slow_path(&mut self, mut contents: Contents, block: usize) -> Contents {
        let operands = self.function.operands(self.inst);
        self.moves(&mut contents, self.allocation.slow_path_entry(self.inst));
        for operand in operands {
            match operand.constraint {
                Constraint::SlowPathRegister(reg) => {
                    self.read(&contents, operand.var, Location::Register(reg))
                }
                Constraint::SlowPathStack(offset) => {
                    self.read(&contents, operand.var, Location::Stack(offset))
                }
                _ => {}
            }
        }
        self.call(&mut contents, block);
        let exit = self.allocation.slow_path_exit(self.inst);
        for (_, &result) in
            operands.iter().zip(self.allocation.locations(self.inst)).filter(|(at, _)| !at.is_use())
        {
            self.require(exit.iter().all(|step| step.to != result), || {
                format!("{result:?} is restored over a result")
            });
        }
        self.moves(&mut contents, exit);
        contents
    }

    /// The callee may change its arguments.
    fn lose_outgoing(&self, contents: &mut Contents) {
        let ends = self.function.operands(self.inst).iter().filter_map(|operand| match operand.constraint {
            Constraint::Stack(offset) | Constraint::SlowPathStack(offset) => {
                Some(offset + self.size(operand.var))
            }
            _ => None,
        });
        let end = ends.max().unwrap_or(0);
        contents.0.retain(|&(location, _)| !matches!(location, Location::Stack(offset) if offset < end));
    }

    /// A call that collects garbage, and may throw.
    fn call(&mut self, contents: &mut Contents, block: usize) {
        let (function, words) = (self.function, self.allocation.references(self.inst));
        contents.clobber(RegSet::ALL);
        self.lose_outgoing(contents);
        self.require(words.is_sorted_by(|low, high| low < high), || {
            format!("the map {words:?} is out of order")
        });
        let word_size = self.machine.word_size;
        for &word in words {
            let is_reference =
                contents.at(Location::Stack(word * word_size)).any(|var| function.vars[var].is_reference);
            self.require(is_reference, || format!("word {word} of the map may not hold a reference"));
        }
        contents.0.retain(|&(location, var)| match location {
            Location::Stack(offset) if function.vars[var].is_reference && !function.vars[var].is_constant => {
                offset.is_multiple_of(word_size) && words.binary_search(&(offset / word_size)).is_ok()
            }
            _ => true,
        });
        let data = &function.blocks[block];
        for (edge, number) in function.edges_from(block).iter().zip(data.edges.clone()) {
            if edge.is_catch && self.inst as u32 >= data.first_guarded {
                self.land(contents.clone(), edge, number as usize);
            }
        }
    }

    fn land(&mut self, mut contents: Contents, edge: &Edge, number: usize) {
        let (moves, handler) = (self.allocation.landing_moves(number), edge.target as usize);
        for &(_, place) in self.function.incoming(handler) {
            let is_spared =
                |step: &Move| !matches!(place, Incoming::Register(reg) if step.to == Location::Register(reg));
            self.require(moves.iter().all(is_spared), || "a landing stub overwrites the exception".into());
        }
        self.moves(&mut contents, moves);
        self.follow(contents, edge);
    }
}
