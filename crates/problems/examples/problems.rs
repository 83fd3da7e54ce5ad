//! Makes a problem set from the games of a self-play run, and prints it as EPD.

use std::{collections::HashSet, ops::ControlFlow, path::PathBuf};

use loa_agents::{Limits, PreparedAgent, Registry, Rng, Score, rand::SeedableRng};
use loa_core::{Game, Move, Position, Rules};
use loa_problems::Problem;
use loa_records::{ReadOptions, RecordReader};
use loa_runner::Workers;
use loa_solver::{Proof, Solver, Value};

/// For each grade, the nodes that the solver may need, and how many problems there are.
const GRADES: [(u64, u64, usize); 6] = [
    (1_000, 10_000, 50),
    (10_000, 100_000, 60),
    (100_000, 1_000_000, 70),
    (1_000_000, 10_000_000, 70),
    (10_000_000, 100_000_000, 40),
    (100_000_000, 500_000_000, 10),
];
/// Where more moves than this look good to the judge, finding one shows nothing.
const MOST_PROMISING: usize = 4;
const JUDGE: &str = "alphabeta:network=default,policy_depth=2,nodes=3000";
const PROMISING_POINTS: i32 = 150;
/// A promising move gets twice the problem's nodes within these bounds, and any other the least.
const SETTLING_NODES: [u64; 3] = [300_000, 2_000_000, 30_000_000];

struct Maker {
    solver: Solver,
    judge: PreparedAgent,
}

fn after(game: &Game, mv: Move) -> Game {
    Game::new(game.position().play_unchecked(mv), *game.rules())
}

impl Maker {
    /// A proof that has passed the checker, and the nodes that it took.
    fn solve(&self, game: &Game, nodes: u64, mut limits: Limits) -> Option<(Proof, u64)> {
        limits.nodes = Some(nodes);
        let (solution, mut file) = (self.solver.solve(game, &limits, &()), Vec::new());
        solution
            .proof
            .ok()
            .filter(|_| solution.nodes < nodes)?
            .write(&mut file)
            .expect("a proof can be written");
        Some((Proof::read(&file[..]).expect("the solver's proofs hold"), solution.nodes))
    }

    fn is_promising(&self, game: &Game, mv: Move) -> bool {
        let mut judge = self.judge.spawn(Rng::seed_from_u64(0)).expect("the judge is built in");
        match judge.choose(&after(game, mv), self.judge.limits()).ok().and_then(|it| it.score) {
            Some(Score::Points(points)) => points <= -PROMISING_POINTS,
            Some(Score::WinIn(_)) => false,
            _ => true,
        }
    }

    /// The game's last sharp position that the winner needs so many nodes to prove.
    fn problem(
        &self,
        played: &Game,
        [least, most]: [u64; 2],
        stop: Limits,
    ) -> Option<(Problem, u64)> {
        let (winner, mut played) = (played.outcome()?.winner()?, played.clone());
        while played.undo().is_some() {
            let game = Game::new(*played.position(), *played.rules());
            if game.turn() != winner {
                continue;
            }
            let moves = game.legal_moves();
            let promising = moves.iter().filter(|&&mv| self.is_promising(&game, mv));
            let promising = Vec::from_iter(promising.take(MOST_PROMISING + 1));
            if promising.len() > MOST_PROMISING {
                continue;
            }
            let (proof, nodes) = self.solve(&game, most, stop.clone())?;
            let first = proof.move_in(&game).filter(|_| proof.value() == Value::Win)?;
            if nodes < least {
                continue;
            }
            let (mut best, mut avoid) = (vec![first], Vec::new());
            for mv in moves.iter().filter(|&&mv| mv != first) {
                let [few, some, many] = SETTLING_NODES;
                let budget =
                    if promising.contains(&mv) { (2 * nodes).clamp(some, many) } else { few };
                match self.solve(&after(&game, *mv), budget, stop.clone()).map(|it| it.0.value()) {
                    Some(Value::Loss) => best.push(*mv),
                    Some(_) => avoid.push(*mv),
                    None => {}
                }
            }
            return Some((
                Problem {
                    id: String::new(),
                    position: *game.position(),
                    value: Value::Win,
                    rules: None,
                    best,
                    avoid,
                },
                nodes,
            ));
        }
        None
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = PathBuf::from(std::env::args_os().nth(1).ok_or("give a games.csv")?);
    let records = RecordReader::open(&file, ReadOptions::default().with_rules(Rules::STANDARD))?;
    let games = records
        .map(|it| Ok(it?.game().clone()))
        .collect::<Result<Vec<_>, loa_records::ReadError>>()?;
    let judge = Registry::builtin().prepare(&JUDGE.parse()?, "".as_ref())?;
    let maker = Maker { solver: Solver::new("")?, judge };
    let (mut used, mut seen) = (0, HashSet::<Position>::new());
    println!(
        "# Won positions from self-play under the standard rules. docs/solving.md describes them."
    );
    for (grade, (least, most, count)) in (1..).zip(GRADES) {
        let mut found = 0;
        Workers::default().in_order(
            games[used..].iter(),
            |game, cancel| {
                Ok(maker.problem(game, [least, most], cancel.stopping(&Limits::default())))
            },
            |made| {
                used += 1;
                if let Some((problem, nodes)) =
                    made.filter(|it| seen.insert(it.0.position.canonical()))
                {
                    found += 1;
                    println!(
                        "{} acn {nodes};",
                        Problem { id: format!("{grade}.{found:02}"), ..problem }
                    );
                }
                Ok(if found < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            },
        )?;
        if found < count {
            return Err(format!("the games ran out in grade {grade}").into());
        }
    }
    Ok(())
}
