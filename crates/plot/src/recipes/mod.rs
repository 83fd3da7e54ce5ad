//! Ways of learning, compared over their seeds.

mod charts;
mod recipe;
mod tables;

use loa_stats::Lead;

use self::recipe::Average;
pub use self::recipe::{Measurement, Recipe, Trial};
use crate::{Page, counted, draw::printable, page::quoted};

const METHOD: &str = "The seed is the unit. A line is the mean of the seeds' Elo, and its band is \
    Student's 95% interval for that mean. Recipes with the same seeds are compared seed by seed, and \
    any others by Welch's test. p is the chance of so large a difference between equal recipes.";

/// Some recipes, and the scale on which they were measured.
#[derive(Clone, Debug)]
pub struct Recipes {
    /// The keys in which they differ.
    pub keys: Vec<String>,
    /// The recipes, in the order of the charts' legends.
    pub recipes: Vec<Recipe>,
    /// What a step counts, as an axis names it.
    pub step_axis: String,
    /// The opponent whose Elo is zero. `None` if they have none in common, and cannot be compared.
    pub zero_point: Option<String>,
}

/// A recipe that has a result.
struct Standing<'a> {
    recipe: &'a Recipe,
    result: Average,
}

impl Recipes {
    /// Those with a result, the strongest first.
    fn standings(&self) -> Vec<Standing<'_>> {
        let finished = |recipe| Some(Standing { recipe, result: Recipe::result(recipe)? });
        let mut standings = Vec::from_iter(self.recipes.iter().filter_map(finished));
        if self.zero_point.is_some() {
            standings.sort_by(|a, b| b.result.elo.value().total_cmp(&a.result.elo.value()));
        }
        standings
    }

    /// How far the best is ahead of `other`, if that is another recipe on the same scale.
    fn lead(&self, best: &Standing<'_>, other: &Standing<'_>) -> Option<Lead> {
        if self.zero_point.is_none() || std::ptr::eq(best.recipe, other.recipe) {
            return None;
        }
        best.result.seeds.lead_over(&other.result.seeds)
    }

    /// Such as `against alphabeta`.
    fn scale(&self) -> String {
        match &self.zero_point {
            Some(opponent) => format!("against {}", printable(opponent)),
            None => "each against its own opponent".to_owned(),
        }
    }

    /// Which recipe is better, by how much and how surely.
    pub fn verdict(&self) -> String {
        let standings = self.standings();
        let Some((best, others)) = standings.split_first() else {
            return "No recipe has a result yet.".to_owned();
        };
        if self.zero_point.is_none() {
            return "The recipes meet different opponents, or play different rules or layouts, so \
                    their Elo cannot be compared."
                .to_owned();
        }
        let reaches = format!(
            "{} ends at {:.0} Elo {}, over {}.",
            quoted(&best.recipe.name),
            best.result.elo,
            self.scale(),
            counted(best.result.seeds.count() as u64, "seed")
        );
        match others.first().and_then(|next| Some((next, self.lead(best, next)?))) {
            Some((next, lead)) => {
                format!("{} {reaches}", comparison(best, next, &lead, others.len() > 1))
            }
            None => reaches,
        }
    }

    /// What weakens the verdict.
    pub fn caveats(&self) -> Vec<String> {
        let trials = || self.recipes.iter().flat_map(|recipe| &recipe.trials);
        let total = trials().count();
        let mut caveats = Vec::new();
        let unfinished = trials().filter(|trial| trial.result.is_none()).count();
        if unfinished > 0 {
            caveats.push(format!("{unfinished} of the {total} members are unfinished"));
        }
        let is_bound = |it: &Measurement| it.elo.low().is_none() || it.elo.high().is_none();
        let bounds = trials().filter(|trial| trial.result.as_ref().is_some_and(is_bound)).count();
        if bounds > 0 {
            caveats.push(format!(
                "{bounds} of the {total} final agents won or lost every game, so their Elo is only a bound"
            ));
        }
        caveats
    }

    /// Adds the table of recipes, the charts, and a table of the seeds.
    pub fn add_to(&self, page: &mut Page) {
        page.heading("Recipes").table(&self.table()).caveats();
        page.chart("elo-by-round", self.by_step());
        if let Some(chart) = self.by_computation() {
            page.chart("elo-by-computation", chart);
        }
        if !self.standings().is_empty() {
            page.chart("recipes", self.results_chart());
        }
        page.text(METHOD);
        if self.standings().len() > 2 && self.zero_point.is_some() {
            page.text(
                "Each interval and p is for one comparison. The best recipe was picked from these \
                 same results, so its leads tend to be overstated; confirm them with new seeds.",
            );
        }
        page.heading("Seeds").table(&self.seeds_table());
        page.text("Each of these intervals is for one member's games. It leaves out the spread between seeds.");
    }
}

fn comparison(best: &Standing<'_>, next: &Standing<'_>, lead: &Lead, are_more: bool) -> String {
    let (first, mut second) = (quoted(&best.recipe.name), quoted(&next.recipe.name));
    if are_more {
        second = format!("the next best, {second}");
    }
    let Some((low, p)) = lead.elo.low().zip(lead.p) else {
        return format!(
            "{first} is not shown to be better than {second}: it leads by {:.0} Elo, but an interval \
             needs two or more seeds of each, with results that differ.",
            lead.elo.value()
        );
    };
    let finding = if low > 0.0 { "is better than" } else { "is not shown to be better than" };
    let mut sentence = format!("{first} {finding} {second}: {:.0} Elo, {}", lead.elo, p_text(p));
    if let (Some(ours), Some(theirs)) = (best.result.computation, next.result.computation)
        && ours.min(theirs) > 0.0
        && (ours / theirs - 1.0).abs() >= 0.1
    {
        sentence += &format!(", for {:.2} times the computation", ours / theirs);
    }
    sentence + "."
}

fn p_text(p: f64) -> String {
    if p < 0.001 { "p < 0.001".to_owned() } else { format!("p = {p:.3}") }
}
