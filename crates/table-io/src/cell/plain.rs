//! The fast path for plain numbers, which converts eight digits at a time without a loop.

use std::ops::Range;

use multiversion::multiversion;

/// How many cells [`parse_short`] takes at once.
pub(crate) const LANES: usize = 32;

const ONES: u64 = u64::MAX / 255;

/// What a plain number shows of its column's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    /// It has no mark.
    Whole,
    /// Its mark could also be one between thousands, as in `1.234`.
    TwoWays,
    /// Its mark can only be a decimal mark.
    OneWay,
}

/// Reads `text[range]` if it is an optional minus and digits with at most one `mark`.
///
/// `None` means only that the general parser must look.
#[inline(always)]
pub(crate) fn parse_plain(text: &[u8], range: Range<usize>, mark: u8) -> Option<(f64, Shape)> {
    let cell = Unsigned::new(text, range.clone());
    let digits = match cell.len {
        1..=8 => Digits::new(cell.word, cell.len, mark),
        9..=16 => Digits::new(cell.word, cell.len - 8, mark).then(Digits::new(
            load(text, range.end - 8)?,
            8,
            mark,
        )),
        17.. => return parse_long(&text[range], mark),
        0 => return None,
    };
    if !digits.are_valid {
        return parse_long(&text[range], mark);
    }
    let shape = match cell.shapes(digits) {
        [true, ..] => Shape::Whole,
        [_, true, _] => Shape::TwoWays,
        [.., true] => Shape::OneWay,
        _ => return None,
    };
    Some((cell.signed(digits.whole as i64 as f64 / digits.scale.max(1) as i64 as f64), shape))
}

/// [`parse_plain`] in vector lanes, for up to [`LANES`] cells. It gives NaN for a cell of over
/// eight bytes after the minus, or of a shape that is not `wanted`.
#[inline(always)]
pub(crate) fn parse_short(
    text: &[u8],
    ranges: impl Iterator<Item = Range<usize>>,
    mark: u8,
    wanted: [bool; 3],
) -> [f64; LANES] {
    let mut lanes = [[0; LANES]; 3];
    for (lane, range) in (0..LANES).zip(ranges) {
        let Unsigned { word, len, sign } = Unsigned::new(text, range);
        (lanes[0][lane], lanes[1][lane], lanes[2][lane]) = (word, len, sign);
    }
    convert_lanes(&lanes, mark, wanted)
}

#[multiversion(targets = "simd")]
fn convert_lanes(lanes: &[[u64; LANES]; 3], mark: u8, wanted: [bool; 3]) -> [f64; LANES] {
    let [words, lens, signs] = lanes;
    let mut values = [0.0; LANES];
    for lane in 0..LANES {
        let cell = Unsigned { word: words[lane], len: lens[lane], sign: signs[lane] };
        let digits = Digits::new(cell.word, cell.len, mark);
        let [whole, two_ways, one_way] = cell.shapes(digits);
        let is_wanted = whole & wanted[0] | two_ways & wanted[1] | one_way & wanted[2];
        let size = f64::from(digits.whole as i32) / f64::from((digits.scale as i32).max(1));
        let is_read = digits.are_valid & (cell.len.wrapping_sub(1) < 8) & is_wanted;
        values[lane] = if is_read { cell.signed(size) } else { f64::NAN };
    }
    values
}

#[inline(always)]
fn load(text: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*text.get(at..at + 8)?.first_chunk()?))
}

/// A cell without its minus.
#[derive(Clone, Copy)]
struct Unsigned {
    /// The first eight bytes.
    word: u64,
    /// Zero where the text ends too soon for them.
    len: u64,
    /// The sign bit of an `f64`.
    sign: u64,
}

impl Unsigned {
    #[inline(always)]
    fn new(text: &[u8], range: Range<usize>) -> Self {
        let Some(bytes) = text.get(range.start..range.start + 9) else {
            return Self { word: 0, len: 0, sign: 0 };
        };
        let minus = usize::from(bytes[0] == b'-');
        let len = range.end.wrapping_sub(range.start + minus) as u64;
        Self { word: load(bytes, minus).unwrap_or(0), len, sign: (minus as u64) << 63 }
    }

    /// Whether it has each [`Shape`]. Digits after a zero that a number would not have are none.
    #[inline(always)]
    fn shapes(self, digits: Digits) -> [bool; 3] {
        let starts_with_zero = self.word & 0xff == u64::from(b'0');
        let two_ways = (digits.scale == 1000) & (self.len.wrapping_sub(5) < 3) & !starts_with_zero;
        let whole = (digits.scale == 0) & !(starts_with_zero & (self.len > 1));
        [whole, two_ways, (digits.scale != 0) & !two_ways]
    }

