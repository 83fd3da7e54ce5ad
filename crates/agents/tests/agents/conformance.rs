//! What every registered kind must do: legal moves, limits kept, same seed same play.

use std::sync::{Arc, atomic::AtomicBool};

use loa_agents::{
    AgentSpec, Limits, ParamType, PreparedAgent, Registry, Rng, Score, Value, rand::SeedableRng,
};
use loa_core::{Game, Move, Rules};

use crate::{PRESETS, choose, game_at, prepare, self_play};

const NODES: u64 = 150;
const BLOCKED: &str = "6lL/6ll/8/8/8/8/ll6/Ll6 w";

/// Each kind with its defaults, then with each parameter in turn at each of its extremes.
fn configurations() -> Vec<PreparedAgent> {
    let registry = Registry::builtin();
    let mut specs = Vec::new();
    for kind in registry.kinds() {
        let params = registry.params(kind.name()).unwrap();
        let mut plain = AgentSpec::new(kind.name());
        if params.iter().any(|param| param.name() == "nodes") {
            plain = plain.with("nodes", NODES as i64);
        }
        for param in params.iter().filter(|param| !param.is_limit()) {
            let extremes: Vec<Value> = match param.accepts() {
                ParamType::Switch => vec![true.into(), false.into()],
                ParamType::Integer(range) => vec![(*range.start()).into(), (*range.end()).into()],
                ParamType::Number(range) => vec![(*range.start()).into(), (*range.end()).into()],
                ParamType::Choice(words) => words.iter().map(|&word| word.into()).collect(),
                ParamType::Network => vec!["none".into(), "default".into()],
                ParamType::Formula => vec!["0".into(), "-1 / 0".into(), "depth * moves - n".into()],
                _ => vec!["zero".into()],
            };
            // These keys act only beside others.
            let plain = match (kind.name(), param.name()) {
                ("mcts", "unvisited" | "grave_visits") => plain.clone().with("preset", "grave"),
                ("mcts", "candidates" | "gumbel_noise" | "c_visit" | "c_scale") => {
                    plain.clone().with("preset", "gumbel")
                }
                ("mcts", "playout" | "playout_moves" | "cutoff_points") => {
                    plain.clone().with("cutoff", 3)
                }
                _ => plain.clone(),
            };
            specs.extend(extremes.into_iter().map(|value| plain.clone().with(param.name(), value)));
        }
        specs.push(plain);
    }
    // Each preset again, with its statistics carried from move to move and its leaves in batches.
    for (preset, _) in registry.params("mcts").unwrap()[0].terms() {
        let keys = format!("mcts:preset={preset},nodes={NODES},reuse=true,leaves=5,memory=1");
        specs.push(keys.parse().unwrap());
    }
    specs.iter().map(|spec| registry.prepare(spec, ".".as_ref()).unwrap()).collect()
}

#[test]
fn every_configuration_plays_legally_within_its_limits_and_repeats() {
    let layouts = ["4x4", "5x5", "6x6", "7x7", "standard", "scrambled-eggs", BLOCKED];
    for (index, agent) in configurations().iter().enumerate() {
        let rules = PRESETS[index % 3].with("max_plies", "40").unwrap();
        let game = game_at(layouts[index % layouts.len()], rules);
        let choices = self_play(agent, game.clone(), 7);
        if agent.limits().nodes.is_some() {
            assert!(
                choices.iter().all(|choice| choice.nodes.is_some_and(|n| n <= NODES)),
                "{agent:?}"
            );
        }
        let seed = if agent.is_deterministic() { 70 } else { 7 };
        assert_eq!(choices, self_play(agent, game, seed), "{agent:?}");
    }
}

#[test]
fn an_agent_that_is_not_called_deterministic_does_depend_on_its_seed() {
    for (spec, is_deterministic) in [
        ("random", false),
        ("greedy:weights=zero", false),
        ("alphabeta:depth=2", true),
        ("alphabeta:depth=1,weights=zero,random_ties=true", false),
        ("mcts:nodes=30", true),
        ("mcts:nodes=30,cutoff=4,epsilon=0", true),
        ("mcts:nodes=30,cutoff=4", false),
        ("mcts:nodes=30,preset=textbook", false),
    ] {
        let agent = prepare(spec);
        let [first, second] =
            [0, 10].map(|seed| self_play(&agent, game_at("6x6", Rules::STANDARD), seed));
        assert_eq!([agent.is_deterministic(), first == second], [is_deterministic; 2], "{spec}");
    }
    assert!(!prepare("alphabeta:movetime=5").is_deterministic());
}

#[test]
fn every_kind_passes_when_blocked_and_refuses_a_finished_game() {
    for kind in Registry::builtin().kinds() {
        let agent = prepare(kind.name());
        assert_eq!(choose(&agent, &game_at(BLOCKED, Rules::STANDARD), 0).mv, Move::PASS);
        let mut player = agent.spawn(Rng::seed_from_u64(0)).unwrap();
        assert!(player.choose(&game_at(BLOCKED, Rules::OPENSPIEL), agent.limits()).is_err());
    }
}

#[test]
fn a_stopped_search_still_gives_a_legal_move() {
    let limits = Limits::default().with_stop(Arc::new(AtomicBool::new(true)));
    for kind in Registry::builtin().kinds() {
        let mut player = prepare(kind.name()).spawn(Rng::seed_from_u64(0)).unwrap();
        let mut game = Game::default();
        game.play(player.choose(&game, &limits).unwrap().mv).unwrap();
    }
}

