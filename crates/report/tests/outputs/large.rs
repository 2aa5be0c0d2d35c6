//! Deep, wide and many-classed models stay in proportion.

use report::Picture;
use report::text::{self, Style, View};
use table::{Column, Dataset, Table};

use crate::{models, page};

fn labelled(mut columns: Vec<Column>, classes: usize) -> (Table, Dataset) {
    let labels = (0..columns[0].rows()).map(|row| format!("class {}", row % classes));
    columns.push(Column::categories("y", labels));
    let table = Table::new(columns).unwrap();
    (table.clone(), Dataset::new(table, "y").unwrap())
}

#[test]
fn a_deep_tree_prints_every_leaf_in_parts() {
    let steps: Vec<f64> = (0..3000).map(f64::from).collect();
    let [tree, _] = models(&labelled(vec![Column::numbers("x", steps)], 2).1);
    let show = |view| text::model(&tree, view, &Style::default());
    let whole = show(View::Whole);
    assert_eq!(whole.matches('→').count(), 3000);
    assert_eq!(whole.matches("see part").count(), whole.matches("\npart ").count());
    assert!(whole.len() < 1_000_000 && show(View::Rules).len() < 500_000);
    let brief = show(View::Brief { hint: "see more" });
    assert!(brief.lines().count() < 40 && brief.ends_with("see more\n"), "{brief}");
    assert!(Picture::Svg.draw(&tree, Some(2)).contains("… 2998 more leaves"));
}

#[test]
fn a_split_with_thousands_of_branches_shows_some_and_counts_the_rest() {
    let codes = Column::categories("code", (0..5000).map(|row| format!("c{row}")));
    let (table, data) = labelled(vec![codes], 2);
    let [tree, _] = models(&data);
    let brief = text::model(&tree, View::Brief { hint: "" }, &Style::default());
    assert!(brief.matches('→').count() == 10 && brief.contains("4990 more leaves"), "{brief}");
    assert!(Picture::Mermaid.draw(&tree, Some(9)).len() <= 50_000);
    assert!(page(&table, &data, &tree, &[]).contains("too large for this page"));
}

#[test]
fn the_page_is_bounded_for_many_columns_and_classes() {
    let mut random = fastrand::Rng::with_seed(1);
    let column =
        |n| Column::numbers(format!("x{n}"), Vec::from_iter((0..1000).map(|_| random.f64())));
    let (table, data) = labelled((0..300).map(column).collect(), 100);
    for model in &models(&data) {
        assert!(page(&table, &data, model, &[]).len() < 2_000_000);
    }
}
