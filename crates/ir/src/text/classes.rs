//! Parses class declarations, which give tests a hierarchy and fields to resolve against.

use cortado_model::{Access, ClassInfo, Classes, FieldInfo, Origin, Result, Type};

use super::members::{parse_access, parse_class_name, parse_variable, take_access_flag};
use super::tokens::Tokens;
use super::vocabulary::meaning;

const ORIGINS: &[(&str, Origin)] = &[("library", Origin::Library), ("classpath", Origin::ClassPath)];

fn plain_class(ty: Type, access: Access, origin: Origin) -> ClassInfo {
    ClassInfo {
        ty,
        access,
        superclass: (ty != Type::object()).then(Type::object),
        interfaces: [].into(),
        fields: [].into(),
        has_strict_finals: true,
        origin,
    }
}

/// Reads what follows the word `class`, and adds it to `classes`.
pub(super) fn parse_class(tokens: &mut Tokens, classes: &mut Vec<ClassInfo>) -> Result<()> {
    let (mut access, mut origin, mut has_strict_finals) = (Access::empty(), Origin::Program, true);
    loop {
        if let Some(flag) = take_access_flag(tokens) {
            access |= flag;
        } else if let Some(stated) = tokens.take_word(|word| meaning(ORIGINS, word)) {
            origin = stated;
        } else if tokens.eat_word("loose_finals") {
            has_strict_finals = false;
        } else {
            break;
        }
    }
    let ty = parse_class_name(tokens)?;
    if classes.class(ty).is_some() {
        return tokens.error(format_args!("the class {ty} is declared twice"));
    }
    let mut class = ClassInfo { has_strict_finals, ..plain_class(ty, access, origin) };
    if tokens.eat_word("extends") {
        class.superclass = Some(parse_class_name(tokens)?);
    }
    if tokens.eat_word("implements") {
        let mut interfaces = vec![parse_class_name(tokens)?];
        while tokens.eat(',') {
            interfaces.push(parse_class_name(tokens)?);
        }
        class.interfaces = interfaces.into();
    }
    if tokens.eat('{') {
        class.fields = parse_fields(tokens)?.into();
    }
    classes.push(class);
    tokens.end_line()
}

fn parse_fields(tokens: &mut Tokens) -> Result<Vec<FieldInfo>> {
    let mut fields = Vec::new();
    loop {
        tokens.skip_blank_lines();
        if tokens.eat('}') {
            return Ok(fields);
        }
        let access = parse_access(tokens);
        let (name, ty) = parse_variable(tokens)?;
        fields.push(FieldInfo { name, ty, access });
        tokens.eat(',');
    }
}

/// Without these two, nearly every question about the hierarchy would have no answer.
pub(super) fn supply_platform(classes: &mut Vec<ClassInfo>) {
    for (ty, access) in [(Type::object(), Access::PUBLIC), (Type::string(), Access::PUBLIC | Access::FINAL)] {
        if classes.class(ty).is_none() {
            classes.push(plain_class(ty, access, Origin::Library));
        }
    }
}
