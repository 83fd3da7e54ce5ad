//! The solver's switches and constants.

use loa_agents::{Param, parameters};

parameters! {
    pub(crate) struct Options {
        /// The 1+ε trick: stay with the attacker's best move until it looks this much harder than the next, or 0 for plain df-pn
        attack_epsilon: f32 = Param::number(0.3, 0.0..=100.0),
        /// The same for the defender's moves
        defence_epsilon: f32 = Param::number(1.5, 0.0..=100.0),
        /// The share by which a sum of proof numbers is cut, for what the proofs have in common: 0 for the plain sum, 1 for the greatest term
        overlap: f32 = Param::number(0.3, 0.0..=1.0),
        /// See threats to connect: list only the replies that may parry one, and find wins in three plies at once
        threats: bool = Param::switch(true),
        /// Give a position's eight images one entry in the table
        symmetry: bool = Param::switch(true),
        /// Guess each child's value from its parent's and the network's policy, and do not evaluate it
        policy: bool = Param::switch(true),
        /// The log-odds that an attacker's move is taken to lose for each unit by which its logit trails the best
        attack_policy: f32 = Param::number(0.5, 0.0..=10.0),
        /// The same for the defender's moves
        defence_policy: f32 = Param::number(0.35, 0.0..=10.0),
        /// A new node's proof number grows as the odds against the attacker to this power
        proof_guidance: f32 = Param::number(0.48, 0.0..=10.0),
        /// Its disproof number grows as the odds for the attacker to this power
        disproof_guidance: f32 = Param::number(0.6, 0.0..=10.0),
        /// The least cost of a proof, however good the odds, where even odds cost 1
        floor: f32 = Param::number(0.04, 0.0..=100.0),
        /// A factor on the proof number where the attacker is to move; at the defender's turn it is the count of replies
        proof_scale: f32 = Param::number(2.0, 0.01..=1000.0),
        /// The same for the disproof number where the defender is to move
        disproof_scale: f32 = Param::number(5.5, 0.01..=1000.0),
    }
}
