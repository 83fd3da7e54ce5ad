//! Games that end off the board: on time, or by adjudication.

use crate::{
    experiments::{assert_says, column, words},
    support::Sandbox,
};

#[test]
fn clocks_are_spelt_one_way_and_their_games_are_checked_for_legality() {
    let sandbox = Sandbox::new();
    // The margin keeps a busy machine from deciding this test.
    sandbox.ok(&words("match alphabeta:tc=0.10+.001 mcts:tc=0.06 --games 2 --layout 5x5 --time-margin 600000 --out m"));
    let games = sandbox.read("m/games.csv");
    assert_eq!(column(&games, "black"), ["alphabeta:tc=0.1+0.001", "mcts:tc=0.06+0"]);
    assert!(!games.contains("timeout"));
    assert_says(
        &sandbox.ok(&words("reproduce m")),
        &["not reproducible, but all 2 games are legal"],
    );
    assert_says(&sandbox.refused(&words("match mcts:tc=40/60 random")), &["10+0.1"]);
    assert_says(&sandbox.refused(&words("match greedy:tc=1 random")), &["no parameter"]);
}

#[test]
#[cfg(unix)]
fn an_engine_is_told_both_clocks_and_loses_on_time_unless_the_margin_saves_it() {
    let sandbox = Sandbox::new();
    let loa = env!("CARGO_BIN_EXE_loa");
    let relay = "while read -r line; do case $line in go*) echo \"$line\" >>go.log; sleep 0.02;; esac; echo \"$line\"; done";
    sandbox.write("slow.sh", format!("{relay} | '{loa}' ugi random"));
    let agents = "[[agents]]\nname = 'slow'\nkind = 'ugi'\ncommand = 'sh slow.sh'\ntc = '0.01+0.002'\nmargin = 600000\n\
                  [[agents]]\nkind = 'alphabeta'\ndepth = 2\ntc = '9000+7'";
    sandbox.write("e.toml", format!("games = 2\nlayout = '5x5'\nopenings.plies = 0\n{agents}"));
    sandbox.ok(&words("run e.toml --out strict --threads 1"));
    assert_eq!(column(&sandbox.read("strict/games.csv"), "termination"), ["timeout"; 2]);
    assert_says(
        &sandbox.read("strict/forfeits.csv"),
        &["slow,timeout", "with 10.0 ms on its clock"],
    );
    let told = sandbox.read("go.log");
    assert!(
        told.starts_with("go p1time 10 p2time 9000000 p1inc 2 p2inc 7000\ngo p1time "),
        "{told}"
    );
    assert!(told.ends_with(" p2time 10 p1inc 7000 p2inc 2\n"), "{told}");
    sandbox.ok(&words("reproduce strict"));

    sandbox.write("e.toml", format!("time_margin = 600000\n{}", sandbox.read("e.toml")));
    assert_says(&sandbox.refused(&words("run e.toml --out strict")), &["time_margin"]);
    sandbox.ok(&words("run e.toml --out lenient"));
    assert!(!sandbox.read("lenient/games.csv").contains("timeout"));
}

const SEARCHERS: &str =
    "games = 20\nlayout = '6x6'\nagents = ['alphabeta:depth=2', 'mcts:nodes=30']\n";

#[test]
fn adjudication_cuts_games_short_and_they_resume_merge_and_reproduce() {
    let sandbox = Sandbox::new();
    sandbox.write("whole.toml", SEARCHERS);
    let rules = "[adjudication]\nresign_score = 300\nresign_moves = 1\ndraw_score = 150\ndraw_moves = 2\ndraw_after = 8";
    sandbox.write("cut.toml", format!("{SEARCHERS}{rules}"));
    let [whole, cut] = ["whole", "cut"].map(|name| {
        sandbox.ok(&["run", &format!("{name}.toml"), "--out", name]);
        sandbox.read(&format!("{name}/games.csv"))
    });
    for (whole, cut) in column(&whole, "moves").iter().zip(column(&cut, "moves")) {
        assert!(whole.starts_with(&cut));
    }
    assert_says(&cut, &["black,adjudication", "white,adjudication", "draw,adjudication"]);
    assert_says(&sandbox.ok(&words("reproduce cut")), &["all 20 games are identical"]);
    assert_says(&sandbox.ok(&words("replay cut --game 0")), &["by adjudication"]);

    for shard in 0..2 {
        sandbox.ok(&words(&format!("run cut.toml --shard {shard}/2 --out s{shard}")));
    }
    sandbox.ok(&words("merge s0 s1 --out merged"));
    sandbox.write("cut/games.csv", &cut[..cut.len() / 2]);
    sandbox.ok(&words("run cut.toml --out cut"));
    assert!(sandbox.read("merged/games.csv") == cut && sandbox.read("cut/games.csv") == cut);

    sandbox.write("cut/games.csv", cut.replacen("black,adjudication", "white,adjudication", 1));
    assert_says(&sandbox.expect(1, &words("reproduce cut")).1, &["`winner` is white"]);
    sandbox.write("whole/games.csv", &cut);
    assert_says(&sandbox.refused(&words("run whole.toml --out whole")), &["unfinished"]);
    for (keys, cause) in [
        ("", "needs `resign_score`"),
        ("draw_after = 3", "without `draw_score`"),
        ("resign_score = 5\ndraw_score = 5", "below"),
    ] {
        sandbox.write("bad.toml", format!("{SEARCHERS}[adjudication]\n{keys}"));
        assert_says(&sandbox.refused(&words("run bad.toml")), &[cause]);
    }
}

#[test]
fn games_on_several_threads_are_marked_as_not_repeating() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("match alphabeta:threads=2,nodes=2000 greedy --games 2 --threads 2 --out m"));
    let (verdict, notes) = sandbox.expect(0, &words("reproduce m"));
    assert_says(&verdict, &["not reproducible, but all 2 games are legal"]);
    assert_says(&notes, &["searches on several threads"]);
}
