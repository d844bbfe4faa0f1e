//! The lines of the output, and the mapping that leads back from them. A frame shows only a class, a method's name
//! and a line, so each line under one name stands for one place in the input, with the calls that it was inlined
//! through.

mod addresses;

use cortado_ir::{Body, Position, PositionData};
use cortado_mapping::{ClassWriter, Frame, Lines, MappingFile, REMOVED_CLASS_PREFIX, UNKNOWN_SOURCE};
use cortado_model::{MethodRef, Symbol, Type};
use cortado_program::Item;
use cranelift_entity::EntityRef;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

pub(crate) use self::addresses::{Candidate, share_tables};
use crate::{Config, Names, Program};

const LAST_LINE: u32 = u16::MAX as u32;

/// The lines of one class of the output.
#[derive(Default)]
pub(crate) struct ClassLines {
    /// By position, for each method that needs a table. Line 0 is none. `None` if no mapping is written.
    tables: Option<HashMap<MethodRef, Vec<u16>>>,
    /// Without the methods, until [`mapping`] adds them.
    text: Option<ClassWriter>,
    methods: Vec<Code>,
    places: Vec<Place>,
    /// The classes of the input that the text names, with their source files.
    holders: HashMap<Type, Option<Symbol>>,
}

impl ClassLines {
    /// In the order of [`Program::classes`].
    pub fn of_all(program: &Program, names: &Names, config: &Config) -> Vec<Self> {
        program.classes.par_iter().map(|&ty| Self::new(program, names, config, ty)).collect()
    }

    fn new(program: &Program, names: &Names, config: &Config, ty: Type) -> Self {
        if !config.writes_mapping {
            return Self::default();
        }
        let (all, indices, holders, declared) = Default::default();
        let mut places = Places { program, is_debug: config.is_debug(), all, indices, holders, declared };
        let mut text = ClassWriter::new(ty, names.class(ty));
        text.source_file(places.source_file(ty).unwrap_or_else(|| UNKNOWN_SOURCE.into()));
        let class = program.class(ty);
        for field in class.field_ids() {
            let (name, origin) = (names.field(field), program.origin(Item::Field(field)));
            let original = if let Some(Item::Field(original)) = origin { original } else { field };
            if name != original.name || origin != Some(Item::Field(field)) {
                text.field(original, name);
                annotate(&mut text, program, names, Item::Field(field));
            }
        }
        let code = |method: MethodRef| Code::new(method, names.method(method), &mut places);
        let mut methods: Vec<Code> = class.methods.iter().map(|method| method.reference).map(code).collect();
        number(&mut methods, &places);
        let tables = methods.iter().filter_map(|code| Some((code.method, code.table(&places)?))).collect();
        Self { tables: Some(tables), text: Some(text), methods, places: places.all, holders: places.holders }
    }

    /// `None` if no mapping is written.
    pub fn text(&mut self) -> Option<&mut ClassWriter> {
        self.text.as_mut()
    }

    fn take_text(&mut self, program: &Program, names: &Names) -> Option<ClassWriter> {
        let mut text = self.text.take()?;
        std::mem::take(&mut self.methods)
            .iter()
            .for_each(|it| it.write(&mut text, &self.places, program, names));
        Some(text)
    }

    /// For an instruction that can throw.
    pub fn line(&self, body: &Body, mut position: Position) -> Option<u16> {
        if let Some(tables) = &self.tables {
            return tables.get(&body.method)?.get(position.index()).copied().filter(|&line| line != 0);
        }
        while let Some(caller) = body.positions[position].caller {
            position = caller;
        }
        body.positions[position].line
    }
}

/// Takes the text of each class of the program. `more` is of classes that were made as those were written.
pub(crate) fn mapping(
    program: &Program,
    names: &Names,
    config: &Config,
    classes: &mut [ClassLines],
    more: Vec<ClassWriter>,
) -> MappingFile {
    let live: HashSet<Type> = program.classes.iter().copied().collect();
    let holders = classes.iter().flat_map(|class| &class.holders).filter(|(ty, _)| !live.contains(*ty));
    let mut removed: Vec<(Type, Option<Symbol>)> = holders.map(|(&ty, &file)| (ty, file)).collect();
    removed.sort_unstable_by_key(|(ty, _)| ty.name());
    removed.dedup();
    let mut parts: Vec<ClassWriter> =
        classes.par_iter_mut().filter_map(|class| class.take_text(program, names)).collect();
    parts.extend(more);
    for (index, (ty, file)) in removed.into_iter().enumerate() {
        let name = Type::named(format!("{REMOVED_CLASS_PREFIX}{index}").as_bytes()).expect("a valid name");
        let mut text = ClassWriter::new(ty, name);
        text.source_file(file.unwrap_or_else(|| UNKNOWN_SOURCE.into()));
        parts.push(text);
    }
    MappingFile::new(&parts, config.rules.options.map_id_template.as_deref())
}

