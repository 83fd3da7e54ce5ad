//! `loa submit`, against stand-ins for sbatch and squeue. .ci/slurm tests it against the real ones.
#![cfg(unix)]

use std::{fs, os::unix::fs::symlink, path::Path, process::Command};

use crate::support::Sandbox;

const AGENTS: &str = "agents = [{ kind = 'random' }, { kind = 'greedy' }]";

struct Cluster(Sandbox);

impl Cluster {
    fn new(settings: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("e.toml", format!("{settings}\n{AGENTS}"));
        fs::create_dir(sandbox.path("bin")).unwrap();
        for program in ["sbatch", "squeue"] {
            let mock =
                Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cli/mock-{program}"));
            symlink(mock, sandbox.path(&format!("bin/{program}"))).unwrap();
        }
        Self(sandbox)
    }

    /// The exit status, all output, and the arguments of each call to sbatch.
    fn submit(&self, args: &[&str]) -> (i32, String, Vec<Vec<String>>) {
        self.0.write("calls", "");
        let mut command = self.0.command(&[&["submit"], args].concat());
        let output = command.env("PATH", self.0.path("bin")).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let split = |call: &str| call.split_terminator('\t').map(str::to_owned).collect();
        (output.status.code().unwrap(), text, self.0.read("calls").lines().map(split).collect())
    }

    fn calls(&self, args: &[&str]) -> Vec<Vec<String>> {
        let (status, text, calls) = self.submit(args);
        assert_eq!(status, 0, "{text}");
        calls
    }

