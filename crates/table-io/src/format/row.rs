//! One row, given as names and values.

use super::{Chunk, Chunks, Format, Position, Traits};
use crate::Error;
use crate::block::{Block, Need, RecordsBuilder};
use crate::layout::Layout;

pub(super) struct OneRow<'a>(pub(super) &'a [(String, String)]);

impl Format for OneRow<'_> {
    fn traits(&self) -> Traits {
        Traits { has_native_numbers: false, line_word: "row", ..Traits::TEXT }
    }

    fn layout(&self) -> Option<Layout> {
        Some(Layout::named(self.0.iter().map(|(name, _)| name.as_str())))
    }

    fn chunks(&self, _: &[Need]) -> Result<Chunks<'_>, Error> {
        let position = Position { is_first: true, is_last: true, share_read: None, bytes_read: 0 };
        let parse = || {
            let mut records = RecordsBuilder::default();
            self.0.iter().for_each(|(_, cell)| records.push(cell));
            records.end_row(1);
            Ok(Block::Rows(records.finish(String::new())))
        };
        Ok(Box::new(move || Ok(Chunk::new(position, parse))))
    }
}
