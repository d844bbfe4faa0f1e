//! Disjoint sets of indices.

pub(super) struct Partition(Vec<u32>);

impl Partition {
    pub fn new(len: usize) -> Self {
        Self((0..len as u32).collect())
    }

    /// The least index of the set.
    pub fn first(&mut self, mut index: usize) -> usize {
        while self.0[index] as usize != index {
            self.0[index] = self.0[self.0[index] as usize];
            index = self.0[index] as usize;
        }
        index
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}
