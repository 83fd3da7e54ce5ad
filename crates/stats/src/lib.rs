//! Intervals, Elo, SPRT and ratings for game results.
