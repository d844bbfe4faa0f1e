//! Which calls are inlined: those where it saves bytes, in class files the constant pools' included.

use cortado_ir::{Block, Body, Checks, Constant, Invoke, Op, StaticType, Value};
use cortado_model::{Access, Answer, Classes, Kind, MethodRef, Type};
use cortado_opt::estimate_bytes;
use cortado_program::{Scratch, is_linked_by};
use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use super::construction::find_unconstructed;
use super::order::{Entry, for_each_entry};
use super::scope::Scope;
use super::{Round, dex_bytes};

/// A `method_info` and the header of its code, with a share of its name and descriptor.
const METHOD_BYTES: i32 = 40;
/// A member reference, its name and type, and a share of their strings.
const MEMBER_BYTES: i32 = 15;
const CLASS_BYTES: i32 = 8;
/// With a share of the reference to `getClass`.
const NULL_CHECK_BYTES: i32 = 16;
const CAST_BYTES: i32 = 6;
/// A larger method is copied only if it then goes.
const TINY_LIMIT: i32 = 24;
/// A JIT compiles and inlines large methods late or never, and their frames and locals cost more.
const CALLER_LIMIT: i32 = 2000;
/// HotSpot inlines no larger method, however hot (`FreqInlineSize`), so none grows past it.
const HOT_INLINE_LIMIT: i32 = 325;

pub(super) struct Callee {
    pub body: Body,
    pub summary: Summary,
}

pub(super) struct Summary {
    pub bytes: i32,
    /// Whether it has a call site that keeps state, such as the one object of a lambda. That may move, but
    /// not be copied.
    pub has_state: bool,
    scope: Scope,
    /// With how often it uses each.
    entries: Vec<(Entry, u32)>,
}

impl Summary {
    /// `None` for a body that is never inlined. Locks stay in their own frames, where VMs can pair them.
    pub fn of(round: &Round, body: &Body) -> Option<Self> {
        let (bytes, devices) = (round.estimate(body), round.program.devices.as_ref());
        let locks = body.has_monitors || body.access.contains(Access::SYNCHRONIZED);
        if locks || bytes > round.caller_limit() || devices.is_some_and(|it| it.forbids_inlining(body)) {
            return None;
        }
        let mut entries: Vec<(Entry, u32)> = Vec::new();
        if !round.program.is_for_dex() {
            for_each_entry(body, |entry| match entries.iter_mut().find(|(known, _)| *known == entry) {
                Some((_, count)) => *count += 1,
                None => entries.push((entry, 1)),
            });
        }
        let has_state = body.instructions().any(|value| {
            matches!(body[value].op, Op::InvokeDynamic(site)
                if !is_linked_by(round.program.bodies.bootstrap(site), "StringConcatFactory"))
        });
        Some(Self { bytes, has_state, scope: Scope::of(round.program, body, |_| true), entries })
    }
}

impl Callee {
    pub fn is_straight(&self) -> bool {
        self.body.layout.len() == 1 && self.body.exit(Block::ENTRY) == Op::Return
    }

    /// Whether every reference goes straight from where it is made to its one use.
    fn holds_no_object(&self) -> bool {
        let mut uses = Vec::new();
        self.body.count_uses(&mut uses);
        let is_held =
            |(index, &uses): (usize, &u32)| uses > 1 && self.body[Value::new(index)].kind == Kind::Reference;
        self.is_straight() && !uses.iter().enumerate().any(is_held)
    }

    /// Under a lock, a constant from the pool needs an instruction of its own, with handlers.
    fn suits_lock(&self) -> bool {
        let mut is_cheap = true;
        self.body.for_each_use(Block::ENTRY, |used| {
            is_cheap &= self.body.constant(used).is_none_or(|it| it.immediate_size().is_some())
        });
        self.is_straight() && is_cheap
    }
}

/// The bytes of inlining one call, beside those of the instructions.
struct Balance {
    per_call: i32,
    /// The callee's locals, frames and moves take more among the caller's.
    spread: i32,
    /// What goes with the callee.
    removal: i32,
}

/// What one caller has decided so far.
struct Choices<'c> {
    callees: HashMap<Value, &'c Body>,
    casts: Vec<(Value, Type)>,
    /// These two are computed when first needed.
    bytes: Option<i32>,
    unconstructed: Option<Vec<bool>>,
}

impl Round<'_, '_> {
    pub(super) fn callee(&self, method: MethodRef) -> Option<(usize, &Callee)> {
        let index = self.program.bodies.index_of(method)?;
        Some((index, self.callees[index].as_ref()?))
    }

