//! Specs, settings and weights files.

use std::{fs, path::Path};

use loa_agents::{AgentSpec, ConfigError, PreparedAgent, Registry, Value, Weights};

use crate::prepare;

fn try_prepare(spec: &str, base: &Path) -> Result<PreparedAgent, ConfigError> {
    Registry::builtin().prepare(&spec.parse()?, base)
}

#[test]
fn mistakes_are_named() {
    for (spec, message) in [
        ("alphabta", "did you mean \"alphabeta\""),
        ("mine.py", "script:file=mine.py,object="),
        ("mcts:rollout=mast", "did you mean \"playout\""),
        ("alphabeta:dept=3", "did you mean \"depth\""),
        ("alphabeta:depth=0", "from 1 to 64"),
        ("alphabeta:depth=2.5", "whole number"),
        ("alphabeta:depth", "has no value"),
        ("alphabeta:depth=2,DEPTH=3", "twice"),
        ("alphabeta:pvs=maybe", "true or false"),
        ("alphabeta:preset=texbook", "did you mean \"textbook\""),
        ("mcts:exploration=nan", "a number from"),
        ("greedy:weights=clasic", "did you mean \"classic\""),
        ("greedy:weights=gone.toml", "gone.toml"),
        ("greedy:weight.mobilty=1", "did you mean \"mobility\""),
        ("greedy:weight.mobility=inf", "must be a number"),
        ("random:depth=1", "it has none"),
    ] {
        let error = try_prepare(spec, Path::new(".")).unwrap_err().to_string();
        assert!(error.contains(message), "{spec}: {error}");
    }
}

#[test]
fn the_node_limit_applies_only_when_there_is_no_other() {
    assert!(prepare("alphabeta").limits().nodes.is_some());
    assert!(prepare("mcts").is_reproducible());
    assert_eq!(prepare("alphabeta:depth=2").limits().nodes, None);
    assert!(!prepare("mcts:movetime=5").is_reproducible());
}

#[test]
fn keys_apply_on_top_of_the_preset() {
    let agent = prepare("alphabeta:preset=textbook,null_move=on,weight.quads=3");
    let shown = |key| agent.spec().get(key).unwrap().to_string();
    assert_eq!([shown("null_move"), shown("pvs")], ["true", "false"]);
    assert_eq!(shown("weights"), "{quads=3,spread=-20}");
}

#[test]
fn a_resolved_spec_needs_no_file_and_survives_toml_and_text() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w.toml"), "[weights]\nmobility = 0.1\n").unwrap();
    let spec = try_prepare("mcts:weights=w.toml,nodes=9", folder.path()).unwrap().spec().clone();
    drop(folder);
    let from_toml: AgentSpec = toml::from_str(&toml::to_string(&spec).unwrap()).unwrap();
    assert_eq!(from_toml, spec);
    assert_eq!(*prepare(&spec.to_string()).spec(), spec);
}

#[test]
fn quotes_and_brackets_keep_commas() {
    let spec: AgentSpec = r#"ugi:command="a,b",args=[x,y]"#.parse().unwrap();
    assert_eq!(spec.get("command"), Some(&Value::from("a,b")));
    assert_eq!(spec.to_string().parse::<AgentSpec>().unwrap(), spec);
    assert_eq!(
        r"C:\tuned\agent.toml:nodes=5".parse::<AgentSpec>().unwrap().kind(),
        r"C:\tuned\agent.toml"
    );
}

#[test]
fn weights_files_read_as_people_save_them() {
    let folder = tempfile::tempdir().unwrap();
    let load = |bytes: &[u8]| {
        fs::write(folder.path().join("w.toml"), bytes).unwrap();
        Weights::load("w.toml", folder.path())
    };
    let mut expected = Weights::default();
    expected.set("mobility", 2.0).unwrap();
    let utf16: Vec<u8> = "\u{feff}mobility = 2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        expected.to_toml().as_bytes(),
        b"\xef\xbb\xbfformat_version = '1'\r\n[Weights]\r\n Mobility=2\r\n",
        &utf16,
    ] {
        assert_eq!(load(bytes).unwrap(), expected);
    }
    for (text, message) in [
        (
            "[weights]\nquads = 1\nwals = 2",
            "w.toml, line 3, key `weights.wals`: unknown weight \"wals\"; did you mean \"walls\"",
        ),
        ("quads = nan", "w.toml, line 1, key `quads`: the weight quads must be a number"),
        ("\nquads = ", "w.toml, line 2"),
        ("quads = -20,5", "decimal point"),
        ("quads =\u{a0}2", "special space"),
        ("quads: 2", "at `quads: 2`"),
        ("quads = 1\nQuads = 2", "twice"),
        ("format_version = 2", "format 1, not 2"),
        ("", "no weights"),
    ] {
        let error = load(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn weights_that_a_network_overrules_bring_a_warning() {
    let warning = |spec: &str| prepare(spec).warning_on(&loa_core::Position::default());
    for spec in [
        "alphabeta:preset=strongest,weights=classic",
        "mcts:preset=strongest,weight.spread=1",
        "greedy:network=default,weights=zero",
    ] {
        assert!(warning(spec).unwrap().contains("add network=none"), "{spec}");
    }
    for spec in [
        "alphabeta:preset=strongest,weights=classic,network=none",
        "alphabeta:preset=strongest,weights=default",
        "mcts:preset=strongest",
    ] {
        assert_eq!(warning(spec), None, "{spec}");
    }
}
