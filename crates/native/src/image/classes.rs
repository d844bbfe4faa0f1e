//! Class objects. One has an address as soon as it is needed, and is filled later, since filling it needs
//! other classes.

use std::mem::offset_of;

use cortado_abi::{ClassHeader, KnownField, OBJECT_ALIGNMENT, class_flags};
use cortado_model::{Access, Kind, Primitive, Result, Shape, Symbol, Type};
use cortado_program::Class;

use super::{ImageBuilder, OWN_ADDRESS_OFFSET, Owner};
use crate::layout::size_of_type;
use crate::roots::{RELATIONS, enum_values, related_classes};
use crate::support::Helper;

/// `ACC_SUPER`, which reflection hides.
const SUPER: Access = Access::SYNCHRONIZED;
const SYNTHETIC: Access = Access::from_bits_retain(0x1000);

const REFERENCE_KINDS: [(&[u8], u32); 4] = [
    (b"java/lang/ref/SoftReference", class_flags::SOFT_REFERENCE),
    (b"java/lang/ref/WeakReference", class_flags::WEAK_REFERENCE),
    (b"java/lang/ref/FinalReference", class_flags::FINAL_REFERENCE),
    (b"java/lang/ref/PhantomReference", class_flags::PHANTOM_REFERENCE),
];

/// As `Class.getName`.
pub(super) fn binary_name(ty: Type) -> Symbol {
    match ty.shape {
        Shape::Primitive(primitive) => format!("{primitive:?}").to_lowercase().as_str().into(),
        _ => Symbol::new(
            &ty.name().iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect::<Vec<_>>(),
        ),
    }
}

/// The class whose table of virtual methods serves `ty`.
fn receiver_class(ty: Type) -> Type {
    if ty.element().is_some() { Type::object() } else { ty }
}

impl<'i> ImageBuilder<'i> {
    pub(super) fn class(&mut self, ty: Type) -> u32 {
        if let Some(&address) = self.classes.get(&ty) {
            return address;
        }
        let address = self.charging(Owner::of_class(ty), |image| {
            let own_address = image.reserve(4, 4);
            let padding = if own_address.is_multiple_of(OBJECT_ALIGNMENT) { 4 } else { 0 };
            image.reserve(padding, 4);
            image.reserve(image.cx.dispatch.class_size(receiver_class(ty)), OBJECT_ALIGNMENT)
        });
        self.write_u32(address.wrapping_add_signed(OWN_ADDRESS_OFFSET), address);
        self.classes.insert(ty, address);
        self.class_order.push(ty);
        self.mutable_objects.push(address);
        address
    }

    pub(super) fn class_array(&mut self, classes: impl IntoIterator<Item = Type>) -> u32 {
        let addresses: Vec<u32> = classes.into_iter().map(|ty| self.class(ty)).collect();
        self.references(Type::class(), &addresses)
    }

    /// Fills the classes that are still blank, and any that those need.
    pub(super) fn fill_classes(&mut self) -> Result<()> {
        while let Some(&ty) = self.class_order.get(self.filled) {
            self.filled += 1;
            let address = self.classes[&ty];
            self.charging(Owner::of_class(ty), |image| {
                image.fill_header(ty, address);
                image.fill_description(ty, address)
            })?;
            for &selector in self.cx.dispatch.table(receiver_class(ty)) {
                if self.is_selector_used[selector] {
                    self.fill_slot(ty, selector);
                }
            }
        }
        Ok(())
    }

    pub fn use_selector(&mut self, selector: usize) {
        if std::mem::replace(&mut self.is_selector_used[selector], true) {
            return;
        }
        let receivers = &self.cx.dispatch.selectors[selector].receivers;
        let takes_arrays = receivers.contains(&Type::object());
        let arrays: Vec<Type> =
            self.class_order.iter().copied().filter(|ty| takes_arrays && ty.element().is_some()).collect();
        for &ty in receivers.iter().chain(&arrays) {
            if self.classes.contains_key(&ty) {
                self.fill_slot(ty, selector);
            }
        }
    }

    fn fill_slot(&mut self, ty: Type, selector: usize) {
        let (universe, selector) = (self.cx.world.universe, &self.cx.dispatch.selectors[selector]);
        let resolved = universe.method(selector.resolved).expect("it was resolved");
        let target =
            universe.select(ty, resolved).map_or(Helper::AbstractMethod.method(), |method| method.reference);
        self.write_code(self.classes[&ty] + selector.offset, target, false);
    }

