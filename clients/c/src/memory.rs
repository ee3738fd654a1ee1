//! Reads and writes the caller's memory.

use std::{
    ffi::{CStr, c_char},
    mem::MaybeUninit,
    ptr, slice,
};

use crate::error::Error;

const SIZE_FIELD: usize = size_of::<u32>();

/// A struct that later versions may lengthen.
///
/// # Safety
/// It is `repr(C)`, begins with `size: u32`, and any bits are a value of each field.
pub(crate) unsafe trait Growable: Copy + Default {}

macro_rules! growable {
    ($($name:ty),*) => {$(
        const _: () = assert!(std::mem::offset_of!($name, size) == 0);
        // SAFETY: exported structs are `repr(C)`, and hold only numbers and raw pointers.
        unsafe impl $crate::memory::Growable for $name {}
    )*};
}
pub(crate) use growable;

/// How many bytes the caller's version of a struct has in common with ours.
///
/// # Safety
/// `pointer` is null, or its `size` field can be read.
unsafe fn shared_size<T: Growable>(pointer: *const T, name: &str) -> Result<usize, Error> {
    if pointer.is_null() {
        return Err(Error::null(name));
    }
    // SAFETY: it is not null, and `T` begins with its size.
    let size = unsafe { pointer.cast::<u32>().read_unaligned() } as usize;
    if size <= SIZE_FIELD || !size.is_multiple_of(SIZE_FIELD) {
        return Err(Error::argument(format!("`{name}->size` is {size}; set it with sizeof")));
    }
    Ok(size.min(size_of::<T>()))
}

/// The caller's struct, with zero in the fields that its version lacks.
///
/// # Safety
/// `pointer` is null, or as many bytes as its `size` says can be read.
pub(crate) unsafe fn read<T: Growable>(pointer: *const T, name: &str) -> Result<T, Error> {
    // SAFETY: the caller's promise covers the size field.
    let size = unsafe { shared_size(pointer, name) }?;
    if !size.is_multiple_of(align_of::<T>()) {
        return Err(Error::argument(format!("`{name}->size` ends within a field")));
    }
    let mut value = T::default();
    // SAFETY: both have `size` bytes, and any bits are a value of `T`.
    unsafe { ptr::copy_nonoverlapping(pointer.cast::<u8>(), (&raw mut value).cast(), size) };
    Ok(value)
}

/// A struct of the caller's, checked and ready to be filled.
pub(crate) struct Out<T> {
    pointer: *mut T,
    size: usize,
}

impl<T: Growable> Out<T> {
    /// # Safety
    /// `pointer` is null, or as many bytes as its `size` says can be written while this lives.
    pub unsafe fn new(pointer: *mut T) -> Result<Self, Error> {
        // SAFETY: the caller's promise covers the size field.
        Ok(Self { pointer, size: unsafe { shared_size(pointer, "out") }? })
    }

    /// Writes the fields that both versions have, except `size`.
    pub fn fill(self, value: &T) {
        let (from, to) = (ptr::from_ref(value).cast::<u8>(), self.pointer.cast::<u8>());
        let length = self.size - SIZE_FIELD;
        // SAFETY: both have `self.size` bytes, and `value` is the library's own.
        unsafe { ptr::copy_nonoverlapping(from.add(SIZE_FIELD), to.add(SIZE_FIELD), length) };
    }
}

/// None for null.
///
/// # Safety
/// `pointer` is null, or a string that ends in NUL and lasts for `'a`.
pub(crate) unsafe fn text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a str>, Error> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: it is not null, and the caller promised the rest.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map(Some).map_err(|_| Error::argument(format!("`{name}` is not UTF-8")))
}

/// # Safety
/// As for [`text`].
pub(crate) unsafe fn required_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<&'a str, Error> {
    // SAFETY: the same promise.
    unsafe { text(pointer, name) }?.ok_or_else(|| Error::null(name))
}

/// An empty array may be null.
///
/// # Safety
/// `pointer` is null, or `count` values that last for `'a`.
pub(crate) unsafe fn array<'a, T>(
    pointer: *const T,
    count: u32,
    name: &str,
) -> Result<&'a [T], Error> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(Error::null(name)),
        // SAFETY: it is not null, and the caller promised the rest.
        _ => Ok(unsafe { slice::from_raw_parts(pointer, count as usize) }),
    }
}

/// Counts the items, and writes the first `capacity` of them to the array of this name.
///
/// # Safety
/// `array` is null, or has room for `capacity` values.
pub(crate) unsafe fn fill_array<T>(
    items: impl Iterator<Item = T>,
    (array, name): (*mut T, &str),
    capacity: u32,
    count: Option<&mut MaybeUninit<u32>>,
) -> Result<(), Error> {
    let count = count.ok_or_else(|| Error::null("count"))?;
    if array.is_null() && capacity > 0 {
        return Err(Error::null(name));
    }
    let mut index: u32 = 0;
    for item in items {
        if index < capacity {
            // SAFETY: it is not null, and the index is within the caller's promise.
            unsafe { array.add(index as usize).write(item) };
        }
        index += 1;
    }
    count.write(index);
    Ok(())
}
