//! Partial escape analysis. It rewrites an object that passes through merges, or leaves the body only on some paths,
//! as copies that do neither. [`Scalars`](crate::scalars::Scalars) then replaces those by their fields.
//!
//! A web is a set of names: allocations of one class, and the parameters that get only them or null. Each parameter
//! gets an object of its own, filled from the fields that its edges now pass. The parameter itself goes on to say only
//! whether it is null. Where a name escapes, a real object is made from its fields, and later uses get that one.
//! Copies cannot be told from one object as long as no name is used once it has been copied, or none is written.

use cortado_ir::low::{CLASS_OF_OBJECT, Low, Order};
use cortado_ir::{
    Block, Body, Checks, Condition, Constant, Frequencies, Heat, Incoming, Op, Position, Value,
};
use cortado_model::{Answer, FieldRef, Kind, Type};
use hashbrown::{HashMap, HashSet};

use crate::context::{Context, has_edges};
use crate::fold;
use crate::rewrites::Rewrite;

const NAME_LIMIT: usize = 12;
const FIELD_LIMIT: usize = 12;
const ESCAPE_LIMIT: usize = 4;
/// Webs that one run may look at, and rewrite. Each costs walks of the blocks where it is live.
const WEB_LIMIT: usize = 48;
/// Real objects must then be made at most this often, beside before.
const LARGEST_SHARE: f32 = 0.7;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// By an instruction or terminator.
    Operand(Value, usize),
    Argument(Incoming, usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Read(FieldRef),
    Write(FieldRef),
    /// It needs only to know whether the name is null, or its class.
    Presence,
    /// It is passed to another name.
    Pass,
    Escape,
}

struct Web {
    class: Type,
    names: Vec<Value>,
    has_nulls: bool,
    /// Each with its name.
    uses: Vec<(Value, Use, Role)>,
    fields: Vec<FieldRef>,
    /// The first escape on each path, with its name and all the uses that then get the real object.
    escapes: Vec<(Value, Use, Vec<Use>)>,
}

struct Analysis<'a> {
    body: &'a Body,
    cx: &'a Context<'a>,
    /// Of the allocations, and of the parameters that get only them, such parameters or null.
    uses: HashMap<Value, Vec<Use>>,
    frequencies: Frequencies,
}

pub(crate) fn split_objects(body: &mut Body, cx: &mut Context) {
    let is_new =
        |value: &Value| matches!(body[*value].op, Op::New(class) if !cx.program.has_finalizer(class));
    let objects: Vec<Value> =
        body.instructions().filter(is_new).filter(|&it| !body[it].checks.contains(Checks::LINK)).collect();
    if objects.is_empty() || !has_edges(body) || body.heat != Heat::Hot {
        return;
    }
    cx.graph.require_dominators(body);
    cx.graph.require_nest(body);
    narrow_params(body, cx);
    let frequencies = Frequencies::of(body, &cx.graph.cfg, &cx.graph.nest.loops);
    let analysis = Analysis { body, cx, uses: find_uses(body, cx, &objects), frequencies };
    let (mut seen, mut touched, mut webs) = (HashSet::new(), HashSet::new(), Vec::new());
    for &object in objects.iter().filter(|&&it| !analysis.frequencies.is_rare(body[it].block)).take(WEB_LIMIT)
    {
        let Some(web) = seen.insert(object).then(|| analysis.web_of(object, &mut seen)).flatten() else {
            continue;
        };
        // One that is stored in another, or compared with it, waits for the next run.
        let users =
            web.uses.iter().filter_map(|it| if let Use::Operand(user, _) = it.1 { Some(user) } else { None });
        if users.clone().all(|user| !touched.contains(&user)) {
            touched.extend(users);
            webs.push(web);
        }
    }
    let has_fences = body.instructions().any(|it| body[it].op == Op::Low(Low::Fence(Order::Release)));
    webs.retain(|_| cx.rewrites.allow(Rewrite::SplitObject));
    for web in &webs {
        Splitter { body, cx, web, has_fences }.run();
    }
    if !webs.is_empty() {
        body.prune_catch_edges();
        cx.graph.settle(body);
    }
}

