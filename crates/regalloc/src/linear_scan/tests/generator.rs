//! Seeded random functions: any graph, irreducible ones included, with handlers and every kind of operand.

use super::*;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

#[derive(Default)]
struct Node {
    is_handler: bool,
    is_branch: bool,
    successors: Vec<usize>,
    handlers: Vec<usize>,
    params: Vec<Var>,
    incoming: Vec<(Var, Incoming)>,
    insts: Vec<(Vec<Operand>, RegSet, Safepoint)>,
    first_guarded: usize,
    /// For the successors, and then the handlers.
    args: Vec<Vec<Var>>,
    /// What the blocks that it dominates may read.
    visible: Vec<Var>,
}

struct Generator {
    random: Random,
    function: Function,
    nodes: Vec<Node>,
    kinds: [VarData; 5],
    constants: Vec<Var>,
    available: Vec<Var>,
    /// How rare calls are. Without them, pressure alone decides what is spilled.
    call_odds: usize,
}

pub fn generate(seed: u64, word_size: u8) -> Function {
    let kinds =
        [INT, VarData { size: word_size, ..LONG }, VarData { size: word_size, ..REFERENCE }, FLOAT, DOUBLE];
    let (mut random, mut function) = (Random(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)), Function::default());
    let constant = |&kind| function.add_var(VarData { is_constant: true, ..kind });
    let constants = kinds.iter().chain(&kinds).map(constant).collect();
    let call_odds = random.pick(&[4, 12, 60, 1000]);
    let mut generator =
        Generator { random, function, nodes: Vec::new(), kinds, constants, available: Vec::new(), call_odds };
    generator.make_graph();
    let order = generator.reverse_postorder();
    let dominators = generator.dominators(&order);
    order.iter().for_each(|&node| generator.fill(node, dominators[node]));
    generator.emit(order)
}

impl Generator {
    fn make_graph(&mut self) {
        let (random, nodes) = (&mut self.random, &mut self.nodes);
        let count = 1 + random.below(14);
        nodes.extend(
            (0..count).map(|node| Node { is_handler: node > 1 && random.one_in(6), ..Node::default() }),
        );
        for target in (1..count).chain((1..count).map(|_| 0)).collect::<Vec<_>>() {
            // First an edge that makes each node reachable, and then edges from anywhere to anywhere.
            let (source, target) = match target {
                0 => (random.below(count), 1 + random.below(count - 1)),
                _ => (target - 1 - random.below(target.min(3)), target),
            };
            let is_catch = nodes[target].is_handler;
            let source = &mut nodes[source];
            (if is_catch { &mut source.handlers } else { &mut source.successors }).push(target);
        }
        let mut ways_in = vec![0; count];
        nodes.iter().flat_map(|node| &node.successors).for_each(|&target| ways_in[target] += 1);
        for node in 0..count {
            nodes[node].is_branch = nodes[node].successors.len() != 1 || random.one_in(8);
            for index in 0..nodes[node].successors.len() {
                let target = nodes[node].successors[index];
                if nodes[node].is_branch && ways_in[target] > 1 {
                    nodes[node].successors[index] = nodes.len();
                    nodes.push(Node { successors: vec![target], ..Node::default() });
                }
            }
        }
        for node in 1..self.nodes.len() {
            let most = self.random.pick(&[1, 3, 6, 24]);
            self.nodes[node].params = (0..self.random.below(most)).map(|_| self.fresh()).collect();
        }
    }

    fn targets(&self, node: usize) -> Vec<usize> {
        [&self.nodes[node].successors[..], &self.nodes[node].handlers].concat()
    }

    fn reverse_postorder(&self) -> Vec<usize> {
        let (mut order, mut seen, mut stack) = (Vec::new(), vec![0], vec![0]);
        while let Some(&node) = stack.last() {
            match self.targets(node).into_iter().find(|target| !seen.contains(target)) {
                Some(target) => [&mut seen, &mut stack].into_iter().for_each(|list| list.push(target)),
                None => order.extend(stack.pop()),
            }
        }
        order.reverse();
        order
    }

    /// By node: its dominators, as bits.
    fn dominators(&self, order: &[usize]) -> Vec<u64> {
        let mut sets = vec![u64::MAX; self.nodes.len()];
        sets[0] = 1;
        for &node in order.iter().cycle().take(order.len() * order.len()) {
            self.targets(node).into_iter().for_each(|target| sets[target] &= sets[node] | 1 << target);
        }
        sets
    }

    fn fresh(&mut self) -> Var {
        self.function.add_var(self.random.pick(&self.kinds))
    }

