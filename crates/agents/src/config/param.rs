//! Declaring a parameter, once, for every use of it.

use std::{collections::BTreeMap, fmt, ops::RangeInclusive, panic::RefUnwindSafe};

use super::{AgentSpec, Bundle, PRESET, Settings, Value, dependence::Dependence};

pub(crate) const FILES: &str = "files";
pub(crate) const ORDER: &str = "option_order";
pub(crate) const NO_FORMULA: &str = "none";

/// The values that a parameter accepts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParamType {
    /// `true` or `false`.
    Switch,
    /// A whole number in this range.
    Integer(RangeInclusive<i64>),
    /// A number in this range.
    Number(RangeInclusive<f64>),
    /// One of these words.
    Choice(&'static [&'static str]),
    /// Any text.
    Text,
    /// A list of texts. On the command line: `[a,b]`.
    List,
    /// Named texts. On the command line: `{a=1,b=2}`.
    Table,
    /// Evaluation weights: a built-in set, a file, or a table.
    Weights,
    /// A [`Network`](crate::Network): a built-in one, a file, or `none`.
    Network,
    /// A game [`Clock`](crate::Clock).
    Clock,
    /// Arithmetic over names, or `none`. The keys `const.NAME` then give its constants.
    Formula,
}

impl ParamType {
    /// Whether checking a value loads it, so that it no longer depends on a path.
    pub(crate) fn is_loaded(&self) -> bool {
        matches!(self, Self::Weights | Self::Network)
    }
}

impl fmt::Display for ParamType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch => f.write_str("true or false"),
            Self::Integer(range) => write!(f, "{} to {}", range.start(), range.end()),
            Self::Number(range) => write!(f, "{:?} to {:?}", range.start(), range.end()),
            Self::Choice(words) => f.write_str(&words.join(" or ")),
            Self::Text => f.write_str("text"),
            Self::List => f.write_str("a list"),
            Self::Table => f.write_str("a table"),
            Self::Weights => f.write_str("a set or a file"),
            Self::Clock => f.write_str("seconds+seconds"),
            Self::Network => f.write_str("a name or a file"),
            Self::Formula => f.write_str("a formula"),
        }
    }
}

/// One parameter of an agent kind. Experiment files, `kind:key=value`, `loa agents`, UGI options,
/// sweeps and SPSA all work from this declaration. [`parameters!`](crate::parameters) names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    name: &'static str,
    doc: &'static str,
    accepts: ParamType,
    default: Option<Value>,
    pub(super) textbook: Option<Value>,
    pub(super) strongest: Option<Value>,
    pub(crate) formerly: Option<Value>,
    step: Option<f64>,
    pub(super) is_limit: bool,
    /// A default that follows from other settings, and comes before `textbook`'s.
    pub(super) dependent_default: Dependence<Value>,
    /// Why it has no effect.
    pub(super) idleness: Dependence<String>,
    pub(super) bundles: &'static [Bundle],
    terms: Vec<(&'static str, String)>,
}

impl Param {
    /// A parameter of this type with no default, which reads as an `Option`.
    pub fn optional(accepts: ParamType) -> Self {
        Self {
            name: "",
            doc: "",
            accepts,
            default: None,
            textbook: None,
            strongest: None,
            formerly: None,
            step: None,
            is_limit: false,
            dependent_default: Dependence::NONE,
            idleness: Dependence::NONE,
            bundles: &[],
            terms: Vec::new(),
        }
    }

