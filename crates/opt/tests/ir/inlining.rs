//! The inliner, judged by an interpreter that runs the callees of the calls that remain.

use std::time::{Duration, Instant};

use cortado_interp::compare_with;
use cortado_ir::{Body, Op, Value, check_with};
use cortado_opt::{CallContext, Inliner, Optimizer, Pipeline};
use libtest_mimic::Failed;

use crate::trial::{self, NATIVE, Plan, TestProgram};

const CALLEES: &str = "
method T.get()I {
entry(this):
  x = get_field T.i:I this checks() @7
  return x
}
method T.late()I {
entry(this):
  y = invoke_static Other.unknown(I)I 1 @6
  x = get_field T.i:I this checks() @7
  return x
}
method static Other.sign(I)B {
entry(x):
  switch x default wide case 0 zero case 5 five
zero:
  return 0
five:
  return 300
wide:
  return x
}
method static Other.odd(I)Z {
entry(x):
  return x
}
method static Other.fail(Ljava/lang/Throwable;)I {
entry(e):
  throw e @3
}
method static Other.share([II)I {
entry(a, n):
  x = array_load int a, 0 @1
  y = div x, n @2
  try ok catch java/lang/ArithmeticException zero
ok:
  z = invoke_static Other.unknown(I)I y @3
  try done catch all again
done:
  return z
zero(e: java/lang/Throwable):
  return -1
again(f: java/lang/Throwable):
  throw f @4
}
method static Other.down(I)I {
entry(n):
  if le n, 0 then end else more
end:
  return 0
more:
  m = and n, 3
  k = sub m, 1
  r = invoke_static Other.down(I)I k @9
  s = add r, n
  return s
}
method static synchronized Other.locked()V {
entry:
  return
}
method static Other.spin(I)V {
entry(n):
  goto head(0)
head(i: int):
  invoke_static Other.inner()V
  j = add i, 1
  if lt j, 3 then head(j) else end
end:
  return
}
";

fn callee<'a>(callees: &'a [Body], body: &Body, call: Value) -> Option<&'a Body> {
    callees.iter().find(|callee| matches!(body[call].op, Op::Invoke(_, _, method) if method == callee.method))
}

/// Inlines three levels deep, and compares the result with the input, before and after it is optimized.
pub fn judge(program: &TestProgram, input: &Body, callees: &[Body]) -> Result<Body, Failed> {
    let callees: Vec<_> = callees.iter().map(trial::linked).collect();
    let (input, mut output) = (trial::linked(input), trial::linked(input));
    let has_inlined = Inliner::default()
        .run(&mut output, &mut |body, call, at| callee(&callees, body, call).filter(|_| at.depth < 3));
    assert_eq!(has_inlined, output.to_string() != input.to_string());
    check_with(&output, NATIVE).map_err(|violations| format!("{violations}\n{output}"))?;
    let plan = Plan { program, pipeline: Pipeline::Native, passes: &[] };
    let optimized = plan.run(&mut Optimizer::default(), &output, None, false)?.body;
    let callees: Vec<_> = callees.iter().map(|callee| program.spell_out(callee)).collect();
    for result in [&output, &optimized] {
        compare_with(&program.spell_out(&input), &program.spell_out(result), program, &callees, NATIVE)
            .map_err(|difference| format!("{difference}\nfrom\n{input}\nto\n{result}"))?;
    }
    Ok(output)
}

/// In `code`, a bar separates lines.
fn caller(code: &str) -> Result<(TestProgram, Vec<Body>), Failed> {
    let header = "method static T.f(LT;I[ILjava/lang/Throwable;)I {\nentry(t, n, a, e):";
    trial::parse(&format!("{header}\n{}\n}}{CALLEES}", code.replace('|', "\n")))
}

