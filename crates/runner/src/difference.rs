//! How one experiment differs from another.

use std::{collections::BTreeSet, fmt::Display};

use crate::{Manifest, ManifestAgent, openings::OpeningSource};

const MOST_SHOWN: usize = 12;

/// Lines such as `seed: 1 -> 2`.
#[derive(Debug, Default)]
pub(crate) struct Differences(Vec<String>);

impl Differences {
    /// What keeps `new` from extending `old`: everything but more games and more agents.
    pub(crate) fn beyond_extension(old: &Manifest, new: &Manifest) -> Self {
        let mut found = Self::default();
        found.compare("name", &old.name, &new.name);
        found.compare("seed", old.seed, new.seed);
        if new.games < old.games {
            found.compare("games (which can only rise)", old.games, new.games);
        }
        found.compare("format", old.format, new.format);
        found.compare("rules", old.rules, new.rules);
        found.compare("layout", old.layout.short_fen(), new.layout.short_fen());
        found.compare_optional("anchor", old.anchor.as_ref(), new.anchor.as_ref());
        found.compare_optional("shard", old.shard, new.shard);
        found.compare_optional("sprt", old.sprt, new.sprt);
        found.compare_openings(&old.openings, &new.openings);
        found.compare_agents(old, new);
        found
    }

    /// Every difference that bears on the games.
    pub(crate) fn between(old: &Manifest, new: &Manifest) -> Self {
        let mut found = Self::beyond_extension(old, &Manifest { games: old.games, ..new.clone() });
        found.compare("games", old.games, new.games);
        found.note_added(old, new);
        found
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn compare<T: Display + PartialEq>(&mut self, key: impl Display, old: T, new: T) {
        if old != new {
            self.0.push(format!("{key}: {old} -> {new}"));
        }
    }

    fn compare_optional<T: Display>(&mut self, key: impl Display, old: Option<T>, new: Option<T>) {
        let [old, new] = [old, new].map(|v| v.map_or("(none)".to_owned(), |v| v.to_string()));
        self.compare(key, old, new);
    }

    fn compare_openings(&mut self, old: &OpeningSource, new: &OpeningSource) {
        let [before, after] = [old, new].map(|source| match source {
            OpeningSource::Plies(plies) => format!("{plies} random plies"),
            OpeningSource::Book(book) => format!("a book of {}", book.len()),
        });
        self.compare("openings", before, after);
        if let (OpeningSource::Book(old), OpeningSource::Book(new)) = (old, new)
            && let Some(place) = old.iter().zip(new).position(|(old, new)| old != new)
        {
            self.compare(format!("opening {} of the book", place + 1), &old[place], &new[place]);
        }
    }

    fn compare_agents(&mut self, old: &Manifest, new: &Manifest) {
        let mut places = Vec::new();
        for agent in &old.agents {
            match new.agents.iter().position(|other| other.name == agent.name) {
                Some(place) => {
                    places.push(place);
                    self.compare_agent(agent, &new.agents[place]);
                }
                None => self.0.push(format!("agent {}: removed", agent.name)),
            }
        }
        if places.len() < old.agents.len() {
            // An unnamed agent that changed has a new name, which shows the change.
            self.note_added(old, new);
        } else if !places.is_sorted() {
            let [old, new] = [old, new].map(|manifest| manifest.schedule().names.join(", "));
            self.compare("order of the agents", old, new);
        } else if old.format == crate::Format::Gauntlet {
            self.compare("the gauntlet's first agent", &old.agents[0].name, &new.agents[0].name);
        }
    }

    fn note_added(&mut self, old: &Manifest, new: &Manifest) {
        for agent in &new.agents {
            let line = format!("agent {}: added", agent.name);
            if old.agents.iter().all(|other| other.name != agent.name) && !self.0.contains(&line) {
                self.0.push(line);
            }
        }
    }

    fn compare_agent(&mut self, old: &ManifestAgent, new: &ManifestAgent) {
        let of = |key: &str| format!("agent {}, {key}", old.name);
        if old.kind != new.kind {
            return self.compare(of("kind"), &old.kind, &new.kind);
        }
        self.compare(of(&format!("revision of {}", old.kind)), old.revision, new.revision);
        let (old, new) = (old.flat_params(), new.flat_params());
        for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            self.compare_optional(of(key), old.get(key), new.get(key));
        }
    }
}

impl Display for Differences {
    /// Each on a new, indented line.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().take(MOST_SHOWN).try_for_each(|line| write!(f, "\n  {line}"))?;
        match self.0.len().saturating_sub(MOST_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}
