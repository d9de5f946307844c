//! Proving that a log is unchanged, played by the rules, and matched by its derived data.

use std::{fmt, io::Read, path::PathBuf};

use futures_util::future::{BoxFuture, pending};
use turnlog_audit::Scope;
use turnlog_seal::Adoptions;

use crate::{
    AuditReport, Catalog, Error, Head, Invalid, KeptHead, MatchReceipt, Progress, StreamId, Task, TrustedKey, World,
    WorldBuilder,
};

/// An audit that has not begun. Await it for its [`AuditReport`]; dropping that future stops it.
///
/// A fault is no error: the audit fails only if the log cannot be read at all.
#[must_use = "it does nothing until it is awaited"]
pub struct Audit {
    task: Box<dyn FnOnce(Scope, Extent, String) -> Task<AuditReport> + Send>,
    scope: Scope,
    extent: Extent,
    head: Option<Head>,
    rebuild_command: String,
    report: Box<dyn Fn(Progress) + Send + Sync>,
    stop: BoxFuture<'static, ()>,
}

/// Which entries an audit reads.
enum Extent {
    Whole,
    Stream(StreamId),
    Resumed(PathBuf),
}

impl World {
    /// Checks the log's hash chain, decides every command again, and compares the derived data with the log.
    ///
    /// It covers the log up to the head as it is now, only reads, and lets others write meanwhile.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// # world.submit(turnlog::game::Start::new("g1")?).await?;
    /// # let kept_elsewhere = world.head().await?;
    /// let report = world.audit().head(kept_elsewhere).await?;
    /// for fault in &report.faults {
    ///     println!("{fault:#}");
    /// }
    /// assert!(report.is_clean());
    /// # Ok(()) }
    /// ```
    pub fn audit(&self) -> Audit {
        let world = self.clone();
        Audit::new(move |scope, extent, rebuild_command| {
            Task::on(&world, move |engine, observer| {
                let _span = tracing::info_span!("audit").entered();
                let (store, registry) = (engine.store(), engine.registry());
                match extent {
                    Extent::Whole => turnlog_audit::audit_store(store, registry, scope, &rebuild_command, observer),
                    Extent::Stream(stream) => turnlog_audit::audit_stream(store, registry, scope, &stream, observer),
                    Extent::Resumed(path) => turnlog_audit::audit_resumed(store, registry, scope, &path, observer),
                }
            })
        })
    }
}

impl WorldBuilder {
    /// Audits what [`World::export`] wrote, by these rules and without a database. `reader` needs no buffer.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # use turnlog::World;
    /// # let world = World::in_memory().await?;
    /// # world.submit(turnlog::game::Start::new("g1")?).await?;
    /// let export = world.export(Vec::new()).await?;
    /// let report = World::builder().built_in().audit_export(std::io::Cursor::new(export)).await?;
    /// assert_eq!((report.is_clean(), report.entries), (true, 1));
    /// # Ok(()) }
    /// ```
    pub fn audit_export(&self, mut reader: impl Read + Send + 'static) -> Audit {
        let builder = self.clone();
        Audit::new(move |scope, extent, rebuild_command| {
            Task::new(move |observer| {
                let _span = tracing::info_span!("audit").entered();
                if !matches!(extent, Extent::Whole) {
                    return Err(Invalid::new("an export has no index, so it is audited whole: import it first").into());
                }
                let Catalog(registry) = builder.catalog()?;
                turnlog_audit::audit_export(&mut reader, &registry, scope, &rebuild_command, observer)
            })
        })
    }
}

impl Audit {
    fn new(task: impl FnOnce(Scope, Extent, String) -> Task<AuditReport> + Send + 'static) -> Self {
        Self {
            task: Box::new(task),
            scope: Scope::default(),
            extent: Extent::Whole,
            head: None,
            rebuild_command: "turnlog rebuild".to_owned(),
            report: Box::new(drop),
            stop: Box::pin(pending()),
        }
    }

    /// Also checks that the log still holds this head, which was kept elsewhere, however it has grown since.
    pub fn head(mut self, kept: impl Into<Option<Head>>) -> Self {
        self.head = kept.into();
        self
    }

    /// Like [`Audit::head`], for any number of heads. With [`Audit::trust`], those that are signed must be by a trusted key.
    pub fn heads(mut self, kept: impl IntoIterator<Item = impl Into<KeptHead>>) -> Self {
        self.scope.heads.extend(kept.into_iter().map(Into::into));
        self
    }

    /// Also checks that a trusted key has [sealed](WorldBuilder::key) every entry. Call it for each such key.
    pub fn trust(mut self, key: impl Into<TrustedKey>) -> Self {
        self.scope.trust.keys.push(key.into());
        self
    }

    /// Takes the entries up to `head` as sealed, and requires that a trusted key has [adopted](WorldBuilder::adopt) it.
    pub fn adopted(mut self, head: impl Into<Option<Head>>) -> Self {
        self.scope.trust.adoptions = head.into().map_or(Adoptions::None, Adoptions::At);
        self
    }

    /// Checks only the entries that have an event in `stream`, as for a dispute, in a time that depends on that stream and
    /// on those that its commands load. The report says what it [left out](AuditReport::left_out).
    pub fn stream(self, stream: impl Into<StreamId>) -> Self {
        Self { extent: Extent::Stream(stream.into()), ..self }
    }

    /// Checks only the entries that were added since the last clean audit with this `file`, in place of one stream or all.
    ///
    /// The file holds that audit's head and states, with their secrets, and is made if it is missing. Keep it where those
    /// who can write to the world cannot. Derived data is not checked.
    pub fn resume(self, file: impl Into<PathBuf>) -> Self {
        Self { extent: Extent::Resumed(file.into()), ..self }
    }

    /// Also checks that the log still says what this receipt says. Call it again for more.
    ///
    /// Its signature is checked only if a key is [trusted](Self::trust).
    pub fn receipt(mut self, receipt: MatchReceipt) -> Self {
        self.scope.receipts.push(receipt);
        self
    }

    /// Leaves out the replay, as for a log whose rules this program lacks. The report shows that it did not run.
    pub fn skip_replay(mut self) -> Self {
        self.scope.replay = false;
        self
    }

    /// Leaves out the derived data, which takes as long to check as to rebuild. The report shows that it did not run.
    pub fn skip_derived(mut self) -> Self {
        self.scope.derived = false;
        self
    }

    /// How the operator starts a rebuild, which a fault's [`repair`](crate::Fault::repair) and message then name.
    ///
    /// The default is `turnlog rebuild`.
    pub fn rebuild_command(self, command: impl Into<String>) -> Self {
        Self { rebuild_command: command.into(), ..self }
    }

    /// Calls `report` after each step, on a thread that does the work.
    ///
    /// The task is `audit` while the log is read, then `derived: NAME` for each read model and for the `indexes`.
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { report: Box::new(report), ..self }
    }

    /// See [`Task::stop_on`].
    pub fn stop_on(self, signal: impl Future<Output = ()> + Send + 'static) -> Self {
        Self { stop: Box::pin(signal), ..self }
    }
}

impl IntoFuture for Audit {
    type Output = Result<AuditReport, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(mut self) -> Self::IntoFuture {
        self.scope.heads.extend(self.head.map(KeptHead::from));
        (self.task)(self.scope, self.extent, self.rebuild_command)
            .on_progress(self.report)
            .stop_on(self.stop)
            .into_future()
    }
}

impl fmt::Debug for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audit").field("scope", &self.scope).finish_non_exhaustive()
    }
}
