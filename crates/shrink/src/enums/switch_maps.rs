//! Switches on an enum's ordinals themselves.
//!
//! Compilers go through an array from ordinals to case numbers, so that the enum may change without its users. javac
//! and kotlinc fill those in the initializer of a synthetic class, and ecj in a synthetic method. Filling a map
//! initializes every enum that the same code mentions, so a read of a constant of each takes the map's place.

use cortado_ir::{Block, Body, Cfg, Checks, Condition, Constant, Element, Invoke, Op, Value};
use cortado_model::{FieldRef, Result, Type};
use cortado_program::{Editor, Item, map_instructions};
use cranelift_entity::EntityRef;
use hashbrown::HashMap;
use rayon::prelude::*;

use super::fillers::{Filler, Map, is_ordinal, number_cases, read_filler};
use super::{callee, int_constant};
use crate::{Config, Program};

/// Roughly, in a class file: a case of a map, and a read that initializes an enum.
const CASE_BYTES: usize = 50;
const READ_BYTES: usize = 4;

/// A filler and one of its maps.
type MapIndex = (usize, usize);

/// `read[ordinal]`, and the branches on the result.
struct Site {
    map: MapIndex,
    read: Value,
    load: Value,
    branches: Vec<Block>,
}

pub(crate) fn remove_switch_maps(program: &mut Program, config: &Config) -> Result<bool> {
    if !config.rules.options.allows_optimization("code/simplification/branch") {
        return Ok(false);
    }
    let mut fillers: Vec<Filler> =
        program.bodies.all.par_iter().filter_map(|body| read_filler(program, body)).collect();
    if fillers.is_empty() {
        return Ok(false);
    }
    number_cases(program, &mut fillers);
    let mut sources = HashMap::new();
    for (index, filler) in fillers.iter().enumerate() {
        sources.extend(filler.maps.iter().zip(0..).filter_map(|(map, at)| Some((map.source?, (index, at)))));
    }
    let search = Search { program, fillers: &fillers, sources };
    let (sites, misused): (Vec<Vec<Site>>, Vec<Vec<MapIndex>>) =
        program.bodies.all.par_iter().map(|body| search.sites(body)).unzip();
    misused.into_iter().flatten().for_each(|(filler, map)| fillers[filler].maps[map].ordinals = None);
    sites.iter().flatten().for_each(|site| fillers[site.map.0].maps[site.map.1].sites += 1);
    fillers.iter_mut().for_each(Filler::settle);
    program.bodies.all.par_iter_mut().zip(sites).for_each(|(body, mut sites)| {
        sites.retain(|site| fillers[site.map.0].maps[site.map.1].ordinals.is_some());
        if !sites.is_empty() {
            rewrite_sites(body, &sites, &fillers);
        }
    });
    let mut changed = false;
    for filler in fillers.iter().filter(|filler| filler.maps.iter().any(|map| map.ordinals.is_some())) {
        changed = true;
        if filler.maps.iter().any(|map| map.ordinals.is_none()) {
            trim_filler(program.bodies.get_mut(filler.method).expect("it was read"), filler);
        }
    }
    Ok(changed)
}

impl Filler {
    /// The maps of one enum go together, and only if that saves bytes.
    fn settle(&mut self) {
        let costs = |map: &Map| map.sites * self.initializes.len() * READ_BYTES;
        let stays = |map: &&Map| map.ordinals.is_none() || costs(map) > (map.cases.len() + 4) * CASE_BYTES;
        let staying: Vec<Type> = self.maps.iter().filter(stays).map(|map| map.enumeration).collect();
        for map in self.maps.iter_mut().filter(|map| staying.contains(&map.enumeration)) {
            map.ordinals = None;
        }
    }
}

struct Search<'s> {
    program: &'s Program<'s>,
    fillers: &'s [Filler],
    sources: HashMap<Item, MapIndex>,
}

