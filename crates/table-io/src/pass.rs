//! One reading of a file by one plan.

use table::{Column, Table};

use crate::block::Need;
use crate::cell::MissingWords;
use crate::format::Position;
use crate::source::{Placed, Source};
use crate::typing::{Converter, Evidence, Judge, Part, Plan, Roles, Sighting, Weights};
use crate::{Error, ReadOptions};

/// One block's columns, other than those withheld.
pub(crate) struct Converted<'a> {
    pub(crate) rows: usize,
    pub(crate) position: Position,
    pub(crate) columns: Vec<(&'a str, &'a Plan, Part)>,
    /// Whether some row has a label and a weight above zero.
    pub(crate) has_examples: bool,
}

/// What one reading of the file has shown.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) evidence: Vec<Evidence>,
    pub(crate) weights: Weights,
    pub(crate) rows: u64,
    pub(crate) has_examples: bool,
    pub(crate) notes: Vec<String>,
}

/// What one block adds to a [`Survey`].
pub(crate) struct Findings {
    sightings: Vec<Sighting>,
    weights: Weights,
    rows: usize,
    has_examples: bool,
    notes: Vec<String>,
}

/// What stays the same through one reading.
pub(crate) struct Pass<'a> {
    pub(crate) source: &'a Source<'a>,
    pub(crate) options: &'a ReadOptions,
    pub(crate) roles: Roles,
    pub(crate) missing: MissingWords,
}

impl<'a> Pass<'a> {
    /// The plan that the first block calls for, and that it is not proven.
    pub(crate) fn guess(&self) -> Result<(Vec<Plan>, bool), Error> {
        let evidence = vec![Evidence::default(); self.source.names().len()];
        let mut plans = self.judge(&Survey { evidence, ..Survey::default() }, true).decide().plans;
        let first = self.source.first_block(&needs(&plans))?;
        // The first look tells numbers from text, and the second examines the text.
        for _ in 0..2 {
            let mut survey = Survey::default();
            let converted = self.convert(first.clone(), &plans);
            survey.add(converted.map_err(|error| self.source.locate(error))?.1);
            let next = self.judge(&survey, !first.position.is_last).decide().plans;
            let is_new =
                |(new, old): (&Plan, &Plan)| new.reading.is_text() && !old.reading.is_text();
            let has_new_text = next.iter().zip(&plans).any(is_new);
            plans = next;
            if !has_new_text {
                break;
            }
        }
        Ok((plans, false))
    }

    pub(crate) fn judge(&'a self, survey: &'a Survey, is_partial: bool) -> Judge<'a> {
        let &Self { source, options, ref roles, .. } = self;
        let (layout, traits, evidence) = (&source.layout, source.traits, &survey.evidence);
        Judge { options, layout, traits, roles, evidence, weights: survey.weights, is_partial }
    }

    pub(crate) fn convert<'p>(
        &'p self,
        placed: Placed,
        plans: &'p [Plan],
    ) -> Result<(Converted<'p>, Findings), Error> {
        let Placed { mut block, position, trimmed } = placed;
        let has_native_numbers = self.source.traits.has_native_numbers;
        let converter =
            Converter { missing: &self.missing, has_native_numbers, columns: plans.len() };
        let (parts, sightings): (Vec<Option<Part>>, Vec<Sighting>) = (plans.iter().enumerate())
            .map(|(column, plan)| {
                converter.convert(&mut block, column, plan.reading, !plan.is_withheld)
            })
            .unzip();
        let names = self.source.names();
        let weights =
            match self.roles.weight.and_then(|column| Some((column, parts[column].as_ref()?))) {
                Some((column, part)) => part
                    .as_weights(&block, column)
                    .map_err(|error| error.in_column(&names[column]))?,
                None => &[],
            };
        let is_example =
            |(row, &code): (usize, &_)| code != table::MISSING && weights.get(row) != Some(&0.0);
        let has_examples = matches!(&parts[self.roles.target], Some(Part::Text(_, codes)) if codes.iter().enumerate().any(is_example));
        let (rows, weights, notes) = (block.rows(), Weights::of(weights), trimmed.notes);
        let columns = names.iter().zip(plans).zip(parts);
        let columns = columns.filter_map(|((name, plan), part)| Some((name.as_str(), plan, part?)));
        let converted = Converted { rows, position, columns: columns.collect(), has_examples };
        Ok((converted, Findings { sightings, weights, rows, has_examples, notes }))
    }
}

impl Converted<'_> {
    pub(crate) fn into_table(self) -> Result<Table, Error> {
        let column = |(name, plan, part): (_, &Plan, Part)| part.into_column(name, &plan.notation);
        let columns: Result<Vec<Column>, _> = self.columns.into_iter().map(column).collect();
        Ok(Table::with_rows(self.rows, columns?)?)
    }
}

impl Survey {
    pub(crate) fn add(&mut self, findings: Findings) {
        let columns = findings.sightings.len();
        self.evidence.resize_with(columns, Evidence::default);
        for (evidence, sighting) in self.evidence.iter_mut().zip(findings.sightings) {
            evidence.add(sighting, findings.rows, columns);
        }
        self.weights.add(findings.weights);
        self.rows += findings.rows as u64;
        self.has_examples |= findings.has_examples;
        self.notes.extend(findings.notes);
    }
}

pub(crate) fn needs(plans: &[Plan]) -> Vec<Need> {
    plans.iter().map(|plan| plan.reading.need()).collect()
}
