//! Types, flags and member references, each printer beside its parser.

use std::fmt::{self, Display};

use cortado_model::{
    Access, CallSite, Classes, Declaration, DynamicConstant, FieldRef, Kind, MethodHandle, MethodRef, Proto,
    Referent, Result, Shape, Symbol, Type,
};

use super::literal;
use super::tokens::{Token, Tokens};
use super::vocabulary::{KINDS, meaning};

pub(super) fn class(ty: Type) -> impl Display {
    fmt::from_fn(move |f| match ty.shape {
        // Only a broken body has one here, and it must not pass for the class of that name.
        Shape::Primitive(_) => write!(f, "?{ty}"),
        _ if ty.name() == b"all" || KINDS.iter().any(|kind| kind.0.as_bytes() == ty.name()) => {
            literal::quoted(ty.name()).fmt(f)
        }
        _ => literal::name(ty.name()).fmt(f),
    })
}

pub(super) fn parse_class_name(tokens: &mut Tokens) -> Result<Type> {
    tokens.name("a class or an array type", |name| Type::named(name.bytes()))
}

/// What follows the colon after a value's name.
pub(super) fn annotation(kind: Kind, ty: Option<Type>) -> impl Display {
    fmt::from_fn(move |f| match ty {
        Some(ty) if kind == Kind::Reference => class(ty).fmt(f),
        Some(ty) => write!(f, "{} {}", kind.name(), class(ty)),
        None => f.write_str(kind.name()),
    })
}

pub(super) fn parse_annotation(tokens: &mut Tokens) -> Result<(Kind, Option<Type>)> {
    match tokens.take_word(|word| meaning(KINDS, word)) {
        Some(kind) => Ok((kind, None)),
        None => Ok((Kind::Reference, Some(parse_class_name(tokens)?))),
    }
}

/// A word for each flag. Those that [`Access`] has no name for come last, as one number.
pub(super) fn access_words(access: Access) -> Vec<String> {
    let unnamed = access.bits() & !Access::all().bits();
    let named = access.iter_names().map(|(name, _)| name.to_lowercase());
    named.chain((unnamed != 0).then(|| format!("{unnamed:#06x}"))).collect()
}

pub(super) fn take_access_flag(tokens: &mut Tokens) -> Option<Access> {
    tokens.take_modifier(|word| match word.strip_prefix("0x") {
        Some(digits) => u16::from_str_radix(digits, 16).ok().map(Access::from_bits_retain),
        None => Access::from_name(&word.to_uppercase()).filter(|_| word == word.to_lowercase()),
    })
}

pub(super) fn parse_access(tokens: &mut Tokens) -> Access {
    std::iter::from_fn(|| take_access_flag(tokens)).collect()
}

/// A field or a variable, as `name:descriptor`.
pub(super) fn variable(name: Symbol, ty: Type) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{}:{}", literal::name(name.bytes()), literal::name(&ty.descriptor())))
}

pub(super) fn parse_variable(tokens: &mut Tokens) -> Result<(Symbol, Type)> {
    Ok((tokens.name("a name", Some)?, parse_descriptor(tokens)?))
}

fn parse_descriptor(tokens: &mut Tokens) -> Result<Type> {
    tokens.expect(':')?;
    tokens.name("a descriptor such as `I` or `Ljava/lang/String;`", |text| Type::parse(text.bytes()))
}

pub(super) fn proto(proto: Proto) -> impl Display {
    fmt::from_fn(move |f| {
        match proto.parameters.iter().chain([&proto.result]).all(|ty| literal::is_word(&ty.descriptor())) {
            true => proto.fmt(f),
            false => literal::quoted(&proto.descriptor).fmt(f),
        }
    })
}

pub(super) fn parse_proto(tokens: &mut Tokens) -> Result<Proto> {
    const WHAT: &str = "a method descriptor such as `(IJ)V`";
    if !tokens.eat('(') {
        return tokens.name(WHAT, |text| Proto::parse(text.bytes()));
    }
    let parameters: String = std::iter::from_fn(|| tokens.take_word(Some)).collect();
    tokens.expect(')')?;
    let descriptor = format!("({parameters}){}", tokens.word("the descriptor of a result")?);
    let proto = Proto::parse(Symbol::from(&*descriptor).bytes());
    proto.map_or_else(|| tokens.error(format_args!("expected {WHAT}, found `{descriptor}`")), Ok)
}

