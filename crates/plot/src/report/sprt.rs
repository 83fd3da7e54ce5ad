//! Where a sequential test stands.

use loa_stats::{Sprt, SprtDecision, Tally};

use super::FullReport;
use crate::{LineChart, Series, counted};

const TRACE_POINTS: usize = 400;

#[derive(Clone, Debug)]
pub(super) struct Test {
    sprt: Sprt,
    agent: usize,
    /// The agent's tallies as play went on.
    trace: Vec<Tally>,
    /// What the runner said of it, which the games alone do not show.
    status: Option<SprtStatus>,
}

/// Why a test is over, or is not, whatever its log-likelihood ratio says.
#[derive(Clone, Debug)]
pub enum SprtStatus {
    /// It has ended, for this reason if it has no decision.
    Ended(String),
    /// It goes on when the run is resumed.
    Running,
}

/// Where a test stands.
#[derive(Clone, Debug)]
pub struct SprtResult {
    /// The test.
    pub test: Sprt,
    /// The agent that is tested.
    pub agent: String,
    /// The games so far.
    pub games: u64,
    /// The log-likelihood ratio.
    pub llr: f64,
    /// `H1 accepted`, `H0 accepted`, `inconclusive` or `undecided so far`.
    pub verdict: String,
    /// Why it ended early with no decision, if it did.
    pub reason: Option<String>,
}

impl Test {
    /// The other of the two agents.
    pub(super) fn baseline(&self) -> usize {
        usize::from(self.agent == 0)
    }

    fn tally(&self) -> Tally {
        self.trace.last().copied().unwrap_or_default()
    }

    fn decision(&self) -> Option<SprtDecision> {
        let llr = self.sprt.llr_with_repeats(&self.tally());
        self.sprt.decide(llr).filter(|_| !matches!(self.status, Some(SprtStatus::Running)))
    }

    pub(super) fn is_over(&self) -> bool {
        self.decision().is_some() || matches!(self.status, Some(SprtStatus::Ended(_)))
    }
}

impl FullReport {
    /// Says that the run is a test of `agent`.
    pub fn set_sprt(&mut self, test: Sprt, agent: &str) {
        self.sprt = self.summary.index_of(agent).map(|agent| {
            let trace = self.summary.results.tallies(agent, TRACE_POINTS);
            Test { sprt: test, agent, trace, status: None }
        });
    }

    /// Says whether the test is over.
    pub fn set_sprt_status(&mut self, status: SprtStatus) {
        if let Some(test) = &mut self.sprt {
            test.status = Some(status);
        }
    }

    /// Where the test stands, if the run is an SPRT.
    pub fn sprt_result(&self) -> Option<SprtResult> {
        let test = self.sprt.as_ref()?;
        let (verdict, reason) = match (test.decision(), &test.status) {
            (Some(decision), _) => (decision.to_string(), None),
            (None, Some(SprtStatus::Ended(why))) => ("inconclusive".into(), Some(why.clone())),
            _ if self.is_unfinished() => ("undecided so far".into(), None),
            _ => ("inconclusive".into(), None),
        };
        Some(SprtResult {
            test: test.sprt,
            agent: self.name(test.agent),
            games: test.tally().games(),
            llr: test.sprt.llr_with_repeats(&test.tally()),
            verdict,
            reason,
        })
    }

    /// The same in a sentence, with the test's settings.
    pub fn sprt_verdict(&self) -> Option<String> {
        let SprtResult { test, agent, games, llr, verdict, reason } = self.sprt_result()?;
        let (lower, upper) = test.bounds();
        let games = counted(games, "game");
        let reason = reason.map_or(String::new(), |reason| format!(" {reason}"));
        Some(format!(
            "{test}, for {agent}: {verdict} after {games}, \
             LLR {llr:.2} (bounds {lower:.2}, {upper:.2}).{reason}"
        ))
    }

    /// What the test's outcome means, in a sentence.
    pub(super) fn sprt_answer(&self) -> Option<String> {
        let test = self.sprt.as_ref()?;
        let (name, model) = (self.quoted(test.agent), test.sprt.model());
        let (elo0, elo1) = (test.sprt.elo0(), test.sprt.elo1());
        let favours = |outcome, accepted, rejected| {
            format!(
                "{name} {outcome} the test: the games favour a lead of {accepted} {model} Elo \
                 over one of {rejected}."
            )
        };
        Some(match test.decision() {
            Some(SprtDecision::AcceptH1) => favours("passes", elo1, elo0),
            Some(_) => favours("fails", elo0, elo1),
            None => format!(
                "The test has not decided whether {name} leads by {elo0} or by {elo1} {model} Elo."
            ),
        })
    }

    pub(super) fn sprt_explanation(&self) -> Option<String> {
        let Test { sprt, agent, .. } = self.sprt.as_ref()?;
        let (name, model, elo0, elo1) = (self.name(*agent), sprt.model(), sprt.elo0(), sprt.elo1());
        let [alpha, beta] = [sprt.alpha(), sprt.beta()].map(super::tables::percent);
        Some(format!(
            "H0 is that {name} leads by {elo0} {model} Elo, and H1 that it leads by {elo1}. \
             The log-likelihood ratio (LLR) weighs the games for H1 against H0, and play stops \
             when it reaches a bound. “H1 accepted” means that the lead is very likely above \
             {elo0}, since a lead of {elo0} passes in about {alpha} of tests; it does not show \
             that the lead is as much as {elo1}. “H0 accepted” means that it is very likely below \
             {elo1}, since a lead of {elo1} fails in about {beta}. A test stops when the games \
             lean one way, so its estimate of Elo tends to lean that way too."
        ))
    }

    pub(super) fn sprt_trace(&self) -> Option<LineChart> {
        let Test { sprt, trace, .. } = self.sprt.as_ref()?;
        let trace = trace.iter().map(|tally| (tally.games() as f64, sprt.llr_with_repeats(tally)));
        let (lower, upper) = sprt.bounds();
        let chart = LineChart::new("SPRT", "Games", "Log-likelihood ratio")
            .subtitle(self.sprt_verdict()?)
            .reference(upper, &format!("accept H1: {} Elo", sprt.elo1()))
            .reference(lower, &format!("accept H0: {} Elo", sprt.elo0()));
        Some(chart.series(Series::new("").points([(0.0, 0.0)]).points(trace).band()))
    }
}
