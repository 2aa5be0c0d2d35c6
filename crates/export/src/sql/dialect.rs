//! How each engine reads a column.

use table::{Field, Kind};

use super::SOURCE;
use crate::lines::join;

/// A SQL engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// SQLite.
    Sqlite,
    /// PostgreSQL.
    Postgres,
    /// DuckDB.
    DuckDb,
    /// Spark SQL.
    Spark,
    /// MySQL and MariaDB.
    MySql,
}

impl Dialect {
    pub(super) fn engine(self) -> &'static str {
        match self {
            Self::Sqlite => "SQLite",
            Self::Postgres => "PostgreSQL",
            Self::DuckDb => "DuckDB",
            Self::Spark => "Spark",
            Self::MySql => "MySQL",
        }
    }

    /// What follows `FROM`: the table, and whatever [`cell`](Self::cell) relies on.
    pub(super) fn source(self, table: &str, inputs: &[&Field]) -> String {
        let source = format!("{table} AS {SOURCE}");
        if self != Self::Spark || inputs.is_empty() {
            return source;
        }
        // Spark spends long compiling each expression, so there a column is read only once.
        let read = |field: &&Field| format!("{} AS {}", self.read(field), self.alias(field));
        let columns = join(inputs.iter().map(read), ",\n  ");
        format!("{source}\nLATERAL VIEW inline(array(struct(\n  {columns}\n))) input")
    }

    /// A column as the model sees it, with NULL for a missing value.
    pub(super) fn cell(self, field: &Field) -> String {
        if self == Self::Spark { format!("input.{}", self.alias(field)) } else { self.read(field) }
    }

    /// The column's own name, or near enough to need no escape.
    fn alias(self, field: &Field) -> String {
        self.name(&field.name.replace('$', "$ "))
    }

    fn read(self, field: &Field) -> String {
        // Qualified, because SQLite takes a bare name that it cannot find for a string.
        let column = self.path(format!("{SOURCE}.{}", self.quote(&field.name)));
        match field.kind {
            Kind::Number => self.double(&column),
            Kind::Date => self.milliseconds(&column),
            Kind::Category(_) => self.exact_text(&column),
        }
    }

    /// The engines that have NaN sort it above every number.
    fn double(self, column: &str) -> String {
        match self {
            // An imported CSV file leaves empty text, which would be cast to zero.
            Self::Sqlite => format!("CAST(NULLIF({column}, '') AS DOUBLE)"),
            Self::Postgres | Self::DuckDb => format!("NULLIF({column}::float8, 'NaN')"),
            Self::Spark => format!("nanvl(double({column}), NULL)"),
            Self::MySql => column.into(),
        }
    }

    /// Whole milliseconds since 1970. A value without a zone is UTC, whatever the session's zone.
    fn milliseconds(self, column: &str) -> String {
        match self {
            Self::Sqlite => format!("round((julianday({column}) - 2440587.5) * 86400000)"),
            Self::Postgres => format!("floor(extract(epoch FROM {column}) * 1000)::float8"),
            Self::DuckDb => format!("floor(epoch_us({column}) / 1000)"),
            Self::Spark => format!(
                "double(unix_millis(if(typeof({column}) = 'timestamp', timestamp({column}), \
                 timestamp(CAST({column} AS TIMESTAMP_NTZ) || 'Z'))))"
            ),
            Self::MySql => {
                format!("floor(timestampdiff(MICROSECOND, '1970-01-01', {column}) / 1000)")
            }
        }
    }

    /// Text that equals only the same characters, whatever the column's collation.
    fn exact_text(self, column: &str) -> String {
        match self {
            Self::Sqlite => format!("CAST({column} AS TEXT) COLLATE BINARY"),
            Self::Postgres => format!("{column}::text COLLATE \"C\""),
            Self::DuckDb => format!("{column}::text COLLATE \"binary\""),
            // A cast leaves the column's collation behind.
            Self::Spark => format!("CAST({column} AS STRING)"),
            // Even the `_bin` collations ignore trailing spaces.
            Self::MySql => format!("CAST(CONVERT({column} USING utf8mb4) AS BINARY)"),
        }
    }
}
