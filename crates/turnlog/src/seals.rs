//! Signing a log with a key that is kept outside its database.

use turnlog_runtime::store::Mode;

use crate::{Head, KeptHead, Location, PublicKey, SigningKey, Task, TrustedKey, World, WorldBuilder};

impl WorldBuilder {
    /// Seals each commit with `key`. From its first seal on, a world takes no command from a program without a key.
    ///
    /// Opening a world for writing then fails as [`Unsealed`](crate::StorageErrorKind::Unsealed) if it has entries and no
    /// seals: see [`adopt`](Self::adopt). Give each world a key of its own, or one's log could be put in the other's place.
    ///
    /// ```
    /// use turnlog::{SigningKey, World, game};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// let key = SigningKey::generate("example.org/arena")?; // or `SigningKey::read(path)`
    /// let world = World::builder().built_in().key(key.clone()).in_memory().await?;
    /// world.submit(game::Start::new("g1")?).await?;
    /// assert!(world.audit().trust(key.public_key()).await?.is_clean());
    /// # Ok(()) }
    /// ```
    pub fn key(mut self, key: impl Into<Option<SigningKey>>) -> Self {
        self.settings.key = key.into();
        self
    }

    /// Lets heads and receipts be signed over what another key has sealed, such as an earlier one or another server's.
    ///
    /// Writing needs no trust, and an audit has [its own](crate::Audit::trust).
    pub fn trust(mut self, key: impl Into<TrustedKey>) -> Self {
        self.settings.trusted.push(key.into());
        self
    }

    /// Vouches with the [key](Self::key) for a log that has entries without seals, and opens its world.
    ///
    /// `head` is where the log ends. Take it from a clean audit: this checks only the hashes. The adoption counts in
    /// later audits only if they [name](crate::Audit::adopted) that head.
    pub fn adopt(&self, location: impl Into<Location>, head: Head) -> Task<World> {
        let (builder, location) = (self.clone(), location.into());
        Task::new(move |observer| {
            let world = builder.start(location, Mode::Existing)?;
            world.engine().adopt(head, observer).inspect_err(|_| drop(world.engine().close()))?;
            Ok(world)
        })
    }
}

impl World {
    /// What checks this program's seals, heads and receipts, if it has a [key](WorldBuilder::key).
    pub fn public_key(&self) -> Option<&PublicKey> {
        self.engine().settings().key.as_ref().map(SigningKey::public_key)
    }

    /// Checks the seals of the whole log, and signs its head with the [key](WorldBuilder::key).
    ///
    /// It fails as [`Error::NotSealed`](crate::Error::NotSealed) unless that key, or a [trusted](WorldBuilder::trust) one,
    /// has sealed or adopted every entry.
    pub fn signed_head(&self) -> Task<KeptHead> {
        Task::on(self, |engine, observer| engine.sign_head(None, observer))
    }
}
