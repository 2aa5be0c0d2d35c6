//! Made-up tables for benchmarks. The class depends on six columns, through a sum with a product
//! and a sine in it, plus noise; the other columns are noise alone.

use std::fmt::Write;

use fastrand::Rng;

/// What the cells look like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cells {
    /// Normal numbers with four decimals.
    Normal,
    /// Log-normal numbers over many orders of magnitude.
    Skewed,
    /// About twenty whole numbers.
    Tied,
    /// Normal numbers, but every noise column ascends.
    Sorted,
    /// Normal numbers, three in ten of them missing.
    Missing,
    /// Eight categories.
    Categories,
    /// Categories in quotes, with a comma and a quote inside.
    Quoted,
    /// Normal numbers, but the first column has 10,000 categories.
    ManyValues,
    /// Normal numbers, the last column of which is a fractional weight.
    Weighted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub(crate) rows: usize,
    /// At least seven.
    pub(crate) columns: usize,
    pub(crate) classes: usize,
    pub(crate) cells: Cells,
}

impl Shape {
    pub(crate) const fn of(rows: usize, cells: Cells) -> Self {
        Self { rows, columns: 20, classes: 3, cells }
    }

    /// The lines of a CSV file, with the columns `x0`, `x1`... and the label `y`.
    pub(crate) fn lines(self) -> impl Iterator<Item = String> {
        let header: String = (0..self.columns).map(|column| format!("x{column},")).collect();
        let mut random = Rng::with_seed(1);
        std::iter::once(header + "y\n")
            .chain((0..self.rows).map(move |row| self.line(row, &mut random)))
    }

    fn line(self, row: usize, random: &mut Rng) -> String {
        let x: Vec<f64> = (0..self.columns).map(|_| normal(random)).collect();
        let signal = x[0] + 0.8 * x[1] * x[2] + (2.0 * x[3]).sin() + 0.5 * x[4].abs() + 0.3 * x[5];
        let class = band((signal - 0.4 + 0.7 * normal(random)) / 1.6, self.classes);
        let mut line = String::new();
        for (column, &x) in x.iter().enumerate() {
            _ = match self.cells {
                Cells::Skewed => write!(line, "{:.5e},", (3.0 * x).exp()),
                Cells::Tied => write!(line, "{},", (3.0 * x).round() as i32),
                Cells::Sorted if column > 5 => write!(line, "{:.3},", row as f64 / column as f64),
                Cells::Missing if random.f64() < 0.3 => write!(line, ","),
                Cells::Categories => write!(line, "v{},", band(x, 8)),
                Cells::Quoted => write!(line, "\"{}\"\" pipe, steel\",", band(x, 8)),
                Cells::ManyValues if column == 0 => write!(line, "v{},", band(x, 10_000)),
                Cells::Weighted if column == self.columns - 1 => {
                    write!(line, "{:.4},", 0.5 + x.abs())
                }
                _ => write!(line, "{x:.4},"),
            };
        }
        line + &format!("c{class}\n")
    }
}

fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}

/// Which of `count` bands, about equally likely, a standard normal value falls in.
fn band(value: f64, count: usize) -> usize {
    ((count as f64 / (1.0 + (-1.7 * value).exp())) as usize).min(count - 1)
}
