//! Rows that stand with the data and are not data: units under the header, totals at the end.

use super::sample::Sample;
use crate::block::{Records, Row};
use crate::cell::{Cell, MissingWords};

const TOTALS: [&str; 19] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "average",
    "mean",
    "summe",
    "gesamt",
    "total général",
    "total general",
    "totale",
    "totaal",
    "suma",
    "итого",
    "всего",
    "合计",
    "总计",
    "合計",
    "합계",
];

pub(super) fn note(line: u64, holds: &str) -> String {
    format!("skipped row {line}, which looks like {holds}; --all-rows reads it as data")
}

/// Whether a row has words above the number columns, and nothing that its columns have.
pub(super) fn is_units(sample: &Sample, row: usize) -> bool {
    if sample.used_width < 2 || row + 2 >= sample.rows.len() {
        return false;
    }
    let found = sample.compare(row);
    let is_value =
        |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit()) && !cell.contains('/');
    // One word beside a name or an id is more likely a stray cell in a row of data.
    let is_stray = found.words_above_numbers == 1 && found.unique > 0;
    found.words_above_numbers > 0
        && !is_stray
        && found.numbers.is_empty()
        && found.recurring == 0
        && !sample.cells(row).any(is_value)
}

/// Whether the last row has a word like "Total", which the rows above lack, and otherwise numbers.
pub(super) fn ends_in_totals(records: &Records, rows: &[Row]) -> bool {
    let [above @ .., _, _, last] = rows else { return false };
    let above = &rows[..above.len() + 2];
    let missing = MissingWords::default();
    let cells = || records.cells(*last).map(|text| (text, Cell::of(text, &missing))).enumerate();
    let mut words = cells().filter(|(_, (_, cell))| matches!(cell, Cell::Word | Cell::Date(_)));
    let (Some((column, (word, _))), None) = (words.next(), words.next()) else { return false };
    // In the last column, the word is more likely a label.
    column + 1 < last.width()
        && TOTALS.contains(&word.trim_end_matches([':', ' ']).to_lowercase().as_str())
        && cells().any(|(_, (_, cell))| cell.is_ordered())
        && above.iter().all(|&row| records.cell(row, column) != word)
}
