//! A person at the keyboard.

use std::io::{BufRead, Write};

use anyhow::{Result, ensure};

use crate::game::Player;
use crate::grid::{BLANK, CELLS, Grid, Letter, SIDE};
use crate::list::WordList;

/// A player who is asked on `screen` and answers on `keyboard`, a line at a time.
pub struct Person<'a, R, W> {
    list: &'a WordList,
    grid: Grid,
    keyboard: R,
    screen: W,
}

impl<'a, R: BufRead, W: Write> Person<'a, R, W> {
    pub fn new(list: &'a WordList, keyboard: R, screen: W) -> Self {
        Self { list, grid: [BLANK; CELLS], keyboard, screen }
    }

    fn show_grid(&mut self) -> Result<()> {
        writeln!(self.screen, "\n    a b c d e")?;
        for (row, number) in self.grid.chunks(SIDE).zip(1..) {
            let symbol = |&letter| if letter == BLANK { '.' } else { self.list.symbol(letter) };
            let row: String = row.iter().flat_map(|letter| [' ', symbol(letter)]).collect();
            writeln!(self.screen, " {number} {row}")?;
        }
        Ok(())
    }

    /// Asks until `read` accepts the answer, which it gets in lower case and without spaces.
    fn ask<T>(
        &mut self,
        question: &str,
        read: impl Fn(&Self, &[char]) -> Result<T, &'static str>,
    ) -> Result<T> {
        if self.grid == [BLANK; CELLS] {
            writeln!(
                self.screen,
                "Make words across and down. The best of each line earns 3, 4 or 10 points for \
                 three, four or five letters."
            )?;
        }
        self.show_grid()?;
        loop {
            write!(self.screen, "{question} ")?;
            self.screen.flush()?;
            let mut line = String::new();
            ensure!(self.keyboard.read_line(&mut line)? > 0, "the input ended before the game did");
            let answer: Vec<_> =
                line.to_lowercase().split_whitespace().flat_map(str::chars).collect();
            match read(self, &answer) {
                Ok(answer) => return Ok(answer),
                Err(why) => writeln!(self.screen, "{why}")?,
            }
        }
    }
}

impl<R: BufRead, W: Write> Player for Person<'_, R, W> {
    fn call(&mut self) -> Result<Letter> {
        self.ask("Which letter do you call?", |this, answer| match *answer {
            [symbol] => this.list.letter(symbol).ok_or("That is no letter of this word list."),
            _ => Err("Type one letter."),
        })
    }

    fn place(&mut self, letter: Letter) -> Result<u32> {
        let question = format!("Where does {} go?", self.list.symbol(letter));
        let cell = self.ask(&question, |this, answer| match *answer {
            [column @ 'a'..='e', row @ '1'..='5'] | [row @ '1'..='5', column @ 'a'..='e'] => {
                let cell = (row as usize - '1' as usize) * SIDE + column as usize - 'a' as usize;
                if this.grid[cell] == BLANK { Ok(cell) } else { Err("That cell is taken.") }
            }
            _ => Err("Type a column and a row, from a1 to e5."),
        })?;
        self.grid[cell] = letter;
        if !self.grid.contains(&BLANK) {
            self.show_grid()?;
        }
        Ok(cell as u32 + 1)
    }
}
