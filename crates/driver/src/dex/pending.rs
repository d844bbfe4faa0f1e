//! Stands in for the container's reader and writer until they exist.

use cortado_dexfile::{Api, Class};
use cortado_model::{Result, Symbol, Type, bail};

pub struct WriteOptions {
    pub api: Api,
    pub markers: Vec<Symbol>,
    pub first: Vec<Type>,
}

pub fn write(_: Vec<Class>, _: &WriteOptions) -> Result<Vec<Vec<u8>>> {
    bail!("DEX cannot be written yet")
}

pub struct DexFile;

impl DexFile {
    pub fn parse(_: &[u8]) -> Result<Self> {
        bail!("DEX cannot be read yet")
    }
    pub fn version(&self) -> u32 {
        35
    }
    pub fn class_count(&self) -> usize {
        0
    }
    pub fn class(&self, _: usize) -> Result<Class> {
        todo!()
    }
    pub fn markers(&self) -> Result<Vec<Symbol>> {
        todo!()
    }
}
