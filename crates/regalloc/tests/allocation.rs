//! The allocator and its checker against each other: the checker accepts what the allocator does with
//! random functions, and rejects each kind of mistake.

use cortado_regalloc::dalvik::{self, Constraints, Narrow, ParallelMove, Registers, Transfer};
use cortado_regalloc::{Access, Function, Liveness, Slots, Var, VarData, check};

const SEEDS: u64 = 2_000;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick(&mut self, vars: &[Var]) -> Option<Var> {
        (!vars.is_empty()).then(|| vars[self.below(vars.len())])
    }
}

/// Each block is reached from an earlier one. The other edges go anywhere but to the entry.
fn random_graph(random: &mut Random) -> Vec<Vec<usize>> {
    let count = 1 + random.below(12);
    let mut successors = vec![Vec::new(); count];
    for block in 1..count {
        successors[block - 1 - random.below(block.min(3))].push(block);
        if random.one_in(2) {
            successors[random.below(count)].push(1 + random.below(count - 1));
        }
    }
    successors
}

/// For each block, the bit set of the blocks that dominate it.
fn dominators(successors: &[Vec<usize>]) -> Vec<u32> {
    let mut sets = vec![u32::MAX; successors.len()];
    sets[0] = 1;
    for _ in successors {
        for (block, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&target| sets[target] &= sets[block] | 1 << target);
        }
    }
    sets
}

/// Whether some cycle has no edge to a dominator.
fn is_irreducible(successors: &[Vec<usize>]) -> bool {
    let dominators = dominators(successors);
    let mut reaches = vec![0u32; successors.len()];
    for _ in successors {
        for (block, targets) in successors.iter().enumerate() {
            for &target in targets.iter().filter(|&&target| dominators[block] >> target & 1 == 0) {
                reaches[block] |= reaches[target] | 1 << target;
            }
        }
    }
    reaches.iter().enumerate().any(|(block, set)| set >> block & 1 == 1)
}

fn add_var(function: &mut Function, width: u16) -> Var {
    function.vars.push(VarData { width, ..VarData::default() })
}

fn random_var(function: &mut Function, random: &mut Random) -> Var {
    let var = add_var(function, 1 + u16::from(random.one_in(3)));
    function.vars[var].is_exclusive = random.one_in(20);
    var
}

/// Fills `function` with strict SSA: every read is dominated by its variable's one definition.
fn generate(function: &mut Function, successors: &[Vec<usize>], random: &mut Random) {
    function.clear();
    let params: Vec<Vec<Var>> = successors
        .iter()
        .map(|_| (0..random.below(5)).map(|_| random_var(function, random)).collect())
        .collect();
    let mut slot = 0;
    for &param in &params[0] {
        function.vars[param].fixed = Some(slot);
        slot += function.vars[param].width;
    }
    let (dominators, mut defined) = (dominators(successors), params.clone());
    for (block, targets) in successors.iter().enumerate() {
        function.add_block();
        params[block].iter().for_each(|&param| function.add_param(param));
        let above = (0..=block).filter(|other| dominators[block] >> other & 1 == 1);
        let mut visible: Vec<Var> = above.flat_map(|other| defined[other].clone()).collect();
        let most = if random.one_in(10) { 150 } else { 8 };
        for _ in 0..random.below(most) {
            if let Some(var) = random.pick(&visible).filter(|_| random.one_in(2)) {
                function.add_access(Access::Read(var));
                continue;
            }
            let var = random_var(function, random);
            function.add_access(Access::Write(var));
            let partner = random_source(function, &visible, var, random).filter(|_| random.one_in(3));
            function.hints.extend(partner.map(|partner| (var, partner)));
            visible.push(var);
            defined[block].push(var);
        }
        add_edges(function, targets.iter().map(|&target| (target, &params[target][..])), &visible, random);
    }
}

fn random_source(function: &Function, visible: &[Var], to: Var, random: &mut Random) -> Option<Var> {
    let fits = |var: &Var| function.vars[*var].width == function.vars[to].width;
    random.pick(&visible.iter().copied().filter(fits).collect::<Vec<_>>())
}

