//! A DEX file: its tables and classes, and SSA for every method on the way to a class file.
#![no_main]

use cortado_classfile::ClassFile;
use cortado_dexfile::DexFile;
use cortado_model::{Origin, Result};
use cortado_undex::{Survey, Translator};

// Offsets in the header.
const CHECKSUM: usize = 8;
const SIGNATURE: usize = 12;
const FILE_SIZE: usize = 32;

libfuzzer_sys::fuzz_target!(init: cortado_fuzz::start(), |bytes: &[u8]| cortado_fuzz::bounded(|| read(bytes)));

/// With the size and the checksum that a mutation has spoiled.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let mut file = bytes.to_vec();
    if let Some(size) = file.get_mut(FILE_SIZE..FILE_SIZE + 4) {
        size.copy_from_slice(&(bytes.len() as u32).to_le_bytes());
        let checksum = libdeflater::adler32(&file[SIGNATURE..]);
        file[CHECKSUM..SIGNATURE].copy_from_slice(&checksum.to_le_bytes());
    }
    file
}

fn read(bytes: &[u8]) -> Result<()> {
    let file = DexFile::parse(sealed(bytes))?;
    _ = (file.markers(), (0..file.class_types().len()).try_for_each(|index| file.outline(index).map(drop)));
    let classes = file.classes()?;
    let survey = Survey::of(&Vec::from_iter(&classes));
    let hierarchy = Vec::from_iter(classes.iter().map(|class| cortado_undex::info(class, Origin::Program)));
    let mut translator = Translator::default();
    // Nothing reads the signature, so the fuzzer is free to choose by it.
    translator.is_debug = bytes[SIGNATURE] % 2 == 1;
    for class in &classes {
        if let Ok(written) = translator.class_file(class, &survey, &hierarchy) {
            ClassFile::parse(&written).expect("what is written can be read");
        }
    }
    Ok(())
}
