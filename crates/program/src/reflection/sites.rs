//! What one reflective site asks for, given what flows into it and out of it.

use cortado_ir::{Bootstrap, Constant, Invoke, Loadable, Op};
use cortado_model::{Kind, MethodRef, Symbol, Type};

use super::apis::{self, Api};
use super::classes::{ClassSet, Range};
use super::effects::{Action, Effect};
use super::flow::{Memo, Source, Tracer, Use};
use super::index::{bootstrap_of, handle_target};
use super::members::{Members, Query, Scope};
use super::nodes::{Call, Node};
use super::texts::Text;
use crate::{Item, Pin};

/// How many methods are pinned for one look at the stack.
const FRAME_LIMIT: usize = 500;
/// How deeply dynamic constants are searched. Compilers nest them two deep.
const CONSTANT_DEPTH_LIMIT: u32 = 4;

/// What a program may do with a URL and not open it.
const URL_QUERIES: [&[u8]; 8] = [
    b"append",
    b"getFile",
    b"getPath",
    b"getProtocol",
    b"println",
    b"toExternalForm",
    b"toString",
    b"valueOf",
];
/// What it may do with a loader and load no class.
const LOADER_QUERIES: [&[u8]; 7] = [
    b"<init>",
    b"close",
    b"findResource",
    b"findResources",
    b"getResource",
    b"getResourceAsStream",
    b"getResources",
];

const SERVICES: &[u8] = b"META-INF/services";

#[derive(Default)]
pub(super) struct Findings {
    pub effects: Vec<Effect>,
    pub pins: Vec<(Item, Pin)>,
    pub is_provisional: bool,
}

pub(super) struct Evaluation<'a> {
    pub tracer: Tracer<'a>,
    /// Whether rules answer for all that is not constant.
    pub is_trusted: bool,
    found: Findings,
}

impl<'a> Evaluation<'a> {
    /// Hands the tracer's memo back.
    pub fn run(tracer: Tracer<'a>, site: Node<'a>, is_trusted: bool) -> (Findings, Memo<'a>) {
        let mut this = Self { tracer, is_trusted, found: Findings::default() };
        match (site.op(), this.tracer.call(site)) {
            (_, Some(call)) => this.call(call),
            (Op::ClassConstant(ty), _) => this.class_object(site, &[ClassSet::exact(ty)], false),
            (Op::Const(Constant::String(name)), _) => {
                this.class_name(site, ClassSet::named(Text::Exact(name), Type::object()).as_slice());
            }
            (Op::PutField(_) | Op::PutStatic(_), _) => this.identifiers(site.operands().last()),
            (Op::InvokeDynamic(dynamic), _) => {
                if let Some((factory, bootstrap)) = bootstrap_of(this.tracer.world, dynamic) {
                    if this.tracer.is_program(factory.owner) {
                        // It is given the look-up of the site's class.
                        this.caller_sensitive(site);
                    }

                    this.bootstrap(bootstrap, dynamic.name, dynamic.proto.parameters(), 0);
                }
            }
            (Op::DynamicConstant(constant), _) => this.loadable(Loadable::Dynamic(constant), 0),
            (Op::MethodTypeConstant(proto), _) => this.loadable(Loadable::MethodType(proto), 0),
            (Op::MethodHandleConstant(handle), _) => this.loadable(Loadable::MethodHandle(handle), 0),
            _ => {}
        }
        let named = this.tracer.named.iter().map(|ty| (Item::Class(ty.base()), Pin::NAME));
        this.found.pins.extend(named);
        (Findings { is_provisional: this.tracer.is_provisional, ..this.found }, this.tracer.memo)
    }

    pub fn add(&mut self, sets: impl IntoIterator<Item = ClassSet>, action: Action) {
        self.found.effects.extend(sets.into_iter().map(|set| Effect { set, action }));
    }

    fn first_class(&mut self, call: Call<'a>) -> Vec<ClassSet> {
        self.tracer.afresh().classes(call.operand_of(Type::class()))
    }

