//! Selection rules as users write them.

use std::path::Path;

use loa_agents::{AgentEntry, Registry, Rng, Value, rand::SeedableRng};
use loa_core::{Game, Rules};

use crate::{game_at, prepare, self_play};

fn refusal(keys: &str) -> String {
    let spec = format!("mcts:{keys}").parse().unwrap();
    Registry::builtin().prepare(&spec, "".as_ref()).unwrap_err().to_string()
}

#[test]
fn the_built_in_rules_as_formulas_play_the_same_games() {
    let uct = "select=q + c * sqrt(ln(parent_n)) / sqrt(n),const.c=1.414";
    let puct = "select=q + a * (minimax_q - q) + c * sqrt(parent_n) * prior / (1 + n),\
                const.a=0.75,const.c=0.44,unvisited=formula";
    for (keys, formula) in [
        ("preset=textbook", uct),
        ("preset=textbook,solver=true,decisive=true,reuse=true", uct),
        ("preset=default", puct),
        ("network=default,policy=true,noise=0.25", puct),
        ("network=default,policy=true,leaves=8", puct),
    ] {
        let [built_in, by_formula] = [String::new(), format!(",{formula}")].map(|formula| {
            let agent = prepare(&format!("mcts:nodes=150,{keys}{formula}"));
            let choices = self_play(&agent, game_at("6x6", Rules::STANDARD), 3);
            Vec::from_iter(choices.into_iter().map(|choice| (choice.mv, choice.visits)))
        });
        assert_eq!(built_in, by_formula, "{keys}");
    }
}

#[test]
fn a_slip_gets_its_place_and_the_nearest_name() {
    assert_eq!(
        refusal("select=q + sqrt(ln(parnet_n) / n)"),
        "at character 13 of the formula, nothing is named \"parnet_n\"; did you mean \"parent_n\"? \
         If it is a constant, set const.parnet_n\n  q + sqrt(ln(parnet_n) / n)\n              ^"
    );
    for (formula, place, cause) in [
        ("q + c", 5, "set const.c"),
        ("q + log(n)", 5, "did you mean \"ln\""),
        ("q + sqrt(ln(N) / n)", 13, "the parent's visits are parent_n"),
        ("Q + q * q", 1, "Q and q are the same name"),
        ("q + sqr(n)", 5, "did you mean \"sqrt\""),
        ("q + sqrt", 5, "is a function"),
        ("q + sqrt(n, 2)", 5, "takes one value"),
        ("q + min(n)", 5, "two or more"),
        ("q + (n", 7, "but it ends"),
        ("q + n)", 6, "closes nothing"),
        ("q +", 4, "but it ends"),
        ("q + -", 6, "but it ends"),
        ("q n", 3, "there is 'n'"),
        ("2n", 2, "there is 'n'"),
        ("q ** 2", 4, "written with ^"),
        ("√n + q", 1, "there is '√'"),
        ("(q × 2)", 4, "there is '×'"),
        ("1e99", 1, "too large"),
        ("q + .", 5, "not a number"),
        ("", 1, "but it ends"),
    ] {
        let error = refusal(&format!("select={formula}"));
        let is_right =
            error.starts_with(&format!("at character {place} ")) && error.contains(cause);
        assert!(is_right, "{formula}: {error}");
    }
    assert!(refusal(&format!("select={}q", "q+".repeat(500))).contains("at most 1000"));
}

