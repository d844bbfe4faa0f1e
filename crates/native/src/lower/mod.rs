//! Lowering: objects, checks and dispatch become loads, stores, traps and calls, in the same IR.

mod division;
mod locks;
mod objects;
mod polls;
mod type_tests;

use cortado_abi::{ARRAY_DATA_OFFSET, ARRAY_LENGTH_OFFSET};
use cortado_ir::low::{Base, CLASS_OF_OBJECT, Comparison, Index, Location, Low, Order, Scalar};
use cortado_ir::{Binary, Body, Cfg, Checks, Condition, Constant, Element, Invoke, Op, Value};
use cortado_model::{Access, FieldRef, Kind, MethodRef, Type};
use cortado_opt::Program;
use cortado_program::{ClosedWorld, Editor, Targets, cold_blocks, map_instructions};
use cranelift_entity::EntityRef;
use hashbrown::HashMap;
use type_tests::Store;

use crate::NativePlatform;
use crate::dispatch::Dispatch;
use crate::layout::{scalar_of, scalar_of_element};
use crate::support::Helper;

/// What all methods are compiled against.
#[derive(Clone, Copy)]
pub(crate) struct Context<'c> {
    pub world: &'c ClosedWorld<'c>,
    pub platform: &'c NativePlatform,
    pub dispatch: &'c Dispatch,
    pub plan: &'c cortado_program::Plan<'c>,
}

struct Lowering<'l, 'b> {
    cx: Context<'l>,
    e: &'l mut Editor<'b>,
    /// Whether size matters more than speed here.
    is_cold: bool,
    selectors: &'l mut Vec<usize>,
    stores: &'l HashMap<Value, Store>,
}

/// Returns the selectors that the body calls through.
pub(crate) fn lower(cx: Context, body: &mut Body, cfg: &mut Cfg) -> Vec<usize> {
    cfg.compute(body);
    polls::add_polls(body, cfg);
    let (is_cold, mut selectors) = (cold_blocks(body, cfg), Vec::new());
    division::mask_tested_remainders(body);
    let stores = body.instructions().filter(|&value| body[value].checks.contains(Checks::STORE));
    let stores = &stores.map(|store| (store, Store::of(cx.world, body, store))).collect();
    map_instructions(body, cfg, |e, block, value| {
        Lowering { cx, e, is_cold: is_cold[block.index()], selectors: &mut selectors, stores }
            .instruction(value);
    });
    for place in 0..body.layout.len() {
        // The runtime checks the exception.
        let terminator = body[body.layout[place]].terminator;
        body[terminator].checks = Checks::empty();
    }
    selectors
}

const fn signed(condition: Condition) -> Comparison {
    Comparison { condition, is_unsigned: false }
}

const fn unsigned(condition: Condition) -> Comparison {
    Comparison { condition, is_unsigned: true }
}

const fn in_object(scalar: Scalar, order: Order, offset: u32) -> Location {
    Location { base: Base::Object, index: Index::None, scalar, order, offset: offset as i32 }
}

pub(crate) const fn in_array(scalar: Scalar) -> Location {
    Location { index: Index::Element, ..in_object(scalar, Order::Plain, ARRAY_DATA_OFFSET) }
}

impl Lowering<'_, '_> {
    fn instruction(&mut self, value: Value) {
        let (op, kind, checks) = (self.e.body[value].op, self.e.body[value].kind, self.e.body[value].checks);
        let operands = self.e.body.operands(value).to_vec();
        if checks.contains(Checks::NULL) {
            let null = self.e.null();
            self.trap(signed(Condition::Eq), Helper::NullPointer, &[operands[0], null]);
        }
        if checks.contains(Checks::INIT) {
            self.check_initialized(op);
        }
        let result = match op {
            Op::Binary(binary @ (Binary::Div | Binary::Rem)) => {
                self.divide(binary, kind, checks, operands[0], operands[1])
            }
            Op::NullCheck | Op::Initialize(_) => Value::NONE,
            Op::Copy => operands[0],
            Op::ArrayLength => self.length(operands[0]),
            Op::ArrayLoad(element) | Op::ArrayStore(element) => self.array_access(value, element, &operands),
            Op::GetField(field) | Op::PutField(field) => {
                let offset = self.cx.platform.layouts.offset(self.cx.world.universe, field);
                self.access(in_object(scalar_of(field.ty), order_of(field), offset), &operands)
            }
            Op::GetStatic(field) | Op::PutStatic(field) => {
                let address = self.low(Low::StaticAddress(field), self.cx.platform.word(), &[]);
                let location =
                    Location { base: Base::Address, ..in_object(scalar_of(field.ty), order_of(field), 0) };
                self.access(location, &[&[address], &operands[..]].concat())
            }
            Op::New(ty) => self.new_object(ty),
            Op::NewArray(ty) => self.new_array(ty, checks, &operands),
            Op::CheckCast(ty) => {
                if checks.contains(Checks::CAST) {
                    self.check_cast(operands[0], ty);
                }
                operands[0]
            }
            Op::InstanceOf(ty) => self.instance_of(operands[0], ty),
            Op::Invoke(invoke, _, method) => self.call(invoke, method, kind, &operands),
            Op::MonitorEnter => self.lock(operands[0]),
            Op::MonitorExit => self.unlock(operands[0]),
            _ => return self.e.keep(value),
        };
        if kind == Kind::Void { self.e.body.remove(value) } else { self.e.body.replace(value, result) }
    }

