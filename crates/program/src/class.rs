//! One class as the program sees it: its file, merged with the platform's patch for it if there is one.

use cortado_classfile::{ClassFile, CodeShape, MemberIndex};
use cortado_desugar::SyntheticClass;
use cortado_ir::{Body, Constant};
use cortado_model::{Access, ClassInfo, MethodRef, Origin, Proto, Result, Symbol, Type};
use hashbrown::HashMap;

/// The call sites of a patch number their bootstrap methods from here.
pub(crate) const PATCH_BOOTSTRAPS: u16 = 0x8000;

pub(crate) enum Source {
    /// Its index in the class's own file.
    File(usize),
    Patch(usize),
    Built(Box<Body>),
}

pub struct Method {
    /// Its owner is the class that declares it. This is the method's identity.
    pub reference: MethodRef,
    pub access: Access,
    pub code: CodeShape,
    /// Its index in the class's own file, which a patch leaves as reflection shows it.
    pub declared: Option<usize>,
    pub(crate) source: Source,
}

impl Method {
    pub fn is_static(&self) -> bool {
        self.access.contains(Access::STATIC)
    }

    pub fn is_abstract(&self) -> bool {
        self.access.contains(Access::ABSTRACT)
    }

    /// Whether a call of it never selects another method.
    pub fn is_direct(&self) -> bool {
        self.access.intersects(Access::STATIC | Access::PRIVATE) || self.reference.is_constructor()
    }

    pub fn is_package_private(&self) -> bool {
        !self.access.intersects(Access::PUBLIC | Access::PROTECTED | Access::PRIVATE)
    }
}

pub struct Class {
    pub info: ClassInfo,
    pub methods: Vec<Method>,
    /// By field: what a static one holds before the initializer runs.
    pub constants: Vec<Option<Constant>>,
    /// How many of the fields the class's own file declares. A patch's come after.
    pub declared_fields: usize,
    /// `None` for a class that the compiler made.
    pub file: Option<ClassFile<'static>>,
    pub module: Option<Symbol>,
    /// The class that a synthetic one was made for.
    pub host: Option<Type>,
    pub(crate) patch: Option<ClassFile<'static>>,
    by_signature: HashMap<(Symbol, Proto), usize>,
}

impl Class {
    fn new(info: ClassInfo, methods: Vec<Method>, constants: Vec<Option<Constant>>) -> Self {
        let signature =
            |(index, method): (usize, &Method)| ((method.reference.name, method.reference.proto), index);
        let by_signature = methods.iter().enumerate().map(signature).collect();
        let declared_fields = info.fields.len();
        Self {
            info,
            methods,
            constants,
            declared_fields,
            file: None,
            module: None,
            host: None,
            patch: None,
            by_signature,
        }
    }

    pub(crate) fn read(bytes: &'static [u8], origin: Origin, module: Option<Symbol>) -> Result<Self> {
        let file = ClassFile::parse(bytes)?;
        file.validate()?;
        let mut info = file.info(origin)?;
        // Nothing but an initializer writes the platform's finals, whatever its version.
        info.has_strict_finals |= origin == Origin::Library;
        let methods = file.method_outlines()?.into_iter().enumerate().map(|(index, outline)| Method {
            reference: outline.method,
            access: outline.access,
            code: outline.code,
            declared: Some(index),
            source: Source::File(index),
        });
        let constant = |index: usize| {
            Ok(file.constant_value(index)?.filter(|value| value.kind() == info.fields[index].ty.kind))
        };
        let constants = (0..info.fields.len()).map(constant).collect::<Result<_>>()?;
        let class = Self::new(info, methods.collect(), constants);
        Ok(Self { file: Some(file), module, ..class })
    }

