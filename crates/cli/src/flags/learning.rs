//! The settings of the learners.

use std::collections::BTreeMap;

use clap::{Args, ValueEnum, value_parser};
use pipeline::{Contest, Learner};
use table::ClassWeights;

use crate::console::WrongCall;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Algo {
    /// A small, pruned tree that predicts well
    Tree,
    /// The textbook's tree, grown in full
    Id3,
    /// Gaussian naive Bayes, which reads a file of any length
    Gnb,
}

#[derive(Clone, Copy, ValueEnum)]
enum Criterion {
    Gain,
    GainRatio,
    Gini,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Variance {
    #[default]
    Sample,
    Population,
}

impl From<Variance> for gnb::Variance {
    fn from(variance: Variance) -> Self {
        match variance {
            Variance::Sample => Self::Sample,
            Variance::Population => Self::Population,
        }
    }
}

#[derive(Args)]
pub(crate) struct Learning {
    /// Shift decisions toward rare classes: `balanced`, or factors such as fraud=10,other=2
    #[arg(long, value_name = "WEIGHTS", value_parser = class_weights, allow_hyphen_values = true)]
    class_weight: Option<ClassWeights>,
    /// The most splits on any path
    #[arg(long, value_name = "N", help_heading = "Trees")]
    max_depth: Option<usize>,
    /// The most leaves; gives the best tree found of that size
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = "Trees")]
    max_leaves: Option<u32>,
    /// The fewest rows in any branch, counted by weight
    #[arg(long, value_name = "N", value_parser = amount, help_heading = "Trees")]
    min_leaf: Option<f64>,
    /// How splits are ranked [default: gain-ratio for tree, gain for id3]
    #[arg(long, help_heading = "Trees")]
    criterion: Option<Criterion>,
    /// Divide each class's variance by n - 1 or by n [default: sample]
    #[arg(long, help_heading = "Bayes")]
    variance: Option<Variance>,
    /// Fit the probabilities to held-out rows; no predicted class changes
    #[arg(long, help_heading = "Bayes")]
    calibrate: bool,
}

impl Learning {
    /// A flag for the other family is refused, since ignoring it would mislead.
    pub(crate) fn learner(&self, algo: Algo) -> Result<Learner, WrongCall> {
        let flags = [
            ("--max-depth", self.max_depth.is_some(), false),
            ("--max-leaves", self.max_leaves.is_some(), false),
            ("--min-leaf", self.min_leaf.is_some(), false),
            ("--criterion", self.criterion.is_some(), false),
            ("--variance", self.variance.is_some(), true),
            ("--calibrate", self.calibrate, true),
        ];
        let misplaced =
            flags.iter().find(|&&(_, given, for_bayes)| given && for_bayes != (algo == Algo::Gnb));
        if let Some(&(flag, _, for_bayes)) = misplaced {
            let needed = if for_bayes { "gnb" } else { "tree or id3" };
            return Err(WrongCall(format!("{flag} applies only with --algo {needed}")));
        }
        Ok(match algo {
            Algo::Tree => Learner::Tree(self.tree(id3::Options::pruned())),
            Algo::Id3 => Learner::Tree(self.tree(id3::Options::textbook())),
            Algo::Gnb => Learner::Bayes(self.bayes()),
        })
    }

    pub(crate) fn contest(&self, &Folding { folds, seed }: &Folding) -> Contest {
        let (tree, id3) = (self.tree(id3::Options::pruned()), self.tree(id3::Options::textbook()));
        Contest { folds: folds as usize, seed, tree, id3, bayes: self.bayes() }
    }

    fn tree(&self, mut options: id3::Options) -> id3::Options {
        options.max_depth = self.max_depth;
        options.max_leaves = self.max_leaves.map(|leaves| leaves as usize);
        options.min_leaf = self.min_leaf;
        options.criterion = self.criterion.map_or(options.criterion, |criterion| match criterion {
            Criterion::Gain => id3::Criterion::Gain,
            Criterion::GainRatio => id3::Criterion::GainRatio,
            Criterion::Gini => id3::Criterion::Gini,
        });
        options.class_weights(self.class_weight.clone().unwrap_or_default())
    }

    fn bayes(&self) -> gnb::Options {
        let variance = self.variance.unwrap_or_default().into();
        let options = gnb::Options::default().variance(variance).calibrate(self.calibrate);
        options.class_weights(self.class_weight.clone().unwrap_or_default())
    }
}

/// How rows are dealt for cross-validation.
#[derive(Args)]
pub(crate) struct Folding {
    /// The number of parts that are held out in turn
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(2..))]
    folds: u32,
    /// Decides which rows go in which fold
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

fn amount(text: &str) -> Result<f64, &'static str> {
    let number =
        text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("give a number that is zero or more")
}

fn class_weights(text: &str) -> Result<ClassWeights, String> {
    if text == "balanced" {
        return Ok(ClassWeights::Balanced);
    }
    let mut factors = BTreeMap::new();
    for pair in text.split(',') {
        // A label may hold an equals sign, as `<=50K` does, and a number may not.
        let (class, factor) =
            pair.rsplit_once('=').ok_or("write `balanced`, or CLASS=WEIGHT,...")?;
        if factors.insert(class.trim().to_owned(), amount(factor)?).is_some() {
            return Err(format!("{class:?} is given twice"));
        }
    }
    Ok(ClassWeights::Named(factors))
}
