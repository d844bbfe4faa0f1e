//! The annotations of `dalvik.annotation`, which stand for the attributes of class files.

use std::sync::LazyLock;

use cortado_model::{Symbol, Type};

use crate::{Annotation, AnnotationItem, EncodedValue, Visibility};

macro_rules! system_annotations {
    ($($(#[$doc:meta])* $kind:ident [$($element:literal),*])*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum SystemAnnotation { $($(#[$doc])* $kind),* }

        const NAMES: &[(SystemAnnotation, &str, &[&str])] =
            &[$((SystemAnnotation::$kind, concat!("dalvik/annotation/", stringify!($kind)), &[$($element),*])),*];
    };
}

system_annotations! {
    /// On the class: an annotation of its own type, with every default.
    AnnotationDefault ["value"]
    /// A type: the class that declares a member class, or whose initializer has a local one.
    EnclosingClass ["value"]
    /// A method.
    EnclosingMethod ["value"]
    /// An int, and a string or null.
    InnerClass ["accessFlags", "name"]
    /// An array of types.
    MemberClasses ["value"]
    /// An array of ints, and one of strings or nulls.
    MethodParameters ["accessFlags", "names"]
    /// A type.
    NestHost ["host"]
    /// An array of types.
    NestMembers ["classes"]
    /// An array of types.
    PermittedSubclasses ["value"]
    /// Arrays by component: of strings; of types; of `Signature` annotations or nulls; of arrays of bytes; and of
    /// arrays of annotations.
    Record ["componentNames", "componentTypes", "componentSignatures", "componentAnnotationVisibilities", "componentAnnotations"]
    /// An array of strings, to be joined.
    Signature ["value"]
    /// A string.
    SourceDebugExtension ["value"]
    /// An array of types.
    Throws ["value"]
}

static INTERNED: LazyLock<Vec<(Type, Vec<Symbol>)>> = LazyLock::new(|| {
    let ty = Type::known;
    NAMES
        .iter()
        .map(|&(_, name, elements)| (ty(name), elements.iter().map(|&name| name.into()).collect()))
        .collect()
});

impl SystemAnnotation {
    /// Which one an item is. ART looks only at those of system visibility.
    pub fn of(item: &AnnotationItem) -> Option<Self> {
        if item.visibility != Visibility::System {
            return None;
        }
        INTERNED.iter().position(|&(ty, _)| ty == item.annotation.ty).map(|position| NAMES[position].0)
    }

    pub fn ty(self) -> Type {
        INTERNED[self as usize].0
    }

    /// The annotation with these values for its first elements, in the order that its variant lists them.
    pub fn with(self, values: impl IntoIterator<Item = EncodedValue>) -> AnnotationItem {
        let (ty, names) = &INTERNED[self as usize];
        let annotation = Annotation { ty: *ty, elements: names.iter().copied().zip(values).collect() };
        AnnotationItem { visibility: Visibility::System, annotation }
    }

    /// The value of an element, by its position in that order.
    pub fn element(self, annotation: &Annotation, position: usize) -> Option<&EncodedValue> {
        let wanted = INTERNED[self as usize].1[position];
        annotation.elements.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value)
    }
}
