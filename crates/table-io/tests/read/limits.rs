//! Input past a stated limit.

use std::io::Read;

use table_io::{Columns, Problem, limits};

use crate::*;

#[test]
fn a_row_without_end_is_refused() {
    for start in ["x,y\n1,a\n2,\"", "[{\"x\": \""] {
        let input = Input::stream("t", start.as_bytes().chain(std::io::repeat(b'a')));
        let error = Reader::new(&input, &ReadOptions::default()).table().unwrap_err();
        assert!(matches!(error.problem(), Problem::RowTooLong), "{error}");
    }
}

#[test]
fn columns_classes_and_nesting() {
    assert_says(outcome("a,".repeat(limits::COLUMNS + 5) + "\n"), &["100000 columns"]);
    assert_says(outcome("[".repeat(1000)), &["nested"]);
    let text = file("x,y", limits::CLASSES + 1, |i| format!("1,c{i}"));
    assert_says(
        train(text, &options(|o| o.categorical = Columns::All)).unwrap_err(),
        &["2000 classes"],
    );
}

#[test]
fn sparse_rows_count_as_full_ones() {
    let text: String = (0..20_000).map(|key| format!("{{\"k{key}\":1}}\n")).collect();
    let ignore = options(|o| o.ignore = (1..20_000).map(|key| format!("k{key}")).collect());
    assert_says(outcome_with(text, &ignore), &["150 cells"]);
}

#[test]
fn a_file_that_unpacks_too_far_is_refused() {
    let row = format!("1,{}\n", "a".repeat(1021));
    let member = formats::gzip(row.repeat(1 << 10).as_bytes());
    assert_says(outcome([formats::gzip(b"x,y\n"), member.repeat(300)].concat()), &["unpacks"]);
}

#[test]
fn sparse_arff_is_refused_before_any_row_is_filled_in() {
    let header = file("@relation r", 20_000, |i| format!("@attribute a{i} numeric"));
    // Parsing the first row would give another error.
    let text = header + "@data\n{x 1}\n" + &"{1 1}\n".repeat(10_000);
    assert_says(outcome(text), &["150 cells"]);
}
