//! The tables in `examples/`, which the manual and the tests read, and the manual's picture.

use anyhow::{Result, ensure};
use fastrand::Rng;
use pipeline::{Job, Learner};
use table_io::{Input, ReadOptions};
use xshell::Shell;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write nothing, and fail if a file differs from what would be written
    #[arg(long)]
    check: bool,
}

/// Quinlan, "Induction of Decision Trees" (1986), table 1.
const WEATHER: &str = "\
outlook,temperature,humidity,windy,play
sunny,hot,high,false,no
sunny,hot,high,true,no
overcast,hot,high,false,yes
rain,mild,high,false,yes
rain,cool,normal,false,yes
rain,cool,normal,true,no
overcast,cool,normal,true,yes
sunny,mild,high,false,no
sunny,cool,normal,false,yes
rain,mild,normal,false,yes
sunny,mild,normal,true,yes
overcast,mild,high,true,yes
overcast,hot,normal,false,yes
rain,mild,high,true,no
";

/// Harrington, "Machine Learning in Action" (2012), chapter 3.
const FISH: &str = "\
no surfacing,flippers,fish
1,1,yes
1,1,yes
1,0,no
0,1,no
0,1,no
";

/// The usual worked example of Gaussian naive Bayes, in feet, pounds and inches.
const PEOPLE: &str = "\
height,weight,foot,sex
6,180,12,male
5.92,190,11,male
5.58,170,12,male
5.92,165,10,male
5,100,6,female
5.5,150,8,female
5.42,130,7,female
5.75,150,9,female
";

pub(crate) fn run(shell: &Shell, args: &Args) -> Result<()> {
    let files = [
        ("examples/weather.csv", WEATHER.to_owned()),
        ("examples/fish.csv", FISH.to_owned()),
        ("examples/people.csv", PEOPLE.to_owned()),
        ("examples/loans.csv", loans(1, 2000)),
        ("examples/new-loans.csv", loans(2001, 500)),
        ("docs/tree.svg", picture()?),
    ];
    for (path, text) in files {
        if args.check {
            ensure!(shell.read_file(path)? == text, "{path} is stale; run `cargo xtask fixtures`");
        } else {
            shell.write_file(path, text)?;
        }
    }
    Ok(())
}

/// A small tree of the loans.
fn picture() -> Result<String> {
    let (input, options) = (Input::bytes("loans.csv", loans(1, 2000)), ReadOptions::default());
    let model =
        Job::new(&input, &options).train(&Learner::Tree(id3::Options::pruned().max_leaves(6)))?;
    Ok(report::Picture::Svg.draw(&model, None))
}

/// Made-up loans, with an id, a date, numbers, categories and gaps.
fn loans(first: u64, count: u64) -> String {
    let mut random = Rng::with_seed(first);
    let header = "loan,applied,age,income,amount,home,purpose,late_payments,outcome\n".to_owned();
    (first..first + count).fold(header, |text, number| text + &loan(&mut random, number))
}

fn loan(random: &mut Rng, number: u64) -> String {
    let applied = format!("2024-{:02}-{:02}", random.u8(1..=12), random.u8(1..=28));
    let age = 19 + random.u32(..25) + random.u32(..30);
    let income = 100 * (120 + 3 * age + random.u32(..250) + random.u32(..250));
    let amount = 500 * (2 + random.u32(..20) + random.u32(..20));
    let home =
        if random.u32(20..60) > age { "rent" } else { ["own", "mortgage"][random.usize(..2)] };
    let purpose = ["car", "car", "education", "repairs", "business", "debt"][random.usize(..6)];
    let late_payments = [0, 0, 0, 0, 0, 1, 1, 2, 3, 4][random.usize(..10)];
    let is_stretched = amount * 100 > income * 25;
    let risk = match (late_payments, is_stretched) {
        (2.., true) => 0.9,
        (2.., false) if home == "rent" => 0.65,
        (2.., false) => 0.2,
        (_, true) if matches!(purpose, "business" | "debt") => 0.7,
        (_, true) => 0.15,
        _ => 0.03,
    };
    let outcome = if random.f64() < risk { "default" } else { "repaid" };
    let income = if random.f64() < 0.06 { String::new() } else { income.to_string() };
    let home = if random.f64() < 0.03 { "" } else { home };
    format!(
        "L{number:05},{applied},{age},{income},{amount},{home},{purpose},{late_payments},{outcome}\n"
    )
}