    pub(crate) fn synthetic(class: SyntheticClass, module: Option<Symbol>) -> Self {
        let methods = class.methods.into_iter().map(|body| Method {
            reference: body.method,
            access: body.access,
            code: CodeShape::Other,
            declared: None,
            source: Source::Built(Box::new(body)),
        });
        let constants = vec![None; class.info.fields.len()];
        Self { host: Some(class.host), module, ..Self::new(class.info, methods.collect(), constants) }
    }

    /// `patch` names this class as its own. The overlay's README states the rules.
    pub(crate) fn apply_patch(&mut self, patch: ClassFile<'static>) -> Result<()> {
        let (mut fields, mut replaces_constructors) = (self.info.fields.to_vec(), false);
        for (index, field) in patch.info(Origin::Library)?.fields.iter().enumerate() {
            replaces_constructors |= field.name.bytes() == b"REPLACES_CONSTRUCTORS";
            let constant = patch.constant_value(index)?;
            match fields.iter().position(|other| other.name == field.name) {
                Some(alias) if constant.is_some() => {
                    fields[alias].access |= Access::FINAL;
                    self.constants[alias] = constant;
                }
                // The patch may assign what it does not declare final.
                Some(alias) => fields[alias].access.remove(Access::FINAL.difference(field.access)),
                None => {
                    fields.push(*field);
                    self.constants.push(constant);
                }
            }
        }
        self.info.fields = fields.into();
        for (index, outline) in patch.method_outlines()?.into_iter().enumerate() {
            let (name, proto) = (outline.method.name, outline.method.proto);
            let (code, source) = (outline.code, Source::Patch(index));
            match self.by_signature.get(&(name, proto)) {
                _ if outline.method.is_constructor() && !replaces_constructors => {}
                Some(_) if code == CodeShape::Absent => {}
                Some(&existing) => {
                    let method = &mut self.methods[existing];
                    let access =
                        method.access.difference(Access::NATIVE | Access::ABSTRACT | Access::SYNCHRONIZED);
                    (method.access, method.code, method.source) =
                        (access | outline.access & Access::SYNCHRONIZED, code, source);
                }
                None => {
                    let reference = MethodRef::new(self.info.ty, name, proto, self.info.is_interface());
                    self.by_signature.insert((name, proto), self.methods.len());
                    self.methods.push(Method {
                        reference,
                        access: outline.access,
                        code,
                        declared: None,
                        source,
                    });
                }
            }
        }
        self.patch = Some(patch);
        Ok(())
    }

    #[inline]
    pub fn method(&self, name: Symbol, proto: Proto) -> Option<&Method> {
        self.by_signature.get(&(name, proto)).map(|&index| &self.methods[index])
    }

    pub fn initializer(&self) -> Option<&Method> {
        self.methods.iter().rfind(|method| {
            method.reference.is_class_initializer() && method.reference.proto.parameters.is_empty()
        })
    }

    /// The value of a static field that never holds another.
    pub fn constant(&self, name: Symbol, ty: Type) -> Option<Constant> {
        let index = self.info.fields.iter().position(|field| field.name == name && field.ty == ty)?;
        self.constants[index].filter(|_| self.info.fields[index].access.contains(Access::FINAL))
    }

    /// Whether initializing a class that implements it initializes it too (JVMS 5.5).
    pub(crate) fn has_default_methods(&self) -> bool {
        self.methods.iter().any(|method| !method.is_static() && !method.is_abstract())
    }

    /// The members that reflection shows: its fields, then its methods and constructors.
    pub fn members(&self) -> impl Iterator<Item = MemberIndex> {
        let is_shown = |method: &Method| {
            !method.reference.is_class_initializer() && (method.declared.is_some() || self.file.is_none())
        };
        let methods = self.methods.iter().enumerate().filter(move |(_, method)| is_shown(method));
        (0..self.declared_fields)
            .map(MemberIndex::Field)
            .chain(methods.map(|(index, _)| MemberIndex::Method(index)))
    }

    pub fn is_program(&self) -> bool {
        self.info.origin != Origin::Library
    }
}
