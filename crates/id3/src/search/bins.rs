//! A one-byte bin for every cell.

use stats_core::Sorted;
use table::{BoundColumn, Value, parallel};

/// The most bins for a column's values; one more holds its missing ones.
const MAX_BINS: usize = 255;
const SAMPLE_ROWS: usize = 4096;
/// Even steps across a column's range, each knowing the first bin that it touches.
const GUIDE_STEPS: usize = 2048;
const BLOCK_ROWS: usize = 1024;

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

    fn cells(&self, column: &BoundColumn, rows: usize) -> Vec<u8> {
        match (self, column) {
            (Self::Numbers(edges), BoundColumn::Numbers(values)) => match edges.halvings {
                0..=1 => edges.cells::<1>(values),
                2 => edges.cells::<2>(values),
                3..=4 => edges.cells::<4>(values),
                _ => edges.cells::<8>(values),
            },
            (&Self::Categories(count), BoundColumn::Categories { codes, .. }) => {
                codes.iter().map(|&code| code.min(count as u32) as u8).collect()
            }
            _ => vec![0; rows],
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
    /// Whether each bin can hold only one value.
    pub(super) is_single: Vec<bool>,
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
            is_single: Vec::new(),
            origin: *origin,
            steps_per_unit: ((GUIDE_STEPS - 1) as f64 / (end - origin))
                .clamp(f64::MIN_POSITIVE, f64::MAX),
            guide: Box::new([0; GUIDE_STEPS]),
            halvings: 0,
        };
        edges.tops[..tops.len()].copy_from_slice(&tops);
        edges.is_single =
            (0..edges.bins).map(|bin| edges.span(bin)).map(|[low, high]| low == high).collect();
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
        const LAST: f64 = (GUIDE_STEPS - 1) as f64;
        /// Added to a small number, this leaves its whole part in the last bits of the sum.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        let steps = (value - self.origin) * self.steps_per_unit;
        let steps = if steps > 0.0 { steps } else { 0.0 };
        let steps = if steps < LAST { steps } else { LAST };
        (steps + ROUNDER).to_bits() as usize % GUIDE_STEPS
    }

    /// A count of halvings that is known when compiling leaves no loop inside the loop.
    fn cells<const HALVINGS: u32>(&self, values: &[f64]) -> Vec<u8> {
        let bin = |&value: &f64| {
            let mut bin = self.guide[self.step(value)];
            for stride in (0..HALVINGS).rev().map(|power| 1u8 << power) {
                bin += stride
                    * u8::from(value > self.tops[usize::from(bin) + usize::from(stride) - 1]);
            }
            std::hint::select_unpredictable(value.is_nan(), self.bins as u8, bin)
        };
        values.iter().map(bin).collect()
    }

    pub(super) fn span(&self, bin: usize) -> [f64; 2] {
        [if bin == 0 { f64::MIN } else { self.tops[bin - 1].next_up() }, self.tops[bin]]
    }
}

/// The greatest value of each bin but the last. Bins narrow toward both ends, where a cut that
/// takes a few rows off is hardest to rule out.
fn quantile_tops(sample: &Sorted) -> Vec<f64> {
    let size = sample.total() as usize;
    let mut widest = size.div_ceil(MAX_BINS - 20).max(1);
    loop {
        let (mut tops, mut held, mut before) = (Vec::new(), 0, 0);
        for (value, count) in sample.runs().map(|(value, count)| (value, count as usize)) {
            (held, before) = (held + count, before + count);
            if count >= widest && tops.last() != Some(&value.next_down()) && value > f64::MIN {
                tops.push(value.next_down());
            }
            if held >= widest.min(2 + before.min(size - before) / 3) {
                tops.push(value);
                held = 0;
            }
        }
        if tops.len() < MAX_BINS {
            return tops;
        }
        widest += widest.div_ceil(4);
    }
}

/// Every cell's bin.
pub(super) struct Bins {
    pub(super) columns: Vec<Binning>,
    /// Where each column's bins start among all the columns' slots, and where the last one's end.
    pub(super) starts: Vec<usize>,
    /// For work on one column, which then fits in a near cache.
    by_column: Vec<Vec<u8>>,
    /// For work on every column, where one cache line serves a whole row.
    by_row: Vec<u8>,
}

impl Bins {
    pub(super) fn new(sources: &[BoundColumn], rows: usize) -> Self {
        let width = sources.len();
        let binned = parallel::map(sources, rows * width, |source| {
            let binning = Binning::new(source);
            let cells = binning.cells(source, rows);
            (binning, cells)
        });
        let (columns, by_column): (Vec<Binning>, Vec<Vec<u8>>) = binned.into_iter().unzip();
        let mut starts = vec![0];
        for column in &columns {
            starts.push(starts[starts.len() - 1] + column.missing_bin() + 1);
        }
        let mut by_row = vec![0; rows * width];
        let blocks = by_row.chunks_mut(BLOCK_ROWS * width.max(1)).zip((0..).step_by(BLOCK_ROWS));
        parallel::map(blocks, rows * width, |(block, first)| {
            for (feature, cells) in by_column.iter().enumerate() {
                let pairs = block[feature..].iter_mut().step_by(width).zip(&cells[first..]);
                pairs.for_each(|(slot, &bin)| *slot = bin);
            }
        });
        Self { columns, starts, by_column, by_row }
    }

    /// The number of bins of all columns together.
    pub(super) fn slots(&self) -> usize {
        self.starts[self.columns.len()]
    }

    #[inline(always)]
    pub(super) fn row(&self, row: u32) -> &[u8] {
        &self.by_row[row as usize * self.columns.len()..][..self.columns.len()]
    }

    pub(super) fn column(&self, feature: usize) -> &[u8] {
        &self.by_column[feature]
    }
}
