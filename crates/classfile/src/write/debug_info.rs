//! Line and local-variable tables, gathered while code is emitted.

use cortado_ir::{Body, Local};

use super::Unfit;
use crate::code::{Detail, VariableRow};
use crate::output::Output;
use crate::pool::Pool;

#[derive(Default)]
pub(super) struct LineTable {
    /// Pairs of offset and line.
    rows: Vec<(u16, u16)>,
    /// Whether something that can throw has no line, so that the first row must not reach back over it.
    has_unlined: bool,
}

impl LineTable {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.has_unlined = false;
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Whether starting `line` at `offset` would leave the present one without an instruction.
    pub fn would_hide(&self, offset: usize, line: Option<u16>) -> bool {
        self.rows
            .last()
            .is_some_and(|last| usize::from(last.0) == offset && line.is_some_and(|line| line != last.1))
    }

    #[inline]
    pub fn note(&mut self, offset: usize, line: Option<u16>) {
        match (line, self.rows.last()) {
            (None, _) => self.has_unlined = true,
            (Some(line), Some(last)) if last.1 == line => {}
            (Some(line), None) if !self.has_unlined => self.rows.push((0, line)),
            (Some(line), _) => {
                self.rows.pop_if(|last| usize::from(last.0) == offset);
                self.rows.push((offset as u16, line));
            }
        }
    }

    pub fn write(&self, name: u16, out: &mut Output) {
        let length_at = out.begin_attribute(name);
        out.u16(self.rows.len() as u16);
        for &(offset, line) in &self.rows {
            out.u16(offset);
            out.u16(line);
        }
        out.end_attribute(length_at);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub local: Local,
    pub slot: u16,
    pub start: usize,
    pub end: usize,
    is_suspended: bool,
}

/// A scope that covers no instruction is dropped, and one that resumes where it ended is one scope.
#[derive(Default)]
pub(super) struct VariableTable {
    pub scopes: Vec<Scope>,
    open: Vec<Scope>,
}

impl VariableTable {
    pub fn clear(&mut self) {
        self.scopes.clear();
        self.open.clear();
    }

    pub fn start(&mut self, local: Local, slot: u16, offset: usize) {
        self.close(offset, |scope| scope.local == local);
        self.open.push(Scope { local, slot, start: offset, end: offset, is_suspended: false });
    }

    pub fn end(&mut self, local: Local, offset: usize) {
        self.close(offset, |scope| scope.local == local);
    }

    pub fn suspend(&mut self, local: Local) {
        self.open.iter_mut().filter(|scope| scope.local == local).for_each(|scope| scope.is_suspended = true);
    }

    /// `offset` is just past the store.
    #[inline]
    pub fn overwrite(&mut self, slot: u16, offset: usize) {
        self.close(offset, |scope| scope.slot == slot);
    }

    #[inline]
    pub fn end_block(&mut self, offset: usize) {
        self.close(offset, |scope| scope.is_suspended);
    }

    #[inline]
    fn close(&mut self, end: usize, is_over: impl Fn(&Scope) -> bool) {
        if !self.open.is_empty() {
            let closed = self.open.extract_if(.., |scope| is_over(scope));
            self.scopes.extend(closed.filter(|scope| scope.start < end).map(|scope| Scope { end, ..scope }));
        }
    }

    pub fn finish(&mut self, end: usize) {
        self.close(end, |_| true);
        self.scopes.sort_by_key(|scope| (scope.local, scope.start));
        self.scopes.dedup_by(|next, scope| {
            let resumes = (next.local, next.slot, next.start) == (scope.local, scope.slot, scope.end);
            scope.end = if resumes { next.end } else { scope.end };
            resumes
        });
    }

    pub fn rows(&self, body: &Body, detail: Detail, pool: &mut Pool) -> Result<Vec<VariableRow>, Unfit> {
        let mut rows = Vec::new();
        for scope in &self.scopes {
            let data = &body.locals[scope.local];
            let descriptor = match (detail, data.signature) {
                (Detail::Variables, _) => pool.utf8(&data.ty.descriptor())?,
                (_, Some(signature)) => pool.utf8(signature.bytes())?,
                (_, None) => continue,
            };
            let (start, length) = (scope.start as u16, (scope.end - scope.start) as u16);
            rows.push(VariableRow {
                start,
                length,
                name: pool.utf8(data.name.bytes())?,
                descriptor,
                slot: scope.slot,
            });
        }
        // Two variables of one name may have come to share a slot, and the JVM refuses equal rows.
        let mut seen = hashbrown::HashSet::new();
        rows.retain(|row| seen.insert((row.start, row.length, row.name, row.slot)));
        Ok(rows)
    }
}

/// Writes the attribute unless it has no name or no rows. Returns how many attributes that is.
pub(crate) fn write_variables(
    out: &mut Output,
    name: Option<u16>,
    rows: impl IntoIterator<Item = VariableRow>,
) -> Result<u16, Unfit> {
    let mut rows = rows.into_iter().peekable();
    let Some(name) = name.filter(|_| rows.peek().is_some()) else { return Ok(0) };
    let length_at = out.begin_attribute(name);
    let count_at = out.reserve_u16();
    let mut count = 0usize;
    for row in rows {
        out.u16(row.start);
        out.u16(row.length);
        out.index(row.name);
        out.index(row.descriptor);
        out.u16(row.slot);
        count += 1;
    }
    out.set_u16(count_at, u16::try_from(count).map_err(|_| Unfit::TooLarge)?);
    out.end_attribute(length_at);
    Ok(1)
}
