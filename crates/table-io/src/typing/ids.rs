//! Columns that name rows, and so cannot tell classes apart or be the classes.

use std::fmt;

use super::{Clue, Evidence, Judge, Reading};
use crate::{Problem, limits};

/// In fewer rows than this, distinct values are no sign of an id.
const FEWEST_ROWS: f64 = 10.0;
const MANY_VALUES: u64 = 50;

/// Why training leaves a column out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    /// It is the first column and has no name.
    RowNames,
    /// It goes up by one from 0 or 1.
    Counter,
    /// It is text that seldom repeats.
    Id,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RowNames => "it holds row names",
            Self::Counter => "it counts the rows",
            Self::Id => "its text seldom repeats, like an id",
        })
    }
}

impl Judge<'_> {
    /// Why a column looks like an id, if it does.
    pub(super) fn as_id(&self, column: usize, reading: Reading) -> Option<LeftOut> {
        let evidence = &self.evidence[column];
        let repeats = self.weights.repeats();
        if (evidence.rows as f64) * repeats < FEWEST_ROWS {
            return None;
        }
        let name = &self.layout.names[column];
        let is_counter = matches!(evidence.counts_from, Some(0.0 | 1.0))
            && (column == 0 && repeats == 1.0 || is_id_name(name));
        let cells = evidence.clues.values() as f64 * repeats;
        let distinct = evidence.distinct();
        // The start of a file has fewer repeats than the whole.
        let share = if self.is_partial { 0.95 } else { 0.5 };
        let is_distinct = distinct as f64 >= cells && cells >= FEWEST_ROWS
            || distinct > MANY_VALUES && distinct as f64 > cells * share;
        if self.layout.holds_row_names(column) {
            Some(LeftOut::RowNames)
        } else if is_counter {
            Some(LeftOut::Counter)
        } else {
            (reading.is_text() && is_distinct).then_some(LeftOut::Id)
        }
    }

    /// What makes the target unfit, unless a flag has made it a category.
    pub(super) fn target_fault(&self, reading: Reading) -> Option<Problem> {
        let target = self.roles.target;
        let evidence @ Evidence { clues, .. } = &self.evidence[target];
        let (distinct, cells) =
            (evidence.distinct(), clues.values() as f64 * self.weights.repeats());
        let is_measurement = if clues.has(Clue::Fraction) {
            distinct > 10 || distinct as f64 * 2.0 > cells
        } else {
            distinct > 4 * MANY_VALUES
        };
        let are_numbers = clues.count(Clue::Number) * 2 > clues.values();
        let looks_like = match self.as_id(target, reading) {
            _ if self.roles.columns[target].kind == Some(crate::layout::Declared::Category) => None,
            _ if are_numbers && is_measurement => Some("a measurement"),
            Some(_) if are_numbers => Some("a measurement or an id"),
            _ if clues.count(Clue::Date) * 2 > clues.values() && distinct > MANY_VALUES => {
                Some("dates")
            }
            Some(_) => Some("an id"),
            None => None,
        };
        let too_many = (distinct > limits::CLASSES as u64).then_some(Problem::TooManyClasses);
        looks_like.map(|looks_like| Problem::BadTarget { looks_like }).or(too_many)
    }
}

fn is_id_name(name: &str) -> bool {
    const WORDS: [&str; 18] = [
        "id", "idx", "index", "row", "rowid", "rownum", "no", "nr", "num", "number", "key", "seq",
        "serial", "unnamed", "编号", "编码", "序号", "番号",
    ];
    let lower = name.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphabetic());
    words.any(|word| WORDS.contains(&word))
        || matches!(name, "#" | "№")
        || ["Id", "ID", "No", "Number", "Index"].iter().any(|ending| name.ends_with(ending))
}
