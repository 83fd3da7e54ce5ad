//! Sweeps of tunes and trainings, and the reports that compare recipes over seeds.

use std::fs;

use crate::{
    experiments::{assert_says, column, snapshot, words},
    support::Sandbox,
};

const TRAINING: &str = "layout = '5x5'
agent = 'alphabeta'
match = { games = 20, nodes = 5, opponent = 'random' }
train = { rounds = 2, games = 10, nodes = 5, passes = 1, batch = 64, round_games = 10 }
";

/// It has no charts by round, and so the quickest reports.
#[cfg(unix)]
pub(crate) const SPSA: &str = "layout = '5x5'
agent = 'greedy:weights=zero'
match.games = 20
spsa = { pairs = 4, parameters = ['weight.spread'] }
";

fn numbers(table: &str, name: &str) -> Vec<f64> {
    column(table, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn each_member_has_its_own_bytes_and_the_sweep_grows_reproduces_and_is_reported_on() {
    let sandbox = Sandbox::new();
    let sweep = |values: &str| sandbox.write("t.toml", format!("{TRAINING}[sweep]\n{values}"));
    sweep("train.lambda = [0.5]");
    assert_says(&sandbox.ok(&words("train t.toml --out s --seed 1")), &["[no bounds]", "1 seed."]);
    sweep("train.lambda = [0.5, 1.0]\nseed = { from = 1, to = 2 }");
    let (stdout, log) = sandbox.expect(0, &words("train t.toml --out s"));
    assert_says(&stdout, &["better than", "Elo against random, over 2 seeds"]);
    assert!(log.contains("train.lambda-1-seed-2, round 2 of 2") && !log.contains("0.5-seed-1"));

    sandbox.write("t.toml", TRAINING.replace("rounds", "lambda = 1, rounds"));
    sandbox.ok(&words("train t.toml --out alone --seed 2"));
    assert!(snapshot(&sandbox.path("alone")) == snapshot(&sandbox.path("s/train.lambda-1-seed-2")));
    assert_eq!(sandbox.ok(&words("reproduce s")).matches("identical when run again").count(), 4);

    let (members, recipes) = (sandbox.read("s/sweep.csv"), sandbox.read("s/recipes.csv"));
    assert_eq!(column(&members, "seed"), ["1", "2", "1", "2"]);
    assert_eq!(column(&recipes, "train.lambda"), ["0.5", "1"]);
    assert_eq!(column(&recipes, "seeds"), ["2", "2"]);
    let means =
        numbers(&members, "elo").chunks(2).map(|it| (it[0] + it[1]) / 2.0).collect::<Vec<_>>();
    assert!(means.iter().zip(numbers(&recipes, "elo")).all(|(due, elo)| (due - elo).abs() < 0.02));
    let costs = numbers(&sandbox.read("s/curves.csv"), "computation");
    assert!(costs.len() == 4 && 0.0 < costs[0] && costs[0] < costs[1]);
    for chart in ["elo-by-round", "elo-by-computation"] {
        assert_says(&sandbox.read(&format!("s/charts/{chart}.svg")), &["train.lambda=0.5"]);
    }

    // Folders that were made apart give the same.
    let apart = "s/train.lambda-0.5-seed-1 s/train.lambda-0.5-seed-2 s/train.lambda-1-seed-1 alone";
    sandbox.ok(&words(&format!("report {apart} --out joint --paper")));
    assert_eq!(sandbox.read("joint/recipes.csv"), recipes);
    assert!(sandbox.path("joint/paper/elo-by-round.pdf").exists());
    assert_says(&sandbox.refused(&words("report s alone --out joint")), &["the same seed"]);

    let before = snapshot(&sandbox.path("s"));
    for (values, cause) in [
        ("train.lambda = [0.5]\nseed = [1, 2]", "train.lambda-1-seed-1: removed"),
        ("train.blend = [0.5]", "the swept keys: [train.lambda] -> [train.blend]"),
    ] {
        sweep(values);
        assert_says(&sandbox.refused(&words("train t.toml --out s")), &[cause]);
    }
    let other = TRAINING.replace("passes = 1", "passes = 2");
    sandbox.write("t.toml", other + "[sweep]\nseed = [0, 1, 2]\ntrain.lambda = [0.5, 1]");
    assert_says(&sandbox.refused(&words("train t.toml --out s")), &["passes: 1.0 -> 2.0"]);
    assert!(snapshot(&sandbox.path("s")) == before);

    fs::remove_dir_all(sandbox.path("s/train.lambda-1-seed-2")).unwrap();
    assert_says(&sandbox.ok(&words("report s")), &["1 of the 4 members are unfinished"]);
}

#[test]
fn recipes_change_keys_together_and_a_schedule_nests_within_the_swept_list() {
    let sandbox = Sandbox::new();
    let sweep = "[sweep]\n'train.games' = [[10, 12]]\nagent.hash = [1]\n\
        [[sweep.recipe]]\nname = '=plain'\n\
        [[sweep.recipe]]\nname = 'other'\ntrain.lambda = 1\nmatch.opponent = 'greedy'\n\
        match.learner = { killers = false }\nagent = { kind = 'alphabeta', policy_depth = 2 }";
    sandbox.write("t.toml", format!("{TRAINING}{sweep}"));
    assert_says(&sandbox.ok(&words("train t.toml --out s")), &["cannot be compared"]);
    let members = sandbox.read("s/sweep.csv");
    assert_eq!(column(&members, "recipe"), ["'=plain", "other"]);
    let manifest = sandbox.read(&format!("s/{}/manifest.toml", column(&members, "member")[1]));
    let settings =
        ["games = 12", "lambda = 1.0", "policy_depth = 2", "hash = 1\n", "killers = false"];
    assert_says(&manifest, &settings);
}

#[test]
fn a_bad_sweep_is_refused_at_its_line_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (sweep, cause) in [
        ("", "nothing to vary"),
        ("seed = []", "line 6, key `sweep.seed`: the list is empty"),
        ("seed = [1, 1]", "seed-1 twice"),
        ("train.lambda = [1, 1.0]", "twice"),
        ("train.lambda = [0.5, 2]", "line 6, key `sweep.train.lambda`: it must be from 0 to 1"),
        ("train.lamda = [0.5]", "did you mean \"lambda\""),
        ("agent.policy_dept = [1]", "policy_depth"),
        ("layout.size = [5]", "must be a table"),
        ("name = ['a', 'b']", "the sweep's name"),
        ("recipe = [{ seed = 1 }]", "`name` is missing"),
        ("match.learner.noise = [0.1]", "noise"),
        ("seed = { from = 1, to = 200 }\ntrain.window = { from = 1, to = 6 }", "limit is 1000"),
    ] {
        sandbox.write("t.toml", format!("{TRAINING}[sweep]\n{sweep}"));
        assert_says(&sandbox.refused(&words("train t.toml")), &[cause]);
    }
    sandbox.write("t.toml", format!("{TRAINING}[sweep]\nseed = [1]"));
    assert_says(&sandbox.refused(&words("train t.toml --seed 2")), &["gives the seeds"]);
    assert_says(&sandbox.refused(&words("train t.toml --shard 0/2 --fresh")), &["start over"]);
    sandbox.write("t.toml", TRAINING);
    assert_says(&sandbox.refused(&words("train t.toml --shard 0/2")), &["[sweep]"]);
    assert!(!sandbox.path("results").exists());
}

#[test]
fn a_run_of_checkpoints_is_reported_by_step_and_seed() {
    let sandbox = Sandbox::new();
    let mut agents = vec!["'random'".to_owned()];
    for (seed, step) in [(1, 10), (1, 20), (2, 10), (2, 20), (3, 10), (3, 20)] {
        for (recipe, spec) in [("deep", "greedy:"), ("blind", "random:")] {
            agents.push(format!("'{spec}name={recipe}-seed{seed}-step{step}'"));
        }
    }
    let agents = agents.join(", ");
    sandbox.write(
        "e.toml",
        format!("layout = '5x5'\ngames = 40\nformat = 'gauntlet'\nagents = [{agents}]"),
    );
    sandbox.ok(&words("run e.toml --shard 0/1 --out r"));
    assert_says(
        &sandbox.ok(&words("report r")),
        &["“deep” is better than “blind”", "against random"],
    );
    assert_eq!(column(&sandbox.read("r/recipes.csv"), "seeds"), ["3", "3"]);
    assert_eq!(column(&sandbox.read("r/curves.csv"), "step"), ["10", "20", "10", "20"]);
    assert!(sandbox.path("r/charts/elo-by-round.svg").exists());
}
