//! Instructions to steps, with the checks that need no other instruction. The reader has checked registers,
//! references and payloads.

use cortado_dexfile::{Code, Instruction, Opcode, Reference, instructions};
use cortado_ir::{Condition, Constant, Op};
use cortado_model::{Diagnostic, FieldRef, Kind, MethodRef, Primitive, Proto, Result, Shape, Type};

use super::at;
use super::names::UNDEFINED;
use super::operations::{Operands, arithmetic};
use super::steps::{Action, Call, Listing, Operand, Source, Step};
use super::types::Kinds;

fn int() -> Type {
    Type::primitive(Primitive::Int)
}

fn void() -> Type {
    Type::primitive(Primitive::Void)
}

/// The kinds that the member of a family such as `aget` serves, and the type that it is named after.
fn family_member(opcode: Opcode, first: Opcode) -> (Kinds, Type) {
    use Primitive::*;
    match opcode as u8 - first as u8 {
        0 => (Kinds::NARROW, int()),
        1 => (Kinds::WIDE, Type::primitive(Long)),
        2 => (Kinds::REFERENCE, Type::object()),
        later => (Kinds::INT, Type::primitive([Boolean, Byte, Char, Short][usize::from(later - 3)])),
    }
}

/// Whether an instruction that serves `kinds`, and is named after `named`, may access a location of type `ty`.
pub(super) fn serves(kinds: Kinds, named: Type, ty: Type) -> bool {
    kinds.contains(Kinds::of(ty.kind)) && ty.kind != Kind::Void && (ty.kind != Kind::Int || ty == named)
}

fn operand(register: u32, ty: Type) -> Operand {
    if ty.kind.width() == 2 { Operand::Wide(register) } else { Operand::Narrow(register) }
}

impl Listing {
    pub fn decode(&mut self, code: &Code, method: MethodRef) -> Result<()> {
        self.steps.clear();
        self.sources.clear();
        self.targets.clear();
        self.has_monitors = false;
        let mut references = &code.references[..];
        for instruction in instructions(&code.units) {
            let instruction = instruction?;
            let count = references.iter().take_while(|row| row.0 == instruction.address).count();
            let (own, step) =
                (references.split_off(..count), Step::new(instruction.address, instruction.opcode));
            let references = own.expect("they were counted");
            Decoder { listing: self, code, method, instruction, references, step }.add();
        }
        self.resolve_targets()?;
        self.assign_handlers(code);
        Ok(())
    }

    /// Until now, the targets were addresses.
    fn resolve_targets(&mut self) -> Result<()> {
        for step in self.steps.iter().filter(|step| !step.targets.is_empty()) {
            for row in step.targets.start as usize..step.targets.end as usize {
                let may_be_target = |&index: &usize| {
                    !matches!(self.steps[index].action, Action::Exception | Action::MovedResult)
                };
                let target = self.step_at(self.targets[row].1 as i64).filter(may_be_target);
                self.targets[row].1 =
                    target.ok_or_else(|| at(step, Diagnostic::new("no branch may lead to its target")))?;
            }
        }
        Ok(())
    }
}

struct Decoder<'d> {
    listing: &'d mut Listing,
    code: &'d Code,
    method: MethodRef,
    instruction: Instruction<'d>,
    references: &'d [(u32, Reference)],
    step: Step,
}

