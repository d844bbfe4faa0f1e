//! Loads, stores, cards and allocation. The test runtime moves every object whenever it is called.

use crate::program::Program;

const NEW_ARRAY: &str = "class = class_constant A\narray = allocate class, 1024L, 9";

#[test]
fn each_scalar_is_truncated_and_extended_at_each_kind_of_address() {
    type Extension = fn(i64) -> i64;
    let scalars: [(&str, i64, Extension); 4] = [
        ("byte", 1, |v| (v as i8).into()),
        ("char", 2, |v| (v as u16).into()),
        ("short", 2, |v| (v as i16).into()),
        ("int", 4, |v| (v as i32).into()),
    ];
    let mut program = Program::new("class S { static f:J }\n");
    for (scalar, size, extend) in scalars {
        let accesses = [
            ("", format!("({scalar} object element 16) array, i")),
            ("", format!("({scalar} object element 16) array, 3")),
            ("w = to_long i\ns = shl w, 2\no = add s, 16L\n", format!("({scalar} object bytes 0) array, o")),
            ("f = static_address S.f:J\n", format!("({scalar} address element 0) f, i")),
            ("f = static_address S.f:J\no = add f, 8L\n", format!("({scalar} object bytes 0) null, o")),
            ("f = static_address S.f:J\no = to_int f\n", format!("({scalar} address volatile 4) o")),
            ("", format!("({scalar} thread element 64) i")),
        ];
        for (before, access) in &accesses {
            let start = format!("entry(i, v):\n{NEW_ARRAY}\n{before}store{access}, v\nx = load{access}\n");
            type Use = fn(i64) -> i64;
            let uses: [(&str, Use); 7] = [
                ("add x, 0", |x| x),
                ("and x, 255", |x| x & 255),
                ("to_char x", |x| x & 0xffff),
                ("test lt x, 0", |x| (x < 0).into()),
                ("test eq x, 0", |x| (x == 0).into()),
                ("test gt x, -128", |x| (x > -128).into()),
                ("test eq x, 128", |x| (x == 128).into()),
            ];
            for (code, expected) in uses {
                let method = program.add("(II)I", &format!("{start}r = {code}\nreturn r"));
                for value in [0, 128, -128, 0x8000, 0x1_0000, -1, 0x1234_5678] {
                    program.expect(&method, &[3, value], expected(extend(value)));
                }
            }
        }
        // A store leaves its neighbours alone.
        let blocks = format!(
            "entry(i):\n{NEW_ARRAY}\nstore({scalar} object element 16) array, i, -1\nr = load(long object 16) array\nreturn r"
        );
        let method = program.add("(I)J", &blocks);
        program.expect(&method, &[1], ((1 << (8 * size)) - 1) << (8 * size));
    }
    program.run();
}

#[test]
fn a_load_does_not_move_past_a_store_or_a_call() {
    let mut program = Program::new("method static T.clear()V {\nentry:\nstore(int thread 64) 0\nreturn\n}\n");
    for between in ["store(int thread 64) 0", "call T.clear()V", "call_if ne T.clear()V a, 0"] {
        let method = program.add(
            "(I)I",
            &format!("entry(a):\nstore(int thread 64) a\nx = load(int thread 64)\n{between}\nr = add a, x\nreturn r"),
        );
        program.expect(&method, &[21], 42);
    }
    for (operation, expected) in
        [("add x, b", 12), ("sub x, b", 2), ("sub b, x", -2), ("xor b, x", 2), ("add x, 1", 8)]
    {
        let code = format!(
            "x = load(int thread 64)\ny = {operation}\nstore(int thread 64) y\nr = load(int thread 64)"
        );
        let method = program.add("(II)I", &format!("entry(a, b):\nstore(int thread 64) a\n{code}\nreturn r"));
        program.expect(&method, &[7, 5], expected);
    }
    program.run();
}

#[test]
fn a_float_is_updated_in_memory_as_a_float() {
    let mut program = Program::default();
    let singles = [1.5f32, 2.25, 3.75].map(|value| i64::from(value.to_bits()));
    let doubles = [1.5f64, 2.25, 3.75].map(|value| value.to_bits() as i64);
    for (kind, descriptor, [a, b, sum]) in [("float", "(FF)F", singles), ("double", "(DD)D", doubles)] {
        let at = format!("({kind} thread 64)");
        let blocks = format!(
            "entry(a, b):\nstore{at} a\nx = load{at}\ny = add x, b\nstore{at} y\nr = load{at}\nreturn r"
        );
        let method = program.add(descriptor, &blocks);
        program.expect(&method, &[a, b], sum);
    }
    program.run();
}

