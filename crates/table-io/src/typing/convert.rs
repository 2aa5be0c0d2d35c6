//! Converts one column of one block, and records what its cells are.

use std::sync::Arc;

use table::{Categories, CategoryId, Cells, Column, DecimalMark, Notation};

use super::evidence::Example;
use super::{Clue, Clues, Evidence, Interned, Reading, Sighting, distinct};
use crate::block::{Block, RawCells, Span, TextCells, trim};
use crate::cell::{
    Cell, LANES, MissingWords, Number, Shape, canonical, choose, parse_iso, parse_plain,
    parse_short,
};
use crate::wording::quoted;
use crate::{Error, Problem};

/// The values of one column in one block.
pub(crate) enum Part {
    Numbers(Vec<f64>),
    Dates(Vec<f64>),
    /// Values, which may repeat, and each row's position among them.
    Text(Vec<String>, Vec<CategoryId>),
}

impl Part {
    pub(crate) fn into_column(self, name: &str, notation: &Notation) -> Result<Column, Error> {
        let cells = match self {
            Self::Numbers(values) => Cells::Numbers(Arc::new(values)),
            Self::Dates(values) => Cells::Dates(Arc::new(values)),
            Self::Text(values, codes) => Cells::Categories(Categories::new(values, codes)?),
        };
        Ok(Column { name: name.to_owned(), cells, notation: notation.clone() })
    }