/// Says how a member differs from the input's, which was written just before.
fn annotate(text: &mut ClassWriter, program: &Program, names: &Names, member: Item) {
    let rename = |ty| names.class(ty);
    match (member, program.origin(member)) {
        (_, None) => text.synthesized(),
        (Item::Field(field), Some(Item::Field(old))) if old.ty != field.ty => {
            text.residual_signature(Symbol::new(&field.ty.map_base(&rename).descriptor()))
        }
        (Item::Method(method), Some(Item::Method(old))) if old.proto != method.proto => {
            text.residual_signature(Symbol::new(&method.proto.map_bases(&rename).descriptor))
        }
        _ => {}
    }
}

/// A line of the input, and the call that it was inlined at.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    method: MethodRef,
    /// 0 if the input has none.
    line: u32,
    caller: Option<usize>,
    is_synthesized: bool,
}

/// The distinct places of one class. A body may have several positions for one.
struct Places<'a> {
    program: &'a Program<'a>,
    /// A debugger stops at any instruction, and knows nothing of the mapping.
    is_debug: bool,
    all: Vec<Place>,
    indices: HashMap<Place, usize>,
    holders: HashMap<Type, Option<Symbol>>,
    /// The methods that classes had in the input, as far as that was asked.
    declared: HashMap<Type, HashSet<MethodRef>>,
}

impl Places<'_> {
    fn source_file(&mut self, ty: Type) -> Option<Symbol> {
        let read =
            || self.program.universe.get(ty)?.file.as_ref()?.text_attribute(None, "SourceFile").ok()?;
        *self.holders.entry(ty).or_insert_with(read)
    }

    /// Whether a pass made the frame. Such a method may since have moved, or have taken the place of one of the input.
    fn is_synthesized(&mut self, body: &Body, data: PositionData) -> bool {
        if data.line.is_some() {
            return false;
        }
        let (program, holder) = (self.program, data.method.owner);
        let declared = self.declared.entry(holder).or_insert_with(|| {
            let outlines =
                program.universe.get(holder).and_then(|it| it.file.as_ref()?.method_outlines().ok());
            outlines.into_iter().flatten().map(|outline| outline.method).collect()
        });
        !declared.contains(&data.method)
            || data == body.positions[Position::UNKNOWN]
                && program.origin(Item::Method(body.method)).is_none()
    }

    /// `known` is by position. It recurses as deep as inlining went.
    fn intern(&mut self, body: &Body, position: Position, known: &mut [Option<usize>]) -> usize {
        if let Some(index) = known[position.index()] {
            return index;
        }
        let data = body.positions[position];
        let caller = data.caller.map(|caller| self.intern(body, caller, known));
        let is_synthesized = self.is_synthesized(body, data);
        let index = match caller {
            // The format can hide only the outermost frame.
            Some(caller) if is_synthesized => caller,
            _ => {
                self.source_file(data.method.owner);
                let line = data.line.map_or(0, u32::from);
                let place = Place { method: data.method, line, caller, is_synthesized };
                let index = *self.indices.entry(place).or_insert(self.all.len());
                self.all.extend((index == self.all.len()).then_some(place));
                index
            }
        };
        *known[position.index()].insert(index)
    }
}

/// Lines of one method of the input, inlined at one call or at none, that are numbered as one range.
struct Run {
    /// The first one.
    place: Place,
    last_line: u32,
    /// The first line in the output, once it is chosen.
    start: u32,
}

impl Run {
    fn len(&self) -> u32 {
        self.last_line - self.place.line + 1
    }
}

/// One method of the output.
struct Code {
    method: MethodRef,
    name: Symbol,
    /// The positions that a trace can show, each with its place and its run. Places of one run are together.
    shown: Vec<(Position, usize, usize)>,
    runs: Vec<Run>,
    /// Whether its name alone tells the one place that it has.
    needs_no_table: bool,
    /// Whether no other method of the class has its name.
    is_alone: bool,
    /// If its lines count addresses: the one after the last. Each run is then one place, and lasts until the next.
    addresses_end: Option<u32>,
}

impl Code {
    fn new(method: MethodRef, name: Symbol, places: &mut Places) -> Self {
        let mut code = Self {
            method,
            name,
            shown: Vec::new(),
            runs: Vec::new(),
            needs_no_table: false,
            is_alone: false,
            addresses_end: None,
        };
        let Some(body) = places.program.bodies.get(method) else { return code };
        let values = body.instructions().chain(body.layout.iter().map(|&block| body[block].terminator));
        let throwing = values.filter(|&value| places.is_debug || body.needs_handlers(value));
        let mut positions: Vec<Position> = throwing.map(|value| body[value].position).collect();
        positions.sort_unstable();
        positions.dedup();
        let mut known = vec![None; body.positions.len()];
        code.shown = positions.into_iter().map(|it| (it, places.intern(body, it, &mut known), 0)).collect();
        // Methods have no order, so one is ranked by its first place.
        let mut ranks = HashMap::new();
        code.shown.sort_by_cached_key(|&(_, index, _)| {
            let Place { method, line, caller, .. } = places.all[index];
            (caller, *ranks.entry((method, caller)).or_insert(index), line)
        });
        code
    }

