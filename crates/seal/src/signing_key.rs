use std::{
    fmt,
    fs::{self, File, OpenOptions},
    io::{self, Read, Write},
    path::Path,
    str::FromStr,
    sync::Arc,
};

use ed25519_dalek::Signer;
use turnlog_core::Invalid;

use crate::public_key::{PRIVATE, PublicKey, decode};

/// More than any key takes.
const MAX_FILE_BYTES: u64 = 1024;

/// A private Ed25519 key, which seals a world's commits. Keep it where those who can write to the database cannot read it.
///
/// It is parsed from `PRIVATE+KEY+NAME+ID+BASE64`. No error and no `Debug` shows that text: only
/// [`write_new`](Self::write_new) gives it out.
#[derive(Clone)]
pub struct SigningKey(Arc<(PublicKey, ed25519_dalek::SigningKey)>);

impl SigningKey {
    /// Makes a key from the operating system's entropy. Its `name` stands in its signatures, and has no spaces or `+`.
    ///
    /// A bad name fails as [`InvalidInput`](io::ErrorKind::InvalidInput).
    pub fn generate(name: &str) -> io::Result<Self> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed)
            .map_err(|error| io::Error::other(format!("the operating system gives no entropy: {error}")))?;
        Self::from_seed(name, &seed).map_err(|cause| io::Error::new(io::ErrorKind::InvalidInput, cause))
    }

    fn from_seed(name: &str, seed: &[u8; 32]) -> Result<Self, Invalid> {
        let key = ed25519_dalek::SigningKey::from_bytes(seed);
        Ok(Self(Arc::new((PublicKey::new(name, key.verifying_key())?, key))))
    }

    /// Reads a file that holds a key. Any other fails as [`InvalidData`](io::ErrorKind::InvalidData).
    pub fn read(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        String::from_utf8_lossy(&bytes).parse().map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))
    }

    /// Writes it to a new file, which on Unix only its owner may read. It never replaces a file, nor follows a link.
    pub fn write_new(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = std::path::absolute(path)?;
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create_new(true).open(&path)?;
        let written = file.write_all((self.private_text() + "\n").as_bytes()).and_then(|()| file.sync_all());
        written.inspect_err(|_| drop(fs::remove_file(&path)))?;
        // Not every system lets a folder be opened, and the key is whole without this.
        let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }

    /// What auditors and players check its signatures with.
    pub fn public_key(&self) -> &PublicKey {
        &self.0.0
    }

    fn private_text(&self) -> String {
        format!("{PRIVATE}{}", self.public_key().encode(self.0.1.as_bytes()))
    }

    /// Gives a note's signature line, without its dash.
    pub(crate) fn sign(&self, text: &str) -> String {
        self.public_key().signature_line(&self.0.1.sign(text.as_bytes()).to_bytes())
    }
}

impl FromStr for SigningKey {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = text.trim();
        let Some(rest) = text.strip_prefix(PRIVATE) else {
            return Err(Invalid::new("this is no private key, which begins with the word PRIVATE"));
        };
        let key = decode(rest).and_then(|(name, seed)| Self::from_seed(name, &seed).ok());
        key.filter(|key| key.private_text() == text).ok_or_else(|| Invalid::new("the private key is damaged"))
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SigningKey(of {})", self.public_key())
    }
}
