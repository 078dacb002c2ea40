//! Writing a scenario file.

use fhe_core::Cell;
use toml_edit::{Array, Value};

use super::{Frog, Gait, Keyword, Monster, Scenario, VERSION};
use crate::Move;

/// A TOML document that grows line by line.
#[derive(Default)]
struct Document(String);

impl Document {
    fn key(&mut self, key: &str, value: impl Into<Value>) {
        self.0 += &format!("{key} = {}\n", value.into());
    }

    fn number(&mut self, key: &str, value: impl Into<i64>, default: impl Into<i64>) {
        let value = value.into();
        if value != default.into() {
            self.key(key, value);
        }
    }

    fn flag(&mut self, key: &str, value: bool) {
        if value {
            self.key(key, true);
        }
    }

    fn table(&mut self, kind: &str, name: Option<&str>, at: Option<Cell>) {
        self.0 += &format!("\n[[{kind}]]\n");
        if let Some(name) = name {
            self.key("name", name);
        }
        if let Some(at) = at {
            self.key("at", cell(at));
        }
    }

    fn monster(&mut self, monster: &Monster) {
        let default = Monster::default();
        self.table("monster", monster.name.as_deref(), monster.at);
        self.number("hp", monster.hp, default.hp);
        self.number("atk", monster.atk, default.atk);
        self.number("points", monster.points, default.points);
        self.number("loot", monster.loot, default.loot);
        if monster.moves != default.moves {
            self.key("moves", monster.moves.word());
        }
        if let Gait::Patrol(route) = &monster.moves {
            let letter = |&step| Move::from(step).to_string()[..1].to_uppercase();
            self.key("route", route.iter().map(letter).collect::<String>());
        }
        self.number("pace", monster.pace, default.pace);
        self.flag("flies", monster.flies);
        self.flag("bites", monster.bites);
        self.flag("goal", monster.goal);
    }
}

fn cell(Cell { x, y }: Cell) -> Array {
    [x, y].into_iter().map(i64::from).collect()
}

impl Scenario {
    /// A scenario file that needs no other file, and that [`parse`](Self::parse) reads as `self`.
    pub fn to_toml(&self) -> String {
        let mut file = Document::default();
        file.key("version", i64::from(VERSION));
        file.key("name", &self.name);
        file.key("turns", i64::from(self.turns));
        file.key("ledger", self.ledger.word());
        file.key("sight", self.sight.word());
        file.key("radius", i64::from(self.radius));
        file.flag("shuffle_portals", self.shuffle_portals);
        file.0 += &format!("map = \"\"\"\n{}\n\"\"\"\n", self.map.rows().join("\n"));
        for frog in &self.frogs {
            file.table("frog", frog.name.as_deref(), frog.at);
            file.number("hp", frog.hp, Frog::default().hp);
            file.number("atk", frog.atk, Frog::default().atk);
        }
        self.monsters.iter().for_each(|monster| file.monster(monster));
        for item in &self.items {
            file.table("item", item.name.as_deref(), item.at);
            file.number("hp", item.hp, 0);
            file.number("atk", item.atk, 0);
            file.number("points", item.points, 0);
            file.flag("goal", item.goal);
        }
        for portal in &self.portals {
            file.table("portal", None, None);
            file.key("ends", portal.ends.into_iter().map(cell).collect::<Array>());
            file.number("toll", portal.toll, 0);
        }
        file.0
    }
}
