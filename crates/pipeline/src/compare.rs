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

impl Job<'_> {
    /// Cross-validates `tree`, `id3`, `gnb` and the majority class. Gives the target's name too.
    pub fn compare(&self, contest: &Contest) -> Result<(Comparison, String), Error> {
        let data = self.dataset()?;
        Ok((self.cross_validate(&data, contest, &[])?, data.schema().target().name.clone()))
    }

    /// The four algorithms, and then `tree` cut to each of the `sizes`.
    pub(crate) fn cross_validate(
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
            self.note("this looks like a table of counts, so each row is dealt to the folds as that many rows");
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

fn contestant(name: &str, model: impl Classifier + 'static) -> Contestant {
    Contestant { name: name.to_owned(), model: Box::new(model), leaves: None }
}

fn tree_contestant(name: &str, tree: id3::Tree) -> Contestant {
    let leaves = Some(tree.leaves());
    Contestant { leaves, ..contestant(name, tree) }
}
