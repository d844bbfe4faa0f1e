//! Classes that are written from a description, with nothing copied.

use std::collections::HashMap;
use std::fs;

use cortado_classfile::{
    AttributeKinds, ClassBuilder, ClassFile, ClassHeader, CodeShape, MemberIndex, Naming, NewCode, Reader,
    Unfit, Writer,
};
use cortado_ir::{Body, Bootstrap, Loadable, Op, Position};
use cortado_model::{
    CallSite, DynamicConstant, FieldRef, MethodHandle, MethodRef, Origin, Proto, Referent, Symbol, Type,
};

use crate::harness::{Known, verified_listing};
use crate::inputs::{COMPILED, renamed, run};

#[derive(Default)]
struct Renaming {
    sites: HashMap<CallSite, Bootstrap>,
    constants: HashMap<DynamicConstant, Bootstrap>,
    /// Classes that the writer cannot see.
    missing: &'static [&'static str],
}

fn after(name: impl ToString) -> Symbol {
    name.to_string().replace("Before", "After").as_str().into()
}

fn named(name: &str) -> Type {
    Type::named(name.as_bytes()).unwrap()
}

impl Naming for Renaming {
    fn class(&self, ty: Type) -> Type {
        Type::named(after(ty).bytes()).unwrap()
    }

    fn field(&self, field: FieldRef) -> Symbol {
        after(field.name)
    }

    fn method(&self, method: MethodRef) -> Symbol {
        after(method.name)
    }

    fn call_site(&self, site: CallSite) -> (Symbol, &Bootstrap) {
        (after(site.name), &self.sites[&site])
    }

    fn dynamic_constant(&self, constant: DynamicConstant) -> (Symbol, &Bootstrap) {
        ("_".into(), &self.constants[&constant])
    }
}

impl Renaming {
    /// Lines are those of the input plus 1000.
    fn rebuild(&mut self, input: &[u8], edit: impl Fn(&mut Body)) -> Result<Vec<u8>, Unfit> {
        let (file, known) = (ClassFile::parse(input).unwrap(), Known::without(self.missing));
        let (info, outlines) = (file.info(Origin::Program).unwrap(), file.method_outlines().unwrap());
        let mut bodies = vec![None; outlines.len()];
        for (index, _) in outlines.iter().enumerate().filter(|(_, it)| it.code != CodeShape::Absent) {
            let body = bodies[index].insert(Body::default());
            file.read_method(index, 0, &known, false, &mut Reader::default(), body).unwrap();
            edit(body);
            for value in body.instructions() {
                if let Op::InvokeDynamic(site) = body[value].op {
                    self.sites.insert(site, file.bootstrap(site.bootstrap, &known).unwrap());
                }
            }
        }
        let header = ClassHeader {
            major_version: file.major_version,
            minor_version: file.minor_version(),
            had_frames: file.has_frames(),
            access: info.access,
            ty: info.ty,
            superclass: info.superclass,
            interfaces: &info.interfaces,
        };
        let attributes = |member| file.parsed_attributes(member, AttributeKinds::ALL);
        let mut builder = ClassBuilder::new(header, &known, self, 0)?;
        builder.favour_frequent_constants(bodies.iter().flatten())?;
        for (index, field) in info.fields.iter().enumerate() {
            let reference = FieldRef::new(info.ty, field.name, field.ty, None);
            builder.field(reference, field.access, &attributes(Some(MemberIndex::Field(index))))?;
        }
        let lines =
            &mut |body: &Body, position: Position| body.positions[position].line.map(|line| line + 1000);
        for (index, (outline, body)) in outlines.iter().zip(&mut bodies).enumerate() {
            let (writer, parameters) = (&mut Writer::default(), &file.parameter_names(index));
            let code = body.as_mut().map(|body| NewCode { body, writer, lines, parameters });
            builder.method(
                outline.method,
                outline.access,
                code,
                &attributes(Some(MemberIndex::Method(index))),
            )?;
            if body.is_some() {
                writer.check_allocation().unwrap();
            }
        }
        builder.finish(&attributes(None))
    }
}

fn rebuilt(input: &[u8]) -> Vec<u8> {
    Renaming::default().rebuild(input, |_| {}).unwrap()
}

fn output_of(main: &str, classes: impl IntoIterator<Item = Vec<u8>>) -> String {
    let folder = tempfile::tempdir().unwrap();
    for bytes in classes {
        fs::write(folder.path().join(format!("{}.class", ClassFile::parse(&bytes).unwrap().ty)), &bytes)
            .unwrap();
    }
    run("java", &["-cp", ".", main], folder.path())
}

#[test]
fn code_and_every_attribute_follow_a_renaming() {
    let inputs = || COMPILED.iter().filter(|(name, _)| *name == "Renamed" || name.contains("Before"));
    let expected = output_of("Renamed", inputs().map(|(_, bytes)| bytes.clone()));
    assert!(expected.contains("Before"));
    assert_eq!(output_of("Renamed", inputs().map(|(_, bytes)| rebuilt(bytes))), after(expected).to_string());
}

