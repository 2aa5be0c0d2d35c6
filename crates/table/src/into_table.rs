//! Plain rows of numbers as tables.

use crate::{Column, Error, Table};

/// Anything that a learner can fit on or predict for.
///
/// Rows of plain numbers get the column names `column_1`, `column_2` and so on. NaN is missing.
pub trait IntoTable {
    /// The data as a table.
    fn into_table(self) -> Result<Table, Error>;
}

/// A flat slice of numbers, one row after another, and the width of a row.
#[derive(Clone, Copy, Debug)]
pub struct RowMajor<'a>(pub &'a [f64], pub usize);

impl IntoTable for Table {
    fn into_table(self) -> Result<Table, Error> {
        Ok(self)
    }
}

impl IntoTable for &Table {
    fn into_table(self) -> Result<Table, Error> {
        Ok(self.clone())
    }
}

impl IntoTable for RowMajor<'_> {
    fn into_table(self) -> Result<Table, Error> {
        /// Few enough rows to stay in cache while every column takes its cells from them.
        const BLOCK_ROWS: usize = 256;
        let Self(values, width) = self;
        if width == 0 || !values.len().is_multiple_of(width) {
            return Err(Error::RaggedRows { values: values.len(), width });
        }
        let rows = values.len() / width;
        let mut columns: Vec<Vec<f64>> = (0..width).map(|_| Vec::with_capacity(rows)).collect();
        for block in values.chunks(BLOCK_ROWS * width) {
            for (index, column) in columns.iter_mut().enumerate() {
                column.extend(block.chunks_exact(width).map(|row| row[index]));
            }
        }
        let named = |(values, number)| Column::numbers(format!("column_{number}"), values);
        Table::new(columns.into_iter().zip(1..).map(named).collect())
    }
}

impl<const WIDTH: usize> IntoTable for &[[f64; WIDTH]] {
    fn into_table(self) -> Result<Table, Error> {
        RowMajor(self.as_flattened(), WIDTH).into_table()
    }
}

impl<const WIDTH: usize, const ROWS: usize> IntoTable for &[[f64; WIDTH]; ROWS] {
    fn into_table(self) -> Result<Table, Error> {
        self.as_slice().into_table()
    }
}

#[cfg(feature = "ndarray")]
impl<S: ndarray::Data<Elem = f64>> IntoTable for &ndarray::ArrayBase<S, ndarray::Ix2> {
    fn into_table(self) -> Result<Table, Error> {
        let rows = self.as_standard_layout();
        let values = rows.as_slice().expect("an array in standard layout is one slice");
        RowMajor(values, self.ncols()).into_table()
    }
}
