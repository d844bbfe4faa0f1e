//! Lines and source variables.
//!
//! A release build has lines only for instructions that may throw. Each line may then start anywhere after the last
//! such instruction, and starts where its event takes one byte. A debug build has every line where it starts.

use cortado_classfile::LineNumbers;
use cortado_dexfile::{DebugEvent, DebugInfo};
use cortado_ir::{Block, Body, Local, LocalData, Op, refill};
use cortado_model::Symbol;
use cranelift_entity::EntityRef;

use super::Allocated;
use super::assemble::Site;
use super::pieces::Encoded;

/// The most units that a special opcode advances by, whatever it adds to the line.
const SPECIAL_REACH: u32 = 15;

#[derive(Clone, Copy, Default)]
struct Variable {
    /// The register in which the markers have it, and that in which the events so far do.
    wanted: Option<u16>,
    shown: Option<u16>,
    /// Whether it ends with the piece.
    is_suspended: bool,
}

#[derive(Default)]
pub(super) struct DebugEvents {
    events: Vec<(u32, DebugEvent)>,
    lines: Vec<(u32, u32)>,
    line: Option<u16>,
    /// By source variable.
    variables: Vec<Variable>,
    changed: Vec<Local>,
    suspended: Vec<Local>,
    /// By register: the last variable that started in it, and whether that is still there.
    holders: Vec<Option<(Local, bool)>>,
}

impl DebugEvents {
    pub fn compute<'p>(
        &mut self,
        code: Allocated,
        sites: impl Iterator<Item = (u32, Site<'p>)>,
        lines: &mut dyn LineNumbers,
    ) -> DebugInfo {
        self.events.clear();
        self.lines.clear();
        self.line = None;
        let mut parameter_names = Box::default();
        if code.method.is_debug {
            parameter_names = self.start_arguments(code);
            self.describe(code.method.body, sites, lines);
        } else {
            self.place_lines(code.method.body, sites, lines);
        }
        DebugInfo { parameter_names, lines: self.lines[..].into(), events: self.events[..].into() }
    }

    fn place_lines<'p>(
        &mut self,
        body: &Body,
        sites: impl Iterator<Item = (u32, Site<'p>)>,
        lines: &mut dyn LineNumbers,
    ) {
        let (mut earliest, mut last_event, mut first_earliest, mut in_reach) = (0, 0, 0, 0);
        for (address, site) in sites {
            let Site::At(&Encoded { subject, .. }) = site else { continue };
            // Only the start of an instruction will do, for D8's sake.
            if address <= last_event + SPECIAL_REACH {
                in_reach = address;
            }
            if !body.effects(subject).may_throw {
                continue;
            }
            if let Some(line) =
                lines.line(body, body[subject].position).filter(|&line| Some(line) != self.line)
            {
                if self.line.replace(line).is_none() {
                    first_earliest = earliest;
                }
                last_event = if earliest <= in_reach { in_reach } else { address };
                self.lines.push((last_event, line.into()));
            }
            earliest = address + 1;
        }
        // Methods with equal events share them.
        if self.lines.get(1).is_none_or(|second| second.0 <= SPECIAL_REACH) && first_earliest == 0 {
            self.lines.iter_mut().take(1).for_each(|first| first.0 = 0);
        }
    }

