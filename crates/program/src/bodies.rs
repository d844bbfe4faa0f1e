//! The code of the methods that were reached, in a fixed order.

use cortado_ir::{Body, Bootstrap};
use cortado_model::{CallSite, DynamicConstant, MethodRef, Symbol, Type};
use hashbrown::HashMap;

#[derive(Default)]
pub struct Bodies {
    /// After a change to the list, or to a body's `method`, call [`Bodies::reindex`].
    pub all: Vec<Body>,
    index: HashMap<MethodRef, u32>,
    /// By the holder and index of a [`CallSite`], which go on naming the input's class when code moves.
    pub bootstraps: HashMap<(Type, u16), Bootstrap>,
    /// Each with its name.
    pub dynamic_constants: HashMap<DynamicConstant, (Symbol, Bootstrap)>,
}

impl Bodies {
    #[inline]
    pub fn index_of(&self, method: MethodRef) -> Option<usize> {
        self.index.get(&method).map(|&index| index as usize)
    }

    #[inline]
    pub fn get(&self, method: MethodRef) -> Option<&Body> {
        Some(&self.all[self.index_of(method)?])
    }

    pub fn get_mut(&mut self, method: MethodRef) -> Option<&mut Body> {
        self.index_of(method).map(|index| &mut self.all[index])
    }

    /// In place of any that its method had.
    pub fn insert(&mut self, body: Body) {
        match *self.index.entry(body.method).or_insert(self.all.len() as u32) as usize {
            new if new == self.all.len() => self.all.push(body),
            old => self.all[old] = body,
        }
    }

    pub fn retain(&mut self, keep: impl FnMut(&Body) -> bool) {
        let before = self.all.len();
        self.all.retain(keep);
        if self.all.len() != before {
            self.reindex();
        }
    }

    pub fn reindex(&mut self) {
        self.index.clear();
        self.index.extend(self.all.iter().zip(0..).map(|(body, index)| (body.method, index)));
    }

    /// `site` must be in a body that was scanned.
    #[inline]
    pub fn bootstrap(&self, site: CallSite) -> &Bootstrap {
        &self.bootstraps[&(site.holder, site.bootstrap)]
    }
}
