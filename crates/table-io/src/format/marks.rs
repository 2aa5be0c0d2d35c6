//! Finds every place where one of a few bytes stands.

/// The positions of the `wanted` bytes, in order.
///
/// They come a few bytes apart, where `memchr` spends longer starting than searching. This compares
/// 64 bytes at a time, and then walks the set bits.
pub(super) struct Marks<'a, const N: usize> {
    bytes: &'a [u8],
    wanted: [u8; N],
    base: usize,
    found: u64,
}

impl<'a, const N: usize> Marks<'a, N> {
    /// No wanted byte may be zero.
    pub(super) fn new(bytes: &'a [u8], wanted: [u8; N]) -> Self {
        Self { bytes, wanted, base: 0, found: search(bytes, wanted) }
    }
}

impl<const N: usize> Iterator for Marks<'_, N> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.found == 0 {
            self.base += 64;
            self.found = search(self.bytes.get(self.base..)?, self.wanted);
        }
        let position = self.base + self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some(position)
    }
}

/// One bit for each of the first 64 bytes.
#[multiversion::multiversion(targets = "simd")]
fn search<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> u64 {
    let mut padded = [0; 64];
    let window = bytes.first_chunk().unwrap_or_else(|| {
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded
    });
    let mut hits = [0u8; 64];
    for (hit, byte) in hits.iter_mut().zip(window) {
        *hit = u8::from(wanted.iter().fold(false, |found, mark| found | (mark == byte)));
    }
    // The product gathers the low bits of eight bytes into its top byte.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080);
    hits.as_chunks().0.iter().fold(0, |bits, eight| bits >> 8 | gather(eight) & 0xff << 56)
}
