//! Lays the pieces end to end, with jumps as short as they can be, and the payloads after them.

use cortado_dexfile::{CallSite, Code, EncodedValue, Format, Opcode, Reference};
use cortado_ir::{Body, Constant, Loadable, Op, Value, refill};
use cortado_model::{MethodRef, Proto, Result, bail};

use super::Allocated;
use super::debug_info::DebugEvents;
use super::pieces::{Encoded, Exit, Label, Pieces, indices};
use super::switches::is_packed;
use super::tries::Tries;
use crate::Request;

const UNWRITTEN: u32 = u32::MAX;
/// After so many rounds of widening, no `goto` is left short, so that one more round or two is enough.
const EXACT_ROUNDS: usize = 8;
const PACKED_SWITCH_PAYLOAD: u16 = 0x0100;
const SPARSE_SWITCH_PAYLOAD: u16 = 0x0200;
const ARRAY_PAYLOAD: u16 = 0x0300;

/// What happens at an address, for the tables that follow the code.
#[derive(Clone, Copy)]
pub(super) enum Site<'p> {
    /// An instruction that can throw, or a marker.
    At(&'p Encoded),
    EndOfPiece,
}

#[derive(Clone, Copy)]
struct Jump {
    address: u32,
    opcode: Opcode,
    from: Label,
    to: Label,
}

/// How far the jumps at the end of a piece must reach.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// The distance from `goto` to the opcode that it needs.
    goto: u8,
    is_branch_far: bool,
}

#[derive(Default)]
pub(super) struct Assembler {
    units: Vec<u16>,
    /// By label.
    addresses: Vec<u32>,
    reaches: Vec<Reach>,
    jumps: Vec<Jump>,
    /// Addresses, each with the index of its instruction or marker, or none for the end of a piece.
    sites: Vec<(u32, Option<u32>)>,
    switches: Vec<(u32, Label)>,
    /// The last instruction, if it is a `move-object`: its end, its destination and its source.
    last_move: Option<(usize, u16, u16)>,
    /// In a debug build, the last line and its address.
    last_line: Option<(u16, usize)>,
    references: Vec<(u32, Reference)>,
    tries: Tries,
    debug: DebugEvents,
}

impl Assembler {
    pub fn run(
        &mut self,
        code: Allocated,
        pieces: &Pieces,
        order: &[Label],
        request: &mut Request,
    ) -> Result<Code> {
        refill(&mut self.reaches, pieces.pieces.len(), Reach::default());
        for round in 1.. {
            self.write(code, pieces, order);
            if self.fill_jumps() {
                break;
            } else if round == EXACT_ROUNDS {
                self.reaches.iter_mut().for_each(|reach| reach.goto = reach.goto.max(1));
            }
        }
        for index in 0..self.switches.len() {
            self.write_switch_payload(code.method.body, pieces, self.switches[index]);
        }
        let mut out =
            Code { registers: code.registers.count(), ins: code.registers.ins(), ..Code::default() };
        self.collect_references(code, pieces, request, &mut out)?;
        let site = |index: Option<u32>| {
            index.map_or(Site::EndOfPiece, |index| Site::At(&pieces.code[index as usize]))
        };
        let sites = self.sites.iter().map(|&(address, index)| (address, site(index)));
        if !pieces.catches.is_empty() {
            (out.tries, out.handlers) = self.tries.compute(code, pieces, sites.clone(), &self.addresses);
        }
        out.debug = self.debug.compute(code, sites, request.lines);
        out.units = self.units[..].into();
        Ok(out)
    }

    fn address(&self) -> u32 {
        self.units.len() as u32
    }

