//! The settings that are the same for every server, apart from TLS.

use std::time::Duration;

use tokio_postgres::{
    Config,
    config::{ChannelBinding, SslMode},
};

use super::parameters::Parameters;

const CHANNEL_BINDINGS: [(&str, ChannelBinding); 3] =
    [("disable", ChannelBinding::Disable), ("prefer", ChannelBinding::Prefer), ("require", ChannelBinding::Require)];

pub(super) fn config(parameters: &Parameters) -> Result<Config, String> {
    let user = match parameters.text("user") {
        Some(user) => user.to_owned(),
        None => whoami::username().map_err(|error| format!("it names no user, and this one has no name: {error}"))?,
    };
    let application = parameters.text("application_name").or(parameters.text("fallback_application_name"));
    let mut config = Config::new();
    config
        .dbname(parameters.text("dbname").unwrap_or(&user))
        .user(user)
        .application_name(application.unwrap_or("turnlog"))
        .ssl_mode(SslMode::Disable);
    if let Some(password) = parameters.bytes("password") {
        config.password(password);
    }
    if let Some(options) = parameters.text("options") {
        config.options(options);
    }
    if let Some(binding) = parameters.choice("channel_binding", &CHANNEL_BINDINGS)? {
        config.channel_binding(binding);
    }
    set_tcp_options(parameters, &mut config)?;
    Ok(config)
}

/// Zero leaves an option at the system's default. Those take hours to notice a dead server, so turnlog has its own.
fn set_tcp_options(parameters: &Parameters, config: &mut Config) -> Result<(), String> {
    config.keepalives(parameters.number("keepalives")? != Some(0));
    if let seconds @ 1.. = parameters.number("keepalives_idle")?.unwrap_or(30) {
        config.keepalives_idle(Duration::from_secs(seconds.into()));
    }
    if let seconds @ 1.. = parameters.number("keepalives_interval")?.unwrap_or(5) {
        config.keepalives_interval(Duration::from_secs(seconds.into()));
    }
    if let Some(count @ 1..) = parameters.number("keepalives_count")? {
        config.keepalives_retries(count);
    }
    if let Some(milliseconds @ 1..) = parameters.number("tcp_user_timeout")? {
        config.tcp_user_timeout(Duration::from_millis(milliseconds.into()));
    }
    Ok(())
}
