//! The world that one class initializer runs in. It shows only what can never change, and notices any
//! attempt to reach more.

use cortado_interp::{Abrupt, Call, Callee, Datum, Heap, Literal, Location, ObjectId, Outcome};
use cortado_interp::{Prerequisite, Source, Stop, Synchronization, Trace, World, run};
use cortado_ir::low::Low;
use cortado_ir::{Block, Body, Constant, Invoke, Op};
use cortado_model::{Access, Answer, Classes, DynamicConstant, MethodRef, Primitive, Type};
use hashbrown::HashMap;

use super::{Progress, Slot, StaticObject, StaticValue, Statics};
use crate::ClosedWorld;

/// Instructions for one initializer with its callees.
const FUEL: u64 = 100_000;
const DEPTH_LIMIT: u32 = 32;
/// Zeros cost nothing to make at run time, but their size in the file.
const EMPTY_ELEMENT_LIMIT: usize = 1024;

struct Sandbox<'s> {
    world: &'s ClosedWorld<'s>,
    statics: &'s mut Statics,
    class: Type,
    /// Objects of earlier initializers, both ways.
    imported: HashMap<usize, ObjectId>,
    origins: HashMap<ObjectId, usize>,
    /// Arrays that strings hold, which never change.
    texts: HashMap<ObjectId, Vec<u8>>,
    /// Whether it has read something that it may not.
    is_spoiled: bool,
    /// What callees may still use.
    fuel: u64,
    depth: u32,
}

pub(super) fn is_empty(body: &Body) -> bool {
    body[Block::ENTRY].instructions.is_empty() && matches!(body.exit(Block::ENTRY), Op::Return)
}

/// Adds the initializer's results to `statics`, or else nothing.
pub(super) fn evaluate(world: &ClosedWorld, statics: &mut Statics, body: &Body) -> Option<()> {
    let (imported, origins, texts) = Default::default();
    let mut sandbox = Sandbox {
        world,
        statics,
        class: body.method.owner,
        imported,
        origins,
        texts,
        is_spoiled: false,
        fuel: FUEL,
        depth: 0,
    };
    let mut heap = Heap::default();
    let outcome = run(body, &[], &mut heap, &mut sandbox, &mut { FUEL }).ok()?;
    (matches!(outcome, Outcome::Returned(_)) && !sandbox.is_spoiled).then(|| sandbox.export(&heap))?
}

fn refused() -> Abrupt {
    Stop::OutOfFuel.into()
}

fn zero(ty: Type) -> Datum {
    Datum::zero(ty.kind).expect("no location is void")
}