impl Search<'_> {
    fn map_in(&self, op: Op) -> Option<MapIndex> {
        let item = match op {
            Op::GetStatic(field) | Op::PutStatic(field) if field.name.bytes().starts_with(b"$") => {
                Item::Field(field.id()?)
            }
            Op::Invoke(Invoke::Static, _, method) if method.name.bytes().starts_with(b"$") => {
                Item::Method(method)
            }
            _ => return None,
        };
        self.sources.get(&item).copied()
    }

    /// With the maps that the body uses in any other way.
    fn sites(&self, body: &Body) -> (Vec<Site>, Vec<MapIndex>) {
        let reads: Vec<(Value, MapIndex)> = body
            .instructions()
            .filter_map(|value| Some((value, self.map_in(body[value].op)?)))
            .filter(|(_, map)| self.fillers[map.0].method != body.method)
            .collect();
        let (mut sites, mut misused) = (Vec::new(), Vec::new());
        if !reads.is_empty() {
            let users = Users::of(body);
            for (read, map) in reads {
                match self.site(body, &users, read, map) {
                    Some(site) => sites.push(site),
                    None => misused.push(map),
                }
            }
        }
        (sites, misused)
    }

    fn site(&self, body: &Body, users: &Users, read: Value, map: MapIndex) -> Option<Site> {
        let (filler, from) = (&self.fillers[map.0], body.method);
        let Map { enumeration, ordinals, .. } = &filler.maps[map.1];
        let &[load] = &users.by_value[read.index()][..] else { return None };
        let (Op::ArrayLoad(Element::Int), &[_, index]) = (body[load].op, body.operands(load)) else {
            return None;
        };
        let links = |field: &FieldRef| self.program.universe.linked(from, Op::GetStatic(*field)).is_some();
        // While the enum makes its constants, filling the map fails.
        let is_early = (from.is_constructor() || from.is_class_initializer()) && from.owner == *enumeration;
        let is_plain = callee(body, index)
            .is_some_and(|method| is_ordinal(method) && method.owner == *enumeration)
            && !body[read].checks.contains(Checks::LINK)
            && (filler.method.is_class_initializer() || filler.method.owner == from.owner)
            && filler.initializes.iter().all(links);
        let mut branches = Vec::new();
        (is_plain && !is_early && users.branches(body, load, ordinals.as_ref()?, &mut branches))
            .then_some(Site { map, read, load, branches })
    }
}

/// For each value, the instructions and terminators that take it, and the parameters that it is passed to.
struct Users {
    by_value: Vec<Vec<Value>>,
    arguments: HashMap<Value, Vec<Value>>,
}

impl Users {
    fn of(body: &Body) -> Self {
        let mut users = Self { by_value: vec![Vec::new(); body.value_count()], arguments: HashMap::new() };
        for &block in &body.layout {
            for &user in body[block].instructions.iter().chain([&body[block].terminator]) {
                body.operands(user).iter().for_each(|operand| users.by_value[operand.index()].push(user));
            }
            for edge in &body[block].edges {
                for (&argument, &param) in body[edge.arguments].iter().zip(body.edge_params(edge)) {
                    users.by_value[argument.index()].push(param);
                    users.arguments.entry(param).or_default().push(argument);
                }
            }
        }
        users
    }

    /// Collects the blocks that branch on a case number, and returns whether it has no other use. kotlinc first
    /// merges it with -1, for null, which is no ordinal either.
    fn branches(
        &self,
        body: &Body,
        number: Value,
        ordinals: &HashMap<i32, i32>,
        found: &mut Vec<Block>,
    ) -> bool {
        let is_negative =
            |value: Value| int_constant(body, value).is_some_and(|it| it < 0 && !ordinals.contains_key(&it));
        self.by_value[number.index()].iter().all(|&user| {
            let is_branch = match (body[user].op, body.operands(user)) {
                (Op::Switch(keys), _) => !body[keys].contains(&0) || is_default(body, body[user].block, 0),
                (Op::If(Condition::Eq | Condition::Ne), &[_, key]) => {
                    int_constant(body, key).is_some_and(|it| it != 0)
                }
                (Op::Param(_), _) if !matches!(body[number].op, Op::Param(_)) => {
                    return self.arguments[&user].iter().all(|&it| it == number || is_negative(it))
                        && self.branches(body, user, ordinals, found);
                }
                _ => false,
            };
            found.push(body[user].block);
            is_branch
        })
    }
}

