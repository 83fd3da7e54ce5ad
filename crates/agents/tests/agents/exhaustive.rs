//! The searchers against plain exhaustive search.

use std::sync::LazyLock;

use loa_agents::{PreparedAgent, Rng, Score, Weights, rand::SeedableRng};
use loa_core::{Game, Move, Rules};

use crate::{PRESETS, choose, endgame, game_at, prepare, self_play};

const WIN: i32 = 1_000_000;

fn after(game: &Game, mv: Move) -> Game {
    let mut next = game.clone();
    next.play(mv).unwrap();
    next
}

fn minimax(game: &Game, weights: &Weights, depth: u32, ply: i32) -> i32 {
    match game.outcome().map(|outcome| outcome.winner()) {
        Some(None) => 0,
        Some(Some(winner)) => (WIN - ply) * if winner == game.turn() { 1 } else { -1 },
        None if depth == 0 => weights.evaluate(game.position()),
        None => {
            let value = |&mv: &Move| -minimax(&after(game, mv), weights, depth - 1, ply + 1);
            game.legal_moves().iter().map(value).max().unwrap()
        }
    }
}

/// A search only suggests which move to try first, which keeps long proofs within reach.
fn hint(game: &Game, plies: u32) -> Move {
    static ADVISER: LazyLock<PreparedAgent> = LazyLock::new(|| prepare("alphabeta:nodes=30000"));
    let mut limits = ADVISER.limits().clone();
    limits.depth = Some(2 * plies.min(30));
    ADVISER.spawn(Rng::seed_from_u64(0)).unwrap().choose(game, &limits).unwrap().mv
}

/// Whether the side to move can force a win, or else cannot avoid a loss, within `plies`.
fn is_forced(game: &Game, mover_wins: bool, plies: u32) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner() == Some(if mover_wins { game.turn() } else { !game.turn() });
    }
    let goes_that_way = |&mv: &Move| is_forced(&after(game, mv), !mover_wins, plies - 1);
    if plies == 0 || !mover_wins {
        return plies > 0 && game.legal_moves().iter().all(goes_that_way);
    }
    let hint = (plies > 3).then(|| hint(game, plies));
    game.position()
        .winning_move(game.rules())
        .iter()
        .chain(&hint)
        .chain(game.legal_moves().iter())
        .any(goes_that_way)
}

#[test]
fn sound_alpha_beta_has_the_minimax_value() {
    let weights = Weights::load("classic", ".".as_ref()).unwrap();
    let sound = "table=true,pvs=true,aspiration=30,killers=true,counter_moves=true,history=true,\
                 capture_bonus=3000,approach_bonus=1000,random_ties=true";
    let short = Rules::STANDARD.with("max_plies", "12").unwrap();
    for seed in 0..48 {
        let (layout, depth) =
            [("4x4", 4), ("5x5", 4), ("6x6", 3), ("standard", 2)][seed as usize % 4];
        let rules = [PRESETS[0], PRESETS[1], PRESETS[2], short][seed as usize / 4 % 4];
        let game = endgame(layout, rules, seed, 2 + seed as usize % 9);
        let expected = match minimax(&game, &weights, depth, 0) {
            value if value > WIN / 2 => Score::WinIn((WIN - value) as u32),
            value if value < -WIN / 2 => Score::LossIn((WIN + value) as u32),
            value => Score::Points(value),
        };
        for extras in ["", sound] {
            let agent = prepare(&format!(
                "alphabeta:preset=textbook,weights=classic,depth={depth},{extras}"
            ));
            assert_eq!(
                choose(&agent, &game, seed).score,
                Some(expected),
                "{} {extras}",
                game.fen()
            );
        }
    }
}

const SEARCHERS: [&str; 3] =
    ["alphabeta:nodes=100000", "mcts:nodes=20000", "mcts:preset=textbook,solver=true,nodes=20000"];

#[test]
fn searchers_find_forced_wins_and_play_them() {
    let (agents, mut found) = (SEARCHERS.map(prepare), 0);
    for seed in 0..150 {
        let (layout, plies) =
            [("4x4", 5), ("5x5", 3), ("6x6", 3), ("standard", 3)][seed as usize % 4];
        let game = endgame(layout, PRESETS[seed as usize % 3], seed, 3 + seed as usize % 5);
        if !is_forced(&game, true, plies) || is_forced(&game, true, 1) {
            continue;
        }
        found += 1;
        for agent in &agents[..2] {
            let choice = choose(agent, &game, seed);
            let Some(Score::WinIn(claimed)) = choice.score else {
                panic!("{agent:?} {}", game.fen())
            };
            assert!(is_forced(&after(&game, choice.mv), false, claimed - 1));
        }
    }
    assert!(found >= 20, "only {found} positions had a win to find");
}

#[test]
fn no_claimed_proof_is_false() {
    check_claims(&SEARCHERS.map(|spec| prepare(&spec.replace("0000", "00"))), 300);
}

#[test]
fn no_proof_under_lazy_evaluation_is_false() {
    check_claims(&[prepare("mcts:nodes=200,network=default,lazy_margin=1,static_share=0.3")], 100);
}

#[test]
fn no_proof_that_several_threads_claim_is_false() {
    // Enough nodes for the helpers to take part, however late they start.
    check_claims(&[prepare("alphabeta:threads=3,nodes=4000")], 100);
}

/// Holds every win and loss that the agents claim to exhaustive search.
fn check_claims(agents: &[PreparedAgent], least_claims: u32) {
    let (mut checked, mut longest) = (0, 0);
    let short = Rules::STANDARD.with("max_plies", "14").unwrap();
    for seed in 0..48 {
        let rules = [PRESETS[0], PRESETS[1], PRESETS[2], short][seed as usize % 4];
        let layout = ["4x4", "5x5", "6x6"][seed as usize % 3];
        for agent in agents {
            // Whole games, so that tables and trees carried between moves are tested too.
            let mut game = endgame(layout, rules, seed, 12);
            for choice in self_play(agent, game.clone(), seed) {
                let claim = match choice.score {
                    Some(Score::WinIn(plies)) => Some((true, plies)),
                    Some(Score::LossIn(plies)) => Some((false, plies)),
                    _ => None,
                };
                if let Some((wins, plies)) = claim {
                    assert!(is_forced(&game, wins, plies), "{agent:?} {} {choice:?}", game.fen());
                    checked += 1;
                    longest = longest.max(plies);
                }
                game.play(choice.mv).unwrap();
            }
        }
    }
    assert!(
        checked > least_claims && longest > 7,
        "{checked} claims of up to {longest} plies were checked"
    );
}

#[test]
fn the_4x4_board_is_a_first_player_win() {
    let game = game_at("4x4", Rules::STANDARD);
    for spec in ["alphabeta:nodes=3000000", "mcts:nodes=1000000"] {
        let score = choose(&prepare(spec), &game, 0).score;
        assert!(matches!(score, Some(Score::WinIn(_))), "{spec}: {score:?}");
    }
}

#[test]
fn a_losing_side_takes_a_draw_by_repetition() {
    let mut game = Game::default();
    for text in "b1-b3 a2-c2 b3-b1 c2-a2 b1-b3 a2-c2 b3-b1".split(' ') {
        game.play(game.parse_move(text).unwrap()).unwrap();
    }
    // These weights make whoever is to move after White's reply look far ahead.
    for kind in ["greedy:", "alphabeta:depth=1,", "mcts:nodes=1,"] {
        let agent = prepare(&format!("{kind}weights=zero,weight.side_to_move=900"));
        assert_eq!(choose(&agent, &game, 0).mv.to_string(), "c2-a2", "{kind}");
    }
}