#[test]
fn a_key_that_would_do_nothing_is_refused() {
    for (keys, cause) in [
        ("select=q,const.c=1", "const.c is unused in the formula q"),
        ("const.c=1", "no formula"),
        ("preset=rave,const.w=1", "const.w is unused"),
        ("select=q + n,const.n=1", "would hide"),
        ("select=q,const.amaf=1", "would hide"),
        ("select=q,const.ln=1", "would hide"),
        ("select=q + c,const.c=x", "must be a number"),
        ("select=q + c,const.c=1,const.C=2", "given twice"),
        ("select=q + c,c=1", "const.c"),
        ("select=q,exploration=0.44", "exploration would have no effect"),
        ("preset=pn-mcts,exploration=1", "exploration would have no effect"),
        ("select=q,minimax=0.5", "name minimax_q"),
        ("select=q,noise=0.2", "a formula that names prior"),
        ("unvisited=formula", "there is none"),
        ("preset=rave,grave_visits=9", "names grave or grave_n"),
        ("candidates=4", "it needs root=gumbel"),
        ("preset=mast,playout_moves=4", "playout=greedy, or playout=mixed"),
        ("playout=mast", "cutoff=10000"),
        ("cutoff_points=300", "cutoff=10000"),
    ] {
        assert!(refusal(keys).contains(cause), "{keys}: {}", refusal(keys));
    }
}

#[test]
fn nan_stops_the_search_and_shows_its_inputs() {
    let agent = prepare("mcts:preset=textbook,select=q + sqrt(ln(parent_n) / n),unvisited=formula");
    let mut player = agent.spawn(Rng::seed_from_u64(0)).unwrap();
    let error = player.choose(&Game::default(), agent.limits()).unwrap_err().to_string();
    assert!(error.contains("gave NaN") && error.contains("parent_n = 1, n = 0"), "{error}");
}

#[test]
fn presets_combine_and_what_is_stored_prepares_the_same_agent() {
    for keys in [
        "preset=rave,playout=mast",
        "preset=pn-mcts,const.W=2",
        "preset=pn-mcts,select=q + C / n",
        "preset=pn-mcts,select=none,exploration=1",
        "preset=gumbel,network=default,c_scale=1",
        "select=min(q,c) + max(k, 0),const={c=0.9,K=1}",
    ] {
        let agent = prepare(&format!("mcts:{keys}"));
        let again = Registry::builtin().prepare(agent.spec(), "".as_ref()).unwrap();
        assert_eq!(agent.spec(), again.spec(), "{keys}");
        assert_eq!(prepare(&agent.given().to_string()).spec(), agent.spec(), "{keys}");
    }
    let value = |keys: &str, key| prepare(&format!("mcts:{keys}")).spec().get(key).cloned();
    assert_eq!(value("preset=rave,playout=mast", "epsilon"), Some(Value::Number(0.4)));
    assert_eq!(value("preset=pn-mcts,const.W=2", "const.w"), Some(Value::Number(2.0)));
    assert_eq!(value("preset=pn-mcts,select=q + C / n", "const.c"), Some(Value::Number(0.707)));
    assert_eq!(value("preset=pn-mcts,select=q + C / n", "const.w"), None);
    assert_eq!(value("select=min(q,1),nodes=9", "select"), Some("min(q,1)".into()));
}

#[test]
fn formulas_and_constants_sweep_and_a_files_idle_keys_give_way() {
    let (registry, folder) = (Registry::builtin(), tempfile::tempdir().unwrap());
    let names = |text: &str, base: &Path| {
        let entrants = AgentEntry::from_text(text, base, &registry).unwrap().expand(&registry);
        Vec::from_iter(entrants.unwrap().into_iter().map(|entrant| entrant.name))
    };
    assert_eq!(
        names("mcts:name=m,select=[min(q,c), q*c],const.C=[1,2.50]", "".as_ref()),
        [
            "m:const.c=1,select=\"min(q,c)\"",
            "m:const.c=1,select=q*c",
            "m:const.c=2.5,select=\"min(q,c)\"",
            "m:const.c=2.5,select=q*c"
        ]
    );
    std::fs::write(folder.path().join("a.toml"), "kind = 'mcts'\nexploration = 0.3").unwrap();
    assert_eq!(names("a.toml:preset=gumbel", folder.path()), ["a.toml:preset=gumbel"]);
    let both = "a.toml:preset=gumbel,exploration=0.3".parse().unwrap();
    assert!(registry.prepare(&both, folder.path()).is_err());
}
