//! Classes that desugaring replaces, and inputs that have been through it already.

use super::{APP_PRINTS, app};
use crate::fixtures::{Scratch, checked, compile, zip};

/// Compiles `Main.java` into the jar `name`.
fn compile_into(scratch: &Scratch, name: &str, text: &str) {
    scratch.write("Main.java", text.as_bytes());
    let mut classes = checked(compile([scratch.path("Main.java")]));
    // JDK 17 lacks the class, so the source declares one with a name of the same length.
    let (declared, meant) = (b"java_lang_MatchException", b"java/lang/MatchException");
    classes.retain(|class| !class.name.as_bytes().starts_with(declared));
    for bytes in classes.iter_mut().map(|class| &mut class.bytes) {
        while let Some(start) = bytes.windows(declared.len()).position(|it| it == declared) {
            bytes[start..][..meant.len()].copy_from_slice(meant);
        }
    }
    scratch.write(name, &zip(&classes));
}

#[test]
fn a_match_exception_is_thrown_and_caught_where_the_platform_has_none() {
    let scratch = Scratch::new();
    let text = "class java_lang_MatchException extends RuntimeException {
            java_lang_MatchException(String message, Throwable cause) {}
        }
        public class Main {
            static void fail(boolean isMatch) {
                throw isMatch ? new java_lang_MatchException(\"match\", null) : new RuntimeException(\"other\");
            }
            public static void main(String[] arguments) {
                for (boolean isMatch : new boolean[] {true, false}) {
                    try { fail(isMatch); }
                    catch (java_lang_MatchException e) { System.out.print(\"first \" + e.getMessage()); }
                    catch (RuntimeException e) { System.out.print(\", second \" + e.getMessage()); }
                }
            }
        }";
    compile_into(&scratch, "in.jar", text);
    for command in ["dex", "dex --min-api 35", "shrink --dex --main Main"] {
        scratch.cortado(&format!("{command} in.jar -o app.zip --check"));
        assert_eq!(scratch.run_back("app.zip", "Main"), "first match, second other", "{command}");
    }
}

#[test]
fn records_pass_the_tests_of_their_base_class() {
    let scratch = app();
    let text = "public class Main {
            record Pair(int x) {}
            static boolean isPair(Record record) { return record instanceof Pair; }
            public static void main(String[] arguments) {
                Object pairs = new Pair[1], texts = new String[1];
                System.out.print((pairs instanceof Record[]) + \" \" + (texts instanceof Record[]));
                System.out.print(\" \" + isPair(new Pair(1)));
            }
        }";
    compile_into(&scratch, "main.jar", text);
    scratch.cortado("dex in.jar -o other.dex");
    for inputs in ["main.jar", "main.jar other.dex"] {
        scratch.cortado(&format!("dex {inputs} -o app.zip"));
        assert_eq!(scratch.run_back("app.zip", "Main"), "true false true", "{inputs}");
    }
}

#[test]
fn class_files_get_the_default_methods_of_an_interface_in_dex() {
    let scratch = app();
    scratch.cortado("dex greeter.jar -o greeter.dex");
    for command in ["dex rest.jar greeter.dex -o", "d8 rest.jar greeter.dex --classpath greeter.dex --output"]
    {
        let said = scratch.cortado(&format!("{command} app.zip")).stderr;
        assert!(!said.contains("Missing"), "{said}");
        assert_eq!(scratch.run_back("app.zip", "app.App"), APP_PRINTS);
    }
}

#[test]
fn a_nestmate_in_dex_counts_as_missing() {
    let scratch = app();
    scratch.cortado("dex in.jar -o whole.dex");
    scratch.write("inner.jar", &zip(&super::classes("app/App$Inner")));
    let warns = |flags: &str| {
        let said = scratch.cortado(&format!("dex inner.jar whole.dex {flags} -o app.zip")).stderr;
        said.contains("Missing class app.App, which is needed to desugar private access")
    };
    assert!(warns("") && !warns("--classpath in.jar"));
}

#[test]
fn copies_of_a_shared_class_are_no_duplicates_when_dex_is_translated() {
    let scratch = app();
    scratch.cortado("dex greeter.jar -o greeter.dex");
    scratch.cortado("dex rest.jar --classpath greeter.jar -o rest.dex");
    let warns =
        |inputs: &str| scratch.cortado(&format!("opt {inputs} -o back.jar")).stderr.contains("duplicate");
    assert!(!warns("rest.dex greeter.dex"));
    scratch.write("again.dex", &scratch.read("greeter.dex"));
    assert!(warns("greeter.dex again.dex"));
}

#[test]
fn a_lambda_class_of_an_earlier_build_tells_nothing_about_its_namesake() {
    let scratch = Scratch::new();
    for kind in ["Old", "New"] {
        let text = format!(
            "interface Old {{ int get(); }}
            interface New {{ int get(); }}
            public class Main {{
                public static void main(String[] arguments) {{
                    Object made = ({kind}) () -> arguments.length;
                    System.out.print((made instanceof Old) + \" \" + (made instanceof New));
                }}
            }}"
        );
        compile_into(&scratch, &format!("{kind}.jar"), &text);
    }
    scratch.cortado("dex Old.jar -o old.dex");
    for inputs in ["New.jar old.dex", "New.jar --classpath old.dex"] {
        scratch.cortado(&format!("dex {inputs} -o app.zip"));
        assert_eq!(scratch.run_back("app.zip", "Main"), "false true", "{inputs}");
    }
}
