//! What a class's members need of the class that holds them: its place, and entries in its constant pool.

use cortado_ir::{Body, Bootstrap, Catch, Checks, Constant, Loadable, Op};
use cortado_model::{Access, CallSite, Classes, FieldRef, MethodRef, Proto, Shape, Symbol, Type};
use cortado_program::{Class, handle_operation};
use hashbrown::HashSet;

use crate::Program;

/// Where members may go, for the access that they have and give. Each is narrower than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Confinement {
    None,
    Package,
    Nest,
}

/// Classes with the same place can hold each other's members.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    package: Option<&'static [u8]>,
    nest: Option<Type>,
    /// What code is legal, and how it is verified, depend on these.
    pub version: u16,
    has_frames: bool,
    is_public: bool,
}

impl Place {
    fn new(program: &Program, class: &Class, confinement: Confinement) -> Option<Self> {
        let (ty, file) = (class.info.ty, class.file.as_ref());
        let host = || file.and_then(|file| file.nest_host().ok()?).unwrap_or(ty);
        let (version, has_frames) = match file {
            _ if program.is_for_dex() => (u16::MAX, true),
            // Only at this version may a JVM fall back to verifying without them.
            Some(file) => (file.major_version, file.major_version != 50 || file.has_frames()),
            None => return None,
        };
        Some(Self {
            package: (confinement >= Confinement::Package).then(|| ty.package()),
            nest: (confinement == Confinement::Nest).then(host),
            version,
            has_frames,
            is_public: class.info.access.contains(Access::PUBLIC),
        })
    }

    /// Whether `host` can hold the members of a class with this place, and stand for it.
    pub fn admits(self, program: &Program, host: &Class) -> bool {
        Self::new(program, host, Confinement::Nest).is_some_and(|host| {
            (host.version, host.has_frames) == (self.version, self.has_frames)
                && (host.is_public || !self.is_public)
                && self.package.is_none_or(|package| host.package == Some(package))
                && self.nest.is_none_or(|nest| host.nest == Some(nest))
        })
    }
}

/// An entry of a constant pool, with those that only it needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Entry {
    Class(Type),
    Descriptor(Proto),
    Field(FieldRef),
    Method(MethodRef),
    /// The name of a method that is declared.
    Name(Symbol),
    Constant(Constant),
    Site(CallSite),
}

pub(super) struct Profile {
    pub ty: Type,
    pub place: Place,
    /// Each once, with about how many bytes it takes.
    pub entries: Vec<(Entry, u32)>,
    /// Instructions, branches and members.
    pub size: usize,
}

struct Profiler<'p> {
    program: &'p Program<'p>,
    class: &'p Class,
    confinement: Confinement,
    seen: HashSet<Entry>,
    entries: Vec<(Entry, u32)>,
    size: usize,
}

impl Profile {
    /// `None` if the class names something that may fail to link. Merged, its failure would spread to others.
    pub fn of(program: &Program, ty: Type) -> Option<Self> {
        let class = program.class(ty);
        let (seen, entries) = Default::default();
        let mut profiler =
            Profiler { program, class, confinement: Confinement::None, seen, entries, size: 0 };
        profiler.declarations()?;
        let mut bodies = class.methods.iter().filter_map(|method| program.bodies.get(method.reference));
        bodies.try_for_each(|body| profiler.body(body))?;
        let Profiler { confinement, entries, size, .. } = profiler;
        Some(Self { ty, place: Place::new(program, class, confinement)?, entries, size })
    }
}

/// A reference, its name and type, and a short name.
const MEMBER_BYTES: u32 = 12;
/// The tag and length of a string, and an entry that points to it.
const TEXT_BYTES: u32 = 6;
const SHORT_NAME_BYTES: u32 = 3;

