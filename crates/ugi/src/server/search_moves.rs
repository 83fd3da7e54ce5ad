//! `go searchmoves`, for any agent: it searches the position after each move, and the best is played.

use std::time::Duration;

use loa_agents::{Agent, AgentError, Choice, Limits, Score};
use loa_core::{Game, Move};

/// What all the moves get together in the first pass of a search with no limit.
const FIRST_NODES: u64 = 10_000;
const FIRST_TIME: Duration = Duration::from_millis(20);

/// The best of `moves`, which are legal and at least one. With no limit, it doubles its effort
/// until it is stopped, and shows `report` the best of each pass.
pub(super) fn choose_among(
    agent: &mut dyn Agent,
    game: &Game,
    moves: &[Move],
    limits: &Limits,
    report: impl Fn(&Choice),
) -> Result<Choice, AgentError> {
    if limits.depth.is_some() || limits.nodes.is_some() || limits.is_timed() {
        return search_each(agent, game, moves, limits);
    }
    let mut limits = limits.clone();
    (limits.nodes, limits.movetime) = (Some(FIRST_NODES), Some(FIRST_TIME));
    let mut best = search_each(agent, game, moves, &limits)?;
    loop {
        report(&best);
        limits.nodes = limits.nodes.map(|nodes| nodes.saturating_mul(2));
        limits.movetime = limits.movetime.map(|time| time.saturating_mul(2));
        let deeper = search_each(agent, game, moves, &limits)?;
        // A pass that was stopped has slighted its last moves, and one that is no different will stay so.
        if limits.is_stopped() || deeper == best {
            return Ok(best);
        }
        best = deeper;
    }
}

/// Gives each move an equal share of the nodes and the time. Of equal moves, the first is best.
fn search_each(
    agent: &mut dyn Agent,
    game: &Game,
    moves: &[Move],
    limits: &Limits,
) -> Result<Choice, AgentError> {
    let mut each = limits.clone();
    each.depth = limits.depth.map(|depth| (depth - 1).max(1));
    each.nodes = limits.nodes.map(|nodes| (nodes / moves.len() as u64).max(1));
    each.movetime = limits.movetime.map(|time| time / moves.len() as u32);
    let mut best = search_after(agent, game, moves[0], &each)?;
    let mut nodes = best.nodes;
    for &mv in &moves[1..] {
        let choice = search_after(agent, game, mv, &each)?;
        nodes = nodes.into_iter().chain(choice.nodes).reduce(u64::saturating_add);
        if choice.score > best.score {
            best = choice;
        }
    }
    best.nodes = nodes;
    Ok(best)
}

/// The choice of `mv`, valued by a search of the position after it.
fn search_after(
    agent: &mut dyn Agent,
    game: &Game,
    mv: Move,
    limits: &Limits,
) -> Result<Choice, AgentError> {
    let (mut next, mut choice) = (game.clone(), Choice::from(mv));
    next.play(mv).map_err(|error| AgentError::Failed(error.to_string()))?;
    if let Some(outcome) = next.outcome() {
        choice.score = Some(Score::at_end(outcome, next.turn()).for_opponent(1));
        return Ok(choice);
    }
    let reply = agent.choose(&next, limits)?;
    choice.score = reply.score.map(|score| score.for_opponent(1));
    (choice.depth, choice.nodes) = (reply.depth.map(|depth| depth + 1), reply.nodes);
    choice.line = [vec![mv], reply.line].concat();
    Ok(choice)
}
