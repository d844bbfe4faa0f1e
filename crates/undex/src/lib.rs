//! The DEX front end: a [`cortado_dexfile::Class`] becomes SSA, and from there a class file.
