//! Tables, charts and HTML reports from Lines of Action results.

mod diagram;
mod viewer;

pub use diagram::Diagram;
pub use viewer::Viewer;