    fn low(&mut self, low: Low, kind: Kind, operands: &[Value]) -> Value {
        self.e.emit(Op::Low(low), kind, operands)
    }

    /// `operands` are the two that are compared, then the helper's arguments.
    fn trap(&mut self, comparison: Comparison, helper: Helper, operands: &[Value]) {
        self.low(Low::Trap(comparison, helper.method()), Kind::Void, operands);
    }

    fn call_if(&mut self, condition: Condition, helper: Helper, operands: &[Value]) {
        self.low(Low::CallIf(signed(condition), helper.method()), Kind::Void, operands);
    }

    fn call_helper(&mut self, helper: Helper, operands: &[Value]) -> Value {
        self.low(Low::Call(helper.method()), helper.method().proto.result.kind, operands)
    }

    fn call_runtime(&mut self, symbol: &str, kind: Kind, operands: &[Value]) -> Value {
        self.low(Low::CallRuntime(symbol.into()), kind, operands)
    }

    /// A store if there is one more operand than the location has, else a load.
    fn access(&mut self, location: Location, operands: &[Value]) -> Value {
        match operands.len() > location.operand_count() {
            true => self.low(Low::Store(location), Kind::Void, operands),
            false => self.low(Low::Load(location), location.scalar.kind(), operands),
        }
    }

    fn class_of(&mut self, object: Value) -> Value {
        self.access(CLASS_OF_OBJECT, &[object])
    }

    fn class_field(&mut self, class: Value, scalar: Scalar, offset: usize) -> Value {
        self.access(in_object(scalar, Order::Immutable, offset as u32), &[class])
    }

    fn length(&mut self, array: Value) -> Value {
        self.access(in_object(Scalar::Int, Order::Immutable, ARRAY_LENGTH_OFFSET), &[array])
    }

    fn check_initialized(&mut self, op: Op) {
        let class = op.initialized_class().expect("it has such a check");
        let body = &self.e.body;
        let mut running = std::iter::successors(Some(&body.positions[self.e.position]), |at| {
            Some(&body.positions[at.caller?])
        });
        if running.all(|at| self.cx.world.needs_initialization(class, at.method)) {
            let (class, zero) = (self.e.class(class), self.e.int(0));
            let state =
                self.access(self.cx.world.initialization_state().expect("classes have one"), &[class]);
            self.call_if(Condition::Ne, Helper::Initialize, &[state, zero, class]);
        }
    }

    fn array_access(&mut self, access: Value, element: Element, operands: &[Value]) -> Value {
        let (array, index, checks) = (operands[0], operands[1], self.e.body[access].checks);
        if checks.contains(Checks::BOUNDS) {
            let length = self.length(array);
            self.trap(unsigned(Condition::Ge), Helper::Index, &[index, length, index, length]);
        }
        if checks.contains(Checks::STORE) {
            self.check_store(self.stores[&access], array, operands[2]);
        }
        self.access(in_array(scalar_of_element(element)), operands)
    }

    fn call(&mut self, invoke: Invoke, method: MethodRef, kind: Kind, arguments: &[Value]) -> Value {
        let world = self.cx.world;
        let targets = match invoke {
            Invoke::Static | Invoke::Special => Targets::One(method),
            Invoke::Virtual | Invoke::Interface => world.targets(method).expect("the analysis saw the call"),
        };
        match targets {
            Targets::One(target) => self.low(Low::Call(target), kind, arguments),
            Targets::None => {
                self.call_helper(Helper::AbstractMethod, &[]);
                self.zero(kind)
            }
            Targets::Many => {
                let selector = self.cx.dispatch.selector(method);
                self.selectors.push(selector);
                let class = self.class_of(arguments[0]);
                let code = self.class_field(
                    class,
                    Scalar::Int,
                    self.cx.dispatch.selectors[selector].offset as usize,
                );
                self.low(Low::CallIndirect, kind, &[&[code], arguments].concat())
            }
        }
    }

    fn zero(&mut self, kind: Kind) -> Value {
        self.e.body.intern(match kind {
            Kind::Int | Kind::Void => Constant::Int(0),
            Kind::Long => Constant::Long(0),
            Kind::Float => Constant::Float(0),
            Kind::Double => Constant::Double(0),
            Kind::Reference => Constant::Null,
        })
    }

    fn is_class(&self, ty: Type, property: impl Fn(&cortado_model::ClassInfo) -> bool) -> bool {
        self.cx.world.universe.get(ty).is_some_and(|class| property(&class.info))
    }
}

fn order_of(field: FieldRef) -> Order {
    let is_volatile = field.declaration.is_some_and(|declared| declared.access.contains(Access::VOLATILE));
    if is_volatile { Order::Volatile } else { Order::Plain }
}
