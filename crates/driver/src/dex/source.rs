//! What desugaring and the back ends may ask while one class file is compiled.

use cortado_android::{Bootstraps, Outline, Sharing, Source};
use cortado_classfile::{ClassFile, MethodOutline};
use cortado_ir::Bootstrap;
use cortado_model::{
    Access, Answer, ClassInfo, Classes, DynamicConstant, HIERARCHY_LIMIT, Origin, Proto, Result, Symbol,
    Type, TypeTable, bail, too_deep,
};
use cortado_opt::Program;

use crate::world::{View, World};

/// Far more than any real class has, and an end to a cycle.
const MAX_SUPERTYPES: usize = 256;

/// The methods of the classes that have been asked about.
pub(super) type Outlines = TypeTable<Box<[MethodOutline]>>;

pub(super) struct ClassSource<'s, 'j> {
    pub file: &'s ClassFile<'s>,
    pub view: &'s View<'s, 'j>,
    pub world: &'s World<'j>,
    pub outlines: &'s Outlines,
}

impl ClassSource<'_, '_> {
    fn methods(&self, class: Type) -> &[MethodOutline] {
        let read = || self.world.with_file(class, |file| file.method_outlines().ok());
        self.outlines[class].get_or_init(|| read().unwrap_or_default().into())
    }

    /// Desugaring follows superclasses only so far. A cycle goes further too.
    pub fn check_depth(&self) -> Result<()> {
        let mut chain = std::iter::successors(Some(self.file.ty), |&ty| self.class(ty)?.superclass);
        chain.nth(HIERARCHY_LIMIT).map_or(Ok(()), |_| Err(too_deep()))
    }

    pub fn declared_method(&self, class: Type, name: Symbol, proto: Proto) -> Option<Access> {
        let mut methods = self.methods(class).iter();
        methods.find(|it| it.method.name == name && it.method.proto == proto).map(|it| it.access)
    }

    /// Whether no code of the program can run between the start of a class's initialization and that of its
    /// own initializer.
    pub fn is_initialized_at_once(&self, class: Type) -> bool {
        let mut pending = vec![class];
        for _ in 0..MAX_SUPERTYPES {
            let Some(ty) = pending.pop() else { return true };
            // Only the program can name the class, so the platform and what is missing cannot call it.
            let Some(info) = self.class(ty).filter(|info| info.origin != Origin::Library) else { continue };
            if ty != class && self.runs_code_first(info) {
                return false;
            }
            pending.extend(info.supertypes());
        }
        false
    }

    /// An interface is initialized before a class only if it has default methods (JVMS 5.5).
    fn runs_code_first(&self, supertype: &ClassInfo) -> bool {
        /// That of an initializer which only sets javac's flag for assertions, with `ldc_w`.
        const FLAG_ONLY: u32 = 18;
        let methods = self.methods(supertype.ty);
        let has_flag = supertype.fields.iter().any(|field| field.name.bytes() == b"$assertionsDisabled");
        let is_default = |it: &MethodOutline| !it.access.intersects(Access::STATIC | Access::ABSTRACT);
        methods
            .iter()
            .any(|it| it.method.is_class_initializer() && !(has_flag && it.code_length <= FLAG_ONLY))
            && (!supertype.is_interface() || methods.iter().any(is_default))
    }
}

impl Classes for ClassSource<'_, '_> {
    #[inline]
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.view.class(ty)
    }

    /// The hierarchy is that of the input, in which no record extends the base class that desugaring gives it.
    fn is_subtype(&self, sub: Type, sup: Type) -> Answer {
        match self.view.is_subtype(sub, sup) {
            Answer::No if Sharing::of(sup.base()) == Sharing::Global => Answer::Unknown,
            answer => answer,
        }
    }
}

impl Program for ClassSource<'_, '_> {}

impl Bootstraps for ClassSource<'_, '_> {
    fn bootstrap(&self, holder: Type, index: u16) -> Result<Bootstrap> {
        if holder != self.file.ty {
            bail!("it links a call site of {}", holder.source_name());
        }
        self.file.bootstrap(index, self.view)
    }

    fn dynamic_constant(&self, constant: DynamicConstant) -> Result<(Symbol, Bootstrap)> {
        self.file.dynamic_constant(constant.entry, self.view)
    }
}

impl Source for ClassSource<'_, '_> {
    fn outline(&self, ty: Type) -> Option<Outline> {
        let read = |file: &ClassFile| Outline::read(file, self.view).ok();
        if ty == self.file.ty && self.view.is_named_by_its_entry() {
            return read(self.file);
        }
        self.world.with_file(ty, read)
    }

    fn may_mention(&self, text: &[u8]) -> bool {
        self.file.may_mention(text)
    }
}
