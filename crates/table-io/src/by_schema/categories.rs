//! Matches a file's text to the categories that a model knows.

use std::borrow::Cow;
use std::sync::OnceLock;

use hashbrown::HashMap;

use crate::cell::{Cell, MissingWords, as_number, canonical};

pub(super) enum Match<'a> {
    Known(&'a str),
    Unseen(Cow<'a, str>),
    Missing,
}

pub(super) struct Known<'a> {
    /// Sorted.
    values: &'a [String],
    /// Built when a text first fails to match.
    by_meaning: OnceLock<HashMap<Meaning, Option<&'a str>>>,
}

/// What several spellings can stand for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
    Number(u64),
    Date(u64),
    Truth(bool),
}

impl Meaning {
    fn of(text: &str) -> Option<Self> {
        match Cell::of(text, &MissingWords::default()) {
            Cell::Number(_) => as_number(text).map(|number| Self::Number(number.to_bits())),
            Cell::Date([Some(a), Some(b)]) if a != b => None,
            Cell::Date([a, b]) => a.or(b).map(|date| Self::Date(date.to_bits())),
            _ if text.len() <= 5 => text.to_ascii_lowercase().parse().ok().map(Self::Truth),
            _ => None,
        }
    }
}

impl<'a> Known<'a> {
    pub(super) fn new(values: &'a [String]) -> Self {
        Self { values, by_meaning: OnceLock::new() }
    }

    /// `text` is trimmed.
    pub(super) fn find<'t>(&'t self, text: &'t str, missing: &MissingWords) -> Match<'t> {
        let text = canonical(text);
        if let Ok(index) = self.values.binary_search_by(|value| value.as_str().cmp(&text)) {
            return Match::Known(&self.values[index]);
        }
        let by_meaning = self.by_meaning.get_or_init(|| {
            let mut found = HashMap::new();
            for (meaning, value) in self.values.iter().filter_map(|v| Some((Meaning::of(v)?, v))) {
                found
                    .entry(meaning)
                    .and_modify(|only| *only = None)
                    .or_insert(Some(value.as_str()));
            }
            found
        });
        match Cell::of(&text, missing) {
            Cell::Empty | Cell::Missing => Match::Missing,
            Cell::Dash if by_meaning.len() == self.values.len() => Match::Missing,
            _ => match Meaning::of(&text).and_then(|meaning| *by_meaning.get(&meaning)?) {
                Some(value) => Match::Known(value),
                None => Match::Unseen(text),
            },
        }
    }
}
