//! Finds the header of a file that nothing else is known of.

use std::collections::HashSet;

use super::numbered;
use super::sample::{Comparison, Sample, Start, TOP_ROWS};
use crate::{Error, Problem, ReadOptions};

pub(super) fn find(sample: &Sample, options: &ReadOptions) -> Result<Start, Error> {
    let row = first_row(sample, options);
    let is_short = sample.rows[row].width() < sample.used_width;
    let guess = || if is_short { Some(true) } else { is_header(sample, row) };
    match options.header.or_else(guess) {
        Some(true) => Ok(Start::header(row)),
        Some(false) => {
            let note = "the first row looks like data, so the columns are column_1, column_2 and \
                        so on; --header yes reads it as names";
            let note = options.header.is_none().then(|| note.to_owned());
            Ok(Start { row, names: Some(((1..=sample.used_width).map(numbered).collect(), note)) })
        }
        None => Err(Problem::UnclearHeader.at(sample.rows[row].line)),
    }
}

/// The first row of the table, below any title.
pub(super) fn first_row(sample: &Sample, options: &ReadOptions) -> usize {
    if options.skip_rows.is_some() {
        return 0;
    }
    let is_wide = |row: usize| sample.rows[row].width() >= sample.used_width;
    let is_full = |&row: &usize| {
        let filled = sample.filled(row);
        let lacks_only_first =
            filled + 1 == sample.used_width && sample.cells(row).next() == Some("");
        let mostly = filled * 2 > sample.used_width && filled <= sample.width;
        is_wide(row) && (mostly || lacks_only_first)
    };
    let top = sample.rows.len().min(TOP_ROWS);
    let full = (0..top).find(is_full).unwrap_or(0);
    if options.header != Some(false) {
        // Names of groups of columns have gaps or repeats, unlike the names below them.
        let next = full + 1;
        if next < top && !has_all_names(sample, full) && has_all_names(sample, next) {
            let found = sample.compare(next);
            let is_plain = found.words_above_numbers > 0 || found.foreign > 1;
            if is_plain && found.numbers.is_empty() && found.recurring == 0 {
                return next;
            }
        }
        if full == 0 || is_header(sample, full) == Some(true) && !is_r_style(sample, full) {
            return full;
        }
    }
    // With no header in sight, only a lone cell can be passed over as a title.
    (0..full)
        .find(|&row| {
            is_wide(row)
                || sample.filled(row) > 1
                || sample.used_width == 2 && row + 1 == full && options.header != Some(false)
        })
        .unwrap_or(full)
}

/// Whether the row above is a header that lacks only a name for the row names.
fn is_r_style(sample: &Sample, row: usize) -> bool {
    let above = sample.rows[row - 1];
    let found = sample.compare(row);
    above.width() + 1 == sample.used_width
        && above.line + 1 == sample.rows[row].line
        && found.words_above_numbers == 0
        && found.recurring + found.numbers.len() > 0
}

fn has_all_names(sample: &Sample, row: usize) -> bool {
    let names: HashSet<&str> = sample.cells(row).skip(1).filter(|name| !name.is_empty()).collect();
    let first = sample.cells(row).next().unwrap_or_default();
    names.len() + 1 >= sample.used_width && !names.contains(first)
}

/// `None` where it could be either.
pub(super) fn is_header(sample: &Sample, row: usize) -> Option<bool> {
    let Comparison { words_above_numbers, numbers, recurring, foreign, unique } =
        sample.compare(row);
    if words_above_numbers > 0 {
        // One stray word among numbers and familiar text does not make a header.
        let is_mostly_data =
            recurring > 0 && foreign == 0 && numbers.len() + recurring > words_above_numbers;
        return (!is_mostly_data).then_some(true);
    }
    match (numbers.is_empty(), recurring, foreign + unique) {
        (true, 0, _) => Some(true),
        (_, 1.., 0) => Some(false),
        (true, _, others) => (recurring <= others).then_some(true),
        (false, 1.., _) => (foreign == 0).then_some(false),
        (false, 0, 0) => (!could_be_names(&numbers, sample.cells(row).next())).then_some(false),
        (false, 0, _) => None,
    }
}

/// Column numbers, years or dates.
fn could_be_names(numbers: &[f64], first_cell: Option<&str>) -> bool {
    let counts_from = |start: f64| numbers.iter().zip(0..).all(|(&x, i)| x == start + f64::from(i));
    let is_year = |x: &f64| x.fract() == 0.0 && (1900.0..=2100.0).contains(x);
    let are_years = numbers.iter().all(is_year) && numbers.is_sorted_by(|a, b| a < b);
    let are_dates = numbers.iter().all(|x| x.is_nan());
    match numbers.len() {
        1 => first_cell == Some("") && counts_from(0.0),
        _ => counts_from(0.0) || counts_from(1.0) || are_years || are_dates,
    }
}
