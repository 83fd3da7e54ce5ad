//! Seeded, resumable Lines of Action tournaments.
