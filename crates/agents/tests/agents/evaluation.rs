//! The features' values. Stored weights depend on them, so none may ever change its meaning.

use loa_agents::Weights;
use loa_core::{Position, Rules};

use crate::endgame;

/// A feature's value for the side to move and for the other side.
fn measure(feature: &str, layout: &str) -> [f64; 2] {
    let mut weights = Weights::default();
    weights.set(feature, 1.0).unwrap();
    let term = &weights.explain(&Position::from_layout(layout).unwrap())[0];
    [term.mover, term.other].map(|value| (value * 100.0).round() / 100.0)
}

#[test]
fn features_have_the_values_worked_out_on_paper() {
    // Black: c3, d3, c4, d4 and h8. White: a1, a5 and e4.
    let fen = "7L/8/8/l7/2LLl3/2LL4/8/l7 w";
    for (feature, layout, expected) in [
        ("spread", fen, [3.0, 5.0]),
        ("concentration", fen, [0.25, 0.17]),
        ("quads", fen, [1.0, 0.0]),
        ("centralisation", fen, [0.09, -0.17]),
        ("uniformity", fen, [36.0, 25.0]),
        ("connectedness", fen, [2.4, 0.0]),
        ("centre_of_mass", fen, [0.5, 2.5]),
        ("groups", fen, [2.0, 3.0]),
        ("strays", fen, [1.0, 2.0]),
        ("unity", fen, [0.5, 0.33]),
        // 28 moves inward, 4 captures on an edge, and 4 quiet moves along an edge.
        ("mobility", "standard", [33.0, 33.0]),
        ("walls", "8/8/8/1L6/lL6/8/8/7l w", [1.0, 0.0]),
        ("walls", "8/8/8/1L6/lL6/1L6/8/7l w", [2.0, 0.0]),
        ("walls", "l3/4/2LL/2Ll w", [2.0, 0.0]),
        ("walls", "lL2/L3/4/3l w", [1.0, 0.0]),
        ("walls", "2l2/1LL2/5/5/l4 w", [1.0, 0.0]),
        ("centralisation", "L3l/5/2L2/5/1l3 w", [-0.28, -0.53]),
    ] {
        assert_eq!(measure(feature, layout), expected, "{feature} in {layout}");
    }
}

#[test]
fn playing_fitting_and_explaining_agree() {
    let mut weights = Weights::default();
    for (index, name) in Weights::names().enumerate() {
        weights.set(name, (index * 37 % 41) as f64 - 20.3).unwrap();
    }
    for seed in 0..100 {
        let game =
            endgame(&format!("{0}x{0}", 4 + seed % 5), Rules::STANDARD, seed, 1 + seed as usize);
        let played = f64::from(weights.evaluate(game.position()));
        let fitted: f64 =
            Weights::coefficients(game.position()).zip(weights.iter()).map(|(x, w)| x * w.1).sum();
        let explained: f64 = weights.explain(game.position()).iter().map(|term| term.points).sum();
        assert!(
            (played - fitted).abs() < 1.5 && (fitted - explained).abs() < 1e-6,
            "{played} {fitted}"
        );
    }
}
