//! Lines of text from a source that may be endless or ill-formed.

use std::io::{self, BufRead, BufReader, Read};

/// The bytes of a line that count. The rest of it is skipped.
const LINE_LIMIT: usize = 4096;

/// Each line as soon as it has ended, with LF, CRLF or CR, and without a byte-order mark.
pub(crate) struct Lines<R> {
    source: R,
    after_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(source: R) -> Self {
        Self { source, after_return: false }
    }
}

impl<R: Read> Lines<BufReader<R>> {
    /// The next line, and all that were written together with it.
    pub(crate) fn next_burst(&mut self) -> Option<Vec<String>> {
        let mut burst = vec![self.next()?.ok()?];
        // The first byte may be the rest of a CRLF.
        while self.source.buffer().iter().skip(1).any(|&byte| byte == b'\n') {
            burst.push(self.next()?.ok()?);
        }
        Some(burst)
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut line = Vec::new();
        loop {
            let byte = match self.source.by_ref().bytes().next() {
                Some(Ok(byte)) => byte,
                Some(Err(error)) => return Some(Err(error)),
                None if line.is_empty() => return None,
                None => break,
            };
            match (byte, std::mem::replace(&mut self.after_return, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => break,
                _ if line.len() < LINE_LIMIT => line.push(byte),
                _ => {}
            }
        }
        Some(Ok(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_in_any_way_and_are_cut_to_the_limit() {
        let text = format!("\u{feff}a\r\n\r\nb\rc\n{}\nd", "x".repeat(2 * LINE_LIMIT));
        let lines: Vec<_> = Lines::new(text.as_bytes()).map(Result::unwrap).collect();
        assert_eq!(lines, ["a", "", "b", "c", &"x".repeat(LINE_LIMIT), "d"]);
    }
}
