//! Which agents are one and the same but for their limits.

use loa_plot::Budget;

use crate::ManifestAgent;

/// The parameter that stands in for code or weights which a folder does not hold, as a Python
/// function's. It tells one agent's versions apart, and only the name tells two agents apart.
const VERSION: &str = "version";

/// One agent at each of its budgets.
pub(super) struct Series<'a> {
    pub(super) members: Vec<&'a ManifestAgent>,
}

impl Series<'_> {
    /// A member's name without its limits, or else the first and last names.
    pub(super) fn name(&self) -> String {
        let names = Vec::from_iter(self.members.iter().map(|agent| agent.name()));
        let shortened =
            self.members.iter().find_map(|agent| Some(stem(agent)).filter(|it| it != agent.name()));
        shortened.unwrap_or_else(|| match names[..] {
            [first, .., last] => format!("{first} to {last}"),
            _ => names.concat(),
        })
    }

    fn has_room_for(&self, agent: &ManifestAgent) -> bool {
        let (first, budget) = (self.members[0], agent.budget());
        first.without_limits() == agent.without_limits()
            && first.stored.files() == agent.stored.files()
            && first.stored.changed_files(&agent.stored).is_empty()
            && self.members.iter().all(|member| member.budget() != budget)
    }
}

/// Sorts the agents into series, in which no two have the same limits.
pub(super) fn series<'a>(agents: &[&'a ManifestAgent]) -> Vec<Series<'a>> {
    let mut all: Vec<Series<'_>> = Vec::new();
    for &agent in agents {
        let name = stem(agent);
        let namesake =
            all.iter().position(|it| stem(it.members[0]) == name && it.has_room_for(agent));
        let is_known_by_its_settings = agent.stored.spec().get(VERSION).is_none();
        let place = namesake.or_else(|| {
            all.iter().position(|it| is_known_by_its_settings && it.has_room_for(agent))
        });
        match place {
            Some(place) => all[place].members.push(agent),
            None => all.push(Series { members: vec![agent] }),
        }
    }
    all
}

/// The agent's name, less the limits that it spells out.
fn stem(agent: &ManifestAgent) -> String {
    // A long name ends in a hash, so a sweep's is spelt out again.
    let name = agent.sweep.as_ref().map_or(agent.name.clone(), |sweep| {
        let settings = Vec::from_iter(sweep.at.iter().map(|(key, value)| format!("{key}={value}")));
        let joint = if sweep.base.contains(':') { ',' } else { ':' };
        format!("{}{joint}{}", sweep.base, settings.join(","))
    });
    let Some((base, settings)) = name.split_once(':') else { return name };
    let is_limit = |setting: &&str| {
        setting.split_once('=').is_some_and(|(key, _)| Budget::KEYS.contains(&key))
    };
    let (limits, rest): (Vec<_>, Vec<_>) = settings.split(',').partition(is_limit);
    match (&limits[..], &rest[..]) {
        ([], _) => agent.name.clone(),
        (_, []) => base.to_owned(),
        _ => format!("{base}:{}", rest.join(",")),
    }
}
