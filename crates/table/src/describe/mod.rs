//! Each column's statistics, as plain data.
//!
//! ```
//! use table::describe::{Cell, Description, Variance};
//! use table::{Column, Table};
//!
//! let table = Table::new(vec![
//!     Column::numbers("height", [3.0, 1.0, 3.0, f64::NAN]),
//!     Column::categories("team", ["red", "blue", "red", "blue"]),
//! ])?;
//! let description = Description::of(&table, Variance::Sample).by(&table, "team")?;
//!
//! let height = &description.columns[0];
//! assert_eq!((height.missing, height.mode()), (1, Some(&Cell::Number(3.0))));
//! let blue = &description.by.unwrap().groups[0];
//! assert_eq!(blue.columns[0].numbers.as_ref().unwrap().mean, 1.0);
//! # Ok::<(), table::Error>(())
//! ```

mod histogram;
mod summary;

use std::collections::HashMap;

pub use histogram::Histogram;
pub use stats_core::Variance;
use stats_core::{Sorted, entropy};
pub use summary::{Cell, Numbers, Summary};

use crate::{Cells, Column, Dataset, Error, Table, parallel};

/// The most groups that a table can be described by.
const MAX_GROUPS: usize = 1000;

/// The statistics of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// The number of rows.
    pub rows: usize,
    /// The divisor of every variance.
    pub variance: Variance,
    /// One summary for each column, in the table's order.
    pub columns: Vec<Summary>,
    /// The name of the column that gains are measured on, and its entropy in bits.
    pub target: Option<(String, f64)>,
    /// The statistics of each group of rows, if they were asked for.
    pub by: Option<Grouping>,
}

/// A table's rows, divided by their value in one column.
#[derive(Clone, Debug, PartialEq)]
pub struct Grouping {
    /// The column that divides them.
    pub column: String,
    /// The groups in order of value, with the rows that have none last.
    pub groups: Vec<Group>,
}

/// The rows that share a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The value; `None` where it is missing.
    pub value: Option<Cell>,
    /// The number of rows.
    pub rows: usize,
    /// One summary for each column, in the table's order.
    pub columns: Vec<Summary>,
}

impl Description {
    /// Describes every column, on all threads.
    pub fn of(table: &Table, variance: Variance) -> Self {
        let cells = table.rows() * table.columns().len();
        let columns = parallel::map(table.columns(), cells, |c| Summary::of(c, variance));
        Self { rows: table.rows(), variance, columns, target: None, by: None }
    }

    /// Adds `gains`, which holds one information gain for each feature of `data`.
    #[must_use]
    pub fn with_gains(mut self, data: &Dataset, gains: &[f64]) -> Self {
        let names = data.schema().features().iter().map(|field| field.name.as_str());
        let by_name: HashMap<&str, &f64> = names.zip(gains).collect();
        for column in &mut self.columns {
            column.gain = by_name.get(column.name.as_str()).map(|&&gain| gain);
        }
        self.target = Some((data.schema().target().name.clone(), entropy(&data.class_totals())));
        self
    }

    /// Adds the statistics of the described `table` for each value of `column`.
    pub fn by(mut self, table: &Table, column: &str) -> Result<Self, Error> {
        let mut groups = Vec::new();
        for (value, rows) in divide(table.column(column)?)? {
            let summarise = |column: &Column| Summary::of(&column.take(&rows), self.variance);
            let cells = rows.len() * table.columns().len();
            let columns = parallel::map(table.columns(), cells, summarise);
            groups.push(Group { value, rows: rows.len(), columns });
        }
        self.by = Some(Grouping { column: column.to_owned(), groups });
        Ok(self)
    }

    /// The columns that have a gain, with that gain, greatest first.
    pub fn ranked_by_gain(&self) -> Vec<(&Summary, f64)> {
        let mut ranked: Vec<_> = self.columns.iter().filter_map(|c| Some((c, c.gain?))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }
}

type Rows = Vec<usize>;

/// Each value that the column holds, with its rows.
fn divide(column: &Column) -> Result<Vec<(Option<Cell>, Rows)>, Error> {
    let (values, codes): (Vec<Cell>, Vec<usize>) = match &column.cells {
        Cells::Categories(cells) => (
            cells.values().iter().cloned().map(Cell::Text).collect(),
            cells.codes().iter().map(|&code| code as usize).collect(),
        ),
        Cells::Numbers(cells) | Cells::Dates(cells) => {
            let distinct: Vec<f64> = Sorted::new(cells).runs().map(|run| run.0).collect();
            let code = |&x: &f64| distinct.partition_point(|&value| value < x || x.is_nan());
            let values = distinct.iter().map(|&value| Cell::in_column(column, value));
            (values.collect(), cells.iter().map(code).collect())
        }
    };
    if values.len() > MAX_GROUPS {
        let name = column.name.clone();
        return Err(Error::TooManyGroups { name, found: values.len(), limit: MAX_GROUPS });
    }
    let mut rows = vec![Vec::new(); values.len() + 1];
    for (row, code) in codes.into_iter().enumerate() {
        rows[code.min(values.len())].push(row);
    }
    let groups = values.into_iter().map(Some).chain([None]).zip(rows);
    Ok(groups.filter(|(_, rows)| !rows.is_empty()).collect())
}
