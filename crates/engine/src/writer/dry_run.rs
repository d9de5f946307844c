//! Decides a command as the writer would, but without the lock, and stores nothing.

use tokio::sync::oneshot;
use turnlog_runtime::{
    Registry, Request,
    store::{Stored, Transaction},
};

use super::{Queued, Reply, batch::Inputs, cache::Cache};
use crate::{Settings, SubmitError};

/// Has nothing to do with the world's entropy, so a dry run neither foretells a roll nor uses one up.
const STAND_IN_SEED: [u8; 32] = [0; 32];

/// Whether `request` would be accepted. The outer error is the store's failure, and the inner one the command's.
pub(crate) fn dry_run(
    reading: &dyn Transaction,
    registry: &Registry,
    settings: &Settings,
    request: Request,
) -> Stored<Result<(), SubmitError>> {
    let command_type = request.command.command_type;
    if !request.caller.is_host() && !command_type.is_open_to_dry_runs {
        let reason = format!("only the host may try a `{}` without sending it", command_type.name);
        return Ok(Err(SubmitError::Forbidden { reason }));
    }
    let inputs = Inputs {
        registry,
        cache: &Cache::empty_at(reading, registry, settings.holds_rules)?,
        commands: &[Queued { request, sequence: None, appointment: None, reply: oneshot::channel().0 }],
        seeds: &[STAND_IN_SEED.into()],
        now: settings.now(reading)?,
        settings: None,
    };
    Ok(inputs.decide(reading)?.replies.into_iter().try_for_each(|reply: Reply| reply.map(drop)))
}
