//! The table of a class's members that reflection reads, in the format that the overlay's `Members` parses.

use cortado_classfile::MemberIndex;
use cortado_model::{Access, Declaration, FieldRef, MethodRef, Result, Type};
use cortado_program::{Class, Method, Targets};

use super::ImageBuilder;
use super::classes::binary_name;
use crate::thunks::thunk_for;

const FIELD: u8 = 0;
const METHOD: u8 = 1;
const CONSTRUCTOR: u8 = 2;

#[derive(Default)]
struct Table {
    bytes: Vec<u8>,
    /// The offsets that are to hold code addresses.
    code: Vec<(usize, MethodRef)>,
    /// Whether the program can call a method without selecting an overrider.
    has_own_code: bool,
}

impl Table {
    fn u16(&mut self, value: usize) {
        self.bytes.extend((value as u16).to_be_bytes());
    }

    fn u32(&mut self, value: u32) {
        self.bytes.extend(value.to_be_bytes());
    }

    fn text(&mut self, text: &[u8]) {
        self.u16(text.len());
        self.bytes.extend_from_slice(text);
    }

    fn code(&mut self, method: Option<MethodRef>) {
        self.code.extend(method.map(|method| (self.bytes.len(), method)));
        self.u32(0);
    }
}

impl ImageBuilder<'_> {
    pub(super) fn write_members(&mut self, address: u32, class: &Class) -> Result<()> {
        let has_own_code =
            self.cx.world.is_read(Type::known("jdk/internal/cortado/Members$Entry"), "ownCode".into());
        let mut table = Table { has_own_code, ..Table::default() };
        table.u16(class.members().count());
        for member in class.members() {
            let (kind, access, name, descriptor) = match member {
                MemberIndex::Field(index) => {
                    let field = class.info.fields[index];
                    (FIELD, field.access, field.name, field.ty.descriptor())
                }
                MemberIndex::Method(index) => {
                    let Method { reference, access, .. } = class.methods[index];
                    (
                        if reference.is_constructor() { CONSTRUCTOR } else { METHOD },
                        access,
                        reference.name,
                        reference.proto.descriptor.to_vec(),
                    )
                }
            };
            let file = class.file.as_ref();
            let signature = file.and_then(|file| file.text_attribute(Some(member), "Signature").ok()?);
            let thrown =
                file.and_then(|file| file.class_list(Some(member), "Exceptions").ok()?).unwrap_or_default();
            table.bytes.push(kind);
            table.u16(access.bits().into());
            [name.bytes(), &descriptor, signature.map_or(&[], |signature| signature.bytes())]
                .into_iter()
                .for_each(|text| table.text(text));
            table.u16(thrown.len());
            thrown.into_iter().for_each(|ty| table.text(binary_name(ty).bytes()));
            match member {
                MemberIndex::Field(index) => {
                    [self.field_location(class, index)?, 0, 0, 0].into_iter().for_each(|word| table.u32(word))
                }
                MemberIndex::Method(index) => self.method_location(class, &class.methods[index], &mut table),
            }
        }
        self.write_cold_array(address, table.bytes, table.code);
        Ok(())
    }

    fn field_location(&mut self, class: &Class, index: usize) -> Result<u32> {
        let (holder, field, world) = (class.info.ty, class.info.fields[index], self.cx.world);
        if !field.access.contains(Access::STATIC) {
            return Ok(self.cx.platform.layouts.of(world.universe, holder).offsets[index]);
        }
        if world.starts_uninitialized(holder) && !world.is_initializable(holder) {
            return Ok(0);
        }
        self.static_field(FieldRef::new(
            holder,
            field.name,
            field.ty,
            Some(Declaration { holder, access: field.access }),
        ))
    }

    fn method_location(&mut self, class: &Class, method: &Method, table: &mut Table) {
        let (world, reference) = (self.cx.world, method.reference);
        let is_final = (method.access | class.info.access).contains(Access::FINAL);
        let is_usable = world.body(reference).is_some()
            && (!reference.is_constructor() || !world.instances(class.info.ty).is_empty());
        let (code, offset) = match world.targets(reference) {
            _ if method.is_direct() || is_final => (is_usable.then_some(reference), 0),
            Some(Targets::One(target)) => (Some(target), 0),
            Some(Targets::Many) => {
                let selector = self.cx.dispatch.selector(reference);
                self.use_selector(selector);
                (None, self.cx.dispatch.selectors[selector].offset)
            }
            Some(Targets::None) | None => (None, 0),
        };
        let own_code = (is_usable && table.has_own_code).then_some(reference);
        table.code(code);
        table.code(
            (code.or(own_code).is_some() || offset != 0).then(|| thunk_for(reference, method.is_static())),
        );
        table.u32(offset);
        table.code(own_code);
    }
}
