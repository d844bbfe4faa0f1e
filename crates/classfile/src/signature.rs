//! Generic signatures of classes, fields and methods (JVMS 4.7.9.1), of which descriptors are a special case.
//! The JVM does not check them, so they may be malformed.

use cortado_model::Type;

/// Type arguments nest a few deep in real code.
const NESTING_LIMIT: u32 = 200;

/// Where the type variables that a signature uses are declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// In the signature itself, if it uses any.
    Own,
    /// Some belong to a class or a method around it.
    Enclosing,
}

/// Calls `visit` with each class, the outer ones of `Outer<T>.Inner` included. `None` if it is malformed.
pub fn visit_signature(text: &[u8], mut visit: impl FnMut(Type)) -> Option<Scope> {
    let mut same = |ty| {
        visit(ty);
        Some(ty)
    };
    rewrite_signature(text, &mut Vec::with_capacity(text.len()), &mut same)
}

/// Appends the signature with each class renamed, and `Object` for a type whose class `rename` refuses.
/// `None` if it is malformed.
pub fn rewrite_signature(
    text: &[u8],
    out: &mut Vec<u8>,
    rename: &mut dyn FnMut(Type) -> Option<Type>,
) -> Option<Scope> {
    let mut rewriter = Rewriter { rest: text, out, rename, declared: Vec::new(), used: Vec::new() };
    rewriter.signature()?;
    let is_closed = rewriter.used.iter().all(|name| rewriter.declared.contains(name));
    Some(if is_closed { Scope::Own } else { Scope::Enclosing })
}

struct Rewriter<'t, 'r> {
    rest: &'t [u8],
    out: &'r mut Vec<u8>,
    rename: &'r mut dyn FnMut(Type) -> Option<Type>,
    declared: Vec<&'t [u8]>,
    used: Vec<&'t [u8]>,
}

impl<'t> Rewriter<'t, '_> {
    fn signature(&mut self) -> Option<()> {
        if self.copy(b'<') {
            while !self.copy(b'>') {
                self.type_parameter()?;
            }
        }
        if self.copy(b'(') {
            while !self.copy(b')') {
                self.ty(0)?;
            }
        }
        self.ty(0)?;
        // Superinterfaces, or what a method throws.
        while !self.rest.is_empty() {
            self.copy(b'^');
            self.ty(0)?;
        }
        Some(())
    }

    fn type_parameter(&mut self) -> Option<()> {
        let name = self.until(b":")?;
        self.declared.push(name);
        self.out.extend_from_slice(name);
        while self.copy(b':') {
            if matches!(self.rest.first()?, b'L' | b'T' | b'[') {
                self.ty(0)?;
            }
        }
        Some(())
    }

    fn ty(&mut self, depth: u32) -> Option<()> {
        while self.copy(b'[') {}
        let letter = *self.rest.first().filter(|_| depth < NESTING_LIMIT)?;
        self.copy(letter);
        match letter {
            b'L' => self.class(depth)?,
            b'T' => {
                let name = self.until(b";")?;
                self.used.push(name);
                self.out.extend_from_slice(name);
            }
            _ => return b"BCDFIJSZV".contains(&letter).then_some(()),
        }
        self.copy(b';').then_some(())
    }

    fn class(&mut self, depth: u32) -> Option<()> {
        let start = self.out.len();
        let mut ty = Type::named(self.until(b"<.;").filter(|name| name[0] != b'[')?)?;
        let mut outer: Option<Type> = None;
        loop {
            let renamed = (self.rename)(ty);
            // Reflection joins the parts with `$`. Where that no longer names the class, it stands alone.
            let suffix = renamed
                .zip(outer)
                .and_then(|(it, outer)| it.name().strip_prefix(outer.name())?.strip_prefix(b"$"));
            if suffix.is_none() {
                self.out.truncate(start);
            }
            self.out.extend_from_slice(suffix.unwrap_or(renamed.unwrap_or(Type::object()).name()));
            let name_end = self.out.len();
            if self.copy(b'<') {
                while !self.copy(b'>') {
                    self.type_argument(depth + 1)?;
                }
            }
            if renamed.is_none() {
                self.out.truncate(name_end);
            }
            if !self.copy(b'.') {
                return Some(());
            }
            (outer, ty) = (renamed, Type::named(&[ty.name(), b"$", self.until(b"<.;")?].concat())?);
        }
    }

    fn type_argument(&mut self, depth: u32) -> Option<()> {
        if self.copy(b'*') {
            return Some(());
        }
        _ = self.copy(b'+') || self.copy(b'-');
        self.ty(depth)
    }

    /// Copies the next byte if it is `expected`.
    fn copy(&mut self, expected: u8) -> bool {
        let Some(rest) = self.rest.strip_prefix(&[expected]) else { return false };
        self.rest = rest;
        self.out.push(expected);
        true
    }

    /// Takes an identifier, which is not empty.
    fn until(&mut self, ends: &[u8]) -> Option<&'t [u8]> {
        let len = self.rest.iter().position(|byte| ends.contains(byte)).filter(|&len| len > 0)?;
        self.rest.split_off(..len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(text: &str) -> Option<(String, Scope)> {
        let names = [("p/A", "a"), ("p/A$Kept", "a$b"), ("p/A$Moved", "c"), ("p/Gone", "")];
        let mut rename = |ty: Type| {
            let row = names.iter().find(|row| row.0.as_bytes() == ty.name());
            row.map_or(Some(ty), |row| Type::named(row.1.as_bytes()))
        };
        let mut out = Vec::new();
        let scope = rewrite_signature(text.as_bytes(), &mut out, &mut rename)?;
        Some((String::from_utf8(out).unwrap(), scope))
    }

    #[test]
    fn classes_are_renamed_wherever_they_stand() {
        for (text, expected, scope) in [
            ("<L::Lp/A;T:TL;>Lp/A<TL;>;Lq/I<*+[Lp/A;>;", "<L::La;T:TL;>La<TL;>;Lq/I<*+[La;>;", Scope::Own),
            ("<X:Lp/A;>(I[TX;TY;)V^Lp/A;^TX;", "<X:La;>(I[TX;TY;)V^La;^TX;", Scope::Enclosing),
            ("Lp/A<TT;>.Kept<Lp/A;>;", "La<TT;>.b<La;>;", Scope::Enclosing),
            ("Lq/I<Lp/A<Lq/I;>.Moved<Lp/A;>;>;", "Lq/I<Lc<La;>;>;", Scope::Own),
            ("Lq/I<Lp/Gone<Lp/A;>;>;", "Lq/I<Ljava/lang/Object;>;", Scope::Own),
        ] {
            assert_eq!(rewritten(text), Some((expected.to_owned(), scope)));
        }
    }

    #[test]
    fn malformed_signatures_are_refused() {
        let deep = "La<".repeat(10_000);
        for text in ["", "L;", "Lp/A", "Lp/A<", "(I", "<T>V", "<T:", "Lp/A.;", "Q", "L[I;", &deep] {
            assert_eq!(rewritten(text), None, "{text}");
        }
    }
}
