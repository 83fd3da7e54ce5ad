//! The statistics, playouts and root policies that a kind knows, and those that settings choose.

use std::sync::Arc;

use super::{
    options::{PLAYOUT, ROOT_POLICY, SELECT},
    playout::{AnyPlayout, Playout},
    root::{AnyRootPolicy, RootPolicy},
    rule::NAMES,
    statistic::{AnyStatistic, Statistic, Store},
};
use crate::{ConfigError, Param, Settings, Value};

/// Makes one game's copy of a part.
type Factory<T> = Box<dyn Fn() -> Box<T> + Send + Sync>;
type Build<T> = dyn Fn(&Settings) -> Result<Factory<T>, ConfigError> + Send + Sync;
type Term = (&'static str, &'static str);

/// What puts a part to use.
#[derive(Clone, Copy)]
enum Trigger {
    /// The formula has one of these names.
    Formula(&'static [Term]),
    /// This key has this term's word for its value.
    Key(&'static str, Term),
}

impl Trigger {
    fn is_met(self, settings: &Settings) -> bool {
        match self {
            Self::Formula(terms) => settings
                .formula(SELECT)
                .is_some_and(|formula| terms.iter().any(|(name, _)| formula.uses(name))),
            Self::Key(key, (word, _)) => settings.get::<String>(key).is_ok_and(|it| it == word),
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Formula(terms) => {
                let names = Vec::from_iter(terms.iter().map(|(name, _)| *name));
                format!("a formula that names {}", names.join(" or "))
            }
            Self::Key(key, (word, _)) => format!("{key}={word}"),
        }
    }
}

/// All that a kind knows of a part, but how to build it.
#[derive(Clone)]
struct Declaration {
    trigger: Trigger,
    params: Vec<Param>,
    needs_evaluations: bool,
    needs_endings: bool,
    /// A playout's default for `epsilon`.
    epsilon: Option<f64>,
}

impl Declaration {
    fn new(trigger: Trigger, params: Vec<Param>) -> Self {
        Self { trigger, params, needs_evaluations: false, needs_endings: false, epsilon: None }
    }
}

struct Part<T: ?Sized> {
    declaration: Declaration,
    build: Box<Build<T>>,
}

impl<T: ?Sized + 'static> Part<T> {
    fn new<P: Clone + Send + Sync + 'static>(
        declaration: Declaration,
        build: impl Fn(&Settings) -> Result<P, ConfigError> + Send + Sync + 'static,
        erase: fn(P) -> Box<T>,
    ) -> Arc<Self> {
        let build = move |settings: &Settings| {
            let prototype = build(settings)?;
            Ok(Box::new(move || erase(prototype.clone())) as Factory<T>)
        };
        Arc::new(Self { declaration, build: Box::new(build) })
    }
}

/// The first playout and the first root policy are the defaults.
#[derive(Clone, Default)]
pub(super) struct Parts {
    statistics: Vec<Arc<Part<dyn AnyStatistic>>>,
    playouts: Vec<Arc<Part<dyn AnyPlayout>>>,
    root_policies: Vec<Arc<Part<dyn AnyRootPolicy>>>,
    playout_names: &'static [&'static str],
    root_policy_names: &'static [&'static str],
}

/// The parts that some settings put to use.
pub(super) struct Chosen {
    pub(super) statistics: Vec<Factory<dyn AnyStatistic>>,
    pub(super) statistic_names: Vec<Vec<&'static str>>,
    pub(super) playout: Factory<dyn AnyPlayout>,
    pub(super) has_default_playout: bool,
    pub(super) root_policy: Factory<dyn AnyRootPolicy>,
    pub(super) needs_evaluations: bool,
    pub(super) needs_endings: bool,
}

impl Parts {
    pub(super) fn add_statistic<S: Statistic>(
        &mut self,
        params: Vec<Param>,
        build: impl Fn(&Settings) -> Result<S, ConfigError> + Send + Sync + 'static,
    ) {
        let declaration = Declaration {
            needs_evaluations: S::NEEDS_EVALUATIONS,
            needs_endings: S::NEEDS_ENDINGS,
            ..Declaration::new(Trigger::Formula(S::NAMES), params)
        };
        self.statistics.push(Part::new(declaration, build, Store::boxed));
    }

