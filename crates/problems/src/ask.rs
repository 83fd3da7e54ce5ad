//! Putting one problem to one agent.

use loa_agents::{AgentError, Choice, PreparedAgent, Rng, Score, rand::SeedableRng};
use loa_files::{Error, Result, derive_seed};
use loa_proof::Value;
use loa_records::guard_cell;
use loa_runner::Cancel;

use crate::{
    answers::{Answer, Verdict},
    epd::Problem,
    manifest::{Plan, Question},
};

/// Scores are kept to four decimals, which any spreadsheet saves unchanged.
const SCORE_STEPS: f64 = 10_000.0;

pub(crate) fn ask(
    plan: &Plan,
    question: Question,
    problem: &Problem,
    agent: &PreparedAgent,
    cancel: &Cancel,
) -> Result<Answer> {
    let name = &plan.agents[question.agent].name;
    let mut limits = cancel.stopping(agent.limits());
    limits.nodes = Some(question.nodes);
    limits.movetime = None;
    limits.clock = None;
    let rng = Rng::seed_from_u64(derive_seed(plan.seed, &["problems"], question.problem as u64));
    let game = problem.game(plan.rules);
    let chosen = agent.spawn(rng).and_then(|mut player| player.choose(&game, &limits));
    if cancel.is_set() {
        return Err(Error::interrupted());
    }
    let choice = match chosen {
        Ok(choice) => Some(choice),
        Err(AgentError::Forfeit(..)) => None,
        Err(error) => {
            return Err(Error::failed(format!("{name}, on problem {}: {error}", problem.id)));
        }
    };
    let verdict = choice.as_ref().map_or(Verdict::Forfeit, |choice| judge(problem, choice));
    let score = choice.as_ref().and_then(|choice| choice.score);
    let announces_win = matches!(score, Some(Score::WinIn(_)));
    Ok(Answer {
        problem: guard_cell(&problem.id).into(),
        agent: guard_cell(name).into(),
        nodes: question.nodes,
        r#move: choice.map(|choice| choice.mv.to_string()),
        verdict,
        proved: announces_win && verdict == Verdict::Solved && problem.value == Value::Win,
        value: problem.value,
        score: score.map(|score| (score.expected() * SCORE_STEPS).round() / SCORE_STEPS),
    })
}

fn judge(problem: &Problem, choice: &Choice) -> Verdict {
    if problem.value == Value::Loss {
        return Verdict::Lost;
    }
    match problem.is_right(choice.mv) {
        Some(true) => Verdict::Solved,
        Some(false) => Verdict::Failed,
        None => Verdict::Unsettled,
    }
}
