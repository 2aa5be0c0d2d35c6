//! The sizes past which a file is refused.

/// The most columns in a table.
pub const COLUMNS: usize = 100_000;

/// The most classes in a target. A confusion matrix grows with their square.
pub const CLASSES: usize = 2_000;

/// The most bytes in one row of a text format, and so in one cell.
pub const ROW_BYTES: usize = 16 << 20;

/// The deepest nesting of JSON arrays and objects.
pub const NESTING: usize = 64;

/// Any file may unpack to this many bytes.
pub const UNPACKED_BYTES: u64 = 256 << 20;

/// Past [`UNPACKED_BYTES`], a file may unpack to this many times its own size.
pub const UNPACKED_RATIO: u64 = 300;

/// What [`check_cells`] allows a large file.
pub(crate) const CELLS_PER_BYTE: u64 = UNPACKED_RATIO / 2;

pub(crate) fn check_unpacked(packed: u64, unpacked: u64) -> Result<(), crate::Problem> {
    if unpacked > UNPACKED_BYTES.max(packed.saturating_mul(UNPACKED_RATIO)) {
        return Err(crate::Problem::UnpacksTooFar);
    }
    Ok(())
}

/// Cells that a file only implies count like bytes: eight each in memory, and two each as CSV.
pub(crate) fn check_cells(packed: u64, cells: u64) -> Result<(), crate::Problem> {
    if cells > (UNPACKED_BYTES / 8).max(packed.saturating_mul(CELLS_PER_BYTE)) {
        return Err(crate::Problem::TooManyCells);
    }
    Ok(())
}
