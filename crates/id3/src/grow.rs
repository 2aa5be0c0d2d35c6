//! Growing a tree from the root down, on all threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use table::{Progress, parallel};

use crate::search::{ClassTotals, Heritage, Room, Rows, Rules, choose_split};
use crate::{Node, NodeId, Outcome, Split};

/// Nodes are split side by side until each holds no more than this share of the rows; from there
/// one thread grows each whole subtree.
const SUBTREE_SHARE: usize = 32;

/// A leaf that may yet be split.
struct Bud {
    node: NodeId,
    totals: ClassTotals,
    rows: Rows,
    room: Room,
    heritage: Heritage,
}

/// A split with the children that it makes, each with its bud if it may be split in turn.
type Fork = (Split, Vec<(Node, Option<Bud>)>);

/// The nodes of the whole tree. Children follow their parent, in no set order otherwise.
pub(crate) fn grow(rules: &Rules, progress: Progress) -> Vec<Node> {
    let (totals, rows) = Rows::all(rules.training);
    let all_rows = rows.len();
    let cells = all_rows * rules.training.columns.len();
    let mut nodes = vec![leaf(rules, &totals)];
    let mut large =
        vec![Bud { node: 0, totals, rows, room: rules.room(), heritage: Heritage::default() }];
    large.retain(|root| rules.may_split(&root.totals, root.room));
    let mut small = Vec::new();
    while !large.is_empty() {
        let cells = if large.len() > 1 { cells } else { 0 };
        let forks =
            parallel::map(std::mem::take(&mut large), cells, |bud| (bud.node, fork(rules, bud)));
        for (node, fork) in forks {
            attach(&mut nodes, node, fork, |mut bud| {
                if bud.rows.len() > all_rows / SUBTREE_SHARE {
                    return large.push(bud);
                }
                bud.rows.shed();
                small.push(bud);
            });
        }
    }
    let waiting: usize = small.iter().map(|bud| bud.rows.len()).sum();
    let done = AtomicUsize::new(0);
    let subtrees = parallel::map(small, cells, |bud| {
        let (node, rows) = (bud.node, bud.rows.len());
        let subtree = grow_subtree(rules, bud);
        progress((done.fetch_add(rows, Ordering::Relaxed) + rows) as f64 / waiting as f64);
        (node, subtree)
    });
    nodes.reserve_exact(subtrees.iter().map(|(_, subtree)| subtree.len()).sum());
    subtrees.into_iter().for_each(|(node, subtree)| graft(&mut nodes, node, subtree));
    nodes
}

fn grow_subtree(rules: &Rules, root: Bud) -> Vec<Node> {
    let mut nodes = vec![leaf(rules, &root.totals)];
    let mut pending = vec![Bud { node: 0, ..root }];
    while let Some(bud) = pending.pop() {
        let siblings = pending.len();
        attach(&mut nodes, bud.node, fork(rules, bud), |bud| pending.push(bud));
        // Taking the smaller child first keeps few buds, and few histograms, waiting.
        pending[siblings..].sort_by_key(|bud| std::cmp::Reverse(bud.rows.len()));
    }
    nodes.shrink_to_fit();
    nodes
}

fn fork(rules: &Rules, Bud { totals, mut rows, room, mut heritage, .. }: Bud) -> Option<Fork> {
    let node = rules.at(&totals, room);
    let split = choose_split(&node, &mut rows, &mut heritage)?;
    let room = room.below(split.branches());
    let child = |(totals, rows): (ClassTotals, Option<Rows>)| {
        let leaf = leaf(rules, &totals);
        (leaf, rows.map(|rows| Bud { node: 0, totals, rows, room, heritage: heritage.clone() }))
    };
    let children = rows.divide(&node, &split).into_iter().map(child).collect();
    Some((split, children))
}

fn leaf(rules: &Rules, totals: &ClassTotals) -> Node {
    let weights = totals.weights.iter().map(|&weight| weight as f64 * rules.training.unit);
    let outcome = Outcome::Counts(totals.classes.iter().copied().zip(weights).collect());
    Node { outcome, split: None, first_child: 0 }
}

fn attach(nodes: &mut Vec<Node>, parent: NodeId, fork: Option<Fork>, mut keep: impl FnMut(Bud)) {
    let Some((split, children)) = fork else { return };
    (nodes[parent].split, nodes[parent].first_child) = (Some(split), nodes.len());
    for (child, bud) in children {
        if let Some(bud) = bud {
            keep(Bud { node: nodes.len(), ..bud });
        }
        nodes.push(child);
    }
}

/// Puts a subtree, numbered from its own root, in the place of a leaf.
fn graft(nodes: &mut Vec<Node>, leaf: NodeId, subtree: Vec<Node>) {
    let offset = nodes.len() - 1;
    for (id, mut node) in subtree.into_iter().enumerate() {
        node.first_child += if node.split.is_some() { offset } else { 0 };
        if id == 0 { nodes[leaf] = node } else { nodes.push(node) }
    }
}
