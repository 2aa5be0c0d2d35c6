//! One column of a Parquet row group, as numbers or as the text that a CSV file would have.

use std::fmt::{self, Write};

use jiff::Timestamp;
use jiff::tz::Offset;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::parquet_dictionary::Coded;
use crate::block::{Need, RecordsBuilder, Stored};
use crate::{Error, Problem, limits};

/// Whether each row has at most one value, of a type that a table can hold.
pub(super) fn is_readable(column: &ColumnDescriptor) -> bool {
    let is_known = match Meaning::of(column) {
        Meaning::Decimal(scale) => scale <= 38,
        _ if column.logical_type_ref() == Some(&LogicalType::Uuid) => true,
        _ => column.physical_type() != Type::FIXED_LEN_BYTE_ARRAY,
    };
    is_known && column.max_rep_level() == 0
}

fn is_text(column: &ColumnDescriptor) -> bool {
    column.physical_type() == Type::BYTE_ARRAY && Meaning::of(column) == Meaning::Signed
}

/// What a stored whole number stands for.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Signed,
    Unsigned,
    /// With this many digits after the point.
    Decimal(u32),
    Days,
    /// Units of so many nanoseconds since 1970.
    Instant(i128),
    /// Units of so many nanoseconds since midnight.
    TimeOfDay(i128),
}

impl Meaning {
    fn of(column: &ColumnDescriptor) -> Self {
        use ConvertedType as Old;
        let nanoseconds = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1_000,
            TimeUnit::NANOS => 1,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(time)), _) => Self::Instant(nanoseconds(&time.unit)),
            (Some(LogicalType::Time(time)), _) => Self::TimeOfDay(nanoseconds(&time.unit)),
            (_, Old::TIMESTAMP_MILLIS) => Self::Instant(1_000_000),
            (_, Old::TIMESTAMP_MICROS) => Self::Instant(1_000),
            (_, Old::DATE) => Self::Days,
            (_, Old::DECIMAL) => Self::Decimal(column.type_scale().unsigned_abs()),
            (_, Old::UINT_32 | Old::UINT_64) => Self::Unsigned,
            _ => Self::Signed,
        }
    }

    fn spell(self, value: i128, text: &mut String) -> fmt::Result {
        let moment = |unit: i128| {
            let instant = Timestamp::from_nanosecond(value.saturating_mul(unit));
            instant.map(|instant| Offset::UTC.to_datetime(instant)).ok()
        };
        match self {
            Self::Decimal(scale @ 1..) => {
                let (size, one, width) = (value.unsigned_abs(), 10u128.pow(scale), scale as usize);
                write!(
                    text,
                    "{}{}.{:0width$}",
                    if value < 0 { "-" } else { "" },
                    size / one,
                    size % one
                )
            }
            Self::Days if let Some(day) = moment(86_400_000_000_000) => {
                write!(text, "{}", day.date())
            }
            Self::Instant(unit) if let Some(instant) = moment(unit) => write!(text, "{instant}"),
            Self::TimeOfDay(unit) if let Some(time) = moment(unit) => {
                write!(text, "{}", time.time())
            }
            _ => write!(text, "{value}"),
        }
    }
}

pub(super) struct ColumnSource {
    reader: ColumnReader,
    description: ColumnDescPtr,
    need: Need,
    /// A quicker way to the same text, for as long as it works.
    coded: Option<Coded>,
    coded_rows: usize,
}

/// A run of rows of one column.
struct Run {
    rows: usize,
    first_line: u64,
    /// The definition level of a row that has a value.
    defined: i16,
    is_text: bool,
}

impl ColumnSource {
    pub(super) fn new(
        group: &dyn RowGroupReader,
        column: usize,
        need: Need,
    ) -> Result<Self, Error> {
        let description = group.metadata().schema_descr().column(column);
        let is_text = is_text(&description);
        let pages =
            (is_text && need != Need::Nothing).then(|| group.get_column_page_reader(column));
        let coded = pages.transpose()?.and_then(|pages| Coded::new(pages, &description));
        Ok(Self {
            reader: group.get_column_reader(column)?,
            description,
            need,
            coded,
            coded_rows: 0,
        })
    }

