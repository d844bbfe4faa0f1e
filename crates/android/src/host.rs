//! The class being lowered, and what has come of it so far.

use cortado_classfile::{Definition, MethodDefinition};
use cortado_dexfile::Api;
use cortado_model::{Access, MethodRef, Proto, Symbol, Type};
use hashbrown::HashSet;

use crate::code::{Splice, rehome};
use crate::hierarchy::Hierarchy;
use crate::outline::has_same_signature;
use crate::{Lowered, Missing, Need, Options, Sharing, Synthetic, Unsupported};

pub(crate) struct Host<'h> {
    pub class: &'h mut Definition,
    pub options: Options,
    pub hierarchy: Hierarchy<'h>,
    pub lowered: &'h mut Lowered,
    /// The names of its methods, once a new one has been needed.
    names: HashSet<Symbol>,
    next_number: u32,
}

impl<'h> Host<'h> {
    pub fn new(
        class: &'h mut Definition,
        options: Options,
        hierarchy: Hierarchy<'h>,
        lowered: &'h mut Lowered,
    ) -> Self {
        Self { class, options, hierarchy, lowered, names: HashSet::new(), next_number: 0 }
    }

    pub fn is_interface(&self) -> bool {
        self.class.access.contains(Access::INTERFACE)
    }

    /// The index of the method that a reference names, if it names this class and the class declares it.
    pub fn find(&self, method: MethodRef) -> Option<usize> {
        let methods = if method.owner == self.class.ty { &self.class.methods[..] } else { &[] };
        methods.iter().position(|other| has_same_signature(other.reference, method))
    }

    pub fn method(&self, name: Symbol, proto: Proto) -> MethodRef {
        MethodRef::new(self.class.ty, name, proto, self.is_interface())
    }

    /// A reference for a new method, called `$PURPOSE$N` and then the suffix.
    pub fn fresh(&mut self, purpose: &str, suffix: &str, proto: Proto) -> MethodRef {
        if self.names.is_empty() {
            self.names.extend(self.class.methods.iter().map(|method| method.reference.name));
        }
        loop {
            let name = Symbol::from(format!("${purpose}${}{suffix}", self.next_number).as_str());
            self.next_number += 1;
            if self.names.insert(name) {
                return self.method(name, proto);
            }
        }
    }

    /// The least that lets its package use a member. An interface has nothing between private and public.
    pub fn visible(&self) -> Access {
        if self.is_interface() { Access::PUBLIC } else { Access::empty() }
    }

    pub fn add_method(&mut self, method: MethodDefinition) {
        self.lowered.is_changed = true;
        self.class.methods.push(method);
    }

    pub fn add_class(&mut self, class: Definition) {
        self.lowered.is_changed = true;
        self.lowered.classes.push(Synthetic { host: self.class.ty, sharing: Sharing::of(class.ty), class });
    }

    pub fn has_added(&self, class: Type) -> bool {
        self.lowered.classes.iter().any(|synthetic| synthetic.class.ty == class)
    }

    /// Changes the name or the flags of one of its methods.
    pub fn redeclare(&mut self, index: usize, to: MethodRef, access: Access) {
        let method = &mut self.class.methods[index];
        self.lowered.moves.extend((method.reference != to).then_some((method.reference, to)));
        rehome(method, to, access, self.options.keeps_origins);
    }
}

impl Lowered {
    /// Reports an instruction, and makes it a throw.
    pub(crate) fn refuse(
        &mut self,
        splice: &mut Splice,
        method: MethodRef,
        what: String,
        needs: Option<Api>,
    ) {
        let unsupported = Unsupported { method, what, needs };
        splice.throw(&unsupported.to_string());
        self.is_changed = true;
        if self.unsupported.last() != Some(&unsupported) {
            self.unsupported.push(unsupported);
        }
    }

    pub(crate) fn miss(&mut self, class: Type, need: Need) {
        let missing = Missing { class, need };
        if !self.missing.contains(&missing) {
            self.missing.push(missing);
        }
    }
}
