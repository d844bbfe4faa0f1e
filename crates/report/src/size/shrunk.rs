//! Charges the bytes of a shrunk program's classes to the items of the input that they came from.

use cortado_classfile::{ClassFile, MemberIndex};
use cortado_dexfile::{Api, Code};
use cortado_model::{FieldId, MethodRef, Origin, Result, Type};
use cortado_program::Item;
use cortado_shrink::Shrunk;
use hashbrown::{HashMap, HashSet};

use super::Inventory;

/// The sizes of a `class_def_item`, of a `field_id_item` or `method_id_item`, of the head of a `code_item`, and of a
/// `try_item`.
const CLASS_DEFINITION: u64 = 32;
const MEMBER_ID: u64 = 8;
const CODE_HEADER: u64 = 16;
const TRY: u64 = 8;

impl Inventory {
    pub fn charge_class_files(&mut self, shrunk: &Shrunk) -> Result<()> {
        let mut shares = Vec::new();
        for class in &shrunk.written.classes {
            let input = shrunk.program.class(class.ty).file.as_ref().map(ClassFile::bytes);
            let Some(bytes) = class.bytes.as_deref().or(input) else { continue };
            let file = ClassFile::parse(bytes)?;
            let (holder, fields) = (file.ty, file.info(Origin::Program)?.fields);
            let fields = fields.iter().enumerate().map(|(index, field)| {
                (Item::Field(FieldId { holder, name: field.name, ty: field.ty }), MemberIndex::Field(index))
            });
            let methods = file.method_outlines()?.into_iter().enumerate();
            let methods = methods.map(|(index, it)| (Item::Method(it.method), MemberIndex::Method(index)));
            let mut rest = bytes.len() as u64;
            for (item, index) in fields.chain(methods) {
                let size = file.member_size(index) as u64;
                shares.push((item, size));
                rest -= size;
            }
            shares.push((Item::Class(holder), rest));
        }
        self.charge_origins(shrunk, shares);
        Ok(())
    }

    /// Only what surely is an item's own. Strings, types, annotations and debug information are shared.
    pub fn charge_dex(&mut self, shrunk: &Shrunk, api: Api) {
        let (mut shares, mut seen) = (Vec::new(), HashSet::new());
        for class in &shrunk.written.dex_classes {
            shares.push((Item::Class(class.ty), CLASS_DEFINITION));
            let fields = class.fields.iter().map(|field| field.reference);
            shares.extend(
                fields.map(|it| {
                    (Item::Field(FieldId { holder: class.ty, name: it.name, ty: it.ty }), MEMBER_ID)
                }),
            );
            for method in &class.methods {
                let size =
                    |code: &Code| CODE_HEADER + 2 * code.units.len() as u64 + TRY * code.tries.len() as u64;
                // Equal code may be written once.
                let own = method.code.as_ref().filter(|&code| {
                    api.mishandles_shared_code() || seen.insert((&code.units, &code.references, &code.debug))
                });
                shares.push((Item::Method(method.reference), MEMBER_ID + own.map_or(0, size)));
            }
        }
        self.charge_origins(shrunk, shares);
    }

    /// `shares` has the names of the output.
    fn charge_origins(&mut self, shrunk: &Shrunk, shares: Vec<(Item, u64)>) {
        let (program, names) = (&shrunk.program, &shrunk.names);
        let rename = |ty: Type| names.class(ty);
        let mut items = HashMap::new();
        for &ty in &program.classes {
            let (class, holder) = (program.class(ty), names.class(ty));
            items.insert(Item::Class(holder), Item::Class(ty));
            items.extend(class.field_ids().map(|field| {
                let written = FieldId { holder, name: names.field(field), ty: field.ty.map_base(&rename) };
                (Item::Field(written), Item::Field(field))
            }));
            items.extend(class.methods.iter().map(|method| method.reference).map(|method| {
                let written =
                    MethodRef::new(holder, names.method(method), method.proto.map_bases(&rename), false);
                (Item::Method(written), Item::Method(method))
            }));
        }
        for (written, bytes) in shares {
            let written = match written {
                Item::Method(it) => Item::Method(MethodRef::new(it.owner, it.name, it.proto, false)),
                other => other,
            };
            // What was made while writing, as for an intact class in DEX, is charged to its class.
            let holder = Item::Class(written.class());
            let Some(&item) = items.get(&written) else {
                self.charge(items.get(&holder).copied().unwrap_or(holder), bytes);
                continue;
            };
            let origin = program.origin(item).unwrap_or(item);
            self.charge(origin, bytes);
            if written != origin && written.to_string() != origin.to_string() {
                self.rename(origin, written.to_string());
            }
        }
    }
}