    fn call(&mut self, call: Call<'a>) {
        let Some(api) = call.api else { return };
        match api {
            Api::FindClass => {
                let found = self.tracer.result_classes(call).unwrap_or_default();
                self.add(found.into_iter().filter(|set| set.range != Range::Kept), Action::Find);
            }
            Api::LookUp(members, scope) => self.look_up(call, members, scope),
            Api::Supertypes => {
                let classes = self.first_class(call);
                self.add(classes, Action::Pin(Pin::SHAPE));
            }
            Api::Name(pin) if pin.contains(Pin::NESTING) && !self.is_trusted => {
                let classes = self.first_class(call);
                self.add(classes, Action::Pin(Pin::NESTING));
            }
            Api::OnClass(action) => self.on_class(call, action),
            Api::OnObjects(action) => self.on_objects(call, action),
            Api::OnMembers(action) => self.add([Range::Examined.into()], action),
            Api::Annotations => {
                self.add([Range::Obtainable.into()], Action::Pin(Pin::ATTRIBUTES));
                self.add([Range::Examined.into()], Action::MemberAttributes);
            }
            Api::OnSubtypes(bound, action) => self.add(apis::types(bound).map(ClassSet::subtypes), action),
            Api::Proxy => {
                let interfaces = self.tracer.listed_classes(call.operand(1));
                self.add(interfaces, Action::Implement);
            }
            Api::NewLoader => self.new_loader(call),
            Api::Bundle => self.bundle(call),
            Api::Resource => self.resource(call),
            Api::ReadObject => self.read_object(call),
            Api::Frames(depth) => self.frames(call, depth),
            Api::CallerSensitive => self.caller_sensitive(call.node),
            Api::DefaultText
                if matches!(call.node.op(), Op::Invoke(Invoke::Special, ..)) && !self.is_trusted =>
            {
                self.add([ClassSet::instances(call.node.body.method.owner)], Action::HashedName);
            }
            Api::Identifier => self.identifier_call(call),
            Api::Unlisted => self.unlisted(call),
            Api::GetClass | Api::SameClass | Api::Name(_) | Api::DefaultText | Api::Harmless => {}
        }
        if apis::holds_classes(call.method.proto.result) && api != Api::Identifier {
            let result = self.tracer.afresh().result_classes(call);
            let sets = result.unwrap_or_else(|| vec![Range::Obtainable.into()]);
            self.class_object(call.node, &sets, !call.is_direct());
        }
    }

    fn on_class(&mut self, call: Call<'a>, action: Action) {
        let classes = match action {
            // `new EnumMap(map)` takes the class of a key.
            Action::Values if !call.takes(Type::class()) => {
                apis::types("java/lang/Enum").map(ClassSet::instances).collect()
            }
            _ => self.first_class(call),
        };
        if call.name() == b"valueOf" && !self.is_trusted {
            // Its exception names the class as source code would.
            self.add(classes.clone(), Action::EnumName);
        }
        self.add(classes, action);
    }

    fn on_objects(&mut self, call: Call<'a>, action: Action) {
        let parameters = call.types().enumerate().skip(usize::from(call.has_receiver));
        for (index, ty) in parameters.filter(|(_, ty)| ty.kind == Kind::Reference) {
            let operand = call.operand(index);
            let sets = match ty.name() {
                b"java/lang/Class" => self.tracer.afresh().classes(operand),
                b"java/util/Collection" => apis::types("java/lang/Enum").map(ClassSet::instances).collect(),
                b"java/lang/Object" | b"java/lang/Enum" | b"java/io/Serializable" => {
                    self.tracer.afresh().instances(operand)
                }
                _ => continue,
            };
            self.add(sets, action);
        }
    }

    fn look_up(&mut self, call: Call<'a>, members: Members, scope: Scope) {
        let classes = match call.name() {
            b"bind" => self.tracer.instances(call.operand(1)),
            // `Unsafe` is given a field that was looked up already.
            _ if !call.takes(Type::class()) => return,
            _ => self.first_class(call),
        };
        let names = match call.takes(Type::string()) {
            true => {
                self.tracer.afresh().texts(call.operand_of(Type::string())).into_iter().map(Some).collect()
            }
            false => vec![None],
        };
        let arity = self.arity(call);
        for name in names {
            self.add(classes.clone(), Action::LookUp(Query { members, scope, name, arity }));
            if let (Members::Methods, Some(Text::Exact(name)), false) = (members, name, call.is_reflected) {
                self.reflected_calls(call.node, &classes, name);
            }
        }
        if matches!(call.name(), b"newInstance" | b"newUpdater") {
            self.caller_sensitive(call.node);
        }
    }

