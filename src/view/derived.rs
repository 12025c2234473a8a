//! A Leptos memo of any type, through one compiled copy. A copy for each type weighs on the download.

use leptos::prelude::*;
use leptos::reactive::signal::guards::{Mapped, Plain, ReadGuard};
use std::any::Any;
use std::marker::PhantomData;
use std::ops::Deref;

type Erased = Box<dyn Any + Send + Sync>;
type Derive = Box<dyn Fn(Option<Erased>) -> (Erased, bool) + Send + Sync>;

pub(crate) struct Derived<T> {
    memo: Memo<Erased>,
    kind: PhantomData<fn() -> T>,
}

impl<T> Clone for Derived<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Derived<T> {}

type ErasedGuard = ReadGuard<Erased, Mapped<Plain<Option<Erased>>, Erased>>;

pub(crate) struct Guard<T>(ErasedGuard, PhantomData<T>);

const ONE_TYPE: &str = "a memo holds the type that it was made with";

impl<T: Any> Deref for Guard<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.downcast_ref().expect(ONE_TYPE)
    }
}

#[inline(never)]
fn memo(derive: Derive) -> Memo<Erased> {
    Memo::new_owning(derive)
}

#[inline(never)]
fn read(memo: Memo<Erased>, is_tracked: bool) -> ErasedGuard {
    if is_tracked {
        memo.track();
    }
    memo.read_untracked()
}

impl<T: Any + Send + Sync> Derived<T> {
    /// Readers hear only of a value that differs from the last.
    pub fn new(derive: impl Fn(Option<&T>) -> T + Send + Sync + 'static) -> Self
    where
        T: PartialEq,
    {
        Self::erased(Box::new(move |last| {
            let last = last.as_deref().and_then(|last| last.downcast_ref());
            let value = derive(last);
            let has_changed = last != Some(&value);
            (Box::new(value), has_changed)
        }))
    }

    /// For a value that is brought up to date in place. `update` says whether it changed.
    pub fn kept(update: impl Fn(&mut T) -> bool + Send + Sync + 'static) -> Self
    where
        T: Default,
    {
        Self::erased(Box::new(move |last| {
            let is_first = last.is_none();
            let mut value = last.unwrap_or_else(|| Box::<T>::default());
            let has_changed = update(value.downcast_mut().expect(ONE_TYPE));
            (value, has_changed || is_first)
        }))
    }

    fn erased(derive: Derive) -> Self {
        Self { memo: memo(derive), kind: PhantomData }
    }

    pub fn track(self) {
        self.read();
    }

    pub fn read(self) -> Guard<T> {
        Guard(read(self.memo, true), PhantomData)
    }

    pub fn read_untracked(self) -> Guard<T> {
        Guard(read(self.memo, false), PhantomData)
    }

    pub fn with<U>(self, look: impl FnOnce(&T) -> U) -> U {
        look(&self.read())
    }

    pub fn try_with_untracked<U>(self, look: impl FnOnce(&T) -> U) -> Option<U> {
        Some(look(&Guard(self.memo.try_read_untracked()?, PhantomData)))
    }

    pub fn get(self) -> T
    where
        T: Clone,
    {
        self.read().clone()
    }

    pub fn get_untracked(self) -> T
    where
        T: Clone,
    {
        self.read_untracked().clone()
    }
}