pub fn cases() -> Result<(), Failed> {
    const CATCH: &str =
        "try ok catch all h(n) | ok: | return x | h(c: java/lang/Throwable, p: int): | return p";
    // The code, what its result must have, and what it must not.
    let cases: &[(String, &[&str], &[&str])] = &[
        ("x = invoke_special T.get()I t @2 | return x".into(), &["v0 checks(null) @2"], &["null_check"]),
        (
            "x = invoke_special T.late()I t @2 | return x".into(),
            &["null_check v0 @2", "@T.late()I:7 @2"],
            &["b1"],
        ),
        ("null_check t | x = invoke_special T.get()I t checks() @2 | return x".into(), &[], &["v0 @2"]),
        (format!("x = invoke_special T.late()I t @2 | {CATCH}"), &["null_check v0 @2\n  try"], &[]),
        (format!("x = invoke_special T.get()I t @2 | {CATCH}"), &["checks(null) @2\n  try"], &[]),
        (
            "x = invoke_static Other.sign(I)B n @2 | return x".into(),
            &["initialize Other @2", "case 5", "to_byte 300", "to_byte v1"],
            &["to_byte 0"],
        ),
        ("x = invoke_static Other.odd(I)Z n | return x".into(), &["and v1, 1"], &[]),
        (
            "x = invoke_static Other.fail(Ljava/lang/Throwable;)I e | y = add x, 1 | return y".into(),
            &["throw v3"],
            &["add"],
        ),
        (
            format!("x = invoke_static Other.fail(Ljava/lang/Throwable;)I e | {CATCH}"),
            &["throw v3 catch all"],
            &[],
        ),
        (format!("x = invoke_static Other.share([II)I a, n @5 | {CATCH}"), &["Exception b5 catch all"], &[]),
        ("x = invoke_static Other.share([II)I a, n @5 | return x".into(), &[], &["Other.share([II)I v"]),
        (
            "x = invoke_static Other.down(I)I n @1 | return x".into(),
            &[":9 @Other.down(I)I:9 @Other.down(I)I:9 @1"],
            &[],
        ),
        ("invoke_static Other.locked()V | return 0".into(), &["invoke_static Other.locked"], &[]),
    ];
    for (code, present, absent) in cases {
        let (program, bodies) = caller(code)?;
        let output = judge(&program, &bodies[0], &bodies[1..])?.to_string();
        let wrong = present.iter().find(|text| !output.contains(*text));
        if let Some(text) = wrong.or(absent.iter().find(|text| output.contains(*text))) {
            return Err(format!("`{text}` is not as expected in\n{output}").into());
        }
    }
    Ok(())
}

pub fn contexts() -> Result<(), Failed> {
    let (_, mut bodies) = caller(
        "goto head | head: | invoke_static Other.spin(I)V n | try next catch all h \
         | next: | switch n default head case 0 bad case 1 good \
         | bad: | invoke_static Other.spin(I)V n | throw e \
         | h(c: java/lang/Throwable): | invoke_static Other.caught()V | goto good \
         | good: | invoke_static Other.last()V | return 0",
    )?;
    let (mut body, mut seen) = (bodies.remove(0), Vec::new());
    Inliner::default().run(
        &mut body,
        &mut |body, call, CallContext { depth, loop_depth, is_cold, size, .. }| {
            let Op::Invoke(_, _, method) = body[call].op else { panic!("only calls are offered") };
            seen.push(format!("{} {depth} {loop_depth} {is_cold} {size}", method.name));
            callee(&bodies, body, call)
        },
    );
    let expected = [
        "spin 0 1 false 4",
        "inner 1 2 false 6",
        "spin 0 0 true 6",
        "inner 1 1 true 8",
        "caught 0 0 true 8",
        "last 0 0 false 8",
    ];
    assert_eq!(seen, expected);
    Ok(())
}

/// Moving the rest of the block at each call would take minutes.
pub fn is_linear() -> Result<(), Failed> {
    let calls: String =
        (0..50_000).map(|index| format!("x{} = invoke_static Other.sign(I)B x{index}|", index + 1)).collect();
    let (_, mut bodies) = caller(&format!("x0 = add n, 1 | {calls} return x50000"))?;
    let (mut body, started) = (bodies.remove(0), Instant::now());
    assert!(Inliner::default().run(&mut body, &mut |body, call, _| callee(&bodies, body, call)));
    assert!(started.elapsed() < Duration::from_secs(10), "it took {:?}", started.elapsed());
    Ok(check_with(&body, NATIVE)?)
}
