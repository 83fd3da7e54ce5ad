//! Inference against plain arithmetic, and the file against damage.

use loa_core::{Bitboard, Color, Game, Position, Rules, fast::Portable, with_cpu};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};

use crate::{
    Activations,
    Architecture::{self, Loa1, Loa2},
    Features, MOVE_INPUTS, Network, Provenance,
    features::MOST_ACTIVE,
    file,
    tensors::{Layout, POLICY_UNITS, Tensors},
};

pub(crate) fn provenance() -> Provenance {
    Provenance { board_sizes: vec![8, 6], rules: Rules::TOURNAMENT }
}

/// From random games on every board.
pub(crate) fn positions(count: usize) -> Vec<Position> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let position = |number: usize| {
        let mut game =
            Game::new(Position::standard(4 + number as u8 % 5).unwrap(), Rules::STANDARD);
        for _ in 0..number % 31 {
            let _ = game.play(game.pick_move(|count| rng.random_range(0..count)));
        }
        *game.position()
    };
    (0..count).map(position).collect()
}

/// Boards as full and as empty as a FEN may make them.
fn crowded_positions() -> Vec<Position> {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let position = |number: usize| {
        let [a, b, c]: [u64; 3] = rng.random();
        let (black, white) = [(a, !a), (a & b, !a & c), (a & b & c, !a), (1, !1)][number % 4];
        Position::new(8, Bitboard(black), Bitboard(white), Color::ALL[number / 4 % 2]).ok()
    };
    (0..200).filter_map(position).collect()
}

fn tensors(
    architecture: Architecture,
    width: usize,
    mut integer: impl FnMut(&Layout) -> i32,
) -> Tensors<Vec<i32>> {
    Layout::of(architecture, width)
        .map(width, |layout, _| (0..layout.len()).map(|_| integer(layout)).collect())
}

fn network(tensors: &Tensors<Vec<i32>>) -> Network {
    Network::from_bytes(file::write(tensors, &provenance())).unwrap()
}

fn outputs(network: &Network, position: &Position) -> (i32, Vec<f32>) {
    let (mut activations, moves) = (Activations::new(network), position.moves());
    let mut logits = vec![0.0; moves.len()];
    with_cpu!(|cpu| activations.policy(cpu, position, &moves, &mut logits));
    (with_cpu!(|cpu| activations.value(cpu, position)), logits)
}

/// The architecture as docs/learning.md states it, in floats: the value's logit and the moves'.
pub(crate) fn plainly(tensors: &Tensors<Vec<f32>>, position: &Position) -> (f64, Vec<f64>) {
    let (features, width) =
        (Features::new(Portable, tensors.architecture, position), tensors.input_bias.len());
    let mut sums = Vec::from_iter(tensors.input_bias.iter().map(|&bias| f64::from(bias)));
    features.each_input(|input| {
        sums.iter_mut()
            .zip(&tensors.input[input * width..])
            .for_each(|(sum, &w)| *sum += f64::from(w));
    });
    let pairs = Vec::from_iter(sums.chunks(2).map(|p| p[0].clamp(0.0, 1.0) * p[1].clamp(0.0, 1.0)));
    let dot = |weights: &[f32], inputs: &[f64]| -> f64 {
        weights.iter().zip(inputs).map(|(&weight, input)| f64::from(weight) * input).sum()
    };
    let hidden = |weights: &[f32], biases: &[f32]| {
        let unit =
            |(row, &bias): (&[f32], &f32)| (dot(row, &pairs) + f64::from(bias)).clamp(0.0, 6.0);
        Vec::from_iter(weights.chunks(width / 2).zip(biases).map(unit))
    };
    let value = dot(&tensors.value, &hidden(&tensors.value_hidden, &tensors.value_hidden_bias));
    let units = hidden(&tensors.policy_hidden, &tensors.policy_hidden_bias);
    let logit = |&mv| {
        let rows = features.move_inputs(mv).map(|input| &tensors.policy[input * POLICY_UNITS..]);
        rows.iter().map(|row| dot(row, &units)).sum()
    };
    (value + f64::from(tensors.value_bias[0]), position.moves().iter().map(logit).collect())
}

fn floats(tensors: &Tensors<Vec<i32>>) -> Tensors<Vec<f32>> {
    let scaled = |layout: &Layout, values: &Vec<i32>| {
        values.iter().map(|&n| n as f32 / layout.scale).collect()
    };
    tensors.map(tensors.input_bias.len(), scaled)
}