    fn flags(&self, ty: Type) -> u32 {
        let (world, universe) = (self.cx.world, self.cx.world.universe);
        let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
        let origin = flag(universe.get(ty.base()).is_some_and(Class::is_program), class_flags::PROGRAM);
        let Some(class) = universe.get(ty) else {
            let of_array = |element: Type| {
                class_flags::ARRAY
                    | class_flags::INSTANTIATED
                    | flag(element.kind == Kind::Reference, class_flags::HOLDS_REFERENCES)
            };
            return origin
                | class_flags::INITIALIZABLE
                | ty.element().map_or(class_flags::PRIMITIVE, of_array);
        };
        let reference_kind = |parent: &Class| {
            REFERENCE_KINDS.iter().find(|kind| kind.0 == parent.info.ty.name()).map(|kind| kind.1)
        };
        origin
            | universe.superclasses(ty).find_map(reference_kind).unwrap_or(0)
            | flag(
                class.initializer().is_some_and(|it| it.declared.is_some()),
                class_flags::DECLARES_INITIALIZER,
            )
            | flag(class.info.is_interface(), class_flags::INTERFACE)
            | flag(world.is_instantiated(ty) && universe.is_finalizable(ty), class_flags::FINALIZABLE)
            | flag(class.file.is_none(), class_flags::HIDDEN)
            | flag(world.is_instantiated(ty), class_flags::INSTANTIATED)
            | flag(world.is_initializable(ty) || !world.starts_uninitialized(ty), class_flags::INITIALIZABLE)
            | flag(class.file.as_ref().is_some_and(|file| file.is_record() == Ok(true)), class_flags::RECORD)
    }

    fn fill_header(&mut self, ty: Type, address: u32) {
        let (world, dispatch) = (self.cx.world, self.cx.dispatch);
        let at = |offset: usize| address + offset as u32;
        let class_class = self.class(Type::class());
        self.write_u32(address, class_class);
        self.write_u32(at(offset_of!(ClassHeader, flags)), self.flags(ty));
        let object_id = dispatch.ids(Type::object()).map_or(0, |ids| ids.0);
        let (first, last) =
            dispatch.ids(ty).unwrap_or((if ty.kind == Kind::Reference { object_id } else { 0 }, 0));
        self.write_u32(at(offset_of!(ClassHeader, type_id)), first);
        self.write_u32(at(offset_of!(ClassHeader, last_subtype_id)), last);
        self.write_u32(at(offset_of!(ClassHeader, interface_bit)), dispatch.interface_bit(ty).unwrap_or(0));
        self.write_u32(at(offset_of!(ClassHeader, init_state)), world.starts_uninitialized(ty).into());
        let (superclass, supertypes) = match (ty.shape, world.universe.get(ty)) {
            (Shape::Array(element), _) => {
                let component = self.class(element);
                self.write_u32(at(offset_of!(ClassHeader, instance_size)), size_of_type(element).ilog2());
                self.write_reference(at(offset_of!(ClassHeader, component_type)), component);
                self.write_reference(component + offset_of!(ClassHeader, array_class) as u32, address);
                (Some(Type::object()), vec![Type::cloneable(), Type::serializable()])
            }
            (_, Some(class)) => {
                let layout = self.cx.platform.layouts.of(world.universe, ty);
                let map = self.reference_map(&layout.references);
                self.write_u32(at(offset_of!(ClassHeader, instance_size)), layout.size());
                self.write_u32(at(offset_of!(ClassHeader, reference_map)), map);
                let supertypes = world.universe.supertypes(ty).into_iter().map(|parent| parent.info.ty);
                (class.info.superclass.filter(|_| !class.info.is_interface()), supertypes.collect())
            }
            _ => (None, Vec::new()),
        };
        let superclass = superclass.map_or(0, |parent| self.class(parent));
        self.write_reference(at(offset_of!(ClassHeader, superclass)), superclass);
        for bit in supertypes.into_iter().filter_map(|parent| dispatch.interface_bit(parent)) {
            self.data[(address - cortado_abi::DATA_ADDRESS + bit / 8) as usize] |= 1 << (bit % 8);
        }
    }

    fn reference_map(&mut self, offsets: &'i [u32]) -> u32 {
        if let Some(&address) = self.reference_maps.get(offsets) {
            return address;
        }
        let address = self.words(&[&[offsets.len() as u32], offsets].concat()).start;
        self.reference_maps.insert(offsets, address);
        address
    }

    /// The address of a field of a class object, if any code reads that field.
    fn wanted(&self, class: u32, name: &str) -> Option<u32> {
        let is_read = KnownField::ALL.contains(&("java/lang/Class", name))
            || self.cx.world.is_read(Type::class(), name.into());
        is_read.then(|| self.field(class, Type::class(), name)).flatten()
    }