    /// The method that a call runs, which an allocation in the same body may tell.
    pub(super) fn target(&self, body: &Body, call: Value) -> Option<MethodRef> {
        let (Op::Invoke(invoke, _, method), universe) = (body[call].op, &self.program.universe) else {
            return None;
        };
        if body[call].checks.contains(Checks::LINK) || !universe.is_output(method.owner) {
            return None;
        }
        self.program.only_target(body.method.owner, invoke, method).or_else(|| {
            let Op::New(class) = body[*body.operands(call).first()?].op else { return None };
            let is_instance =
                invoke != Invoke::Static && universe.is_subtype(class, method.owner) == Answer::Yes;
            Some(
                universe
                    .select(class, universe.resolve(method).ok().filter(|_| is_instance)?)
                    .ok()?
                    .reference,
            )
        })
    }

    pub(super) fn inline_calls(&self, body: &mut Body, scratch: &mut Scratch) {
        // Without a mapping, a frame that was inlined shows as its caller's anyway.
        scratch.inliner.may_blur_frames = !self.config.writes_mapping;
        let mut choices =
            Choices { callees: HashMap::new(), casts: Vec::new(), bytes: None, unconstructed: None };
        body.instructions().for_each(|call| _ = self.choose(body, call, scratch, &mut choices));
        if choices.callees.is_empty() {
            return;
        }
        choices.callees.keys().for_each(|&call| body[call].checks -= Checks::INIT);
        choices.casts.into_iter().for_each(|(call, ty)| cast_receiver(body, call, ty));
        scratch.inliner.run(body, &mut |_, call, _| choices.callees.get(&call).copied());
    }

