//! `loa run`, `loa match` and `loa new`.

use std::{fs, path::Path};

use crate::{
    experiments::{assert_says, column, sandbox, words},
    support::Sandbox,
};

#[test]
fn a_run_leaves_its_folder_and_is_the_same_at_any_thread_count() {
    let sandbox = sandbox(20);
    assert_says(&sandbox.ok(&words("run e.toml --threads 1")), &["ab", "results/e"]);
    for file in
        words("manifest.toml timings.csv standings.csv pairings.csv report.html charts/ratings.png")
    {
        assert!(sandbox.path("results/e").join(file).is_file(), "{file}");
    }
    let games = sandbox.read("results/e/games.csv");
    assert_eq!(column(&games, "game"), (0..60).map(|game| game.to_string()).collect::<Vec<_>>());
    assert_eq!(column(&games, "black")[..6], ["r", "ab", "r", "s", "ab", "s"]);
    assert_eq!(column(&games, "white")[..6], ["ab", "r", "s", "r", "s", "ab"]);
    let openings: Vec<_> =
        column(&games, "moves").iter().map(|moves| moves[..23].to_owned()).collect();
    assert!(openings.chunks(6).all(|round| round.iter().all(|opening| *opening == round[0])));
    assert_ne!(openings[0], openings[6]);

    sandbox.ok(&words("run e.toml --threads 7 --out seven"));
    assert_eq!(sandbox.read("seven/games.csv"), games);
    sandbox.ok(&words("run e.toml --seed 18446744073709551615 --out other"));
    assert_ne!(sandbox.read("other/games.csv"), games);
    sandbox.ok(&words("reproduce other"));
}

/// Seeds and openings are part of the format: if they change, no stored run reproduces.
#[test]
fn seeds_and_openings_never_change() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("match random:name=a random:name=b --games 4 --seed 1 --out out"));
    let games = sandbox.read("out/games.csv");
    assert_eq!(
        column(&games, "seed"),
        ["232744520790240", "176495238263498", "188843378113566", "42201240318537"]
    );
    assert_eq!(column(&games, "plies"), ["152", "174", "193", "192"]);
    assert_eq!(
        column(&games, "moves")[2][..47],
        *"b1-b3 h6-f6 b3-e6 h5-f7 e8-c6 f7-f3 c6-e8 a7-c5"
    );
}

#[test]
fn a_match_plays_the_games_of_the_same_file_into_a_folder_named_after_it() {
    let sandbox = Sandbox::new();
    let agents = "[[agents]]\nkind = 'random'\n[[agents]]\nkind = 'greedy'\nweights = 'classic'";
    sandbox.write("e.toml", format!("games = 4\nseed = 3\nrules = 'tournament'\n{agents}"));
    sandbox.ok(&words("run e.toml"));
    sandbox.ok(&words("match random greedy:weights=classic --games 4 --seed 3 --rules tournament"));
    let folder = "results/random-vs-greedy-weights-classic_tournament_seed-3";
    assert_eq!(sandbox.read(&format!("{folder}/games.csv")), sandbox.read("results/e/games.csv"));
}

#[test]
fn sweeps_make_a_grid_that_a_gauntlet_meets() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.toml",
        "games = 2\nformat = 'gauntlet'\n[[agents]]\nkind = 'random'\n[[agents]]\nname = 'ab'\n\
         kind = 'alphabeta'\nweight.mobility = [0, 2.5]\ndepth = { from = 1, to = 2 }",
    );
    sandbox.ok(&words("run e.toml"));
    let white = column(&sandbox.read("results/e/games.csv"), "white");
    let grid = [(1, 0.0), (2, 0.0), (1, 2.5), (2, 2.5)];
    let due =
        grid.map(|(depth, w)| [format!("ab:depth={depth},weight.mobility={w}"), "random".into()]);
    assert_eq!(white, due.concat());
    let manifest: toml::Table = sandbox.read("results/e/manifest.toml").parse().unwrap();
    assert_eq!(manifest["agents"][4]["params"]["weights"]["mobility"].as_float(), Some(2.5));
    assert_eq!(manifest["agents"][4]["sweep"]["base"].as_str(), Some("ab"));
}

#[test]
fn an_sprt_stops_at_the_same_game_at_any_thread_count_and_after_a_resume() {
    let sandbox = Sandbox::new();
    let test =
        "match alphabeta:preset=textbook,depth=2 alphabeta:preset=textbook,depth=1 --sprt -5,60";
    let run = |more: &str| sandbox.expect(0, &words(&format!("{test} {more}")));
    assert_says(&run("--games 2000 --threads 1 --out one").0, &["H1", "normalized"]);
    let games = sandbox.read("one/games.csv");
    assert!((10..2000).contains(&games.lines().count()));
    run("--games 2000 --threads 6 --out six");
    assert_eq!(sandbox.read("six/games.csv"), games);

    assert_says(&run("--games 6 --out capped").0.to_lowercase(), &["inconclusive"]);
    run("--games 2000 --out capped");
    assert_eq!(sandbox.read("capped/games.csv"), games);
    assert_says(&run("--out capped").1, &["Played 0 new"]);
    sandbox.ok(&words("reproduce capped"));
}

#[test]
fn repeated_games_decide_no_sprt() {
    let sandbox = Sandbox::new();
    let test = "match alphabeta:preset=textbook,depth=3 alphabeta:preset=textbook,depth=1";
    let (stdout, stderr) =
        sandbox.expect(0, &words(&format!("{test} --sprt 0,100 --plies 0 --games 60")));
    assert_says(&stderr, &["go round again", "Played 2 new"]);
    assert_says(&stdout.to_lowercase(), &["inconclusive"]);
}

