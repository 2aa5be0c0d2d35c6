//! From a node's candidates to its split.

use std::sync::Arc;

use super::backdrop::Backdrop;
use super::rules::NodeRules;
use super::{Rows, lookahead};
use crate::Split;

/// What a node inherits from the searches of its ancestors.
#[derive(Clone, Default)]
pub(crate) struct Heritage {
    backdrop: Option<Arc<Backdrop>>,
    /// Once is enough on any path: where looking ahead finds nothing, the rows are noise.
    has_looked_ahead: bool,
}

/// The split of a node, unless it is to be a leaf. Updates the heritage for its children.
pub(crate) fn choose_split(
    node: &NodeRules,
    rows: &mut Rows,
    heritage: &mut Heritage,
) -> Option<Split> {
    let mut candidates = rows.candidates(node);
    let looks_ahead = !heritage.has_looked_ahead && lookahead::is_called_for(node, &candidates);
    heritage.has_looked_ahead |= looks_ahead;
    node.shortlist(&mut candidates);
    match &heritage.backdrop {
        Some(backdrop) if candidates.len() > 1 => {
            backdrop.revise(node, &rows.by_class(), &mut candidates)
        }
        None if Backdrop::suits(node) => {
            heritage.backdrop = Some(Arc::new(Backdrop::new(node, rows.by_class())))
        }
        _ => {}
    }
    let usual = node.winner(&candidates);
    let better = looks_ahead.then(|| lookahead::better_split(node, rows, usual)).flatten();
    better.or_else(|| usual.map(|candidate| candidate.split(node)))
}
