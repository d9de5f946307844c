//! A network between a world and its server, which counts statements and fails on cue.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use parking_lot::Mutex;
use tokio_postgres::{Config, config::Host};

use super::with_options;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Mishap {
    /// The connection ends before the message arrives.
    LoseIt,
    /// The message arrives, and the connection ends before its answer.
    LoseItsAnswer,
    /// Half of the message arrives, and then nothing ever again.
    Freeze,
}

#[derive(Default)]
struct Shared {
    statements: AtomicUsize,
    planned: Mutex<Option<(&'static str, Mishap)>>,
}

pub(crate) struct Proxy {
    pub(crate) url: String,
    shared: Arc<Shared>,
}

impl Proxy {
    pub(crate) fn to(url: &str) -> Self {
        let config: Config = url.parse().unwrap();
        let (Host::Tcp(host), port) = (&config.get_hosts()[0], config.get_ports()[0]) else { panic!("not TCP") };
        let (server, listener) = (format!("{host}:{port}"), TcpListener::bind("127.0.0.1:0").unwrap());
        let url = with_options(&url.replace(&server, &listener.local_addr().unwrap().to_string()), "sslmode=disable");
        let shared = Arc::<Shared>::default();
        let proxy = Self { url, shared: shared.clone() };
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (shared, server) = (shared.clone(), TcpStream::connect(&server).unwrap());
                thread::spawn(move || {
                    let _ = relay(&client, &server, &shared);
                    let _ = (client.shutdown(Shutdown::Both), server.shutdown(Shutdown::Write));
                });
            }
        });
        proxy
    }

    /// It befalls the next message that holds `text`.
    pub(crate) fn plan(&self, text: &'static str, mishap: Mishap) {
        *self.shared.planned.lock() = Some((text, mishap));
    }

    pub(crate) fn has_struck(&self) -> bool {
        self.shared.planned.lock().is_none()
    }

    /// How many statements have been sent whose answer is waited for.
    pub(crate) fn statements(&self) -> usize {
        self.shared.statements.load(Ordering::SeqCst)
    }
}

fn relay(mut client: &TcpStream, mut server: &TcpStream, shared: &Shared) -> io::Result<()> {
    let (mut answers, mut back) = (server.try_clone()?, client.try_clone()?);
    [client, server].into_iter().try_for_each(|stream| stream.set_nodelay(true))?;
    thread::spawn(move || (io::copy(&mut answers, &mut back), back.shutdown(Shutdown::Write)));
    // Only the first message has no tag before its length.
    for tag_length in (0..).map(|number: usize| number.min(1)) {
        let mut message = vec![0; tag_length + 4];
        client.read_exact(&mut message)?;
        message.resize(tag_length + u32::from_be_bytes(message[tag_length..].try_into().unwrap()) as usize, 0);
        client.read_exact(&mut message[tag_length + 4..])?;

        let text = String::from_utf8_lossy(&message);
        if b"PQ".contains(&message[0]) && !text.contains("NOTIFY") && !text.contains("ROLLBACK") {
            shared.statements.fetch_add(1, Ordering::SeqCst);
        }
        let mishap = shared.planned.lock().take_if(|(cue, _)| text.contains(*cue));
        match mishap {
            None => server.write_all(&message)?,
            Some((_, Mishap::LoseIt)) => break,
            Some((_, Mishap::LoseItsAnswer)) => {
                client.shutdown(Shutdown::Both)?;
                return server.write_all(&message);
            }
            Some((_, Mishap::Freeze)) => {
                server.write_all(&message[..message.len() / 2])?;
                loop {
                    thread::park();
                }
            }
        }
    }
    Ok(())
}
