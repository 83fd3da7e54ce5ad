//! Lines of Action game records: CSV, SGF, PGN and move lists.