    fn choose<'c>(
        &'c self,
        body: &Body,
        call: Value,
        scratch: &mut Scratch,
        choices: &mut Choices<'c>,
    ) -> Option<()> {
        let (program, class) = (self.program, body.method.owner);
        let target = self.target(body, call).filter(|it| !it.is_constructor() && *it != body.method)?;
        let (index, callee) = self.callee(target)?;
        let is_ready =
            !body[call].checks.contains(Checks::INIT) || self.need_not_initialize(body, target.owner);
        let is_locked = body.has_monitors && body.guarded(body[call].block) == Some(call);
        let needs_cast =
            !callee.body.is_static() && !self.has_type(body, body.operands(call)[0], target.owner);
        let is_legal = is_ready
            && (!callee.summary.has_state || self.census.calls_to_remove(index) == Some(1))
            && (!self.census.asks_for_collection(body.method) || callee.holds_no_object())
            && callee.summary.scope.admits(program, target.owner, class, !callee.is_straight())
            && (!is_locked || callee.suits_lock() && !needs_cast)
            && (!needs_cast || program.universe.is_resolvable(target.owner, class));
        let (cast, null_check) = match program.is_for_dex() {
            true => (dex_bytes::CAST, dex_bytes::NULL_CHECK),
            false => (CAST_BYTES, NULL_CHECK_BYTES),
        };
        let needs_null_check =
            body[call].checks.contains(Checks::NULL) && !scratch.inliner.checks_receiver(&callee.body);
        let overhead = i32::from(needs_cast) * cast + i32::from(needs_null_check) * null_check;
        if !is_legal || !self.pays(body, call, index, callee, overhead) {
            return None;
        }
        if !callee.is_straight() {
            let unconstructed =
                choices.unconstructed.get_or_insert_with(|| find_unconstructed(body, &mut scratch.cfg));
            (!unconstructed[call.index()]).then_some(())?;
        }
        let growth = callee.summary.bytes - self.call_bytes(body, call);
        if growth > 0 {
            let bytes = choices.bytes.get_or_insert_with(|| self.estimate(body));
            let may_be_inlined = *bytes <= HOT_INLINE_LIMIT && !program.is_for_dex();
            let limit = if may_be_inlined { HOT_INLINE_LIMIT } else { self.caller_limit() };
            *bytes = Some(*bytes + growth).filter(|&bytes| bytes <= limit)?;
        }
        choices.callees.insert(call, &callee.body);
        choices.casts.extend(needs_cast.then_some((call, target.owner)));
        Some(())
    }

    fn has_type(&self, body: &Body, value: Value, class: Type) -> bool {
        match body.static_type(value) {
            StaticType::Of(ty) => self.program.universe.is_subtype(ty, class) == Answer::Yes,
            StaticType::Null => true,
            StaticType::Unknown => false,
        }
    }

    fn pays(&self, body: &Body, call: Value, index: usize, callee: &Callee, overhead: i32) -> bool {
        let (options, summary) = (&self.config.rules.options, &callee.summary);
        if self.program.assumptions.is_always_inlined(callee.body.method) {
            return true;
        }
        let Balance { per_call, spread, removal } = if self.program.is_for_dex() {
            self.dex_balance(callee)
        } else {
            self.balance(body, call, callee)
        };
        let growth = summary.bytes - self.call_bytes(body, call) + overhead + per_call;
        match self.census.calls_to_remove(index) {
            _ if growth <= 0 && summary.bytes <= TINY_LIMIT => {
                options.allows_optimization("method/inlining/short")
            }
            Some(calls) if (growth + spread) * calls as i32 <= summary.bytes + removal => options
                .allows_optimization(if calls == 1 {
                    "method/inlining/unique"
                } else {
                    "method/inlining/short"
                }),
            _ => false,
        }
    }

    fn balance(&self, body: &Body, call: Value, callee: &Callee) -> Balance {
        let (class, home) = (body.method.owner, callee.body.method.owner);
        let (mut gained, mut freed) = (0, 0);
        for &(entry, count) in callee.summary.entries.iter().filter(|_| class != home) {
            gained += if self.census.uses(class, entry) == 0 { self.entry_bytes(entry) } else { 0 };
            freed += if self.census.uses(home, entry) <= count { self.entry_bytes(entry) } else { 0 };
        }
        let Op::Invoke(_, _, named) = body[call].op else { unreachable!("only calls are inlined") };
        let headers = if callee.is_straight() { 0 } else { 8 } + if self.config.keeps_lines { 8 } else { 0 };
        Balance {
            // What the caller's class gains and loses is shared by its calls of this method.
            per_call: (gained - MEMBER_BYTES) / self.census.uses(class, Entry::Method(named)).max(1) as i32,
            spread: callee.summary.bytes / 10,
            removal: freed + METHOD_BYTES + headers,
        }
    }

    fn dex_balance(&self, callee: &Callee) -> Balance {
        let removal = dex_bytes::METHOD + if self.config.keeps_lines { dex_bytes::LINES } else { 0 };
        Balance { per_call: 0, spread: callee.summary.bytes / 128, removal }
    }

    fn caller_limit(&self) -> i32 {
        if self.program.is_for_dex() { dex_bytes::CALLER_LIMIT } else { CALLER_LIMIT }
    }

    fn estimate(&self, body: &Body) -> i32 {
        if self.program.is_for_dex() { dex_bytes::estimate(body) } else { estimate_bytes(body) }
    }

    /// What the callee's estimate counts that the call has too: in a class file, loading each argument once,
    /// and leaving.
    fn call_bytes(&self, body: &Body, call: Value) -> i32 {
        if self.program.is_for_dex() {
            return dex_bytes::call(body, call);
        }
        let is_interface = matches!(body[call].op, Op::Invoke(Invoke::Interface, ..));
        4 + 2 * i32::from(is_interface) + body.operands(call).len() as i32
    }

    fn entry_bytes(&self, entry: Entry) -> i32 {
        let is_ours = |class: Type| self.config.renames && self.program.universe.is_output(class.base());
        let text = |class: Type, length: usize| if is_ours(class) { 0 } else { length as i32 };
        match entry {
            Entry::Class(ty) => CLASS_BYTES + text(ty, ty.name().len()),
            Entry::Field(field) => MEMBER_BYTES + text(field.holder, field.name.bytes().len()),
            Entry::Method(it) => {
                MEMBER_BYTES + text(it.owner, it.name.bytes().len() + it.proto.descriptor.len())
            }
            Entry::Constant(Constant::String(text)) => 6 + text.bytes().len() as i32,
            Entry::Constant(constant) => 1 + 4 * i32::from(constant.kind().width()),
        }
    }
}

/// The analysis has shown that the cast passes.
fn cast_receiver(body: &mut Body, call: Value, ty: Type) {
    let (block, operands) = (body[call].block, body[call].operands);
    let cast =
        body.create(block, Op::CheckCast(ty), Kind::Reference, &[body[operands][0]], body[call].position);
    (body[cast].checks, body[operands][0]) = (Checks::empty(), cast);
    let instructions = &mut body[block].instructions;
    instructions.insert(instructions.iter().rposition(|&it| it == call).expect("it is in its block"), cast);
}
