//! What has been seen of a column's cells.

use super::Reading;
use super::distinct::Distinct;
use crate::cell::{Cell, Number};
use crate::wording::shortened;

/// A kind of cell. One cell can give several clues.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Clue {
    Number,
    Date,
    Word,
    Infinity,
    Dash,
    /// Exactly `NA`, which can be a code.
    Na,
    /// Any other word for a missing value.
    MissingWord,
    PointOnly,
    CommaOnly,
    /// Like `1.234`.
    TwoWayPoint,
    /// Like `1,234`.
    TwoWayComma,
    DayFirstOnly,
    MonthFirstOnly,
    TwoWayDate,
    /// Like `00501`.
    Padded,
    /// A percent sign or a currency's.
    Sign(char),
    // The rest are gathered only where a column is read as text.
    Fraction,
    /// Two to five capitals, like `EU` or `APAC`.
    Code,
    TwoLetterCode,
    /// Like `12 kg`.
    WithUnit,
}

/// The first cell that gave a clue.
#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub(crate) line: u64,
    pub(crate) text: String,
}

/// How often each clue was seen, and where first. The counts of those that tell a notation may be
/// too low, since one is enough.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clues(Vec<(Clue, u64, Example)>);

impl Clues {
    #[inline]
    pub(super) fn add(&mut self, clue: Clue, count: u64, example: impl FnOnce() -> Example) {
        match self.0.iter_mut().find(|entry| entry.0 == clue) {
            Some(entry) => entry.1 += count,
            None => self.0.push((clue, count, example())),
        }
    }

    /// Records `count` cells with this text, the first of them on `line`.
    pub(super) fn observe(&mut self, cell: Cell, text: &str, line: u64, count: u64) {
        let mut add = |clue| self.add(clue, count, || Example::new(line, text));
        match cell {
            Cell::Empty => {}
            Cell::Missing => add(if text == "NA" { Clue::Na } else { Clue::MissingWord }),
            Cell::Dash => add(Clue::Dash),
            Cell::Infinity => add(Clue::Infinity),
            Cell::Word => add(Clue::Word),
            Cell::Number(Number { ways, sign, is_padded }) => {
                add(Clue::Number);
                match ways {
                    [Some(_), None] => add(Clue::PointOnly),
                    [None, _] => add(Clue::CommaOnly),
                    [point, comma] if point == comma => {}
                    _ if text.contains(',') => add(Clue::TwoWayComma),
                    _ => add(Clue::TwoWayPoint),
                }
                sign.map(Clue::Sign)
                    .into_iter()
                    .chain(is_padded.then_some(Clue::Padded))
                    .for_each(add);
            }
            Cell::Date(ways) => {
                add(Clue::Date);
                match ways {
                    [Some(_), None] => add(Clue::DayFirstOnly),
                    [None, _] => add(Clue::MonthFirstOnly),
                    [day_first, month_first] if day_first == month_first => {}
                    _ => add(Clue::TwoWayDate),
                }
            }
        }
    }

    /// Adds those of later rows.
    pub(crate) fn merge(&mut self, later: Self) {
        later.0.into_iter().for_each(|(clue, count, example)| self.add(clue, count, || example));
    }

    pub(crate) fn count(&self, clue: Clue) -> u64 {
        self.0.iter().find(|entry| entry.0 == clue).map_or(0, |entry| entry.1)
    }

    pub(crate) fn has(&self, clue: Clue) -> bool {
        self.count(clue) > 0
    }

    /// The earliest cell that gave any of these clues.
    pub(crate) fn first(&self, clues: &[Clue]) -> Option<&Example> {
        let found = self.0.iter().filter(|entry| clues.contains(&entry.0));
        found.map(|entry| &entry.2).min_by_key(|example| example.line)
    }

    /// The first cell with each percent or currency sign, in the file's order.
    pub(super) fn signs(&self) -> impl Iterator<Item = &Example> {
        self.0.iter().filter(|entry| matches!(entry.0, Clue::Sign(_))).map(|entry| &entry.2)
    }

    /// How many cells are numbers, dates or words.
    pub(super) fn values(&self) -> u64 {
        [Clue::Number, Clue::Date, Clue::Word, Clue::Infinity].map(|c| self.count(c)).iter().sum()
    }

    /// How many cells are not missing, when read in this way.
    pub(super) fn present(&self, reading: Reading) -> u64 {
        let Reading::Text { keeps_na, keeps_dash } = reading else { return self.values() };
        let kept = |is_kept, clue| if is_kept { self.count(clue) } else { 0 };
        self.values() + kept(keeps_na, Clue::Na) + kept(keeps_dash, Clue::Dash)
    }
}

impl Example {
    pub(super) fn new(line: u64, text: &str) -> Self {
        Self { line, text: shortened(text) }
    }
}

/// What one block shows of a column.
#[derive(Debug, Default)]
pub(crate) struct Sighting {
    pub(crate) clues: Clues,
    /// The hashes of the distinct values, if they were read as text.
    pub(super) hashes: Vec<u64>,
    /// The values themselves, in the same order, if they are few.
    pub(super) spellings: Vec<String>,
    /// The first number, if each of the others is one more than the one before.
    pub(super) counts_from: Option<f64>,
}

/// What all blocks so far show of a column.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub(crate) clues: Clues,
    pub(super) rows: u64,
    pub(super) distinct: Distinct,
    /// Every distinct value, while they are few.
    pub(super) spellings: Vec<String>,
    pub(super) counts_from: Option<f64>,
}

impl Evidence {
    /// How many distinct values of a column are counted exactly.
    pub(super) fn capacity(columns: usize) -> usize {
        ((1 << 21) / columns.max(1)).clamp(256, 1 << 16)
    }

    /// How many distinct values of a column are compared by their spelling.
    pub(super) fn few(columns: usize) -> usize {
        Self::capacity(columns) / 32
    }

    /// Adds the next block, which has `rows` rows, of a table with so many `columns`.
    pub(crate) fn add(&mut self, sighting: Sighting, rows: usize, columns: usize) {
        if self.rows == 0 {
            self.counts_from = sighting.counts_from;
        } else if rows > 0 {
            let follows = |start: &f64| sighting.counts_from == Some(start + self.rows as f64);
            self.counts_from = self.counts_from.filter(follows);
        }
        self.rows += rows as u64;
        self.clues.merge(sighting.clues);
        let mut spellings = sighting.spellings.into_iter();
        for hash in sighting.hashes {
            let spelling = spellings.next();
            if self.distinct.insert(hash, Self::capacity(columns)) {
                self.spellings.extend(spelling);
            }
        }
        if self.distinct() > Self::few(columns) as u64 {
            self.spellings = Vec::new();
        }
    }

    /// How many distinct values there are, or zero unless they were read as text.
    pub(crate) fn distinct(&self) -> u64 {
        self.distinct.count()
    }
}

/// What the weight column has shown.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Weights {
    total: f64,
    rows: u64,
    has_fractions: bool,
}

impl Weights {
    pub(crate) fn of(weights: &[f64]) -> Self {
        let has_fractions = weights.iter().any(|&weight| weight != weight as u64 as f64);
        Self { total: weights.iter().sum(), rows: weights.len() as u64, has_fractions }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.total += other.total;
        self.rows += other.rows;
        self.has_fractions |= other.has_fractions;
    }

    /// How many times the average row is repeated. Only whole weights stand for repeats.
    pub(super) fn repeats(self) -> f64 {
        if self.has_fractions { 1.0 } else { (self.total / self.rows.max(1) as f64).max(1.0) }
    }
}
