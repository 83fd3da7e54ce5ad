//! The two code paths, AVX2 and portable, which give identical results.
//!
//! All of this crate's `unsafe` is here. Hot code is generic over [`Cpu`] and inlined into
//! [`Cpu::enter`], where the compiler may use that path's instructions.
#![allow(unsafe_code)]

use std::sync::LazyLock;

/// A code path: proof that the processor has its instructions, and four-lane operations on them.
#[allow(missing_docs, reason = "the lane operations are what their names say")]
pub trait Cpu: Copy + Send + 'static {
    /// Four 64-bit lanes.
    type Lanes: Copy;

    /// Runs `work` with this path's instructions. What is not inlined into it goes without them.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;
    fn load(self, lanes: [u64; 4]) -> Self::Lanes;
    fn store(self, lanes: Self::Lanes) -> [u64; 4];
    fn and(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn and_not(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn or(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn xor(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// Shifts each lane by its own amount, toward h8 if `UP` and toward a1 if not.
    fn shift<const UP: bool>(self, lanes: Self::Lanes, by: [u64; 4]) -> Self::Lanes;
    /// The index of the set bit that has `n` set bits below it.
    fn nth_bit(self, set: u64, n: u32) -> u32;
}

/// Starts to bring `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    let _ = item;
}

/// Starts to bring any address, valid or not, into the second-level cache, which can wait for more
/// lines at once than the first.
#[inline(always)]
pub fn prefetch_far(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: as in `prefetch`.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
    }
    let _ = address;
}

/// Evaluates the body with the best available [`Cpu`] bound to the given name.
#[doc(hidden)]
#[macro_export]
macro_rules! with_cpu {
    (|$cpu:ident| $body:expr) => {
        match $crate::fast::accelerated() {
            Some($cpu) => $crate::fast::Cpu::enter(
                $cpu,
                #[inline(always)]
                || $body,
            ),
            None => {
                let $cpu = $crate::fast::Portable;
                $crate::fast::Cpu::enter($cpu, || $body)
            }
        }
    };
}

/// The AVX2 path, unless the processor lacks it or `LOA_PORTABLE=1` forbids it.
#[inline]
pub fn accelerated() -> Option<impl Cpu> {
    static CHOSEN: LazyLock<Option<Accelerated>> = LazyLock::new(|| {
        let forbidden = std::env::var_os("LOA_PORTABLE").is_some_and(|v| !v.is_empty() && v != "0");
        Accelerated::detect().filter(|_| !forbidden)
    });
    *CHOSEN
}

/// The name of the path in use.
pub fn path_name() -> &'static str {
    if accelerated().is_some() { "avx2" } else { "portable" }
}

/// The path that runs anywhere.
#[derive(Clone, Copy)]
pub struct Portable;

macro_rules! each_lane {
    (|$lane:ident| $value:expr) => {
        each_lane!($lane, $value, 0 1 2 3)
    };
    ($lane:ident, $value:expr, $($index:literal)*) => {
        [$({ let $lane = $index; $value }),*]
    };
}

impl Cpu for Portable {
    type Lanes = [u64; 4];

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, lanes: [u64; 4]) -> [u64; 4] {
        lanes
    }

    #[inline(always)]
    fn store(self, lanes: [u64; 4]) -> [u64; 4] {
        lanes
    }

    #[inline(always)]
    fn and(self, a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
        each_lane!(|i| a[i] & b[i])
    }

    #[inline(always)]
    fn and_not(self, a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
        each_lane!(|i| a[i] & !b[i])
    }

    #[inline(always)]
    fn or(self, a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
        each_lane!(|i| a[i] | b[i])
    }

    #[inline(always)]
    fn xor(self, a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
        each_lane!(|i| a[i] ^ b[i])
    }

    #[inline(always)]
    fn shift<const UP: bool>(self, lanes: [u64; 4], by: [u64; 4]) -> [u64; 4] {
        each_lane!(|i| if UP { lanes[i] << by[i] } else { lanes[i] >> by[i] })
    }

    #[inline(always)]
    fn nth_bit(self, set: u64, n: u32) -> u32 {
        (0..n).fold(set, |rest, _| rest & rest.wrapping_sub(1)).trailing_zeros()
    }
}

#[cfg(not(target_arch = "x86_64"))]
type Accelerated = Portable;

#[cfg(not(target_arch = "x86_64"))]
impl Portable {
    fn detect() -> Option<Self> {
        None
    }
}

#[cfg(target_arch = "x86_64")]
use avx2::Avx2 as Accelerated;

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::{arch::x86_64::*, mem::transmute};

    /// Only `detect` makes one.
    #[derive(Clone, Copy)]
    pub(super) struct Avx2(());

    impl Avx2 {
        pub(super) fn detect() -> Option<Self> {
            let present = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt");
            present.then_some(Self(()))
        }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    #[inline]
    fn with_features<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    macro_rules! detected {
        ($call:expr) => {
            // SAFETY: used only in methods of `Avx2`, whose existence proves the features present.
            unsafe { $call }
        };
    }

    impl super::Cpu for Avx2 {
        type Lanes = __m256i;

        #[inline(always)]
        fn enter<R>(self, work: impl FnOnce() -> R) -> R {
            detected!(with_features(work))
        }

        #[inline(always)]
        fn load(self, lanes: [u64; 4]) -> __m256i {
            // SAFETY: both types are 32 bytes in which any bits are valid.
            unsafe { transmute(lanes) }
        }

        #[inline(always)]
        fn store(self, lanes: __m256i) -> [u64; 4] {
            // SAFETY: both types are 32 bytes in which any bits are valid.
            unsafe { transmute(lanes) }
        }

        #[inline(always)]
        fn and(self, a: __m256i, b: __m256i) -> __m256i {
            detected!(_mm256_and_si256(a, b))
        }

        #[inline(always)]
        fn and_not(self, a: __m256i, b: __m256i) -> __m256i {
            detected!(_mm256_andnot_si256(b, a))
        }

        #[inline(always)]
        fn or(self, a: __m256i, b: __m256i) -> __m256i {
            detected!(_mm256_or_si256(a, b))
        }

        #[inline(always)]
        fn xor(self, a: __m256i, b: __m256i) -> __m256i {
            detected!(_mm256_xor_si256(a, b))
        }

        #[inline(always)]
        fn shift<const UP: bool>(self, lanes: __m256i, by: [u64; 4]) -> __m256i {
            let by = self.load(by);
            detected!(if UP { _mm256_sllv_epi64(lanes, by) } else { _mm256_srlv_epi64(lanes, by) })
        }

        #[inline(always)]
        fn nth_bit(self, set: u64, n: u32) -> u32 {
            detected!(_pdep_u64(1 << n, set)).trailing_zeros()
        }
    }
}
