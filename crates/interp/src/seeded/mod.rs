//! A world for tests, which does whatever real outside code might, and the same again for the same seed.
//!
//! Each time outside code runs, the world logs an event with all that the code could see. Then it starts a
//! new era, in which every shared location that can change holds a new value. So two bodies log the same
//! events exactly when no such code could tell them apart.

mod platform;
mod sample;
mod subject;
mod view;

use cortado_ir::{Body, CallEffect};
use cortado_model::{Access, DynamicConstant, FieldRef, Type};
use hashbrown::{HashMap, HashSet};

pub(crate) use subject::Subject;

use crate::machine::{Surroundings, run_within};
use crate::{
    Abrupt, Call, Callee, Datum, Heap, Location, ObjectId, Outcome, Prerequisite, Stop, Synchronization,
    Trace, World,
};
use sample::Sampler;
use view::View;

/// Looking at the heap costs far more than an instruction. A look takes this much fuel, and one unit for each
/// written location.
const VIEW_COST: u64 = 20;

/// What one run showed.
pub(crate) struct Record {
    pub(crate) arguments: String,
    /// The last is the method's end, unless it was stopped.
    pub(crate) events: Vec<String>,
    pub(crate) stop: Option<Stop>,
}

/// Runs the body in the world of this seed.
pub(crate) fn record(body: &Body, subject: &Subject, seed: u64, mut fuel: u64) -> Record {
    let (mut world, heap) = (Seeded::new(subject, seed, fuel), &mut Heap::default());
    let arguments = world.arguments(heap, body);
    let described = world.view(heap, &arguments).roots;
    let surroundings = Surroundings { callees: subject.callees, caller: None };
    let outcome = run_within(body, surroundings, &arguments, heap, &mut world, &mut fuel);
    let logged = outcome.and_then(|outcome| match outcome {
        Outcome::Returned(result) => world.log(heap, "return", result.as_slice(), None),
        Outcome::Threw(exception, trace) => {
            world.log(heap, "throw", &[Datum::Object(exception)], Some(&trace))
        }
    });
    Record { arguments: described, events: world.events, stop: logged.err() }
}

struct Seeded<'a> {
    subject: &'a Subject<'a>,
    sampler: Sampler<'a>,
    fuel: u64,
    events: Vec<String>,
    /// How many times outside code has run.
    era: u64,
    /// The body's objects that outside code has seen, with their names.
    escaped: HashMap<ObjectId, String>,
    /// In half the worlds nothing outside throws, so that runs reach the end of a long body.
    may_throw: bool,
    /// Every prerequisite was met before the body began.
    is_warm: bool,
    satisfied: HashSet<Prerequisite>,
    failed: HashSet<Prerequisite>,
}

impl<'a> Seeded<'a> {
    fn new(subject: &'a Subject<'a>, seed: u64, fuel: u64) -> Self {
        let sampler = Sampler::new(subject, seed);
        let mut dice = sampler.dice("world");
        let mut world = Self {
            subject,
            sampler,
            fuel,
            events: Vec::new(),
            era: 0,
            escaped: HashMap::new(),
            may_throw: dice.one_in(2),
            is_warm: dice.one_in(2),
            satisfied: HashSet::new(),
            failed: HashSet::new(),
        };
        world.mark_initialized(subject.owner);
        world
    }

    fn arguments(&mut self, heap: &mut Heap, body: &Body) -> Vec<Datum> {
        let mut arguments = Vec::new();
        if !body.is_static() {
            let receiver = self.sampler.instance(heap, body.method.owner, &mut self.sampler.dice("receiver"));
            heap[receiver].locks = body.access.contains(Access::SYNCHRONIZED).into();
            arguments.push(Datum::Object(receiver));
        }
        for (index, &ty) in body.method.proto.parameters.iter().enumerate() {
            arguments.extend(self.sampler.datum(heap, ty, self.sampler.dice(("argument", index))));
        }
        arguments
    }

