//! References that Rust code holds across a collection.

use std::marker::PhantomData;

use crate::object::{Object, Reference};
use crate::thread::Thread;

/// A root of the current thread, which may be null.
pub struct Handle<T> {
    index: usize,
    /// The pointer keeps it on its thread.
    kind: PhantomData<*const T>,
}

impl<T: Reference> Handle<T> {
    pub fn new(reference: T) -> Self {
        let index = Thread::current().with_handles(|handles| {
            handles.push(Some(reference.object()));
            handles.len() - 1
        });
        Self { index, kind: PhantomData }
    }

    /// Where the object is now.
    pub fn get(&self) -> T {
        let object = Thread::current().with_handles(|handles| handles[self.index]);
        // SAFETY: it was a `T` when the handle was made.
        unsafe { T::from_object(object.unwrap_or(Object::NULL)) }
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        Thread::current().with_handles(|handles| {
            handles[self.index] = None;
            while handles.pop_if(|handle| handle.is_none()).is_some() {}
        });
    }
}
