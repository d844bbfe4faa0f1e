//! Rewrites one web as objects that are only read and written, and real ones where it escapes.

use cortado_ir::low::{Low, Order};
use cortado_ir::{Block, Body, Checks, Condition, Constant, Op, Position, Value};
use cortado_model::{Answer, FieldRef, Kind};
use hashbrown::HashMap;

use super::{Role, Use, Web};
use crate::context::Context;
use crate::fold;

pub(super) struct Splitter<'s, 'cx> {
    pub body: &'s mut Body,
    pub cx: &'s Context<'cx>,
    pub web: &'s Web,
    /// Whether constructors order their stores before the object's escape, as its copy then must.
    pub has_fences: bool,
}

impl Splitter<'_, '_> {
    pub fn run(&mut self) {
        let web = self.web;
        // The local object of each name, and the parameters that fill it.
        let mut locals: HashMap<Value, Value> = HashMap::new();
        for &name in &web.names {
            let local =
                if self.body[name].op == Op::New(web.class) { name } else { self.fill_from_params(name) };
            locals.insert(name, local);
        }
        for &name in web.names.iter().filter(|&name| locals[name] != *name) {
            self.pass_fields(name, &locals);
        }
        for (name, escape, later) in &web.escapes {
            let (block, place) = self.place_before(*escape);
            let held: Vec<Value> = (0..web.fields.len())
                .map(|index| self.load(block, place + index, locals[name], index))
                .collect();
            let position = if let Use::Operand(user, _) = *escape {
                self.body[user].position
            } else {
                self.body[*name].position
            };
            let real = self.make(block, place + held.len(), &held, position);
            if self.has_fences {
                self.insert(
                    block,
                    place + 2 * held.len() + 1,
                    Op::Low(Low::Fence(Order::Release)),
                    Kind::Void,
                    &[],
                );
            }
            later.iter().for_each(|&other| self.set(other, real));
        }
        for &(name, place, role) in &web.uses {
            self.redirect(name, locals[&name], place, role);
        }
    }

    fn insert(&mut self, block: Block, place: usize, op: Op, kind: Kind, operands: &[Value]) -> Value {
        let value = self.body.create(block, op, kind, operands, Position::UNKNOWN);
        self.body[value].checks = Checks::empty();
        self.body[block].instructions.insert(place, value);
        value
    }

    fn load(&mut self, block: Block, place: usize, object: Value, index: usize) -> Value {
        let field = self.web.fields[index];
        self.insert(block, place, Op::GetField(field), field.ty.kind, &[object])
    }

    fn make(&mut self, block: Block, place: usize, held: &[Value], position: Position) -> Value {
        let object = self.insert(block, place, Op::New(self.web.class), Kind::Reference, &[]);
        self.body[object].position = position;
        for (index, (&field, &value)) in self.web.fields.iter().zip(held).enumerate() {
            self.insert(block, place + 1 + index, Op::PutField(field), Kind::Void, &[object, value]);
        }
        object
    }

    fn fill_from_params(&mut self, name: Value) -> Value {
        let block = self.body[name].block;
        self.body[name].op = Op::Param(None);
        let param = |field: &FieldRef| {
            self.body.add_param(block, field.ty.kind, Some(field.ty).filter(|ty| ty.kind == Kind::Reference))
        };
        let held: Vec<Value> = self.web.fields.iter().map(param).collect();
        self.make(block, 0, &held, Position::UNKNOWN)
    }

    fn pass_fields(&mut self, name: Value, locals: &HashMap<Value, Value>) {
        for &edge in self.cx.graph.cfg.incoming(self.body[name].block) {
            let index = self
                .body
                .edge_params(edge.of(self.body))
                .iter()
                .position(|&it| it == name)
                .expect("it is one");
            let source = locals.get(&self.body[edge.of(self.body).arguments][index]);
            let end =
                self.body[edge.from].instructions.len() - usize::from(self.body.guarded(edge.from).is_some());
            let count = self.web.fields.len();
            let field = |index: usize| match source {
                Some(&source) => self.load(edge.from, end + index, source, index),
                None => self.body.intern(fold::zero(self.web.fields[index].ty.kind)),
            };
            let held: Vec<Value> = (0..count).map(field).collect();
            self.body[edge.from].edges[edge.edge as usize].arguments =
                self.body.extend_list(edge.of(self.body).arguments, &held);
        }
    }

    fn place_before(&mut self, place: Use) -> (Block, usize) {
        let block = place.block(self.body);
        (block, place.place(self.body).min(self.body[block].instructions.len()))
    }

    fn set(&mut self, place: Use, value: Value) {
        let (list, index) = match place {
            Use::Operand(user, index) => (self.body[user].operands, index),
            Use::Argument(edge, index) => (edge.of(self.body).arguments, index),
        };
        self.body[list][index] = value;
    }

    fn redirect(&mut self, name: Value, local: Value, place: Use, role: Role) {
        // Any object will do to say that a name is not null.
        let presence = if name == local { self.body.intern(Constant::String("".into())) } else { name };
        let Use::Operand(user, index) = place else { return self.set(place, presence) };
        let null = self.body.intern(Constant::Null);
        let become_op = |body: &mut Body, op: Op, operands: &[Value]| {
            (body[user].op, body[user].operands) = (op, body.add_list(operands))
        };
        match (role, self.body[user].op) {
            (Role::Read(_) | Role::Write(_), _) if self.body[user].checks.is_empty() => {
                self.set(place, local)
            }
            (Role::Read(_) | Role::Write(_), _) => self.check_then_access(user, presence, local),
            (_, Op::Low(_)) => become_op(self.body, Op::ClassConstant(self.web.class), &[]),
            (_, Op::InstanceOf(ty)) => {
                let is_instance = self.cx.program.is_subtype(self.web.class, ty) == Answer::Yes;
                become_op(
                    self.body,
                    Op::Test(Condition::Ne),
                    &[if is_instance { presence } else { null }, null],
                );
            }
            // No other reference can be the object, which has not escaped yet.
            (_, op @ (Op::If(_) | Op::Test(_))) => {
                become_op(self.body, op, &if index == 0 { [presence, null] } else { [null, presence] })
            }
            _ => self.set(place, presence),
        }
    }

    /// The access's null check, with its handlers, stays in its place. The access follows.
    fn check_then_access(&mut self, access: Value, presence: Value, local: Value) {
        let (data, mut operands) = (self.body[access], self.body.operands(access).to_vec());
        let place = Use::Operand(access, 0).place(self.body);
        let check = self.body.create(data.block, Op::NullCheck, Kind::Void, &[presence], data.position);
        self.body[data.block].instructions[place] = check;
        let (mut block, mut place) = (data.block, place + 1);
        if self.body.guarded(block) == Some(access) {
            let terminator = self.body[block].terminator;
            self.body[terminator].op = Op::Try(check);
            (block, place) = (self.body[block].edges[0].target, 0);
        }
        operands[0] = local;
        let operands = self.body.add_list(&operands);
        self.body[access] = cortado_ir::ValueData { operands, block, checks: Checks::empty(), ..data };
        self.body[block].instructions.insert(place, access);
    }
}
