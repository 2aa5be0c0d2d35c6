//! The words for a missing value.

use super::{Cell, as_number};

const USUAL: [&str; 5] = ["?", "NA", "N/A", "NaN", "null"];
const SPREADSHEET_ERRORS: [&str; 9] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!", "#CALC!"];

/// The usual words, or a list that replaces them. Letter case does not matter.
#[derive(Clone, Debug, Default)]
pub(crate) struct MissingWords {
    replaced: Option<Vec<String>>,
    /// The listed words that are numbers, so that `-999` covers `-999.0`.
    numbers: Vec<f64>,
}

impl MissingWords {
    pub(crate) fn new(words: Option<&[String]>) -> Self {
        let replaced: Option<Vec<String>> =
            words.map(|words| words.iter().map(|word| word.trim().to_lowercase()).collect());
        let numbers = replaced.iter().flatten().filter_map(|word| as_number(word)).collect();
        Self { replaced, numbers }
    }

    /// Whether a listed word is a date, such as `1900-01-01`.
    pub(crate) fn has_dates(&self) -> bool {
        self.replaced.iter().flatten().any(|word| super::date::parse(word).is_some())
    }

    pub(crate) fn has_numbers(&self) -> bool {
        !self.numbers.is_empty()
    }

    #[inline]
    pub(crate) fn has_number(&self, value: f64) -> bool {
        self.has_numbers() && self.numbers.contains(&value)
    }

    pub(super) fn classify(&self, text: &str) -> Option<Cell> {
        let is_among = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
        match &self.replaced {
            Some(words) => words.contains(&text.to_lowercase()).then_some(Cell::Missing),
            None if matches!(text, "-" | "–" | "—") => Some(Cell::Dash),
            None if text.starts_with('#') => is_among(&SPREADSHEET_ERRORS).then_some(Cell::Missing),
            None => is_among(&USUAL).then_some(Cell::Missing),
        }
    }
}
