//! Map files: plain grids, Moving AI and Tiled.

use std::fs;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use fhe_core::Cell;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use frog_game::{FileError, Scenario};

/// Writes files into one folder, and loads the first.
fn load(files: &[(&str, &str)]) -> Result<Scenario, FileError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    Scenario::load(folder.path().join(files[0].0).to_str().unwrap())
}

#[track_caller]
fn assert_refused(map: &str, line: usize, cause: &str) {
    let error = load(&[("a.map", map)]).unwrap_err();
    assert!(error.line == Some(line) && error.cause.contains(cause), "{error}");
}

/// A 3x2 map whose tile 1 is rock, 2 is water, 3 is a monster and 4 names nothing.
fn tmx(infinite: bool, layers: &str) -> String {
    let infinite = u8::from(infinite);
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="10" tileheight="10" infinite="{infinite}">
<tileset firstgid="1" name="t" tilewidth="10" tileheight="10" tilecount="4000000000"><image source="gone.png" width="40" height="10"/>
<tile id="0" class="Rock"/><tile id="1"><properties><property name="terrain" value="water"/></properties></tile>
<tile id="2" type="monster"><properties><property name="hp" type="int" value="7"/></properties></tile></tileset>
{layers}</map>"#
    )
}

fn layer(name: &str, format: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="3" height="2"><data {format}>{data}</data></layer>"#)
}

