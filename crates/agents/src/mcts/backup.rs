//! Carrying a result, minimax values and proofs up the tree.

use super::{
    node::{Node, NodeId, Proof},
    plan::Plan,
    tree::Tree,
};

/// Adds `result`, which is for the side that moved into the path's last node, to each of its nodes.
#[inline(always)]
pub(super) fn back_up(plan: &Plan, tree: &mut Tree, path: &[NodeId], mut result: f32) {
    let mut has_changed = plan.options.solver || plan.expansion.evaluates();
    for (step, &NodeId(index)) in path.iter().enumerate().rev() {
        // A late evaluation may have changed a child of any node on the path.
        if (has_changed || plan.expansion.is_lazy) && step + 1 < path.len() {
            has_changed = refresh(tree, index, plan.options.solver);
        }
        let node = &mut tree.nodes[index];
        node.visits = node.visits.saturating_add(1);
        match node.proof.result() {
            Some(proven) => result = proven,
            None => node.mean += (result - node.mean) / node.visits as f32,
        }
        result = 1.0 - result;
    }
}

/// Derives a node's minimax value from its children's, and its proof too if `solves`. It says
/// whether either changed.
#[inline(always)]
pub(super) fn refresh(tree: &mut Tree, parent: usize, solves: bool) -> bool {
    let children = tree.children(parent);
    let (mut best, mut is_open) = (0.0, false);
    for child in children {
        best = if child.minimax > best { child.minimax } else { best };
        is_open |= child.proof == Proof::Open;
    }
    let proof = if solves && (best == 1.0 || !is_open) { solve(children) } else { Proof::Open };
    let node = &mut tree.nodes[parent];
    let has_changed = node.minimax != 1.0 - best || proof != Proof::Open;
    node.minimax = 1.0 - best;
    node.prove(proof);
    has_changed
}

/// What these children prove about their parent.
fn solve(children: &[Node]) -> Proof {
    let (mut quickest_win, mut slowest_loss, mut others) = (None::<u8>, 0, None);
    for child in children {
        match child.proof {
            Proof::Win(plies) => quickest_win = Some(quickest_win.map_or(plies, |p| p.min(plies))),
            Proof::Loss(plies) => slowest_loss = slowest_loss.max(plies),
            Proof::Draw => others = others.or(Some(Proof::Draw)),
            Proof::Open => others = Some(Proof::Open),
        }
    }
    // A proof too long to count stays open.
    match quickest_win {
        Some(plies) => plies.checked_add(1).map(Proof::Loss),
        None => others.or(slowest_loss.checked_add(1).map(Proof::Win)),
    }
    .unwrap_or(Proof::Open)
}
