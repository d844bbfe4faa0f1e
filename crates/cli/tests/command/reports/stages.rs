//! `ir --html`.

use super::{Browser, SHOWN_CLASS, SHOWN_METHOD, plain_shop, shop};
use crate::fixtures::checked;
use crate::toolchain::android::dexdump;

fn column(title: &str) -> String {
    format!(".column[aria-label='{title}']")
}

impl Browser {
    /// The lines of a stage, once its button has brought it into view.
    fn stage(&mut self, title: &str) -> Vec<String> {
        self.click("#stages button", title);
        self.texts(&format!("{} .text", column(title)))
    }

    /// The lines of a stage that name a variable outside its interval.
    fn outside_intervals(&mut self, title: &str) -> Vec<String> {
        self.stage(title);
        assert!(self.texts(&format!("{} .interval", column(title))).len() >= 3, "{title}");
        let outside = self.map(
            &format!("{} .text [data-name]", column(title)),
            "it => {
                const bars = [...it.closest('.listing').querySelectorAll(`.interval[data-name=${it.dataset.name}] > div`)];
                const middle = it.getBoundingClientRect().top + 7;
                const covers = (bar) => bar.getBoundingClientRect().top <= middle && middle <= bar.getBoundingClientRect().bottom;
                return bars.length === 0 || bars.some(covers) ? '' : it.parentElement.textContent;
            }",
        );
        outside.iter().map(|line| line.as_str().unwrap().to_owned()).filter(|line| !line.is_empty()).collect()
    }
}

#[test]
fn a_value_is_followed_through_passes_graphs_and_intervals() {
    let scratch = shop();
    scratch.cortado("ir in.jar --method Shop.total --goal speed --html page.html");
    let mut browser = Browser::open(&scratch.path("page.html"));
    let printed = scratch.cortado("ir in.jar --method Shop.total --goal speed --after all").stdout;
    let passes: Vec<_> = printed.lines().filter_map(|line| line.strip_prefix("// after ")).collect();
    assert_eq!(browser.texts(".column.ssa h2"), passes);

    let (first, second) = (column("build-ssa"), column("early-cse"));
    let lines = browser.stage("build-ssa");
    let count = |browser: &mut Browser, part: &str| browser.texts(&format!("{first} {part}")).len();
    assert_eq!(count(&mut browser, ".node"), lines.iter().filter(|line| line.starts_with('b')).count());
    assert_eq!([".edge.back", ".edge.catch"].map(|edge| count(&mut browser, edge)), [1, 1]);
    browser.click(&format!("{first} .node"), "b1");
    assert!(browser.text(&format!("{second} .start.chosen")).starts_with("b1("));

    // The second load of `prices[i]` is replaced by the first.
    let loads: Vec<_> = lines.iter().filter_map(|line| Some(line.split_once(" = array_load")?.0)).collect();
    browser.click(&format!("{first} .text [data-name={}]", loads[2]), "");
    assert_eq!(browser.text(&format!("{second} .stand")), format!("{} is now {}", loads[2], loads[0]));
    assert!(
        browser.texts(&format!("{second} .line.chosen"))[0]
            .starts_with(&format!("{} = array_load", loads[0]))
    );
    // Only loads and stores touch a local.
    let outside = browser.outside_intervals("stack schedule");
    assert_eq!(outside.iter().find(|line| line.starts_with("load") || line.starts_with("store")), None);
    browser.search("v0");
    assert_eq!(browser.text(".interval.chosen"), "v0#0");
    browser.check_looks();
    browser.press("Escape");
    assert_eq!(browser.texts(".chosen").len(), 0);
    browser.evaluate(&format!("document.querySelector(\"{first} .text [tabindex='0']\").focus()"));
    browser.press("Home ArrowRight ArrowRight Enter");
    assert_eq!(browser.text(".interval.chosen"), "v1#1");
    browser.click("#stages input", "");
    assert_eq!(browser.texts(".column[hidden] h2"), ["input"]);
}

