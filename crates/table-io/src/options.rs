//! What a caller can say about a file, in place of the reader's guesses.

use table::{DateOrder, DecimalMark};

/// Some columns by name, or all of them.
#[derive(Clone, Debug, PartialEq)]
pub enum Columns {
    /// These.
    Named(Vec<String>),
    /// Every column that no other option names.
    All,
}

impl Default for Columns {
    fn default() -> Self {
        Self::Named(Vec::new())
    }
}

/// How to read a file. Whatever is left at its default is worked out from the file.
///
/// Column names match exactly first, then ignoring case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// `--separator`: the ASCII mark between cells.
    pub separator: Option<char>,
    /// `--encoding`: a label such as `utf-8`, `gbk` or `windows-1252`.
    pub encoding: Option<String>,
    /// `--header yes|no`: whether the first row names the columns.
    pub header: Option<bool>,
    /// `--skip-rows`: how many lines stand above the table. With it, no title is looked for.
    pub skip_rows: Option<u64>,
    /// `--all-rows`: reads what looks like units, totals, remarks or a copied header as data.
    pub all_rows: bool,
    /// `--sheet`: a worksheet's name, or its number from one.
    pub sheet: Option<String>,
    /// `--decimal point|comma`: the mark before a fraction.
    pub decimal_mark: Option<DecimalMark>,
    /// `--date-order dmy|mdy`: the order of day and month.
    pub date_order: Option<DateOrder>,
    /// `--missing`: the words for a missing value, in place of the usual ones. An empty cell is
    /// always missing.
    pub missing: Option<Vec<String>>,
    /// `--categorical`: columns to read as text. A named one is kept even if it looks like an id.
    pub categorical: Columns,
    /// `--numeric`: columns to read as numbers, and to keep even if they look like ids.
    pub numeric: Vec<String>,
    /// `--ignore`: columns not to read.
    pub ignore: Vec<String>,
    /// `--target`: the column of labels.
    pub target: Option<String>,
    /// `--weight`: the column that says how many times each row counts.
    pub weight: Option<String>,
}
