//! What users read when their input is at fault: a message, and the places that lead to it.

use std::fmt;

use crate::MethodRef;

/// A problem with the input, printed as `archive: class: method: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<str>);

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

impl Diagnostic {
    #[cold]
    pub fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string().into())
    }

    /// Names an enclosing place. Each layer adds the one that it knows, innermost first.
    #[cold]
    #[must_use]
    pub fn within(self, place: impl fmt::Display) -> Self {
        Self::new(format_args!("{place}: {}", self.0))
    }

    /// By its name and descriptor. The layer around names the class.
    #[cold]
    #[must_use]
    pub fn within_method(self, method: MethodRef) -> Self {
        self.within(format_args!("{}{}", method.name, method.proto))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Names come from the input, and must not steer the terminal.
        self.0.chars().try_for_each(|c| match c {
            c if c.is_control() && c != '\n' => write!(f, "{}", c.escape_default()),
            c => write!(f, "{c}"),
        })
    }
}

impl std::error::Error for Diagnostic {}

/// Returns a [`Diagnostic`] with a formatted message.
#[macro_export]
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::Diagnostic::new(format_args!($($message)*)))
    };
}
