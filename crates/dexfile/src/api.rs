//! What the lowest Android level of a build can express, and the defects of the devices from that level on.

/// A value of `--min-api`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Api(pub u32);

/// The level that brought the classes whose names, after `java/`, start in these ways.
const LATER_CLASSES: [(u32, &str); 6] = [
    (
        24,
        "util/function/ util/stream/ util/Optional util/Spliterator util/PrimitiveIterator util/StringJoiner \
         util/SplittableRandom util/IntSummary util/LongSummary util/DoubleSummary io/UncheckedIOException \
         util/concurrent/Completable util/concurrent/CompletionStage util/concurrent/CompletionException \
         util/concurrent/CountedCompleter util/concurrent/locks/StampedLock util/concurrent/atomic/LongA \
         util/concurrent/atomic/DoubleA util/concurrent/ConcurrentHashMap$KeySetView nio/channels/Seekable",
    ),
    (
        26,
        "time/ nio/file/ lang/invoke/ util/Base64 lang/reflect/Executable lang/reflect/Parameter \
         nio/channels/Asynchronous nio/channels/CompletionHandler lang/BootstrapMethodError",
    ),
    (30, "util/concurrent/Flow"),
    (33, "lang/invoke/VarHandle lang/ref/Cleaner util/concurrent/SubmissionPublisher"),
    (34, "lang/StackWalker util/HexFormat time/InstantSource"),
    (35, "util/Sequenced util/random/"),
];

impl Default for Api {
    fn default() -> Self {
        Self::LOWEST
    }
}

/// Defects that change which operations a body may have. Each holds if some device from this level on has it.
impl Api {
    /// `invoke-super` of an abstract method does not throw `AbstractMethodError`.
    pub fn mishandles_abstract_super_calls(self) -> bool {
        self.0 <= 21
    }

    /// The inliner crashes on a constructor that only passes two doubles and an object on.
    pub fn crashes_inlining_forwarding_constructors(self) -> bool {
        self.0 <= 22
    }

    /// `invoke-super` looks for the method from the class that it names, and not from the direct superclass.
    pub fn skips_overrides_below_named_superclass(self) -> bool {
        self.0 <= 23
    }

    /// dex2oat for arm64 loops forever on a jump to a long product that is added or subtracted at once.
    pub fn hangs_on_leading_long_products(self) -> bool {
        self.0 <= 23
    }

    /// dex2oat runs out of memory inlining a method that calls itself in many places.
    pub fn inlines_recursion_without_bound(self) -> bool {
        self.0 <= 23
    }

    /// `filled-new-array` of references other than strings can give null.
    pub fn mishandles_filled_object_arrays(self) -> bool {
        self.0 <= 23
    }

    /// `filled-new-array` goes wrong with an element whose type is below the array's, unless that is `Object`.
    pub fn mishandles_subtypes_in_filled_arrays(self) -> bool {
        self.0 <= 33
    }

    /// `invoke-interface` does not find the methods that an interface has from `Object`.
    pub fn mishandles_object_methods_of_interfaces(self) -> bool {
        self.0 <= 33
    }

    /// Code in an interface fails the access check of an array's `clone`.
    pub fn denies_interfaces_array_clones(self) -> bool {
        self.0 <= 35
    }

    /// The verifier merges two arrays to one of a superclass, whatever interfaces their elements share.
    pub fn forgets_interfaces_of_merged_arrays(self) -> bool {
        true
    }

    /// A branch right after an `instance-of` that cannot succeed spoils the type of the tested register.
    pub fn retypes_after_impossible_type_tests(self) -> bool {
        true
    }
}

/// Defects that bear on registers and on the order of instructions.
impl Api {
    /// The verifier takes the register in which `this` arrives to keep its type.
    pub fn verifier_assumes_this_keeps_its_type(self) -> bool {
        self.0 <= 22
    }

    /// On arm64, `long-to-int` into its own pair leaves the high bits set.
    pub fn miscompiles_long_to_int_in_place(self) -> bool {
        self.0 <= 22
    }

    /// `mul-int/2addr` is compiled wrongly.
    pub fn miscompiles_two_address_multiply(self) -> bool {
        self.0 <= 22
    }

