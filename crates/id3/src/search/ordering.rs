//! Sorting cells by their keys.

use table::CategoryId;

pub(super) const MISSING_KEY: u64 = u64::MAX;

/// In the high bits, clear of those that [`ascending`] borrows.
pub(super) fn category_key(code: CategoryId) -> u64 {
    u64::from(code) << 32
}

/// The positions of the keys, in ascending order of key.
pub(super) fn ascending(keys: &[u64]) -> Vec<u32> {
    // Plain integers sort fastest, so a key's position takes the place of its last bits, and the
    // few keys that differ only there are put right afterwards.
    let position = keys.len().next_power_of_two() as u64 - 1;
    let mut packed: Vec<u64> = keys.iter().zip(0..).map(|(key, at)| key & !position | at).collect();
    packed.sort_unstable();
    for run in packed.chunk_by_mut(|a, b| a ^ b <= position).filter(|run| run.len() > 1) {
        run.sort_unstable_by_key(|packed| keys[(packed & position) as usize]);
    }
    packed.iter().map(|packed| (packed & position) as u32).collect()
}
