//! The pins that follow from how a JVM program's classes are declared: from native methods, missing supertypes,
//! and classes that we do not write.

use cortado_classfile::ClassFile;
use cortado_ir::{CallEffect, Invoke, Op};
use cortado_model::{Access, Result, Type};

use crate::{Analysis, Class, Item, Pin, Reason};

impl Analysis<'_> {
    /// A pinned item must stay what it is, so the classes that identify it are not merged away.
    pub(crate) fn keep_identity(&mut self, item: Item, new: Pin) {
        let outer = self.current.replace(Reason::Item(item));
        let mut keep = |ty: Type, pin: Pin| self.pin_output(Item::Class(ty.base()), pin);
        match item {
            Item::Field(field) => keep(field.ty, Pin::IDENTITY),
            Item::Method(method) => method.proto.types().for_each(|ty| keep(ty, Pin::IDENTITY)),
            Item::Class(ty) if new.contains(Pin::SHAPE) => {
                let parents =
                    self.world.universe.get(ty).into_iter().flat_map(|class| class.info.supertypes());
                parents.for_each(|parent| self.pin_output(Item::Class(parent), Pin::SHAPE));
            }
            Item::Class(_) => {}
        }
        self.current = outer;
    }

    /// Looks at the declarations of the classes that were reached, or made intact, since the last call.
    pub(crate) fn follow_declarations(&mut self) -> Result<()> {
        let universe = self.world.universe;
        while !self.new_classes.is_empty() {
            for ty in std::mem::take(&mut self.new_classes) {
                let Some(class) = universe.get(ty) else { continue };
                self.current = Some(Reason::Item(Item::Class(ty)));
                if self.is_repeat {
                    let members = self.waiting_members.remove(&ty).unwrap_or_default();
                    members.into_iter().for_each(|member| self.obey_pin(member, Pin::LIVE));
                    continue;
                }
                if class.is_output() && !universe.source.variants(ty.name())?.is_empty() {
                    self.pin(Item::Class(ty), Pin::VERBATIM, Reason::Root("a multi-release variant".into()));
                }
                let is_intact = self.world.pins.has(Item::Class(ty), Pin::INTACT);
                if is_intact {
                    self.leave_intact(class)?;
                }
                if is_intact || !class.is_output() || !universe.is_complete(ty) {
                    self.pin_inheritance(ty, !class.is_output());
                }
                for method in class.methods.iter().filter(|method| method.access.contains(Access::NATIVE)) {
                    // A library binds to it by the names of its class and types.
                    self.pin_output(Item::Method(method.reference), Pin::KEPT);
                    method.reference.proto.types().chain([ty]).for_each(|ty| self.mention(ty, true));
                }
            }
        }
        Ok(())
    }

    /// What overrides what must not change for a class that we do not write, or that has a missing supertype.
    fn pin_inheritance(&mut self, ty: Type, is_subclassed: bool) {
        let universe = self.world.universe;
        let is_complete = universe.is_complete(ty);
        for holder in universe.supertypes(ty).into_iter().filter(|holder| holder.is_output()) {
            self.pin_output(Item::Class(holder.info.ty), if is_complete { Pin::KEPT } else { Pin::SHAPE });
            if is_subclassed {
                self.pin_output(Item::Class(holder.info.ty), Pin::SUBCLASSED);
            }
            for method in holder.methods.iter().filter(|method| !method.is_direct()) {
                self.pin_output(Item::Method(method.reference), Pin::KEPT);
                method.reference.proto.types().for_each(|ty| self.mention(ty, true));
            }
        }
    }

    /// Pins all that the class declares, and all that it or a variant of it mentions.
    fn leave_intact(&mut self, class: &Class) -> Result<()> {
        let (universe, ty) = (self.world.universe, class.info.ty);
        let methods = class.methods.iter().map(|method| Item::Method(method.reference));
        class
            .field_ids()
            .map(Item::Field)
            .chain(methods)
            .for_each(|member| self.pin_output(member, Pin::KEPT));
        let in_place = |error: cortado_model::Diagnostic| error.within(universe.source.place(ty.name()));
        class.file.iter().try_for_each(|file| self.pin_references(file)).map_err(in_place)?;
        for variant in universe.source.variants(ty.name())? {
            let file = ClassFile::parse(&variant)
                .and_then(|file| file.validate().map(|()| file))
                .map_err(in_place)?;
            self.pin_references(&file).map_err(in_place)?;
            file.info(class.info.origin)?.supertypes().for_each(|parent| self.pin_inheritance(parent, true));
        }
        Ok(())
    }

    fn pin_references(&mut self, file: &ClassFile) -> Result<()> {
        let universe = self.world.universe;
        let references = file.pool_references(universe)?;
        for class in references.classes.into_iter().filter_map(|ty| universe.get(ty.base())) {
            // Its rows of `InnerClasses` must agree with ours.
            let is_kin = file.ty.package() == class.info.ty.package();
            self.pin_output(
                Item::Class(class.info.ty),
                if is_kin { Pin::KEPT | Pin::NESTING } else { Pin::KEPT },
            );
            // A lambda may implement it.
            if class.info.is_interface() {
                self.pin_inheritance(class.info.ty, true);
            }
        }
        let calls =
            references.methods.into_iter().map(|it| Op::Invoke(Invoke::Special, CallEffect::Unknown, it));
        references
            .fields
            .into_iter()
            .map(Op::GetField)
            .chain(calls)
            .try_for_each(|op| self.scan_unlinked(file.ty, op, true))
    }
}
