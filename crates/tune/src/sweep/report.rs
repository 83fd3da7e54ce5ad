//! The report on a sweep's members, or on tunes that were made apart.

use std::{
    io,
    path::{Path, PathBuf},
};

use loa_agents::{AgentSpec, Registry};
use loa_core::{Position, Rules};
use loa_files::{Contents, MANIFEST, Result, portable, refuse, to_toml};
use loa_plot::{Font, Measurement, Page, Provenance, Recipe, Recipes, Table, Trial, listed};

use super::{
    grouping::group,
    manifest::{Manifest, describe},
};
use crate::{plan::Plan, setup::WEIGHTS, tuned::Tuned};

/// Ways of learning, compared with the seed as the unit.
#[derive(Clone, Debug)]
pub struct SweepReport {
    title: String,
    recipes: Recipes,
    caveats: Vec<String>,
    warnings: Vec<String>,
    provenance: Provenance,
    moved_aside: Option<PathBuf>,
}

/// A member that has begun, under the name that the report gives it.
struct Begun {
    source: String,
    tuned: Tuned,
}

impl SweepReport {
    /// Reads a sweep's folder, finished or not, or several folders of tunes, trainings and sweeps.
    pub fn read(dirs: &[PathBuf], registry: &Registry) -> Result<Self> {
        match dirs {
            [dir] if matches!(Contents::of(dir)?, Contents::Sweep(_)) => {
                Self::of_sweep(dir, registry)
            }
            _ => Self::of_folders(dirs, registry),
        }
    }

    fn of_sweep(dir: &Path, registry: &Registry) -> Result<Self> {
        let manifest: Manifest = loa_folders::read(dir)?;
        let (list, mut recipes, mut begun) = (&manifest.sweep, Vec::<Recipe>::new(), Vec::new());
        for member in &list.members {
            let (folder, source) = (dir.join(&member.folder), member.folder.clone());
            let trial = if folder.join(MANIFEST).exists() {
                let member = Begun::read(&folder, source, registry)?;
                let trial = member.trial();
                begun.push(member);
                trial
            } else {
                Trial { source, seed: member.seed, curve: Vec::new(), result: None }
            };
            match recipes.iter_mut().find(|recipe| recipe.values == member.values) {
                Some(recipe) => recipe.trials.push(trial),
                None => recipes.push(Recipe {
                    name: match list.keys.is_empty() {
                        true => list.name.clone(),
                        false => describe(&list.keys, &member.values),
                    },
                    values: member.values.clone(),
                    trials: vec![trial],
                }),
            }
        }
        let introduction =
            format!("In the sweep's folder, this {}:", effect_of_reproducing(&begun));
        let mut settings = to_toml(&manifest);
        if let Some(first) = begun.first() {
            settings += &format!("\n{}", first.settings());
        }
        let provenance = Provenance::new(&introduction, &settings).command(["reproduce", "."]);
        Ok(Self::new(list.name.clone(), list.keys.clone(), recipes, &begun, provenance))
    }

    fn of_folders(dirs: &[PathBuf], registry: &Registry) -> Result<Self> {
        let mut begun = Vec::new();
        for dir in dirs {
            let folders = match Contents::of(dir)? {
                Contents::Sweep(members) => members,
                _ => vec![dir.clone()],
            };
            for folder in folders.iter().filter(|folder| folder.join(MANIFEST).exists()) {
                begun.push(Begun::read(folder, portable(folder), registry)?);
            }
        }
        if begun.is_empty() {
            refuse!("none of these folders holds a tune or training that has begun");
        }
        let grouping = group(&Vec::from_iter(begun.iter().map(|member| &member.tuned.plan)));
        let (mut recipes, mut settings) = (Vec::new(), String::new());
        for group in grouping.groups {
            let mut trials = Vec::from_iter(group.plans.iter().map(|&index| begun[index].trial()));
            trials.sort_by_key(|trial| trial.seed);
            if let Some([first, second]) = trials.windows(2).find(|two| two[0].seed == two[1].seed)
            {
                refuse!(
                    "{} and {} have the same settings and the same seed, so they are one result",
                    first.source,
                    second.source
                );
            }
            settings += &begun[group.plans[0]].settings();
            recipes.push(Recipe { name: group.name, values: group.values, trials });
        }
        let introduction =
            format!("Where this report was made, this {}:", effect_of_reproducing(&begun));
        let arguments =
            ["reproduce".to_owned()].into_iter().chain(dirs.iter().map(|dir| portable(dir)));
        let provenance = Provenance::new(&introduction, &settings).command(arguments);
        let mut names = Vec::from_iter(begun.iter().map(|member| member.tuned.name().to_owned()));
        names.sort();
        names.dedup();
        Ok(Self::new(listed(names, 3), grouping.keys, recipes, &begun, provenance))
    }

