//! Each column's statistics, and its distribution by class.

use maud::{Markup, html};
use table::describe::{Description, Numbers, Summary};

use super::Report;
use super::parts::{class_key, figure, table};
use crate::chart::distribution;
use crate::figures::{self, Digits, or_undefined};
use crate::grid::Grid;
use crate::letters::shorten;
use crate::palette::Palette;

const MAX_CHARTS: usize = 24;

pub(super) fn section(report: &Report, palette: &Palette) -> Markup {
    let (data, ranked) = (report.data, report.description.ranked_by_gain());
    let draw = |&(summary, gain): &(&Summary, f64)| {
        let column = data.features().column(&summary.name).ok()?;
        let chart = match column.as_categories() {
            Some(cells) => distribution::categories(data, cells, palette),
            None => {
                let bins = (&summary.numbers.as_ref()?.histogram, summary.is_date());
                distribution::numbers(data, column.as_numbers()?, bins, palette)
            }
        };
        let gain = format!("gain {}", Digits::default().score(gain));
        Some(figure(&summary.name, &gain, &chart, &html! {}))
    };
    let drawn = &ranked[..ranked.len().min(MAX_CHARTS)];
    let charts = table::parallel::map(drawn, data.rows() * drawn.len(), draw);
    html! {
        p {
            "Rows by value and class. Columns are ranked by gain: the bits of uncertainty about the "
            "class that one split on the column removes"
            @if let Some((_, entropy)) = report.description.target {
                ", out of " (Digits::default().score(entropy))
            }
            "."
            @if drawn.len() < ranked.len() { " These are the first " (MAX_CHARTS) " of " (ranked.len()) "." }
        }
        (class_key(palette))
        .charts { @for chart in charts.into_iter().flatten() { (chart) } }
        h3 { "Statistics" }
        (table(&statistics(report.description)))
    }
}

fn statistics(description: &Description) -> Grid {
    let digits = Digits(Some(4));
    let heads = ["gain", "missing", "distinct", "mean", "sd", "min", "median", "max"];
    let mut grid = Grid::default().words(["column", "type"]).figures(heads).words(["mode"]);
    let ranked = description.ranked_by_gain().into_iter().map(|(summary, _)| summary);
    for summary in ranked.chain(description.columns.iter().filter(|column| column.gain.is_none())) {
        let (numbers, is_date) = (summary.numbers.as_ref(), summary.is_date());
        let at = |pick: fn(&Numbers) -> f64, digits: Digits| {
            numbers.map_or_else(String::new, |all| digits.position(pick(all), is_date))
        };
        let is_target = description.target.as_ref().is_some_and(|(name, _)| *name == summary.name);
        let role = if is_target { "target" } else { "weight" };
        grid.row(
            &summary.name,
            [
                summary.kind.into(),
                summary.gain.map_or(role.into(), |gain| Digits::default().score(gain)),
                summary.missing.to_string(),
                summary.distinct.to_string(),
                at(|all| all.mean, digits),
                numbers.map_or_else(String::new, |all| {
                    or_undefined(all.sd, |sd| digits.spread(sd, is_date))
                }),
                at(|all| all.min, Digits::default()),
                at(|all| all.median, Digits::default()),
                at(|all| all.max, Digits::default()),
                or_undefined(summary.mode(), |mode| shorten(&figures::cell(mode), 30)),
            ],
        );
    }
    grid
}
