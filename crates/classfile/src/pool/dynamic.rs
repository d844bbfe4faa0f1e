//! Call sites and dynamic constants in a class that is written afresh. They may come from any class, so
//! `BootstrapMethods` (JVMS 4.7.23) is built along with them.

use cortado_ir::{Bootstrap, Loadable};
use cortado_model::{CallSite, DynamicConstant};
use hashbrown::HashMap;

use super::{Item, Pool, PoolFull};
use crate::entries::tag;
use crate::output::Output;

/// A dynamic constant may be among its own arguments, which fails only when it is resolved.
const NESTING_LIMIT: u32 = 100;
const KNOWN_ALREADY: &str = "no pass makes one, so a class that keeps its pool has them all";

#[derive(Default)]
pub(super) struct BootstrapRows {
    /// The indices of the method and of its arguments.
    rows: Vec<Box<[u16]>>,
    /// Those of call sites. Each instruction is linked on its own, so equal sites may be one.
    shared: HashMap<Box<[u16]>, u16>,
    depth: u32,
}

impl BootstrapRows {
    fn push(&mut self, row: Box<[u16]>) -> Result<u16, PoolFull> {
        self.rows.push(row);
        u16::try_from(self.rows.len()).map(|count| count - 1).map_err(|_| PoolFull)
    }
}

impl Pool<'_, '_> {
    pub(super) fn add_call_site(&mut self, site: CallSite) -> Result<u16, PoolFull> {
        let (name, bootstrap) = self.naming.expect(KNOWN_ALREADY).call_site(site);
        let row = self.bootstrap_row(bootstrap)?;
        let number = match self.bootstraps.shared.get(&row) {
            Some(&number) => number,
            None => self
                .bootstraps
                .push(row.clone())
                .inspect(|&number| _ = self.bootstraps.shared.insert(row, number))?,
        };
        let name_and_type = self.method_name_and_type(name, site.proto)?;
        self.linked(tag::INVOKE_DYNAMIC, [number, name_and_type])
    }

    /// Constants that look alike resolve apart and may differ, so each has a row, and so an entry, to itself.
    pub(super) fn add_dynamic_constant(&mut self, constant: DynamicConstant) -> Result<u16, PoolFull> {
        let (name, bootstrap) = self.naming.expect(KNOWN_ALREADY).dynamic_constant(constant);
        self.bootstraps.depth += 1;
        if self.bootstraps.depth > NESTING_LIMIT {
            return Err(PoolFull);
        }
        let row = self.bootstrap_row(bootstrap)?;
        self.bootstraps.depth -= 1;
        let links = [self.bootstraps.push(row)?, self.field_name_and_type(name, constant.ty)?];
        self.linked(tag::DYNAMIC, links)
    }

    fn bootstrap_row(&mut self, bootstrap: &Bootstrap) -> Result<Box<[u16]>, PoolFull> {
        let arguments = bootstrap.arguments.iter().map(|&argument| match argument {
            Loadable::Constant(constant) => Item::Constant(constant),
            Loadable::Class(ty) => Item::Class(ty),
            Loadable::MethodType(proto) => Item::MethodType(proto),
            Loadable::MethodHandle(handle) => Item::MethodHandle(handle),
            Loadable::Dynamic(constant) => Item::Dynamic(constant),
        });
        [Item::MethodHandle(bootstrap.method)]
            .into_iter()
            .chain(arguments)
            .map(|item| self.index_of(item))
            .collect()
    }

    /// Returns how many attributes it wrote.
    pub fn write_bootstrap_methods(&mut self, out: &mut Output) -> Result<u16, PoolFull> {
        if self.bootstraps.rows.is_empty() {
            return Ok(0);
        }
        let length_at = out.begin_attribute(self.utf8(b"BootstrapMethods")?);
        out.u16(self.bootstraps.rows.len() as u16);
        for row in &self.bootstraps.rows {
            out.index(row[0]);
            out.u16(u16::try_from(row.len() - 1).map_err(|_| PoolFull)?);
            row[1..].iter().for_each(|&argument| out.index(argument));
        }
        out.end_attribute(length_at);
        Ok(1)
    }
}
