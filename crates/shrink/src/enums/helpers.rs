//! The static methods that do for an unboxed enum what its objects did, and its new initializer.

use cortado_ir::{
    Binary, Block, Body, CallEffect, Catch, Condition, Constant, Element, Invoke, Op, Position, Value,
};
use cortado_model::{
    Access, Answer, Classes, Declaration, FieldId, FieldRef, Kind, MethodRef, Primitive, Proto, Symbol, Type,
};
use cortado_program::{Editor, Item, Method};
use hashbrown::HashMap;

use super::candidates::Candidates;
use super::constants::{Constants, Datum};
use super::int;
use super::members::Members;
use super::unboxing::StaticUse;
use super::uses::{Action, Uses, select, to_string};
use crate::Program;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Helper {
    Name,
    /// As `String.valueOf`.
    Text,
    Values,
    ValueOf,
    Field(FieldId),
    /// A virtual call.
    Call(MethodRef),
    /// A call of this very method.
    Direct(MethodRef),
}

#[derive(Default)]
pub(super) struct Helpers {
    by_purpose: HashMap<(usize, Helper), MethodRef>,
    /// The static fields that go, with the number that each held, or `None` for an array of all.
    folded: HashMap<FieldId, Option<i32>>,
    bodies: Vec<Body>,
}

impl Helpers {
    pub fn make(
        program: &Program,
        candidates: &Candidates,
        members: &mut Members,
        uses: &[Uses],
        statics: &HashMap<FieldId, StaticUse>,
    ) -> Self {
        let mut maker = Maker { program, candidates, members, made: Self::default() };
        candidates.remaining().for_each(|(index, _)| maker.initializer(index, statics));
        for (body, uses) in program.bodies.all.iter().zip(uses) {
            for &(value, candidate, action) in &uses.actions {
                if candidates.all[candidate].constants.is_some()
                    && let Some(helper) = maker.made.needed(body, value, action)
                {
                    maker.get(candidate, helper);
                }
            }
        }
        maker.made
    }

    fn needed(&self, body: &Body, value: Value, action: Action) -> Option<Helper> {
        Some(match action {
            Action::Name => Helper::Name,
            Action::Text(_) => Helper::Text,
            Action::ValueOf => Helper::ValueOf,
            Action::Field(field) => Helper::Field(field),
            Action::ReadStatic(field, _) if self.folded.get(&field) == Some(&None) => Helper::Values,
            Action::Call(method) if matches!(body[value].op, Op::Invoke(Invoke::Special, ..)) => {
                Helper::Direct(method)
            }
            Action::Call(method) => Helper::Call(method),
            _ => return None,
        })
    }

    /// The method that takes an instruction's place, if any does.
    pub fn for_action(
        &self,
        body: &Body,
        value: Value,
        candidate: usize,
        action: Action,
    ) -> Option<MethodRef> {
        Some(self.by_purpose[&(candidate, self.needed(body, value, action)?)])
    }

    pub fn is_folded(&self, field: FieldId) -> bool {
        self.folded.contains_key(&field)
    }

    pub fn number_in(&self, field: FieldId) -> Option<i32> {
        *self.folded.get(&field)?
    }

    pub fn declare(self, program: &mut Program) {
        for body in self.bodies {
            let method = Method::synthetic(body.method, body.access);
            program.universe.class_mut(body.method.owner).edit_methods(|methods| methods.push(method));
            program.origins.insert(Item::Method(body.method), None);
            program.bodies.insert(body);
        }
    }
}

struct Maker<'m> {
    program: &'m Program<'m>,
    candidates: &'m Candidates,
    members: &'m mut Members,
    made: Helpers,
}

/// What one case of a switch returns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Outcome {
    Constant(Constant),
    /// Of a call with the same arguments.
    Call(MethodRef),
}

fn number(ordinal: usize) -> Constant {
    Constant::Int(ordinal as i32 + 1)
}

fn proto(parameters: &[Type], result: Type) -> Proto {
    Proto::new(parameters.iter().copied(), result).expect("it has few parameters")
}

fn platform_method(owner: &str, name: &str, descriptor: &str) -> MethodRef {
    let (owner, proto) = (Type::named(owner.as_bytes()), Proto::parse(descriptor.as_bytes()));
    MethodRef::new(owner.expect("a valid name"), name.into(), proto.expect("a valid descriptor"), false)
}

