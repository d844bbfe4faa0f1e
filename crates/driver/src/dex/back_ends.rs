//! The two things that a desugared class can become: a DEX class, or a class file again.

use cortado_classfile::{AttributeKind, AttributeKinds, Bootstraps, Definition, Encoding, Writer};
use cortado_dexfile::{AnnotationItem, Api, Class, Method, Visibility};
use cortado_ir::{Body, Position};
use cortado_model::{CallSite, MethodRef, Result, Type};
use cortado_opt::Pipeline;

use super::DexConfig;
use super::compile::BackEnd;
use super::source::ClassSource;

/// Reflection does not show them. ART itself reads those of `dalvik.annotation`, such as `FastNative`.
pub(super) fn drop_build_annotations(class: &mut Class) {
    let is_for_tools = |item: &AnnotationItem| item.visibility == Visibility::Build;
    let clean = |items: &mut Vec<AnnotationItem>| {
        items.retain(|item| {
            !is_for_tools(item) || item.annotation.ty.name().starts_with(b"dalvik/annotation/")
        });
        items.shrink_to_fit();
    };
    clean(&mut class.annotations);
    class.fields.iter_mut().for_each(|field| clean(&mut field.annotations));
    for Method { annotations, parameter_annotations, .. } in &mut class.methods {
        clean(annotations);
        parameter_annotations.iter_mut().for_each(|items| items.retain(|item| !is_for_tools(item)));
        if parameter_annotations.iter().all(Vec::is_empty) {
            *parameter_annotations = Vec::new();
        }
    }
}

impl BackEnd for cortado_dex::Compiler {
    type Class = Class;
    const PIPELINE: Pipeline = Pipeline::Dex;

    fn attributes(config: &DexConfig) -> AttributeKinds {
        use AttributeKind::*;
        const UNUSED: AttributeKinds =
            AttributeKinds::of(&[RuntimeVisibleTypeAnnotations, RuntimeInvisibleTypeAnnotations, Deprecated]);
        const FOR_TOOLS: AttributeKinds = AttributeKinds::of(&[RuntimeInvisibleParameterAnnotations]);
        AttributeKinds::ALL - UNUSED - if config.is_intermediate { AttributeKinds::NONE } else { FOR_TOOLS }
    }

    fn class(&mut self, class: &mut Definition, source: &ClassSource, config: &DexConfig) -> Result<Class> {
        let mut request = cortado_dex::Request {
            api: config.dex.api,
            is_debug: config.dex.is_debug,
            check: config.options.check,
            classes: source.view,
            declared_method: &|class, name, proto| source.declared_method(class, name, proto),
            lines: &mut |body: &Body, position: Position| body.positions[position].line,
            bootstraps: &|site: CallSite| source.file.bootstrap(site.bootstrap, source.view),
        };
        self.current_method = None;
        let mut class = Self::class(self, class, &mut request)?;
        if !config.is_intermediate {
            drop_build_annotations(&mut class);
        }
        Ok(class)
    }

    fn current_method(&self) -> Option<MethodRef> {
        self.current_method
    }
}

impl BackEnd for Writer {
    type Class = (Type, Vec<u8>);
    const PIPELINE: Pipeline = Pipeline::Size;

    fn attributes(_: &DexConfig) -> AttributeKinds {
        AttributeKinds::ALL
    }

    fn class(
        &mut self,
        class: &mut Definition,
        source: &ClassSource,
        config: &DexConfig,
    ) -> Result<Self::Class> {
        // Java 8 brought default methods, and later versions have nothing that desugaring leaves.
        let highest = match config.dex.api {
            _ if config.dex.skips_desugaring => u16::MAX,
            api if api >= Api::SEALED_CLASSES => 61,
            api if api >= Api::INTERFACE_METHODS => 52,
            _ => 51,
        };
        // A shared class is the same whichever class needs it.
        let version = if class.ty == source.file.ty { source.file.major_version } else { highest.min(52) };
        let encoding = Encoding {
            major_version: version.clamp(49, highest),
            classes: source.view,
            bootstraps: &Bootstraps::used_by(class, source.file, source.view)?,
            parameters: &[],
        };
        Ok((class.ty, class.write(&encoding, self)?))
    }

    fn current_method(&self) -> Option<MethodRef> {
        None
    }
}