impl Sandbox<'_> {
    fn import(&mut self, heap: &mut Heap, value: StaticValue) -> Datum {
        match value {
            StaticValue::Constant(constant) => Datum::of(constant, heap),
            StaticValue::Class(ty) => Datum::Object(heap.literal(Literal::Class(ty))),
            StaticValue::Object(index) => Datum::Object(*self.imported.entry(index).or_insert_with(|| {
                let object = &self.statics.objects[index];
                let id = heap.allocate(object.ty, object.length as i32, Source::World);
                self.origins.insert(id, index);
                id
            })),
        }
    }

    /// `None` if the location could hold something else by the time the initializer would have run.
    fn outside_value(&mut self, heap: &mut Heap, location: Location) -> Option<Datum> {
        let value = match location {
            Location::Static(field)
                if field.owner == self.class || self.statics.is_constant(self.world, field) =>
            {
                self.statics.initial_value(self.world, field)
            }
            Location::Static(_) => return None,
            Location::Field(object, _) | Location::Element(object, _)
                if heap[object].source == Source::Allocation =>
            {
                None
            }
            Location::Element(array, index) => {
                return Some(Datum::Int((self.texts.get(&array)?[index as usize] as i8).into()));
            }
            Location::Field(object, field) => {
                if let Source::Literal(Literal::String(text)) = heap[object].source {
                    return self.string_field(heap, text, field.name.bytes());
                }
                let contents = &self.statics.objects[*self.origins.get(&object)?].contents;
                let is_final = field.declaration?.access.contains(Access::FINAL);
                is_final.then(|| {
                    contents.iter().find(|(slot, _)| *slot == Slot::Field(field)).map(|&(_, value)| value)
                })?
            }
        };
        Some(value.map_or(zero(heap.type_at(location)), |value| self.import(heap, value)))
    }

    fn string_field(&mut self, heap: &mut Heap, text: cortado_model::Symbol, name: &[u8]) -> Option<Datum> {
        let (bytes, coder) = crate::string_contents(text);
        match name {
            b"coder" => Some(Datum::Int(coder.into())),
            b"value" => {
                let array = heap.allocate(
                    Type::primitive(Primitive::Byte).array_of()?,
                    bytes.len() as i32,
                    Source::World,
                );
                self.texts.insert(array, bytes);
                Some(Datum::Object(array))
            }
            _ => None,
        }
    }

    /// Methods whose Java code would touch a string's cached hash, or that have none.
    fn builtin(&mut self, heap: &mut Heap, method: MethodRef, arguments: &[Datum]) -> Option<Option<Datum>> {
        match (method.owner.name(), method.name.bytes(), arguments) {
            (b"java/lang/String", b"hashCode", &[Datum::Object(string)]) => {
                let Source::Literal(Literal::String(text)) = heap[string].source else { return None };
                Some(Some(Datum::Int(
                    text.utf16().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into())),
                )))
            }
            (
                b"java/lang/System",
                b"arraycopy",
                &[
                    Datum::Object(from),
                    Datum::Int(start),
                    Datum::Object(to),
                    Datum::Int(at),
                    Datum::Int(count),
                ],
            ) => {
                let fits = |array: ObjectId, start: i32| {
                    start >= 0 && count >= 0 && start <= heap[array].length - count
                };
                let is_safe = heap[to].ty.element().is_some()
                    && self.world.is_subtype(heap[from].ty, heap[to].ty) == Answer::Yes;
                self.fuel = self
                    .fuel
                    .checked_sub(count as u64)
                    .filter(|_| is_safe && fits(from, start) && fits(to, at))?;
                let read = |index| {
                    heap.read(Location::Element(from, index))
                        .unwrap_or_else(|| self.unwritten(heap, Location::Element(from, index)))
                };
                let elements: Vec<Datum> = (start..start + count).map(read).collect();
                (at..)
                    .zip(elements)
                    .for_each(|(index, element)| heap.write(Location::Element(to, index), element));
                Some(None)
            }
            _ => None,
        }
    }

    /// Reads or writes a char, an int or a long in an array of bytes, whose padding is zero.
    fn access_bytes(
        &mut self,
        heap: &mut Heap,
        array: ObjectId,
        (size, index): (i32, i32),
        stored: &[Datum],
    ) -> Option<Option<Datum>> {
        let (first, mut bits) = (index.checked_mul(size).filter(|&first| first >= 0)?, 0u64);
        for (at, shift) in (first..heap[array].length).zip((0..size * 8).step_by(8)) {
            let element = Location::Element(array, at);
            if let &[Datum::Int(value)] = stored {
                heap.write(element, Datum::Int(((value >> shift) as i8).into()));
            } else if let Datum::Int(byte) =
                heap.read(element).unwrap_or_else(|| self.unwritten(heap, element))
            {
                bits |= u64::from(byte as u8) << shift;
            }
        }
        let loaded = if size == 8 { Datum::Long(bits as i64) } else { Datum::Int(bits as i32) };
        Some(stored.is_empty().then_some(loaded))
    }

    /// Only what the class's fields lead to is kept.
    fn export(&mut self, heap: &Heap) -> Option<()> {
        let mut fields = Vec::new();
        let mut contents: HashMap<ObjectId, Vec<(Slot, Datum)>> = HashMap::new();
        for (location, datum) in heap.written() {
            match location {
                Location::Static(field) if field.owner == self.class => fields.push((field, datum)),
                Location::Field(object, field) if heap[object].source == Source::Allocation => {
                    contents.entry(object).or_default().push((Slot::Field(field), datum))
                }
                Location::Element(array, index) if heap[array].source == Source::Allocation => {
                    contents.entry(array).or_default().push((Slot::Element(index as u32), datum));
                }
                _ => return None,
            }
        }
        let mut export = Export {
            heap,
            numbers: self.origins.clone(),
            first: self.statics.objects.len(),
            queue: Vec::new(),
        };
        let values: Vec<_> = fields
            .into_iter()
            .map(|(field, datum)| Some(((field.owner, field.name, field.ty), export.value(datum)?)))
            .collect::<Option<_>>()?;
        let (mut objects, mut empty) = (Vec::new(), 0);
        while let Some(&id) = export.queue.get(objects.len()) {
            let text = self
                .texts
                .get(&id)
                .into_iter()
                .flatten()
                .zip(0..)
                .map(|(&byte, index)| (Slot::Element(index), Datum::Int(byte.into())));
            let mut written = contents.remove(&id).unwrap_or_else(|| text.collect());
            written.sort_by_key(|&(slot, _)| match slot {
                Slot::Field(field) => (0, field.owner.name(), field.name.bytes(), field.ty.name()),
                Slot::Element(index) => (index, &[][..], &[][..], &[][..]),
            });
            empty += (heap[id].length as usize).saturating_sub(written.len());
            let contents = written
                .into_iter()
                .map(|(slot, datum)| Some((slot, export.value(datum)?)))
                .collect::<Option<_>>()?;
            objects.push(StaticObject { ty: heap[id].ty, length: heap[id].length as u32, contents });
        }
        (empty <= EMPTY_ELEMENT_LIMIT).then(|| {
            self.statics.values.extend(values);
            self.statics.objects.extend(objects);
        })
    }
}

struct Export<'h> {
    heap: &'h Heap,
    numbers: HashMap<ObjectId, usize>,
    first: usize,
    queue: Vec<ObjectId>,
}

