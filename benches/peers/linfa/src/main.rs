//! Times linfa on one job, and prints the seconds and a result as `peers.py` does.

use std::error::Error;
use std::time::Instant;

use linfa::prelude::*;
use linfa_bayes::GaussianNb;
use linfa_trees::{DecisionTree, SplitQuality};
use ndarray::{Array1, Array2, s};

const PREDICTION_TRAINING_ROWS: usize = 50_000;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, job, path] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: linfa-peer JOB FILE".into());
    };
    let (x, y) = load(path)?;
    let head = s![..PREDICTION_TRAINING_ROWS];
    let head = Dataset::new(x.slice(s![..PREDICTION_TRAINING_ROWS, ..]).to_owned(), y.slice(head).to_owned());
    let agreement = |classes: Array1<usize>| {
        classes.iter().zip(&y).filter(|&(&a, &b)| (a == 0) == (b == 0)).count() as f64 / y.len() as f64
    };
    let (seconds, classes) = match job.as_str() {
        "tree-predict" => {
            let settings = DecisionTree::params().split_quality(SplitQuality::Entropy);
            let tree = settings.max_depth(Some(10)).fit(&head)?;
            fastest(|| tree.predict(&x))
        }
        "bayes-predict" => {
            let model = GaussianNb::params().fit(&head)?;
            fastest(|| model.predict(&x))
        }
        _ => return Err("the jobs are tree-predict and bayes-predict".into()),
    };
    println!("{seconds} {}", agreement(classes));
    Ok(())
}

fn load(path: &str) -> Result<(Array2<f64>, Array1<usize>), Box<dyn Error>> {
    let (mut values, mut labels) = (Vec::new(), Vec::new());
    for record in csv::Reader::from_path(path)?.records() {
        for cell in &record? {
            match cell.strip_prefix('c') {
                Some(class) => labels.push(class.parse()?),
                None => values.push(cell.parse()?),
            }
        }
    }
    let shape = (labels.len(), values.len() / labels.len());
    Ok((Array2::from_shape_vec(shape, values)?, labels.into()))
}

fn fastest<T>(work: impl Fn() -> T) -> (f64, T) {
    let timed = || {
        let start = Instant::now();
        let outcome = work();
        (start.elapsed().as_secs_f64(), outcome)
    };
    (0..4).fold(timed(), |best, _| std::cmp::min_by(best, timed(), |a, b| a.0.total_cmp(&b.0)))
}
