//! The lines of a text file as editors and spreadsheets save it: UTF-8, or UTF-16 with a byte-order
//! mark, and with any line end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, ErrorKind, Result};
use crate::sys::HAS_FILES;

/// The longest line accepted, in bytes.
const LONGEST_LINE: usize = 1 << 20;

/// Yields each line as soon as it has arrived, with its number from 1. A bad line is an error of
/// its own and reading goes on; after a failed read nothing follows.
pub(crate) struct Lines {
    reader: Box<dyn BufRead + Send>,
    name: PathBuf,
    number: u64,
    after_carriage_return: bool,
    inside_long_line: bool,
}

impl Lines {
    /// Opens a file, or standard input for `-`.
    // Inlined, so that a build without files sheds every reader and the decoder's tables.
    #[inline(always)]
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if !HAS_FILES {
            return Err(unreadable(path, io::ErrorKind::Unsupported.into()));
        }
        if path == Path::new("-") {
            return Self::new(io::stdin(), Path::new("standard input"));
        }
        Self::new(File::open(path).map_err(|cause| unreadable(path, cause))?, path)
    }

    /// Reads from `source`, which messages call `name`.
    pub(crate) fn new(source: impl Read + Send + 'static, name: &Path) -> Result<Self> {
        let mut source = BufReader::with_capacity(1 << 16, source);
        let start = source.fill_buf().map_err(|cause| unreadable(name, cause))?;
        // The decoder waits for three bytes, which would leave a first line such as `3` unanswered.
        let reader: Box<dyn BufRead + Send> = match start {
            [b'\n' | b'\r'] | [_, b'\n' | b'\r'] => Box::new(source),
            _ => Box::new(BufReader::with_capacity(
                1 << 16,
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source),
            )),
        };
        let name = name.to_owned();
        Ok(Self { reader, name, number: 0, after_carriage_return: false, inside_long_line: false })
    }

    /// The next line's bytes; of an overlong line, just enough to show that it is.
    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let buffer = self.reader.fill_buf()?;
            let Some(&first) = buffer.first() else {
                return Ok((!line.is_empty()).then_some(line));
            };
            if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            if !self.inside_long_line {
                line.extend_from_slice(&buffer[..length]);
            }
            self.after_carriage_return = end.is_some_and(|end| buffer[end] == b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() && !std::mem::take(&mut self.inside_long_line) {
                return Ok(Some(line));
            }
            if line.len() > LONGEST_LINE {
                self.inside_long_line = true;
                return Ok(Some(line));
            }
        }
    }
}

impl Iterator for Lines {
    type Item = (u64, Result<String>);

    fn next(&mut self) -> Option<Self::Item> {
        let line = match self.read_line() {
            Ok(bytes) => text_of(bytes?),
            Err(cause) => {
                self.reader = Box::new(io::empty());
                Err(Error::io("read", &self.name, cause))
            }
        };
        self.number += 1;
        Some((self.number, line))
    }
}

fn text_of(line: Vec<u8>) -> Result<String> {
    if line.len() > LONGEST_LINE {
        return Err(Error::bad_input(format!(
            "the line is longer than the limit of {LONGEST_LINE} bytes; write one item a line"
        )));
    }
    String::from_utf8(line)
        .ok()
        .filter(|text| !text.contains('\0'))
        .ok_or_else(|| Error::bad_input("the line is not UTF-8 text; save the file as UTF-8"))
}

/// A file that the user named and that cannot be opened is bad input, not a failure of ours.
fn unreadable(path: &Path, cause: io::Error) -> Error {
    Error::new(ErrorKind::BadInput, Error::io("read", path, cause).to_string())
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn read(bytes: Vec<u8>) -> Vec<Option<String>> {
        let lines = Lines::new(Cursor::new(bytes), Path::new("test")).unwrap();
        lines.map(|(_, line)| line.ok()).collect()
    }

    #[test]
    fn every_encoding_and_line_end_reads_alike() {
        let expected = ["a×", "", "b"].map(|line| Some(line.to_owned()));
        for end in ["\n", "\r\n", "\r"] {
            let text = format!("\u{feff}a×{end}{end}b{end}");
            let [marked, unmarked] = [&text[..], &text[3..]].map(|text| text.as_bytes().to_vec());
            let [little, big] = [u16::to_le_bytes, u16::to_be_bytes]
                .map(|order| Vec::from_iter(text.encode_utf16().flat_map(order)));
            for without_mark in [&little[2..], &big[2..]] {
                assert!(read(without_mark.to_vec()).iter().flatten().all(String::is_empty));
            }
            for bytes in [marked, unmarked, little, big] {
                assert_eq!(read(bytes), expected, "{text:?}");
            }
        }
    }

    #[test]
    fn a_bad_line_spoils_only_itself() {
        let bytes = [b"a\n\xe8\n".to_vec(), vec![b'1'; 3 * LONGEST_LINE], b"\nb".to_vec()].concat();
        assert_eq!(read(bytes), [Some("a".to_owned()), None, None, Some("b".to_owned())]);
    }
}
