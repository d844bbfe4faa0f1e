//! What a whole-program compiler asks of a class: its members, one body at a time, and the attributes
//! that reflection shows. The constant pool must have been validated, by [`ClassFile::validate`].

use cortado_ir::{Body, Bootstrap, Constant, Loadable};
use cortado_model::{Access, Classes, Kind, MethodRef, Result, Symbol, Type, bail};

use crate::bytes::{Cursor, u16_at};
use crate::class::{Attribute, ClassFile, Member};
use crate::code::Code;
use crate::entries::{tag, wrong_entry};
use crate::opcode::*;
use crate::pool::{Item, Pool};
use crate::read::Reader;

#[derive(Clone, Copy)]
pub struct MethodOutline {
    pub method: MethodRef,
    pub access: Access,
    pub code: CodeShape,
    /// In bytes. 0 without code.
    pub code_length: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeShape {
    Absent,
    /// It only returns, with this result if any.
    Trivial(Option<Constant>),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberIndex {
    Field(usize),
    Method(usize),
}

/// A row of `InnerClasses`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerClass {
    pub inner: Type,
    pub outer: Option<Type>,
    pub simple_name: Option<Symbol>,
    pub access: Access,
}

impl<'a> ClassFile<'a> {
    pub fn validate(&self) -> Result<()> {
        self.entries.validate()?;
        self.check_nesting()
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// `false` only if no constant contains the text.
    pub fn may_mention(&self, text: &[u8]) -> bool {
        memchr::memmem::find(&self.bytes[..self.header], text).is_some()
    }

    /// The bytes that a field or a method takes with its attributes, apart from the constant pool.
    pub fn member_size(&self, member: MemberIndex) -> usize {
        match member {
            MemberIndex::Field(index) => self.fields[index].range.len(),
            MemberIndex::Method(index) => self.methods[index].range.len(),
        }
    }

    pub fn minor_version(&self) -> u16 {
        u16_at(self.bytes, 4)
    }

    /// The offset of the attributes of a member, or of the class.
    pub(crate) fn attributes_of(&self, member: Option<MemberIndex>) -> usize {
        match member {
            None => self.attributes,
            Some(MemberIndex::Field(index)) => self.fields[index].attributes(),
            Some(MemberIndex::Method(index)) => self.methods[index].attributes(),
        }
    }

    pub(crate) fn attribute(&self, member: Option<MemberIndex>, name: &[u8]) -> Result<Option<Cursor<'a>>> {
        for attribute in self.attributes_at(self.attributes_of(member)) {
            let attribute = attribute?;
            if attribute.name == name {
                return Ok(Some(attribute.body));
            }
        }
        Ok(None)
    }

    pub fn method_outlines(&self) -> Result<Vec<MethodOutline>> {
        let outline = |(index, member): (usize, &Member)| {
            let mut code_length = 0;
            let code = match self.attribute(Some(MemberIndex::Method(index)), b"Code")? {
                None => CodeShape::Absent,
                Some(mut code) => {
                    code_length = code.take(4).and_then(|_| code.u32())?;
                    match *code.take(code_length as usize)? {
                        [RETURN] => CodeShape::Trivial(None),
                        [ACONST_NULL, _] => CodeShape::Trivial(Some(Constant::Null)),
                        [push @ ICONST_0..=ICONST_5, IRETURN] => {
                            CodeShape::Trivial(Some(Constant::Int((push - ICONST_0).into())))
                        }
                        _ => CodeShape::Other,
                    }
                }
            };
            let method = self.method(member)?;
            let fits = !matches!(code, CodeShape::Trivial(result) if result.map_or(Kind::Void, Constant::kind) != method.proto.result.kind);
            let implied = if method.is_class_initializer() { Access::STATIC } else { Access::empty() };
            Ok(MethodOutline {
                method,
                access: member.access | implied,
                code: if fits { code } else { CodeShape::Other },
                code_length,
            })
        };
        self.methods.iter().enumerate().map(outline).collect()
    }

    pub(crate) fn code(&self, method: usize) -> Result<Option<Code<'a>>> {
        let member = &self.methods[method];
        let is_code = |attribute: &Result<Attribute>| !attribute.as_ref().is_ok_and(|it| it.name != b"Code");
        let attribute = self.attributes_at(member.attributes()).find(is_code);
        attribute.map(|attribute| Code::parse(self, member, attribute?)).transpose()
    }

