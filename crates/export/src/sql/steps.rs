//! Values that are computed once for each row and kept out of the result.
//!
//! Engines have no common way to do this. Each form here also stops the planner from pasting a
//! step's expressions into the next, which would multiply their size by the number of classes.

use super::literal::chain;
use super::{Dialect, Query, SOURCE};
use crate::lines::join;

/// Lists of named values, each of which may use the source and earlier steps.
pub(super) struct Steps {
    dialect: Dialect,
    steps: Vec<Step>,
}

struct Step {
    alias: String,
    names: Vec<String>,
    values: Vec<String>,
    /// Whether later steps still use the values of earlier ones.
    keeps_earlier: bool,
}

impl Steps {
    pub(super) fn new(dialect: Dialect) -> Self {
        Self { dialect, steps: Vec::new() }
    }

    /// Adds a step, and gives the expressions that refer to its values.
    pub(super) fn add(&mut self, what: &str, values: Vec<String>) -> Vec<String> {
        self.push(what, values, !self.steps.is_empty())
    }

    /// Adds a step after which no earlier one is used.
    pub(super) fn replace(&mut self, what: &str, values: Vec<String>) -> Vec<String> {
        self.push(what, values, false)
    }

    fn push(&mut self, what: &str, values: Vec<String>, keeps_earlier: bool) -> Vec<String> {
        let alias = format!("bayleaf_step_{}", self.steps.len() + 1);
        let names: Vec<String> = (1..=values.len()).map(|nth| format!("{what}_{nth}")).collect();
        let refer = |name: &String| match self.dialect {
            Dialect::Sqlite => name.clone(),
            _ => format!("{alias}.{name}"),
        };
        let references = names.iter().map(refer).collect();
        self.steps.push(Step { alias, names, values, keeps_earlier });
        references
    }

    pub(super) fn query(self, source: String, prediction: String, shares: Vec<String>) -> Query {
        let mut query = Query::over(source, [vec![prediction], shares].concat());
        match self.dialect {
            Dialect::Sqlite => self.in_subquery(&mut query),
            Dialect::DuckDb => self.in_structs(&mut query),
            Dialect::Postgres => self.join_each(&mut query, |step| {
                format!("CROSS JOIN LATERAL (SELECT\n  {}\nOFFSET 0) AS {}", step.named(), step.alias)
            }),
            Dialect::Spark => self.join_each(&mut query, |step| {
                format!("LATERAL VIEW inline(array(struct(\n  {}\n))) {}", step.named(), step.alias)
            }),
            // MariaDB has no other lateral join.
            Dialect::MySql => self.join_each(&mut query, |step| {
                let column = |(index, name)| format!("{name} DOUBLE PATH '$[{index}]'");
                let columns = join(step.names.iter().enumerate().map(column), ", ");
                let (values, alias) = (step.values.join(",\n  "), &step.alias);
                format!("CROSS JOIN JSON_TABLE(JSON_ARRAY(\n  {values}\n), '$' COLUMNS ({columns})) AS {alias}")
            }),
        }
        query
    }

    fn join_each(&self, query: &mut Query, spell: impl Fn(&Step) -> String) {
        query.from.extend(self.steps.iter().map(|step| format!("\n{}", spell(step))));
    }

    /// DuckDB's lateral joins reorder rows, and treat text that collates alike as one value.
    fn in_structs(&self, query: &mut Query) {
        let mut tables = Vec::new();
        for Step { alias, names, values, .. } in &self.steps {
            let field = |(name, value)| format!("{name}: {value}");
            let fields = join(names.iter().zip(values).map(field), ",\n  ");
            let from = std::mem::replace(&mut query.from, format!("with_{alias} AS {SOURCE}"));
            tables.push(format!(
                "with_{alias} AS (SELECT *, {{\n  {fields}\n}} AS {alias} FROM {from})"
            ));
        }
        query.with = format!("WITH {}\n", tables.join(",\n"));
        let aliases = join(self.steps.iter().map(|step| step.alias.clone()), ", ");
        query.kept = format!("* EXCLUDE ({aliases})");
    }

    /// SQLite has no lateral join. A subquery gives one value, so several travel as JSON.
    fn in_subquery(&self, query: &mut Query) {
        let mut from = String::new();
        let mut tables = Vec::new();
        for step in &self.steps {
            let (alias, earlier) = (&step.alias, if step.keeps_earlier { " *," } else { "" });
            tables.push(format!(
                "{alias} AS (SELECT{earlier}\n  {}\n{from}LIMIT 1 OFFSET 0)",
                step.named()
            ));
            from = format!("FROM {alias} ");
        }
        let subquery = |value: &str| {
            format!("(WITH {}\nSELECT {value} {})", tables.join(",\n"), from.trim_end())
        };
        if let [prediction] = &mut query.answers[..] {
            *prediction = subquery(prediction);
            return;
        }
        let items = query.answers.iter().map(|answer| format!("json_quote({answer})")).collect();
        let array = format!("'[[' || {} || ']]'", chain(items, " || ',' ||\n  ", ""));
        query.from += &format!(", json_each({}) AS bayleaf_answers", subquery(&array));
        for (index, answer) in query.answers.iter_mut().enumerate() {
            *answer = format!("json_extract(bayleaf_answers.value, '$[{index}]')");
        }
    }
}

impl Step {
    fn named(&self) -> String {
        let named = |(value, name)| format!("{value} AS {name}");
        join(self.values.iter().zip(&self.names).map(named), ",\n  ")
    }
}
