//! A table of words and figures, before it is laid out for a terminal or a page.

/// What a column holds, which decides how it is aligned and drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Align {
    Words,
    Figures,
}

/// One cell.
#[derive(Clone, Debug)]
pub(crate) enum Item {
    Plain(String),
    /// Text that deserves the reader's eye.
    Strong(String),
    /// A bar of this share of the full length. A negative one counts against.
    Bar(f64),
}

impl<T: Into<String>> From<T> for Item {
    fn from(text: T) -> Self {
        Self::Plain(text.into())
    }
}

/// Headed columns. The first names the row, and a row may stop short of the last.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    pub(crate) heads: Vec<(String, Align)>,
    pub(crate) rows: Vec<Vec<Item>>,
}

impl Grid {
    /// Adds columns of words.
    pub(crate) fn words(self, heads: impl IntoIterator<Item: Into<String>>) -> Self {
        self.with(heads, Align::Words)
    }

    /// Adds columns of figures.
    pub(crate) fn figures(self, heads: impl IntoIterator<Item: Into<String>>) -> Self {
        self.with(heads, Align::Figures)
    }

    fn with(mut self, heads: impl IntoIterator<Item: Into<String>>, align: Align) -> Self {
        self.heads.extend(heads.into_iter().map(|head| (head.into(), align)));
        self
    }

    /// Adds a row: its name, then its other cells.
    pub(crate) fn row(&mut self, name: impl Into<Item>, rest: impl IntoIterator<Item: Into<Item>>) {
        self.rows.push([name.into()].into_iter().chain(rest.into_iter().map(Into::into)).collect());
    }
}
