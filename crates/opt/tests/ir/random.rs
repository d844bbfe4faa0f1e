//! Generates bodies from seeds, and compares each with what the pipelines and the inliner make of it.

use std::collections::HashSet;

use cortado_ir::{Body, Cfg, RedundantParameters};
use cortado_opt::{Optimizer, Pipeline, rewrite_names};
use libtest_mimic::Failed;

use crate::generator::{Generator, LOWERED_TEMPLATES, OBJECT_TEMPLATES, TEMPLATES, WEB_TEMPLATES};
use crate::inlining;
use crate::trial::{self, Plan, TestProgram};

const DEFAULT_SEEDS: u64 = 100;

/// `CORTADO_SEEDS` sets how many bodies to try.
fn seeds() -> Result<u64, Failed> {
    Ok(std::env::var("CORTADO_SEEDS").map_or(Ok(DEFAULT_SEEDS), |count| count.parse())?)
}

/// Leaves the bodies as a front end would.
fn parse(text: &str) -> Result<(TestProgram, Vec<Body>), Failed> {
    let (program, mut bodies) = trial::parse(text)?;
    for body in &mut bodies {
        body.prune_catch_edges();
        let cfg = Cfg::of(body);
        body.remove_unreachable(&cfg);
        RedundantParameters::default().remove(body, &cfg);
    }
    Ok((program, bodies))
}

/// Returns the kinds of rewrite that no body needed, or none if there were too few bodies to tell.
fn run(pipelines: &[Pipeline], generate: impl Fn(u64) -> String) -> Result<Vec<&'static str>, Failed> {
    let (mut optimizer, mut fired, mut inconclusive) = (Optimizer::default(), HashSet::new(), 0);
    for seed in 0..seeds()? {
        let (program, bodies) = parse(&generate(seed))?;
        for &pipeline in pipelines {
            let body = &trial::input_for(pipeline, &bodies[0]);
            match (Plan { program: &program, pipeline, passes: &[] }).stress(&mut optimizer, body, 13) {
                Ok(outcome) => fired.extend(outcome.counters.iter().map(|&(name, _)| name)),
                // Some loops never end, and some lowered accesses never have a valid index.
                Err(failed)
                    if failed.message().is_some_and(|it| it.starts_with("every run was inconclusive")) =>
                {
                    inconclusive += 1;
                }
                Err(failed) => {
                    let message = failed.message().unwrap_or_default();
                    return Err(format!("seed {seed}, {pipeline:?}: {message}").into());
                }
            }
        }
    }
    assert!(inconclusive <= seeds()? / 20, "{inconclusive} bodies could not be judged");
    let is_enough = seeds()? >= DEFAULT_SEEDS;
    Ok(rewrite_names().iter().copied().filter(|name| is_enough && !fired.contains(name)).collect())
}

pub fn test() -> Result<(), Failed> {
    let idle = run(&trial::PIPELINES, |seed| Generator::new(seed, TEMPLATES).body("T"))?;
    assert!(3 * idle.len() < rewrite_names().len(), "no body needed {idle:?}");
    Ok(())
}

pub fn test_loops() -> Result<(), Failed> {
    let idle = run(&[Pipeline::Native, Pipeline::Loops], |seed| {
        let mut generator = Generator::new(seed, TEMPLATES);
        generator.has_loops = true;
        generator.body("T")
    })?;
    assert!(
        ["hoist", "peel-loop", "speculate-loop"].iter().all(|name| !idle.contains(name)),
        "no body needed {idle:?}"
    );
    Ok(())
}

pub fn test_objects() -> Result<(), Failed> {
    let idle = run(&[Pipeline::Native], |seed| Generator::new(seed, OBJECT_TEMPLATES).body("T"))?;
    assert!(!idle.contains(&"replace-object"), "no body needed {idle:?}");
    Ok(())
}

pub fn test_webs() -> Result<(), Failed> {
    let idle = run(&[Pipeline::Native], |seed| {
        let mut generator = Generator::new(seed, WEB_TEMPLATES);
        generator.makes_objects = true;
        generator.body("T")
    })?;
    assert!(!idle.contains(&"split-object"), "no body needed {idle:?}");
    Ok(())
}

pub fn test_lowered() -> Result<(), Failed> {
    let idle = run(&[Pipeline::Lowered], |seed| Generator::new(seed, LOWERED_TEMPLATES).body("T"))?;
    assert!(!idle.contains(&"remove-trap") && !idle.contains(&"fold-address"), "no body needed {idle:?}");
    Ok(())
}

/// `T.random` calls `Other.random`, which calls `Sub.random`.
pub fn test_inlining() -> Result<(), Failed> {
    const CALLS: [&str; 2] = [
        "I=invoke_static Other.random(IIIJDLT;LT;Ljava/lang/Object;[I[B)I $I, $I, $I, $L, $D, $T, %T, $O, %A, %B",
        "I=invoke_static Sub.random(IIIJDLT;LT;Ljava/lang/Object;[I[B)I $I, $I, $I, $L, $D, $T, %T, $O, %A, %B",
    ];
    let mut inlined = 0;
    for seed in 0..seeds()? / 2 {
        let caller = |index: usize, owner| {
            let pool = [TEMPLATES, &[CALLS[index]; 16]].concat();
            Generator::new(6 * seed + 2 * index as u64, &pool).body(owner)
        };
        let text = caller(0, "T") + &caller(1, "Other") + &Generator::new(seed, TEMPLATES).body("Sub");
        let (program, bodies) = parse(&text)?;
        let output = inlining::judge(&program, &bodies[0], &bodies[1..])
            .map_err(|failed| format!("seed {seed}: {}", failed.message().unwrap_or_default()))?;
        inlined += u64::from(output.positions.len() > bodies[0].positions.len());
    }
    assert!(inlined >= seeds()? / 8, "only {inlined} bodies had a call");
    Ok(())
}