    /// Recent values are likelier, so that some die young.
    fn existing(&mut self, suits: impl Fn(VarData) -> bool) -> Var {
        let of_kind = |vars: &[Var]| -> Vec<Var> {
            let kind = |var: Var| VarData { is_constant: false, ..self.function.vars[var] };
            vars.iter().copied().filter(|&var| suits(kind(var))).collect()
        };
        let (values, constants) = (of_kind(&self.available), of_kind(&self.constants));
        if values.is_empty() || self.random.one_in(8) {
            return self.random.pick(&constants);
        }
        let recent = if self.random.one_in(2) { values.len().saturating_sub(2) } else { 0 };
        self.random.pick(&values[recent..])
    }

    fn fill(&mut self, node: usize, dominators: u64) {
        let above = (0..self.nodes.len()).filter(|other| dominators >> other & 1 != 0);
        self.available = above.flat_map(|other| self.nodes[other].visible.clone()).collect();
        let inherited = self.available.len();
        let count = if node == 0 { self.random.below(10) } else { self.nodes[node].is_handler.into() };
        for number in 0..count as u8 {
            let var = self.fresh();
            let place = match number {
                0..5 => Incoming::Register(self.reg_for(var, number)),
                _ => Incoming::Stack(u32::from(number - 5) * 8),
            };
            self.nodes[node].incoming.push((var, place));
            self.available.push(var);
        }
        self.available.extend(&self.nodes[node].params);
        let most = self.random.pick(&[1, 4, 10, 40]);
        (0..self.random.below(most)).for_each(|_| self.instruction(node, false));
        let unguarded = self.available.len();
        self.nodes[node].visible = self.available[inherited..].to_vec();
        self.nodes[node].first_guarded = self.nodes[node].insts.len();
        if !self.nodes[node].handlers.is_empty() {
            (0..1 + self.random.below(3)).for_each(|_| self.instruction(node, true));
        }
        let mut operands = Vec::new();
        if self.nodes[node].is_branch {
            operands.extend((0..self.random.below(3)).map(|_| read(self.existing(|_| true))));
            operands.push(Operand::new(self.fresh(), Role::Temporary, Constraint::Register));
        }
        let throws = self.nodes[node].successors.is_empty() && self.random.one_in(2);
        self.nodes[node].insts.push((
            operands,
            RegSet::EMPTY,
            if throws { Safepoint::Call } else { Safepoint::None },
        ));
        for target in self.targets(node) {
            if self.nodes[target].is_handler {
                self.available.truncate(unguarded);
            }
            // Passing a loop's own parameters in another order makes cycles.
            let params = self.nodes[target].params.clone();
            let is_permuted =
                params.iter().all(|param| self.available.contains(param)) && self.random.one_in(2);
            let args = (0..params.len()).map(|index| {
                let kind = self.function.vars[params[index]];
                let mut later =
                    params.iter().cycle().skip(index + 1).filter(|&&next| self.function.vars[next] == kind);
                let next = *later.next().expect("it meets itself at last");
                if is_permuted { next } else { self.existing(|other| other == kind) }
            });
            let args = args.collect();
            self.nodes[node].args.push(args);
        }
    }

    fn reg_for(&self, var: Var, number: u8) -> Reg {
        if self.function.vars[var].class == Class::Integer { r(number) } else { f(number) }
    }

    fn instruction(&mut self, node: usize, is_guarded: bool) {
        let (mut operands, mut clobbers) = (Vec::new(), RegSet::EMPTY);
        let mut safepoint = Safepoint::None;
        if self.random.one_in(if is_guarded { 3 } else { self.call_odds }) {
            (safepoint, clobbers) =
                (if self.random.one_in(5) { Safepoint::None } else { Safepoint::Call }, RegSet::ALL);
            self.call(&mut operands);
        } else if is_guarded || self.random.one_in(8) {
            safepoint = self.random.pick(&[Safepoint::SlowPath, Safepoint::Trap]);
            self.plain(&mut operands, &mut clobbers);
            self.arguments(&mut operands, Constraint::SlowPathRegister, Constraint::SlowPathStack);
        } else {
            self.plain(&mut operands, &mut clobbers);
        }
        let results = operands.iter().filter(|operand| matches!(operand.role, Role::Def | Role::EarlyDef));
        self.available.extend(results.map(|operand| operand.var));
        self.nodes[node].insts.push((operands, clobbers, safepoint));
    }

