//! What `javap -v -p` prints, parsed as far as the tests need.

pub struct Listing(pub String);

#[derive(Debug)]
pub struct Method {
    pub text: String,
    pub instructions: Vec<Instruction>,
}

#[derive(Debug)]
pub struct Instruction {
    pub offset: usize,
    pub opcode: String,
    pub operands: String,
}

#[derive(Debug)]
pub struct Handler {
    pub range: std::ops::Range<usize>,
    pub target: usize,
    pub class: String,
}

#[derive(Debug)]
pub struct Variable {
    pub range: std::ops::Range<usize>,
    pub slot: usize,
    pub name: String,
}

fn number(text: &str) -> usize {
    let digits = text.trim_start().split(|c: char| !c.is_ascii_digit()).next();
    digits.and_then(|digits| digits.parse().ok()).unwrap_or_else(|| panic!("`{text}` is not a number"))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

impl Listing {
    /// A constructor has the name of its class.
    pub fn method(&self, name: &str) -> Method {
        let is_header = |line: &str| indent(line) == 2 && line.contains(&format!(" {name}("));
        let lines = self.0.lines().skip_while(|&line| line != "{").skip_while(|line| !is_header(line));
        let lines: Vec<&str> = lines.take_while(|line| indent(line) > 0).collect();
        assert!(!lines.is_empty(), "there is no method `{name}` in\n{}", self.0);
        let instruction = |line: &&str| {
            let (offset, rest) = line.trim().split_once(": ")?;
            let (opcode, operands) = rest.split_once(' ').unwrap_or((rest, ""));
            let (offset, operands) = (offset.parse().ok()?, operands.trim().into());
            let is_mnemonic = opcode.starts_with(|c: char| c.is_ascii_lowercase());
            is_mnemonic.then(|| Instruction { offset, opcode: opcode.into(), operands })
        };
        Method { text: lines.join("\n"), instructions: lines.iter().filter_map(instruction).collect() }
    }

    pub fn pool(&self) -> Vec<&str> {
        let lines = self.0.lines().skip_while(|&line| line != "Constant pool:").skip(1);
        lines.take_while(|&line| line != "{").map(str::trim).collect()
    }

    pub fn has_constant(&self, text: &str) -> bool {
        self.pool().iter().any(|entry| entry.ends_with(text))
    }
}

impl Method {
    pub fn opcodes(&self) -> Vec<&str> {
        self.instructions.iter().map(|instruction| instruction.opcode.as_str()).collect()
    }

    /// How many opcodes contain `part`.
    pub fn count(&self, part: &str) -> usize {
        self.opcodes().iter().filter(|opcode| opcode.contains(part)).count()
    }

    /// The offset of the first instruction with `part` in its opcode or its operands.
    #[track_caller]
    pub fn offset_of(&self, part: &str) -> usize {
        let found =
            self.instructions.iter().find(|it| it.opcode.contains(part) || it.operands.contains(part));
        found.unwrap_or_else(|| panic!("there is no `{part}` in\n{}", self.text)).offset
    }

    /// The number that follows the first `label`.
    #[track_caller]
    pub fn number_after(&self, label: &str) -> usize {
        number(
            self.text
                .split_once(label)
                .unwrap_or_else(|| panic!("there is no `{label}` in\n{}", self.text))
                .1,
        )
    }

    /// The lines under a heading.
    pub fn table(&self, heading: &str) -> Vec<&str> {
        let mut lines = self.text.lines().skip_while(|line| !line.trim().starts_with(heading));
        let depth = lines.next().map_or(0, indent);
        lines.take_while(|line| indent(line) > depth).map(str::trim).collect()
    }

    fn rows(&self, heading: &str) -> impl Iterator<Item = Vec<&str>> {
        self.table(heading).into_iter().skip(1).map(|row| row.split_whitespace().collect())
    }

    pub fn handlers(&self) -> Vec<Handler> {
        let handler = |row: Vec<&str>| Handler {
            range: number(row[0])..number(row[1]),
            target: number(row[2]),
            class: row[row.len() - 1].into(),
        };
        self.rows("Exception table:").map(handler).collect()
    }

    pub fn variables(&self) -> Vec<Variable> {
        let variable = |row: Vec<&str>| Variable {
            range: number(row[0])..number(row[0]) + number(row[1]),
            slot: number(row[2]),
            name: row[3].into(),
        };
        self.rows("LocalVariableTable:").map(variable).collect()
    }

    /// Pairs of offset and line.
    pub fn lines(&self) -> Vec<(usize, usize)> {
        let rows = self.table("LineNumberTable:").into_iter();
        let pairs = rows.filter_map(|row| row.strip_prefix("line ")?.split_once(':'));
        pairs.map(|(line, offset)| (number(offset), number(line))).collect()
    }

    /// The line of the first instruction that [`Method::offset_of`] finds.
    pub fn line_of(&self, part: &str) -> Option<usize> {
        let offset = self.offset_of(part);
        self.lines().into_iter().filter(|row| row.0 <= offset).max().map(|row| row.1)
    }

    /// Each frame's offset and text.
    pub fn frames(&self) -> Vec<(usize, String)> {
        let mut next = 0;
        let frame = |text: &str| {
            let delta =
                text.split_once("offset_delta = ").map_or(number(text) % 64, |(_, rest)| number(rest));
            next += delta + 1;
            (next - 1, text.to_owned())
        };
        self.table("StackMapTable:").join("\n").split("frame_type = ").skip(1).map(frame).collect()
    }

    pub fn frames_mention(&self, part: &str) -> bool {
        self.frames().iter().any(|(_, text)| text.contains(part))
    }

    /// Of conditional jumps and gotos, in increasing order.
    pub fn jump_targets(&self) -> Vec<usize> {
        let jumps = self
            .instructions
            .iter()
            .filter(|it| it.opcode.starts_with("if") || it.opcode.starts_with("goto"));
        let mut targets: Vec<usize> = jumps.map(|jump| number(&jump.operands)).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }
}