/// Always with its declaration, so that a body reads back without its classes.
pub(super) fn field(field: FieldRef) -> impl Display {
    fmt::from_fn(move |f| {
        let words = field.declaration.map_or(vec!["unresolved".into()], |Declaration { holder, access }| {
            let inherited = (holder != field.owner).then(|| format!("in {}", class(holder)));
            access_words(access).into_iter().chain(inherited).collect()
        });
        write!(f, "{}.{} {{{}}}", class(field.owner), variable(field.name, field.ty), words.join(" "))
    })
}

pub(super) fn parse_field(tokens: &mut Tokens, classes: &dyn Classes) -> Result<FieldRef> {
    let owner = parse_class_name(tokens)?;
    tokens.expect('.')?;
    let (name, ty) = parse_variable(tokens)?;
    let mut declaration = None;
    if tokens.eat('{') {
        if !tokens.eat_word("unresolved") {
            let access = parse_access(tokens);
            let holder = if tokens.eat_word("in") { parse_class_name(tokens)? } else { owner };
            declaration = Some(Declaration { holder, access });
        }
        tokens.expect('}')?;
    } else {
        declaration = classes.resolve_field(owner, name, ty);
        // A misspelt name would otherwise be a barrier, and a test would pass for the wrong reason.
        if declaration.is_none() {
            return tokens.error(format_args!(
                "the field {owner}.{} is not declared: declare it, or follow it with `{{}}` or `{{unresolved}}`",
                variable(name, ty)
            ));
        }
    }
    Ok(FieldRef::new(owner, name, ty, declaration))
}

/// `expect_interface` is what the context implies about the owner.
pub(super) fn method(method: MethodRef, expect_interface: bool) -> impl Display {
    fmt::from_fn(move |f| {
        if method.owner_is_interface != expect_interface {
            f.write_str(if method.owner_is_interface { "of_interface " } else { "of_class " })?;
        }
        write!(f, "{}.{}{}", class(method.owner), literal::name(method.name.bytes()), proto(method.proto))
    })
}

pub(super) fn parse_method(tokens: &mut Tokens, expect_interface: bool) -> Result<MethodRef> {
    let stated = tokens.take_modifier(|word| meaning(&[("of_interface", true), ("of_class", false)], word));
    let owner = parse_class_name(tokens)?;
    tokens.expect('.')?;
    let name = tokens.name("the name of a method", Some)?;
    Ok(MethodRef::new(owner, name, parse_proto(tokens)?, stated.unwrap_or(expect_interface)))
}

pub(super) fn handle(handle: MethodHandle) -> impl Display {
    fmt::from_fn(move |f| match handle.referent {
        Referent::Field(referent) => write!(f, "{} {}", handle.reference_kind, field(referent)),
        Referent::Method(referent) => write!(f, "{} {}", handle.reference_kind, method(referent, false)),
    })
}

pub(super) fn parse_handle(tokens: &mut Tokens, classes: &dyn Classes) -> Result<MethodHandle> {
    let reference_kind = tokens.expect_with("a reference kind from 1 to 9", |word| word.parse().ok())?;
    let referent = match tokens.peek_at(3) {
        Token::Mark(':') => Referent::Field(parse_field(tokens, classes)?),
        _ => Referent::Method(parse_method(tokens, false)?),
    };
    Ok(MethodHandle::new(reference_kind, referent))
}

pub(super) fn call_site(site: CallSite) -> impl Display {
    fmt::from_fn(move |f| {
        let name = literal::name(site.name.bytes());
        write!(f, "{}#{} {name}{}", class(site.holder), site.bootstrap, proto(site.proto))
    })
}

pub(super) fn parse_call_site(tokens: &mut Tokens) -> Result<CallSite> {
    let (holder, bootstrap) = parse_table_entry(tokens)?;
    Ok(CallSite::new(holder, bootstrap, tokens.name("a name", Some)?, parse_proto(tokens)?))
}

pub(super) fn dynamic_constant(constant: DynamicConstant) -> impl Display {
    fmt::from_fn(move |f| {
        write!(
            f,
            "{}#{}:{}",
            class(constant.holder),
            constant.entry,
            literal::name(&constant.ty.descriptor())
        )
    })
}

pub(super) fn parse_dynamic_constant(tokens: &mut Tokens) -> Result<DynamicConstant> {
    let (holder, entry) = parse_table_entry(tokens)?;
    Ok(DynamicConstant::new(holder, entry, parse_descriptor(tokens)?))
}

fn parse_table_entry(tokens: &mut Tokens) -> Result<(Type, u16)> {
    let holder = parse_class_name(tokens)?;
    tokens.expect('#')?;
    Ok((holder, tokens.expect_with("an index", |word| word.parse().ok())?))
}
