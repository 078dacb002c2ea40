//! Cutting from and adding to TOML text.
//!
//! `toml_edit` ties a comment to the item that follows it, so removing or adding an item there
//! drops comments or hands them to a neighbour. These edits work on the tokens instead.

use std::ops::Range;

use toml_edit::{Item, Table};
use toml_parser::lexer::TokenKind::{
    self, Comma, Comment, Eof, LeftCurlyBracket, LeftSquareBracket, Newline, Whitespace,
};

/// A valid TOML text, as tokens.
pub struct Source<'a> {
    kinds: Vec<TokenKind>,
    starts: Vec<usize>,
    words: Vec<&'a str>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = toml_parser::Source::new(text).lex().into_vec();
        Self {
            kinds: tokens.iter().map(|token| token.kind()).collect(),
            starts: tokens.iter().map(|token| token.span().start()).collect(),
            words: tokens.iter().map(|t| &text[t.span().start()..t.span().end()]).collect(),
        }
    }

    /// The tokens of some bytes.
    fn tokens(&self, bytes: Range<usize>) -> Range<usize> {
        let token = |byte| self.starts.partition_point(|&start| start < byte);
        token(bytes.start)..token(bytes.end)
    }

    fn is_code(&self, token: usize) -> bool {
        !matches!(self.kinds[token], Whitespace | Newline | Comment)
    }

    /// The first token from `from` on that is of one of these kinds, or else the last of all.
    fn next(&self, from: usize, kinds: &[TokenKind]) -> usize {
        let last = self.kinds.len() - 1;
        (from..last).find(|&token| kinds.contains(&self.kinds[token])).unwrap_or(last)
    }

    /// The tokens of each header, key with its value, or member of an array that makes up an item.
    fn pieces(&self, item: &Item) -> Vec<Range<usize>> {
        let of_table = |table: &Table| {
            let span = table.span().filter(|_| !table.is_implicit() && !table.is_dotted());
            let start = span.map(|span| self.tokens(span).start);
            let header = start.map(|start| start..self.next(start, &[Newline, Comment]));
            let entries = table.iter().flat_map(|(_, item)| self.pieces(item));
            header.into_iter().chain(entries).collect::<Vec<_>>()
        };
        match item {
            Item::Table(table) => of_table(table),
            Item::ArrayOfTables(tables) => tables.iter().flat_map(of_table).collect(),
            _ => match item.as_inline_table().filter(|table| table.is_dotted()) {
                Some(dotted) => {
                    dotted.iter().flat_map(|(key, _)| self.pieces(&item[key])).collect()
                }
                None => {
                    item.span().map(|span| self.with_key(self.tokens(span))).into_iter().collect()
                }
            },
        }
    }

    fn with_key(&self, value: Range<usize>) -> Range<usize> {
        let ends_entry = |&token: &usize| {
            matches!(self.kinds[token], Newline | Comma | LeftCurlyBracket | LeftSquareBracket)
        };
        let from = (0..value.start).rfind(ends_entry).map_or(0, |token| token + 1);
        (from..value.start).find(|&token| self.is_code(token)).unwrap_or(value.start)..value.end
    }

    /// The text without some items. Their comments stay where they were.
    pub fn cut<'b>(mut self, items: impl IntoIterator<Item = &'b Item>) -> String {
        let mut pieces: Vec<_> = items.into_iter().flat_map(|item| self.pieces(item)).collect();
        pieces.sort_by_key(|piece| piece.start);
        let (mut kept, mut at) = (String::new(), 0);
        for piece in pieces {
            let after = (piece.end..self.kinds.len()).find(|&token| self.is_code(token));
            let before = (0..piece.start).rfind(|&token| self.is_code(token));
            if let Some(comma) = after.into_iter().chain(before).find(|&t| self.kinds[t] == Comma) {
                self.words[comma] = "";
            }
            kept += &self.words[at..piece.start].concat();
            at = piece.end;
            while self.kinds[at] == Whitespace
                || (self.kinds[at] == Comma && self.words[at].is_empty())
            {
                at += 1;
            }
            let line = &kept[kept.rfind('\n').map_or(0, |end| end + 1)..];
            let new_line = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
            for comment in piece.filter(|&token| self.kinds[token] == Comment) {
                kept.extend([self.words[comment], &new_line]);
            }
            if matches!(self.kinds[at], Newline | Eof) {
                kept.truncate(kept.trim_end_matches([' ', '\t']).len());
                // A line that is left empty goes, and so does one of two blank lines around it.
                if kept.is_empty() || kept.ends_with('\n') {
                    at += usize::from(self.kinds[at] == Newline);
                    if kept.ends_with("\n\n") && matches!(self.kinds[at], Newline | Eof) {
                        kept.pop();
                    }
                }
            } else if self.words[at] == "]" && kept.trim_end_matches(' ').ends_with('}') {
                kept.truncate(kept.trim_end().len());
            }
        }
        kept + &self.words[at..].concat()
    }

    /// The text with one more entry in the array or inline table that has these bytes.
    pub fn append(self, list: Range<usize>, entry: &str) -> String {
        let Range { start: opening, end } = self.tokens(list);
        let closing = end - 1;
        let last = (opening..closing).rfind(|&token| self.is_code(token)).unwrap_or(opening);
        let comma = if last == opening || self.kinds[last] == Comma { "" } else { "," };
        let join = |tokens: Range<usize>| self.words[tokens].concat();
        let (head, all) = (join(0..last + 1), self.words.len());
        match (last..closing).rfind(|&token| self.kinds[token] == Newline) {
            // In a list of several lines it gets its own, below the comments of the one before.
            Some(line_end) => {
                let line = head.rsplit('\n').next().unwrap_or_default();
                let indent = &line[..line.len() - line.trim_start().len()];
                let trailing = if comma.is_empty() { "," } else { "" };
                let [comments, tail] = [last + 1..line_end, line_end..all].map(join);
                format!("{head}{comma}{comments}\n{indent}{entry}{trailing}{tail}")
            }
            None => {
                let padding = if self.words[opening] == "{" { " " } else { "" };
                let gap = if last == opening { padding } else { " " };
                format!("{head}{comma}{gap}{entry}{padding}{}", join(closing..all))
            }
        }
    }

    /// The text with a header after the tables `after`, or at the end.
    pub fn add_table(self, after: Option<&Item>, header: &str) -> String {
        let last = self.kinds.len() - 1;
        let end = after.and_then(|tables| self.pieces(tables).into_iter().map(|p| p.end).max());
        let mut at = end.map_or(last, |end| self.next(end, &[Newline]));
        // Comments below a table are its own, unless they run into the next header.
        let code = (at..last).find(|&token| self.is_code(token)).unwrap_or(last);
        let blank = |&token: &usize| self.kinds[token..].starts_with(&[Newline, Newline]);
        at = (at..code).find(blank).unwrap_or(if code == last { last } else { at });
        let [head, tail] = [0..at, at..last].map(|tokens| self.words[tokens].concat());
        let tail = if tail.is_empty() { "\n" } else { &tail };
        format!("{}\n\n{header}{tail}", head.trim_end_matches('\n'))
    }
}
