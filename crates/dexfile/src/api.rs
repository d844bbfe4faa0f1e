//! What the lowest Android level of a build can express, and the defects of the devices from that level on.

/// A value of `--min-api`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Api(pub u32);

impl Default for Api {
    fn default() -> Self {
        Self::LOWEST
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
