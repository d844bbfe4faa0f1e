//! Executes one instruction, making its checks in the order of JVMS 6.5 whether or not they are pending.

use cortado_ir::{Checks, Element, Invoke, Op, Value};
use cortado_model::{Access, FieldRef, Primitive, Referent, Shape, Type};

use super::Machine;
use crate::{
    Abrupt, Call, Callee, Datum, Literal, Location, ObjectId, Prerequisite, Source, Synchronization,
    arithmetic,
};

type Step<T> = Result<T, Abrupt>;

impl Machine<'_> {
    pub(super) fn execute(&mut self, value: Value) -> Step<Option<Datum>> {
        Ok(Some(match self.body[value].op {
            Op::Binary(op) => arithmetic::binary(op, self.operand(value, 0), self.operand(value, 1))
                .ok_or_else(|| self.fail(value, Checks::ZERO, "ArithmeticException"))?,
            Op::Negate => arithmetic::negate(self.operand(value, 0)),
            Op::Convert(conversion) => arithmetic::convert(conversion, self.operand(value, 0)),
            Op::Compare(bias) => arithmetic::compare(bias, self.operand(value, 0), self.operand(value, 1)),
            Op::Test(condition) => Datum::Int(
                arithmetic::holds(condition, self.operand(value, 0), self.operand(value, 1)).into(),
            ),
            Op::Select(_) => {
                let arm = if self.operand(value, 0).int() != 0 { 1 } else { 2 };
                self.operand(value, arm)
            }
            Op::Copy | Op::Materialize => self.operand(value, 0),
            Op::ClassConstant(ty) => self.literal(value, Literal::Class(ty))?,
            Op::MethodTypeConstant(proto) => self.literal(value, Literal::MethodType(proto))?,
            Op::MethodHandleConstant(handle) => self.literal(value, Literal::MethodHandle(handle))?,
            Op::DynamicConstant(constant) => {
                self.require(value, Checks::LINK, Prerequisite::Resolution(constant))?;
                self.world.dynamic_constant(self.heap, constant)
            }
            Op::New(ty) => {
                self.link(value, ty)?;
                self.require(value, Checks::INIT, Prerequisite::Initialization(ty))?;
                Datum::Object(self.heap.allocate(ty, 0, Source::Allocation))
            }
            Op::NewArray(ty) => self.new_array(value, ty)?,
            Op::ArrayLength => self.array(value).map(|array| Datum::Int(self.heap[array].length))?,
            Op::ArrayLoad(element) => self.element(value, element).map(|location| self.load(location))?,
            Op::ArrayStore(element) => return self.store_element(value, element).map(|()| None),
            Op::GetField(field) | Op::GetStatic(field) => self.get(value, field)?,
            Op::PutField(field) | Op::PutStatic(field) => return self.put(value, field).map(|()| None),
            Op::Invoke(invoke, effect, method) => {
                return self.call(value, Callee::Method(invoke, effect, method));
            }
            Op::InvokeDynamic(site) => return self.call(value, Callee::Dynamic(site)),
            Op::CheckCast(ty) => match self.is_instance(value, ty)? {
                Some(false) => return Err(self.fail(value, Checks::CAST, "ClassCastException")),
                _ => self.operand(value, 0),
            },
            Op::InstanceOf(ty) => Datum::Int((self.is_instance(value, ty)? == Some(true)).into()),
            Op::NullCheck => return self.receiver(value).map(|_| None),
            Op::Initialize(ty) => {
                return self.require(value, Checks::INIT, Prerequisite::Initialization(ty)).map(|()| None);
            }
            Op::Low(low) => return self.execute_lowered(value, low),
            Op::MonitorEnter => return self.lock(value).map(|()| None),
            Op::MonitorExit => return self.unlock(value).map(|()| None),
            Op::Forget | Op::LocalStart(_) | Op::LocalEnd(_) | Op::LocalSuspend(_) | Op::Line => {
                return Ok(None);
            }
            op @ (Op::Const(_) | Op::Param(_) | Op::Alias(_) | Op::Removed) => panic!("{op:?} is listed"),
            op @ (Op::Goto | Op::If(_) | Op::Switch(_) | Op::Return | Op::Throw | Op::Try(_)) => {
                panic!("{op:?} is in the middle of a block")
            }
        }))
    }

    /// `class` is in `java.lang`.
    pub(super) fn raise(&mut self, value: Value, class: &str) -> Abrupt {
        let ty = Type::named(format!("java/lang/{class}").as_bytes()).expect("a valid name");
        let source = Source::Failure(self.trace(value));
        Abrupt::Throw(self.heap.allocate(ty, 0, source))
    }

    fn fail(&mut self, value: Value, check: Checks, class: &str) -> Abrupt {
        self.demand_pending(value, check).map_or_else(Abrupt::Stop, |()| self.raise(value, class))
    }

    fn link(&mut self, value: Value, ty: Type) -> Step<()> {
        if self.world.links(ty) {
            Ok(())
        } else {
            Err(self.fail(value, Checks::LINK, "NoClassDefFoundError"))
        }
    }

    fn require(&mut self, value: Value, check: Checks, prerequisite: Prerequisite) -> Step<()> {
        if self.world.is_satisfied(prerequisite) {
            return Ok(());
        }
        self.demand_pending(value, check)?;
        let trace = self.trace(value);
        self.world.satisfy(self.heap, prerequisite, trace)
    }

    /// The first operand, checked for null.
    pub(super) fn receiver(&mut self, value: Value) -> Step<ObjectId> {
        self.operand(value, 0).object().ok_or_else(|| self.fail(value, Checks::NULL, "NullPointerException"))
    }

    fn literal(&mut self, value: Value, literal: Literal) -> Step<Datum> {
        match literal {
            Literal::String(_) => {}
            Literal::Class(ty) => self.link(value, ty)?,
            Literal::MethodType(proto) => {
                proto.parameters.iter().chain([&proto.result]).try_for_each(|&ty| self.link(value, ty))?;
            }
            Literal::MethodHandle(handle) => match handle.referent {
                Referent::Field(field) => self.link(value, field.owner)?,
                Referent::Method(method) => self.link(value, method.owner)?,
            },
        }
        Ok(Datum::Object(self.heap.literal(literal)))
    }

    /// `None` for null, which is answered without resolving the type.
    fn is_instance(&mut self, value: Value, ty: Type) -> Step<Option<bool>> {
        let Some(object) = self.operand(value, 0).object() else { return Ok(None) };
        self.link(value, ty)?;
        Ok(Some(self.world.is_instance(self.heap, object, ty)))
    }

    pub(super) fn operands(&mut self, value: Value) -> Vec<Datum> {
        self.body.operands(value).iter().map(|&operand| self.value(operand)).collect()
    }

    fn new_array(&mut self, value: Value, ty: Type) -> Step<Datum> {
        self.link(value, ty)?;
        let lengths: Vec<i32> = self.operands(value).into_iter().map(Datum::int).collect();
        if lengths.iter().any(|&length| length < 0) {
            return Err(self.fail(value, Checks::SIZE, "NegativeArraySizeException"));
        }
        let outermost = self.heap.allocate(ty, lengths[0], Source::Allocation);
        let mut level = vec![outermost];
        for &length in &lengths[1..] {
            for outer in std::mem::take(&mut level) {
                for location in (0..self.heap[outer].length).map(|index| Location::Element(outer, index)) {
                    self.burn()?;
                    let inner = self.heap.allocate(self.heap.type_at(location), length, Source::Allocation);
                    self.heap.write(location, Datum::Object(inner));
                    level.push(inner);
                }
            }
        }
        Ok(Datum::Object(outermost))
    }

    fn array(&mut self, value: Value) -> Step<ObjectId> {
        let array = self.receiver(value)?;
        match self.heap[array].ty.shape {
            Shape::Array(_) => Ok(array),
            _ => Err(self.fault(value, "has an operand that is not an array").into()),
        }
    }

    fn element(&mut self, value: Value, element: Element) -> Step<Location> {
        let (array, index) = (self.array(value)?, self.operand(value, 1).int());
        let location = Location::Element(array, index);
        if element_of(self.heap.type_at(location)) != element {
            return Err(self.fault(value, "has an array of another element type").into());
        }
        if !(0..self.heap[array].length).contains(&index) {
            return Err(self.fail(value, Checks::BOUNDS, "ArrayIndexOutOfBoundsException"));
        }
        Ok(location)
    }

    fn store_element(&mut self, value: Value, element: Element) -> Step<()> {
        let (location, stored) = (self.element(value, element)?, self.operand(value, 2));
        let ty = self.heap.type_at(location);
        if stored.object().is_some_and(|object| !self.world.is_instance(self.heap, object, ty)) {
            return Err(self.fail(value, Checks::STORE, "ArrayStoreException"));
        }
        self.heap.write(location, stored);
        Ok(())
    }

    fn load(&mut self, location: Location) -> Datum {
        self.heap.read(location).unwrap_or_else(|| self.world.unwritten(self.heap, location))
    }

    fn field(&mut self, value: Value, field: FieldRef) -> Step<Location> {
        self.link(value, field.owner)?;
        let field = field.canonical().unwrap_or(field);
        if let Op::GetField(_) | Op::PutField(_) = self.body[value].op {
            return Ok(Location::Field(self.receiver(value)?, field));
        }
        self.require(value, Checks::INIT, Prerequisite::Initialization(field.owner))?;
        Ok(Location::Static(field))
    }

    fn get(&mut self, value: Value, field: FieldRef) -> Step<Datum> {
        let location = self.field(value, field)?;
        if may_be_volatile(field) {
            self.world.synchronize(self.heap, Synchronization::VolatileRead(location))?;
        }
        Ok(self.load(location))
    }

    fn put(&mut self, value: Value, field: FieldRef) -> Step<()> {
        let location = self.field(value, field)?;
        let stored = self.operand(value, location.object().is_some().into());
        self.heap.write(location, stored);
        if may_be_volatile(field) {
            self.world.synchronize(self.heap, Synchronization::VolatileWrite(location))?;
        }
        Ok(())
    }

    fn call(&mut self, value: Value, callee: Callee) -> Step<Option<Datum>> {
        if let Callee::Method(invoke, _, method) = callee {
            self.link(value, method.owner)?;
            match invoke {
                Invoke::Static => {
                    self.require(value, Checks::INIT, Prerequisite::Initialization(method.owner))?
                }
                _ => _ = self.receiver(value)?,
            }
            if let Some(callee) = self.surroundings.callees.iter().find(|callee| callee.method == method) {
                let arguments = self.operands(value);
                return self.run_callee(value, callee, &arguments);
            }
        }
        let call = Call { callee, arguments: &self.operands(value), trace: self.trace(value) };
        self.world.call(self.heap, call)
    }

    fn lock(&mut self, value: Value) -> Step<()> {
        let object = self.receiver(value)?;
        self.heap[object].locks += 1;
        Ok(self.world.synchronize(self.heap, Synchronization::Lock(object))?)
    }

    fn unlock(&mut self, value: Value) -> Step<()> {
        let object = self.receiver(value)?;
        let locks = self.heap[object].locks.checked_sub(1);
        self.heap[object].locks = locks.ok_or_else(|| self.raise(value, "IllegalMonitorStateException"))?;
        Ok(self.world.synchronize(self.heap, Synchronization::Unlock(object))?)
    }
}

fn may_be_volatile(field: FieldRef) -> bool {
    field.declaration.is_none_or(|declared| declared.access.contains(Access::VOLATILE))
}

fn element_of(ty: Type) -> Element {
    match ty.shape {
        Shape::Primitive(Primitive::Boolean | Primitive::Byte) => Element::Byte,
        Shape::Primitive(Primitive::Char) => Element::Char,
        Shape::Primitive(Primitive::Short) => Element::Short,
        Shape::Primitive(Primitive::Int) => Element::Int,
        Shape::Primitive(Primitive::Long) => Element::Long,
        Shape::Primitive(Primitive::Float) => Element::Float,
        Shape::Primitive(Primitive::Double) => Element::Double,
        Shape::Primitive(Primitive::Void) | Shape::Class | Shape::Array(_) => Element::Reference,
    }
}