    /// A class's superclasses are initialized before it (JVMS 5.5).
    fn mark_initialized(&mut self, class: Type) {
        let mut next = Some(class);
        while let Some(class) =
            next.filter(|&class| self.satisfied.insert(Prerequisite::Initialization(class)))
        {
            next = self.subject.class(class).and_then(|class| class.superclass);
        }
    }

    fn look(&mut self, heap: &mut Heap, roots: &[Datum]) -> Result<View, Stop> {
        self.fuel = self.fuel.checked_sub(VIEW_COST + heap.written().len() as u64).ok_or(Stop::OutOfFuel)?;
        Ok(self.view(heap, roots))
    }

    fn log(
        &mut self,
        heap: &mut Heap,
        what: &str,
        roots: &[Datum],
        trace: Option<&Trace>,
    ) -> Result<View, Stop> {
        let view = self.look(heap, roots)?;
        let mut event = format!("{what}({})", view.roots);
        event.extend(trace.map(|trace| format!(" {trace}")));
        event.extend((!view.changes.is_empty()).then(|| format!(" with {}", view.changes)));
        self.events.push(event);
        Ok(view)
    }

    /// Logs that outside code ran with these roots in hand, and lets it change all that it can reach.
    fn hand_over(
        &mut self,
        heap: &mut Heap,
        what: &str,
        roots: &[Datum],
        trace: Option<&Trace>,
    ) -> Result<(), Stop> {
        let view = self.log(heap, what, roots, trace)?;
        self.escaped.extend(view.escaping);
        self.era += 1;
        let is_lost =
            |&location: &Location| self.holder_name(heap, location).is_some() && !self.is_fixed(location);
        let lost: HashSet<Location> = heap.written().map(|(location, _)| location).filter(is_lost).collect();
        heap.forget(|location| lost.contains(&location));
        Ok(())
    }

    /// `None` if outside code cannot reach the location, and empty for a static field.
    fn holder_name(&self, heap: &Heap, location: Location) -> Option<String> {
        location.object().map_or(Some(String::new()), |object| self.shared_name(heap, object))
    }

    /// Whether it is final, and not one of the static finals that change all the same (JLS 17.5.4).
    fn is_fixed(&self, location: Location) -> bool {
        let Some(declared) = location.field().and_then(|field| field.declaration) else { return false };
        let is_loose = |field: FieldRef| {
            self.subject.class(declared.holder).is_some_and(|class| !class.has_strict_finals)
                || declared.holder.name() == b"java/lang/System"
                    && matches!(field.name.bytes(), b"in" | b"out" | b"err")
        };
        declared.access.contains(Access::FINAL)
            && !matches!(location, Location::Static(field) if is_loose(field))
    }

    fn throws_now(&self) -> bool {
        self.may_throw && self.sampler.dice(("throws", self.era)).one_in(4)
    }
}

