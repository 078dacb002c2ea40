//! A TCP proxy between a player and its host. It counts what passes, and can delay, slow and cut it.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// The directions, as indices.
pub const UP: usize = 0;
pub const DOWN: usize = 1;

/// What the way is like. The default is loopback.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    /// Each way.
    pub delay: Duration,
    /// Bits a second, up and down.
    pub rates: [Option<f64>; 2],
    /// Each connection is cut once it has carried this many bytes one way.
    pub cut_after: Option<usize>,
}

#[derive(Default)]
struct Shared {
    conditions: Conditions,
    bytes: [usize; 2],
}

pub struct Proxy {
    /// The invite that leads through the proxy.
    pub invite: String,
    shared: Arc<Mutex<Shared>>,
}

impl Proxy {
    pub fn new(invite: &str) -> Self {
        let (token, host) = invite.trim_end_matches('/').split_once("@ws://").unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let invite = format!("{token}@ws://{}/some/path", listener.local_addr().unwrap());
        let proxy = Self { invite, shared: Arc::default() };
        let (host, shared) = (host.to_owned(), proxy.shared.clone());
        thread::spawn(move || {
            for player in listener.incoming().flatten() {
                let Ok(host) = TcpStream::connect(&host) else { continue };
                let ends = [player, host].map(Arc::new);
                for way in [UP, DOWN] {
                    let (from, to, shared) =
                        (ends[way].clone(), ends[1 - way].clone(), shared.clone());
                    thread::spawn(move || forward(&from, &to, way, &shared));
                }
            }
        });
        proxy
    }

    pub fn set(&self, conditions: Conditions) {
        self.shared.lock().unwrap().conditions = conditions;
    }

    /// The bytes that have passed, up and down.
    pub fn bytes(&self) -> [usize; 2] {
        self.shared.lock().unwrap().bytes
    }
}

fn forward(mut from: &TcpStream, mut to: &TcpStream, way: usize, shared: &Mutex<Shared>) {
    let wait_for = |time: Instant| thread::sleep(time.saturating_duration_since(Instant::now()));
    to.set_nodelay(true).ok();
    thread::scope(|scope| {
        let (sender, in_flight) = mpsc::sync_channel::<(Instant, Vec<u8>)>(1024);
        scope.spawn(move || {
            for (arrival, bytes) in in_flight {
                wait_for(arrival);
                to.write_all(&bytes).ok();
            }
            to.shutdown(Shutdown::Write).ok();
        });
        let (mut buffer, mut carried, mut free_at) = ([0; 8192], 0, Instant::now());
        while let Ok(size @ 1..) = from.read(&mut buffer) {
            let Conditions { delay, rates, cut_after } = shared.lock().unwrap().conditions;
            carried += size;
            if cut_after.is_some_and(|limit| carried > limit) {
                break;
            }
            shared.lock().unwrap().bytes[way] += size;
            let seconds = rates[way].map_or(0.0, |rate| 8.0 * size as f64 / rate);
            free_at = free_at.max(Instant::now()) + Duration::from_secs_f64(seconds);
            sender.send((free_at + delay, buffer[..size].into())).ok();
            // The line queues 50 ms, so it stays busy while this thread waits to be woken.
            wait_for(free_at - Duration::from_millis(50));
        }
    });
}