    /// A reflective method may itself be called by reflection.
    fn reflected_calls(&mut self, node: Node<'a>, classes: &[ClassSet], name: Symbol) {
        let universe = self.tracer.universe;
        let holders = classes.iter().flat_map(|set| match set.range {
            Range::Exact(ty) => vec![ty],
            _ => apis::types(apis::USUALLY_REFLECTED).collect(),
        });
        for holder in super::distinct(holders).into_iter().flat_map(|ty| universe.superclasses(ty)) {
            for method in holder.methods.iter().filter(|it| it.reference.name == name && !holder.is_program())
            {
                let (has_receiver, api) = (!method.is_static(), apis::find(universe, method.reference));
                self.call(Call { node, method: method.reference, has_receiver, api, is_reflected: true });
            }
        }
    }

    /// How many parameters the wanted method has, if that is constant.
    fn arity(&mut self, call: Call<'a>) -> Option<u8> {
        if call.name() == b"newInstance" {
            return Some(0);
        }
        let types = call.operand_of(Type::class().array_of()?)?;
        match self.tracer.afresh().sources(Some(types))[..] {
            [] if types.body.constant(types.value).is_some() => Some(0),
            [Source::Made(array)] if array.value == types.value && matches!(array.op(), Op::NewArray(_)) => {
                match array.body.constant(array.operand(0)?.value)? {
                    Constant::Int(length) => u8::try_from(length).ok(),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn unlisted(&mut self, call: Call<'a>) {
        for (index, ty) in call.types().enumerate().filter(|(_, ty)| apis::holds_classes(*ty)) {
            let (tracer, operand) = (self.tracer.afresh(), call.operand(index));
            let sets =
                if ty.element().is_some() { tracer.listed_classes(operand) } else { tracer.classes(operand) };
            self.add(sets, Action::Expose);
        }
        if apis::holds_classes(call.method.proto.result) {
            self.add([Range::Reached(Type::object()).into()], Action::Obtain);
        }
    }

    /// Whether an object is only compared, printed, and given to the library's methods of these names.
    fn is_only_used_by(&mut self, object: Node<'a>, methods: &[&[u8]]) -> bool {
        let mut is_confined = true;
        self.tracer.afresh().follow(object, &mut |_, usage| {
            is_confined &= match usage {
                Use::Argument(call, _) => methods.contains(&call.name()),
                Use::Operand(user, _) => matches!(user.op(), Op::If(_) | Op::Test(_) | Op::InvokeDynamic(_)),
                Use::Dropped => true,
                Use::Escape => false,
            };
            None
        });
        is_confined
    }

    fn new_loader(&mut self, call: Call<'a>) {
        let loader = if call.has_receiver { call.operand(0) } else { Some(call.node) };
        let is_plain = |loader: &Node| call.is_direct() && !self.tracer.is_program(loader.static_type());
        if !loader.filter(is_plain).is_some_and(|loader| self.is_only_used_by(loader, &LOADER_QUERIES)) {
            self.add([ClassSet::subtypes(Type::object())], Action::Anything);
        }
    }

    fn bundle(&mut self, call: Call<'a>) {
        let bound = call.method.proto.result;
        for name in self.tracer.texts(call.operand_of(Type::string())) {
            let action = if name.is_exact() { Action::Bundle } else { Action::Construct };
            self.add(ClassSet::named(Text::between(name.prefix(), b""), bound), action);
        }
    }

    fn resource(&mut self, call: Call<'a>) {
        let (bases, paths) = self.tracer.resource_paths(call);
        self.add(bases, Action::Pin(Pin::PACKAGE));
        let names_class = paths.iter().any(|path| path.suffix().ends_with(b".class"));
        let is_located = names_class && call.is_direct() && self.is_only_used_by(call.node, &URL_QUERIES);
        for path in paths {
            if let Some(class) = path.without_suffix(b".class") {
                // What reads classes by any name is a tool, which looks at their structure.
                let pin =
                    if class.is_exact() || !class.suffix().is_empty() { Pin::VERBATIM } else { Pin::INTACT };
                let named = ClassSet::named(class, Type::object());
                self.add(named, if is_located { Action::Find } else { Action::Pin(pin) });
                self.add(named, Action::ClassFile);
            }
            if path.prefix().starts_with(SERVICES) && (path.is_exact() || !self.is_trusted) {
                self.service_files(path);
            }
        }
    }

    /// A service file that the program opens must keep its name and its lines.
    fn service_files(&mut self, path: Text) {
        let source = self.tracer.universe.source;
        for file in source.resource_names().into_iter().filter(|file| path.matches(file.bytes())) {
            let text = source.resource(file).ok().flatten().unwrap_or_default();
            let words = text.split(|&byte| byte.is_ascii_whitespace() || byte == b'#');
            let names = words.chain(file.bytes().rsplit(|&byte| byte == b'/').next());
            self.add(names.filter_map(Type::from_binary_name).map(ClassSet::exact), Action::Find);
        }
    }

    fn read_object(&mut self, call: Call<'a>) {
        let mut bounds = Vec::new();
        if !call.is_direct() || !self.tracer.add_casts(call.node, &mut bounds) {
            bounds = vec![Type::object()];
        }
        self.add(
            bounds.into_iter().filter_map(|bound| super::serialization::held_by(bound, true)),
            Action::Deserialize,
        );
        self.add([ClassSet::instances(Type::serializable())], Action::SerialConstructor);
    }

    fn frames(&mut self, call: Call<'a>, depth: u8) {
        let is_caught = |receiver: Node| !matches!(receiver.op(), Op::New(_));
        let is_throwable = self.tracer.is_subtype(call.method.owner, Type::throwable());
        // The trace of an exception from elsewhere is allowed to change, and a log record's is only printed.
        if is_throwable && call.operand(0).is_none_or(is_caught) || depth == 0 && self.is_trusted {
            return;
        }
        let (mut frames, mut done) = (vec![call.node.body], 0);
        for _ in 0..depth {
            for place in std::mem::replace(&mut done, frames.len())..frames.len() {
                for caller in self.tracer.callers(frames[place]).0 {
                    if frames.len() < FRAME_LIMIT
                        && frames.iter().all(|frame| frame.method != caller.body.method)
                    {
                        frames.push(caller.body);
                    }
                }
            }
        }
        let name = if self.is_trusted { Pin::empty() } else { Pin::NAME };
        // A walker can also give the `Class`, whose simple name depends on its nesting.
        let is_walker = call.method.owner.name() == b"java/lang/StackWalker";
        let nesting = if is_walker && !self.is_trusted { Pin::NESTING } else { Pin::empty() };
        for method in frames.into_iter().map(|frame| frame.method) {
            self.found.pins.push((Item::Method(method), Pin::FRAME | name));
            self.found.pins.push((Item::Class(method.owner), Pin::IDENTITY | name | nesting));
        }
    }

    /// What it may access depends on its class, and on that class's package and nest.
    fn caller_sensitive(&mut self, site: Node) {
        let method = site.body.method;
        self.found.pins.push((Item::Method(method), Pin::FRAME));
        self.found.pins.push((Item::Class(method.owner), Pin::IDENTITY | Pin::PACKAGE | Pin::NESTING));
    }

    fn identifier_call(&mut self, call: Call<'a>) {
        if call.takes(Type::class()) && call.takes(Type::string()) {
            self.look_up(call, Members::Fields, Scope::Inherited);
            return self.look_up(call, Members::Methods, Scope::Inherited);
        }
        let strings = call.types().enumerate().filter(|&(_, ty)| ty == Type::string());
        strings.for_each(|(index, _)| self.identifiers(call.operand(index)));
    }

    fn identifiers(&mut self, text: Option<Node<'a>>) {
        for text in self.tracer.afresh().texts(text).into_iter().filter(|text| text.is_exact()) {
            self.found.effects.extend(identifier_effects(text.prefix()));
        }
    }

    /// Of a call site or a dynamic constant other than a lambda or a concatenation.
    fn bootstrap(&mut self, bootstrap: &Bootstrap, name: Symbol, types: &[Type], depth: u32) {
        let Some((factory, _)) = handle_target(bootstrap.method) else { return };
        let subject = types.first().copied().map(ClassSet::exact);
        match factory.owner.name() {
            b"java/lang/runtime/ObjectMethods" => {
                return self.add(
                    subject.filter(|_| name.bytes() == b"toString" && !self.is_trusted),
                    Action::CanonicalName,
                );
            }
            b"java/lang/runtime/SwitchBootstraps" => self.add(subject, Action::Values),
            b"java/lang/invoke/ConstantBootstraps" => self.field_by_name(factory, bootstrap, name, types),
            _ => types.iter().for_each(|&ty| self.loadable(Loadable::Class(ty), depth)),
        }
        let is_switch = factory.owner.name() == b"java/lang/runtime/SwitchBootstraps";
        for &argument in
            bootstrap.arguments.iter().filter(|it| !is_switch || matches!(it, Loadable::Dynamic(_)))
        {
            self.loadable(argument, depth);
        }
    }

    fn field_by_name(&mut self, factory: MethodRef, bootstrap: &Bootstrap, name: Symbol, types: &[Type]) {
        let listed = bootstrap.arguments.iter().filter_map(|argument| match argument {
            Loadable::Class(ty) => Some(ty),
            _ => None,
        });
        let query = Query { name: Some(Text::Exact(name)), ..Query::all(Members::Fields, Scope::Inherited) };
        let action =
            if factory.name.bytes() == b"enumConstant" { Action::Values } else { Action::LookUp(query) };
        self.add(listed.chain(types).map(|&ty| ClassSet::exact(ty)), action);
    }

    /// Whoever gets the constant may do anything with the classes in it.
    fn loadable(&mut self, constant: Loadable, depth: u32) {
        let types: Vec<Type> = match constant {
            Loadable::Class(ty) => vec![ty],
            Loadable::MethodType(proto) => proto.types().collect(),
            Loadable::MethodHandle(handle) => handle_target(handle)
                .into_iter()
                .flat_map(|(it, _)| it.proto.types().chain([it.owner]))
                .collect(),
            Loadable::Constant(Constant::String(text)) => {
                let sets = ClassSet::named(Text::Exact(text), Type::object());
                self.add(sets, Action::Find);
                return self.add(sets, Action::Values);
            }
            Loadable::Dynamic(constant) if depth < CONSTANT_DEPTH_LIMIT => {
                let parts = self.tracer.world.bodies.dynamic_constants.get(&constant);
                return parts
                    .into_iter()
                    .for_each(|(name, it)| self.bootstrap(it, *name, &[constant.ty], depth + 1));
            }
            Loadable::Constant(_) | Loadable::Dynamic(_) => return,
        };
        self.add(types.iter().map(|&ty| ClassSet::exact(ty)), Action::Obtain);
        let pin = if self.is_trusted { Pin::IDENTITY } else { Pin::IDENTITY | Pin::NAME };
        self.add(types.into_iter().map(ClassSet::exact), Action::Pin(pin));
    }
}

/// For a string that names a class, or a class and then a member.
pub(super) fn identifier_effects(text: &[u8]) -> Vec<Effect> {
    let effect = |class: &[u8], action| {
        Some(Effect { set: ClassSet::named(Text::exact(class), Type::object())?, action })
    };
    let mut effects = vec![effect(text, Action::Find)];
    if let Some(dot) = text.iter().rposition(|&byte| byte == b'.') {
        for members in [Members::Fields, Members::Methods] {
            let name = Some(Text::exact(&text[dot + 1..]));
            effects.push(effect(
                &text[..dot],
                Action::LookUp(Query { name, ..Query::all(members, Scope::Inherited) }),
            ));
        }
        effects.push(effect(&text[..dot], Action::Find));
    }
    effects.into_iter().flatten().collect()
}