#[test]
fn lines_come_from_the_caller_and_parameters_keep_their_names() {
    let listing = verified_listing(&rebuilt(&COMPILED["Fixture"]));
    let code = listing.method("parameters");
    ensure!(code, !code.lines().is_empty() && code.lines().iter().all(|row| row.1 > 1000));
    ensure!(code, code.variables().iter().map(|row| &row.name).eq(["this", "amount", "names"]));
    let mut pool: Vec<_> = listing.pool().iter().map(|row| row.split_once(" = ").unwrap().1).collect();
    pool.sort_unstable();
    assert!(pool.windows(2).all(|pair| pair[0] != pair[1]), "equal entries are shared");
}

#[test]
fn the_most_frequent_constant_is_narrow_though_it_comes_last() {
    let listing = verified_listing(&rebuilt(&COMPILED["ManyStrings"]));
    let (once, often) = (listing.method("once"), listing.method("often"));
    ensure!(once, once.count("ldc_w") == 300 - 254);
    ensure!(often, often.count("ldc") == 2 && often.count("ldc_w") == 0);
}

/// `Constants`, with each class literal made a dynamic constant. `arguments` is given that constant.
fn with_dynamic_constants(arguments: fn(DynamicConstant) -> Vec<Loadable>) -> Result<Vec<u8>, Unfit> {
    let holder = named("Constants");
    let descriptor = b"(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;";
    let make = MethodRef::new(holder, "make".into(), Proto::parse(descriptor).unwrap(), false);
    let constant =
        |ty: Type| DynamicConstant::new(named("Elsewhere"), u16::from(ty == holder), Type::object());
    let bootstrap =
        |it| Bootstrap { method: MethodHandle::new(6, Referent::Method(make)), arguments: arguments(it) };
    let constants = [holder, Type::string()].map(constant).map(|it| (it, bootstrap(it))).into();
    Renaming { constants, ..Renaming::default() }.rebuild(&COMPILED["Constants"], |body| {
        for value in body.instructions().collect::<Vec<_>>() {
            if let Op::ClassConstant(ty) = body[value].op {
                body[value].op = Op::DynamicConstant(constant(ty));
            }
        }
    })
}

#[test]
fn dynamic_constants_that_look_alike_stay_apart() {
    let class = with_dynamic_constants(|_| vec![Loadable::Class(Type::string())]).unwrap();
    assert_eq!(output_of("Constants", [class]).trim(), "true false");
}

#[test]
fn a_dynamic_constant_among_its_own_arguments_is_unfit() {
    assert_eq!(with_dynamic_constants(|itself| vec![Loadable::Dynamic(itself)]), Err(Unfit::TooLarge));
}

fn with_version(class: &[u8], major: u8) -> Vec<u8> {
    [&class[..7], &[major], &class[8..]].concat()
}

#[test]
fn frames_are_written_only_where_the_input_version_had_them() {
    let (with, without) =
        (&COMPILED["TwoDemands"], &renamed(&COMPILED["TwoDemands"], "StackMapTable", "Hidden"));
    for (input, version, has_frames) in
        [(with, 49, false), (with, 50, true), (without, 50, false), (with, 51, true)]
    {
        let code = verified_listing(&rebuilt(&with_version(input, version))).method("merge");
        ensure!(code, code.frames().is_empty() != has_frames);
    }
}

#[test]
fn a_frame_of_unknown_type_is_left_out_at_version_50_and_unfit_later() {
    let mut renaming = Renaming { missing: &["Derived", "Sibling"], ..Renaming::default() };
    let old = renaming.rebuild(&with_version(&COMPILED["TwoDemands"], 50), |_| {}).unwrap();
    assert!(verified_listing(&old).method("merge").frames().is_empty());
    let hidden = renamed(&COMPILED["TwoDemands"], "StackMapTable", "Hidden");
    assert_eq!(renaming.rebuild(&hidden, |_| {}), Err(Unfit::MissingClass));
}

#[test]
fn the_pool_names_classes_in_descriptors_signatures_and_annotations() {
    let (file, known) = (ClassFile::parse(&COMPILED["BoxBefore"]).unwrap(), Known::without(&[]));
    let references = file.pool_references(&known).unwrap();
    for name in
        ["BoxBefore$1", "java/util/Map", "ActionBefore", "MarkBefore", "UseBefore", "java/lang/Exception"]
    {
        assert_eq!(references.classes.iter().filter(|&&ty| ty == named(name)).count(), 1, "{name}");
    }
    assert!(references.methods.iter().any(|method| method.owner == named("BoxBefore$1")));
    assert!(!references.classes.contains(&named("PairBefore")));
}
