//! An outsider's evaluator under the tree search.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use loa_agents::{
    AgentError, BatchEvaluator, Leaf, Mcts, Network, PreparedAgent, Registry, Rng, Weights,
    expected_score, rand::SeedableRng,
};
use loa_core::{Game, Rules};

use crate::{choose, game_at, prepare, self_play};

type Evaluate = dyn Fn(&mut [Leaf]) -> Result<(), AgentError> + Send + Sync;

/// It is one type for every closure, because each type of evaluator compiles the whole search again.
#[derive(Clone)]
struct Function(Arc<Evaluate>);

impl BatchEvaluator for Function {
    fn evaluate(&mut self, leaves: &mut [Leaf]) -> Result<(), AgentError> {
        self.0(leaves)
    }
}

pub(crate) fn search_over(
    keys: &str,
    evaluate: impl Fn(&mut [Leaf]) -> Result<(), AgentError> + Send + Sync + 'static,
) -> PreparedAgent {
    let function = Function(Arc::new(evaluate));
    let kind = Mcts::with_evaluator("mine", "", 1, Vec::new(), move |_| Ok(function.clone()));
    Registry::builtin()
        .with(kind)
        .prepare(&format!("mine:{keys}").parse().unwrap(), ".".as_ref())
        .unwrap()
}

#[test]
fn the_built_in_weights_play_the_same_through_batches() {
    let (weights, largest) =
        (Weights::load("default", "".as_ref()).unwrap(), Arc::new(AtomicUsize::new(0)));
    for keys in [
        "policy=false",
        "policy=false,cutoff=2",
        "policy=true",
        "policy=false,leaves=4",
        "policy=false,lazy_margin=2,leaves=4",
        "policy=true,leaves=8",
        "policy=true,cutoff=2,leaves=8",
    ] {
        let keys = format!("{keys},nodes=30,minimax=0.75,sharpness=1.37,exploration=0.44");
        let (weights, seen) = (weights.clone(), largest.clone());
        let mine = search_over(&keys, move |leaves| {
            seen.fetch_max(leaves.len(), Relaxed);
            for leaf in leaves {
                leaf.value = expected_score(weights.evaluate(&leaf.position).into()) as f32;
            }
            Ok(())
        });
        let game = game_at("6x6", Rules::STANDARD.with("max_plies", "10").unwrap());
        assert_eq!(
            self_play(&mine, game.clone(), 1),
            self_play(&prepare(&format!("mcts:{keys}")), game, 1)
        );
    }
    assert!(largest.load(Relaxed) > 20);
}

#[test]
fn the_search_follows_the_policy_and_noise_leads_it_off() {
    let evaluate = |leaves: &mut [Leaf]| {
        for leaf in leaves {
            leaf.value = 0.5;
            leaf.logits.fill(f32::NEG_INFINITY);
            leaf.logits[3] = 0.0;
        }
        Ok(())
    };
    let (game, favourite) = (Game::default(), Game::default().legal_moves()[3]);
    assert_eq!(choose(&search_over("nodes=1", evaluate), &game, 1).mv, favourite);
    assert_eq!(choose(&search_over("nodes=9", evaluate), &game, 1).visits, [(favourite, 8)]);
    let noisy = search_over("nodes=60,noise=0.8,temperature=1,fpu_reduction=0", evaluate);
    let choices = Vec::from_iter((0..20).map(|seed| choose(&noisy, &game, seed)));
    assert!(
        choices
            .iter()
            .all(|choice| choice.visits.len() > 1
                && choice.visits.iter().any(|it| it.0 == choice.mv))
    );
    assert!(
        choices.iter().any(|choice| choice.is_exploratory)
            && choices.iter().any(|choice| !choice.is_exploratory)
    );
}

#[test]
fn a_failure_or_a_bad_answer_stops_the_search_and_the_agent_can_go_on() {
    type Fault = fn(&mut Leaf) -> Result<(), AgentError>;
    let faults: [(Fault, &str); 5] = [
        (|_| Err(AgentError::Failed("out of memory".into())), "out of memory"),
        (
            |leaf| {
                leaf.value = f32::NAN;
                Ok(())
            },
            "the value NaN",
        ),
        (
            |leaf| {
                leaf.value = -0.5;
                Ok(())
            },
            "the value -0.5",
        ),
        (
            |leaf| {
                leaf.logits.fill(f32::NAN);
                Ok(())
            },
            "the logit NaN",
        ),
        (
            |leaf| {
                leaf.logits.clear();
                Ok(())
            },
            "0 logits for the",
        ),
    ];
    for (fault, cause) in faults {
        let calls = Arc::new(AtomicUsize::new(0));
        let mine = search_over("nodes=20", move |leaves| {
            leaves[0].value = 0.5;
            if calls.fetch_add(1, Relaxed) == 5 { fault(&mut leaves[0]) } else { Ok(()) }
        });
        let (mut agent, game) = (mine.spawn(Rng::seed_from_u64(1)).unwrap(), Game::default());
        let error = agent.choose(&game, mine.limits()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(agent.choose(&game, mine.limits()).unwrap(), choose(&mine, &game, 1));
    }
}

#[test]
fn leaves_come_in_batches_and_leave_no_virtual_loss_behind() {
    for keys in ["policy=true", "preset=textbook,cutoff=0"] {
        let (network, sizes) = (Network::load("default", "".as_ref()).unwrap(), Arc::default());
        let seen: Arc<Mutex<Vec<usize>>> = Arc::clone(&sizes);
        let agent = search_over(&format!("{keys},nodes=800,leaves=32"), move |leaves| {
            seen.lock().unwrap().push(leaves.len());
            for leaf in leaves {
                leaf.value = expected_score(network.evaluate(&leaf.position).into()) as f32;
                let policy = network.policy(&leaf.position);
                leaf.logits
                    .iter_mut()
                    .zip(policy)
                    .for_each(|(logit, it)| *logit = libm::logf(it.1));
            }
            Ok(())
        });
        let limits = agent.limits().clone().with_tree(100);
        let choice = agent.spawn(Rng::seed_from_u64(0)).unwrap().choose(&Game::default(), &limits);
        let (choice, sizes) = (choice.unwrap(), sizes.lock().unwrap());
        assert_eq!((choice.nodes, sizes.iter().sum()), (Some(800), 800), "{keys}");
        assert!(sizes.iter().all(|&size| size <= 32) && 800 / sizes.len() >= 24, "{sizes:?}");
        let mut unchecked = choice.children;
        while let Some(node) = unchecked.pop() {
            let below: u32 = node.children.iter().map(|child| child.visits).sum();
            assert_eq!(below, node.visits.saturating_sub(1), "{keys}");
            assert!(node.q > 0.0, "{keys}");
            unchecked.extend(node.children);
        }
    }
}
