//! Stratified folds for cross-validation.

use crate::{Dataset, Error};

/// A data set dealt into folds like cards: shuffled, then one class after another.
///
/// Each row goes whole into one fold, since part of a held-out row in training would give its
/// label away. Only in a table of counts is a row dealt as that many rows.
#[derive(Clone, Debug)]
pub struct Folds<'a> {
    data: &'a Dataset,
    count: usize,
    repeats_rows: bool,
    /// The fold that gets each row's first copy.
    first_fold: Vec<usize>,
}

impl<'a> Folds<'a> {
    /// Deals `data` into `count` folds, or one for each row if there are fewer rows than that.
    pub fn stratified(data: &'a Dataset, count: usize, seed: u64) -> Result<Self, Error> {
        let repeats_rows = holds_counts(data, count);
        let copies = |row| if repeats_rows { data.weight(row) as usize } else { 1 };
        let rows = (0..data.rows()).map(copies).fold(0, usize::saturating_add);
        if count.min(rows) < 2 {
            return Err(Error::TooFewFolds { folds: count, rows });
        }
        let count = count.min(rows);
        let mut order: Vec<usize> = (0..data.rows()).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut order);
        order.sort_by_key(|&row| data.labels()[row]);
        let mut first_fold = vec![0; data.rows()];
        let mut next = 0;
        for row in order {
            first_fold[row] = next;
            next = (next + copies(row)) % count;
        }
        Ok(Self { data, count, repeats_rows, first_fold })
    }

    /// All the rows.
    pub fn data(&self) -> &Dataset {
        self.data
    }

    /// The number of folds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether the weights were taken for counts, and dealt as repeated rows.
    pub fn repeats_rows(&self) -> bool {
        self.repeats_rows
    }

    /// The rows to train on and the rows held out. Neither part's schema knows of the other.
    pub fn split(&self, fold: usize) -> Result<(Dataset, Dataset), Error> {
        let held_weight = |row: usize| {
            let (weight, turn) = (self.data.weight(row), fold + self.count - self.first_fold[row]);
            match turn % self.count {
                turn if self.repeats_rows => {
                    (weight as usize).saturating_sub(turn).div_ceil(self.count) as f64
                }
                0 => weight,
                _ => 0.0,
            }
        };
        let held: Vec<f64> = (0..self.data.rows()).map(held_weight).collect();
        let kept = held.iter().enumerate().map(|(row, held)| self.data.weight(row) - held);
        Ok((self.data.reweighted(kept.collect())?, self.data.reweighted(held)?))
    }
}

/// Whether the weights count separate cases, as after a `GROUP BY` of the features and the label,
/// and do not merely stress one case, as sampling weights do.
fn holds_counts(data: &Dataset, folds: usize) -> bool {
    if data.weights().is_none_or(|weights| weights.iter().any(|weight| weight.fract() != 0.0)) {
        return false;
    }
    let mut rows: Vec<_> = data.features().row_hashes().into_iter().zip(data.labels()).collect();
    rows.sort_unstable();
    let is_grouped = rows.windows(2).all(|pair| pair[0] != pair[1]);
    // Separate cases with the same features sometimes differ in class; copies of one never do.
    let conflicts = rows.windows(2).filter(|pair| pair[0].0 == pair[1].0).count();
    is_grouped && (conflicts * 20 >= rows.len() || rows.len() < 2 * folds.min(10))
}
