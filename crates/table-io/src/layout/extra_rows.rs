//! Rows that stand with the data and are not data: units under the header, totals at the end.

use super::sample::Sample;
use crate::block::{Records, Row};
use crate::cell::{Cell, MissingWords};

const SUMS: &str = "total,totals,grand total,sum,summe,gesamt,total général,total general,totale,\
                    totaal,suma,итого,всего,合计,总计,合計,합계";
/// These are common categories too.
const MEANS: &str = "average,mean";
/// In fewer rows, a number is too often the sum of those above it by chance.
const FEWEST_SUMMED: usize = 5;

pub(super) fn note(line: u64, holds: &str) -> String {
    format!("skipped row {line}, which looks like {holds}; --all-rows reads it as data")
}

/// Whether a row has words above the number columns, and nothing that its columns have.
pub(super) fn is_units(sample: &Sample, row: usize) -> bool {
    if sample.used_width < 2 || row + 2 >= sample.rows.len() {
        return false;
    }
    let found = sample.compare(row);
    let is_value = |cell: &str| cell.starts_with(char::is_numeric) && !cell.contains('/');
    // One word beside other text is more likely a stray cell in a row of data.
    let is_stray = found.words_above_numbers == 1 && found.unique + found.foreign > 0;
    found.words_above_numbers > 0
        && !is_stray
        && found.numbers.is_empty()
        && found.recurring == 0
        && !sample.cells(row).any(is_value)
}

pub(super) fn means_total(word: &str) -> bool {
    is_among(SUMS, word) || is_among(MEANS, word)
}

fn is_among(list: &str, word: &str) -> bool {
    let word = word.trim_end_matches([':', ' ']).to_lowercase();
    list.split(',').any(|known| known == word)
}

/// Whether the last row has numbers and a word like "Total" that the rows above lack, or else
/// nothing but their sums.
pub(super) fn ends_in_totals(records: &Records, rows: &[Row]) -> bool {
    let Some((&last, above @ [_, _, ..])) = rows.split_last() else { return false };
    let classify = |text| Cell::of(text, &MissingWords::default());
    let cells: Vec<Cell> = records.cells(last).map(classify).collect();
    let has_gap = cells.contains(&Cell::Empty);
    let numbers = cells.iter().enumerate().filter_map(|(column, cell)| match cell {
        Cell::Number(number) => Some((column, number.value(0))),
        _ => None,
    });
    let mut words = (0..cells.len()).filter(|&i| matches!(cells[i], Cell::Word | Cell::Date(_)));
    match (words.next(), words.next()) {
        (Some(column), None) => {
            let word = records.cell(last, column);
            // In the last column, the word is more likely a label.
            column + 1 < cells.len()
                && (is_among(SUMS, word) || has_gap && is_among(MEANS, word))
                && numbers.count() > 0
                && above.iter().all(|&row| records.cell(row, column) != word)
        }
        (None, _) if above.len() >= FEWEST_SUMMED => {
            let mut telling = 0;
            for (column, total) in numbers {
                let values =
                    above.iter().filter_map(|&row| match classify(records.cell(row, column)) {
                        Cell::Number(number) => Some(number.value(0)),
                        _ => None,
                    });
                if (values.clone().sum::<f64>() - total).abs() > 1e-9 * total.abs() {
                    return false;
                }
                telling += usize::from(values.clone().all(|value| value.abs() < total.abs()));
            }
            telling + usize::from(has_gap) >= 2
        }
        _ => false,
    }
}