    fn write(&mut self, code: Allocated, pieces: &Pieces, order: &[Label]) {
        self.units.clear();
        self.jumps.clear();
        self.sites.clear();
        self.switches.clear();
        (self.last_move, self.last_line) = (None, None);
        refill(&mut self.addresses, pieces.pieces.len(), UNWRITTEN);
        for (place, &label) in order.iter().enumerate() {
            self.addresses[label as usize] = self.address();
            for index in pieces[label].code.clone() {
                let encoded = &pieces.code[index as usize];
                match encoded.opcode {
                    Some(opcode) => self.write_instruction(code, opcode, encoded, index),
                    None => self.write_marker(code.method.body, encoded.subject, index),
                }
            }
            self.write_exit(pieces, label, order.get(place + 1).copied());
            if code.method.is_debug {
                self.sites.push((self.address(), None));
            }
        }
    }

    #[inline]
    fn write_instruction(&mut self, code: Allocated, opcode: Opcode, encoded: &Encoded, index: u32) {
        let [first, second, third, ..] = encoded.units;
        let (nibbles, end) = ((first >> 8 & 15, first >> 12), self.units.len() + opcode.format().units());
        match opcode {
            Opcode::MoveObject => self.last_move = Some((end, nibbles.0, nibbles.1)),
            Opcode::MoveObjectFrom16 => self.last_move = Some((end, first >> 8, second)),
            Opcode::MoveObject16 => self.last_move = Some((end, second, third)),
            Opcode::InstanceOf
                if self.last_move == Some((self.units.len(), nibbles.1, nibbles.0))
                    && code.method.api.mistypes_instance_of_after_move() =>
            {
                self.units.push(Opcode::Nop as u16);
            }
            _ => {}
        }
        if opcode.can_throw() {
            self.sites.push((self.address(), Some(index)));
        }
        let end = self.units.len() + opcode.format().units();
        self.units.extend_from_slice(&encoded.units);
        self.units.truncate(end);
    }

    /// Every line gets an instruction, for a debugger to stop at.
    fn write_marker(&mut self, body: &Body, marker: Value, index: u32) {
        if body[marker].op == Op::Line
            && let Some(line) = body.positions[body[marker].position].line
            && self.last_line.is_none_or(|last| last.0 != line)
        {
            if self.last_line.is_some_and(|last| last.1 == self.units.len()) {
                self.units.push(Opcode::Nop as u16);
            }
            self.last_line = Some((line, self.units.len()));
        }
        self.sites.push((self.address(), Some(index)));
    }

    fn write_exit(&mut self, pieces: &Pieces, label: Label, next: Option<Label>) {
        let otherwise = match pieces[label].exit {
            Exit::None => return,
            Exit::Goto(target) => target,
            Exit::If(unit, [taken, other]) => {
                // A branch reaches farther than a `goto`, and a `return` is as short as one.
                let distance = |target: Label| {
                    let is_jump = pieces.bare_return(target).is_none();
                    (Some(target) != next, is_jump, pieces[target].rank.abs_diff(pieces[label].rank))
                };
                let is_negated = distance(taken) < distance(other);
                let (taken, other) = if is_negated { (other, taken) } else { (taken, other) };
                self.write_branch(unit ^ u16::from(is_negated), label, taken);
                other
            }
            Exit::Switch(register, _, ref targets) => {
                let targets = &pieces.targets[indices(targets)];
                if targets.iter().any(|&target| target != targets[0]) {
                    self.switches.push((self.address(), label));
                    self.units.extend([register << 8, 0, 0]);
                }
                targets[0]
            }
        };
        if Some(otherwise) != next {
            match pieces.bare_return(otherwise) {
                Some(unit) => self.units.push(unit),
                None => {
                    self.write_jump(Opcode::Goto.plus(self.reaches[label as usize].goto), 0, label, otherwise)
                }
            }
        }
    }

    fn write_branch(&mut self, unit: u16, from: Label, to: Label) {
        if self.reaches[from as usize].is_branch_far {
            self.units.extend([unit ^ 1, (Format::F22t.units() + Format::F30t.units()) as u16]);
            self.write_jump(Opcode::Goto32, 0, from, to);
        } else {
            self.write_jump(Opcode::from_byte(unit as u8).expect("it is a branch"), unit, from, to);
        }
    }

