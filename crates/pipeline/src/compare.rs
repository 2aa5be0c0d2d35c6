//! Cross-validating every algorithm on the same folds.

use eval::{Comparison, Contestant, Majority, cross_validate};
use table::{Classifier, Dataset, Folds};

use crate::{Error, Job, Stage};

/// The settings of a comparison.
#[derive(Clone, Debug, PartialEq)]
pub struct Contest {
    /// The number of folds; fewer are used if there are fewer rows.
    pub folds: usize,
    /// Decides which rows go in which fold.
    pub seed: u64,
    /// The settings of `tree`.
    pub tree: id3::Options,
    /// The settings of `id3`.
    pub id3: id3::Options,
    /// The settings of `gnb`.
    pub bayes: gnb::Options,
}

/// All that can be learnt from one table.
#[derive(Clone, Debug)]
pub struct Study {
    /// The pruned tree of all the rows.
    pub tree: id3::Tree,
    /// The Bayes model of all the rows.
    pub bayes: gnb::Model,
    /// `tree`, `id3`, `gnb` and `majority`, unless there are too few rows for folds.
    pub comparison: Option<Comparison>,
    /// On the same folds, `tree` cut to ever more leaves, and last of all whole.
    pub sizes: Option<Comparison>,
}

impl Job<'_> {
    /// Cross-validates `tree`, `id3`, `gnb` and the majority class. Gives the target's name too.
    pub fn compare(&self, contest: &Contest) -> Result<(Comparison, String), Error> {
        let data = self.dataset()?;
        Ok((self.cross_validate(&data, contest, &[])?, data.schema().target().name.clone()))
    }

    /// Trains both families on all the rows, and cross-validates them.
    pub fn study(&self, data: &Dataset, contest: &Contest) -> Result<Study, Error> {
        let tree = contest.tree.fit_dataset(data, &self.progress(Stage::Growing))?;
        let bayes = contest.bayes.fit_dataset(data)?;
        if data.rows() < 2 {
            return Ok(Study { tree, bayes, comparison: None, sizes: None });
        }
        let leaves = size_steps(tree.leaves());
        let mut comparison = self.cross_validate(data, contest, &leaves)?;
        let mut standings =
            comparison.standings.split_off(comparison.standings.len() - leaves.len());
        standings.push(comparison.standings[0].clone());
        let sizes = Comparison { folds: comparison.folds, standings };
        Ok(Study { tree, bayes, comparison: Some(comparison), sizes: Some(sizes) })
    }

    /// The four algorithms, and then `tree` cut to each of the `sizes`.
    fn cross_validate(
        &self,
        data: &Dataset,
        contest: &Contest,
        sizes: &[usize],
    ) -> Result<Comparison, Error> {
        let folds = Folds::stratified(data, contest.folds, contest.seed)?;
        if folds.count() < contest.folds {
            self.note(&format!("there are only enough rows for {} folds", folds.count()));
        }
        if folds.repeats_rows() {
            self.note("whole-number weights count as repeated rows, so one row's copies fall in several folds");
        }
        let fit = |training: &Dataset| {
            let tree = contest.tree.fit_dataset(training, &|_| ())?;
            let mut contestants = vec![
                tree_contestant("tree", tree.clone()),
                tree_contestant("id3", contest.id3.fit_dataset(training, &|_| ())?),
                contestant("gnb", contest.bayes.fit_dataset(training)?),
                contestant("majority", Majority::fit(training)),
            ];
            for &leaves in sizes {
                contestants.push(tree_contestant(&leaves.to_string(), tree.cut_to(leaves)?));
            }
            Ok(contestants)
        };
        cross_validate(&folds, fit, &self.progress(Stage::Comparing))
    }
}

/// Up to about ten sizes under `whole`, evenly spaced on a logarithmic scale.
fn size_steps(whole: usize) -> Vec<usize> {
    let growth = (whole as f64).powf(0.1).max(1.4);
    let next = |&size: &usize| Some((size as f64 * growth).ceil() as usize);
    std::iter::successors(Some(1), next).take_while(|&size| size < whole).collect()
}

fn contestant(name: &str, model: impl Classifier + 'static) -> Contestant {
    Contestant { name: name.to_owned(), model: Box::new(model), leaves: None }
}

fn tree_contestant(name: &str, tree: id3::Tree) -> Contestant {
    let leaves = Some(tree.leaves());
    Contestant { leaves, ..contestant(name, tree) }
}
