//! Random tables of awkward names and extreme numbers, through every output.

use fastrand::Rng;
use report::text::{self, Style, View};
use report::{Picture, json};
use table::{Column, Dataset, Table};
use unicode_width::UnicodeWidthStr;

use crate::{describe, evaluate, explain, models, page};

const WORDS: [&str; 9] = [
    "\x1b[2J\x07",
    "two\nlines\r",
    "</script><evil>",
    "\u{202e}txet",
    "西瓜的纹理与色泽",
    "\" onload=\"evil",
    "a name with so many words in it that no column of a narrow terminal could ever hold it",
    "unbroken_unbroken_unbroken_unbroken_unbroken_unbroken_unbroken_unbroken_unbroken",
    "1",
];
const NUMBERS: [f64; 9] = [0.0, 1.0, -2.5, 1e-300, 5e-324, 1e300, f64::MAX, f64::MIN, f64::NAN];

fn table(random: &mut Rng) -> Table {
    let rows = random.usize(1..40);
    let mut names = WORDS;
    random.shuffle(&mut names);
    let mut column = |index: usize| {
        let (first, kinds) = (random.usize(..9), random.usize(1..=9));
        let picks: Vec<usize> = (0..rows).map(|_| (first + random.usize(..kinds)) % 9).collect();
        let numbers = || picks.iter().map(|&pick| NUMBERS[pick]).collect::<Vec<_>>();
        let dates = || picks.iter().map(|&pick| pick.pow(3) as f64 * 1e9).collect::<Vec<_>>();
        match index {
            0 | 1 => Column::categories(names[index], picks.iter().map(|&pick| WORDS[pick])),
            2 => Column::dates(names[index], dates()),
            _ => Column::numbers(names[index], numbers()),
        }
    };
    Table::new((0..5).map(&mut column).collect()).unwrap()
}

#[test]
fn text_fits_the_terminal_and_carries_no_control_codes() {
    let mut random = Rng::with_seed(1);
    for _ in 0..150 {
        let table = table(&mut random);
        let target = &table.columns()[0].name;
        let data = Dataset::new(&table, target.as_str()).unwrap();
        let digits = random.bool().then(|| random.usize(1..20));
        let style = Style { width: random.usize(40..130), digits, colour: false };
        let description = describe(&table, &data, Some(&table.columns()[random.usize(..5)].name));
        let mut outputs = vec![text::description(&description, &style)];
        for model in &models(&data) {
            let views = [View::Whole, View::Rules, View::Brief { hint: WORDS[0] }];
            outputs.extend(views.map(|view| text::model(model, view, &style)));
            outputs.push(explain(model, &[&table], Some(&style)));
            outputs.push(text::evaluation(&evaluate(model, &data), target, &style));
            for json in [json::model(model, View::Rules), explain(model, &[&table], None)] {
                serde_json::from_str::<serde_json::Value>(&json).unwrap();
            }
        }
        for line in outputs.iter().flat_map(|output| output.split('\n')) {
            assert!(!line.contains(|c: char| c.is_control() || c == '\u{202e}'), "{line:?}");
            assert!(line.width() <= style.width, "{line:?} in {style:?}");
        }
    }
}

#[test]
fn markup_never_takes_a_name_for_its_own() {
    let mut random = Rng::with_seed(2);
    let notes = WORDS.map(String::from);
    for _ in 0..60 {
        let table = table(&mut random);
        let data = Dataset::new(&table, table.columns()[0].name.as_str()).unwrap();
        for model in &models(&data) {
            let pictures = [Picture::Svg, Picture::Dot, Picture::Mermaid];
            let pictures = pictures.map(|picture| picture.draw(model, None));
            let page = page(&table, &data, model, &notes);
            assert_eq!(page.matches("</script>").count(), 2);
            let markup = &page[..page.find("<script>").unwrap()];
            for output in pictures.iter().map(String::as_str).chain([markup]) {
                for bad in ["<evil", "onload=\"evil", "\x1b", "\r", "NaN"] {
                    assert!(!output.contains(bad), "{bad:?} in {output}");
                }
            }
        }
    }
}

#[test]
fn colour_adds_only_styles() {
    let table = table(&mut Rng::with_seed(3));
    let data = Dataset::new(&table, table.columns()[0].name.as_str()).unwrap();
    for model in &models(&data) {
        let show = |colour| text::model(model, View::Whole, &Style { colour, ..Style::default() });
        assert_ne!(show(true), show(false));
        assert_eq!(anstream::adapter::strip_str(&show(true)).to_string(), show(false));
    }
}
