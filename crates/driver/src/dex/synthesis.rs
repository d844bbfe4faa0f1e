//! What desugaring has made and moved, and how a profile follows it.

use cortado_dexfile::{Class, Method, Reference};
use cortado_model::{Access, MethodRef, Type};
use hashbrown::{HashMap, HashSet};

use super::profile::{Profile, Profiled};

#[derive(Default)]
pub(crate) struct Synthesis {
    /// For each class of the input that needs any, the synthetic classes.
    pub needs: HashMap<Type, Vec<Type>>,
    /// Code of the input: where it was, and where it is.
    pub moves: Vec<(MethodRef, MethodRef)>,
    /// Methods that were added to the classes of the input.
    pub added: Vec<MethodRef>,
}

/// Finds the methods of the output, and knows which are synthetic.
pub(crate) struct Follower<'c> {
    classes: HashMap<Type, &'c Class>,
    synthetic_classes: HashSet<Type>,
    moves: HashMap<Profiled, Profiled>,
    /// The methods that hold no code of the input, in the order of the output.
    made: Vec<&'c Method>,
    is_made: HashSet<Profiled>,
}

fn references(method: &Method) -> impl Iterator<Item = Reference> {
    method.code.iter().flat_map(|code| &code.references).map(|&(_, reference)| reference)
}

fn callees(method: &Method) -> impl Iterator<Item = Profiled> {
    references(method)
        .filter_map(|it| if let Reference::Method(callee) = it { Some(callee.into()) } else { None })
}

impl<'c> Follower<'c> {
    pub fn new(classes: &'c [Class], synthesis: &Synthesis) -> Self {
        let synthetic_classes: HashSet<Type> = synthesis.needs.values().flatten().copied().collect();
        let added: HashSet<Profiled> = synthesis.added.iter().map(|&method| method.into()).collect();
        let moves: HashMap<Profiled, Profiled> =
            synthesis.moves.iter().map(|&(old, new)| (old.into(), new.into())).collect();
        let moved: HashSet<Profiled> = moves.values().copied().collect();
        let is_made = |method: &&Method| {
            let item = Profiled::from(method.reference);
            (synthetic_classes.contains(&item.class()) || added.contains(&item)) && !moved.contains(&item)
        };
        let made: Vec<_> = classes.iter().flat_map(|class| &class.methods).filter(is_made).collect();
        let is_made = made.iter().map(|method| method.reference.into()).collect();
        let classes = classes.iter().map(|class| (class.ty, class)).collect();
        Self { classes, synthetic_classes, moves, made, is_made }
    }

    /// The rules of `input` for what the output has, and rules for the synthetic code that runs with that.
    pub fn follow(&self, input: &Profile) -> Profile {
        let mut declared = HashSet::new();
        for class in input.rules().map(|(item, _)| item.class()).collect::<HashSet<_>>() {
            let methods = self.classes.get(&class).into_iter().flat_map(|class| &class.methods);
            declared.extend(methods.map(|method| Profiled::from(method.reference)));
        }
        let mut profile = Profile::default();
        for (item, flags) in input.rules() {
            let is_class = matches!(item, Profiled::Class(class) if self.classes.contains_key(&class.base()));
            if is_class || declared.contains(&item) {
                profile.add(item, flags);
            }
            // A lambda's body may be made static, and then go to a companion.
            let moves = std::iter::successors(self.moves.get(&item), |moved| self.moves.get(*moved));
            if let Some(&moved) = moves.take(self.moves.len()).last() {
                self.add(&mut profile, moved, flags);
            }
        }
        self.add_callers(&mut profile);
        self.add_callees(&mut profile);
        profile
    }

    fn add(&self, profile: &mut Profile, item: Profiled, flags: u8) -> bool {
        if self.synthetic_classes.contains(&item.class()) {
            profile.add(Profiled::Class(item.class()), 0);
        }
        profile.add(item, flags)
    }

    /// Lambdas, forwarders and accessors run when the methods that they lead to do.
    fn add_callers(&self, profile: &mut Profile) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for method in &self.made {
                if let Some(flags) = callees(method).filter_map(|it| profile.flags(it)).reduce(|a, b| a | b) {
                    has_changed |= self.add(profile, method.reference.into(), flags);
                }
            }
        }
    }

    fn add_callees(&self, profile: &mut Profile) {
        let mut by_class: HashMap<Type, HashMap<Profiled, &Method>> = HashMap::new();
        let mut pending: Vec<_> = profile.rules().collect();
        pending.reverse();
        while let Some((item, flags)) = pending.pop() {
            let methods = by_class.entry(item.class()).or_insert_with(|| {
                let methods = self.classes.get(&item.class()).into_iter().flat_map(|class| &class.methods);
                methods.map(|method| (method.reference.into(), method)).collect()
            });
            let Some(method) = methods.get(&item) else { continue };
            for used in references(method).flat_map(|reference| self.made_code_behind(reference)) {
                if self.add(profile, used, flags) {
                    pending.push((used, flags));
                }
            }
        }
    }

    fn made_code_behind(&self, reference: Reference) -> impl Iterator<Item = Profiled> {
        let (class, callee) = match reference {
            Reference::Type(class) => (Some(class), None),
            Reference::Field(field) => (Some(field.owner), None),
            Reference::Method(method) => (Some(method.owner), Some(method.into())),
            _ => (None, None),
        };
        let class = class.filter(|class| self.synthetic_classes.contains(class));
        // No rule can tell whether a lambda runs that only calls the platform.
        let is_implied = |method: &&Method| {
            method.reference.is_class_initializer()
                || !method.flags.access().contains(Access::STATIC)
                    && callees(method).all(|callee| !self.classes.contains_key(&callee.class()))
        };
        let methods = class.and_then(|class| self.classes.get(&class)).into_iter().flat_map(|it| &it.methods);
        let implied = methods.filter(is_implied).map(|method| method.reference.into());
        class
            .map(Profiled::Class)
            .into_iter()
            .chain(callee.into_iter().chain(implied).filter(|it| self.is_made.contains(it)))
    }
}
