//! Numbered lists that share one vector.

#[derive(Clone)]
pub(super) struct Lists<T> {
    /// What follows the last closed list is the open one.
    pub items: Vec<T>,
    /// Starts with 0.
    bounds: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl<T: Copy> Lists<T> {
    pub fn clear(&mut self) {
        self.items.clear();
        self.bounds.truncate(1);
    }

    /// Ends the open list, and so gives it the next number.
    #[inline]
    pub fn close(&mut self) {
        self.bounds.push(self.items.len() as u32);
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.bounds[list] as usize..self.bounds[list + 1] as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, list: usize) -> &mut [T] {
        &mut self.items[self.bounds[list] as usize..self.bounds[list + 1] as usize]
    }

    #[inline]
    pub fn last_of_open(&mut self) -> Option<&mut T> {
        self.items[self.bounds[self.bounds.len() - 1] as usize..].last_mut()
    }

    /// Becomes `count` lists, each with the items that name it, in their order.
    pub fn group(&mut self, count: usize, pairs: &[(u32, T)]) {
        self.clear();
        self.bounds.resize(count + 2, 0);
        pairs.iter().for_each(|&(list, _)| self.bounds[list as usize + 2] += 1);
        (2..count + 2).for_each(|index| self.bounds[index] += self.bounds[index - 1]);
        self.items.extend(pairs.iter().map(|&(_, item)| item));
        for &(list, item) in pairs {
            let next = &mut self.bounds[list as usize + 1];
            self.items[*next as usize] = item;
            *next += 1;
        }
        self.bounds.pop();
    }
}

/// Makes a side table of `len` equal entries, keeping its memory.
pub(super) fn refill<T: Clone>(table: &mut Vec<T>, len: usize, value: T) {
    table.clear();
    table.resize(len, value);
}
