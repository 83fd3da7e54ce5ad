//! The gradients against finite differences, and training as a whole.

use super::{adam::Matrix, row::Row, *};
use crate::tests::{plainly, positions, provenance};

const POLICY: Policy = Policy { stride: 1, weight: 0.5 };

/// Each position's value rises with the mover's pieces, and captures are its good moves.
fn dataset(count: usize) -> Dataset {
    let mut data = Dataset::default();
    for position in positions(count) {
        let captures = Vec::from_iter(
            position.moves().iter().filter(|mv| mv.is_capture()).map(|&mv| (mv, 1.0)),
        );
        let lead = position.us().len() as f32 - position.them().len() as f32;
        data.push(&position, (0.5 + 0.3 * lead).clamp(0.05, 0.95), &captures);
    }
    data
}

/// The batch's loss, by code that shares nothing with the trainer's.
fn loss(tensors: &Tensors<Vec<f32>>, batch: &[dataset::Example]) -> f64 {
    let of_example = |example: &dataset::Example| {
        let position = example.position();
        let (value, logits) = plainly(tensors, &position);
        let total: f64 = logits.iter().map(|&logit| libm::exp(logit)).sum();
        let surprise = |(squares, share): (_, f32)| {
            let place = position.moves().iter().position(|mv| mv.squares() == squares).unwrap();
            f64::from(share) * (libm::log(total) - logits[place])
        };
        let policy: f64 = example.policy().map(surprise).sum();
        libm::log(1.0 + libm::exp(value)) - value * f64::from(example.value())
            + f64::from(POLICY.weight) * policy
    };
    batch.iter().map(of_example).sum()
}

#[test]
fn gradients_match_finite_differences() {
    fn replace<const N: usize>(matrix: &mut Matrix<N>, gradient: &[Row<N>]) {
        matrix.weights = gradient.to_vec();
    }
    let (data, mut learner) = (dataset(200), Learner::random(Architecture::Loa2, 256, 1));
    // Some training first, so that units saturate as well as die.
    let schedule =
        Schedule { steps: 60, batch: 32, rate: 0.03, decay: 0.0, policy_weight: 0.5, seed: 1 };
    learner.train(&[&data], &schedule, || Ok::<_, ()>(())).unwrap();
    let weights = learner.to_floats();
    let batch = Vec::from_iter((0..20).map(|n| data.example(7 * n + 3, Symmetry::ALL[n % 8])));
    learner.model.learn(&batch, POLICY, None);

    // With the gradients in the weights' places, they come out in the same layout.
    let (found, mut heads) = (learner.model.head_gradients(), learner.model.heads.clone());
    replace(&mut heads.value_hidden, &found.value_hidden);
    replace(&mut heads.value, &found.value);
    replace(&mut heads.policy_hidden, &found.policy_hidden);
    replace(&mut heads.policy, &found.policy);
    learner.model.heads = heads;
    learner.model.strips.iter_mut().for_each(|strip| replace(&mut strip.matrix, &strip.gradient));
    let (gradients, mut rng) = (learner.to_floats(), ChaCha8Rng::seed_from_u64(2));

    for (tensor, gradient) in gradients.all().into_iter().enumerate() {
        let (mut steep, mut flat): (Vec<_>, Vec<_>) =
            (0..gradient.len()).partition(|&n| gradient[n].abs() > 1e-3);
        assert!(!steep.is_empty(), "tensor {tensor}");
        let places =
            [steep.partial_shuffle(&mut rng, 8).0, flat.partial_shuffle(&mut rng, 3).0].concat();
        for place in places {
            let moved = |by: f32| {
                let mut tensors = weights.all().map(Vec::clone);
                tensors[tensor][place] += by;
                (
                    f64::from(tensors[tensor][place]),
                    loss(&Tensors::from_array(weights.architecture, tensors), &batch),
                )
            };
            let (above, below) = (moved(1e-5), moved(-1e-5));
            let (slope, found) =
                ((above.1 - below.1) / (above.0 - below.0), f64::from(gradient[place]));
            assert!(
                (slope - found).abs() < 1e-4 + 1e-3 * slope.abs(),
                "{tensor}[{place}]: {found}, not {slope}"
            );
        }
    }
}

#[test]
fn training_learns_and_gives_the_same_bytes_on_any_threads() {
    let data = dataset(300);
    let schedule =
        Schedule { steps: 100, batch: 50, rate: 0.01, decay: 0.01, policy_weight: 0.1, seed: 1 };
    let [one, three] = [1, 3].map(|threads| {
        let mut learner = Learner::random(Architecture::Loa2, 128, 1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| learner.train(&[&data], &schedule, || Ok::<_, ()>(()))).unwrap();
        learner.network(&provenance())
    });
    assert_eq!(one, three);
    assert_eq!(Learner::new(&one).network(&provenance()), one);
    let [before, after] =
        [&Learner::random(Architecture::Loa2, 128, 1).network(&provenance()), &one]
            .map(|it| Learner::losses(it, &data));
    assert!(after.value().unwrap() < before.value().unwrap() - 0.08, "{before:?} {after:?}");
    assert!(after.policy().unwrap() < before.policy().unwrap() - 1.0, "{before:?} {after:?}");
}

#[test]
fn a_dataset_reads_back_unless_it_is_cut() {
    let (data, mut twice) = (dataset(50), dataset(50));
    twice.append(&data);
    assert_eq!(twice.to_bytes(), data.to_bytes().repeat(2));
    assert_eq!(Dataset::from_bytes(&twice.to_bytes()), Some(twice));
    assert_eq!(Dataset::from_bytes(&data.to_bytes()[1..]), None);
}