fn csv(name: &str, data: &str) -> String {
    layer(name, r#"encoding="csv""#, data)
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(bytes).unwrap(),
        "zstd" => zstd::stream::copy_encode(bytes, &mut packed, 1).unwrap(),
        _ => packed.extend(bytes),
    }
    let format = format!(r#"encoding="base64" compression="{compression}""#);
    layer("", &format, &BASE64_STANDARD.encode(packed))
}

#[test]
fn grids_and_moving_ai_maps_load() {
    let scenario = ("s.toml", "map_file = 'a.map'\n[[frog]]");
    for map in [
        "..,\r\n~##",
        "..,\r~##\r",
        "\u{feff}type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.GS\r\nW@T",
        "Width 3\nHeight 2\nmap\n.gs\nwO@\n\n",
    ] {
        assert_eq!(load(&[scenario, ("a.map", map)]).unwrap().map.rows(), ["..,", "~##"]);
    }
    assert_refused("height 3\nwidth 2\nmap\n..\n..", 1, "says 3, but the map has 2 rows");
    assert_refused("height 2\nwidth 2\nmap\n..\n.#", 5, "'#' at [1, 1]");
    assert_refused("height 2\n..\n..", 2, "not a header line");
    assert_refused(&"..\n".repeat(257), 1, "2x257");
    assert_refused("", 1, "empty");
    assert_refused("##\n##", 1, "no free cell");
    let missing = load(&[scenario]).unwrap_err();
    assert!(missing.line == Some(1) && missing.cause.contains("a.map"), "{missing}");
}

#[test]
fn a_bare_map_of_any_size_is_filled_with_hidden_things() {
    for (row, height) in [(".#", 2), ("++", 30), ("..", 2), ("................", 16)] {
        let scenario = load(&[("a.txt", &format!("{row}\n").repeat(height))]).unwrap();
        assert!(!scenario.items.is_empty() && !scenario.to_toml().contains("\nat ="));
        assert_eq!(Scenario::parse(&scenario.to_toml(), "a", None).unwrap(), scenario);
    }
}

#[test]
fn every_layer_encoding_gives_the_same_map() {
    let numbers = [1, 0, 2 | 0x8000_0000, 4, 1 | 0x7000_0000, 0_u32];
    let bytes = numbers.map(u32::to_le_bytes).concat();
    let mut layers = ["", "zlib", "gzip", "zstd"].map(|name| packed(name, &bytes)).to_vec();
    layers.push(csv("", &numbers.map(|n| n.to_string()).join(",\r\n")));
    layers.push(layer("", "", &numbers.map(|n| format!("<tile gid='{n}'/>")).concat()));
    for layer in layers {
        assert_eq!(load(&[("a.tmx", &tmx(false, &layer))]).unwrap().map.rows(), ["#.~", ".#."]);
    }
}

#[test]
fn the_table_goes_before_the_class_and_the_layer_and_the_top_tile_wins() {
    let set =
        r#"<tileset name="x" tilewidth="10" tileheight="10"><tile id="1" type="safe"/></tileset>"#;
    let layers = format!(
        r#"<tileset firstgid="20" source="x.tsx"/>{}<group><group>{}</group></group>"#,
        csv("Sand", "1,2,4,4,1,0"),
        csv("decor", "0,0,4,21,2,0")
    );
    let scenario = "map_file = 'a.tmx'\ntiles = { ice = [1] }\n[[frog]]";
    let files = [("s.toml", scenario), ("a.tmx", &tmx(false, &layers)), ("x.tsx", set)];
    assert_eq!(load(&files).unwrap().map.rows(), ["*~,", "+~."]);
    assert!(load(&files[..2]).unwrap_err().cause.contains("x.tsx"));
}

#[test]
fn infinite_maps_are_cropped_and_objects_are_anchored() {
    let chunks = r#"<chunk x="-4" y="-2" width="4" height="2">0,0,0,0,0,0,1,4</chunk>
        <chunk x="0" y="0" width="2" height="2">4,0,2,0</chunk>"#;
    let objects = r#"<group offsetx="10"><objectgroup>
        <object class="frog" name="Moss" x="-15" y="-5"><point/></object>
        <object gid="3" x="-30" y="10" width="10" height="10"/>
        <object template="coin.tx" x="0" y="0" rotation="90"/>
        <object name="note" x="900" y="900"/></objectgroup></group>"#;
    let coin = r#"<template><object type="item" width="10" height="10" template="coin.tx">
        <properties><property name="points" value="3"/></properties></object></template>"#;
    let map = tmx(true, &(csv("", chunks) + objects));
    let scenario = load(&[("a.tmx", &map), ("coin.tx", coin)]).unwrap();
    assert_eq!(scenario.map.rows(), ["#..", "...", "..~"]);
    let (frog, monster, item) = (&scenario.frogs[0], &scenario.monsters[0], &scenario.items[0]);
    assert_eq!((frog.at, frog.name.as_deref()), (Some(Cell::new(1, 0)), Some("Moss")));
    assert_eq!((monster.at, monster.hp), (Some(Cell::new(0, 1)), 7));
    assert_eq!((item.at, item.points), (Some(Cell::new(2, 1)), 3));
}

#[test]
fn bad_tiled_maps_are_refused_with_their_line() {
    let rock = csv("", "1,0,0,0,0,0");
    for (layers, line, cause) in [
        (csv("", "4,4,4,4,4,4"), 1, "no tile names a terrain"),
        (csv("", "1,1"), 5, "too few tiles"),
        (csv("", "1,1,1,1,1,x"), 5, "`x` is not a tile number"),
        (packed("zstd", &vec![0; 1 << 26]), 5, "too many tiles"),
        (rock.replace("\"3\"", "\"4000000000\""), 5, "cells in all"),
        ("<group>".repeat(1000), 5, "nested"),
        (format!("{rock}\n<objectgroup><object x='one'/></objectgroup>"), 6, "'x'"),
        (format!("{rock}\n<objectgroup><object type='frog'/></objectgroup>"), 6, "on rock"),
    ] {
        assert_refused(&tmx(false, &layers), line, cause);
    }
    let far = |x| format!("<chunk x='{x}' y='0' width='1' height='2'>1,1</chunk>");
    assert_refused(&tmx(true, &csv("", &(far(i32::MIN) + &far(i32::MAX)))), 1, "4294967296x2");
    assert_refused(&tmx(false, &rock).replace("orthogonal", "hexagonal"), 1, "hexagonal");
}
