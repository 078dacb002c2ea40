//! Memory for keys.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

#[cfg(target_os = "linux")]
type Memory = memmap2::MmapMut;
#[cfg(not(target_os = "linux"))]
type Memory = Vec<super::Line>;

/// A zeroed slice of whole cache lines, in huge pages where the system has them. A blind rotation
/// streams the whole key, and with small pages it waits for the page tables more than for the data.
pub struct Pages<T>(Memory, PhantomData<T>);

impl<T: Pod> Pages<T> {
    #[cfg(target_os = "linux")]
    pub fn new(len: usize) -> Self {
        let map = Memory::map_anon(len * size_of::<T>()).expect("there is memory for the key");
        // Only a hint: small pages work too.
        map.advise(memmap2::Advice::HugePage).ok();
        Self(map, PhantomData)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn new(len: usize) -> Self {
        let lines = len * size_of::<T>() / size_of::<super::Line>();
        Self(vec![super::Line::default(); lines], PhantomData)
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
