//! The interpreter computes what the JVM specification says. Expected values are written out, since comparing
//! two bodies cannot show a mistake that both runs share.

use cortado_interp::{
    Abrupt, Call, Datum, Heap, Location, ObjectId, Outcome, Prerequisite, Stop, Synchronization, Trace,
    World, run,
};
use cortado_model::{DynamicConstant, Type};

/// Has no other code, no other threads and no subclasses.
struct Alone;

impl World for Alone {
    fn is_instance(&self, heap: &Heap, object: ObjectId, ty: Type) -> bool {
        heap[object].ty == ty || ty == Type::object()
    }

    fn links(&self, ty: Type) -> bool {
        ty.base().name() != b"Gone"
    }

    fn is_satisfied(&self, _: Prerequisite) -> bool {
        true
    }

    fn satisfy(&mut self, _: &mut Heap, _: Prerequisite, _: Trace) -> Result<(), Abrupt> {
        unreachable!("all are satisfied")
    }

    fn dynamic_constant(&mut self, _: &mut Heap, constant: DynamicConstant) -> Datum {
        Datum::Int(constant.entry.into())
    }

    fn unwritten(&mut self, heap: &mut Heap, location: Location) -> Datum {
        Datum::zero(heap.type_at(location).kind).unwrap()
    }

    fn call(&mut self, _: &mut Heap, _: Call) -> Result<Option<Datum>, Abrupt> {
        Ok(None)
    }

    fn synchronize(&mut self, _: &mut Heap, _: Synchronization) -> Result<(), Stop> {
        Ok(())
    }
}

/// In `code`, a bar separates lines.
fn outcome(result: &str, code: &str) -> String {
    let text = format!("method static T.f(){result} {{\nentry:\n{}\n}}", code.replace('|', "\n"));
    let body = cortado_ir::parse(&text).unwrap().bodies.remove(0);
    cortado_ir::check(&body).unwrap();
    let mut heap = Heap::default();
    match run(&body, &[], &mut heap, &mut Alone, &mut 1000) {
        Ok(Outcome::Returned(result)) => result.map_or(String::new(), |result| format!("{result:?}")),
        Ok(Outcome::Threw(exception, trace)) => format!("{} {trace}", heap[exception].ty),
        Err(stop) => format!("{stop:?}"),
    }
}

#[test]
fn arithmetic_is_javas() {
    for (expression, expected) in [
        ("add 2147483647, 1", "Int(-2147483648)"),
        ("mul 0x8000000000000000L, 0x8000000000000001L", "Long(-9223372036854775808)"),
        ("div -2147483648, -1", "Int(-2147483648)"),
        ("rem 0x8000000000000000L, -1L", "Long(0)"),
        ("div -7, 2", "Int(-3)"),
        ("rem -7, 2", "Int(-1)"),
        ("shl 1, 33", "Int(2)"),
        ("shl 1L, -1", "Long(-9223372036854775808)"),
        ("shr -8, 65", "Int(-4)"),
        ("ushr -1, 28", "Int(15)"),
        ("ushr -1, 32", "Int(-1)"),
        ("ushr -1L, 32", "Long(4294967295)"),
        ("negate -2147483648", "Int(-2147483648)"),
        ("negate 0.0", "Double(-0.0)"),
        ("rem -5.5, 2.0", "Double(-1.5)"),
        ("rem 1f, Infinityf", "Float(1.0)"),
        ("div 1f, -0f", "Float(-inf)"),
        ("add 16777216f, 1f", "Float(16777216.0)"),
        ("to_int NaNf", "Int(0)"),
        ("to_int -1e20", "Int(-2147483648)"),
        ("to_int 0x180000000L", "Int(-2147483648)"),
        ("to_long Infinityf", "Long(9223372036854775807)"),
        // Rounding to a double first would lose the last bit, and then round down.
        ("to_float 0x1000001000000001L", "Float(1.1529216e18)"),
        ("to_byte 200", "Int(-56)"),
        ("to_char -1", "Int(65535)"),
        ("to_short 40000", "Int(-25536)"),
        ("compare NaN, 0.0", "Int(-1)"),
        ("compare_nan_greater NaNf, NaNf", "Int(1)"),
        ("compare -0.0, 0.0", "Int(0)"),
        ("compare 0x8000000000000000L, 1L", "Int(-1)"),
        ("test eq \"a\", \"a\"", "Int(1)"),
        ("select 2, 3, 4", "Int(3)"),
        ("instance_of Gone null", "Int(0)"),
        ("dynamic_constant T#7:I", "Int(7)"),
    ] {
        let result = expected[..1].replace('L', "J");
        assert_eq!(outcome(&result, &format!("x = {expression} | return x")), expected, "{expression}");
    }
}

