//! Keeps any one caller from using up what is the others'.

mod event_streams;
mod request_rates;

pub(crate) use event_streams::EventStreams;
pub(crate) use request_rates::RequestRates;
