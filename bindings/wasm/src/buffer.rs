//! The one buffer through which bytes pass between JavaScript and a module.

use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Gives the buffer this length, keeping what it holds, and returns its address.
// The attribute is unsafe only because two symbols could share a name, and no other has this one.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|bytes| {
        bytes.resize(length, 0);
        bytes.as_mut_ptr()
    })
}

/// Replaces what the buffer holds by the reply to it, and returns the reply's length.
pub(crate) fn exchange(reply_to: impl FnOnce(Vec<u8>) -> Vec<u8>) -> usize {
    let reply = reply_to(BUFFER.take());
    let length = reply.len();
    BUFFER.set(reply);
    length
}