    /// Whether it has, or may have, a `StackMapTable`.
    pub fn has_frames(&self) -> bool {
        (1..self.entries.count() as u16).any(|index| matches!(self.entries.get(index), [tag::UTF8, _, _, name @ ..] if name == b"StackMapTable"))
    }

    /// Builds SSA for a method that has code. Its call sites count their bootstrap methods from `first_bootstrap`.
    /// References are resolved once for the class, until [`ClassFile::forget_resolved`].
    pub fn read_method(
        &self,
        index: usize,
        first_bootstrap: u16,
        classes: &dyn Classes,
        is_debug: bool,
        reader: &mut Reader,
        body: &mut Body,
    ) -> Result<()> {
        let mut pool = Pool::for_reading(self, classes);
        pool.first_bootstrap = first_bootstrap;
        self.read_code(index, &mut pool, is_debug, reader, body)
    }

    pub(crate) fn read_code(
        &self,
        index: usize,
        pool: &mut Pool<'_, 'a>,
        is_debug: bool,
        reader: &mut Reader,
        body: &mut Body,
    ) -> Result<()> {
        let code = self.code(index)?.expect("its outline showed code");
        // Markers grow as variables times blocks, so a method may fit only without them.
        if !(reader.read(&code, pool, is_debug, body)?
            || is_debug && reader.read(&code, pool, false, body)?)
        {
            bail!("the method is too large to turn into SSA");
        }
        Ok(())
    }

    /// Frees the references that reading has resolved. They are stale once the hierarchy has changed.
    pub fn forget_resolved(&mut self) {
        self.items.take();
    }

    /// Those that are whole.
    fn find_bootstrap_rows(&self) -> Box<[u32]> {
        let Ok(Some(mut cursor)) = self.attribute(None, b"BootstrapMethods") else { return Box::default() };
        let count = cursor.u16().unwrap_or(0);
        let row = |_| {
            let start = cursor.offset as u32;
            cursor.u16().and_then(|_| cursor.table::<2>()).ok().map(|_| start)
        };
        (0..count).map_while(row).collect()
    }

    pub fn bootstrap(&self, index: u16, classes: &dyn Classes) -> Result<Bootstrap> {
        let mut pool = Pool::for_reading(self, classes);
        let Some(&row) =
            self.bootstrap_rows.get_or_init(|| self.find_bootstrap_rows()).get(usize::from(index))
        else {
            bail!("there is no bootstrap method {index}");
        };
        let mut cursor = Cursor::at(self.bytes, row as usize);
        let handle = cursor.u16()?;
        let Item::MethodHandle(method) = pool.item(handle)? else { return Err(wrong_entry(handle)) };
        let argument = |row: &[u8; 2]| match pool.item(u16_at(row, 0))? {
            Item::Constant(constant) => Ok(Loadable::Constant(constant)),
            Item::Class(ty) => Ok(Loadable::Class(ty)),
            Item::MethodType(proto) => Ok(Loadable::MethodType(proto)),
            Item::MethodHandle(handle) => Ok(Loadable::MethodHandle(handle)),
            Item::Dynamic(constant) => Ok(Loadable::Dynamic(constant)),
            Item::Field(_) | Item::Method(_) | Item::CallSite(_) => Err(wrong_entry(u16_at(row, 0))),
        };
        Ok(Bootstrap { method, arguments: cursor.table()?.iter().map(argument).collect::<Result<_>>()? })
    }

    /// The name and the bootstrap method of a `CONSTANT_Dynamic`.
    pub fn dynamic_constant(&self, entry: u16, classes: &dyn Classes) -> Result<(Symbol, Bootstrap)> {
        let payload = self.entries.payload(entry, tag::DYNAMIC)?;
        let (name, _) = self.entries.name_and_type(u16_at(payload, 2))?;
        Ok((Symbol::new(name), self.bootstrap(u16_at(payload, 0), classes)?))
    }

    pub fn field_index(&self, name: Symbol, ty: Type) -> Option<usize> {
        let text = |index: u16| self.entries.utf8(index).unwrap_or_default();
        self.fields
            .iter()
            .position(|field| text(field.name) == name.bytes() && ty.has_descriptor(text(field.descriptor)))
    }

