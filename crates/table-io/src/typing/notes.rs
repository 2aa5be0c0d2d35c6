//! Puts the guesses about columns into words, each kind once.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::decide::Verdict;
use super::{Clue, Conventions, Evidence, Judge, LeftOut, Plan, Reading};
use crate::cell::as_number;
use crate::wording::{counted, listed, quoted};

/// Guesses, each with its first example and every column that it was made for.
#[derive(Default)]
pub(crate) struct Guesses<'a>(Vec<(&'static str, String, Vec<&'a str>)>);

impl<'a> Guesses<'a> {
    /// `how` follows "read CELL", and ends with the flag that overrules it, in brackets.
    fn add(&mut self, how: &'static str, cell: String, column: &'a str) {
        match self.0.iter_mut().find(|guess| guess.0 == how) {
            Some(guess) => guess.2.push(column),
            None => self.0.push((how, cell, vec![column])),
        }
    }

    pub(crate) fn add_notation(
        &mut self,
        conventions: &Conventions,
        clues: &super::Clues,
        notation: &table::Notation,
        column: &'a str,
    ) {
        if let Some((how, cell)) = conventions.guess(clues, notation) {
            self.add(how, cell, column);
        }
    }

    pub(crate) fn into_notes(self) -> impl Iterator<Item = String> {
        self.0.into_iter().map(|(how, cell, columns)| {
            let (how, flag) = how.trim_end_matches(')').split_once(" (").unwrap_or((how, ""));
            format!("read cells like {cell} {how}, in {}; {flag} overrules that", listed(columns))
        })
    }
}

impl Judge<'_> {
    pub(crate) fn notes(&self, verdict: &Verdict) -> Vec<String> {
        let mut guesses = Guesses::default();
        let mut similar = Vec::new();
        for (column, plan) in verdict.plans.iter().enumerate().filter(|(_, plan)| !plan.is_withheld)
        {
            let (name, evidence) = (self.layout.names[column].as_str(), &self.evidence[column]);
            guesses.add_notation(&verdict.conventions, &evidence.clues, &plan.notation, name);
            for (how, clues) in self.guesses(column, plan) {
                if let Some(cell) = evidence.clues.first(clues) {
                    guesses.add(how, quoted(&cell.text), name);
                }
            }
            similar.extend(similar_values(evidence).map(|values| {
                format!("{} has values that look alike and are kept apart: {values}", quoted(name))
            }));
        }
        let mut notes: Vec<String> = guesses.into_notes().collect();
        notes.extend(similar.into_iter().take(10));
        if self.roles.is_training {
            notes.extend(self.left_out_notes(verdict));
            let (target, plan) =
                (&self.evidence[self.roles.target], &verdict.plans[self.roles.target]);
            let unlabelled = target.rows - target.clues.present(plan.reading);
            if unlabelled > 0 {
                notes.push(format!("left out {} with no label", counted(unlabelled, "row")));
            }
        }
        notes
    }

    /// Each guess that applies if the column has a cell with one of its clues.
    fn guesses(&self, column: usize, plan: &Plan) -> Vec<(&'static str, &'static [Clue])> {
        use Clue::*;
        let evidence @ Evidence { clues, .. } = &self.evidence[column];
        let mut guesses: Vec<(_, &[Clue])> = Vec::new();
        if self.options.missing.is_none() {
            let missing: &[Clue] = match plan.reading {
                Reading::Text { keeps_na: true, .. } => {
                    guesses.push(("as a code rather than as missing (--missing)", &[Na]));
                    &[MissingWord]
                }
                Reading::Text { keeps_dash: true, .. } => &[Na, MissingWord],
                _ => &[Na, MissingWord, Dash],
            };
            guesses.push(("as missing (--missing)", missing));
        }
        if !plan.reading.is_text() {
            guesses.push(("as hundredths (--categorical)", &[Sign('%')]));
        } else if self.roles.columns[column].kind.is_none() && !self.roles.holds_labels(column) {
            let is_most = |clue| clues.count(clue) * 2 > clues.values();
            if clues.count(Number) == clues.values() {
                guesses.push(("as codes, which makes categories (--numeric)", &[Padded]));
            } else if is_most(Number) || is_most(Date) {
                let how =
                    "as words, which makes the numbers or dates beside them categories (--missing)";
                guesses.push((
                    how,
                    if is_most(Date) { &[Word, Number] } else { &[Word, Infinity, Date] },
                ));
            } else if is_most(WithUnit) && evidence.distinct() > 3 {
                let how = "as categories, since a number has no unit beside it (--ignore)";
                guesses.push((how, &[WithUnit]));
            }
        }
        guesses
    }

    fn left_out_notes(&self, verdict: &Verdict) -> impl Iterator<Item = String> {
        let note = move |reason: LeftOut| {
            let columns = verdict.left_out.iter().filter(|entry| entry.1 == reason);
            let columns: Vec<usize> = columns.map(|entry| entry.0).collect();
            let first = *columns.first()?;
            let flag =
                if verdict.plans[first].reading.is_text() { "--categorical" } else { "--numeric" };
            let names = listed(columns.iter().map(|&column| &self.layout.names[column]));
            let clues = &self.evidence[first].clues;
            let word = clues.first(&[Clue::Word]).filter(|_| reason == LeftOut::Id);
            let example = word.map(|cell| format!(" ({})", quoted(&cell.text))).unwrap_or_default();
            Some(match columns.len() {
                1 => format!("left out {names}: {reason}{example}; naming it in {flag} keeps it"),
                _ => format!(
                    "left out {names}: in each case {reason}; naming one in {flag} keeps it"
                ),
            })
        };
        [LeftOut::RowNames, LeftOut::Counter, LeftOut::Id].into_iter().filter_map(note)
    }
}

/// Values that differ only by letter case, letter width, a final period, or a number's spelling.
fn similar_values(evidence: &Evidence) -> Option<String> {
    let mut groups: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for value in &evidence.spellings {
        let folded = || value.trim_end_matches('.').nfkc().collect::<String>().to_lowercase();
        let key = as_number(value).map_or_else(folded, |number| number.to_string());
        groups.entry(key).or_default().push(value);
    }
    let groups = groups.into_values().filter(|values| values.len() > 1).take(5);
    let shown: Vec<String> = groups.map(listed).collect();
    (!shown.is_empty()).then(|| shown.join("; "))
}
