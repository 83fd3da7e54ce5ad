//! Experiment files as people write and save them.

use crate::{
    experiments::{assert_says, column, experiment, sandbox, words},
    support::Sandbox,
};

#[test]
fn encoding_and_letter_case_change_no_game() {
    let sandbox = Sandbox::new();
    let plain = "games = 2\nformat = \"round-robin\"\n[[agents]]\nkind = \"random\"\n\
                 [[agents]]\nkind = \"alphabeta\"\npreset = \"textbook\"\nweights = \"classic\"\ndepth = 1\n";
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 5] = [
        plain.into(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into(),
        utf16,
        plain.to_uppercase().into(),
        plain.replace(" = \"", "\t=  \" ").replace("= 1", "= 1.0").replace('\n', " \n\n  ").into(),
    ];
    let games = forms.map(|form| {
        sandbox.write("e.toml", form);
        sandbox.ok(&words("run e.toml --shard 0/1 --out out --fresh"));
        sandbox.read("out/games.csv")
    });
    assert!(games.iter().all(|other| *other == games[0]));
}

#[test]
fn an_error_gives_the_file_line_and_key() {
    let sandbox = Sandbox::new();
    for (right, wrong, place, cause) in [
        ("seed = 5", "sed = 5", "line 2, key `sed`", "\"seed\"?"),
        ("seed = 5", "seed = -1", "line 2, key `seed`", "whole number"),
        ("seed = 5", "seed = 5\nSeed = 6", "line 3", "twice"),
        ("seed = 5", "My experiment", "line 2", "with #"),
        ("seed = 5", "format = 'guantlet'", "line 2, key `format`", "\"gauntlet\"?"),
        ("seed = 5", "rules = { bloked = 'draw' }", "line 2, key `rules.bloked`", "\"blocked\"?"),
        ("seed = 5", "rules = ['standard', 'standard']", "line 2, key `rules`", "twice"),
        ("seed = 5", "anchor = 'abb'", "line 2, key `anchor`", "\"ab\"?"),
        ("seed = 5", "layout = '9x9'", "line 2, key `layout`", ""),
        ("seed = 5", "openings.file = 'none.txt'", "line 2, key `openings.file`", "none.txt"),
        ("seed = 5", "sprt = { elo0 = 0, elo1 = 5 }", "line 2, key `sprt`", "two agents"),
        ("games = 2", "games = 7", "line 3, key `games`", "even"),
        ("games = 2", "games = 20000000000", "line 3, key `games`", "10000000"),
        ("games = 2", "", "", "`games` is missing"),
        ("\"e\"", "'../e'", "line 1, key `name`", "'/'"),
        ("\"alphabeta\"", "'alfabeta'", "line 11, key `agents.kind`", "\"alphabeta\"?"),
        ("depth = 1", "dpeth = 1", "line 14, key `agents.dpeth`", "\"depth\"?"),
        ("depth = 1", "depth = [1, 0]", "line 14, key `agents.depth`", "from 1"),
        ("depth = 1", "depth = [1, 1]", "line 9", "twice"),
        (
            "depth = 1",
            "weight.mobilty = 1",
            "line 14, key `agents.weight.mobilty`",
            "\"mobility\"?",
        ),
        ("depth = 1", "rules = 'standard'", "line 14", "top of the file"),
        ("depth = 1", "depth = {from=1,to=64}\nnodes = {from=1,to=99}", "line 9", "limit is 256"),
        ("\"s\"", "'r'", "line 17, key `agents.name`", "two agents"),
        ("\"s\"", "\"a\\nb\"", "line 17, key `agents.name`", "control"),
    ] {
        sandbox.write("e.toml", experiment(2).replace(right, wrong));
        assert_says(&sandbox.refused(&words("run e.toml")), &["e.toml", place, cause]);
    }
    sandbox.write("e.toml", "#".repeat(5 << 20));
    sandbox.refused(&words("run e.toml"));
    sandbox.write("e.toml", format!("seed = {}", "[".repeat(100_000)));
    sandbox.refused(&words("run e.toml"));
    assert!(!sandbox.path("results").exists());
}

#[test]
fn an_agent_loads_from_a_file_with_paths_relative_to_it() {
    let sandbox = Sandbox::new();
    sandbox.write("lab/tuned/w.toml", "mobility = 3.0\n");
    sandbox.write("lab/tuned/agent.toml", "kind = 'alphabeta'\nweights = 'w.toml'\nnodes = 50\n");
    sandbox.write(
        "lab/e.toml",
        "games = 2\nagents = ['random', { file = 'tuned/agent.toml', depth = 1 }]",
    );
    sandbox.ok(&words("run lab/e.toml"));
    let manifest: toml::Table = sandbox.read("results/e/manifest.toml").parse().unwrap();
    let params = &manifest["agents"][1]["params"];
    assert_eq!(params["weights"]["mobility"].as_float(), Some(3.0));
    assert_eq!((params["depth"].as_integer(), params.get("nodes")), (Some(1), None));
}

#[test]
fn awkward_names_stay_text_and_resume() {
    let sandbox = sandbox(2);
    let names = experiment(2).replace("\"r\"", "'=1+1'").replace("\"s\"", r#"'"甲", <b>;'"#);
    sandbox.write("e.toml", &names);
    sandbox.ok(&words("run e.toml"));
    assert_eq!(
        column(&sandbox.read("results/e/games.csv"), "black")[2..4],
        ["'=1+1", "\"甲\", <b>;"]
    );
    assert_eq!(column(&sandbox.read("results/e/timings.csv"), "agent")[0], "'=1+1");
    sandbox.write("e.toml", names.replace("games = 2", "games = 4"));
    assert_says(&sandbox.expect(0, &words("run e.toml")).1, &["Played 6 new"]);
    sandbox.ok(&words("reproduce results/e"));
}
