//! Checks the control flow: the edges that each terminator has, what they pass, and where handlers sit.

use cortado_model::{Kind, Shape, Type};
use hashbrown::HashSet;

use super::Report;
use crate::{Block, Body, Catch, Cfg, Edge, Op};

pub(super) fn check(body: &Body, cfg: &Cfg, report: &mut Report) {
    let mut caught = HashSet::new();
    for &block in &body.layout {
        check_ways_in(body, cfg, block, report);
        check_terminator(body, cfg, block, report);
        check_handlers(body, block, &mut caught, report);
        for edge in &body[block].edges {
            check_arguments(body, block, edge, report);
        }
    }
}

fn check_ways_in(body: &Body, cfg: &Cfg, block: Block, report: &mut Report) {
    let incoming = cfg.incoming(block);
    let catches = incoming.iter().filter(|incoming| incoming.of(body).is_catch()).count();
    if !cfg.is_reachable(block) {
        report.in_block(block, "is unreachable");
    } else if block == Block::ENTRY && !incoming.is_empty() {
        report.in_block(
            block,
            format_args!("is the entry, but {} leads to it", report.block(incoming[0].from)),
        );
    }
    if catches > 0 && catches < incoming.len() {
        report.in_block(block, "is reached by both catch edges and normal edges");
    }
    if catches > 0 && body[block].params.first().is_none_or(|&first| body[first].kind != Kind::Reference) {
        report.in_block(block, "is a handler, but its first parameter is not the exception");
    }
}

fn check_terminator(body: &Body, cfg: &Cfg, block: Block, report: &mut Report) {
    let (data, op) = (&body[block], body.exit(block));
    let mut complain = |problem: &str| report.at(block, data.terminator, problem);
    let (normal, may_catch) = match op {
        Op::Goto => (1, false),
        Op::If(_) => (2, false),
        Op::Switch(keys) => {
            if !body[keys].is_sorted_by(|a, b| a < b) {
                complain("has keys that do not strictly increase");
            }
            (body[keys].len() + 1, false)
        }
        Op::Return => (0, false),
        Op::Throw => (0, true),
        Op::Try(_) => (1, true),
        _ => return,
    };
    let leading = data.edges.iter().take_while(|edge| !edge.is_catch()).count();
    if leading != normal {
        complain(&format!("has {leading} normal edges, and needs {normal}"));
    }
    if !data.edges[leading..].iter().all(Edge::is_catch) {
        complain("has a normal edge after a catch edge");
    }
    if !may_catch && leading < data.edges.len() {
        complain("has a catch edge, but cannot throw");
    }
    let Op::Try(guarded) = op else { return };
    if leading == data.edges.len() {
        complain("has no handler");
    }
    if body.needs_handlers(guarded) && data.instructions.last() != Some(&guarded) {
        complain("guards an instruction that can throw, but is not the last of the block");
    }
    if let Some(edge) = data.edges[..leading].first() {
        if !edge.arguments.is_empty() {
            complain("passes arguments along its normal edge");
        }
        if cfg.incoming(edge.target).len() > 1 {
            complain("has a normal edge that is not its target's only way in");
        }
    }
}

fn check_handlers(body: &Body, block: Block, caught: &mut HashSet<(Type, Block)>, report: &mut Report) {
    let edges = &body[block].edges;
    let mut complain = |problem| report.at(block, body[block].terminator, problem);
    for (index, edge) in edges.iter().enumerate() {
        match edge.catch {
            Catch::All if index + 1 < edges.len() => complain("has an edge after its catch-all"),
            Catch::Class(ty) if ty.shape != Shape::Class => complain("catches a type that is not a class"),
            Catch::Class(ty) if !caught.insert((ty, edge.target)) => complain("lists a handler twice"),
            _ => {}
        }
    }
    if !caught.is_empty() {
        caught.clear();
    }
}

fn check_arguments(body: &Body, block: Block, edge: &Edge, report: &mut Report) {
    // A handler without its exception has been reported as such.
    let Some(params) = body[edge.target].params.get(usize::from(edge.is_catch())..) else { return };
    let (arguments, terminator) = (&body[edge.arguments], body[block].terminator);
    if arguments.len() != params.len() {
        let (passed, target, taken) = (arguments.len(), report.block(edge.target), params.len());
        return report.at(
            block,
            terminator,
            format_args!("passes {passed} arguments to {target}, which takes {taken}"),
        );
    }
    for (&argument, &param) in arguments.iter().zip(params).filter(|&(&a, &p)| body[a].kind != body[p].kind) {
        let [argument, param] =
            [argument, param].map(|value| format!("{} {}", body[value].kind.name(), report.value(value)));
        report.at(block, terminator, format_args!("passes {argument} to {param}"));
    }
}
