//! Cutting a grown tree back.

use crate::Node;

/// Error-based pruning.
pub(crate) fn prune(nodes: &mut [Node]) {
    let mut errors = vec![0.0; nodes.len()];
    for id in (0..nodes.len()).rev() {
        let (n, top) =
            (nodes[id].weight(), nodes[id].counts().iter().map(|c| c.1).fold(0.0, f64::max));
        let (e, z) = (n - top + 0.5, 0.6745f64);
        let bound =
            (e + z * z / 2.0 + z * (z * z / 4.0 + e * (1.0 - e / n).max(0.0)).sqrt()) / (n + z * z);
        let below: f64 = errors[nodes[id].children()].iter().sum();
        errors[id] = n * bound;
        if nodes[id].split.is_some() && below < errors[id] {
            errors[id] = below;
        } else {
            (nodes[id].split, nodes[id].first_child) = (None, 0);
        }
    }
}

/// The nodes that the root still reaches, level by level.
pub(crate) fn in_level_order(mut nodes: Vec<Node>) -> Vec<Node> {
    let mut order = vec![0];
    let mut places = vec![usize::MAX; nodes.len()];
    let mut next = 0;
    while let Some(&id) = order.get(next) {
        let children = nodes[id].children();
        nodes[id].first_child = if children.is_empty() { 0 } else { order.len() };
        order.extend(children);
        places[id] = next;
        next += 1;
    }
    // Swapping in place spares a second copy of a tree that may be larger than its table.
    for id in 0..nodes.len() {
        while places[id] != id && places[id] != usize::MAX {
            let place = places[id];
            nodes.swap(id, place);
            places.swap(id, place);
        }
    }
    nodes.truncate(order.len());
    nodes
}
