//! A run whose agents are the checkpoints of trainings, known by the step and seed in their names.

use std::{collections::BTreeMap, ops::Range};

use loa_stats::Elo;

use super::FullReport;
use crate::{Measurement, Recipe, Recipes, Trial};

const STEP_WORDS: [&str; 5] = ["step", "round", "epoch", "iteration", "checkpoint"];

/// An agent's name, taken apart.
#[derive(Debug, PartialEq)]
struct Checkpoint {
    recipe: String,
    seed: u64,
    step: u64,
}

/// A word and its number within a name, such as `seed=3`, `step-100` or `epoch7`.
struct Tag {
    start: usize,
    digits: Range<usize>,
    number: u64,
}

impl Tag {
    /// The last place at which `word` has a number.
    fn find(name: &str, word: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        name.rmatch_indices(word).find_map(|(start, _)| {
            if name[..start].ends_with(char::is_alphabetic) {
                return None;
            }
            let after = &name[start + word.len()..];
            let after = after.strip_prefix(['=', '-', '_', ' ']).unwrap_or(after);
            let first = name.len() - after.len();
            let digits = first..first + after.bytes().take_while(u8::is_ascii_digit).count();
            Some(Self { start, number: name[digits.clone()].parse().ok()?, digits })
        })
    }
}

impl Checkpoint {
    fn named(name: &str) -> Option<Self> {
        let step = STEP_WORDS.iter().find_map(|word| Tag::find(name, word))?;
        let seed = Tag::find(name, "seed")?;
        let (first, second) = if step.start < seed.start { (&step, &seed) } else { (&seed, &step) };
        let before = &name[..first.start];
        let between = &name[first.digits.end..second.start];
        let after = &name[second.digits.end..];
        let is_punctuation = |c: char| !c.is_alphanumeric();
        let stem = before.trim_end_matches(is_punctuation);
        let recipe = if !stem.is_empty() && after.is_empty() && between.chars().all(is_punctuation)
        {
            stem.to_owned()
        } else {
            let middle = &name[first.digits.end..second.digits.start];
            format!("{}*{middle}*{after}", &name[..first.digits.start])
        };
        Some(Self { recipe, seed: seed.number, step: step.number })
    }
}

/// One training's checkpoints: the agent of each step.
type Steps = BTreeMap<u64, usize>;

impl FullReport {
    /// The trainings whose checkpoints played, if at least two did.
    pub fn recipes(&self) -> Option<Recipes> {
        let mut by_recipe = BTreeMap::<String, BTreeMap<u64, Steps>>::new();
        let mut others = Vec::new();
        for (agent, name) in self.summary.agents().enumerate() {
            match Checkpoint::named(name) {
                Some(Checkpoint { recipe, seed, step }) => {
                    by_recipe
                        .entry(recipe)
                        .or_default()
                        .entry(seed)
                        .or_default()
                        .insert(step, agent);
                }
                None => others.push(agent),
            }
        }
        // Ratings in separate groups are on no common scale.
        if self.summary.agents.len() - others.len() < 2 || self.has_groups() {
            return None;
        }
        let anchor = self.anchor.or(others.first().copied());
        let ratings = self.summary.results.ratings(anchor);
        let recipes = by_recipe.into_iter().map(|(name, seeds)| Recipe {
            name,
            values: Vec::new(),
            trials: self.trials(&seeds, ratings.elos()),
        });
        Some(Recipes {
            keys: Vec::new(),
            recipes: recipes.collect(),
            step_axis: "Step".to_owned(),
            zero_point: Some(anchor.map_or("the mean of all agents".into(), |it| self.name(it))),
        })
    }

    /// Their results are those of the last step that all seeds have, or else each one's last.
    fn trials(&self, seeds: &BTreeMap<u64, Steps>, elos: &[Elo]) -> Vec<Trial> {
        let is_shared = |step: &&u64| seeds.values().all(|steps| steps.contains_key(step));
        let measure = |(&step, &agent): (&u64, &usize)| Measurement {
            step,
            computation: None,
            elo: elos[agent],
        };
        let trial = |(&seed, steps): (&u64, &Steps)| {
            let last = steps.iter().rfind(|(step, _)| is_shared(step)).or(steps.last_key_value())?;
            Some(Trial {
                source: self.name(*last.1),
                seed,
                curve: steps.iter().map(measure).collect(),
                result: Some(measure(last)),
            })
        };
        seeds.iter().filter_map(trial).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_recipe_seed_and_step() {
        for (name, recipe) in [
            ("mine:step=100,seed=2", "mine"),
            ("Té-Seed2-Epoch_100", "Té"),
            ("mine:step=100,lr=0.1,seed=2", "mine:step=*,lr=0.1,seed=*"),
            (
                "mcts:network=seed-2/round-0100.safetensors",
                "mcts:network=seed-*/round-*.safetensors",
            ),
        ] {
            let due = Checkpoint { recipe: recipe.to_owned(), seed: 2, step: 100 };
            assert_eq!(Checkpoint::named(name), Some(due));
        }
        for name in ["mine:step=100", "linseed2-step3", "seed=x,step=1", "background1-seed1"] {
            assert_eq!(Checkpoint::named(name), None);
        }
    }
}
