//! Prints a body. The checker quotes broken ones, so no index is trusted: what is not in the layout
//! prints as `?` and its raw index.

use std::fmt::{self, Display, Formatter};

use cortado_model::Kind;
use cranelift_entity::EntityRef;

use super::vocabulary::{
    self, CALL_EFFECTS, CONDITIONS, ELEMENTS, INVOKES, ImpliedKind, PLAIN_OPS, word_for,
};
use super::{literal, low, members};
use crate::listing::Line;
use crate::{Block, Body, Catch, Invoke, Op, Position, Value, ValueData, ValueList};

impl Display for Body {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Printer::new(self).write_body(f)
    }
}

/// The numbering of one body's values and blocks.
pub(crate) struct Printer<'a> {
    body: &'a Body,
    values: Vec<Option<u32>>,
    blocks: Vec<Option<u32>>,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(body: &'a Body) -> Self {
        let mut printer =
            Self { body, values: vec![None; body.value_count()], blocks: vec![None; body.block_count()] };
        // A void instruction has a name only if a `try` must point at it from a distance.
        let mut is_pointed_at = vec![false; body.value_count()];
        for block in printer.layout() {
            if let Some(flag) = printer.distant_guard(block).and_then(|v| is_pointed_at.get_mut(v.index())) {
                *flag = true;
            }
        }
        let mut numbers = 0..;
        for (block, number) in printer.layout().zip(0..) {
            printer.blocks[block.index()].get_or_insert(number);
            for &value in body[block].params.iter().chain(&body[block].instructions) {
                let Some(data) = printer.data(value) else { continue };
                let needs_name = data.kind != Kind::Void || is_pointed_at[value.index()];
                if needs_name && printer.values[value.index()].is_none() {
                    printer.values[value.index()] = numbers.next();
                }
            }
        }
        printer
    }

    /// Names each value and block by its index, as listings do.
    pub(crate) fn by_index(body: &'a Body) -> Self {
        let mut printer = Self::new(body);
        for numbers in [&mut printer.values, &mut printer.blocks] {
            numbers.iter_mut().zip(0..).for_each(|(number, index)| *number = number.and(Some(index)));
        }
        printer
    }

    pub(crate) fn heading(&self, block: Block) -> Line {
        Line::new(fmt::from_fn(|f| self.write_heading(f, block)).to_string())
    }

    /// With the position apart from the text.
    pub(crate) fn line(&self, block: Block, value: Value) -> Line {
        let mut text = self.definition(block, value).to_string();
        let position = fmt::from_fn(|f| self.write_position(f, self.body[value].position)).to_string();
        text.truncate(text.strip_suffix(&position).map_or(text.len(), str::len));
        Line { detail: position.trim_start().to_owned(), ..Line::new(text) }
    }

    pub(crate) fn lines(&self, block: Block) -> Vec<Line> {
        let data = &self.body[block];
        let values = data.instructions.iter().chain([&data.terminator]);
        let cases = self.cases(block).map(|case| Line::new(format!(" {case}")));
        [self.heading(block)]
            .into_iter()
            .chain(values.map(|&value| self.line(block, value)))
            .chain(cases)
            .collect()
    }

    fn layout(&self) -> impl Iterator<Item = Block> + use<'a> {
        let body = self.body;
        body.layout.iter().copied().filter(|block| block.index() < body.block_count())
    }

    fn data(&self, value: Value) -> Option<&'a ValueData> {
        self.body.values.get(value.index())
    }

    fn number(&self, value: Value) -> Option<u32> {
        *self.values.get(value.index())?
    }

    /// What the block's `try` guards, unless that is its last instruction.
    fn distant_guard(&self, block: Block) -> Option<Value> {
        match self.data(self.body[block].terminator)?.op {
            Op::Try(guarded) if self.body[block].instructions.last() != Some(&guarded) => Some(guarded),
            _ => None,
        }
    }

    pub(crate) fn value(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| match (self.data(value).map(|data| data.op), self.number(value)) {
            (_, Some(number)) => write!(f, "v{number}"),
            (Some(Op::Const(constant)), _) => literal::constant(constant).fmt(f),
            _ if value == Value::NONE => f.write_str("?none"),
            _ => write!(f, "?{value}"),
        })
    }

    pub(crate) fn block(&self, block: Block) -> impl Display {
        fmt::from_fn(move |f| match self.blocks.get(block.index()) {
            Some(Some(number)) => write!(f, "b{number}"),
            _ => write!(f, "?{block}"),
        })
    }

    /// An instruction, parameter or terminator as it is printed in `block`, without a switch's cases.
    pub(crate) fn definition(&self, block: Block, value: Value) -> impl Display {
        fmt::from_fn(move |f| match self.data(value) {
            Some(&ValueData { op: Op::Param(ty), kind, .. }) => {
                write!(f, "{}: {}", self.value(value), members::annotation(kind, ty))
            }
            Some(data) => self.write_instruction(f, block, value, data),
            None => self.value(value).fmt(f),
        })
    }

    fn write_body(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let body = self.body;
        f.write_str("method ")?;
        members::access_words(body.access).iter().try_for_each(|word| write!(f, "{word} "))?;
        write!(f, "{} ", members::method(body.method, false))?;
        let mut instructions = self.layout().flat_map(|block| &body[block].instructions);
        let is_monitor = |data: &ValueData| matches!(data.op, Op::MonitorEnter | Op::MonitorExit);
        if instructions.any(|&value| self.data(value).is_some_and(is_monitor)) != body.has_monitors {
            f.write_str(if body.has_monitors { "has_monitors " } else { "no_monitors " })?;
        }
        writeln!(f, "{{")?;
        for (local, data) in &body.locals {
            write!(f, "  local l{} {}", local.index(), members::variable(data.name, data.ty))?;
            if let Some(signature) = data.signature {
                write!(f, " {}", literal::quoted(signature.bytes()))?;
            }
            writeln!(f)?;
        }
        self.layout().try_for_each(|block| self.write_block(f, block))?;
        writeln!(f, "}}")
    }

    fn write_block(&self, f: &mut Formatter<'_>, block: Block) -> fmt::Result {
        let data = &self.body[block];
        self.write_heading(f, block)?;
        writeln!(f)?;
        for &value in data.instructions.iter().chain([&data.terminator]) {
            writeln!(f, "  {}", self.definition(block, value))?;
        }
        self.cases(block).try_for_each(|case| writeln!(f, "   {case}"))
    }

    fn write_heading(&self, f: &mut Formatter<'_>, block: Block) -> fmt::Result {
        let params = &self.body[block].params;
        self.block(block).fmt(f)?;
        for (index, &param) in params.iter().enumerate() {
            write!(f, "{}{}", if index == 0 { "(" } else { ", " }, self.definition(block, param))?;
        }
        f.write_str(if params.is_empty() { ":" } else { "):" })
    }

    /// The edges of a switch but for its default.
    fn cases(&self, block: Block) -> impl Iterator<Item = impl Display> {
        let data = &self.body[block];
        let switch = self.data(data.terminator).map(|data| data.op).filter(|op| matches!(op, Op::Switch(_)));
        (1..data.edges.len()).filter_map(move |index| {
            switch.map(|op| fmt::from_fn(move |f| self.write_edge(f, block, op, index)))
        })
    }

    fn write_instruction(
        &self,
        f: &mut Formatter<'_>,
        block: Block,
        value: Value,
        data: &ValueData,
    ) -> fmt::Result {
        if let Some(number) = self.number(value) {
            let ty = if let Op::Select(ty) = data.op { ty } else { None };
            write!(f, "v{number}")?;
            if ty.is_some() || self.implied_kind(data) != Some(data.kind) {
                write!(f, ": {}", members::annotation(data.kind, ty))?;
            }
            f.write_str(" = ")?;
        }
        self.write_op(f, block, data.op)?;
        if !data.operands.is_empty() {
            write!(f, " {}", self.list(data.operands))?;
        }
        if data.checks != data.op.checks(data.kind) {
            let names: Vec<_> = data.checks.iter_names().map(|(name, _)| name.to_lowercase()).collect();
            write!(f, " checks({})", names.join(", "))?;
        }
        if value == self.body[block].terminator {
            let inline = if matches!(data.op, Op::Switch(_)) { 1 } else { usize::MAX };
            for index in 0..self.body[block].edges.len().min(inline) {
                self.write_edge(f, block, data.op, index)?;
            }
        }
        self.write_position(f, data.position)
    }

    fn implied_kind(&self, data: &ValueData) -> Option<Kind> {
        match vocabulary::implied_kind(data.op) {
            ImpliedKind::Fixed(kind) => Some(kind),
            ImpliedKind::OfOperand(index) => {
                Some(self.data(*self.body.get_list(data.operands)?.get(index)?)?.kind)
            }
        }
    }

    fn write_op(&self, f: &mut Formatter<'_>, block: Block, op: Op) -> fmt::Result {
        fn word<T: PartialEq>(table: &[(&'static str, T)], item: T) -> &'static str {
            word_for(table, item).expect("the table is complete")
        }
        match op {
            Op::Low(low) => low::operation(low).fmt(f),
            Op::Const(constant) => write!(f, "?constant {}", literal::constant(constant)),
            Op::Param(_) => f.write_str("?parameter"),
            Op::Alias(other) => write!(f, "?alias {}", self.value(other)),
            Op::Removed => f.write_str("?removed"),
            Op::Select(_) => f.write_str("select"),
            Op::Test(condition) => write!(f, "test {}", word(CONDITIONS, condition)),
            Op::ClassConstant(ty) => write!(f, "class_constant {}", members::class(ty)),
            Op::MethodTypeConstant(proto) => write!(f, "method_type {}", members::proto(proto)),
            Op::MethodHandleConstant(handle) => write!(f, "method_handle {}", members::handle(handle)),
            Op::DynamicConstant(constant) => {
                write!(f, "dynamic_constant {}", members::dynamic_constant(constant))
            }
            Op::New(ty) => write!(f, "new {}", members::class(ty)),
            Op::Initialize(ty) => write!(f, "initialize {}", members::class(ty)),
            Op::NewArray(ty) => write!(f, "new_array {}", members::class(ty)),
            Op::ArrayLoad(element) => write!(f, "array_load {}", word(ELEMENTS, element)),
            Op::ArrayStore(element) => write!(f, "array_store {}", word(ELEMENTS, element)),
            Op::GetField(field) => write!(f, "get_field {}", members::field(field)),
            Op::PutField(field) => write!(f, "put_field {}", members::field(field)),
            Op::GetStatic(field) => write!(f, "get_static {}", members::field(field)),
            Op::PutStatic(field) => write!(f, "put_static {}", members::field(field)),
            Op::Invoke(invoke, effect, method) => {
                write!(f, "{} ", word(INVOKES, invoke))?;
                word_for(CALL_EFFECTS, effect).iter().try_for_each(|effect| write!(f, "{effect} "))?;
                members::method(method, invoke == Invoke::Interface).fmt(f)
            }
            Op::InvokeDynamic(site) => write!(f, "invoke_dynamic {}", members::call_site(site)),
            Op::CheckCast(ty) => write!(f, "check_cast {}", members::class(ty)),
            Op::InstanceOf(ty) => write!(f, "instance_of {}", members::class(ty)),
            Op::LocalStart(local) => write!(f, "local_start l{}", local.index()),
            Op::LocalEnd(local) => write!(f, "local_end l{}", local.index()),
            Op::LocalSuspend(local) => write!(f, "local_suspend l{}", local.index()),
            Op::If(condition) => write!(f, "if {}", word(CONDITIONS, condition)),
            Op::Switch(_) => f.write_str("switch"),
            Op::Try(_) => match self.distant_guard(block) {
                None => f.write_str("try"),
                Some(guarded) if self.is_gone(guarded) => f.write_str("try()"),
                Some(guarded) => write!(f, "try({})", self.value(guarded)),
            },
            Op::Binary(_) | Op::Negate | Op::Convert(_) | Op::Compare(_) | Op::Copy | Op::Materialize => {
                f.write_str(word(PLAIN_OPS, op))
            }
            Op::ArrayLength | Op::NullCheck | Op::MonitorEnter | Op::MonitorExit => {
                f.write_str(word(PLAIN_OPS, op))
            }
            Op::Forget | Op::Line | Op::Goto | Op::Return | Op::Throw => f.write_str(word(PLAIN_OPS, op)),
        }
    }

    /// Whether a guarded instruction has left the body, and its handlers are only waiting to be pruned.
    fn is_gone(&self, guarded: Value) -> bool {
        self.number(guarded).is_none() && self.data(guarded).is_some() && !self.body.needs_handlers(guarded)
    }

    fn list(&self, list: ValueList) -> impl Display {
        fmt::from_fn(move |f| {
            let Some(values) = self.body.get_list(list) else { return f.write_str("?list") };
            let mut values = values.iter().map(|&value| self.value(value));
            values.next().iter().try_for_each(|first| first.fmt(f))?;
            values.try_for_each(|value| write!(f, ", {value}"))
        })
    }

    fn write_edge(&self, f: &mut Formatter<'_>, block: Block, op: Op, index: usize) -> fmt::Result {
        let edge = self.body[block].edges[index];
        match (edge.catch, op) {
            (Catch::All, _) => f.write_str(" catch all"),
            (Catch::Class(ty), _) => write!(f, " catch {}", members::class(ty)),
            (Catch::Nothing, Op::Switch(keys)) if index > 0 => {
                match self.body.get_switch_keys(keys).and_then(|keys| keys.get(index - 1)) {
                    Some(key) => write!(f, " case {key}"),
                    None => f.write_str(" case ?"),
                }
            }
            (Catch::Nothing, _) => {
                vocabulary::edge_word(op, index).map_or(Ok(()), |word| write!(f, " {word}"))
            }
        }?;
        write!(f, " {}", self.block(edge.target))?;
        if !edge.arguments.is_empty() {
            write!(f, "({})", self.list(edge.arguments))?;
        }
        if edge.weight == 0 { Ok(()) } else { write!(f, " weight {}", edge.weight) }
    }

    /// Innermost frame first, as in a stack trace.
    fn write_position(&self, f: &mut Formatter<'_>, position: Position) -> fmt::Result {
        let positions = &self.body.positions;
        let mut next = Some(position);
        for depth in 0.. {
            let Some(position) = next else { break };
            let Some(frame) = positions.get(position).filter(|_| depth < positions.len()) else {
                return write!(f, " @?{position}");
            };
            match (frame.method == self.body.method, frame.line) {
                (true, Some(line)) => write!(f, " @{line}"),
                (true, None) if depth == 0 && frame.caller.is_none() => Ok(()),
                (true, None) => f.write_str(" @?"),
                (false, Some(line)) => write!(f, " @{}:{line}", members::method(frame.method, false)),
                (false, None) => write!(f, " @{}", members::method(frame.method, false)),
            }?;
            next = frame.caller;
        }
        Ok(())
    }
}