fn ordinary(architecture: Architecture, width: usize) -> Tensors<Vec<i32>> {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    tensors(architecture, width, |layout| (rng.random_range(-0.3..0.3) * layout.scale) as i32)
}

#[test]
fn the_integers_follow_the_floats_and_both_paths_agree() {
    for (architecture, width) in [(Loa1, 128), (Loa1, 384), (Loa2, 128), (Loa2, 256)] {
        let tensors = ordinary(architecture, width);
        let (network, floats) = (network(&tensors), floats(&tensors));
        let (portable, mut values) = (network.on_the_portable_path(), Vec::new());
        for position in positions(100).iter().chain(&crowded_positions()) {
            let ((value, logits), due) = (outputs(&network, position), plainly(&floats, position));
            assert_eq!((value, logits.clone()), outputs(&portable, position));
            assert!((f64::from(value) - due.0 * 400.0 / std::f64::consts::LN_10).abs() < 1.0);
            assert!(
                logits.iter().zip(due.1).all(|(&logit, due)| (f64::from(logit) - due).abs() < 0.03)
            );
            values.push(value);
        }
        assert!(values.iter().max().unwrap() - values.iter().min().unwrap() > 50);
    }
}

#[test]
fn a_value_does_not_depend_on_the_positions_before_it() {
    let network = network(&ordinary(Loa2, 128));
    let mut used = Activations::new(&network);
    // More shapes than the cache holds, each met again with the other side to move.
    for position in positions(1500).iter().flat_map(|position| [*position, position.passed()]) {
        let fresh = Activations::new(&network).value(Portable, &position);
        assert_eq!(used.value(Portable, &position), fresh, "{position}");
    }
}

#[test]
fn weights_at_their_limits_overflow_nothing() {
    for (width, signs) in [(128, [1, 1]), (1024, [1, 1]), (1024, [1, -1]), (128, [-1, 1])] {
        let sign = |layout: &Layout| signs[usize::from(!layout.name.starts_with("input"))];
        let tensors = tensors(Loa1, width, |layout| sign(layout) * layout.limit);
        let (network, floats) = (network(&tensors), floats(&tensors));
        let portable = network.on_the_portable_path();
        for position in &crowded_positions()[..8] {
            let ((value, logits), due) = (outputs(&network, position), plainly(&floats, position));
            assert_eq!((value, logits.clone()), outputs(&portable, position));
            assert_eq!(f64::from(value), (due.0 * 173.7).clamp(-2e4, 2e4));
            assert!(
                logits.iter().zip(due.1).all(|(&logit, due)| (f64::from(logit) - due).abs() < 0.01)
            );
        }
    }
}

#[test]
fn inputs_are_within_their_bounds() {
    for position in positions(500).iter().chain(&crowded_positions()) {
        for (_, architecture) in Architecture::NAMED {
            let (features, mut inputs) =
                (Features::new(Portable, architecture, position), Vec::new());
            features.each_input(|input| inputs.push(input));
            assert!(inputs.len() <= MOST_ACTIVE);
            assert!(inputs.iter().all(|&input| input < architecture.inputs()));
            for &mv in &position.moves() {
                assert!(features.move_inputs(mv).iter().all(|&input| input < MOVE_INPUTS));
            }
        }
    }
}

type Parts = Vec<(String, Dtype, Vec<usize>, Vec<u8>)>;

/// A file as another program would write it, after `change`.
fn rewritten(metadata: [&str; 3], change: impl FnOnce(&mut Parts)) -> Vec<u8> {
    let (layouts, floats) = (Layout::of(Loa1, 128), floats(&ordinary(Loa1, 128)));
    let part = |(layout, values): (&Layout, &Vec<f32>)| {
        let data = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        (layout.name.to_owned(), Dtype::F32, layout.shape.clone(), data)
    };
    let mut parts: Parts = layouts.all().into_iter().zip(floats.all()).map(part).collect();
    change(&mut parts);
    let views = parts.iter().map(|(name, dtype, shape, data)| {
        (name, TensorView::new(*dtype, shape.clone(), data).unwrap())
    });
    let entries = ["architecture", "board_size", "rules"].into_iter().zip(metadata);
    let metadata =
        entries.filter(|(_, text)| !text.is_empty()).map(|(key, text)| (key.into(), text.into()));
    safetensors::serialize(views, Some(metadata.collect())).unwrap()
}

