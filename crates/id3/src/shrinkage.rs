//! Each node's probabilities: its own class shares, blended with its ancestors'.
//!
//! A node of weight n borrows the share s / (s + n^0.75) of its estimate, where s is the tree's
//! shrinkage. Each ancestor lends what its child on the path borrows beyond its own borrowing, and
//! the root lends the rest.

use crate::{NodeId, Tree};

/// Under one, since a leaf's rows were picked for being alike and say less than so many fresh ones.
pub(crate) const POWER: f64 = 0.75;

/// Calls `visit` with every node's probabilities, after multiplying them by the class factors.
pub(crate) fn visit_probabilities(
    tree: &Tree,
    class_factors: &[f64],
    mut visit: impl FnMut(NodeId, &[f64]),
) {
    let (width, shrinkage) = (class_factors.len(), tree.parts().shrinkage);
    let add = |shares: &mut [f64], id: NodeId, portion: f64| {
        let node = &tree.nodes()[id];
        let weight = node.weight();
        node.counts()
            .iter()
            .for_each(|&(class, n)| shares[class as usize] += portion * (n / weight));
    };
    // For each node on the path: the share that it borrows, and that share class by class.
    let mut path: Vec<(NodeId, f64)> = Vec::new();
    let mut loans = Vec::new();
    let mut shares = vec![0.0; width];
    for (id, depth) in tree.depth_first() {
        let mut borrowed = 0.0;
        shares.fill(0.0);
        if shrinkage > 0.0 {
            borrowed = shrinkage / (shrinkage + tree.nodes()[id].weight().powf(POWER));
            path.truncate(depth);
            loans.truncate(depth * width);
            let (parent, borrowed_above) = path.last().copied().unwrap_or((id, 0.0));
            shares
                .iter_mut()
                .zip(&loans[depth.saturating_sub(1) * width..])
                .for_each(|(own, loan)| *own = *loan);
            add(&mut shares, parent, (borrowed - borrowed_above).max(0.0));
            path.push((id, borrowed));
            loans.extend_from_slice(&shares);
        }
        add(&mut shares, id, 1.0 - borrowed);
        shares.iter_mut().zip(class_factors).for_each(|(share, factor)| *share *= factor);
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        visit(id, &shares);
    }
}
