//! One class, as a [`Definition`] and then as a class file.

use cortado_classfile::{
    AttributeKind, Bootstraps, Content, Definition, Encoding, FieldDefinition, MethodDefinition,
    ParsedAttribute, Writer,
};
use cortado_desugar::Builder;
use cortado_dexfile::{Class, Code, EncodedValue, Field, Method, Opcode, Reference};
use cortado_ir::{Body, CallEffect, Invoke, Op, Position};
use cortado_model::{
    Access, ClassInfo, Classes, FieldInfo, FieldRef, Kind, MethodRef, Origin, Proto, Result, bail,
};
use hashbrown::{HashMap, HashSet};

use crate::code::{Context, Reader};
use crate::survey::{Forwarder, references};
use crate::{Survey, attributes, flags, synchronized, values};

/// Java 8's is the last version in which any method of a class may write its final fields, as on ART.
const USUAL_VERSION: u16 = 52;

/// The oldest version in which a JVM reads the attribute.
fn version_for(attribute: &ParsedAttribute) -> u16 {
    match attribute.kind {
        AttributeKind::NestHost | AttributeKind::NestMembers => 55,
        AttributeKind::Record => 60,
        AttributeKind::PermittedSubclasses => 61,
        _ => USUAL_VERSION,
    }
}

pub fn info(class: &Class, origin: Origin) -> ClassInfo {
    ClassInfo {
        ty: class.ty,
        access: flags::of_class(class.flags),
        superclass: class.superclass,
        interfaces: class.interfaces.as_slice().into(),
        fields: class.fields.iter().map(|field| field_info(field, class)).collect(),
        has_strict_finals: false,
        origin,
    }
}

fn is_interface(class: &Class) -> bool {
    class.flags.access().contains(Access::INTERFACE)
}

fn field_info(field: &Field, class: &Class) -> FieldInfo {
    let access = flags::of_field(field.flags, is_interface(class));
    FieldInfo { name: field.reference.name, ty: field.reference.ty, access }
}

/// Memory that one thread reuses for every class that it translates.
#[derive(Default)]
pub struct Translator {
    /// Whether class files get every line and every local variable. Otherwise they have the lines at which
    /// an exception can be thrown, and the names of parameters.
    pub is_debug: bool,
    reader: Reader,
    writer: Writer,
    #[expect(clippy::vec_box, reason = "they move in and out of definitions")]
    spare: Vec<Box<Body>>,
}

impl Translator {
    /// `survey` covers the class. An error names the member.
    pub fn class_file(&mut self, class: &Class, survey: &Survey, classes: &dyn Classes) -> Result<Vec<u8>> {
        let has_array_data =
            |code: &Code| code.units.iter().any(|&unit| unit as u8 == Opcode::FillArrayData as u8);
        self.translate(class, survey, classes, false).or_else(|error| {
            match class.methods.iter().filter_map(|method| method.code.as_ref()).any(has_array_data) {
                true => self.translate(class, survey, classes, true),
                false => Err(error),
            }
        })
    }

    /// A library's class, for compilers to read and not for a JVM: a method that has code is native.
    pub fn declarations(&mut self, class: &Class, survey: &Survey) -> Result<Vec<u8>> {
        let mut definition = outline(class, survey, &mut Vec::new());
        for (method, source) in definition.methods.iter_mut().zip(&class.methods) {
            method
                .access
                .set(Access::NATIVE, source.code.is_some() || method.access.contains(Access::NATIVE));
        }
        let (major_version, bootstraps) = (version_of(&definition), &Bootstraps::default());
        definition.write(
            &Encoding { major_version, classes: &Vec::new(), bootstraps, parameters: &[] },
            &mut self.writer,
        )
    }

    fn translate(
        &mut self,
        class: &Class,
        survey: &Survey,
        classes: &dyn Classes,
        packs_arrays: bool,
    ) -> Result<Vec<u8>> {
        let mut initial_values = Vec::new();
        let mut definition = outline(class, survey, &mut initial_values);
        let is_direct = |method: &&Method| method.flags.access().intersects(Access::PRIVATE | Access::STATIC);
        let direct_methods =
            class.methods.iter().filter(is_direct).map(|it| (it.reference, it.flags.access()));
        let mut context = Context {
            class,
            classes,
            survey,
            direct_methods: HashMap::from_iter(direct_methods),
            packs_arrays,
            is_debug: self.is_debug,
            initial_values,
            bootstraps: Bootstraps::default(),
            interfaces: class.interfaces.clone(),
        };
        let mut parameters = Vec::with_capacity(class.methods.len());
        for (method, source) in definition.methods.iter_mut().zip(&class.methods) {
            self.add_code(method, source, &mut context)
                .map_err(|error| error.within_method(source.reference))?;
            parameters.push(source.code.as_ref().map_or(Vec::new(), |code| {
                attributes::parameter_names(method.reference, method.access, code)
            }));
        }
        if !context.initial_values.is_empty()
            && !class.methods.iter().any(|it| it.reference.is_class_initializer())
        {
            definition.methods.push(self.empty_initializer(&mut context)?.into());
        }
        definition
            .methods
            .extend(survey.forwarders(class.ty).iter().map(|forwarder| forwarding(forwarder).into()));
        definition.interfaces = context.interfaces;
        let (major_version, bootstraps) = (version_of(&definition), &context.bootstraps);
        let bytes = definition.write(
            &Encoding { major_version, classes, bootstraps, parameters: &parameters },
            &mut self.writer,
        );
        self.spare.extend(definition.methods.into_iter().rev().filter_map(|method| method.body));
        bytes
    }

