//! Parses a method. Names may be used before they are defined, so operands, targets and the kinds that
//! follow from operands are filled in at the closing brace.

use cortado_model::{Classes, Kind, MethodRef, Result, Type};
use hashbrown::HashMap;

use super::tokens::{Token, Tokens, error_at};
use super::vocabulary::{self, CALL_EFFECTS, CONDITIONS, ELEMENTS, INVOKES, ImpliedKind, PLAIN_OPS, meaning};
use super::{literal, low, members};
use crate::{
    Block, Body, CallEffect, Catch, Checks, Constant, Edge, Invoke, Local, LocalData, Op, Position,
    PositionData, Value, ValueList,
};

/// Where a name was written, and so where its meaning goes.
enum Slot {
    Operand(ValueList, usize),
    Guarded { terminator: Value },
    Target(Block, usize),
}

struct Parser<'a, 't> {
    tokens: &'t mut Tokens<'a>,
    classes: &'t dyn Classes,
    body: Body,
    values: HashMap<&'a str, Value>,
    blocks: HashMap<&'a str, Block>,
    locals: HashMap<&'a str, Local>,
    positions: HashMap<(MethodRef, Option<u16>, Option<Position>), Position>,
    /// Each with its line.
    uses: Vec<(&'a str, Slot, usize)>,
    /// Instructions whose kind is that of the operand at this index.
    kind_sources: HashMap<Value, usize>,
    /// Instructions written without `checks`.
    fully_checked: Vec<Value>,
}

/// Reads what follows the word `method`.
pub(super) fn parse_method(tokens: &mut Tokens, classes: &dyn Classes) -> Result<Body> {
    let access = members::parse_access(tokens);
    let method = members::parse_method(tokens, false)?;
    let has_monitors =
        tokens.take_word(|word| meaning(&[("has_monitors", true), ("no_monitors", false)], word));
    tokens.expect('{')?;
    tokens.end_line()?;
    let mut parser = Parser {
        tokens,
        classes,
        body: Body::new(method, access),
        values: HashMap::new(),
        blocks: HashMap::new(),
        locals: HashMap::new(),
        positions: HashMap::from_iter([((method, None, None), Position::UNKNOWN)]),
        uses: Vec::new(),
        kind_sources: HashMap::new(),
        fully_checked: Vec::new(),
    };
    while parser.tokens.skip_blank_lines() && !parser.tokens.at_label() && parser.tokens.eat_word("local") {
        parser.local_declaration()?;
    }
    loop {
        parser.block()?;
        if parser.tokens.eat('}') {
            break;
        }
    }
    parser.resolve_names()?;
    parser.infer_kinds();
    let mut body = parser.body;
    for value in parser.fully_checked {
        body[value].checks = body[value].op.checks(body[value].kind);
    }
    body.has_monitors = has_monitors.unwrap_or(body.has_monitors);
    Ok(body)
}

impl<'a> Parser<'a, '_> {
    fn local_declaration(&mut self) -> Result<()> {
        let label = self.tokens.word("a label for the variable")?;
        let (name, ty) = members::parse_variable(self.tokens)?;
        let signature =
            self.tokens.take(|token| if let Token::Quoted(text) = token { Some(text) } else { None });
        let local = self.body.locals.push(LocalData { name, ty, signature });
        if self.locals.insert(label, local).is_some() {
            return self.tokens.error(format_args!("the variable `{label}` is declared twice"));
        }
        self.tokens.end_line()
    }

    fn block(&mut self) -> Result<()> {
        if !self.tokens.at_label() {
            let is_first = self.body.layout.is_empty();
            return self.tokens.expected(if is_first {
                "a label such as `entry:`"
            } else {
                "a label or `}`"
            });
        }
        let label = self.tokens.word("a label")?;
        let block = self.body.add_block();
        if self.blocks.insert(label, block).is_some() {
            return self.tokens.error(format_args!("the block `{label}` is defined twice"));
        }
        if self.tokens.eat('(') && !self.tokens.eat(')') {
            self.param(block)?;
            while self.tokens.eat(',') {
                self.param(block)?;
            }
            self.tokens.expect(')')?;
        }
        self.tokens.expect(':')?;
        self.tokens.end_line()?;
        while self.body[block].terminator == Value::NONE {
            if !self.at_code() {
                return self.tokens.error(format_args!("the block `{label}` has no terminator"));
            }
            self.instruction(block)?;
        }
        Ok(())
    }

