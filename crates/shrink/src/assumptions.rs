//! What rules ask us to take on trust: `-assumenosideeffects`, `-assumevalues` and their kin.

use cortado_dexfile::Api;
use cortado_ir::{Body, Condition, Constant, Op, Position, Value};
use cortado_model::{Kind, MethodRef, Result, Type};
use cortado_program::{Item, Matched, Pin, Reason, matching_items};
use cortado_rules::{Inherited, RemovedLogs, Specification, Value as Stated};
use hashbrown::{HashMap, HashSet};

use crate::devices::VERSION_CLASS;
use crate::values::{Fact, fits};
use crate::{Config, Program};

/// The methods of `android.util.Log`, each with its priority.
const LOG_METHODS: [(&[u8], u8); 6] = [(b"v", 2), (b"d", 3), (b"i", 4), (b"w", 5), (b"e", 6), (b"wtf", 7)];

#[derive(Clone, Default)]
struct Assumption {
    has_no_effect: bool,
    value: Option<Stated>,
    /// It holds only for calls with these arguments, which are numbered without the receiver.
    arguments: Vec<(usize, Stated)>,
    /// It holds only in these methods and classes of the input.
    within: Option<HashSet<Item>>,
}

#[derive(Default)]
pub(crate) struct Assumptions {
    by_member: HashMap<Item, Vec<Assumption>>,
    null_checks: HashSet<Item>,
    always_inlined: HashSet<Item>,
}

fn matches<'r>(program: &Program, list: &'r [Specification]) -> Vec<Matched<'r>> {
    matching_items(&program.universe, &program.reached.classes, list, Inherited::Assumed)
}

fn items(program: &Program, list: &[Specification]) -> Vec<Item> {
    matches(program, list).into_iter().map(|found| found.item).collect()
}

pub(crate) fn collect(program: &mut Program, config: &Config) -> Result<bool> {
    let (options, mut all) = (&config.rules.options, Vec::new());
    for (list, has_no_effect) in [(&options.assume_no_side_effects, true), (&options.assume_values, false)] {
        for Matched { item, pattern, .. } in matches(program, list) {
            let Some(pattern) = pattern else { continue };
            let (value, arguments) = (pattern.value, pattern.arguments.clone());
            all.push((item, Assumption { has_no_effect, value, arguments, within: None }));
        }
    }
    options.removed_android_logs.iter().for_each(|logs| add_logs(program, logs, &mut all));
    all.extend(config.dex.and_then(|dex| level_of_device(program, dex.api)));
    let null_checks = items(program, &options.convert_check_not_null);
    // They must stay what they are for as long as calls are looked up.
    for &item in all.iter().map(|(item, _)| item).chain(&null_checks) {
        if program.universe.is_output(item.class()) {
            program.pin_in_place(item, Pin::SHAPE, Reason::Root("an assumption".into()));
        }
    }
    let always_inlined = items(program, &options.always_inline).into_iter().collect();
    let mut by_member = HashMap::<Item, Vec<Assumption>>::new();
    all.into_iter().for_each(|(item, assumption)| by_member.entry(item).or_default().push(assumption));
    program.assumptions =
        Assumptions { by_member, null_checks: null_checks.into_iter().collect(), always_inlined };
    Ok(false)
}

/// It comes after the rules, since the first assumption about a member counts.
fn level_of_device(program: &Program, api: Api) -> Option<(Item, Assumption)> {
    let class = program.universe.get(Type::named(VERSION_CLASS)?).filter(|class| !class.is_output())?;
    let field = class.field_ids().find(|field| field.name.bytes() == b"SDK_INT")?;
    let value = Some(Stated::Range(api.0.into(), i32::MAX.into()));
    Some((Item::Field(field), Assumption { value, ..Assumption::default() }))
}

fn add_logs(program: &Program, logs: &RemovedLogs, all: &mut Vec<(Item, Assumption)>) {
    let Some(log) = Type::named(b"android/util/Log").and_then(|ty| program.universe.get(ty)) else { return };
    let within =
        logs.within.as_ref().map(|it| items(program, std::slice::from_ref(it)).into_iter().collect());
    let removed = Assumption { has_no_effect: true, within, ..Assumption::default() };
    for method in log.methods.iter().map(|method| method.reference) {
        if LOG_METHODS.iter().any(|&(name, level)| name == method.name.bytes() && level <= logs.level) {
            all.push((Item::Method(method), removed.clone()));
        } else if method.name.bytes() == b"isLoggable" && method.proto.parameters.len() == 2 {
            let (value, arguments) =
                (Some(Stated::Boolean(false)), vec![(1, Stated::Range(2, logs.level.into()))]);
            all.push((Item::Method(method), Assumption { value, arguments, ..removed.clone() }));
        }
    }
}

