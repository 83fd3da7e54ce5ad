//! The agents `solver` and `proof`.

use std::sync::Arc;

use loa_agents::{
    Agent, AgentError, AgentKind, AgentSpec, Choice, ConfigError, Limits, Param, ParamType,
    Registry, Score, Settings, Spawner,
};
use loa_core::Game;
use loa_proof::Value;

use crate::{
    proof::Proof,
    solutions::proof_name,
    solver::{NAME, Solver},
};

/// `registry` with the kinds `solver` and `proof`.
pub fn with_kinds(registry: Registry) -> Registry {
    registry.with(SolverKind).with(ProofKind)
}

/// The move that `proof` gives, if any. Under repetition a move may be sound only as part of its
/// proof, so an agent keeps to one proof for as long as that has moves.
fn choice_from(proof: &Proof, game: &Game) -> Option<Choice> {
    let mut choice = Choice::from(proof.move_in(game)?);
    choice.score = Some(proof.plies_from(game).map_or(Score::Points(0), Score::WinIn));
    Some(choice)
}

struct SolverKind;

impl AgentKind for SolverKind {
    fn name(&self) -> &str {
        NAME
    }

    fn summary(&self) -> &str {
        "Proof-number search: plays a proved move, or else the one that looks easiest to prove"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        let memory = Param::integer(256, Solver::MEGABYTES)
            .named("memory", "The most memory for the table and the proof, in MB");
        [vec![Param::nodes(Some(100_000)), Param::movetime(None), memory], Solver::params()]
            .concat()
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        let mut solver = Solver::read(settings)?;
        solver.memory = settings.get::<usize>("memory")?.saturating_mul(1 << 20);
        let solver = Arc::new(solver);
        Ok(Spawner::new(move |_| SolverAgent { solver: solver.clone(), win: None }))
    }

    fn is_deterministic(&self, _: &Settings) -> bool {
        true
    }
}

struct SolverAgent {
    solver: Arc<Solver>,
    win: Option<Proof>,
}

impl Agent for SolverAgent {
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        let over = || AgentError::Failed("there is no move to choose: the game is over".into());
        let any_move = *game.legal_moves().first().ok_or_else(over)?;
        let kept = self.win.as_ref().filter(|proof| proof.check_fits(game).is_ok());
        if let Some(choice) = kept.and_then(|proof| choice_from(proof, game)) {
            return Ok(choice);
        }
        let solution = self.solver.solve(game, limits, &());
        let proof = solution.proof.ok();
        let mut choice = proof.as_ref().and_then(|it| choice_from(it, game)).unwrap_or_else(|| {
            // A proof that gives no move is of a loss.
            let mut guess = Choice::from(solution.guess.unwrap_or(any_move));
            guess.score = proof.as_ref().and_then(Proof::plies).map(Score::LossIn);
            guess
        });
        choice.nodes = Some(solution.nodes);
        self.win = proof.filter(|proof| proof.value() == Value::Win);
        Ok(choice)
    }
}

struct ProofKind;

impl AgentKind for ProofKind {
    fn name(&self) -> &str {
        "proof"
    }

    fn summary(&self) -> &str {
        "Plays from a proof that `loa solve` wrote, and like `alphabeta` where that has no move"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        let file = Param::optional(ParamType::Text)
            .named("file", "The proof, or the folder of a solve of one position");
        vec![file, Param::depth(), Param::nodes(Some(20_000)), Param::movetime(None), Param::tc()]
    }

    fn files(&self, settings: &Settings) -> Vec<String> {
        Vec::from_iter(proof_file(settings).ok())
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        let path = settings.base_dir().join(proof_file(settings)?);
        let fault = |error: &dyn std::fmt::Display| {
            ConfigError::new(format!("{}: {error}", path.display())).at("file")
        };
        let file = loa_files::open_file(&path, u64::MAX).map_err(|error| fault(&error))?;
        let proof = Arc::new(Proof::read(file).map_err(|flaw| fault(&flaw))?);
        let searcher = Registry::builtin().prepare(&AgentSpec::new("alphabeta"), "".as_ref())?;
        Ok(Spawner::fallible(move |rng| {
            Ok(ProofAgent { proof: proof.clone(), searcher: searcher.spawn(rng)? })
        }))
    }

    fn is_deterministic(&self, _: &Settings) -> bool {
        true
    }
}

/// The path of the proof that the key `file` names, or whose folder it names.
fn proof_file(settings: &Settings) -> Result<String, ConfigError> {
    let given: String = settings.get("file")?;
    if settings.base_dir().join(&given).is_dir() {
        return Ok(format!("{}/{}", given.trim_end_matches('/'), proof_name(1)));
    }
    Ok(given)
}

struct ProofAgent {
    proof: Arc<Proof>,
    searcher: Box<dyn Agent>,
}

impl Agent for ProofAgent {
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        self.proof.check_fits(game).map_err(AgentError::Failed)?;
        choice_from(&self.proof, game).map_or_else(|| self.searcher.choose(game, limits), Ok)
    }
}
