//! The module's border: two functions that a worker calls, and three that it provides.

use std::cell::RefCell;
use std::time::Duration;

use crate::Screen;
use crate::call::{self, Call, Event};
use crate::line::Line;
use crate::seat::Seat;

/// Makes this library the player of a [`Screen`].
#[macro_export]
macro_rules! export {
    ($screen:ty) => {
        const _: () = {
    thread_local!(static MODULE: $crate::abi::Module<$screen> = Default::default());

            // SAFETY: no other symbol has this name, for a library has one player.
            #[unsafe(no_mangle)]
            extern "C" fn frog_reserve(length: usize) -> *mut u8 {
                MODULE.with(|module| module.reserve(length))
            }

            // SAFETY: as above.
            #[unsafe(no_mangle)]
            extern "C" fn frog_call(bytes: usize) {
                MODULE.with(|module| module.call(bytes))
            }
        };
    };
}

/// The state of a module. Each worker uses one of its halves.
pub struct Module<S: Screen> {
    input: RefCell<Vec<u8>>,
    seat: RefCell<Seat<S>>,
    line: RefCell<Line>,
}

impl<S: Screen> Default for Module<S> {
    fn default() -> Self {
        // A panic ends in a trap, which carries no text.
        std::panic::set_hook(Box::new(|panic| {
            emit(Event::Error { reason: &format!("the player broke down: {panic}") }, &[]);
        }));
        Self { input: RefCell::default(), seat: Seat::new().into(), line: Line::new().into() }
    }
}

impl<S: Screen> Module<S> {
    /// Where the worker writes its next call: the bytes, and then the JSON.
    pub fn reserve(&self, length: usize) -> *mut u8 {
        self.input.replace(vec![0; length]);
        self.input.borrow_mut().as_mut_ptr()
    }

    /// Carries out the call that was written, whose JSON follows this many bytes.
    pub fn call(&self, bytes: usize) {
        let mut input = self.input.take();
        let call = serde_json::from_slice(&input[bytes..]).expect("a worker's calls are valid");
        input.truncate(bytes);
        let outcome = match call {
            Call::Read(text) => read(&text),
            Call::Seat(call) => self.seat.borrow_mut().call(call, input),
            Call::Line(call) => self.line.borrow_mut().call(call, input),
        };
        if let Err(reason) = outcome {
            emit(Event::Error { reason: &reason }, &[]);
        }
    }
}

fn read(text: &str) -> Result<(), String> {
    let invite = call::invite(text)?;
    let id = blake3::Hash::from(invite.fingerprint()).to_hex();
    let (address, rematch) = (invite.address.to_string(), invite.rematch().to_string());
    emit(Event::Invite { id: &id, address, rematch }, &[]);
    Ok(())
}

pub(crate) fn emit(event: Event, bytes: &[u8]) {
    worker::emit(&serde_json::to_vec(&event).expect("an event is JSON"), bytes);
}

/// The time since the worker started.
pub(crate) fn now() -> Duration {
    Duration::from_secs_f64(worker::milliseconds() / 1000.0)
}

#[cfg(target_arch = "wasm32")]
mod worker {
    #[link(wasm_import_module = "worker")]
    unsafe extern "C" {
        pub safe fn milliseconds() -> f64;
        fn event(json: *const u8, json_length: usize, bytes: *const u8, length: usize);
        fn random(bytes: *mut u8, length: usize);
    }

    pub fn emit(json: &[u8], bytes: &[u8]) {
        // SAFETY: the worker only copies the two slices.
        unsafe { event(json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len()) }
    }

    /// The `custom` back end of getrandom, on the browser's `crypto.getRandomValues`.
    // SAFETY: getrandom declares this name with this signature, and nothing else defines it.
    #[unsafe(no_mangle)]
    unsafe extern "Rust" fn __getrandom_v03_custom(
        bytes: *mut u8,
        length: usize,
    ) -> Result<(), getrandom::Error> {
        // SAFETY: getrandom passes a writable buffer, and the worker fills all of it or throws.
        unsafe { random(bytes, length) };
        Ok(())
    }
}

/// Lets a workspace be built and checked as a whole. No worker loads such a library.
#[cfg(not(target_arch = "wasm32"))]
mod worker {
    pub fn milliseconds() -> f64 {
        unreachable!("the player runs as WebAssembly only")
    }

    pub fn emit(_: &[u8], _: &[u8]) {
        unreachable!("the player runs as WebAssembly only")
    }
}