    /// Moves to the next line that is not blank, and returns whether it belongs to the same block.
    fn at_code(&mut self) -> bool {
        self.tokens.skip_blank_lines() && !self.tokens.at_label() && self.tokens.peek() != Token::Mark('}')
    }

    fn param(&mut self, block: Block) -> Result<()> {
        let name = self.tokens.word("the name of a parameter")?;
        let (kind, ty) = if self.tokens.eat(':') {
            members::parse_annotation(self.tokens)?
        } else if let Some(ty) = self.next_argument_type().filter(|_| block == Block::ENTRY) {
            (ty.kind, (ty.kind == Kind::Reference).then_some(ty))
        } else {
            return self.tokens.error(format_args!("`{name}` needs a kind or a type, as in `{name}: int`"));
        };
        let param = self.body.add_param(block, kind, ty);
        self.define(name, param)
    }

    fn next_argument_type(&self) -> Option<Type> {
        let method = self.body.method;
        let receiver = (!self.body.is_static()).then_some(method.owner);
        let mut arguments = receiver.into_iter().chain(method.proto.parameters.iter().copied());
        arguments.nth(self.body[Block::ENTRY].params.len())
    }

    fn define(&mut self, name: &'a str, value: Value) -> Result<()> {
        if literal::is_constant(name) {
            self.tokens.error(format_args!("`{name}` reads as a constant, so it cannot name a value"))
        } else if self.values.insert(name, value).is_some() {
            self.tokens.error(format_args!("the value `{name}` is defined twice"))
        } else {
            Ok(())
        }
    }

    fn instruction(&mut self, block: Block) -> Result<()> {
        let value = self.body.create(block, Op::Removed, Kind::Void, &[], Position::UNKNOWN);
        let mut annotation = None;
        if matches!(self.tokens.peek_at(1), Token::Mark('=' | ':')) {
            let name = self.tokens.word("the name of a value")?;
            self.define(name, value)?;
            if self.tokens.eat(':') {
                annotation = Some(members::parse_annotation(self.tokens)?);
            }
            self.tokens.expect('=')?;
        }
        let op = match (self.op(block, value)?, annotation) {
            (Op::Select(_), Some((_, ty))) => Op::Select(ty),
            (_, Some((_, Some(_)))) => return self.tokens.error("only `select` and parameters carry a type"),
            (op, _) => op,
        };
        self.body[value].op = op;
        self.body.has_monitors |= matches!(op, Op::MonitorEnter | Op::MonitorExit);
        match (annotation, vocabulary::implied_kind(op)) {
            (Some((kind, _)), _) | (None, ImpliedKind::Fixed(kind)) => self.body[value].kind = kind,
            (None, ImpliedKind::OfOperand(index)) => _ = self.kind_sources.insert(value, index),
        }
        let ends_here =
            self.tokens.at_end_of_line() || self.tokens.peek() == Token::Mark('@') || self.at_checks();
        if !ends_here && !matches!(op, Op::Goto | Op::Try(_)) {
            self.body[value].operands = self.list()?;
        }
        if self.at_checks() && !matches!(op, Op::Goto | Op::Try(_)) {
            self.body[value].checks = self.checks()?;
        } else {
            self.fully_checked.push(value);
        }
        if op.is_terminator() {
            self.body[block].terminator = value;
            self.edges(block)
        } else {
            self.body[block].instructions.push(value);
            self.body[value].position = self.position()?;
            self.tokens.end_line()
        }
    }

