//! Running the network, in integers.

use loa_core::{Move, Position, fast::Cpu};

use crate::{
    Architecture, Features, Network,
    features::{MOST_ACTIVE, MOST_INPUTS},
    shape::ShapeCache,
    simd::{Dense, Lanes, PAIRS, Path, Tile, pack},
    tensors::{BITS, CEILING, POLICY_UNITS, Tensors, VALUE_UNITS, WIDTH_STEP, WIDTHS},
};

/// 400 / ln 10 with `BITS` bits of fraction: a logit in points.
const POINTS_IN_LOGIT: i64 = 177_887;
/// The bound on every evaluation, which keeps it apart from proofs.
const MOST_POINTS: i64 = 20_000;
/// The policy's hidden units lose this many bits, so that a move's sum fits an i32.
const POLICY_SHIFT: u32 = 3;

/// The weights, laid out for the inner loops.
pub(crate) struct Layers {
    pub(crate) architecture: Architecture,
    pub(crate) path: Path,
    tiles: Vec<Tile>,
    value_hidden: Dense,
    value: [i32; VALUE_UNITS],
    value_bias: i32,
    policy_hidden: [Dense; POLICY_UNITS / 16],
    policy: Vec<Lanes<POLICY_UNITS>>,
}

fn lanes<const N: usize>(value: impl Fn(usize) -> i32) -> Lanes<N> {
    Lanes(std::array::from_fn(|lane| value(lane) as i16))
}

impl Layers {
    pub(crate) fn new(tensors: &Tensors<Vec<i32>>) -> Self {
        let (width, inputs) = (tensors.input_bias.len(), tensors.input_bias.len() / 2);
        let tile = |first: usize| Tile {
            rows: (tensors.input.chunks(width))
                .map(|row| lanes(|n| pack(row[first + 2 * n], row[first + 2 * n + 1]).into()))
                .chain(std::iter::repeat(Lanes([0; PAIRS])))
                .take(MOST_INPUTS)
                .collect::<Vec<_>>()
                .try_into()
                .unwrap_or_else(|_| unreachable!("that many were taken")),
            biases: [0, 1].map(|which| lanes(|n| tensors.input_bias[first + 2 * n + which])),
        };
        let dense = |weights: &[i32], biases: &[i32], first: usize| Dense {
            weights: (0..inputs / 2)
                .map(|pair| lanes(|n| weights[(first + n / 2) * inputs + 2 * pair + n % 2]))
                .collect(),
            biases: std::array::from_fn(|unit| biases[first + unit]),
        };
        Self {
            architecture: tensors.architecture,
            path: Path::detect(),
            tiles: (0..width).step_by(WIDTH_STEP).map(tile).collect(),
            value_hidden: dense(&tensors.value_hidden, &tensors.value_hidden_bias, 0),
            value: std::array::from_fn(|unit| tensors.value[unit]),
            value_bias: tensors.value_bias[0],
            policy_hidden: std::array::from_fn(|n| {
                dense(&tensors.policy_hidden, &tensors.policy_hidden_bias, 16 * n)
            }),
            policy: tensors.policy.chunks(POLICY_UNITS).map(|row| lanes(|n| row[n])).collect(),
        }
    }

    #[inline(always)]
    fn activate(&self, features: &Features, units: &mut [Lanes<PAIRS>]) {
        // One tile adds each row as it is named, so that the loads overlap the naming.
        if let [tile] = &self.tiles[..] {
            return self.path.activate(tile, features, &mut units[0]);
        }
        let (mut active, mut count) = ([0; MOST_ACTIVE], 0);
        features.each_input(
            #[inline(always)]
            |input| {
                active[count] = input as u16;
                count += 1;
            },
        );
        for (tile, units) in self.tiles.iter().zip(units) {
            self.path.activate(tile, &&active[..count], units);
        }
    }

    #[inline(always)]
    fn value(&self, units: &[Lanes<PAIRS>]) -> i32 {
        let mut logit = self.value_bias;
        for (&sum, &weight) in self.path.dense(&self.value_hidden, units).iter().zip(&self.value) {
            logit += relu6(sum, 0) * weight;
        }
        let points = (i64::from(logit) * POINTS_IN_LOGIT + (1 << (3 * BITS - 1))) >> (3 * BITS);
        points.clamp(-MOST_POINTS, MOST_POINTS) as i32
    }
}

/// Clips a hidden unit's sum, and rounds it to `BITS - shift` bits of fraction.
#[inline(always)]
fn relu6(sum: i32, shift: u32) -> i32 {
    (sum.clamp(0, CEILING << (2 * BITS)) + (1 << (BITS + shift - 1))) >> (BITS + shift)
}

/// A network with its first layer for the last position asked about, which both heads share.
///
/// That layer is summed afresh for each position. One move changes so many inputs, through the
/// groups, the attacks and the centres of mass, that updating it would save little.
#[derive(Clone)]
pub struct Activations {
    network: Network,
    shapes: ShapeCache,
    features: Option<Features>,
    units: [Lanes<PAIRS>; *WIDTHS.end() / WIDTH_STEP],
}

impl Activations {
    /// Room for one search to run `network` in.
    pub fn new(network: &Network) -> Self {
        Self {
            network: network.clone(),
            shapes: ShapeCache::new(),
            features: None,
            units: [Lanes([0; PAIRS]); _],
        }
    }

    /// The value of `position` to its side to move, in points.
    // One copy for all callers: inlined into each, it would crowd the instruction cache.
    #[inline(never)]
    pub fn value<C: Cpu>(&mut self, cpu: C, position: &Position) -> i32 {
        cpu.enter(
            #[inline(always)]
            || {
                let shapes = [self.shapes.of(position.us()), self.shapes.of(position.them())];
                let layers = self.network.layers();
                let features = Features::with_shapes(cpu, layers.architecture, position, shapes);
                let features = &*self.features.insert(features);
                layers.activate(features, &mut self.units);
                layers.value(&self.units)
            },
        )
    }

    /// Sets the logit of each of `moves`, which are legal in `position`.
    /// A pass has no rivals, so its logit means nothing.
    #[inline(always)]
    pub fn policy<C: Cpu>(
        &mut self,
        cpu: C,
        position: &Position,
        moves: &[Move],
        logits: &mut [f32],
    ) {
        if !self.features.as_ref().is_some_and(|last| last.are_of(position)) {
            self.value(cpu, position);
        }
        let (layers, Some(features)) = (self.network.layers(), &self.features) else { return };
        let mut hidden = Lanes([0; POLICY_UNITS]);
        for (layer, units) in layers.policy_hidden.iter().zip(hidden.0.as_chunks_mut::<16>().0) {
            for (unit, sum) in units.iter_mut().zip(layers.path.dense(layer, &self.units)) {
                *unit = relu6(sum, POLICY_SHIFT) as i16;
            }
        }
        for (logit, &mv) in logits.iter_mut().zip(moves) {
            let sum = layers.path.score(&layers.policy, features.move_inputs(mv), &hidden);
            *logit = sum as f32 / (1 << (2 * BITS - POLICY_SHIFT)) as f32;
        }
    }
}