    /// The values of a weight column, which must all be fit for it.
    pub(crate) fn as_weights(&self, block: &Block, column: usize) -> Result<&[f64], Error> {
        let Self::Numbers(weights) = self else { return Ok(&[]) };
        let Some(row) = weights.iter().position(|weight| !(0.0..=1e15).contains(weight)) else {
            return Ok(weights);
        };
        let shown = match block.text(column).map(|cells| cells.original(row)) {
            Some(text) if !text.is_empty() => quoted(text),
            _ if weights[row].is_nan() => "missing".to_owned(),
            _ => weights[row].to_string(),
        };
        Err(Problem::BadWeight(shown).at(block.line(row)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Converter<'a> {
    pub(crate) missing: &'a MissingWords,
    pub(crate) has_native_numbers: bool,
    /// The table's width, which bounds what is remembered of each column.
    pub(crate) columns: usize,
}

impl Converter<'_> {
    /// A cell that does not fit the reading comes out missing, and shows in the clues. Text that is
    /// not `wanted` is not copied.
    pub(crate) fn convert(
        self,
        block: &mut Block,
        column: usize,
        reading: Reading,
        is_wanted: bool,
    ) -> (Option<Part>, Sighting) {
        let mut sighting = Sighting::default();
        if reading == Reading::Skip {
            return (None, sighting);
        }
        let first_line = if block.rows() > 0 { block.line(0) } else { 0 };
        let clues = &mut sighting.clues;
        let part = match (block.take(column), reading) {
            (RawCells::Numbers(values), _) => Part::Numbers(self.stored(values, first_line, clues)),
            (RawCells::Text(cells), Reading::Numbers(mark)) => {
                Part::Numbers(self.numbers(cells, mark, clues))
            }
            (RawCells::Text(cells), Reading::Dates(order)) => {
                Part::Dates(self.dates(cells, order as usize, clues))
            }
            (RawCells::Text(cells), _) => self.text(cells, reading, is_wanted, &mut sighting),
        };
        if let Part::Numbers(values) = &part
            && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
        {
            sighting.counts_from = values.first().copied();
        }
        (is_wanted.then_some(part), sighting)
    }

    #[inline(never)]
    fn observe(
        self,
        text: &str,
        cells: TextCells,
        row: usize,
        count: u64,
        clues: &mut Clues,
    ) -> Cell {
        let mut cell = Cell::of(text, self.missing);
        // A format's own numbers mean the same whichever mark its text has.
        if let Cell::Number(Number { ways: [point @ Some(_), comma], .. }) = &mut cell
            && self.has_native_numbers
            && !cells.is_quoted(row)
        {
            *comma = *point;
        }
        clues.observe(cell, text, cells.line(row), count);
        cell
    }

    #[inline(never)]
    fn numbers(self, cells: TextCells, mark: DecimalMark, clues: &mut Clues) -> Vec<f64> {
        let (text, mark_byte) = (cells.text(), b".,"[mark as usize]);
        let mut values = Vec::with_capacity(cells.spans().len());
        // One plain number of each shape tells all that the others would, so only it is observed.
        let mut is_known = [false; 3];
        let mut unobserved = 0;
        for (group, first_row) in cells.groups(LANES).zip((0..).step_by(LANES)) {
            let wanted = if self.missing.has_numbers() { [false; 3] } else { is_known };
            let short =
                parse_short(text.as_bytes(), group.clone().map(Span::range), mark_byte, wanted);
            let short = &short[..group.len()];
            values.extend_from_slice(short);
            let left = short.iter().filter(|value| value.is_nan()).count();
            unobserved += (short.len() - left) as u64;
            if left == 0 {
                continue;
            }
            for ((value, span), row) in values[first_row..].iter_mut().zip(group).zip(first_row..) {
                if !value.is_nan() || span.range().is_empty() {
                    continue;
                }
                let plain = parse_plain(text.as_bytes(), span.range(), mark_byte);
                if let Some((number, shape)) = plain.or_else(|| parse_spaced(text, span, mark_byte))
                    && !self.missing.has_number(number)
                    && std::mem::replace(&mut is_known[shape as usize], true)
                {
                    *value = number;
                    unobserved += 1;
                } else if let Cell::Number(number) =
                    self.observe(trim(&text[span.range()]), cells, row, 1, clues)
                {
                    *value = number.value(mark as usize);
                }
            }
        }
        if unobserved > 0 {
            clues.add(Clue::Number, unobserved, || Example::new(0, ""));
        }
        values
    }

    fn stored(self, mut values: Vec<f64>, first_line: u64, clues: &mut Clues) -> Vec<f64> {
        if self.missing.has_numbers() {
            values.iter_mut().filter(|x| self.missing.has_number(**x)).for_each(|x| *x = f64::NAN);
        }
        let finite = values.iter().filter(|value| value.is_finite()).count();
        let infinite = values.iter().filter(|value| value.is_infinite()).count();
        for (clue, count) in [(Clue::Number, finite), (Clue::Infinity, infinite)] {
            let is_example = |x: &f64| !x.is_nan() && x.is_finite() == (clue == Clue::Number);
            if let Some(row) = values.iter().take(count * values.len()).position(is_example) {
                let example = || Example::new(first_line + row as u64, &values[row].to_string());
                clues.add(clue, count as u64, example);
            }
        }
        if infinite > 0 {
            values.iter_mut().filter(|x| x.is_infinite()).for_each(|x| *x = f64::NAN);
        }
        values
    }

    fn dates(self, cells: TextCells, order: usize, clues: &mut Clues) -> Vec<f64> {
        let mut value = |text, row, count| match self.observe(text, cells, row, count, clues) {
            Cell::Date(ways) => choose(ways, order),
            _ => f64::NAN,
        };
        let iso = |span: Span| parse_iso(&cells.text().as_bytes()[span.range()]);
        let first = cells.spans().enumerate().find(|(_, span)| !span.range().is_empty());
        let first_iso = first.filter(|&(_, span)| iso(span).is_some() && !self.missing.has_dates());
        let Some((first_row, first)) = first_iso else {
            let interned = Interned::new(cells);
            let entries = interned.entries.iter();
            let values: Vec<f64> = entries.map(|e| value(e.text, e.first_row, e.count)).collect();
            return interned.codes.iter().map(|&code| values[code as usize]).collect();
        };
        // Parsing these is quicker than looking them up, and the first one speaks for all.
        value(&cells.text()[first.range()], first_row, 1);
        let mut count = 0;
        let read = |(row, span): (usize, Span)| {
            let date = iso(span).inspect(|_| count += 1);
            date.unwrap_or_else(|| value(trim(&cells.text()[span.range()]), row, 1))
        };
        let values = cells.spans().enumerate().map(read).collect();
        clues.add(Clue::Date, count - 1, || Example::new(0, ""));
        values
    }

    fn text(
        self,
        cells: TextCells,
        reading: Reading,
        is_wanted: bool,
        seen: &mut Sighting,
    ) -> Part {
        let keeps_na = matches!(reading, Reading::Text { keeps_na: true, .. });
        let keeps_dash = matches!(reading, Reading::Text { keeps_dash: true, .. });
        let interned = Interned::new(cells);
        // Padding can give one value several entries.
        let are_few = interned.entries.len() <= 2 * Evidence::few(self.columns);
        let mut values = Vec::with_capacity(interned.entries.len());
        for entry in &interned.entries {
            let (text, line) = (canonical(entry.text), cells.line(entry.first_row));
            let cell = self.observe(&text, cells, entry.first_row, entry.count, &mut seen.clues);
            for clue in finer_clues(cell, &text).into_iter().flatten() {
                seen.clues.add(clue, entry.count, || Example::new(line, &text));
            }
            let is_value = match cell {
                Cell::Empty => false,
                Cell::Missing => keeps_na && text == "NA",
                Cell::Dash => keeps_dash,
                _ => {
                    seen.hashes.push(distinct::hash(&text, cell.is_ordered()));
                    seen.spellings.extend(are_few.then(|| crate::wording::shortened(&text)));
                    true
                }
            };
            values.extend(is_wanted.then(|| is_value.then(|| text.into_owned())));
        }
        let (values, codes) = interned.encode(values);
        Part::Text(values, codes)
    }
}

#[cold]
fn parse_spaced(text: &str, span: Span, mark: u8) -> Option<(f64, Shape)> {
    parse_plain(text.as_bytes(), Span::of(trim(&text[span.range()]), text).range(), mark)
}

fn finer_clues(cell: Cell, text: &str) -> [Option<Clue>; 2] {
    let is_capitals = || text.bytes().all(|byte| byte.is_ascii_uppercase());
    match cell {
        Cell::Number(number) if number.value(0).fract() != 0.0 => [Some(Clue::Fraction), None],
        Cell::Word if (2..=5).contains(&text.len()) && is_capitals() => {
            let is_answer = matches!(text, "NO" | "OK" | "ON" | "SI" | "JA");
            [Some(Clue::Code), (text.len() == 2 && !is_answer).then_some(Clue::TwoLetterCode)]
        }
        Cell::Word if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') => {
            let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || "-., ".contains(c));
            let is_unit =
                !unit.is_empty() && !unit.contains(|c: char| c.is_ascii_digit() || c == '+');
            [is_unit.then_some(Clue::WithUnit), None]
        }
        _ => [None, None],
    }
}
