//! Self-play weight fitting and SPSA for Lines of Action agents.
