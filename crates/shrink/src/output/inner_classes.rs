//! `InnerClasses` and `EnclosingMethod`. The JVM checks that a class and the one around it have the same row,
//! so a row stays in both or in neither.

use cortado_classfile::{AttributeKind, InnerClass};
use cortado_model::{Access, MethodRef, Symbol, Type};
use cortado_program::{Item, surrounding_class};

use super::{Output, origin_file};

impl Output<'_> {
    /// Edits the rows that `class` had in the input.
    pub(super) fn update_inner_classes(&self, class: Type, rows: &mut Vec<InnerClass>) {
        // Only compilers read the rows of other classes.
        let keeps_all =
            self.retention.by_rules(self.pin(Item::Class(class))).contains(AttributeKind::InnerClasses);
        rows.retain_mut(|row| {
            if !self.program.is_editable(row.inner) {
                let is_kin = self.program.universe.is_output(row.inner) || row.outer == Some(class);
                return (keeps_all || is_kin)
                    && !self.is_gone(row.inner)
                    && !row.outer.is_some_and(|it| self.is_gone(it));
            }
            let Some(around) = self.retained_surrounding(row.inner) else { return false };
            row.simple_name = row.simple_name.map(|name| self.simple_name(row.inner, around, name));
            row.access = self.inner_access(row);
            keeps_all || row.inner == class || around == class
        });
    }

    /// The class around a nested one, if the output records that.
    pub(super) fn retained_surrounding(&self, inner: Type) -> Option<Type> {
        let retains =
            |ty: Type| !self.is_gone(ty) && self.kinds(Item::Class(ty)).contains(AttributeKind::InnerClasses);
        let file = origin_file(self.program, Item::Class(inner)).filter(|_| retains(inner))?;
        surrounding_class(file).filter(|&around| !self.program.universe.is_output(around) || retains(around))
    }

    /// `None` if the class no longer declares it. Reflection then takes the class for one in an initializer.
    pub(super) fn enclosing_method(&self, method: MethodRef) -> Option<MethodRef> {
        let universe = &self.program.universe;
        if universe.is_output(method.owner) {
            universe.method(method).map(|it| it.reference)
        } else {
            Some(method)
        }
    }

    fn simple_name(&self, inner: Type, around: Type, old: Symbol) -> Symbol {
        let (renamed, around) = (self.names.class(inner), self.names.class(around));
        if renamed == inner {
            return old;
        }
        let suffix = renamed.name().strip_prefix(around.name()).and_then(|rest| rest.strip_prefix(b"$"));
        // A local class has a number before its name.
        let name =
            suffix.and_then(|suffix| Some(&suffix[suffix.iter().position(|it| !it.is_ascii_digit())?..]));
        Symbol::new(name.or(renamed.name().rsplit(|&byte| byte == b'/').next()).unwrap_or_default())
    }

    /// With the changes that passes made to the class's own flags.
    fn inner_access(&self, row: &InnerClass) -> Access {
        let now = self.program.class(row.inner).info.access;
        let changed =
            origin_file(self.program, Item::Class(row.inner)).map_or(Access::empty(), |it| it.access ^ now);
        let followed = changed & (Access::FINAL | Access::INTERFACE | Access::ABSTRACT | Access::ENUM);
        let access = row.access.difference(followed) | now & followed;
        if (changed & now).contains(Access::PUBLIC) { access.made_public() } else { access }
    }
}
