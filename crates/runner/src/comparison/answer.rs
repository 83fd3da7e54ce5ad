//! What each variant changes, in words.

use loa_plot::{listed, quoted};
use loa_stats::Difference;

use super::{
    ComparisonReport,
    contrast::{Contrast, percent},
    summary::Figure,
};

/// How many variants get a sentence, and how many changes each names.
const MAX_VARIANTS: usize = 6;
const MAX_CHANGES: usize = 3;

impl ComparisonReport {
    /// What the variants change, in sentences.
    pub fn verdict(&self) -> String {
        self.answer().join("\n")
    }

    /// A paragraph for each variant that is shown to change something, from the clearest, and one
    /// for the others.
    pub(super) fn answer(&self) -> Vec<String> {
        let mut compared = Vec::from_iter(self.contrasts.chunk_by(|a, b| a.variant == b.variant));
        if compared.is_empty() {
            return vec!["Fewer than two variants have games so far.".to_owned()];
        }
        let clearest = |its: &[Contrast]| its.iter().map(Contrast::clearance).fold(0.0, f64::max);
        compared.sort_by(|a, b| clearest(b).total_cmp(&clearest(a)));
        let (changed, unchanged) =
            compared.split_at(compared.partition_point(|its| clearest(its) > 0.0));

        let mut paragraphs =
            Vec::from_iter(changed.iter().take(MAX_VARIANTS).map(|its| self.changes(its)));
        if changed.len() > MAX_VARIANTS {
            let more = changed.len() - MAX_VARIANTS;
            paragraphs.push(format!("The table under Differences has the changes of {more} more."));
        }
        paragraphs.extend((!unchanged.is_empty()).then(|| self.lack_of_change(unchanged)));
        paragraphs
    }

    fn changes(&self, contrasts: &[Contrast]) -> String {
        // Of two agents, one's score says all.
        let mirrored = match &self.variants[0].manifest.agents[..] {
            [_, second] => Some(Figure::Agent(second.name.clone())),
            _ => None,
        };
        let is_news =
            |it: &&Contrast| it.clearance() > 0.0 && mirrored.as_ref() != Some(&it.figure);
        let mut clear = Vec::from_iter(contrasts.iter().filter(is_news));
        clear.sort_by(|a, b| b.clearance().total_cmp(&a.clearance()));
        let clauses = clear.iter().map(|change| {
            let way = if change.difference.value > 0.0 { "rises" } else { "falls" };
            let [from, to] = change.shares.map(percent);
            format!("{} {way} from {from} to {to}", change.subject_in_a_sentence())
        });
        let [first, variant] = [0, contrasts[0].variant].map(|index| quoted(&self.label(index)));
        format!("With {variant} in place of {first}, {}.", listed(clauses, MAX_CHANGES))
    }

    /// No change is shown, so this says how large a one the games leave room for.
    fn lack_of_change(&self, variants: &[&[Contrast]]) -> String {
        let names =
            listed(variants.iter().map(|its| quoted(&self.label(its[0].variant))), MAX_VARIANTS);
        let reach = |it: &Contrast| {
            let Difference { low, high, .. } = it.difference;
            if it.figure == Figure::FirstPlayer { high.max(-low) } else { 0.0 }
        };
        let room = variants.iter().copied().flatten().map(reach).fold(0.0, f64::max);
        format!(
            "No score and no share of draws is shown to change with {names} in place of {}. \
             The games leave room for {:.1} percentage points in the first player's score.",
            quoted(&self.label(0)),
            100.0 * room
        )
    }
}