    fn add_code(
        &mut self,
        method: &mut MethodDefinition,
        source: &Method,
        context: &mut Context,
    ) -> Result<()> {
        check_declaration(method.reference, source.flags.access(), source.code.is_some())?;
        let Some(code) = &source.code else { return Ok(()) };
        let body = method.body.insert(self.body(method.reference, method.access, code, context)?);
        let may_lock = !is_interface(context.class) && !method.reference.name.bytes().starts_with(b"<");
        if flags::is_synchronized(source) && may_lock && synchronized::adopt_flag(body) {
            method.access |= Access::SYNCHRONIZED;
        }
        Ok(())
    }

    fn body(
        &mut self,
        method: MethodRef,
        access: Access,
        code: &Code,
        context: &mut Context,
    ) -> Result<Box<Body>> {
        let mut body = self.spare.pop().unwrap_or_default();
        body.reset(method, access);
        self.reader.read(code, context, &mut body)?;
        Ok(body)
    }

    /// It stores the initial values, and nothing else.
    fn empty_initializer(&mut self, context: &mut Context) -> Result<Box<Body>> {
        let (class, proto) = (context.class, Proto::parse(b"()V").expect("a valid descriptor"));
        let method = MethodRef::new(class.ty, "<clinit>".into(), proto, is_interface(class));
        let code = Code { units: [Opcode::ReturnVoid as u16].into(), ..Code::default() };
        self.body(method, Access::STATIC, &code, context)
    }
}

fn version_of(definition: &Definition) -> u16 {
    definition.attributes.iter().map(version_for).max().unwrap_or(USUAL_VERSION)
}

fn check_declaration(method: MethodRef, access: Access, has_code: bool) -> Result<()> {
    let (is_static, is_void) = (access.contains(Access::STATIC), method.proto.result.kind == Kind::Void);
    let has_valid_name = match method.name.bytes() {
        b"<init>" => !is_static && is_void && has_code,
        b"<clinit>" => is_static && is_void && method.proto.parameters().is_empty(),
        name => !name.starts_with(b"<"),
    };
    if !has_valid_name {
        bail!("no method of this kind may have this name");
    }
    if !is_static && method.proto.parameter_words >= u8::MAX.into() {
        bail!("it has too many parameters for a JVM");
    }
    Ok(())
}

/// The class without code. `initial_values` gets the static values that no attribute can hold.
fn outline<'c>(
    class: &'c Class,
    survey: &Survey,
    initial_values: &mut Vec<(FieldRef, &'c EncodedValue)>,
) -> Definition {
    let method = |method: &Method| MethodDefinition {
        reference: method.reference,
        access: flags::of_method(method, is_interface(class)),
        body: None,
        attributes: attributes::of_method(method, class),
    };
    let (mut attributes, rows) = (attributes::of_class(class), survey.inner_classes(class));
    attributes
        .extend((!rows.is_empty()).then(|| AttributeKind::InnerClasses.with(Content::InnerClasses(rows))));
    let mut definition = Definition {
        ty: class.ty,
        access: flags::of_class(class.flags),
        superclass: class.superclass,
        interfaces: class.interfaces.clone(),
        fields: Vec::with_capacity(class.fields.len()),
        methods: class.methods.iter().map(method).collect(),
        attributes,
    };
    let written = written_fields(class, |_, _| true);
    let written_late = match version_of(&definition) {
        USUAL_VERSION => HashSet::new(),
        _ => written_fields(class, |method, is_static| {
            !if is_static { method.is_class_initializer() } else { method.is_constructor() }
        }),
    };
    for field in &class.fields {
        let mut info = field_info(field, class);
        let (value, is_final) = (field.value.as_ref(), info.access.contains(Access::STATIC | Access::FINAL));
        // Compilers take the `ConstantValue` of a final field for its only value.
        let constant = match (is_final, written.contains(&field.reference)) {
            (true, true) => None,
            (true, false) => values::constant(value.unwrap_or(&EncodedValue::zero(info.ty)), info.ty),
            (false, _) => value.and_then(|value| values::constant(value, info.ty)),
        };
        initial_values.extend(value.filter(|_| constant.is_none()).map(|value| (field.reference, value)));
        if written_late.contains(&field.reference) && !is_interface(class) {
            info.access.remove(Access::FINAL);
        }
        definition.fields.push(FieldDefinition {
            info,
            constant,
            attributes: attributes::of_item(&field.annotations),
        });
    }
    definition
}

/// The fields of the class that its methods write. `counts` is given the method, and whether the field is static.
fn written_fields(class: &Class, counts: impl Fn(MethodRef, bool) -> bool) -> HashSet<FieldRef> {
    let mut written = HashSet::new();
    for (method, code) in
        class.methods.iter().filter_map(|method| Some((method.reference, method.code.as_ref()?)))
    {
        for (opcode, reference) in references(code) {
            let is_static = (Opcode::Sput..=Opcode::SputShort).contains(&opcode);
            if let Reference::Field(field) = reference
                && (is_static || (Opcode::Iput..=Opcode::IputShort).contains(&opcode))
                && field.owner == class.ty
                && counts(method, is_static)
            {
                written.insert(field);
            }
        }
    }
    written
}

fn forwarding(forwarder: &Forwarder) -> Box<Body> {
    let (mut code, arguments) = Builder::begin(forwarder.own, Access::PUBLIC | Access::SYNTHETIC);
    let passed = &arguments[..1 + forwarder.next.proto.parameters().len()];
    code.emit(Op::Invoke(Invoke::Special, CallEffect::Unknown, forwarder.next), Kind::Void, passed);
    code.body.terminate(code.block, Op::Return, &[], Position::UNKNOWN);
    Box::new(code.body)
}