    fn fill_text(&mut self, class: u32, name: &str, text: impl FnOnce() -> Option<Symbol>) {
        if let Some((at, text)) = self.wanted(class, name).and_then(|at| Some((at, text()?))) {
            let string = self.string(text);
            self.write_reference(at, string);
        }
    }

    fn fill_classes_field(&mut self, class: u32, name: &str, classes: impl FnOnce() -> Option<Vec<Type>>) {
        let Some((at, mut classes)) = self.wanted(class, name).and_then(|at| Some((at, classes()?))) else {
            return;
        };
        classes.retain(|&ty| self.cx.world.is_reached(ty));
        let is_list = self
            .cx
            .platform
            .layouts
            .named(self.cx.world.universe, Type::class(), name)
            .is_some_and(|(_, ty)| ty != Type::class());
        let value =
            if is_list { self.class_array(classes) } else { classes.first().map_or(0, |&ty| self.class(ty)) };
        self.write_reference(at, value);
    }

    fn modifiers(&self, ty: Type) -> Access {
        let own = self.cx.world.universe.get(ty.base()).map_or(Access::PUBLIC, |class| {
            let nested = class.file.as_ref().and_then(|file| {
                file.inner_classes().ok()?.into_iter().find(|row| row.inner == class.info.ty)
            });
            let declared = nested.map_or(class.info.access, |row| row.access).difference(SUPER);
            // As the JVM's class for a lambda.
            if class.file.is_none() { Access::FINAL | SYNTHETIC } else { declared }
        });
        let visibility = own & (Access::PUBLIC | Access::PROTECTED | Access::PRIVATE);
        if ty.shape == Shape::Class { own } else { visibility | Access::ABSTRACT | Access::FINAL }
    }

    fn fill_description(&mut self, ty: Type, address: u32) -> Result<()> {
        let (world, universe) = (self.cx.world, self.cx.world.universe);
        self.fill_text(address, "name", || Some(binary_name(ty)));
        self.fill_text(address, "moduleName", || {
            universe.get(ty.base()).map_or(Some("java.base".into()), |class| class.module)
        });
        if let Some(at) = self.wanted(address, "modifiers") {
            self.write_u32(at, self.modifiers(ty).bits().into());
        }
        let Some(class) = universe.get(ty) else {
            let of_arrays = ty.element().into_iter().flat_map(|_| [Type::cloneable(), Type::serializable()]);
            self.fill_classes_field(address, "interfaces", || Some(of_arrays.collect()));
            return Ok(());
        };
        let file = class.file.as_ref();
        self.fill_classes_field(address, "interfaces", || Some(class.info.interfaces.to_vec()));
        self.fill_classes_field(address, "initializeFirst", || {
            let earlier: Vec<Type> = universe
                .initialized_first(class)
                .into_iter()
                .filter(|&ty| world.starts_uninitialized(ty))
                .collect();
            (!earlier.is_empty()).then_some(earlier)
        });
        RELATIONS
            .into_iter()
            .for_each(|name| self.fill_classes_field(address, name, || related_classes(class, name)));
        self.fill_text(address, "sourceFile", || file?.text_attribute(None, "SourceFile").ok()?);
        self.fill_text(address, "genericSignature", || file?.text_attribute(None, "Signature").ok()?);
        self.fill_text(address, "simpleBinaryName", || {
            Some(
                file?
                    .inner_classes()
                    .ok()?
                    .into_iter()
                    .find(|row| row.inner == ty)?
                    .simple_name
                    .unwrap_or("".into()),
            )
        });
        for (index, name) in ["enclosingMethodName", "enclosingMethodDescriptor"].into_iter().enumerate() {
            self.fill_text(address, name, || Some(file?.enclosing_method().ok()??.1?[index]));
        }
        for (name, method) in
            [("initializer", world.initializer_to_run(ty)), ("enumValues", enum_values(class))]
        {
            if let Some((at, method)) =
                self.wanted(address, name).zip(method.filter(|&method| world.body(method).is_some()))
            {
                self.write_code(at, method, false);
            }
        }
        if let Some(at) = self.wanted(address, "annotations") {
            let annotations = self.annotations(class);
            self.write_reference(at, annotations);
        }
        if let Some(at) = self.wanted(address, "members").filter(|_| world.has_members(ty)) {
            self.write_members(at, class)?;
        }
        Ok(())
    }
}

pub(super) fn primitive_types() -> impl Iterator<Item = Type> {
    Primitive::ELEMENTS.into_iter().chain([Primitive::Void]).map(Type::primitive)
}