fn call(editor: &mut Editor, invoke: Invoke, method: MethodRef, arguments: &[Value]) -> Value {
    editor.emit(Op::Invoke(invoke, CallEffect::Unknown, method), method.proto.result.kind, arguments)
}

impl<'m> Maker<'m> {
    fn constants(&self, candidate: usize) -> &'m Constants {
        self.candidates.all[candidate].constants.as_ref().expect("it is unboxed")
    }

    /// As a value of `ty`, which may be a candidate. A field that was never written has no datum.
    fn constant(&self, datum: Option<Datum>, ty: Type) -> Constant {
        match (datum, self.candidates.unboxed(ty).kind) {
            (Some(Datum::Object(ordinal)), _) => number(ordinal),
            (Some(Datum::Plain(constant)), kind) if constant.kind() == kind => constant,
            (_, Kind::Int) => Constant::Int(0),
            (_, Kind::Long) => Constant::Long(0),
            (_, Kind::Float) => Constant::Float(0),
            (_, Kind::Double) => Constant::Double(0),
            (_, Kind::Reference | Kind::Void) => Constant::Null,
        }
    }

    fn start(&mut self, candidate: usize, name: Symbol, proto: Proto) -> Body {
        let method = MethodRef::new(
            self.candidates.all[candidate].ty,
            self.members.take(self.program, name, proto),
            proto,
            false,
        );
        let mut body =
            Method::synthetic(method, Access::PUBLIC | Access::STATIC | Access::SYNTHETIC).empty_body();
        // The input may have had this very method, and retracing must not take our frame for that one.
        body.positions[Position::UNKNOWN].method =
            MethodRef::new(method.owner, "$unboxed".into(), proto, false);
        body
    }

    fn get(&mut self, candidate: usize, helper: Helper) -> MethodRef {
        if let Some(&known) = self.made.by_purpose.get(&(candidate, helper)) {
            return known;
        }
        let objects = &self.constants(candidate).objects;
        let method = match helper {
            Helper::Name => {
                let names = objects.iter().map(|it| Some(Outcome::Constant(Constant::String(it.name?))));
                self.table(candidate, "name".into(), proto(&[int()], Type::string()), names.collect())
            }
            Helper::Field(field) => {
                let values = objects.iter().map(|it| self.constant(it.fields.get(&field).copied(), field.ty));
                let outcomes = values.map(|it| Some(Outcome::Constant(it))).collect();
                self.table(
                    candidate,
                    field.name,
                    proto(&[int()], self.candidates.unboxed(field.ty)),
                    outcomes,
                )
            }
            Helper::Call(call) => self.dispatcher(candidate, call),
            Helper::Direct(method) => self.members.method(method, true),
            Helper::Text => self.text(candidate),
            Helper::Values => self.values(candidate),
            Helper::ValueOf => self.value_of(candidate),
        };
        self.made.by_purpose.insert((candidate, helper), method);
        method
    }

    fn finish(&mut self, body: Body) -> MethodRef {
        let method = body.method;
        self.made.bodies.push(body);
        method
    }

    fn dispatcher(&mut self, candidate: usize, call: MethodRef) -> MethodRef {
        let program = self.program;
        let mut targets = Vec::new();
        for object in &self.constants(candidate).objects {
            let receives = program.universe.is_subtype(object.class, call.owner) == Answer::Yes;
            targets.push(select(program, object.class, call).filter(|_| receives).map(|target| {
                let is_own = self.candidates.of_class(target.owner).is_some();
                if is_own { self.members.method(target, true) } else { self.get(candidate, Helper::Name) }
            }));
        }
        let mut distinct = targets.iter().flatten();
        if let Some(&only) = distinct.next().filter(|&first| distinct.all(|other| other == first)) {
            return only;
        }
        let proto = self.candidates.unboxed_proto(call.proto, true).expect("the receiver had a word");
        self.table(candidate, call.name, proto, targets.into_iter().map(|it| it.map(Outcome::Call)).collect())
    }

    /// A switch on the first parameter, which is not zero. The commonest outcome is the default.
    fn table(
        &mut self,
        candidate: usize,
        name: Symbol,
        proto: Proto,
        outcomes: Vec<Option<Outcome>>,
    ) -> MethodRef {
        let mut body = self.start(candidate, name, proto);
        let parameters = body[Block::ENTRY].params.clone();
        let mut blocks: HashMap<Outcome, (Block, usize)> = HashMap::new();
        for &outcome in outcomes.iter().flatten() {
            let make = || {
                let block = body.add_block();
                let mut editor = Editor::at_end(&mut body, block);
                let result = match outcome {
                    Outcome::Constant(constant) => editor.body.intern(constant),
                    Outcome::Call(method) => call(&mut editor, Invoke::Static, method, &parameters),
                };
                editor.finish_with_return(&[result][..usize::from(proto.result.kind != Kind::Void)]);
                (block, 0)
            };
            blocks.entry(outcome).or_insert_with(make).1 += 1;
        }
        let Some(&(default, _)) = blocks.values().max_by_key(|&&(block, count)| (count, block)) else {
            let null = body.intern(Constant::Null);
            body.terminate(Block::ENTRY, Op::Throw, &[null], Position::UNKNOWN);
            return self.finish(body);
        };
        let cases = outcomes.iter().zip(1..).filter_map(|(outcome, key)| Some((key, blocks[&(*outcome)?].0)));
        let cases: Vec<(i32, Block)> = cases.filter(|&(_, block)| block != default).collect();
        let keys = body.add_switch_keys(cases.iter().map(|&(key, _)| key));
        body.terminate(Block::ENTRY, Op::Switch(keys), &parameters[..1], Position::UNKNOWN);
        for target in [default].into_iter().chain(cases.iter().map(|&(_, block)| block)) {
            body.add_edge(Block::ENTRY, target, &[], Catch::Nothing);
        }
        self.finish(body)
    }

    fn text(&mut self, candidate: usize) -> MethodRef {
        let to_string = self.get(candidate, Helper::Call(to_string()));
        let mut body = self.start(candidate, "text".into(), proto(&[int()], Type::string()));
        let constant = body[Block::ENTRY].params[0];
        let mut editor = Editor::at_end(&mut body, Block::ENTRY);
        let ((rest, _), zero) = (editor.join(None), editor.int(0));
        editor.skip_if(Condition::Ne, [constant, zero], rest, &[]);
        let null = editor.body.intern(Constant::String("null".into()));
        editor.finish_with_return(&[null]);
        editor.resume(rest);
        let text = call(&mut editor, Invoke::Static, to_string, &[constant]);
        editor.finish_with_return(&[text]);
        self.finish(body)
    }

    fn values(&mut self, candidate: usize) -> MethodRef {
        let ints = int().array_of().expect("it has one dimension");
        let (mut body, count) = (
            self.start(candidate, "values".into(), proto(&[], ints)),
            self.constants(candidate).objects.len(),
        );
        let length = body.intern(Constant::Int(count as i32));
        let array =
            body.append(Block::ENTRY, Op::NewArray(ints), Kind::Reference, &[length], Position::UNKNOWN);
        body[array].checks = cortado_ir::Checks::empty();
        let done = for_each_ordinal(&mut body, Block::ENTRY, count, |editor, ordinal, number| {
            editor.emit(Op::ArrayStore(Element::Int), Kind::Void, &[array, ordinal, number]);
        });
        Editor::at_end(&mut body, done).finish_with_return(&[array]);
        self.finish(body)
    }

    fn value_of(&mut self, candidate: usize) -> MethodRef {
        let (name_of, count) = (self.get(candidate, Helper::Name), self.constants(candidate).objects.len());
        let mut body = self.start(candidate, "valueOf".into(), proto(&[Type::string()], int()));
        let name = body[Block::ENTRY].params[0];
        let done = for_each_ordinal(&mut body, Block::ENTRY, count, |editor, _, number| {
            let candidate = call(editor, Invoke::Static, name_of, &[number]);
            let equals = platform_method("java/lang/String", "equals", "(Ljava/lang/Object;)Z");
            let (is_equal, zero) = (call(editor, Invoke::Virtual, equals, &[candidate, name]), editor.int(0));
            let (next, _) = editor.join(None);
            editor.skip_if(Condition::Eq, [is_equal, zero], next, &[]);
            editor.finish_with_return(&[number]);
            editor.resume(next);
        });
        let mut editor = Editor::at_end(&mut body, done);
        let ((unknown, _), null) = (editor.join(None), editor.null());
        editor.skip_if(Condition::Ne, [name, null], unknown, &[]);
        let message = editor.body.intern(Constant::String("Name is null".into()));
        throw(&mut editor, "java/lang/NullPointerException", message);
        editor.resume(unknown);
        let class = self.candidates.all[candidate].ty.source_name().replace('$', ".");
        let prefix =
            editor.body.intern(Constant::String(format!("No enum constant {class}.").as_str().into()));
        let concat = platform_method("java/lang/String", "concat", "(Ljava/lang/String;)Ljava/lang/String;");
        let message = call(&mut editor, Invoke::Virtual, concat, &[prefix, name]);
        throw(&mut editor, "java/lang/IllegalArgumentException", message);
        self.finish(body)
    }

    /// Decides which static fields go, and stores in the others what the old initializer did.
    fn initializer(&mut self, candidate: usize, statics: &HashMap<FieldId, StaticUse>) {
        let (ty, constants) = (self.candidates.all[candidate].ty, self.constants(candidate));
        let method =
            MethodRef::new(ty, "<clinit>".into(), proto(&[], Type::primitive(Primitive::Void)), false);
        let mut body = Method::synthetic(method, Access::STATIC).empty_body();
        let (mut editor, mut arrays) = (Editor::at_end(&mut body, Block::ENTRY), HashMap::new());
        let usage = |field: &FieldId| statics.get(field).copied().unwrap_or_default();
        let is_shared =
            |datum: Datum| constants.statics.iter().any(|(field, &it)| it == datum && usage(field).is_shared);
        let class = self.program.class(ty);
        for (id, field) in class.field_ids().zip(&class.info.fields) {
            let Some(&datum) = constants.statics.get(&id) else { continue };
            let stored = match datum {
                Datum::Object(ordinal) if !usage(&id).is_written => Err(Some(ordinal as i32 + 1)),
                _ if !usage(&id).is_written
                    && (!usage(&id).is_read || constants.is_all(datum) && !is_shared(datum)) =>
                {
                    Err(None)
                }
                Datum::Array(array) => Ok(*arrays
                    .entry(array)
                    .or_insert_with(|| self.array(&mut editor, ty, &constants.arrays[array]))),
                _ => Ok(editor.body.intern(self.constant(Some(datum), id.ty))),
            };
            match stored {
                Ok(value) => {
                    let field = FieldRef::new(
                        ty,
                        id.name,
                        id.ty,
                        Some(Declaration { holder: ty, access: field.access }),
                    );
                    editor.emit(Op::PutStatic(self.members.field(field)), Kind::Void, &[value]);
                }
                Err(number) => _ = self.made.folded.insert(id, number),
            }
        }
        editor.finish_with_return(&[]);
        if body.instructions().next().is_some() {
            self.finish(body);
        }
    }

    fn array(&self, editor: &mut Editor, element: Type, elements: &[Datum]) -> Value {
        let (ints, length) =
            (int().array_of().expect("it has one dimension"), editor.int(elements.len() as i32));
        let array = editor.emit(Op::NewArray(ints), Kind::Reference, &[length]);
        for (&datum, index) in elements.iter().zip(0..) {
            let operands =
                [array, editor.int(index), editor.body.intern(self.constant(Some(datum), element))];
            editor.emit(Op::ArrayStore(Element::Int), Kind::Void, &operands);
        }
        array
    }
}

