//! Both ends of the protocol.

mod client;
mod server;