    /// The compiler crashes on a constant between a comparison and the branch on it.
    pub fn crashes_on_constant_after_compare(self) -> bool {
        self.0 <= 22
    }

    /// The compiler crashes if a handler starts at the header of a loop.
    pub fn crashes_on_handler_at_loop_header(self) -> bool {
        self.0 <= 22
    }

    /// Long `add`, `sub`, `and`, `or` and `xor` go wrong if the result shares one register with an operand.
    pub fn miscompiles_half_overlapping_pairs(self) -> bool {
        self.0 <= 23
    }

    /// On arm32, `aget-wide` into its array's register throws the wrong exception.
    pub fn miscompiles_aget_wide_over_its_array(self) -> bool {
        self.0 <= 27
    }

    /// The JIT gives a `move-exception` one type, however many are caught there.
    pub fn assumes_one_type_per_move_exception(self) -> bool {
        self.0 <= 28
    }

    /// A new `String` that is moved before its constructor runs is not replaced everywhere by the real one.
    pub fn loses_moved_new_string(self) -> bool {
        self.0 <= 28
    }

    /// After `move-object a, b` and `instance-of b, a`, the verifier narrows `b` as if it were still the object.
    pub fn mistypes_instance_of_after_move(self) -> bool {
        self.0 <= 28
    }

    /// The debugger reads `this` from its register even where it is dead.
    pub fn debugger_reads_dead_this(self) -> bool {
        self.0 <= 28
    }
}

impl Api {
    pub const LOWEST: Self = Self(21);
    /// Default, static and private methods of interfaces.
    pub const INTERFACE_METHODS: Self = Self(24);
    /// `invoke-polymorphic` and `invoke-custom`.
    pub const DYNAMIC_CALLS: Self = Self(26);
    /// `const-method-handle` and `const-method-type`.
    pub const HANDLE_CONSTANTS: Self = Self(28);
    pub const SPACES_IN_NAMES: Self = Self(30);
    pub const VAR_HANDLES: Self = Self(33);
    pub const SEALED_CLASSES: Self = Self(34);
    pub const RECORDS: Self = Self(35);

    /// `ByteBuffer.flip()` and the like exist only as methods of `Buffer`.
    pub fn lacks_covariant_buffers(self) -> bool {
        self.0 < 29
    }

    /// `ExecutorService` is not `AutoCloseable`, and has no `close`.
    pub fn lacks_closeable_executors(self) -> bool {
        self.0 < 36
    }

    /// dex2oat crashes on a file with more than 32,768 types.
    pub fn crashes_on_many_types(self) -> bool {
        self.0 <= 25
    }

    /// dex2oat rewrites code in place for one method, which spoils it for others that share the item.
    pub fn mishandles_shared_code(self) -> bool {
        self.0 <= 30
    }

    /// The lowest level that reads a file with this number in its magic.
    pub fn for_dex_version(version: u32) -> Self {
        match version {
            ..=35 => Self::LOWEST,
            36..=37 => Self::INTERFACE_METHODS,
            38 => Self::DYNAMIC_CALLS,
            39 => Self::HANDLE_CONSTANTS,
            _ => Self::SPACES_IN_NAMES,
        }
    }

    /// Whether some device lacks a class of the JDK that later levels gained. Code that names it passes
    /// verification only at run time, and up to level 32 may fail it for a subtype test or a handler.
    pub fn lacks_class(self, name: &[u8]) -> bool {
        let Some(name) = name.strip_prefix(b"java/") else { return false };
        let is_listed = |starts: &str| starts.split(' ').any(|start| name.starts_with(start.as_bytes()));
        LATER_CLASSES.iter().any(|&(level, starts)| self.0 < level && is_listed(starts))
    }

    /// The compiler of levels 21 and 22 can crash on a method that it inlines code using `sun.misc.Unsafe` into.
    pub fn has_unsafe_inlining_bug(self) -> bool {
        self.0 <= 22
    }

    /// The number in a file's magic.
    pub fn dex_version(self) -> u32 {
        match self {
            _ if self >= Self::HANDLE_CONSTANTS => 39,
            _ if self >= Self::DYNAMIC_CALLS => 38,
            _ if self >= Self::INTERFACE_METHODS => 37,
            _ => 35,
        }
    }
}
