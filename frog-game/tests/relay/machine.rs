//! A computer with a disk, whose process dies at a chosen write or send.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use frog_game::relay::{Change, Key, Store, StoreError};

#[derive(Default)]
pub struct Hardware {
    pub disk: RefCell<HashMap<Key, Vec<u8>>>,
    /// The commits and events so far, each of which is a point to crash at.
    pub effects: Cell<u32>,
    pub crash_at: Cell<Option<u32>>,
    pub dead: Cell<bool>,
}

#[derive(Clone, Default)]
pub struct Machine(pub Rc<Hardware>);

impl Machine {
    /// Whether the process lives to have one more effect.
    fn survives(&self) -> bool {
        let hardware = &self.0;
        if !hardware.dead.get() {
            let effect = hardware.effects.replace(hardware.effects.get() + 1);
            hardware.dead.set(hardware.crash_at.get() == Some(effect));
        }
        !hardware.dead.get()
    }

    /// A sink for the process's events, which drops those that come after its death.
    pub fn outlet<T: 'static>(&self, events: &Rc<RefCell<Vec<T>>>) -> impl FnMut(T) + 'static {
        let (machine, events) = (self.clone(), events.clone());
        move |event| events.borrow_mut().extend(machine.survives().then_some(event))
    }
}

impl Store for Machine {
    fn get(&self, key: Key) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.0.disk.borrow().get(&key).cloned())
    }

    fn commit(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        if !self.survives() {
            return Err(StoreError::Io(std::io::ErrorKind::StorageFull.into()));
        }
        let mut disk = self.0.disk.borrow_mut();
        for &(key, value) in changes {
            match value {
                Some(bytes) => disk.insert(key, bytes.to_vec()),
                None => disk.remove(&key),
            };
        }
        Ok(())
    }

    fn rounds(&self) -> Result<u64, StoreError> {
        Ok(self.0.disk.borrow().keys().filter(|key| matches!(key, Key::Round(_))).count() as u64)
    }
}
