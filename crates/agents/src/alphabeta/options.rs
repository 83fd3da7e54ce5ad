//! The switches and margins of alpha-beta search.

use crate::{Param, parameters};

/// The numbers come from experiments/studies/spsa-alphabeta-network.toml.
pub(super) const STRONGEST: &str = "alphabeta:network=second,singular_depth=5,singular_margin=8,\
    null_reduction=6,reverse_margin=49,futility_margin=57,late_moves=6,reduction_base=1.11,\
    reduction_scale=0.65,aspiration=7,capture_bonus=11250,approach_bonus=3800";

fn enhancement(default: bool) -> Param {
    Param::switch(default).textbook(false)
}

parameters! {
    pub(super) struct ThreadOptions {
        /// Threads that search each move, by Lazy SMP; with more than one, games do not repeat exactly
        threads: usize = Param::integer(1, 1..=256),
    }
}

parameters! {
    pub(super) struct Options {
        /// The most memory for the transposition table, in MB; small searches take less
        hash: usize = Param::integer(16, 1..=4096),
        /// Keep bounds and best moves in a transposition table
        table: bool = enhancement(true),
        /// Let a deeper table entry answer a shallower search
        deeper_entries: bool = enhancement(true),
        /// Score a position's second occurrence as a draw
        early_repetition: bool = enhancement(true),
        /// Principal-variation search: try later moves with a null window
        pvs: bool = enhancement(true),
        /// Half-width of the aspiration window in points, or 0 for none
        aspiration: i32 = Param::integer(40, 0..=1000).step(15.0).textbook(0),
        /// Try the two latest cut-off moves of each ply early
        killers: bool = enhancement(true),
        /// Try the move that last refuted the previous move early
        counter_moves: bool = enhancement(true),
        /// Order moves by how often they have caused cut-offs
        history: bool = enhancement(true),
        /// Ordering bonus for a capture
        capture_bonus: i32 = Param::integer(8200, 0..=20_000).step(2000.0).textbook(0),
        /// Ordering bonus for each step toward the centre of mass
        approach_bonus: i32 = Param::integer(2200, 0..=10_000).step(800.0).textbook(0),
        /// See a win in one without searching for it
        win_detection: bool = enhancement(true),
        /// Search one ply deeper where the opponent threatens to connect
        threat_extension: bool = enhancement(true),
        /// Plies of captures that make or break a connection, searched past the horizon
        quiescence: i32 = Param::integer(1, 0..=16).step(1.0).textbook(0),
        /// Remember evaluations in a small cache
        evaluation_cache: bool = enhancement(true),
        /// Null-move pruning: cut off if even a pass holds
        null_move: bool = enhancement(true),
        /// Plies by which the null move's search is reduced, before depth and margin add more
        null_reduction: i32 = Param::integer(5, 1..=8).step(1.0),
        /// Multi-cut: cut off if three of the first ten moves hold in a reduced search
        multi_cut: bool = enhancement(false),
        /// Reverse futility pruning: cut off near the leaves when far above beta
        reverse_futility: bool = enhancement(true),
        /// Its margin for each ply of depth, in points
        reverse_margin: i32 = Param::integer(53, 0..=1000).step(20.0),
        /// Futility pruning: near the leaves and far below alpha, stop at the first late quiet move
        futility: bool = enhancement(true),
        /// Its margin for each ply of depth, in points
        futility_margin: i32 = Param::integer(52, 0..=1000).step(25.0),
        /// Late-move pruning: skip the last moves near the leaves
        late_pruning: bool = enhancement(true),
        /// It keeps this many moves, and twice the square of the depth more
        late_moves: i32 = Param::integer(5, 1..=64).step(2.0),
        /// Late-move reductions: search later moves less deeply at first
        reductions: bool = enhancement(true),
        /// The reduction is this plus reduction_scale × ln(depth) × ln(move number)
        reduction_base: f64 = Param::number(1.26, -2.0..=4.0).step(0.4),
        /// How fast reductions grow
        reduction_scale: f64 = Param::number(0.61, 0.0..=2.0).step(0.15),
        /// The percentage of the search's past disagreement with the evaluation, in like positions, that is added to it
        correction_history: i32 = Param::integer(0, 0..=200).step(20.0),
        /// Singular extension: from this depth up, or 0 for never, extend a move that stands out
        singular_depth: i32 = Param::integer(0, 0..=64).step(1.0),
        /// By how much it must, in points for each ply of depth
        singular_margin: i32 = Param::integer(6, 0..=200).step(3.0),
        /// Choose among equal moves by the seed, not by their order
        random_ties: bool = Param::switch(false),
    }
}

parameters! {
    pub(super) struct PolicyOptions {
        /// Order moves by the network's policy, if there is a network, from this depth up, or 0 for never
        policy_depth: i32 = Param::integer(0, 0..=64).step(1.0),
        /// Ordering bonus for each unit of a move's logit
        policy_bonus: f32 = Param::number(12_000.0, 0.0..=40_000.0).step(3000.0),
        /// Plies of late-move reduction for each unit by which a move's logit trails the best
        policy_reduction: f32 = Param::number(0.0, 0.0..=2.0).step(0.15),
    }
}