    pub(super) fn add_playout<P: Playout>(
        &mut self,
        term: Term,
        params: Vec<Param>,
        build: impl Fn(&Settings) -> Result<P, ConfigError> + Send + Sync + 'static,
    ) {
        // The default playout leaves `epsilon` to the presets.
        let epsilon = (!self.playouts.is_empty()).then_some(P::EPSILON);
        let declaration =
            Declaration { epsilon, ..Declaration::new(Trigger::Key(PLAYOUT, term), params) };
        self.playouts.push(Part::new(declaration, build, |it| Box::new(it) as Box<dyn AnyPlayout>));
        self.playout_names = extended(self.playout_names, term.0);
    }

    pub(super) fn add_root_policy<R: RootPolicy>(
        &mut self,
        term: Term,
        params: Vec<Param>,
        build: impl Fn(&Settings) -> Result<R, ConfigError> + Send + Sync + 'static,
    ) {
        let declaration = Declaration {
            needs_evaluations: R::NEEDS_EVALUATIONS,
            ..Declaration::new(Trigger::Key(ROOT_POLICY, term), params)
        };
        let erase = |it| Box::new(it) as Box<dyn AnyRootPolicy>;
        self.root_policies.push(Part::new(declaration, build, erase));
        self.root_policy_names = extended(self.root_policy_names, term.0);
    }

    fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        (self.statistics.iter().map(|part| &part.declaration))
            .chain(self.playouts.iter().map(|part| &part.declaration))
            .chain(self.root_policies.iter().map(|part| &part.declaration))
    }

    /// Every name that a formula may use, with its meaning.
    pub(super) fn formula_terms(&self) -> impl Iterator<Item = Term> {
        let of_statistics = self.declarations().flat_map(|part| match part.trigger {
            Trigger::Formula(terms) => terms,
            Trigger::Key(..) => &[],
        });
        NAMES.iter().map(|&(name, _, meaning)| (name, meaning)).chain(of_statistics.copied())
    }

    fn terms_of(&self, wanted: &str) -> impl Iterator<Item = (&'static str, String)> {
        self.declarations().filter_map(move |part| match part.trigger {
            Trigger::Key(key, (word, meaning)) if key == wanted => Some((word, meaning.to_owned())),
            _ => None,
        })
    }

    /// The search's own parameters as these parts affect them, and then the parts' own.
    pub(super) fn complete(&self, search: Vec<Param>) -> Vec<Param> {
        let mut params = Vec::from_iter(search.into_iter().map(|param| self.adapt(param)));
        let playout =
            Param::choice(self.playout_names).named(PLAYOUT, "How a playout chooses its moves");
        let root = Param::choice(self.root_policy_names)
            .named(ROOT_POLICY, "How the move is chosen among the root's children");
        params.push(playout.with_terms(self.terms_of(PLAYOUT)));
        params.push(root.with_terms(self.terms_of(ROOT_POLICY)));
        for param in self.declarations().flat_map(|part| &part.params) {
            // Several parts may share a key.
            if params.iter().all(|known| known.name() != param.name()) {
                let has_it =
                    |part: &Declaration| part.params.iter().any(|p| p.name() == param.name());
                let owners = self.triggers_of(has_it);
                params.push(param.clone().idle_if(move |settings| unmet(&owners, settings)));
            }
        }
        params
    }

    fn triggers_of(&self, is_wanted: impl Fn(&Declaration) -> bool) -> Vec<Trigger> {
        self.declarations().filter(|part| is_wanted(part)).map(|part| part.trigger).collect()
    }

    fn adapt(&self, param: Param) -> Param {
        match param.name() {
            SELECT => {
                param.with_terms(self.formula_terms().map(|(name, it)| (name, it.to_owned())))
            }
            "epsilon" => {
                let defaults = self.declarations().filter_map(|it| Some((it.trigger, it.epsilon?)));
                let defaults = Vec::from_iter(defaults);
                param.default_by(move |settings| {
                    let chosen = defaults.iter().find(|(playout, _)| playout.is_met(settings));
                    chosen.map(|&(_, epsilon)| Value::Number(epsilon))
                })
            }
            "prior_temperature" | "noise" | "noise_alpha" => {
                let mut readers = vec![Trigger::Formula(&[("prior", "")])];
                readers.extend(self.triggers_of(|part| part.needs_evaluations));
                param.idle_if(move |settings| {
                    settings.formula(SELECT).and(unmet(&readers, settings))
                })
            }
            _ => param,
        }
    }

    pub(super) fn choose(&self, settings: &Settings) -> Result<Chosen, ConfigError> {
        self.check_names()?;
        let in_use = Vec::from_iter(self.declarations().filter(|it| it.trigger.is_met(settings)));
        let names = |part: &&Declaration| match part.trigger {
            Trigger::Formula(terms) => Some(terms.iter().map(|(name, _)| *name).collect()),
            Trigger::Key(..) => None,
        };
        Ok(Chosen {
            statistics: build_those_in_use(&self.statistics, settings)?,
            statistic_names: in_use.iter().filter_map(names).collect(),
            // A key's value has been checked against the names, so each list has one.
            playout: build_those_in_use(&self.playouts, settings)?.remove(0),
            root_policy: build_those_in_use(&self.root_policies, settings)?.remove(0),
            has_default_playout: self.playouts[0].declaration.trigger.is_met(settings),
            needs_evaluations: in_use.iter().any(|part| part.needs_evaluations),
            needs_endings: in_use.iter().any(|part| part.needs_endings),
        })
    }

    /// A part whose key means something else among the kind's `params` would silently share its
    /// value. Parts may still share a key by declaring it alike.
    pub(super) fn check_keys(
        &self,
        params: &[Param],
        settings: &Settings,
    ) -> Result<(), ConfigError> {
        let is_alike = |a: &Param, b: &Param| {
            (a.name(), a.doc(), a.accepts(), a.default_value())
                == (b.name(), b.doc(), b.accepts(), b.default_value())
        };
        for part in self.declarations().filter(|part| part.trigger.is_met(settings)) {
            let is_taken = |own: &&Param| !params.iter().any(|param| is_alike(own, param));
            if let Some(own) = part.params.iter().find(is_taken) {
                return Err(ConfigError::new(format!(
                    "the part for {} has a key {:?}, which this kind has already; rename it",
                    part.trigger.describe(),
                    own.name()
                )));
            }
        }
        Ok(())
    }

    /// A name that stood for two things would silently mean the first.
    fn check_names(&self) -> Result<(), ConfigError> {
        let formula_names = Vec::from_iter(self.formula_terms().map(|(name, _)| name));
        for names in [&formula_names[..], self.playout_names, self.root_policy_names] {
            for (index, name) in names.iter().enumerate() {
                if names[..index].contains(name) || name.contains(char::is_uppercase) {
                    return Err(ConfigError::new(format!(
                        "a part of this search is named {name:?}, which is taken or is not in lower case"
                    )));
                }
            }
        }
        Ok(())
    }
}

/// A [`Param`]'s choices must last for ever. A program registers its few parts once.
fn extended(names: &[&'static str], name: &'static str) -> &'static [&'static str] {
    [names, &[name]].concat().leak()
}

/// Why a key is idle, if none of the parts that read it is in use.
fn unmet(readers: &[Trigger], settings: &Settings) -> Option<String> {
    if readers.iter().any(|reader| reader.is_met(settings)) {
        return None;
    }
    let readers = Vec::from_iter(readers.iter().map(|reader| reader.describe()));
    Some(format!("it needs {}", readers.join(", or ")))
}

fn build_those_in_use<T: ?Sized>(
    parts: &[Arc<Part<T>>],
    settings: &Settings,
) -> Result<Vec<Factory<T>>, ConfigError> {
    let in_use = parts.iter().filter(|part| part.declaration.trigger.is_met(settings));
    in_use.map(|part| (part.build)(settings)).collect()
}
