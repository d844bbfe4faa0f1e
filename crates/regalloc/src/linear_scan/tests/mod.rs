//! A small way to write functions, shared by the tests. Every allocation goes through the checker.

mod behaviours;
mod generator;
mod quality;
mod random;
mod rejection;

use super::*;

const fn r(number: u8) -> Reg {
    Reg::integer(number)
}

const fn f(number: u8) -> Reg {
    Reg::float(number)
}

/// Shaped like x86-64.
const MACHINE: Machine = Machine {
    allocatable: RegSet::from_masks(0x1fff, 0x7fff),
    scratch: [r(15), f(15)],
    word_size: 8,
    return_address_size: 8,
    stack_alignment: 16,
    register_limit: None,
};

const fn limited(registers: u8) -> Machine {
    Machine { register_limit: Some(registers), ..MACHINE }
}

const INT: VarData = VarData { class: Class::Integer, size: 4, is_reference: false, is_constant: false };
const LONG: VarData = VarData { size: 8, ..INT };
const REFERENCE: VarData = VarData { is_reference: true, ..LONG };
const FLOAT: VarData = VarData { class: Class::Float, ..INT };
const DOUBLE: VarData = VarData { size: 8, ..FLOAT };
const CONSTANT: VarData = VarData { is_constant: true, ..INT };

fn read(var: Var) -> Operand {
    read_as(var, Constraint::Register)
}

fn read_as(var: Var, constraint: Constraint) -> Operand {
    Operand::new(var, Role::Use, constraint)
}

fn def(var: Var) -> Operand {
    def_as(var, Constraint::Register)
}

fn def_as(var: Var, constraint: Constraint) -> Operand {
    Operand::new(var, Role::Def, constraint)
}

impl Function {
    fn with_entry() -> Self {
        let mut function = Self::default();
        function.add_block(false);
        function
    }

    fn op(&mut self, operands: &[Operand]) -> usize {
        self.at(Safepoint::None, operands)
    }

    fn at(&mut self, safepoint: Safepoint, operands: &[Operand]) -> usize {
        self.add_inst(operands.iter().copied(), RegSet::EMPTY, safepoint)
    }

    fn call(&mut self) -> usize {
        self.at(Safepoint::Call, &[])
    }

    fn value(&mut self, data: VarData) -> Var {
        let var = self.add_var(data);
        self.op(&[def(var)]);
        var
    }

    fn param(&mut self, data: VarData) -> Var {
        let var = self.add_var(data);
        self.add_param(var);
        var
    }

    fn argument(&mut self, data: VarData, place: Incoming) -> Var {
        let var = self.add_var(data);
        self.add_incoming(var, place);
        var
    }

    /// Reads each in an instruction of its own.
    fn read_all(&mut self, vars: &[Var]) {
        for &var in vars {
            self.op(&[read(var)]);
        }
    }

    /// Ends the block and begins the next, as does `branch`.
    fn jump(&mut self, target: usize, args: &[Var]) -> usize {
        let inst = self.op(&[]);
        self.add_edge(target, args.iter().copied());
        self.add_block(false);
        inst
    }

    fn branch(&mut self, on: Var, targets: [usize; 2]) -> usize {
        let inst = self.op(&[read(on)]);
        for target in targets {
            self.add_edge(target, []);
        }
        self.add_block(false);
        inst
    }

    /// Ends the last block, and allocates.
    fn finish(&mut self, machine: Machine) -> Allocation {
        self.op(&[]);
        let allocation = Allocator::default().allocate(self, &machine).clone();
        assert_eq!(check(self, &machine, &allocation), Ok(()));
        allocation
    }
}

fn is_stack(location: Location) -> bool {
    matches!(location, Location::Stack(_))
}

fn is_register(location: Location) -> bool {
    matches!(location, Location::Register(_))
}

fn moves_in(allocation: &Allocation, insts: std::ops::RangeInclusive<usize>) -> Vec<Move> {
    insts.flat_map(|inst| allocation.moves_before(inst)).copied().collect()
}

/// Where the result of the instruction is stored.
fn slot_after(allocation: &Allocation, inst: usize) -> u32 {
    match allocation.moves_before(inst + 1) {
        [Move { to: Location::Stack(offset), .. }, ..] => *offset,
        moves => panic!("no store among {moves:?}"),
    }
}

#[test]
fn a_description_shows_intervals_splits_and_maps() {
    let mut function = Function::with_entry();
    let object = function.value(REFERENCE);
    function.call();
    function.op(&[read_as(object, Constraint::Fixed(r(7)))]);
    let mut allocator = Allocator::default();
    allocator.allocate(&function, &MACHINE);
    let expected = "var0: live 0-2, slot sp+0, r0 at 0, r7 at 2\nreferences at 1: words [0]\n";
    assert_eq!(allocator.describe(&function), expected);
}
