//! Why a proof proves nothing.

/// The first thing wrong with a proof.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    /// The file is cut short, or fails its checksum.
    #[error("it is damaged, or not a proof: {0}")]
    Unreadable(#[from] std::io::Error),
    /// The claim makes no sense.
    #[error("its header is wrong: {0}")]
    Header(String),
    /// A step does not hold.
    #[error("{problem}, {place}")]
    Step {
        /// The moves that lead to it, in words.
        place: String,
        /// What is wrong there.
        problem: String,
    },
}
