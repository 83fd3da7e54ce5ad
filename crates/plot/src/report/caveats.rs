//! What weakens a verdict, and so stands beside every one.

use super::FullReport;
use crate::{counted, grouped, summary::Wdl};

/// How many names a caveat lists.
const MAX_NAMED: usize = 3;

impl FullReport {
    /// Adds a clause that weakens the results, from what else is known of the run.
    pub fn add_caveat(&mut self, caveat: String) {
        self.caveats.push(crate::draw::printable(&caveat));
    }

    /// What weakens the results, as clauses.
    pub fn caveats(&self) -> Vec<String> {
        let setups = &self.summary.setups;
        let mixed = |what: &str, names: Vec<String>| {
            (names.len() > 1).then(|| format!("the games mix {what} ({})", listed(names)))
        };
        let found = [
            self.forfeits(),
            self.unfinished(),
            self.unequal_colors(),
            mixed("rules", setups.rules.iter().map(ToString::to_string).collect()),
            mixed("layouts", setups.layout_names().into_iter().collect()),
        ];
        let mut caveats = Vec::from_iter(found.into_iter().flatten());
        caveats.extend(self.caveats.iter().cloned());
        caveats.extend(self.recipes().map(|recipes| recipes.caveats()).unwrap_or_default());
        caveats
    }

    fn forfeits(&self) -> Option<String> {
        let endings = self.summary.endings.iter();
        let forfeited = endings.filter(|((ending, is_draw), _)| ending.is_forfeit() && !is_draw);
        let games = Some(forfeited.map(|(_, games)| games).sum()).filter(|&games| games > 0)?;
        let mut losers: Vec<_> = self.summary.agents.iter().filter(|a| a.forfeits > 0).collect();
        losers.sort_by_key(|agent| std::cmp::Reverse(agent.forfeits));
        let losers = losers.iter().map(|a| format!("{} by {}", grouped(a.forfeits), a.name));
        let losers = Some(listed(losers.collect())).filter(|losers| !losers.is_empty());
        Some(format!(
            "{} ended in a forfeit, counted as a loss, out of {}{}",
            counted(games, "game"),
            grouped(self.summary.games()),
            losers.map_or(String::new(), |losers| format!(" ({losers})")),
        ))
    }

    fn unfinished(&self) -> Option<String> {
        let scheduled = counted(self.scheduled_games.filter(|_| self.is_unfinished())?, "game");
        let most = if self.sprt.is_some() { "at most " } else { "" };
        let games = grouped(self.summary.games());
        Some(format!("the run is unfinished, with {games} of {most}{scheduled}"))
    }

    /// The fit has no term for the first move, so it credits that to whoever had it.
    fn unequal_colors(&self) -> Option<String> {
        let describe = |by_color: [Wdl; 2], agent: usize, opponent: Option<usize>| {
            let [black, white] = by_color.map(Wdl::games);
            let (games, excess) = (black + white, black.abs_diff(white));
            // More than lots would give, and enough to matter.
            let is_skewed = excess as f64 > 3.0 * (games as f64).sqrt() && 5 * excess >= games;
            // Two who meet a few times at a club often keep their colours.
            let is_one_color = excess == games && games >= if opponent.is_some() { 6 } else { 2 };
            (is_skewed || is_one_color).then(|| {
                let against = opponent.map(|other| format!(" against {}", self.name(other)));
                let (name, against) = (self.name(agent), against.unwrap_or_default());
                let color = if black > white { "Black" } else { "White" };
                let share = match excess == games {
                    true => format!("one colour only, {color}, in"),
                    false => format!("{color} in {} of", grouped(black.max(white))),
                };
                (games, format!("{name} had {share} {}{against}", counted(games, "game")))
            })
        };
        let agents = self.summary.agents.iter().enumerate();
        let agents = agents.filter_map(|(index, agent)| describe(agent.by_color, index, None));
        let pairings = self.summary.pairings();
        let pairings = pairings.filter_map(|p| describe(p.by_color, p.agent, Some(p.opponent)));
        let (_, worst) =
            agents.chain(pairings).min_by_key(|(games, _)| std::cmp::Reverse(*games))?;
        Some(format!("{worst}, so strength cannot be told from the advantage of a colour"))
    }
}

fn listed(mut names: Vec<String>) -> String {
    if names.len() > MAX_NAMED {
        names[MAX_NAMED] = "others".to_owned();
        names.truncate(MAX_NAMED + 1);
    }
    crate::draw::printable(&names.join(", "))
}
