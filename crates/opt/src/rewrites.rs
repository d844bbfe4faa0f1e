//! Counts rewrites, and refuses them past a limit so that a wrong one can be found by bisection.
//!
//! A pass asks [`Rewrites::allow`] last, when nothing else stands in a rewrite's way, and must leave a valid
//! body whatever the answer.

macro_rules! kinds {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Rewrite { $($variant,)* }

        const NAMES: &[&str] = &[$($name,)*];
    };
}

kinds! {
    ConstantParameter "constant-parameter",
    ForwardParameter "forward-parameter",
    SummarizeCall "summarize-call",
    ClearChecks "clear-checks",
    RemoveNullCheck "remove-null-check",
    RemoveCast "remove-cast",
    FoldConstant "fold-constant",
    KnownOperand "known-operand",
    Simplify "simplify",
    ReuseExpression "reuse-expression",
    ReuseLoad "reuse-load",
    ReuseCall "reuse-call",
    NarrowStored "narrow-stored",
    RedundantStore "redundant-store",
    DeadStore "dead-store",
    FoldBranch "fold-branch",
    SimplifyBranch "simplify-branch",
    DeadInstruction "dead-instruction",
    DeadParameter "dead-parameter",
    EqualSuccessors "equal-successors",
    SimplifySwitch "simplify-switch",
    SkipBlock "skip-block",
    ThreadJump "thread-jump",
    MergeBlocks "merge-blocks",
    BooleanDiamond "boolean-diamond",
    FormSelect "form-select",
    ShareTail "share-tail",
    CopyReturn "copy-return",
    Devirtualize "devirtualize",
    FoldClass "fold-class",
    ReplaceObject "replace-object",
    SplitObject "split-object",
    CheckBeforeCast "check-before-cast",
    MakePreheader "make-preheader",
    Hoist "hoist",
    PeelLoop "peel-loop",
    SpeculateLoop "speculate-loop",
    RemoveTrap "remove-trap",
    FoldAddress "fold-address",
    FoldBuilder "fold-builder",
    ForwardResult "forward-result",
}

/// The name of every kind of rewrite, as the counters give them.
pub fn rewrite_names() -> &'static [&'static str] {
    NAMES
}

#[derive(Clone, Copy, Default)]
pub(crate) struct RewriteSet(u64);

impl RewriteSet {
    pub const fn of(mut kinds: &[Rewrite]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = kinds {
            bits |= 1 << *first as u32;
            kinds = rest;
        }
        Self(bits)
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

struct Totals([u64; NAMES.len()]);

impl Default for Totals {
    fn default() -> Self {
        Self([0; NAMES.len()])
    }
}

#[derive(Default)]
pub(crate) struct Rewrites {
    totals: Totals,
    limit: u32,
    pub in_body: u32,
    pub in_pass: RewriteSet,
    pub pass: &'static str,
    last: Option<(&'static str, Rewrite)>,
}

impl Rewrites {
    pub fn start_body(&mut self, limit: Option<u32>) {
        (self.limit, self.in_body, self.last) = (limit.unwrap_or(u32::MAX), 0, None);
    }

    pub fn start_pass(&mut self, name: &'static str) {
        (self.pass, self.in_pass) = (name, RewriteSet::default());
    }

    #[inline]
    #[must_use]
    pub fn allow(&mut self, kind: Rewrite) -> bool {
        if self.in_body == self.limit {
            return false;
        }
        self.in_body += 1;
        self.totals.0[kind as usize] += 1;
        self.in_pass.0 |= 1 << kind as u32;
        self.last = Some((self.pass, kind));
        true
    }

    pub fn last(&self) -> Option<(&'static str, &'static str)> {
        self.last.map(|(pass, kind)| (pass, NAMES[kind as usize]))
    }

    pub fn take_totals(&mut self) -> Vec<(&'static str, u64)> {
        let totals = std::mem::take(&mut self.totals);
        NAMES.iter().copied().zip(totals.0).filter(|&(_, count)| count > 0).collect()
    }
}
