//! End-to-end tests of the `bayleaf` command, each in a scratch folder.

mod evaluation;
mod failures;
mod scratch;
mod training;
