//! An agent's best moves in one position.

use std::{cmp::Reverse, iter::successors, sync::Arc};

use loa_agents::{Child, Choice};
use loa_analysis::Candidate;
use loa_core::Game;
use serde_json::{Value, json};

use super::{SEED, analyst, rounds};
use crate::{NamedAgent, Result, jobs::Job, line::names};

const NODES: [u64; 10] =
    [300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000, 10_000_000];
/// A deeper copy of a large tree would take longer than the search between two reports.
const TREE_DEPTH: u32 = 3;

/// A tree search tells of all moves at once. Any other agent searches the position after each.
pub(super) fn run(game: &Game, agent: &NamedAgent, own_limits: bool, job: &Arc<Job>) -> Result<()> {
    let mut shown_nodes = None;
    for limits in rounds(agent, own_limits, &NODES) {
        let observed = job.clone();
        let observer = move |choice: &Choice| {
            let is_better = !choice.children.is_empty() && choice.nodes > shown_nodes;
            if shown_nodes.is_none() || is_better {
                observed.publish(of_root(choice));
            }
        };
        let watched = job.stopping(&limits).with_tree(TREE_DEPTH).with_observer(observer.clone());
        let choice = agent.choose(game, &watched, SEED)?;
        observer(&choice);

        if choice.children.is_empty() && choice.score.is_some() && !job.is_stopped() {
            let analysis = analyst(agent, &limits, job).position(game, |_| ());
            if job.is_stopped() {
                break;
            }
            let moves = analysis.map_err(|error| error.to_string())?.moves;
            job.publish(of_each_move(&moves, &choice));
        }
        // An agent that leaves its nodes unused has solved the position, or does not count them.
        let has_finished = choice.nodes.is_none_or(|nodes| Some(2 * nodes) < limits.nodes);
        if has_finished || job.is_stopped() {
            break;
        }
        shown_nodes = choice.nodes;
    }
    Ok(())
}

/// What one search of the position says: its move, and its tree if it has one.
fn of_root(choice: &Choice) -> Value {
    let best_line = if choice.line.is_empty() { &[choice.mv][..] } else { &choice.line };
    let mut children = Vec::from_iter(&choice.children);
    children.sort_by_key(|child| (child.mv != choice.mv, Reverse(child.visits)));
    let of_child = |child: &Child| {
        let line = successors(Some(child), |node| most_visited(node)).map(|node| node.mv);
        let line = if child.mv == choice.mv { names(best_line) } else { names(line) };
        json!({ "line": line, "visits": child.visits, "expected": child.q, "prior": child.prior })
    };
    let moves = match children.is_empty() {
        true => {
            let expected = choice.score.map(|score| score.expected());
            vec![json!({ "line": names(best_line), "score": choice.score, "expected": expected })]
        }
        false => children.into_iter().map(of_child).collect(),
    };
    json!({ "moves": moves, "score": choice.score, "nodes": choice.nodes, "depth": choice.depth })
}

fn most_visited(node: &Child) -> Option<&Child> {
    node.children.iter().filter(|child| child.visits > 0).max_by_key(|child| child.visits)
}

fn of_each_move(candidates: &[Candidate], root: &Choice) -> Value {
    let moves = candidates.iter().map(|Candidate { score, line, policy, .. }| {
        json!({ "line": line, "score": score, "expected": score.expected(), "prior": policy })
    });
    json!({
        "moves": Vec::from_iter(moves),
        "score": candidates.first().map(|best| best.score),
        "nodes": root.nodes,
        "depth": root.depth,
        "isForEachMove": true,
    })
}
