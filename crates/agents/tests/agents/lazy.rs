//! Lazy evaluation, and a new leaf's share of its own evaluation.

use std::sync::{Arc, Mutex};

use loa_agents::{Choice, Leaf, PreparedAgent, Rng, rand::SeedableRng};
use loa_core::{Game, Position};

use crate::{PRESETS, batches::search_over, endgame, self_play};

/// The search of the starting position, with the root's children.
fn search(agent: &PreparedAgent) -> Choice {
    let limits = agent.limits().clone().with_tree(1);
    agent.spawn(Rng::seed_from_u64(0)).unwrap().choose(&Game::default(), &limits).unwrap()
}

/// Each move's logit is 1 below that of the move before it.
fn set_falling_logits(leaf: &mut Leaf) {
    for (index, logit) in leaf.logits.iter_mut().enumerate() {
        *logit = -(index as f32);
    }
}

fn child_of_start(index: usize) -> Position {
    let start = *Game::default().position();
    start.play(start.moves()[index]).unwrap()
}

#[test]
fn only_the_children_within_the_margin_are_evaluated_at_once() {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let seen = asked.clone();
    let agent =
        search_over("policy=false,nodes=1,lazy_margin=2.5,policy_points=100", move |leaves| {
            for leaf in leaves {
                seen.lock().unwrap().push(leaf.position);
                leaf.value = 0.5;
                set_falling_logits(leaf);
            }
            Ok(())
        });
    let choice = search(&agent);
    let start = *Game::default().position();
    assert_eq!(
        *asked.lock().unwrap(),
        [start, child_of_start(0), child_of_start(1), child_of_start(2)]
    );
    // The fifth move trails by four logits, which are 400 points, or odds of one to ten.
    assert_eq!(choice.children[2].q, 0.5);
    assert!((choice.children[4].q - 1.0 / 11.0).abs() < 1e-4, "{}", choice.children[4].q);
}

#[test]
fn a_good_move_that_the_policy_misses_is_found_later() {
    let (start, hidden) = (*Game::default().position(), child_of_start(5));
    let mv = start.moves()[5];
    let agent =
        search_over("policy=false,nodes=300,lazy_margin=0.5,policy_points=10", move |leaves| {
            for leaf in leaves {
                let (position, is_blacks_turn) =
                    (leaf.position, leaf.position.turn() == start.turn());
                let black = if is_blacks_turn { position.us() } else { position.them() };
                let value =
                    if black.contains(mv.target()) && position != start { 0.9 } else { 0.5 };
                leaf.value = if is_blacks_turn { value } else { 1.0 - value };
                set_falling_logits(leaf);
            }
            Ok(())
        });
    let choice = search(&agent);
    assert_eq!(start.play(choice.mv).unwrap(), hidden);
    let total: f32 = choice.children.iter().map(|child| child.prior).sum();
    assert!((total - 1.0).abs() < 1e-5, "{total}");
    assert!(choice.children[5].prior > choice.children[0].prior);
}

#[test]
fn the_evaluator_never_sees_a_finished_game() {
    for seed in 0..30 {
        let rules = PRESETS[seed as usize % 3];
        let keys = format!("policy=false,nodes=60,lazy_margin=1,leaves={}", 1 + seed % 2 * 3);
        let agent = search_over(&keys, move |leaves| {
            for leaf in leaves {
                assert!(Game::new(leaf.position, rules).outcome().is_none(), "{}", leaf.position);
                leaf.value = 0.5;
                set_falling_logits(leaf);
            }
            Ok(())
        });
        assert!(!self_play(&agent, endgame("5x5", rules, seed, 8), seed).is_empty());
    }
}

#[test]
fn a_new_leaf_keeps_its_share_of_its_own_evaluation() {
    // Every position is worth 0.8 to its mover. So a child's own evaluation is 0.2 for the side
    // that plays it, and its best reply makes it 0.8.
    for (share, due) in [(0.0, 0.8), (0.25, 0.65), (1.0, 0.2)] {
        let agent = search_over(&format!("policy=false,nodes=2,static_share={share}"), |leaves| {
            leaves.iter_mut().for_each(|leaf| leaf.value = 0.8);
            Ok(())
        });
        let choice = search(&agent);
        let visited = choice.children.iter().find(|child| child.visits == 1).unwrap();
        assert!((visited.q - due).abs() < 0.005, "{share}: {}", visited.q);
    }
}