/// A parameter that gets only objects of one class takes that type, which rids it of its casts.
fn narrow_params(body: &mut Body, cx: &mut Context) {
    let cfg = &cx.graph.cfg;
    for &block in cfg.reverse_postorder().iter().filter(|&&it| cfg.incoming(it).len() > 1) {
        for index in 0..body[block].params.len() * usize::from(!cfg.is_handler(body, block)) {
            let (param, arguments) = (
                body[block].params[index],
                cfg.incoming(block).iter().map(|edge| body[edge.of(body).arguments][index]),
            );
            let mut ops = arguments
                .filter(|&it| it != param && body.constant(it) != Some(Constant::Null))
                .map(|it| body[it].op);
            if let Some(Op::New(class)) = ops.next()
                && ops.all(|op| op == Op::New(class) || op == Op::Param(Some(class)))
            {
                cx.has_tidied |=
                    std::mem::replace(&mut body[param].op, Op::Param(Some(class))) != Op::Param(Some(class));
            }
        }
    }
}

fn find_uses(body: &Body, cx: &Context, objects: &[Value]) -> HashMap<Value, Vec<Use>> {
    let mut uses: HashMap<Value, Vec<Use>> = objects.iter().map(|&object| (object, Vec::new())).collect();
    let mut params: Vec<(Value, Vec<Value>)> = Vec::new();
    for &block in &body.layout[1..] {
        let Some(first) = cx.graph.cfg.incoming(block).first() else { continue };
        for (index, &param) in body
            .edge_params(first.of(body))
            .iter()
            .enumerate()
            .filter(|it| body[*it.1].kind == Kind::Reference)
        {
            params.push((
                param,
                cx.graph
                    .cfg
                    .incoming(block)
                    .iter()
                    .map(|edge| body[edge.of(body).arguments][index])
                    .collect(),
            ));
            uses.insert(param, Vec::new());
        }
    }
    let is_name = |uses: &HashMap<_, _>, value: &Value| {
        uses.contains_key(value) || body.constant(*value) == Some(Constant::Null)
    };
    loop {
        let before = params.len();
        params.retain(|(param, arguments)| {
            arguments.iter().all(|it| is_name(&uses, it)) || uses.remove(param).is_none()
        });
        if params.len() == before {
            break;
        }
    }
    for &block in &body.layout {
        let mut note =
            |value: &Value, place: Use| uses.get_mut(value).into_iter().for_each(|list| list.push(place));
        for &user in body[block].instructions.iter().chain([&body[block].terminator]) {
            body.operands(user)
                .iter()
                .enumerate()
                .for_each(|(index, value)| note(value, Use::Operand(user, index)));
        }
        for (edge, number) in body[block].edges.iter().zip(0..) {
            let incoming = Incoming { from: block, edge: number };
            body[edge.arguments]
                .iter()
                .enumerate()
                .for_each(|(index, value)| note(value, Use::Argument(incoming, index)));
        }
    }
    uses
}

impl Use {
    fn block(self, body: &Body) -> Block {
        match self {
            Self::Operand(user, _) => body[user].block,
            Self::Argument(edge, _) => edge.from,
        }
    }

    /// Orders the uses of one block.
    fn place(self, body: &Body) -> usize {
        let Self::Operand(user, _) = self else { return usize::MAX };
        body[body[user].block].instructions.iter().position(|&it| it == user).unwrap_or(usize::MAX - 1)
    }
}

