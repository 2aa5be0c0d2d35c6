//! Gives each distinct text of a column a code, so that it is examined only once.

use hashbrown::HashMap;
use table::{CategoryId, MISSING};

use crate::block::{TextCells, trim};

pub(crate) struct Interned<'a> {
    /// In order of first appearance. Two may have the same text.
    pub(crate) entries: Vec<Entry<'a>>,
    pub(super) codes: Vec<CategoryId>,
}

pub(crate) struct Entry<'a> {
    /// Trimmed.
    pub(crate) text: &'a str,
    pub(crate) first_row: usize,
    pub(crate) count: u64,
}

impl<'a> Interned<'a> {
    pub(crate) fn new(cells: TextCells<'a>) -> Self {
        let text = cells.text();
        let mut entries: Vec<Entry> = Vec::new();
        // Most cells fit in a whole number, which compares faster than text does.
        let mut short: HashMap<u128, CategoryId> = HashMap::new();
        let mut long: HashMap<&[u8], CategoryId> = HashMap::new();
        let code_of = |(row, span): (usize, crate::block::Span)| {
            let range = span.range();
            let next = entries.len() as CategoryId;
            let code = match text.as_bytes()[range.start..].first_chunk() {
                Some(&bytes) if range.len() < 16 => {
                    let end = 1 << (8 * range.len());
                    *short.entry(u128::from_le_bytes(bytes) & (end - 1) | end).or_insert(next)
                }
                _ => *long.entry(&text.as_bytes()[range.clone()]).or_insert(next),
            };
            if code == next {
                entries.push(Entry { text: trim(&text[range]), first_row: row, count: 0 });
            }
            entries[code as usize].count += 1;
            code
        };
        let codes = cells.spans().enumerate().map(code_of).collect();
        Self { entries, codes }
    }

    /// The values that are there, and each row's code, given each entry's value.
    pub(crate) fn encode(self, of_entries: Vec<Option<String>>) -> (Vec<String>, Vec<CategoryId>) {
        let mut codes = self.codes;
        if of_entries.iter().any(Option::is_none) {
            let mut next = 0..;
            let renumber = |value: &Option<String>| value.as_ref().and_then(|_| next.next());
            let new_codes: Vec<Option<CategoryId>> = of_entries.iter().map(renumber).collect();
            codes.iter_mut().for_each(|code| *code = new_codes[*code as usize].unwrap_or(MISSING));
        }
        (of_entries.into_iter().flatten().collect(), codes)
    }
}
