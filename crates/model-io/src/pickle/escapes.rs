//! The two ways that protocol 0 spells a string.

fn hex(digits: &mut impl Iterator<Item = u8>, count: usize) -> Option<u32> {
    (0..count).try_fold(0, |code, _| Some(code * 16 + char::from(digits.next()?).to_digit(16)?))
}

/// Python 2's `repr` of a byte string, quotes included.
pub(super) fn quoted_bytes(line: &[u8]) -> Option<Vec<u8>> {
    let ([b'\'', inner @ .., b'\''] | [b'"', inner @ .., b'"']) = line else { return None };
    let (mut rest, mut bytes) = (inner.iter().copied(), Vec::new());
    while let Some(byte) = rest.next() {
        bytes.push(match byte {
            b'\\' => match rest.next()? {
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                b'x' => hex(&mut rest, 2)? as u8,
                itself => itself,
            },
            plain => plain,
        });
    }
    Some(bytes)
}

/// Python's `raw-unicode-escape`: Latin-1, with `\u` and `\U` for everything else.
pub(super) fn raw_unicode(line: &[u8]) -> Option<String> {
    let (mut rest, mut text) = (line.iter().copied().peekable(), String::new());
    while let Some(byte) = rest.next() {
        text.push(match rest.next_if(|next| byte == b'\\' && next.eq_ignore_ascii_case(&b'u')) {
            Some(letter) => char::from_u32(hex(&mut rest, if letter == b'u' { 4 } else { 8 })?)?,
            None => char::from(byte),
        });
    }
    Some(text)
}
