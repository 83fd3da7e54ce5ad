//! The agent being served, and its settings as engine options.

use std::path::Path;

use loa_agents::{
    Agent, AgentError, AgentSpec, ConfigError, Limits, Param, ParamType, PreparedAgent, Registry,
    Rng, Value, rand::SeedableRng,
};
use loa_core::did_you_mean;
use loa_files::plain_key;

use crate::OPTION_KEYWORDS;

pub(super) struct Player {
    name: String,
    params: Vec<Param>,
    keeps_clock: bool,
    /// Only what the user has set, under the keys' own spelling.
    spec: AgentSpec,
    prepared: PreparedAgent,
    pub(super) seed: u64,
    /// Made when first needed in a game, and lent to each search.
    pub(super) agent: Option<Box<dyn Agent>>,
}

impl Player {
    pub(super) fn new(registry: &Registry, given: &AgentSpec) -> Result<Self, ConfigError> {
        let prepared = registry.prepare(given, Path::new("."))?;
        let (name, given) = (given.to_string(), prepared.given());
        let spec = given.settings().fold(AgentSpec::new(given.kind()), |spec, (name, value)| {
            spec.with(plain_key(name), value.clone())
        });
        // The clock is the host's to give, so it is no option.
        let (clocks, params): (Vec<_>, _) =
            registry.params(spec.kind())?.into_iter().partition(|it| *it == Param::tc());
        Ok(Self {
            name,
            params,
            keeps_clock: !clocks.is_empty(),
            spec,
            prepared,
            seed: 0,
            agent: None,
        })
    }

    pub(super) fn name(&self) -> String {
        self.name.clone()
    }

    /// This game's agent, which the caller puts back when done with it.
    pub(super) fn take_agent(&mut self) -> Result<Box<dyn Agent>, AgentError> {
        self.agent.take().map_or_else(|| self.prepared.spawn(Rng::seed_from_u64(self.seed)), Ok)
    }

    pub(super) fn option_lines(&self) -> impl Iterator<Item = String> {
        // A host may send every option back, and one that the others leave idle would be refused.
        let is_idle = |param: &Param| {
            let is_resolved = self.prepared.spec().get(param.name()).is_some();
            param.default_value().is_some() && !param.is_limit() && !is_resolved
        };
        let settings = self.prepared.spec().settings();
        let constants = settings.filter(|(key, _)| key.starts_with("const."));
        let constants =
            constants.map(|(key, value)| format!("option name {key} type string default {value}"));
        let params = self.params.iter().filter(move |param| !is_idle(param)).map(|param| {
            let value = self.current(param).map(Value::to_string).filter(|text| !text.is_empty());
            let kind = match (param.accepts(), value) {
                (ParamType::Integer(range), value) if param.is_limit() => {
                    format!(
                        "spin default {} min 0 max {}",
                        value.as_deref().unwrap_or("0"),
                        range.end()
                    )
                }
                (ParamType::Integer(range), Some(value)) => {
                    format!("spin default {value} min {} max {}", range.start(), range.end())
                }
                (ParamType::Switch, Some(value)) => format!("check default {value}"),
                (ParamType::Choice(words), Some(value)) => {
                    let words: Vec<_> = words.iter().map(|word| unlike_keyword(word)).collect();
                    format!("combo default {} var {}", unlike_keyword(&value), words.join(" var "))
                }
                (ParamType::Weights | ParamType::Network, Some(value)) => {
                    format!("string default {}", unlike_keyword(&value))
                }
                (_, value) => format!("string default {}", value.as_deref().unwrap_or("<empty>")),
            };
            // Hosts look for this one under the spelling that chess engines give it.
            let name = if param.name() == "threads" { "Threads" } else { param.name() };
            format!("option name {name} type {kind}")
        });
        params.chain(constants)
    }

    fn current<'a>(&'a self, param: &'a Param) -> Option<&'a Value> {
        let (given, resolved) = (self.spec.get(&plain_key(param.name())), self.prepared.spec());
        match param.accepts() {
            // A limit's default gives way to any that `go` sets, so it is not advertised.
            _ if param.is_limit() => given.and(resolved.get(param.name())),
            // The name of a set says more than its numbers.
            ParamType::Weights => {
                let is_textbook = resolved.get("preset") == Some(&"textbook".into());
                given.or(param.textbook_value().filter(|_| is_textbook)).or(param.default_value())
            }
            // A host sends it back, so it must be the user's path and not a folder's name for it.
            ParamType::Network => given.or(resolved.get(param.name())),
            _ => resolved.get(param.name()),
        }
    }

    /// Sets a parameter, or changes nothing and says why.
    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let key = plain_key(name);
        let param = self.params.iter().find(|param| param.name().eq_ignore_ascii_case(&key));
        if param.is_none() && !key.starts_with("weight.") && !key.starts_with("const.") {
            let names = self.params.iter().map(Param::name).chain(["seed", "rules"]);
            return Err(format!("unknown option {name:?}{}", did_you_mean(name, names)));
        }
        let unsets = value == "<empty>" || (value == "0" && param.is_some_and(Param::is_limit));
        let spec = self.spec.clone();
        let spec = if unsets { spec.without(&key) } else { spec.with(key, value) };
        self.prepared = self.prepared.with_spec(&spec).map_err(|e| e.to_string())?;
        (self.spec, self.agent) = (spec, None);
        Ok(())
    }

    /// The tighter of each limit that `go` asks for and the one that the user gave the agent.
    pub(super) fn limits(&self, asked: &Limits, is_infinite: bool) -> Limits {
        let own = self.prepared.limits();
        let mut limits = Limits::default();
        limits.depth = self.tighter("depth", asked.depth, own.depth);
        limits.nodes = self.tighter("nodes", asked.nodes, own.nodes);
        limits.clock = asked.clock.filter(|_| self.keeps_clock);
        let movetime = asked.movetime.filter(|_| limits.clock.is_none());
        limits.movetime = self.tighter("movetime", movetime, own.movetime);
        let is_bound = limits.depth.is_some() || limits.nodes.is_some() || limits.is_timed();
        if is_bound || is_infinite { limits } else { own.clone() }
    }

    fn tighter<T: Ord>(&self, name: &str, asked: Option<T>, own: Option<T>) -> Option<T> {
        // A limit that the kind does not keep, such as MCTS and depth, would never end a search.
        let asked = asked.filter(|_| self.params.iter().any(|param| param.name() == name));
        asked.into_iter().chain(own.filter(|_| self.spec.get(name).is_some())).min()
    }
}

/// A host would take a value such as `default` for the keyword. It minds the case, and we do not.
fn unlike_keyword(value: &str) -> String {
    match OPTION_KEYWORDS.contains(&value) {
        true => value[..1].to_uppercase() + &value[1..],
        false => value.to_owned(),
    }
}
