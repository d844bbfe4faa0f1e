//! The page of `cortado ir --html`. `web/stages/model.js` describes its data.

use cortado_ir::Body;
use cortado_ir::listing::{Level, Line, Listing};
use cortado_model::MethodRef;
use cortado_program::Item;
use cranelift_entity::EntityRef;
use serde_json::{Value, json};

use crate::page::{Page, Texts, web};

const PAGE: Page = Page {
    style: web!("base.css", "stages/stages.css"),
    script: web!(
        "dom.js",
        "stages/model.js",
        "stages/graph.js",
        "stages/intervals.js",
        "stages/column.js",
        "stages/main.js"
    ),
};

/// One method's way through the compiler.
pub struct MethodStages {
    pub method: MethodRef,
    /// Each with the passes that followed it and changed nothing.
    stages: Vec<(Listing, Vec<String>)>,
}

impl MethodStages {
    pub fn new(method: MethodRef) -> Self {
        Self { method, stages: Vec::new() }
    }

    pub fn add_body(&mut self, pass: &str, body: &Body) {
        self.add(Listing::of_body(pass, body));
    }

    pub fn add(&mut self, listing: Listing) {
        match self.stages.last_mut() {
            Some((last, idle)) if listing.level == Level::Ssa && last.blocks == listing.blocks => {
                idle.push(listing.title)
            }
            _ => self.stages.push((listing, Vec::new())),
        }
    }
}

/// `target` says in words what the methods are compiled to.
pub fn stages_page(methods: &[MethodStages], target: &str) -> String {
    let mut texts = Texts::default();
    let mut method = |method: &MethodStages| {
        let stages: Vec<_> =
            method.stages.iter().map(|(listing, idle)| stage(listing, idle, &mut texts)).collect();
        json!({ "name": Item::Method(method.method).to_string(), "stages": stages })
    };
    let methods: Vec<_> = methods.iter().map(&mut method).collect();
    PAGE.with(&json!({ "target": target, "methods": methods, "texts": texts.all }))
}

fn stage(listing: &Listing, idle: &[String], texts: &mut Texts) -> Value {
    let mut line = |line: &Line| {
        let [text, detail, margin] = [&line.text, &line.detail, &line.margin].map(|text| texts.number(text));
        let mut row = vec![text, detail, margin, line.position as usize];
        row.extend(line.values.iter().map(|value| value.index()));
        while row.pop_if(|last| *last == 0 && line.values.is_empty()).is_some() {}
        row
    };
    let mut blocks = Vec::new();
    for block in &listing.blocks {
        let lines: Vec<_> = block.lines.iter().map(&mut line).collect();
        blocks.push(json!({ "label": block.label, "successors": block.successors, "lines": lines }));
    }
    let intervals = listing.intervals.iter().filter(|interval| !interval.ranges.is_empty()).map(|interval| {
        let ranges: Vec<_> = interval.ranges.iter().map(|range| [range.start, range.end]).collect();
        json!({ "name": interval.name, "place": interval.place, "ranges": ranges })
    });
    let replacements =
        listing.replacements.iter().map(|(value, now)| json!([value.index(), texts.number(now)]));
    json!({
        "title": listing.title,
        "level": format!("{:?}", listing.level).to_lowercase(),
        "note": listing.note,
        "idle": idle,
        "blocks": blocks,
        "intervals": intervals.collect::<Vec<_>>(),
        "replacements": replacements.collect::<Vec<_>>(),
    })
}
