//! `loa report`.

use std::fs;

use crate::support::Sandbox;

const CLUB: &str =
    "black,white,winner\nAda,Grace,black\nGrace,Ada,draw\nAda,Alan,white\nAlan,Grace,white\n";

fn has_chart(sandbox: &Sandbox, dir: &str, name: &str) -> bool {
    ["svg", "png"].iter().all(|kind| sandbox.path(&format!("{dir}/charts/{name}.{kind}")).exists())
}

#[test]
fn three_columns_are_enough() {
    let sandbox = Sandbox::new();
    sandbox.write("club.csv", CLUB);
    let stdout = sandbox.ok(&["report", "club.csv", "--out", "out", "--anchor", "Grace"]);
    assert!(stdout.contains("with Grace at zero") && stdout.contains("report.html"), "{stdout}");
    assert!(sandbox.read("out/standings.csv").contains("\nGrace,3,1,1,1,0.500000,0.00,0.00,0.00,"));
    assert!(sandbox.read("out/pairings.csv").contains("\nAda,Grace,2,2,1,1,0,0.750000,"));
    for name in ["win-rates", "head-to-head", "ratings", "running-win-rate", "by-colour"] {
        assert!(has_chart(&sandbox, "out", name), "{name}");
    }
    let page = sandbox.read("out/report.html").replace("http://www.w3.org/2000/svg", "");
    assert!(!page.contains("http") && !page.contains("src="));

    let saved =
        format!("\u{feff}Club night\r\n\r\n{}", CLUB.replace(',', " ; ").replace('\n', "\r\n"));
    let tables = sandbox.read("out/pairings.csv");
    sandbox.write("saved.csv", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    sandbox.ok(&["report", "saved.csv", "--out", "out"]);
    assert_eq!(sandbox.read("out/pairings.csv"), tables);
}

#[test]
fn bad_input_names_its_cause_and_leaves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("club.csv", CLUB);
    sandbox.write("chess.csv", CLUB.replace("draw", "1-0"));
    sandbox.write("empty.csv", "black,white,winner\n");
    let crowd: String = (0..600).map(|n| format!("a{n},b,draw\n")).collect();
    sandbox.write("crowd.csv", format!("black,white,winner\n{crowd}"));
    fs::create_dir(sandbox.path("bare")).unwrap();
    for (args, cause) in [
        (&["chess.csv"][..], "line 3"),
        (&["empty.csv"], "holds no games"),
        (&["crowd.csv"], "500 agents"),
        (&["nowhere"], "no folder or file nowhere"),
        (&["bare"], "manifest.toml"),
        (&["club.csv", "--anchor", "Grase"], "did you mean \"Grace\""),
        (&["club.csv", "--font", "club.csv"], "not a TrueType"),
    ] {
        let stderr = sandbox.refused(&[&["report", "--out", "out"], args].concat());
        assert!(stderr.contains(cause), "{stderr}");
        assert!(!sandbox.path("out").exists());
    }
    assert!(sandbox.refused(&["report", "club.csv"]).contains("--out"));
}

#[test]
fn other_peoples_files_are_not_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("pairings.csv", CLUB);
    sandbox.write("run/manifest.toml", "format_version = 1\n");
    for (out, cause) in
        [(".", "did not write"), ("run", "another run's"), ("pairings.csv/out", "not a folder")]
    {
        let stderr = sandbox.refused(&["report", "pairings.csv", "--out", out]);
        assert!(stderr.contains(cause), "{stderr}");
    }
    assert_eq!(sandbox.read("pairings.csv"), CLUB);
}

#[test]
fn a_runs_report_is_rebuilt_the_same_whole_or_cut_short() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["match", "greedy", "random", "--games", "20", "--out", "run"]);
    sandbox.ok(&["report", "run/games.csv", "--out", "copy"]);
    for file in ["standings.csv", "pairings.csv", "report.html", "charts/ratings.svg"] {
        assert!(
            sandbox.read(&format!("run/{file}")) == sandbox.read(&format!("copy/{file}")),
            "{file}"
        );
    }
    for name in ["game-lengths", "endings", "strength-vs-time"] {
        assert!(has_chart(&sandbox, "copy", name), "{name}");
    }
    let page = sandbox.read("run/report.html");
    assert!(page.contains("loa reproduce .") && page.contains("format_version"));

    let games = sandbox.read("run/games.csv");
    sandbox.write("run/games.csv", &games[..games.len() - 30]);
    let (_, stderr) = sandbox.expect(0, &["report", "run"]);
    assert!(stderr.contains("19 of 20 games") && stderr.contains("cut short"), "{stderr}");
    assert!(sandbox.read("run/standings.csv").contains("\ngreedy,19,"));

    fs::remove_file(sandbox.path("run/games.csv")).unwrap();
    assert!(sandbox.expect(0, &["report", "run"]).1.contains("0 of 20 games"));
}

#[test]
fn the_manifest_brings_the_sprt_the_sweep_and_the_anchor() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["match", "greedy", "random", "--sprt", "0,100", "--out", "test"]);
    let stdout = sandbox.ok(&["report", "test"]);
    assert!(
        stdout.contains("normalized Elo") && stdout.contains("greedy: H1 accepted"),
        "{stdout}"
    );
    assert!(has_chart(&sandbox, "test", "sprt"));

    sandbox.write(
        "sweep.toml",
        "name = 'sweep'\ngames = 2\nformat = 'gauntlet'\nanchor = 'greedy'\n\
         [[agents]]\nkind = 'greedy'\n\
         [[agents]]\nkind = 'mcts'\nnodes = [5, 10]\nexploration = [0.3, 0.6]\n",
    );
    sandbox.ok(&["run", "sweep.toml", "--out", "sweep"]);
    assert!(sandbox.ok(&["report", "sweep"]).contains("with greedy at zero"));
    assert!(has_chart(&sandbox, "sweep", "sweep") && has_chart(&sandbox, "sweep", "sweep-grid"));
}

