//! The sizes that the format fixes, and the room that each part of a table takes.

/// The header is padded to this size, so that it can be written last and read at one go.
pub(super) const HEADER_BYTES: usize = 1024;
pub(super) const CHECKSUM_BYTES: usize = 8;
/// The content of a section's page, without its checksum.
pub(super) const SECTION_PAGE_BYTES: usize = 2048;
/// The slots in a stripe, which is also the most in a block, unless that is the table's only one.
pub(crate) const STRIPE_SLOTS: usize = 1 << 17;
/// The slots in the one block of a [joined](super::Storage::is_joined) table.
pub(super) const JOINED_SLOTS: usize = 1 << 23;
/// The most slots in a table.
pub(crate) const MOST_SLOTS: u64 = 1 << 56;

/// The bytes that a section with `length` bytes of content takes in the file.
pub(super) fn section_bytes(length: u64) -> u64 {
    length + length.div_ceil(SECTION_PAGE_BYTES as u64) * CHECKSUM_BYTES as u64
}
