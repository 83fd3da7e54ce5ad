//! What an agent's settings come to: shared by all of its games, and made anew for each.

use loa_core::Move;

use super::{
    options::Options,
    parts::{Chosen, Parts},
    playout::AnyPlayout,
    root::AnyRootPolicy,
    rule::Rule,
    scales::Scales,
    statistic::Statistics,
};
use crate::{ConfigError, Settings, formula::Registers};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Priors {
    None,
    /// Every child is evaluated when its parent is expanded.
    FromChildren,
    FromPolicy,
}

/// When a node gets its children, and what they start with.
pub(super) struct Expansion {
    /// Whether that is at its first visit. Plain UCT waits for the second.
    pub(super) is_at_once: bool,
    pub(super) priors: Priors,
    /// Whether those that end the game must be proven from the start.
    pub(super) judges_children: bool,
    /// Whether those that the policy thinks little of wait for their evaluations.
    pub(super) is_lazy: bool,
}

impl Expansion {
    #[inline(always)]
    pub(super) fn evaluates(&self) -> bool {
        self.priors != Priors::None
    }
}

/// What all games with the same settings share.
pub(super) struct Plan {
    pub(super) options: Options,
    pub(super) scales: Scales,
    pub(super) expansion: Expansion,
    pub(super) rule: Option<Rule>,
    /// Whether any part is shown each simulation, and so needs its moves.
    pub(super) keeps_moves: bool,
    parts: Chosen,
}

/// One game's own copy of each part.
pub(super) struct Workspace {
    pub(super) registers: Option<Registers>,
    pub(super) statistics: Statistics,
    pub(super) playout: Box<dyn AnyPlayout>,
    pub(super) root_policy: Box<dyn AnyRootPolicy>,
    /// The moves of the current simulation.
    pub(super) moves: Vec<Move>,
}

impl Plan {
    pub(super) fn new(settings: &Settings, known: &Parts) -> Result<Self, ConfigError> {
        let (mut options, parts) = (Options::read(settings)?, known.choose(settings)?);
        let names = Vec::from_iter(known.formula_terms().map(|(name, _)| name));
        let rule = Rule::read(settings, &options, &parts.statistic_names, &names)?;
        let uses = |name: &str| rule.as_ref().is_some_and(|rule| rule.formula.uses(name));
        if rule.is_some() {
            // This is the share of the minimax value in the score that the agent reports.
            options.minimax = if uses("minimax_q") && !uses("q") { 1.0 } else { 0.0 };
        }
        let is_at_once =
            options.priors || options.policy || options.minimax > 0.0 || uses("minimax_q");
        let wants_priors = parts.needs_evaluations || uses("prior");
        let priors = if options.policy {
            Priors::FromPolicy
        } else if is_at_once || wants_priors || uses("static_q") {
            Priors::FromChildren
        } else {
            Priors::None
        };
        check(&options, &parts, wants_priors)?;
        let judges_children = parts.needs_endings;
        let is_lazy = options.lazy_margin > 0.0
            && priors == Priors::FromChildren
            && is_at_once
            && !judges_children;
        Ok(Self {
            scales: Scales::new(&options),
            expansion: Expansion { is_at_once, priors, judges_children, is_lazy },
            keeps_moves: !parts.statistics.is_empty() || !parts.has_default_playout,
            options,
            rule,
            parts,
        })
    }

    pub(super) fn workspace(&self) -> Workspace {
        Workspace {
            registers: self.rule.as_ref().map(|rule| rule.program.registers()),
            statistics: Statistics::new(self.parts.statistics.iter().map(|make| make()).collect()),
            playout: (self.parts.playout)(),
            root_policy: (self.parts.root_policy)(),
            moves: Vec::new(),
        }
    }

    pub(super) fn has_default_playout(&self) -> bool {
        self.parts.has_default_playout
    }

    /// Whether no move depends on the seed.
    pub(super) fn is_deterministic(&self) -> bool {
        let options = &self.options;
        let has_fixed_playouts = self.parts.has_default_playout && options.epsilon == 0.0;
        // Children that are made at a second visit are shuffled.
        self.expansion.is_at_once
            && (options.cutoff == 0 || has_fixed_playouts)
            && (options.temperature == 0.0 || options.temperature_plies == 0)
            && options.noise == 0.0
            && (self.parts.root_policy)().is_deterministic()
    }
}

/// Refuses settings that contradict each other.
fn check(options: &Options, parts: &Chosen, wants_priors: bool) -> Result<(), ConfigError> {
    let refuse =
        |key: &str, problem: &str| Err(ConfigError::new(format!("{key} {problem}")).at(key));
    let needs_priors = "acts on priors, so it needs priors=true";
    let no_playouts =
        "acts on playouts, and with cutoff=0 there are none; cutoff=10000 plays every game out";
    if options.policy && !options.priors {
        refuse("policy", needs_priors)
    } else if options.noise > 0.0 && !options.priors && !wants_priors {
        refuse("noise", needs_priors)
    } else if options.cutoff == 0 && !parts.has_default_playout {
        refuse("playout", no_playouts)
    } else if options.cutoff == 0 && options.cutoff_points > 0 {
        refuse("cutoff_points", no_playouts)
    } else {
        Ok(())
    }
}
