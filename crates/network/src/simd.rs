//! The three inner loops of inference, in AVX2 and portably. They are exact, so the two agree.
//!
//! All of this crate's `unsafe` is here.
#![allow(unsafe_code)]

use crate::{
    Features,
    features::MOST_INPUTS,
    tensors::{BITS, INPUT_BITS, POLICY_UNITS, WIDTH_STEP},
};

/// The pairs of units in a tile of the first layer. Each pair gives one activation.
pub(crate) const PAIRS: usize = WIDTH_STEP / 2;
const ONE: i16 = 1 << INPUT_BITS;
const PRODUCT_SHIFT: i32 = (2 * INPUT_BITS - BITS) as i32;

/// Lanes that share no cache line with others.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Lanes<const N: usize>(pub(crate) [i16; N]);

/// Two 8-bit weights in one lane: the second above the first, which is raised by 128.
///
/// Summing rows is bound by memory, so halving them nearly halves the time. One sum of the whole
/// lanes and one of their upper bytes give back both sums.
pub(crate) fn pack(first: i32, second: i32) -> i16 {
    (second * 256 + first + 128) as i16
}

/// One tile of the first layer.
pub(crate) struct Tile {
    /// A row of [`pack`]ed pairs for each input, and then zeros, so that the bound is a constant.
    pub(crate) rows: Box<[Lanes<PAIRS>; MOST_INPUTS]>,
    /// Of the pairs' first units, and of their second.
    pub(crate) biases: [Lanes<PAIRS>; 2],
}

/// The inputs that are on.
pub(crate) trait Active {
    fn each(&self, on: impl FnMut(usize));
}

impl Active for Features {
    #[inline(always)]
    fn each(&self, on: impl FnMut(usize)) {
        self.each_input(on);
    }
}

impl Active for &[u16] {
    #[inline(always)]
    fn each(&self, mut on: impl FnMut(usize)) {
        for &input in *self {
            on(input.into());
        }
    }
}

/// Sixteen units of a dense layer.
pub(crate) struct Dense {
    /// For each two inputs, each unit's two weights.
    pub(crate) weights: Vec<Lanes<32>>,
    pub(crate) biases: [i32; 16],
}

/// Which loops run. Only a processor that has AVX2 can make one that uses it.
#[derive(Clone, Copy)]
pub(crate) struct Path {
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    is_avx2: bool,
}

macro_rules! on_path {
    ($path:expr, $kernel:ident($($argument:expr),*)) => {{
        #[cfg(target_arch = "x86_64")]
        if $path.is_avx2 {
            // SAFETY: `is_avx2` is set only where the processor has AVX2.
            return unsafe { avx2::$kernel($($argument),*) };
        }
        portable::$kernel($($argument),*)
    }};
}

impl Path {
    #[cfg(test)]
    pub(crate) const PORTABLE: Self = Self { is_avx2: false };

    pub(crate) fn detect() -> Self {
        Self { is_avx2: loa_core::fast::accelerated().is_some() }
    }

    /// Sums the `active` rows, clips each unit to 0..1 and multiplies each pair.
    #[inline(always)]
    pub(crate) fn activate(self, tile: &Tile, active: &impl Active, out: &mut Lanes<PAIRS>) {
        on_path!(self, activate(tile, active, out))
    }

    /// The units' sums over `inputs`.
    #[inline(always)]
    pub(crate) fn dense(self, layer: &Dense, inputs: &[Lanes<PAIRS>]) -> [i32; 16] {
        // Returned by value, the two paths' sums would be merged piece by piece, which is slow.
        let mut sums = layer.biases;
        self.add_dense(layer, inputs, &mut sums);
        sums
    }

    #[inline(always)]
    fn add_dense(self, layer: &Dense, inputs: &[Lanes<PAIRS>], sums: &mut [i32; 16]) {
        on_path!(self, add_dense(layer, inputs, sums))
    }

    /// The dot product of `hidden` with the sum of some of the `rows`.
    #[inline(always)]
    pub(crate) fn score<const N: usize>(
        self,
        rows: &[Lanes<POLICY_UNITS>],
        active: [usize; N],
        hidden: &Lanes<POLICY_UNITS>,
    ) -> i32 {
        on_path!(self, score(rows, active, hidden))
    }
}

mod portable {
    use super::*;

    pub(super) fn activate(tile: &Tile, active: &impl Active, out: &mut Lanes<PAIRS>) {
        let (mut whole, mut upper) = ([0_i16; PAIRS], [0_i16; PAIRS]);
        let mut count = 0;
        active.each(
            #[inline(always)]
            |input| {
                let row = &tile.rows[input].0;
                count += 1;
                for lane in 0..PAIRS {
                    whole[lane] = whole[lane].wrapping_add(row[lane]);
                    upper[lane] = upper[lane].wrapping_add(row[lane] >> 8);
                }
            },
        );
        for lane in 0..PAIRS {
            let lower = whole[lane].wrapping_sub(upper[lane] << 8).wrapping_sub(128 * count);
            let first = (lower + tile.biases[0].0[lane]).clamp(0, ONE);
            let second = (upper[lane] + tile.biases[1].0[lane]).clamp(0, ONE);
            out.0[lane] = (first * second + (1 << (PRODUCT_SHIFT - 1))) >> PRODUCT_SHIFT;
        }
    }

