//! The parts of a module descriptor that name packages and classes (JVMS 4.7.25 to 4.7.27), read and replaced.

use cortado_model::{Classes, Diagnostic, Result, Symbol, Type, bail};

use crate::attributes::IndexFinder;
use crate::bytes::{Cursor, u16_at};
use crate::class::{Attribute, ClassFile};
use crate::entries::tag;
use crate::output::Output;
use crate::pool::{Item, Pool, PoolFull};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    pub exports: Vec<Export>,
    pub opens: Vec<Export>,
    pub uses: Vec<Type>,
    /// Each service with its providers.
    pub provides: Vec<(Type, Vec<Type>)>,
    /// Written only where the descriptor had such a list.
    pub packages: Vec<Symbol>,
    pub main_class: Option<Type>,
}

/// A package that is exported or opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    pub package: Symbol,
    flags: u16,
    /// The constants that name the modules to which it is. Empty for all.
    targets: Vec<u16>,
}

impl Export {
    /// Makes it reach the modules that `other` reaches too.
    pub fn widen(&mut self, other: &Self) {
        if other.targets.is_empty() {
            self.targets.clear();
        } else if !self.targets.is_empty() {
            self.targets.extend(&other.targets);
            self.targets.sort_unstable();
            self.targets.dedup();
        }
    }
}

fn list<'a, T>(cursor: &mut Cursor<'a>, row: impl Fn(&mut Cursor<'a>) -> Result<T>) -> Result<Vec<T>> {
    (0..cursor.u16()?).map(|_| row(cursor)).collect()
}

/// Moves past a `Module` attribute's name, flags, version and requirements.
fn skip_requirements(body: &mut Cursor) -> Result<()> {
    body.take(6)?;
    body.table::<6>().map(drop)
}

impl<'a> ClassFile<'a> {
    pub fn module(&self) -> Result<Module> {
        self.entries.validate()?;
        let class = |cursor: &mut Cursor| self.entries.class(cursor.u16()?);
        let package = |cursor: &mut Cursor| {
            let name = u16_at(self.entries.payload(cursor.u16()?, tag::PACKAGE)?, 0);
            self.entries.utf8(name).map(Symbol::new)
        };
        let target = |cursor: &mut Cursor| {
            let index = cursor.u16()?;
            self.entries.payload(index, tag::MODULE).map(|_| index)
        };
        let export = |cursor: &mut Cursor| {
            Ok(Export { package: package(cursor)?, flags: cursor.u16()?, targets: list(cursor, target)? })
        };
        let (mut module, mut is_module) = (Module::default(), false);
        for attribute in self.attributes_at(self.attributes) {
            let Attribute { name, mut body, .. } = attribute?;
            match name {
                b"Module" => {
                    is_module = true;
                    skip_requirements(&mut body)?;
                    module.exports = list(&mut body, export)?;
                    module.opens = list(&mut body, export)?;
                    module.uses = list(&mut body, class)?;
                    module.provides = list(&mut body, |row| Ok((class(row)?, list(row, class)?)))?;
                }
                b"ModulePackages" => module.packages = list(&mut body, package)?,
                b"ModuleMainClass" => module.main_class = Some(class(&mut body)?),
                _ => {}
            }
        }
        if !is_module || !self.fields.is_empty() || !self.methods.is_empty() {
            bail!("it is not a module descriptor");
        }
        Ok(module)
    }

    /// This descriptor with the parts in `module`, which derives from what [`module`](Self::module) returned.
    pub fn with_module(&self, module: &Module, classes: &dyn Classes) -> Result<Vec<u8>> {
        let (mut pool, mut out) = (Pool::new(&self.entries, self.ty, classes), Output::default());
        let mut finder = IndexFinder::new(&self.entries, self.major_version);
        let mut header = Cursor::at(self.bytes, self.header + 2);
        (0..2).try_for_each(|_| finder.index(&mut header))?;
        (0..header.u16()?).try_for_each(|_| finder.index(&mut header))?;
        out.copy(self.bytes, self.header..self.attributes, &finder.offsets);
        let mut attributes = self.attributes_at(self.attributes).collect::<Result<Vec<_>>>()?;
        attributes.retain(|attribute| attribute.name != b"ModuleMainClass" || module.main_class.is_some());
        out.u16(attributes.len() as u16);
        for attribute in attributes {
            finder.attribute(&attribute)?;
            if !matches!(attribute.name, b"Module" | b"ModulePackages" | b"ModuleMainClass") {
                out.copy(self.bytes, attribute.range(), &finder.offsets);
                continue;
            }
            let (start, mut body) = (out.begin_attribute(attribute.name_index), attribute.body);
            if attribute.name == b"Module" {
                skip_requirements(&mut body)?;
                out.copy(self.bytes, attribute.body.offset..body.offset, &finder.offsets);
            }
            let written = Emitter { pool: &mut pool, out: &mut out }.attribute(attribute.name, module);
            written.map_err(|PoolFull| Diagnostic::new("the module descriptor has too many constants"))?;
            out.end_attribute(start);
        }
        Ok(out.link(&self.bytes[..8], &pool, finder.is_incomplete, self.bytes.len()))
    }
}

struct Emitter<'e, 'c, 'a> {
    pool: &'e mut Pool<'c, 'a>,
    out: &'e mut Output,
}

type Emitted = Result<(), PoolFull>;

impl Emitter<'_, '_, '_> {
    fn attribute(&mut self, name: &[u8], module: &Module) -> Emitted {
        match name {
            b"ModulePackages" => self.list(&module.packages, Self::package),
            b"ModuleMainClass" => module.main_class.iter().try_for_each(|class| self.class(class)),
            _ => {
                self.list(&module.exports, Self::export)?;
                self.list(&module.opens, Self::export)?;
                self.list(&module.uses, Self::class)?;
                self.list(&module.provides, |this, (service, providers)| {
                    this.class(service)?;
                    this.list(providers, Self::class)
                })
            }
        }
    }

    fn list<T>(&mut self, rows: &[T], row: impl Fn(&mut Self, &T) -> Emitted) -> Emitted {
        self.out.u16(rows.len().try_into().map_err(|_| PoolFull)?);
        rows.iter().try_for_each(|item| row(self, item))
    }

    fn class(&mut self, class: &Type) -> Emitted {
        self.pool.index_of(Item::Class(*class)).map(|index| self.out.index(index))
    }

    fn package(&mut self, package: &Symbol) -> Emitted {
        let name = self.pool.utf8(package.bytes())?;
        self.pool.linked(tag::PACKAGE, [name]).map(|index| self.out.index(index))
    }

    fn export(&mut self, export: &Export) -> Emitted {
        self.package(&export.package)?;
        self.out.u16(export.flags);
        self.list(&export.targets, |this, &target| {
            this.out.index(target);
            Ok(())
        })
    }
}
