//! Gumbel's search against mctx, its authors' library.
//!
//! `just gumbel-reference` has mctx search real positions under the made-up evaluation below, and
//! writes what it found to data/mctx.csv.

use loa_agents::{AgentError, Leaf, Rng, expected_score, rand::SeedableRng};
use loa_core::{Color, Game, Move, Rules};

use crate::{batches::search_over, choose, prepare};

fn stir(bits: u64) -> u64 {
    let bits = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// Values and logits that look random, and that the search's tables hold exactly.
fn evaluate(leaves: &mut [Leaf]) -> Result<(), AgentError> {
    for leaf in leaves {
        let pieces = |color| leaf.position.pieces(color).0;
        let key = stir(stir(pieces(Color::Black)) ^ pieces(Color::White));
        leaf.value = expected_score(2.0 * ((key >> 40) % 201) as f64 - 200.0) as f32;
        let order = |mv: &Move| {
            let (from, to) = mv.squares().unwrap();
            stir(key ^ (64 * from.index() + to.index()) as u64)
        };
        for (mv, logit) in leaf.moves.iter().zip(&mut leaf.logits) {
            let rank = leaf.moves.iter().filter(|other| order(other) < order(mv)).count();
            *logit = rank as f32 * -7.0 / 64.0;
        }
    }
    Ok(())
}

#[test]
fn its_visits_choice_and_improved_policy_are_mctxs() {
    let rows = Vec::from_iter(include_str!("data/mctx.csv").lines().skip(1));
    assert!(rows.len() >= 20);
    for row in rows {
        let [opening, simulations, candidates, best, children] = Vec::from_iter(row.split(','))[..]
        else {
            panic!("{row}")
        };
        let mut game = Game::new(*Game::default().position(), Rules::STANDARD);
        opening.split_whitespace().for_each(|mv| game.play(game.parse_move(mv).unwrap()).unwrap());
        // Our first simulation is the root's evaluation, which mctx does not count.
        let nodes = simulations.parse::<u64>().unwrap() + 1;
        let keys = format!("preset=gumbel,gumbel_noise=0,candidates={candidates},nodes={nodes}");
        let choice = choose(&search_over(&keys, evaluate), &game, 0);
        assert_eq!(choice.mv, game.parse_move(best).unwrap(), "{row}");
        assert_eq!(choice.policy.len(), children.split(' ').count());
        for child in children.split(' ') {
            let [mv, visits, weight] = Vec::from_iter(child.split(':'))[..] else {
                panic!("{row}")
            };
            let mv = game.parse_move(mv).unwrap();
            let our_visits = choice.visits.iter().find(|it| it.0 == mv).map_or(0, |it| it.1);
            let our_weight = choice.policy.iter().find(|it| it.0 == mv).unwrap().1;
            assert_eq!(our_visits.to_string(), visits, "{mv} in {row}");
            assert!((our_weight - weight.parse::<f32>().unwrap()).abs() < 2e-4, "{mv} in {row}");
        }
    }
}

#[test]
fn with_one_candidate_the_noise_samples_the_prior() {
    let (agent, game) =
        (search_over("preset=gumbel,candidates=1,nodes=2", evaluate), Game::default());
    let limits = agent.limits().clone().with_tree(1);
    let mut rng = Rng::seed_from_u64(0);
    let mut search =
        || agent.spawn(Rng::from_rng(&mut rng)).unwrap().choose(&game, &limits).unwrap();
    let picks = Vec::from_iter((0..3000).map(|_| search().mv));
    let surprise = search().children.into_iter().map(|child| {
        let expected = 3000.0 * child.prior;
        let excess = picks.iter().filter(|&&mv| mv == child.mv).count() as f32 - expected;
        excess * excess / expected
    });
    // The 99.9th percentile of chi-squared with 35 degrees of freedom.
    assert!(surprise.sum::<f32>() < 66.6);
}

#[test]
fn batches_keep_the_halving_schedule() {
    for leaves in [1, 8, 32] {
        let agent = search_over(&format!("preset=gumbel,nodes=129,leaves={leaves}"), evaluate);
        let mut visits =
            Vec::from_iter(choose(&agent, &Game::default(), 1).visits.iter().map(|it| it.1));
        visits.sort_unstable();
        assert_eq!(visits, [2, 2, 2, 2, 2, 2, 2, 2, 6, 6, 6, 6, 14, 14, 30, 30], "{leaves}");
    }
}

#[test]
fn without_a_node_limit_it_halves_again_and_a_proven_win_is_its_whole_policy() {
    let stop = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let limits = loa_agents::Limits::default().with_tree(1).with_stop(stop.clone());
    let limits = limits.with_observer(move |choice| {
        stop.store(choice.nodes >= Some(256), std::sync::atomic::Ordering::Relaxed);
    });
    let agent = prepare("mcts:preset=gumbel,network=default");
    let choice =
        agent.spawn(Rng::seed_from_u64(0)).unwrap().choose(&Game::default(), &limits).unwrap();
    // The halvings of 64 and 128 simulations each give their winner at least 15.
    assert!(
        choice.visits.iter().any(|&(mv, visits)| mv == choice.mv && visits >= 30),
        "{choice:?}"
    );

    let mut games = (0..).map(|seed| crate::endgame("6x6", Rules::STANDARD, seed, 1));
    let game = games.find(|game| game.position().winning_move(game.rules()).is_some()).unwrap();
    let choice = choose(&agent, &game, 0);
    assert!(choice.policy.contains(&(choice.mv, 1.0)), "{choice:?}");
}
