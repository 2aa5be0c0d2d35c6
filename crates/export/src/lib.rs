//! Models as programs for other engines.

pub mod phrase;
