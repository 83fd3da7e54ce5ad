//! Putting each problem to each agent at each number of nodes, into a folder that resumes.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use loa_agents::{
    AgentEntry, AgentError, PreparedAgent, Registry, Rng, Score, StoredAgent, rand::SeedableRng,
};
use loa_core::{Game, Rules};
use loa_files::{
    Contents, Differences, Rows, Versions, derive_seed, plain_key, refuse, stored_forms,
};
use loa_folders::{FolderKind, NamedAgent, OpenOptions, Opened, Request};
use loa_records::guard_cell;
use loa_runner::{Cancel, Error, Workers};
use serde::{Deserialize, Serialize};

use crate::{Problem, ProblemSet};

const ANSWERS: &str = "answers.csv";
const MOST_ANSWERS: usize = 5_000_000;

/// What became of one problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Solved,
    Failed,
    Unsettled,
    Forfeit,
}

/// A row of answers.csv.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Answer {
    problem: String,
    agent: String,
    nodes: u64,
    r#move: Option<String>,
    pub(crate) verdict: Verdict,
    /// Whether the agent also announced a forced win.
    pub(crate) proved: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Manifest {
    #[serde(flatten)]
    versions: Versions,
    problems: Plan,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) name: String,
    pub(crate) count: usize,
    sha256: String,
    #[serde(with = "stored_forms::rules")]
    rules: Rules,
    seed: u64,
    pub(crate) nodes: Vec<u64>,
    pub(crate) agents: Vec<NamedAgent>,
}

impl FolderKind for Manifest {
    const CONTENTS: Contents = Contents::Problems;

    fn noun(&self) -> &'static str {
        "set of answers"
    }

    fn versions(&self) -> &Versions {
        &self.versions
    }

    fn stored_agents(&self) -> Vec<NamedAgent> {
        self.problems.agents.clone()
    }

    fn set_stored_agents(&mut self, agents: Vec<StoredAgent>) {
        for (agent, stored) in self.problems.agents.iter_mut().zip(agents) {
            agent.stored = stored;
        }
    }

    fn check(&self) -> Result<(), Error> {
        if self.problems.nodes.is_empty() || self.problems.agents.is_empty() {
            refuse!("it names no agents, or no nodes");
        }
        Ok(())
    }

    /// The set's file may have been renamed.
    fn obstacles_to(&self, new: &Self, _: &Path) -> Result<Differences, Error> {
        Ok(Differences::between(&self.problems, &new.problems, &["name"]))
    }

    fn inherit(&mut self, stored: &Self) {
        self.problems.name.clone_from(&stored.problems.name);
    }
}

/// A problem set, and the agents that are to answer it.
pub struct TestSuite {
    plan: Plan,
    problems: Vec<Problem>,
    agents: Vec<PreparedAgent>,
    warnings: Vec<String>,
}

/// The answers in a folder: by problem, then agent, then nodes.
pub struct Answers {
    pub(crate) plan: Plan,
    pub(crate) rows: Rows<Answer>,
}

impl Answers {
    /// Reads a folder, finished or not.
    pub fn read(dir: &Path) -> Result<Self, Error> {
        let Manifest { problems: plan, .. } = loa_folders::read(dir)?;
        let rows = Rows::<Answer>::read(&dir.join(ANSWERS))?;
        let order = plan
            .agents
            .iter()
            .flat_map(|agent| plan.nodes.iter().map(|&nodes| (guard_cell(&agent.name), nodes)));
        if !rows
            .all
            .iter()
            .zip(order.cycle())
            .all(|(row, (agent, nodes))| row.agent == agent && row.nodes == nodes)
        {
            refuse!(
                "the rows of {} are not in the order in which they were written",
                dir.join(ANSWERS).display()
            );
        }
        Ok(Self { plan, rows })
    }
}

impl TestSuite {
    /// Reads the problems in `file` and prepares the agents, which will get each of `nodes` in turn.
    pub fn new(
        file: &Path,
        rules: Rules,
        agents: &[String],
        nodes: &[u64],
        seed: u64,
        registry: &Registry,
    ) -> Result<Self, Error> {
        let ProblemSet { problems, warnings } = ProblemSet::read(file, rules)?;
        let (mut named, mut prepared) = (Vec::<NamedAgent>::new(), Vec::new());
        for text in agents {
            let entrants = AgentEntry::from_text(text, Path::new(""), registry)
                .and_then(|it| it.expand(registry));
            for entrant in entrants.map_err(|error| error.within(format!("agent {text:?}")))? {
                let keys = entrant.agent.given().settings().map(|(key, _)| plain_key(key));
                let limit =
                    { keys }.find(|key| ["nodes", "movetime", "tc"].contains(&key.as_str()));
                if let Some(key) = limit {
                    refuse!(
                        "agent {text:?}: leave out `{key}`, since each agent gets the same ladder of nodes"
                    );
                } else if entrant.agent.threads() > 1 {
                    refuse!("agent {text:?}: leave out `threads`, since its answers must repeat");
                } else if named.iter().any(|other| other.name == entrant.name) {
                    refuse!("two agents are named {:?}", entrant.name);
                }
                entrant
                    .agent
                    .check_start()
                    .map_err(|error| Error::bad_input(error).within(format!("agent {text:?}")))?;
                let stored = StoredAgent::of(&entrant.agent).map_err(Error::bad_input)?;
                named.push(NamedAgent { name: entrant.name, stored });
                prepared.push(entrant.agent);
            }
        }
        let nodes = Vec::from_iter(std::collections::BTreeSet::from_iter(nodes.iter().copied()));
        if !(1..=MOST_ANSWERS).contains(&(problems.len() * named.len() * nodes.len())) {
            refuse!(
                "problems times agents times nodes must come to from 1 to {MOST_ANSWERS} answers"
            );
        }
        let lines = String::from_iter(problems.iter().map(|problem| format!("{problem}\n")));
        let plan = Plan {
            name: file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            count: problems.len(),
            sha256: loa_files::sha256(lines.as_bytes()).map_err(Error::failed)?,
            rules,
            seed,
            nodes,
            agents: named,
        };
        Ok(Self { plan, problems, agents: prepared, warnings })
    }

