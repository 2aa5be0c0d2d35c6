//! Reads a dictionary-encoded text column as codes, so that no row's text is copied.
//!
//! The library gives only decoded values. So it is told that the column holds whole numbers, and
//! handed the dictionary 0, 1, 2 and so on in place of the real one.

use std::sync::Arc;

use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::Int32Type;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::{ColumnDescriptor, Type};

use crate::block::{Records, RecordsBuilder};

/// A larger dictionary would cost more to copy for each block than it saves.
const LARGEST: usize = 256 << 10;

pub(super) struct Coded {
    /// One row with a cell for each code, and then an empty cell.
    pub(super) dictionary: Records,
    /// Fails at a page that does not use the dictionary.
    pub(super) codes: ColumnReaderImpl<Int32Type>,
}

impl Coded {
    pub(super) fn new(mut pages: Box<dyn PageReader>, column: &ColumnDescriptor) -> Option<Self> {
        let Page::DictionaryPage { buf, num_values, encoding, is_sorted } =
            pages.get_next_page().ok()??
        else {
            return None;
        };
        let mut dictionary = RecordsBuilder::default();
        let mut rest = Some(&buf[..]).filter(|bytes| bytes.len() <= LARGEST)?;
        for _ in 0..num_values {
            let (len, tail) = rest.split_first_chunk()?;
            let (value, tail) = tail.split_at_checked(u32::from_le_bytes(*len) as usize)?;
            dictionary.push(str::from_utf8(value).ok()?);
            rest = tail;
        }
        dictionary.push("");
        dictionary.end_row(0);

        let buf = (0..num_values).flat_map(u32::to_le_bytes).collect();
        let numbers = Some(Page::DictionaryPage { buf, num_values, encoding, is_sorted });
        let kind = Type::primitive_type_builder("code", Physical::INT32).build().ok()?;
        let column =
            ColumnDescriptor::new(kind.into(), column.max_def_level(), 0, column.path().clone());
        let codes = ColumnReaderImpl::new(Arc::new(column), Box::new(CodePages { numbers, pages }));
        Some(Self { dictionary: dictionary.finish(String::new()), codes })
    }
}

struct CodePages {
    numbers: Option<Page>,
    pages: Box<dyn PageReader>,
}

impl Iterator for CodePages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        let has_codes = |page: Page| match page.encoding() {
            Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY => Ok(page),
            _ => Err(ParquetError::General("the dictionary ends here".into())),
        };
        self.numbers.take().map(Ok).or_else(|| Some(self.pages.next()?.and_then(has_codes)))
    }
}

impl PageReader for CodePages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        self.next().transpose()
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }
}