    /// The arguments start without events, as the names that this returns and as `this`.
    fn start_arguments(&mut self, code: Allocated) -> Box<[Option<Symbol>]> {
        let body = code.method.body;
        refill(&mut self.variables, body.locals.len(), Variable::default());
        refill(&mut self.holders, code.registers.count().into(), None);
        self.changed.clear();
        self.suspended.clear();
        let (types, params) = (body.method.proto.parameters(), &body[Block::ENTRY].params);
        let mut names = vec![None; types.len()];
        let markers = body[Block::ENTRY].instructions.iter().take_while(|&&value| body[value].op.is_marker());
        for &marker in markers {
            let Op::LocalStart(local) = body[marker].op else { continue };
            let (argument, LocalData { name, ty, signature }) =
                (body.operands(marker)[0], body.locals[local]);
            let Some(index) = params.iter().position(|&param| param == argument) else { continue };
            let is_implied = match (index + types.len()).checked_sub(params.len()) {
                Some(index) if signature.is_none() && types[index] == ty && names[index].is_none() => {
                    names[index] = Some(name);
                    true
                }
                Some(_) => false,
                None => signature.is_none() && name.bytes() == b"this",
            };
            let arrival = code
                .selection
                .var(argument)
                .and_then(|var| code.registers.arrival(&code.selection.function, var));
            if let Some(register) = arrival.filter(|_| is_implied) {
                self.variables[local.index()].shown = Some(register);
                self.holders[usize::from(register)] = Some((local, true));
                self.want(local, Some(register));
            }
        }
        while names.pop_if(|name| name.is_none()).is_some() {}
        names.into()
    }

    fn want(&mut self, local: Local, register: Option<u16>) {
        let variable = &mut self.variables[local.index()];
        (variable.wanted, variable.is_suspended) = (register, false);
        self.changed.push(local);
    }

    fn describe<'p>(
        &mut self,
        body: &Body,
        sites: impl Iterator<Item = (u32, Site<'p>)>,
        lines: &mut dyn LineNumbers,
    ) {
        let (mut sites, mut line) = (sites.peekable(), None);
        while let Some((address, site)) = sites.next() {
            match site {
                Site::At(&Encoded { opcode, subject, units: [register, is_overwritten, ..], .. }) => {
                    match body[subject].op {
                        Op::LocalStart(local) => self.want(local, Some(register)),
                        Op::LocalSuspend(local) if is_overwritten == 0 => {
                            self.variables[local.index()].is_suspended = true;
                            self.suspended.push(local);
                        }
                        Op::LocalEnd(local) | Op::LocalSuspend(local) => self.want(local, None),
                        _ if opcode.is_none() || body.effects(subject).may_throw => {
                            line = lines.line(body, body[subject].position).or(line);
                        }
                        _ => {}
                    }
                }
                Site::EndOfPiece => {
                    while let Some(local) = self.suspended.pop() {
                        if self.variables[local.index()].is_suspended {
                            self.want(local, None);
                        }
                    }
                }
            }
            // The last site is the end of the code, where nothing needs saying.
            if sites.peek().is_some_and(|next| next.0 > address) {
                self.show_changes(body, address);
                if std::mem::replace(&mut self.line, line) != line {
                    self.lines.extend(line.map(|line| (address, line.into())));
                }
            }
        }
    }

    fn show_changes(&mut self, body: &Body, address: u32) {
        for &local in &self.changed {
            let variable = &mut self.variables[local.index()];
            let wanted = variable.wanted;
            let Some(register) = variable.shown.take_if(|shown| Some(*shown) != wanted) else { continue };
            if let Some((_, is_there)) =
                self.holders[usize::from(register)].as_mut().filter(|it| **it == (local, true))
            {
                *is_there = false;
                self.events.push((address, DebugEvent::EndLocal(register)));
            }
        }
        for local in self.changed.drain(..) {
            let variable = &mut self.variables[local.index()];
            let Some(register) = variable.wanted.filter(|_| variable.shown.is_none()) else { continue };
            variable.shown = Some(register);
            let data @ LocalData { name, ty, signature } = body.locals[local];
            let event = match self.holders[usize::from(register)].replace((local, true)) {
                Some((last, false)) if body.locals[last] == data => DebugEvent::RestartLocal(register),
                _ => DebugEvent::StartLocal { register, name: Some(name), ty: Some(ty), signature },
            };
            // One that ends and starts again at once was never gone.
            let is_undone = |last: &mut (u32, DebugEvent)| *last == (address, DebugEvent::EndLocal(register));
            if self.events.pop_if(is_undone).is_none() || !matches!(event, DebugEvent::RestartLocal(_)) {
                self.events.push((address, event));
            }
        }
    }
}
