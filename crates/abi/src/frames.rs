//! What the runtime knows of a frame from its return address: its size, its references, its handlers and
//! its place in the source.
//!
//! A method's record is unsigned LEB128 numbers: the frame's size, the byte lengths of its scopes, handlers
//! and faults, those three tables, and then its sites in order of address.

/// A method, or a call that was inlined into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    /// An index into [`crate::Image::method_names`].
    pub method: u32,
    /// An earlier scope of the method, and the line of the call in it.
    pub caller: Option<(u32, Option<u16>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handler {
    /// The address of the class that it catches, or 0 for all.
    pub class: u32,
    /// From the start of the method.
    pub offset: u32,
}

/// A call, for [`encode_method`].
pub struct SiteData<'a> {
    /// Of the return address, from the start of the method.
    pub offset: u32,
    pub scope: u32,
    pub line: Option<u16>,
    /// An index into the method's lists of handlers.
    pub handlers: Option<usize>,
    /// The words above the stack pointer that hold references, in increasing order. Arguments that the
    /// caller passed on the stack count here, not in the caller.
    pub references: &'a [u32],
}

fn write(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn read(bytes: &mut &[u8]) -> u32 {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = bytes[0];
        *bytes = &bytes[1..];
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number;
        }
        shift += 7;
    }
}

fn line_number(line: Option<u16>) -> u32 {
    line.map_or(0, |line| u32::from(line) + 1)
}

fn line_of(number: u32) -> Option<u16> {
    number.checked_sub(1).map(|line| line as u16)
}

/// `frame_size` is the distance from the method's stack pointer to its caller's, with the return address
/// as the last word. `faults` are in order: the offset of an access that faults if its base is null, and that of
/// the code to go on with then.
pub fn encode_method<'a>(
    out: &mut Vec<u8>,
    frame_size: u32,
    scopes: &[Scope],
    handler_lists: &[Vec<Handler>],
    faults: &[[u32; 2]],
    sites: impl Iterator<Item = SiteData<'a>>,
) {
    let mut tables = Vec::new();
    for scope in scopes {
        write(&mut tables, scope.method);
        write(&mut tables, scope.caller.map_or(0, |(caller, _)| caller + 1));
        scope.caller.into_iter().for_each(|(_, line)| write(&mut tables, line_number(line)));
    }
    let (scopes_length, mut list_offsets) = (tables.len(), Vec::new());
    for list in handler_lists {
        list_offsets.push((tables.len() - scopes_length) as u32);
        write(&mut tables, list.len() as u32);
        list.iter().flat_map(|handler| [handler.class, handler.offset]).for_each(|n| write(&mut tables, n));
    }
    let (faults_start, mut last) = (tables.len(), [0, 0]);
    for &[access, trap] in faults {
        // A shared trap may lie before the last one, so the sign of that step is its lowest bit.
        write(&mut tables, access - last[0]);
        write(&mut tables, trap.abs_diff(last[1]) << 1 | u32::from(trap < last[1]));
        last = [access, trap];
    }
    let lengths = [scopes_length, faults_start - scopes_length, tables.len() - faults_start];
    for number in [frame_size].into_iter().chain(lengths.map(|length| length as u32)) {
        write(out, number);
    }
    out.extend(tables);
    let mut previous = 0;
    for site in sites {
        write(out, site.offset - std::mem::replace(&mut previous, site.offset));
        write(
            out,
            site.scope << 2
                | u32::from(site.handlers.is_some()) << 1
                | u32::from(!site.references.is_empty()),
        );
        write(out, line_number(site.line));
        site.handlers.into_iter().for_each(|list| write(out, list_offsets[list]));
        // A bit set, seven words to a byte, whose last byte has its high bit clear.
        if let Some(last) = site.references.last() {
            let start = out.len();
            out.resize(start + *last as usize / 7, 0x80);
            out.push(0);
            site.references.iter().for_each(|&word| out[start + word as usize / 7] |= 1 << (word % 7));
        }
    }
}

#[derive(Clone, Copy)]
pub struct MethodRecord<'a> {
    pub frame_size: u32,
    scopes: &'a [u8],
    handlers: &'a [u8],
    faults: &'a [u8],
    sites: &'a [u8],
}

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub scope: u32,
    pub line: Option<u16>,
    handlers: &'a [u8],
    references: &'a [u8],
}

