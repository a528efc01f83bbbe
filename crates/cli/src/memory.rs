//! An error instead of an abort when memory runs out.
//!
//! A small file within every limit can still make a map larger than the machine allows. Stable Rust has
//! no hook for a failed allocation but the allocator itself.

#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    io::{self, Write},
    sync::{Once, OnceLock},
};

static MESSAGE: OnceLock<String> = OnceLock::new();

#[global_allocator]
static ALLOCATOR: Watched = Watched;

/// From now on, a failed allocation ends the process with status 2.
pub fn exit_when_short() {
    let words: Vec<_> =
        std::env::args_os().skip(1).map(|word| word.display().to_string()).collect();
    MESSAGE.get_or_init(|| {
        format!(
            "error: there is not enough memory for `roomway {}`; use a larger --cell, or simplify or split the input\n",
            words.join(" ")
        )
    });
}

struct Watched;

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        give_up();
    }
    block
}

/// Allocates nothing. Other threads that run short wait here for the end.
#[cold]
fn give_up() {
    static ENDING: Once = Once::new();
    if let Some(message) = MESSAGE.get() {
        ENDING.call_once(|| {
            let _ = io::stderr().write_all(message.as_bytes());
            std::process::exit(2);
        });
    }
}

// SAFETY: each call goes to the system's allocator as it came, and none unwinds.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
