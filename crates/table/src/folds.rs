//! Stratified folds for cross-validation.

use crate::{Dataset, Error};

/// A data set dealt into folds like cards: shuffled, then one class after another.
///
/// Where all weights are whole numbers, a row is dealt as that many rows, just as if it had been
/// repeated. Otherwise each row goes whole into one fold.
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
        let repeats_rows = data.weights().is_some_and(|all| all.iter().all(|w| w.fract() == 0.0));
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

    /// Whether whole-number weights were dealt as repeated rows.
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