    /// The key `preset`, whose `words` are the names of `bundles` and of the presets beneath them.
    pub(crate) fn preset(words: &'static [&'static str], bundles: &'static [Bundle]) -> Self {
        let doc = match words.contains(&"strongest") {
            true => {
                "`textbook` turns every enhancement off, and `strongest` takes the best settings known; other keys apply on top"
            }
            false => "`textbook` turns every enhancement off; other keys apply on top",
        };
        let describe = |bundle: &Bundle| {
            let Bundle { name, summary, base, keys } = *bundle;
            (name, format!("{summary}: `preset={base},{keys}`"))
        };
        let param = Self::choice(words).named(PRESET, doc);
        Self { bundles, ..param.with_terms(bundles.iter().map(describe)) }
    }

    pub(crate) fn with_terms(self, terms: impl Iterator<Item = (&'static str, String)>) -> Self {
        Self { terms: terms.collect(), ..self }
    }

    /// Lets the other settings give it a default, in place of its own and `textbook`'s.
    pub(crate) fn default_by(
        self,
        default: impl Fn(&Settings) -> Option<Value> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self { dependent_default: Dependence::new(default), ..self }
    }

    /// Where `reason` says why it has no effect, it is refused if given, and is not stored.
    pub(crate) fn idle_if(
        self,
        reason: impl Fn(&Settings) -> Option<String> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self { idleness: Dependence::new(reason), ..self }
    }

    pub(crate) fn with_default(self, default: impl Into<Value>) -> Self {
        Self { default: Some(default.into()), ..self }
    }

    /// A switch.
    pub fn switch(default: bool) -> Self {
        Self::optional(ParamType::Switch).with_default(default)
    }

    /// A whole number.
    pub fn integer(default: i64, range: RangeInclusive<i64>) -> Self {
        Self::optional(ParamType::Integer(range)).with_default(default)
    }

    /// A number.
    pub fn number(default: f64, range: RangeInclusive<f64>) -> Self {
        Self::optional(ParamType::Number(range)).with_default(default)
    }

    /// One of some words; the first is the default.
    pub fn choice(words: &'static [&'static str]) -> Self {
        let default = words.first().map(|&word| word.into());
        Self { default, ..Self::optional(ParamType::Choice(words)) }
    }

    /// A text.
    pub fn text(default: &str) -> Self {
        Self::optional(ParamType::Text).with_default(default)
    }

    /// A list of texts, empty by default.
    pub fn list() -> Self {
        Self::optional(ParamType::List).with_default(Value::List(Vec::new()))
    }

    /// Named texts, none by default.
    pub fn table() -> Self {
        Self::optional(ParamType::Table).with_default(Value::Table(BTreeMap::new()))
    }

    /// Evaluation weights. The key `weight.NAME` then sets one of them.
    pub fn weights(default: &str) -> Self {
        Self::optional(ParamType::Weights).with_default(default)
    }

    /// A network. Under the key `network`, a run's folder keeps a copy of it.
    pub fn network(default: &str) -> Self {
        Self::optional(ParamType::Network).with_default(default)
    }

    /// The key `files`, by which users add to [`AgentKind::files`](crate::AgentKind::files).
    pub fn files() -> Self {
        Self::list().named(
            FILES,
            "More files that its play depends on; `!NAME` leaves one out, such as a log",
        )
    }

    /// The key `order`, which keeps a table's entries as written for [`Settings::entries`](crate::Settings::entries).
    pub fn order() -> Self {
        Self::optional(ParamType::List)
            .named(ORDER, "The order of its table's entries, if not as written")
    }

    /// The limit `depth`. Like the other limits, it reaches the agent in its [`Limits`](crate::Limits).
    pub fn depth() -> Self {
        Self::limit("depth", "Plies to search for each move", 64, None)
    }

    /// The limit `nodes`. The default holds only when no limit at all is given.
    pub fn nodes(default: Option<i64>) -> Self {
        Self::limit("nodes", "Nodes or simulations for each move", 1_000_000_000_000, default)
    }

    /// The limit `movetime`. The default holds only when no limit at all is given.
    pub fn movetime(default: Option<i64>) -> Self {
        let doc = "Milliseconds for each move; such games do not repeat exactly";
        Self::limit("movetime", doc, 86_400_000, default)
    }

    /// The limit `tc`, a game clock. An agent that takes it must keep to [`Limits::clock`](crate::Limits::clock).
    pub fn tc() -> Self {
        let doc = "A game clock: seconds, plus seconds a move; such games do not repeat exactly";
        Self { is_limit: true, ..Self::optional(ParamType::Clock).named("tc", doc) }
    }

    fn limit(name: &'static str, doc: &'static str, most: i64, default: Option<i64>) -> Self {
        let param = Self::optional(ParamType::Integer(1..=most)).named(name, doc);
        Self { default: default.map(Value::Integer), is_limit: true, ..param }
    }

    /// Gives the parameter its key and its line of documentation.
    #[must_use]
    pub fn named(self, name: &'static str, doc: &'static str) -> Self {
        Self { name, doc: doc.trim().trim_end_matches('.'), ..self }
    }

    /// Sets the value under `preset=textbook`.
    #[must_use]
    pub fn textbook(self, value: impl Into<Value>) -> Self {
        Self { textbook: Some(value.into()), ..self }
    }

    /// Sets the value that plays as the kind did before it had this parameter, if that is not the
    /// default. Folders from that time then resume and reproduce, with no new revision.
    #[must_use]
    pub fn formerly(self, value: impl Into<Value>) -> Self {
        Self { formerly: Some(value.into()), ..self }
    }

    /// Sets the tuning step: a change that is just large enough to matter in play.
    #[must_use]
    pub fn step(self, step: f64) -> Self {
        Self { step: Some(step), ..self }
    }

    /// The key.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it does, in one line.
    pub fn doc(&self) -> &'static str {
        self.doc
    }

    /// The words that its value may use and that need explaining, each with its meaning.
    pub fn terms(&self) -> impl Iterator<Item = (&str, &str)> {
        self.terms.iter().map(|(word, meaning)| (*word, meaning.as_str()))
    }

    /// The values that it accepts.
    pub fn accepts(&self) -> &ParamType {
        &self.accepts
    }

    /// Its default, if it has one.
    pub fn default_value(&self) -> Option<&Value> {
        self.default.as_ref()
    }

    /// Its value under `preset=textbook`, where that is not the default.
    pub fn textbook_value(&self) -> Option<&Value> {
        self.textbook.as_ref()
    }

    /// Its value under `preset=strongest`, where that is not the default.
    pub fn strongest_value(&self) -> Option<&Value> {
        self.strongest.as_ref()
    }

    /// Gives `params` their values under `preset=strongest`, which are written as an agent is.
    pub(crate) fn with_strongest(params: Vec<Self>, agent: &str) -> Vec<Self> {
        let spec: AgentSpec = agent.parse().expect("the built-in presets are well formed");
        let set = |param: Self| Self { strongest: spec.get(param.name).cloned(), ..param };
        params.into_iter().map(set).collect()
    }

    /// Its tuning step, if one was declared.
    pub fn tuning_step(&self) -> Option<f64> {
        self.step
    }

    /// Whether it is `depth`, `nodes`, `movetime` or `tc`.
    pub fn is_limit(&self) -> bool {
        self.is_limit
    }
}

/// Declares parameters as the fields of a struct, each with its doc line.
///
/// The struct gets `params()`, for [`AgentKind::params`](crate::AgentKind::params), and
/// `read(&Settings)`, for [`AgentKind::prepare`](crate::AgentKind::prepare).
///
/// ```
/// use loa_agents::{Param, parameters};
///
/// parameters! {
///     struct Options {
///         /// How often to capture when it can
///         appetite: f64 = Param::number(0.5, 0.0..=1.0).step(0.1),
///     }
/// }
/// assert_eq!(Options::params()[0].name(), "appetite");
/// ```
#[macro_export]
macro_rules! parameters {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[doc = $doc:literal])+ $field:ident: $type:ty = $param:expr),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        $vis struct $name {
            $($(#[doc = $doc])+ $vis $field: $type,)*
        }

        impl $name {
            /// The declarations of these parameters.
            $vis fn params() -> Vec<$crate::Param> {
                vec![$($crate::Param::named($param, stringify!($field), concat!($($doc),+))),*]
            }

            /// Their values in `settings`.
            $vis fn read(settings: &$crate::Settings) -> Result<Self, $crate::ConfigError> {
                Ok(Self { $($field: settings.get(stringify!($field))?),* })
            }
        }
    };
}