    fn write_jump(&mut self, opcode: Opcode, registers: u16, from: Label, to: Label) {
        // Only `goto/32` may jump to itself, and that is longer.
        if self.addresses[to as usize] == self.address() {
            self.units.push(Opcode::Nop as u16);
        }
        self.jumps.push(Jump { address: self.address(), opcode, from, to });
        self.units.extend(&[opcode as u16 | registers, 0, 0][..opcode.format().units()]);
    }

    /// Returns whether all reach their targets. Those that do not are widened for the next round.
    fn fill_jumps(&mut self) -> bool {
        let mut all_reach = true;
        for &Jump { address, opcode, from, to } in &self.jumps {
            let offset = self.addresses[to as usize].wrapping_sub(address) as i32;
            let needed = u8::from(i8::try_from(offset).is_err()) + u8::from(i16::try_from(offset).is_err());
            let (units, reach) = (&mut self.units[address as usize..], &mut self.reaches[from as usize]);
            match (opcode, needed) {
                (Opcode::Goto, 0) => units[0] |= (offset as u16) << 8,
                (Opcode::Goto32, _) => units[1..3].copy_from_slice(&halves(offset)),
                (Opcode::Goto, _) | (Opcode::Goto16, 2) => (reach.goto, all_reach) = (needed, false),
                (_, 2) => (reach.is_branch_far, all_reach) = (true, false),
                _ => units[1] = offset as u16,
            }
        }
        all_reach
    }

    /// Aligns the code to four bytes, and points the instruction at `user` there.
    fn begin_payload(&mut self, user: u32, signature: u16) {
        self.units.resize(self.units.len().next_multiple_of(2), Opcode::Nop as u16);
        let offset = halves((self.address() - user) as i32);
        self.units[user as usize + 1..][..2].copy_from_slice(&offset);
        self.units.push(signature);
    }

    fn write_switch_payload(&mut self, body: &Body, pieces: &Pieces, (address, label): (u32, Label)) {
        let Exit::Switch(_, keys, targets) = &pieces[label].exit else {
            unreachable!("it was listed as a switch")
        };
        let (&default, targets) =
            pieces.targets[indices(targets)].split_first().expect("a switch has a default");
        let offset = |target: Label| halves(self.addresses[target as usize].wrapping_sub(address) as i32);
        let cases = body[*keys].iter().zip(targets).filter(|(_, target)| **target != default);
        let cases: Vec<(i32, [u16; 2])> = cases.map(|(&key, &target)| (key, offset(target))).collect();
        let (first, last) = (cases[0].0, cases[cases.len() - 1].0);
        let span = i64::from(last) - i64::from(first) + 1;
        if is_packed(cases.len(), span) {
            self.units[address as usize] |= Opcode::PackedSwitch as u16;
            self.begin_payload(address, PACKED_SWITCH_PAYLOAD);
            self.units.push(span as u16);
            self.units.extend(halves(first));
            let (mut rest, next) = (&cases[..], halves(Format::F31t.units() as i32));
            for key in first..=last {
                let case = if rest[0].0 == key { rest.split_off_first() } else { None };
                self.units.extend(case.map_or(next, |case| case.1));
            }
        } else {
            self.units[address as usize] |= Opcode::SparseSwitch as u16;
            self.begin_payload(address, SPARSE_SWITCH_PAYLOAD);
            self.units.push(cases.len() as u16);
            self.units.extend(cases.iter().flat_map(|case| halves(case.0)));
            self.units.extend(cases.iter().flat_map(|case| case.1));
        }
    }

    fn write_array_payload(&mut self, user: u32, (width, bytes): (u16, &[u8])) {
        self.begin_payload(user, ARRAY_PAYLOAD);
        self.units.push(width);
        self.units.extend(halves((bytes.len() / usize::from(width)) as i32));
        self.units
            .extend(bytes.chunks(2).map(|pair| u16::from_le_bytes([pair[0], *pair.get(1).unwrap_or(&0)])));
    }

