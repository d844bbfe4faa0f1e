//! The page of `--report`. `web/size/model.js` describes its data.

mod costs;
mod inventory;
mod shrunk;

use cortado_model::Result;
use cortado_program::{Item, Reason};
use cortado_rules::Rules;
use hashbrown::HashMap;
use serde_json::{Value, json};

use self::costs::{Cause, Change, Subject, Trials};
pub use self::inventory::Inventory;
use self::inventory::{Row, item_of};
use crate::page::{Page, Texts, web};

const PAGE: Page = Page {
    style: web!("base.css", "size/size.css"),
    script: web!(
        "dom.js",
        "size/model.js",
        "size/treemap.js",
        "size/details.js",
        "size/contents.js",
        "size/costs.js",
        "size/main.js"
    ),
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Classes,
    Dex,
    Executable,
}

pub struct SizeReport<'r> {
    /// The name of the output.
    pub title: String,
    pub product: Product,
    pub inventory: Inventory,
    /// The bytes of the input's class files, unless those are just what the inventory has.
    pub before: Option<u64>,
    pub after: u64,
    pub rules: &'r Rules,
    /// How many builds may be made to measure costs. By default, the more the smaller the program is.
    pub trials: Option<usize>,
}

impl SizeReport<'_> {
    /// `build` gives what `after` would be under other rules.
    pub fn page(mut self, build: &mut dyn FnMut(Rules) -> Result<u64>) -> String {
        self.add_remainder();
        let inventory = &self.inventory;
        let nearest = inventory.nearest_causes();
        let mut causes = costs::causes(inventory, &nearest, self.rules, self.product);
        let left = self.trials.unwrap_or_else(|| costs::default_trials(inventory));
        Trials { inventory, rules: self.rules, size: self.after, left, build }.measure(&mut causes);

        let mut encoder = Encoder { inventory, texts: Texts::default() };
        let numbers: HashMap<Reason, usize> =
            causes.iter().zip(1..).filter_map(|(it, number)| Some((it.reason?, number))).collect();
        let cause_of =
            |reason: &Option<Reason>| reason.and_then(|reason| numbers.get(&reason)).copied().unwrap_or(0);
        let items: Vec<_> = inventory
            .rows
            .iter()
            .zip(&nearest)
            .map(|(row, cause)| encoder.item(row, cause_of(cause)))
            .collect();
        let extras = inventory
            .extras
            .iter()
            .map(|((group, name), bytes)| json!({ "group": group, "name": name, "bytes": bytes }));
        let causes: Vec<_> = causes.iter().map(|cause| encoder.cause(cause)).collect();
        PAGE.with(&json!({
            "title": self.title,
            "product": format!("{:?}", self.product).to_lowercase(),
            "items": items,
            "extras": extras.collect::<Vec<_>>(),
            "causes": causes,
            "texts": encoder.texts.all,
        }))
    }

    /// Makes the items add up to the totals.
    fn add_remainder(&mut self) {
        let [before, after] = self.inventory.totals();
        let other_classes = "Class files that are not analysed";
        let rest = match self.product {
            Product::Classes => other_classes,
            Product::Dex => "Strings, types, debug information and tables",
            Product::Executable => "The runtime, the C library, padding and any symbols",
        };
        let remainders = [
            (other_classes, self.before.unwrap_or(before).saturating_sub(before)),
            (rest, self.after.saturating_sub(after)),
        ];
        for (side, (name, bytes)) in remainders.into_iter().enumerate().filter(|(_, (_, bytes))| *bytes > 0) {
            self.inventory.extras.entry((Inventory::SHARED, name.to_owned())).or_default()[side] += bytes;
        }
    }
}

impl Inventory {
    /// Groups of bytes that belong to no class.
    pub const SHARED: &'static str = "(shared)";
    pub const RESOURCES: &'static str = "(resources)";
}

struct Encoder<'e> {
    inventory: &'e Inventory,
    texts: Texts,
}

impl Encoder<'_> {
    fn reason(&mut self, reason: Option<Reason>) -> usize {
        let Some(reason) = reason else { return 0 };
        let row = item_of(reason).map_or(0, |item| self.inventory.numbers[&item]);
        match reason {
            Reason::Item(_) => 4 * row + 1,
            Reason::Reflection(_) => 4 * row + 2,
            Reason::Root(words) => 4 * self.texts.number(&words.to_string()) + 3,
        }
    }

    fn item(&mut self, row: &Row, cause: usize) -> Vec<u64> {
        let holder = self.inventory.numbers[&Item::Class(row.item.class())];
        let (kind, parent, name, signature) = match row.item {
            Item::Class(ty) => {
                let name = ty.source_name();
                let (package, name) = name.rsplit_once('.').unwrap_or(("", &name));
                (0, self.texts.number(package), name.to_owned(), String::new())
            }
            Item::Field(field) => {
                (1, holder, field.name.to_string(), format!(": {}", field.ty.source_name()))
            }
            Item::Method(method) => {
                let parameters: Vec<_> =
                    method.proto.parameters().iter().map(|ty| ty.source_name()).collect();
                let signature = format!("({}): {}", parameters.join(", "), method.proto.result.source_name());
                (2, holder, method.name.to_string(), signature)
            }
        };
        let new_name = row.new_name.as_deref().unwrap_or_default();
        let [name, signature, new_name] = [&name, &signature, new_name].map(|text| self.texts.number(text));
        let [reason, name_reason] = [row.reason, row.name_reason].map(|reason| self.reason(reason));
        let head = [kind, parent, name, signature, row.fate as usize].map(|it| it as u64);
        let tail = [reason, cause, name_reason, new_name].map(|it| it as u64);
        let mut numbers = [&head[..], &row.bytes, &tail].concat();
        while numbers.pop_if(|last| *last == 0).is_some() {}
        numbers
    }

    fn cause(&mut self, cause: &Cause) -> Value {
        let change = |change: &Change| {
            let (size, error) =
                (change.outcome.clone().and_then(Result::ok), change.outcome.clone().and_then(Result::err));
            json!({ "advice": change.advice, "rule": change.rule, "size": size, "error": error.map(|it| it.to_string()) })
        };
        let mut value = match &cause.subject {
            Subject::Rule(rule) => {
                json!({ "kind": "rule", "text": rule.text, "place": rule.place.to_string() })
            }
            Subject::AllSites => json!({ "kind": "sites" }),
            Subject::Sites(sites) => {
                let sites = sites.iter().map(
                    |it| json!({ "line": it.line, "consequence": it.consequence(), "keep": it.keep_rule() }),
                );
                json!({ "kind": "site", "sites": sites.collect::<Vec<_>>() })
            }
        };
        value["reason"] = self.reason(cause.reason).into();
        value["firstReached"] = cause.first_reached.into();
        value["alone"] = cause.alone.into();
        value["changes"] = cause.changes.iter().map(change).collect();
        value
    }
}
