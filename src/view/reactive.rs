//! Leptos's signals and memos for any type, through one compiled copy of each. A copy for each type of value would add
//! a twentieth to the download.

use leptos::prelude::*;
use leptos::reactive::signal::guards::{Mapped, Plain, ReadGuard, WriteGuard};
use std::any::Any;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::panic::Location;

type Local = Box<dyn Any>;
type Shared = Box<dyn Any + Send + Sync>;

/// A handle that knows the type of what it holds.
pub(crate) struct Typed<Handle, T>(Handle, PhantomData<fn() -> T>);

/// A signal.
pub(crate) type State<T> = Typed<RwSignal<Local, LocalStorage>, T>;
/// A memo.
pub(crate) type Derived<T> = Typed<Memo<Shared>, T>;

fn typed<Handle, T>(handle: Handle) -> Typed<Handle, T> {
    Typed(handle, PhantomData)
}

impl<Handle: Copy, T> Clone for Typed<Handle, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Handle: Copy, T> Copy for Typed<Handle, T> {}

impl<Handle, T> DefinedAt for Typed<Handle, T> {
    fn defined_at(&self) -> Option<&'static Location<'static>> {
        None
    }
}

/// A borrowed value.
pub(crate) struct Guard<Inner, T>(Inner, PhantomData<T>);

const ONE_TYPE: &str = "a handle holds the type that it was made with";

type SignalReading = ReadGuard<Local, Plain<Local>>;
type MemoReading = ReadGuard<Shared, Mapped<Plain<Option<Shared>>, Shared>>;
type Writing = Box<dyn UntrackableGuard<Target = Local>>;

macro_rules! reads_through {
    ($($inner:ty),+) => {$(
        impl<T: Any> Deref for Guard<$inner, T> {
            type Target = T;

            fn deref(&self) -> &T {
                self.0.downcast_ref().expect(ONE_TYPE)
            }
        }
    )+};
}
reads_through!(SignalReading, MemoReading, Writing);

impl<T: Any> DerefMut for Guard<Writing, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.downcast_mut().expect(ONE_TYPE)
    }
}

impl<T: Any> UntrackableGuard for Guard<Writing, T> {
    fn untrack(&mut self) {
        self.0.untrack();
    }
}

impl<T: Any> State<T> {
    pub fn new(value: T) -> Self {
        #[inline(never)]
        fn signal(value: Local) -> RwSignal<Local, LocalStorage> {
            RwSignal::new_local(value)
        }
        typed(signal(Box::new(value)))
    }
}

impl<T: Any + Default> Default for State<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> Track for State<T> {
    fn track(&self) {
        self.0.track();
    }
}

impl<T> Notify for State<T> {
    fn notify(&self) {
        self.0.notify();
    }
}

impl<T> IsDisposed for State<T> {
    fn is_disposed(&self) -> bool {
        self.0.is_disposed()
    }
}

impl<T: Any> ReadUntracked for State<T> {
    type Value = Guard<SignalReading, T>;

    fn try_read_untracked(&self) -> Option<Self::Value> {
        Some(Guard(self.0.try_read_untracked()?, PhantomData))
    }
}

#[inline(never)]
fn write(signal: RwSignal<Local, LocalStorage>) -> Option<Writing> {
    Some(Box::new(WriteGuard::new(signal, signal.try_write_untracked()?)))
}

impl<T: Any> Write for State<T> {
    type Value = T;

    fn try_write(&self) -> Option<impl UntrackableGuard<Target = T>> {
        Some(Guard(write(self.0)?, PhantomData))
    }

    fn try_write_untracked(&self) -> Option<impl DerefMut<Target = T>> {
        let mut guard = self.try_write()?;
        guard.untrack();
        Some(guard)
    }
}

#[inline(never)]
fn memo(derive: Box<dyn Fn(Option<Shared>) -> (Shared, bool) + Send + Sync>) -> Memo<Shared> {
    Memo::new_owning(derive)
}

impl<T: Any + Send + Sync> Derived<T> {
    /// Readers hear only of a value that differs from the last.
    pub fn new(derive: impl Fn(Option<&T>) -> T + Send + Sync + 'static) -> Self
    where
        T: PartialEq,
    {
        typed(memo(Box::new(move |last| {
            let last = last.as_deref().and_then(|last| last.downcast_ref());
            let value = derive(last);
            let has_changed = last != Some(&value);
            (Box::new(value), has_changed)
        })))
    }

    /// For a value that is brought up to date in place. `update` says whether it changed.
    pub fn kept(update: impl Fn(&mut T) -> bool + Send + Sync + 'static) -> Self
    where
        T: Default,
    {
        typed(memo(Box::new(move |last| {
            let is_first = last.is_none();
            let mut value = last.unwrap_or_else(|| Box::<T>::default());
            let has_changed = update(value.downcast_mut().expect(ONE_TYPE));
            (value, has_changed || is_first)
        })))
    }
}

impl<T> Track for Derived<T> {
    /// A memo that is never read would never find that it has changed.
    fn track(&self) {
        self.0.try_read();
    }
}

impl<T: Any> ReadUntracked for Derived<T> {
    type Value = Guard<MemoReading, T>;

    fn try_read_untracked(&self) -> Option<Self::Value> {
        Some(Guard(self.0.try_read_untracked()?, PhantomData))
    }
}