    /// Every instruction with an index or an array's payload can throw, and so is among the sites.
    fn collect_references(
        &mut self,
        code: Allocated,
        pieces: &Pieces,
        request: &Request,
        out: &mut Code,
    ) -> Result<()> {
        let (body, mut call_sites) = (code.method.body, Vec::new());
        self.references.clear();
        for index in 0..self.sites.len() {
            let (address, Some(index)) = self.sites[index] else { continue };
            let Encoded { opcode: Some(opcode), units, subject, .. } = pieces.code[index as usize] else {
                continue;
            };
            let reference = match body[subject].op {
                Op::Const(Constant::String(text)) => Reference::String(text),
                Op::ClassConstant(ty)
                | Op::New(ty)
                | Op::NewArray(ty)
                | Op::CheckCast(ty)
                | Op::InstanceOf(ty) => Reference::Type(ty),
                Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                    Reference::Field(field)
                }
                Op::Invoke(_, _, method) if matches!(opcode.format(), Format::F45cc | Format::F4rcc) => {
                    self.references.push((address, Reference::Method(declaration(method))));
                    Reference::Proto(method.proto)
                }
                Op::Invoke(_, _, method) => Reference::Method(method),
                Op::InvokeDynamic(site) => {
                    call_sites.push(call_site(site, request)?);
                    Reference::CallSite(call_sites.len() as u32 - 1)
                }
                Op::MethodTypeConstant(proto) => Reference::Proto(proto),
                Op::MethodHandleConstant(handle) => Reference::MethodHandle(handle),
                Op::NullCheck => {
                    self.write_array_payload(address, code.method.forms.payload(subject));
                    continue;
                }
                _ => continue,
            };
            self.references.push((address, reference));
            if matches!(body[subject].op, Op::Invoke(..) | Op::InvokeDynamic(_)) {
                let is_listed = matches!(opcode.format(), Format::F35c | Format::F45cc);
                out.outs = out.outs.max(units[0] >> if is_listed { 12 } else { 8 });
            }
        }
        (out.references, out.call_sites) = (self.references[..].into(), call_sites.into());
        Ok(())
    }
}

fn halves(word: i32) -> [u16; 2] {
    [word as u16, (word >> 16) as u16]
}

/// The method that a signature-polymorphic call resolves to.
fn declaration(method: MethodRef) -> MethodRef {
    let descriptor: &[u8] = match method.name.bytes() {
        name if name.starts_with(b"set") => b"([Ljava/lang/Object;)V",
        name if name == b"compareAndSet" || name.starts_with(b"weak") => b"([Ljava/lang/Object;)Z",
        _ => b"([Ljava/lang/Object;)Ljava/lang/Object;",
    };
    MethodRef::new(method.owner, method.name, Proto::parse(descriptor).expect("a valid descriptor"), false)
}

fn call_site(site: cortado_model::CallSite, request: &Request) -> Result<CallSite> {
    let bootstrap = (request.bootstraps)(site)?;
    let argument = |argument: &Loadable| {
        Ok(match *argument {
            Loadable::Constant(Constant::Int(value)) => EncodedValue::Int(value),
            Loadable::Constant(Constant::Long(value)) => EncodedValue::Long(value),
            Loadable::Constant(Constant::Float(bits)) => EncodedValue::Float(bits),
            Loadable::Constant(Constant::Double(bits)) => EncodedValue::Double(bits),
            Loadable::Constant(Constant::String(text)) => EncodedValue::String(text),
            Loadable::Constant(Constant::Null) => EncodedValue::Null,
            Loadable::Class(ty) => EncodedValue::Type(ty),
            Loadable::MethodType(proto) => EncodedValue::MethodType(proto),
            Loadable::MethodHandle(handle) => EncodedValue::MethodHandle(handle),
            Loadable::Dynamic(_) => {
                bail!("DEX cannot pass a dynamic constant to the bootstrap method of {}", site.name)
            }
        })
    };
    let arguments = bootstrap.arguments.iter().map(argument).collect::<Result<_>>()?;
    Ok(CallSite { bootstrap: bootstrap.method, name: site.name, proto: site.proto, arguments })
}