    /// Runs a submitted script as Slurm would.
    fn run(&self, call: &[String], task: u32) {
        let mut script = Command::new("sh");
        script.arg(call.last().unwrap()).current_dir(self.0.path("bin"));
        script.env("SLURM_ARRAY_TASK_ID", task.to_string()).env("SLURM_CPUS_PER_TASK", "1");
        let output = script.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

fn has(call: &[String], option: &str) -> bool {
    call.iter().any(|argument| argument == option)
}

#[test]
fn only_what_is_unfinished_is_submitted_and_the_merge_equals_one_run() {
    let cluster = Cluster::new("games = 16");
    let (file, out) = ("it's $(touch x) *.toml", "-o \"a\" `b` \\ *;");
    fs::rename(cluster.0.path("e.toml"), cluster.0.path(file)).unwrap();
    let args = [file, "--shards=4", "--seed=5", &format!("--out={out}")];

    let calls = cluster.calls(&args);
    assert!(
        has(&calls[0], "--array=0-3") && has(&calls[1], "--dependency=afterok:41"),
        "{calls:?}"
    );
    cluster.run(&calls[0], 1);
    let calls = cluster.calls(&args);
    assert!(has(&calls[0], "--array=0,2-3"), "{calls:?}");
    [0, 2, 3].into_iter().for_each(|task| cluster.run(&calls[0], task));

    let [merge] = &cluster.calls(&args)[..] else { panic!("more than the merge was submitted") };
    assert!(!merge.concat().contains("--dependency"));
    cluster.run(merge, 0);
    assert!(cluster.calls(&args).is_empty());
    cluster.0.ok(&["run", file, "--seed=5", "--out=whole"]);
    assert_eq!(cluster.0.read(&format!("{out}/games.csv")), cluster.0.read("whole/games.csv"));
    assert!(!cluster.0.path("x").exists());
}

#[test]
fn more_games_are_submitted_and_another_experiment_is_refused() {
    for rules in ["'standard'", "['standard', 'tournament']"] {
        let cluster = Cluster::new(&format!("games = 4\nrules = {rules}"));
        let args = ["e.toml", "--shards=2"];
        cluster.run(&cluster.calls(&args)[0], 0);
        assert!(has(&cluster.calls(&args)[0], "--array=1"));
        cluster.0.write("e.toml", format!("games = 8\nrules = {rules}\n{AGENTS}"));
        assert!(has(&cluster.calls(&args)[0], "--array=0-1"));

        let (status, text, calls) = cluster.submit(&["e.toml", "--shards=2", "--seed=9"]);
        assert_eq!((status, calls.len()), (2, 0));
        assert!(text.contains("seed: 0 -> 9") && text.contains("results/e/shard-0-of-2"), "{text}");
        assert_eq!(cluster.calls(&["e.toml", "--shards=2", "--seed=9", "--fresh"]).len(), 2);
        assert!(cluster.0.path("results/e.old-1/shard-0-of-2").exists());
    }
}

#[test]
fn a_sweep_has_a_task_for_each_member_and_takes_more_seeds() {
    let cluster = Cluster::new("");
    let with_seeds = |seeds| format!("{}[sweep]\nseed = {seeds}", crate::sweeps::SPSA);
    cluster.0.write("t.toml", with_seeds("[1, 2]"));
    let calls = cluster.calls(&["t.toml"]);
    assert!(has(&calls[0], "--array=0-1"), "{calls:?}");
    std::thread::scope(|scope| {
        for task in [0, 1] {
            let (cluster, call) = (&cluster, &calls[0]);
            scope.spawn(move || cluster.run(call, task));
        }
    });
    let [report] = &cluster.calls(&["t.toml"])[..] else { panic!("a member was submitted again") };
    cluster.run(report, 0);
    assert!(cluster.calls(&["t.toml"]).is_empty());
    assert!(cluster.0.read("results/t/recipes.csv").contains("\nt,2,4,"));

    cluster.0.write("t.toml", with_seeds("[1, 2, 3]"));
    assert!(has(&cluster.calls(&["t.toml"])[0], "--array=2"));
    assert_eq!(cluster.submit(&["t.toml", "--shards=4"]).0, 2);
    cluster.0.write("t.toml", with_seeds("[1, 2]").replace("pairs = 4", "pairs = 6"));
    let (status, text, calls) = cluster.submit(&["t.toml"]);
    assert!(status == 2 && calls.is_empty() && text.contains("pairs: 4 -> 6"), "{text}");
}

#[test]
fn options_reach_both_jobs() {
    let options = "e.toml --shards=3 --partition=p --time=5 --mem=1G --cpus=2 --max-running=2 --";
    let args: Vec<_> = options.split(' ').chain(["--comment=a b"]).collect();
    let calls = Cluster::new("games = 6").calls(&args);
    assert!(has(&calls[0], "--array=0-2%2"));
    for option in ["--partition=p", "--time=5", "--mem=1G", "--cpus-per-task=2", "--comment=a b"] {
        assert!(has(&calls[0], option) && has(&calls[1], option), "{option}: {calls:?}");
    }
}

#[test]
fn slurm_finds_no_pattern_in_the_name_of_the_log_folder() {
    for (out, log) in
        [("5%j", "/5%%j/slurm/shard-%a-job-%A.log"), (r"a\%j", r"/a\\%j/slurm/all.log")]
    {
        let calls = Cluster::new("games = 2").calls(&["e.toml", "--shards=1", "--out", out]);
        assert!(calls[0].iter().any(|option| option.ends_with(log)), "{calls:?}");
    }
}

#[test]
fn a_dry_run_prints_both_scripts_and_does_nothing() {
    let cluster = Cluster::new("games = 6");
    let (status, text, calls) = cluster.submit(&["e.toml", "--shards=3", "--dry-run"]);
    assert_eq!((status, calls.len(), text.matches("#!/bin/sh").count()), (0, 0, 2), "{text}");
    assert!(text.contains("--array=0-2") && text.contains("SLURM_CPUS_PER_TASK"), "{text}");
    assert!(!cluster.0.path("results").exists());
}

#[test]
fn a_refusal_names_its_cause_and_leaves_no_files() {
    for (settings, args, cause) in [
        ("games = 6", "--shards=0", "number of shards"),
        ("games = 6", "--shards=4", "this experiment has 3"),
        ("games = 6", "--shards=2 -- --array=1", "--array=1 cannot"),
        ("games = 6", "--shards=2 --partition=closed", "invalid partition"),
        ("sprt = { elo0 = 0, elo1 = 5 }", "--shards=2", "an SPRT cannot be sharded"),
        ("method = 'spsa'", "--shards=2", "SPSA included, cannot be sharded"),
    ] {
        let cluster = Cluster::new(settings);
        let args: Vec<_> = ["e.toml"].into_iter().chain(args.split(' ')).collect();
        let (status, text, _) = cluster.submit(&args);
        assert!(status == 2 && text.contains(cause), "{args:?}: {text}");
        assert!(!cluster.0.path("results").exists(), "{args:?}");
    }
    let cluster = Cluster::new("games = 6");
    fs::remove_file(cluster.0.path("bin/sbatch")).unwrap();
    assert!(cluster.submit(&["e.toml", "--shards=2"]).1.contains("no sbatch on PATH"));
}

#[test]
fn a_job_that_is_or_may_be_queued_keeps_its_folder() {
    let cluster = Cluster::new("games = 8");
    let calls = cluster.calls(&["e.toml", "--shards=2", "--", "--clusters=cluster,other"]);
    assert_eq!(calls[1].iter().rev().nth(1).unwrap(), "--clusters=cluster");
    for (state, status, said) in [
        ("queued", 2, "scancel --clusters=cluster 41"),
        ("unreachable", 1, "Socket timed out"),
        ("ended", 0, "Moved the earlier results"),
    ] {
        cluster.0.write("queue", format!("{state}\n"));
        let (found, text, calls) = cluster.submit(&["e.toml", "--shards=2", "--fresh"]);
        assert!(found == status && text.contains(said), "{state}: {text}");
        assert_eq!(
            [calls.is_empty(), !cluster.0.path("results/e.old-1").exists()],
            [status != 0; 2]
        );
    }
}

#[test]
fn a_silent_sbatch_costs_no_folder() {
    let cluster = Cluster::new("games = 8");
    let calls = cluster.calls(&["e.toml", "--shards=2", "--out=a", "--", "--quiet"]);
    assert!(has(&calls[1], "--dependency=afterok:41"));
    let (status, text, _) =
        cluster.submit(&["e.toml", "--shards=2", "--out=b", "--", "--test-only"]);
    assert!(status == 1 && text.contains("may be queued"), "{text}");
    assert!(cluster.0.path("b/slurm/shard.sh").exists());
}

#[test]
fn an_array_past_the_clusters_limit_is_warned_of() {
    let cluster = Cluster::new("games = 4000");
    let warns =
        |shards| cluster.submit(&["e.toml", shards, "--dry-run"]).1.contains("MaxArraySize");
    assert_eq!([warns("--shards=1001"), warns("--shards=1002")], [false, true]);
}

#[test]
fn self_play_is_submitted_and_merged_like_any_experiment() {
    let cluster = Cluster::new("");
    cluster.0.write("e.toml", "format = 'selfplay'\ngames = 3\nagents = ['mcts:nodes=10']");
    assert_eq!(cluster.submit(&["e.toml", "--shards=4"]).0, 2);
    let args = ["e.toml", "--shards=3"];
    let calls = cluster.calls(&args);
    (0..3).for_each(|task| cluster.run(&calls[0], task));
    fs::remove_file(cluster.0.path("results/e/shard-1-of-3/positions/00000.npz")).unwrap();
    let calls = cluster.calls(&args);
    assert!(has(&calls[0], "--array=1"), "{calls:?}");
    cluster.run(&calls[0], 1);
    cluster.run(&calls[1], 0);
    cluster.0.ok(&["selfplay", "mcts:nodes=10", "--games=3", "--shard=0/1", "--out=whole"]);
    let read = |dir| fs::read(cluster.0.path(dir).join("positions/00000.npz")).unwrap();
    assert!(read("results/e") == read("whole"));
}
