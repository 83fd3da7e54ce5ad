//! How a page's results were made, and how to make them again.

/// The settings behind a page and the commands that repeat it, which end every page.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Provenance {
    introduction: String,
    commands: Vec<String>,
    settings: String,
}

impl Provenance {
    /// `settings` are shown as they are, and `introduction` leads up to the commands.
    pub fn new(introduction: &str, settings: &str) -> Self {
        let [introduction, settings] = [introduction, settings].map(str::to_owned);
        Self { introduction, commands: Vec::new(), settings }
    }

    /// For the folder of a `kind`, such as a run or a tune, that `loa reproduce` checks. `effect`
    /// says what that does, as in "plays every game again and compares".
    ///
    /// The words name the folder, since `--out` may write the page anywhere.
    pub fn of_folder(kind: &str, version: &str, seed: u64, effect: &str, settings: &str) -> Self {
        let introduction = format!(
            "Played by loa {version} with seed {seed}. In the {kind}'s folder, this {effect}:"
        );
        Self::new(&introduction, settings).command(["reproduce", "."])
    }

    /// Adds `loa` with these arguments, each quoted for a shell where it needs to be.
    #[must_use]
    pub fn command(mut self, arguments: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let quoted = arguments.into_iter().map(|argument| {
            // Only a NUL cannot be quoted, and a printable text has none.
            let argument = crate::draw::printable(argument.as_ref());
            shlex::try_quote(&argument).unwrap_or_default().into_owned()
        });
        self.commands.push(format!("loa {}", Vec::from_iter(quoted).join(" ")));
        self
    }
}