impl Decoder<'_> {
    #[inline]
    fn add(mut self) {
        let (sources, targets) = (self.listing.sources.len() as u32, self.listing.targets.len() as u32);
        self.step.action = self.action();
        self.step.sources = sources..self.listing.sources.len() as u32;
        self.step.targets = targets..self.listing.targets.len() as u32;
        self.listing.steps.push(self.step);
    }

    /// Reads the register at `position` among the instruction's.
    #[inline]
    fn read(&mut self, position: usize, needed: Type) {
        self.add_source(operand(self.register(position), needed), needed);
    }

    #[inline]
    fn add_source(&mut self, operand: Operand, needed: Type) {
        self.listing.sources.push(Source { operand, needed, def: UNDEFINED, upper: UNDEFINED });
    }

    /// The first register gets a result of this width from `action`.
    #[inline]
    fn write(&mut self, ty: Type, action: Action) -> Action {
        self.step.result = Some(operand(self.register(0), ty));
        action
    }

    fn compute(&mut self, op: Op, result: Type) -> Action {
        self.write(result, Action::Compute(op, result))
    }

    /// The first register is the last operand of `action`.
    fn consume(&mut self, needed: Type, action: Action) -> Action {
        self.read(0, needed);
        action
    }

    fn reference(&self) -> Option<Reference> {
        self.references.first().map(|row| row.1)
    }

    #[inline]
    fn action(&mut self) -> Action {
        use Opcode::*;
        let opcode = self.instruction.opcode;
        let is_in = |first: Opcode, last: Opcode| (first..=last).contains(&opcode);
        match self.reference() {
            Some(Reference::Method(method)) => self.call(method),
            Some(Reference::Field(field)) => self.field_access(field),
            Some(Reference::Type(ty)) => self.with_type(ty),
            Some(Reference::String(text)) => self.compute(Op::Const(Constant::String(text)), Type::string()),
            Some(Reference::Proto(proto)) => self.compute(Op::MethodTypeConstant(proto), Type::method_type()),
            Some(Reference::MethodHandle(handle)) => {
                self.compute(Op::MethodHandleConstant(handle), Type::method_handle())
            }
            Some(Reference::CallSite(index)) => {
                let proto = self.code.call_sites[index as usize].proto;
                self.arguments(None, proto, Action::Custom(index, proto))
            }
            None if is_in(Move, ConstWideHigh16) => self.copy(),
            None if is_in(Goto, SparseSwitch) || is_in(IfEq, IfLez) => self.branch(),
            None if is_in(Aget, AputShort) => self.array_access(),
            None => self.other(),
        }
    }

    /// Moves, returns and numeric constants.
    fn copy(&mut self) -> Action {
        use Opcode::*;
        let (opcode, long) = (self.instruction.opcode, Type::primitive(Primitive::Long));
        match opcode {
            MoveResult | MoveResultWide | MoveResultObject => self.move_result(),
            MoveException => self.write(int(), Action::Exception),
            ReturnVoid | Return | ReturnWide | ReturnObject => self.leave(),
            Const4 | Const16 | Const | ConstHigh16 => {
                self.write(int(), Action::Narrow(self.instruction.literal() as i32))
            }
            ConstWide16 | ConstWide32 | ConstWide | ConstWideHigh16 => {
                self.write(long, Action::Wide(self.instruction.literal()))
            }
            _ => {
                let family =
                    [(Kinds::NARROW, int()), (Kinds::WIDE, long), (Kinds::ANY_OBJECT, Type::object())];
                let (kinds, ty) = family[usize::from(opcode as u8 - Move as u8) / 3];
                self.read(1, ty);
                self.write(ty, Action::Move(kinds))
            }
        }
    }

    fn move_result(&mut self) -> Action {
        let (kinds, named) = family_member(self.instruction.opcode, Opcode::MoveResult);
        let target = operand(self.register(0), named);
        let has_result = |step: &&mut Step| {
            matches!(step.action, Action::Call(..) | Action::Custom(..) | Action::Filled(_))
        };
        let Some(call) = self.listing.steps.last_mut().filter(has_result) else {
            return Action::Invalid("it does not follow a call");
        };
        if !call
            .action
            .result_type()
            .is_some_and(|ty| ty.kind != Kind::Void && kinds.contains(Kinds::of(ty.kind)))
        {
            return Action::Invalid("it does not suit the result of the call");
        }
        call.result = Some(target);
        Action::MovedResult
    }

    fn leave(&mut self) -> Action {
        let (result, opcode) = (self.method.proto.result, self.instruction.opcode);
        let suits = match result.kind {
            Kind::Void => opcode == Opcode::ReturnVoid,
            kind => {
                opcode != Opcode::ReturnVoid
                    && family_member(opcode, Opcode::Return).0.contains(Kinds::of(kind))
            }
        };
        if !suits {
            return Action::Invalid("it does not suit the result of the method");
        }
        if result.kind != Kind::Void {
            self.read(0, result);
        } else if self.method.is_constructor() {
            self.add_source(Operand::Narrow(self.code.registers.into()), Type::object());
        }
        Action::Return
    }

    fn branch(&mut self) -> Action {
        use Opcode::*;
        let opcode = self.instruction.opcode;
        if matches!(opcode, PackedSwitch | SparseSwitch) {
            self.read(0, int());
            let table = self.instruction.table(&self.code.units).expect("the reader checked it");
            self.listing
                .targets
                .extend(table.cases(self.instruction.address).map(|(key, target)| (key, target as usize)));
            return Action::Switch;
        }
        let target = self.instruction.target().expect("it is a branch") as usize;
        if target == self.instruction.address as usize && opcode != Goto32 {
            return Action::Invalid("only goto/32 may branch to itself");
        }
        self.listing.targets.push((0, target));
        if opcode <= Goto32 {
            return Action::Goto;
        }
        self.read(0, int());
        if opcode >= IfEqz {
            self.add_source(Operand::Literal(0), int());
        } else {
            self.read(1, int());
        }
        Action::If(Condition::ALL[usize::from(opcode as u8 - IfEq as u8) % Condition::ALL.len()])
    }

    fn array_access(&mut self) -> Action {
        let is_load = self.instruction.opcode < Opcode::Aput;
        let (kinds, named) =
            family_member(self.instruction.opcode, if is_load { Opcode::Aget } else { Opcode::Aput });
        self.read(1, Type::object());
        self.read(2, int());
        match is_load {
            true => self.write(named, Action::Load(kinds, named)),
            false => self.consume(named, Action::Store(kinds, named)),
        }
    }

    fn field_access(&mut self, field: FieldRef) -> Action {
        use Opcode::*;
        let opcode = self.instruction.opcode;
        let first = [Sput, Sget, Iput].into_iter().find(|&first| opcode >= first).unwrap_or(Iget);
        let (kinds, named) = family_member(opcode, first);
        if !serves(kinds, named, field.ty) {
            return Action::Invalid("it does not suit the field's type");
        }
        if first < Sget {
            self.read(1, field.owner);
        }
        match first {
            Iget => self.compute(Op::GetField(field), field.ty),
            Sget => self.compute(Op::GetStatic(field), field.ty),
            Iput => self.consume(field.ty, Action::Compute(Op::PutField(field), void())),
            _ => self.consume(field.ty, Action::Compute(Op::PutStatic(field), void())),
        }
    }

    fn with_type(&mut self, ty: Type) -> Action {
        match (self.instruction.opcode, ty.shape) {
            (Opcode::ConstClass, _) => self.compute(Op::ClassConstant(ty), Type::class()),
            (Opcode::NewInstance, Shape::Class) => self.compute(Op::New(ty), ty),
            (Opcode::CheckCast, Shape::Class | Shape::Array(_)) => {
                self.read(0, Type::object());
                self.compute(Op::CheckCast(ty), ty)
            }
            (Opcode::InstanceOf, Shape::Class | Shape::Array(_)) => {
                self.read(1, Type::object());
                self.compute(Op::InstanceOf(ty), int())
            }
            (Opcode::NewArray, Shape::Array(_)) => {
                self.read(1, int());
                self.compute(Op::NewArray(ty), ty)
            }
            (Opcode::FilledNewArray | Opcode::FilledNewArrayRange, Shape::Array(element))
                if element.kind.width() == 1 =>
            {
                self.instruction
                    .arguments()
                    .for_each(|register| self.add_source(Operand::Narrow(register.into()), element));
                Action::Filled(ty)
            }
            _ => Action::Invalid("it does not suit its type"),
        }
    }

    fn call(&mut self, mut method: MethodRef) -> Action {
        use Opcode::*;
        let call = match self.instruction.opcode {
            InvokeSuper | InvokeSuperRange => Call::Super,
            InvokeDirect | InvokeDirectRange => Call::Direct,
            InvokeStatic | InvokeStaticRange => Call::Static,
            InvokeInterface | InvokeInterfaceRange => Call::Interface,
            _ => Call::Virtual,
        };
        if let [_, (_, Reference::Proto(proto))] = *self.references {
            if method.owner != Type::method_handle() && method.owner.name() != b"java/lang/invoke/VarHandle" {
                return Action::Invalid("its method has no polymorphic signature");
            }
            method = MethodRef::new(method.owner, method.name, proto, false);
        }
        let action = match method.name.bytes() {
            b"<init>" if call == Call::Direct && method.proto.result.kind == Kind::Void => {
                Action::Construct(method)
            }
            [b'<', ..] => return Action::Invalid("it cannot call a method of that name"),
            _ => Action::Call(call, method),
        };
        self.arguments((call != Call::Static).then_some(method.owner), method.proto, action)
    }

    /// Reads the arguments of a call, and returns `action` if they fit.
    fn arguments(&mut self, receiver: Option<Type>, proto: Proto, action: Action) -> Action {
        let words = usize::from(proto.parameter_words) + usize::from(receiver.is_some());
        if words > self.code.outs.into() {
            return Action::Invalid("it passes more arguments than the method has declared room for");
        }
        let mut registers = self.instruction.arguments();
        let invalid = Action::Invalid("its registers do not match the parameters");
        if words != registers.len() || receiver.is_some_and(|ty| ty.kind != Kind::Reference) {
            return invalid;
        }
        for ty in receiver.into_iter().chain(proto.parameters().iter().copied()) {
            let first = registers.next().expect("they were counted");
            if ty.kind.width() == 2 && registers.next() != first.checked_add(1) {
                return invalid;
            }
            self.add_source(operand(first.into(), ty), ty);
        }
        action
    }

    fn other(&mut self) -> Action {
        let action = match self.instruction.opcode {
            Opcode::Nop if self.instruction.payload().is_some() => {
                return Action::Invalid("execution runs into data");
            }
            Opcode::Nop => return Action::Nop,
            Opcode::MonitorEnter => Action::Monitor(Op::MonitorEnter),
            Opcode::MonitorExit => Action::Monitor(Op::MonitorExit),
            Opcode::FillArrayData => Action::Fill,
            Opcode::Throw => return self.consume(Type::throwable(), Action::Throw),
            Opcode::ArrayLength => {
                self.read(1, Type::object());
                return self.write(int(), Action::Length);
            }
            _ => return self.arithmetic(),
        };
        self.listing.has_monitors |= matches!(action, Action::Monitor(_));
        self.consume(Type::object(), action)
    }

    fn arithmetic(&mut self) -> Action {
        let row = arithmetic(self.instruction.opcode).expect("no other opcode lacks a reference");
        let literal = Operand::Literal(self.instruction.literal() as i32);
        if matches!(row.operands, Operands::Reversed) {
            self.add_source(literal, row.left);
        }
        self.read(usize::from(!matches!(row.operands, Operands::InPlace)), row.left);
        match row.operands {
            Operands::One | Operands::Reversed => {}
            Operands::Complement => self.add_source(Operand::Literal(-1), row.right),
            Operands::Literal => self.add_source(literal, row.right),
            Operands::Two => self.read(2, row.right),
            Operands::InPlace => self.read(1, row.right),
        }
        self.compute(row.op, row.result)
    }

    #[inline]
    fn register(&self, position: usize) -> u32 {
        self.instruction.registers()[position].into()
    }
}
