//! `desugar`, `dexbuilder` and `dexmerger`, with the flags that Bazel's Android rules pass.

use crate::dex::{APP_PRINTS, app};
use crate::fixtures::{Entry, Scratch, checked, unzip, zip};
use crate::toolchain::jdk_home;

/// Has `greeter.zip` and `rest.zip`.
fn dexed() -> Scratch {
    let scratch = app();
    let resources = vec![Entry::new("app/notes.txt", "kept")];
    scratch.write("rest.jar", &zip(&[unzip(&scratch.read("rest.jar")), resources].concat()));
    for name in ["greeter", "rest"] {
        let jdk = checked(jdk_home());
        let lines = format!(
            "--input\n{name}.jar\n--output\n{name}-8.jar\n--classpath_entry\ngreeter.jar\n--bootclasspath_entry\n{}\n\
             --emit_dependency_metadata_as_needed\n--desugared_lib_config\nunread.json\n--min_sdk_version\n21\n",
            jdk.display()
        );
        scratch.write("params", lines.as_bytes());
        scratch.cortado("desugar @params");
        scratch
            .write("params", format!("--input_jar\n'{name}-8.jar'\n--output_zip\n{name}.zip\n").as_bytes());
        scratch.cortado("dexbuilder @params --min_sdk_version 21");
    }
    scratch
}

#[test]
fn the_three_steps_make_the_app() {
    let scratch = dexed();
    assert_eq!(scratch.jdk("java", "-cp rest-8.jar:greeter-8.jar app.App"), APP_PRINTS);
    let names = scratch.names_in("rest.zip");
    assert!(
        names.contains(&"app/App.class.dex".into()) && names.contains(&"app/notes.txt".into()),
        "{names:?}"
    );
    let inputs = "--input rest.zip --input greeter.zip --input greeter.zip";
    scratch
        .cortado(&format!("dexmerger --multidex best_effort {inputs} --output app.zip --min_sdk_version 21"));
    assert_eq!(scratch.names_in("app.zip"), ["classes.dex"]);
    assert_eq!(scratch.run_back("app.zip", "app.App"), APP_PRINTS);
}

#[test]
fn a_shard_keeps_its_number() {
    let scratch = dexed();
    scratch.write("3.shard.zip", &scratch.read("greeter.zip"));
    scratch.cortado("dexmerger --multidex=given_shard --input 3.shard.zip --output 3.zip");
    assert_eq!(scratch.names_in("3.zip"), ["classes3.dex"]);
    scratch.refuses("dexmerger --multidex=given_shard --input rest.zip --output out.zip", "2.shard.zip");
}

#[test]
fn what_cannot_be_done_is_refused() {
    let scratch = app();
    scratch.refuses("desugar --input in.jar --output out.jar --desugar_supported_core_libs", "core library");
    scratch.refuses("desugar --input in.jar --input rest.jar --output out.jar", "one --output");
    scratch.refuses("dexbuilder --input_jar in.jar --output_zip out.zip --unknown", "--unknown");
}
