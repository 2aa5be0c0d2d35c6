//! Tidy placement: parents centred on their children, and subtrees as close as their outlines allow.

/// The least and greatest position that a subtree covers on each of its levels.
#[derive(Default)]
struct Contour {
    /// Deepest level first, so that a parent's is pushed on the end.
    levels: Vec<(f64, f64)>,
    /// Added to every level, so that moving a subtree takes one step.
    shift: f64,
}

impl Contour {
    /// How far `next` must move to clear this one by `gap` on every level.
    fn clearance(&self, next: &Self, gap: f64) -> f64 {
        let levels = self.levels.iter().rev().zip(next.levels.iter().rev());
        let overlap = levels.map(|(own, next)| own.1 - next.0).reduce(f64::max);
        overlap.map_or(0.0, |overlap| overlap + self.shift - next.shift + gap)
    }

    /// Takes time in proportion to the shallower of the two.
    fn join(self, other: Self) -> Self {
        let (mut deep, shallow) =
            if self.levels.len() >= other.levels.len() { (self, other) } else { (other, self) };
        let shift = shallow.shift - deep.shift;
        for (level, (low, high)) in deep.levels.iter_mut().rev().zip(shallow.levels.iter().rev()) {
            *level = (level.0.min(low + shift), level.1.max(high + shift));
        }
        deep
    }
}

/// The middle of each node along its level, where the first edge of any is at zero.
///
/// A node is its breadth and its children, which come after it.
pub(super) fn middles(nodes: &[(f64, &[usize])], gap: f64) -> Vec<f64> {
    let mut contours: Vec<Contour> = nodes.iter().map(|_| Contour::default()).collect();
    // Measured from the parent at first.
    let mut middles = vec![0.0; nodes.len()];
    for (node, &(breadth, children)) in nodes.iter().enumerate().rev() {
        let mut all = Contour::default();
        for &child in children {
            let mut next = std::mem::take(&mut contours[child]);
            middles[child] = all.clearance(&next, gap);
            next.shift += middles[child];
            all = all.join(next);
        }
        let centre = children.last().map_or(0.0, |&last| middles[last] / 2.0);
        children.iter().for_each(|&child| middles[child] -= centre);
        all.shift -= centre;
        all.levels.push((-breadth / 2.0 - all.shift, breadth / 2.0 - all.shift));
        contours[node] = all;
    }
    let root = &contours[0];
    middles[0] = -root.levels.iter().map(|level| level.0 + root.shift).fold(0.0, f64::min);
    for (node, (_, children)) in nodes.iter().enumerate() {
        children.iter().for_each(|&child| middles[child] += middles[node]);
    }
    middles
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_nodes_of_a_level_touch_and_parents_are_centred() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let count = random.usize(1..120);
            let (mut children, mut depths) = (vec![Vec::new(); count], vec![0; count]);
            for node in 1..count {
                let parent = random.usize(node.saturating_sub(8)..node);
                children[parent].push(node);
                depths[node] = depths[parent] + 1;
            }
            let nodes: Vec<_> =
                children.iter().map(|c| (f64::from(random.u8(1..)), &c[..])).collect();
            let at = middles(&nodes, 5.0);
            for (a, &(breadth, below)) in nodes.iter().enumerate() {
                assert!(at[a] >= breadth / 2.0);
                if let [first, .., last] = below {
                    assert_eq!(at[a], at[*first].midpoint(at[*last]));
                }
                for b in (0..a).filter(|&b| depths[b] == depths[a]) {
                    assert!((at[a] - at[b]).abs() >= breadth.midpoint(nodes[b].0) + 5.0);
                }
            }
        }
    }
}