#[test]
fn a_book_is_played_in_order_from_its_own_positions() {
    let sandbox = Sandbox::new();
    let eggs = "1lLlLlL1/L6l/l6L/L6l/l6L/L6l/l6L/1LlLlLl1 w";
    sandbox.write("book.txt", format!("b1-b3 h5-f5\n{eggs}\n"));
    sandbox.ok(&words("match random random --games 6 --book book.txt --out out"));
    let games = sandbox.read("out/games.csv");
    assert_eq!(column(&games, "opening_plies"), ["2", "2", "0", "0", "2", "2"]);
    assert!(column(&games, "moves")[5].starts_with("b1-b3 h5-f5 "));
    assert!(column(&games, "fen")[2].starts_with(eggs));
}

#[test]
fn rule_variants_run_side_by_side() {
    let sandbox = Sandbox::new();
    let file = |rules: &str, seed: u32| {
        format!(
            "games = 10\nseed = {seed}\nlayout = '6x6'\nrules = [{rules}]\nagents = ['random', 'random']"
        )
    };
    sandbox.write("e.toml", file("'standard', { max_plies = 5 }", 1));
    assert_says(&sandbox.ok(&words("run e.toml")), &["First player", "standard:max_plies=5"]);
    let comparison = sandbox.read("results/e/comparison.csv");
    let cells = ["first_player_score", "draws", "mean_plies", "move-limit"];
    assert_eq!(
        cells.map(|name| column(&comparison, name).remove(1)),
        ["0.5000", "10", "5.00", "10"]
    );
    let winners = column(&sandbox.read("results/e/standard/games.csv"), "winner");
    let count = |winner: &str| winners.iter().filter(|w| *w == winner).count() as f64;
    let score = (count("black") + count("draw") / 2.0) / 10.0;
    assert_eq!(column(&comparison, "first_player_score")[0], format!("{score:.4}"));
    assert_eq!(sandbox.ok(&words("reproduce results/e")).matches("all 10 games").count(), 2);

    sandbox.write("e.toml", file("'openspiel', 'standard', { max_plies = 5 }", 2));
    assert_says(&sandbox.refused(&words("run e.toml")), &["seed: 1 -> 2"]);
    assert!(!sandbox.path("results/e/openspiel").exists());
}

#[test]
fn a_dry_run_prints_the_schedule_and_writes_nothing() {
    let sandbox = sandbox(200);
    let schedule = sandbox.ok(&words("run e.toml --dry-run"));
    assert_says(&schedule, &["600 games", "Opening", "576 more"]);
    assert!(!sandbox.path("results").exists());
}

#[test]
fn bad_arguments_leave_no_files() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("match random gredy", "\"greedy\"?"),
        ("match random alphabeta:dept=2", "\"depth\"?"),
        ("match random", "from 2 to"),
        ("match random random --games 3", "even"),
        ("match random random --games 0", "from 2"),
        ("match random random --threads 0", "--threads"),
        ("match random random --plies 1000", "at most"),
        ("match random random --sprt 5,0", "below"),
        ("match random random random --sprt 0,5", "exactly two"),
        ("match random random --rules tornament", "\"tournament\"?"),
        ("match random random --book none.txt", "none.txt"),
        ("match random random --anchor rando", "\"random\"?"),
        ("match random:name=a greedy:name=a", "two agents"),
        ("match random ugi:command=./no-such-engine", "cannot start"),
        ("run none.toml", "none.toml"),
        ("new ..", "dot"),
        ("new x --template sprr", "sprt"),
    ] {
        assert_says(&sandbox.refused(&words(line)), &[cause]);
        assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0, "{line}");
    }
}

#[test]
fn slurms_cpus_are_the_default_threads() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&words("match random random --games 2"));
    let output = command.env("SLURM_CPUS_PER_TASK", "13").output().unwrap();
    assert_says(&String::from_utf8(output.stderr).unwrap(), &["13 threads"]);
}

#[test]
fn each_template_is_the_shipped_example_and_is_valid() {
    let sandbox = Sandbox::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for template in fs::read_dir(root.join("crates/cli/templates")).unwrap() {
        let file = template.unwrap().file_name().into_string().unwrap();
        let name = file.strip_suffix(".toml").unwrap();
        let advice = sandbox.ok(&["new", name, "--template", name]);
        let example = fs::read_to_string(root.join("experiments").join(&file)).unwrap();
        assert_eq!(sandbox.read(&file), example, "{file} differs from its template");
        if advice.contains("loa run") {
            sandbox.ok(&["run", &file, "--dry-run"]);
        }
    }
}

#[test]
fn new_names_the_experiment_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "my \"first\" 実験"]);
    let schedule = sandbox.ok(&["run", "my \"first\" 実験.toml", "--dry-run"]);
    assert_says(&schedule, &["results/my \"first\" 実験", "7 agents"]);
    sandbox.write("mine.toml", "precious");
    assert_says(&sandbox.refused(&words("new mine")), &["already exists"]);
    assert_eq!(sandbox.read("mine.toml"), "precious");
}

#[test]
fn a_huge_book_is_stored_only_as_far_as_it_is_played() {
    let sandbox = Sandbox::new();
    sandbox.write("book.txt", "b1-b3\n".repeat(100_000) + "c1-c3\n");
    for games in ["2", "4"] {
        sandbox.ok(&["match", "random", "greedy", "--book=book.txt", "--out=m", "--games", games]);
    }
    let manifest = sandbox.read("m/manifest.toml");
    assert_eq!(
        [manifest.matches("b1-b3").count(), manifest.matches("c1-c3").count()],
        [100_000, 0]
    );
}