impl<'a> MethodRecord<'a> {
    /// `bytes` starts with the record, and may run on past it.
    pub fn new(mut bytes: &'a [u8]) -> Self {
        let [frame_size, scopes, handlers, faults] = [(); 4].map(|()| read(&mut bytes));
        let (scopes, rest) = bytes.split_at(scopes as usize);
        let (handlers, rest) = rest.split_at(handlers as usize);
        let (faults, sites) = rest.split_at(faults as usize);
        Self { frame_size, scopes, handlers, faults, sites }
    }

    /// Where to go on, if the instruction at `offset` checks for null by faulting.
    pub fn trap_of_fault(&self, offset: u32) -> Option<u32> {
        let (mut bytes, mut access, mut trap) = (self.faults, 0, 0);
        while !bytes.is_empty() {
            access += read(&mut bytes);
            let step = read(&mut bytes);
            trap = if step & 1 == 0 { trap + (step >> 1) } else { trap - (step >> 1) };
            if access == offset {
                return Some(trap);
            }
        }
        None
    }

    /// `offset` must be that of one of the method's sites.
    pub fn site(&self, offset: u32) -> Site<'a> {
        let (mut bytes, mut reached) = (self.sites, 0);
        loop {
            reached += read(&mut bytes);
            let (head, line) = (read(&mut bytes), read(&mut bytes));
            let handlers = if head & 2 == 0 { &[0] } else { &self.handlers[read(&mut bytes) as usize..] };
            let length =
                if head & 1 == 0 { 0 } else { bytes.iter().take_while(|&&byte| byte >= 0x80).count() + 1 };
            let references;
            (references, bytes) = bytes.split_at(length);
            if reached >= offset {
                assert_eq!(reached, offset, "no call returns there");
                return Site { scope: head >> 2, line: line_of(line), handlers, references };
            }
        }
    }

    pub fn scope(&self, index: u32) -> Scope {
        let mut bytes = self.scopes;
        let mut scopes = std::iter::repeat_with(|| {
            let (method, caller) = (read(&mut bytes), read(&mut bytes).checked_sub(1));
            Scope { method, caller: caller.map(|caller| (caller, line_of(read(&mut bytes)))) }
        });
        scopes.nth(index as usize).expect("the iterator is endless")
    }
}

impl<'a> Site<'a> {
    /// In the order in which they are tried.
    pub fn handlers(&self) -> impl Iterator<Item = Handler> + use<'a> {
        let mut bytes = self.handlers;
        (0..read(&mut bytes)).map(move |_| Handler { class: read(&mut bytes), offset: read(&mut bytes) })
    }

    /// As [`SiteData::references`].
    pub fn references(&self) -> impl Iterator<Item = u32> + use<'a> {
        let words = |(index, &byte): (usize, &u8)| {
            (0..7).filter(move |bit| byte >> bit & 1 != 0).map(move |bit| index as u32 * 7 + bit)
        };
        self.references.iter().enumerate().flat_map(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_reads_back() {
        let scopes =
            [Scope { method: 300, caller: None }, Scope { method: 7, caller: Some((0, Some(65535))) }];
        let lists = [vec![Handler { class: 0x2000_0040, offset: 9 }, Handler { class: 0, offset: 200 }]];
        let sites = [
            SiteData { offset: 5, scope: 1, line: Some(0), handlers: Some(0), references: &[0, 6, 7, 40] },
            SiteData { offset: 1000, scope: 0, line: None, handlers: None, references: &[] },
        ];
        let mut bytes = Vec::new();
        encode_method(&mut bytes, 48, &scopes, &lists, &[[9, 900], [300, 880]], sites.into_iter());
        let record = MethodRecord::new(&bytes);
        let (first, second) = (record.site(5), record.site(1000));
        assert_eq!((record.frame_size, record.scope(first.scope), first.line), (48, scopes[1], Some(0)));
        assert_eq!(first.references().collect::<Vec<_>>(), [0, 6, 7, 40]);
        assert_eq!([9, 10, 300].map(|offset| record.trap_of_fault(offset)), [Some(900), None, Some(880)]);
        assert_eq!(first.handlers().collect::<Vec<_>>(), lists[0]);
        assert_eq!((second.line, second.references().count(), second.handlers().count()), (None, 0, 0));
    }
}