#[test]
fn families_get_a_scaling_chart_and_their_values_in_the_standings() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "scaling.toml",
        "name = 'scaling'\ngames = 2\nlayout = '6x6'\n\
         [[agents]]\nkind = 'mcts'\nnodes = [5, 20]\n\
         [[agents]]\nname = 'shallow'\nkind = 'alphabeta'\ndepth = 1\n\
         [[agents]]\nname = 'deep'\nkind = 'alphabeta'\ndepth = 2\n\
         [[agents]]\nname = 'other'\nkind = 'alphabeta'\ndepth = 1\nweights = 'classic'\n",
    );
    sandbox.ok(&["run", "scaling.toml", "--out", "run"]);
    let chart = sandbox.read("run/charts/scaling.svg");
    assert!(chart.contains("\nmcts: ") && chart.contains("\nshallow to deep: "), "{chart}");
    assert!(chart.contains("Nodes or simulations per move") && !chart.contains("other"));
    assert!(sandbox.read("run/charts/sweep.svg").contains("\nsimulations\n"));

    let standings = sandbox.read("run/standings.csv");
    assert!(standings.contains(",group,seconds_per_move,nodes_per_move,sweep,sweep_nodes\n"));
    let row = standings.lines().find(|row| row.starts_with("mcts:nodes=20,")).unwrap();
    let [.., seconds, nodes, "mcts", "20"] = row.split(',').collect::<Vec<_>>()[..] else {
        panic!("{row}")
    };
    assert!(seconds.parse::<f64>().unwrap() > 0.0, "{row}");
    assert!((5.0..=20.0).contains(&nodes.parse::<f64>().unwrap()), "{row}");
}

#[test]
fn agents_that_only_look_alike_are_no_family() {
    let sandbox = Sandbox::new();
    let has_scaling = |agents: &str, edit: &dyn Fn(String) -> String| {
        let run = format!("match {agents} --layout 5x5 --games 8 --out run --fresh");
        sandbox.ok(&Vec::from_iter(run.split(' ')));
        sandbox.write("run/manifest.toml", edit(sandbox.read("run/manifest.toml")));
        sandbox.ok(&["report", "run"]).contains("per doubling")
    };
    assert!(!has_scaling("mcts:nodes=8,name=a mcts:nodes=8,name=b", &|same| same));
    // As a folder keeps Python's agents, whose code it knows only by name and version.
    let as_python = |manifest: String| {
        let manifest = manifest.replace("kind = \"mcts\"", "kind = \"python-mcts\"");
        manifest.replace("[agents.params]\n", "[agents.params]\nversion = \"1\"\n")
    };
    assert!(!has_scaling("mcts:nodes=8,name=good mcts:nodes=32,name=bad", &as_python));
    assert!(has_scaling("mcts:nodes=[8,32],name=net", &as_python));
}

#[test]
fn a_paper_gets_pdfs_of_its_columns_width_and_tables() {
    let sandbox = Sandbox::new();
    sandbox.write("club.csv", CLUB.replace("Ada", "A_1 & 5%"));
    let paper = ["report", "club.csv", "--out", "out", "--paper"];
    sandbox.ok(&[&paper[..], &["--width", "3.5"]].concat());
    let pdf = fs::read(sandbox.path("out/paper/ratings.pdf")).unwrap();
    let pdf = String::from_utf8_lossy(&pdf);
    let width = pdf.split_once("/MediaBox [0 0 ").unwrap().1.split(' ').next().unwrap();
    assert!((width.parse::<f64>().unwrap() - 252.0).abs() < 0.01, "{width}");
    assert!(pdf.contains("/FontFile2") && !pdf.contains("/Subtype /Image"));
    assert!(sandbox.read("out/paper/standings.tex").contains("\nA\\_1 \\& 5\\% & 3 &"));
    assert!(sandbox.read("out/paper/captions.txt").contains("ratings.pdf\nRatings. Bradley"));

    sandbox.ok(&[&paper[..], &["--outline", "--font-size", "9pt"]].concat());
    let pdf = fs::read(sandbox.path("out/paper/ratings.pdf")).unwrap();
    let pdf = String::from_utf8_lossy(&pdf);
    // pdfTeX warns of a later version, and of a page's transparency group.
    assert!(pdf.starts_with("%PDF-1.5") && !pdf.contains("/Font") && !pdf.contains("/Group"));
    assert!(sandbox.read("out/paper/standings.tex").contains("\\fontsize{9}"));
    let (_, stderr) =
        sandbox.expect(0, &[&paper[..], &["--font-size", "9", "--width", "2"]].concat());
    assert!(stderr.contains("cut short") && stderr.contains("win-rates.pdf"), "{stderr}");
    for (size, cause) in [("0", "from 5 to 24"), ("big", "points"), ("20", "at least 4.5 inches")] {
        assert!(sandbox.refused(&[&paper[..], &["--font-size", size]].concat()).contains(cause));
    }

    for width in ["0", "nan", "8cm", "240"] {
        assert!(sandbox.refused(&[&paper[..], &["--width", width]].concat()).contains("inches"));
    }
    assert!(sandbox.refused(&["report", "club.csv", "--width", "3"]).contains("--paper"));
    sandbox.write("mine/paper/standings.tex", "mine");
    let stderr = sandbox.refused(&["report", "club.csv", "--out", "mine", "--paper"]);
    assert!(stderr.contains("standings.tex"), "{stderr}");
    assert_eq!(sandbox.read("mine/paper/standings.tex"), "mine");
}