impl Analysis<'_> {
    /// `None` unless rewriting the web is right and pays.
    fn web_of(&self, object: Value, seen: &mut HashSet<Value>) -> Option<Web> {
        let (body, Op::New(class)) = (self.body, self.body[object].op) else { return None };
        let mut web = Web {
            class,
            names: vec![object],
            has_nulls: false,
            uses: Vec::new(),
            fields: Vec::new(),
            escapes: Vec::new(),
        };
        let mut next = 0;
        while let Some(&name) = web.names.get(next).filter(|_| next <= NAME_LIMIT) {
            next += 1;
            seen.insert(name);
            let passed_to = self.uses[&name].iter().filter_map(|&it| self.receiving_name(it));
            for other in passed_to.chain(self.arguments(name)) {
                web.has_nulls |= body.constant(other).is_some();
                if body.constant(other).is_none() && !web.names.contains(&other) {
                    web.names.push(other);
                }
            }
        }
        let is_alike = |&name: &Value| !matches!(body[name].op, Op::New(other) if other != class);
        if next > NAME_LIMIT || !web.names.iter().all(is_alike) {
            return None;
        }
        for &name in &web.names {
            web.uses
                .extend(self.uses[&name].iter().map(|&it| (name, it, self.role(it, class, web.has_nulls))));
        }
        // Two names may be one object.
        for &(name, place, role) in &web.uses {
            let is_other = |&(other, at, _): &(Value, Use, Role)| {
                matches!((place, at), (Use::Operand(a, _), Use::Operand(b, _)) if a == b)
                    && (other, at) != (name, place)
            };
            if role == Role::Presence && web.uses.iter().any(is_other) {
                return None;
            }
            if let Role::Read(field) | Role::Write(field) = role
                && !web.fields.contains(&field)
            {
                web.fields.push(field);
            }
        }
        self.find_escapes(&mut web)?;
        let is_plain = web.names.len() == 1
            && web.escapes.is_empty()
            && web.uses.iter().all(|it| it.2 != Role::Presence);
        (!is_plain && web.fields.len() <= FIELD_LIMIT && self.pays(&web) && self.are_copies_alike(&web))
            .then_some(web)
    }

    fn receiving_name(&self, place: Use) -> Option<Value> {
        let Use::Argument(edge, index) = place else { return None };
        Some(self.body.edge_params(edge.of(self.body))[index]).filter(|param| self.uses.contains_key(param))
    }

    fn arguments(&self, name: Value) -> Vec<Value> {
        let body = self.body;
        let argument = |edge: &Incoming| {
            let index = body.edge_params(edge.of(body)).iter().position(|&param| param == name)?;
            Some(body[edge.of(body).arguments][index])
        };
        self.cx.graph.cfg.incoming(body[name].block).iter().filter_map(argument).collect()
    }

    fn role(&self, place: Use, class: Type, has_nulls: bool) -> Role {
        let (body, Use::Operand(user, index)) = (self.body, place) else {
            return if self.receiving_name(place).is_some() { Role::Pass } else { Role::Escape };
        };
        let is_own = |field: FieldRef| self.cx.program.is_subtype(class, field.owner) == Answer::Yes;
        match body[user].op {
            _ if body[user].checks.contains(Checks::LINK) => Role::Escape,
            Op::GetField(field) => {
                field.canonical().filter(|&it| is_own(it)).map_or(Role::Escape, Role::Read)
            }
            Op::PutField(field) if index == 0 => {
                field.canonical().filter(|&it| is_own(it)).map_or(Role::Escape, Role::Write)
            }
            Op::NullCheck | Op::Low(Low::Load(CLASS_OF_OBJECT)) => Role::Presence,
            Op::InstanceOf(ty) if self.cx.program.is_subtype(class, ty) != Answer::Unknown => Role::Presence,
            Op::If(_) | Op::Test(_)
                if !has_nulls || body.constant(body.operands(user)[1 - index]) == Some(Constant::Null) =>
            {
                Role::Presence
            }
            _ => Role::Escape,
        }
    }

    /// The blocks that can follow `from`, or the edge that is the use, before the name is defined anew.
    fn blocks_after(&self, name: Value, place: Use) -> HashSet<Block> {
        let (body, home) = (self.body, self.body[name].block);
        let mut pending: Vec<Block> = match place {
            Use::Argument(edge, _) => vec![edge.of(body).target],
            Use::Operand(user, _) => body[body[user].block].edges.iter().map(|edge| edge.target).collect(),
        };
        let mut after = HashSet::new();
        while let Some(block) = pending.pop() {
            if block != home && self.cx.graph.dominators.dominates(home, block) && after.insert(block) {
                pending.extend(body[block].edges.iter().map(|edge| edge.target));
            }
        }
        after
    }

    fn find_escapes(&self, web: &mut Web) -> Option<()> {
        let body = self.body;
        let mut escapes: Vec<(Value, Use)> =
            web.uses.iter().filter(|it| it.2 == Role::Escape).map(|it| (it.0, it.1)).collect();
        escapes.sort_by_key(|(_, it)| (self.cx.graph.cfg.rank(it.block(body)), it.place(body)));
        for (name, escape) in escapes {
            if web.escapes.iter().any(|(.., later)| later.contains(&escape)) {
                continue;
            }
            let (block, after) = (escape.block(body), self.blocks_after(name, escape));
            let may_be_null = web.has_nulls && matches!(body[name].op, Op::Param(_));
            if web.escapes.len() == ESCAPE_LIMIT
                || may_be_null
                || after.contains(&block)
                || !self.may_allocate_at(web, escape)
            {
                return None;
            }
            let mut later = Vec::new();
            for &(_, other, role) in web.uses.iter().filter(|it| it.0 == name) {
                let is_here = match (escape, other) {
                    (Use::Argument(edge, _), Use::Argument(other, _)) => edge == other,
                    (Use::Argument(..), _) => false,
                    _ => other.block(body) == block && other.place(body) >= escape.place(body),
                };
                if is_here || after.contains(&other.block(body)) {
                    let is_dominated = matches!(escape, Use::Operand(..))
                        && self.cx.graph.dominators.dominates(block, other.block(body));
                    (role != Role::Pass && (is_here || is_dominated)).then(|| later.push(other))?;
                }
            }
            web.escapes.push((name, escape, later));
        }
        let escapes = &web.escapes;
        web.uses.retain(|it| escapes.iter().all(|(.., later)| !later.contains(&it.1)));
        Some(())
    }

    /// An `OutOfMemoryError` must reach the handlers of its new place, and only what can throw shows those.
    fn may_allocate_at(&self, web: &Web, place: Use) -> bool {
        let body = self.body;
        let is_guarded = |value: Value| body.guarded(body[value].block) == Some(value);
        let has_no_handlers =
            || body.layout.iter().all(|&block| body[block].edges.iter().all(|edge| !edge.is_catch()));
        match place {
            _ if web.names.iter().any(|&name| is_guarded(name)) => false,
            Use::Operand(user, _) if body[user].op == Op::Return => true,
            Use::Operand(user, _) if !body[user].op.is_terminator() && body.effects(user).may_throw => {
                !is_guarded(user)
            }
            Use::Argument(edge, _) => body.ends_in_goto(edge.from) && has_no_handlers(),
            Use::Operand(..) => has_no_handlers(),
        }
    }

    fn pays(&self, web: &Web) -> bool {
        let allocations = web.names.iter().filter(|&&name| matches!(self.body[name].op, Op::New(_)));
        let before: f32 = allocations.map(|&name| self.frequencies.of_block(self.body[name].block)).sum();
        let after = web.escapes.iter().map(|&(_, escape, _)| match escape {
            Use::Argument(edge, _) => self.frequencies.of_edge(edge.from, edge.edge as usize),
            Use::Operand(..) => self.frequencies.of_block(escape.block(self.body)),
        });
        after.sum::<f32>() <= LARGEST_SHARE * before
    }

    fn are_copies_alike(&self, web: &Web) -> bool {
        let body = self.body;
        let is_write = |role: Role| matches!(role, Role::Write(_));
        let is_frozen = web.escapes.is_empty()
            && web.uses.iter().all(|it| !is_write(it.2) || matches!(body[it.0].op, Op::New(_)));
        web.uses.iter().filter(|it| it.2 == Role::Pass).all(|&(name, pass, _)| {
            let after = self.blocks_after(name, pass);
            let follows = |other: Use| match (pass, other) {
                (Use::Argument(a, first), Use::Argument(b, second)) if a == b && first != second => true,
                _ => after.contains(&other.block(body)),
            };
            let role = |other: Use| web.uses.iter().find(|it| it.1 == other).map_or(Role::Escape, |it| it.2);
            self.uses[&name].iter().all(|&other| !follows(other) || is_frozen && !is_write(role(other)))
        })
    }
}

struct Splitter<'s, 'cx> {
    body: &'s mut Body,
    cx: &'s Context<'cx>,
    web: &'s Web,
    /// Whether constructors order their stores before the object's escape, as its copy then must.
    has_fences: bool,
}

impl Splitter<'_, '_> {
    fn run(&mut self) {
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
