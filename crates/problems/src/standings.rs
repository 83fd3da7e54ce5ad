//! What the answers say of each agent: its share of right moves, and how good its values are.

use loa_proof::Value;
use loa_stats::{GameResult, Score, Tally};

use crate::answers::{Answer, Answers, Verdict};

/// Values are sorted into this many equal ranges for the calibration chart.
const BINS: usize = 10;

/// One agent at one number of nodes.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub(crate) agent: &'a str,
    pub(crate) nodes: u64,
    all: &'a Answers,
    /// Its place among each problem's rows.
    offset: usize,
}

/// One share less another, from −1 to 1, with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub(crate) value: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

/// How two agents did on the same problems.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Paired {
    pub(crate) only_first: u64,
    pub(crate) only_second: u64,
    /// The problems that both solved, or neither.
    pub(crate) alike: u64,
}

/// The answers whose scores lie in one range.
pub(crate) struct CalibrationPoint {
    pub(crate) mean_score: f64,
    /// What perfect play would score in those positions.
    pub(crate) truth: Score,
}

impl Answers {
    /// The rows of each problem that every agent has answered.
    pub(crate) fn by_problem(&self) -> std::slice::ChunksExact<'_, Answer> {
        self.rows.all.chunks_exact(self.manifest.plan.answers_per_problem())
    }

    /// By agent, then nodes.
    pub(crate) fn entries(&self) -> Vec<Entry<'_>> {
        let plan = &self.manifest.plan;
        let entry = |offset| {
            let question = plan.question(offset);
            let agent = plan.agents[question.agent].name.as_str();
            Entry { agent, nodes: question.nodes, all: self, offset }
        };
        (0..plan.answers_per_problem()).map(entry).collect()
    }

    /// How many of the problems that every agent has answered have this value.
    pub(crate) fn count_of(&self, value: Value) -> u64 {
        self.by_problem().filter(|rows| rows[0].value == value).count() as u64
    }
}

impl<'a> Entry<'a> {
    fn answers(self) -> impl Iterator<Item = &'a Answer> {
        self.all.by_problem().map(move |rows| &rows[self.offset])
    }

    /// A lost position has no wrong move, so it says nothing of an agent's moves.
    fn scored(self) -> impl Iterator<Item = &'a Answer> {
        self.answers().filter(|answer| answer.value != Value::Loss)
    }

    /// Of the positions that are not lost, the share with this verdict.
    pub(crate) fn share(self, verdict: Verdict) -> Option<Score> {
        share_of(self.scored().map(|answer| answer.verdict == verdict))
    }

    /// Of the won positions, the share in which it chose a winning move and announced the win.
    pub(crate) fn share_proved(self) -> Option<Score> {
        let won = self.answers().filter(|answer| answer.value == Value::Win);
        share_of(won.map(|answer| answer.proved))
    }

    pub(crate) fn against(self, other: Self) -> Paired {
        let mut paired = Paired::default();
        for (ours, theirs) in self.scored().zip(other.scored()) {
            match (ours.verdict == Verdict::Solved, theirs.verdict == Verdict::Solved) {
                (true, false) => paired.only_first += 1,
                (false, true) => paired.only_second += 1,
                _ => paired.alike += 1,
            }
        }
        paired
    }

    /// Each score that it gave, with the position's value.
    fn forecasts(self) -> impl Iterator<Item = (f64, Value)> {
        self.answers().filter_map(|answer| Some((answer.score?, answer.value)))
    }

    /// How many of its answers have a score.
    pub(crate) fn valued(self) -> u64 {
        self.forecasts().count() as u64
    }

    /// The mean of the squared differences between its scores and the results of perfect play.
    pub(crate) fn brier(self) -> Option<f64> {
        let squared_error = |(score, value)| {
            let error = score - points(value);
            error * error
        };
        let count = self.valued();
        (count > 0).then(|| self.forecasts().map(squared_error).sum::<f64>() / count as f64)
    }

    /// A point for each range of scores that it has given.
    pub(crate) fn calibration(self) -> Vec<CalibrationPoint> {
        let mut bins = [(0.0, Tally::new()); BINS];
        for (score, value) in self.forecasts() {
            let (sum, results) = &mut bins[((score * BINS as f64) as usize).min(BINS - 1)];
            *sum += score;
            results.add_game(match value {
                Value::Win => GameResult::Win,
                Value::Draw => GameResult::Draw,
                Value::Loss => GameResult::Loss,
            });
        }
        let filled = bins.into_iter().filter(|(_, results)| results.games() > 0);
        let point = |(sum, results): (f64, Tally)| CalibrationPoint {
            mean_score: sum / results.games() as f64,
            truth: results.score(),
        };
        filled.map(point).collect()
    }
}

impl Paired {
    pub(crate) fn problems(self) -> u64 {
        self.only_first + self.only_second + self.alike
    }

    /// The first agent's share less the second's. Each problem counts as a game between them, won
    /// by one that alone solves it, and the lead is twice the score's distance from a half.
    pub(crate) fn lead(self) -> Option<Lead> {
        let score = Tally::from_games(self.only_first, self.alike, self.only_second).score();
        let [value, low, high] =
            [score.value(), score.low(), score.high()].map(|it| 2.0 * it - 1.0);
        (self.problems() > 0).then_some(Lead { value, low, high })
    }
}

fn points(value: Value) -> f64 {
    match value {
        Value::Win => 1.0,
        Value::Draw => 0.5,
        Value::Loss => 0.0,
    }
}

fn share_of(cases: impl Iterator<Item = bool>) -> Option<Score> {
    let mut tally = Tally::new();
    for holds in cases {
        tally.add_game(if holds { GameResult::Win } else { GameResult::Loss });
    }
    (tally.games() > 0).then(|| tally.score())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The chance of each count of the problems that only the first or only the second solves.
    fn chances(problems: usize, only_first: f64, only_second: f64) -> Vec<Vec<f64>> {
        let mut table = vec![vec![0.0; problems + 1]; problems + 1];
        table[0][0] = 1.0;
        for _ in 0..problems {
            let before = table.clone();
            for (a, row) in table.iter_mut().enumerate() {
                for (b, chance) in row.iter_mut().enumerate() {
                    *chance *= 1.0 - only_first - only_second;
                    *chance += if a > 0 { only_first * before[a - 1][b] } else { 0.0 };
                    *chance += if b > 0 { only_second * before[a][b - 1] } else { 0.0 };
                }
            }
        }
        table
    }

    #[test]
    fn a_paired_interval_covers_the_true_difference() {
        for (problems, first, second) in
            [(30, 0.2, 0.2), (50, 0.3, 0.02), (100, 0.1, 0.05), (100, 0.04, 0.01)]
        {
            let mut coverage = 0.0;
            for (only_first, row) in (0..).zip(chances(problems as usize, first, second)) {
                for (only_second, chance) in (0..).zip(row).filter(|&(_, chance)| chance > 1e-7) {
                    let alike = problems - only_first - only_second;
                    let lead = Paired { only_first, only_second, alike }.lead().unwrap();
                    if (lead.low..=lead.high).contains(&(first - second)) {
                        coverage += chance;
                    }
                }
            }
            assert!((0.92..0.98).contains(&coverage), "{problems} problems: {coverage}");
        }
    }
}
