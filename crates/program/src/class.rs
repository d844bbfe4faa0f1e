//! One class as the program sees it: its file, merged with the platform's patch for it if there is one.

use cortado_classfile::{ClassFile, CodeShape, MemberIndex};
use cortado_desugar::SyntheticClass;
use cortado_ir::{Body, Constant};
use cortado_model::{
    Access, ClassInfo, FieldId, FieldInfo, Kind, MethodRef, Origin, Proto, Result, Symbol, Type,
};
use hashbrown::HashMap;

/// The call sites of a patch number their bootstrap methods from here.
pub(crate) const PATCH_BOOTSTRAPS: u16 = 0x8000;

#[derive(Clone)]
pub(crate) enum Source {
    /// Its index in the class's own file.
    File(usize),
    Patch(usize),
    Built(Box<Body>),
    /// A pass made it, and holds its body.
    Pass,
}

#[derive(Clone)]
pub struct Method {
    /// Its owner is the class that declares it. This is the method's identity.
    pub reference: MethodRef,
    pub access: Access,
    pub code: CodeShape,
    /// Its index in the file that it came from, which a patch leaves as reflection shows it.
    pub declared: Option<usize>,
    pub(crate) source: Source,
}

impl Method {
    /// A method that no file declares. Unless it is abstract, it needs a body in the program's [`crate::Bodies`].
    pub fn synthetic(reference: MethodRef, access: Access) -> Self {
        let code = if access.contains(Access::ABSTRACT) { CodeShape::Absent } else { CodeShape::Other };
        Self { reference, access, code, declared: None, source: Source::Pass }
    }

    /// An entry block with the parameters, and no terminator yet.
    pub fn empty_body(&self) -> Body {
        let mut body = Body::new(self.reference, self.access);
        let entry = body.add_block();
        let receiver = (!self.is_static()).then_some(self.reference.owner);
        for ty in receiver.into_iter().chain(self.reference.proto.parameters().iter().copied()) {
            body.add_param(entry, ty.kind, Some(ty).filter(|ty| ty.kind == Kind::Reference));
        }
        body
    }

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
        self.access.is_package_private()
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

fn index_methods(methods: &[Method]) -> HashMap<(Symbol, Proto), usize> {
    methods
        .iter()
        .zip(0..)
        .map(|(method, index)| ((method.reference.name, method.reference.proto), index))
        .collect()
}

impl Class {
    pub fn new(info: ClassInfo, methods: Vec<Method>, constants: Vec<Option<Constant>>) -> Self {
        let by_signature = index_methods(&methods);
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

    /// For a pass that adds, removes or renames methods. Flags can be changed in place.
    pub fn edit_methods(&mut self, edit: impl FnOnce(&mut Vec<Method>)) {
        edit(&mut self.methods);
        self.by_signature = index_methods(&self.methods);
    }

    /// As [`Class::edit_methods`] for one method, in constant time.
    pub fn replace_method(&mut self, old: MethodRef, edit: impl FnOnce(&mut Method)) {
        let index = self.by_signature.remove(&(old.name, old.proto)).expect("the class declares it");
        edit(&mut self.methods[index]);
        self.by_signature
            .insert((self.methods[index].reference.name, self.methods[index].reference.proto), index);
    }

    /// Each field comes with its constant.
    pub fn edit_fields(&mut self, edit: impl FnOnce(&mut Vec<(FieldInfo, Option<Constant>)>)) {
        let mut fields = self.info.fields.iter().copied().zip(self.constants.iter().copied()).collect();
        edit(&mut fields);
        self.info.fields = fields.iter().map(|&(field, _)| field).collect();
        self.constants = fields.iter().map(|&(_, constant)| constant).collect();
        self.declared_fields = fields.len();
    }

    pub fn field_ids(&self) -> impl Iterator<Item = FieldId> {
        self.info.fields.iter().map(|field| FieldId { holder: self.info.ty, name: field.name, ty: field.ty })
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
    pub fn has_default_methods(&self) -> bool {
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

    /// Whether it is the program's or a dependency's, and not the platform's.
    #[inline]
    pub fn is_program(&self) -> bool {
        self.info.origin != Origin::Library
    }

    #[inline]
    pub fn is_output(&self) -> bool {
        self.info.origin == Origin::Program
    }
}
