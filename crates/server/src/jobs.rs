//! Runs long work in the background, and remembers how the latest of it went.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, SystemTime},
};

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};
use turnlog::{AuditReport, Error, KeptHead, MatchReceipt, Progress, Timestamp};

use crate::http::Problem;

const ENDED_JOBS_KEPT: usize = 20;

/// How long a request to cancel a job waits for its end.
const CANCELLING_WAIT: Duration = Duration::from_secs(3);

/// A rebuild or an audit.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Job {
    id: String,
    r#type: JobType,
    /// What is rebuilt, unless that is every read model.
    name: Option<String>,
    #[serde(flatten)]
    terms: AuditTerms,
    state: JobState,
    started: Timestamp,
    /// When it stopped running.
    finished: Option<Timestamp>,
    /// Whether it has been told to stop, and is still running.
    cancelling: bool,
    /// The latest step.
    progress: Option<Progress>,
    /// What an audit found, once it is done. One that finds faults is done too: see `ok`.
    report: Option<Arc<AuditReport>>,
    /// Why it failed.
    error: Option<Problem>,
    #[serde(skip)]
    stop: CancellationToken,
    #[serde(skip)]
    ended: CancellationToken,
}

/// What an audit was given.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct AuditTerms {
    /// The kept head that an audit was given.
    pub(crate) head: Option<String>,
    /// The keys that it trusts.
    pub(crate) trust: Vec<String>,
    /// The adopted head that it was given.
    pub(crate) adopted: Option<String>,
    /// The one stream that it checks.
    pub(crate) stream: Option<String>,
    /// Whether it checks only what is new.
    pub(crate) resume: bool,
    #[serde(skip)]
    pub(crate) heads: Arc<Vec<KeptHead>>,
    #[serde(skip)]
    pub(crate) receipts: Arc<Vec<MatchReceipt>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum JobType {
    Rebuild,
    Audit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum JobState {
    Running,
    Done,
    Failed,
    Cancelled,
}

type Shared = Arc<Mutex<Job>>;
type Report = Box<dyn Fn(Progress) + Send + Sync>;
type Outcome = Result<Option<AuditReport>, Error>;

#[derive(Debug)]
pub(crate) struct Jobs {
    limit: usize,
    stopping: CancellationToken,
    newest_first: Mutex<VecDeque<Shared>>,
}

impl Jobs {
    pub(crate) fn new(limit: usize, stopping: CancellationToken) -> Self {
        Self { limit, stopping, newest_first: Mutex::default() }
    }

    /// If the same work is running already, that job is given, and none is started.
    pub(crate) fn start<F: Future<Output = Outcome> + Send + 'static>(
        &self,
        job_type: JobType,
        name: Option<String>,
        terms: AuditTerms,
        work: impl FnOnce(Report, WaitForCancellationFutureOwned) -> F,
    ) -> Result<Job, Problem> {
        // Not a counter, so that another server or a restarted one does not take the id for one of its own.
        let id = format!("{:016x}", getrandom::u64().map_err(Problem::defect)?);
        let job = Job {
            id,
            r#type: job_type,
            name,
            terms,
            state: JobState::Running,
            started: SystemTime::now().into(),
            finished: None,
            cancelling: false,
            progress: None,
            report: None,
            error: None,
            stop: self.stopping.child_token(),
            ended: CancellationToken::new(),
        };
        let shared = {
            let mut jobs = self.newest_first.lock();
            if let Some(twin) = jobs.iter().map(|known| known.lock()).find(|known| known.does_the_work_of(&job)) {
                return Ok(twin.clone());
            }
            self.admit(&mut jobs, job.clone())?
        };

        let reported = shared.clone();
        let report = Box::new(move |progress| reported.lock().progress = Some(progress));
        let work = work(report, job.stop.clone().cancelled_owned());
        tokio::spawn(async move {
            let outcome = work.await;
            shared.lock().end(outcome);
        });
        Ok(job)
    }

    fn admit(&self, jobs: &mut VecDeque<Shared>, job: Job) -> Result<Shared, Problem> {
        if jobs.iter().filter(|job| is_running(job)).count() >= self.limit {
            return Err(Problem::overloaded("too many jobs are running; wait for one, or cancel it"));
        }
        let mut ended = 0;
        jobs.retain(|job| {
            if is_running(job) {
                return true;
            }
            ended += 1;
            ended <= ENDED_JOBS_KEPT
        });
        let shared = Arc::new(Mutex::new(job));
        jobs.push_front(shared.clone());
        Ok(shared)
    }

    pub(crate) fn running(&self) -> usize {
        self.newest_first.lock().iter().filter(|job| is_running(job)).count()
    }

    pub(crate) fn newest_first(&self) -> Vec<Job> {
        self.newest_first.lock().iter().map(|job| job.lock().clone()).collect()
    }

    pub(crate) fn get(&self, id: &str) -> Option<Job> {
        Some(self.find(id)?.lock().clone())
    }

    /// The job stays `running` for as long as its work does, which may hold the log's lock until then.
    pub(crate) async fn cancel(&self, id: &str) -> Option<Job> {
        let shared = self.find(id)?;
        let ended = {
            let mut job = shared.lock();
            job.cancelling = job.state == JobState::Running;
            job.stop.cancel();
            job.ended.clone()
        };
        let _ = timeout(CANCELLING_WAIT, ended.cancelled()).await;
        Some(shared.lock().clone())
    }

    fn find(&self, id: &str) -> Option<Shared> {
        self.newest_first.lock().iter().find(|job| job.lock().id == id).cloned()
    }
}

fn is_running(job: &Shared) -> bool {
    job.lock().state == JobState::Running
}

impl Job {
    fn does_the_work_of(&self, other: &Self) -> bool {
        let goes_on = self.state == JobState::Running && !self.cancelling;
        goes_on && (self.r#type, &self.name, &self.terms) == (other.r#type, &other.name, &other.terms)
    }

    fn end(&mut self, outcome: Outcome) {
        match outcome {
            Ok(report) => (self.state, self.report) = (JobState::Done, report.map(Arc::new)),
            Err(Error::Interrupted) => self.state = JobState::Cancelled,
            Err(error) => (self.state, self.error) = (JobState::Failed, Some(error.into())),
        }
        (self.cancelling, self.finished) = (false, Some(SystemTime::now().into()));
        self.ended.cancel();
    }
}
