//! Checking one folder of any kind again. It prints nothing, so Python uses it too.

use std::{ops::ControlFlow, path::Path};

use loa_agents::Registry;
use loa_files::{Contents, Result, counted, refuse};
use loa_runner::{ReproduceOptions, Reproduced, Reproduction};
use loa_solver::StoredProof;

/// Hears how a check is going.
pub trait Listener: Sync {
    /// Something keeps the check from being complete, or might make it fail.
    fn warn(&self, warning: &str);

    /// So many `unit`s have passed, of `total`.
    fn count(&self, done: u64, total: u64, unit: &'static str);

    /// A tune or a training has come this far.
    fn follow_tune(&self, progress: loa_tune::Progress<'_>);
}

/// What a check that found no difference came to.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// Such as `all 100 games are identical when played again`.
    pub text: String,
    /// Whether all that was asked for could be done again.
    pub is_complete: bool,
}

/// How to check folders.
pub struct Checker<'a> {
    /// The kinds that their manifests may name.
    pub registry: &'a Registry,
    /// The threads, and what to play again.
    pub options: &'a ReproduceOptions,
    /// Of a tune or a training, how many steps to check, if not all.
    pub steps: Option<usize>,
}

impl Checker<'_> {
    /// Checks one of the folders that `loa_folders::find_folders` gives, and fails at its first
    /// difference.
    pub fn check(&self, dir: &Path, listener: &dyn Listener) -> Result<Verdict> {
        match Contents::of(dir)? {
            Contents::Run => self.check_run(dir, listener),
            Contents::Tune => self.check_tune(dir, listener),
            Contents::Solve => self.check_solve(dir, listener),
            Contents::Problems => self.check_answers(dir, listener),
            other => refuse!("{} holds {}; check each of them", dir.display(), other.noun()),
        }
    }

    fn check_run(&self, dir: &Path, listener: &dyn Listener) -> Result<Verdict> {
        let run = Reproduction::open(dir, self.registry, self.options)?;
        run.warnings().iter().for_each(|warning| listener.warn(warning));
        let game = self.options.game;
        let total = if game.is_some() { 1 } else { run.manifest().scheduled_games() };
        let Reproduced { identical, legal, .. } =
            run.check(|so_far| listener.count(so_far.identical + so_far.legal, total, "games"))?;
        let text = match (game, identical, legal) {
            (Some(game), _, 0) => format!("game {game} is identical when played again"),
            (Some(game), ..) => format!("game {game} is not reproducible, but is legal"),
            (None, _, 0) => format!("all {identical} games are identical when played again"),
            (None, 0, _) => format!("not reproducible, but all {legal} games are legal"),
            (None, ..) => format!(
                "{identical} games are identical when played again; \
                 the other {legal} are not reproducible, but are legal"
            ),
        };
        Ok(Verdict { text, is_complete: legal == 0 })
    }

    fn check_tune(&self, dir: &Path, listener: &dyn Listener) -> Result<Verdict> {
        let report = |progress: loa_tune::Progress<'_>| listener.follow_tune(progress);
        let same = loa_tune::reproduce(dir, self.steps, self.registry, self.options, report)?;
        let (steps, matches) = (same.steps, same.matches);
        if steps + matches == 0 {
            let text = if same.rest_is_not_reproducible {
                "not reproducible, so nothing was run again: its agent has a clock, several threads, or code that the seed does not decide"
            } else {
                "nothing was run again: no step is stored or asked for"
            };
            return Ok(Verdict { text: text.to_owned(), is_complete: false });
        }
        let mut text =
            format!("identical when run again (steps: {steps}, closing matches: {matches})");
        if same.rest_is_not_reproducible {
            text += "\nThe rest is not reproducible: an agent has a clock, several threads, or code that the seed does not decide.";
        }
        Ok(Verdict { text, is_complete: !same.rest_is_not_reproducible })
    }

    /// A proof needs no second search, which on several threads would find another.
    fn check_solve(&self, dir: &Path, listener: &dyn Listener) -> Result<Verdict> {
        let proofs = StoredProof::all_in_folder(dir)?;
        let total = proofs.len() as u64;
        // Proofs may be too large to share, so a folder can come with none of them.
        if proofs.iter().all(|proof| !proof.path.exists()) {
            let text = "nothing was checked: it holds no proof".to_owned();
            return Ok(Verdict { text, is_complete: false });
        }
        let mut done = 0;
        self.options.workers.in_order(
            proofs.iter(),
            |proof, _| proof.verify(|file| file),
            |_| {
                done += 1;
                listener.count(done, total, "proofs");
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(Verdict { text: format!("{} verified", counted(total, "proof")), is_complete: true })
    }

    fn check_answers(&self, dir: &Path, listener: &dyn Listener) -> Result<Verdict> {
        let report = |done, total| listener.count(done, total, "answers");
        let loa_problems::Reproduced { identical, unchecked, warnings } =
            loa_problems::reproduce(dir, self.registry, self.options, report)?;
        warnings.iter().for_each(|warning| listener.warn(warning));
        let text = match (identical, unchecked) {
            (_, 0) => format!("all {identical} answers are identical when asked again"),
            (0, _) => format!("nothing was checked: its {unchecked} answers are not reproducible"),
            _ => format!(
                "{identical} answers are identical when asked again; \
                 the other {unchecked} are not reproducible"
            ),
        };
        Ok(Verdict { text, is_complete: unchecked == 0 })
    }
}
