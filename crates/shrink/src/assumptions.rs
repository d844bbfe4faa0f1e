//! What rules ask us to take on trust: `-assumenosideeffects`, `-assumevalues` and their kin.

use cortado_ir::{Condition, Constant, Op};
use cortado_model::{Kind, MethodRef, Result, Type};
use cortado_program::{Item, Pin, Reason, matching_items};
use cortado_rules::{Inherited, Specification, Value};
use hashbrown::{HashMap, HashSet};

use crate::values::{Fact, fits};
use crate::{Config, Program};

/// The methods of `android.util.Log`, each with its priority.
const LOG_METHODS: [(&[u8], u8); 6] = [(b"v", 2), (b"d", 3), (b"i", 4), (b"w", 5), (b"e", 6), (b"wtf", 7)];

#[derive(Default)]
pub(crate) struct Assumptions {
    without_effect: HashSet<MethodRef>,
    values: HashMap<Item, Value>,
    null_checks: HashSet<MethodRef>,
    always_inlined: HashSet<MethodRef>,
}

pub(crate) fn collect(program: &mut Program, config: &Config) -> Result<bool> {
    let (options, mut assumptions) = (&config.rules.options, Assumptions::default());
    let matches = |list: &'_ [Specification]| -> Vec<(Item, Option<Value>)> {
        let found = matching_items(&program.universe, &program.reached.classes, list, Inherited::Assumed);
        let unconditional =
            found.into_iter().filter(|it| it.pattern.is_none_or(|it| it.arguments.is_empty()));
        unconditional.map(|it| (it.item, it.pattern.and_then(|pattern| pattern.value))).collect()
    };
    let methods = |found: &[(Item, Option<Value>)]| -> HashSet<MethodRef> {
        found
            .iter()
            .filter_map(|(item, _)| if let Item::Method(method) = item { Some(*method) } else { None })
            .collect()
    };
    let [without_effect, valued, null_checks] =
        [&options.assume_no_side_effects, &options.assume_values, &options.convert_check_not_null]
            .map(|it| matches(it));
    assumptions.without_effect = methods(&without_effect);
    assumptions.null_checks = methods(&null_checks);
    assumptions.always_inlined = methods(&matches(&options.always_inline));
    assumptions
        .values
        .extend(without_effect.iter().chain(&valued).filter_map(|&(item, value)| Some((item, value?))));
    let level = options.removed_android_logs.iter().filter(|it| it.within.is_none()).map(|it| it.level).min();
    if let Some((level, log)) =
        level.zip(Type::named(b"android/util/Log").and_then(|it| program.universe.get(it)))
    {
        let is_removed =
            |it: &MethodRef| LOG_METHODS.iter().any(|&(name, own)| name == it.name.bytes() && own <= level);
        assumptions
            .without_effect
            .extend(log.methods.iter().map(|method| method.reference).filter(is_removed));
    }
    // They must stay what they are for as long as calls are looked up.
    for (item, _) in without_effect.into_iter().chain(valued).chain(null_checks) {
        if program.universe.is_output(item.class()) && !matches!(item, Item::Class(_)) {
            program.pin_in_place(item, Pin::SHAPE, Reason::Root("an assumption".into()));
        }
    }
    program.assumptions = assumptions;
    Ok(false)
}

fn resolved(program: &Program, call: MethodRef) -> Option<MethodRef> {
    Some(program.universe.resolve(call).ok()?.reference)
}

impl Assumptions {
    #[inline]
    pub fn has_no_effect(&self, program: &Program, call: MethodRef) -> bool {
        !self.without_effect.is_empty()
            && resolved(program, call).is_some_and(|it| self.without_effect.contains(&it))
    }

    #[inline]
    pub fn is_null_check(&self, program: &Program, call: MethodRef) -> bool {
        !self.null_checks.is_empty()
            && call.proto.parameters.first().is_some_and(|ty| ty.kind == Kind::Reference)
            && program
                .universe
                .resolve(call)
                .is_ok_and(|it| it.is_static() && self.null_checks.contains(&it.reference))
    }

    #[inline]
    pub fn is_always_inlined(&self, method: MethodRef) -> bool {
        !self.always_inlined.is_empty() && self.always_inlined.contains(&method)
    }

    #[inline]
    fn value(&self, program: &Program, op: Op) -> Option<(Value, Type)> {
        let (item, ty) = match op {
            _ if self.values.is_empty() => return None,
            Op::GetField(field) | Op::GetStatic(field) => (Item::Field(field.id()?), field.ty),
            Op::Invoke(_, _, call) => (Item::Method(resolved(program, call)?), call.proto.result),
            _ => return None,
        };
        Some((*self.values.get(&item)?, ty))
    }

    /// What a load or a call is assumed to give.
    #[inline]
    pub fn fact(&self, program: &Program, op: Op) -> Option<Fact> {
        let (value, ty) = self.value(program, op)?;
        let constant = match value {
            Value::Boolean(flag) => Constant::Int(flag.into()),
            Value::Range(low, high) if low == high && ty.kind == Kind::Long => Constant::Long(low),
            Value::Range(low, high) if low == high => Constant::Int(low.try_into().ok()?),
            Value::Null => Constant::Null,
            Value::String(text) => Constant::String(text),
            Value::NonNull | Value::Field { is_non_null: true, .. } if ty.kind == Kind::Reference => {
                return Some(Fact::NonNull);
            }
            Value::Range(..) | Value::NonNull | Value::Field { .. } => return None,
        };
        fits(constant, ty).then_some(Fact::Constant(constant))
    }

    /// The outcome of comparing an int that is assumed to be in a range with a constant.
    pub fn decide(
        &self,
        program: &Program,
        condition: Condition,
        op: Op,
        constant: Constant,
    ) -> Option<bool> {
        let ((Value::Range(low, high), _), Constant::Int(other)) = (self.value(program, op)?, constant)
        else {
            return None;
        };
        let other = i64::from(other);
        let [first, rest @ ..] =
            [low, high, other.clamp(low, high.max(low))].map(|it| condition.holds(it.cmp(&other)));
        (rest == [first; 2]).then_some(first)
    }
}