#[test]
fn stores_and_returns_narrow() {
    for (descriptor, element, kept) in
        [("Z", "byte", 0), ("B", "byte", -2), ("C", "char", 65534), ("S", "short", -2)]
    {
        let expected = format!("Int({kept})");
        assert_eq!(outcome(descriptor, "return 0x1fffe"), expected);
        let field = format!("T.s:{descriptor} {{static}}");
        assert_eq!(
            outcome("I", &format!("put_static {field} 0x1fffe | x = get_static {field} | return x")),
            expected
        );
        let store = format!("a = new_array [{descriptor} 1 | array_store {element} a, 0, 0x1fffe");
        assert_eq!(outcome("I", &format!("{store} | x = array_load {element} a, 0 | return x")), expected);
    }
}

#[test]
fn checks_throw_in_the_jvms_order_and_fault_when_cleared() {
    for (code, check, exception) in [
        ("rem 1L, 0L", "zero", "ArithmeticException"),
        ("array_store ref null, -1, \"\"", "null", "NullPointerException"),
        ("a = new_array [LT; 1 | array_store ref a, 1, \"\"", "bounds", "ArrayIndexOutOfBoundsException"),
        ("a = new_array [LT; 1 | array_store ref a, 0, \"\"", "store", "ArrayStoreException"),
        ("new_array [[I 0, -1", "size", "NegativeArraySizeException"),
        ("check_cast T \"\"", "cast", "ClassCastException"),
        ("get_field Gone.x:I {} null", "link", "NoClassDefFoundError"),
    ] {
        assert_eq!(
            outcome("V", &format!("{code} @4 | return")),
            format!("java/lang/{exception} at T.f()V:4")
        );
        let cleared = outcome("V", &format!("{code} checks() | return"));
        assert!(cleared.contains(&format!("needs its {check} check")), "{cleared}");
    }
    assert!(outcome("V", "monitor_exit \"\" | return").contains("IllegalMonitorStateException"));
    assert!(outcome("V", "array_length \"\" | return").contains("not an array"));
}

#[test]
fn only_the_guarded_instruction_has_handlers_and_the_first_match_wins() {
    const HANDLERS: &str = "try ok catch E h(1) catch java/lang/ArithmeticException h(2) catch all h(3)
        ok: | return 0 | h(e: ref, which: int): | return which";
    assert_eq!(outcome("I", &format!("div 1, 0 | {HANDLERS}")), "Int(2)");
    assert_eq!(outcome("I", &format!("null_check null | {HANDLERS}")), "Int(3)");
    assert!(outcome("I", &format!("div 1, 0 @1 | div 1, 0 @2 | {HANDLERS}")).ends_with("T.f()I:1"));
}

#[test]
fn parameters_are_assigned_all_at_once() {
    let code = "goto l(1, 2, 0) | l(a: int, b: int, n: int): | m = add n, 1
        switch n default l(b, a, m) case 3 out | out: | x = sub a, b | return x";
    assert_eq!(outcome("I", code), "Int(1)");
}

#[test]
fn inner_arrays_are_distinct() {
    let code = "a = new_array [[[I 2, 3 | p = array_load ref a, 0 | q = array_load ref a, 1
        n = array_length q | r = array_load ref q, 2 | same = test eq p, q | is_null = test eq r, null
        x = select same, 0, n | y = select is_null, x, 0 | return y";
    assert_eq!(outcome("I", code), "Int(3)");
}

#[test]
fn fuel_ends_loops_and_huge_allocations() {
    assert_eq!(outcome("V", "goto l | l: | goto l"), "OutOfFuel");
    assert_eq!(outcome("V", "new_array [[I 2147483647, 1 | return"), "OutOfFuel");
    assert_eq!(
        outcome("I", "a = new_array [J 2147483647 | n = array_length a | return n"),
        "Int(2147483647)"
    );
}