/// The one constant that a rule's value stands for, as a value of this kind.
fn constant(program: &Program, stated: Stated, kind: Kind) -> Option<Constant> {
    Some(match stated {
        Stated::Boolean(flag) => Constant::Int(flag.into()),
        Stated::Range(low, high) if low == high && kind == Kind::Long => Constant::Long(low),
        Stated::Range(low, high) if low == high => Constant::Int(low.try_into().ok()?),
        Stated::Null => Constant::Null,
        Stated::String(text) => Constant::String(text),
        // From the input's file, since nothing may have kept the field.
        Stated::Field { holder, name, .. } => {
            let file = program.universe.get(holder)?.file.as_ref()?;
            let info = file.info(cortado_model::Origin::Library).ok()?;
            file.constant_value(info.fields.iter().position(|field| field.name == name)?).ok()??
        }
        Stated::Range(..) | Stated::NonNull => return None,
    })
}

impl Assumption {
    fn holds_for(&self, program: &Program, body: &Body, user: Value) -> bool {
        let count = if let Op::Invoke(_, _, call) = body[user].op { call.proto.parameters.len() } else { 0 };
        let arguments = &body.operands(user)[body.operands(user).len() - count..];
        let is_passed = |&(index, stated): &(usize, Stated)| match (
            stated,
            arguments.get(index).and_then(|&argument| body.constant(argument)),
        ) {
            (Stated::Range(low, high), Some(Constant::Int(it))) => (low..=high).contains(&it.into()),
            (_, passed) => passed.is_some_and(|it| constant(program, stated, it.kind()) == Some(it)),
        };
        let home = body.positions[Position::UNKNOWN].method;
        let is_home = |within: &HashSet<Item>| {
            within.contains(&Item::Method(home)) || within.contains(&Item::Class(home.owner))
        };
        self.arguments.iter().all(is_passed) && self.within.as_ref().is_none_or(is_home)
    }
}

impl Assumptions {
    /// The first that is wanted and holds for a load or a call, and the type of that result.
    #[inline]
    fn find<'s>(
        &'s self,
        program: &Program,
        body: &Body,
        user: Value,
        wanted: fn(&Assumption) -> bool,
    ) -> Option<(&'s Assumption, Type)> {
        let (item, ty) = match body[user].op {
            _ if self.by_member.is_empty() => return None,
            Op::GetField(field) | Op::GetStatic(field) => (Item::Field(field.id()?), field.ty),
            Op::Invoke(_, _, call) => {
                (Item::Method(program.universe.resolve(call).ok()?.reference), call.proto.result)
            }
            _ => return None,
        };
        Some((
            self.by_member.get(&item)?.iter().find(|it| wanted(it) && it.holds_for(program, body, user))?,
            ty,
        ))
    }

    #[inline]
    pub fn has_no_effect(&self, program: &Program, body: &Body, call: Value) -> bool {
        self.find(program, body, call, |assumption| assumption.has_no_effect).is_some()
    }

    #[inline]
    pub fn is_null_check(&self, program: &Program, call: MethodRef) -> bool {
        let is_listed = |it: &cortado_program::Method| {
            it.is_static() && self.null_checks.contains(&Item::Method(it.reference))
        };
        !self.null_checks.is_empty()
            && call.proto.parameters.first().is_some_and(|ty| ty.kind == Kind::Reference)
            && program.universe.resolve(call).is_ok_and(is_listed)
    }

    #[inline]
    pub fn is_always_inlined(&self, method: MethodRef) -> bool {
        !self.always_inlined.is_empty() && self.always_inlined.contains(&Item::Method(method))
    }

    /// What a load or a call is assumed to give.
    #[inline]
    pub fn fact(&self, program: &Program, body: &Body, user: Value) -> Option<Fact> {
        let (assumption, ty) = self.find(program, body, user, |assumption| assumption.value.is_some())?;
        let stated = assumption.value?;
        let is_non_null = matches!(stated, Stated::NonNull | Stated::Field { is_non_null: true, .. });
        let known = constant(program, stated, ty.kind).filter(|&it| fits(it, ty)).map(Fact::Constant);
        known.or((is_non_null && ty.kind == Kind::Reference).then_some(Fact::NonNull))
    }

    /// The outcome of comparing an int that is assumed to be in a range with a constant.
    pub fn decide(
        &self,
        program: &Program,
        body: &Body,
        condition: Condition,
        [left, right]: [Value; 2],
    ) -> Option<bool> {
        let stated = self.find(program, body, left, |assumption| assumption.value.is_some())?.0.value?;
        let (Stated::Range(low, high), Constant::Int(other)) = (stated, body.constant(right)?) else {
            return None;
        };
        let other = i64::from(other);
        let [first, rest @ ..] =
            [low, high, other.clamp(low, high.max(low))].map(|it| condition.holds(it.cmp(&other)));
        (rest == [first; 2]).then_some(first)
    }
}
