//! Finds a web and its uses, and decides whether copies could be told from its objects.

use cortado_ir::low::{CLASS_OF_OBJECT, Low};
use cortado_ir::{Block, Body, Checks, Constant, Frequencies, Incoming, Op, Value};
use cortado_model::{Answer, FieldRef, Kind, Type};
use hashbrown::{HashMap, HashSet};

use super::{Role, Use, Web};
use crate::context::Context;

const NAME_LIMIT: usize = 12;
const FIELD_LIMIT: usize = 12;
const ESCAPE_LIMIT: usize = 4;
/// Real objects must then be made at most this often, beside before.
const LARGEST_SHARE: f32 = 0.7;

pub(super) struct Analysis<'a> {
    pub body: &'a Body,
    pub cx: &'a Context<'a>,
    /// Of the allocations, and of the parameters that get only them, such parameters or null.
    pub uses: HashMap<Value, Vec<Use>>,
    pub frequencies: Frequencies,
}

pub(super) fn find_uses(body: &Body, cx: &Context, objects: &[Value]) -> HashMap<Value, Vec<Use>> {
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

impl Analysis<'_> {
    /// `None` unless rewriting the web is right and pays.
    pub fn web_of(&self, object: Value, seen: &mut HashSet<Value>) -> Option<Web> {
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
