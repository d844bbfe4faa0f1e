//! The large parts of the JDK that common calls lead to, and what a program must do to need each.

use cortado_ir::Constant;
use cortado_program::{Argument, Gate, Opener, Stub, UrlUse};

const FORMAT: &str = "java/util/Formatter.parse";
const REGEX: &str = "java/util/regex/Pattern.<init>";
const DESERIALIZED_REGEX: Opener = Opener::Call("java/util/regex/Pattern.readObject");
/// `Pattern.CANON_EQ`.
const CANONICAL_EQUIVALENCE: i32 = 0x80;

pub(crate) const GATES: &[Gate] = &[
    Gate {
        methods: &["java/util/Formatter$FormatSpecifier.printDateTime"],
        openers: &[Opener::Argument(FORMAT, 1, |it| has_text(it, |it| has_conversion(it, 't')))],
        stub: Stub::Throws,
    },
    Gate {
        methods: &["java/util/Formatter$FormatSpecifier.hexDouble"],
        openers: &[Opener::Argument(FORMAT, 1, |it| has_text(it, |it| has_conversion(it, 'a')))],
        stub: Stub::Throws,
    },
    Gate {
        methods: &["java/util/Formatter$FormatSpecifier.print(Ljava/math/BigDecimal;"],
        openers: &[Opener::Instance("java/math/BigDecimal")],
        stub: Stub::Throws,
    },
    Gate {
        methods: &["java/lang/String.replaceByPattern"],
        openers: &[
            Opener::Argument("java/lang/String.replaceAll", 1, |it| has_text(it, needs_pattern)),
            Opener::Argument("java/lang/String.replaceAll", 2, |it| {
                matches!(it, Argument::Constant(Constant::Null))
                    || has_text(it, |it| it.contains(['$', '\\']))
            }),
        ],
        stub: Stub::Throws,
    },
    Gate {
        methods: &["java/lang/String.splitByPattern"],
        openers: &[Opener::Argument("java/lang/String.split(Ljava/lang/String;I", 1, |it| {
            has_text(it, needs_pattern)
        })],
        stub: Stub::Throws,
    },
    Gate {
        methods: &["java/util/regex/Pattern.normalize(", "java/util/regex/Pattern$NFCCharProperty.match"],
        openers: &[
            Opener::Argument(REGEX, 1, |it| has_text(it, embeds_equivalence_flag)),
            Opener::Argument(
                REGEX,
                2,
                |it| !matches!(it, Argument::Constant(Constant::Int(flags)) if flags & CANONICAL_EQUIVALENCE == 0),
            ),
            DESERIALIZED_REGEX,
        ],
        stub: Stub::Throws,
    },
    Gate {
        methods: &["java/util/regex/Pattern.N"],
        openers: &[
            Opener::Argument(REGEX, 1, |it| has_text(it, |it| it.contains("\\N"))),
            DESERIALIZED_REGEX,
        ],
        stub: Stub::Throws,
    },
    Gate {
        methods: &[
            "java/util/regex/CharPredicates.forUnicodeScript",
            "java/util/regex/CharPredicates.forUnicodeBlock",
        ],
        openers: &[Opener::Argument(REGEX, 1, |it| has_text(it, names_script_or_block)), DESERIALIZED_REGEX],
        stub: Stub::Throws,
    },
    // `TreeMap.putAll` and others share code with `readObject`, and pass null for its stream.
    Gate {
        methods: &[
            "java/io/ObjectInputStream.readObject0",
            "java/io/ObjectInputStream.defaultReadObject",
            "java/io/ObjectInputStream.readFields",
            "java/io/ObjectInputStream.filterCheck",
        ],
        openers: &[Opener::Instance("java/io/ObjectInputStream")],
        stub: Stub::Throws,
    },
    Gate {
        methods: &["java/io/ObjectOutputStream.writeObject0"],
        openers: &[Opener::Instance("java/io/ObjectOutputStream")],
        stub: Stub::Throws,
    },
    // A keep rule for a protocol's handler opens its gate too.
    Gate {
        methods: &["jdk/internal/cortado/Handlers.openJar", "jdk/internal/cortado/Handlers.ofImage"],
        openers: &[
            Opener::Url(UrlUse::OpenedForProgram),
            Opener::Instance("java/net/URLClassLoader"),
            Opener::Instance("sun/net/www/protocol/jar/JarURLConnection"),
            Opener::Instance("sun/net/www/protocol/jrt/Handler"),
        ],
        stub: Stub::ReturnsNull,
    },
    Gate {
        methods: &["jdk/internal/cortado/Handlers.ofNetwork"],
        openers: &[
            Opener::Url(UrlUse::Opened),
            Opener::Instance("sun/net/www/protocol/http/Handler"),
            Opener::Instance("sun/net/www/protocol/ftp/Handler"),
            Opener::Instance("sun/net/www/protocol/mailto/Handler"),
        ],
        stub: Stub::ReturnsNull,
    },
    // TLS is larger than all the other protocols, and every XML parser could fetch a document.
    Gate {
        methods: &["jdk/internal/cortado/Handlers.ofHttps"],
        openers: &[
            Opener::Url(UrlUse::OpenedForProgram),
            Opener::Instance("sun/net/www/protocol/https/Handler"),
        ],
        stub: Stub::ReturnsNull,
    },
    // Only an authenticator has passwords to give.
    Gate {
        methods: &["sun/net/www/protocol/http/NTLMAuthenticationProxy.tryLoadNTLMAuthentication"],
        openers: &[Opener::Instance("java/net/Authenticator")],
        stub: Stub::ReturnsNull,
    },
    Gate {
        methods: &["java/nio/charset/Charset.lookupExtendedCharset"],
        openers: &[Opener::Argument("java/nio/charset/Charset.lookup(", 0, names_rare_charset)],
        stub: Stub::ReturnsNull,
    },
    Gate {
        methods: &["java/nio/charset/Charset.lookupViaProviders"],
        openers: &[Opener::ProgramInstance("java/nio/charset/spi/CharsetProvider")],
        stub: Stub::ReturnsNull,
    },
    Gate {
        methods: &[
            "sun/util/locale/provider/SPILocaleProviderAdapter.findInstalledProvider",
            "java/util/NumberSymbols.ofAnyProvider",
        ],
        openers: &[Opener::ProgramInstance("java/util/spi/LocaleServiceProvider")],
        stub: Stub::ReturnsNull,
    },
    Gate {
        methods: &["sun/util/logging/PlatformLogger.throughLogging"],
        openers: &[Opener::Call("java/util/logging/LogManager.getLogManager")],
        stub: Stub::ReturnsNull,
    },
];

