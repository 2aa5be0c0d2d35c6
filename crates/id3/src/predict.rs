//! Sending rows down a tree.

use table::{BoundColumn, Classifier, IntoTable, Predictions, Schema, Table, Value};

use crate::{Error, NodeId, Tree};

/// One test that a row met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The node whose split it is.
    pub node: NodeId,
    /// The row's value in the tested column.
    pub value: Value,
    /// The branch taken; `None` if there was none for this value, so that the row stopped.
    pub branch: Option<usize>,
}

/// Why a row got its class.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// The tests, from the root down.
    pub steps: Vec<Step>,
    /// The node that gave the answer.
    pub end: NodeId,
}

impl Tree {
    /// Each row's class. Columns are matched by name.
    pub fn predict(&self, rows: impl IntoTable) -> Result<Predictions, Error> {
        Ok(self.classify(&rows.into_table()?, false)?)
    }

    /// Each row's class and probabilities.
    pub fn predict_proba(&self, rows: impl IntoTable) -> Result<Predictions, Error> {
        Ok(self.classify(&rows.into_table()?, true)?)
    }

    /// Each row's path through the tree.
    pub fn explain(&self, rows: impl IntoTable) -> Result<Vec<Path>, Error> {
        let table = rows.into_table()?;
        let columns = self.schema().bind(&table, &self.used_features)?;
        let path = |row| {
            let mut steps = Vec::new();
            let end = self.walk(&columns, row, |step| steps.push(step));
            Path { steps, end }
        };
        Ok((0..table.rows()).map(path).collect())
    }

    fn walk(&self, columns: &[BoundColumn], row: usize, mut visit: impl FnMut(Step)) -> NodeId {
        let mut node = 0;
        while let Some(split) = &self.nodes()[node].split {
            let value = columns[split.feature()].value(row);
            let branch = split.branch(value);
            visit(Step { node, value, branch });
            let Some(branch) = branch else { break };
            node = self.nodes()[node].first_child + branch;
        }
        node
    }
}

impl Classifier for Tree {
    fn schema(&self) -> &Schema {
        self.schema()
    }

    fn used_features(&self) -> &[usize] {
        &self.used_features
    }

    fn classify(
        &self,
        table: &Table,
        with_probabilities: bool,
    ) -> Result<Predictions, table::Error> {
        if with_probabilities && !self.has_counts() {
            return Err(table::Error::NoProbabilities);
        }
        let columns = self.schema().bind(table, &self.used_features)?;
        let ends: Vec<NodeId> =
            (0..table.rows()).map(|row| self.walk(&columns, row, drop)).collect();
        let shares = || ends.iter().filter_map(|&end| self.probabilities(end)).flatten().copied();
        let probabilities = with_probabilities.then(|| shares().collect());
        let classes = ends.iter().map(|&end| self.classes[end]).collect();
        Ok(Predictions::new(self.schema(), classes, probabilities))
    }
}
