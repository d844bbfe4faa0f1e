//! `--report`.

use serde_json::{Value, json};

use super::{Browser, SHOWN_CLASS, SHOWN_METHOD, plain_shop, shop};
use crate::fixtures::{Scratch, checked, compile, find, unzip};
use crate::toolchain::source;

const RULES: &str = "-keep class shop.Shop$Api { # </script><img src=x onerror=alert(4)>\n  public *;\n}\n";
/// It goes into the page.
const RULE_FILE: &str = "<i>.pro";

/// One way to build `in.jar`.
struct Build {
    scratch: Scratch,
    command: &'static str,
    rules: String,
}

impl Build {
    /// Builds `out.jar` or `out`, with `page.html`.
    fn reported(command: &'static str, rules: &str) -> Self {
        let scratch = if command.contains("--dex") { plain_shop() } else { shop() };
        let build = Self { scratch, command, rules: rules.to_owned() };
        build.run(rules, "--report page.html");
        build
    }

    fn browser(&self) -> Browser {
        Browser::open(&self.scratch.path("page.html"))
    }

    fn output(&self) -> &'static str {
        if self.command == "native" { "out" } else { "out.jar" }
    }

    fn run(&self, rules: &str, flags: &str) {
        self.scratch.write(RULE_FILE, rules.as_bytes());
        self.scratch.cortado(&format!(
            "{} in.jar -o {} --rules {RULE_FILE} {flags}",
            self.command,
            self.output()
        ));
    }

    /// Of the executable, or of all classes or DEX files.
    fn size(&self, file: &str) -> i64 {
        let bytes = self.scratch.read(file);
        if !file.ends_with(".jar") {
            return bytes.len() as i64;
        }
        let code =
            unzip(&bytes).into_iter().filter(|it| it.name.ends_with(".class") || it.name.ends_with(".dex"));
        code.map(|entry| entry.bytes.len() as i64).sum()
    }

    /// Checks the page's total, and each saving that it claims, against real builds. Returns how many rules and how
    /// many suggestions save bytes.
    fn check_claims(&self, browser: &mut Browser) -> [usize; 2] {
        let (size, reported) = (self.size(self.output()), self.scratch.read(self.output()));
        assert_eq!(facts(browser)[1], size);
        self.run(&self.rules, "");
        assert!(self.scratch.read(self.output()) == reported, "the report changes the output");
        browser.click("#costs", "");
        let claims = browser.map(
            ".change",
            "it => [it.closest('article').querySelector('.written'), ...['.suggestion', '.outcome'].map((part) => it.querySelector(part))]
                .map((part) => part?.textContent ?? '')",
        );
        let mut savers = [0; 2];
        for claim in claims {
            let [written, suggested, outcome] = [0, 1, 2].map(|index| claim[index].as_str().unwrap());
            let saving = match outcome.split(' ').next().unwrap() {
                "saves" => number_in(outcome),
                "adds" => -number_in(outcome),
                _ => panic!("{claim}"),
            };
            assert!(self.rules.contains(written), "{claim}");
            self.run(&self.rules.replacen(written, &format!("{suggested}\n"), 1), "");
            assert_eq!(size - self.size(self.output()), saving, "{claim}");
            savers[usize::from(!suggested.is_empty())] += usize::from(saving > 0);
        }
        savers
    }
}

/// The first, or 0.
fn number_in(text: &str) -> i64 {
    text.split(' ').find_map(|word| word.replace(',', "").parse().ok()).unwrap_or(0)
}

/// The bytes of the chosen entry, before and after.
fn facts(browser: &mut Browser) -> [i64; 2] {
    let values = browser.texts("#details dd");
    [0, 1].map(|index| number_in(&values[index]))
}

fn choose(browser: &mut Browser, query: &str) {
    browser.search(query);
    browser.press("Enter");
}

#[test]
fn the_treemap_leads_to_a_member_and_to_why_it_is_kept() {
    let build = Build::reported("shrink", RULES);
    let mut browser = build.browser();
    assert_eq!(facts(&mut browser), [build.size("in.jar"), build.size("out.jar")]);
    browser.click("#treemap a", "shop");
    assert!(!browser.text("#treemap").contains("Dead"));
    let areas = browser
        .map("#treemap > div > .tile", "it => [it.firstChild.title, it.offsetWidth * it.offsetHeight]");
    let density = |area: &Value| {
        area[1].as_f64().unwrap()
            / number_in(area[0].as_str().unwrap().rsplit("before,").next().unwrap()) as f64
    };
    assert!(
        areas.len() > 3 && areas.iter().all(|area| (density(area) / density(&areas[0]) - 1.0).abs() < 0.05),
        "{areas:?}"
    );
    browser.click("#before", "");
    browser.check_looks();
    browser.click("#treemap a", "Shop$Dead");
    assert_eq!(browser.text("#details .badge"), "removed");
    browser
        .evaluate("new Promise((done) => { addEventListener('hashchange', () => done()); history.back(); })");
    browser.click("#entries a", "Shop$Api");
    let length = |jar| find(&unzip(&build.scratch.read(jar)), "shop/Shop$Api.class").bytes.len() as i64;
    assert_eq!(facts(&mut browser), ["in.jar", "out.jar"].map(length));
    browser.click("#treemap a", "describe(Object)");
    assert_eq!(browser.texts("#path a"), ["out.jar", "shop", "Shop$Api"]);
    assert_eq!(
        (browser.text("#why b"), browser.text("#why pre")),
        ("the rule at <i>.pro:1:1".into(), RULES.trim().into())
    );
    browser.click("#why a", "what it costs");
    assert_eq!(browser.text("article:focus .written"), RULES.trim());
    browser.check_looks();
    browser.click("article:focus .reached", "");
    assert!(browser.text("#entries").contains("describe") && !browser.text("#entries").contains("audit"));

    choose(&mut browser, "ledger AUDIT");
    let chain = browser.texts("#why li");
    assert!(
        chain[0].starts_with("Shop$Spare.run()") && chain.last().unwrap().starts_with("the entry point"),
        "{chain:?}"
    );
    choose(&mut browser, "Shop.twice");
    assert_eq!((browser.text("#details .badge"), facts(&mut browser)[1]), ("optimized away".into(), 0));
    browser.search("no such name");
    assert_eq!(browser.text("#found"), "0 matches");
}

