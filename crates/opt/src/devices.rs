//! The program as Android sees it. The library of a build is the newest platform, or a JDK, and an old device lacks
//! many of its classes and some of their interfaces. Its verifier may even reject a method that needs to know the
//! supertypes of an absent class, so the casts that spare it the question must stay.

use std::sync::LazyLock;

use cortado_ir::{CallEffect, Invoke};
use cortado_model::{Answer, ClassInfo, Classes, FieldRef, MethodRef, Origin, Type};
use hashbrown::HashSet;

use crate::Program;
use crate::linkage::is_capture;

/// How many supertypes of a class are looked at.
const WALK_LIMIT: u32 = 200;

/// The much-used classes that level 21 has, with all the supertypes among them that they have today.
const EVERYWHERE: [(&str, &str); 6] = [
    (
        "java/lang",
        "Object String Class Enum Math System Thread Runnable Number Boolean Byte Character Short Integer Long \
         Float Double Void CharSequence Comparable Cloneable Iterable Appendable AutoCloseable ClassLoader \
         ThreadLocal Throwable Error Exception RuntimeException AssertionError IllegalArgumentException \
         IllegalStateException IndexOutOfBoundsException NullPointerException UnsupportedOperationException",
    ),
    ("java/lang/ref", "Reference SoftReference WeakReference"),
    (
        "java/io",
        "Serializable Externalizable Closeable Flushable File InputStream OutputStream FilterInputStream \
         FilterOutputStream ByteArrayInputStream ByteArrayOutputStream Reader Writer PrintStream PrintWriter \
         IOException",
    ),
    ("java/math", "BigDecimal BigInteger"),
    (
        "java/util",
        "Objects Collection List Set SortedSet NavigableSet Queue Deque Map Map$Entry SortedMap NavigableMap \
         Iterator ListIterator Enumeration Comparator RandomAccess EventListener AbstractCollection AbstractList \
         AbstractSet AbstractQueue AbstractMap ArrayList LinkedList ArrayDeque Vector Stack HashSet LinkedHashSet \
         TreeSet HashMap LinkedHashMap TreeMap Hashtable Properties BitSet Date Locale",
    ),
    ("java/util/concurrent", "Callable Executor Future ConcurrentMap"),
];

static CLASSES: LazyLock<HashSet<Type>> = LazyLock::new(|| {
    let of_package = |(package, names): (&'static str, &'static str)| {
        names.split_whitespace().filter_map(move |name| Type::named(format!("{package}/{name}").as_bytes()))
    };
    EVERYWHERE.into_iter().flat_map(of_package).collect()
});

pub(crate) struct OnDevices<'a>(pub &'a dyn Program);

impl OnDevices<'_> {
    /// Whether every device has all that `ty` inherits from the library.
    fn is_on_every_device(&self, ty: Type) -> bool {
        self.has_common_supertypes(ty.base(), &mut { WALK_LIMIT })
    }

    fn has_common_supertypes(&self, ty: Type, budget: &mut u32) -> bool {
        *budget = budget.saturating_sub(1);
        match self.0.class(ty) {
            Some(class) if class.origin == Origin::Library => CLASSES.contains(&ty),
            Some(class) => *budget > 0 && class.supertypes().all(|it| self.has_common_supertypes(it, budget)),
            None => true,
        }
    }
}

impl Classes for OnDevices<'_> {
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.0.class(ty)
    }

    /// The library's classes gain interfaces over the years.
    fn is_subtype(&self, sub: Type, sup: Type) -> Answer {
        let answer = self.0.is_subtype(sub, sup);
        let may_vary = answer != Answer::Unknown
            && sub != sup
            && self.0.class(sup.base()).is_some_and(|it| it.origin == Origin::Library && it.is_interface())
            && !self.is_on_every_device(sub);
        if may_vary { Answer::Unknown } else { answer }
    }

    fn is_loadable(&self, ty: Type) -> bool {
        self.0.is_loadable(ty) && self.is_on_every_device(ty)
    }

    fn is_resolvable(&self, ty: Type, from: Type) -> bool {
        self.0.is_resolvable(ty, from) && (ty.base() == from || self.is_on_every_device(ty))
    }
}

/// The other questions are asked only for native code.
impl Program for OnDevices<'_> {
    fn call_effect(&self, invoke: Invoke, method: MethodRef) -> CallEffect {
        self.0.call_effect(invoke, method)
    }

    fn is_trusted_final(&self, field: FieldRef) -> bool {
        is_capture(field) || self.0.is_trusted_final(field)
    }

    fn is_null_check(&self, method: MethodRef) -> bool {
        self.0.is_null_check(method)
    }
}

#[cfg(test)]
mod tests {
    use cortado_ir::Op;
    use cortado_model::{Access, Declaration};

    use super::*;
    use crate::{Optimizer, Pipeline, Request};

    /// How many loads stay of a synthetic final field that `method` may store and then reads around a call.
    fn loads(name: &str, method: &str, store: &str) -> usize {
        let field = format!("C.{name}:LC;");
        let read = |value: &str| format!("{value} = get_field {field} c\ninvoke_static C.g(LC;)V {value}");
        let code = [store.replace("FIELD", &field), read("x"), read("y")].join("\n");
        let text = format!(
            "class C {{ final {name}:LC; }}\nmethod C.{method}(LC;)V {{\ne(c, outer):\n{code}\nreturn\n}}"
        );
        let mut module = cortado_ir::parse(&text).unwrap();
        let body = &mut module.bodies[0];
        for value in body.instructions().collect::<Vec<_>>() {
            if let Op::GetField(field) | Op::PutField(field) = &mut body[value].op {
                let declaration =
                    Declaration { holder: field.owner, access: Access::FINAL | Access::SYNTHETIC };
                *field = FieldRef::new(field.owner, field.name, field.ty, Some(declaration));
            }
        }
        let request = Request {
            program: &module.classes,
            pipeline: Pipeline::Dex,
            rewrite_limit: None,
            collide_hashes: false,
        };
        Optimizer::default().run(body, &request, &mut |_, _, _| {});
        body.to_string().matches("get_field").count()
    }

    #[test]
    fn only_captures_outlive_calls() {
        let store = "put_field FIELD c, outer\ninvoke_special java/lang/Object.<init>()V c";
        assert_eq!([loads("this$0", "f", ""), loads("val$x", "<init>", store)], [1, 0]);
        assert_eq!([loads("a", "f", ""), loads("a", "<init>", store)], [2, 2]);
    }
}
