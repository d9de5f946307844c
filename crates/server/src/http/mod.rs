//! From a socket to a route's handler, and back.

mod call;
mod connections;
mod cors;
mod event_stream;
mod occupancy;
mod parameter;
mod problem;
mod route;
mod router;

pub(crate) use call::{Call, Reply, json};
pub(crate) use connections::serve;
pub(crate) use cors::{as_browsers_write, check_origin};
pub(crate) use parameter::Parameter;
pub(crate) use problem::Problem;
pub(crate) use route::{Content, Route};
