//! The parallel reader against a plain one, and streaming against a whole read.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use table_io::Request;

use crate::*;

/// Each column's cells.
type Batch = Vec<Vec<String>>;

/// Enough bytes for several blocks.
const LONG: usize = 900_000;

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// The cells in each batch of a fold, and its summary.
fn streamed(text: &str) -> Result<(Vec<Batch>, Summary), Error> {
    let input = Input::stream("t", std::io::Cursor::new(text.to_owned()));
    Reader::new(&input, &ReadOptions::default()).fold(
        Vec::new,
        |batch, _, _| Ok(cells(&batch)),
        |batches, batch| {
            batches.push(batch);
            Ok(())
        },
    )
}

fn cell() -> impl Strategy<Value = &'static str> {
    let cells = vec![
        "",
        "NA",
        "-",
        "7",
        "0.5",
        "1.234",
        "1,234",
        "2,5",
        "007",
        "EU",
        "word",
        "inf",
        "01/02/2024",
        "13/02/2024",
        "#",
        "w#",
        "#.5",
    ];
    proptest::sample::select(cells)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(32) })]

    #[test]
    fn cells_are_those_of_the_csv_crate(
        rows in vec(("[a-c][a-c\"é]{0,9}|\"([a-c, \r\n]|\"\"){0,30}\"", "\"([x,\n]|\"\"){0,9}\"|", "\n|\r\n|\r"), 1..40),
    ) {
        let rows: String = rows.iter().map(|(a, b, end)| format!("k,{a},{b}{end}")).collect();
        let text = format!("k,a,b\n{}", rows.repeat(LONG / rows.len()));
        let mut reference = csv::Reader::from_reader(text.as_bytes());
        let mut expected = reference.records().map(Result::unwrap);

        let (schema, keep) = (predicting::schema("k,y\nz,p\n"), names(&["k", "a", "b"]));
        Reader::new(&Input::bytes("t", text.as_str()), &ReadOptions::default()).by_schema(
            Request { schema: &schema, features: &[], with_labels: false, keep: &keep },
            Ok::<_, Error>,
            |batch| {
                for row in 0..batch.table.rows() {
                    assert_eq!(expected.next().unwrap(), batch.kept.row(row).collect::<Vec<_>>());
                }
                Ok(())
            },
        )?;
        prop_assert!(expected.next().is_none());
    }

    /// Each column has a usual cell and one odd one; `#` stands for the row's number.
    #[test]
    fn a_stream_is_typed_like_a_whole_read_in_any_order(
        columns in vec((cell(), cell()), 1..3),
        place in 1..15_000usize,
    ) {
        let text = |place| {
            let header: String = (0..columns.len()).map(|column| format!("c{column}\t")).collect();
            file(&format!("{header}y"), 15_000, |row| {
                let pick = |&(usual, odd)| if row == place { odd } else { usual };
                let cells: Vec<&str> = columns.iter().map(pick).collect();
                format!("{}\ta label that is long enough to fill blocks", cells.join("\t").replace('#', &(2 * row).to_string()))
            })
        };
        let whole = train(text(place), &ReadOptions::default()).map_err(|error| error.to_string());
        let kinds = |table: &Table| table.columns().iter().map(|c| c.field().kind.name()).collect::<Vec<_>>();
        let early = train(text(1), &ReadOptions::default()).ok();
        prop_assert_eq!(early.map(|read| kinds(&read.0)), whole.as_ref().ok().map(|read| kinds(&read.0)));

        let stream = |threads| on_threads(threads, || streamed(&text(place)).map_err(|e| e.to_string()));
        let batches = stream(1);
        prop_assert!(batches == stream(4));
        let joined = batches.map(|(batches, summary)| {
            let column = |index: usize| batches.iter().flat_map(|batch| batch[index].clone()).collect();
            ((0..batches[0].len()).map(column).collect::<Vec<_>>(), summary)
        });
        prop_assert!(joined == whole.map(|(table, summary)| (cells(&table), summary)));
    }
}
