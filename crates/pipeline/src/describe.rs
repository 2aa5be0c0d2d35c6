//! A file's statistics.

use gnb::Variance;
use table::describe::Description;

use crate::train::labelled;
use crate::{Error, Job};

impl Job<'_> {
    /// Every column's statistics: with its information gain if the options name a target, and
    /// again for each value of the column `by`.
    pub fn describe(&self, variance: Variance, by: Option<&str>) -> Result<Description, Error> {
        let (table, summary) = self.read(|reader| reader.table())?;
        self.notes(&summary.notes);
        let mut description = Description::of(&table, variance);
        if let Some(column) = by {
            description = description.by(&table, column)?;
        }
        if self.options.target.is_some() {
            let data = labelled(table, &summary.target, summary.weight.as_deref())?;
            description = description.with_gains(&data, &id3::information_gains(&data)?);
        }
        Ok(description)
    }
}
