//! Rebuilds and audits, which outlast the request that starts them.

use axum::http::{Method, StatusCode};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use turnlog::{Catalog, Head, Invalid};

use super::page::Page;
use crate::{
    access::Audience,
    http::{Call, Content, Problem, Reply, Route, json},
    jobs::{Job, JobType},
};

pub(super) fn routes() -> Vec<Route> {
    let job = Content::json::<Job>();
    vec![
        Route::new(Method::POST, "/v1/jobs", Audience::HostOnly, start)
            .named("start_job", "Start a rebuild or an audit, unless the same one is running")
            .takes(Content::json::<NewJob>())
            .with_status(StatusCode::ACCEPTED)
            .gives(job),
        Route::new(Method::GET, "/v1/jobs", Audience::HostOnly, list)
            .named("list_jobs", "This server's running and recent jobs, newest first")
            .gives(Content::json::<Page<Job, ()>>()),
        Route::new(Method::GET, "/v1/jobs/{id}", Audience::HostOnly, get)
            .named("get_job", "A job's progress or outcome")
            .gives(job),
        Route::new(Method::DELETE, "/v1/jobs/{id}", Audience::HostOnly, cancel)
            .named("cancel_job", "Stop a job, unless it has ended")
            .gives(job),
    ]
}

/// What to do.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum NewJob {
    /// Derive data from the log again.
    Rebuild {
        /// A read model, `snapshots` or `indexes`. By default, every read model.
        #[serde(default, deserialize_with = "unless_empty")]
        name: Option<String>,
    },
    /// Check the chain, replay every command, and compare the derived data.
    Audit {
        /// A head that was kept elsewhere, as `POSITION:HASH`, which the log must still hold.
        #[serde(default, deserialize_with = "unless_empty")]
        head: Option<String>,
    },
}

/// Some languages write `""` for a string that was never set.
fn unless_empty<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(field)?.filter(|text| !text.is_empty()))
}

async fn start(call: Call) -> Reply {
    let (world, jobs) = (call.app.world.clone(), &call.app.jobs);
    let job = match call.json_body()? {
        NewJob::Rebuild { name: None } => jobs.start(JobType::Rebuild, None, None, async move |report, stop| {
            world.rebuild_all().on_progress(report).stop_on(stop).await.map(|()| None)
        }),
        NewJob::Rebuild { name: Some(name) } => {
            ensure_derived(&call.app.catalog, &name)?;
            jobs.start(JobType::Rebuild, Some(name.clone()), None, async move |report, stop| {
                world.rebuild_named(name).on_progress(report).stop_on(stop).await.map(|_| None)
            })
        }
        NewJob::Audit { head } => {
            let head = head.map(|head| head.parse::<Head>()).transpose().map_err(|cause| cause.in_field("head"))?;
            jobs.start(JobType::Audit, None, head.map(|head| head.to_string()), async move |report, stop| {
                world.audit().head(head).on_progress(report).stop_on(stop).await.map(Some)
            })
        }
    };
    json(&job?)
}

fn ensure_derived(catalog: &Catalog, name: &str) -> Result<(), Invalid> {
    let names: Vec<_> = catalog.derived().map(|derived| derived.to_string()).collect();
    if names.iter().any(|known| known == name) {
        return Ok(());
    }
    Err(Invalid::new(format!("{name:?} cannot be rebuilt; these can: {}", names.join(", "))).in_field("name"))
}

async fn list(call: Call) -> Reply {
    json(&Page { items: call.app.jobs.newest_first(), next: None::<()> })
}

async fn get(call: Call) -> Reply {
    json(&call.app.jobs.get(call.segment("id")).ok_or_else(no_such_job)?)
}

async fn cancel(call: Call) -> Reply {
    json(&call.app.jobs.cancel(call.segment("id")).await.ok_or_else(no_such_job)?)
}

fn no_such_job() -> Problem {
    Problem::not_found("this server has no such job; it keeps only the latest, and none across a restart")
}