#[test]
fn the_smallest_limits_are_kept() {
    for spec in ["alphabeta:nodes=1", "mcts:nodes=1", "mcts:preset=textbook,nodes=1"] {
        let choices = self_play(&prepare(spec), game_at("5x5", Rules::STANDARD), 0);
        assert!(choices.iter().all(|choice| choice.nodes.is_some_and(|n| n <= 1)), "{spec}");
    }
    assert_eq!(choose(&prepare("alphabeta:depth=3"), &Game::default(), 0).depth, Some(3));
}

#[test]
fn one_player_can_be_asked_about_unrelated_games() {
    for spec in ["alphabeta:nodes=500", "mcts:nodes=100"] {
        let agent = prepare(spec);
        let mut player = agent.spawn(Rng::seed_from_u64(0)).unwrap();
        for seed in 0..30 {
            let layout = ["5x5", "5x5", "standard"][seed % 3];
            let mut game = crate::endgame(layout, Rules::STANDARD, seed as u64 / 2, 1 + seed % 5);
            game.play(player.choose(&game, agent.limits()).unwrap().mv).unwrap();
        }
    }
}

#[test]
fn nothing_is_remembered_from_another_board_or_other_rules() {
    let (small, large) = ("1LLL1/l3l/l3l/l3l/1LLL1 w", "8/8/8/1LLL4/l3l3/l3l3/l3l3/1LLL4 w");
    let both_connect = crate::endgame("4x4", Rules::STANDARD, 3, 4).position().short_fen();
    for spec in ["alphabeta:depth=4", "alphabeta:depth=4,table=false", "mcts:nodes=200"] {
        let agent = prepare(spec);
        for [(first, first_rules), (second, rules)] in [
            [(small, Rules::STANDARD), (large, Rules::STANDARD)],
            [(&both_connect, Rules::STANDARD), (&both_connect, Rules::TOURNAMENT)],
            [(small, Rules::STANDARD.with("max_plies", "2").unwrap()), (small, Rules::STANDARD)],
        ] {
            let (mut player, game) =
                (agent.spawn(Rng::seed_from_u64(0)).unwrap(), game_at(second, rules));
            player.choose(&game_at(first, first_rules), agent.limits()).unwrap();
            assert_eq!(
                player.choose(&game, agent.limits()).unwrap(),
                choose(&agent, &game, 0),
                "{spec}"
            );
        }
    }
    let fresh = choose(&prepare("alphabeta:depth=4"), &game_at(large, Rules::STANDARD), 0);
    assert_eq!(fresh.score, Some(Score::Points(243)));
}

#[test]
fn a_search_has_a_score_wherever_it_is_cut_off() {
    let mut stale = 0;
    for nodes in [1, 2, 5, 20, 60, 200, 700] {
        for kind in ["alphabeta", "mcts"] {
            let agent = prepare(&format!("{kind}:nodes={nodes}"));
            let choices = self_play(&agent, game_at("6x6", Rules::STANDARD), 0);
            assert!(choices.iter().all(|choice| choice.score.is_some()), "{agent:?}");
            stale += choices.iter().filter(|choice| choice.is_score_stale).count();
        }
    }
    assert!(stale > 0);
}

#[test]
fn a_full_tree_stops_growing_and_the_search_goes_on() {
    let choice = choose(&prepare("mcts:nodes=5000,memory=1"), &Game::default(), 0);
    assert_eq!(choice.nodes, Some(5000));
}

#[test]
fn a_tree_search_shows_its_tree_to_the_depth_asked() {
    for spec in ["mcts:nodes=200", "mcts:preset=textbook,nodes=200"] {
        let (agent, game) = (prepare(spec), Game::default());
        assert!(choose(&agent, &game, 0).children.is_empty());
        let limits = agent.limits().clone().with_tree(2);
        let choice = agent.spawn(Rng::seed_from_u64(0)).unwrap().choose(&game, &limits).unwrap();
        let visited = choice.children.iter().filter(|child| child.visits > 0);
        assert_eq!(Vec::from_iter(visited.map(|child| (child.mv, child.visits))), choice.visits);
        assert!((choice.children.iter().map(|child| child.prior).sum::<f32>() - 1.0).abs() < 1e-4);
        let best = choice.children.iter().find(|child| child.mv == choice.mv).unwrap();
        assert_eq!(best.children.iter().map(|reply| reply.visits).sum::<u32>(), best.visits - 1);
        assert!(best.children.iter().all(|reply| reply.children.is_empty()));
    }
}

#[test]
fn random_is_uniform() {
    let (agent, game) = (prepare("random"), Game::default());
    let mut player = agent.spawn(Rng::seed_from_u64(0)).unwrap();
    let picks: Vec<_> =
        (0..36_000).map(|_| player.choose(&game, agent.limits()).unwrap().mv).collect();
    let surprise = |mv: &Move| {
        let excess = picks.iter().filter(|&pick| pick == mv).count() as f64 - 1000.0;
        excess * excess / 1000.0
    };
    // The 99.9th percentile of chi-squared with 35 degrees of freedom.
    assert!(game.legal_moves().iter().map(surprise).sum::<f64>() < 66.6);
}