    fn new(
        title: String,
        keys: Vec<String>,
        recipes: Vec<Recipe>,
        begun: &[Begun],
        provenance: Provenance,
    ) -> Self {
        let plans = Vec::from_iter(begun.iter().map(|member| &member.tuned.plan));
        let is_one_scale = plans.iter().all(|plan| Yardstick::of(plan) == Yardstick::of(plans[0]));
        let axis_of = |plan: &Plan| plan.method().vocabulary().step_axis;
        let step_axis = match plans.first() {
            Some(first) if plans.iter().all(|plan| axis_of(plan) == axis_of(first)) => {
                axis_of(first)
            }
            _ => "Step",
        };
        let zero_point = plans.first().filter(|_| is_one_scale).map(|plan| plan.round_opponent());
        let recipes = Recipes { keys, recipes, step_axis: step_axis.to_owned(), zero_point };

        let mut warnings = Vec::new();
        let mut doubtful = 0;
        for Begun { source, tuned } in begun {
            let own = tuned.warnings();
            if tuned.plan.is_finished(&tuned.state) && !own.is_empty() {
                doubtful += 1;
                warnings.push(format!("{source}: {}", own.join("; ")));
            }
        }
        let mut caveats = recipes.caveats();
        if doubtful > 0 {
            caveats.push(format!(
                "the reports of {doubtful} of the members have caveats of their own"
            ));
        }
        Self { title, recipes, caveats, warnings, provenance, moved_aside: None }
    }

    pub(super) fn with_moved_aside(self, moved_aside: Option<&Path>) -> Self {
        Self { moved_aside: moved_aside.map(Path::to_owned), ..self }
    }

    /// Where a fresh start put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.moved_aside.as_deref()
    }

    /// Which recipe is better, by how much and how surely.
    pub fn verdict(&self) -> String {
        self.recipes.verdict()
    }

    /// What weakens the verdict.
    pub fn caveats(&self) -> &[String] {
        &self.caveats
    }

    /// What casts doubt on single members.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A row for each recipe that has a result, the strongest first.
    pub fn table(&self) -> Table {
        self.recipes.table()
    }

    /// Writes `sweep.csv`, `recipes.csv`, `curves.csv`, `charts/` and `report.html` in `dir`, and
    /// returns warnings about the font or the files.
    pub fn write(&self, dir: &Path, font: &Font) -> io::Result<Vec<String>> {
        let mut warnings = self.page().write(dir, font)?;
        warnings.extend(self.write_tables(dir)?);
        Ok(warnings)
    }

    /// Writes only the tables.
    pub fn write_tables(&self, dir: &Path) -> io::Result<Vec<String>> {
        self.recipes.write_tables(dir)
    }

    /// Whether `dir` has this very report, and not one of fewer members or rounds.
    pub fn is_written_in(&self, dir: &Path) -> bool {
        let found = std::fs::read(dir.join(Recipes::FILES[0]));
        found.is_ok_and(|found| found == self.recipes.sweep_csv())
    }

    /// What [`write`](Self::write) makes the page and the charts from.
    #[doc(hidden)]
    pub fn page(&self) -> Page {
        let mut page = Page::new(&self.title);
        page.set_caveats(&self.caveats);
        page.answer(&self.verdict()).caveats();
        page.text(
            "The verdict is about the closing matches. The curves show the shorter match after each \
             round, so their ends may differ from it. Computation counts the nodes of self-play, \
             and a network's learning as the nodes that take about as long.",
        );
        self.recipes.add_to(&mut page);
        for warning in &self.warnings {
            page.warning(&format!("Warning: {warning}."));
        }
        page.provenance(self.provenance.clone());
        page
    }
}

impl Begun {
    fn read(dir: &Path, source: String, registry: &Registry) -> Result<Self> {
        let mut tuned = Tuned::read(dir)?;
        // Folders from different releases are compared with the parameters gained since.
        tuned.plan = loa_folders::comparable(&tuned.manifest(), registry).plan;
        Ok(Self { source, tuned })
    }

    fn settings(&self) -> String {
        format!("# The manifest of {:?}\n{}\n", self.source, self.tuned.manifest_text())
    }

    /// Its curve and its result are both against the opponent of the match after each round.
    fn trial(&self) -> Trial {
        let Tuned { plan, state, .. } = &self.tuned;
        let (mut curve, mut learning) = (Vec::new(), 0.0);
        let mut computation = None;
        for step in &state.steps[1..] {
            learning += plan.method().learning_in_nodes(step);
            computation = step.nodes.map(|nodes| nodes as f64 + learning);
            curve.extend(step.elo().map(|elo| Measurement { step: step.number, computation, elo }));
        }
        let closing = state.matches.get(plan.method().round_opponent(&plan.closing));
        let result = closing.map(|closing| Measurement {
            step: state.last().number,
            computation,
            elo: closing.tally().elo(),
        });
        if curve.is_empty() {
            curve.extend(result);
        }
        Trial { source: self.source.clone(), seed: plan.setup.seed, curve, result }
    }
}

/// What a member's Elo is measured against.
#[derive(PartialEq)]
struct Yardstick {
    layout: Position,
    rules: Rules,
    opponent: AgentSpec,
}

impl Yardstick {
    fn of(plan: &Plan) -> Self {
        let mut opponent = plan.closing.agent.clone();
        if let Some(baseline) = plan.closing.baselines.first() {
            opponent = opponent.with(WEIGHTS, baseline.weights.clone());
        }
        Self { layout: plan.setup.layout, rules: plan.setup.rules, opponent }
    }
}

fn effect_of_reproducing(begun: &[Begun]) -> &'static str {
    match begun.iter().all(|member| member.tuned.plan.is_reproducible()) {
        true => "runs every member again and compares",
        false => "runs again those members that play by no clock and by no code of their own",
    }
}