    /// A run may pass over `gap` lines that it does not use.
    fn split(&mut self, places: &Places, gap: u32) {
        self.runs.clear();
        for (_, index, run) in &mut self.shown {
            let place = places.all[*index];
            let continues = |run: &&mut Run| {
                Place { line: place.line, ..run.place } == place
                    && place.line <= run.last_line + if run.last_line == 0 { 0 } else { 1 + gap }
            };
            match self.runs.last_mut().filter(continues) {
                Some(run) => run.last_line = place.line,
                None => self.runs.push(Run { place, last_line: place.line, start: 0 }),
            }
            *run = self.runs.len() - 1;
        }
    }

    fn table(&self, places: &Places) -> Option<Vec<u16>> {
        let last = self.shown.iter().map(|shown| shown.0.index()).max().filter(|_| !self.needs_no_table)?;
        let mut table = vec![0; last + 1];
        for &(position, index, run) in &self.shown {
            let run = &self.runs[run];
            table[position.index()] = (run.start + places.all[index].line - run.place.line) as u16;
        }
        Some(table)
    }

    fn write(&self, text: &mut ClassWriter, places: &[Place], program: &Program, names: &Names) {
        let member = Item::Method(self.method);
        let origin = program.origin(member);
        let original = if let Some(Item::Method(original)) = origin { original } else { self.method };
        if self.runs.is_empty() {
            text.method(original, self.name);
            return annotate(text, program, names, member);
        }
        let (mut frames, mut is_annotated) = (Vec::new(), false);
        for (index, run) in self.runs.iter().enumerate() {
            let stack = std::iter::successors(Some(run.place), |place| Some(places[place.caller?]));
            frames.clear();
            frames.extend(
                stack.clone().map(|place| Frame { method: place.method, lines: Lines::single(place.line) }),
            );
            frames[0].lines.last = run.last_line;
            let next = |end| self.runs.get(index + 1).map_or(end, |next| next.start);
            let lines =
                Lines { first: run.start, last: self.addresses_end.map_or(run.start + run.len(), next) - 1 };
            text.range(if self.needs_no_table { Lines::ALL } else { lines }, &frames, self.name);
            let outermost = stack.last().unwrap_or(run.place);
            if outermost.is_synthesized {
                text.synthesized();
            } else if origin == Some(Item::Method(outermost.method))
                && !std::mem::replace(&mut is_annotated, true)
            {
                annotate(text, program, names, member);
            }
        }
    }
}

/// Gives each run its lines in the output.
fn number(methods: &mut [Code], places: &Places) {
    if places.is_debug {
        for code in methods {
            code.split(places, LAST_LINE);
            code.runs.iter_mut().for_each(|run| run.start = run.place.line);
        }
        return;
    }
    let mut overloads: Vec<&mut Code> = methods.iter_mut().collect();
    overloads.sort_by_key(|code| code.name.bytes());
    for group in overloads.chunk_by_mut(|a, b| a.name == b.name) {
        // Wide runs make the mapping small, and cost the class nothing. Narrow ones are for when lines run out.
        let _ = [LAST_LINE, 0].into_iter().any(|gap| {
            group.iter_mut().for_each(|code| code.split(places, gap));
            place_runs(group, gap != 0)
        });
        if let [only] = group {
            only.is_alone = true;
            only.needs_no_table = matches!(&only.runs[..], [run] if run.len() == 1);
        }
    }
}

/// Returns whether all fit. If they do not, lines are used twice, and retracing shows both meanings.
fn place_runs(group: &mut [&mut Code], keeps_own_lines: bool) -> bool {
    let (mut next, mut fits) = (1, true);
    // Traces of code that was not inlined make sense even without the mapping.
    for run in group.iter_mut().flat_map(|code| &mut code.runs).filter(|_| keeps_own_lines) {
        if run.place.caller.is_none() && run.place.line >= next {
            (run.start, next) = (run.place.line, run.last_line + 1);
        }
    }
    for run in group.iter_mut().flat_map(|code| &mut code.runs).filter(|run| run.start == 0) {
        if next + run.len() - 1 > LAST_LINE {
            (next, fits) = (1, false);
        }
        (run.start, next) = (next, next + run.len());
    }
    fits
}