const METADATA: [&str; 3] = ["loa-1", "8,6", "tournament"];

#[test]
fn a_file_reads_back_and_floats_give_the_same_network() {
    let (tensors, from_floats) =
        (ordinary(Loa1, 128), Network::from_bytes(rewritten(METADATA, |_| {})).unwrap());
    for network in [network(&tensors), from_floats] {
        assert!(network.tensors() == tensors);
        assert_eq!((network.provenance(), network.width()), (&provenance(), 128));
    }
    let second = ordinary(Loa2, 128);
    assert!(network(&second).tensors() == second && network(&second).architecture() == Loa2);
    let bytes = file::write(&tensors, &provenance());
    assert_eq!(
        SafeTensors::deserialize(&bytes).unwrap().tensor("input.weight").unwrap().dtype(),
        Dtype::I8
    );
}

#[test]
fn every_kind_of_float_and_a_wrapped_models_names_are_read() {
    // As numpy and ml_dtypes encode 1, -0.375, 2⁻²⁰ and 0. The third is a subnormal float16.
    let halves = |bits: [u16; 4]| Vec::from_iter(bits.into_iter().flat_map(u16::to_le_bytes));
    let doubles = [1.0, -0.375, 1.0 / 1_048_576.0, 0.0].into_iter().flat_map(f64::to_le_bytes);
    for (dtype, prefix, four_values) in [
        (Dtype::F64, "_orig_mod.", doubles.collect()),
        (Dtype::F16, "module.", halves([0x3c00, 0xb600, 0x0010, 0])),
        (Dtype::BF16, "module._orig_mod.", halves([0x3f80, 0xbec0, 0x3580, 0])),
    ] {
        let bytes = rewritten(METADATA, |parts| {
            (parts[3].1, parts[3].3) = (dtype, four_values.repeat(4));
            parts.iter_mut().for_each(|part| part.0.insert_str(0, prefix));
        });
        let mut expected = ordinary(Loa1, 128);
        expected.value_hidden_bias = [1 << 20, -3 << 17, 1, 0].repeat(4);
        assert!(Network::from_bytes(bytes).unwrap().tensors() == expected, "{dtype}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let sound = file::write(&ordinary(Loa1, 128), &provenance());
    let with_float = |part: usize, value: f32| {
        rewritten(METADATA, |parts| parts[part].3[..4].copy_from_slice(&value.to_le_bytes()))
    };
    let mut too_large = ordinary(Loa1, 128);
    too_large.input_bias[5] = 30_000;
    for (bytes, cause) in [
        (Vec::new(), "no safetensors file"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), "no safetensors file"),
        (sound[..sound.len() - 1].to_vec(), "damaged"),
        ([&sound[..], &[0]].concat(), "damaged"),
        (rewritten(["", "", ""], |_| {}), "not a loa network"),
        (rewritten(["loa-3", "8", "standard"], |_| {}), "the architecture is `loa-3`"),
        (rewritten(["loa-2", "8", "standard"], |_| {}), "[4045, 128], not [5653, 128]"),
        (rewritten(["loa-1", "9", "standard"], |_| {}), "board_size must be from 4 to 8"),
        (rewritten(["loa-1", "8", "chess"], |_| {}), "its rules"),
        (rewritten(METADATA, |parts| drop(parts.remove(4))), "no tensor value.weight"),
        (rewritten(METADATA, |parts| parts[4].0 = "extra".into()), "has no tensor `extra`"),
        (rewritten(METADATA, |parts| parts[2].2.reverse()), "has the shape [64, 16], not [16, 64]"),
        (rewritten(METADATA, |parts| parts[1].2 = vec![2, 64]), "the width must be"),
        (rewritten(METADATA, |parts| parts[0].1 = Dtype::I32), "is I32, and must be I8, F16, BF16"),
        (rewritten(METADATA, |parts| parts[4].0 = "module.value.bias".into()), "two tensors"),
        (with_float(0, 1.5), "input.weight holds 1.5"),
        (with_float(8, f32::NAN), "policy.weight holds NaN"),
        (file::write(&too_large, &provenance()), "so that no sum can overflow"),
    ] {
        let error = Network::from_bytes(bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