fn add_edges<'p>(
    function: &mut Function,
    targets: impl Iterator<Item = (usize, &'p [Var])>,
    visible: &[Var],
    random: &mut Random,
) {
    for (target, params) in targets {
        function.add_edge(target);
        for &param in params {
            let from = match random.below(8) {
                0 => None,
                1 => {
                    let constant = add_var(function, function.vars[param].width);
                    function.vars[constant].is_optional = true;
                    function.add_access(Access::Write(constant));
                    Some(constant)
                }
                _ => random_source(function, visible, param, random),
            };
            function.add_move(param, from);
        }
    }
}

#[test]
fn the_checker_accepts_every_allocation() {
    // One set of tables serves every function, as it does in a compiler's thread.
    let (mut function, mut liveness, mut slots) =
        (Function::default(), Liveness::default(), Slots::default());
    let mut irreducible = 0;
    for seed in 0..SEEDS {
        let mut random = Random(seed);
        let successors = random_graph(&mut random);
        irreducible += u64::from(is_irreducible(&successors));
        generate(&mut function, &successors, &mut random);
        liveness.compute(&function);
        assert!(slots.allocate(&function, &liveness), "seed {seed}");
        assert_eq!(check(&function, |var| slots.slot(var)), Ok(()), "seed {seed}");
        for (var, data) in function.vars.iter() {
            assert!(
                slots.slot(var).is_none_or(|slot| slot + data.width <= slots.count()),
                "seed {seed}: {var}"
            );
        }
    }
    assert!(irreducible > SEEDS / 10, "only {irreducible} graphs were irreducible");
}

/// `slots` is in the order in which the variables were made.
fn accepts(function: &Function, slots: &[u16]) -> bool {
    check(function, |var| slots.get(var.as_u32() as usize).copied()).is_ok()
}

fn add_block(function: &mut Function, params: &[Var], accesses: &[Access]) {
    function.add_block();
    params.iter().for_each(|&param| function.add_param(param));
    accesses.iter().for_each(|&access| function.add_access(access));
}

/// Two variables that are live at once.
fn overlapping(widths: [u16; 2]) -> (Function, [Var; 2]) {
    let mut function = Function::default();
    let [a, b] = widths.map(|width| add_var(&mut function, width));
    add_block(&mut function, &[], &[Access::Write(a), Access::Write(b), Access::Read(a), Access::Read(b)]);
    (function, [a, b])
}

#[test]
fn the_checker_rejects_two_live_variables_in_one_slot() {
    let (function, _) = overlapping([1, 1]);
    assert!(accepts(&function, &[0, 1]));
    assert!(!accepts(&function, &[0, 0]));
}

#[test]
fn the_checker_rejects_a_write_to_half_of_a_wide_variable() {
    let (function, _) = overlapping([2, 1]);
    assert!(accepts(&function, &[0, 2]));
    assert!(!accepts(&function, &[0, 1]));
    let (function, _) = overlapping([1, 2]);
    assert!(!accepts(&function, &[1, 0]));
}

#[test]
fn the_checker_rejects_a_missing_slot_and_a_moved_argument() {
    let (mut function, [a, _]) = overlapping([1, 1]);
    assert!(!accepts(&function, &[0]));
    function.vars[a].fixed = Some(0);
    assert!(accepts(&function, &[0, 1]));
    assert!(!accepts(&function, &[1, 0]));
}

#[test]
fn the_checker_rejects_a_write_that_only_a_back_edge_exposes() {
    let mut function = Function::default();
    let [invariant, temporary] = [1, 1].map(|width| add_var(&mut function, width));
    add_block(&mut function, &[], &[Access::Write(invariant)]);
    function.add_edge(1);
    add_block(&mut function, &[], &[Access::Read(invariant), Access::Write(temporary)]);
    function.add_edge(1);
    assert!(accepts(&function, &[0, 1]));
    assert!(!accepts(&function, &[0, 0]));
}

#[test]
fn the_checker_rejects_a_move_over_a_live_variable() {
    let mut function = Function::default();
    let [source, param] = [1, 1].map(|width| add_var(&mut function, width));
    add_block(&mut function, &[], &[Access::Write(source)]);
    function.add_edge(1);
    function.add_move(param, None);
    add_block(&mut function, &[param], &[Access::Read(param), Access::Read(source)]);
    assert!(accepts(&function, &[0, 1]));
    assert!(!accepts(&function, &[0, 0]));
}

