//! Putting each problem to each agent at each number of nodes, into a folder that resumes.

use std::{
    collections::BTreeMap,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use loa_agents::{AgentEntry, Entrant, PreparedAgent, Registry, StoredAgent};
use loa_core::Rules;
use loa_files::{Error, Result, Versions, folder_name_for, plain_key, refuse};
use loa_folders::{FolderKind, NamedAgent, OpenOptions, Opened, Request};
use loa_proof::Value;
use loa_runner::Workers;

use crate::{
    answers::{Answer, Answers, Verdict},
    ask::ask,
    epd::{Problem, ProblemSet, to_epd},
    manifest::{Manifest, PROBLEMS, Plan},
};

/// A problem set, and the agents that are to answer it.
pub struct TestSuite {
    request: Request<Manifest>,
    set: ProblemSet,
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
    ) -> Result<Self> {
        let mut set = ProblemSet::read(file, rules)?;
        let boards =
            BTreeMap::from_iter(set.problems.iter().map(|it| (it.position.size(), it.position)));
        let (mut named, mut prepared) = (Vec::<NamedAgent>::new(), Vec::new());
        for text in agents {
            let entrants =
                entrants_of(text, registry).map_err(|it| it.within(format!("agent {text:?}")))?;
            for Entrant { name, agent, .. } in entrants {
                if named.iter().any(|other| other.name == name) {
                    refuse!("two agents are named {name:?}");
                }
                for position in boards.values() {
                    let warning = agent.warning_on(position);
                    set.warnings.extend(warning.map(|text| format!("agent {name}: {text}")));
                }
                let stored = StoredAgent::of(&agent).map_err(Error::bad_input)?;
                named.push(NamedAgent { name, stored });
                prepared.push(agent);
            }
        }
        let mut nodes = nodes.to_vec();
        nodes.sort_unstable();
        nodes.dedup();
        let plan = Plan {
            name: file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            count: set.problems.len(),
            sha256: loa_files::sha256(to_epd(&set.problems).as_bytes()).map_err(Error::failed)?,
            rules,
            seed,
            nodes,
            agents: named,
        };
        let manifest = Manifest { versions: Versions::default(), plan };
        manifest.check()?;
        Ok(Self { request: Request { manifest, agents: prepared }, set })
    }

    /// What the user should know of how the problems were read, and of the agents.
    pub fn warnings(&self) -> &[String] {
        &self.set.warnings
    }

    /// Where its results go unless the user says.
    pub fn default_folder(&self) -> PathBuf {
        let plan = &self.request.manifest.plan;
        let names = Vec::from_iter(plan.agents.iter().map(|agent| agent.name.as_str()));
        let name = format!("{} by {}", plan.name, names.join(" and "));
        Path::new("results").join(folder_name_for(&name))
    }

    /// Claims `dir`, which must be new or hold these agents' answers to these problems.
    pub fn open(self, dir: &Path, registry: &Registry, fresh: bool) -> Result<SuiteFolder> {
        let options = OpenOptions { fresh, ..OpenOptions::default() };
        let opened = loa_folders::open(dir, self.request, registry, options)?;
        opened.record()?;
        // A user of release 2 may keep the original there, with its comments.
        if !dir.join(PROBLEMS).exists() {
            opened.folder.write(PROBLEMS, to_epd(&self.set.problems))?;
        }
        Ok(SuiteFolder { opened, problems: self.set.problems })
    }
}

/// The agent, or the sweep of agents, that `text` describes. An outside engine is started once.
fn entrants_of(text: &str, registry: &Registry) -> Result<Vec<Entrant>> {
    let entrants = AgentEntry::from_text(text, Path::new(""), registry)?.expand(registry)?;
    for Entrant { agent, .. } in &entrants {
        refuse_own_limit(agent)?;
        if agent.threads() > 1 {
            refuse!("leave out `threads`, since its answers must repeat");
        }
        agent.check_start().map_err(Error::bad_input)?;
    }
    Ok(entrants)
}

fn refuse_own_limit(agent: &PreparedAgent) -> Result<()> {
    for (key, _) in agent.given().settings() {
        let key = plain_key(key);
        if ["nodes", "movetime", "tc"].contains(&key.as_str()) {
            refuse!("leave out `{key}`, since each agent gets the same ladder of nodes");
        }
    }
    Ok(())
}

/// How far the answers have come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The answers so far.
    pub done: u64,
    /// All that are due.
    pub due: u64,
    /// Those so far to positions that are not lost.
    pub scored: u64,
    /// Those of them that are right.
    pub solved: u64,
}

impl Progress {
    fn count(&mut self, answer: &Answer) {
        self.done += 1;
        self.scored += u64::from(answer.value != Value::Loss);
        self.solved += u64::from(answer.verdict == Verdict::Solved);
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

    /// Asks what the folder does not yet hold, and calls `report` at the start and after each answer.
    pub fn run(
        &self,
        workers: &Workers,
        mut report: impl FnMut(Progress) + Send,
    ) -> Result<Answers> {
        let Opened { folder, manifest: Manifest { plan, .. }, agents, .. } = &self.opened;
        let mut answers = Answers::read(folder.path()).map_err(Error::in_earlier_results)?;
        let rows = &mut answers.rows;
        let mut progress = Progress { due: plan.answers_due() as u64, ..Progress::default() };
        rows.all.iter().for_each(|answer| progress.count(answer));
        report(progress);
        if progress.done == progress.due {
            return Ok(answers);
        }
        let ending = workers.in_order(
            (rows.all.len()..plan.answers_due()).map(|row| plan.question(row)),
            |question, cancel| {
                let (problem, agent) = (&self.problems[question.problem], &agents[question.agent]);
                ask(plan, question, problem, agent, cancel)
            },
            |answer| {
                progress.count(&answer);
                rows.all.push(answer);
                report(progress);
                rows.save_if_due().map(ControlFlow::Continue)
            },
        );
        rows.save()?;
        ending.map(|()| answers)
    }
}
