//! The fast path for plain numbers, which converts eight digits at a time without a loop.

use std::ops::Range;

const ONES: u64 = u64::MAX / 255;
const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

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
    let is_negative = *text.get(range.start)? == b'-';
    let start = range.start + usize::from(is_negative);
    let len = range.end.wrapping_sub(start);
    let first = load(text, start)?;
    let short = match len {
        1..=8 => digits(first, len, mark),
        9..=16 => join(digits(first, len - 8, mark), digits(load(text, range.end - 8)?, 8, mark)),
        _ => None,
    };
    let Some((mantissa, decimals)) = short else { return parse_long(&text[range], mark) };
    let starts_with_zero = first as u8 == b'0';
    if decimals == 0 && starts_with_zero & (len > 1) {
        return None;
    }
    let could_be_thousands = (decimals == 3) & (5..=7).contains(&len) & !starts_with_zero;
    let marked = if could_be_thousands { Shape::TwoWays } else { Shape::OneWay };
    // With a mark there are at most 15 digits. Both operands are then exact, and so one division
    // rounds correctly.
    let size = mantissa as i64 as f64 / POWERS_OF_TEN[decimals % 16];
    let value = f64::from_bits(size.to_bits() | u64::from(is_negative) << 63);
    Some((value, if decimals == 0 { Shape::Whole } else { marked }))
}

#[inline(always)]
fn load(text: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*text.get(at..)?.first_chunk()?))
}

/// The first `len` bytes of `word` as a whole number, and how many of its digits follow the mark.
#[inline(always)]
fn digits(word: u64, len: usize, mark: u8) -> Option<(u64, usize)> {
    // Digits become the bytes 0 to 9, and the shift puts zeros in front of them.
    let mut bytes = (word ^ (ONES * u64::from(b'0'))) << (64 - 8 * len);
    let others = (bytes.wrapping_add(ONES * (0x80 - 10)) | bytes) & (ONES * 0x80);
    let mut decimals = 0;
    if others != 0 {
        let at = others.trailing_zeros() - 7;
        if others & (others - 1) != 0 || (bytes >> at) as u8 != mark ^ b'0' || at == 56 {
            return None;
        }
        let before = bytes & ((1 << at) - 1);
        bytes = (bytes >> at >> 8 << 8 << at) | before << 8;
        decimals = 7 - at as usize / 8;
    }
    let pairs = (bytes.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, decimals))
}

#[inline(always)]
fn join(head: Option<(u64, usize)>, tail: Option<(u64, usize)>) -> Option<(u64, usize)> {
    match (head?, tail?) {
        ((head, 0), (tail, 0)) => Some((head * 100_000_000 + tail, 0)),
        ((head, 0), (tail, decimals)) => Some((head * 10_000_000 + tail, decimals)),
        ((head, decimals), (tail, 0)) => Some((head * 100_000_000 + tail, decimals + 8)),
        _ => None,
    }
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
            if let Some((value, shape)) = parse_plain(text.as_bytes(), 0..cell.len(), b".,"[way]) {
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
