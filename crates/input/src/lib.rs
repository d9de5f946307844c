//! Cuts input into commands or lines, however an editor or another language saved it, in bounded memory.
//!
//! Every reader takes UTF-8, UTF-16 if a byte order mark announces it, and any mix of line ends. This crate
//! finds where a command begins and ends; the runtime's registry reads what it says. It is internal to turnlog.
//!
//! ```
//! use turnlog_input::Commands;
//!
//! let file = "[\r\n  # The first.\r\n  {\"type\": \"game.start\"}\r\n]";
//! let frames = Commands::document(file.as_bytes()).collect::<Result<Vec<_>, _>>()?;
//! assert_eq!((frames[0].line, frames[0].text.as_str()), (3, "{\"type\": \"game.start\"}"));
//! # Ok::<(), turnlog_input::ReadError>(())
//! ```

mod commands;
mod document;
mod encoding;
mod frame;
mod lines;
mod source;

pub use commands::Commands;
pub use frame::{Frame, ReadError};
pub use lines::Lines;
pub use source::decode;