/// Whether the argument may be a string for which the test holds.
fn has_text(argument: Argument, test: fn(&str) -> bool) -> bool {
    match argument {
        Argument::Constant(Constant::String(text)) => test(&String::from_utf8_lossy(text.bytes())),
        Argument::Constant(_) => false,
        Argument::ResultOf(_) => true,
    }
}

fn has_conversion(format: &str, letter: char) -> bool {
    let mut conversions =
        format.split('%').skip(1).filter_map(|rest| rest.chars().find(char::is_ascii_alphabetic));
    conversions.any(|conversion| conversion.eq_ignore_ascii_case(&letter))
}

/// Holds at least where the overlay's `String.plainText` finds no plain text.
fn needs_pattern(regex: &str) -> bool {
    match regex.as_bytes() {
        [b'\\', mark] => !mark.is_ascii_punctuation(),
        bytes => {
            bytes.is_empty() || bytes.iter().any(|byte| !byte.is_ascii() || b".$|()[{^?*+\\".contains(byte))
        }
    }
}

/// As `(?ic)` does. In the mode with comments, spaces and comments may stand among the flags.
fn embeds_equivalence_flag(regex: &str) -> bool {
    let is_among_flags = |c: char| c <= ' ' || "?-idmsuxU".contains(c);
    regex.split('(').skip(1).any(|group| {
        let rest = group.trim_start_matches(is_among_flags);
        rest.starts_with('#') || rest.starts_with('c') && group[..group.len() - rest.len()].contains('?')
    })
}

/// As `\p{IsLatin}`, `\p{InGreek}` and `\P{sc=Han}` do.
fn names_script_or_block(regex: &str) -> bool {
    (regex.contains("\\p") || regex.contains("\\P")) && regex.contains(['I', '='])
}

fn names_rare_charset(argument: Argument) -> bool {
    const COMMON: &str = "utf-8 utf8 us-ascii ascii iso-8859-1 iso8859-1 iso8859_1 8859_1 latin1 iso-8859-15 \
        utf-16 utf-16be utf-16le utf-32 utf-32be utf-32le windows-1252 cp1252";
    match argument {
        // A charset that has an instance was compiled in.
        Argument::ResultOf(method) => {
            (method.owner.name(), method.name.bytes()) != (b"java/nio/charset/Charset", b"name")
        }
        _ => has_text(argument, |name| !COMMON.split(' ').any(|common| common.eq_ignore_ascii_case(name))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_that_print_a_time_are_told_from_others() {
        let formats_time = |format| has_conversion(format, 't');
        assert!(["%tY", "at %1$-10TB", "%d %<tA", "%%%tT"].into_iter().all(formats_time));
        assert!(!["time", "%d times", "%5.2f t", "100%"].into_iter().any(formats_time));
    }

    #[test]
    fn plain_separators_need_no_pattern() {
        assert!(["", ".", "a+", "\\s", "\\.\\."].into_iter().all(needs_pattern));
        assert!(![",", ", ", "\\.", "]"].into_iter().any(needs_pattern));
    }

    #[test]
    fn embedded_flags_are_told_from_other_groups() {
        assert!(
            ["(?c)a", "a(?i-sc:b)", "(?x)( ? c)", "(?x)(?#)\nc)"].into_iter().all(embeds_equivalence_flag)
        );
        assert!(
            !["(c)", "(mic)", "(?:c)", "(?i)c", "a?c", "(?<c>a)"].into_iter().any(embeds_equivalence_flag)
        );
    }
}
