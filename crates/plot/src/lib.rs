//! Tables, charts and HTML reports from Lines of Action results.