#[test]
fn the_checker_makes_the_moves_of_an_edge_at_once() {
    let mut function = Function::default();
    let [a, b, c, d] = [1; 4].map(|width| add_var(&mut function, width));
    add_block(&mut function, &[a, b], &[]);
    function.add_edge(1);
    function.add_move(c, Some(a));
    function.add_move(d, Some(b));
    add_block(&mut function, &[c, d], &[Access::Read(c), Access::Read(d)]);
    assert!(accepts(&function, &[0, 1, 1, 0]));
    assert!(!accepts(&function, &[0, 1, 1, 1]));
}

/// Makes about half of the accesses narrow, each as an instruction of its own.
fn narrow_accesses(function: &Function, random: &mut Random) -> Constraints {
    let mut constraints = Constraints::default();
    for block in 0..function.block_count() {
        for (&access, before) in function.accesses(block).iter().zip(function.position(block)..) {
            let narrow = match access {
                Access::Read(var) => Narrow { var, position: before, is_result: false },
                Access::Write(var) => Narrow { var, position: before + 1, is_result: true },
            };
            if !function.vars[narrow.var].is_optional && random.one_in(2) {
                constraints.narrow.push(narrow);
            }
        }
    }
    constraints
}

#[test]
fn dex_registers_are_sound_and_leave_room_for_temporaries() {
    let (mut function, mut liveness, mut registers) =
        (Function::default(), Liveness::default(), Registers::default());
    let mut temporaries = 0;
    for seed in 0..SEEDS {
        let mut random = Random(seed);
        generate(&mut function, &random_graph(&mut random), &mut random);
        let (constraints, spare) = (narrow_accesses(&function, &mut random), random.below(3));
        liveness.compute(&function);
        registers.place(&function, &liveness, &constraints, spare);
        assert!(registers.finish(&function) && registers.spare().len() == spare, "seed {seed}");
        for &Narrow { var, position, .. } in &constraints.narrow {
            let width = usize::from(function.vars[var].width);
            if usize::from(registers.home(var).unwrap()) + width > dalvik::LOW {
                let claimed = dalvik::mask(0, width);
                assert_eq!(registers.temporaries(position, 1) & claimed, claimed, "seed {seed}: {var}");
                temporaries += 1;
            }
        }
        for (var, data) in function.vars.iter_mut() {
            let mut words = registers.home(var).into_iter().flat_map(|home| home..home + data.width);
            assert!(
                words.all(|word| word < registers.count() && !registers.spare().contains(&word)),
                "seed {seed}"
            );
            // An argument's home need not be where it arrives.
            data.fixed = None;
        }
        assert_eq!(check(&function, |var| registers.home(var)), Ok(()), "seed {seed}");
    }
    assert!(temporaries > 100, "only {temporaries} operands were high");
}

#[test]
fn moves_between_overlapping_pairs_happen_at_once() {
    const SPARE: u16 = 10;
    let (mut moves, mut most_spare) = (ParallelMove::default(), 0);
    for seed in 0..10 * SEEDS {
        let mut random = Random(seed);
        let mut actual: Vec<u16> = (0..2 * SPARE).collect();
        let (mut expected, mut to) = (actual.clone(), 0);
        while to + 1 < SPARE {
            let (from, width) =
                (random.below(usize::from(SPARE) - 1) as u16, 1 + u16::from(random.one_in(2)));
            if !random.one_in(6) {
                moves.add(Transfer { to, from, width, tag: () });
                (0..width).for_each(|word| expected[usize::from(to + word)] = from + word);
            }
            to += width;
        }
        let spare = moves.sequence(SPARE);
        for step in moves.ordered() {
            assert!(step.to + step.width <= SPARE + spare, "seed {seed}");
            actual.copy_within(usize::from(step.from)..usize::from(step.from + step.width), step.to.into());
        }
        assert_eq!(actual[..SPARE.into()], expected[..SPARE.into()], "seed {seed}");
        most_spare = most_spare.max(spare);
    }
    assert!(most_spare > 2, "no cycles interlocked");
}