/// Whether a key of the block's switch, as fills a gap in a table, leads where the default does.
fn is_default(body: &Body, block: Block, key: i32) -> bool {
    let (Op::Switch(keys), edges) = (body.exit(block), &body[block].edges) else { return false };
    body[keys].binary_search(&key).is_ok_and(|index| {
        let (case, default) = (edges[index + 1], edges[0]);
        case.target == default.target && body[case.arguments] == body[default.arguments]
    })
}

fn rewrite_sites(body: &mut Body, sites: &[Site], fillers: &[Filler]) {
    for site in sites {
        let ordinals = fillers[site.map.0].maps[site.map.1].ordinals.as_ref().expect("the map goes");
        let translate = |case: i32| ordinals.get(&case).copied().or((case < 0).then_some(case));
        site.branches.iter().for_each(|&block| renumber(body, block, translate));
    }
    let by_value: HashMap<Value, &Site> =
        sites.iter().flat_map(|site| [(site.read, site), (site.load, site)]).collect();
    let mut cfg = Cfg::default();
    map_instructions(body, &mut cfg, |editor, _, value| match by_value.get(&value) {
        None => editor.keep(value),
        Some(site) if site.load == value => editor.body.replace(value, editor.body.operands(value)[1]),
        Some(site) => {
            fillers[site.map.0].initializes.iter().for_each(|&constant| initialize(editor, constant));
            editor.body.remove(value);
        }
    });
    cfg.compute(body);
    body.remove_unreachable(&cfg);
}

fn initialize(editor: &mut Editor, constant: FieldRef) {
    let read =
        editor.body.create(Block::NONE, Op::GetStatic(constant), constant.ty.kind, &[], editor.position);
    editor.body[read].checks = Checks::INIT;
    editor.keep(read);
}

/// `translate` gives `None` for a number that no constant has.
fn renumber(body: &mut Body, block: Block, translate: impl Fn(i32) -> Option<i32>) {
    let terminator = body[block].terminator;
    if let Op::Switch(keys) = body[terminator].op {
        let cases = body[keys].iter().zip(&body[block].edges[1..]);
        let mut cases: Vec<_> = cases.filter_map(|(&key, &edge)| Some((translate(key)?, edge))).collect();
        cases.sort_by_key(|&(key, _)| key);
        body[terminator].op = Op::Switch(body.add_switch_keys(cases.iter().map(|&(key, _)| key)));
        body[block].edges.splice(1.., cases.into_iter().map(|(_, edge)| edge));
    } else {
        let operands = body[terminator].operands;
        let key = int_constant(body, body[operands][1]).and_then(translate).unwrap_or(i32::MAX);
        body[operands][1] = body.intern(Constant::Int(key));
    }
}

/// Leaves the code for the maps that stay.
fn trim_filler(body: &mut Body, filler: &Filler) {
    let goes = |ty: Type| filler.maps.iter().any(|map| map.enumeration == ty && map.ordinals.is_some());
    let gone: HashMap<Value, Type> =
        filler.instructions.iter().copied().filter(|&(_, ty)| goes(ty)).collect();
    // What follows the read of a lost constant never ran, and may use what now goes.
    if body
        .instructions()
        .any(|it| matches!(body[it].op, Op::GetStatic(field) if field.declaration.is_none()))
    {
        return;
    }
    map_instructions(body, &mut Cfg::default(), |editor, _, value| {
        let Some(&enumeration) = gone.get(&value) else { return editor.keep(value) };
        if matches!(editor.body[value].op, Op::Invoke(Invoke::Static, ..)) {
            filler
                .initializes
                .iter()
                .filter(|it| it.owner == enumeration)
                .for_each(|&it| initialize(editor, it));
        }
        editor.body.remove(value);
    });
}
