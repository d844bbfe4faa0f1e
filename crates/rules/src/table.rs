//! The options of ProGuard and R8, and what each takes.

use std::path::PathBuf;

use crate::pattern::Syntax;
use crate::{Destination, Filter, Modifiers, Options, Scope, Specification};

type Field<T> = fn(&mut Options) -> &mut T;

#[derive(Clone, Copy)]
pub(crate) enum Form {
    Keep(Scope, Modifiers),
    If,
    Include,
    BaseDirectory,
    Inputs,
    Outputs,
    Libraries,
    Flag(Field<bool>),
    /// A flag that turns a phase off for the whole program.
    Phase(Field<bool>),
    Filter(Syntax, Field<Filter>),
    File(Field<Option<PathBuf>>),
    Report(Field<Option<Destination>>),
    Classes(Field<Vec<Specification>>),
    Assumption(Field<Vec<Specification>>),
    /// A question or a check, which is for the user to ask and not for a library.
    Question(Field<Vec<Specification>>),
    Optimizations,
    Repackage,
    Flatten,
    DontRepackage,
    SourceFile,
    Target,
    NullChecks,
    LogLevel,
    /// It permits something that we do not do, or tunes how the other tools work.
    Ignored(Arguments),
    /// Ignoring it does not change what the program does, but the user will miss something.
    Lacking(Arguments, &'static str),
    /// Without its effect, the output would not work where it is meant to.
    Refused(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) enum Arguments {
    None,
    One,
    Optional,
    Classes,
}

const SIGNING: Form = Form::Refused("sign the output afterwards, with jarsigner or apksigner");
const UNREPORTED: &str = "this report is not written";

/// Each form, after the names of its options. Of those that start with an abbreviation, ProGuard takes the first.
const OPTIONS: &[(&str, Form)] = &[
    ("include", Form::Include),
    ("basedirectory", Form::BaseDirectory),
    ("injars", Form::Inputs),
    ("outjars", Form::Outputs),
    ("libraryjars", Form::Libraries),
    ("target", Form::Target),
    ("if", Form::If),
    ("keep", Form::Keep(Scope::ClassAndMembers, Modifiers::empty())),
    ("keepclassmembers", Form::Keep(Scope::Members, Modifiers::empty())),
    ("keepclasseswithmembers", Form::Keep(Scope::ClassWithMembers, Modifiers::empty())),
    ("keepnames", Form::Keep(Scope::ClassAndMembers, Modifiers::ALLOW_SHRINKING)),
    ("keepclassmembernames", Form::Keep(Scope::Members, Modifiers::ALLOW_SHRINKING)),
    ("keepclasseswithmembernames", Form::Keep(Scope::ClassWithMembers, Modifiers::ALLOW_SHRINKING)),
    ("keepcode", Form::Classes(|options| &mut options.keep_code)),
    ("printseeds", Form::Report(|options| &mut options.print_seeds)),
    ("keepdirectories", Form::Filter(Syntax::File, |options| &mut options.keep_directories)),
    ("dontshrink", Form::Phase(|options| &mut options.dont_shrink)),
    ("printusage", Form::Report(|options| &mut options.print_usage)),
    ("whyareyoukeeping", Form::Question(|options| &mut options.why_are_you_keeping)),
    ("dontoptimize", Form::Phase(|options| &mut options.dont_optimize)),
    ("optimizationpasses", Form::Ignored(Arguments::One)),
    ("optimizations", Form::Optimizations),
    ("assumenosideeffects", Form::Assumption(|options| &mut options.assume_no_side_effects)),
    ("assumevalues", Form::Assumption(|options| &mut options.assume_values)),
    ("allowaccessmodification", Form::Flag(|options| &mut options.allow_access_modification)),
    ("dontobfuscate", Form::Phase(|options| &mut options.dont_obfuscate)),
    ("printmapping", Form::Report(|options| &mut options.print_mapping)),
    ("applymapping", Form::File(|options| &mut options.apply_mapping)),
    ("obfuscationdictionary", Form::File(|options| &mut options.member_dictionary)),
    ("classobfuscationdictionary", Form::File(|options| &mut options.class_dictionary)),
    ("packageobfuscationdictionary", Form::File(|options| &mut options.package_dictionary)),
    ("useuniqueclassmembernames", Form::Flag(|options| &mut options.use_unique_class_member_names)),
    ("dontusemixedcaseclassnames", Form::Flag(|options| &mut options.dont_use_mixed_case_class_names)),
    ("keeppackagenames", Form::Filter(Syntax::Package, |options| &mut options.keep_package_names)),
    ("flattenpackagehierarchy", Form::Flatten),
    ("repackageclasses defaultpackage", Form::Repackage),
    ("keepattributes", Form::Filter(Syntax::Plain, |options| &mut options.keep_attributes)),
    ("keepparameternames", Form::Flag(|options| &mut options.keep_parameter_names)),
    ("renamesourcefileattribute", Form::SourceFile),
    ("adaptclassstrings", Form::Filter(Syntax::Class, |options| &mut options.adapt_class_strings)),
    ("adaptresourcefilenames", Form::Filter(Syntax::File, |options| &mut options.adapt_resource_file_names)),
    (
        "adaptresourcefilecontents",
        Form::Filter(Syntax::File, |options| &mut options.adapt_resource_file_contents),
    ),
    ("keepkotlinmetadata", Form::Flag(|options| &mut options.keep_kotlin_metadata)),
    ("dontprocesskotlinmetadata", Form::Flag(|options| &mut options.dont_process_kotlin_metadata)),
    ("verbose", Form::Flag(|options| &mut options.verbose)),
    ("dontnote", Form::Filter(Syntax::Class, |options| &mut options.dont_note)),
    ("dontwarn", Form::Filter(Syntax::Class, |options| &mut options.dont_warn)),
    ("ignorewarnings", Form::Flag(|options| &mut options.ignore_warnings)),
    ("printconfiguration", Form::Report(|options| &mut options.print_configuration)),
    ("dontcompress", Form::Filter(Syntax::File, |options| &mut options.dont_compress)),
    ("dontrepackage", Form::DontRepackage),
    ("checkdiscard", Form::Question(|options| &mut options.check_discard)),
    ("checkenumunboxed", Form::Question(|options| &mut options.check_enum_unboxed)),
    ("checkkotlinmetadatadiscarded", Form::Question(|options| &mut options.check_kotlin_metadata_discarded)),
    ("identifiernamestring", Form::Classes(|options| &mut options.identifier_name_string)),
    ("alwaysinline", Form::Classes(|options| &mut options.always_inline)),
    ("convertchecknotnull", Form::Classes(|options| &mut options.convert_check_not_null)),
    ("boundreflection", Form::Classes(|options| &mut options.bound_reflection)),
    ("processkotlinnullchecks", Form::NullChecks),
    ("maximumremovedandroidloglevel", Form::LogLevel),
    (
        "forceprocessing dontpreverify android overloadaggressively mergeinterfacesaggressively \
         skipnonpubliclibraryclasses dontskipnonpubliclibraryclasses dontskipnonpubliclibraryclassmembers \
         optimizeaggressively shrinkunusedprotofields adaptkotlinmetadata invokebasemethod \
         dontshrinkduringoptimization convert_proto_enum_to_string experimentalshrinkunusedprotofields \
         filterlibraryjarswithorginalprogramjars allowruntypeandignoreoptimizationpasses",
        Form::Ignored(Arguments::None),
    ),
    ("protomapping maximuminlinedcodelength", Form::Ignored(Arguments::One)),
    ("runtype laststageoutput", Form::Ignored(Arguments::Optional)),
    (
        "assumenoexternalsideeffects assumenoescapingparameters assumenoexternalreturnvalues \
         checkenumstringsdiscarded isclassnamestring whyarenotsimple",
        Form::Ignored(Arguments::Classes),
    ),
    ("dump", Form::Lacking(Arguments::Optional, UNREPORTED)),
    ("whyareyounotinlining whyareyounotobfuscating", Form::Lacking(Arguments::Classes, UNREPORTED)),
    ("addconfigurationdebugging", Form::Lacking(Arguments::None, "no logging is added to the program")),
    ("zipalign", Form::Lacking(Arguments::One, "align the output afterwards, with zipalign")),
    ("microedition", Form::Refused("the stack maps of Java ME are not written")),
    ("keystore keystorepassword keyalias keypassword", SIGNING),
];

/// Those without a flag permit what we do not do to a kept item.
pub(crate) const MODIFIERS: &[(&str, Modifiers)] = &[
    ("allowshrinking", Modifiers::ALLOW_SHRINKING),
    ("allowoptimization", Modifiers::ALLOW_OPTIMIZATION),
    ("allowobfuscation", Modifiers::ALLOW_OBFUSCATION),
    ("allowrepackage", Modifiers::empty()),
    ("allowannotationremoval", Modifiers::empty()),
    ("includedescriptorclasses", Modifiers::INCLUDE_DESCRIPTOR_CLASSES),
    ("includecode", Modifiers::INCLUDE_CODE),
    ("allowaccessmodification", Modifiers::empty()),
    ("allowfinalmodification", Modifiers::empty()),
    ("allowpermittedsubclassesremoval", Modifiers::empty()),
    ("disallowaccessmodification", Modifiers::DISALLOW_MODIFICATION),
    ("disallowfinalmodification", Modifiers::DISALLOW_MODIFICATION),
    ("disallowcodereplacement", Modifiers::empty()),
];

/// The first option whose name passes the test.
pub(crate) fn find(test: impl Fn(&str) -> bool) -> Option<(&'static str, Form)> {
    OPTIONS.iter().find_map(|&(names, form)| Some((names.split(' ').find(|name| test(name))?, form)))
}