    fn arguments(
        &mut self,
        operands: &mut Vec<Operand>,
        fixed: fn(Reg) -> Constraint,
        stack: fn(u32) -> Constraint,
    ) {
        let most = self.random.pick(&[3, 9]);
        for number in 0..self.random.below(most) as u8 {
            let var = self.existing(|_| true);
            let place = if number < 5 {
                fixed(self.reg_for(var, 4 - number))
            } else {
                stack(u32::from(number - 5) * 8)
            };
            operands.push(read_as(var, place));
        }
    }

    fn call(&mut self, operands: &mut Vec<Operand>) {
        self.arguments(operands, Constraint::Fixed, Constraint::Stack);
        let (var, result) = (self.existing(|_| true), self.fresh());
        match self.random.below(6) {
            0 => operands.push(read(var)),
            1 => operands.push(read_as(var, Constraint::RegisterOrSlot)),
            2 => operands.push(Operand::new(var, Role::LateUse, Constraint::Anywhere)),
            3 => operands.push(Operand::new(self.fresh(), Role::Temporary, Constraint::Register)),
            _ => {}
        }
        if !self.random.one_in(3) {
            operands.push(def_as(result, Constraint::Fixed(self.reg_for(result, 0))));
        }
    }

    /// Register 0 takes fixed uses and results, 1 is clobbered, 2 takes late uses and 14 early results.
    fn plain(&mut self, operands: &mut Vec<Operand>, clobbers: &mut RegSet) {
        use Constraint::{Anywhere, Fixed, Register, RegisterOrSlot, SameAs, SameAsEither};
        if self.random.one_in(2) {
            let result = self.fresh();
            let class = self.function.vars[result].class;
            operands.push(read(self.existing(|kind| kind.class == class)));
            operands.push(read_as(
                self.existing(|kind| kind.class == class),
                self.random.pick(&[Register, RegisterOrSlot]),
            ));
            operands.push(def_as(result, self.random.pick(&[SameAs(0), SameAs(1), SameAsEither(0)])));
        }
        for _ in 0..self.random.below(3) {
            let role = self.random.pick(&[Role::Use, Role::Use, Role::LateUse]);
            let constraint = self.random.pick(&[Register, Register, RegisterOrSlot, Anywhere]);
            operands.push(Operand::new(self.existing(|_| true), role, constraint));
        }
        for _ in 0..self.random.below(3) {
            let role = self.random.pick(&[Role::Def, Role::Def, Role::Def, Role::EarlyDef, Role::Temporary]);
            operands.push(Operand::new(self.fresh(), role, Register));
        }
        if self.random.one_in(5) {
            for (role, number) in [(Role::Use, 0), (Role::Def, 0), (Role::LateUse, 2), (Role::EarlyDef, 14)] {
                if self.random.one_in(2) {
                    let var = if matches!(role, Role::Use | Role::LateUse) {
                        self.existing(|_| true)
                    } else {
                        self.fresh()
                    };
                    operands.push(Operand::new(var, role, Fixed(self.reg_for(var, number))));
                }
            }
            *clobbers = self.random.pick(&[RegSet::EMPTY, RegSet::of(&[r(1), f(1)])]);
        }
    }

    /// In reverse postorder, or with cold blocks last, or in no order at all.
    fn emit(mut self, mut order: Vec<usize>) -> Function {
        let is_cold: Vec<bool> = (0..order.len()).map(|node| node != 0 && self.random.one_in(6)).collect();
        match self.random.below(4) {
            0 => (1..order.len()).for_each(|index| order.swap(index, 1 + self.random.below(index))),
            1 => {}
            _ => order.sort_by_key(|&node| is_cold[node]),
        }
        for &number in &order {
            let (node, targets) = (&self.nodes[number], self.targets(number));
            let function = &mut self.function;
            function.add_block(is_cold[number]);
            function.set_frequency(self.random.pick(&[0.001, 0.1, 1.0, 30.0]));
            node.params.iter().for_each(|&param| function.add_param(param));
            node.incoming.iter().for_each(|&(var, place)| function.add_incoming(var, place));
            for (index, (operands, clobbers, safepoint)) in node.insts.iter().enumerate() {
                if index == node.first_guarded && !node.handlers.is_empty() {
                    function.begin_guarded();
                }
                function.add_inst(operands.iter().copied(), *clobbers, *safepoint);
            }
            for (target, args) in targets.into_iter().zip(&node.args) {
                let block = order.iter().position(|&other| other == target).expect("every node is reachable");
                let add =
                    if self.nodes[target].is_handler { Function::add_catch_edge } else { Function::add_edge };
                add(function, block, args.clone());
            }
        }
        self.function
    }
}
