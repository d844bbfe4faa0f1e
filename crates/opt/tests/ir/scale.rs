//! Bodies too large for a file.

use std::time::{Duration, Instant};

use cortado_opt::{Optimizer, Pipeline, Request};
use libtest_mimic::Failed;

use crate::trial::{self, Plan};

/// `count` copies of `step`, in which `#` is the copy's number and `+` the next one's.
fn repeated(start: &str, step: &str, end: &str, count: usize) -> String {
    let numbered = |text: &str, index: usize| {
        text.replace('#', &index.to_string()).replace('+', &(index + 1).to_string())
    };
    let steps: String = (0..count).map(|index| numbered(step, index)).collect();
    format!("method T.big(I[I)V {{\nentry(t, a, s):\n{start}{steps}{}}}\n", numbered(end, count))
}

/// E8: past 500 queries a load still crosses merges with no write at all, but no longer those with a write of
/// another class.
pub fn queries_past_the_cap() -> Result<(), Failed> {
    for (arm, reused) in [("n# = negate a", 600), ("put_field T.j:I t, #", 500)] {
        let step = format!("b#:\nx# = get_field T.i:I t\nif eq a, # then b+ else w#\nw#:\n{arm}\ngoto b+\n");
        let (program, bodies) = trial::parse(&repeated("goto b0\n", &step, "b#:\nreturn\n", 601))?;
        let plan = Plan { program: &program, pipeline: Pipeline::Speed, passes: &["early-cse"] };
        let counters = plan.run(&mut Optimizer::default(), &bodies[0], None, false)?.counters;
        assert!(counters.contains(&("reuse-load", reused)), "{counters:?}");
    }
    Ok(())
}

/// Larger than any method of a class file, so that recursion would overflow and a quadratic pass take minutes.
pub fn huge_bodies() -> Result<(), Failed> {
    const COUNT: usize = 40_000;
    const PATIENCE: Duration = Duration::from_secs(10);
    let handler = "b#:\nreturn\nh(e: java/lang/Throwable, p: int):\nput_field T.j:I t, p\nreturn\n";
    let shapes = [
        ("x0 = copy a\n", "x+ = add x#, 1\narray_store int s, #, x+\ny# = get_field T.i:I t\n", "return\n"),
        ("goto b0\n", "b#:\ngoto b+\n", "b#:\nreturn\n"),
        (
            "goto b0\n",
            "b#:\nif eq a, # then r# else b+\nr#:\nput_field T.i:I t, 1\nreturn\n",
            "b#:\nreturn\n",
        ),
        ("goto b0\n", "b#:\nx# = array_load int s, #\ntry b+ catch all h(#)\n", handler),
        (
            "goto b0(0)\n",
            "b#(p#: int):\nif lt p#, a then w# else b+(0)\nw#:\nx# = array_load int s, p#\nn# = add p#, 1\ngoto b#(n#)\n",
            "b#(p#: int):\nreturn\n",
        ),
        ("goto b0(a)\n", "b#(p#: int):\nif eq p#, 0 then b+(1) else b+(0)\n", "b#(p#: int):\nreturn\n"),
    ];
    for (start, step, end) in shapes {
        let (program, bodies) = trial::parse(&repeated(start, step, end, COUNT))?;
        for pipeline in [Pipeline::Size, Pipeline::Speed, Pipeline::Native, Pipeline::Fold] {
            let request = Request { program: &program, pipeline, rewrite_limit: None, collide_hashes: false };
            let (mut body, started) = (bodies[0].clone(), Instant::now());
            Optimizer::default().run(&mut body, &request, &mut |_, _, _| {});
            assert!(started.elapsed() < PATIENCE, "{pipeline:?} took {:?} on\n{step}", started.elapsed());
            cortado_ir::check(&body)?;
        }
    }
    Ok(())
}
