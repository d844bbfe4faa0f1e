//! What the archives themselves keep: through manifests, module descriptors, their layout and embedded rules.

use cortado_archive::{Bundle, Entry, service_of};
use cortado_classfile::{ClassFile, Module};
use cortado_model::{Result, Type, bail};
use cortado_program::{ClassSource, Pin};
use cortado_rules::{Keep, Packaging, Rules};
use cortado_shrink::resources::{Launch, Root, class_named, manifest_roots, module_roots};

use super::ShrinkConfig;
use super::inputs::{Place, ShrinkInputs};
use crate::class_index::is_module_descriptor;

pub(super) const NOTHING_KEPT: &str = "nothing would be kept: pass `--main CLASS`, a jar whose manifest has a \
    Main-Class, or `--rules FILE` with a -keep rule that matches a class";

#[derive(Default)]
pub(super) struct Roots {
    pub main_classes: Vec<Type>,
    pub others: Vec<Root>,
    /// The descriptors of dependencies, which do not describe the program that they are merged into.
    pub dropped_modules: Vec<Place>,
    pub is_module: bool,
}

impl Roots {
    /// `config` must not have the embedded rules yet, since those alone are no reason to keep a program.
    pub fn find(inputs: &ShrinkInputs, config: &ShrinkConfig) -> Result<Self> {
        let mut roots = Self::default();
        if let Some(name) = &config.main {
            let Some(class) = class_named(name.as_bytes()) else {
                bail!("`{name}` is not the name of a class")
            };
            roots.main_classes.push(class);
        }
        let has_rules = !config.rules.keeps.is_empty() || config.rules.options.dont_shrink;
        // Android has no modules.
        let modules = if config.dex.is_some() { Vec::new() } else { modules_of(inputs)? };
        // Nor does it read a manifest, so trusted rules may name another entry point.
        let has_own_entry = config.dex.is_some()
            && config.trusts_rules
            && config.rules.keeps.iter().any(Keep::names_entry_point);
        if !config.is_drop_in && !has_own_entry {
            roots.add_launchers(inputs, config, modules.iter().map(|(_, module)| module), has_rules)?;
        }
        let moves_on_request =
            matches!(config.rules.options.packaging, Packaging::Flatten(_) | Packaging::Repackage(_));
        for &(place, ref module) in &modules {
            let is_beside =
                |main: Place| main.0 == place.0 && inputs.entry(main).input == inputs.entry(place).input;
            let main = roots.main_classes.first().and_then(|class| inputs.base_of(class.name()));
            if main.is_some_and(|main| !is_beside(main)) {
                roots.dropped_modules.push(place);
                continue;
            }
            roots.is_module = true;
            // A module has no unnamed package.
            let may_move = moves_on_request || config.is_drop_in;
            roots.others.extend(module_roots(module, &classes_of(&inputs.bundles[place.0], |_| !may_move)));
        }
        inputs.bundles.iter().for_each(|bundle| roots.add_outer_classes(bundle));
        let services = inputs
            .outside_services
            .iter()
            .filter_map(|(file, _)| Type::from_binary_name(service_of(file.bytes())?));
        let reason = "a service file on the class path".into();
        roots.others.extend(services.map(|class| Root {
            class,
            pin: Pin::NAME | Pin::SHAPE,
            entries: &[],
            reason,
        }));
        Ok(roots)
    }

    /// Trusted rules answer for every use of the program but the one that `--main` or `java -jar` starts.
    fn add_launchers<'m>(
        &mut self,
        inputs: &ShrinkInputs,
        config: &ShrinkConfig,
        modules: impl Iterator<Item = &'m Module>,
        has_rules: bool,
    ) -> Result<()> {
        let manifest = inputs.bundles.iter().find_map(Bundle::manifest);
        let declared =
            manifest.as_ref().and_then(|manifest| class_named(manifest.get("Main-Class")?.as_bytes()));
        let is_launched = config.main.is_none() || declared.as_ref() == self.main_classes.first();
        let counts = |launch| match launch {
            Launch::Always => !config.trusts_rules || is_launched,
            Launch::OnRequest => !config.trusts_rules,
            Launch::Hosted => !config.trusts_rules && config.main.is_none(),
        };
        let named = manifest.iter().flat_map(manifest_roots).filter(|&(launch, _)| counts(launch));
        self.others.extend(named.map(|(_, root)| root));
        let mains: Vec<Type> =
            declared.into_iter().chain(modules.filter_map(|module| module.main_class)).collect();
        if counts(Launch::Always) {
            let reason = "the main class of a module".into();
            let of_modules = mains.iter().filter(|&&class| Some(class) != declared);
            self.others.extend(of_modules.map(|&class| Root {
                class,
                pin: Pin::KEPT,
                entries: &["main"],
                reason,
            }));
        }
        if config.main.is_some() {
            return Ok(());
        }
        // A main class that lies on the class path is a root like any other, and a stale one is harmless beside rules.
        let is_entry_point = |class: &Type| match inputs.find(class.name()) {
            Ok(None) => !has_rules,
            _ => inputs.base_of(class.name()).is_some(),
        };
        self.main_classes.extend(mains.first().copied().filter(is_entry_point));
        if self.others.is_empty() && !has_rules {
            let [only] = inputs.program_classes()[..] else { bail!("{NOTHING_KEPT}") };
            self.main_classes.push(only);
        }
        Ok(())
    }

    /// In a Spring Boot jar or a war, the classes at the top have a loader of their own, which cannot see the others.
    fn add_outer_classes(&mut self, bundle: &Bundle) {
        if bundle.entries().iter().any(|entry| entry.is_class() && entry.is_under_class_root()) {
            let (pin, reason) = (Pin::KEPT | Pin::VERBATIM, "the archive's launcher".into());
            let outer = classes_of(bundle, |entry| !entry.is_under_class_root());
            self.others.extend(outer.into_iter().map(|class| Root { class, pin, entries: &[], reason }));
        }
    }
}

fn classes_of(bundle: &Bundle, counts: impl Fn(&Entry) -> bool) -> Vec<Type> {
    let names = bundle.entries().iter().filter(|entry| counts(entry)).filter_map(|entry| entry.class_name());
    names.filter(|name| !is_module_descriptor(name)).filter_map(Type::named).collect()
}

fn modules_of(inputs: &ShrinkInputs) -> Result<Vec<(Place, Module)>> {
    let mut modules = Vec::new();
    for (group, bundle) in inputs.bundles.iter().enumerate() {
        for index in (0..bundle.entries().len())
            .filter(|&index| bundle.entries()[index].class_name() == Some(b"module-info"))
        {
            let module = ClassFile::parse(&bundle.read(index)?).and_then(|file| file.module());
            modules.push(((group, index), module.map_err(|error| error.within(bundle.place(index)))?));
        }
    }
    Ok(modules)
}

pub(super) fn add_embedded_rules(inputs: &ShrinkInputs, rules: &mut Rules) -> Result<()> {
    for (library, files) in inputs.bundles.iter().flat_map(Bundle::rule_files) {
        // `proguard.txt` counts only beside `classes.jar`, and is listed only where it lay there.
        let names = files.iter().map(|(name, _)| *name).chain([&b"classes.jar"[..]]);
        for index in cortado_rules::embedded_entries(names) {
            let (name, text) = &files[index];
            let text = text.as_ref().map_err(Clone::clone)?;
            rules.add_embedded(&library.display().to_string(), &String::from_utf8_lossy(name), text)?;
        }
    }
    Ok(())
}
