//! Checked access to the caller's memory. Every pointer is read or written here, or in `sized`.

use std::{
    ffi::{CStr, c_char},
    marker::PhantomData,
    mem::MaybeUninit,
};

use crate::{
    sized::{Growing, check_size},
    status::{Result, RwStatus, invalid},
};

/// Fails unless a pointer could be to `count` values.
pub fn check<T>(name: &str, pointer: *const T, count: usize) -> Result {
    if pointer.is_null() {
        Err(invalid(format!("`{name}` is null")))
    } else if !pointer.is_aligned() {
        Err(invalid(format!("`{name}` is not aligned to {} bytes", align_of::<T>())))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(invalid(format!("`{name}` has a length of {count}, which no memory holds")))
    } else {
        Ok(())
    }
}

/// An array, which may be null if it is empty.
pub unsafe fn array<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(name, pointer, count)?;
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// One value.
pub unsafe fn value<T: Copy>(name: &str, pointer: *const T) -> Result<T> {
    Ok(unsafe { array(name, pointer, 1) }?[0])
}

/// One value, or null.
pub unsafe fn optional<T: Copy>(name: &str, pointer: *const T) -> Result<Option<T>> {
    (!pointer.is_null()).then(|| unsafe { value(name, pointer) }).transpose()
}

pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    check(name, pointer, 1)?;
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|cause| invalid(format!("`{name}` is not UTF-8: {cause}")))
}

/// A place for a result. It is taken before any work, so that a null one changes nothing.
pub unsafe fn output<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut MaybeUninit<T>> {
    check(name, pointer, 1)?;
    Ok(unsafe { &mut *pointer.cast() })
}

/// A place for a new handle, which holds null until the call has succeeded.
pub unsafe fn handle_output<'a, T>(name: &str, pointer: *mut *mut T) -> Result<&'a mut *mut T> {
    Ok(unsafe { output(name, pointer) }?.write(std::ptr::null_mut()))
}

/// A caller's buffer.
pub struct Buffer<'a, T> {
    name: &'static str,
    /// Nothing if only the count is wanted.
    bytes: Option<&'a mut [MaybeUninit<u8>]>,
    /// The bytes from one item to the next.
    stride: usize,
    items: PhantomData<T>,
}

impl<T> Buffer<'_, T> {
    pub unsafe fn new(name: &'static str, pointer: *mut T, capacity: usize) -> Result<Self> {
        unsafe { Self::spaced(name, pointer, capacity, size_of::<T>()) }
    }

    /// For structs that are `stride` bytes long in the caller's header.
    pub unsafe fn strided(
        name: &'static str,
        pointer: *mut T,
        capacity: usize,
        stride: usize,
    ) -> Result<Self>
    where
        T: Growing,
    {
        if capacity == 0 {
            return unsafe { Self::new(name, pointer, 0) };
        }
        check_size::<T>("stride", name, stride)?;
        unsafe { Self::spaced(name, pointer, capacity, stride) }
    }

    unsafe fn spaced(
        name: &'static str,
        pointer: *mut T,
        capacity: usize,
        stride: usize,
    ) -> Result<Self> {
        if pointer.is_null() && capacity == 0 {
            return Ok(Self { name, bytes: None, stride, items: PhantomData });
        }
        check(name, pointer, capacity)?;
        let length = capacity.saturating_mul(stride);
        check(name, pointer.cast::<u8>(), length)?;
        let bytes = Some(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), length) });
        Ok(Self { name, bytes, stride, items: PhantomData })
    }

    /// Writes all of the items or none, and their count in either case.
    pub fn fill(self, items: impl ExactSizeIterator<Item = T>, count: &mut usize) -> Result {
        *count = items.len();
        match self.bytes.as_ref().map(|bytes| bytes.len() / self.stride) {
            Some(capacity) if capacity < *count => Err(RwStatus::BufferTooSmall
                .because(format!("`{}` holds {capacity}, and {count} are needed", self.name))),
            _ => {
                self.take(items);
                Ok(())
            }
        }
    }

    /// Takes only as many items as fit, and gives that number.
    pub fn take(self, items: impl Iterator<Item = T>) -> usize {
        let places = self.bytes.unwrap_or_default().chunks_exact_mut(self.stride);
        places.zip(items).fold(0, |count, (place, item)| {
            let (known, unknown) = place.split_at_mut(size_of::<T>().min(self.stride));
            known.copy_from_slice(unsafe {
                std::slice::from_raw_parts((&raw const item).cast(), known.len())
            });
            unknown.fill(MaybeUninit::new(0));
            count + 1
        })
    }
}
