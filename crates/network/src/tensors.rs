//! The network's shape, and the fixed point in which it plays.

use std::ops::RangeInclusive;

use crate::{
    Architecture,
    features::{ACTIVE_IN_MOVE, MOST_ACTIVE, MOVE_INPUTS},
};

/// The widths that the first layer may have, in steps of [`WIDTH_STEP`].
pub const WIDTHS: RangeInclusive<usize> = WIDTH_STEP..=1024;
/// The first layer is summed in tiles of this many units, which fit the registers.
pub const WIDTH_STEP: usize = 128;
pub(crate) const VALUE_UNITS: usize = 16;
pub(crate) const POLICY_UNITS: usize = 32;
/// Hidden units are clipped to this: ReLU6.
pub(crate) const CEILING: i32 = 6;

/// The first layer's 1 is 2 to this power.
pub(crate) const INPUT_BITS: u32 = 7;
/// The same for every later weight and activation. Their biases have twice the bits.
pub(crate) const BITS: u32 = 10;

/// Everything that training changes, in fixed point or not. Matrices are laid out as PyTorch's.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tensors<T> {
    pub(crate) architecture: Architecture,
    pub(crate) input: T,
    pub(crate) input_bias: T,
    pub(crate) value_hidden: T,
    pub(crate) value_hidden_bias: T,
    pub(crate) value: T,
    pub(crate) value_bias: T,
    pub(crate) policy_hidden: T,
    pub(crate) policy_hidden_bias: T,
    pub(crate) policy: T,
}

impl<T> Tensors<T> {
    pub(crate) fn from_array(architecture: Architecture, tensors: [T; 9]) -> Self {
        let [
            input,
            input_bias,
            value_hidden,
            value_hidden_bias,
            value,
            value_bias,
            policy_hidden,
            policy_hidden_bias,
            policy,
        ] = tensors;
        Self {
            architecture,
            input,
            input_bias,
            value_hidden,
            value_hidden_bias,
            value,
            value_bias,
            policy_hidden,
            policy_hidden_bias,
            policy,
        }
    }

    pub(crate) fn all(&self) -> [&T; 9] {
        [
            &self.input,
            &self.input_bias,
            &self.value_hidden,
            &self.value_hidden_bias,
            &self.value,
            &self.value_bias,
            &self.policy_hidden,
            &self.policy_hidden_bias,
            &self.policy,
        ]
    }

    /// Applies `convert` to each tensor, with its layout.
    pub(crate) fn map<U>(
        &self,
        width: usize,
        mut convert: impl FnMut(&Layout, &T) -> U,
    ) -> Tensors<U> {
        let layouts = Layout::of(self.architecture, width);
        Tensors::from_array(
            self.architecture,
            std::array::from_fn(|n| convert(layouts.all()[n], self.all()[n])),
        )
    }
}

/// How one tensor is stored.
pub(crate) struct Layout {
    pub(crate) name: &'static str,
    pub(crate) shape: Vec<usize>,
    /// The size of each integer.
    pub(crate) bytes: usize,
    /// The integer that stands for 1.
    pub(crate) scale: f32,
    /// No sum can overflow while each integer is within this.
    pub(crate) limit: i32,
}

impl Layout {
    pub(crate) fn of(architecture: Architecture, width: usize) -> Tensors<Self> {
        let layout = |name, shape: &[usize], bytes, bits: u32, limit| Self {
            name,
            shape: shape.to_vec(),
            bytes,
            scale: (1 << bits) as f32,
            limit,
        };
        let short = i32::from(i16::MAX);
        // A layer's bias may fill an eighth of an i32, and its weighted inputs the rest.
        let bias = |name, units| layout(name, &[units], 4, 2 * BITS, i32::MAX / 8);
        let weights = |name, units, inputs: usize, most_input: i32| {
            let limit = i32::MAX / 8 * 7 / (inputs as i32 * (most_input << BITS));
            layout(name, &[units, inputs], 2, BITS, limit.min(short))
        };
        Tensors {
            architecture,
            input: layout("input.weight", &[architecture.inputs(), width], 1, INPUT_BITS, 127),
            input_bias: layout(
                "input.bias",
                &[width],
                2,
                INPUT_BITS,
                short - 127 * MOST_ACTIVE as i32,
            ),
            value_hidden: weights("value_hidden.weight", VALUE_UNITS, width / 2, 1),
            value_hidden_bias: bias("value_hidden.bias", VALUE_UNITS),
            value: weights("value.weight", 1, VALUE_UNITS, CEILING),
            value_bias: bias("value.bias", 1),
            policy_hidden: weights("policy_hidden.weight", POLICY_UNITS, width / 2, 1),
            policy_hidden_bias: bias("policy_hidden.bias", POLICY_UNITS),
            policy: layout(
                "policy.weight",
                &[MOVE_INPUTS, POLICY_UNITS],
                2,
                BITS,
                short / ACTIVE_IN_MOVE as i32,
            ),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// The largest value that it can hold.
    pub(crate) fn most(&self) -> f32 {
        self.limit as f32 / self.scale
    }
}
