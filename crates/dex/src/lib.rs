//! The DEX back end: a class in SSA becomes a [`cortado_dexfile::Class`].