#[test]
fn references_read_back_and_only_those_of_the_heap_mark_the_card_of_their_field() {
    let mut program = Program::default();
    for (stored, marks) in [("array", 1), ("null", 0), ("\"text\"", 0), ("class", 0)] {
        let writes = [
            format!("store(ref object element 16) array, i, {stored}"),
            format!("old = exchange(ref object element volatile 16) array, i, {stored}"),
            format!("old = compare_exchange(ref object element volatile 16) array, i, null, {stored}"),
            format!(
                "store(ref thread 64) {stored}\ncopy = load(ref thread 64)\nstore(ref object element 16) array, i, copy"
            ),
        ];
        for write in &writes {
            let start = format!("entry(i, offset):\n{NEW_ARRAY}\n{write}\n");
            let card =
                program.add("(II)I", &format!("{start}r: int = call_runtime card array, offset\nreturn r"));
            program.expect(&card, &[200, 816], if write.contains("copy") { 1 } else { marks });
            program.expect(&card, &[200, 0], 0);
            for other in ["array", "null", "\"text\"", "class"] {
                let code = format!("x = load(ref object 816) array\nr = test eq x, {other}\nreturn r");
                let method = program.add("(II)I", &format!("{start}{code}"));
                program.expect(&method, &[200], (other == stored).into());
            }
        }
    }
    program.run();
}

#[test]
fn atomic_operations_give_what_was_there() {
    let mut program = Program::default();
    for (kind, descriptor) in [("int", "(III)I"), ("long", "(JJJ)J")] {
        let at = format!("({kind} thread volatile 64)");
        for (operation, arguments, after) in [
            (format!("exchange{at} b"), [5, -6, 0], -6),
            (format!("fetch_add{at} b"), [5, -6, 0], -1),
            (format!("compare_exchange{at} b, c"), [5, 5, -7], -7),
            (format!("compare_exchange{at} b, c"), [5, 4, -7], 5),
            (format!("compare_exchange{at} b, b"), [5, 5, 0], 5),
        ] {
            let start =
                format!("entry(a, b, c):\nstore{at} a\nold = {operation}\nfence volatile\nnew = load{at}\n");
            for (result, expected) in [("old", 5), ("new", after)] {
                let method = program.add(descriptor, &format!("{start}return {result}"));
                program.expect(&method, &arguments, expected);
            }
        }
    }
    let exchange = "old = compare_exchange(ref object volatile 16) array, array, null";
    let blocks = format!(
        "entry:\n{NEW_ARRAY}\nstore(ref object 16) array, array\n{exchange}\nr = load(int object 8) old\nreturn r"
    );
    let method = program.add("()I", &blocks);
    program.expect(&method, &[], 9);
    program.run();
}

#[test]
fn ints_from_c_serve_as_indexes() {
    let mut program = Program::default();
    let read = "r = load(int thread element 64) j\nreturn r";
    for code in [
        "j: int = call_runtime dirty i",
        "d: int = call_runtime dirty i\ngoto next(d)\nnext(j: int):",
        "d: int = call_runtime dirty i\nstore(int thread 64) d\nj = compare_exchange(int thread volatile 64) d, 0",
    ] {
        let method = program.add("(I)I", &format!("entry(i):\nstore(int thread 76) 99\n{code}\n{read}"));
        program.expect(&method, &[3], 99);
    }
    program.run();
}

#[test]
fn objects_survive_allocation_and_polls() {
    let mut program = Program::new(
        "method static T.objects(IJ)I {
        entry(n, size):
          class = class_constant A
          first = allocate class, 16L
          store(int object 12) first, 1000
          goto loop(0, first, 0.5)
        loop(i: int, last: ref, half: double):
          if ge i, n then done else body
        body:
          odd = and i, 1
          store(int thread POLL) odd
          poll
          next = allocate class, size, i
          length = load(int object 8) next
          so_far = load(int object 12) last
          sum = add so_far, length
          store(int object 12) next, sum
          header = load(static_ref object 0) next
          trap ne T.fail()V header, class
          j = add i, 1
          more = add half, 1.0
          goto loop(j, next, more)
        done:
          total = load(int object 12) last
          start = load(int object 12) first
          count = to_int half
          both = add total, start
          all = add both, count
          keep_alive first
          return all
        }
        method static T.fail()V {
        entry:
          class = class_constant A
          error = allocate class, 16L
          throw error
        }
        ",
    );
    for n in [0, 1, 2, 30] {
        program.expect("objects", &[n, 24], 2000 + n * (n - 1) / 2 + n);
    }
    program.run();
}

#[test]
fn accesses_with_parts_of_their_address_in_common_reach_their_own_elements() {
    let mut program = Program::default();
    // Each names the elements from 3 on, given `i` = 3.
    for places in [
        ["16) array, i", "16) array, j", "16) array, k"],
        ["16) array, i", "20) array, i", "24) array, i"],
        ["16) array, i", "16) same, j", "20) same, j"],
    ] {
        for between in ["", "store(int thread POLL) 1\npoll"] {
            let mut code =
                format!("entry(i):\n{NEW_ARRAY}\nsame = select i, array, null\nj = add i, 1\nk = add i, 2\n");
            for (place, value) in places.iter().zip([1, 20, 300]) {
                code += &format!("store(int object element {place}, {value}\n{between}\n");
            }
            code += "x = load(int object 28) array\ny = load(int object 32) array\nz = load(int object 36) array\n";
            let method = program.add("(I)I", &format!("{code}s = sub z, y\nr = add s, x\nreturn r"));
            program.expect(&method, &[3], 281);
        }
    }
    program.run();
}
