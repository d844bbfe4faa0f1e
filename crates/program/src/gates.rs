//! Leaves out methods of the library that are called, but that no run of this program can enter.
//!
//! `String.format` calls the code for `%t`, and with it calendars and time zones, whatever its format. Behind a
//! [`Gate`], such a method waits until the analysis finds something that may need it. If nothing does, it gets a
//! stub for a body. An argument that cannot be traced to constants counts as needing everything.

use cortado_ir::{Block, Body, Constant, Invoke, Op, Value};
use cortado_model::{Kind, MethodRef, Proto, Symbol, Type};
use hashbrown::{HashMap, HashSet};

use crate::link::throw_failure;
use crate::{Analysis, Class, Editor, Failure, Host, Item, Method, Reason, Targets, Usage};

/// Methods are written `owner.name`, followed by as much of a descriptor as tells overloads apart.
pub struct Gate {
    pub methods: &'static [&'static str],
    pub openers: &'static [Opener],
    pub stub: Stub,
}

pub enum Opener {
    /// A parameter of the method, counting its receiver, may get an argument for which this holds.
    Argument(&'static str, usize, fn(Argument) -> bool),
    Call(&'static str),
    /// An object of this type is made.
    Instance(&'static str),
    /// The same, of one of the program's own classes.
    ProgramInstance(&'static str),
    Url(crate::UrlUse),
}

#[derive(Clone, Copy)]
pub enum Argument {
    Constant(Constant),
    ResultOf(MethodRef),
}

#[derive(Clone, Copy)]
pub enum Stub {
    Throws,
    /// For a method that returns a reference, or nothing.
    ReturnsNull,
}

#[derive(Default)]
pub(crate) struct Gates {
    /// By owner: the methods of gates that are closed, with their gate's number.
    closed: HashMap<Type, Vec<(&'static str, usize)>>,
    waiting: Vec<(MethodRef, usize)>,
    /// By name and descriptor: the calls that pass a string.
    calls: HashMap<(Symbol, Proto), Vec<(MethodRef, Value)>>,
    /// How many of the bodies `calls` covers.
    indexed: usize,
}

fn owner_and_member(pattern: &str) -> (Type, &str) {
    let (owner, member) = pattern.split_once('.').expect("it names a method");
    (Type::known(owner), member)
}

fn is_member(member: &str, method: MethodRef) -> bool {
    member.as_bytes().strip_prefix(method.name.bytes()).is_some_and(|descriptor| match descriptor {
        [] => true,
        _ => method.proto.to_string().as_bytes().starts_with(descriptor),
    })
}

fn passes_string(method: MethodRef) -> bool {
    method.owner == Type::string() || method.proto.parameters().contains(&Type::string())
}

impl Gates {
    pub fn new(host: Host) -> Self {
        let mut gates = Self::default();
        for (number, gate) in table(host).iter().enumerate() {
            for (owner, member) in gate.methods.iter().copied().map(owner_and_member) {
                gates.closed.entry(owner).or_default().push((member, number));
            }
        }
        gates
    }

    /// Returns whether the method, which has just been called, has to wait.
    #[inline]
    pub fn hold(&mut self, method: MethodRef) -> bool {
        let mut members = self.closed.get(&method.owner).into_iter().flatten();
        let gate = members.find(|(member, _)| is_member(member, method)).map(|&(_, number)| number);
        self.waiting.extend(gate.map(|number| (method, number)));
        gate.is_some()
    }

    fn index(&mut self, bodies: &[Body]) {
        for body in &bodies[std::mem::replace(&mut self.indexed, bodies.len())..] {
            for value in body.instructions() {
                if let Op::Invoke(_, _, callee) = body[value].op
                    && passes_string(callee)
                {
                    self.calls.entry((callee.name, callee.proto)).or_default().push((body.method, value));
                }
            }
        }
    }
}

fn table(host: Host) -> &'static [Gate] {
    match host {
        Host::Native(platform) => platform.gates(),
        Host::Jvm => &[],
    }
}

impl Analysis<'_> {
    pub(crate) fn follow_gates(&mut self) {
        for (number, gate) in table(self.host).iter().enumerate() {
            if self.gates.waiting.iter().all(|&(_, other)| other != number) {
                continue;
            }
            let Some(reason) = gate.openers.iter().find_map(|opener| self.reason_to_open(opener)) else {
                continue;
            };
            self.gates.closed.values_mut().for_each(|members| members.retain(|&(_, other)| other != number));
            for (method, _) in self.gates.waiting.extract_if(.., |&mut (_, other)| other == number) {
                self.world.method_states.get_mut(&method).expect("it was called").reason = Some(reason);
                self.world.reached.methods.push(method);
            }
        }
    }

    /// Gives each method that is still waiting its stub.
    pub(crate) fn close_gates(&mut self) {
        let Host::Native(platform) = self.host else { return };
        for (method, number) in std::mem::take(&mut self.gates.waiting) {
            let mut body = self.world.universe.method(method).expect("it was called").empty_body();
            let mut editor = Editor::at_end(&mut body, Block::ENTRY);
            match platform.gates()[number].stub {
                Stub::ReturnsNull if method.proto.result.kind == Kind::Void => editor.finish_with_return(&[]),
                Stub::ReturnsNull => {
                    let null = editor.null();
                    editor.finish_with_return(&[null]);
                }
                Stub::Throws => {
                    let message = format!("{method}, which nothing seemed to need").replace('/', ".");
                    throw_failure(&mut editor, platform, Failure::Unsupported, &message);
                }
            }
            self.world.methods.push(method);
            self.world.bodies.insert(body);
        }
    }

    fn methods_named(&self, pattern: &str) -> Vec<MethodRef> {
        let (owner, member) = owner_and_member(pattern);
        let methods = self.world.universe.get(owner).into_iter().flat_map(|class| &class.methods);
        methods.map(|method| method.reference).filter(|&method| is_member(member, method)).collect()
    }

    fn reason_to_open(&mut self, opener: &Opener) -> Option<Reason> {
        let (world, by) = (&self.world, |method| Reason::Item(Item::Method(method)));
        let maker = |&ty: &Type| world.reason(Item::Class(ty)).unwrap_or(Reason::Item(Item::Class(ty)));
        match *opener {
            Opener::Instance(name) => world.instances(Type::known(name)).first().map(maker),
            Opener::ProgramInstance(name) => {
                let is_program = |&&ty: &&Type| world.universe.get(ty).is_some_and(Class::is_program);
                world.instances(Type::known(name)).iter().find(is_program).map(maker)
            }
            Opener::Url(wanted) => self.source_of_urls(wanted).map(by),
            Opener::Call(pattern) => {
                let runs = |&method: &MethodRef| world.method_usage(method).contains(Usage::RUNS);
                self.methods_named(pattern).into_iter().find(runs).map(by)
            }
            Opener::Argument(pattern, index, is_needy) => {
                self.gates.index(&self.world.bodies.all);
                match self.methods_named(pattern)[..] {
                    [method] => self.first_to_pass(method, index, is_needy).map(by),
                    _ => Some(Reason::Root("a release of the JDK whose methods differ".into())),
                }
            }
        }
    }

    /// A method from which the parameter may get an argument that is needy or unknown.
    fn first_to_pass(
        &self,
        method: MethodRef,
        index: usize,
        is_needy: fn(Argument) -> bool,
    ) -> Option<MethodRef> {
        let mut pending = vec![(method, self.world.body(method)?[Block::ENTRY].params[index])];
        let mut seen = HashSet::new();
        while let Some((method, value)) = pending.pop() {
            let body = self.world.body(method).expect("it was indexed");
            let value = body.original(value);
            let here = |value: Value| (method, value);
            match body[value].op {
                _ if !seen.insert((method, value)) => {}
                Op::Const(constant) if !is_needy(Argument::Constant(constant)) => {}
                Op::Invoke(_, _, callee) if !is_needy(Argument::ResultOf(callee)) => {}
                Op::Select(_) => pending.extend(body.operands(value)[1..].iter().copied().map(here)),
                Op::Param(_) if body[value].block != Block::ENTRY => match merged_values(body, value) {
                    Some(values) => pending.extend(values.into_iter().map(here)),
                    None => return Some(method),
                },
                Op::Param(_) if passes_string(method) && !self.may_be_reflected(method) => {
                    let index = body[Block::ENTRY].params.iter().position(|&param| param == value);
                    pending.extend(self.arguments(method, index.expect("it is one of them")));
                }
                _ => return Some(method),
            }
        }
        None
    }

    fn may_be_reflected(&self, method: MethodRef) -> bool {
        self.examines_any_class()
            || self.world.has_members(method.owner)
            || !self.world.pins.is_free(Item::Method(method))
    }

    /// What each call that may run the method passes for one parameter.
    fn arguments(&self, method: MethodRef, index: usize) -> impl Iterator<Item = (MethodRef, Value)> {
        let is_direct = self.world.universe.method(method).is_some_and(Method::is_direct);
        let calls = self.gates.calls.get(&(method.name, method.proto)).into_iter().flatten();
        calls.filter_map(move |&(caller, call)| {
            let body = self.world.body(caller).expect("it was indexed");
            let Op::Invoke(invoke, _, callee) = body[call].op else { unreachable!("only calls are indexed") };
            let may_run = match (invoke, self.world.targets(callee)) {
                (Invoke::Static | Invoke::Special, _) => callee == method,
                (_, Some(Targets::One(target))) => target == method,
                (_, targets) => targets == Some(Targets::Many) && !is_direct,
            };
            may_run.then(|| (caller, body.operands(call)[index]))
        })
    }
}

/// What the edges pass for a block's parameter. `None` for a handler's exception.
fn merged_values(body: &Body, param: Value) -> Option<Vec<Value>> {
    let edges = body.layout.iter().flat_map(|&block| &body[block].edges);
    edges
        .filter(|edge| edge.target == body[param].block)
        .map(|edge| Some(body[edge.arguments][body.edge_params(edge).iter().position(|&it| it == param)?]))
        .collect()
}
