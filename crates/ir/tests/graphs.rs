//! Dominators and loops agree with their definitions on random graphs, most of them irreducible.

use cortado_ir::{Block, Body, Catch, Cfg, Dominators, Loops, Op, Position};

fn random_graph(mut seed: u64) -> Body {
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    let mut body = Body::default();
    let blocks: Vec<Block> = (0..2 + below(12)).map(|_| body.add_block()).collect();
    for &block in &blocks {
        body.terminate(block, Op::Goto, &[], Position::UNKNOWN);
        for _ in 0..1 + below(3) {
            body.add_edge(block, blocks[1 + below(blocks.len() - 1)], &[], Catch::Nothing);
        }
    }
    body
}

/// Whether a path of at least one edge leads from `from` to `to`, entering only blocks that are `open`.
fn leads(body: &Body, from: Block, to: Block, open: impl Fn(Block) -> bool) -> bool {
    let (mut seen, mut stack) = (Vec::new(), vec![from]);
    while let Some(block) = stack.pop() {
        for edge in &body[block].edges {
            if open(edge.target) && !seen.contains(&edge.target) {
                seen.push(edge.target);
                stack.push(edge.target);
            }
        }
    }
    seen.contains(&to)
}

#[test]
fn g2_a_dominator_is_on_every_path_from_the_entry() {
    for body in (0..1000).map(random_graph) {
        let cfg = Cfg::of(&body);
        let dominators = Dominators::of(&body, &cfg);
        let blocks = &cfg.reverse_postorder()[1..];
        for (&above, &below) in blocks.iter().flat_map(|a| blocks.iter().map(move |b| (a, b))) {
            let is_avoidable = leads(&body, Block::ENTRY, below, |block| block != above);
            assert_eq!(dominators.dominates(above, below), !is_avoidable, "{body}");
        }
    }
}

#[test]
fn g8_a_loop_is_the_cycles_through_its_header_and_later_blocks() {
    let mut loops = Loops::default();
    for body in (0..1000).map(random_graph) {
        let cfg = Cfg::of(&body);
        let dominators = Dominators::of(&body, &cfg);
        loops.compute(&body, &cfg);
        let blocks = cfg.reverse_postorder();
        for &header in blocks {
            let open = |block| cfg.rank(block) >= cfg.rank(header);
            let id = loops.innermost(header).filter(|&id| loops[id].header == header);
            assert_eq!(id.is_some(), leads(&body, header, header, open), "{body}");
            let Some(id) = id else { continue };
            for &block in blocks {
                let is_inside = leads(&body, header, block, open) && leads(&body, block, header, open);
                assert_eq!(loops.contains(id, block), is_inside, "{body}");
            }
            let escapes = |&block: &Block| loops.contains(id, block) && !dominators.dominates(header, block);
            assert_eq!(loops[id].is_irreducible, blocks.iter().any(escapes), "{body}");
            assert_eq!(
                loops.depth(header) as usize,
                loops.iter().filter(|&id| loops.contains(id, header)).count()
            );
        }
    }
}
