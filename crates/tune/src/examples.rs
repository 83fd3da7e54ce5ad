//! Positions with their targets, in a part to learn from and a part that is held out.

/// A method's own compact form of some positions with their targets.
pub(crate) trait ExampleSet: Default + Send + Sync {
    fn count(&self) -> usize;

    fn add_all(&mut self, other: &Self);

    /// The content of a `.bin` file.
    fn encode(examples: &Examples<Self>) -> Vec<u8>;

    /// Reads such a file, unless it is damaged.
    fn decode(bytes: &[u8]) -> Option<Examples<Self>>;
}

/// Positions from whole games: no game has some in each part.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Examples<S> {
    pub(crate) training: S,
    pub(crate) validation: S,
}

impl<S: ExampleSet> Examples<S> {
    pub(crate) fn add_game(&mut self, game: &S, is_held_out: bool) {
        self.part(is_held_out).add_all(game);
    }

    pub(crate) fn part(&mut self, is_held_out: bool) -> &mut S {
        if is_held_out { &mut self.validation } else { &mut self.training }
    }
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    loa_files::sha256(bytes).expect("reading from memory cannot fail")
}

/// Whether `number` is in an evenly spread `share` of all numbers.
pub(crate) fn is_in_share(number: u64, share: f64) -> bool {
    let before = |count: u64| (count as f64 * share) as u64;
    before(number + 1) > before(number)
}
