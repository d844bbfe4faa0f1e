//! The two things that a desugared class can become: a DEX class, or a class file again.

use cortado_classfile::{AttributeKind, AttributeKinds, Bootstraps, Definition, Encoding, Writer};
use cortado_dexfile::{Api, Class};
use cortado_ir::{Body, Position};
use cortado_model::{CallSite, MethodRef, Result, Type};
use cortado_opt::Pipeline;

use super::DexConfig;
use super::compile::BackEnd;
use super::source::ClassSource;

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
            classes: source,
            declared_method: &|class, name, proto| source.declared_method(class, name, proto),
            lines: &mut |body: &Body, position: Position| body.positions[position].line,
            bootstraps: &|site: CallSite| source.file.bootstrap(site.bootstrap, source.view),
        };
        self.current_method = None;
        let mut class = Self::class(self, class, &mut request)?;
        if !config.is_intermediate {
            class.drop_build_annotations();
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
            classes: source,
            bootstraps: &Bootstraps::used_by(class, source.file, source.view)?,
            parameters: &[],
        };
        Ok((class.ty, class.write(&encoding, self)?))
    }

    fn current_method(&self) -> Option<MethodRef> {
        None
    }
}
