//! The keys on the way to a node, to which a return is a repetition.

pub(super) struct Path {
    keys: Vec<u64>,
    /// How many of them end in each value of their last bits. A zero rules a key out without a scan.
    counts: Box<[u16; Self::FILTER]>,
}

impl Path {
    const FILTER: usize = 1 << 11;

    pub(super) fn new() -> Self {
        Self { keys: Vec::new(), counts: Box::new([0; _]) }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: u64) {
        self.keys.push(key);
        self.counts[key as usize % Self::FILTER] += 1;
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        if let Some(key) = self.keys.pop() {
            self.counts[key as usize % Self::FILTER] -= 1;
        }
    }

    #[inline(always)]
    pub(super) fn contains(&self, key: u64) -> bool {
        self.counts[key as usize % Self::FILTER] != 0 && self.keys.contains(&key)
    }

    pub(super) fn keys(&self) -> &[u64] {
        &self.keys
    }
}