    /// What the user should know of how the problems were read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Where its results go unless the user says.
    pub fn default_folder(&self) -> PathBuf {
        let names = Vec::from_iter(self.plan.agents.iter().map(|agent| agent.name.as_str()));
        Path::new("results").join(loa_files::folder_name_for(&format!(
            "{} by {}",
            self.plan.name,
            names.join(" and ")
        )))
    }

    /// Claims `dir`, which must be new or hold these agents' answers to these problems.
    pub fn open(self, dir: &Path, registry: &Registry, fresh: bool) -> Result<SuiteFolder, Error> {
        let manifest = Manifest { versions: Versions::default(), problems: self.plan };
        let request = Request { manifest, agents: self.agents };
        let options = OpenOptions { fresh, ..OpenOptions::default() };
        let opened = loa_folders::open(dir, request, registry, options)?;
        opened.record()?;
        Ok(SuiteFolder { opened, problems: self.problems })
    }
}

/// A folder that a [`TestSuite`]'s answers are being written to.
pub struct SuiteFolder {
    opened: Opened<Manifest>,
    problems: Vec<Problem>,
}

impl SuiteFolder {
    /// Where `fresh` put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.opened.folder.moved_aside()
    }

    /// Asks what the folder does not yet hold, and tells `report` how many answers are done, due
    /// and right.
    pub fn run(
        &self,
        workers: &Workers,
        mut report: impl FnMut(u64, u64, u64) + Send,
    ) -> Result<Answers, Error> {
        let mut answers = Answers::read(self.opened.folder.path())?;
        let plan = &self.opened.manifest.problems;
        let (rungs, each) = (plan.nodes.len(), plan.nodes.len() * plan.agents.len());
        let (rows, due) = (&mut answers.rows, each * plan.count);
        let mut solved =
            rows.all.iter().filter(|row| row.verdict == Verdict::Solved).count() as u64;
        report(rows.all.len() as u64, due as u64, solved);
        let answered = workers.in_order(
            rows.all.len()..due,
            |index, cancel| {
                let (problem, agent) = (index / each, index % each / rungs);
                let rng = Rng::seed_from_u64(derive_seed(plan.seed, &["problems"], problem as u64));
                let named = (plan.agents[agent].name.as_str(), &self.opened.agents[agent]);
                ask(
                    named,
                    (&self.problems[problem], plan.rules),
                    plan.nodes[index % rungs],
                    rng,
                    cancel,
                )
            },
            |answer| {
                solved += u64::from(answer.verdict == Verdict::Solved);
                rows.all.push(answer);
                report(rows.all.len() as u64, due as u64, solved);
                rows.save_if_due().map(ControlFlow::Continue)
            },
        );
        answers.rows.save()?;
        answered.map(|()| answers)
    }
}

fn ask(
    (name, agent): (&str, &PreparedAgent),
    (problem, rules): (&Problem, Rules),
    nodes: u64,
    rng: Rng,
    cancel: &Cancel,
) -> Result<Answer, Error> {
    let mut limits = cancel.stopping(agent.limits());
    (limits.nodes, limits.movetime, limits.clock) = (Some(nodes), None, None);
    let choice = match agent
        .spawn(rng)
        .and_then(|mut it| it.choose(&Game::new(problem.position, rules), &limits))
    {
        _ if cancel.is_set() => return Err(Error::interrupted()),
        Ok(choice) => Some(choice),
        Err(AgentError::Forfeit(..)) => None,
        Err(error) => {
            return Err(Error::failed(format!("{name}, on problem {}: {error}", problem.id)));
        }
    };
    let verdict = match choice.as_ref().map(|choice| problem.is_right(choice.mv)) {
        None => Verdict::Forfeit,
        Some(Some(true)) => Verdict::Solved,
        Some(Some(false)) => Verdict::Failed,
        Some(None) => Verdict::Unsettled,
    };
    let announces = matches!(choice.as_ref().and_then(|it| it.score), Some(Score::WinIn(_)));
    Ok(Answer {
        problem: guard_cell(&problem.id).into(),
        agent: guard_cell(name).into(),
        nodes,
        r#move: choice.map(|choice| choice.mv.to_string()),
        verdict,
        proved: announces && verdict == Verdict::Solved,
    })
}
