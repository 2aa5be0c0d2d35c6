//! Finds the records of a JSON text, and the values in each.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer as _};
use serde_json::value::RawValue;

use super::marks::Marks;
use crate::{Problem, limits};

/// An object under a longer name than this stays one cell, which bounds the names' size.
const LONGEST_PREFIX: usize = 256;

/// Where each outermost array or object stands, up to one that is not closed. Only brackets and
/// strings are looked at; the parser checks the rest.
pub(super) fn ranges(text: &str) -> impl Iterator<Item = Result<Range<usize>, Problem>> {
    let bytes = text.as_bytes();
    let mut marks = Marks::new(bytes, *b"\"\\[]{}");
    std::iter::from_fn(move || {
        let (mut start, mut depth) = (0, 0usize);
        loop {
            let at = marks.next()?;
            match bytes[at] {
                b'"' => skip_string(bytes, &mut marks)?,
                b'[' | b'{' if depth == limits::NESTING => return Some(Err(Problem::TooDeep)),
                b'[' | b'{' => (start, depth) = (if depth == 0 { at } else { start }, depth + 1),
                b']' | b'}' if depth == 1 => return Some(Ok(start..at + 1)),
                b']' | b'}' => depth = depth.checked_sub(1)?,
                _ => {}
            }
        }
    })
}

#[inline(always)]
fn skip_string(bytes: &[u8], marks: &mut impl Iterator<Item = usize>) -> Option<()> {
    loop {
        let at = marks.next()?;
        match bytes[at] {
            b'"' => return Some(()),
            b'\\' if matches!(bytes.get(at + 1)?, b'"' | b'\\') => _ = marks.next(),
            _ => {}
        }
    }
}

/// Quotes the bare `NaN` and `Infinity` that Python writes.
pub(super) fn quote_non_finite(text: String) -> String {
    let has = |word: &str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    if !has("NaN") && !has("Infinity") {
        return text;
    }
    let (mut mended, mut copied) = (String::with_capacity(text.len()), 0);
    let mut marks = Marks::new(text.as_bytes(), *b"\"\\NI");
    while let Some(at) = marks.next() {
        if text.as_bytes()[at] == b'"' {
            skip_string(text.as_bytes(), &mut marks);
        } else if at >= copied
            && let Some(word) =
                ["NaN", "Infinity"].iter().find(|&word| text[at..].starts_with(word))
        {
            let before = text[copied..at].trim_end_matches('-');
            copied = at + word.len();
            mended.extend([before, "\"", word, "\""]);
        }
    }
    mended + &text[copied..]
}

/// Hears each value of a record as JSON text, with its key if the record is an object.
pub(super) type Listener<'a, 'de> = &'a mut dyn FnMut(&str, &'de str) -> Result<(), String>;

/// Goes through an array or an object. An object inside an object gives keys like `outer.inner`.
pub(super) fn each_value<'de>(
    record: &'de str,
    listener: Listener<'_, 'de>,
) -> serde_json::Result<()> {
    serde_json::Deserializer::from_str(record).deserialize_any(Values { prefix: "", listener })
}

struct Values<'a, 'de> {
    prefix: &'a str,
    listener: Listener<'a, 'de>,
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for Values<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or an array for each row")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        while let Some(value) = values.next_element::<&RawValue>()? {
            (self.listener)("", value.get()).map_err(de::Error::custom)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some((Key(mut key), value)) = entries.next_entry::<Key, &RawValue>()? {
            if !self.prefix.is_empty() {
                key = Cow::Owned(format!("{}{key}", self.prefix));
            }
            if value.get().starts_with('{') && key.len() <= LONGEST_PREFIX {
                let inner = Values { prefix: &format!("{key}."), listener: self.listener };
                value.deserialize_any(inner).map_err(de::Error::custom)?;
            } else {
                (self.listener)(&key, value.get()).map_err(de::Error::custom)?;
            }
        }
        Ok(())
    }
}
