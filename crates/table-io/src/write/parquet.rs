//! Predictions as Parquet.

use std::io::Write;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{ColumnPath, Type};
use table::Predictions;

use crate::Kept;

/// A row group is written once this much has been gathered for it.
const GROUP_BYTES: usize = 16 << 20;

/// One batch, column by column.
#[derive(Default)]
pub(super) struct Columns {
    texts: Vec<Texts>,
    shares: Vec<Vec<f64>>,
}

/// Cells end to end. An empty one is null.
struct Texts {
    bytes: Bytes,
    lengths: Vec<u32>,
}

impl Texts {
    fn new<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut bytes = Vec::new();
        let cells = cells.inspect(|cell| bytes.extend_from_slice(cell.as_bytes()));
        let lengths = cells.map(|cell| cell.len() as u32).collect();
        Self { bytes: bytes.into(), lengths }
    }

    /// The cells that are not null, and for each row whether it has one.
    fn values_and_levels(&self) -> (Vec<ByteArray>, Vec<i16>) {
        let mut rest = self.bytes.clone();
        let present = self.lengths.iter().filter(|&&len| len > 0);
        let values = present.map(|&len| rest.split_to(len as usize).into()).collect();
        (values, self.lengths.iter().map(|&len| i16::from(len > 0)).collect())
    }
}

impl Columns {
    /// `shares` is the number of probability columns.
    pub(super) fn new(kept: &Kept, predictions: &Predictions, shares: usize) -> Self {
        let rows = || 0..predictions.rows();
        let kept = kept.columns().map(|cells| Texts::new(rows().map(|row| cells.original(row))));
        let labels = Texts::new(rows().map(|row| predictions.label(row)));
        let share =
            |row, class: usize| predictions.probabilities(row).map_or(f64::NAN, |p| p[class]);
        let shares = (0..shares).map(|class| rows().map(|row| share(row, class)).collect());
        Self { texts: kept.chain([labels]).collect(), shares: shares.collect() }
    }

    fn size(&self) -> usize {
        let texts = self.texts.iter().map(|texts| texts.bytes.len() + 4 * texts.lengths.len());
        texts.chain(self.shares.iter().map(|shares| 8 * shares.len())).sum()
    }
}

pub(super) struct ParquetWriter<W: Write + Send> {
    file: SerializedFileWriter<W>,
    group: Vec<Columns>,
    group_bytes: usize,
}

impl<W: Write + Send> ParquetWriter<W> {
    /// The first `texts` columns hold text, and the rest probabilities.
    pub(super) fn new(out: W, names: &[String], texts: usize) -> Result<Self> {
        let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
        let mut fields = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let field = if index < texts {
                Type::primitive_type_builder(name, Physical::BYTE_ARRAY)
                    .with_logical_type(Some(LogicalType::String))
            } else {
                let path = ColumnPath::new(vec![name.clone()]);
                properties = properties.set_column_dictionary_enabled(path, false);
                Type::primitive_type_builder(name, Physical::DOUBLE)
                    .with_repetition(Repetition::REQUIRED)
            };
            fields.push(Arc::new(field.build()?));
        }
        let schema = Type::group_type_builder("predictions").with_fields(fields).build()?;
        let file = SerializedFileWriter::new(out, schema.into(), properties.build().into())?;
        Ok(Self { file, group: Vec::new(), group_bytes: 0 })
    }

    pub(super) fn write(&mut self, batch: Columns) -> Result<()> {
        self.group_bytes += batch.size();
        self.group.extend((batch.size() > 0).then_some(batch));
        if self.group_bytes >= GROUP_BYTES { self.write_group() } else { Ok(()) }
    }

    pub(super) fn finish(mut self) -> Result<W> {
        if !self.group.is_empty() {
            self.write_group()?;
        }
        self.file.into_inner()
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        let mut index = 0;
        while let Some(mut column) = group.next_column()? {
            for Columns { texts, shares } in &self.group {
                match column.untyped() {
                    ColumnWriter::ByteArrayColumnWriter(writer) => {
                        let (values, levels) = texts[index].values_and_levels();
                        writer.write_batch(&values, Some(&levels), None)?
                    }
                    ColumnWriter::DoubleColumnWriter(writer) => {
                        writer.write_batch(&shares[index - texts.len()], None, None)?
                    }
                    _ => unreachable!("the schema has only text and doubles"),
                };
            }
            column.close()?;
            index += 1;
        }
        (self.group, self.group_bytes) = (Vec::new(), 0);
        group.close().map(drop)
    }
}
