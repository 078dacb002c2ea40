//! A map given as a function of (x, y): read under encryption, then played on.
//!
//! ```text
//! cargo run --release --example map_function
//! ```

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Result, ensure};
use fhe_core::{Backend, BackendName, Board, Cell, Engine, Field, Progress, Size};
use frog_game::scenario::{Keyword, Map, Terrain};
use frog_game::{Local, Move, Options, Scenario};
use keygen::{Audience, Circle};

/// Both sides are powers of two, so any coordinates of their widths are on the board.
const SIZE: Size = Size::new(32, 16);

/// A round lake with a beach, among regular pillars.
fn terrain(x: u16, y: u16) -> Terrain {
    match x.abs_diff(16).pow(2) + y.abs_diff(8).pow(2) {
        0..20 => Terrain::Water,
        20..40 => Terrain::Sand,
        _ if x % 4 == 2 && y % 4 == 2 => Terrain::Rock,
        _ => Terrain::Grass,
    }
}

/// A player puts in secret coordinates, and the terrain there is all that is opened.
fn survey(out: &mut impl Write, progress: &Progress) -> Result<()> {
    let kinds = Field::new(SIZE, |cell| terrain(cell.x, cell.y) as u32);
    let (mut circle, b) = Circle::with_new_key(2, Board::new(SIZE, BackendName::Cmux), progress)?;
    let [column_bits, row_bits] = SIZE.widths().map(|width| width as usize);
    for Cell { x, y } in [[16, 8], [21, 9], [2, 14], [31, 0]].map(Cell::from) {
        let secret =
            [circle.input(&b, 0, x.into(), column_bits)?, circle.input(&b, 0, y.into(), row_bits)?];
        let before = b.cost();
        let opened = circle.reveal(&b, Audience::All, &[b.read(&kinds, &b.place(&secret))])?;
        let (kind, cost) = (Terrain::ALL[opened[0] as usize], b.cost() - before);
        ensure!(kind == terrain(x, y), "the encrypted answer differs from the function's");
        let work = format!("{} bootstraps, {} CMuxes", cost.bootstraps, cost.cmuxes);
        writeln!(out, "The secret cell [{x}, {y}] is {} ({work})", kind.word())?;
    }
    Ok(())
}

/// The lake stops one frog, and a pillar the other.
fn play(out: &mut impl Write, map: Map, progress: Progress) -> Result<()> {
    // As a file, the map and the starting cells go through every check that a scenario gets.
    let rows = map.rows().join("\n");
    let text = format!("map = '''\n{rows}'''\nfrog = [{{ at = [9, 8] }}, {{ at = [2, 0] }}]");
    let scenario = Scenario::parse(&text, "the lake", None)?;
    let mut game = Local::start(Arc::new(scenario), Options::default(), progress)?;
    for _ in 0..3 {
        let report = game.play(&[Move::Right, Move::Down])?;
        for view in &report.views {
            let (Cell { x, y }, ground) = (view.at, map.at(view.at).word());
            writeln!(out, "Turn {}: frog {} is on {ground} at [{x}, {y}]", report.turn, view.frog)?;
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let (map, mut out) = (Map::from_fn(SIZE, terrain), io::stdout());
    let quiet: Progress = Arc::new(|_, _| {});
    writeln!(out, "{}\n\nMaking keys to read the map", map.rows().join("\n"))?;
    survey(&mut out, &quiet)?;
    writeln!(out, "\nMaking keys for a match")?;
    play(&mut out, map, quiet)
}
