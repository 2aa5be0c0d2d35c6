//! A one-byte bin for every cell.

use stats_core::Sorted;
use table::{BoundColumn, Value, parallel};

/// The most bins for a column's values; one more holds its missing ones.
const MAX_BINS: usize = 255;
const SAMPLE_ROWS: usize = 4096;
/// Even steps across a column's range, each knowing the first bin that it touches.
const GUIDE_STEPS: usize = 2048;
const BLOCK_ROWS: usize = 4096;

/// How one column's cells map to bins.
pub(super) enum Binning {
    Numbers(Edges),
    /// A bin for each of this many categories.
    Categories(usize),
    /// Too many categories for a byte: every cell is in bin 0.
    Unbinned,
}

impl Binning {
    fn new(column: &BoundColumn) -> Self {
        match column {
            BoundColumn::Numbers(values) => Self::Numbers(Edges::new(values)),
            BoundColumn::Categories { known_as, .. } if known_as.len() <= MAX_BINS => {
                Self::Categories(known_as.len())
            }
            _ => Self::Unbinned,
        }
    }

    /// The last bin, which is that of missing values.
    pub(super) fn missing_bin(&self) -> usize {
        match self {
            Self::Numbers(edges) => edges.bins,
            Self::Categories(count) => *count,
            Self::Unbinned => 0,
        }
    }

    /// The least and the greatest value that a bin can hold.
    pub(super) fn span(&self, bin: usize) -> Option<[Value; 2]> {
        match self {
            Self::Unbinned => None,
            _ if bin == self.missing_bin() => Some([Value::Missing; 2]),
            Self::Numbers(edges) => Some(edges.span(bin).map(Value::Number)),
            Self::Categories(_) => Some([Value::Category(bin as u32); 2]),
        }
    }
}

/// The bins of a number column, at the quantiles of a sample. A common value gets a bin to itself.
pub(super) struct Edges {
    /// The greatest value of each bin, then infinities, so that no search runs off the end.
    tops: Box<[f64; 512]>,
    bins: usize,
    origin: f64,
    steps_per_unit: f64,
    guide: Box<[u8; GUIDE_STEPS]>,
    /// The halvings that find a value's bin among those that its step touches.
    halvings: u32,
}

impl Edges {
    fn new(values: &[f64]) -> Self {
        let mut random = fastrand::Rng::with_seed(0);
        let sample: Vec<f64> =
            (0..SAMPLE_ROWS).map(|_| values[random.usize(..values.len())]).collect();
        let tops = quantile_tops(&Sorted::new(&sample));
        let (origin, end) = (tops.first().unwrap_or(&0.0), tops.last().unwrap_or(&0.0));
        let mut edges = Self {
            tops: Box::new([f64::INFINITY; 512]),
            bins: tops.len() + 1,
            origin: *origin,
            steps_per_unit: ((GUIDE_STEPS - 1) as f64 / (end - origin))
                .clamp(f64::MIN_POSITIVE, f64::MAX),
            guide: Box::new([0; GUIDE_STEPS]),
            halvings: 0,
        };
        edges.tops[..tops.len()].copy_from_slice(&tops);
        let mut tops_in_step = [0u8; GUIDE_STEPS];
        tops.iter().for_each(|&top| tops_in_step[edges.step(top)] += 1);
        for step in 1..GUIDE_STEPS {
            edges.guide[step] = edges.guide[step - 1] + tops_in_step[step - 1];
        }
        edges.halvings = u8::BITS - tops_in_step.iter().max().unwrap_or(&0).leading_zeros();
        edges
    }

    /// Never less for a greater value, which is all that the guide relies on.
    #[inline(always)]
    fn step(&self, value: f64) -> usize {
        (((value - self.origin) * self.steps_per_unit) as u32 as usize).min(GUIDE_STEPS - 1)
    }

    fn fill(&self, values: &[f64], bins: &mut [u8]) {
        for (bin, &value) in bins.iter_mut().zip(values) {
            *bin = self.guide[self.step(value)];
        }
        for stride in (0..self.halvings).rev().map(|power| 1u8 << power) {
            for (bin, &value) in bins.iter_mut().zip(values) {
                let is_past = value > self.tops[usize::from(*bin) + usize::from(stride) - 1];
                *bin += stride * u8::from(is_past);
            }
        }
        for (bin, value) in bins.iter_mut().zip(values) {
            *bin = if value.is_nan() { self.bins as u8 } else { *bin };
        }
    }

    pub(super) fn span(&self, bin: usize) -> [f64; 2] {
        [if bin == 0 { f64::MIN } else { self.tops[bin - 1].next_up() }, self.tops[bin]]
    }
}

/// The greatest value of each bin but the last.
fn quantile_tops(sample: &Sorted) -> Vec<f64> {
    let mut share = sample.values().len().div_ceil(MAX_BINS - 1).max(1);
    loop {
        let (mut tops, mut held) = (Vec::new(), 0);
        for (value, count) in sample.runs() {
            held += count;
            if count >= share && tops.last() != Some(&value.next_down()) && value > f64::MIN {
                tops.push(value.next_down());
            }
            if held >= share {
                tops.push(value);
                held = 0;
            }
        }
        if tops.len() < MAX_BINS {
            return tops;
        }
        share += share.div_ceil(4);
    }
}

/// Every cell's bin, row after row, so that one cache line serves a whole row.
pub(super) struct Bins {
    pub(super) columns: Vec<Binning>,
    /// Where each column's bins start among all the columns' slots, and where the last one's end.
    pub(super) starts: Vec<usize>,
    cells: Vec<u8>,
}

impl Bins {
    pub(super) fn new(sources: &[BoundColumn], rows: usize) -> Self {
        let width = sources.len();
        let columns = parallel::map(sources, width * SAMPLE_ROWS, Binning::new);
        let mut starts = vec![0];
        columns
            .iter()
            .for_each(|column| starts.push(starts[starts.len() - 1] + column.missing_bin() + 1));
        let mut cells = vec![0; rows * width];
        let blocks = cells.chunks_mut(BLOCK_ROWS * width.max(1)).zip((0..).step_by(BLOCK_ROWS));
        parallel::map(blocks, rows * width, |(block, first)| {
            let mut bins = vec![0; block.len() / width];
            for (feature, (column, source)) in columns.iter().zip(sources).enumerate() {
                match (column, source) {
                    (Binning::Numbers(edges), BoundColumn::Numbers(values)) => {
                        edges.fill(&values[first..], &mut bins);
                    }
                    (&Binning::Categories(count), BoundColumn::Categories { codes, .. }) => {
                        let pairs = bins.iter_mut().zip(&codes[first..]);
                        pairs.for_each(|(bin, &code)| *bin = code.min(count as u32) as u8);
                    }
                    _ => continue,
                }
                block.chunks_exact_mut(width).zip(&bins).for_each(|(row, &bin)| row[feature] = bin);
            }
        });
        Self { columns, starts, cells }
    }

    /// The number of bins of all columns together.
    pub(super) fn slots(&self) -> usize {
        self.starts[self.columns.len()]
    }

    #[inline(always)]
    pub(super) fn row(&self, row: u32) -> &[u8] {
        &self.cells[row as usize * self.columns.len()..][..self.columns.len()]
    }

    #[inline(always)]
    pub(super) fn cell(&self, row: u32, feature: usize) -> usize {
        usize::from(self.cells[row as usize * self.columns.len() + feature])
    }
}
