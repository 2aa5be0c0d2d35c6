//! Every feature of the command at two sizes, to show that ten times the input costs about ten
//! times the time, and what it costs in memory.

use anyhow::Result;

use super::cases::MILLION;
use super::runner::{Runner, fastest};
use super::seconds;
use super::synthetic::Shape;

/// A command to time, after another that trains `model.json` on the same table.
struct Feature {
    model: &'static str,
    command: String,
    /// The larger of the two sizes.
    rows: usize,
    extension: &'static str,
}

const NO_MODEL: &str = "";
const SMALL_TREE: &str = "--algo id3 --max-depth 10";
const BAYES: &str = "--algo gnb";
/// On 700,000 rows it has just over 100,000 leaves.
const FULL_TREE: &str = "--algo id3";

fn features() -> Vec<Feature> {
    let on = |rows, model, command: &str| Feature {
        model,
        command: command.into(),
        rows,
        extension: "csv",
    };
    let million = |model, command| on(MILLION.rows, model, command);
    let mut features = vec![
        million(NO_MODEL, "train DATA --algo id3 --max-depth 10"),
        million(NO_MODEL, "train DATA --algo id3 --max-depth 10 --threads 1"),
        million(NO_MODEL, "train DATA --algo id3"),
        million(NO_MODEL, "train DATA"),
        million(NO_MODEL, "train DATA --algo gnb"),
        million(NO_MODEL, "train DATA --algo gnb --threads 1"),
        million(NO_MODEL, "train DATA --algo gnb --calibrate"),
        million(NO_MODEL, "describe DATA --target y"),
        million(SMALL_TREE, "predict model.json DATA --proba"),
        million(BAYES, "predict model.json DATA --proba -o out.parquet"),
        million(BAYES, "evaluate model.json DATA"),
        on(100_000, SMALL_TREE, "explain model.json DATA"),
        on(100_000, BAYES, "explain model.json DATA --json"),
        on(100_000, NO_MODEL, "train DATA --max-leaves 50"),
        on(100_000, NO_MODEL, "compare DATA"),
        on(100_000, NO_MODEL, "report DATA -o out.html"),
    ];
    for extension in ["gz", "json", "jsonl", "arff", "parquet", "xlsx"] {
        features.push(Feature { extension, ..million(NO_MODEL, "train DATA --algo gnb") });
    }
    let on_files = [
        "convert model.json -o out.json",
        "convert model.json -o out.ron",
        "convert out.ron -o out.json",
    ];
    let shows = ["show model.json", "show model.json --rules"];
    let exports = [
        "nested",
        "sql --table t --dialect duckdb",
        "python",
        "javascript",
        "onnx",
        "dot",
        "mermaid",
        "svg",
    ];
    let exports = exports.map(|format| format!("export model.json --to {format}"));
    let commands = on_files.into_iter().chain(shows).chain(exports.iter().map(String::as_str));
    features.extend(commands.map(|command| on(700_000, FULL_TREE, command)));
    features
}

pub(super) fn print_table(runner: &Runner, filter: &str) -> Result<()> {
    println!(
        "| command | rows | s | on a tenth, s | on 150 rows, ms | peak MB |\n|---|--:|--:|--:|--:|--:|"
    );
    for Feature { model, command, rows, extension } in features() {
        let name = command.replace("DATA", &format!("data.{extension}"));
        if !name.contains(filter) {
            continue;
        }
        let measure = |rows| {
            let file = runner.table(Shape { rows, ..MILLION }, extension)?;
            if model != NO_MODEL {
                runner.command(&format!("train DATA {model} -o model.json"), &file)?;
            }
            if command.starts_with("convert out.ron") {
                runner.command("convert model.json -o out.ron", &file)?;
            }
            fastest(|| runner.command(&command, &file))
        };
        let (tiny, tenth, (whole, bytes)) =
            (measure(150)?.0 * 1000.0, measure(rows / 10)?.0, measure(rows)?);
        let (whole, tenth, megabytes) = (seconds(whole), seconds(tenth), bytes / 1_000_000);
        let rows = if extension == "xlsx" { rows / 10 } else { rows };
        let model = if model == NO_MODEL { String::new() } else { format!(" after `{model}`") };
        println!("| `{name}`{model} | {rows} | {whole} | {tenth} | {tiny:.1} | {megabytes} |");
    }
    Ok(())
}
