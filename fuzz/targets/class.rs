//! A class file: its outline and attributes, SSA for every method, and the way back.
#![no_main]

use cortado_classfile::{
    AttributeKinds, ClassFile, ClassRewriter, Content, DefinitionReader, MemberIndex, Reader, Writer,
    visit_signature,
};
use cortado_ir::{Body, Expect, Op, check_with};
use cortado_model::{ClassInfo, Origin, Result};

libfuzzer_sys::fuzz_target!(init: cortado_fuzz::start(), |bytes: &[u8]| cortado_fuzz::bounded(|| read(bytes)));

fn read(bytes: &[u8]) -> Result<()> {
    let file = ClassFile::parse(bytes)?;
    let classes = vec![file.info(Origin::Program)?];
    // Nothing reads the minor version, so the fuzzer is free to choose by it.
    let is_debug = file.minor_version() % 2 == 1;
    // A library's class is asked these without being validated.
    _ = (file.module(), file.nest_host(), file.inner_classes(), file.enclosing_method());
    _ = (file.pool_references(&classes), file.possible_nest_uses(&classes), file.annotation_types(None));
    _ = (file.interface_super_calls(&classes), file.literal_result("getContents"));
    _ = rewrite(&file, &classes, is_debug);
    define(&file, &classes, is_debug)
}

/// As `opt` reads and writes.
fn rewrite(file: &ClassFile, classes: &Vec<ClassInfo>, is_debug: bool) -> Result<()> {
    let (mut rewriter, codes) = ClassRewriter::new(file, classes)?;
    let (mut reader, mut writer, mut body) = (Reader::default(), Writer::default(), Body::default());
    for code in &codes {
        let is_written = rewriter.read(code, is_debug, &mut reader, &mut body)?
            && !rewriter.is_relied_on(code)
            && rewriter.write(code, &mut body, &reader, &mut writer).is_ok();
        if !is_written {
            rewriter.keep(code, is_debug)?;
        }
    }
    ClassFile::parse(&rewriter.finish()).expect("what is written can be read");
    Ok(())
}

/// As `dex`, `shrink` and `native` read.
fn define(file: &ClassFile, classes: &Vec<ClassInfo>, is_debug: bool) -> Result<()> {
    let class = DefinitionReader::default().read(file, classes, AttributeKinds::ALL, is_debug)?;
    let of_methods = class.methods.iter().flat_map(|method| &method.attributes);
    let of_fields = class.fields.iter().flat_map(|field| &field.attributes);
    for attribute in class.attributes.iter().chain(of_methods).chain(of_fields) {
        if let Content::Signature(text) = attribute.content {
            visit_signature(text.bytes(), |_| {});
        }
    }
    for (index, method) in class.methods.iter().enumerate() {
        _ = (file.parameter_names(index), file.annotation_attributes(Some(MemberIndex::Method(index))));
        let Some(body) = &method.body else { continue };
        // The reader leaves the rules for objects under construction to the verifier.
        if let Err(violations) = check_with(body, Expect { native: true, ..Expect::default() }) {
            panic!("the reader made a broken body:\n{violations}\n{body}");
        }
        for &value in body.layout.iter().flat_map(|&block| &body[block].instructions) {
            if let Op::InvokeDynamic(site) = body[value].op {
                _ = file.bootstrap(site.bootstrap, classes);
            }
        }
    }
    Ok(())
}
