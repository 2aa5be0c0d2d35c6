//! The page's opening: the result in brief, and what was read.

use eval::Standing;
use maud::{Markup, html};

use super::Report;
use super::parts::{share_bar, swatch};
use super::results::{BASELINE, model_name};
use crate::figures::Digits;
use crate::letters::shorten;
use crate::palette::Palette;
use crate::{tables, words};

const MAX_NOTES: usize = 50;
const FEW_ROWS: f64 = 100.0;

pub(super) fn headline(report: &Report) -> Markup {
    let digits = Digits::default();
    let accuracy = |standing: &Standing| digits.percent(standing.evaluation.accuracy());
    let mut tiles = Vec::new();
    if let Some((_, evaluation)) = report.given {
        let meaning = "of these rows are predicted right by the given model";
        tiles.push((digits.percent(evaluation.accuracy()), meaning.to_owned()));
    }
    let mut doubt = None;
    if let Some(comparison) = report.comparison {
        let learners = comparison.standings.iter().filter(|standing| standing.name != BASELINE);
        let best = tables::most_accurate(learners);
        let baseline = comparison.standings.iter().find(|standing| standing.name == BASELINE);
        if let Some(best) = best {
            let name = model_name(&best.name);
            tiles.push((
                accuracy(best),
                format!("of unseen rows are predicted right by the best model, {name}"),
            ));
        }
        if let Some(baseline) = baseline {
            tiles.push((
                accuracy(baseline),
                "are right by always answering the commonest class".into(),
            ));
        }
        doubt = best.zip(baseline).filter(|(best, baseline)| {
            let error = best.accuracy_sd / (comparison.folds as f64).sqrt();
            best.evaluation.accuracy() - 2.0 * error <= baseline.evaluation.accuracy()
        });
    }
    if let Some(&(column, _)) =
        report.description.ranked_by_gain().first().filter(|top| top.1 > 0.0)
    {
        tiles.push((shorten(&column.name, 40), "is the column that says most on its own".into()));
    }
    html! {
        .tiles { @for (figure, meaning) in tiles { p { b { (figure) } " " (meaning) } } }
        @if report.comparison.is_some() && report.description.rows.max(report.data.rows() as f64) < FEW_ROWS {
            p.caution { "With so few rows, every score here is rough: other rows could rank the models otherwise." }
        }
        @if doubt.is_some() {
            p.caution {
                "In accuracy, no model clearly beats the commonest class: any lead is within twice "
                "its standard error over the folds."
            }
        }
    }
}

pub(super) fn data(report: &Report, palette: &Palette) -> Markup {
    let (data, description, digits) = (report.data, report.description, Digits::default());
    let kinds = ["number", "category", "date"].map(|kind| {
        let count = description.columns.iter().filter(|column| column.kind == kind).count();
        (count > 0).then(|| format!("{count} {kind}"))
    });
    let kinds: Vec<String> = kinds.into_iter().flatten().collect();
    let missing = description.columns.iter().fold(0.0, |sum, column| sum + column.missing);
    let totals = data.class_totals();
    let total: f64 = totals.iter().sum();
    let mut bands = vec![0.0; palette.bands.len()];
    (0..).zip(&totals).for_each(|(class, rows)| bands[palette.band(class)] += rows);
    html! {
        p {
            (words::rows(description.rows, digits)) " and "
            (words::counted(description.columns.len(), "column", "columns")) " (" (kinds.join(", ")) ") were read. "
            @if missing > 0.0 { "Missing cells: " (digits.count(missing)) ". " }
            @if !report.left_out.is_empty() { "Left out: " (shorten(&report.left_out.join(", "), 300)) ". " }
            "Models learn from "
            (words::rows(total, digits)) " and " (words::counted(data.schema().features().len(), "column", "columns"))
            " to predict " b { (shorten(&data.schema().target().name, 80)) } ", which has "
            (words::counted(totals.len(), "class", "classes")) ":"
        }
        .balance { (share_bar(&palette.shares((0..).zip(totals.iter().copied())))) }
        p.key {
            @for ((name, colour), rows) in palette.bands.iter().zip(bands) {
                span { (swatch(*colour)) b { (name) } ": " small { (words::rows(rows, digits)) ", " (digits.percent(rows / total)) } }
            }
        }
        h3 { "What was guessed in reading it" }
        @if report.notes.is_empty() { p { "Nothing had to be guessed." } }
        ul.notes {
            @for note in report.notes.iter().take(MAX_NOTES) { li { @for word in shorten(note, 600).split_inclusive(' ') {
                @if word.starts_with("--") { code { (word.trim_end()) } " " } @else { (word) }
            } } }
            @if report.notes.len() > MAX_NOTES { li { "and " (report.notes.len() - MAX_NOTES) " more notes" } }
        }
    }
}
