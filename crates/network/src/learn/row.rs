//! Short vectors of floats.

/// Floats that start a cache line. Straddling two would halve the speed.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row<const N: usize>(pub(super) [f32; N]);

impl<const N: usize> Row<N> {
    pub(super) const ZERO: Self = Self([0.0; N]);

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        for lane in 0..N {
            self.0[lane] += other.0[lane];
        }
    }

    #[inline(always)]
    pub(super) fn add_scaled(&mut self, scale: f32, other: &Self) {
        for lane in 0..N {
            self.0[lane] += scale * other.0[lane];
        }
    }

    /// Summed in eight lanes, in the same order on every processor.
    #[inline(always)]
    pub(super) fn dot(&self, other: &Self) -> f32 {
        let mut sums = [0.0; 8];
        for (a, b) in self.0.as_chunks::<8>().0.iter().zip(other.0.as_chunks::<8>().0) {
            for lane in 0..8 {
                sums[lane] += a[lane] * b[lane];
            }
        }
        // Without this the compiler vectorises the final sum, at the cost of the products.
        let sums = std::hint::black_box(sums);
        ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]))
    }
}

/// `clamp` without its assertion, which would keep a loop from being vectorised.
#[inline(always)]
pub(super) fn clip(value: f32, least: f32, most: f32) -> f32 {
    let value = if value > least { value } else { least };
    if value < most { value } else { most }
}