    fn op(&mut self, block: Block, value: Value) -> Result<Op> {
        let tokens = &mut *self.tokens;
        let word = tokens.word("an operation")?;
        if let Some(op) = meaning(PLAIN_OPS, word) {
            return Ok(op);
        }
        if let Some(invoke) = meaning(INVOKES, word) {
            let effect = tokens.take_modifier(|word| meaning(CALL_EFFECTS, word));
            let method = members::parse_method(tokens, invoke == Invoke::Interface)?;
            return Ok(Op::Invoke(invoke, effect.unwrap_or(CallEffect::Unknown), method));
        }
        Ok(match word {
            "test" => Op::Test(tokens.one_of("a condition such as `lt`", CONDITIONS)?),
            "class_constant" => Op::ClassConstant(members::parse_class_name(tokens)?),
            "method_type" => Op::MethodTypeConstant(members::parse_proto(tokens)?),
            "method_handle" => Op::MethodHandleConstant(members::parse_handle(tokens, self.classes)?),
            "dynamic_constant" => Op::DynamicConstant(members::parse_dynamic_constant(tokens)?),
            "new" => Op::New(members::parse_class_name(tokens)?),
            "initialize" => Op::Initialize(members::parse_class_name(tokens)?),
            "new_array" => Op::NewArray(members::parse_class_name(tokens)?),
            "array_load" => Op::ArrayLoad(tokens.one_of("an element such as `int` or `ref`", ELEMENTS)?),
            "array_store" => Op::ArrayStore(tokens.one_of("an element such as `int` or `ref`", ELEMENTS)?),
            "get_field" => Op::GetField(members::parse_field(tokens, self.classes)?),
            "put_field" => Op::PutField(members::parse_field(tokens, self.classes)?),
            "get_static" => Op::GetStatic(members::parse_field(tokens, self.classes)?),
            "put_static" => Op::PutStatic(members::parse_field(tokens, self.classes)?),
            "invoke_dynamic" => Op::InvokeDynamic(members::parse_call_site(tokens)?),
            "check_cast" => Op::CheckCast(members::parse_class_name(tokens)?),
            "instance_of" => Op::InstanceOf(members::parse_class_name(tokens)?),
            "local_start" => Op::LocalStart(self.local()?),
            "local_end" => Op::LocalEnd(self.local()?),
            "local_suspend" => Op::LocalSuspend(self.local()?),
            "if" => Op::If(tokens.one_of("a condition such as `lt`", CONDITIONS)?),
            // The keys come with the edges.
            "switch" => Op::Switch(self.body.add_switch_keys([])),
            "try" => Op::Try(self.guarded(block, value)?),
            _ => match low::parse_operation(word, tokens, self.classes)? {
                Some(low) => Op::Low(low),
                None => return tokens.error(format_args!("`{word}` is not an operation")),
            },
        })
    }

    fn local(&mut self) -> Result<Local> {
        self.tokens.expect_with("a declared variable", |label| self.locals.get(label).copied())
    }

    fn guarded(&mut self, block: Block, terminator: Value) -> Result<Value> {
        if !self.tokens.eat('(') {
            let last = self.body[block].instructions.last().copied();
            return last.map_or_else(|| self.tokens.error("`try` needs an instruction before it"), Ok);
        }
        if let Some(name) = self.tokens.take_word(Some) {
            self.uses.push((name, Slot::Guarded { terminator }, self.tokens.line()));
        }
        self.tokens.expect(')')?;
        Ok(self.body.create(block, Op::Removed, Kind::Void, &[], Position::UNKNOWN))
    }

    /// One or more operands, between commas.
    fn list(&mut self) -> Result<ValueList> {
        const WHAT: &str = "a value or a constant";
        let (mut values, mut names) = (Vec::new(), Vec::new());
        while values.is_empty() || self.tokens.eat(',') {
            values.push(match self.tokens.peek() {
                Token::Quoted(text) => self.body.intern(Constant::String(text)),
                Token::Word(word) if literal::is_constant(word) => match literal::parse_constant(word) {
                    Some(constant) => self.body.intern(constant),
                    None => return self.tokens.error(format_args!("`{word}` is malformed or out of range")),
                },
                Token::Word(name) => {
                    names.push((name, values.len()));
                    Value::NONE
                }
                _ => return self.tokens.expected(WHAT),
            });
            self.tokens.advance();
        }
        if values.len() > u16::MAX.into() {
            return self.tokens.error("a list has more than 65,535 values");
        }
        let (list, line) = (self.body.add_list(&values), self.tokens.line());
        self.uses.extend(names.into_iter().map(|(name, index)| (name, Slot::Operand(list, index), line)));
        Ok(list)
    }

    fn at_checks(&self) -> bool {
        self.tokens.peek() == Token::Word("checks") && self.tokens.peek_at(1) == Token::Mark('(')
    }

    fn checks(&mut self) -> Result<Checks> {
        self.tokens.advance();
        self.tokens.expect('(')?;
        let mut checks = Checks::empty();
        while !self.tokens.eat(')') {
            let read = |word: &str| Checks::from_name(&word.to_uppercase());
            checks |= self.tokens.expect_with("a check such as `null`, or `)`", read)?;
            self.tokens.eat(',');
        }
        Ok(checks)
    }

