//! The sizes beyond which input is refused at once, before it can exhaust time or memory.

pub(crate) const BOOK_OPENINGS: usize = 1_000_000;
pub(crate) const OPENING_PLIES: u32 = 100;
pub(crate) const AGENTS: usize = 256;
pub(crate) const NAME_CHARS: usize = 200;
pub(crate) const VARIANTS: usize = 64;
pub(crate) const GAMES_PER_PAIRING: u64 = 10_000_000;
pub(crate) const GAMES: u64 = 100_000_000;
pub(crate) const SHARDS: u64 = 100_000;
/// The most threads that any work takes.
pub const THREADS: usize = 4096;
/// In milliseconds.
pub(crate) const TIME_MARGIN: std::ops::RangeInclusive<u64> = 0..=86_400_000;
