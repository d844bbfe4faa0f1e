//! What lowering tells the user.

use std::fmt;

use cortado_dexfile::Api;
use cortado_model::{MethodRef, Type};

/// Something that the level cannot express.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    pub method: MethodRef,
    pub what: String,
    /// `None` if no level can.
    pub needs: Option<Api>,
}

/// Without the method, which is the place of the diagnostic.
impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.needs {
            Some(Api(level)) => write!(f, "{} needs --min-api {level} or higher", self.what),
            None => write!(f, "{} cannot be expressed in DEX", self.what),
        }
    }
}

/// A class without which the output may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Missing {
    pub class: Type,
    pub need: Need,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    InterfaceMethods,
    Nest,
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let purpose = match self.need {
            Need::InterfaceMethods => "default or static interface methods",
            Need::Nest => "private access in its nest",
        };
        write!(f, "Missing class {}, which is needed to desugar {purpose}", self.class.source_name())
    }
}
