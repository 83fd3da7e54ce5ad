//! Both ends of the Universal Game Interface (UGI), for Lines of Action.
//!
//! [`Server`] makes an engine of any agent, and [`UgiKind`] makes an agent of any engine.
//!
//! ```
//! use loa_agents::Registry;
//! use loa_ugi::Server;
//!
//! let server = Server::new(&Registry::builtin(), "greedy".parse()?)?;
//! let mut output = Vec::new();
//! server.serve("position startpos moves b1b3\nquery p1turn\n".as_bytes(), &mut output)?;
//! assert_eq!(output, b"response false\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod client;
mod info;
mod lines;
mod server;

pub use client::UgiKind;
pub use server::Server;

/// The words that divide an `option` line.
const OPTION_KEYWORDS: [&str; 6] = ["name", "type", "default", "min", "max", "var"];
