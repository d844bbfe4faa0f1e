//! Branches, calls and exceptions.

use crate::program::{Outcome, Program};

const CALLEES: &str = "
method static T.trample(I)V {
entry(n):
  store(int thread 64) n
  call_runtime trample
  return
}
method static T.raise(II)V {
entry(a, b):
  class = class_constant A
  error = allocate class, 16L
  difference = sub a, b
  store(int object 12) error, difference
  call_runtime trample
  throw error
}
method static T.raiseIfOdd(I)I {
entry(n):
  odd = and n, 1
  trap ne T.raise(II)V odd, 0, n, 0
  return n
}
";

#[test]
fn switches_of_every_density() {
    let sparse: Vec<i64> = (-20..20).map(|n| n * n * n * 1000).collect();
    let extremes = |start: i32| (0..8).map(|n| i64::from(start) + n).collect::<Vec<_>>();
    let mixed =
        [extremes(i32::MIN), (0..30).map(|n| n * 3).collect(), vec![1000], extremes(i32::MAX - 7)].concat();
    let mut program = Program::default();
    for keys in [vec![], vec![0], vec![-1, 5, 300], sparse, extremes(i32::MIN), extremes(i32::MAX - 7), mixed]
    {
        // Some cases share their edge, and some are the default's.
        let result = |index: usize| index as i64 % 7 - 1;
        let cases: String =
            keys.iter().enumerate().map(|(n, key)| format!(" case {key} done({})", result(n))).collect();
        let method = program
            .add("(I)I", &format!("entry(k):\nswitch k default done(-1){cases}\ndone(r: int):\nreturn r"));
        for key in
            keys.iter().flat_map(|key| [key - 1, *key, key + 1]).chain([7]).map(|key| i64::from(key as i32))
        {
            program.expect(&method, &[key ^ 1 << 50], keys.iter().position(|&k| k == key).map_or(-1, result));
        }
    }
    program.run();
}

#[test]
fn loops_with_swaps_two_entries_and_no_body() {
    let mut program = Program::new(
        "method static T.fibonacci(I)J {
        entry(n):
          goto loop(n, 0L, 1L)
        loop(i: int, a: long, b: long):
          if le i, 0 then done else body
        body:
          sum = add a, b
          j = sub i, 1
          goto loop(j, b, sum)
        done:
          return a
        }
        method static T.zigzag(II)I {
        entry(n, side):
          if eq side, 0 then left(n, 0) else right(n, 0)
        left(i: int, x: int):
          y = add x, 1
          j = sub i, 1
          if lt j, 0 then done(x) else right(j, y)
        right(k: int, z: int):
          w = add z, 100
          l = sub k, 1
          if ge l, 0 then left(l, w) else done(z)
        done(r: int):
          return r
        }
        method static T.spin(I)I {
        entry(n):
          if eq n, 0 then one else done
        one:
          goto two
        two:
          goto one
        done:
          return n
        }
        ",
    );
    [(0, 0), (1, 1), (90, 2_880_067_194_370_816_120)]
        .iter()
        .for_each(|&(n, r)| program.expect("fibonacci", &[n], r));
    program.expect("zigzag", &[5, 0], 203);
    program.expect("zigzag", &[5, 1], 302);
    program.expect("spin", &[4], 4);
    program.run();
}

#[test]
fn arguments_in_registers_and_on_the_stack() {
    let descriptor = "(IDJFIIIIJIDDDDDDFD)D";
    let names = "a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r";
    let arguments = "x, y, 3L, 4f, x, 6, 7, 8, 5000000000L, x, y, 12.0, 13.0, 14.0, y, 16.0, 17f, 0.1";
    let mut program = Program::new(&format!(
        "method static T.forward{descriptor} {{
        entry({names}):
          call_runtime trample
          sum: double = call_runtime weigh {names}
          store(double thread 64) sum
          return sum
        }}
        "
    ));
    let terms = [-9., 2.5, 3., 4., -9., 6., 7., 8., 5e9, -9., 2.5, 12., 13., 14., 2.5, 16., 17., 0.1];
    let expected: f64 = terms.iter().zip(1..).map(|(term, weight)| term * f64::from(weight)).sum();
    for call in [
        format!("s: double = call_runtime weigh {arguments}"),
        format!("s = call T.forward{descriptor} {arguments}"),
        format!("call_if ne T.forward{descriptor} x, 0, {arguments}\ns = load(double thread 64)"),
    ] {
        let method =
            program.add("(IJ)D", &format!("entry(x, bits):\ny: double = reinterpret bits\n{call}\nreturn s"));
        program.expect(&method, &[-9, 2.5f64.to_bits() as i64], expected.to_bits() as i64);
    }
    program.run();
}