    /// The `ConstantValue` of a static field.
    pub fn constant_value(&self, field: usize) -> Result<Option<Constant>> {
        let is_static = self.fields[field].access.contains(Access::STATIC);
        let attribute =
            self.attribute(Some(MemberIndex::Field(field)), b"ConstantValue")?.filter(|_| is_static);
        attribute.map(|mut cursor| self.entries.constant(cursor.u16()?)).transpose()
    }

    /// An attribute that is one string, such as `Signature` or `SourceFile`.
    pub fn text_attribute(&self, member: Option<MemberIndex>, name: &str) -> Result<Option<Symbol>> {
        let text = |mut cursor: Cursor| self.entries.utf8(cursor.u16()?).map(Symbol::new);
        self.attribute(member, name.as_bytes())?.map(text).transpose()
    }

    /// An attribute that lists classes, such as `Exceptions` or `PermittedSubclasses`.
    pub fn class_list(&self, member: Option<MemberIndex>, name: &str) -> Result<Option<Vec<Type>>> {
        let list = |mut cursor: Cursor| {
            cursor.table::<2>()?.iter().map(|row| self.entries.class(u16_at(row, 0))).collect()
        };
        self.attribute(member, name.as_bytes())?.map(list).transpose()
    }

    pub fn nest_host(&self) -> Result<Option<Type>> {
        self.attribute(None, b"NestHost")?.map(|mut cursor| self.entries.class(cursor.u16()?)).transpose()
    }

    pub fn is_record(&self) -> Result<bool> {
        Ok(self.attribute(None, b"Record")?.is_some())
    }

    /// The class around a local or anonymous one, and the name and descriptor of the method, if any.
    pub fn enclosing_method(&self) -> Result<Option<(Type, Option<[Symbol; 2]>)>> {
        let Some(mut cursor) = self.attribute(None, b"EnclosingMethod")? else { return Ok(None) };
        let (class, method) = (self.entries.class(cursor.u16()?)?, cursor.u16()?);
        let method = (method != 0).then(|| self.entries.name_and_type(method)).transpose()?;
        Ok(Some((class, method.map(|(name, descriptor)| [name, descriptor].map(Symbol::new)))))
    }

    pub fn inner_classes(&self) -> Result<Vec<InnerClass>> {
        let Some(mut cursor) = self.attribute(None, b"InnerClasses")? else { return Ok(Vec::new()) };
        let row = |row: &[u8; 8]| {
            let [inner, outer, name, access] = [0, 2, 4, 6].map(|offset| u16_at(row, offset));
            Ok(InnerClass {
                inner: self.entries.class(inner)?,
                outer: (outer != 0).then(|| self.entries.class(outer)).transpose()?,
                simple_name: (name != 0).then(|| self.entries.utf8(name).map(Symbol::new)).transpose()?,
                access: Access::from_bits_retain(access),
            })
        };
        cursor.table()?.iter().map(row).collect()
    }

    /// The types of the annotations, visible or not. The JVM tolerates broken ones, so those end the list.
    pub fn annotation_types(&self, member: Option<MemberIndex>) -> Vec<Type> {
        let mut types = Vec::new();
        for name in [&b"RuntimeVisibleAnnotations"[..], b"RuntimeInvisibleAnnotations"] {
            let Ok(Some(mut cursor)) = self.attribute(member, name) else { continue };
            let mut finder = crate::attributes::IndexFinder::new(&self.entries, self.major_version);
            _ = (0..cursor.u16().unwrap_or(0)).try_for_each(|_| {
                types.extend(Type::parse(self.entries.utf8(cursor.u16()?)?));
                finder.element_pairs(&mut cursor)
            });
        }
        types
    }

    /// The class with each string that `edit` changes replaced.
    pub fn with_strings(&self, edit: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Vec<u8> {
        let mut bytes = self.bytes[..10].to_vec();
        for index in 1..self.entries.count() as u16 {
            match self.entries.utf8(index).ok().and_then(&edit) {
                Some(text) => {
                    bytes.extend([&[tag::UTF8][..], &(text.len() as u16).to_be_bytes(), &text].concat())
                }
                None => bytes.extend_from_slice(self.entries.get(index)),
            }
        }
        bytes.extend_from_slice(&self.bytes[self.header..]);
        bytes
    }
}
