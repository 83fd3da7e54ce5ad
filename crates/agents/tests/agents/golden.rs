//! Whole games, pinned to each kind's revision.
//!
//! If this fails, stored runs of that kind have stopped reproducing. Unless that is a mistake,
//! raise the kind's revision and give its rows here the new revision and games.

use loa_agents::Registry;
use loa_core::Rules;

use crate::{game_at, prepare, self_play};

/// The agent, its revision, and its first moves and last position against itself on 6×6.
const GAMES: [(&str, u32, &str); 8] = [
    ("random", 1, "@0"),
    ("greedy", 1, "@1"),
    ("greedy:weights=classic,guard=true", 1, "@2"),
    ("alphabeta:nodes=5000", 1, "@3"),
    ("alphabeta:preset=textbook,depth=3", 1, "@4"),
    ("mcts:nodes=300", 1, "@5"),
    ("mcts:nodes=50,cutoff=4,epsilon=0.5", 1, "@6"),
    ("mcts:preset=textbook,nodes=300", 1, "@7"),
];

#[test]
fn play_changes_only_with_the_revision() {
    let played = GAMES.map(|(spec, ..)| {
        let (agent, mut game) = (prepare(spec), game_at("6x6", Rules::STANDARD));
        let choices = self_play(&agent, game.clone(), 1);
        choices.iter().for_each(|choice| game.play(choice.mv).unwrap());
        let nodes: u64 = choices.iter().filter_map(|choice| choice.nodes).sum();
        (spec, agent.revision(), format!("{:?} {}, {nodes} nodes", &game.moves()[..3], game.fen()))
    });
    assert_eq!(played, GAMES.map(|(spec, revision, game)| (spec, revision, game.to_owned())));
}

#[test]
fn every_kind_is_pinned() {
    for kind in Registry::builtin().kinds() {
        assert!(GAMES.iter().any(|row| row.0.starts_with(kind.name())), "{}", kind.name());
    }
}
