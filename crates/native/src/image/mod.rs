//! The executable's static data: classes, strings, static fields and the runtime's tables.
//!
//! Nothing is laid out until compiled code or other data refers to it, and the methods that data refers to
//! are only then compiled. So what inlining has made unreachable costs nothing.

mod annotations;
mod classes;
mod ledger;
mod members;
mod profile;
mod root;
mod tables;

use cortado_abi::{
    ARRAY_DATA_OFFSET, ARRAY_LENGTH_OFFSET, DATA_ADDRESS, OBJECT_ALIGNMENT, REFERENCE_SHIFT, REFERENCE_SIZE,
    Span,
};
use cortado_codegen::Global;
use cortado_ir::Constant;
use cortado_model::{Access, FieldRef, Kind, MethodRef, Primitive, Result, Symbol, Type};
use cortado_program::{Item, Slot, StaticValue, string_contents};
use hashbrown::{HashMap, HashSet};

use self::ledger::Ledger;
pub use self::ledger::Owner;
use crate::Environment;
use crate::intrinsics::FILE_FIELD_PREFIX;
use crate::layout::size_of_type;
use crate::lower::Context;

/// A class is preceded by its own address.
pub(crate) const OWN_ADDRESS_OFFSET: i32 = -4;

/// A place in the data that is to hold the address of a method's code.
struct CodeSlot {
    address: u32,
    method: MethodRef,
    is_big_endian: bool,
}

/// An array of bytes that few runs read. The kernel maps 64 KB around each page that is touched, so these go after
/// the classes and strings, and not among them.
struct ColdArray {
    /// Of the reference to it.
    address: u32,
    bytes: Vec<u8>,
    /// The offsets that are to hold code addresses, big-endian.
    code: Vec<(usize, MethodRef)>,
    owner: Owner,
}

pub(crate) struct ImageBuilder<'i> {
    cx: Context<'i>,
    environment: &'i dyn Environment,
    main: (Type, MethodRef),
    data: Vec<u8>,
    /// Every method that is needed, in the order in which that became known.
    pub methods: Vec<MethodRef>,
    needed: HashSet<MethodRef>,
    code_slots: Vec<CodeSlot>,
    cold_arrays: Vec<ColdArray>,
    classes: HashMap<Type, u32>,
    /// In the order of their addresses. Those from `filled` on are still blank.
    class_order: Vec<Type>,
    filled: usize,
    is_selector_used: Vec<bool>,
    strings: HashMap<Symbol, u32>,
    statics: HashMap<(Type, Symbol, Type), u32>,
    static_references: Span,
    static_objects: HashMap<usize, u32>,
    blank_objects: Vec<usize>,
    reference_maps: HashMap<&'i [u32], u32>,
    mutable_objects: Vec<u32>,
    root: Option<u32>,
    records: profile::Records,
    ledger: Ledger,
}

impl<'i> ImageBuilder<'i> {
    pub fn new(cx: Context<'i>, environment: &'i dyn Environment, main: (Type, MethodRef)) -> Self {
        let fields = cx
            .world
            .classes
            .iter()
            .filter_map(|&ty| cx.world.universe.get(ty))
            .flat_map(|class| &class.info.fields);
        let count = fields
            .filter(|field| field.access.contains(Access::STATIC) && field.ty.kind == Kind::Reference)
            .count();
        Self {
            cx,
            environment,
            main,
            data: vec![0; count * REFERENCE_SIZE as usize],
            methods: Vec::new(),
            needed: HashSet::new(),
            code_slots: Vec::new(),
            cold_arrays: Vec::new(),
            classes: HashMap::new(),
            class_order: Vec::new(),
            filled: 0,
            is_selector_used: vec![false; cx.dispatch.selectors.len()],
            strings: HashMap::new(),
            statics: HashMap::new(),
            static_references: Span { start: DATA_ADDRESS, count: 0 },
            static_objects: HashMap::new(),
            blank_objects: Vec::new(),
            reference_maps: HashMap::new(),
            mutable_objects: Vec::new(),
            root: None,
            records: profile::Records::default(),
            ledger: Ledger::default(),
        }
    }

    pub fn need_method(&mut self, method: MethodRef) {
        if self.needed.insert(method) {
            self.methods.push(method);
        }
    }

