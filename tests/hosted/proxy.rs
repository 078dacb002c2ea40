//! A TCP proxy between a player and its host, which counts what passes.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// What has passed.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub sent: usize,
    pub received: usize,
    /// How often the host's bytes followed the player's.
    pub round_trips: usize,
    awaits_answer: bool,
}

pub struct Proxy {
    /// The invite that leads through the proxy.
    pub invite: String,
    traffic: Arc<Mutex<Traffic>>,
}

impl Proxy {
    pub fn new(invite: &str) -> Self {
        let (token, host) = invite.trim_end_matches('/').split_once("@ws://").unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let invite = format!("{token}@ws://{}/some/path", listener.local_addr().unwrap());
        let traffic = Arc::<Mutex<Traffic>>::default();
        let (host, shared) = (host.to_owned(), traffic.clone());
        thread::spawn(move || {
            for player in listener.incoming().flatten() {
                let Ok(host) = TcpStream::connect(&host) else { continue };
                let (player, host) = (Arc::new(player), Arc::new(host));
                for (from, to, upwards) in
                    [(player.clone(), host.clone(), true), (host, player, false)]
                {
                    let traffic = shared.clone();
                    thread::spawn(move || {
                        forward(&from, &to, upwards, &traffic).ok();
                        to.shutdown(Shutdown::Write).ok();
                    });
                }
            }
        });
        Self { invite, traffic }
    }

    pub fn traffic(&self) -> Traffic {
        *self.traffic.lock().unwrap()
    }
}

fn forward(
    mut from: &TcpStream,
    mut to: &TcpStream,
    upwards: bool,
    traffic: &Mutex<Traffic>,
) -> io::Result<()> {
    to.set_nodelay(true)?;
    let mut buffer = vec![0; 1 << 18];
    while let size @ 1.. = from.read(&mut buffer)? {
        {
            let traffic = &mut *traffic.lock().unwrap();
            *(if upwards { &mut traffic.sent } else { &mut traffic.received }) += size;
            traffic.round_trips += usize::from(traffic.awaits_answer && !upwards);
            traffic.awaits_answer = upwards;
        }
        to.write_all(&buffer[..size])?;
    }
    Ok(())
}
