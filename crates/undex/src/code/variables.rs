//! The source variables of a debug build. ART never checks them against the code, so a variable counts only where
//! its register surely holds a value of its kind.

use std::ops::Range;

use cortado_dexfile::{Code, DebugEvent};
use cortado_ir::{Body, Local, LocalData, Op, Position, Value};
use cortado_model::Kind;
use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use super::build::Builder;
use super::names::{Def, Names};
use super::steps::Step;
use super::types::Kinds;
use crate::attributes::{is_variable_name, parameter_names};

#[derive(Clone)]
struct Scope {
    local: Local,
    register: u32,
    kind: Kind,
    addresses: Range<u32>,
}

/// Empty unless debugging.
#[derive(Default)]
pub(super) struct Variables {
    scopes: Vec<Scope>,
    /// By register: its last scope.
    latest: HashMap<u16, usize>,
}

impl Variables {
    pub fn clear(&mut self) {
        self.scopes.clear();
        self.latest.clear();
    }

    pub fn read(&mut self, code: &Code, body: &mut Body) {
        for parameter in parameter_names(body.method, body.access, code) {
            let data = LocalData { name: parameter.name, ty: parameter.ty, signature: parameter.signature };
            self.start(code.registers - code.ins + parameter.slot, body.locals.push(data), 0, body);
        }
        for &(address, event) in &code.debug.events {
            match event {
                DebugEvent::StartLocal { register, name: Some(name), ty: Some(ty), signature }
                    if is_variable_name(name) && ty.kind != Kind::Void =>
                {
                    self.start(register, body.locals.push(LocalData { name, ty, signature }), address, body);
                }
                DebugEvent::StartLocal { register, .. } | DebugEvent::EndLocal(register) => {
                    self.end(register, address)
                }
                DebugEvent::RestartLocal(register) => {
                    if let Some(&last) = self.latest.get(&register) {
                        self.start(register, self.scopes[last].local, address, body);
                    }
                }
                _ => {}
            }
        }
        self.scopes.retain(|scope| scope.register + u32::from(scope.kind.width()) <= code.registers.into());
    }

    fn start(&mut self, register: u16, local: Local, address: u32, body: &Body) {
        self.end(register, address);
        self.latest.insert(register, self.scopes.len());
        let kind = body.locals[local].ty.kind;
        self.scopes.push(Scope { local, register: register.into(), kind, addresses: address..u32::MAX });
    }

    fn end(&mut self, register: u16, address: u32) {
        if let Some(&last) = self.latest.get(&register) {
            let end = &mut self.scopes[last].addresses.end;
            *end = address.min(*end);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.scopes.is_empty()
    }

    /// The variables in scope before a step, with their kinds and what their registers hold.
    pub fn at(&self, step: &Step, names: &Names) -> impl Iterator<Item = (Local, Kind, Def)> {
        let in_scope = self.scopes.iter().filter(|scope| scope.addresses.contains(&step.address));
        in_scope.map(|scope| (scope.local, scope.kind, names.saved_def(step.before, scope.register)))
    }
}

impl Builder<'_, '_> {
    /// Ends the variables that have left scope or changed, starts the others, and marks a new line.
    pub fn update_variables(&mut self, step: &Step, starts_line: bool) {
        let mut wanted = Vec::new();
        for (local, kind, def) in Vec::from_iter(self.variables.at(step, self.names)) {
            let kinds = if kind == Kind::Reference { Kinds::ANY_OBJECT } else { Kinds::of(kind) };
            if self.names[def].typing.kinds.intersects(kinds) {
                wanted.push((local, self.value(def, kind)));
            }
        }
        let before = std::mem::take(&mut self.visible);
        before
            .iter()
            .filter(|row| !wanted.contains(row))
            .for_each(|&(local, value)| self.mark(Op::LocalEnd(local), value));
        wanted
            .iter()
            .filter(|row| !before.contains(row))
            .for_each(|&(local, value)| self.mark(Op::LocalStart(local), value));
        self.visible = wanted;
        if starts_line {
            self.body.append(self.block, Op::Line, Kind::Void, &[], self.position);
        }
    }

    /// Before the terminator of a node. Its successors start them again.
    pub fn suspend_variables(&mut self) {
        while let Some((local, value)) = self.visible.pop() {
            self.mark(Op::LocalSuspend(local), value);
        }
    }

    fn mark(&mut self, marker: Op, value: Value) {
        self.body.append(self.block, marker, Kind::Void, &[value], Position::UNKNOWN);
    }
}

/// A variable needs a place, so one whose value is a constant gets a copy of it.
pub(super) fn copy_constants(body: &mut Body) {
    let mut copies = vec![Value::NONE; body.locals.len()];
    for block in body.layout.clone() {
        for value in std::mem::take(&mut body[block].instructions) {
            if let op @ (Op::LocalStart(local) | Op::LocalEnd(local) | Op::LocalSuspend(local)) =
                body[value].op
                && let held = body.operands(value)[0]
                && body.constant(held).is_some()
            {
                if op == Op::LocalStart(local) {
                    copies[local.index()] =
                        body.append(block, Op::Copy, body[held].kind, &[held], Position::UNKNOWN);
                }
                let operands = body[value].operands;
                body[operands][0] = copies[local.index()];
            }
            body[block].instructions.push(value);
        }
    }
}
