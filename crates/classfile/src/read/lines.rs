//! From bytecode offsets to positions.

use cortado_ir::{Body, Position};

use crate::code::Code;

#[derive(Default)]
pub(super) struct Lines {
    /// Sorted by offset, and in table order within one offset.
    rows: Vec<(u16, Position)>,
    /// How many rows start before the offset last asked for.
    cursor: usize,
}

impl Lines {
    pub fn read(&mut self, code: &Code, body: &mut Body) {
        self.rows.clear();
        self.cursor = 0;
        self.rows.extend(code.lines().map(|(offset, line)| (offset, body.add_line(line))));
        self.rows.sort_by_key(|row| row.0);
    }

    /// Where several rows share an offset, HotSpot reports the first for that very instruction and the
    /// last for those after it (`Method::line_number_from_bci`).
    #[inline]
    pub fn at(&mut self, offset: u16) -> Position {
        self.starting_at(offset)
            .unwrap_or_else(|| self.cursor.checked_sub(1).map_or(Position::UNKNOWN, |row| self.rows[row].1))
    }

    #[inline]
    pub fn starting_at(&mut self, offset: u16) -> Option<Position> {
        let is_before = |row: usize| self.rows.get(row).is_some_and(|row| row.0 < offset);
        // Code is mostly built in order, so the answer is at the cursor or one row on.
        if is_before(self.cursor + 1) || self.cursor > 0 && !is_before(self.cursor - 1) {
            self.cursor = self.rows.partition_point(|row| row.0 < offset);
        } else if is_before(self.cursor) {
            self.cursor += 1;
        }
        self.rows.get(self.cursor).filter(|row| row.0 == offset).map(|row| row.1)
    }
}