impl Profiler<'_> {
    fn confine(&mut self, confinement: Confinement) {
        self.confinement = self.confinement.max(confinement);
    }

    fn name_bytes(&self, ty: Type) -> u32 {
        match ty.base() {
            base if base.shape != Shape::Class => 1,
            base if self.program.universe.is_output(base) => SHORT_NAME_BYTES + 2,
            base => base.name().len() as u32 + 2,
        }
    }

    /// Returns whether it is new.
    #[inline]
    fn add(&mut self, entry: Entry) -> bool {
        if !self.seen.insert(entry) {
            return false;
        }
        let library_name = |owner: Type, name: Symbol| match self.program.universe.is_output(owner) {
            true => 0,
            false => name.bytes().len() as u32,
        };
        let bytes = match entry {
            Entry::Class(ty) => TEXT_BYTES + self.name_bytes(ty),
            Entry::Descriptor(proto) => TEXT_BYTES + proto.types().map(|ty| self.name_bytes(ty)).sum::<u32>(),
            Entry::Field(field) => MEMBER_BYTES + library_name(field.owner, field.name),
            Entry::Method(method) => MEMBER_BYTES + library_name(method.owner, method.name),
            // Methods of one name become one, and save a header each.
            Entry::Name(_) => MEMBER_BYTES,
            Entry::Constant(Constant::String(text)) => TEXT_BYTES + text.bytes().len() as u32,
            Entry::Constant(_) => TEXT_BYTES,
            Entry::Site(_) => MEMBER_BYTES,
        };
        self.entries.push((entry, bytes));
        true
    }

    /// The verifier may load it.
    fn require(&mut self, ty: Type) -> Option<()> {
        self.program.is_sure(ty, self.class.info.ty).then_some(())
    }

    fn class(&mut self, ty: Type) -> Option<()> {
        if !self.add(Entry::Class(ty)) {
            return Some(());
        }
        if self.program.universe.class(ty.base()).is_some_and(|it| !it.access.contains(Access::PUBLIC)) {
            self.confine(Confinement::Package);
        }
        self.require(ty)
    }

    fn descriptor(&mut self, proto: Proto) -> Option<()> {
        if self.add(Entry::Descriptor(proto)) {
            proto.types().try_for_each(|ty| self.require(ty))
        } else {
            Some(())
        }
    }

    fn member(&mut self, holder: Type, access: Access) {
        let is_nested = || {
            let file = self.class.file.as_ref();
            file.is_some_and(|file| {
                !matches!((file.nest_host(), file.class_list(None, "NestMembers")), (Ok(None), Ok(None)))
            })
        };
        if access.contains(Access::PRIVATE) {
            if self.confinement != Confinement::Nest && (holder != self.class.info.ty || is_nested()) {
                self.confine(Confinement::Nest);
            }
        } else if !access.contains(Access::PUBLIC)
            && (access.is_package_private() || holder.package() == self.class.info.ty.package())
        {
            // A protected member of another package is a superclass's, and merging keeps those.
            self.confine(Confinement::Package);
        }
    }

    fn declarations(&mut self) -> Option<()> {
        let (class, ty) = (self.class, self.class.info.ty);
        class.info.supertypes().chain([ty]).try_for_each(|ty| self.class(ty))?;
        for field in &class.info.fields {
            self.member(ty, field.access);
            self.require(field.ty)?;
        }
        for method in class.methods.iter().filter(|method| !method.reference.is_class_initializer()) {
            let (name, proto) = (method.reference.name, method.reference.proto);
            self.member(ty, method.access);
            self.add(Entry::Name(name));
            self.descriptor(proto)?;
            // Whether it overrides this one depends on its package.
            let mut above = self.program.universe.declarations(ty, name, proto).skip(1);
            if !method.is_direct() && above.any(|other| other.is_package_private()) {
                self.confine(Confinement::Package);
            }
        }
        self.size += class.info.fields.len() + class.methods.len();
        Some(())
    }

    fn body(&mut self, body: &Body) -> Option<()> {
        for &block in &body.layout {
            let data = &body[block];
            self.size += data.instructions.len() + data.edges.len();
            for &value in data.params.iter().chain(&data.instructions) {
                self.operation(body, body[value].op, body[value].checks.contains(Checks::LINK))?;
            }
            body.for_each_use(block, |value| {
                let pooled = body.constant(value).filter(|constant| constant.immediate_size().is_none());
                pooled.into_iter().for_each(|constant| _ = self.add(Entry::Constant(constant)));
            });
            for edge in &data.edges {
                if let Catch::Class(ty) = edge.catch {
                    self.class(ty)?;
                }
            }
        }
        Some(())
    }

    #[inline]
    fn operation(&mut self, body: &Body, op: Op, may_fail: bool) -> Option<()> {
        let universe = &self.program.universe;
        match op {
            Op::Param(Some(ty)) | Op::Select(Some(ty)) => return self.require(ty),
            Op::Initialize(ty) => return self.class(ty),
            Op::MethodTypeConstant(proto) => return proto.types().try_for_each(|ty| self.class(ty)),
            Op::MethodHandleConstant(_) | Op::DynamicConstant(_) => return None,
            Op::InvokeDynamic(site) if self.add(Entry::Site(site)) => {
                site.proto.types().try_for_each(|ty| self.class(ty))?;
                return self.bootstrap(body, self.program.bodies.bootstrap(site));
            }
            Op::New(ty)
            | Op::NewArray(ty)
            | Op::ClassConstant(ty)
            | Op::CheckCast(ty)
            | Op::InstanceOf(ty) => {
                self.class(ty)?;
            }
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                if self.add(Entry::Field(field)) {
                    self.member(field.declaration?.holder, field.declaration?.access);
                    self.class(field.owner)?;
                    self.require(field.ty)?;
                }
            }
            Op::Invoke(_, _, call) => {
                if self.add(Entry::Method(call)) {
                    let resolved = universe.resolve(call).ok()?;
                    self.member(resolved.reference.owner, resolved.access);
                    self.class(call.owner)?;
                    self.descriptor(call.proto)?;
                }
            }
            _ => return Some(()),
        }
        (!may_fail || universe.linked(body.method, op).is_some()).then_some(())
    }

    fn bootstrap(&mut self, body: &Body, bootstrap: &Bootstrap) -> Option<()> {
        let method = Loadable::MethodHandle(bootstrap.method);
        bootstrap.arguments.iter().chain([&method]).try_for_each(|&argument| match argument {
            Loadable::Constant(constant) => {
                self.add(Entry::Constant(constant));
                Some(())
            }
            Loadable::Class(ty) => self.class(ty),
            Loadable::MethodType(proto) => self.operation(body, Op::MethodTypeConstant(proto), false),
            Loadable::MethodHandle(handle) => {
                // Resolving a handle resolves the classes of its type (JVMS 5.4.3.5).
                if let Op::Invoke(_, _, call) = handle_operation(handle) {
                    call.proto.types().try_for_each(|ty| self.class(ty))?;
                }
                self.operation(body, handle_operation(handle), true)
            }
            Loadable::Dynamic(_) => None,
        })
    }
}