impl World for Seeded<'_> {
    fn is_instance(&self, heap: &Heap, object: ObjectId, ty: Type) -> bool {
        self.sampler.is_instance(heap, object, ty)
    }

    fn links(&self, ty: Type) -> bool {
        !self.sampler.is_absent(ty)
    }

    fn is_satisfied(&self, prerequisite: Prerequisite) -> bool {
        self.is_warm
            || self.satisfied.contains(&prerequisite)
            || matches!(prerequisite, Prerequisite::Initialization(ty) if platform::initializes_silently(ty))
    }

    fn satisfy(&mut self, heap: &mut Heap, prerequisite: Prerequisite, trace: Trace) -> Result<(), Abrupt> {
        let (what, first_error, later_error) = match prerequisite {
            Prerequisite::Initialization(class) => {
                (format!("initialize {class}"), "ExceptionInInitializerError", "NoClassDefFoundError")
            }
            Prerequisite::Resolution(constant) => {
                (format!("resolve {constant}"), "BootstrapMethodError", "BootstrapMethodError")
            }
        };
        if self.failed.contains(&prerequisite) {
            return Err(platform::failure(heap, later_error, trace));
        }
        self.hand_over(heap, &what, &[], Some(&trace))?;
        if self.throws_now() {
            self.failed.insert(prerequisite);
            return Err(platform::failure(heap, first_error, trace));
        }
        match prerequisite {
            Prerequisite::Initialization(class) => self.mark_initialized(class),
            Prerequisite::Resolution(_) => _ = self.satisfied.insert(prerequisite),
        }
        Ok(())
    }

    fn dynamic_constant(&mut self, heap: &mut Heap, constant: DynamicConstant) -> Datum {
        let dice = self.sampler.dice(constant.to_string());
        self.sampler.datum(heap, constant.ty, dice).expect("a constant is not void")
    }

    fn unwritten(&mut self, heap: &mut Heap, location: Location) -> Datum {
        let ty = heap.type_at(location);
        let datum = match self.holder_name(heap, location) {
            None => Datum::zero(ty.kind),
            Some(holder) => {
                let era = (!self.is_fixed(location)).then_some(self.era);
                self.sampler.datum(heap, ty, self.sampler.dice((view::place(&holder, location), era)))
            }
        };
        datum.expect("a location is not void")
    }

    fn call(&mut self, heap: &mut Heap, call: Call) -> Result<Option<Datum>, Abrupt> {
        let (what, effect, result) = match call.callee {
            Callee::Dynamic(site) => (format!("call {site}"), CallEffect::Unknown, site.proto.result),
            Callee::Method(invoke, effect, method) => {
                let length_of = |heap: &Heap, string| {
                    self.sampler.dice(("length", self.lasting_name(heap, Datum::Object(string)))).below(4)
                        as i32
                };
                if let Some(known) = platform::call(heap, method, &call, length_of) {
                    return known;
                }
                let effect =
                    if platform::is_release_fence(method) { CallEffect::ReleaseFence } else { effect };
                (format!("call {invoke:?} {method} "), effect, method.proto.result)
            }
        };
        let arguments: Vec<_> =
            call.arguments.iter().map(|&argument| self.lasting_name(heap, argument)).collect();
        let dice = match effect {
            CallEffect::Pure => self.sampler.dice((what, arguments)),
            CallEffect::ReadOnly => {
                let view = self.look(heap, call.arguments)?;
                self.sampler.dice((what, view.roots, view.changes, self.era))
            }
            CallEffect::ReleaseFence => {
                self.log(heap, "release fence", call.arguments, None)?;
                self.sampler.dice(what)
            }
            CallEffect::Unknown => {
                self.hand_over(heap, &what, call.arguments, Some(&call.trace))?;
                let mut dice = self.sampler.dice(("result", self.era));
                if self.throws_now() {
                    return Err(Abrupt::Throw(self.sampler.exception(heap, &mut dice)));
                }
                // A callee may hand back what it was given, which may be one of the body's own objects.
                let mut given = call.arguments.iter().filter_map(|argument| argument.object());
                let echo =
                    given.find(|&object| self.subject.extends(heap[object].ty, result) && dice.one_in(4));
                if let Some(object) = echo {
                    return Ok(Some(Datum::Object(object)));
                }
                dice
            }
        };
        Ok(self.sampler.datum(heap, result, dice))
    }

    fn synchronize(&mut self, heap: &mut Heap, action: Synchronization) -> Result<(), Stop> {
        let access = |verb, location: Location, stored: Option<Datum>| {
            let roots = location.object().map(Datum::Object).into_iter().chain(stored).collect();
            (format!("{verb} volatile {} ", view::place("", location)), roots)
        };
        let (what, roots): (String, Vec<Datum>) = match action {
            Synchronization::VolatileRead(location) => access("read", location, None),
            Synchronization::VolatileWrite(location) => access("write", location, heap.read(location)),
            Synchronization::Lock(object) => ("lock".into(), vec![Datum::Object(object)]),
            Synchronization::Unlock(object) => ("unlock".into(), vec![Datum::Object(object)]),
        };
        self.hand_over(heap, &what, &roots, None)
    }
}
