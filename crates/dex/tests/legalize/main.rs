//! Legalizes methods that are written as IR, and looks at what instruction selection would be given.

mod calls;
mod defects;
mod fills;
mod monitors;
mod operations;
mod statics;
mod types;

use cortado_classfile::{Definition, FieldDefinition};
use cortado_dex::{Form, Legalizer, Setting};
use cortado_dexfile::Api;
use cortado_ir::Body;
use cortado_model::{Access, ClassInfo, Classes, Symbol};

const CLASSES: &str = "
    class public Top
    class public Base extends Top
    class public T extends Base { z:Z, b:B, i:I, static si:I, static sz:Z }
    class public Plain { static a:I, static b:I, static s:Ljava/lang/String;, static o:Ljava/lang/Object; }
    class public interface I
    class public A implements I
    class public B implements I
    class public Bare";

struct Legal {
    before: Body,
    after: Body,
    text: String,
    /// Those that are not plain, in the order of the code.
    forms: Vec<Form>,
    payloads: Vec<(u16, Vec<u8>)>,
    /// The class after legalization, without the first method's body.
    class: Definition,
    classes: Vec<ClassInfo>,
}

/// Here a line of IR may also end at a brace, a label or two spaces.
fn unfold(methods: &str) -> String {
    let text = methods.replace("{ ", "{\n").replace(" }", "\n}").replace("): ", "):\n").replace("  ", "\n");
    let after_label = |line: &str| match line.trim().split_once(": ") {
        Some((label, rest)) if label.chars().all(char::is_alphabetic) => format!("{label}:\n{rest}\n"),
        _ => format!("{line}\n"),
    };
    text.lines().map(after_label).collect()
}

/// Legalizes the first of `methods`, which are all of one class. A method of another class is abstract if its name
/// says so.
fn legalize(api: u32, methods: &str) -> Legal {
    let module = cortado_ir::parse(&format!("{CLASSES}\n{}", unfold(methods))).expect("valid IR");
    let (before, classes) = (module.bodies[0].clone(), module.classes);
    let info = classes.class(before.method.owner).expect("a declared class");
    let field = |&info| FieldDefinition { info, constant: None, attributes: Vec::new() };
    let mut class = Definition {
        ty: info.ty,
        access: info.access,
        superclass: info.superclass,
        interfaces: info.interfaces.to_vec(),
        fields: info.fields.iter().map(field).collect(),
        methods: module.bodies.into_iter().map(|body| Box::new(body).into()).collect(),
        attributes: Vec::new(),
    };
    let declared_method = &|_, name: Symbol, _| (name.bytes() == b"unwritten").then_some(Access::ABSTRACT);
    let setting = Setting { api: Api(api), is_debug: false, check: true, classes: &classes, declared_method };
    let mut legalizer = Legalizer::default();
    legalizer.start_class(&mut class, &setting);
    let mut after = *class.methods[0].body.take().expect("a body");
    legalizer.run(&mut after, &setting).expect("a legal body");
    let forms = &legalizer.forms;
    let fills = after.instructions().filter(|&value| forms.of(value) == Form::Payload);
    Legal {
        text: after.to_string(),
        payloads: fills
            .map(|value| forms.payload(value))
            .map(|(width, bytes)| (width, bytes.to_vec()))
            .collect(),
        forms: after
            .instructions()
            .map(|value| forms.of(value))
            .filter(|&form| form != Form::Plain)
            .collect(),
        before,
        after,
        class,
        classes,
    }
}

impl Legal {
    #[track_caller]
    fn has(&self, count: usize, part: &str) -> &Self {
        assert_eq!(self.text.matches(part).count(), count, "`{part}` in\n{}", self.text);
        self
    }

    #[track_caller]
    fn has_forms(&self, forms: &[Form]) -> &Self {
        assert_eq!(self.forms, forms, "{}", self.text);
        self
    }

    #[track_caller]
    fn is_unchanged(&self) -> &Self {
        assert_eq!(self.text, self.before.to_string());
        self
    }

    #[track_caller]
    fn behaves_the_same(&self) -> &Self {
        assert_eq!(
            cortado_interp::compare(&self.before, &self.after, &self.classes),
            Ok(()),
            "{}",
            self.text
        );
        self
    }
}