    pub(super) fn read(&mut self, rows: usize, first_line: u64) -> Result<Stored, Error> {
        use ColumnReader::*;
        let (defined, is_text) = (self.description.max_def_level(), is_text(&self.description));
        let run = Run { rows, first_line, defined, is_text };
        if let (Some(coded), ByteArrayColumnReader(reader)) = (&mut self.coded, &mut self.reader) {
            if let Ok(records) = run.coded(coded) {
                self.coded_rows += rows;
                return Ok(records);
            }
            self.coded = None;
            reader.skip_records(self.coded_rows)?;
        }
        let meaning = Meaning::of(&self.description);
        let as_numbers = self.need == Need::Values;
        let is_unsigned = meaning == Meaning::Unsigned;
        let is_whole = as_numbers && meaning == Meaning::Signed;
        let mut digits = zmij::Buffer::new();
        match &mut self.reader {
            _ if self.need == Need::Nothing => Ok(Stored::Numbers(Vec::new())),
            DoubleColumnReader(reader) if as_numbers => run.numbers(reader, |value| value),
            DoubleColumnReader(reader) => {
                run.text(reader, |&x, text| text.write_str(digits.format(x)))
            }
            // A 32-bit 0.1 stands for 0.1, not for 0.10000000149.
            FloatColumnReader(reader) if as_numbers => run.numbers(reader, |value| {
                fast_float2::parse(digits.format(value)).unwrap_or(f64::NAN)
            }),
            FloatColumnReader(reader) => {
                run.text(reader, |&x, text| text.write_str(digits.format(x)))
            }
            Int32ColumnReader(reader) if is_whole => run.numbers(reader, f64::from),
            Int32ColumnReader(reader) => run.text(reader, |&x, text| {
                meaning.spell(if is_unsigned { x.cast_unsigned().into() } else { x.into() }, text)
            }),
            Int64ColumnReader(reader) if is_whole => run.numbers(reader, |value| value as f64),
            Int64ColumnReader(reader) => run.text(reader, |&x, text| {
                meaning.spell(if is_unsigned { x.cast_unsigned().into() } else { x.into() }, text)
            }),
            Int96ColumnReader(reader) => run
                .text(reader, |x, text| Meaning::Instant(1_000).spell(x.to_micros().into(), text)),
            BoolColumnReader(reader) => run.text(reader, |value, text| write!(text, "{value}")),
            ByteArrayColumnReader(reader) => {
                run.text(reader, |value, text| spell_bytes(value.data(), meaning, text))
            }
            FixedLenByteArrayColumnReader(reader) => run.text(reader, |value, text| {
                if meaning == Meaning::Signed {
                    return spell_uuid(value.data(), text);
                }
                spell_bytes(value.data(), meaning, text)
            }),
        }
    }
}

impl Run {
    /// The values that are there, and each row's definition level unless all have one.
    fn read<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
    ) -> Result<(Vec<T::T>, Vec<i16>), Error> {
        let (mut values, mut levels) = (Vec::with_capacity(self.rows), Vec::new());
        let (rows, ..) = reader.read_records(self.rows, Some(&mut levels), None, &mut values)?;
        if rows != self.rows {
            return Err(Problem::malformed("Parquet", "the column has too few rows").into());
        }
        if values.len() == rows {
            levels.clear();
        }
        Ok((values, levels))
    }

    /// A value for each row, with `missing` for the nulls.
    fn filled<T: DataType, V: Copy>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        missing: V,
        convert: impl FnMut(T::T) -> V,
    ) -> Result<Vec<V>, Error> {
        let (values, levels) = self.read(reader)?;
        let mut values = values.into_iter().map(convert);
        if levels.is_empty() {
            return Ok(values.collect());
        }
        let value = |&level: &i16| if level == self.defined { values.next() } else { None };
        Ok(levels.iter().map(value).map(|value| value.unwrap_or(missing)).collect())
    }

    fn numbers<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        convert: impl FnMut(T::T) -> f64,
    ) -> Result<Stored, Error> {
        self.filled(reader, f64::NAN, convert).map(Stored::Numbers)
    }

    fn coded(&self, coded: &mut Coded) -> Result<Stored, Error> {
        let codes = self.filled(&mut coded.codes, u32::MAX, i32::cast_unsigned)?;
        Ok(Stored::Text(coded.dictionary.picked(&codes, self.first_line)))
    }

    fn text<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        mut spell: impl FnMut(&T::T, &mut String) -> fmt::Result,
    ) -> Result<Stored, Error> {
        let (values, levels) = self.read(reader)?;
        let (mut values, mut records) = (values.iter(), RecordsBuilder::default());
        for (row, line) in (0..self.rows).zip(self.first_line..) {
            let is_there = levels.get(row).is_none_or(|&level| level == self.defined);
            let value = if is_there { values.next() } else { None };
            let (span, spelled) = records
                .add_with(self.is_text, |text| value.map_or(Ok(()), |value| spell(value, text)));
            spelled
                .map_err(|_| Problem::malformed("Parquet", "this value is not text").at(line))?;
            records.spans.push(span);
            records.end_row(line);
            limits::check_unpacked(0, records.len() as u64)?;
        }
        Ok(Stored::Text(records.finish(String::new())))
    }
}

fn spell_bytes(bytes: &[u8], meaning: Meaning, text: &mut String) -> fmt::Result {
    let Meaning::Decimal(_) = meaning else {
        return text.write_str(str::from_utf8(bytes).map_err(|_| fmt::Error)?);
    };
    // Big-endian two's complement.
    let sign = bytes.first().map_or(0, |&first| i128::from(first.cast_signed() >> 7));
    let append = |value: i128, &byte: &u8| value.checked_mul(256)?.checked_add(byte.into());
    meaning.spell(bytes.iter().try_fold(sign, append).ok_or(fmt::Error)?, text)
}

fn spell_uuid(bytes: &[u8], text: &mut String) -> fmt::Result {
    bytes.iter().enumerate().try_for_each(|(index, byte)| {
        write!(text, "{}{byte:02x}", if matches!(index, 4 | 6 | 8 | 10) { "-" } else { "" })
    })
}
