//! From the evidence to a plan for each column.

use table::{DateOrder, DecimalMark, Notation};

use super::{Clue, Clues, Conventions, Evidence, LeftOut, Plan, Reading, Roles, Weights};
use crate::format::Traits;
use crate::layout::{Declared, Layout};
use crate::{Error, Problem, ReadOptions};

/// With more distinct numbers than this, a rare word is a mistake rather than a category.
const FEW_NUMBERS: u64 = 15;
/// Words are rare below one cell in this many.
const RARE: u64 = 20;

/// Everything that the decisions rest on.
pub(crate) struct Judge<'a> {
    pub(crate) options: &'a ReadOptions,
    pub(crate) layout: &'a Layout,
    pub(crate) traits: Traits,
    pub(crate) roles: &'a Roles,
    pub(crate) evidence: &'a [Evidence],
    pub(crate) weights: Weights,
    /// Whether the evidence is of the file's start alone.
    pub(crate) is_partial: bool,
}

pub(crate) struct Verdict {
    pub(crate) plans: Vec<Plan>,
    pub(crate) left_out: Vec<(usize, LeftOut)>,
    pub(super) conventions: Conventions,
}

impl Judge<'_> {
    pub(crate) fn decide(&self) -> Verdict {
        let columns = 0..self.evidence.len();
        let readings: Vec<Reading> = columns.clone().map(|column| self.reading(column)).collect();
        let untrained = Notation::default();
        let ordered = columns.clone().filter(|&column| !readings[column].is_text());
        let witnesses = ordered.map(|column| (&self.evidence[column].clues, &untrained));
        let conventions = Conventions::new(self.options, self.traits, witnesses);

        let features = columns.filter(|&column| self.roles.is_feature(column));
        let has_choice = features.clone().count() > 1;
        let unnamed = features.filter(|&column| has_choice && !self.roles.columns[column].is_named);
        let as_id = |column| Some((column, self.as_id(column, readings[column])?));
        let left_out: Vec<(usize, LeftOut)> = unnamed.filter_map(as_id).collect();

        let plan = |(mut reading, evidence): (Reading, &Evidence)| {
            let mut notation =
                Notation { missing: self.options.missing.clone(), ..Notation::default() };
            match &mut reading {
                Reading::Numbers(mark) => {
                    notation.decimal_mark = conventions.mark(&evidence.clues, None);
                    *mark = notation.decimal_mark.unwrap_or(*mark);
                }
                Reading::Dates(order) => {
                    notation.date_order = conventions.order(&evidence.clues, None);
                    *order = notation.date_order.unwrap_or(*order);
                }
                Reading::Text { .. } | Reading::Skip => {}
            }
            Plan { reading, is_withheld: reading == Reading::Skip, notation }
        };
        let mut plans: Vec<Plan> = readings.iter().copied().zip(self.evidence).map(plan).collect();
        for &(column, _) in &left_out {
            plans[column].is_withheld = self.roles.is_training;
        }
        Verdict { plans, left_out, conventions }
    }

    fn reading(&self, column: usize) -> Reading {
        let (role, clues) = (self.roles.columns[column], &self.evidence[column].clues);
        let [numbers, dates] = [Clue::Number, Clue::Date].map(|clue| clues.count(clue));
        let text = Reading::Text {
            keeps_na: self.options.missing.is_none() && clues.has(Clue::Na) && are_codes(clues),
            keeps_dash: clues.has(Clue::Dash)
                && (clues.values() == 0 || numbers + dates < clues.values()),
        };
        match role.kind {
            _ if role.is_ignored => Reading::Skip,
            _ if self.roles.holds_labels(column) => text,
            Some(Declared::Category) => text,
            Some(Declared::Number) => Reading::Numbers(DecimalMark::Point),
            None if dates > 0 && dates == clues.values() => Reading::Dates(DateOrder::DayFirst),
            None if clues.has(Clue::Padded) => text,
            None if numbers == 0 && (clues.values() > 0 || clues.has(Clue::Dash)) => text,
            None if numbers + clues.count(Clue::Infinity) < clues.values() => text,
            None => Reading::Numbers(DecimalMark::Point),
        }
    }

    /// Refuses the file if its columns cannot be read as planned. The evidence is of all of it.
    pub(crate) fn check(&self, verdict: &Verdict) -> Result<(), Error> {
        for (column, plan) in verdict.plans.iter().enumerate() {
            let checked = self.check_column(column, plan, &verdict.conventions);
            checked.map_err(|error| error.in_column(&self.layout.names[column]))?;
        }
        Ok(())
    }

    fn check_column(
        &self,
        column: usize,
        plan: &Plan,
        conventions: &Conventions,
    ) -> Result<(), Error> {
        let evidence @ Evidence { clues, .. } = &self.evidence[column];
        let is_guessed = self.roles.columns[column].kind.is_none();
        match plan.reading {
            Reading::Skip => Ok(()),
            Reading::Text { .. } if self.roles.holds_labels(column) => {
                let fault = self.target_fault(plan.reading).filter(|_| self.roles.is_training);
                fault.map_or(Ok(()), |problem| Err(problem.into()))
            }
            Reading::Text { .. } => {
                let is_dates = clues.count(Clue::Date) > clues.count(Clue::Number);
                let usual = clues.count(if is_dates { Clue::Date } else { Clue::Number });
                let is_stray = is_guessed
                    && !clues.has(Clue::Padded)
                    && (clues.values() - usual) * RARE < clues.values()
                    && evidence.distinct.count_ordered() > FEW_NUMBERS;
                let stray = |cell, kind| Problem::Stray { cell, kind };
                if is_stray { clues.check_kind(is_dates, stray) } else { Ok(()) }
            }
            Reading::Numbers(_) | Reading::Dates(_) => {
                let is_dates = matches!(plan.reading, Reading::Dates(_));
                clues.check_kind(is_dates, |cell, kind| Problem::WrongKind { cell, kind })?;
                conventions.check(clues, &plan.notation, true)
            }
        }
    }
}

impl Clues {
    /// Refuses the first cell that is not a number, or not a date.
    pub(crate) fn check_kind(
        &self,
        is_dates: bool,
        problem: impl Fn(String, &'static str) -> Problem,
    ) -> Result<(), Error> {
        let (kind, other) = if is_dates { ("date", Clue::Number) } else { ("number", Clue::Date) };
        match (self.first(&[Clue::Word, other]), self.first(&[Clue::Infinity])) {
            (Some(cell), _) => Err(problem(cell.text.clone(), kind).at(cell.line)),
            (_, Some(cell)) => Err(Problem::Infinity(cell.text.clone()).at(cell.line)),
            _ => Ok(()),
        }
    }
}

/// Whether `NA` would be at home among the column's values.
fn are_codes(clues: &Clues) -> bool {
    clues.count(Clue::Code) == clues.values() && clues.has(Clue::TwoLetterCode)
}