    /// `None` for code, whose address is not known yet.
    pub fn need(&mut self, global: Global) -> Result<Option<u32>> {
        Ok(Some(match global {
            Global::Method(method) => {
                self.need_method(method);
                return Ok(None);
            }
            Global::Runtime(_) => return Ok(None),
            Global::Class(ty) => self.class(ty),
            Global::String(text) => self.string(text),
            Global::StaticField(field) => {
                self.charging(Owner::Item(Item::Class(field.owner)), |image| image.static_field(field))?
            }
            Global::ImageRoot => self.charging(Owner::TABLES, Self::root)?,
        }))
    }

    fn reserve(&mut self, size: u32, alignment: u32) -> u32 {
        let start = (self.data.len() as u32).next_multiple_of(alignment);
        self.ledger.charge((start + size) as usize - self.data.len());
        self.data.resize((start + size) as usize, 0);
        DATA_ADDRESS + start
    }

    fn write(&mut self, address: u32, bytes: &[u8]) {
        self.data[(address - DATA_ADDRESS) as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn write_u32(&mut self, address: u32, value: u32) {
        self.write(address, &value.to_le_bytes());
    }

    fn write_reference(&mut self, address: u32, object: u32) {
        self.write_u32(address, object >> REFERENCE_SHIFT);
    }

    fn write_code(&mut self, address: u32, method: MethodRef, is_big_endian: bool) {
        self.need_method(method);
        self.code_slots.push(CodeSlot { address, method, is_big_endian });
    }

    fn words(&mut self, words: &[u32]) -> Span {
        let start = self.reserve(size_of_val(words) as u32, 4);
        words.iter().enumerate().for_each(|(index, &word)| self.write_u32(start + 4 * index as u32, word));
        Span { start, count: words.len() as u32 }
    }

    fn object(&mut self, ty: Type, size: u32) -> u32 {
        let class = self.class(ty);
        let address = self.reserve(size.next_multiple_of(OBJECT_ALIGNMENT), OBJECT_ALIGNMENT);
        self.write_u32(address, class);
        address
    }

    fn instance(&mut self, ty: Type) -> u32 {
        self.object(ty, self.cx.platform.layouts.of(self.cx.world.universe, ty).size())
    }

    fn array(&mut self, element: Type, length: usize) -> u32 {
        let address = self.object(
            element.array_of().expect("it was allocated"),
            ARRAY_DATA_OFFSET + length as u32 * size_of_type(element),
        );
        self.write_u32(address + ARRAY_LENGTH_OFFSET, length as u32);
        address
    }

    fn bytes(&mut self, bytes: &[u8]) -> u32 {
        let array = self.array(Type::primitive(Primitive::Byte), bytes.len());
        self.write(array + ARRAY_DATA_OFFSET, bytes);
        array
    }

    fn write_cold_array(&mut self, address: u32, bytes: Vec<u8>, code: Vec<(usize, MethodRef)>) {
        self.class(Type::primitive(Primitive::Byte).array_of().expect("one dimension"));
        code.iter().for_each(|&(_, method)| self.need_method(method));
        self.cold_arrays.push(ColdArray { address, bytes, code, owner: self.ledger.owner });
    }

    fn place_cold_arrays(&mut self) {
        for ColdArray { address, bytes, code, owner } in std::mem::take(&mut self.cold_arrays) {
            let array = self.charging(owner, |image| image.bytes(&bytes));
            self.write_reference(address, array);
            for (offset, method) in code {
                self.write_code(array + ARRAY_DATA_OFFSET + offset as u32, method, true);
            }
        }
    }

    fn references(&mut self, element: Type, objects: &[u32]) -> u32 {
        let array = self.array(element, objects.len());
        for (index, &object) in objects.iter().enumerate() {
            self.write_reference(array + ARRAY_DATA_OFFSET + index as u32 * REFERENCE_SIZE, object);
        }
        array
    }

    /// The address of an instance field of the object's own class, if the class has it.
    fn field(&self, object: u32, ty: Type, name: &str) -> Option<u32> {
        Some(object + self.cx.platform.layouts.named(self.cx.world.universe, ty, name)?.0)
    }

    fn string(&mut self, text: Symbol) -> u32 {
        if let Some(&address) = self.strings.get(&text) {
            return address;
        }
        let (bytes, coder) = string_contents(text);
        let (string, value) =
            self.charging(Owner::STRINGS, |image| (image.instance(Type::string()), image.bytes(&bytes)));
        let [value_at, coder_at] = ["value", "coder"]
            .map(|name| self.field(string, Type::string(), name).expect("JDK 17's strings have it"));
        self.write_reference(value_at, value);
        self.write(coder_at, &[coder]);
        self.strings.insert(text, string);
        string
    }

    fn static_field(&mut self, field: FieldRef) -> Result<u32> {
        let key = (field.owner, field.name, field.ty);
        if let Some(address) = self.statics.get(&key).copied().or_else(|| self.records.address(field)) {
            return Ok(address);
        }
        let file = field
            .name
            .bytes()
            .strip_prefix(FILE_FIELD_PREFIX)
            .filter(|_| field.owner.package() == crate::support::PACKAGE);
        let address = if field.ty.kind == Kind::Reference && file.is_none() {
            self.static_references.count += 1;
            self.static_references.start + (self.static_references.count - 1) * REFERENCE_SIZE
        } else {
            self.reserve(size_of_type(field.ty), size_of_type(field.ty))
        };
        self.statics.insert(key, address);
        if let Some(name) = file {
            let content = self
                .environment
                .jdk_file(&String::from_utf8_lossy(name))?
                .map_or(0, |content| self.charging(Owner::JDK_FILES, |image| image.bytes(&content)));
            self.write_reference(address, content);
        } else if let Some(value) = self.cx.world.initial_value(field) {
            self.write_value(address, field.ty, value);
        }
        Ok(address)
    }

    fn write_value(&mut self, address: u32, ty: Type, value: StaticValue) {
        let shifted = |object: u32| u64::from(object >> REFERENCE_SHIFT);
        let bits = match value {
            StaticValue::Constant(Constant::Int(value)) => value as u64,
            StaticValue::Constant(Constant::Long(value)) => value as u64,
            StaticValue::Constant(Constant::Float(bits)) => bits.into(),
            StaticValue::Constant(Constant::Double(bits)) => bits,
            StaticValue::Constant(Constant::Null) => 0,
            StaticValue::Constant(Constant::String(text)) => shifted(self.string(text)),
            StaticValue::Class(class) => shifted(self.class(class)),
            StaticValue::Object(index) => {
                shifted(self.charging(Owner::OBJECTS, |image| image.static_object(index)))
            }
        };
        self.write(address, &bits.to_le_bytes()[..size_of_type(ty) as usize]);
    }

    /// It is filled with the classes, since objects may lead to each other without end.
    fn static_object(&mut self, index: usize) -> u32 {
        if let Some(&address) = self.static_objects.get(&index) {
            return address;
        }
        let (object, universe) = (self.cx.world.static_object(index), self.cx.world.universe);
        let (address, holds_references) = match object.ty.element() {
            Some(element) => (
                self.array(element, object.length as usize),
                element.kind == Kind::Reference && object.length > 0,
            ),
            None => (
                self.instance(object.ty),
                !self.cx.platform.layouts.of(universe, object.ty).references.is_empty(),
            ),
        };
        self.mutable_objects.extend(holds_references.then_some(address));
        self.static_objects.insert(index, address);
        self.blank_objects.push(index);
        address
    }

    /// Fills everything that has an address but is still blank, and whatever that needs.
    pub fn fill(&mut self) -> Result<()> {
        self.fill_classes()?;
        while let Some(index) = self.blank_objects.pop() {
            let (object, address) = (self.cx.world.static_object(index), self.static_objects[&index]);
            for &(slot, value) in &object.contents {
                let (offset, ty) = match (slot, object.ty.element()) {
                    (Slot::Element(index), Some(element)) => {
                        (ARRAY_DATA_OFFSET + index * size_of_type(element), element)
                    }
                    (Slot::Field(field), _) => {
                        (self.cx.platform.layouts.offset(self.cx.world.universe, field), field.ty)
                    }
                    (Slot::Element(_), None) => unreachable!("only arrays have elements"),
                };
                self.write_value(address + offset, ty, value);
            }
            self.fill_classes()?;
        }
        Ok(())
    }
}