#[test]
fn names_stay_text_and_keys_reach_everything() {
    let build = Build::reported("shrink --mapping map", RULES);
    let mut browser = build.browser();
    let policy = browser.map("meta[http-equiv=Content-Security-Policy]", "it => it.content.split(';')[0]");
    assert_eq!(policy, [json!("default-src 'none'")]);
    // Past the two views, the search, the path and the two sides.
    browser.press("Tab Tab Tab Tab Tab Tab Tab Enter ArrowRight");
    let second = browser.texts("#treemap > div > .tile > a b")[1].clone();
    assert_eq!(browser.text("#treemap a:focus b"), second);
    browser.press("Enter");
    assert_eq!(browser.texts("#path a").pop(), Some(second));
    browser.press("Escape");
    assert_eq!(browser.texts("#path a"), ["out.jar", "shop"]);

    browser.search("<img onfocus");
    assert_eq!(browser.text("#found"), "1 match");
    browser.press("ArrowDown Enter");
    let title = browser.text("#details h2");
    assert!(title.contains(SHOWN_CLASS) && title.contains(SHOWN_METHOD), "{title}");
    browser.check_for_injection();
    browser.check_looks();
    browser.click("#costs", "");
    assert!(
        browser.text(".site h3").contains(SHOWN_METHOD) && browser.text(".written").contains("</script><img")
    );
    browser.check_for_injection();

    choose(&mut browser, "Ledger.audit");
    let now = browser.texts("#details dd").pop().unwrap();
    let new_name = now.split(['.', '(']).rev().nth(1).unwrap().to_owned();
    let mapping = String::from_utf8_lossy(&build.scratch.read("map")).into_owned();
    assert!(
        mapping.lines().any(|line| line.contains(" audit(") && line.ends_with(&format!("-> {new_name}"))),
        "{now}\n{mapping}"
    );

    let page = build.scratch.read("page.html");
    build.run(RULES, "--report page.html --threads 1");
    assert!(build.scratch.read("page.html") == page, "the page depends on the threads");
}

#[test]
fn the_costs_of_a_shrunk_program_are_those_of_real_builds() {
    let build = Build::reported("shrink", RULES);
    let mut browser = build.browser();
    assert_eq!(build.check_claims(&mut browser), [1, 3]);
    // With the template filled in, the program works and the plug-in that it never loads is gone.
    let template = browser.text(".site .template").replace("CLASS", "shop.Shop$Used");
    let rules = format!("{}\n{template}", browser.text(".site .suggestion"));
    build.run(&rules, "");
    assert_eq!(build.scratch.jdk("java", "-cp out.jar shop.Shop shop.Shop$Used"), "used 8029\n");
    assert!(unzip(&build.scratch.read("out.jar")).iter().all(|entry| !entry.name.contains("Spare")));

    let rules =
        format!("{RULES}-dontoptimize\n-keepnames class shop.**\n-keep class shop.Shop$Used {{ <init>(); }}");
    let build = Build::reported("shrink --dex --trust-rules", &rules);
    browser.load(&build.scratch.path("page.html"));
    assert_eq!(build.check_claims(&mut browser)[0], 4);

    build.run(&rules, "--report few.html --report-trials 1");
    browser.load(&build.scratch.path("few.html"));
    browser.click("#costs", "");
    assert_eq!(browser.texts("summary"), ["These cost bytes (1)", "Not measured (3)"]);
}

#[test]
fn an_executable_has_the_jdk_and_real_costs() {
    let build = Build::reported("native", "-keep class java.util.BitSet { *; }");
    let mut browser = build.browser();
    choose(&mut browser, "java.io.PrintStream.write(java.lang.String)");
    assert!(facts(&mut browser)[0] > 0 && browser.text("#why").contains("the "));
    choose(&mut browser, "Shop.main");
    assert!(facts(&mut browser)[1] > 100 && browser.text("#why b") == "the entry point");
    browser.click("#path a", "out");
    browser.check_looks();
    assert_eq!(build.check_claims(&mut browser)[0], 1);
    assert_eq!(browser.texts(".site").len(), 1);
}

#[test]
fn sites_that_hide_each_other_have_a_cost_on_their_own() {
    let scratch = Scratch::with_jar(&checked(compile([source("command/reports/Loaders.java")])));
    let build = Build { scratch, command: "shrink --main Loaders", rules: String::new() };
    build.run("", "--report page.html");
    let mut browser = build.browser();
    assert_eq!(build.check_claims(&mut browser), [0, 2]);
    let suggestions = browser.texts(".site .suggestion");
    let size_with = |rules: &str| {
        build.run(rules, "");
        build.size("out.jar")
    };
    let least = size_with(&suggestions.join("\n"));
    let expected = [1, 0].map(|other| size_with(&suggestions[other]) - least);
    assert_eq!(browser.texts(".alone").iter().map(|text| number_in(text)).collect::<Vec<_>>(), expected);
    assert!(expected[0] > expected[1] && expected[1] > 0, "{expected:?}");
}
