//! Who wins at equal limits, and whether that holds throughout.

use super::{MatchedResults, Meeting};
use crate::{
    listed, quoted,
    report::{Verdict, percent},
};

/// How many agents a paragraph names.
const MAX_NAMED: usize = 12;

/// What the games show of an agent against an opponent, over all budgets and boards.
#[derive(Clone, Copy, PartialEq)]
enum Finding {
    Always(Verdict),
    /// In the other cases the games do not tell.
    Sometimes(Verdict),
    Both,
}

impl Finding {
    /// From the best for the agent to the worst, and then the lack of any.
    const ALL: [Self; 6] = [
        Self::Always(Verdict::Stronger),
        Self::Sometimes(Verdict::Stronger),
        Self::Both,
        Self::Sometimes(Verdict::Weaker),
        Self::Always(Verdict::Weaker),
        Self::Always(Verdict::Undecided),
    ];

    fn of(verdicts: &[Verdict]) -> Self {
        let found = match [Verdict::Stronger, Verdict::Weaker].map(|it| verdicts.contains(&it)) {
            [true, true] => return Self::Both,
            [true, false] => Verdict::Stronger,
            [false, true] => Verdict::Weaker,
            [false, false] => Verdict::Undecided,
        };
        if verdicts.iter().all(|&it| it == found) {
            Self::Always(found)
        } else {
            Self::Sometimes(found)
        }
    }

    /// `cases` is what varies, such as `budget and board`.
    fn heading(self, opponent: &str, cases: Option<&str>) -> String {
        let than = |verdict: Verdict| format!("{} than {opponent}", verdict.word());
        match (self, cases) {
            (Self::Always(Verdict::Undecided), _) => format!("not told apart from {opponent}"),
            (Self::Always(verdict), None) => than(verdict),
            (Self::Always(verdict), Some(cases)) => format!("{} for every {cases}", than(verdict)),
            (Self::Sometimes(verdict), _) => {
                format!("{} in some cases, and undecided in the rest", than(verdict))
            }
            (Self::Both, _) => {
                format!("{} in some cases, and weaker in others", than(Verdict::Stronger))
            }
        }
    }
}

impl MatchedResults {
    /// A paragraph for each finding, with the agents that it holds for and their win rates.
    pub(super) fn answer(&self) -> Vec<String> {
        let mut contests =
            Vec::from_iter(self.distinct(Meeting::series).into_iter().map(|series| {
                let tallies =
                    self.0.iter().filter(|it| it.meeting.series() == series).map(|it| it.tally);
                let verdicts =
                    Vec::from_iter(tallies.clone().map(|tally| Verdict::of_elo(tally.elo())));
                let scores = tallies.map(|tally| tally.score().value());
                let range = [scores.clone().fold(1.0, f64::min), scores.fold(0.0, f64::max)];
                (Finding::of(&verdicts), series, range)
            }));
        contests.sort_by(|(.., a), (.., b)| (b[0] + b[1]).total_cmp(&(a[0] + a[1])));

        let opponent = self.only_opponent().map(quoted);
        let describe = |[agent, its_opponent]: [&str; 2], range: [f64; 2]| {
            let against = opponent.is_none().then(|| format!(" against {}", quoted(its_opponent)));
            let [least, most] = range.map(percent);
            let rates = if least == most { least } else { format!("{least} to {most}") };
            format!("{}{} ({rates})", quoted(agent), against.unwrap_or_default())
        };
        let paragraphs = Finding::ALL.into_iter().filter_map(|finding| {
            let found = contests.iter().filter(|contest| contest.0 == finding);
            let agents =
                listed(found.map(|&(_, series, range)| describe(series, range)), MAX_NAMED);
            let mut heading =
                finding.heading(opponent.as_deref().unwrap_or("the opponent"), self.cases());
            heading[..1].make_ascii_uppercase();
            (!agents.is_empty()).then(|| format!("{heading}: {agents}."))
        });
        paragraphs.collect()
    }

    fn cases(&self) -> Option<&'static str> {
        let budgets = self.distinct(|meeting| &meeting.budget).len();
        let boards = self.distinct(|meeting| (&meeting.layout, &meeting.rules)).len();
        match (budgets > 1, boards > 1) {
            (true, true) => Some("budget and board"),
            (true, false) => Some("budget"),
            (false, true) => Some("board"),
            (false, false) => None,
        }
    }
}
