//! A tiny module that unpacks the large one, which a site carries in the xz format.
//!
//! The solvers are compiled for each game, so much of the code repeats at a distance. Gzip, which
//! browsers unpack by themselves, cannot see that far, and its file is half as large again.

#[path = "../../src/buffer.rs"]
mod buffer;

/// Unpacks what the buffer holds, and returns its length: 0 if it is damaged.
// The attribute is unsafe only because two symbols could share a name, and no other has this one.
#[unsafe(no_mangle)]
extern "C" fn call() -> usize {
    buffer::exchange(|packed| {
        let mut unpacked = Vec::new();
        lzma_rs::xz_decompress(&mut &packed[..], &mut unpacked)
            .map(|()| unpacked)
            .unwrap_or_default()
    })
}
