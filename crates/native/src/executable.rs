//! The order of the work: analyze, then compile in waves what the last wave refers to, then link.

use std::borrow::Cow;
use std::path::Path;
use std::time::{Duration, Instant};

use cortado_codegen::{Description, Executable, Options, Symbols, link};
use cortado_ir::Body;
use cortado_model::{Access, MethodRef, Proto, Result, Symbol, Type, bail};
use cortado_program::{Analysis, ClosedWorld, Guidance, Plan, Roots, Universe};
use rayon::prelude::*;

use crate::compile::{Compiled, compile, describe};
use crate::dispatch::Dispatch;
use crate::image::ImageBuilder;
use crate::lower::Context;
use crate::{NativePlatform, Owner};

/// What an executable embeds besides classes.
pub trait Environment: Sync {
    /// The program's, by name.
    fn resources(&self) -> Result<Vec<(Symbol, Cow<'_, [u8]>)>>;

    /// What the overlay's `Intrinsics.jdkFile` returns.
    fn jdk_file(&self, name: &str) -> Result<Option<Cow<'_, [u8]>>>;

    /// A pack of the JDK's resources and bundles that these strings name.
    fn jdk_resources(&self, literals: &[Symbol]) -> Result<Vec<u8>>;

    /// The internal names of the classes of the JDK's API that a program could have used.
    fn library_classes(&self) -> Result<Vec<Vec<u8>>>;

    /// Those of the JDK that the program may reflect on, each as `module/package`.
    fn open_packages(&self) -> &[Symbol];

    /// These attributes of the manifest of the jar that holds one of the program's classes.
    fn manifest_values(&self, class: Type, names: &[&str]) -> Vec<Option<String>>;

    /// Pairs of name and value that describe the JDK.
    fn system_properties(&self) -> Vec<[String; 2]>;
}

pub struct Analyzed<'u> {
    pub world: ClosedWorld<'u>,
    pub plan: Plan<'u>,
    /// Whether a build fills [`Built::shares`].
    pub itemizes: bool,
    platform: &'u NativePlatform,
    dispatch: Dispatch,
    pub main: (Type, MethodRef),
}

#[derive(Clone, Debug)]
pub struct Built {
    pub classes: usize,
    /// Those that have code of their own.
    pub methods: Vec<MethodRef>,
    pub code_bytes: usize,
    pub data_bytes: usize,
    /// Whose the bytes of code and data are, if [`Analyzed::itemizes`]. An owner may come up many times.
    pub shares: Vec<(Owner, usize)>,
    pub phases: Vec<(&'static str, Duration)>,
}

impl<'u> Analyzed<'u> {
    pub fn new(
        universe: &'u Universe<'u>,
        platform: &'u NativePlatform,
        roots: Roots<'u>,
        main_class: Type,
        guidance: &'u Guidance,
    ) -> Result<Self> {
        let main = find_main(universe, main_class)?;
        let mut analysis = Analysis::new(universe, cortado_program::Host::Native(platform), roots);
        crate::roots::analyze(&mut analysis, main_class, main)?;
        let mut world = analysis.finish();
        Ok(Self {
            plan: Plan::new(&mut world, guidance, platform.word(), platform.target.code_limit()),
            dispatch: Dispatch::new(&world, &platform.layouts),
            world,
            itemizes: false,
            platform,
            main: (main_class, main),
        })
    }

    fn context(&self) -> Context<'_> {
        Context { world: &self.world, platform: self.platform, dispatch: &self.dispatch, plan: &self.plan }
    }

    /// The machine IR, intervals and code of a reached method. `observe` sees its body after each pass.
    pub fn describe(
        &self,
        method: MethodRef,
        options: &Options,
        observe: &mut dyn FnMut(&'static str, &Body),
    ) -> Result<Description> {
        describe(self.context(), options, method, observe)
    }

    /// `runtime` is the runtime's static library. On failure `output` is untouched.
    pub fn build(
        &self,
        environment: &dyn Environment,
        options: &Options,
        has_symbols: bool,
        runtime: &[u8],
        output: &Path,
    ) -> Result<Built> {
        let options = &Options { has_debug_info: has_symbols, ..*options };
        let (cx, start) = (self.context(), Instant::now());
        let mut image = ImageBuilder::new(cx, environment, self.main);
        if self.itemizes {
            image.itemize();
        }
        image.need_runtime_roots();
        let mut compiled: Vec<Compiled> = Vec::new();
        while compiled.len() < image.methods.len() {
            let wave: Vec<Result<Compiled>> = image.methods[compiled.len()..]
                .par_iter()
                .map(|&method| compile(cx, options, method))
                .collect();
            for method in wave {
                compiled.push(method?);
                image.follow(&compiled[compiled.len() - 1])?;
            }
            image.fill()?;
        }
        let mut placed: Vec<(MethodRef, Compiled)> = image.methods.drain(..).zip(compiled).collect();
        // A run uses whole packages or none of them, and the kernel maps code 64 KB at a time.
        placed.sort_by_cached_key(|&(method, _)| (self.plan.rank(&self.world, method), method.owner.name()));
        (image.methods, compiled) = placed.into_iter().unzip();
        let (methods, compiled_at) = (image.methods.clone(), Instant::now());
        let sections = image.finish(&compiled)?;
        let placed = methods.iter().zip(&sections.offsets).zip(&compiled);
        let placed: Vec<_> =
            placed.map(|((&method, &offset), compiled)| (method, offset, &compiled.code)).collect();
        let source_file = &|class| {
            self.world.universe.get(class)?.file.as_ref()?.text_attribute(None, "SourceFile").ok()?
        };
        let symbols = has_symbols.then_some(Symbols { methods: &placed, source_file });
        let (text, data, runtime_calls, laid_out_at) =
            (&sections.text, &sections.data, &sections.runtime_calls, Instant::now());
        link(
            options.target,
            &Executable { text, data, image_offset: sections.image_offset, runtime_calls, symbols },
            runtime,
            output,
        )?;
        let phases = vec![
            ("compile", compiled_at - start),
            ("lay-out", laid_out_at - compiled_at),
            ("link", laid_out_at.elapsed()),
        ];
        Ok(Built {
            classes: sections.class_count,
            methods,
            code_bytes: text.len(),
            data_bytes: data.len(),
            shares: sections.shares,
            phases,
        })
    }
}

fn find_main(universe: &Universe, class: Type) -> Result<MethodRef> {
    let name = class.to_string().replace('/', ".");
    if universe.get(class).is_none() {
        if let Some((heir, parent)) = universe.incompatible_supertype(class) {
            bail!(
                "the main class {name} cannot be loaded: {heir} cannot inherit from {parent}; recompile it"
            );
        }
        return match (universe.error(class), universe.missing_supertype(class)) {
            (Some(error), _) => Err(error),
            (None, Some(missing)) => {
                bail!("the main class {name} needs {missing}, which is missing; pass its jar as an input")
            }
            (None, None) => bail!(
                "the main class {name} is not in the input; pass `--main` with the name of a class that is"
            ),
        };
    }
    let proto = Proto::parse(b"([Ljava/lang/String;)V").expect("a valid descriptor");
    match universe.resolve(MethodRef::new(class, "main".into(), proto, false)) {
        Ok(main) if main.access.contains(Access::PUBLIC | Access::STATIC) => Ok(main.reference),
        _ => bail!(
            "{name} has no method `public static void main(String[])`; pass `--main` with a class that has"
        ),
    }
}