    #[inline(always)]
    fn signed(self, size: f64) -> f64 {
        f64::from_bits(size.to_bits() | self.sign)
    }
}

/// Digits with at most one mark among them, which stand for `whole / scale`.
///
/// With a mark there are at most 15 digits. Both numbers are then exact as `f64`, and so one
/// division rounds correctly.
#[derive(Clone, Copy)]
struct Digits {
    are_valid: bool,
    whole: u64,
    /// Zero if there is no mark.
    scale: u64,
}

impl Digits {
    /// The first `len` bytes of `word`, from one to eight. There is no branch, so that it can run
    /// in vector lanes.
    #[inline(always)]
    fn new(word: u64, len: u64, mark: u8) -> Self {
        // Digits become the bytes 0 to 9, and the shift puts zeros in front of them.
        let bytes = (word ^ (ONES * u64::from(b'0'))) << (len.wrapping_neg() % 8 * 8);
        // A one in each byte that is no digit. As a number, a one at the mark is the scale.
        let others = (bytes.wrapping_add(ONES * (0x80 - 10)) | bytes) >> 7 & ONES;
        let at_mark = (others << 8).wrapping_sub(others);
        let before_mark = if others == 0 { 0 } else { others - 1 };
        let is_mark = (bytes ^ (ONES * u64::from(mark ^ b'0'))) & at_mark == 0;
        Self {
            are_valid: is_mark & (others & before_mark == 0) & (others >> 56 == 0),
            whole: eight_digits(bytes & !(at_mark | before_mark) | (bytes & before_mark) << 8),
            scale: eight_digits(others),
        }
    }

    /// These, followed by eight more bytes.
    #[inline(always)]
    fn then(self, tail: Self) -> Self {
        let shift = if tail.scale == 0 { 100_000_000 } else { 10_000_000 };
        Self {
            are_valid: self.are_valid & tail.are_valid & (self.scale == 0 || tail.scale == 0),
            whole: self.whole * shift + tail.whole,
            scale: self.scale * shift + tail.scale,
        }
    }
}

/// The number whose digits are these bytes, the lowest byte first.
#[inline(always)]
fn eight_digits(bytes: u64) -> u64 {
    let pairs = bytes.wrapping_mul(10).wrapping_add(bytes >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100).wrapping_add(pairs >> 16) & 0x0000_ffff_0000_ffff;
    (fours & 0xffff) * 10_000 + (fours >> 32)
}

/// Numbers with many digits, or an exponent.
#[inline(never)]
fn parse_long(cell: &[u8], mark: u8) -> Option<(f64, Shape)> {
    let unsigned = &cell[usize::from(cell.first() == Some(&b'-'))..];
    if mark != b'.' || !matches!(unsigned, [b'1'..=b'9', ..] | [b'0', b'.', ..]) {
        return None;
    }
    let value: f64 = fast_float2::parse(cell).ok()?;
    let has_mark = unsigned.get(1) == Some(&b'.') || unsigned.contains(&b'.');
    value.is_finite().then_some((value, if has_mark { Shape::OneWay } else { Shape::Whole }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::cell::number;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(20_000) })]

        #[test]
        fn agrees_with_the_general_parser(
            cell in "-?[0-9]{0,10}[.,]?[0-9]{0,10}(e-?[0-9]{1,3})?|[-0-9.,/:é ]{0,12}",
            way in 0..2usize,
        ) {
            let text = format!("{cell};12345678");
            let short = parse_short(text.as_bytes(), std::iter::once(0..cell.len()), b".,"[way], [true; 3])[0];
            let plain = parse_plain(text.as_bytes(), 0..cell.len(), b".,"[way]);
            prop_assert!(short.is_nan() || plain.is_some_and(|plain| plain.0.to_bits() == short.to_bits()));
            if let Some((value, shape)) = plain {
                let general = number::parse(&cell).unwrap();
                prop_assert_eq!(general.ways[way].map(f64::to_bits), Some(value.to_bits()));
                prop_assert_eq!(Ok(value), cell.replace(',', ".").parse());
                prop_assert!(!general.is_padded);
                let expected = match general.ways[1 - way] {
                    None => Shape::OneWay,
                    Some(other) if other == value => Shape::Whole,
                    Some(_) => Shape::TwoWays,
                };
                prop_assert_eq!(shape, expected);
            }
        }
    }
}
