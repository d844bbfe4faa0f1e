//! A class definition, with its members, static values and annotations.

use cortado_model::{Access, Result, Type, bail};

use super::Reader;
use super::cursor::{Cursor, u32_at};
use crate::format::NO_INDEX;
use crate::{AnnotationItem, Class, EncodedValue, Field, Flags, Method, Visibility};

/// The index of each member in its table, with its position in the class, in order.
type Positions = Vec<(u32, usize)>;

impl Reader<'_> {
    pub(super) fn class(&mut self, ty: Type, row: &[u8]) -> Result<Class> {
        let tables = self.tables;
        let [_, flags, superclass, interfaces, source_file, annotations, data, values] =
            std::array::from_fn(|word| u32_at(row, 4 * word));
        let interfaces = tables.type_list(interfaces)?;
        self.spend::<Type>(interfaces.len())?;
        let mut class = Class {
            ty,
            flags: Flags(flags),
            superclass: (superclass != NO_INDEX).then(|| tables.class_type(superclass)).transpose()?,
            interfaces: interfaces.map(|index| tables.class_type(index)).collect::<Result<_>>()?,
            source_file: (source_file != NO_INDEX).then(|| tables.string(source_file)).transpose()?,
            annotations: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
        };
        if class.supertypes().any(|supertype| supertype == ty) {
            bail!("it is its own supertype");
        }
        if class.superclass.is_none() && ty != Type::object() {
            bail!("it has no superclass");
        }
        let positions = if data == 0 { Default::default() } else { self.members(&mut class, data)? };
        if values != 0 && !self.is_outline {
            self.static_values(&mut class.fields, values)?;
        }
        if annotations != 0 && !self.is_outline {
            self.directory(&mut class, &positions, annotations)
                .map_err(|error| error.within("annotations"))?;
        }
        Ok(class)
    }

    fn members(&mut self, class: &mut Class, offset: u32) -> Result<[Positions; 2]> {
        let mut cursor = Cursor::at(self.tables.bytes, offset)?;
        let counts = [cursor.count()?, cursor.count()?, cursor.count()?, cursor.count()?];
        let (fields, methods) = (counts[0] + counts[1], counts[2] + counts[3]);
        self.spend::<Field>(fields)?;
        self.spend::<Method>(methods)?;
        class.fields.reserve_exact(fields);
        class.methods.reserve_exact(methods);
        let mut positions = [Vec::with_capacity(fields), Vec::with_capacity(methods)];
        for (list, count) in counts.into_iter().enumerate() {
            let (mut index, positions) = (0u32, &mut positions[list / 2]);
            for _ in 0..count {
                index = index.saturating_add(cursor.uleb()?);
                let flags = Flags(cursor.uleb()?);
                positions.push((index, positions.len()));
                if list < 2 {
                    class.fields.push(self.field(class.ty, index, flags, list == 0)?);
                } else {
                    class.methods.push(self.method(class.ty, index, flags, cursor.uleb()?)?);
                }
            }
        }
        for positions in &mut positions {
            positions.sort();
            if !positions.is_sorted_by(|a, b| a.0 < b.0) {
                bail!("a member is defined twice");
            }
        }
        Ok(positions)
    }

    fn field(&self, holder: Type, index: u32, flags: Flags, is_static: bool) -> Result<Field> {
        let reference = self.tables.field(index)?;
        if reference.owner != holder || flags.access().contains(Access::STATIC) != is_static {
            bail!("field {reference} is listed in the wrong place");
        }
        Ok(Field { reference, flags, value: None, annotations: Vec::new() })
    }

    fn method(&mut self, holder: Type, index: u32, flags: Flags, code: u32) -> Result<Method> {
        let reference = self.tables.method(index)?;
        if reference.owner != holder {
            bail!("method {reference} is listed in the wrong place");
        }
        let ins = reference.proto.parameter_words + u16::from(!flags.access().contains(Access::STATIC));
        let code = (|| match (code, flags.access().intersects(Access::ABSTRACT | Access::NATIVE)) {
            (0, false) => bail!("it has no code"),
            (1.., true) => bail!("it is abstract or native, and has code"),
            _ if code == 0 || self.is_outline => Ok(None),
            _ => self.code(code, ins, reference.proto).map(Some),
        })();
        let code = code.map_err(|error| error.within_method(reference))?;
        Ok(Method { reference, flags, code, annotations: Vec::new(), parameter_annotations: Vec::new() })
    }

    fn static_values(&mut self, fields: &mut [Field], offset: u32) -> Result<()> {
        let values = self.array(&mut Cursor::at(self.tables.bytes, offset)?, 0)?;
        let mut statics = fields.iter_mut().take_while(|field| field.flags.access().contains(Access::STATIC));
        for value in values {
            let Some(field) = statics.next() else { bail!("it has more static values than static fields") };
            let zero = EncodedValue::zero(field.reference.ty);
            let fits = match value {
                EncodedValue::String(_)
                | EncodedValue::Type(_)
                | EncodedValue::MethodType(_)
                | EncodedValue::MethodHandle(_) => zero == EncodedValue::Null,
                _ => std::mem::discriminant(&value) == std::mem::discriminant(&zero),
            };
            if !fits {
                bail!("the value of field {} has the wrong type", field.reference.name);
            }
            field.value = (value != zero).then_some(value);
        }
        Ok(())
    }

    fn directory(&mut self, class: &mut Class, positions: &[Positions; 2], offset: u32) -> Result<()> {
        let mut cursor = Cursor::aligned(self.tables.bytes, offset)?;
        class.annotations = self.annotation_set(cursor.u32()?)?;
        for (list, count) in [cursor.u32()?, cursor.u32()?, cursor.u32()?].into_iter().enumerate() {
            let positions = &positions[list.min(1)];
            self.spend::<[u8; 8]>(count as usize)?;
            for row in cursor.rows::<8>(count)? {
                let (index, offset) = (u32_at(row, 0), u32_at(row, 4));
                // ART never looks at the annotations of a member that is not defined.
                let Ok(found) = positions.binary_search_by_key(&index, |&(index, _)| index) else { continue };
                let position = positions[found].1;
                match list {
                    0 => class.fields[position].annotations = self.annotation_set(offset)?,
                    1 => class.methods[position].annotations = self.annotation_set(offset)?,
                    _ => {
                        let sets = self.offsets(offset, Self::annotation_set)?;
                        if sets.len() > usize::from(u8::MAX) {
                            bail!("a method has annotations for {} parameters", sets.len());
                        }
                        class.methods[position].parameter_annotations = sets;
                    }
                }
            }
        }
        Ok(())
    }

    /// A list of offsets, and what each leads to.
    fn offsets<T>(&mut self, offset: u32, read: impl Fn(&mut Self, u32) -> Result<T>) -> Result<Vec<T>> {
        if offset == 0 {
            return Ok(Vec::new());
        }
        let mut cursor = Cursor::aligned(self.tables.bytes, offset)?;
        let count = cursor.u32()?;
        let mut rows = cursor.rows(count)?.iter();
        self.list(rows.len(), |reader| read(reader, u32::from_le_bytes(*rows.next().expect("one for each"))))
    }

    fn annotation_set(&mut self, offset: u32) -> Result<Vec<AnnotationItem>> {
        self.offsets(offset, |reader, offset| {
            let mut cursor = Cursor::at(reader.tables.bytes, offset)?;
            let visibility = match cursor.u8()? {
                0 => Visibility::Build,
                1 => Visibility::Runtime,
                2 => Visibility::System,
                other => bail!("visibility {other} is unknown"),
            };
            Ok(AnnotationItem { visibility, annotation: reader.annotation(&mut cursor, 0)? })
        })
    }
}