fn throw(editor: &mut Editor, class: &str, message: Value) {
    let constructor = platform_method(class, "<init>", "(Ljava/lang/String;)V");
    let exception = editor.emit(Op::New(constructor.owner), Kind::Reference, &[]);
    call(editor, Invoke::Special, constructor, &[exception, message]);
    editor.throw(exception);
}

/// Ends `from` with a loop, and returns the block after it. `each` is given an ordinal and its number.
fn for_each_ordinal(
    body: &mut Body,
    from: Block,
    count: usize,
    each: impl FnOnce(&mut Editor, Value, Value),
) -> Block {
    let mut editor = Editor::at_end(body, from);
    let ((header, ordinal), zero, one) = (editor.join(Some(Kind::Int)), editor.int(0), editor.int(1));
    editor.arrive(header, &[zero]);
    let ((done, _), count) = (editor.join(None), editor.int(count as i32));
    editor.skip_if(Condition::Ge, [ordinal, count], done, &[]);
    let number = editor.binary(Binary::Add, ordinal, one);
    each(&mut editor, ordinal, number);
    let (latch, _) = editor.join(None);
    editor.arrive(latch, &[]);
    editor.resume(done);
    body.terminate(latch, Op::Goto, &[], Position::UNKNOWN);
    body.add_edge(latch, header, &[number], Catch::Nothing);
    done
}