    /// Everything up to the next label, since edges may continue on further lines.
    fn edges(&mut self, block: Block) -> Result<()> {
        let terminator = self.body[block].terminator;
        let mut keys = Vec::new();
        while self.at_code() {
            if self.tokens.peek() == Token::Mark('@') {
                self.body[terminator].position = self.position()?;
                continue;
            }
            let index = self.body[block].edges.len();
            let catch = self.edge_prefix(self.body[terminator].op, index, &mut keys)?;
            let label = self.tokens.word("the label of a block")?;
            self.uses.push((label, Slot::Target(block, index), self.tokens.line()));
            let mut arguments = ValueList::default();
            if self.tokens.eat('(') && !self.tokens.eat(')') {
                arguments = self.list()?;
                self.tokens.expect(')')?;
            }
            let weight = match self.tokens.eat_word("weight") {
                true => self.tokens.expect_with("a weight", |word| word.parse().ok())?,
                false => 0,
            };
            self.body[block].edges.push(Edge { target: Block::NONE, arguments, catch, weight });
        }
        if let Op::Switch(_) = self.body[terminator].op {
            self.body[terminator].op = Op::Switch(self.body.add_switch_keys(keys));
        }
        Ok(())
    }

    fn edge_prefix(&mut self, op: Op, index: usize, keys: &mut Vec<i32>) -> Result<Catch> {
        let Some(word) = vocabulary::edge_word(op, index) else { return Ok(Catch::Nothing) };
        let tokens = &mut *self.tokens;
        if tokens.eat_word("catch") {
            let is_all = tokens.eat_word("all");
            return Ok(if is_all { Catch::All } else { Catch::Class(members::parse_class_name(tokens)?) });
        }
        if !tokens.eat_word(word) {
            return match word {
                "also" => tokens.expected("a new block after the terminator"),
                _ => tokens.expected(format_args!("`{word}`")),
            };
        }
        if word == "case" {
            keys.push(tokens.expect_with("an int", |word| literal::parse_integer(word, 32))? as i32);
        }
        Ok(Catch::Nothing)
    }

    fn position(&mut self) -> Result<Position> {
        let tokens = &mut *self.tokens;
        let line = |tokens: &mut Tokens| tokens.expect_with("a line number", |word| word.parse().ok());
        let mut frames = Vec::new();
        while tokens.eat('@') {
            frames.push(match tokens.peek() {
                _ if tokens.eat('?') => (self.body.method, None),
                Token::Word(word) if word.starts_with(literal::starts_number) => {
                    (self.body.method, Some(line(tokens)?))
                }
                _ => {
                    let method = members::parse_method(tokens, false)?;
                    (method, if tokens.eat(':') { Some(line(tokens)?) } else { None })
                }
            });
        }
        let innermost = frames.into_iter().rev().fold(None, |caller, (method, line)| {
            let add = || self.body.positions.push(PositionData { method, line, caller });
            Some(*self.positions.entry((method, line, caller)).or_insert_with(add))
        });
        Ok(innermost.unwrap_or(Position::UNKNOWN))
    }

    fn resolve_names(&mut self) -> Result<()> {
        for (name, slot, line) in self.uses.drain(..) {
            let undefined = |what| error_at(line, format_args!("the {what} `{name}` is not defined"));
            let value = || self.values.get(name).copied().ok_or_else(|| undefined("value"));
            match slot {
                Slot::Operand(list, index) => self.body[list][index] = value()?,
                Slot::Guarded { terminator } => self.body[terminator].op = Op::Try(value()?),
                Slot::Target(block, index) => {
                    let target = self.blocks.get(name).ok_or_else(|| undefined("block"))?;
                    self.body[block].edges[index].target = *target;
                }
            }
        }
        Ok(())
    }

    /// Follows each chain of operands to a value whose kind is known. A chain that is circular or lacks an
    /// operand becomes `int`, and is the checker's to report.
    fn infer_kinds(&mut self) {
        let mut pending: Vec<Value> = self.kind_sources.keys().copied().collect();
        pending.sort_unstable();
        let mut chain = Vec::new();
        for start in pending {
            let mut end = Some(start);
            while let Some((value, index)) = end.and_then(|value| self.kind_sources.remove_entry(&value)) {
                self.body[value].kind = Kind::Int;
                chain.push(value);
                end = self.body.operands(value).get(index).copied();
            }
            let kind = end.map_or(Kind::Int, |value| self.body[value].kind);
            chain.drain(..).for_each(|value| self.body[value].kind = kind);
        }
    }
}
