//! The one order in which a tree is stored, however it was grown.

use crate::Node;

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