#[test]
fn an_indirect_call_goes_to_an_int() {
    let mut program = Program::new("method static T.first(II)I {\nentry(a, b):\nr = sub a, b\nreturn r\n}\n");
    let method = program.add(
        "(III)I",
        "entry(at, a, b):\ncode = CODE_ADDRESS at\nr: int = call_indirect code, b, a\nreturn r",
    );
    program.expect(&method, &[i64::from(cortado_abi::TEXT_ADDRESS) | 1 << 45, 2, 9], 7);
    program.run();
}

/// Code that makes `count` longs and as many doubles from `a`, and code that sums them into `sum`.
fn many_values(count: i64) -> (String, String) {
    // With a second variable operand, none sinks to its use.
    let pair =
        |n| format!("y{n} = add a, {n}L\nx{n} = add y{n}, z\ne{n} = to_double x{n}\nd{n} = add e{n}, dz\n");
    let make = format!("z = sub a, a\ndz = to_double z\n{}", (0..count).map(pair).collect::<String>());
    let add = |n| format!("l{n} = to_long d{n}\nt{n} = add s{n}, l{n}\ns{} = add t{n}, x{n}\n", n + 1);
    (make, format!("s0 = copy 0L\n{}sum = copy s{count}\n", (0..count).map(add).collect::<String>()))
}

#[test]
fn values_survive_calls_slow_paths_and_exceptions() {
    let mut program = Program::new(CALLEES);
    for count in [1, 8, 40] {
        let (make, sum) = many_values(count);
        for middle in [
            "call T.trample(I)V n",
            "call_if ne T.trample(I)V n, 0, n",
            "store(int thread POLL) n\npoll",
            "r = call T.raiseIfOdd(I)I n\ntry next catch all handler\nhandler(e: ref):\ngoto end\nnext:\ngoto end\nend:",
            "trap ne T.raise(II)V n, 0, 1, n\ntry next catch all handler\nhandler(e: ref):\ngoto end\nnext:\ngoto end\nend:",
            "throw null catch all handler\nhandler(e: ref):",
        ] {
            let method = program.add("(JI)J", &format!("entry(a, n):\n{make}{middle}\n{sum}return sum"));
            (0..2).for_each(|n| program.expect(&method, &[100, n], 200 * count + count * (count - 1)));
        }
    }
    program.run();
}

#[test]
fn handlers_get_their_arguments_and_only_their_instruction() {
    let mut program = Program::new(CALLEES);
    let method = program.add(
        "(III)I",
        "entry(a, b, c):
          trap eq T.raise(II)V a, 0, b, c
          trap eq T.raise(II)V a, 1, b, c
          try second catch all handler(1000, b)
        second:
          trap eq T.raise(II)V a, 2, c, b
          try third catch all handler(2000, c)
        third:
          r = call T.raiseIfOdd(I)I a
          try done catch all handler(3000, a)
        done:
          return r
        handler(e: ref, base: int, extra: int):
          call_runtime cortado_poll
          detail = load(int object 12) e
          hundreds = mul extra, 100
          some = add base, hundreds
          all = add some, detail
          return all",
    );
    program.expect_outcome(&method, &[0, 7, 2], Outcome::Uncaught);
    [(1, 1705), (2, 2195), (3, 3303), (4, 4)]
        .iter()
        .for_each(|&(a, result)| program.expect(&method, &[a, 7, 2], result));
    program.run();
}

#[test]
fn the_stack_limit_stops_recursion_and_a_large_frame() {
    let mut program =
        Program::new("method static T.endless()I {\nentry:\nr = call T.endless()I\nreturn r\n}\n");
    program.expect_outcome("endless", &[], Outcome::Overflow);
    let (make, sum) = many_values(1200);
    let leaf = program.add("(J)J", &format!("entry(a):\n{make}{sum}return sum"));
    let blocks = format!("entry(room):\ncall_runtime limit_stack room\nr = call T.{leaf}(J)J 0L\nreturn r");
    let method = program.add("(I)J", &blocks);
    program.expect(&method, &[60_000], 1200 * 1199);
    program.expect_outcome(&method, &[1000], Outcome::Overflow);
    program.run();
}
