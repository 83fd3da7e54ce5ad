//! Whole games, pinned to each kind's revision.
//!
//! If this fails, stored runs of that kind have stopped reproducing. Unless that is a mistake,
//! raise the kind's revision and give its rows here the new revision and games.

use loa_agents::Registry;
use loa_core::Rules;

use crate::{game_at, prepare, self_play};

/// The agent, its revision, and its first moves and last position against itself on 6×6.
const GAMES: [(&str, u32, &str); 13] = [
    ("random", 1, "[e6-a6, f2-f6, d1xf3] 3ll1/6/2L3/2L3/1L3l/6 w - - 0 20, 0 nodes"),
    ("greedy", 1, "[e6-e4, f3xd1, b6-d4] 3l2/l1llL1/2LlL1/3L2/l2l2/6 b - - 3 8, 282 nodes"),
    (
        "greedy:weights=classic,guard=true",
        1,
        "[e6-e4, a2-b3, b6xb3] 3l2/l2l2/ll1LL1/1lLLl1/2L3/3LL1 b - - 9 8, 302 nodes",
    ),
    (
        "alphabeta:nodes=5000",
        1,
        "[e1-e3, f3-d5, b6-b4] 3L2/1l1L2/1LLl1l/2lLl1/2L3/6 b - - 6 12, 87670 nodes",
    ),
    (
        "alphabeta:preset=textbook,depth=3",
        1,
        "[c1-c3, a4-c4, d1-d3] LLLL2/1Ll3/1Lll2/ll1lL1/4ll/6 w - - 0 8, 12084 nodes",
    ),
    ("mcts:nodes=300", 1, "[e1-e3, f3-d5, d6-b4] 6/6/6/3l1L/2LLLl/2l1l1 b - - 3 16, 6077 nodes"),
    (
        "mcts:nodes=50,cutoff=4,epsilon=0.5",
        1,
        "[e1-e3, f2-d2, e6-e4] 2L3/1l1l2/2lL2/llLL2/2l3/1L4 w - - 3 18, 1225 nodes",
    ),
    (
        "mcts:preset=textbook,nodes=300",
        1,
        "[e6-a6, f2-d4, e1-e2] L1L1L1/Lll3/l2l1L/1Ll1l1/Ll4/2L3 w - - 15 12, 6600 nodes",
    ),
    // Not `preset=strongest`, which may change. A folder stores what it resolves to.
    (
        "greedy:network=default",
        1,
        "[e6-e4, f2-d2, b1-b3] 2l3/L2l2/1LLl1l/lLlLl1/1l4/2L3 w - - 4 9, 326 nodes",
    ),
    (
        "alphabeta:nodes=5000,network=default,policy_depth=2,correction_history=100,singular_depth=5",
        1,
        "[e1-e3, a5-c5, e6-e4] 3L2/2Ll2/3Ll1/2lL2/2llL1/2LL2 b - - 4 11, 77869 nodes",
    ),
    (
        "mcts:nodes=300,network=default,policy=true",
        1,
        "[e1-e3, f2-d2, b6-b4] 6/2l3/2LL2/1LL2l/1L4/l5 b - - 5 15, 5700 nodes",
    ),
    (
        "alphabeta:nodes=5000,network=second",
        1,
        "[e1-e3, f2-d2, b6-b4] 6/2ll2/2ll2/1L1LLl/2Lll1/3L2 b - - 1 10, 65965 nodes",
    ),
    (
        "mcts:nodes=300,network=second,lazy_margin=2.5,policy_points=21,static_share=0.26",
        1,
        "[e6-e4, f5-d5, b6-b4] 6/2L3/1Ll3/1LL3/2L2l/3ll1 b - - 0 16, 5221 nodes",
    ),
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

/// The same for each of the literature's searches, over a short game.
#[test]
fn the_presets_play_changes_only_with_the_revision() {
    let presets = Registry::builtin().params("mcts").unwrap().remove(0);
    let playouts = ["textbook,playout=categories", "mc-loa,playout=two-ply"].map(String::from);
    let keys = presets.terms().map(|(preset, _)| preset.to_owned()).chain(playouts);
    let played = keys.map(|keys| {
        let agent = prepare(&format!("mcts:nodes=400,preset={keys}"));
        let game = game_at("5x5", Rules::STANDARD.with("max_plies", "30").unwrap());
        let choices = self_play(&agent, game, 1).into_iter().take(6);
        let moves = choices.map(|choice| format!(" {} {}", choice.mv, choice.score.unwrap()));
        format!("{keys} {}:{}\n", agent.revision(), String::from_iter(moves))
    });
    assert_eq!(String::from_iter(played), include_str!("data/presets.txt"));
}