#[test]
fn the_final_code_is_what_other_tools_find_in_the_output() {
    let scratch = plain_shop();
    let mnemonic = |line: &str| line.split_whitespace().next().unwrap().to_owned();
    let instructions = |browser: &mut Browser, title| -> Vec<String> {
        browser.stage(title);
        let selector = format!("{} .margin:not(:empty)", column(title));
        let lines = browser.map(&selector, "it => `${it.textContent}:${it.nextSibling.textContent}`");
        lines.iter().map(|line| mnemonic(line.as_str().unwrap())).collect()
    };
    scratch.cortado("ir in.jar --method Shop.pick --html classes.html");
    scratch.cortado("opt in.jar -o out.jar --reemit");
    let mut browser = Browser::open(&scratch.path("classes.html"));
    let listed = scratch.jdk("javap", "-c -cp out.jar shop.Shop");
    let lines =
        listed.lines().skip_while(|line| !line.contains(" pick(")).take_while(|line| !line.is_empty());
    let is_instruction =
        |line: &&str| line.split_once(": ").is_some_and(|(_, op)| op.starts_with(char::is_alphabetic));
    let expected: Vec<_> =
        lines.filter(is_instruction).map(|line| mnemonic(&line.replacen(": ", ":", 1))).collect();
    assert_eq!(instructions(&mut browser, "bytecode"), expected);
    let code = browser.stage("bytecode").join("\n");
    assert!(
        ["bipush -100", "newarray char", "ldc2_w 1234567890123L", "case 9000:"]
            .iter()
            .all(|it| code.contains(it)),
        "{code}"
    );

    scratch.cortado("ir in.jar --method Shop.pick --dex --min-api 26 --html dex.html");
    scratch.cortado("dex in.jar -o out.dex --min-api 26");
    browser.load(&scratch.path("dex.html"));
    let listed = checked(dexdump(&scratch.path("out.dex")));
    let lines = listed.lines().skip_while(|line| !line.contains("shop.Shop.pick:")).skip(1);
    let lines = lines.map_while(|line| Some(line.split_once('|')?.1.replacen(": ", ":", 1)));
    let expected: Vec<_> =
        lines.filter(|line| !line.contains("-data (")).map(|line| mnemonic(&line)).collect();
    let mut shown = instructions(&mut browser, "DEX code");
    shown.retain(|line| !line.ends_with(":a"));
    assert!(shown == expected && shown.len() > 10, "{shown:?}\n{expected:?}");
    assert_eq!(browser.outside_intervals("registers"), [""; 0]);
}

#[test]
fn every_target_has_its_stages_down_to_machine_code() {
    let (scratch, mut browser) = (shop(), None);
    for target in ["x86_64", "aarch64", "armv7"] {
        scratch.cortado(&format!("ir in.jar --method Shop.total --target {target} --html {target}.html"));
        let page = scratch.path(&format!("{target}.html"));
        browser.iter_mut().for_each(|browser: &mut Browser| browser.load(&page));
        let browser = browser.get_or_insert_with(|| Browser::open(&page));
        assert_eq!(browser.outside_intervals("machine IR"), [""; 0]);
        let code = browser.stage("machine code").join("\n");
        assert!(["imul", "madd", "mla"].iter().any(|product| code.contains(product)), "{code}");
        // The array is an operand of some instructions, and not of all.
        browser.search("v0");
        let chosen = browser.texts(&format!("{} .line.chosen", column("machine code"))).len();
        assert!((1..code.lines().count() / 2).contains(&chosen), "{chosen}");
        let is_scheduled = browser.texts("h2").contains(&"schedule".to_owned());
        assert_eq!(is_scheduled, target != "x86_64");
        if is_scheduled {
            let [mut before, mut after] = ["unscheduled", "schedule"].map(|title| browser.stage(title));
            assert_ne!(before, after);
            for lines in [&mut before, &mut after] {
                lines.retain(|line| !line.starts_with("in L"));
                lines.sort();
            }
            assert_eq!(before, after);
        }
    }
    browser.unwrap().check_looks();
}

#[test]
fn names_and_strings_stay_text() {
    let scratch = shop();
    scratch.cortado("ir in.jar --method *alert*.* --html page.html");
    let mut browser = Browser::open(&scratch.path("page.html"));
    browser.press("Tab ArrowDown");
    let title = browser.evaluate("document.title").as_str().unwrap().to_owned();
    assert!(title.contains(SHOWN_CLASS) && title.contains(SHOWN_METHOD), "{title}");
    for stage in ["input", "build-ssa", "bytecode"] {
        assert!(
            browser.stage(stage).concat().contains("</script><!--<script>alert(3) v0 \\udc00"),
            "{stage}"
        );
    }
    browser.search("v0");
    assert!(!browser.text(".line.chosen").contains("alert(3)"), "a string is taken for a value");
    browser.check_for_injection();
}
