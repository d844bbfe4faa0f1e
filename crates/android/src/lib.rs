//! Rewrites a class so that it uses only what the lowest Android level of a build has.
