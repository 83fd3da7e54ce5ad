//! Finding the recipes among folders that were made apart, by the settings in which they differ.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use loa_files::excerpt;
use serde_json::Value;

use super::manifest::describe;
use crate::plan::Plan;

/// These do not make one recipe another.
const IGNORED: [&str; 4] = ["name", "seed", "method_revision", "seen_openings"];
/// A recipe's name gives at most this many of its settings.
const MOST_IN_NAME: usize = 3;

/// Every setting of a plan, under the key that a tuning file has for it.
type Settings = BTreeMap<String, String>;

pub(super) struct Grouping {
    /// The keys in which the plans differ.
    pub(super) keys: Vec<String>,
    pub(super) groups: Vec<Group>,
}

/// Plans that differ in nothing but the seed.
pub(super) struct Group {
    pub(super) name: String,
    pub(super) values: Vec<String>,
    /// Their places in the list.
    pub(super) plans: Vec<usize>,
}

pub(super) fn group(plans: &[&Plan]) -> Grouping {
    let settings = Vec::from_iter(plans.iter().map(|plan| settings_of(plan)));
    let all_keys: BTreeSet<&String> = settings.iter().flat_map(Settings::keys).collect();
    let differs = |key: &&String| settings.iter().any(|it| it.get(*key) != settings[0].get(*key));
    let mut keys = Vec::from_iter(all_keys.into_iter().filter(differs).cloned());
    // A name is made from the first keys that tell the recipes apart. An agent's kind and preset
    // say the most, and a key that only some agents have says the least.
    let is_everywhere = |key: &String| settings.iter().all(|it| it.contains_key(key));
    keys.sort_by_key(|key| (key != "agent.kind", key != "agent.preset", !is_everywhere(key)));

    let mut groups: Vec<Group> = Vec::new();
    for (index, settings) in settings.iter().enumerate() {
        let values =
            Vec::from_iter(keys.iter().map(|key| settings.get(key).cloned().unwrap_or_default()));
        match groups.iter_mut().find(|group| group.values == values) {
            Some(group) => group.plans.push(index),
            None => groups.push(Group { name: String::new(), values, plans: vec![index] }),
        }
    }
    let names = names(&keys, &groups, plans);
    for (group, name) in groups.iter_mut().zip(names) {
        group.name = name;
    }
    Grouping { keys, groups }
}

/// The few settings that differ; or else the tunes' own names; or else enough settings to tell by.
fn names(keys: &[String], groups: &[Group], plans: &[&Plan]) -> Vec<String> {
    let by_keys = |chosen: &[usize]| -> Vec<String> {
        let keys = Vec::from_iter(chosen.iter().map(|&key| keys[key].clone()));
        let values =
            |group: &Group| Vec::from_iter(chosen.iter().map(|&key| group.values[key].clone()));
        groups.iter().map(|group| describe(&keys, &values(group))).collect()
    };
    let distinct = |names: &[String]| HashSet::<&String>::from_iter(names).len();
    if (1..=MOST_IN_NAME).contains(&keys.len()) {
        return by_keys(&Vec::from_iter(0..keys.len()));
    }
    let own = Vec::from_iter(groups.iter().map(|group| plans[group.plans[0]].setup.name.clone()));
    if distinct(&own) == groups.len() {
        return own;
    }
    let mut chosen = Vec::new();
    for key in 0..keys.len() {
        let with_it = [&chosen[..], &[key]].concat();
        if distinct(&by_keys(&with_it)) > distinct(&by_keys(&chosen)) {
            chosen = with_it;
        }
    }
    by_keys(&chosen).into_iter().map(|name| name + ",…").collect()
}

fn settings_of(plan: &Plan) -> Settings {
    let whole = serde_json::to_value(plan.until(plan.last_step())).expect("its keys are text");
    let mut settings = Settings::new();
    flatten("", &whole, &mut settings);
    settings
}

fn flatten(key: &str, value: &Value, settings: &mut Settings) {
    match value {
        Value::Null => {}
        Value::Object(entries) => {
            for (name, value) in
                entries.iter().filter(|(name, _)| !IGNORED.contains(&name.as_str()))
            {
                match key {
                    "" | "method" => flatten(name, value, settings),
                    _ => flatten(&format!("{key}.{name}"), value, settings),
                }
            }
        }
        Value::Array(rounds) if key == "train.rounds" => flatten_rounds(rounds, settings),
        _ => drop(settings.insert(key.to_owned(), text_of(value))),
    }
}

/// A manifest has a table for each round, where a file has a list for each key.
fn flatten_rounds(rounds: &[Value], settings: &mut Settings) {
    settings.insert("train.rounds".to_owned(), rounds.len().to_string());
    for key in rounds[0].as_object().into_iter().flat_map(|round| round.keys()) {
        let mut values = Vec::from_iter(rounds.iter().map(|round| text_of(&round[key])));
        // A list's last value holds from then on.
        while matches!(&values[..], [.., before, last] if before == last) {
            values.pop();
        }
        let text =
            if values.len() == 1 { values.concat() } else { format!("[{}]", values.join(",")) };
        settings.insert(format!("train.{key}"), text);
    }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        // A book is long, so it is known by its start and its hash.
        Value::Array(_) if value.to_string().len() > 60 => {
            let text = value.to_string();
            format!("{} {:.8}", excerpt(&text), crate::examples::digest(text.as_bytes()))
        }
        other => other.to_string(),
    }
}
