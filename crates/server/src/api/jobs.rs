//! Rebuilds and audits, which outlast the request that starts them.

use std::{str::FromStr, sync::Arc};

use axum::http::{Method, StatusCode};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use turnlog::{Catalog, Head, Invalid, KeptHead, StreamId, TrustedKey};

use super::page::Page;
use crate::{
    access::Audience,
    http::{Call, Content, Problem, Reply, Route, json},
    jobs::{AuditTerms, Job, JobType},
};

const NO_PROGRESS_FILE: &str = "this server has no file for an audit's progress: start it with --audit-progress FILE";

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
        /// More such heads. Each text holds any number of them, signed or not, as a file of kept heads does.
        heads: Option<Vec<String>>,
        /// Public keys, one of which must have sealed each entry. A retired one is `KEY@POSITION:HASH`.
        trust: Option<Vec<String>>,
        /// The head up to which a trusted key has adopted the log.
        #[serde(default, deserialize_with = "unless_empty")]
        adopted: Option<String>,
        /// Signed receipts, each of which the log must bear out.
        receipts: Option<Vec<String>>,
        /// Check only the entries of this stream, given as `KIND/ID`.
        #[serde(default, deserialize_with = "unless_empty")]
        stream: Option<String>,
        /// Check only what was added since the last clean audit that resumed. The server needs a file for its progress.
        resume: Option<bool>,
    },
}

/// Some languages write `""` for a string that was never set.
fn unless_empty<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(field)?.filter(|text| !text.is_empty()))
}

async fn start(call: Call) -> Reply {
    let (world, jobs) = (call.app.world.clone(), &call.app.jobs);
    let job = match call.json_body()? {
        NewJob::Rebuild { name: None } => {
            jobs.start(JobType::Rebuild, None, AuditTerms::default(), async move |report, stop| {
                world.rebuild_all().on_progress(report).stop_on(stop).await.map(|()| None)
            })
        }
        NewJob::Rebuild { name: Some(name) } => {
            ensure_derived(&call.app.catalog, &name)?;
            jobs.start(JobType::Rebuild, Some(name.clone()), AuditTerms::default(), async move |report, stop| {
                world.rebuild_named(name).on_progress(report).stop_on(stop).await.map(|_| None)
            })
        }
        NewJob::Audit { head, heads, trust, adopted, receipts, stream, resume } => {
            let (stream, resume) = (parse::<StreamId>("stream", stream)?.pop(), resume.unwrap_or_default());
            let (head, adopted) = (parse::<Head>("head", head)?.pop(), parse::<Head>("adopted", adopted)?.pop());
            let trust = parse::<TrustedKey>("trust", trust.into_iter().flatten())?;
            let terms = AuditTerms {
                head: head.map(|head| head.to_string()),
                trust: trust.iter().map(ToString::to_string).collect(),
                adopted: adopted.map(|head| head.to_string()),
                stream: stream.as_ref().map(ToString::to_string),
                resume,
                heads: Arc::new(kept_heads(&heads.unwrap_or_default())?),
                receipts: Arc::new(parse("receipts", receipts.into_iter().flatten())?),
            };
            let mut audit = world.audit().head(head).heads(terms.heads.iter().cloned()).adopted(adopted);
            for key in trust {
                audit = audit.trust(key);
            }
            for receipt in terms.receipts.iter() {
                audit = audit.receipt(receipt.clone());
            }
            let audit = match (stream, resume, &call.app.audit_progress) {
                (None, false, _) => audit,
                (Some(stream), false, _) => audit.stream(stream),
                (None, true, Some(file)) => audit.resume(file),
                (None, true, None) => return Err(Invalid::new(NO_PROGRESS_FILE).in_field("resume").into()),
                (Some(_), true, _) => {
                    return Err(Invalid::new("an audit of one stream cannot resume").in_field("resume").into());
                }
            };
            jobs.start(JobType::Audit, None, terms, async move |report, stop| {
                audit.on_progress(report).stop_on(stop).await.map(Some)
            })
        }
    };
    json(&job?)
}

fn parse<T: FromStr<Err = Invalid>>(field: &str, texts: impl IntoIterator<Item = String>) -> Result<Vec<T>, Invalid> {
    texts.into_iter().map(|text| text.parse::<T>().map_err(|cause| cause.in_field(field))).collect()
}

fn kept_heads(texts: &[String]) -> Result<Vec<KeptHead>, Invalid> {
    let mut heads = Vec::new();
    for text in texts {
        KeptHead::read_each(text.as_bytes(), |kept| heads.push(kept))
            .map_err(|cause| Invalid::new(cause).in_field("heads"))?;
    }
    Ok(heads)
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