    pub(super) fn add_dense(layer: &Dense, inputs: &[Lanes<PAIRS>], sums: &mut [i32; 16]) {
        let pairs = inputs.iter().flat_map(|tile| tile.0.as_chunks::<2>().0);
        for (&[a, b], weights) in pairs.zip(&layer.weights).filter(|(pair, _)| **pair != [0, 0]) {
            for (sum, &[for_a, for_b]) in sums.iter_mut().zip(weights.0.as_chunks::<2>().0) {
                *sum += i32::from(a) * i32::from(for_a) + i32::from(b) * i32::from(for_b);
            }
        }
    }

    pub(super) fn score<const N: usize>(
        rows: &[Lanes<POLICY_UNITS>],
        active: [usize; N],
        hidden: &Lanes<POLICY_UNITS>,
    ) -> i32 {
        let mut sums = [0_i16; POLICY_UNITS];
        for input in active {
            sums.iter_mut().zip(rows[input].0).for_each(|(sum, weight)| *sum += weight);
        }
        sums.iter().zip(hidden.0).map(|(&sum, unit)| i32::from(sum) * i32::from(unit)).sum()
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::{arch::x86_64::*, mem::transmute};

    use super::*;

    /// Register `n` of some lanes.
    #[inline(always)]
    fn load<const N: usize>(lanes: &Lanes<N>, n: usize) -> __m256i {
        // SAFETY: both types are 32 bytes in which any bits are valid.
        unsafe { transmute::<[i16; 16], _>(lanes.0.as_chunks().0[n]) }
    }

    #[inline(always)]
    fn integers(register: __m256i) -> [i32; 8] {
        // SAFETY: both types are 32 bytes in which any bits are valid.
        unsafe { transmute(register) }
    }

    #[target_feature(enable = "avx2")]
    #[inline]
    pub(super) fn activate(tile: &Tile, active: &impl Active, out: &mut Lanes<PAIRS>) {
        let zero = _mm256_setzero_si256();
        let (mut whole, mut upper) = ([zero; PAIRS / 16], [zero; PAIRS / 16]);
        let (rows, mut count) = (&*tile.rows, 0);
        active.each(|input| {
            let row = &rows[input];
            count += 1;
            for n in 0..PAIRS / 16 {
                whole[n] = _mm256_add_epi16(whole[n], load(row, n));
                upper[n] = _mm256_add_epi16(upper[n], _mm256_srai_epi16::<8>(load(row, n)));
            }
        });
        let (one, raised) = (_mm256_set1_epi16(ONE), _mm256_set1_epi16(128 * count));
        let clip = |sum| _mm256_min_epi16(_mm256_max_epi16(sum, zero), one);
        for (n, out) in out.0.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let excess = _mm256_add_epi16(_mm256_slli_epi16::<8>(upper[n]), raised);
            let lower = _mm256_sub_epi16(whole[n], excess);
            let first = clip(_mm256_add_epi16(lower, load(&tile.biases[0], n)));
            let second = clip(_mm256_add_epi16(upper[n], load(&tile.biases[1], n)));
            // This multiply rounds and drops 15 bits, so the factors are raised by the difference.
            let first = _mm256_slli_epi16::<6>(first);
            let product =
                _mm256_mulhrs_epi16(first, _mm256_slli_epi16::<{ 15 - 6 - PRODUCT_SHIFT }>(second));
            // SAFETY: both types are 32 bytes in which any bits are valid.
            *out = unsafe { transmute::<__m256i, [i16; 16]>(product) };
        }
    }

    #[target_feature(enable = "avx2")]
    #[inline]
    pub(super) fn add_dense(layer: &Dense, inputs: &[Lanes<PAIRS>], out: &mut [i32; 16]) {
        // SAFETY: both types are 64 bytes in which any bits are valid.
        let mut sums = unsafe { transmute::<[i32; 16], [__m256i; 2]>(*out) };
        for (tile, weights) in inputs.iter().zip(layer.weights.as_chunks::<{ PAIRS / 2 }>().0) {
            for (pair, weights) in tile.0.as_chunks::<2>().0.iter().zip(weights) {
                // SAFETY: both types are 4 bytes in which any bits are valid.
                let pair = _mm256_set1_epi32(unsafe { transmute::<[i16; 2], i32>(*pair) });
                for (n, sum) in sums.iter_mut().enumerate() {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, load(weights, n)));
                }
            }
        }
        // SAFETY: as above.
        *out = unsafe { transmute::<[__m256i; 2], [i32; 16]>(sums) };
    }

    #[target_feature(enable = "avx2")]
    #[inline]
    pub(super) fn score<const N: usize>(
        rows: &[Lanes<POLICY_UNITS>],
        active: [usize; N],
        hidden: &Lanes<POLICY_UNITS>,
    ) -> i32 {
        let mut total = _mm256_setzero_si256();
        for n in 0..POLICY_UNITS / 16 {
            let mut sum = _mm256_setzero_si256();
            for input in active {
                sum = _mm256_add_epi16(sum, load(&rows[input], n));
            }
            total = _mm256_add_epi32(total, _mm256_madd_epi16(sum, load(hidden, n)));
        }
        integers(total).into_iter().fold(0, i32::wrapping_add)
    }
}