impl Export<'_> {
    fn value(&mut self, datum: Datum) -> Option<StaticValue> {
        Some(StaticValue::Constant(match datum {
            Datum::Int(number) => Constant::Int(number),
            Datum::Long(number) => Constant::Long(number),
            Datum::Float(number) => Constant::Float(number.to_bits()),
            Datum::Double(number) => Constant::Double(number.to_bits()),
            Datum::Null => Constant::Null,
            Datum::Object(id) => match self.heap[id].source {
                Source::Literal(Literal::String(text)) => Constant::String(text),
                Source::Literal(Literal::Class(ty)) => return Some(StaticValue::Class(ty)),
                Source::Allocation | Source::World if self.heap[id].locks == 0 => {
                    return Some(StaticValue::Object(*self.numbers.entry(id).or_insert_with(|| {
                        self.queue.push(id);
                        self.first + self.queue.len() - 1
                    })));
                }
                _ => return None,
            },
        }))
    }
}

impl World for Sandbox<'_> {
    fn is_instance(&self, heap: &Heap, object: ObjectId, ty: Type) -> bool {
        self.world.is_subtype(heap[object].ty, ty) == Answer::Yes
    }

    fn links(&self, _ty: Type) -> bool {
        true
    }

    fn is_satisfied(&self, prerequisite: Prerequisite) -> bool {
        matches!(prerequisite, Prerequisite::Initialization(ty) if ty == self.class || self.statics.progress.get(&ty) == Some(&Progress::Settled))
    }

    fn satisfy(&mut self, _heap: &mut Heap, prerequisite: Prerequisite, _trace: Trace) -> Result<(), Abrupt> {
        let Prerequisite::Initialization(ty) = prerequisite else { return Err(refused()) };
        let universe = self.world.universe;
        // As the body of an enum's constant does.
        let only_waits_for_this = universe.get(ty).is_some_and(|class| {
            class.initializer().is_none() && universe.initialized_first(class) == [self.class]
        });
        if only_waits_for_this || self.statics.settle(self.world, ty) { Ok(()) } else { Err(refused()) }
    }

    fn dynamic_constant(&mut self, _heap: &mut Heap, _constant: DynamicConstant) -> Datum {
        unreachable!("none is ever satisfied")
    }

    fn unwritten(&mut self, heap: &mut Heap, location: Location) -> Datum {
        self.outside_value(heap, location).unwrap_or_else(|| {
            self.is_spoiled = true;
            zero(heap.type_at(location))
        })
    }

    fn call(&mut self, heap: &mut Heap, call: Call) -> Result<Option<Datum>, Abrupt> {
        let (Callee::Method(invoke, _, mut method), world) = (call.callee, self.world) else {
            return Err(refused());
        };
        let receiver = call
            .arguments
            .first()
            .filter(|_| invoke != Invoke::Static)
            .and_then(|receiver| receiver.object());
        if let (Invoke::Virtual | Invoke::Interface, Some(receiver)) = (invoke, receiver) {
            let selected = world
                .universe
                .resolve(method)
                .and_then(|resolved| world.universe.select(heap[receiver].ty, resolved));
            method = selected.map_err(|_| refused())?.reference;
        }
        if let Some(result) = self.builtin(heap, method, call.arguments) {
            return Ok(result);
        }
        let body = world
            .body(method)
            .filter(|_| !self.is_spoiled && self.depth < DEPTH_LIMIT)
            .ok_or_else(refused)?;
        // The collector must see such objects being made.
        if receiver
            .is_some_and(|object| method.is_constructor() && world.universe.needs_collector(heap[object].ty))
        {
            return Err(refused());
        }
        // A callee's own calls spend from `self.fuel` meanwhile.
        let (given, mut left) = (self.fuel, self.fuel);
        self.depth += 1;
        let outcome = run(body, call.arguments, heap, self, &mut left);
        self.depth -= 1;
        self.fuel = self.fuel.checked_sub(given - left).ok_or_else(refused)?;
        match outcome? {
            Outcome::Returned(result) => Ok(result),
            Outcome::Threw(..) => Err(refused()),
        }
    }

    fn execute_lowered(
        &mut self,
        heap: &mut Heap,
        low: Low,
        operands: &[Datum],
    ) -> Option<Result<Option<Datum>, Abrupt>> {
        Some(match (low, operands) {
            (Low::Fence(_) | Low::KeepAlive, _) => Ok(None),
            (Low::Load(at) | Low::Store(at), &[Datum::Object(array), Datum::Int(index), ref stored @ ..])
                if heap[array].ty.name() == b"[B" =>
            {
                self.access_bytes(heap, array, (at.scalar.size(0) as i32, index), stored).ok_or_else(refused)
            }
            _ => Err(refused()),
        })
    }

    fn synchronize(&mut self, heap: &mut Heap, action: Synchronization) -> Result<(), Stop> {
        // Another thread could be holding any lock that is not the initializer's own.
        match action {
            Synchronization::Lock(object) if heap[object].source != Source::Allocation => {
                Err(Stop::OutOfFuel)
            }
            _ => Ok(()),
        }
    }
}
