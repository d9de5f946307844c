//! An HTTP API and a web console for a [`World`](turnlog::World).
//!
//! The commands, aggregates and read models that the world was opened with appear in the API, in its OpenAPI document
//! and in the console, whether they are built in or your own.
//!
//! ```
//! use turnlog::World;
//! use turnlog_server::{Server, Token};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let world = World::in_memory().await?;
//! let token = Token::random()?;
//! let server = Server::new(world.clone(), token.clone()).bind("127.0.0.1:0").await?;
//! println!("The console is at {}", server.console_link(&token));
//!
//! # let shutdown = async {};
//! server.run(shutdown).await; // Any future, such as one that waits for Ctrl-C.
//! world.close().await?;
//! # Ok(()) }
//! ```
//!
//! Players connect with tokens from your [`SignIn`] or from the host, and may do what the rules grant them. [`Staff`] says
//! what a role may read, [`Seats`] gives seats to a game that is no [`Match`](turnlog::Match), and [`Limits`] bounds what
//! clients can take.

mod access;
mod api;
mod app;
mod console;
mod http;
mod jobs;
mod limits;
mod metrics;
mod openapi;
mod server;
mod web_page;

pub use access::{Seats, SignIn, Staff, Token};
pub use limits::Limits;
pub use server::{BindError, Listening, Server};
pub use web_page::WebPage;
