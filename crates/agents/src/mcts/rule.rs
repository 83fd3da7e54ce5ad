//! A selection rule that is a formula: what its names mean.

use loa_core::did_you_mean;

use super::options::{Options, SELECT};
use crate::{
    ConfigError, Settings,
    config::{CONSTANTS, NO_FORMULA},
    formula::{Binding, Formula, Name, Program},
};

/// Where the values of a name come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    Q,
    Visits,
    Prior,
    StaticQ,
    MinimaxQ,
    ParentVisits,
    Moves,
    Depth,
    /// One of the names of the statistic that has this index among those in use.
    Statistic(usize, &'static str),
}

/// The names that every search can give, with their meanings.
pub(super) const NAMES: [(&str, Source, &str); 8] = [
    ("q", Source::Q, "The child's mean result, from 0 to 1, for the side that is choosing"),
    ("n", Source::Visits, "The child's visits"),
    ("parent_n", Source::ParentVisits, "The parent's visits, or 1 if it has had none"),
    ("moves", Source::Moves, "The parent's number of children"),
    ("depth", Source::Depth, "The parent's distance from the root"),
    ("prior", Source::Prior, "The child's prior"),
    ("static_q", Source::StaticQ, "The child's evaluation, as a result"),
    ("minimax_q", Source::MinimaxQ, "The evaluations below the child, minimaxed"),
];

impl Source {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Statistic(_, name) => name,
            _ => NAMES.iter().find(|known| known.1 == self).map_or("", |known| known.0),
        }
    }
}

pub(super) struct Rule {
    pub(super) formula: Formula,
    pub(super) program: Program<Source>,
    pub(super) puts_unvisited_first: bool,
}

impl Rule {
    /// The rule under `select`, if there is one. `in_use` has the names of each statistic that it
    /// needs, and `known` every name that it might have used.
    pub(super) fn read(
        settings: &Settings,
        options: &Options,
        in_use: &[Vec<&'static str>],
        known: &[&'static str],
    ) -> Result<Option<Self>, ConfigError> {
        let constants = Vec::from_iter(settings.constants());
        let refuse = |name: &str, problem: &str| {
            let key = format!("{CONSTANTS}.{name}");
            Err(ConfigError::new(format!("{key} {problem}")).at(&key))
        };
        for &(name, _) in &constants {
            if known.contains(&name) || Formula::is_function(name) {
                return refuse(name, &format!("would hide the formula's own `{name}`; rename it"));
            }
        }
        if options.select == NO_FORMULA {
            return match constants.first() {
                Some((name, _)) => refuse(name, "is unused, as there is no formula under `select`"),
                None => Ok(None),
            };
        }
        let formula = Formula::parse(&options.select)?;
        check_spellings(&formula)?;
        let bind = |name: &Name| {
            binding(&name.text, &constants, in_use).ok_or_else(|| {
                let choices = constants.iter().map(|it| it.0).chain(known.iter().copied());
                let (text, hint) = (&name.text, did_you_mean(&name.text, choices));
                let stop = if hint.ends_with('?') { "" } else { "." };
                let problem = format!(
                    "nothing is named {text:?}{hint}{stop} If it is a constant, set {CONSTANTS}.{text}"
                );
                formula.error_at(name, &problem).at(SELECT)
            })
        };
        let program = Program::compile(&formula, bind)?;
        if let Some((name, _)) = constants.iter().find(|(name, _)| !formula.uses(name)) {
            return refuse(name, &format!("is unused in the formula {}", formula.text()));
        }
        let puts_unvisited_first = options.unvisited == "first";
        Ok(Some(Self { formula, program, puts_unvisited_first }))
    }
}

/// Papers write N and n for two different counts, and here they would be one.
fn check_spellings(formula: &Formula) -> Result<(), ConfigError> {
    let names = formula.names();
    for name in &names {
        let spelling = formula.spelling(name);
        let is_rival =
            |other: &&&Name| other.text == name.text && formula.spelling(other) != spelling;
        if let Some(other) = names.iter().find(is_rival) {
            let advice = match name.text.as_str() {
                "n" => "the parent's visits are parent_n",
                _ => "spell it one way, or rename one of them",
            };
            let problem = format!(
                "{spelling} and {} are the same name, since letter case does not matter; {advice}",
                formula.spelling(other)
            );
            return Err(formula.error_at(name, &problem).at(SELECT));
        }
    }
    Ok(())
}

fn binding(
    name: &str,
    constants: &[(&str, f64)],
    statistics: &[Vec<&'static str>],
) -> Option<Binding<Source>> {
    if let Some(&(_, value)) = constants.iter().find(|constant| constant.0 == name) {
        return Some(Binding::Constant(value as f32));
    }
    for (index, names) in statistics.iter().enumerate() {
        if let Some(name) = names.iter().find(|&&given| given == name) {
            return Some(Binding::PerRow(Source::Statistic(index, name)));
        }
    }
    Some(match NAMES.iter().find(|known| known.0 == name)?.1 {
        source @ (Source::ParentVisits | Source::Moves | Source::Depth) => Binding::Shared(source),
        source => Binding::PerRow(source),
    })
}
